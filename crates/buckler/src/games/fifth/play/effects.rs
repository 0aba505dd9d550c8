//! Laying conditions and buffs on, and lifting them.

use buckler_rules::d20::{Condition, Conditions, Life};
use buckler_statblock::Until;

use super::{Done, Play, listed};
use crate::games::fifth::command::{Buffing, ConditionChange};
use crate::games::fifth::effect::{Moment, Repeat, Timer};
use crate::games::fifth::limits::{MOST_IN_A_LIST, same_name};
use crate::games::fifth::{Action, Buff, Effect, limits};
use crate::table::{CombatantId, Line, Refusal};

const DEADLY_EXHAUSTION: u8 = 6;
const ROUNDS: std::ops::RangeInclusive<u32> = 1..=1_000_000;

impl Play<'_, '_> {
    pub(super) fn condition(&mut self, change: &ConditionChange) -> Done {
        self.must_run(&change.target)?;
        if change.add.is_none() && change.remove.is_none() {
            return Err(Refusal::invalid("say which condition to `add` or `remove`"));
        }
        if let Some(name) = &change.remove {
            self.remove_condition(&change.target, &limits::name("remove", name)?)?;
        }
        let Some(name) = &change.add else { return Ok(()) };
        limits::maybe("rounds", change.rounds, ROUNDS)?;
        let of = change.turns_of.as_ref().unwrap_or(&change.target);
        self.must_see(of)?;
        let rounds = change.rounds.or((change.ends == Moment::End || change.turns_of.is_some()).then_some(1));
        let timer = rounds.map(|turns| Timer { of: of.clone(), turns, at: change.ends });
        self.add_condition(&change.target, &limits::name("add", name)?, timer)
    }

    fn add_condition(&mut self, target: &CombatantId, name: &str, timer: Option<Timer>) -> Done {
        if let Some(level) = exhaustion(name) {
            return self.exhaust(target, level.unwrap_or(self.fight.who(target)?.exhaustion + 1));
        }
        if let Ok(life @ (Life::Stable | Life::Dead)) = name.parse() {
            return self.declare(target, life);
        }
        let effect = match name.parse() {
            Ok(Condition::Concentrating) => {
                self.concentrate(target, Condition::Concentrating.name(), timer.map(|timer| timer.turns), false)?;
                self.tell_of(target, "is concentrating");
                return Ok(());
            }
            Ok(condition) => {
                if self.fight.sheet(target)?.condition_immunities.contains(condition) {
                    self.cx.breaks_rule(format!("{} cannot be {condition}", self.fight.name(target)))?;
                }
                let for_a_round = matches!(condition, Condition::Dodging | Condition::Reckless | Condition::Helped);
                Effect {
                    timer: timer.or(for_a_round.then(|| Timer::next_turn(target))),
                    ..Effect::condition(condition)
                }
            }
            Err(_) => Effect { name: name.into(), timer, ..Effect::default() },
        };
        self.tell_of(target, format_args!("is {}", effect.name));
        self.lay_on(target, effect)
    }

    fn remove_condition(&mut self, target: &CombatantId, name: &str) -> Done {
        let who = self.fight.who(target)?;
        if exhaustion(name).is_some() {
            return self.exhaust(target, who.exhaustion.saturating_sub(1));
        }
        if who.is_dead() && name.parse() == Ok(Life::Dead) {
            self.cx.gm_only("raise the dead")?;
            self.fight.who_mut(target)?.vitals.settle(Life::Up);
            self.tell_of(target, "lives again");
            return Ok(());
        }
        let condition = name.parse::<Condition>().ok();
        let named = |effect: &Effect| {
            same_name(&effect.name, name)
                || condition.is_some_and(|one| effect.conditions == Conditions::EMPTY.with(one))
        };
        let mut lifted = self.lift(target, named)?;
        // One condition can be taken out of an effect that imposes several.
        for (effect, one) in self.fight.who_mut(target)?.effects.iter_mut().zip(condition.iter().cycle()) {
            lifted |= effect.conditions.contains(*one);
            effect.conditions = effect.conditions.without(*one);
        }
        if lifted {
            self.tell(Line::plain(format!("{}: {name} ends", self.fight.name(target))), &[target]);
        }
        Ok(())
    }

    fn exhaust(&mut self, target: &CombatantId, level: u8) -> Done {
        let level = level.min(DEADLY_EXHAUSTION);
        self.fight.who_mut(target)?.exhaustion = level;
        self.tell_of(target, format_args!("has exhaustion {level}"));
        if level == DEADLY_EXHAUSTION { self.declare(target, Life::Dead) } else { Ok(()) }
    }

    fn declare(&mut self, target: &CombatantId, life: Life) -> Done {
        let who = self.fight.who_mut(target)?;
        let was = who.vitals.life;
        who.vitals.settle(life);
        if life == Life::Dead {
            return self.fell(target);
        }
        if was != Life::Dying {
            self.cx.breaks_rule(format!("{} is not dying", self.fight.name(target)))?;
        }
        self.tell_of(target, "is stable");
        self.end_concentration(target)
    }

    pub(super) fn buff(&mut self, order: &Buffing) -> Done {
        let (target, giver) = (&order.target, order.by.as_ref().unwrap_or(&order.target));
        self.must_see(target)?;
        self.must_run(giver)?;
        limits::maybe("rounds", order.rounds, ROUNDS)?;
        limits::maybe("slot", order.slot, 1..=9)?;
        let preset = Buff::preset(&order.name, self.fight.sheet(giver)?.level);
        let name = limits::name("name", preset.as_ref().map_or(&order.name, |preset| preset.name))?;
        let unknown = || Refusal::invalid(format!("{name} is not a built-in buff: say what it `adds`"));
        let buff = order.adds.clone().or(preset.as_ref().map(|preset| preset.buff.clone())).ok_or_else(unknown)?;
        buff.check()?;
        let rounds = order.rounds.or(preset.as_ref().and_then(|preset| preset.rounds));
        // With no one named as its giver, it may be anyone's spell.
        let held = order
            .concentration
            .unwrap_or(order.by.is_some() && preset.as_ref().is_some_and(|preset| preset.concentration));
        order.slot.map_or(Ok(()), |level| self.spend_slot(giver, level))?;
        if held && !self.concentrates_on(giver, &name) {
            self.concentrate(giver, &name, rounds, true)?;
        }
        let line = Line::plain(format!("{} has {name}", self.fight.name(target)));
        // The sums would tell the players of a monster's AC.
        let line = if self.fight.who(target)?.side == super::super::Side::Monster {
            line
        } else {
            line.detail(buff.summary())
        };
        self.tell(line, &[target]);
        let conditions = preset.and_then(|preset| preset.condition).into_iter().collect();
        let timer = rounds.map(|rounds| Timer::rounds(giver, rounds));
        self.lay_on(
            target,
            Effect { name, conditions, buff, timer, source: Some(giver.clone()), held, ..Effect::default() },
        )
    }

    /// Gives someone the buff of the action that they take.
    pub(super) fn gain_buff(&mut self, user: &CombatantId, action: &Action) -> Done {
        let Some(buff) = action.buff.clone() else { return Ok(()) };
        let (name, held) = (action.name.clone(), action.concentration);
        let timer = action.rounds.map(|rounds| Timer::rounds(user, rounds));
        self.lay_on(user, Effect { name, buff, timer, source: Some(user.clone()), held, ..Effect::default() })
    }

    /// Lays on the conditions of an action that has hit or landed.
    pub(super) fn impose(
        &mut self,
        target: &CombatantId,
        source: Option<&CombatantId>,
        action: &Action,
        conditions: Conditions,
        until: Option<Until>,
        repeat: Option<Repeat>,
    ) -> Done {
        let lapsed = action.concentration && source.is_some_and(|source| !self.concentrates_on(source, &action.name));
        if lapsed || self.fight.who(target)?.is_dead() {
            return Ok(());
        }
        let immunities = self.fight.sheet(target)?.condition_immunities;
        let (immune, taken): (Vec<_>, Vec<_>) =
            conditions.iter().partition(|condition| immunities.contains(*condition));
        let words =
            |conditions: &[Condition]| listed(&conditions.iter().map(|condition| condition.name()).collect::<Vec<_>>());
        if !immune.is_empty() {
            self.tell_of(target, format_args!("cannot be {}", words(&immune)));
        }
        if !taken.is_empty() {
            self.tell(
                Line::new(self.tone_of_harm_to(target), format!("{} is {}", self.fight.name(target), words(&taken))),
                &[target],
            );
        } else if repeat.is_none() && !action.only_lingers() || !immune.is_empty() {
            return Ok(());
        }
        let timer = Timer::of_conditions(until, action.rounds, source.unwrap_or(target), target);
        let fragile = until == Some(Until::Damaged);
        let effect =
            Effect { timer, source: source.cloned(), held: action.concentration, fragile, repeat, ..Effect::default() };
        if action.concentration || repeat.is_some() || taken.is_empty() {
            return self.lay_on(
                target,
                Effect { name: action.name.clone(), conditions: taken.into_iter().collect(), ..effect },
            );
        }
        taken.into_iter().try_for_each(|condition| {
            let Effect { name, conditions, .. } = Effect::condition(condition);
            let old = self.fight.who(target)?.effects.iter().find(|old| old.name == name);
            if old.zip(effect.timer.as_ref()).is_some_and(|(old, new)| new.is_sooner_than(old.timer.as_ref())) {
                return Ok(());
            }
            self.lay_on(target, Effect { name, conditions, ..effect.clone() })
        })
    }

    /// Adds an effect, in place of any of the same name.
    pub(super) fn lay_on(&mut self, target: &CombatantId, effect: Effect) -> Done {
        let is_concentration = |effect: &Effect| effect.conditions.contains(Condition::Concentrating);
        let who = self.fight.who_mut(target)?;
        who.effects.retain(|old| old.name != effect.name || is_concentration(old) != is_concentration(&effect));
        who.effects.push(effect);
        limits::at_most("effects on one combatant", who.effects.len(), MOST_IN_A_LIST)?;
        if who.cannot_act().is_some() {
            self.let_go(target)?;
        }
        Ok(())
    }

    /// Someone who can no longer act loses their spell and anyone they grapple, and with their senses their rage.
    pub(super) fn let_go(&mut self, id: &CombatantId) -> Done {
        self.end_concentration(id)?;
        let conditions = self.fight.who(id)?.conditions();
        self.lift(id, |effect| effect.buff.ends_with(conditions))?;
        self.release_those_held_by(id)
    }

    /// Lifts the effects that `ends` picks, and whatever their concentration held. Says whether there were any.
    pub(super) fn lift(&mut self, target: &CombatantId, ends: impl Fn(&Effect) -> bool) -> Result<bool, Refusal> {
        if !self.fight.who(target)?.effects.iter().any(&ends) {
            return Ok(false);
        }
        let lifted: Vec<_> = self.fight.who_mut(target)?.effects.extract_if(.., |effect| ends(effect)).collect();
        if lifted.iter().any(|effect| effect.conditions.contains(Condition::Concentrating)) {
            self.lift_from_all(&|effect| effect.held && effect.source.as_ref() == Some(target))?;
        }
        Ok(true)
    }

    /// Lifts the effects that `ends` picks from everyone, and says so.
    pub(super) fn lift_from_all(&mut self, ends: &dyn Fn(&Effect) -> bool) -> Done {
        let bearers = self.fight.cast.iter().filter(|who| who.effects.iter().any(ends));
        bearers.map(|who| who.id.clone()).collect::<Vec<_>>().iter().try_for_each(|id| self.lift_and_tell(id, ends))
    }

    pub(super) fn lift_and_tell(&mut self, id: &CombatantId, ends: &dyn Fn(&Effect) -> bool) -> Done {
        let ending = self.fight.who(id)?.effects.iter().filter(|effect| ends(effect));
        let mut names: Vec<_> = ending.map(|effect| effect.name.clone()).collect();
        names.dedup();
        if self.lift(id, ends)? {
            self.tell(Line::plain(format!("{}: {} ends", self.fight.name(id), listed(&names))), &[id]);
        }
        Ok(())
    }

    pub(super) fn end_concentration(&mut self, id: &CombatantId) -> Done {
        self.lift(id, |effect| effect.conditions.contains(Condition::Concentrating)).map(drop)
    }

    /// A grapple ends when the grappler can no longer act, and with it the restraint that came with it.
    pub(super) fn release_those_held_by(&mut self, id: &CombatantId) -> Done {
        let from_them =
            |effect: &Effect, condition| effect.source.as_ref() == Some(id) && effect.conditions.contains(condition);
        let grapples =
            self.fight.cast.iter().flat_map(|who| &who.effects).any(|effect| from_them(effect, Condition::Grappled));
        self.lift_from_all(&|effect| {
            grapples && (from_them(effect, Condition::Grappled) || from_them(effect, Condition::Restrained))
        })
    }

    fn concentrates_on(&self, id: &CombatantId, spell: &str) -> bool {
        let mut effects = self.fight.cast.get(id).into_iter().flat_map(|who| &who.effects);
        effects.any(|effect| effect.name == spell && effect.conditions.contains(Condition::Concentrating))
    }

    /// Ends concentration on a spell that no one bears any more, so that damage does not test it for nothing.
    pub(super) fn let_concentration_lapse(&mut self) -> Done {
        let fight = &*self.fight;
        let in_use = |caster: &CombatantId| {
            let borne = fight
                .cast
                .iter()
                .flat_map(|who| &who.effects)
                .any(|effect| effect.held && effect.source.as_ref() == Some(caster));
            let striking =
                fight.prompts.iter().filter_map(|prompt| prompt.ask.strike()).any(|strike| strike.attacker == *caster);
            borne || striking || fight.blasts.iter().any(|blast| blast.caster.as_ref() == Some(caster))
        };
        let idle = fight.cast.iter().filter(|who| who.effects.iter().any(|effect| effect.lapses) && !in_use(&who.id));
        idle.map(|who| who.id.clone()).collect::<Vec<_>>().iter().try_for_each(|id| self.end_concentration(id))
    }
}

/// Reads `exhaustion`, `exhausted` or `exhaustion 3`, and gives the level if there is one.
fn exhaustion(name: &str) -> Option<Option<u8>> {
    let word = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (same_name(word, "exhaustion") || same_name(word, "exhausted")).then(|| name[word.len()..].parse().ok())
}
