//! Foundry's player characters.

use buckler_rules::d20::{Ability, Edition, Feature};
use serde_json::Value;

use super::actor::{Actor, Mode, advancement, is_in_use, system, total};
use super::item::Item;
use crate::draft::{SKILLS, affinities};
use crate::formats::node::Node;
use crate::prose::conditions;
use crate::sheets;
use crate::text::markup::plain;
use crate::words::tidy;
use crate::{Damage, Details, Entry, Error, Hero, HeroFeature, HeroSpell, PerAbility, Section, Term, Usage};

const MOST_ITEMS: usize = 1000;

fn name(item: Node<'_>) -> String {
    tidy(&item.get("name").text())
}

pub(in crate::formats) fn hero(root: Node<'_>) -> Result<Hero, Error> {
    let mut enchanted = root.0.clone();
    enchanted.get_mut("items").and_then(Value::as_array_mut).into_iter().flatten().for_each(enchant);
    let actor = Actor::new(Node::of(&enchanted));
    let ac_terms = actor.armor_class();
    let spell_dc_terms = spell_dc(&actor);
    let spell_dc = (!spell_dc_terms.is_empty()).then(|| total(&spell_dc_terms));
    let defenses = |key| affinities(&actor.defenses(key).to_lowercase()).0;

    let mut weapons: Vec<_> = actor.items("weapon").take(64).map(|weapon| Item::new(&actor, weapon)).collect();
    weapons.sort_by_key(|weapon| !weapon.system.get("equipped").is_true());
    let is_adamantine = |armor: Node<'_>| {
        let is_metal =
            system(armor).get("properties").holds("ada") || name(armor).to_lowercase().contains("adamantine");
        is_metal && system(armor).get("equipped").is_true()
    };

    let mut hero = Hero {
        name: Some(name(root)).filter(|name| !name.is_empty()).ok_or(Error::Lacks("name"))?,
        ac: total(&ac_terms),
        ac_terms,
        hp: hit_points(&actor).try_into().ok().filter(|hp| (1..=1_000_000).contains(hp)).ok_or(Error::HitPoints)?,
        spell_dc,
        spell_dc_terms,
        spell_attack: spell_dc.map(|_| actor.dc(actor.casting_ability()) - 8 + actor.bonus("bonuses.rsak.attack")),
        initiative: actor.initiative(),
        scores: actor.scores,
        saves: PerAbility::from_fn(|ability| actor.save(ability)),
        passive_perception: actor.passive_perception(),
        resistances: defenses("dr"),
        immunities: defenses("di"),
        vulnerabilities: defenses("dv"),
        features: actor.items("equipment").any(is_adamantine).then_some(Feature::Adamantine).into_iter().collect(),
        attacks: weapons.into_iter().filter_map(attack).collect(),
        details: details(&actor),
        ..Hero::default()
    };
    hero.slots = slots(&actor, &sheets::slots(&hero));
    if actor.met_unknown.take() {
        hero.details
            .unread
            .push("A formula refers to something that is not known, which counts for nothing".to_owned());
    }
    sheets::finish(&mut hero);
    Ok(hero)
}

/// Writes on an item the changes of the enchantments that it bears. One that it only offers to others has no origin.
fn enchant(item: &mut Value) {
    let is_borne = |effect: &Node<'_>| {
        effect.get("type").is("enchantment") && effect.get("origin").is_some() && !effect.get("disabled").is_true()
    };
    let effects = Node::of(item).get("effects").items().filter(is_borne);
    let changes: Vec<_> = effects
        .flat_map(|effect| effect.any(&["changes", "system.changes"]).items())
        .take(64)
        .map(|it| it.0.clone())
        .collect();
    for change in changes.iter().map(Node::of) {
        let (key, value, mode) = (change.get("key").text(), change.get("value"), Mode::of(change));
        let place = key
            .split('.')
            .take(8)
            .try_fold(&mut *item, |it, key| (it.is_object() || it.is_null()).then(|| &mut it[key]));
        let Some(place) = place else { continue };
        match (&mut *place, value.text().parse()) {
            (Value::Array(list), _) => list.push(value.0.clone()),
            (old, _) if key == "name" => *old = value.text().replacen("{}", &Node::of(old).text(), 1).into(),
            (old, Ok(number)) => *old = mode.apply(Node::of(old).int().unwrap_or(0), number).into(),
            (old, _) if mode == Mode::Override => *old = value.0.clone(),
            _ => {}
        }
    }
}

fn attack(weapon: Item<'_>) -> Option<Entry> {
    let mut attack = weapon.attack(None)?;
    let general = weapon.actor.formulas(if attack.melee { "bonuses.mwak.damage" } else { "bonuses.rwak.damage" });
    if let Some(more) = Some(general).filter(|it| !it.is_empty()).and_then(|it| weapon.rolled(&it, Node::NONE)) {
        let others = attack.alternatives.iter_mut().map(|other| &mut other.damage);
        let firsts = others.chain([&mut attack.damage]).filter_map(|parts| parts.first_mut());
        firsts.for_each(|first| *first = Damage::new(first.dice.plus(&more), first.kind));
    }
    Some(sheets::attack_entry(&name(weapon.root), attack))
}

/// An actor stores the slots that are left, so the most follow from its classes unless they were set by hand.
fn slots(actor: &Actor<'_>, worked_out: &[u8]) -> Vec<u8> {
    let keys: &[_] = if worked_out.is_empty() { &["override", "max", "value"] } else { &["override"] };
    let stored =
        |level: usize| actor.system.get(&format!("spells.spell{}", level + 1)).any(keys).int()?.try_into().ok();
    (0..9).map(|level| stored(level).or(worked_out.get(level).copied()).unwrap_or(0)).collect()
}

fn is_2024(item: Node<'_>) -> bool {
    system(item).get("source.rules").text() == "2024"
}

fn details(actor: &Actor<'_>) -> Details {
    let mut classes: Vec<_> = actor.items("class").collect();
    classes.sort_by_key(|class| class.get("_id").0 != actor.system.get("details.originalClass").0);
    let class = |class: &Node<'_>| (name(*class), system(*class).get("levels").int().unwrap_or(1).clamp(1, 30) as u8);
    let skills =
        SKILLS.iter().enumerate().filter(|(place, (_, ability))| actor.skill(*place) != actor.modifier(*ability));
    let is_magic = |item: &Node<'_>| system(*item).get("properties").holds("mgc") && is_in_use(*item);
    let features = actor.items("feat").chain(actor.items("equipment").filter(is_magic));
    let has_slots = actor
        .items("class")
        .chain(actor.items("subclass"))
        .map(|it| system(it).get("spellcasting.progression"))
        .any(|it| it.is_some() && !it.is("none"));
    Details {
        edition: Some(if classes.iter().any(|class| is_2024(*class)) { Edition::E2024 } else { Edition::E2014 }),
        classes: classes.iter().map(class).collect(),
        subclasses: actor.items("subclass").map(name).collect(),
        species: actor.items("race").map(name).next().unwrap_or_default(),
        skills: skills.map(|(place, (skill, _))| (skill.to_lowercase(), actor.skill(place))).collect(),
        condition_immunities: conditions::named(&actor.defenses("ci")),
        masteries: actor.listed("traits.weaponProf.mastery.value"),
        features: features.take(MOST_ITEMS).map(|item| feature(Item::new(actor, item))).collect(),
        spells: actor.items("spell").take(MOST_ITEMS).map(|item| spell(Item::new(actor, item), has_slots)).collect(),
        unread: Vec::new(),
    }
}

fn uses(item: Item<'_>) -> Option<u8> {
    let most = item.system.get("uses.max");
    most.is_some().then(|| item.actor.number(most))?.try_into().ok().filter(|most| *most > 0)
}

fn section(item: Item<'_>) -> Section {
    Some(item.section()).filter(|section| *section <= Section::Reaction).unwrap_or_default()
}

fn feature(item: Item<'_>) -> HeroFeature {
    let is_whole = |it: Node<'_>| it.get("period").is("sr") && !it.get("type").is("formula");
    let is_short = item.system.get("uses.per").is("sr") || item.system.get("uses.recovery").items().any(is_whole);
    let text = item.system.get("description.value").text();
    let links = pattern!(r"(?:[@&]|&amp;)\w+\[[^\]]*\](?:\{([^}]*)\})?|\[\[.*?\]\]");
    HeroFeature {
        name: name(item.root),
        usage: uses(item).map(if is_short { Usage::PerRest } else { Usage::PerDay }),
        section: section(item),
        text: plain(&links.replace_all(&text[..text.floor_char_boundary(600)], "$1")),
        part_of: None,
    }
}

fn spell(item: Item<'_>, has_slots: bool) -> HeroSpell {
    let (method, level) =
        (item.system.any(&["method", "preparation.mode"]), item.system.get("level").int().unwrap_or(0));
    let is_innate = level > 0 && (method.is("innate") || method.is("atwill") || !has_slots);
    let per_day = uses(item).filter(|_| is_innate);
    let prepared = item.system.any(&["prepared", "preparation.prepared"]);
    HeroSpell {
        name: name(item.root),
        level: level.clamp(0, 9) as u8,
        section: section(item).max(Section::Action),
        concentration: item.has("concentration") || item.system.get("components.concentration").is_true(),
        attack: item.attack(None).is_some(),
        save: item.save(None).map(|save| save.ability),
        unprepared: level > 0
            && (method.is("spell") || method.is("prepared"))
            && prepared.is_some()
            && !prepared.is_true(),
        at_will: is_innate && per_day.is_none() && method.is("atwill"),
        per_day,
    }
}

/// Every sheet names a casting ability, so only a hero with spells or a casting class is a caster.
fn spell_dc(actor: &Actor<'_>) -> Vec<Term> {
    let casts = |class: Node<'_>| {
        system(class).get("spellcasting.ability").is_some() && !system(class).get("spellcasting.progression").is("none")
    };
    let is_caster = actor.items("spell").next().is_some() || actor.items("class").any(casts);
    let Some(ability) = actor.casting_ability().filter(|_| is_caster) else { return Vec::new() };
    let terms = [("Base", 8), ("Proficiency", actor.proficiency), (ability.title(), actor.modifier(ability))];
    let terms = terms.into_iter().map(|(source, value)| Term { source: source.to_owned(), value });
    terms.chain(actor.bonuses("bonuses.spell.dc")).collect()
}

/// The maximum is stored only if it was set by hand. Otherwise each class keeps what its levels gave.
fn hit_points(actor: &Actor<'_>) -> i64 {
    let hp = actor.system.get("attributes.hp");
    let of_class = |class: Node<'_>| -> i64 {
        let class = system(class);
        let die = class
            .any(&["hd.denomination", "hitDice"])
            .text()
            .trim_start_matches('d')
            .parse::<u8>()
            .map_or(8, i64::from);
        let levels = advancement(class)
            .filter(|step| step.get("type").is("HitPoints"))
            .flat_map(|step| step.get("value").fields());
        levels.map(|(_, gain)| gain.int().map_or(if gain.is("max") { die } else { die / 2 + 1 }, i64::from)).sum()
    };
    let rolled: i64 = actor.items("class").map(of_class).sum();
    let each_level = actor.modifier(Ability::Con) + actor.bonus("attributes.hp.bonuses.level");
    let worked_out = rolled + i64::from(each_level * actor.level + actor.bonus("attributes.hp.bonuses.overall"));
    let now = hp.get("value").int().map_or(0, i64::from);
    hp.get("max").int().filter(|&most| most > 0).map_or(if rolled > 0 { worked_out.max(now) } else { now }, i64::from)
}
