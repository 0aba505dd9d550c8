//! 5etools' homebrew JSON.

mod copy;
mod tags;

use std::collections::HashMap;

use buckler_rules::d20::Ability;
use serde_json::Value;

use self::copy::Copy;
use super::node::{Node, bracketed, join};
use super::record;
use crate::draft::{Draft, Field};
use crate::text::markup::plain;
use crate::words::{ordinal, title_case};
use crate::{Doubt, Error, Section};

const SECTIONS: [(Section, &str); 7] = [
    (Section::Trait, "trait"),
    (Section::Action, "action"),
    (Section::BonusAction, "bonus"),
    (Section::Reaction, "reaction"),
    (Section::Legendary, "legendary"),
    (Section::Mythic, "mythic"),
    (Section::Note, "variant"),
];

/// The keys of the lists of spells that are filed under a count, with the words before and after it.
const COUNTED_LISTS: [(&str, &str, &str); 9] = [
    ("daily", "", "/day"),
    ("restLong", "", "/day"),
    ("rest", "", "/rest"),
    ("weekly", "", "/week"),
    ("monthly", "", "/month"),
    ("yearly", "", "/year"),
    ("recharge", "Recharge ", ""),
    ("charges", "For ", " of its charges"),
    ("legendary", "For ", " of its legendary actions"),
];

/// A file's monsters and lairs by name, for `_copy` and `legendaryGroup` to find.
pub(super) struct Index<'a> {
    monsters: HashMap<String, Vec<&'a Value>>,
    lairs: HashMap<String, Vec<&'a Value>>,
}

impl<'a> Index<'a> {
    pub fn of(file: &'a Value) -> Self {
        let file = Node::of(file);
        let by_name = |records: Node<'a>| {
            let mut index: HashMap<_, Vec<_>> = HashMap::new();
            for record in records.items() {
                index.entry(record.get("name").text().to_lowercase()).or_default().push(record.0);
            }
            index
        };
        Self { monsters: by_name(file.get("monster").or(file)), lairs: by_name(file.get("legendaryGroup")) }
    }
}

pub(super) fn is_monster(record: Node<'_>) -> bool {
    let has_entries = record.any(&["action", "trait"]).items().any(|entry| entry.get("entries").is_some());
    let copies = record.get("_copy").is_some() && !record.any(&["rarity", "level", "className", "images"]).is_some();
    record.any(&["hp.average", "hp.special"]).is_some() || (record.get("name").is_some() && (has_entries || copies))
}

pub(super) fn draft(record: &Value, index: &Index<'_>) -> Result<Draft, Error> {
    let mut copy = Copy::default();
    let whole = copy.resolve(record, index, 0)?;
    let monster = Node::of(&whole);
    let mut draft = Draft { name: plain(&text(monster.get("name"))), kind: kind(monster), ..Draft::default() };
    read_header(monster, &mut draft);
    for (section, key) in SECTIONS {
        draft.entry(section, "", &text(monster.get(&format!("{key}Header"))));
        if let Some(uses) = monster.get("legendaryActions").int().filter(|_| section == Section::Legendary) {
            draft.entry(section, "", &format!("Legendary Action Uses: {uses}."));
        }
        for entry in monster.get(key).items() {
            draft.entry(section, &text(entry.get("name")), &text(entry.any(&["entries", "entry"]).or(entry)));
        }
        let is_here = |casting: &Node<'_>| {
            casting.get("displayAs").is(key) || (key == "trait" && !casting.get("displayAs").is_some())
        };
        for casting in monster.get("spellcasting").items().filter(is_here) {
            draft.entry(section, &text(casting.get("name")), &spellcasting(casting));
        }
    }
    read_lair(monster.get("legendaryGroup"), index, &mut draft);
    copy.finish(&mut draft)?;
    if Node::of(record).get("_versions").is_some() {
        draft.doubt("Other versions of the monster", Doubt::Partly);
    }
    Ok(draft)
}

/// Lair actions are kept apart from the monsters, since several may share them.
fn read_lair(group: Node<'_>, index: &Index<'_>, draft: &mut Draft) {
    if !group.is_some() {
        return;
    }
    let Some(lair) = index.lairs.get(&group.get("name").text().to_lowercase()).map(|lairs| Node::of(lairs[0])) else {
        return draft.doubt(Section::Lair.heading(), Doubt::Partly);
    };
    for part in lair.get("lairActions").items() {
        for action in part.get("items").or(part).items() {
            draft.entry(Section::Lair, &text(action.get("name")), &text(action.any(&["entries", "entry"]).or(action)));
        }
    }
    if lair.get("regionalEffects").is_some() {
        draft.entry(Section::Note, "Regional Effects", &text(lair.get("regionalEffects")));
    }
}

/// Nested entries as paragraphs.
fn text(node: Node<'_>) -> String {
    match node.0 {
        Value::Array(_) => join(node.items().map(text), "\n"),
        Value::Object(_) => {
            let name = text(node.any(&["name", "caption"]));
            let rows = node.get("rows").items().map(|row| join(row.items().map(text), " - "));
            let body = join([text(node.any(&["entries", "entry", "items", "special"]))].into_iter().chain(rows), "\n");
            let stop = if name.is_empty() || name.ends_with(['.', ':']) { "" } else { "." };
            join([format!("{name}{stop}"), body], " ")
        }
        _ => tags::expand(&node.text()),
    }
}

fn kind(monster: Node<'_>) -> String {
    let spelt = |list: Node<'_>, words: &[(&str, &str)], joint| {
        let word = |item: Node<'_>| {
            words.iter().find(|(letter, _)| item.is(letter)).map_or_else(|| text(item), |(_, word)| (*word).to_owned())
        };
        join(list.items().map(word), joint)
    };
    let sizes = [("T", "Tiny"), ("S", "Small"), ("M", "Medium"), ("L", "Large"), ("H", "Huge"), ("G", "Gargantuan")];
    let leanings = [
        ("L", "lawful"),
        ("N", "neutral"),
        ("C", "chaotic"),
        ("G", "good"),
        ("E", "evil"),
        ("U", "unaligned"),
        ("A", "any alignment"),
    ];
    let kind = monster.get("type");
    let name = join(kind.any(&["type.choose", "type"]).or(kind).items().map(text), " or ");
    let tags = join(kind.get("tags").items().map(|tag| tag.get("tag").or(tag).text()), ", ");
    let alignment = monster.get("alignment");
    let alignment =
        if alignment.items().count() > 2 { "varied alignment".to_owned() } else { spelt(alignment, &leanings, " ") };
    join([join([spelt(monster.get("size"), &sizes, " or "), name, bracketed(tags)], " "), alignment], ", ")
}

fn read_header(monster: Node<'_>, draft: &mut Draft) {
    let class = |ac: Node<'_>| {
        let from = bracketed(join(ac.get("from").items().map(text), ", "));
        join([text(ac.any(&["ac", "special"]).or(ac)), from, text(ac.get("condition"))], " ")
    };
    let mut classes = monster.get("ac").items().map(class);
    let first = classes.next().unwrap_or_default();
    draft.field(Field::Ac, join([first, bracketed(join(classes, ", "))], " "));
    let hp = monster.get("hp");
    draft.field(
        Field::Hp,
        join([text(hp.any(&["average", "special"]).or(hp)), bracketed(hp.get("formula").text())], " "),
    );
    draft.field(Field::Speed, record::speeds(monster.get("speed")));
    draft.field(Field::Challenge, monster.any(&["cr.cr", "cr"]).text());
    draft.scores = std::array::from_fn(|index| monster.get(Ability::ALL[index].name()).int());

    let proficiency = monster.any(&["cr.cr", "cr"]).text().parse().map_or(2, crate::Challenge::proficiency);
    let dexterity = draft.scores[Ability::Dex as usize].map(Ability::modifier);
    let trained =
        monster.get("initiative.proficiency").int().zip(dexterity).map(|(times, dex)| dex + times * proficiency);
    draft.field(
        Field::Initiative,
        monster
            .any(&["initiative.initiative", "initiative"])
            .int()
            .or(trained)
            .map_or(String::new(), |bonus| bonus.to_string()),
    );

    draft.field(Field::Saves, record::bonuses(monster.get("save")));
    draft.field(Field::Skills, record::bonuses(monster.get("skill")));
    let lists = [
        (Field::Vulnerabilities, "vulnerable"),
        (Field::Resistances, "resist"),
        (Field::Immunities, "immune"),
        (Field::ConditionImmunities, "conditionImmune"),
    ];
    for (field, key) in lists {
        draft.field(field, qualified(monster.get(key), key));
    }
    let passive = monster.get("passive").int().map(|passive| format!("passive Perception {passive}"));
    draft.field(Field::Senses, join(monster.get("senses").items().map(text).chain(passive), ", "));
    draft.field(Field::Languages, join(monster.get("languages").items().map(text), ", "));
    let gear = monster
        .get("gear")
        .items()
        .map(|item| title_case(item.get("item").or(item).text().split('|').next().unwrap_or_default()));
    draft.field(Field::Gear, join(gear, ", "));
}

/// A list whose items may be lists with a condition of their own.
fn qualified(list: Node<'_>, key: &str) -> String {
    let group = |group: Node<'_>| {
        let notes = |key| text(group.get(key));
        join([notes("special"), notes("preNote"), qualified(group.get(key), key), notes("note")], " ")
    };
    let words = join(list.items().map(|item| tags::expand(&item.text())), ", ");
    join([words].into_iter().chain(list.items().filter(|item| item.0.is_object()).map(group)), "; ")
}

fn spellcasting(casting: Node<'_>) -> String {
    let is_shown = |key: &str| !casting.get("hidden").holds(key);
    let list = |label: String, spells: Node<'_>| {
        if spells.is_some() { format!("{label}: {}", join(spells.items().map(text), ", ")) } else { String::new() }
    };
    let mut lines = vec![text(casting.get("headerEntries"))];
    for (key, label) in [("constant", "Constant"), ("will", "At will"), ("ritual", "Rituals")] {
        lines.extend(is_shown(key).then(|| list(label.to_owned(), casting.get(key))));
    }
    for (key, before, after) in COUNTED_LISTS.into_iter().filter(|(key, ..)| is_shown(key)) {
        for (count, spells) in casting.get(key).fields() {
            let each = if count.ends_with('e') && after.starts_with('/') { " each" } else { "" };
            lines.push(list(format!("{before}{}{after}{each}", count.trim_end_matches('e')), spells));
        }
    }
    for (level, spells) in casting.get("spells").fields() {
        let label = match (level, spells.get("slots").int()) {
            ("0", _) => "Cantrips (at will)".to_owned(),
            (level, Some(slots)) => format!("{} level ({slots} slots)", ordinal(level)),
            (level, None) => format!("{} level", ordinal(level)),
        };
        lines.push(list(label, spells.get("spells")));
    }
    lines.push(text(casting.get("footerEntries")));
    join(lines, "\n")
}
