//! Reading characters, blind to letter case, spaces and typographic signs.

use crate::{ParseError, ParseErrorKind};

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
}

impl Cursor<'_> {
    /// The next character that matters, in its plain form. The cursor is left just before it.
    #[inline]
    pub fn peek(&mut self) -> Option<char> {
        match self.text.as_bytes().get(self.at) {
            None => None,
            Some(byte) if byte.is_ascii_graphic() => Some(byte.to_ascii_lowercase().into()),
            Some(_) => self.peek_past_spaces(),
        }
    }

    fn peek_past_spaces(&mut self) -> Option<char> {
        // Text pasted from a PDF or a web page carries soft hyphens, zero-width spaces and byte-order marks.
        let blank = |c: char| c.is_whitespace() || matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}');
        let rest = self.text[self.at..].trim_start_matches(blank);
        self.at = self.text.len() - rest.len();
        rest.chars().next().map(|c| match c {
            '\u{2212}' | '\u{2010}'..='\u{2014}' => '-',
            '×' => '*',
            '÷' => '/',
            c => c.to_ascii_lowercase(),
        })
    }

    /// Steps over the character that `peek` gave.
    #[inline]
    pub fn advance(&mut self) {
        self.at += self.text[self.at..].chars().next().map_or(0, char::len_utf8);
    }

    #[inline]
    pub fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        if found {
            self.advance();
        }
        found
    }

    /// Steps over all of `word`, or none of it.
    pub fn eat_word(&mut self, word: &str) -> bool {
        let mut ahead = *self;
        let found = word.chars().all(|c| ahead.eat(c));
        if found {
            *self = ahead;
        }
        found
    }

    #[inline]
    pub fn number(&mut self) -> Result<Option<u64>, ParseError> {
        if !self.peek().is_some_and(|c| c.is_ascii_digit()) {
            return Ok(None);
        }
        let (start, bytes) = (self.at, self.text.as_bytes());
        let mut number = 0_u64;
        while let Some(digit) = bytes.get(self.at).filter(|byte| byte.is_ascii_digit()) {
            // Saturates, so that the caller can name the limit that was passed.
            number = number.saturating_mul(10).saturating_add((digit - b'0').into());
            self.at += 1;
        }
        if let [b'.', b'0'..=b'9', ..] = bytes[self.at..] {
            self.at += 2;
            return Err(self.error_since(start, ParseErrorKind::Fraction));
        }
        Ok(Some(number))
    }

    pub fn error_since(&self, start: usize, kind: ParseErrorKind) -> ParseError {
        ParseError { kind, span: start..start + self.text[start..self.at].trim_end().len() }
    }

    /// An error at the next character, which `kind` is given as it was typed.
    pub fn error_here(&self, kind: impl FnOnce(char) -> ParseErrorKind) -> ParseError {
        match self.text[self.at..].chars().next() {
            Some(c) => ParseError { kind: kind(c), span: self.at..self.at + c.len_utf8() },
            None => ParseError { kind: ParseErrorKind::Unfinished, span: self.at..self.at },
        }
    }
}
