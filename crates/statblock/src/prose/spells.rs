//! Spellcasting: its DC and attack bonus, and its lists of spells.

use super::attack::{self, Kind};
use super::usage;
use crate::words::{figure, sentence_end, sentence_start, title_case};
use crate::{Doubt, Entry, KnownSpell, Spellcasting, Usage, bestiary};

/// The label that opens a list of spells: `At will:`, `2/day each:`, `3rd level (2 slots):`.
pub(crate) fn list_label() -> &'static regex::Regex {
    pattern!(
        r"(?<cantrips>cantrips?(?: ?\([^)]*\))?) ?:|\b(?:at[- ]?will|constant|rituals?) ?:|(?<recharge>\brecharge \d(?:-6)?) ?:"
        r"|(?<uses>\d{1,2})e? ?(?:/|per) ?(?:day|week|month|year|(?:long |short |short or long )?rest)(?: each| ?\(each\))?(?: ?[:—]| - )"
        r"|(?:(?:(?<lowest>\d)[a-z]{2} ?- ?)?(?<level>\d) ?(?:st|nd|rd|th)(?:[- ]level)?|(?m:^)level (?<numbered>\d))(?: spells)?"
        r" ?(?:\((?<slots>\d+)?[^)]*\))? ?:"
    )
}

/// Reads an entry that casts spells. Every spell that it names is on its list, or else in doubt.
pub(super) fn read(entry: &Entry, lower: &str, doubts: &mut Vec<Doubt>) -> Option<Spellcasting> {
    let is_about_spells = |lower: &str| lower.contains("spell") || lower.contains("cast");
    if !is_about_spells(lower) && !is_about_spells(&entry.name.to_ascii_lowercase()) {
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
    read_lists(&entry.text, lower, &mut casting, doubts);
    let listed = casting.spells.len();
    read_unlabelled(&entry.text, lower, &mut casting);
    read_named(&entry.text, lower, &mut casting);
    limit(&mut casting.spells[listed..], entry.usage, doubts);
    let is_read = |name: &str| casting.spells.iter().any(|spell| spell.name.to_ascii_lowercase().contains(name));
    if !mentions(lower).into_iter().all(is_read) {
        doubts.push(Doubt::Spell);
    }
    (!casting.spells.is_empty() || casting.dc.is_some() || casting.attack_bonus.is_some()).then_some(casting)
}

/// Gives spells that have no limit of their own the one in their entry's heading.
fn limit(spells: &mut [KnownSpell], usage: Option<Usage>, doubts: &mut Vec<Doubt>) {
    let Some(usage) = usage.filter(|_| !spells.is_empty()) else { return };
    let uses = per_day(usage);
    if uses.is_none() || spells.len() > 1 {
        doubts.push(Doubt::SpellLimit);
    }
    spells.iter_mut().for_each(|spell| spell.per_day = spell.per_day.or(uses));
}

/// A fight lies between two rests, so uses of any period serve alike.
fn per_day(usage: Usage) -> Option<u8> {
    match usage {
        Usage::PerDay(uses) | Usage::PerRest(uses) => Some(uses),
        Usage::Recharge(_) => None,
    }
}

/// The built-in spells that some text names after the word "cast", or as an item of a list.
fn mentions(lower: &str) -> Vec<&str> {
    let openings = pattern!(r"(?<cast>\bcasts? (?:the |either )?)|(?:[:,;\n]| -|—|day|will|knows) ?(?:and |or )?");
    let mention = |opening: regex::Captures<'_>| {
        let rest = &lower[opening.get_match().end()..];
        let name = &rest[..bestiary::spell_at(rest)?];
        let ends_item = pattern!(r"^(?:\*? ?(?:[,;.(\n]|$)| and | or )").is_match(&rest[name.len()..]);
        // In any list but one of spells, "fear" and "sleep" are only words.
        let is_sure = name.contains(' ') || pattern!(r"spellcast|\bspells\b[^.]*:|\bspell save").is_match(lower);
        (opening.name("cast").is_some() || (ends_item && is_sure)).then_some(name)
    };
    openings.captures_iter(lower).take(256).filter_map(mention).collect()
}

fn read_lists(text: &str, lower: &str, casting: &mut Spellcasting, doubts: &mut Vec<Doubt>) {
    let mut labels = list_label().captures_iter(lower).peekable();
    while let Some(label) = labels.next() {
        let number = |group| label.name(group).and_then(|found| found.as_str().parse::<u8>().ok());
        let start = label.get_match().end();
        let list = text[start..labels.peek().map_or(text.len(), |next| next.get_match().start())].trim_start();
        let list = list.split(['\n', '.']).next().unwrap_or_default();

        let level = number("level").or(number("numbered")).filter(|level| (1..=9).contains(level));
        if let (Some(level), Some(slots)) = (level.map(usize::from), number("slots")) {
            casting.slots.resize(casting.slots.len().max(level), 0);
            casting.slots[level - 1] = slots;
        }
        doubts.extend(label.name("recharge").map(|_| Doubt::SpellLimit));
        let like = KnownSpell {
            level: level.or(label.name("cantrips").map(|_| 0)),
            slot: level.is_some(),
            per_day: number("uses").or(label.name("recharge").map(|_| 1)),
            ..KnownSpell::default()
        };
        casting.spells.extend(items(list).filter_map(|item| spell(item, &like)));
    }
}

/// A list that follows its introduction with no label: `one of the following spells: Augury or Scrying`.
fn read_unlabelled(text: &str, lower: &str, casting: &mut Spellcasting) {
    let list = pattern!(r"\b(?:following|these) spells?\b[^.:\n]*: ([^.:\n]+)(?:[.\n]|$)").captures(lower);
    if let Some(list) = list.and_then(|found| found.get(1)).filter(|_| casting.spells.is_empty()) {
        let names = text[list.range()].replace(" or ", ",");
        casting.spells.extend(items(&names).filter_map(|item| spell(item, &KnownSpell::default())));
    }
}

/// Spells named in a sentence: `casts Counterspell or Shield`, `can innately cast sleep`.
fn read_named(text: &str, lower: &str, casting: &mut Spellcasting) {
    let wording = pattern!(
        r"(innately )?\bcasts? (?:the )?([a-z][a-z0-9'/(), ]*?)( spell| at will)?"
        r"(?:,? (?:using|requiring|in response|once|twice|[a-z0-9]+ times|\d ?/ ?day|on|at|as|and has|without|with no|but)\b| ?\(spell| ?\(dc| or \([a-z]\)|[.:;\n]|$)"
    );
    for found in wording.captures_iter(lower) {
        let Some(names) = found.get(2).map(|names| &text[names.range()]) else { continue };
        let marked = found.get(1).is_some() || found.get(3).is_some();
        let vague = pattern!(r"\b(?:spells?|cantrips?|following|these|one|an?|any|it)\b").is_match(&found[2]);
        if !vague && (marked || names.starts_with(char::is_uppercase) || bestiary::spell_at(&found[2]).is_some()) {
            let at = found.get_match().start();
            let sentence = &lower[sentence_start(lower, at)..sentence_end(lower, at)];
            let uses = usage::uses(sentence).filter(|_| !sentence.contains("at will"));
            let like = KnownSpell { per_day: uses.and_then(|(_, usage)| per_day(usage)), ..KnownSpell::default() };
            let names = names.replace(" or ", ",").replace(" and ", ",");
            for named in items(&names).filter_map(|item| spell(item, &like)) {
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
    let remark = remark.to_ascii_lowercase();
    let level = figure(pattern!(r"level (\d)|(\d)[a-z]{2}[- ]level"), &remark).or(like.level);
    let per_day = usage::uses(&remark).and_then(|(_, usage)| per_day(usage)).or(like.per_day);
    (!name.is_empty() && name.len() <= 40 && !name.contains(|c: char| c == ':' || c.is_ascii_digit())).then(|| {
        KnownSpell {
            name: bestiary::misspelt_spell(name).map_or_else(|| title_case(name), String::from),
            level,
            per_day,
            slot: like.slot,
        }
    })
}
