//! Stonetop monsters, as people type them.
//!
//! ```
//! let text = "Fen stalker\nSolitary, stealthy\nHP 12; Armor 1 (scales)\nDamage claws d8+1 (close, 1 piercing)";
//! let stalker = buckler_statblock::stonetop::read(text).remove(0)?;
//! assert_eq!((stalker.hp, stalker.armor), (12, 1));
//! assert_eq!(stalker.attacks[0].tags, ["close", "1 piercing"]);
//! assert_eq!(stalker.to_string(), text);
//! # Ok::<(), buckler_statblock::stonetop::Problem>(())
//! ```

mod attack;
mod card;
mod fields;
mod warning;

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

pub use self::attack::{Attack, notation, read_attacks};
use self::fields::{Field, Key};
pub use self::warning::Warning;

/// The most HP that a monster may have.
pub const MAX_HP: u32 = 1_000_000;
/// The most armor that a monster may have.
pub const MAX_ARMOR: u32 = 100;

/// A monster. It displays as it would be typed, and reads back the same.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Monster {
    /// What it is called.
    pub name: String,
    /// Such as `group` or `stealthy`.
    pub tags: Vec<String>,
    /// Its hit points.
    pub hp: u32,
    /// Its armor.
    pub armor: u32,
    /// What the armor is, such as `hide`.
    pub armor_source: String,
    /// The ways in which it deals damage.
    pub attacks: Vec<Attack>,
    /// Its special qualities.
    pub qualities: String,
    /// What it wants, such as `to drag prey under`.
    pub instinct: String,
    /// Its moves, for the GM.
    pub moves: Vec<String>,
    /// Every other line of its block.
    pub notes: Vec<String>,
}

/// What is wrong with a monster.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is blank.
    #[error("there is nothing here; type a name, and under it a line such as “HP 10; Armor 1”")]
    Blank,
    /// Nothing stands above its figures.
    #[error("a monster has no name; put one on its first line")]
    NoName,
    /// It has no HP.
    #[error("it has no HP; add a line such as “HP 10; Armor 1”")]
    NoHp,
    /// Its HP are not a number within the limit.
    #[error("its HP must be a whole number from 1 to 1,000,000")]
    Hp,
    /// Its armor is not a number within the limit.
    #[error("its armor must be a whole number from 0 to 100")]
    Armor,
    /// Its damage has no dice and no number.
    #[error("its damage has no dice; write something like “d6+1” or “bite d8 (close, 1 piercing)”")]
    NoDice,
    /// Its damage dice cannot be read.
    #[error("its damage cannot be read: {0}")]
    Dice(buckler_dice::ParseErrorKind),
}

/// A monster that could not be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {name}{}{error}", if name.is_empty() { "" } else { ": " })]
#[non_exhaustive]
pub struct Problem {
    /// The line at fault, from 1.
    pub line: usize,
    /// The start of the monster's name, if it has one.
    pub name: String,
    /// What is wrong.
    pub error: Error,
}

/// Reads every monster in `text`, in order. One that is wrong does not stop the others.
///
/// There is always at least one result. [`decode`](crate::decode) turns a file's bytes into text.
pub fn read(text: &str) -> Vec<Result<Monster, Problem>> {
    read_with_warnings(text).into_iter().map(|read| read.map(|reading| reading.monster)).collect()
}

/// A monster, and what in its text may not have been read as it was meant.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// What was read.
    pub monster: Monster,
    /// What to check before it is played.
    pub warnings: Vec<Warning>,
}

/// As [`read`], with the dice and the words that became nothing.
pub fn read_with_warnings(text: &str) -> Vec<Result<Reading, Problem>> {
    let fields = fields::split(text);
    let starts = block_starts(&fields);
    let ends = starts.iter().copied().skip(1).chain([fields.len()]);
    let mut readings: Vec<_> = starts.iter().zip(ends).map(|(start, end)| read_block(&fields[*start..end])).collect();
    if let Some(Ok(first)) = readings.first_mut() {
        let above = fields[..starts[0]].iter().map(|field| Warning::left_out(&field.text));
        first.warnings.splice(..0, above);
    }
    readings
}

/// A new monster begins at the heading above a figure that the last one already has.
fn block_starts(fields: &[Field]) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut seen = Vec::new();
    // The last run of plain lines, and the figures that came after it.
    let (mut heading, mut since) = (0..0, Vec::new());
    for (place, field) in fields.iter().enumerate() {
        match field.key {
            Key::Plain if heading.end == place => heading.end += 1,
            Key::Plain => (heading, since) = (place..place + 1, Vec::new()),
            Key::Hp | Key::Armor | Key::Damage => {
                let is_headed = !heading.is_empty() && !since.contains(&field.key);
                let is_title = |line: &Field| line.opens_paragraph && !is_prose(&line.text);
                let is_set_apart =
                    field.key == Key::Hp && since.is_empty() && fields[heading.clone()].iter().any(is_title);
                if seen.is_empty() || is_set_apart || seen.contains(&field.key) && is_headed {
                    starts.push(heading.start + name_among(&fields[heading.clone()]));
                    seen.clone_from(&since);
                } else if field.key == Key::Hp && seen.contains(&Key::Hp) {
                    starts.push(place);
                    seen.clear();
                }
                for keys in [&mut seen, &mut since].into_iter().filter(|keys| !keys.contains(&field.key)) {
                    keys.push(field.key);
                }
            }
            _ => {}
        }
    }
    if starts.is_empty() { vec![0] } else { starts }
}

/// Which of the plain lines above a monster's figures is its name. Any before it are a title, or another's notes.
fn name_among(lines: &[Field]) -> usize {
    let paragraph = lines.iter().rposition(|line| line.opens_paragraph && !is_prose(&line.text));
    let tag_lines = || (1..lines.len()).filter(|place| looks_like_tags(&lines[*place].text));
    // A description under the tags can have commas too, so the surest sign comes first.
    let tags = tag_lines()
        .rfind(|place| organization(&lines[*place].text).is_some())
        .or_else(|| tag_lines().find(|place| paragraph.is_some_and(|paragraph| *place == paragraph + 1)))
        .or_else(|| tag_lines().next_back());
    tags.map(|place| place - 1).or(paragraph).unwrap_or(0)
}

/// Where `line` has the tag that a monster's tags start with.
fn organization(line: &str) -> Option<usize> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| fields::pattern(r"(?i)\b(?:solitary|group|horde)(?:$|[,)])"));
    TAG.find(line).map(|tag| tag.start())
}

fn is_prose(line: &str) -> bool {
    line.ends_with(['.', '!', '?']) || line.split(',').any(|part| part.split(' ').count() > 6)
}

fn looks_like_tags(line: &str) -> bool {
    let first = line.trim_start_matches('(').split([',', ' ', ')']).next().unwrap_or_default().to_lowercase();
    let is_organization = ["solitary", "group", "horde"].contains(&first.as_str()) && !line.contains(' ');
    !is_prose(line) && (is_organization || line.contains(','))
}

fn read_block(fields: &[Field]) -> Result<Reading, Problem> {
    let mut monster = Monster::default();
    let problem = |name: &str, line, error| Problem { line, name: name.chars().take(60).collect(), error };
    for (place, Field { key, text, line, .. }) in fields.iter().enumerate() {
        monster.take(place, *key, text).map_err(|error| problem(&monster.name, *line, error))?;
    }
    let line = fields.first().map_or(1, |field| field.line);
    match monster {
        _ if fields.is_empty() => Err(problem("", line, Error::Blank)),
        Monster { hp: 0, .. } => Err(problem(&monster.name, line, Error::NoHp)),
        _ if monster.name.is_empty() => Err(problem("", line, Error::NoName)),
        _ => Ok(Reading { warnings: warning::about(&monster, fields), monster }),
    }
}

impl Monster {
    fn take(&mut self, place: usize, key: Key, text: &str) -> Result<(), Error> {
        match key {
            Key::Plain if place == 0 => {
                let (name, tags) = name_and_tags(text);
                (self.name, self.tags) = (name.trim_end_matches([' ', ',', ':', '-', '–', '—']).into(), list(tags));
            }
            Key::Plain if place == 1 && !is_prose(text) => self.tags.extend(list(text)),
            Key::Tags => self.tags.extend(list(text)),
            Key::Plain | Key::Note => self.notes.push(text.into()),
            Key::Hp => self.hp = figure(text).0.filter(|hp| (1..=MAX_HP).contains(hp)).ok_or(Error::Hp)?,
            Key::Armor if is_none(text) => {}
            Key::Armor => {
                let (armor, source) = figure(text);
                self.armor = armor.filter(|armor| *armor <= MAX_ARMOR).ok_or(Error::Armor)?;
                self.armor_source = source.into();
            }
            Key::Damage => self.attacks.extend(read_attacks(text)?),
            Key::Attack => {
                let text = text.trim_start_matches("or ").trim_start_matches("and ");
                // With no label it may not be an attack at all, so dice that cannot be read make it a note.
                match read_attacks(text) {
                    Ok(attacks) => self.attacks.extend(attacks),
                    Err(_) => self.notes.push(text.into()),
                }
            }
            Key::Qualities => append(&mut self.qualities, text),
            Key::Instinct => append(&mut self.instinct, text),
            Key::Move => self.moves.push(text.into()),
        }
        Ok(())
    }
}

/// The two parts of `Wolf (group, stealthy)` or `wolf group, stealthy`.
fn name_and_tags(line: &str) -> (&str, &str) {
    let bracketed = line.strip_suffix(')').and_then(|line| line.split_once('('));
    match (bracketed, organization(line)) {
        (Some((name, tags)), _) if looks_like_tags(tags) => (name, tags),
        // "Goblin horde" is all name.
        (None, Some(place)) if place > 0 && line.contains(',') => line.split_at(place),
        _ => (line, ""),
    }
}

fn append(line: &mut String, more: &str) {
    if !line.is_empty() && !more.is_empty() {
        line.push_str("; ");
    }
    line.push_str(more);
}

/// The number in `2 (hide)`, and the words after it.
fn figure(text: &str) -> (Option<u32>, &str) {
    let (number, rest) = text.split_at(text.find([' ', '(']).unwrap_or(text.len()));
    let rest = rest.trim();
    let inside = rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).filter(|rest| !rest.contains('('));
    (number.trim_end_matches('.').replace(',', "").parse().ok(), inside.unwrap_or(rest))
}

fn is_none(text: &str) -> bool {
    ["", "none", "no", "n/a", "-"].contains(&text.trim().to_lowercase().as_str())
}

/// The items of `Group, large`, in lower case.
fn list(text: &str) -> Vec<String> {
    let items = text.split([',', ';', '(', ')']).map(|item| item.trim().trim_end_matches('.').to_lowercase());
    items.filter(|item| !item.is_empty()).collect()
}

/// Where `text` has one of `marks` outside brackets.
fn outside_brackets<'a>(text: &'a str, marks: &'a [char]) -> impl Iterator<Item = (usize, char)> + 'a {
    let mut depth = 0_usize;
    text.char_indices().filter(move |(_, c)| {
        depth = if *c == '(' { depth + 1 } else { depth.saturating_sub(usize::from(*c == ')')) };
        depth == 0 && marks.contains(c)
    })
}
