//! Actors of Foundry's dnd5e system. Here the figures are trusted over the text, since Foundry rolls from them.

mod actor;
mod enrichers;
mod hero;
mod item;

use std::collections::HashMap;

use buckler_rules::d20::{Ability, Edition};
use serde_json::Value;

use self::actor::{Actor, SKILL_KEYS, system, total};
pub(super) use self::hero::hero;
use self::item::Item;
use super::node::{Node, bracketed, join};
use super::record;
use crate::draft::{Draft, Field, SKILLS};
use crate::text::markup::plain;
use crate::text::names;
use crate::words::title_case;
use crate::{Doubt, Section};

/// The key under which an activity holds its place in the file.
const PLACE: &str = "place in file";

/// Notes where each activity stood in `text`. Foundry takes those that sort alike in that order, which parsing loses.
pub(super) fn number_activities(values: &mut [Value], text: &str) {
    fn number(value: &mut Value, places: &HashMap<&str, usize>) {
        let activities = value.get_mut("activities").and_then(Value::as_object_mut);
        for (id, activity) in activities.into_iter().flatten() {
            if let Some((fields, &place)) = activity.as_object_mut().zip(places.get(id.as_str())) {
                fields.insert(PLACE.to_owned(), place.into());
            }
        }
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| number(item, places)),
            Value::Object(fields) => fields.values_mut().for_each(|field| number(field, places)),
            _ => {}
        }
    }
    if text.contains("activities") {
        let mut places = HashMap::new();
        for key in pattern!(r#"\b[A-Za-z0-9]{16}["'”]? ?:"#).find_iter(text) {
            places.entry(&key.as_str()[..16]).or_insert(key.start());
        }
        values.iter_mut().for_each(|value| number(value, &places));
    }
}

pub(super) fn is_actor(record: Node<'_>) -> bool {
    system(record).get("abilities").is_some() && system(record).get("attributes").is_some()
}

pub(super) fn is_hero(record: Node<'_>) -> bool {
    record.get("type").is("character") && is_actor(record)
}

pub(super) fn monster(root: Node<'_>) -> Draft {
    let actor = Actor::new(root);
    let mut draft = Draft { name: root.get("name").text(), kind: kind(&actor), ..Draft::default() };
    let is_2024 = actor.system.any(&["source.rules", "details.source.rules"]).text() == "2024";
    draft.edition = Some(if is_2024 { Edition::E2024 } else { Edition::E2014 });
    read_header(&actor, &mut draft);
    if actor.met_unknown.take() {
        draft.doubt("A figure of the header", Doubt::Formula);
    }

    let is_rule = |item: &Item<'_>| ["feat", "weapon"].iter().any(|kind| item.root.get("type").is(kind));
    let mut items: Vec<_> =
        root.get("items").items().map(|item| Item::new(&actor, item)).filter(is_rule).take(256).collect();
    let is_multiattack = |item: &Item<'_>| item.root.get("name").text().to_lowercase().starts_with("multiattack");
    items.sort_by_key(|item| (item.section(), !is_multiattack(item)));
    if let Some(uses) = actor.system.get("resources.legact.max").int().filter(|&uses| uses > 0) {
        draft.entry(Section::Legendary, "", &format!("Legendary Action Uses: {uses}."));
    }
    for item in items {
        let is_heading = names::section(&item.root.get("name").text()).is_some();
        draft.entry(item.section(), &if is_heading { String::new() } else { item.title() }, &enrichers::text(item));
        if actor.met_unknown.take() {
            draft.doubt(&item.root.get("name").text(), Doubt::Formula);
        }
    }
    let spells = join(actor.items("spell").map(|spell| spell.get("name").text()), ", ");
    if !spells.is_empty() && !draft.entries.iter().any(|entry| entry.text.to_lowercase().contains("cast")) {
        let dc = actor.dc(actor.casting_ability());
        draft.entry(
            Section::Trait,
            "Spellcasting",
            &format!("Spell save DC {dc}, {:+} to hit with spell attacks. Spells: {spells}", dc - 8),
        );
    }
    draft.entry(Section::Note, "", &plain(&actor.system.get("details.biography.public").text()));
    draft.entries.sort_by_key(|entry| entry.section);
    draft
}

fn kind(actor: &Actor<'_>) -> String {
    let sizes = [
        ("tiny", "Tiny"),
        ("sm", "Small"),
        ("med", "Medium"),
        ("lg", "Large"),
        ("huge", "Huge"),
        ("grg", "Gargantuan"),
    ];
    let size = |key| {
        sizes
            .iter()
            .find(|(short, _)| actor.system.get(key).is(short))
            .map_or(String::new(), |(_, size)| (*size).to_owned())
    };
    let kind = actor.system.get("details.type");
    let name = if kind.get("value").is("custom") { kind.get("custom") } else { kind.get("value").or(kind) }.text();
    let name =
        if kind.get("swarm").is_some() { format!("swarm of {} {name}s", size("details.type.swarm")) } else { name };
    let kind = join([size("traits.size"), name, bracketed(kind.get("subtype").text())], " ");
    join([kind, actor.system.get("details.alignment").text().to_lowercase()], ", ")
}

fn read_header(actor: &Actor<'_>, draft: &mut Draft) {
    let attributes = actor.system.get("attributes");
    let terms = actor.armor_class();
    let is_worn = |source: &&String| {
        source.parse::<Ability>().is_err() && !["Unarmored", "Set by hand"].contains(&source.as_str())
    };
    let worn = terms.iter().map(|term| &term.source).filter(is_worn).map(|source| source.to_lowercase());
    draft.field(Field::Ac, format!("{} {}", total(&terms), bracketed(join(worn, ", "))));
    draft.field(
        Field::Hp,
        format!(
            "{} {}",
            attributes.any(&["hp.max", "hp.value"]).text(),
            bracketed(attributes.get("hp.formula").text())
        ),
    );
    draft.field(Field::Speed, record::speeds(attributes.get("movement")));
    draft.field(Field::Initiative, actor.initiative().to_string());
    draft.field(Field::Challenge, actor.system.get("details.cr").text());
    draft.scores = std::array::from_fn(|index| Some(actor.scores[Ability::ALL[index]]));
    let is_garbled = |score: Node<'_>| score.is_some() && score.get("value").int().is_none();
    if actor.system.get("abilities").fields().any(|(_, score)| is_garbled(score)) {
        draft.doubt(Field::Abilities.label(), Doubt::Missing);
    }
    draft.saves = std::array::from_fn(|index| Some(actor.save(Ability::ALL[index])));

    let is_listed = |&skill: &usize| {
        actor.skill(skill) != actor.modifier(SKILLS[skill].1)
            && actor.system.get("skills").get(SKILL_KEYS[skill]).is_some()
    };
    let skills =
        (0..SKILLS.len()).filter(is_listed).map(|skill| format!("{} {:+}", SKILLS[skill].0, actor.skill(skill)));
    draft.field(Field::Skills, join(skills, ", "));
    for (field, key) in [
        (Field::Vulnerabilities, "dv"),
        (Field::Resistances, "dr"),
        (Field::Immunities, "di"),
        (Field::ConditionImmunities, "ci"),
    ] {
        draft.field(field, actor.defenses(key));
    }

    let senses = attributes.get("senses");
    let range = |sense| {
        Some(format!("{sense} {} ft.", senses.get("ranges").or(senses).get(sense).int().filter(|&feet| feet > 0)?))
    };
    let ranges = ["blindsight", "darkvision", "tremorsense", "truesight"].into_iter().filter_map(range);
    let passive = format!("passive Perception {}", actor.passive_perception());
    draft.field(Field::Senses, join(ranges.chain([senses.get("special").text(), passive]), ", "));
    let languages = actor.system.get("traits.languages");
    let known = languages.get("value").items().map(|language| title_case(&language.text()));
    draft.field(Field::Languages, join(known.chain([languages.get("custom").text()]), ", "));
}
