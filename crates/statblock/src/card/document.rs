//! Converts the stat blocks of a markdown document where they stand.

use std::ops::Range;

use buckler_rules::d20::{Ability, RuleSet};

use super::{Card, sheet};
use crate::Monster;
use crate::draft::{Field, SKILLS};
use crate::formats::obsidian;
use crate::text::{self, markup};
use crate::words::{plain_char, signed};

/// A markdown, Homebrewery or GM Binder document with its stat blocks converted, and every other byte as it was.
///
/// `None` if it has no stat block in markdown. A block that cannot be read is left alone.
pub fn convert_document(document: &str, rules: RuleSet) -> Option<String> {
    let lines: Vec<&str> = document.split_inclusive('\n').collect();
    let (notes, rest) = obsidian::notes(document);
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    for note in &notes {
        let monster = note.draft(&notes).and_then(|draft| draft.finish());
        edits.extend(monster.map(|monster| {
            (note.lines.start..note.lines.end.min(lines.len()), Card::new(&monster, rules).to_markdown())
        }));
    }
    let mut is_markdown = !edits.is_empty();
    for block in text::blocks(&rest) {
        let Ok(monster) = block.draft.finish() else { continue };
        let own = lines.get(block.lines.clone())?;
        is_markdown |=
            own.iter().any(|line| line.contains("**") || line.trim_start_matches(['>', ' ']).starts_with('#'));
        let fields: Vec<_> = block.fields.iter().map(|&(field, line)| (field, line - block.lines.start)).collect();
        edits.push((block.lines, convert_block(own, &fields, &monster, rules)));
    }
    edits.sort_by_key(|(lines, _)| lines.start);

    let (mut out, mut done) = (String::with_capacity(document.len()), 0);
    for (range, converted) in edits {
        if range.start >= done {
            out.extend(lines[done..range.start].iter().copied());
            out.push_str(&converted);
            done = range.end;
        }
    }
    out.extend(lines[done..].iter().copied());
    is_markdown.then_some(out)
}

fn convert_block(lines: &[&str], fields: &[(Field, usize)], monster: &Monster, rules: RuleSet) -> String {
    let mut lines: Vec<String> = lines.iter().map(|&line| line.to_owned()).collect();
    if rules.defense().is_none() {
        return lines.concat();
    }
    let header_end = fields.iter().map(|&(_, line)| line).max().unwrap_or(0);
    add_readings(&mut lines[header_end + 1..], monster, rules);
    let body = rewrite(&lines.split_off(header_end + 1).concat(), |lower| sheet::conversions(lower, rules).collect());
    write_saves(&mut lines, fields, monster, rules);
    rewrite(&lines.concat(), |lower| skills(lower, rules)) + &body
}

/// Puts the six DCs in place of the line of saves, or else under the header, set like the Armor Class line.
fn write_saves(lines: &mut [String], fields: &[(Field, usize)], monster: &Monster, rules: RuleSet) {
    let style = pattern!(r"(?i)^([^a-z]*)(?:armou?r class|ac)([*_: ]*)");
    let style =
        lines.iter().find_map(|line| style.captures(line)).map(|found| (found[1].to_owned(), found[2].to_owned()));
    let (before, after) = style.unwrap_or_else(|| ("**".to_owned(), "** ".to_owned()));
    let saves = Ability::ALL
        .iter()
        .map(|&ability| format!("{} {}", ability.short(), sheet::save(monster.saves[ability], rules)));
    let new = format!("{before}{}s{after}{}", sheet::saves_label(rules), saves.collect::<Vec<_>>().join(", "));

    let is_alone = |line: usize| fields.iter().filter(|&&(_, other)| other == line).count() == 1;
    let is_saves =
        |line: usize| text::label(&markup::plain(&lines[line])).is_some_and(|(field, _)| field == Field::Saves);
    let old = fields.iter().find(|&&(field, line)| field == Field::Saves && is_alone(line) && is_saves(line));
    let Some(last) = lines.len().checked_sub(1) else { return };
    match old {
        Some(&(_, line)) => {
            let ending = pattern!(r"(?:<br ?/?>|\\)?\s*$").find(&lines[line]).map_or("", |ending| ending.as_str());
            lines[line] = new + ending;
        }
        None => {
            // Outside a list or a Homebrewery frame, two lines with no gap would run together.
            let joins = before.contains("- ") || after.contains("::");
            let gap = if joins && !lines[last].contains('|') {
                String::new()
            } else {
                format!("{}\n", before.trim_end_matches(['*', '_', ' ', '-']))
            };
            let line = lines[last].trim_end_matches('\n');
            lines[last] = format!("{line}\n{gap}{new}\n");
        }
    }
}

/// Ends each trait that has a mirrored reading with that reading.
fn add_readings(lines: &mut [String], monster: &Monster, rules: RuleSet) {
    let mut rest = lines.iter_mut().map(|line| (markup::plain(line).to_lowercase(), line)).collect::<Vec<_>>();
    for (entry, reading) in
        monster.entries.iter().filter_map(|entry| Some((entry, sheet::mirrored(entry, rules)?))).take(32)
    {
        let (name, text) =
            (entry.name.split(" (").next().unwrap_or_default().to_lowercase(), entry.text.to_lowercase());
        let start = rest.iter().position(|(plain, _)| plain.starts_with(&name)).unwrap_or(rest.len());
        let ends = |(plain, _): &&mut (String, &mut String)| {
            !plain.is_empty() && (plain.ends_with(&text) || text.ends_with(plain.as_str()))
        };
        if let Some((_, line)) = rest[start..].iter_mut().take(24).find(ends) {
            let end = pattern!(r"(?:\s*<br ?/?>)?\s*$").find(line).map_or(line.len(), |ending| ending.start());
            line.insert_str(end, &format!(" *{reading}*"));
        }
    }
}

fn skills(lower: &str, rules: RuleSet) -> Vec<(Range<usize>, String)> {
    let bonuses = pattern!(r"([a-z]) ?([-+] ?\d{1,2})\b").captures_iter(lower).filter_map(|found| found.get(2));
    let of_skill =
        bonuses.filter(|bonus| SKILLS.iter().any(|(skill, _)| lower[..bonus.start()].trim_end().ends_with(skill)));
    of_skill.filter_map(|bonus| Some((bonus.range(), sheet::check(signed(bonus.as_str())?, rules)))).collect()
}

/// Makes edits that were found in the plain text of `source`. Markup inside an edit is kept, after it.
fn rewrite(source: &str, find: impl Fn(&str) -> Vec<(Range<usize>, String)>) -> String {
    let unseen = pattern!(r"[*_]|</?[a-zA-Z]+[^<>\n]*>|(?m:^[> ]+)");
    let mut hidden = unseen.find_iter(source).map(|markup| markup.range()).peekable();
    // The plain text, and where each of its bytes came from.
    let (mut lower, mut places) = (String::new(), Vec::new());
    for (at, c) in source.char_indices() {
        while hidden.next_if(|markup| markup.end <= at).is_some() {}
        let shown = plain_char(c).filter(|_| hidden.peek().is_none_or(|markup| !markup.contains(&at)));
        if let Some(plain) = shown.filter(|&plain| !(matches!(plain, ' ' | '-') && lower.ends_with(plain))) {
            lower.push(plain.to_ascii_lowercase());
            places.resize(lower.len(), at..at + c.len_utf8());
        }
    }

    let (mut out, mut done) = (String::with_capacity(source.len()), 0);
    for (span, words) in find(&lower) {
        let (start, end) = (places[span.start].start, places[span.end - 1].end);
        if start >= done {
            out.push_str(&source[done..start]);
            out.push_str(&words);
            out.extend(
                unseen
                    .find_iter(&source[start..end])
                    .map(|markup| markup.as_str())
                    .filter(|markup| !markup.starts_with(['>', ' '])),
            );
            done = end;
        }
    }
    out + &source[done..]
}
