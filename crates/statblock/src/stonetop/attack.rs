//! A damage line: `bite d8+2 w/advantage (close, messy) or tail d6 (reach)`.

use std::{fmt, sync::LazyLock};

use buckler_dice::Expr;
use buckler_rules::stonetop::Edge;
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Error, fields::pattern, is_none, list, outside_brackets};

/// One way to deal damage. It displays as it would be typed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "stonetop.Attack")]
#[non_exhaustive]
pub struct Attack {
    /// Such as `bite`. It may be empty.
    #[serde(default)]
    pub name: String,
    /// The dice.
    pub damage: Expr,
    /// Whether the main die is always rolled twice.
    #[serde(default)]
    pub edge: Edge,
    /// Such as `close` or `1 piercing`.
    #[serde(default)]
    pub tags: Vec<String>,
}

static DICE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b[0-9]*d[0-9][0-9a-z!<>=]*(?: ?[-+] ?[0-9]*d[0-9][0-9a-z!<>=]*| ?[-+] ?[0-9]+\b)*")
});
static FLAT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^[^(0-9]*?\b([0-9]+) ?(?:$|\(|damage\b)"));
static EDGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)(?:\bw/ ?|\b(?:with|at) |\b)(dis)?adv(?:antage)?\b\.?"));
static FILLER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^(?:damage|dmg)\b"));

/// Reads the attacks of a damage line. Bare dice, such as `d6+1`, are one attack with no name.
///
/// # Errors
/// If it holds no dice, or dice that cannot be rolled. `none` is no attacks.
pub fn read_attacks(text: &str) -> Result<Vec<Attack>, Error> {
    if let Ok(damage) = text.parse() {
        return Ok(vec![Attack { damage, ..Attack::default() }]);
    }
    if is_none(text) {
        return Ok(Vec::new());
    }
    let text = text.replace(['−', '–'], "-");
    let mut attacks: Vec<Attack> = Vec::new();
    // In "bite or claw d6" the first piece has no dice, and belongs to the name of the next.
    let mut unrolled = None;
    for (start, end, is_alternative) in pieces(&text) {
        let piece = text[unrolled.unwrap_or(start)..end].trim();
        match (find_dice(text[start..end].trim()), attacks.last_mut()) {
            (Some(_), _) => attacks.push(read_attack(piece)?),
            (None, Some(last)) if unrolled.is_none() && !is_alternative => last.describe(piece),
            (None, _) => {
                unrolled.get_or_insert(start);
                continue;
            }
        }
        unrolled = None;
    }
    match unrolled {
        Some(_) if attacks.is_empty() => return Err(Error::NoDice),
        // An attack such as "gaze (paralyzing)" has only its effect.
        Some(start) => {
            let (name, tags) = text[start..].split_once('(').unwrap_or((&text[start..], ""));
            attacks.push(Attack { name: name.trim().into(), tags: list(tags), ..Attack::default() });
        }
        None => {}
    }
    Ok(attacks)
}

/// The start and end of each piece between commas, semicolons and "or", and whether "or" came before it.
fn pieces(text: &str) -> Vec<(usize, usize, bool)> {
    let (mut pieces, mut start, mut is_alternative) = (Vec::new(), 0, false);
    for (at, mark) in outside_brackets(text, &[',', ';', ' ']) {
        let is_or = text.get(at..at + 4).is_some_and(|word| word.eq_ignore_ascii_case(" or "));
        if at >= start && (mark != ' ' || is_or) {
            pieces.push((start, at, is_alternative));
            (start, is_alternative) = (at + if is_or { 4 } else { 1 }, is_or);
        }
    }
    pieces.push((start, text.len(), is_alternative));
    pieces.retain(|(start, end, _)| !text[*start..*end].trim().is_empty());
    pieces
}

fn find_dice(text: &str) -> Option<regex::Match<'_>> {
    DICE.find(text).or_else(|| FLAT.captures(text)?.get(1))
}

fn read_attack(text: &str) -> Result<Attack, Error> {
    let dice = find_dice(text).ok_or(Error::NoDice)?;
    let damage = dice.as_str().parse().map_err(|error: buckler_dice::ParseError| Error::Dice(error.kind))?;
    let rest = text[dice.end()..].trim_start();
    // Read as a tag, the rest of "d6+" or "d6 d8" would be lost without a word.
    if rest.starts_with(['+', '-', '*', '/']) || DICE.find(rest).is_some_and(|more| more.start() == 0) {
        let whole = text[dice.start()..].parse::<Expr>();
        return Err(whole.err().map_or(Error::NoDice, |error| Error::Dice(error.kind)));
    }
    let (name, tags) = text[..dice.start()].split_once('(').unwrap_or((&text[..dice.start()], ""));
    let mut attack = Attack { name: name.trim_end_matches([' ', ':', ',']).into(), damage, ..Attack::default() };
    attack.describe(tags);
    attack.describe(&FILLER.replace(rest, ""));
    Ok(attack)
}

impl Attack {
    /// Takes in an edge and tags.
    fn describe(&mut self, text: &str) {
        if let Some(found) = EDGE.captures(text) {
            self.edge = if found.get(1).is_some() { Edge::Disadvantage } else { Edge::Advantage };
        }
        self.tags.extend(list(&EDGE.replace(text, ",")));
    }
}

/// Dice as Stonetop writes them: `d8+2`, and not `1d8+2`.
pub fn notation(dice: &Expr) -> String {
    let text = dice.to_string();
    text.strip_prefix("1d").map_or_else(|| text.clone(), |rest| format!("d{rest}"))
}

impl fmt::Display for Attack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.name, if self.name.is_empty() { "" } else { " " }, notation(&self.damage))?;
        if self.edge != Edge::None {
            write!(f, " w/{}", self.edge)?;
        }
        if self.tags.is_empty() { Ok(()) } else { write!(f, " ({})", self.tags.join(", ")) }
    }
}
