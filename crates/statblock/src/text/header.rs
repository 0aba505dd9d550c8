//! A block's header: the labelled lines from Armor Class to Challenge.

use super::markup::Line;
use super::{abilities, names};
use crate::draft::{Draft, Field};

const LABELS: [(&str, Field); 45] = [
    ("armor class", Field::Ac),
    ("armour class", Field::Ac),
    ("ac", Field::Ac),
    ("hit points", Field::Hp),
    ("hitpoints", Field::Hp),
    ("health", Field::Hp),
    ("hp", Field::Hp),
    ("speed", Field::Speed),
    ("spd", Field::Speed),
    ("movement", Field::Speed),
    ("initiative", Field::Initiative),
    ("init", Field::Initiative),
    ("saving throws", Field::Saves),
    ("saving throw", Field::Saves),
    ("saves", Field::Saves),
    ("skills", Field::Skills),
    ("damage vulnerabilities", Field::Vulnerabilities),
    ("damage vulnerability", Field::Vulnerabilities),
    ("vulnerabilities", Field::Vulnerabilities),
    ("vulnerable", Field::Vulnerabilities),
    ("weaknesses", Field::Vulnerabilities),
    ("damage resistances", Field::Resistances),
    ("damage resistance", Field::Resistances),
    ("resistances", Field::Resistances),
    ("resistant", Field::Resistances),
    ("resists", Field::Resistances),
    ("damage immunities", Field::Immunities),
    ("damage immunity", Field::Immunities),
    ("condition immunities", Field::ConditionImmunities),
    ("condition immunity", Field::ConditionImmunities),
    ("immunities", Field::Immunities),
    ("immune", Field::Immunities),
    ("gear", Field::Gear),
    ("senses", Field::Senses),
    ("languages", Field::Languages),
    ("language", Field::Languages),
    ("habitat", Field::Habitat),
    ("treasure", Field::Treasure),
    ("challenge rating", Field::Challenge),
    ("challenge", Field::Challenge),
    ("challange", Field::Challenge),
    ("cr", Field::Challenge),
    ("proficiency bonus", Field::Proficiency),
    ("proficiency", Field::Proficiency),
    ("perception", Field::Perception),
];

/// A table in HTML has a line for each cell, and as many again for its tags.
const MOST_LINES: usize = 160;

/// The label that `text` starts with, and its length. A lost space after it is forgiven.
pub(crate) fn label(text: &str) -> Option<(Field, usize)> {
    LABELS.iter().find_map(|&(label, field)| {
        let strip =
            |rest: &'_ str, word: &str| rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        let rest = label.split(' ').try_fold(text, |rest, word| {
            let rest = rest.trim_start_matches(' ');
            strip(rest, word).then(|| &rest[word.len()..])
        })?;
        let value = rest.trim_start_matches([' ', ':', '.', '=']);
        let numeric = matches!(
            field,
            Field::Ac | Field::Hp | Field::Initiative | Field::Challenge | Field::Proficiency | Field::Perception
        );
        let fits = if label.len() < 7 && numeric || field == Field::Perception {
            value.is_empty()
                || value.starts_with(|c: char| c.is_ascii_digit() || "+-—(".contains(c))
                || (rest.starts_with(' ') && value.to_ascii_lowercase().starts_with("equal"))
        } else {
            // "Sensesdarkvision" has lost a space, but "Gearwork" and "Speedy" are other words.
            !rest.starts_with(char::is_alphabetic) || label.ends_with('s') || label.contains(' ')
        };
        fits.then_some((field, text.len() - value.len()))
    })
}

/// The header that starts on the first of `lines`.
pub(super) struct Header {
    /// Each field's text, with the index of its last line.
    pub fields: Vec<(Field, String, usize)>,
    /// Lines among the fields that belong to none of them.
    pub strays: Vec<String>,
    /// How many lines it takes.
    pub length: usize,
}

impl Header {
    pub fn read(lines: &[Line]) -> Self {
        let mut header = Self { fields: Vec::new(), strays: Vec::new(), length: 0 };
        let mut strays = Vec::new();
        for (at, line) in lines.iter().enumerate().take(MOST_LINES).filter(|(_, line)| !line.text.is_empty()) {
            let text = line.text.as_str();
            let awaited = header.awaits_value();
            // Below the scores, "Abilities" is the heading of the traits.
            let heads_traits = header.has(Field::Abilities) && names::section(text).is_some();
            let is_row = !heads_traits && abilities::is_row(&text.to_ascii_lowercase());
            let labelled = label(text).filter(|&(field, length)| header.takes(field, length, line, at));
            if labelled.is_some_and(|(field, _)| matches!(field, Field::Ac | Field::Hp) && header.has(field)) {
                break;
            }
            if is_row && !(awaited && at <= header.length + 1 && !header.opens_table(text)) {
                header.open(Field::Abilities, at);
            } else if let Some((field, length)) = labelled {
                header.open(field, at);
                header.append(&text[length..], at);
                header.close(at, &mut strays);
                continue;
            } else if opens_scores(text) {
                header.open(Field::Abilities, at);
            } else if line.heading > 0
                && names::section(text).is_none()
                && !header.has(Field::Abilities)
                && pattern!(r"^(?i:abilit|stat)").is_match(text)
            {
                continue;
            } else if line.heading > 0
                || (names::section(text).is_some() && !header.is_mid_phrase())
                || names::is_kind(text)
                || (!awaited && opens_entry(line))
                || (!header.is_mid_phrase() && names::split_at_attack(text).is_some())
            {
                break;
            } else if !(awaited || (at == header.length && header.wraps(line))) {
                strays.push(text.to_owned());
                if strays.len() > 2 {
                    break;
                }
                continue;
            }
            header.append(text, at);
            header.close(at, &mut strays);
        }
        header
    }

    fn close(&mut self, at: usize, strays: &mut Vec<String>) {
        self.length = at + 1;
        self.strays.append(strays);
    }

    pub fn has(&self, field: Field) -> bool {
        self.fields.iter().any(|(known, ..)| *known == field)
    }

    fn last(&self) -> Option<(Field, &str)> {
        self.fields.last().map(|(field, text, _)| (*field, text.trim_end()))
    }

    /// Whether the last field is cut short, so that the next line must be the rest of it.
    fn awaits_value(&self) -> bool {
        self.last().is_some_and(|(field, text)| {
            let open = text.matches('(').count() > text.matches(')').count();
            let lacks_bonus = matches!(field, Field::Saves | Field::Skills) && text.ends_with(char::is_alphabetic);
            let lacks_number =
                text.to_ascii_lowercase().ends_with("perception") || text.to_ascii_lowercase().ends_with("passive");
            field != Field::Abilities
                && (text.is_empty()
                    || text.ends_with([',', ';'])
                    || open
                    || self.is_mid_phrase()
                    || lacks_bonus
                    || lacks_number)
        })
    }

    /// Whether the last field stops where "attacks" on the next line would end it, and be no heading.
    fn is_mid_phrase(&self) -> bool {
        self.last()
            .is_some_and(|(_, text)| pattern!(r"(?:magical|weapon|ranged|from)$").is_match(&text.to_ascii_lowercase()))
    }

    fn opens_table(&self, text: &str) -> bool {
        text.starts_with(char::is_alphabetic) && self.last().is_none_or(|(field, _)| field != Field::Saves)
    }

    /// Whether a line that follows the last field at once is more of it.
    fn wraps(&self, line: &Line) -> bool {
        let marked = line.lead > 0 || line.bullet;
        self.last().is_some_and(|(field, _)| match field {
            Field::Challenge | Field::Proficiency | Field::Abilities => line.text.starts_with('('),
            _ => !marked && (line.text.len() < 120 || line.text.starts_with(char::is_lowercase)),
        })
    }

    /// Whether a line that starts with a label is that field, and not a trait such as "Speed Burst."
    fn takes(&self, field: Field, length: usize, line: &Line, at: usize) -> bool {
        if field == Field::Perception {
            return !self.has(Field::Skills) && !self.has(Field::Senses) && at > 0;
        }
        if line.lead > 0 && line.lead <= length {
            return !self.has(field) || !line.text[..length].contains('.');
        }
        let named = names::split(&line.text).is_some_and(|(name, rest)| name.len() > length && !rest.is_empty());
        !(line.lead > length && opens_entry(line))
            && !(named && (self.has(field) || self.has(Field::Challenge) || field == Field::Challenge))
    }

    fn open(&mut self, field: Field, at: usize) {
        if field != Field::Abilities || self.last().is_none_or(|(last, _)| last != field) {
            self.fields.push((field, String::new(), at));
        }
    }

    /// Adds text to the last field, and opens another at each label within it.
    fn append(&mut self, mut text: &str, at: usize) {
        loop {
            let next = self.next_label(text);
            if let Some((_, value, last)) = self.fields.last_mut() {
                value.push(' ');
                value.push_str(&text[..next.map_or(text.len(), |(start, ..)| start)]);
                *last = at;
            }
            let Some((start, field, length)) = next else { return };
            self.fields.push((field, String::new(), at));
            text = &text[start + length..];
        }
    }

    /// The first label inside a line that has several fields.
    fn next_label(&self, text: &str) -> Option<(usize, Field, usize)> {
        let (current, so_far) = self.last()?;
        let mut depth = so_far.matches('(').count().saturating_sub(so_far.matches(')').count());
        let mut previous = ' ';
        text.char_indices().take(2000).find_map(|(at, c)| {
            depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
            let starts_word =
                c.is_alphabetic() && (!previous.is_alphabetic() || (previous.is_lowercase() && c.is_uppercase()));
            previous = c;
            if !starts_word || depth > 0 {
                return None;
            }
            if !self.has(Field::Abilities) && current != Field::Saves && opens_scores(&text[at..]) {
                return Some((at, Field::Abilities, 0));
            }
            let (field, length) = label(&text[at..])?;
            // In lower case these are words of the value: "the languages it knew", "hp equal to".
            let is_label = c.is_uppercase()
                || (!text.contains(char::is_uppercase)
                    && !matches!(field, Field::Gear | Field::Treasure | Field::Proficiency));
            let is_value = field == Field::Perception
                || (field == Field::Hp && text[at + length..].starts_with(char::is_alphabetic) && current != Field::Ac);
            (is_label && !is_value && !self.has(field)).then_some((at, field, length))
        })
    }

    /// Puts the fields in a draft.
    pub fn fill(&self, draft: &mut Draft) {
        let of_table = |(field, ..): &&(Field, String, usize)| *field == Field::Abilities;
        let table: String = self.fields.iter().filter(of_table).map(|(_, text, _)| text.as_str()).collect();
        abilities::read(&table.to_ascii_lowercase(), draft);
        self.fields.iter().filter(|field| !of_table(field)).for_each(|(field, text, _)| draft.field(*field, text));
    }
}

/// Whether text starts with the table of scores, as in `STR 15 (+2) DEX …` or `STR DEX CON …`.
pub(super) fn opens_scores(text: &str) -> bool {
    text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("str"))
        && pattern!(r"^str(?:ength)?[: ]*(?:\d|dex|[-+]\d+[ ,]+dex)")
            .is_match(&text[..text.floor_char_boundary(24)].to_ascii_lowercase())
}

fn opens_entry(line: &Line) -> bool {
    let text = line.text.as_str();
    let marked = line.lead > 0
        && (text[..line.lead].ends_with('.') || text[line.lead..].starts_with('.') || text.len() > line.lead + 20);
    let named = names::cut(text).is_some_and(|(name, rest)| {
        !rest.is_empty() && (names::is_title(name) || (names::is_loose_name(name, 3) && rest.len() > 20))
    });
    marked || named || names::split_at_attack(text).is_some()
}
