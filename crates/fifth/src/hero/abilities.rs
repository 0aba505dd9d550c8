//! The abilities that a build gives.

use std::collections::BTreeMap;

use buckler_rules::d20::Edition;

use super::Tables;
use super::figures::Hero;
use super::tables::BOTH;
use crate::engine::{AbilityId, Rulebook};
use crate::language::{
    Amount, Definition, Does, Kind, Pool, Predicate, Scaled, Stat, Step, Takes, Whom, id_of, same_name,
};
use crate::packs;
use crate::sheet::Sheet;

const HIT_DICE: &str = "Hit Dice";

/// Whether it is the name of the action that spends hit dice of some size, or of its pool.
pub fn is_hit_dice(name: &str) -> bool {
    name.split(" (").next() == Some(HIT_DICE)
}

/// Whether a feature changes the figures that a sheet prints.
pub fn is_in_the_figures(name: &str) -> bool {
    BOTH.figures.iter().any(|figures| same_name(&figures.name, name))
}

/// What stands for a feature that no pack has.
pub fn reminder(name: &str) -> Definition {
    let blank = Definition { takes: Takes::Nothing, ..Definition::named(name) };
    match BOTH.figures.iter().find(|figures| same_name(&figures.name, name)) {
        Some(it) => Definition { name: it.name.clone(), story: Some("It is in the sheet's figures.".into()), ..blank },
        None => Definition { by_hand: Some("Buckler does not know this, so it is left to the table.".into()), ..blank },
    }
}

impl Sheet {
    /// What its classes, species and masteries give.
    pub(crate) fn granted(&self, rulebook: &mut Rulebook) -> Vec<AbilityId> {
        if self.build.is_empty() {
            return Vec::new();
        }
        let hero = Hero::new(self, rulebook.edition());
        let is_written_out =
            |name: &str| self.action(name).is_some() || self.abilities.iter().any(|it| it.is_called(name));
        let names = self.worked_out.features.iter().filter(|name| !is_written_out(name));
        let mut granted: Vec<_> = names.map(|name| known_or_reminder(name, rulebook)).collect();
        let mut own: Vec<_> = hero.unknown().map(|name| reminder(name)).chain(hero.hit_dice()).collect();
        own.extend(self.masteries().into_iter().map(|(name, attacks)| mastery(name, attacks, rulebook)));
        granted.extend(own.into_iter().map(|definition| rulebook.keep(definition)));
        granted
    }

    /// Each mastery property that it uses, with the attacks that have it.
    fn masteries(&self) -> BTreeMap<&'static str, Vec<Predicate>> {
        let weapon = |name: &String| Tables(Edition::E2024).weapon(name);
        let mastered: Vec<_> = self.build.masteries.iter().filter_map(weapon).collect();
        let mut masteries = BTreeMap::<_, Vec<_>>::new();
        for attack in &self.attacks {
            let weapon = weapon(&attack.name).filter(|held| mastered.iter().any(|it| it.name == held.name));
            if let Some(mastery) = weapon.and_then(|weapon| weapon.mastery.as_deref()) {
                masteries.entry(mastery).or_default().push(Predicate::From(id_of(&attack.name)));
            }
        }
        masteries
    }
}

fn known_or_reminder(name: &str, rulebook: &mut Rulebook) -> AbilityId {
    // A failed look-up is slow, since it seeks a name to suggest.
    let exists =
        rulebook.find(name).is_some() || packs::has(name) || rulebook.library.own(rulebook.edition(), name).is_some();
    exists.then(|| rulebook.look_up(name).ok()).flatten().unwrap_or_else(|| rulebook.keep(reminder(name)))
}

/// A mastery property, held to these attacks.
fn mastery(name: &str, attacks: Vec<Predicate>, rulebook: &mut Rulebook) -> Definition {
    let (ability, with_it) = (known_or_reminder(name, rulebook), Predicate::Any(attacks));
    let mut mastery = rulebook.definition(ability).clone();
    mastery.triggers.iter_mut().for_each(|trigger| trigger.only_if.push(with_it.clone()));
    mastery.modifiers.iter_mut().for_each(|modifier| modifier.only_if.push(with_it.clone()));
    mastery
}

impl Hero<'_> {
    /// A pool for each size of die. The first class's has the plain name, so taking a second class renames nothing.
    fn hit_dice(&self) -> Vec<Definition> {
        let mut counts: Vec<(u8, u8)> = Vec::new();
        for (class, level) in &self.classes {
            match counts.iter_mut().find(|(sides, _)| *sides == class.hit_die) {
                Some((_, count)) => *count += level,
                None => counts.push((class.hit_die, *level)),
            }
        }
        let action = |(place, (sides, count)): (usize, (u8, u8))| {
            let Amount(die) = buckler_dice::Expr::dice(1, sides.into()).into();
            Definition {
                kind: Some(Kind::Action),
                takes: Takes::Nothing,
                pool: Some(Pool { size: Amount::number(count.into()), ..Pool::default() }),
                then: vec![Step::from(Does::Heal(Amount(Scaled { plus: vec![Stat::Con], ..die }))).to(Whom::Bearer)],
                ..Definition::named(if place == 0 { HIT_DICE.into() } else { format!("{HIT_DICE} (d{sides})") })
            }
        };
        counts.into_iter().enumerate().map(action).collect()
    }
}
