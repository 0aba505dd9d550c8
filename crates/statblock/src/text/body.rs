//! A block's entries: which lines open one, which go on with one, and where the block ends.

use super::markup::Line;
use super::{label, names};
use crate::draft::{Draft, Field};
use crate::prose::{attack, lowered, save, spells};
use crate::words::is_small_word;
use crate::{Doubt, Section};

/// How the block's name was set, which tells what can end the block.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub heading: u8,
    pub depth: usize,
}

struct Passage {
    section: Section,
    name: String,
    text: String,
    /// It is set out as a list: `Attack: +4`, `Reach: 5 ft.`, `Hit: …`.
    in_parts: bool,
}

struct Body<'a> {
    lines: &'a [Line],
    draft: &'a mut Draft,
    /// The level of the heading that opened the section, or 0.
    section_level: u8,
    /// The lines that were fields of the header.
    late_fields: Vec<usize>,
    frame: Frame,
    section: Section,
    passages: Vec<Passage>,
    /// Whether the last passage can take more text.
    open: bool,
    /// Whether names are in bold here, so that plain words are none.
    marked: bool,
}

/// Reads entries from `lines` into the draft, and tells how many of the lines are the block's.
pub(super) fn read(lines: &[Line], frame: Frame, draft: &mut Draft) -> usize {
    // The traits may have no heading above their own.
    let first_section = lines.iter().take(60).find(|line| names::section(&line.text).is_some());
    let mut body = Body {
        lines,
        draft,
        section_level: first_section.map_or(0, |line| line.heading),
        late_fields: Vec::new(),
        frame,
        section: Section::Trait,
        passages: Vec::new(),
        open: false,
        marked: false,
    };
    let mut length = body.run(0);
    while let Some(at) = body.resumption(length) {
        (body.frame.depth, body.open) = (lines[at].depth, false);
        length = body.run(at).max(at + 1);
    }
    body.part_lore();
    let Body { passages, late_fields, .. } = body;
    if is_mixed_up(&lines[..length], &late_fields) {
        draft.doubt("Text that may be another monster's", Doubt::Partly);
    }
    passages.iter().for_each(|passage| draft.entry(passage.section, &passage.name, &passage.text));
    length
}

/// Whether a body holds what a block has only once, as when a PDF's columns came out of order.
fn is_mixed_up(lines: &[Line], late_fields: &[usize]) -> bool {
    let actions = lines.iter().filter(|line| matches!(line.text.as_str(), "Actions" | "ACTIONS"));
    let is_header =
        |line: &Line| pattern!(r"^(?:Armor Class|Hit Points|Challenge) \d+(?:/\d)?(?: \(|$)").is_match(&line.text);
    actions.count() > 1 || lines.iter().enumerate().any(|(at, line)| is_header(line) && !late_fields.contains(&at))
}

impl Body<'_> {
    /// Takes lines from `from` until one is not the block's, and tells where the last that it took ends.
    fn run(&mut self, from: usize) -> usize {
        let (mut end, mut left_frame) = (from, false);
        for (at, line) in self.lines.iter().enumerate().skip(from) {
            let is_outside = line.depth < self.frame.depth;
            if !is_outside && self.take_field(at) {
                end = at + 1;
                continue;
            }
            if line.text.is_empty() || is_furniture(self.lines, at) {
                left_frame |= is_outside;
                continue;
            }
            let section = names::section(&line.text).filter(|_| !self.is_wrapped_word(at));
            // Markdown lets a quote's paragraph go on with no ">", and a quote start again after a column's break.
            let goes_on = if left_frame {
                !is_outside && line.heading == 0 && line.lead > 0
            } else {
                !is_outside || line.heading == 0
            };
            match section {
                Some(section) if goes_on || section != Section::Trait => {
                    self.open_section(section, &line.text);
                    self.section_level = line.heading;
                    self.frame.depth = self.frame.depth.min(line.depth);
                }
                None if goes_on && self.take(at, at > end) => {}
                _ => break,
            }
            (end, left_frame) = (at + 1, false);
        }
        end
    }

    /// Takes a line that belongs to the header and stands below it, such as `CR 4 Artillery` at the foot.
    fn take_field(&mut self, at: usize) -> bool {
        let line = &self.lines[at];
        if self.late_fields.last().is_some_and(|last| at <= last + 2)
            && pattern!(r"^\(?[0-9,]+ XP\)?$").is_match(&line.text)
        {
            return true;
        }
        let Some((field, length)) = label(&line.text).filter(|(field, _)| *field >= Field::Saves) else { return false };
        let (name, value) = line.text.split_at(length);
        let is_value = match field {
            Field::Challenge => value.starts_with(|c: char| c.is_ascii_digit()),
            Field::Proficiency => value.starts_with('+'),
            Field::Perception | Field::Gear | Field::Habitat | Field::Treasure => false,
            // "Damage Resistance. The golem …" is a trait, and "Saving Throw: DC 12" a part of an action.
            _ => name.trim_end_matches([' ', ':']).ends_with(['s', 'S']) && !value.is_empty() && !value.contains(". "),
        };
        let is_apart = self.at_rest() || line.lead > 0 || at == 0 || self.lines[at - 1].text.is_empty();
        let takes = is_value
            && is_apart
            && (line.lead > 0 || name.starts_with(char::is_uppercase))
            && self.draft.get(field).is_none();
        if takes {
            self.draft.field(field, value);
            self.late_fields.push(at);
        }
        takes
    }

    /// Where the block goes on after a picture, a sidebar or some prose has cut into it.
    fn resumption(&self, from: usize) -> Option<usize> {
        let lacks = |section| self.passages.iter().rev().take(200).all(|passage| passage.section != section);
        let is_more = |line: &Line| match names::section(&line.text) {
            Some(section) => section != Section::Trait && lacks(section),
            None => {
                let is_awaited = (self.frame.depth > 0 && line.depth > 0) || lacks(Section::Action);
                is_awaited
                    && (line.lead > 0 || names::split(&line.text).is_some())
                    && attack::is_announced(&lowered(&line.text))
            }
        };
        let near = self.lines.iter().enumerate().skip(from).filter(|(_, line)| !line.text.is_empty()).take(24);
        near.into_iter().find(|(_, line)| is_more(line)).map(|(at, _)| at)
    }

    fn open_section(&mut self, section: Section, heading: &str) {
        (self.section, self.open) = (section, false);
        if heading.to_ascii_lowercase().contains("villain") {
            self.start("", "Villain actions: one a round, and each once in a fight.");
        } else if let Some((_, remark)) = heading.split_once('(') {
            let remark = remark.trim_end_matches([')', ':']);
            let counts = section == Section::Legendary && remark.starts_with(|c: char| c.is_ascii_digit());
            self.start("", &if counts { format!("Uses: {remark}.") } else { format!("{remark}.") });
        }
    }

    fn start(&mut self, name: &str, text: &str) {
        self.passages.push(Passage {
            section: self.section,
            name: name.to_owned(),
            text: text.to_owned(),
            in_parts: false,
        });
        self.open = true;
    }

    fn current(&self) -> Option<&Passage> {
        self.passages.last().filter(|_| self.open)
    }

    /// Whether the text so far stops at the end of a sentence or a list.
    fn at_rest(&self) -> bool {
        self.current().is_none_or(|passage| {
            let tail = &passage.text[passage.text.ceil_char_boundary(passage.text.len().saturating_sub(600))..];
            let paragraph = tail.rsplit('\n').next().unwrap_or_default();
            let listing = || !paragraph.ends_with(',') && spells::list_label().is_match(&lowered(paragraph));
            paragraph.trim_end_matches([')', '"']).ends_with(['.', '!', '?']) || paragraph.ends_with(':') || listing()
        })
    }

    /// Whether the text so far stops where no sentence can, as at the foot of a column.
    fn is_mid_phrase(&self) -> bool {
        let last = self.current().and_then(|passage| passage.text.rsplit(' ').next()).unwrap_or_default();
        last.ends_with(['-', ',']) || is_small_word(last)
    }

    /// Whether a line such as "actions" is only the end of a wrapped sentence.
    fn is_wrapped_word(&self, at: usize) -> bool {
        let line = &self.lines[at];
        line.heading == 0
            && line.text.starts_with(char::is_lowercase)
            && !self.at_rest()
            && at > 0
            && !self.lines[at - 1].text.is_empty()
    }

    /// The text of the next few lines, for a name or a clause that may be wrapped.
    fn ahead(&self, from: usize, lines: usize) -> String {
        let texts =
            self.lines[from..].iter().take(lines + 2).map(|line| line.text.as_str()).filter(|text| !text.is_empty());
        texts.take(lines).map(|text| &text[..text.floor_char_boundary(400)]).collect::<Vec<_>>().join(" ")
    }

    /// Takes one line of text. False if it starts something that is not part of the block.
    fn take(&mut self, at: usize, after_gap: bool) -> bool {
        let line = &self.lines[at];
        if line.heading == 0 && self.take_part(&line.text) {
            return true;
        }
        let bare_title =
            (after_gap || self.at_rest()) && !line.text.ends_with(['.', ':', ',']) && names::cut(&line.text).is_none();
        let is_heading =
            line.heading > 0 || (bare_title && self.is_plain_heading(at, after_gap)) || self.heads_attack(at);
        if is_heading {
            return self.take_heading(at);
        }
        if self.finish_name(&line.text) {
            return true;
        }
        let lower = lowered(&line.text);
        if self.section < Section::Legendary
            && pattern!(r"^(?:[a-z' -]+ can take [a-z0-9]+ legendary actions|legendary action uses)").is_match(&lower)
        {
            self.open_section(Section::Legendary, "");
        } else if pattern!(r"^variant\b").is_match(&lower) {
            self.open_section(Section::Note, "");
        }
        match self.name_of(at, after_gap) {
            Some((name, text)) => {
                self.marked |= line.lead > 0;
                if self.section == Section::Note && attack::is_announced(&lowered(text)) {
                    self.section = Section::Action;
                }
                self.start(name, text);
            }
            None => self.go_on(line, after_gap),
        }
        true
    }

    /// Takes a labelled line of an entry that is set out as a list.
    fn take_part(&mut self, text: &str) -> bool {
        let Some(passage) = self.passages.last_mut().filter(|_| self.open) else { return false };
        let is_named = !passage.name.is_empty() && passage.section != Section::Note;
        let takes = is_named && (passage.text.is_empty() || passage.in_parts) && names::is_part(text);
        if takes {
            passage.in_parts = true;
            passage.text += &format!("\n{text}");
        }
        takes
    }

    /// Whether a line is the name of the attack below it, though the attack above has no last stop.
    fn heads_attack(&self, at: usize) -> bool {
        let text = &self.lines[at].text;
        let opens_attack = || pattern!(r"^(?:melee|ranged) [a-z ]*attack").is_match(&lowered(&self.ahead(at + 1, 1)));
        text.len() < 40 && names::is_title(text) && names::cut(text).is_none() && opens_attack() && self.has_attack()
    }

    fn is_plain_heading(&self, at: usize, after_gap: bool) -> bool {
        let text = &self.lines[at].text;
        let next = self.ahead(at + 1, 1);
        let wraps =
            next.starts_with(|c: char| c.is_lowercase() || c == '(' || c == '+' || c.is_ascii_digit()) && !after_gap;
        let in_list = self.current().is_some_and(|passage| !passage.text.ends_with('.')) && !after_gap;
        let is_entry = is_unclosed(text) || names::split_at_attack(text).is_some();
        names::is_title(text)
            && !names::is_inner_label(text)
            && !wraps
            && !in_list
            && !is_entry
            && !self.lines[at].bullet
    }

    /// A heading that is no section's names an entry, opens a note, or ends the block.
    fn take_heading(&mut self, at: usize) -> bool {
        let line = &self.lines[at];
        let next = self.ahead(at + 1, 1);
        let within =
            line.heading == 0 || (self.frame.heading > 0 && line.heading > self.frame.heading) || self.frame.depth > 0;
        let is_listed = names::is_part(&next);
        let next_is_named = !is_listed && (names::split(&next).is_some() || names::section(&next).is_some());
        let under_section =
            self.section_level > 0 && line.heading > self.section_level && self.section != Section::Note;
        let opens_rules = has_rules(&self.ahead(at + 1, if is_listed { 5 } else { 2 }))
            && (within || is_listed || attack::is_announced(&lowered(&next)));
        if !next_is_named && !names::is_note_heading(&line.text) && (under_section || opens_rules) {
            self.section = if self.section == Section::Note { Section::Action } else { self.section };
            self.start(&line.text, "");
            // Under a heading, a description may come before the list.
            self.passages.last_mut().into_iter().for_each(|passage| passage.in_parts = under_section);
            return true;
        }
        if !within && !under_section {
            return false;
        }
        // A running head or a sidebar may stand in the middle of a block.
        let rest = || {
            self.lines[at + 1..]
                .iter()
                .take(60)
                .take_while(|line| line.heading == 0 || line.heading > self.frame.heading)
        };
        let goes_on =
            rest().any(|line| names::section(&line.text).is_some() || attack::is_announced(&lowered(&line.text)));
        if goes_on {
            self.start(&line.text, "");
        } else if (line.heading > 0 || names::is_note_heading(&line.text)) && !next.is_empty() {
            self.section = Section::Note;
            self.start(&line.text, "");
        } else {
            return false;
        }
        true
    }

    /// Takes the rest of a name whose brackets were wrapped: "in Lair). If the dragon …"
    fn finish_name(&mut self, line: &str) -> bool {
        let Some(passage) = self.passages.last_mut().filter(|passage| passage.text.is_empty()) else { return false };
        let Some((end, text)) = line.split_once(')').filter(|_| is_unclosed(&passage.name)) else { return false };
        passage.name = format!("{} {end})", passage.name);
        passage.text = text.trim_start_matches(['.', ':', ' ']).to_owned();
        true
    }

    /// The name and the first text of the entry that a line opens, if it opens one.
    fn name_of<'l>(&self, at: usize, after_gap: bool) -> Option<(&'l str, &'l str)>
    where
        Self: 'l,
    {
        let line: &'l Line = &self.lines[at];
        let text = line.text.as_str();
        let announcing = |passage: &Passage| {
            let last = || passage.text.rsplit(' ').next().unwrap_or_default();
            passage.text.len() < 32
                && ["melee", "ranged", "weapon", "spell"].iter().any(|word| last().eq_ignore_ascii_case(word))
        };
        if self.current().is_some_and(announcing) {
            return None;
        }
        let awaits_text = self.current().is_some_and(|passage| passage.text.is_empty() && !passage.name.is_empty());
        if let Some(found) = marked_name(line).filter(|_| !awaits_text || names::split(text).is_some()) {
            return Some(found);
        }
        if let Some(found) = names::split_at_attack(text).filter(|(name, _)| {
            let is_marked =
                line.bullet || (text[name.len()..].starts_with(':') && !self.is_mid_phrase()) || names::is_title(name);
            self.at_rest() || after_gap || is_marked || self.has_attack()
        }) {
            return Some(found).filter(|_| !awaits_text || names::split(text).is_some());
        }
        if is_unclosed(text) && self.at_rest() && names::is_title(text) {
            return names::split(&self.ahead(at, 2)).filter(|(name, _)| name.len() > text.len()).map(|_| (text, ""));
        }
        let (name, rest) = names::cut(text).filter(|(name, _)| !names::is_inner_label(name))?;
        let following =
            if rest.is_empty() { self.ahead(at + 1, 2) } else { format!("{rest} {}", self.ahead(at + 1, 1)) };
        let opens_rules = pattern!(r"^(?:melee|ranged|<ability> saving|to hit:)").is_match(&lowered(&following));
        // A hit often lacks its last stop, but "plus 3 (1d6) fire damage. If …" is more of it.
        let after_hit = self.current().is_some_and(|passage| passage.text.ends_with("damage"))
            && (opens_rules || !name.starts_with(char::is_lowercase) || text[name.len()..].starts_with(':'));
        let is_set_apart = (after_gap || name.ends_with(')')) && !self.is_mid_phrase();
        let settled = self.at_rest() || is_set_apart || line.bullet || after_hit;
        let is_name = if names::is_title(name) {
            opens_rules
                || (settled && !following.is_empty() && !(rest.is_empty() && names::split(&following).is_some()))
        } else {
            let sentence_follows =
                pattern!(r"^(?:the|if|when|while|as|each|it|a|an|one|she|he|they|this|at|on|makes?|two|three|\dx?)\b")
                    .is_match(&lowered(rest));
            !self.marked && settled && names::is_loose_name(name, 4) && (opens_rules || sentence_follows)
        };
        is_name.then_some((name, rest))
    }

    fn has_attack(&self) -> bool {
        self.current().is_some_and(|passage| attack::first_bonus(&lowered(&passage.text)).is_some())
    }

    /// Adds a line to the open entry, as more of its paragraph or as a new one.
    fn go_on(&mut self, line: &Line, after_gap: bool) {
        let at_rest = self.at_rest();
        let Some(passage) = self.passages.last_mut().filter(|_| self.open) else { return self.start("", &line.text) };
        let text = &mut passage.text;
        let lists = spells::list_label().find(&lowered(&line.text)).is_some_and(|label| label.start() == 0);
        let is_own_line = line.bullet
            || lists
            || (at_rest && (after_gap || line.hard_break) && !line.text.starts_with(char::is_lowercase));
        let hyphenated = text.ends_with('-') && text[..text.len() - 1].ends_with(char::is_alphanumeric);
        if hyphenated
            && text[..text.len() - 1].ends_with(char::is_alphabetic)
            && (line.text.starts_with(char::is_lowercase) || !line.text.contains(char::is_lowercase))
            && !keeps_hyphen(text, &line.text)
        {
            text.pop();
        } else if !text.is_empty() && !hyphenated {
            text.push(if is_own_line { '\n' } else { ' ' });
        }
        text.push_str(&line.text);
    }

    /// Moves the paragraphs after the last entry that hold no rules to a note: they are lore.
    fn part_lore(&mut self) {
        let Some(last) = self.passages.last_mut().filter(|last| last.section != Section::Note) else { return };
        let plays = pattern!(
            r"\b(?:the target|the creature|damage|sav(?:e|ing)|turns?|feet|hit points?|action|dc|level|at will|day|spells?)\b"
        );
        let mut breaks = last.text.match_indices('\n').map(|(at, _)| at);
        let is_lore = |at: &usize| {
            last.text[at + 1..]
                .lines()
                .next()
                .is_some_and(|paragraph| paragraph.len() > 40 && !plays.is_match(&lowered(paragraph)))
        };
        if let Some(at) = breaks.find(is_lore) {
            let text = last.text.split_off(at);
            self.passages.push(Passage { section: Section::Note, name: String::new(), text, in_parts: false });
        }
    }
}

/// The name that a line sets in bold or italics.
fn marked_name(line: &Line) -> Option<(&str, &str)> {
    let (lead, rest) = Some(line.text.split_at(line.lead)).filter(|(lead, _)| !lead.is_empty())?;
    // The emphasis may run on into "Melee Weapon Attack:", or stop before the name's brackets.
    let cut = names::cut(&line.text)
        .filter(|(name, _)| name.len() <= lead.len() || pattern!(r"^ ?\([^)]*\)$").is_match(&name[lead.len()..]));
    let abbreviated = cut.is_some_and(|(name, _)| {
        name.len() < 4
            && lead.len() > name.len() + 1
            && names::is_title(lead.trim_end_matches('.').rsplit(". ").next().unwrap_or_default())
    });
    let (name, rest) = match cut {
        Some(found) if !abbreviated => found,
        _ if rest.trim_start().starts_with(char::is_lowercase) && !attack::is_announced(&lowered(rest)) => return None,
        _ => (lead.trim_end_matches(['.', ':']), rest.trim_start_matches([' ', '.', ':'])),
    };
    let is_name = name.contains(char::is_alphabetic)
        && name.len() <= 90
        && !names::is_inner_label(name)
        && (names::is_title(name) || (!rest.is_empty() && name.split(' ').count() <= 6));
    // A list of spells is often in italics, and may wrap.
    (is_name && (cut.is_some() || !lead.starts_with(char::is_lowercase) || attack::is_announced(&lowered(rest))))
        .then_some((name, rest))
}

fn is_unclosed(text: &str) -> bool {
    text.matches('(').count() > text.matches(')').count()
}

fn has_rules(text: &str) -> bool {
    let lower = lowered(text);
    attack::first_bonus(&lower).is_some()
        || save::clauses(&lower).next().is_some()
        || pattern!(r"\bmakes [a-z]+ [a-z ]*attacks|\badvantage on\b").is_match(&lower)
}

fn keeps_hyphen(before: &str, after: &str) -> bool {
    ["foot-", "non-", "half-", "two-", "th-"].iter().any(|word| before.ends_with(word)) || after.starts_with("level")
}

/// Whether a line is a page's number or footer, or the top row of a table of attacks.
fn is_furniture(lines: &[Line], at: usize) -> bool {
    let text = lines[at].text.as_str();
    let blank = |at: Option<usize>| at.and_then(|at| lines.get(at)).is_none_or(|line| line.text.is_empty());
    let numbered = text.starts_with(|c: char| c.is_ascii_digit()) || text.ends_with(|c: char| c.is_ascii_digit());
    let footer = pattern!(r"^\d{1,3}$|^\d{1,3} [A-Z][^,()+]*[^.,()]$|^[A-Z][^,()+.]* \d{1,3}$");
    let notice = pattern!(r"^(?:\d+ )?(?:System Reference Document|Not for resale|(?i:page) \d+$)");
    let columns =
        pattern!(r"(?i-u)^(?:attack|weapon|action|name)(?: (?:to hit|bonus|reach|range|damage|type|notes)){2,}$");
    let titled = || text.split(' ').all(|word| !word.starts_with(char::is_lowercase) || is_small_word(word));
    text.len() < 140
        && (notice.is_match(text)
            || columns.is_match(text)
            || (numbered && blank(at.checked_sub(1)) && blank(Some(at + 1)) && footer.is_match(text) && titled()))
}
