//! What a printed page leaves in its text: columns side by side, and a running head or foot.

use std::collections::HashMap;

use super::markup::Line;
use super::{label, names};
use crate::draft::Field;
use crate::words::is_small_word;

/// Left of this, text that lines up is a table or an indent.
const NARROWEST_COLUMN: usize = 30;
const WIDEST_COLUMN: usize = 160;
/// How far the start of a column may wander from line to line.
const DRIFT: usize = 4;
/// This many lines or pages must agree before they are taken for a layout.
const ENOUGH: usize = 4;

/// Some text, and the line of the document that it is on.
type Row<'a> = (usize, &'a str);

/// A document's lines, with the left column of each page before its right.
pub(super) fn in_reading_order(document: &str) -> Vec<Row<'_>> {
    let rows: Vec<Row<'_>> = document.split('\n').enumerate().collect();
    // Markdown and HTML line things up only to please their writer.
    if !document.contains("  ") || document.contains("**") || document.contains("</") {
        return rows;
    }
    let mut ordered = Vec::with_capacity(rows.len());
    for page in rows.chunk_by(|_, (_, next)| !next.starts_with('\x0C')) {
        match gutter(page) {
            Some(gutter) => unfold(page, gutter, &mut ordered),
            None => ordered.extend(page),
        }
    }
    ordered
}

/// Where a page's right column starts, if it has two.
fn gutter(page: &[Row<'_>]) -> Option<usize> {
    let mut starts = [0; WIDEST_COLUMN];
    for (_, text) in page.iter().filter(|(_, text)| text.contains("  ")) {
        let phrases = after_gaps(text).filter(|&(_, at)| pattern!(r"^(?:[^ |]+ ){2}[A-Za-z]").is_match(&text[at..]));
        phrases.for_each(|(column, _)| starts[column] += 1);
    }
    let gutter = (NARROWEST_COLUMN..WIDEST_COLUMN).max_by_key(|&column| starts[column])?;
    if starts[gutter] < ENOUGH {
        return None;
    }
    // A table has short cells on its left, or else prose above and below that runs across it.
    let halves = || page.iter().map(|(_, text)| halves(text, gutter));
    let is_full =
        |&(left, right): &(&str, &str)| left.split_whitespace().count() > 4 && !left.contains('|') && !right.is_empty();
    let full = halves().flatten().filter(is_full).count();
    let across = halves().filter(Option::is_none).count();
    (full >= ENOUGH && across * 2 < starts[gutter]).then_some(gutter)
}

/// The column and the offset of each word that follows two spaces or more.
fn after_gaps(text: &str) -> impl Iterator<Item = (usize, usize)> {
    let places = text.char_indices().filter(|&(_, c)| c != '\x0C').take(WIDEST_COLUMN).enumerate();
    places.filter(|&(_, (at, c))| c != ' ' && text[..at].ends_with("  ")).map(|(column, (at, _))| (column, at))
}

/// A line's text on each side of the gutter. `None` if it runs across.
fn halves(text: &str, gutter: usize) -> Option<(&str, &str)> {
    let Some((edge, _)) = text.trim_end().char_indices().nth(gutter + 1) else { return Some((text, "")) };
    let (column, at) = after_gaps(text).find(|&(column, _)| column + DRIFT >= gutter)?;
    (column <= gutter + DRIFT || text[edge..at].trim().is_empty()).then(|| text.split_at(at))
}

fn unfold<'a>(page: &[Row<'a>], gutter: usize, ordered: &mut Vec<Row<'a>>) {
    let mut right_column = Vec::new();
    for &(source, text) in page {
        match halves(text, gutter) {
            Some((left, right)) => {
                // A gap on one side only is no paragraph's end: the two columns' lines are not level.
                let is_kept = |half: &str| !half.trim().is_empty() || text.trim().is_empty();
                ordered.extend(is_kept(left).then_some((source, left)));
                right_column.extend(is_kept(right).then_some((source, right)));
            }
            // A title or a footer across the page ends both columns.
            None => {
                ordered.append(&mut right_column);
                ordered.push((source, text));
            }
        }
    }
    ordered.append(&mut right_column);
}

/// Drops each running head or foot, which is known by coming back with ever higher page numbers.
pub(super) fn drop_running_heads(lines: &mut Vec<Line>) {
    let mut seen: HashMap<&str, Vec<(usize, u16)>> = HashMap::new();
    for (at, line) in lines.iter().enumerate() {
        // Right above a block, "Temple Guard 2" is a name.
        let opens_block =
            |below: &Line| names::is_kind(&below.text) || matches!(label(&below.text), Some((Field::Ac, _)));
        if let Some((words, page)) = numbered_title(line)
            && !lines[at + 1..].iter().find(|below| !below.text.is_empty()).is_some_and(opens_block)
        {
            seen.entry(words).or_default().push((at, page));
        }
    }
    let is_running = |found: &Vec<(usize, u16)>| {
        found.len() >= ENOUGH && found.windows(2).all(|pair| pair[0].1 < pair[1].1 && pair[0].0 + 25 < pair[1].0)
    };
    let mut dropped = vec![false; lines.len()];
    seen.into_values().filter(is_running).flatten().for_each(|(at, _)| dropped[at] = true);
    let mut dropped = dropped.into_iter();
    lines.retain(|_| dropped.next() == Some(false));
}

/// The words and the number of a line such as `12 Book of Beasts` or `Chapter 3 Monsters 47`.
fn numbered_title(line: &Line) -> Option<(&str, u16)> {
    let text = line.text.as_str();
    let last = || text.rsplit_once(' ').and_then(|(words, page)| Some((words, page.parse().ok()?)));
    let first = || text.split_once(' ').and_then(|(page, words)| Some((words, page.parse().ok()?)));
    let (words, page) = last().or_else(first)?;
    let is_title = words.contains(' ')
        && words.starts_with(char::is_uppercase)
        && words.split(' ').all(|word| !word.starts_with(char::is_lowercase) || is_small_word(word));
    let is_rule = || {
        label(text).is_some() || names::section(text).is_some() || pattern!(r"[(+]|\b(?:DC|CR|AC|HP)\b").is_match(text)
    };
    (line.heading == 0 && line.lead == 0 && is_title && !is_rule()).then_some((words, page))
}
