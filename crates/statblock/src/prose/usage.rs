//! The brackets after an entry's name: `(Recharge 5–6)`, `(3/Day)`, `(Costs 2 Actions)`.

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
    match usage(&lower) {
        Some(usage) if entry.usage.is_none() => {
            entry.usage = Some(usage);
            !pattern!(r"\b(?:while|when|if|only|each|lair)\b").is_match(&lower)
        }
        _ => remark.is_empty(),
    }
}

fn usage(lower: &str) -> Option<Usage> {
    if let Some(face) = figure(pattern!(r"^rec[a-z]*(?: on| on a)?:? ?([1-6])\b|^(?:r ?)?([45])-6$"), lower) {
        return Some(Usage::Recharge(face));
    }
    let uses = pattern!(
        r"^(\d+|once|twice)x?(?: ?/ ?| times? (?:per|a) | per | a )(day|long rest|lr|short|sr|rest|encounter)"
    );
    if let Some(found) = uses.captures(lower) {
        let uses = found[1].parse().unwrap_or(if &found[1] == "twice" { 2 } else { 1 });
        return Some(if matches!(&found[2], "day" | "long rest" | "lr") {
            Usage::PerDay(uses)
        } else {
            Usage::PerRest(uses)
        });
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
