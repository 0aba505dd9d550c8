//! Spellcasting: its DC and attack bonus, and its lists of spells.

use super::attack::{self, Kind};
use crate::words::{figure, title_case};
use crate::{KnownSpell, Spellcasting};

/// The label that opens a list of spells: `At will:`, `2/day each:`, `3rd level (2 slots):`.
pub(crate) fn list_label() -> &'static regex::Regex {
    pattern!(
        r"(?<cantrips>cantrips?(?: ?\([^)]*\))?) ?:|\bat[- ]?will ?:|(?<uses>\d)e? ?/ ?(?:day|long rest|rest)(?: each)? ?:"
        r"|(?:(?<lowest>\d)[a-z]{2} ?- ?)?(?<level>\d) ?(?:st|nd|rd|th)(?:[- ]level)? ?(?:\((?<slots>\d+)?[^)]*\))? ?:"
    )
}

/// Reads an entry that casts spells.
pub(super) fn read(text: &str, lower: &str) -> Option<Spellcasting> {
    if !lower.contains("spell") && !lower.contains("cast") {
        return None;
    }
    let ability = pattern!(
        r"spell ?casting ability (?:modifier )?is (<ability>)\b|\b(<ability>) as (?:the|its|his|her|their) spell"
    );
    let mut casting = Spellcasting {
        ability: figure(ability, lower),
        dc: figure(pattern!(r"(?:spell |\()save dc:? ?(?:is |of )?(\d+)|spell dc:? ?(\d+)"), lower),
        attack_bonus: attack::bonuses(lower).find(|bonus| bonus.kind == Kind::Spells).map(|bonus| bonus.value),
        caster_level: figure(pattern!(r"(\d+)[a-z]{2}[- ]*level spell ?caster"), lower),
        ..Spellcasting::default()
    };
    read_lists(text, lower, &mut casting);
    read_named(text, lower, &mut casting);
    (!casting.spells.is_empty() || casting.dc.is_some() || casting.attack_bonus.is_some()).then_some(casting)
}

fn read_lists(text: &str, lower: &str, casting: &mut Spellcasting) {
    let mut labels = list_label().captures_iter(lower).peekable();
    while let Some(label) = labels.next() {
        let number = |group| label.name(group).and_then(|found| found.as_str().parse::<u8>().ok());
        let start = label.get_match().end();
        let list = text[start..labels.peek().map_or(text.len(), |next| next.get_match().start())].trim_start();
        let list = list.split(['\n', '.']).next().unwrap_or_default();

        let level = number("level").filter(|level| (1..=9).contains(level));
        if let (Some(level), Some(slots)) = (level.map(usize::from), number("slots")) {
            casting.slots.resize(casting.slots.len().max(level), 0);
            casting.slots[level - 1] = slots;
        }
        let like = KnownSpell {
            level: level.or(label.name("cantrips").map(|_| 0)),
            slot: level.is_some(),
            per_day: number("uses"),
            ..KnownSpell::default()
        };
        casting.spells.extend(items(list).filter_map(|item| spell(item, &like)));
    }
}

/// Spells named in a sentence: `casts Counterspell or Shield`, `can innately cast sleep`.
fn read_named(text: &str, lower: &str, casting: &mut Spellcasting) {
    let wording = pattern!(
        r"(innately )?\bcasts? (?:the )?([a-z][a-z0-9'/(), ]*?)( spell| at will)?"
        r"(?:,? (?:using|requiring|in response|twice|on|at|as|and has|without|with no|but)\b| ?\(spell| ?\(dc| or \([a-z]\)|[.:;\n]|$)"
    );
    for found in wording.captures_iter(lower) {
        let Some(names) = found.get(2).map(|names| &text[names.range()]) else { continue };
        let marked = found.get(1).is_some() || found.get(3).is_some();
        let vague = pattern!(r"\b(?:spells?|cantrips?|following|these|one|an?|any|it)\b").is_match(&found[2]);
        if !vague && (marked || names.starts_with(char::is_uppercase)) {
            let names = names.replace(" or ", ",").replace(" and ", ",");
            for named in items(&names).filter_map(|item| spell(item, &KnownSpell::default())) {
                if casting.spells.iter().all(|listed| listed.name != named.name) {
                    casting.spells.push(named);
                }
            }
        }
    }
}

/// Splits at the commas that are outside brackets.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    list.split(move |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        matches!(c, ',' | ';') && depth <= 0
    })
}

fn spell(item: &str, like: &KnownSpell) -> Option<KnownSpell> {
    let (name, remark) = item.split_once('(').unwrap_or((item, ""));
    let name = name.trim_matches(|c: char| !c.is_alphabetic()).trim_start_matches("and ");
    let level = figure(pattern!(r"level (\d)|(\d)[a-z]{2}[- ]level"), &remark.to_ascii_lowercase()).or(like.level);
    (!name.is_empty() && name.len() <= 40).then(|| KnownSpell { name: title_case(name), level, ..like.clone() })
}
