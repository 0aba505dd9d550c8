//! Declaring attacks, spells and other actions.

use std::sync::Arc;

use buckler_rules::d20::Condition;

use super::{Done, Play, listed};
use crate::games::fifth::command::{SavingAttack, Using};
use crate::games::fifth::effect::Timer;
use crate::games::fifth::limits::MOST_IN_A_LIST;
use crate::games::fifth::prompt::{Ask, D20, Strike, Test};
use crate::games::fifth::{Action, AttackOrder, Circumstances, Effect, SaveEffect, Sheet, Takes, limits};
use crate::table::{CombatantId, Line, Refusal, Viewer};

impl Play<'_, '_> {
    pub(super) fn attack(&mut self, orders: &[AttackOrder]) -> Done {
        limits::at_most("attacks in one batch", orders.len(), MOST_IN_A_LIST)?;
        if orders.is_empty() {
            return Err(Refusal::invalid("there are no attacks: pick a target"));
        }
        let mut declared = Vec::new();
        for (index, order) in orders.iter().enumerate() {
            self.must_run(&order.attacker)?;
            let action = self.fight.ordered_action(order)?;
            let strikes = self.fight.strikes(order, &action)?;
            if strikes.is_empty() {
                // A breath, ordered once for each target, is one use.
                let same_use = |other: &&AttackOrder| other.attacker == order.attacker && other.action == order.action;
                if !orders[..index].iter().any(|earlier| same_use(&earlier)) {
                    let targets: Vec<_> = orders.iter().filter(same_use).map(|order| order.target.clone()).collect();
                    self.begin(&order.attacker, &action, order.reaction)?;
                    let action = self.stood_for(&order.attacker, action)?;
                    self.perform(Some(&order.attacker), action, &targets, order.circumstances(), index)?;
                }
                continue;
            }
            self.must_be_able_to_aim_at(&order.target)?;
            if let Some(hero) = &order.rolled_by {
                self.cx.gm_only("hand a roll to a player")?;
                self.fight.hero_called(hero.as_str())?;
            }
            self.begin(&order.attacker, &action, order.reaction)?;
            if order.dice.is_some() && strikes.len() > 1 {
                return Err(Refusal::invalid(format!(
                    "{} makes several attacks: give the dice to each prompt",
                    action.name
                )));
            }
            for (step, strike) in strikes.into_iter().enumerate() {
                self.open_strike(index, step, strike, order.dice.as_deref())?;
            }
            self.remind_of_the_rest(order, &action);
            declared.push((index, action.name));
        }
        for (index, action) in declared {
            let AttackOrder { attacker, target, .. } = &orders[index];
            let text = format!("{} attacks {}: {action}", self.fight.name(attacker), self.fight.name(target));
            self.tell(Line::plain(text).caused_by(self.cause(index)), &[attacker, target]);
        }
        Ok(())
    }

    pub(super) fn saving_attack(&mut self, order: &SavingAttack) -> Done {
        let SavingAttack { ability, dc, half, conditions, repeats, concentration, rounds, slot, .. } = *order;
        let action = Action {
            name: order.name.clone().unwrap_or_else(|| format!("{} effect", ability.title())),
            magical: order.magical.unwrap_or(order.caster.is_some()),
            save: Some(SaveEffect {
                ability,
                dc,
                damage: order.damage.clone(),
                half,
                full: false,
                conditions,
                until: None,
                repeats,
            }),
            concentration: concentration && order.caster.is_some(),
            rounds,
            slot,
            ..Action::default()
        }
        .checked()?;
        match &order.caster {
            Some(caster) => self.begin(caster, &action, order.reaction)?,
            None => self.cx.gm_only("spring a hazard")?,
        }
        let circumstances = Circumstances::new(order.advantage, order.disadvantage, order.cover);
        self.perform(order.caster.as_ref(), action, &order.targets, circumstances, 0)
    }

    pub(super) fn cast(&mut self, using: &Using) -> Done {
        self.must_run(&using.by)?;
        let (who, sheet) = (self.fight.who(&using.by)?, self.fight.sheet(&using.by)?);
        let cast_at = |slot| sheet.cast(self.fight.scene.edition, &using.name, slot);
        let lowest_left = cast_at(None)?.slot.and_then(|level| who.slot_for(sheet, level));
        let action = cast_at(using.slot.or(lowest_left.filter(|_| !using.again)))?;
        self.use_action(using, action)
    }

    pub(super) fn act(&mut self, using: &Using) -> Done {
        self.must_run(&using.by)?;
        self.use_action(using, self.fight.action_of(&using.by, &using.name)?)
    }

    fn use_action(&mut self, using: &Using, action: Action) -> Done {
        if using.again {
            self.appear(&using.by)?;
        } else {
            self.begin(&using.by, &action, using.reaction)?;
        }
        let action = self.stood_for(&using.by, action)?;
        let circumstances = Circumstances::new(using.advantage, using.disadvantage, using.cover);
        self.perform(Some(&using.by), action, &using.targets, circumstances, 0)
    }

    /// A legendary action may stand for one of the monster's others, or for a spell.
    fn stood_for(&mut self, actor: &CombatantId, action: Action) -> Result<Action, Refusal> {
        match action.routines.first().map(Vec::as_slice).filter(|_| !action.has_effect()) {
            Some([only]) => {
                let meant = self.fight.action_of(actor, only)?;
                if meant.concentration {
                    self.concentrate(actor, &meant.name, meant.rounds, meant.only_holds())?;
                }
                Ok(meant)
            }
            Some([_, _, ..]) => Err(Refusal::invalid(format!(
                "{} takes several actions: send its attacks with `attack`, and each of the others by itself",
                action.name
            ))),
            _ => Ok(action),
        }
    }

    /// The parts of a routine that are not attack rolls have targets of their own.
    fn remind_of_the_rest(&mut self, order: &AttackOrder, action: &Action) {
        let is_rolled = |step: &&String| self.fight.action_of(&order.attacker, step).is_ok_and(|it| it.bonus.is_some());
        let rest: Vec<_> =
            action.routines.get(order.routine).into_iter().flatten().filter(|it| !is_rolled(it)).collect();
        if !rest.is_empty() {
            let text = format!("{} may also use {}", self.fight.name(&order.attacker), listed(&rest));
            self.cx.say(Line::plain(text).secret());
        }
    }

    /// A hidden monster shows itself by acting.
    fn appear(&mut self, actor: &CombatantId) -> Done {
        if self.fight.who(actor)?.hidden {
            self.fight.who_mut(actor)?.hidden = false;
            self.tell_of(actor, "appears");
        }
        Ok(())
    }

    /// Checks that someone may take an action now, and pays for it.
    fn begin(&mut self, actor: &CombatantId, action: &Action, as_reaction: bool) -> Done {
        self.must_run(actor)?;
        let who = self.fight.who(actor)?.clone();
        if let Some(state) = who.cannot_act() {
            self.cx.breaks_rule(format!("{} is {state}, and cannot act", who.name))?;
        }
        let acting = self.fight.acting();
        let in_turn = self.fight.scene.round == 0
            || acting.contains(actor)
            || who.owner.as_ref().is_some_and(|owner| acting.contains(owner));
        if as_reaction || action.takes == Takes::Reaction {
            self.use_reaction(actor)?;
        } else if !in_turn && action.takes != Takes::Nothing && action.legendary == 0 {
            self.cx.breaks_rule(format!("it is not {}'s turn; only a reaction can come now", who.name))?;
        }
        self.spend(actor, action.pool(), 1)?;
        self.spend(actor, Sheet::LEGENDARY_ACTIONS, action.legendary)?;
        action.slot.map_or(Ok(()), |level| self.spend_slot(actor, level))?;
        self.appear(actor)?;
        if action.concentration {
            self.concentrate(actor, &action.name, action.rounds, action.only_holds())?;
        }
        Ok(())
    }

    pub(super) fn use_reaction(&mut self, id: &CombatantId) -> Done {
        if std::mem::replace(&mut self.fight.who_mut(id)?.reaction_used, true) {
            self.cx.breaks_rule(format!("{} has used their reaction this round", self.fight.name(id)))?;
        }
        Ok(())
    }

    pub(super) fn spend_slot(&mut self, id: &CombatantId, level: u8) -> Done {
        if self.fight.who(id)?.slot_for(self.fight.sheet(id)?, level) != Some(level) {
            return self.cx.breaks_rule(format!("{} has no level {level} slot left", self.fight.name(id)));
        }
        self.spend(id, &Sheet::slot_name(level), 1)
    }

    pub(super) fn concentrate(&mut self, id: &CombatantId, spell: &str, rounds: Option<u32>, lapses: bool) -> Done {
        self.end_concentration(id)?;
        let timer = rounds.map(|rounds| Timer::rounds(id, rounds));
        self.lay_on(id, Effect { name: spell.into(), timer, lapses, ..Effect::condition(Condition::Concentrating) })
    }

    fn must_be_able_to_aim_at(&self, target: &CombatantId) -> Done {
        self.must_see(target)?;
        match self.fight.who(target)? {
            who if who.is_dead() => Err(Refusal::rule(format!("{} is already dead", who.name))),
            _ => Ok(()),
        }
    }

    /// Sets an action going that has been paid for.
    fn perform(
        &mut self,
        actor: Option<&CombatantId>,
        action: Action,
        targets: &[CombatantId],
        circumstances: Circumstances,
        index: usize,
    ) -> Done {
        let targets = self.spread(&action, targets)?;
        self.announce(actor, &action, &targets, index);
        actor.map_or(Ok(()), |actor| self.gain_buff(actor, &action))?;
        let action = Arc::new(action);
        let Some(attacker) = actor.filter(|_| action.bonus.is_some()) else {
            return self.start_blast(actor, action, &targets, circumstances);
        };
        for (ray, target) in targets.into_iter().enumerate() {
            self.must_be_able_to_aim_at(&target)?;
            let strike = Strike {
                attacker: attacker.clone(),
                target,
                action: Arc::clone(&action),
                circumstances,
                rolled_by: None,
            };
            self.open_strike(ray, 0, strike, None)?;
        }
        Ok(())
    }

    /// Checks the targets, and gives one for each ray.
    fn spread(&mut self, action: &Action, targets: &[CombatantId]) -> Result<Vec<CombatantId>, Refusal> {
        limits::at_most("targets", targets.len(), crate::table::MAX_COMBATANTS)?;
        targets.iter().try_for_each(|target| self.must_see(target))?;
        if targets.is_empty() && action.has_effect() && !action.concentration {
            return Err(Refusal::invalid(format!("{} needs a target", action.name)));
        }
        if let Some(most) = action.rays.or(action.targets).filter(|most| targets.len() > usize::from(*most)) {
            self.cx.breaks_rule(format!(
                "{} can have at most {most} of those {} targets",
                action.name,
                targets.len()
            ))?;
        }
        if let Some(rays) = action.rays {
            return Ok(targets.iter().cycle().take(targets.len().max(rays.into())).cloned().collect());
        }
        match targets.iter().enumerate().find(|(place, target)| targets[..*place].contains(target)) {
            Some((_, twice)) => Err(Refusal::invalid(format!("{} is among the targets twice", self.fight.name(twice)))),
            None => Ok(targets.to_vec()),
        }
    }

    fn announce(&mut self, actor: Option<&CombatantId>, action: &Action, targets: &[CombatantId], index: usize) {
        let sentence = |viewer: &Viewer| {
            let seen = targets.iter().filter(|id| *viewer == Viewer::Gm || !self.fight.is_hidden(id));
            let mut names: Vec<_> = seen.map(|id| self.fight.name(id)).collect();
            names.dedup();
            let on = if names.is_empty() { String::new() } else { format!(" on {}", listed(&names)) };
            match actor {
                Some(actor) => format!(
                    "{} {} {}{on}",
                    self.fight.name(actor),
                    if action.spell { "casts" } else { "uses" },
                    action.name
                ),
                None => format!("{}{on}", action.name),
            }
        };
        let line =
            Line::plain(sentence(&Viewer::Gm)).for_players(sentence(&Viewer::SCREEN), "").caused_by(self.cause(index));
        self.tell(line, actor.as_slice());
    }

    fn open_strike(&mut self, index: usize, step: usize, strike: Strike, dice: Option<&[u32]>) -> Done {
        let mut d20 = D20::from(Test::Strike(strike));
        if dice.is_some() {
            d20.early = Some(self.throw_dice(&d20, dice)?);
        }
        self.open(self.id_for(format_args!("a{}s{step}", self.cx.place(index))), self.cause(index), Ask::D20(d20))
    }
}
