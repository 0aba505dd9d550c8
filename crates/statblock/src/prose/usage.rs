//! The brackets after an entry's name: `(Recharge 5–6)`, `(3/Day)`, `(Costs 2 Actions)`.

use super::{attack, lowered};
use crate::words::{count, figure};
use crate::{Entry, Usage};

/// Moves a recharge, uses and a cost from the entry's name to its fields. Other remarks stay in the name.
pub(super) fn take(entry: &mut Entry) {
    // Homebrew often sets the brackets after the stop: "Breath. (Recharge 5-6): The …"
    if let Some((remark, rest)) = entry.text.strip_prefix('(').and_then(|text| text.split_once(')'))
        && (usage(&remark.to_ascii_lowercase()).is_some() || cost(&remark.to_ascii_lowercase()).is_some())
    {
        entry.name = format!("{} ({remark})", entry.name);
        entry.text = rest.trim_start_matches([' ', ':', '.']).to_owned();
    }

    if let Some(found) = pattern!(r"^(?i-u:recharge) [1-6](?:-6)?[.:] ").find(&entry.text) {
        entry.name = format!("{} ({})", entry.name, found.as_str().trim_end_matches([' ', '.', ':']));
        entry.text = entry.text[found.end()..].to_owned();
    }

    // An entry that is set out as a list has a line for it: "Recharge: 5-6".
    let line = pattern!(r"(?m)^(?i-u:(recharge)|uses|usage): ?(.+?)\.?$").captures(&entry.text);
    if let Some(found) = line.filter(|_| !entry.name.is_empty()) {
        let remark = format!("{} {}", found.get(1).map_or("", |word| word.as_str()), &found[2]);
        entry.usage = entry.usage.or(usage(remark.trim().to_ascii_lowercase().as_str()));
    }

    let whole = std::mem::take(&mut entry.name);
    let mut pieces = whole.split(['(', '[']);
    let mut name = pieces.next().unwrap_or_default().trim().to_owned();
    for piece in pieces {
        let (remarks, after) = piece.split_once([')', ']']).unwrap_or((piece, ""));
        let kept: Vec<_> = remarks.split([',', ';']).map(str::trim).filter(|remark| !absorb(entry, remark)).collect();
        if !kept.is_empty() {
            name = format!("{name} ({})", kept.join(", "));
        }
        name.push_str(after.trim_end());
    }
    entry.name = name.trim().to_owned();
}

/// Stores what a remark says, and tells whether that was all of it.
fn absorb(entry: &mut Entry, remark: &str) -> bool {
    let lower = remark.to_ascii_lowercase();
    if let Some(cost) = cost(&lower) {
        entry.cost = cost;
        return true;
    }
    // "Rake (Melee Weapon Attack)" says what its text would begin with.
    if pattern!(r"^(?:melee|ranged)[a-z ]* attack$").is_match(&lower) && !attack::is_announced(&lowered(&entry.text)) {
        let rest = entry.text.strip_prefix("Attack:").unwrap_or(&entry.text);
        entry.text = format!("{remark}: {}", rest.trim_start());
        return true;
    }
    match usage(&lower) {
        Some(usage) if entry.usage.is_none() => {
            entry.usage = Some(usage);
            !pattern!(r"\b(?:while|when|if|only|each|lair|week|month|year)\b").is_match(&lower)
        }
        _ => remark.is_empty() || lower == "passive",
    }
}

fn usage(lower: &str) -> Option<Usage> {
    if let Some(face) = figure(pattern!(r"^rec[a-z]*(?: on| on a)?:? ?([1-6])\b|^(?:r ?)?([45])-6$"), lower) {
        return Some(Usage::Recharge(face));
    }
    if let Some((0, usage)) = uses(lower) {
        return Some(usage);
    }
    let rests = lower.starts_with("rec") && lower.contains("rest");
    rests.then(|| if lower.contains("short") { Usage::PerRest(1) } else { Usage::PerDay(1) })
}

fn cost(lower: &str) -> Option<u8> {
    count(
        pattern!(r"^(?:costs?:? )?([a-z0-9]+) (?:legendary )?actions?$|^costs?:? (\d)$")
            .captures(lower)?
            .iter()
            .skip(1)
            .flatten()
            .next()?
            .as_str(),
    )
}

/// The first count of uses in some text, and where it starts: `3/day`, `once per long rest`, `two times a week`.
pub(super) fn uses(lower: &str) -> Option<(usize, Usage)> {
    let found = pattern!(
        r"\b(\d+|once|twice|two|three|four|five)x?(?: ?/ ?| times? (?:per|a|each) | per | a | each )"
        r"(?:(?<long>day|long rest|lr|week|month|year)|short|sr|rest|encounter|fight|combat)"
    )
    .captures(lower)?;
    let uses = count(&found[1]).unwrap_or(if &found[1] == "twice" { 2 } else { 1 });
    let usage = if found.name("long").is_some() { Usage::PerDay(uses) } else { Usage::PerRest(uses) };
    Some((found.get_match().start(), usage))
}
