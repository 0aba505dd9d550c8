//! Flat records with a field for each figure: Open5e, 5e-database, Improved Initiative and Obsidian's Fantasy Statblocks.
//!
//! They differ in little but the names of their fields, so one adapter knows them all.

use std::borrow::Cow;
use std::collections::HashMap;

use buckler_rules::d20::Ability;
use serde_json::Value;

use super::node::{Node, bracketed, join, same_key};
use crate::draft::{Draft, Field};
use crate::text::markup::plain;
use crate::words::title_case;
use crate::{Entry, Error, Monster, Section};

const MOST_BASES: usize = 4;

const AC: &[&str] = &["ac", "armor_class", "armour_class"];
const HP: &[&str] = &["hp", "hit_points"];
const CHALLENGE: &[&str] = &["challenge_rating", "challenge_rating_decimal", "cr", "challenge"];
const SCORES: &[&str] = &["ability_scores", "abilities", "stats"];

const LISTS: [(Field, &[&str]); 6] = [
    (Field::Vulnerabilities, &["damage_vulnerabilities", "vulnerabilities"]),
    (Field::Resistances, &["damage_resistances", "resistances"]),
    (Field::Immunities, &["damage_immunities", "immunities"]),
    (Field::ConditionImmunities, &["condition_immunities"]),
    (Field::Gear, &["gear"]),
    (Field::Languages, &["languages.as_string", "languages"]),
];

/// Each section, with the keys of its entries and of its introduction.
const SECTIONS: [(Section, &[&str], &[&str]); 8] = [
    (Section::Trait, &["special_abilities", "special_abilities_json", "traits"], &[]),
    (Section::Action, &["actions", "actions_json", "attacks"], &[]),
    (Section::BonusAction, &["bonus_actions", "bonus_actions_json"], &[]),
    (Section::Reaction, &["reactions", "reactions_json"], &[]),
    (
        Section::Legendary,
        &["legendary_actions", "legendary_actions_json"],
        &["legendary_desc", "legendary_description"],
    ),
    (Section::Mythic, &["mythic_actions"], &["mythic_description"]),
    (Section::Lair, &["lair_actions"], &[]),
    (Section::Note, &["regional_effects"], &["desc", "description"]),
];

pub(super) fn is_monster(record: Node<'_>) -> bool {
    let signs = [AC, HP, CHALLENGE, SCORES, &["strength", "str"], &["actions", "actions_json"]];
    record.get("name").is_some() && signs.iter().filter(|keys| record.any(keys).is_some()).count() >= 2
}

/// Open5e's second version dumps creatures, actions and traits as tables apart. This moves each row to its creature.
pub(super) fn join_tables(dumps: &mut [Value]) {
    let mut rows: HashMap<(String, &str), Vec<Value>> = HashMap::new();
    for row in dumps.iter_mut().filter_map(Value::as_array_mut).flatten() {
        let model = Node::of(row).get("model");
        let table = [("api_v2.creatureaction", "actions"), ("api_v2.creaturetrait", "traits")]
            .into_iter()
            .find(|(name, _)| model.is(name));
        if let Some(((_, list), fields)) = table.zip(row.get_mut("fields")) {
            rows.entry((Node::of(fields).get("parent").text(), list)).or_default().push(fields.take());
        }
    }
    for row in dumps.iter_mut().filter_map(Value::as_array_mut).flatten() {
        let key = Node::of(row).get("pk").text();
        for list in ["actions", "traits"] {
            if let Some((fields, own)) =
                row.get_mut("fields").and_then(Value::as_object_mut).zip(rows.remove(&(key.clone(), list)))
            {
                fields.insert(list.to_owned(), own.into());
            }
        }
    }
}

/// `in_file` finds a monster that the record is built on, if the same file has it.
pub(super) fn draft(record: Node<'_>, in_file: &dyn Fn(&str) -> Option<Monster>) -> Result<Draft, Error> {
    let mut draft = Draft { name: plain(&record.get("name").text()), kind: kind(record), ..Draft::default() };
    read_vitals(record, &mut draft);
    read_abilities(record, &mut draft);
    for (field, keys) in LISTS {
        let (nested, shown) = (record.get("resistances_and_immunities"), format!("{}_display", keys[0]));
        let list = record.get(&shown).or(record.any(keys)).or(nested.get(&shown)).or(nested.any(keys));
        draft.field(field, listed(list));
    }
    draft.field(Field::Senses, senses(record));

    for (section, keys, introduction) in SECTIONS {
        draft.entry(section, "", &plain(&record.any(introduction).text()));
        let own = unwrapped(marked(record, keys, ""));
        let mut entries: Vec<_> = Node::of(&own).items().chain(marked(record, keys, "+").items()).collect();
        entries.sort_by_key(|entry| entry.any(&["order_in_statblock", "order"]).int());
        entries.into_iter().for_each(|entry| read_entry(entry, section, &mut draft));
    }
    let spells = record.get("spells").items().map(paragraph).filter(|line| !line.starts_with("http"));
    let spells = join(spells, "\n");
    // Open5e repeats, as bare names, the spells that an entry lists.
    let is_repeat = draft.entries.iter().any(|entry| entry.name.contains("pellcasting"));
    if spells.contains(':') || spells.contains("DC") || !(spells.is_empty() || is_repeat) {
        draft.entry(Section::Trait, "Spellcasting", &spells);
    }
    draft.entries.sort_by_key(|entry| entry.section);

    let keeps = |entry: &Entry| {
        let Some((_, keys, _)) = SECTIONS.iter().find(|(section, ..)| *section == entry.section) else { return true };
        let is_taken_away = marked(record, keys, "-").items().any(|gone| entry.is_called(&named(gone)));
        !is_taken_away && !marked(record, keys, "").is_some()
    };
    let bases = record.any(&["monster", "creature", "extends"]).items().map(|base| plain(&base.text()));
    for base in bases.filter(|base| !base.is_empty()).take(MOST_BASES) {
        match in_file(&base) {
            Some(base) => draft.inherit(&base, keeps),
            None => draft.inherit_built_in(&base, None, keeps)?,
        }
    }
    Ok(draft)
}

/// The list under one of `keys` with this mark after it. In Obsidian, `actions` stands in place of what a monster
/// inherits, `actions+` adds to it, and `actions-` takes from it.
fn marked<'a>(record: Node<'a>, keys: &[&str], mark: &str) -> Node<'a> {
    let has_mark = |key: &str| &key[key.trim_end_matches(['+', '-']).len()..] == mark;
    let list =
        |wanted: &&str| record.fields().find(|(key, list)| list.is_some() && has_mark(key) && same_key(key, wanted));
    keys.iter().find_map(list).map_or(Node::NONE, |(_, list)| list)
}

/// A field that may hold JSON inside a string.
fn unwrapped(node: Node<'_>) -> Cow<'_, Value> {
    let inner = node.0.as_str().filter(|text| text.starts_with(['[', '{']));
    inner.and_then(|text| serde_json::from_str(text).ok()).map_or(Cow::Borrowed(node.0), Cow::Owned)
}

/// A word, or the name of a thing that stands for one.
fn named(node: Node<'_>) -> String {
    plain(&node.get("name").or(node).text())
}

fn listed(list: Node<'_>) -> String {
    let items: Vec<_> = list.items().map(named).collect();
    // "cold; bludgeoning, piercing, and slashing from …" may be split at its semicolon or at every comma.
    let joint = if items.iter().any(|item| item.contains(',')) { "; " } else { ", " };
    join(items, joint)
}

fn kind(record: Node<'_>) -> String {
    let kind =
        join([named(record.get("size")), named(record.get("type")), bracketed(record.get("subtype").text())], " ");
    join([kind, record.get("alignment").text()], ", ")
}

fn read_vitals(record: Node<'_>, draft: &mut Draft) {
    let mut classes = record.any(AC).items().map(|ac| {
        let worn = join(ac.any(&["armor", "spell", "condition"]).items().map(named), ", ");
        let natural =
            if ac.get("type").is("natural") { "natural armor".to_owned() } else { ac.any(&["notes", "desc"]).text() };
        (ac.get("value").or(ac).text(), if worn.is_empty() { natural } else { worn.to_lowercase() })
    });
    if let Some((ac, note)) = classes.next().filter(|(ac, _)| !ac.is_empty()) {
        let others = classes.map(|(ac, note)| format!("{ac} with {note}"));
        let notes = [note, record.any(&["armor_desc", "armor_detail", "ac_class"]).text()].into_iter().chain(others);
        draft.field(Field::Ac, format!("{} {}", plain(&ac), bracketed(plain(&join(notes, ", ")))));
    }
    let hp = record.any(HP);
    let dice = hp.get("notes").or(record.any(&["hit_points_roll", "hit_dice"])).text();
    draft.field(Field::Hp, format!("{} {}", hp.get("value").or(hp).text(), bracketed(dice)));

    let speed = unwrapped(record.any(&["speed", "speed_json"]));
    // Open5e's tables have a column for each way of moving.
    draft.field(
        Field::Speed,
        if Node::of(&speed).is_some() { speeds(Node::of(&speed)) } else { ways_of_moving(record) },
    );
    draft.field(Field::Challenge, record.any(CHALLENGE).text());
    draft.field(Field::Initiative, record.any(&["initiative_bonus", "initiative", "modifier"]).text());
}

/// Speeds as a book prints them, from a line, a list, or a field for each way of moving.
pub(super) fn speeds(speed: Node<'_>) -> String {
    let ways = ways_of_moving(speed);
    if ways.is_empty() { listed(speed) } else { ways }
}

fn ways_of_moving(speed: Node<'_>) -> String {
    let way = |way: &str| {
        let feet = speed.get(way);
        let figure = feet.get("number").or(feet);
        let distance = match figure.int() {
            Some(0) if way != "walk" => return String::new(),
            Some(feet) => format!("{feet} ft."),
            None => figure.text(),
        };
        let remark = if way == "fly" && speed.get("hover").is_true() {
            "(hover)".to_owned()
        } else {
            feet.get("condition").text()
        };
        if distance.is_empty() { distance } else { join([way.replace("walk", ""), distance, remark], " ") }
    };
    join(["walk", "burrow", "climb", "fly", "swim"].map(way), ", ")
}

fn read_abilities(record: Node<'_>, draft: &mut Draft) {
    let table = record.any(SCORES);
    for (index, ability) in Ability::ALL.iter().enumerate() {
        let keys = [ability.title(), ability.name(), &format!("ability_score_{}", ability.title())];
        let in_row = table.0.as_array().and_then(|row| row.get(index)).map_or(Node::NONE, Node::of);
        draft.scores[index] = table.any(&keys).or(record.any(&keys)).or(in_row).int();
        draft.saves[index] =
            record.any(&[&format!("{}_save", ability.title()), &format!("saving_throw_{}", ability.title())]).int();
    }
    let extra = record.get("InitiativeModifier").int().zip(draft.scores[Ability::Dex as usize]);
    draft.field(
        Field::Initiative,
        extra.map_or(String::new(), |(extra, dex)| (extra + Ability::modifier(dex)).to_string()),
    );

    let proficiencies = |prefix: &'static str| {
        record.get("proficiencies").items().filter_map(move |item| {
            let name = named(item.get("proficiency")).to_lowercase();
            Some(format!("{} {:+}", name.strip_prefix(prefix)?, item.get("value").int()?))
        })
    };
    let saves = bonuses(record.any(&["saves", "saving_throws"]));
    draft.field(Field::Saves, join(proficiencies("saving throw: ").chain([saves]), ", "));
    let skills = bonuses(Node::of(&unwrapped(record.any(&["skills", "skills_json", "skillsaves", "skill_bonuses"]))));
    let columns = record
        .fields()
        .filter_map(|(key, bonus)| Some(format!("{} {:+}", key.strip_prefix("skill_bonus_")?, bonus.int()?)));
    draft.field(Field::Skills, join(proficiencies("skill: ").chain([skills]).chain(columns), ", "));
}

/// `Dex +4, Wis +2`, from that line, a map, or a list of maps or of names with modifiers.
pub(super) fn bonuses(list: Node<'_>) -> String {
    let pair = |name: &str, bonus: Node<'_>| match bonus.int() {
        Some(bonus) => format!("{name} {bonus:+}"),
        None if bonus.text().is_empty() => String::new(),
        None => format!("{name} {}", bonus.text()),
    };
    let item = |item: Node<'_>| match item.0 {
        Value::Object(_) if item.get("name").is_some() => pair(&named(item), item.any(&["modifier", "value", "desc"])),
        Value::Object(_) => join(item.fields().map(|(name, bonus)| pair(name, bonus)), ", "),
        _ => item.text(),
    };
    join(list.items().map(item), ", ")
}

fn senses(record: Node<'_>) -> String {
    let senses = record.get("senses");
    let fields = senses
        .fields()
        .map(|(sense, figure)| format!("{} {}", sense.replace("_perception", " Perception"), figure.text()));
    let ranges = ["blindsight", "darkvision", "tremorsense", "truesight"].into_iter();
    let ranges =
        ranges.filter_map(|sense| Some(format!("{sense} {} ft.", record.get(&format!("{sense}_range")).int()?)));
    let passive = record.get("passive_perception").int().map(|passive| format!("passive Perception {passive}"));
    join([listed(senses)].into_iter().chain(fields).chain(ranges).chain(passive), ", ")
}

/// A line of text, or `label: text` that YAML took for a map.
fn paragraph(node: Node<'_>) -> String {
    let labelled = node.fields().map(|(label, text)| format!("{label}: {}", listed(text)));
    plain(&join([node.text()].into_iter().chain(labelled), "\n"))
}

fn read_entry(entry: Node<'_>, section: Section, draft: &mut Draft) {
    let text = entry.any(&["desc", "description", "content", "text"]);
    let (name, mut text) = match entry.0 {
        Value::Array(pair) if pair.len() > 1 => {
            (Node::of(&pair[0]).text(), join(entry.items().skip(1).map(paragraph), "\n"))
        }
        Value::Object(_) if text.is_some() || entry.get("name").is_some() => {
            (entry.get("name").text(), join(text.items().map(paragraph), "\n"))
        }
        _ => {
            let line = join(entry.items().map(paragraph), "\n");
            crate::text::names::cut(&line)
                .map_or((String::new(), line.clone()), |(name, text)| (name.to_owned(), text.to_owned()))
        }
    };
    if text.ends_with(':') {
        text.push_str(&spell_lists(entry.get("spellcasting.spells")));
    }
    let section = match entry.get("action_type").text().to_lowercase().as_str() {
        "bonus_action" => Section::BonusAction,
        "reaction" => Section::Reaction,
        "legendary_action" => Section::Legendary,
        _ => section,
    };
    let cost = entry
        .any(&["legendary_action_cost", "legendary_cost"])
        .int()
        .filter(|&cost| cost > 1 && section == Section::Legendary);
    let cost = cost.map_or(String::new(), |cost| format!("Costs {cost} Actions"));
    let limits = entry.any(&["usage", "usage_limits"]).or(if entry.0.is_object() { entry } else { Node::NONE });
    let remarks = [usage(limits), cost, entry.get("limited_to_form").text()];
    let name = plain(&name);
    let remarks = join(remarks.into_iter().filter(|remark| !name.contains(remark)), ", ");
    draft.entry(section, &join([name, bracketed(remarks)], " "), &text);
}

/// A limit that the record keeps outside the entry's name, in the words of a book.
fn usage(usage: Node<'_>) -> String {
    let kind = usage.any(&["uses_type", "type"]).text().to_lowercase().replace('_', " ");
    match (kind.as_str(), usage.any(&["times", "min_value", "param", "uses_param"]).int()) {
        ("per day", Some(uses)) => format!("{uses}/Day"),
        ("recharge on roll" | "recharge", Some(face)) => format!("Recharge {face}"),
        ("recharge after rest", _) => "Recharges after a Short or Long Rest".to_owned(),
        _ => usage.text(),
    }
}

fn spell_lists(spells: Node<'_>) -> String {
    let line = |spell: Node<'_>| {
        let label =
            Some(usage(spell.get("usage"))).filter(|label| !label.is_empty()).unwrap_or_else(|| "At will".to_owned());
        format!("\n{label}: {} (level {})", title_case(&named(spell)), spell.get("level").text())
    };
    spells.items().map(line).collect()
}
