//! Stat blocks in plain text and markdown, alone or among the pages of a book.

mod abilities;
mod body;
mod header;
pub(crate) mod markup;
pub(crate) mod names;
mod pages;
mod slips;
mod title;

use std::ops::Range;

use buckler_rules::d20::Edition;

use self::body::Frame;
use self::header::Header;
pub(crate) use self::header::label;
use self::markup::Line;
use self::title::Title;
use crate::draft::{Draft, Field};
use crate::prose::{attack, lowered};
use crate::words::{figure, sentence_start};
use crate::{Doubt, Section};

/// A stat block, and the lines of the document that it takes, from 0.
pub(crate) struct Block {
    pub draft: Draft,
    pub lines: Range<usize>,
    /// The lines of each field of its header.
    pub fields: Vec<(Field, usize)>,
    /// The line and the name of each attack just outside it that no block has.
    pub stray_attacks: Vec<(usize, String)>,
}

/// A block's name and header, which are found first, since they tell where the block before it ends.
struct Opening {
    start: usize,
    header_at: usize,
    header: Header,
    title: Title,
}

/// Every stat block of a document.
pub(crate) fn blocks(document: &str) -> impl Iterator<Item = Block> {
    let mut lines = markup::lines(document);
    lines.iter_mut().for_each(slips::mend);
    let mut lines: Vec<Line> = lines.into_iter().flat_map(unrun).collect();
    pages::drop_running_heads(&mut lines);
    rejoin(&mut lines);
    let mut openings = openings(&lines).into_iter().peekable();
    // Where the last block's lines end, and from where a Challenge line cannot have been its own.
    let (mut done, mut taken) = (0, 0);
    std::iter::from_fn(move || {
        let Opening { start, header_at, header, title } = openings.next()?;
        let body_at = header_at + header.length;
        let end = openings.peek().map_or(lines.len(), |next| next.start);

        let mut draft = Draft { name: title.name, kind: title.kind, ..Draft::default() };
        header.fill(&mut draft);
        if !header.has(Field::Abilities) {
            take_late_scores(&mut lines[body_at..end], &mut draft);
        }
        let challenge = title.challenge.or_else(|| challenge_above(&lines[taken.min(start)..start]));
        if let Some(challenge) = challenge.filter(|_| draft.get(Field::Challenge).is_none()) {
            draft.field(Field::Challenge, challenge);
        }
        if header
            .fields
            .iter()
            .any(|(field, text, _)| *field == Field::Abilities && text.to_ascii_lowercase().contains("save"))
        {
            draft.edition = Some(Edition::E2024);
        }
        let had_challenge = draft.get(Field::Challenge).is_some();
        let frame = Frame { heading: lines[start].heading, depth: lines[start].depth.min(lines[header_at].depth) };
        let length = body::read(&lines[body_at..end], frame, &mut draft);
        let is_rule = |stray: &String| pattern!(r"\b(?:resist|immun|vulnerab)|[a-z] [-+]\d").is_match(&lowered(stray));
        if header.strays.iter().any(is_rule) {
            draft.doubt("A line of the header, now under Notes", Doubt::Word);
        }
        draft.entry(Section::Note, "", &[title.between, header.strays].concat().join("\n"));

        let fields = header.fields.iter().map(|(field, _, at)| (*field, lines[header_at + at].source)).collect();
        let outside = lines[done..start].iter().chain(&lines[body_at + length..end]);
        let mut stray_attacks: Vec<_> = outside.filter_map(stray_attack).collect();
        // A block with no attack, and a bonus to hit just below it, was cut short by a layout that is not known.
        let has_bonus = |text: &str| attack::first_bonus(&lowered(text)).is_some();
        if stray_attacks.is_empty() && !draft.entries.iter().any(|entry| has_bonus(&entry.text)) {
            let below = lines[body_at + length..end].iter().take(40).find(|line| has_bonus(&line.text));
            stray_attacks.extend(below.map(|line| (line.source, String::new())));
        }
        (done, taken) = (end, if had_challenge { body_at } else { body_at + length });

        // A block that goes on in the next column may end above its start.
        let sources = || lines[start..body_at + length].iter().map(|line| line.source);
        Some(Block { draft, lines: sources().min()?..sources().max()? + 1, fields, stray_attacks })
    })
}

/// The rating on a line of its own just above a block's name, where some publishers set it.
fn challenge_above(lines: &[Line]) -> Option<String> {
    let mut near = lines.iter().rev().filter(|line| !line.text.is_empty() && !line.text.ends_with(" XP"));
    figure(pattern!(r"^CR (\d+(?:/\d)?)(?: [A-Za-z]+)?$"), &near.next()?.text)
}

fn stray_attack(line: &Line) -> Option<(usize, String)> {
    let (name, rest) = names::split(&line.text)?;
    let lower = lowered(rest);
    attack::first_bonus(&lower).filter(|_| attack::is_announced(&lower)).map(|_| (line.source, name.to_owned()))
}

/// Older games put the scores, and the fields that follow them, below the attacks.
fn take_late_scores(body: &mut [Line], draft: &mut Draft) {
    let Some(at) = body.iter().take(40).position(|line| header::opens_scores(&line.text)) else { return };
    let late = Header::read(&body[at..]);
    if late.strays.is_empty() {
        late.fill(draft);
        body[at..at + late.length].iter_mut().for_each(|line| (line.text, line.lead) = (String::new(), 0));
    }
}

fn openings(lines: &[Line]) -> Vec<Opening> {
    let mut found: Vec<Opening> = Vec::new();
    let (mut at, mut floor) = (0, 0);
    while let Some(line) = lines.get(at) {
        let label = header::label(&line.text).map(|(field, _)| field);
        let opens = matches!(label, Some(Field::Ac | Field::Hp | Field::Initiative | Field::Speed | Field::Challenge))
            || header::opens_scores(&line.text)
            || line.text.eq_ignore_ascii_case("str");
        if !opens {
            at += 1;
            continue;
        }
        let header = Header::read(&lines[at..]);
        let title = Title::above(&lines[floor..at]);
        // An object in a spell or a trap has an AC and hit points too, but nothing else of a creature.
        let signs = [Field::Ac, Field::Hp, Field::Speed, Field::Abilities, Field::Challenge];
        let signs = signs.iter().filter(|&&field| header.has(field)).count() + usize::from(names::is_kind(&title.kind));
        let vital = header.has(Field::Ac) && header.has(Field::Hp);
        let length = header.length.max(1);
        if signs >= 3 || (vital && title.is_sure) {
            found.push(Opening { start: at - title.lines, header_at: at, header, title });
            floor = at + length;
        }
        at += length;
    }
    found
}

/// Joins a label or a name that was wrapped after its first words: `Hit` and `Points 27`, `Wing Attack` and `(Costs 2 …).`
fn rejoin(lines: &mut [Line]) {
    for at in 1..lines.len() {
        let from = if lines[at - 1].text.is_empty() { at.saturating_sub(2) } else { at - 1 };
        let [above, .., line] = &mut lines[from..=at] else { continue };
        if above.text.is_empty()
            || above.text.len() > 30
            || line.text.is_empty()
            || above.heading + line.heading > 0
            || above.lead + line.lead > 0
        {
            continue;
        }
        let joined = format!("{} {}", above.text, line.text);
        let is_label =
            label(&above.text).is_none() && label(&joined).is_some_and(|(_, length)| length > above.text.len() + 2);
        let is_plain = || {
            names::section(&above.text).is_none()
                && !names::is_note_heading(&above.text)
                && label(&above.text).is_none()
        };
        let is_name = || {
            let ends_name = pattern!(r"^(?:\(|(?:and|of|the) )").is_match(&line.text)
                || pattern!(r"^(?:Magic|Legendary|Innate|Pack|Keen)$").is_match(&above.text);
            ends_name && is_plain() && names::split(&joined).is_some_and(|(name, _)| name.len() > above.text.len())
        };
        if is_label || is_name() {
            line.text = joined;
            above.text.clear();
        }
    }
}

/// Breaks up a line that holds a whole block, as when a paste lost its line breaks or a GM was terse.
fn unrun(line: Line) -> Vec<Line> {
    let text = line.text.as_str();
    if text.len() < 14 || !["AC", "ac ", "lass", "LASS"].iter().any(|mark| text.contains(mark)) {
        return vec![line];
    }
    let lower = text.to_ascii_lowercase();
    let vitals = pattern!(r"(?:\bac|armou?r class)[: ]*\d+[^.]{0,60}?(?:\bhp|hit points)[: ]*\d");
    let Some(vitals) = vitals.find(&lower) else { return vec![line] };
    let name = text[..vitals.start()].trim_end_matches([' ', ':', ',', '.', ';', '-', '—', '(']);
    let is_named = names::is_title(name.split(" (").next().unwrap_or_default())
        || names::split_kind(name).is_some()
        || names::is_kind(name);
    if !(is_named || name.is_empty()) || header::label(name).is_some() {
        return vec![line];
    }

    let mut cuts = vec![0, vitals.start()];
    let from = vitals.end();
    let headings = pattern!(
        r"(?:Legendary |Bonus |Lair |Mythic |LEGENDARY |BONUS )?(?:Actions|ACTIONS|Reactions|REACTIONS|Traits|TRAITS):? ?[A-Z]"
    );
    cuts.extend(
        headings.find_iter(&text[from..]).flat_map(|heading| [from + heading.start(), from + heading.end() - 1]),
    );
    let after_stop = pattern!(r"[.);,] ?[A-Z]").find_iter(&text[from..]).map(|found| from + found.end() - 1);
    cuts.extend(after_stop.filter(|&at| {
        let rest = &text[at..text.floor_char_boundary(at + 200)];
        let opens = names::split_at_attack(rest).is_some()
            || (!text[..at].trim_end().ends_with(',') && names::split(rest).is_some_and(|(_, more)| !more.is_empty()));
        (opens || (text[..at].ends_with("); ") && header::opens_scores(rest)))
            && header::label(rest).is_none()
            && (sentence_start(&lower, at) + 2 >= at
                || !text[..at].trim_end().ends_with('.')
                || lower[..at].trim_end().ends_with("ft."))
    }));
    cuts.push(text.len());
    cuts.sort_unstable();
    cuts.dedup();
    let piece = |cut: &[usize]| if cut[0] == 0 && !name.is_empty() { name } else { text[cut[0]..cut[1]].trim() };
    cuts.windows(2)
        .map(|cut| Line { text: piece(cut).to_owned(), source: line.source, depth: line.depth, ..Line::default() })
        .collect()
}
