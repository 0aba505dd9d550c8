//! What comes with a feature: other features, a spell, or the pool that it spends, and that pool's size.

use super::{Creature, Event, Fight, Known, Profile, Provenance, Rulebook, Scope, Side, Who};
use crate::language::{Amount, Definition, Pool, same_name};

impl Profile {
    pub(crate) fn size_of(&self, pool: &Pool, of: &Definition) -> u8 {
        let others =
            pool.by_class.iter().filter(|(class, _)| self.classes.keys().any(|own| own.eq_ignore_ascii_case(class)));
        let others = others.map(|(class, size)| self.figure(size, Some(class))).max();
        let own =
            (others.is_none() || self.class_level(of).is_some()).then(|| self.figure(&pool.size, of.class.as_ref()));
        own.max(others).unwrap_or(0)
    }

    /// What an amount comes to for a creature with these figures and nothing else.
    fn figure(&self, amount: &Amount, class: Option<&String>) -> u8 {
        let (mut rulebook, who) = (Rulebook::default(), Who(1));
        let ability = rulebook.keep(Definition { class: class.cloned(), ..Definition::default() });
        let profile = rulebook.push_profile(Self { abilities: Vec::new(), ..self.clone() }.into());
        let fight = Fight::new(&rulebook, [(who, Creature::new(Side::Hero, profile, 1))]);
        fight.number(amount, Scope::new(&fight.frame(who, ability), &Event::of(who))).clamp(0, 255) as u8
    }
}

impl Rulebook {
    /// Adds to a creature's features all that they bring. A name that finds nothing brings nothing.
    pub(crate) fn add_granted(&mut self, features: &mut Vec<Known>, actions: &[Known], profile: &Profile) {
        let mut place = 0;
        while let Some(known) = features.get(place).copied() {
            let kept = self.kept_as(known.ability).clone();
            let definition = &kept.definition;
            let is_of_its_class = definition.class.is_none() || profile.class_level(definition).is_some();
            let grants = definition.grants.iter().filter(|_| is_of_its_class);
            let is_lacking = |pool: &&String| {
                let has_it =
                    |it: &Known| self.definition(it.ability).pool_name().is_some_and(|own| same_name(own, pool));
                let is_built_in = matches!(kept.provenance, Provenance::BuiltIn(_));
                is_built_in && definition.pool.is_none() && !features.iter().chain(actions).any(has_it)
            };
            for name in grants.chain(definition.spends.as_ref().filter(is_lacking)) {
                if let Some(ability) =
                    self.look_up(name).ok().filter(|it| features.iter().all(|own| own.ability != *it))
                {
                    features.push(ability.into());
                }
            }
            features[place].level = known.level.or(definition.takes_a_slot.then_some(1));
            place += 1;
        }
        for known in features {
            *known = self.as_its_spell(*known).unwrap_or(*known);
        }
    }

    fn as_its_spell(&mut self, known: Known) -> Option<Known> {
        let Definition { name, aliases, class, pool, spends, points, casts, story, .. } =
            Some(self.definition(known.ability)).filter(|it| it.casts.is_some())?.clone();
        let spell = self.look_up(&casts?).ok().map(|spell| self.definition(spell).clone())?;
        let story = story.into_iter().chain(spell.story.clone()).reduce(|own, more| format!("{own} {more}"));
        let ability = self.keep(Definition { name, aliases, class, pool, spends, points, story, ..spell });
        Some(Known { ability, innate: true, ..known })
    }
}
