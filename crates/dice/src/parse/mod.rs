//! From text to an [`Expr`].
//!
//! ```text
//! sum     = product (("+" | "-") product)*
//! product = factor (("*" | "/") factor)*
//! factor  = ("+" | "-")* (number | pool | "(" sum ")") ("[" type "]" | common type)?
//! pool    = number? "d" (number | "%") rule*
//! ```

mod cursor;
mod labels;
mod rules;

use std::str::FromStr;

use self::cursor::Cursor;
use crate::term::{self, Factor, Label, MAX_LABEL, Term, Value};
use crate::{Expr, MAX_BRACKETS, MAX_DICE, MAX_TERMS, ParseError, ParseErrorKind as Kind};

impl FromStr for Expr {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::read(text, 1)
    }
}

impl Expr {
    /// Reads notation with the limits on dice and terms multiplied by `slack`.
    pub(crate) fn read(text: &str, slack: u32) -> Result<Self, ParseError> {
        let mut parser = Parser { cursor: Cursor { text, at: 0 }, slack, dice: 0, terms: 0, depth: 0 };
        if parser.cursor.peek().is_none() {
            return Err(ParseError { kind: Kind::Empty, span: 0..text.len() });
        }
        let mut terms = Vec::with_capacity(2);
        let critical = parser.cursor.eat_word("crit(");
        if critical {
            parser.bracketed(parser.cursor.at - 1, &mut terms)?;
        } else {
            parser.sum(&mut terms)?;
        }
        match parser.cursor.peek() {
            None if critical => Ok(Self::new(terms).critical()),
            None => Ok(Self::new(terms)),
            Some(_) if critical => Err(parser.cursor.error_here(|_| Kind::AfterCritical)),
            Some(')') => Err(parser.cursor.error_here(|_| Kind::Unmatched('('))),
            Some(']') => Err(parser.cursor.error_here(|_| Kind::Unmatched('['))),
            Some(_) => Err(parser.cursor.error_here(Kind::ExpectedOperator)),
        }
    }
}

/// Each rule appends its terms to `out`, so brackets that only group a sum leave no trace.
struct Parser<'a> {
    cursor: Cursor<'a>,
    slack: u32,
    dice: u64,
    terms: u32,
    depth: u32,
}

impl Parser<'_> {
    fn sum(&mut self, out: &mut Vec<Term>) -> Result<(), ParseError> {
        let (first, mut subtract) = (out.len(), false);
        loop {
            let start = out.len();
            self.product(out)?;
            negate_if(subtract, &mut out[start..]);
            if out[start].label != Label::None {
                labels::cover_before(&mut out[first..], start - first);
            }
            subtract = match self.cursor.peek() {
                Some('+') => false,
                Some('-') => true,
                _ => return Ok(()),
            };
            self.cursor.advance();
        }
    }

    fn product(&mut self, out: &mut Vec<Term>) -> Result<(), ParseError> {
        let (first, start) = (out.len(), self.cursor.at);
        self.factor(out)?;
        if !matches!(self.cursor.peek(), Some('*' | '/')) {
            return Ok(());
        }
        let mut factors = vec![Factor { divides: false, terms: out.split_off(first) }];
        while let Some(operator @ ('*' | '/')) = self.cursor.peek() {
            let at = self.cursor.at;
            self.cursor.advance();
            let mut factor = Factor { divides: operator == '/', terms: Vec::new() };
            self.factor(&mut factor.terms)?;
            if factor.divides && term::bounds(&factor.terms) == (0, 0) {
                return Err(self.cursor.error_since(at, Kind::DivisionByZero));
            }
            factors.push(factor);
        }
        out.push(labels::product(factors).ok_or_else(|| self.cursor.error_since(start, Kind::LabelsMultiplied))?);
        Ok(())
    }

    fn factor(&mut self, out: &mut Vec<Term>) -> Result<(), ParseError> {
        let (first, mut negative) = (out.len(), false);
        while let Some(sign @ ('+' | '-')) = self.cursor.peek() {
            negative ^= sign == '-';
            self.cursor.advance();
        }
        let start = self.cursor.at;
        if self.cursor.eat('(') {
            self.bracketed(start, out)?;
        } else {
            out.push(Term::new(self.value(start)?));
        }
        negate_if(negative, &mut out[first..]);
        if self.cursor.peek() == Some('[') {
            labels::cover(&mut out[first..], &self.label()?);
        } else if let Some(label) = labels::bare(&mut self.cursor) {
            labels::cover(&mut out[first..], &label);
        }
        Ok(())
    }

    /// Reads what follows the bracket at `open`.
    fn bracketed(&mut self, open: usize, out: &mut Vec<Term>) -> Result<(), ParseError> {
        let at_bracket = |kind| ParseError { kind, span: open..open + 1 };
        // Writing a leading minus can take one more pair.
        if self.depth == MAX_BRACKETS * self.slack.min(2) {
            return Err(at_bracket(Kind::TooDeep));
        }
        self.depth += 1;
        self.sum(out)?;
        self.depth -= 1;
        match self.cursor.peek() {
            Some(')') => self.cursor.advance(),
            Some(_) => return Err(self.cursor.error_here(Kind::ExpectedOperator)),
            None => return Err(at_bracket(Kind::Unmatched(')'))),
        }
        Ok(())
    }

    fn value(&mut self, start: usize) -> Result<Value, ParseError> {
        let number = self.cursor.number()?;
        self.terms += 1;
        if self.terms > MAX_TERMS * self.slack {
            return Err(self.cursor.error_since(start, Kind::TooManyTerms));
        }
        let mut ahead = self.cursor;
        // A word such as "damage" is not a die.
        if ahead.eat('d') && !ahead.peek().is_some_and(char::is_alphabetic) {
            self.cursor = ahead;
            let count = number.unwrap_or(1);
            self.dice = self.dice.saturating_add(count);
            if self.dice > (MAX_DICE * self.slack).into() {
                return Err(self.cursor.error_since(start, Kind::TooManyDice));
            }
            return rules::pool(&mut self.cursor, start, count as u32).map(Value::Pool);
        }
        match number {
            Some(number) if i64::try_from(number).is_ok() => Ok(Value::Number(number)),
            Some(_) => Err(self.cursor.error_since(start, Kind::NumberTooLarge)),
            None => Err(self.cursor.error_here(Kind::ExpectedTerm)),
        }
    }

    fn label(&mut self) -> Result<Label, ParseError> {
        let start = self.cursor.at;
        let Some((name, _)) = self.cursor.text[start + 1..].split_once(']') else {
            return Err(self.cursor.error_here(|_| Kind::Unmatched(']')));
        };
        self.cursor.at += name.len() + 2;
        let name = name.trim();
        let plain = !name.contains(|c: char| c == '[' || c.is_control() && !c.is_whitespace());
        if name.is_empty() || !plain || name.chars().count() > MAX_LABEL {
            return Err(self.cursor.error_since(start, Kind::BadLabel));
        }
        Ok(Label::tidy(name))
    }
}

fn negate_if(negate: bool, terms: &mut [Term]) {
    terms.iter_mut().for_each(|term| term.negative ^= negate);
}
