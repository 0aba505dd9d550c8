//! Foundry's player characters.

use buckler_rules::d20::{Ability, Feature, Features};

use super::actor::{Actor, system, total};
use super::item::Item;
use crate::draft::affinities;
use crate::formats::node::{Node, join};
use crate::words::tidy;
use crate::{Entry, Error, Hero, PerAbility, Section, Term};

pub(in crate::formats) fn hero(root: Node<'_>) -> Result<Hero, Error> {
    let actor = Actor::new(root);
    let name = |item: Node<'_>| tidy(&item.get("name").text());
    let classes = actor.items("class").map(|class| format!("{} {}", name(class), system(class).get("levels").text()));
    let ac_terms = actor.armor_class();
    let spell_dc_terms = spell_dc(&actor);
    let spell_dc = (!spell_dc_terms.is_empty()).then(|| total(&spell_dc_terms));
    let defenses = |key| affinities(&actor.defenses(key).to_lowercase()).0;

    let mut weapons: Vec<_> = actor.items("weapon").take(64).map(|weapon| Item::new(&actor, weapon)).collect();
    weapons.sort_by_key(|weapon| !weapon.system.get("equipped").is_true());
    let attack = |weapon: Item<'_>| {
        Some(Entry {
            section: Section::Action,
            name: name(weapon.root),
            attack: Some(weapon.attack(None)?),
            ..Entry::default()
        })
    };
    let mut attacks: Vec<_> = weapons.into_iter().filter_map(attack).collect();
    attacks.dedup();

    let mut spells: Vec<_> = actor.items("spell").map(name).collect();
    spells.sort();
    spells.dedup();
    let slots =
        (1..=9).map(|level| actor.system.get(&format!("spells.spell{level}")).any(&["override", "max", "value"]).int());
    let mut slots: Vec<u8> = slots.map(|slots| slots.and_then(|slots| slots.try_into().ok()).unwrap_or(0)).collect();
    slots.truncate(slots.iter().rposition(|&slots| slots > 0).map_or(0, |last| last + 1));

    Ok(Hero {
        name: Some(name(root)).filter(|name| !name.is_empty()).ok_or(Error::Lacks("name"))?,
        classes: join(classes, " / "),
        level: actor.level.clamp(1, 30) as u8,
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
        features: features(&actor),
        attacks,
        spells,
        slots,
    })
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
        let advancement = class.get("advancement");
        let steps = advancement.items().chain(advancement.fields().map(|(_, step)| step));
        let levels = steps.filter(|step| step.get("type").is("HitPoints")).flat_map(|step| step.get("value").fields());
        levels.map(|(_, gain)| gain.int().map_or(if gain.is("max") { die } else { die / 2 + 1 }, i64::from)).sum()
    };
    let rolled: i64 = actor.items("class").map(of_class).sum();
    let each_level = actor.modifier(Ability::Con) + actor.bonus("attributes.hp.bonuses.level");
    let worked_out = rolled + i64::from(each_level * actor.level + actor.bonus("attributes.hp.bonuses.overall"));
    let now = hp.get("value").int().map_or(0, i64::from);
    hp.get("max").int().filter(|&most| most > 0).map_or(if rolled > 0 { worked_out.max(now) } else { now }, i64::from)
}

fn features(actor: &Actor<'_>) -> Features {
    // A shield on the arm is not the spell.
    let named = actor.items("feat").chain(actor.items("spell")).filter_map(|item| item.get("name").text().parse().ok());
    let is_adamantine = |armor: Node<'_>| {
        let is_metal = system(armor).get("properties").holds("ada")
            || armor.get("name").text().to_lowercase().contains("adamantine");
        is_metal && system(armor).get("equipped").is_true()
    };
    // A halfling's "Lucky" rerolls their own 1s, and is not the feat.
    let is_halfling =
        actor.has_flag("halflingLucky") || actor.items("race").any(|race| race.get("name").text().contains("Halfling"));
    let named = named.filter(|&feature| feature != Feature::Lucky || !is_halfling);
    named.chain(actor.items("equipment").any(is_adamantine).then_some(Feature::Adamantine)).collect()
}
