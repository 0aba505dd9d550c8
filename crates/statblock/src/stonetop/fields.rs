//! Text to labelled fields, whatever the layout.

use std::sync::LazyLock;

use regex::Regex;

use super::{organization, outside_brackets};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    /// It has no label: a name, tags, or a description.
    Plain,
    Tags,
    Hp,
    Armor,
    Damage,
    /// An attack with no label, such as `bite d6 (close)`.
    Attack,
    Qualities,
    Instinct,
    Move,
    Note,
}

#[derive(Debug)]
pub struct Field {
    pub key: Key,
    pub text: String,
    pub line: usize,
    pub opens_paragraph: bool,
}

const SEPARATORS: [char; 5] = [';', '·', '|', '•', '\t'];

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix)^(?: (?<hp>hp|hit\ points) (?:\s*[:=]\s*|\s+|$|(?<glued>[0-9]))
        | (?<armor>armou?r) (?:\s*[:=]\s*|\s+(?<number>[-+0-9]|none\b))
        | (?<word>damage|dmg|special\ qualit(?:y|ies)|qualities|instinct) (?:\s*[:=]\s*|\s+|$)
        | (?<colon>tags|moves|name|notes?) \s*(?::\s*|$) )",
    )
});
static NUMBER_FIRST: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^([0-9]+) ?(hp|armou?r)\b"));
static BULLET: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:[-•◦▪►→+]\s*|[0-9]{1,2}[.)] )"));
pub static DIE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b[0-9]*d[0-9]"));
static COLOUR_CODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\x1b\[[0-9;]*[A-Za-z]"));
/// A label further along a line that has no separators.
static NEXT_LABEL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)^[\ ,](?: (?i: (?<hp>hp:?\ ?[0-9]|[0-9]+\ hp\b) | armou?r:?\ ?[0-9] | [0-9]+\ armou?r\b
        | special\ qualit | instinct(?::|\ to\ ) | damage: ) | Damage\b | Instinct\b )",
    )
});
/// A few words and dice, and then only tags or another attack.
static ATTACK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix)^(?:(?:or|and)\ )? (?<name>(?:[\p{L}'’-]+:?\ ){0,3}) \(? (?:[bw]\[)? [0-9]*d[0-9]+ \]?
        (?:\ ?[-+*x×]\ ?(?:[0-9]*d)?[0-9]+)* (?:$|\ ?[(),]|\ (?:damage|dmg|w/|with\ (?:dis)?adv|or\ |and\ |instinct|special\ ))",
    )
});
/// A dash that stands between fields, as in `Troll - 20 HP - d10 damage`.
static DASH: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b([0-9]+ (?:hp|armou?r)|hp [0-9]+) [-–—] "));
/// A star that multiplies dice, or one of the marks of markdown.
static STARS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)(d[0-9]+ ?)\\?(\* ?[0-9])|[*_`]"));

pub fn split(text: &str) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    let mut opens_paragraph = true;
    // Under a heading "Moves", lines need no bullets.
    let mut lists_moves = false;
    for (index, raw) in text.lines().enumerate() {
        let line = tidy(raw);
        if !line.chars().any(char::is_alphanumeric) {
            (opens_paragraph, lists_moves) = (true, false);
            continue;
        }
        let item = BULLET.find(&line).map(|bullet| &line[bullet.end()..]);
        let follows_text = !opens_paragraph;
        let mut add = |key, text: &str, fields: &mut Vec<Field>| {
            let opens_paragraph = std::mem::take(&mut opens_paragraph);
            fields.push(Field { key, text: text.replace('\t', " "), line: index + 1, opens_paragraph });
        };
        if let Some(item) = item.filter(|item| !is_listed_figure(item)) {
            add(Key::Move, item, &mut fields);
            lists_moves = false;
            continue;
        }
        for (place, part) in parts(item.unwrap_or(&line)).into_iter().enumerate() {
            let is_next_line = |last: &Field| place == 0 && follows_text && is_wrapped(last, part, raw);
            match (label(part), fields.last_mut()) {
                (Some((key, text)), _) => {
                    lists_moves = key == Key::Move;
                    if !(text.is_empty() && matches!(key, Key::Move | Key::Note | Key::Tags)) {
                        add(key, &text, &mut fields);
                    }
                }
                (None, Some(last)) if is_attack(part) && last.is_whole() => add(Key::Attack, part, &mut fields),
                (None, Some(last)) if is_next_line(last) => last.extend(" ", part),
                (None, Some(_)) if is_attack(part) && place == 0 && !lists_moves => add(Key::Attack, part, &mut fields),
                (None, Some(last)) if place > 0 && last.runs_on() && !BULLET.is_match(part) => last.extend("; ", part),
                (None, _) => match BULLET.find(part) {
                    Some(bullet) => add(Key::Move, &part[bullet.end()..], &mut fields),
                    None => add(if lists_moves { Key::Move } else { Key::Plain }, part, &mut fields),
                },
            }
        }
    }
    fields
}

impl Field {
    fn runs_on(&self) -> bool {
        matches!(self.key, Key::Damage | Key::Attack | Key::Qualities | Key::Instinct | Key::Move | Key::Note)
    }

    /// Whether dice after it cannot be the rest of it.
    fn is_whole(&self) -> bool {
        match self.key {
            Key::Hp | Key::Armor => !self.is_open(),
            Key::Damage | Key::Attack => !self.is_open() && DIE.is_match(self.tail()),
            _ => false,
        }
    }

    fn tail(&self) -> &str {
        &self.text[self.text.floor_char_boundary(self.text.len().saturating_sub(200))..]
    }

    fn is_open(&self) -> bool {
        let tail = self.tail();
        tail.rfind('(') > tail.rfind(')')
            || tail.is_empty()
            || [",", " or", " and"].iter().any(|end| tail.ends_with(end))
    }

    fn extend(&mut self, joint: &str, text: &str) {
        if !self.text.is_empty() {
            self.text.push_str(joint);
        }
        self.text.push_str(text);
    }
}

/// Whether `part` is the rest of the field on the line above, as when text is copied from a narrow column.
fn is_wrapped(last: &Field, part: &str, raw: &str) -> bool {
    let carries_on = part.starts_with(|c: char| c.is_lowercase() || c == '(') && !raw.starts_with('#');
    // Below a damage line, a bare word is the next monster's name.
    let fits = !matches!(last.key, Key::Damage | Key::Attack) || part.starts_with("or ") || part.contains(['(', '/']);
    last.is_open() && last.key != Key::Plain || carries_on && fits && last.runs_on()
}

fn is_attack(part: &str) -> bool {
    // "Hunts in packs of 2d6" counts something else.
    let counts = |name: &str| [" of ", " in ", " to ", " by "].iter().any(|word| name.ends_with(word));
    ATTACK.captures(part).is_some_and(|found| !counts(&found["name"]))
}

/// A line without its markdown, its odd spaces and its odd dashes.
fn tidy(line: &str) -> String {
    let line = COLOUR_CODE.replace_all(line, "");
    let line = line.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '#' | '>' | '\u{feff}'));
    let (bullet, line) = line.strip_prefix("* ").map_or(("", line), |rest| ("- ", rest));
    let mut tidied = String::from(bullet);
    for c in STARS.replace_all(line, "$1$2").chars() {
        match c {
            '\u{200b}' | '\u{ad}' | '\u{feff}' => {}
            '−' => tidied.push('-'),
            '–' | '—' if tidied.is_empty() || tidied.ends_with(|c: char| c.is_ascii_digit()) => tidied.push('-'),
            '\t' => tidied.push(c),
            _ if !c.is_whitespace() && !c.is_control() => tidied.push(c),
            _ if tidied.ends_with(' ') => {}
            _ => tidied.push(' '),
        }
    }
    DASH.replace_all(tidied.trim(), "$1; ").into_owned()
}

/// The fields that share a line.
fn parts(line: &str) -> Vec<&str> {
    let mut cuts = Vec::new();
    let mut start = 0;
    for (at, mark) in outside_brackets(line, &[';', '·', '|', '•', '\t', ' ', ',']) {
        let (before, after) = (line[start..at].trim(), &line[at..line.floor_char_boundary(at + 80)]);
        // A tab after a bare label is a space.
        let is_bare_label = || before.len() < 20 && label(before).is_some_and(|(_, text)| text.is_empty());
        let is_cut = SEPARATORS.contains(&mark)
            || at - start < 400 && (opens_label(before, after, start == 0) || opens_attack(before, after));
        if is_cut && !is_bare_label() {
            cuts.push(before);
            start = at + mark.len_utf8();
        }
    }
    cuts.push(&line[start..]);
    // A comma inside an open bracket is kept for the line that goes on from it.
    let parts = cuts.into_iter().map(|part| match part.rfind('(') > part.rfind(')') {
        true => part.trim(),
        false => part.trim().trim_matches(',').trim(),
    });
    parts.filter(|part| !part.is_empty()).collect()
}

/// Whether `after` starts with a label, and what comes `before` it is whole.
fn opens_label(before: &str, after: &str, is_first: bool) -> bool {
    let Some(next) = NEXT_LABEL.captures(after) else { return false };
    if label(before).is_some() || is_attack(before) {
        return true;
    }
    let most_words = if organization(before).is_some() { 10 } else { 4 };
    let is_name = is_first && next.name("hp").is_some() && before.split(' ').count() <= most_words;
    let is_digit = |c: char| c.is_ascii_digit();
    is_name || before.contains(is_digit) && !before.ends_with(is_digit)
}

/// Whether `after` is an attack that follows HP or armor, as in `1 armor, bite d6+1`.
fn opens_attack(before: &str, after: &str) -> bool {
    let next = after[1..].trim_start();
    let is_figure = || matches!(label(before), Some((Key::Hp | Key::Armor, value)) if !value.is_empty());
    !next.starts_with('(') && is_attack(next) && is_figure()
}

/// Whether a bulleted line is one of the figures, and not a move such as "Damage their gear".
fn is_listed_figure(item: &str) -> bool {
    label(item).is_some_and(|(key, text)| key != Key::Damage || text.contains(|c: char| c.is_ascii_digit()))
}

fn label(part: &str) -> Option<(Key, String)> {
    if let Some(found) = NUMBER_FIRST.captures(part) {
        let key = if found[2].eq_ignore_ascii_case("hp") { Key::Hp } else { Key::Armor };
        return Some((key, format!("{}{}", &found[1], &part[found[0].len()..])));
    }
    let Some(found) = LABEL.captures(part) else { return misspelt_label(part) };
    let start = found.name("glued").or(found.name("number")).map_or(found[0].len(), |value| value.start());
    let word = found.name("word").or(found.name("colon")).map(|word| word.as_str().to_lowercase());
    let key = match word.as_deref() {
        None if found.name("hp").is_some() => Key::Hp,
        None => Key::Armor,
        Some("damage" | "dmg") => Key::Damage,
        Some("instinct") => Key::Instinct,
        Some("tags") => Key::Tags,
        Some("moves") => Key::Move,
        Some("name") => Key::Plain,
        Some("note" | "notes") => Key::Note,
        Some(_) => Key::Qualities,
    };
    Some((key, part[start..].to_owned()))
}

/// A label with one slip, such as `Damge`. Only a value that suits it tells it from a name.
fn misspelt_label(part: &str) -> Option<(Key, String)> {
    let (word, text) = part.split_once([' ', ':']).filter(|(word, _)| word.len() < 10)?;
    let (word, text) = (word.to_lowercase(), text.trim_start_matches([' ', ':']));
    let labels = [
        ("damage", Key::Damage, DIE.is_match(text)),
        ("armor", Key::Armor, text.starts_with(|c: char| c.is_ascii_digit())),
        ("instinct", Key::Instinct, text.starts_with("to ")),
    ];
    let meant = labels.into_iter().find(|(label, _, suits)| *suits && strsim::damerau_levenshtein(&word, label) == 1);
    meant.map(|(_, key, _)| (key, text.to_owned()))
}
