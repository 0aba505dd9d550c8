//! From a sheet to what the engine plays.

use buckler_rules::d20::Ability;

use super::{KnownSpell, Sheet};
use crate::engine::{Known, Pool, Profile, Rulebook};
use crate::hero;
use crate::language::{Amount, Definition, Does, Kind, Refill, Trigger, Window, same_name};
use crate::packs::NotFound;

/// The ability that the key `legendary_resistance` gives.
const LEGENDARY_RESISTANCE: &str = "legendary-resistance";

impl Sheet {
    /// Works out its profile, and keeps the abilities that this names.
    pub fn profile(&self, full_hp: i32, rulebook: &mut Rulebook) -> Result<Profile, NotFound> {
        let mut profile = self.figures(full_hp);
        let actions =
            self.all_actions().map(|action| Known { level: action.slot, ..rulebook.keep(action.definition()).into() });
        let actions: Vec<_> = actions.collect();
        let resistance = (self.legendary_resistance > 0).then_some(LEGENDARY_RESISTANCE);
        let named = resistance.into_iter().chain(self.features.iter().map(String::as_str));
        let mut features = named.map(|name| feature(name, rulebook)).collect::<Result<Vec<_>, _>>()?;
        features.extend(self.granted(rulebook).into_iter().map(Known::from));
        features.extend(self.own_abilities().into_iter().map(|own| Known::from(rulebook.keep(own))));
        for rider in &self.riders {
            features.push(
                if rider.built_in { rulebook.look_up(&rider.name)? } else { rulebook.keep(rider.definition()) }.into(),
            );
        }
        rulebook.add_granted(&mut features, &actions, &profile);

        for known in features.iter().chain(&actions) {
            profile
                .pools
                .extend(self.pool_of(*known, &profile, rulebook).filter(|pool| profile.pool(&pool.name).is_none()));
        }
        for known in actions.into_iter().chain(features) {
            let definition = rulebook.definition(known.ability);
            let pool = definition.pool_name().into_iter().chain(&definition.spends).find_map(|name| profile.pool(name));
            profile.abilities.push(Known { pool: pool.map(|place| place as u16), ..known });
        }
        self.spells.iter().filter(|spell| !spell.unprepared).for_each(|spell| learn(spell, &mut profile, rulebook));
        let mut seen = std::collections::HashSet::new();
        profile.abilities.retain(|known| seen.insert(known.ability));
        Ok(profile)
    }

    /// All but its abilities and their pools.
    pub(super) fn figures(&self, full_hp: i32) -> Profile {
        let each = |figure: &dyn Fn(Ability) -> i32| std::array::from_fn(|place| figure(Ability::ALL[place]));
        let level = self.level.clamp(1, 30) as u8;
        let slots = (1..).zip(&self.slots).map(|(level, &most)| Pool {
            name: Self::slot_name(level),
            most,
            refill: Refill::LongRest,
            slot: Some(level),
        });
        let legendary = Pool {
            name: Self::LEGENDARY_ACTIONS.into(),
            most: self.legendary_actions,
            refill: Refill::EachTurn,
            slot: None,
        };
        // They come first, and so are spent first, since they are the first to come back.
        let pact = self.pact_slots.map(|slots| Pool {
            name: Self::PACT_SLOTS.into(),
            most: slots.count,
            refill: Refill::ShortRest,
            slot: Some(slots.level),
        });
        let pools: Vec<_> = pact.into_iter().chain(slots).chain([legendary]).filter(|pool| pool.most > 0).collect();
        Profile {
            ac: self.ac,
            full_hp,
            level,
            classes: self.build.classes.0.iter().cloned().collect(),
            initiative: self.initiative,
            saves: each(&|ability| self.save(ability)),
            modifiers: each(&|ability| self.modifier(ability)),
            scores: each(&|ability| self.scores.get(&ability).copied().unwrap_or(10 + 2 * self.modifier(ability))),
            skills: self.all_skills(),
            spell_dc: self.spell_dc.unwrap_or(8 + Profile::proficiency(level)),
            spell_attack: self.spell_attack().unwrap_or(Profile::proficiency(level)),
            spell_modifier: self.spell_modifier(),
            creature_type: self.creature_type.clone(),
            species: self.build.species.clone(),
            size: self.size.or(self.worked_out.size).unwrap_or_default(),
            resistances: self.resistances.clone(),
            immunities: self.immunities.clone(),
            vulnerabilities: self.vulnerabilities.clone(),
            condition_immunities: self.condition_immunities,
            attacks_per_turn: self.attacks_per_turn,
            challenge: None,
            abilities: Vec::new(),
            counts_slots: self.counts_slots(),
            legendary: (self.legendary_actions > 0).then(|| pools.len() as u16 - 1),
            pools,
        }
    }

    /// Its own abilities, in which the key `regeneration` says how much is regained as a turn starts.
    fn own_abilities(&self) -> Vec<Definition> {
        let mut own = self.abilities.clone();
        if self.regeneration == 0 {
            return own;
        }
        let regained = Does::Heal(Amount::number(self.regeneration as i32));
        let at_start = own.iter_mut().flat_map(|it| &mut it.triggers).filter(|trigger| trigger.on == Window::TurnStart);
        match at_start.flat_map(|trigger| &mut trigger.then).find(|step| matches!(step.does, Does::Heal(_))) {
            Some(step) => step.does = regained,
            None => own.push(Definition {
                kind: Some(Kind::Trait),
                triggers: vec![Trigger::on(Window::TurnStart, vec![regained.into()])],
                ..Definition::named("Regeneration")
            }),
        }
        own
    }

    fn pool_of(&self, known: Known, profile: &Profile, rulebook: &Rulebook) -> Option<Pool> {
        let (definition, id) = (rulebook.definition(known.ability), rulebook.id(known.ability));
        // With its class comes the pool that it `spends`.
        let pool = definition.pool.as_ref().filter(|_| {
            definition.spends.is_none() || definition.class.is_some() && profile.class_level(definition).is_none()
        })?;
        let stated = self.uses.iter().find(|(name, _)| definition.is_called(name)).map(|(_, most)| *most);
        let stated = stated
            .or((id == LEGENDARY_RESISTANCE && self.legendary_resistance > 0).then_some(self.legendary_resistance));
        let sooner =
            pool.short_rest_from.is_some_and(|from| profile.class_level(definition).unwrap_or(profile.level) >= from);
        Some(Pool {
            name: pool.name.clone().unwrap_or_else(|| definition.name.clone()),
            most: stated.unwrap_or_else(|| profile.size_of(pool, definition)),
            refill: if sooner { Refill::ShortRest } else { pool.refill },
            slot: None,
        })
    }
}

fn feature(name: &str, rulebook: &mut Rulebook) -> Result<Known, NotFound> {
    match rulebook.look_up(name) {
        Err(_) if hero::is_in_the_figures(name) => Ok(rulebook.keep(hero::reminder(name)).into()),
        found => found.map(Known::from),
    }
}

/// A spell that no pack has can still be cast, for its slot.
fn learn(spell: &KnownSpell, profile: &mut Profile, rulebook: &mut Rulebook) {
    let unknown = || Definition::unknown_spell(&spell.name, spell.level.unwrap_or(0));
    let ability = rulebook.look_up(&spell.name).unwrap_or_else(|_| rulebook.keep(unknown()));
    let pool = spell.per_day.map(|most| {
        let name = spell.pool.as_ref().unwrap_or(&spell.name);
        let place = profile.pools.iter().position(|pool| same_name(&pool.name, name));
        place.unwrap_or_else(|| {
            profile.pools.push(Pool { name: name.clone(), most, refill: Refill::LongRest, slot: None });
            profile.pools.len() - 1
        }) as u16
    });
    let known = Known { ability, pool, level: spell.level, innate: spell.at_will || spell.per_day.is_some() };
    match profile.abilities.iter_mut().find(|earlier| earlier.ability == ability) {
        Some(earlier) => *earlier = known,
        None => profile.abilities.push(known),
    }
}
