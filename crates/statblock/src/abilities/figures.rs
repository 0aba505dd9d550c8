//! The figures that a wording picks out of a text, such as `{damage}`, and the templates that `$damage` puts them in.

use std::collections::BTreeMap;

use buckler_dice::Expr;
use buckler_fifth::language::Until;
use buckler_rules::d20::{Ability, Conditions, DamageType};
use buckler_rules::{Named, Set};
use serde_json::{Value, json};

use super::text::{creature_types, shortened};
use crate::words::{count, title_case};
use crate::{Damage, Entry, Monster};

const MOST_ROUNDS: u32 = 1_000_000;

/// What each kind of figure looks like.
const KINDS: [(&str, &str); 22] = [
    ("damage", "<damage>"),
    ("dice", r"(?:<dice>|d\d+)"),
    ("n", r"\d{1,4}"),
    ("dc", r"\d{1,2}"),
    ("feet", r"\d{1,4}"),
    ("count", r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\d{1,2})"),
    ("conditions", "<conditions>"),
    ("condition", "<condition>"),
    ("types", "<types>"),
    ("abilities", "<abilities>"),
    ("ability", "<ability>"),
    ("kinds", "<kinds>"),
    ("edge", "(?:advantage|disadvantage)"),
    ("reach", "(?:melee|ranged)"),
    ("moment", "(?:start|end)"),
    ("size", "<size>"),
    ("span", r"(?:\d{1,4}|one|two|three|four|five|six|eight|ten|an?) (?:round|turn|minute|hour|day)s?"),
    ("rounds", r"\d{1,4} (?:round|minute|hour|day)s?"),
    ("turn", "(?:start|end) of (?:<its>|@'s|this|the current) (?:next )?turn"),
    ("attack", "[a-z' ]{3,30}?"),
    ("title", "[-a-z' ]{3,40}?"),
    ("who", "<any>+?"),
];

/// Turns each `{dice}` or `{dice2}` into a group of that name.
pub(super) fn with_groups(text: &str) -> String {
    let group = |found: &regex::Captures| {
        let looks = KINDS.iter().find(|(kind, _)| *kind == &found[2]).map_or("", |(_, looks)| looks);
        format!("(?P<_{}>{looks})", &found[1])
    };
    pattern!(r"\{(([a-z]+)\d?)\}").replace_all(text, group).into_owned()
}

/// The figures that an entry's clauses have had so far, by name.
#[derive(Clone, Default)]
pub(super) struct Figures(BTreeMap<String, Value>);

impl Figures {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name)
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.0.insert(name.to_owned(), value);
    }

    /// Takes in a wording's groups. `None` if one only looks like its kind of figure.
    pub fn pick_out(&mut self, regex: &regex::Regex, found: &regex::Captures, monster: &Monster) -> Option<()> {
        for group in regex.capture_names().flatten() {
            let (name, Some(words)) = (&group[1..], found.name(group)) else { continue };
            let kind = name.trim_end_matches(|c: char| c.is_ascii_digit());
            if kind == "size" {
                self.set("largest", json!(words.as_str().split(' ').next()));
            }
            self.set(
                if matches!(kind, "span" | "turn") { "until" } else { name },
                figure(kind, words.as_str(), monster)?,
            );
        }
        Some(())
    }

    /// A template with its figures. `None` if it asks for one that there is not.
    pub fn fill(&self, template: &Value, of: (&Entry, &Monster)) -> Option<Value> {
        Some(match template {
            Value::String(text) => self.fill_text(text, of)?,
            Value::Array(items) => items.iter().map(|item| self.fill(item, of)).collect::<Option<_>>()?,
            Value::Object(keys) => {
                let filled = |(key, value): (&String, _)| {
                    Some((self.fill_text(key, of)?.as_str()?.to_owned(), self.fill(value, of)?))
                };
                Value::Object(keys.iter().map(filled).collect::<Option<_>>()?)
            }
            other => other.clone(),
        })
    }

    fn fill_text(&self, text: &str, of: (&Entry, &Monster)) -> Option<Value> {
        let mut pieces = text.split('$');
        let mut filled = pieces.next()?.to_owned();
        for piece in pieces {
            let (name, rest) =
                piece.split_at(piece.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(piece.len()));
            let value = self.get(name).cloned().or_else(|| of_entry(name, of))?;
            if name.len() + 1 == text.len() {
                return Some(value);
            }
            filled += &value.as_str().map_or_else(|| value.to_string(), String::from);
            filled += rest;
        }
        Some(filled.into())
    }
}

/// The figures that every template can ask for.
fn of_entry(name: &str, (entry, monster): (&Entry, &Monster)) -> Option<Value> {
    let attack = entry.attack.as_ref();
    let other_form = || pattern!(r"(\d+)(?: \([a-z ]+\))? (in [a-z ]+ form)\)?$").captures(&monster.ac_note);
    Some(match name {
        "entry" => json!(shortened(&entry.name, super::sheet::LONGEST_NAME)),
        "save" => json!(entry.save.as_ref()?.ability),
        "save_dc" => json!(entry.save.as_ref()?.dc),
        "hit_dice" => json!(Damage::sum(&attack?.damage)?.dice_only()),
        "alternative" => json!(Damage::sum(&attack?.alternatives.first()?.damage)?),
        "ac" => json!(monster.ac),
        "other_form" => json!(other_form()?[2]),
        "other_form_ac" => json!(other_form()?[1].parse::<i32>().ok()?.checked_sub(monster.ac)?),
        _ => return None,
    })
}

fn figure(kind: &str, words: &str, monster: &Monster) -> Option<Value> {
    Some(match kind {
        "damage" => json!(damage(words)?),
        "dice" => json!(dice(words)?),
        "n" | "dc" | "feet" => json!(words.parse::<u32>().ok()?),
        "count" => json!(count(words)?),
        "conditions" => json!(named(words) as Conditions),
        "types" => json!(named::<DamageType>(words)),
        "abilities" => json!(named::<Ability>(words)),
        "ability" => json!(words.parse::<Ability>().ok()?),
        "kinds" => json!(creature_types(words)),
        "moment" => json!(format!("turn_{words}")),
        "size" => json!(title_case(words).replace("Smaller", "smaller")),
        "span" => json!(span(words)?),
        "rounds" => json!(span(words)?)["rounds"].take(),
        "turn" => json!(turn(words)),
        "attack" => json!(attack(words, monster)?),
        "forcing" => json!(monster.entries.iter().take(64).find(|it| it.save.is_some() && it.is_called(words))?.name),
        "title" => json!(title_case(words)),
        _ => json!(words),
    })
}

fn dice(words: &str) -> Option<Expr> {
    let one = if words.starts_with('d') { "1" } else { "" };
    format!("{one}{}", words.replace(' ', "")).parse().ok()
}

fn damage(words: &str) -> Option<Expr> {
    let part = |part: &str| {
        let part = part.trim_start_matches([',', ' ']).trim_start_matches("plus ").trim_start_matches("and ");
        let (amount, kind) = match part.rsplit_once(' ').filter(|(_, word)| word.starts_with(char::is_alphabetic)) {
            Some((amount, word)) => (amount, word.parse().ok()?),
            None => (part, DamageType::Untyped),
        };
        Some(Damage::new(dice(amount)?, kind))
    };
    Damage::sum(&words.split_terminator(" damage").map(part).collect::<Option<Vec<_>>>()?)
}

/// Every condition, ability or damage type that some words name.
pub(super) fn named<T: Named + std::str::FromStr>(words: &str) -> Set<T> {
    words.split([' ', ',']).filter(|word| word.len() > 2).filter_map(|word| word.parse().ok()).collect()
}

fn span(words: &str) -> Option<Until> {
    let (number, unit) = words.trim_end_matches('s').split_once(' ')?;
    let units = [("minute", 10), ("hour", 600), ("day", 14_400)];
    let each = units.into_iter().find(|(name, _)| *name == unit).map_or(1, |(_, rounds)| rounds);
    Some(Until::Rounds(
        number.parse().ok().or(count(number).map(u32::from)).unwrap_or(1).saturating_mul(each).clamp(1, MOST_ROUNDS),
    ))
}

fn turn(words: &str) -> Until {
    match (words.contains('@'), words.starts_with("end")) {
        (true, true) => Until::UserTurnEnds,
        (true, false) => Until::UserTurnStarts,
        (false, true) if !words.contains("next") => Until::ThisTurnEnds,
        (false, true) => Until::TargetTurnEnds,
        (false, false) => Until::TargetTurnStarts,
    }
}

/// The name of the attack that `a claw` or `its tusks` means.
fn attack(words: &str, monster: &Monster) -> Option<String> {
    let stem = words.trim_end_matches('s');
    let mut names = monster.attacks().map(|(entry, _)| &entry.name).take(64);
    names.find(|name| name.to_ascii_lowercase().starts_with(stem)).cloned()
}
