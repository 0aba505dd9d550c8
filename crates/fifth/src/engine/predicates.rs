//! Whether an `if` holds.

use buckler_rules::d20::{Ability, Condition, Source};

use super::{AbilityId, Fight, Frame, Profile, Scope, Who};
use crate::language::{Definition, Dice, Does, Part, Predicate, Quality, State, Takes, Verb, id_of, same_name};

impl Fight<'_> {
    #[inline]
    pub fn all_hold(&self, predicates: &[Predicate], scope: Scope) -> bool {
        predicates.iter().all(|predicate| self.holds(predicate, scope))
    }

    fn holds(&self, predicate: &Predicate, scope: Scope) -> bool {
        let Scope { frame, event, target } = scope;
        let nature = &event.nature;
        match predicate {
            Predicate::Attack => nature.attack,
            Predicate::Melee => nature.attack && !nature.ranged,
            Predicate::Ranged => nature.attack && nature.ranged,
            Predicate::Weapon => nature.attack && !nature.spell,
            Predicate::Spell => nature.spell,
            Predicate::Magical => nature.material == Source::Magical,
            Predicate::Physical => nature.physical,
            Predicate::FailedBy5 => nature.failed_by_5,
            Predicate::Critical => nature.critical,
            Predicate::Within5ft => nature.within_5ft,
            Predicate::Advantage => nature.advantage,
            Predicate::Concentration => nature.concentration,
            Predicate::DeathSave => nature.target_rolls && event.save.is_none(),
            Predicate::AnySave => nature.target_rolls,
            Predicate::AnyCheck => !nature.attack && !nature.target_rolls,
            Predicate::Trained => nature.trained,
            Predicate::Dropped => nature.dropped && target == event.target,
            Predicate::Using(abilities) => self.ability_of(event).is_some_and(|ability| abilities.contains(ability)),
            Predicate::Initiative => nature.initiative,
            Predicate::HitDecoy => nature.hit_decoy,
            Predicate::Marked => frame.marked == Who::NOBODY || frame.marked == target,
            Predicate::ByCaster => event.source == frame.caster,
            Predicate::ByFoe => {
                !self.creature(event.source).is_nobody() && !self.are_friends(frame.bearer, event.source)
            }
            Predicate::Another => event.source != target,
            Predicate::FactOf(condition) => self.fact(frame.bearer, self.rulebook.condition(*condition)),
            Predicate::HasAlly => {
                let bearer = self.creature(frame.bearer);
                self.up(bearer.side.team()) > u16::from(bearer.vitals.is_up())
            }
            Predicate::Fact => self.fact(frame.bearer, frame.origin.ability),
            Predicate::Save(abilities) => event.save.is_some_and(|ability| abilities.contains(ability)),
            Predicate::Check(abilities) => event.check.is_some_and(|ability| abilities.contains(ability)),
            Predicate::Picked => self.picked(frame).is_some_and(|option| match event.save.or(event.check) {
                ability if event.types.is_empty() => ability.is_some() && option.parse::<Ability>().ok() == ability,
                _ => option.parse().is_ok_and(|kind| event.types.contains(kind)),
            }),
            Predicate::Imposes(conditions) => {
                let lastings = self.rulebook.definition(event.origin.ability).lastings();
                !nature.concentration
                    && lastings.iter().any(|it| it.conditions.iter().any(|one| conditions.contains(one)))
            }
            Predicate::That(quality) => has_quality(self.rulebook.definition(event.origin.ability), *quality),
            Predicate::Imposed => self.imposers(frame).next().is_some(),
            Predicate::Deals(types) => types.iter().any(|kind| event.types.contains(kind)),
            Predicate::From(id) => same_name(self.rulebook.id(event.origin.ability), id),
            Predicate::With(words) => words.iter().any(|word| self.rulebook.id(event.origin.ability).contains(word)),
            Predicate::CanDeal(types) => {
                !nature.concentration
                    && self.rulebook.definition(event.origin.ability).has(|part| {
                        let Part::Amount(amount) = part else { return false };
                        amount.all_dice().flat_map(Dice::parts).any(|part| types.contains(part.kind))
                    })
            }
            Predicate::OfClass => {
                self.profile(frame.caster).class_level(self.rulebook.definition(frame.origin.ability)).is_some()
            }
            Predicate::OutOf(pool) => {
                self.profile(frame.bearer).pool(pool).is_none_or(|pool| self.left(frame.bearer, pool) == 0)
            }
            Predicate::Option(option) => self.picked(frame).is_some_and(|picked| same_name(picked, option)),
            Predicate::Sees(whom) => self.sees(frame.bearer, scope.who(*whom)),
            Predicate::SeenBy(whom) => self.sees(scope.who(*whom), frame.bearer),
            Predicate::Bearer(state) => self.is(frame.bearer, state, frame),
            Predicate::Source(state) => self.is(event.source, state, frame),
            Predicate::Target(state) => self.is(target, state, frame),
            Predicate::AtLeast(pair) => self.number(&pair[0], scope) >= self.number(&pair[1], scope),
            Predicate::Equal(pair) => self.number(&pair[0], scope) == self.number(&pair[1], scope),
            Predicate::Not(other) => !self.holds(other, scope),
            Predicate::All(others) => self.all_hold(others, scope),
            Predicate::Any(others) => others.iter().any(|other| self.holds(other, scope)),
        }
    }

    /// The attack that the step `strike` makes. One that strikes in its turn would never end.
    pub fn weapon(&self, who: Who, word: &str) -> Option<AbilityId> {
        let attacks = self.profile(who).abilities.iter().filter_map(|known| {
            let definition = self.rulebook.definition(known.ability);
            let strikes = |part: Part| matches!(part, Part::Step(step) if matches!(step.does, Does::Strike(_)));
            let attack = definition.attack().filter(|_| definition.spell.is_none() && !definition.has(strikes))?;
            Some((known.ability, attack.ranged))
        });
        let named = attacks.clone().find(|(ability, _)| self.rulebook.id(*ability).contains(&id_of(word)));
        named.or_else(|| attacks.clone().find(|(_, ranged)| *ranged == (word == "ranged"))).map(|(ability, _)| ability)
    }

    /// The option that was picked.
    pub(super) fn picked(&self, frame: &Frame) -> Option<&str> {
        self.rulebook.definition(frame.origin.ability).options.get(usize::from(frame.option)).map(String::as_str)
    }

    /// Those who laid on its bearer the condition that a frame is of.
    fn imposers(&self, frame: &Frame) -> impl Iterator<Item = Who> {
        let (condition, bearer) = (self.rulebook.as_condition(frame.origin.ability), frame.bearer);
        let effects = self.creature(bearer).effects.iter();
        let imposing = effects.filter(move |effect| condition.is_some_and(|it| effect.conditions.contains(it)));
        imposing.map(|effect| effect.frame.caster).filter(move |who| *who != bearer && !self.creature(*who).is_nobody())
    }

    fn is(&self, who: Who, state: &State, frame: &Frame) -> bool {
        let creature = self.creature(who);
        // Whoever keeps their own HP in another form keeps their type too.
        let own = creature.own_form.as_ref().filter(|own| own.vitals.is_none());
        let Profile { creature_type, species, .. } =
            self.rulebook.profile(own.map_or(creature.profile, |own| own.profile));
        // A high elf is an elf, and a half-elf is not.
        let names = || [creature_type.as_str(), species].into_iter().chain(species.split_whitespace());
        let is_one_of = |types: &[String]| types.iter().any(|kind| names().any(|own| same_name(kind, own)));
        match state {
            State::Wounded => creature.vitals.hp < creature.vitals.max_hp,
            State::Bloodied => creature.vitals.hp <= creature.vitals.max_hp / 2,
            State::Down => !creature.vitals.is_up(),
            State::Is(condition) => self.conditions(who).contains(*condition),
            State::SizeAtMost(limit) => self.is_no_larger(who, *limit),
            State::Type(types) => is_one_of(types),
            State::MayBe(types) => creature_type.is_empty() || is_one_of(types),
            State::ImmuneTo(condition) => self.condition_immunities(who, &self.event(frame, who)).contains(*condition),
            State::Has(names) => {
                let own = self.profile(who).abilities.iter().map(|known| known.ability.into());
                let mut all = own.chain(creature.effects.iter().map(|effect| effect.frame.origin));
                all.any(|origin| names.iter().any(|name| same_name(name, self.rulebook.name(origin))))
            }
            State::HasTempHp => creature.vitals.temp_hp > 0 && creature.temp_hp_from == Some(frame.origin.ability),
            State::Caster => who == frame.caster,
            State::Friend => self.are_friends(who, frame.caster),
            State::ByUser(condition) => {
                // What the GM has laid by hand may be anyone's doing.
                let users = [frame.caster, who, Who::NOBODY];
                creature.effects.iter().any(|it| it.conditions.contains(*condition) && users.contains(&it.frame.caster))
            }
            State::Imposer => self.imposers(frame).any(|imposer| imposer == who),
            State::Bears(name) => {
                let mut theirs = creature.effects.iter().filter(|effect| effect.frame.caster == frame.caster);
                theirs.any(|effect| same_name(self.rulebook.name(effect.frame.origin), name))
            }
        }
    }
}

fn harms(does: &Does) -> bool {
    match does {
        Does::Attack(_) | Does::Strike(_) | Does::Save(_) | Does::Damage(_) | Does::Do(Verb::Kill | Verb::Drop) => true,
        Does::Apply(lasting) => lasting.conditions.iter().any(Condition::incapacitates),
        Does::Roll(roll) => roll.then.iter().any(|step| harms(&step.does)),
        _ => false,
    }
}

fn has_quality(definition: &Definition, quality: Quality) -> bool {
    // What an effect does later, such as a ward's save for attackers, is not what its casting does.
    let any_step = |wanted: fn(&Does) -> bool| definition.then.iter().any(|step| wanted(&step.does));
    match quality {
        Quality::Attacks => definition.attack().is_some(),
        Quality::Damages => any_step(|does| match does {
            Does::Attack(attack) => attack.damage.is_some(),
            Does::Save(save) => save.damage.is_some(),
            other => matches!(other, Does::Damage(_)),
        }),
        Quality::Heals => any_step(|does| matches!(does, Does::Heal(_))),
        Quality::Harms => any_step(harms),
        Quality::HasAnArea => definition.area.is_some(),
        Quality::TakesAnAction => definition.takes == Takes::Action,
    }
}
