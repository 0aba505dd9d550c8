//! Conditions and buffs that someone lays on or lifts by hand.

use buckler_fifth::engine::{AbilityId, Effect, Event, Frame, Moment, Origin, Timer};
use buckler_fifth::language::{Definition, Lasting};
use buckler_rules::d20::{Condition, Conditions, Life};

use super::{Done, Play};
use crate::games::fifth::command::{Buffing, ConditionChange};
use crate::games::fifth::limits::{self, MOST_IN_A_LIST, same_name};
use crate::games::fifth::sheet::check_buff;
use crate::table::{CombatantId, Refusal};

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
        let of = self.number(of)?;
        let timer = rounds.map(|turns| Timer { of, turns, at: change.ends });
        self.add_condition(&change.target, &limits::name("add", name)?, timer)
    }

    fn add_condition(&mut self, target: &CombatantId, name: &str, timer: Option<Timer>) -> Done {
        if let Some(level) = exhaustion(name) {
            return self.exhaust(target, level.unwrap_or(self.state.who(target)?.exhaustion + 1));
        }
        if let Ok(life @ (Life::Stable | Life::Dead)) = name.parse() {
            return self.declare(target, life);
        }
        self.must_have_room(target)?;
        let (who, condition) = (self.number(target)?, name.parse::<Condition>().ok());
        let origin = match condition {
            Some(condition) => Origin::from(self.state.rulebook.condition(condition)),
            None => Origin {
                ability: self
                    .state
                    .rulebook_mut()
                    .keep(Definition { then: vec![Lasting::default().into()], ..Definition::named(name) }),
                part: 1,
            },
        };
        if condition == Some(Condition::Concentrating) {
            self.tell_of(target, "is concentrating");
            return self.engine(|engine| engine.concentrate(who, origin.ability, 0, timer.map(|timer| timer.turns)));
        }
        if let Some(condition) =
            condition.filter(|it| self.state.fight().condition_immunities(who, &Event::of(who)).contains(*it))
        {
            self.cx.breaks_rule(format!("{} cannot be {condition}", self.state.name(target)))?;
        }
        self.lay(Frame { origin, bearer: who, ..Frame::default() }, timer)
    }

    /// Lays a condition or a mark, whatever its bearer is immune to, in place of one that was laid in the same way.
    fn lay(&mut self, frame: Frame, timer: Option<Timer>) -> Done {
        let rulebook = &self.state.rulebook;
        let conditions = rulebook.as_condition(frame.origin.ability).into_iter().collect();
        let timer = timer
            .or(rulebook.definition(frame.origin.ability).rounds.map(|rounds| Timer::rounds(frame.bearer, rounds)));
        self.engine(|engine| {
            engine.lift(frame.bearer, false, |old| old.frame.origin == frame.origin);
            engine.lay(Effect { frame, conditions, timer, ..Effect::default() });
        })
    }

    fn must_have_room(&self, target: &CombatantId) -> Done {
        limits::at_most("effects on one combatant", self.state.who(target)?.effects.len() + 1, MOST_IN_A_LIST)
    }

    fn remove_condition(&mut self, target: &CombatantId, name: &str) -> Done {
        let who = self.state.who(target)?;
        if exhaustion(name).is_some() {
            return self.exhaust(target, who.exhaustion.saturating_sub(1));
        }
        if who.is_dead() && name.parse() == Ok(Life::Dead) {
            self.cx.gm_only("raise the dead")?;
            self.state.who_mut(target)?.creature.vitals.settle(Life::Up);
            self.tell_of(target, "lives again");
            return Ok(());
        }
        let (who, condition) = (who.number, name.parse::<Condition>().ok());
        self.engine(|engine| {
            let rulebook = engine.fight.rulebook;
            condition
                .into_iter()
                .for_each(|condition| engine.remove_conditions(who, Conditions::EMPTY.with(condition)));
            engine.lift(who, true, |effect| same_name(rulebook.name(effect.frame.origin), name));
            let spell = engine.fight.creature(who).concentration.map(|held| rulebook.definition(held.ability));
            if spell.is_some_and(|spell| spell.is_called(name)) && !engine.fight.is_borne(who) {
                engine.remove_conditions(who, Conditions::EMPTY.with(Condition::Concentrating));
            }
        })
    }

    fn exhaust(&mut self, target: &CombatantId, level: u8) -> Done {
        let level = level.min(DEADLY_EXHAUSTION);
        let who = self.number(target)?;
        self.tell_of(target, format_args!("has exhaustion {level}"));
        self.engine(|engine| engine.set_exhaustion(who, level))
    }

    fn declare(&mut self, target: &CombatantId, life: Life) -> Done {
        let who = self.number(target)?;
        if life == Life::Dead {
            return self.engine(|engine| engine.kill(who));
        }
        if self.state.who(target)?.vitals.life != Life::Dying {
            self.cx.breaks_rule(format!("{} is not dying", self.state.name(target)))?;
        }
        self.tell_of(target, "is stable");
        self.engine(|engine| {
            engine.end_form(who);
            engine.fight.change(who, |creature| creature.vitals.settle(life));
            engine.let_go(who);
        })
    }

    pub(super) fn buff(&mut self, order: &Buffing) -> Done {
        let (target, giver) = (&order.target, order.by.as_ref().unwrap_or(&order.target));
        self.must_see(target)?;
        self.must_run(giver)?;
        self.must_have_room(target)?;
        limits::maybe("rounds", order.rounds, ROUNDS)?;
        limits::maybe("slot", order.slot, 1..=9)?;
        let ability = self.buffs_ability(order)?;
        let (who, by, definition) =
            (self.number(target)?, self.number(giver)?, self.state.rulebook.definition(ability));
        let (rounds, slot) = (order.rounds.or(definition.rounds), order.slot.unwrap_or(definition.level()));
        // With no one named as its giver, it may be anyone's spell.
        let held = order.concentration.unwrap_or(order.by.is_some() && definition.concentration);
        self.pay(giver, &buckler_fifth::engine::Price { slot: order.slot, ..Default::default() })?;
        let frame = Frame { bearer: who, slot, held, ..self.state.fight().frame(by, ability) };
        let timer = rounds.map(|rounds| Timer::rounds(by, rounds));
        if self.state.rulebook.as_condition(ability).is_some() {
            return self.lay(Frame { held: false, ..frame }, timer);
        }
        self.engine(|engine| {
            if held && !engine.fight.concentrates_on(by, ability) {
                engine.concentrate(by, ability, slot, rounds);
            }
            engine.apply_until(&Frame { origin: Origin { ability, part: 1 }, ..frame }, &Event::of(who), timer);
            if held {
                engine.hold_while_borne(by);
            }
        })
    }

    /// The ability whose first effect a `buff` lays.
    fn buffs_ability(&mut self, order: &Buffing) -> Result<AbilityId, Refusal> {
        let (name, rulebook) = (limits::name("name", &order.name)?, self.state.rulebook_mut());
        let named = rulebook.look_up(&name).ok();
        let Some(adds) = &order.adds else {
            let lasts = |ability: &AbilityId| {
                rulebook.as_condition(*ability).is_some() || !rulebook.definition(*ability).lastings().is_empty()
            };
            return named
                .filter(lasts)
                .ok_or_else(|| Refusal::invalid(format!("{name} is not a built-in buff: say what it `adds`")));
        };
        check_buff(adds)?;
        let usual = named.map_or(Definition::named(name), |ability| rulebook.definition(ability).clone());
        Ok(rulebook.keep(Definition {
            rounds: usual.rounds,
            concentration: usual.concentration,
            ..adds.definition(&usual.name)
        }))
    }
}

/// Reads `exhaustion`, `exhausted` or `exhaustion 3`, and gives the level if there is one.
fn exhaustion(name: &str) -> Option<Option<u8>> {
    let word = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (same_name(word, "exhaustion") || same_name(word, "exhausted")).then(|| name[word.len()..].parse().ok())
}
