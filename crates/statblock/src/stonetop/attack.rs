//! A damage line: `bite d8+2 w/advantage (close, messy) or tail d6 (reach)`.

use std::{fmt, sync::LazyLock};

use buckler_dice::Expr;
use buckler_rules::stonetop::{Edge, Penetration};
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
    /// The dice. An attack that is only an effect has 0.
    pub damage: Expr,
    /// Whether the main die is always rolled twice.
    #[serde(default)]
    pub edge: Edge,
    /// Such as `close` or `1 piercing`.
    #[serde(default)]
    pub tags: Vec<String>,
}

static DICE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b[0-9]*d[0-9][0-9a-z!<>=]*(?: ?[-+] ?[0-9]*d[0-9][0-9a-z!<>=]*| ?[-+*] ?[0-9]+\b)*")
});
static FLAT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^[^(0-9]*?\b([0-9]+) ?(?:$|\(|damage\b)"));
static EDGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)(?:\bw/ ?|\b(?:with|at) |\b)(dis)?adv(?:antage)?\b\.?"));
static FILLER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^(?:damage|dmg)\b"));

static TIMES: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)(d[0-9]+) ?[x×*] ?([0-9])"));
/// `b[2d8]` and `w[2d8]`: the better and the worse of two dice.
static BEST_OF_TWO: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b([bw]) ?\[ ?2(d[0-9]+) ?\]((?: ?[-+] ?[0-9]+\b)?)"));
static BONUS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^(?:\+|plus\b)"));

/// Reads the attacks of a damage line. Bare dice, such as `d6+1`, are one attack with no name.
///
/// # Errors
/// If it holds neither dice nor an effect such as `gaze (near)`, or dice that cannot be rolled. `none` is no attacks.
pub fn read_attacks(text: &str) -> Result<Vec<Attack>, Error> {
    if let Ok(damage) = text.parse() {
        return Ok(vec![Attack { damage, ..Attack::default() }]);
    }
    if is_none(text) {
        return Ok(Vec::new());
    }
    let text = in_usual_notation(text);
    let mut attacks: Vec<Attack> = Vec::new();
    // In "bite or claw d6" the first piece has no dice, and belongs to the name of the next.
    let mut name_start = None;
    for Piece { start, end, is_alternative } in pieces(&text) {
        let (piece, with_name) = (text[start..end].trim(), text[name_start.unwrap_or(start)..end].trim());
        let has_damage = find_dice(piece).is_some();
        let has_tags = piece.find('(').is_some_and(|bracket| bracket > 0);
        let is_remark = BONUS.is_match(piece) || !is_alternative && !has_damage && !has_tags;
        match attacks.last_mut() {
            Some(last) if name_start.is_none() && is_remark => last.describe(piece),
            _ if has_damage => attacks.push(read_attack(with_name)?),
            _ if has_tags => attacks.push(read_effect(with_name)),
            _ => {
                name_start.get_or_insert(start);
                continue;
            }
        }
        name_start = None;
    }
    match name_start {
        Some(_) if attacks.is_empty() => return Err(Error::NoDice),
        Some(start) => attacks.push(read_effect(text[start..].trim())),
        None => {}
    }
    Ok(attacks)
}

fn in_usual_notation(text: &str) -> String {
    let text = text.replace(['−', '–'], "-");
    let text = TIMES.replace_all(&text, "$1*$2");
    let with_edge = |found: &regex::Captures| {
        let edge = if found[1].eq_ignore_ascii_case("b") { Edge::Advantage } else { Edge::Disadvantage };
        format!("{}{} w/{edge}", &found[2], &found[3])
    };
    BEST_OF_TWO.replace_all(&text, with_edge).into_owned()
}

/// A stretch of a damage line between commas, semicolons, "or" and "and".
struct Piece {
    start: usize,
    end: usize,
    /// "Or" or "and" came before it.
    is_alternative: bool,
}

fn pieces(text: &str) -> Vec<Piece> {
    let (mut pieces, mut start, mut is_alternative) = (Vec::new(), 0, false);
    let dice: Vec<_> = DICE.find_iter(text).map(|dice| dice.start()).collect();
    for (at, mark) in outside_brackets(text, &[',', ';', ' ']) {
        let is_next = |word: &str| text.get(at..at + word.len()).is_some_and(|next| next.eq_ignore_ascii_case(word));
        // "Tooth and claw d6" is one attack, so "and" parts only dice from dice.
        let dice_before = |place| dice.partition_point(|dice| *dice < place);
        let is_between_dice = || dice_before(start) < dice_before(at) && dice_before(at) < dice.len();
        let width = match mark {
            _ if at < start => continue,
            ' ' if is_next(" or ") => " or ".len(),
            ' ' if is_next(" / ") && is_between_dice() => " / ".len(),
            ' ' if is_next(" and ") && (at == start || is_between_dice()) => " and ".len(),
            ' ' => continue,
            _ => 1,
        };
        pieces.push(Piece { start, end: at, is_alternative });
        (start, is_alternative) = (at + width, mark == ' ');
    }
    pieces.push(Piece { start, end: text.len(), is_alternative });
    pieces.retain(|piece| !text[piece.start..piece.end].trim().is_empty());
    pieces
}

fn find_dice(text: &str) -> Option<regex::Match<'_>> {
    // The number in "piercing 1" is no damage.
    let flat =
        || FLAT.captures(text)?.get(1).filter(|number| Penetration::of_tags([&text[..number.end()]]).piercing == 0);
    DICE.find(text).or_else(flat)
}

/// An attack such as `gaze (paralyzing)`.
fn read_effect(text: &str) -> Attack {
    let (name, tags) = text.split_once('(').unwrap_or((text, ""));
    Attack { name: name.trim().into(), tags: list(tags), ..Attack::default() }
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
    /// Whether it deals no damage, and does only what its name says.
    pub fn is_effect(&self) -> bool {
        !self.name.is_empty() && self.damage == Expr::default()
    }

    /// Takes in an edge and tags.
    fn describe(&mut self, text: &str) {
        if let Some(found) = EDGE.captures(text) {
            self.edge = if found.get(1).is_some() { Edge::Disadvantage } else { Edge::Advantage };
        }
        let tags = list(&EDGE.replace(text, ","));
        self.tags.extend(tags.into_iter().filter(|tag| !matches!(tag.as_str(), "damage" | "dmg")));
    }
}

/// Dice as Stonetop writes them: `d8+2`, and not `1d8+2`.
pub fn notation(dice: &Expr) -> String {
    let text = dice.to_string();
    text.strip_prefix("1d").map_or_else(|| text.clone(), |rest| format!("d{rest}"))
}

impl fmt::Display for Attack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.as_str() {
            name if self.is_effect() => f.write_str(name)?,
            "" => f.write_str(&notation(&self.damage))?,
            name => write!(f, "{name} {}", notation(&self.damage))?,
        }
        if self.edge != Edge::None {
            write!(f, " w/{}", self.edge)?;
        }
        if self.tags.is_empty() { Ok(()) } else { write!(f, " ({})", self.tags.join(", ")) }
    }
}
