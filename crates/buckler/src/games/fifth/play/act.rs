//! Declaring attacks, spells and other actions.

use std::sync::Arc;

use buckler_fifth::engine::{Known, Obstacle, Price, Target, Task, Who};
use buckler_fifth::language::{Definition, Gives, Kind, Takes, same_name};
use buckler_fifth::packs::NotFound;

use super::{Done, Play};
use crate::games::fifth::command::{SavingAttack, Using};
use crate::games::fifth::limits::{self, MOST_IN_A_LIST};
use crate::games::fifth::sheet::checked_action;
use crate::games::fifth::{Action, AttackOrder, Circumstances, Intent, SaveEffect, form, listed};
use crate::table::{CombatantId, Line, MAX_COMBATANTS, PromptId, Refusal, Viewer};

impl Play<'_, '_> {
    pub(super) fn attack(&mut self, orders: &[AttackOrder]) -> Done {
        limits::at_most("attacks in one batch", orders.len(), MOST_IN_A_LIST)?;
        if orders.is_empty() {
            return Err(Refusal::invalid("there are no attacks: pick a target"));
        }
        for (index, order) in orders.iter().enumerate() {
            self.must_run(&order.attacker)?;
            self.must_see(&order.target)?;
            let mut rulebook = self.state.rulebook.as_ref().clone();
            let (known, attacks) =
                (self.state.ordered_ability(&mut rulebook, order)?, self.state.ordered(&mut rulebook, order)?);
            self.state.rulebook = Arc::new(rulebook);
            if !attacks.is_empty() {
                self.order_attacks(index, order, known, attacks)?;
                continue;
            }
            // A breath, ordered once for each target, is one use.
            let same_use = |other: &&AttackOrder| other.attacker == order.attacker && other.action == order.action;
            if !orders[..index].iter().any(|earlier| same_use(&earlier)) {
                let targets: Vec<_> = orders.iter().filter(same_use).map(|order| order.target.clone()).collect();
                let intent = self.intent(&order.attacker, known, None, order.circumstances())?;
                self.use_ability(&order.attacker, intent, &targets, order.reaction, None, index)?;
            }
        }
        Ok(())
    }

    fn order_attacks(&mut self, index: usize, order: &AttackOrder, known: Known, attacks: Vec<Intent>) -> Done {
        let AttackOrder { attacker, target, .. } = order;
        self.must_be_alive(target)?;
        if let Some(hero) = &order.rolled_by {
            self.cx.gm_only("hand a roll to a player")?;
            self.state.hero_called(hero.as_str())?;
        }
        let whole = self.intent(attacker, known, None, order.circumstances())?;
        self.begin(attacker, &whole, order.reaction)?;
        let name = self.definition(&whole).name.clone();
        if order.dice.is_some() && attacks.iter().map(|intent| intent.targets.len()).sum::<usize>() > 1 {
            return Err(Refusal::invalid(format!("{name} makes several attacks: give the dice to each prompt")));
        }
        let text = format!("{} attacks {}: {name}", self.state.name(attacker), self.state.name(target));
        self.tell(Line::plain(text).caused_by(self.cause(index)), &[attacker, target]);
        let mut reminded = Vec::new();
        for (step, intent) in attacks.iter().enumerate() {
            let is_first_of_its_kind = !reminded.contains(&intent.known.ability);
            reminded.push(intent.known.ability);
            let id =
                self.set_going(format!("a{}s{step}", self.cx.place(index)), index, intent, is_first_of_its_kind)?;
            if let Some(work) = id.and_then(|id| self.state.work.get_mut(&id)) {
                (work.rolled_by, work.faces) = (order.rolled_by.clone(), order.dice.clone());
            }
        }
        // The parts of a routine that are not attack rolls have targets of their own.
        let is_rolled = |step: &&String| attacks.iter().any(|intent| self.definition(intent).is_called(step));
        let rest: Vec<_> = self
            .definition(&whole)
            .routines
            .get(order.routine)
            .into_iter()
            .flatten()
            .filter(|it| !is_rolled(it))
            .collect();
        if !rest.is_empty() {
            self.cx.say(Line::plain(format!("{} may also use {}", self.state.name(attacker), listed(&rest))).secret());
        }
        Ok(())
    }

    pub(super) fn saving_attack(&mut self, order: &SavingAttack) -> Done {
        let SavingAttack { ability, dc, half, conditions, repeats, concentration, rounds, slot, .. } = *order;
        let action = checked_action(Action {
            name: order.name.clone().unwrap_or_else(|| format!("{} effect", ability.title())),
            magical: order.magical.unwrap_or(order.caster.is_some()),
            save: Some(SaveEffect {
                dc,
                damage: order.damage.clone(),
                half,
                conditions,
                repeats,
                ..SaveEffect::new(ability)
            }),
            concentration: concentration && order.caster.is_some(),
            rounds,
            slot,
            ..Action::default()
        })?;
        let known = Known { level: slot, ..self.state.rulebook_mut().keep(action.definition()).into() };
        let circumstances = Circumstances::new(order.advantage, order.disadvantage, order.cover);
        if let Some(caster) = &order.caster {
            self.must_run(caster)?;
            let intent = self.intent(caster, known, slot, circumstances)?;
            return self.use_ability(caster, intent, &order.targets, order.reaction, None, 0);
        }
        self.cx.gm_only("spring a hazard")?;
        if dc.is_none() {
            return Err(Refusal::invalid("a hazard has no save DC: give a `dc`"));
        }
        let intent =
            Intent { known, circumstances: circumstances.for_engine(self.state.rulebook_mut()), ..Intent::default() };
        self.perform(None, intent, &order.targets, 0)
    }

    pub(super) fn cast(&mut self, using: &Using) -> Done {
        self.must_run(&using.by)?;
        let (profile, rulebook) = (self.state.who(&using.by)?.profile, self.state.rulebook_mut());
        let mut own = rulebook.profile(profile).abilities.iter().copied();
        let own = own.find(|known| {
            rulebook.definition(known.ability).spell.is_some()
                && rulebook.definition(known.ability).is_called(&using.name)
        });
        let is_unknown = |own: &Known| {
            let definition = rulebook.definition(own.ability);
            *definition == Definition::unknown_spell(&definition.name, definition.level())
        };
        let known =
            match own.filter(|own| !is_unknown(own)).map_or_else(|| rulebook.look_up(&using.name).map(Known::from), Ok)
            {
                Ok(_) if using.effect.is_some() => {
                    return Err(Refusal::invalid(format!("{} is known, and so takes no `effect`", using.name)));
                }
                Ok(known) => known,
                Err(missing) => self.improvise(using, own, &missing)?,
            };
        self.use_as_said(using, known)
    }

    /// A spell that no pack has. A bare name that is near to one of theirs is taken for a slip.
    fn improvise(&mut self, using: &Using, own: Option<Known>, missing: &NotFound) -> Result<Known, Refusal> {
        let is_bare = own.is_none() && using.slot.is_none() && using.effect.is_none() && !using.concentration;
        if is_bare && missing.nearest.is_some() {
            return Err(Refusal::invalid(format!("{missing} To cast it as it is, give a `slot`")));
        }
        let listed = own.map(|own| self.state.rulebook.definition(own.ability));
        let name = listed.map_or_else(|| limits::name("name", &using.name), |listed| Ok(listed.name.clone()))?;
        let level = match listed.map(Definition::level) {
            Some(level @ 1..) => level,
            listed => using.slot.or(listed).unwrap_or(1),
        };
        let mut spell = Definition::unknown_spell(name, level);
        if let Some(effect) = &using.effect {
            let action = checked_action(Action { name: spell.name.clone(), spell: true, ..(**effect).clone() })?;
            spell = Definition { spell: spell.spell, kind: None, ..action.definition() };
        }
        spell.concentration |= using.concentration;
        Ok(Known { ability: self.state.rulebook_mut().keep(spell), ..own.unwrap_or_default() })
    }

    pub(super) fn act(&mut self, using: &Using) -> Done {
        self.must_run(&using.by)?;
        let known = self.state.known(&using.by, &using.name).or_else(|missing| {
            let rulebook = self.state.rulebook_mut();
            let everyones = rulebook
                .look_up(&using.name)
                .ok()
                .filter(|ability| rulebook.definition(*ability).kind() == Kind::Action);
            everyones.map(Known::from).ok_or(missing)
        })?;
        self.use_as_said(using, known)
    }

    fn use_as_said(&mut self, using: &Using, known: Known) -> Done {
        let sustained =
            self.state.fight().sustains(self.number(&using.by)?, known.ability).filter(|slot| using.again && *slot > 0);
        let circumstances = Circumstances::new(using.advantage, using.disadvantage, using.cover);
        let intent = self.intent(&using.by, known, using.slot.or(sustained), circumstances)?;
        let takes_an_amount = self.definition(&intent).pool.as_ref().is_some_and(|pool| pool.any_amount);
        let amount = limits::within("amount", using.amount.filter(|_| takes_an_amount).unwrap_or(1), 1..=u8::MAX)?;
        self.use_ability(
            &using.by,
            Intent { again: using.again, amount, ..intent },
            &using.targets,
            using.reaction,
            using.option.as_deref(),
            0,
        )
    }

    fn definition(&self, intent: &Intent) -> &Definition {
        self.state.rulebook.definition(intent.known.ability)
    }

    /// A use with this slot, or else with the lowest that is left.
    fn intent(
        &mut self,
        actor: &CombatantId,
        known: Known,
        slot: Option<u8>,
        said: Circumstances,
    ) -> Result<Intent, Refusal> {
        let (by, definition) = (self.number(actor)?, self.state.rulebook.definition(known.ability));
        let lowest = definition.level();
        let slot = match slot {
            _ if lowest == 0 && (known.level.is_none() || definition.spell.is_some()) => 0,
            Some(slot) if !(lowest.max(1)..=9).contains(&slot) => {
                return Err(Refusal::invalid(format!(
                    "{} takes a slot of level {} to 9",
                    definition.name,
                    lowest.max(1)
                )));
            }
            Some(slot) => slot,
            None => self.state.fight().usual_slot(by, known),
        };
        Ok(Intent {
            by,
            known,
            slot,
            amount: 1,
            circumstances: said.for_engine(self.state.rulebook_mut()),
            ..Intent::default()
        })
    }

    fn use_ability(
        &mut self,
        actor: &CombatantId,
        intent: Intent,
        targets: &[CombatantId],
        as_reaction: bool,
        option: Option<&str>,
        index: usize,
    ) -> Done {
        if intent.again {
            self.appear(actor)?;
            self.note_taken(actor, &intent)?;
        } else {
            self.begin(actor, &intent, as_reaction)?;
        }
        let mut intent = self.stood_for(actor, intent)?;
        self.state.must_have_figures_for(actor, self.definition(&intent))?;
        self.take_option(&mut intent, option)?;
        if self.state.lacks_modifier_for(actor, self.definition(&intent)) {
            let text = format!("{} adds no spellcasting modifier", self.definition(&intent).name);
            self.tell(Line::plain(text).detail("the sheet has no spell save DC to work it out from"), &[actor]);
        }
        self.perform(Some(actor), intent, targets, index)
    }

    /// A legendary action may stand for one of the monster's others, or for a spell.
    fn stood_for(&mut self, actor: &CombatantId, intent: Intent) -> Result<Intent, Refusal> {
        let definition = self.definition(&intent);
        match definition.routines.first().map(Vec::as_slice).filter(|_| definition.then.is_empty()) {
            Some([only]) => {
                let known = self.state.known(actor, only)?;
                Ok(Intent {
                    known,
                    slot: known.level.unwrap_or(0).max(self.state.rulebook.definition(known.ability).level()),
                    ..intent
                })
            }
            Some([_, _, ..]) => Err(Refusal::invalid(format!(
                "{} takes several actions: send its attacks with `attack`, and each of the others by itself",
                definition.name
            ))),
            _ => Ok(intent),
        }
    }

    /// Finds the one of its `options` that is meant, or the monster whose form it gives.
    fn take_option(&mut self, intent: &mut Intent, option: Option<&str>) -> Done {
        let definition = self.definition(intent);
        if let Some(form) = form::form_of(definition) {
            let own = self.state.numbered(intent.by).and_then(|user| self.state.filed(user.own_profile()));
            let own = own.map(|own| Arc::clone(&own.sheet));
            let beast = form::shaped(&form, option, own.as_deref(), self.state.rulebook_mut())?;
            intent.form = self.state.file(beast.sheet, beast.stat_block, beast.hp)?;
        } else if let Some(option) = option.filter(|_| !definition.options.is_empty()) {
            let missing = || {
                limits::none_called(&definition.name, "option", option, definition.options.iter().map(String::as_str))
            };
            intent.option =
                definition.options.iter().position(|known| same_name(known, option)).ok_or_else(missing)? as u8;
        }
        Ok(())
    }

    /// A hidden monster shows itself by acting.
    fn appear(&mut self, actor: &CombatantId) -> Done {
        if self.state.who(actor)?.hidden {
            self.state.who_mut(actor)?.creature.hidden = false;
            self.tell_of(actor, "appears");
        }
        Ok(())
    }

    /// Checks that someone may take an action now, and pays for it.
    fn begin(&mut self, actor: &CombatantId, intent: &Intent, as_reaction: bool) -> Done {
        let (who, fight, definition) = (self.state.who(actor)?, self.state.fight(), self.definition(intent));
        let mut price = fight.price(intent.known, intent.slot, intent.amount);
        price.reaction |= as_reaction;
        let acting = self.state.acting();
        let in_turn = self.state.scene.round == 0
            || acting.contains(actor)
            || who.owner.as_ref().is_some_and(|owner| acting.contains(owner));
        let is_out_of_turn =
            !in_turn && !price.reaction && definition.takes != Takes::Nothing && definition.legendary == 0;
        let condition = who.conditions().iter().find(|condition| condition.incapacitates());
        let is_unable = if price.reaction { fight.is_incapacitated(who.number) } else { !fight.can_act(who.number) };
        let state = condition.map_or(if who.is_dead() { "dead" } else { "held back" }, |condition| condition.name());
        let takes = definition.again.as_ref().filter(|_| intent.again).map_or(definition.takes, |again| again.takes);
        let takes_its_action = takes == Takes::Action && !price.reaction && definition.legendary == 0;
        let takes_both = match takes {
            Takes::BonusAction => who.taken.action,
            _ => takes_its_action && who.has_used_bonus_action(),
        };
        let broken = [
            (takes == Takes::BonusAction && fight.is_given(who.number, Gives::NoBonusAction))
                .then(|| format!("{} can take no bonus action now", who.name)),
            (takes_both && fight.is_given(who.number, Gives::ActionOrBonusAction))
                .then(|| format!("{} can take an action or a bonus action this turn, not both", who.name)),
            is_unable.then(|| format!("{} is {state}, and cannot act", who.name)),
            (!fight.can_use(who.number, intent.known.ability)).then(|| format!("{} cannot cast spells now", who.name)),
            (takes_its_action && !fight.allowance(who.number).has_action)
                .then(|| format!("{} has lost their action this turn", who.name)),
            is_out_of_turn.then(|| format!("it is not {}'s turn; only a reaction can come now", who.name)),
        ];
        broken.into_iter().flatten().try_for_each(|reason| self.cx.breaks_rule(reason))?;
        self.pay(actor, &price)?;
        if !price.reaction {
            self.note_taken(actor, intent)?;
        }
        self.appear(actor)
    }

    fn note_taken(&mut self, actor: &CombatantId, intent: &Intent) -> Done {
        if !self.state.acting().contains(actor) {
            return Ok(());
        }
        let definition = self.definition(intent);
        let takes = definition.again.as_ref().filter(|_| intent.again).map_or(definition.takes, |again| again.takes);
        let is_an_attack = definition.spell.is_none() && definition.attack().is_some();
        if takes == Takes::BonusAction {
            self.engine(|engine| engine.fight.spend_bonus_action(intent.by))?;
        }
        let is_counted =
            || self.state.is_hero(actor) || self.state.fight().is_given(intent.by, Gives::ActionOrBonusAction);
        if takes == Takes::Action && is_counted() {
            let taken = &mut self.state.who_mut(actor)?.taken;
            (taken.action, taken.attacks) = (true, taken.attacks.saturating_add(is_an_attack.into()));
        }
        Ok(())
    }

    pub(super) fn pay(&mut self, id: &CombatantId, price: &Price) -> Done {
        if *price == Price::default() {
            return Ok(());
        }
        let (who, name, fight) = (self.number(id)?, self.state.name(id), self.state.fight());
        let reason = |obstacle| match obstacle {
            Obstacle::NoReaction if fight.creature(who).reaction_used => {
                format!("{name} has used their reaction this round")
            }
            Obstacle::NoReaction => format!("{name} can take no reaction"),
            Obstacle::NoSlot(level) => format!("{name} has no level {level} slot left"),
            Obstacle::Spent(pool) => {
                format!(
                    "{name} has {} left of {}",
                    fight.left(who, pool),
                    fight.profile(who).pools.get(pool).map_or("it", |it| &it.name)
                )
            }
        };
        let broken: Vec<_> = fight.obstacles(who, price).map(reason).collect();
        broken.into_iter().try_for_each(|reason| self.cx.breaks_rule(reason))?;
        self.engine(|engine| engine.fight.pay(who, price))
    }

    fn must_be_alive(&self, target: &CombatantId) -> Done {
        match self.state.who(target)? {
            who if who.is_dead() => Err(Refusal::rule(format!("{} is already dead", who.name))),
            _ => Ok(()),
        }
    }

    /// Aims an ability that has been paid for, and sets it going.
    fn perform(
        &mut self,
        actor: Option<&CombatantId>,
        mut intent: Intent,
        targets: &[CombatantId],
        index: usize,
    ) -> Done {
        let targets = self.spread(&intent, targets)?;
        if self.definition(&intent).attack().is_some() {
            targets.iter().try_for_each(|target| self.must_be_alive(target))?;
        }
        for (position, target) in targets.iter().enumerate() {
            intent.targets.push(Target { who: self.number(target)?, place: self.cx.place(position) as u16 });
        }
        self.announce(actor, &intent, &targets, index);
        // A single attack has the id that it would have had as an order, so that a fix from one to the other keeps its die.
        self.set_going(format!("a{index}s0"), index, &intent, true).map(drop)
    }

    /// Gives the id of the work, unless the ability is played by hand. `remind` says what it leaves to the table.
    fn set_going(
        &mut self,
        purpose: String,
        index: usize,
        intent: &Intent,
        remind: bool,
    ) -> Result<Option<PromptId>, Refusal> {
        let task = self.engine(|engine| {
            intent.state_facts(engine.fight);
            let definition = engine.fight.rulebook.definition(intent.known.ability);
            let is_by_hand = engine.fight.creature(intent.by).reminders.contains(&intent.known.ability);
            let words = if is_by_hand { Some(definition.summary()) } else { definition.by_hand.clone() };
            words
                .iter()
                .filter(|_| remind && intent.by != Who::NOBODY)
                .for_each(|words| engine.driver.remind(intent.by, &definition.name, words));
            Some(Task::Use(engine.declare(&intent.declaration()))).filter(|_| !is_by_hand)
        })?;
        Ok(task.map(|task| self.start(purpose, Some(self.cause(index)), task)))
    }

    /// Checks the targets, and gives one for each ray.
    fn spread(&mut self, intent: &Intent, targets: &[CombatantId]) -> Result<Vec<CombatantId>, Refusal> {
        limits::at_most("targets", targets.len(), MAX_COMBATANTS)?;
        targets.iter().try_for_each(|target| self.must_see(target))?;
        let definition = self.definition(intent);
        if targets.is_empty() && definition.needs_a_target() {
            return Err(Refusal::invalid(format!("{} needs a target", definition.name)));
        }
        let count = |amount: &Option<_>| {
            self.state.count(&self.state.rulebook, intent.by, intent.known, intent.slot, amount.as_ref())
        };
        let (rays, most) = (count(&definition.rays), count(&definition.targets));
        if let Some(most) = rays.or(most).filter(|most| targets.len() > *most) {
            self.cx.breaks_rule(format!(
                "{} can have at most {most} of those {} targets",
                definition.name.clone(),
                targets.len()
            ))?;
        }
        if let Some(rays) = rays {
            return Ok(targets.iter().cycle().take(targets.len().max(rays)).cloned().collect());
        }
        match targets.iter().enumerate().find(|(place, target)| targets[..*place].contains(target)) {
            Some((_, twice)) => Err(Refusal::invalid(format!("{} is among the targets twice", self.state.name(twice)))),
            None => Ok(targets.to_vec()),
        }
    }

    fn announce(&mut self, actor: Option<&CombatantId>, intent: &Intent, targets: &[CombatantId], index: usize) {
        let action = self.definition(intent);
        let borrowed = action.edition.filter(|own| *own != self.state.scene.edition);
        let borrowed = borrowed.map(|edition| format!(" ({edition} rules)")).unwrap_or_default();
        let sentence = |viewer: &Viewer| {
            let seen = targets.iter().filter(|id| *viewer == Viewer::Gm || !self.state.is_hidden(id));
            let mut names: Vec<_> = seen.map(|id| self.state.name(id)).collect();
            names.dedup();
            let on = if names.is_empty() { String::new() } else { format!(" on {}", listed(&names)) };
            match actor {
                Some(actor) => format!(
                    "{} {} {}{borrowed}{on}",
                    self.state.name(actor),
                    if action.spell.is_some() { "casts" } else { "uses" },
                    action.name
                ),
                None => format!("{}{on}", action.name),
            }
        };
        let line =
            Line::plain(sentence(&Viewer::Gm)).for_players(sentence(&Viewer::SCREEN), "").caused_by(self.cause(index));
        self.tell(line, actor.as_slice());
    }
}
