//! Converts a fight of format 1, half-answered prompts included.

use std::sync::Arc;

use buckler_fifth::engine::{
    AbilityId, Added, Area, Attack, Concentration, Creature, D20, Effect, Event, Faces, Frame, How, Offer, Origin,
    Outcome, Purpose, Response, Rulebook, Run, Saving, Target, Task, Test, Thrown, Timer, Unrolled, Use, Waiting, Who,
};
use buckler_fifth::language::{
    Amount, Change, Definition, Does, Lasting, Predicate, SaveStep, Step, Trigger, Verb, Window,
};
use buckler_fifth::sheet::{Action, Buff, Sheet};
use buckler_rules::d20::{Condition, RuleSet, SaveOutcome};

use super::format1::{self as old, Ask};
use crate::games::fifth::work::{self, Held, Job, Work};
use crate::games::fifth::{Circumstances, Combatant, Standing, State};
use crate::table::{CombatantId, PromptId};

pub fn convert(fight: &old::Fight) -> State {
    let scene = fight.scene.clone();
    let mut upgrade = Upgrade {
        state: State::empty(scene.clone(), Rulebook::new(scene.edition, scene.rules, scene.settings)),
        old: fight,
    };
    upgrade.state.prepared = fight.prepared.clone();
    upgrade.state.scene.numbers = fight.sheets.len() as u16;
    fight.cast.iter().for_each(|who| upgrade.combatant(who));
    fight.cast.iter().for_each(|who| who.effects.iter().for_each(|effect| upgrade.effect(who, effect)));
    fight.prompts.iter().for_each(|prompt| upgrade.prompt(prompt));
    upgrade.keep_ids();
    upgrade.state
}

struct Upgrade<'a> {
    state: State,
    old: &'a old::Fight,
}

impl Upgrade<'_> {
    fn who<'a>(&self, id: impl Into<Option<&'a CombatantId>>) -> Who {
        id.into().and_then(|id| self.old.sheets.position(id)).map_or(Who::NOBODY, |place| Who(place as u16 + 1))
    }

    fn keep(&mut self, definition: Definition) -> AbilityId {
        self.state.rulebook_mut().keep(definition)
    }

    fn combatant(&mut self, was: &old::Combatant) {
        let Some(old::Filed { sheet, stat_block, .. }) = self.old.sheets.get(&was.id) else { return };
        // Only an edited export names a feature that there is none of.
        let file = |sheet: Arc<Sheet>, state: &mut State| state.file(sheet, stat_block.clone(), was.vitals.max_hp);
        let bare = || Arc::new(Sheet { features: Default::default(), riders: Vec::new(), ..Sheet::clone(sheet) });
        let Ok(profile) = file(Arc::clone(sheet), &mut self.state).or_else(|_| file(bare(), &mut self.state)) else {
            return;
        };
        let (rulebook, mut creature) = (&self.state.rulebook, Creature::new(was.side, profile, 1));
        (creature.vitals, creature.hidden, creature.exhaustion) = (was.vitals, was.hidden, was.exhaustion);
        (creature.reaction_used, creature.rules) = (was.reaction_used, sheet.rules);
        creature.has_player |= was.owner.is_some();
        for (name, spent) in &was.spent {
            rulebook.profile(profile).pool(name).into_iter().for_each(|pool| creature.set_spent(pool, *spent));
        }
        creature.used =
            was.riders_used.iter().filter_map(|name| Some(rulebook.known(profile, name)?.ability)).collect();
        let mut who = Combatant::new(was.id.clone(), self.who(&was.id), was.name.clone(), creature);
        (who.group, who.owner, who.initiative) = (was.group.clone(), was.owner.clone(), was.initiative);
        (who.portent, who.counters) = (was.portent.clone(), was.counters.clone());
        // What stops it was never stored, so the GM is reminded of it, as before.
        if sheet.regeneration > 0 {
            who.standing.insert("regeneration".into(), Standing::Remind);
            who.note_reminders(rulebook);
        }
        self.state.combatants.put(who);
    }

    fn effect(&mut self, bearer: &old::Combatant, was: &old::Effect) {
        let timer = was.timer.as_ref().map(|timer| Timer { of: self.who(&timer.of), turns: timer.turns, at: timer.at });
        if was.conditions.contains(Condition::Concentrating) {
            let ability = self
                .ability_in_flight(&bearer.id, &was.name)
                .unwrap_or_else(|| self.keep(Definition::named(&was.name)));
            let lapses = was.lapses && self.ability_in_flight(&bearer.id, &was.name).is_none();
            let held = Concentration { ability, timer, lapses, ..Concentration::default() };
            return self
                .state
                .combatants
                .get_mut(&bearer.id)
                .into_iter()
                .for_each(|who| who.creature.concentration = Some(held));
        }
        let has = |condition| was.conditions.contains(condition);
        let wakes = has(Condition::Unconscious) || has(Condition::Charmed) && has(Condition::Incapacitated);
        let mut lasting = Lasting {
            conditions: was.conditions,
            repeats: was.repeat.as_ref().map(|repeat| repeat.ability),
            ends_on_damage: was.source.is_some() && (was.fragile || wakes),
            ..was.buff.lasting()
        };
        lasting
            .modifiers
            .iter_mut()
            .filter(|_| was.melee_only)
            .for_each(|modifier| modifier.only_if.push(Predicate::Melee));
        let magical = was.repeat.as_ref().is_some_and(|repeat| repeat.magical);
        let ability = self.keep(Definition { magical, then: vec![lasting.into()], ..was.buff.definition(&was.name) });
        let frame = Frame {
            origin: Origin { ability, part: 1 },
            bearer: self.who(&bearer.id),
            caster: self.who(was.source.as_ref()),
            dc: was.repeat.as_ref().map(|repeat| repeat.dc),
            held: was.held,
            ..Frame::default()
        };
        let effect = Effect { frame, conditions: was.conditions, timer, ..Effect::default() };
        self.state.combatants.get_mut(&bearer.id).into_iter().for_each(|who| who.creature.effects.push(effect));
    }

    /// The ability of an action that has been taken. Its user already has its buff.
    fn ability(&mut self, action: &Action) -> AbilityId {
        self.keep(Action { buff: None, ..action.clone() }.definition())
    }

    fn ability_in_flight(&mut self, caster: &CombatantId, name: &str) -> Option<AbilityId> {
        let blasts =
            self.old.blasts.iter().filter(|blast| blast.caster.as_ref() == Some(caster)).map(|blast| &blast.action);
        let strikes =
            self.old.prompts.iter().filter_map(|prompt| strike_of(&prompt.ask)).filter(|it| it.attacker == *caster);
        let action = blasts.chain(strikes.map(|strike| &strike.action)).find(|action| action.name == name)?;
        Some(self.ability(action))
    }

    fn circumstances(&self, said: &old::Circumstances) -> Circumstances {
        let old::Circumstances { advantage, disadvantage, cover, within_5ft, long_range, pack_tactics } = *said;
        Circumstances { advantage, disadvantage, cover, within_5ft, long_range, pack_tactics }
    }

    fn prompt(&mut self, old::Prompt { id, cause, ask }: &old::Prompt) {
        let mut work = Work::new(
            blast_of(ask).map_or(id, |(blast, _)| blast).clone(),
            Some(*cause),
            Job::Ask(work::Ask::Initiative("".into())),
        );
        if self.state.work.get(&work.id).is_some() {
            return;
        }
        let job = match (ask, d20_of(ask).map(|d20| &d20.test), throw_of(ask)) {
            (Ask::Contest { hero, modifier, against, label }, ..) => Some(Job::Ask(work::Ask::Contest {
                hero: hero.clone(),
                modifier: *modifier,
                against: *against,
                label: label.clone(),
            })),
            (Ask::Free { hero, label, dice, dc }, ..) => Some(Job::Ask(work::Ask::Free {
                hero: hero.clone(),
                label: label.clone(),
                dice: dice.clone(),
                dc: *dc,
            })),
            (Ask::Initiative(hero), ..) => Some(Job::Ask(work::Ask::Initiative(hero.clone()))),
            (Ask::Foretell(hero), ..) => Some(Job::Ask(work::Ask::Foretell(hero.clone()))),
            _ if blast_of(ask).is_some() => {
                self.old.blasts.get(&work.id).and_then(|blast| self.blast(blast)).map(Job::from)
            }
            (_, Some(old::Test::DeathSave(hero)), _) => {
                Some(self.roll(Saving::against_death(self.who(hero)), ask).into())
            }
            (_, Some(old::Test::Check { hero, bonus, passive, label, circumstances }), _) => {
                work.label = Some(label.clone());
                let said = self.circumstances(circumstances).for_engine(self.state.rulebook_mut());
                let (d20, event) = (
                    D20::new(Test::Passive { bonus: *bonus, passive: *passive }, said),
                    Event { target: self.who(hero), ..Event::default() },
                );
                Some(self.roll(Saving { d20, event, response: Response::default() }, ask).into())
            }
            (_, _, Some(throw)) => self.throw(throw, ask).map(Job::from),
            _ => strike_of(ask).and_then(|strike| {
                work.rolled_by.clone_from(&strike.rolled_by);
                self.strike(strike, ask).map(Job::from)
            }),
        };
        job.into_iter().for_each(|job| self.state.work.put(Work { job, ..work.clone() }));
    }

    fn frame(&self, caster: Who, ability: AbilityId) -> Frame {
        let fight = self.state.fight();
        Frame { held: fight.concentrates_on(caster, ability), ..fight.frame(caster, ability) }
    }

    fn strike(&mut self, strike: &old::Strike, ask: &Ask) -> Option<Task> {
        let (ability, target) = (self.ability(&strike.action), Target::from(self.who(&strike.target)));
        let (frame, said) =
            (self.frame(self.who(&strike.attacker), ability), self.circumstances(&strike.circumstances));
        let circumstances = said.for_engine(self.state.rulebook_mut());
        let mut attack = Attack::new(
            &self.state.fight(),
            self.state.rulebook.definition(ability).attack()?,
            &frame,
            target,
            circumstances,
        );
        attack.were_up[1] |= matches!(ask, Ask::Confirm(_));
        self.progress(ask, &mut attack.d20, &attack.event, &mut attack.response);
        if let Ask::Hit { hit, .. } = ask {
            soften(&hit.softeners, &mut attack.response);
            for (name, dice) in &hit.riders {
                self.grant(name, Window::DamageRoll, Change::Damage(dice.clone().into()), &mut attack.response);
                self.spend(frame.caster, name, &mut attack.response);
            }
            attack = attack.having_hit(hit.critical);
        }
        Some(under_way(frame, &[target], 0, Waiting::Attacks(vec![attack])))
    }

    fn blast(&mut self, blast: &old::Blast) -> Option<Task> {
        let ability = self.ability(&blast.action);
        let targets: Vec<_> =
            (0..).zip(&blast.targets).map(|(place, caught)| Target { who: self.who(&caught.id), place }).collect();
        let (frame, steps) = (
            self.frame(self.who(blast.caster.as_ref()), ability),
            self.state.rulebook.definition(ability).then.clone(),
        );
        let step = steps.iter().position(|step| matches!(step.does, Does::Save(_))).unwrap_or(0);
        let mut area = Area::new(
            &self.state.fight(),
            &steps.get(step)?.does,
            &frame,
            &targets,
            Default::default(),
            &Event::default(),
        );
        area.rolled = blast.rolled;
        for (place, (caught, was)) in area.caught.iter_mut().zip(&blast.targets).enumerate() {
            let mut asks = self.old.prompts.iter().map(|prompt| &prompt.ask);
            let save = asks.find_map(|ask| {
                throw_of(ask).zip(Some(ask)).filter(|_| blast_of(ask) == Some((&blast.id, Some(place))))
            });
            match (save, &mut caught.d20, was.outcome.filter(|_| !was.done)) {
                (Some((throw, ask)), Some(d20), outcome) => {
                    d20.circumstances = self.circumstances(&throw.circumstances).for_engine(self.state.rulebook_mut());
                    self.progress(ask, d20, &caught.event, &mut caught.response);
                    d20.unrolled = d20.unrolled.and(outcome).map(|outcome| Unrolled::Ruled(Outcome::Save(outcome)));
                }
                (_, _, Some(outcome)) => caught.settle(outcome, was.evasion),
                _ => caught.leave_out(),
            }
        }
        Some(under_way(frame, &targets, step, Waiting::Area(area)))
    }

    /// A save that is no part of a blast.
    fn throw(&mut self, throw: &old::Throw, ask: &Ask) -> Option<Task> {
        let (source, target) = (self.who(throw.caster.as_ref()), self.who(&throw.saver));
        let fight = self.state.fight();
        let (event, purpose) = match throw.purpose {
            old::Purpose::Concentration => (
                Event {
                    source,
                    target,
                    origin: fight.creature(target).concentration?.ability.into(),
                    ..Event::default()
                },
                Purpose::Concentration,
            ),
            old::Purpose::Repeat => {
                let mut frames = fight.creature(target).effects.iter().map(|effect| &effect.frame);
                (
                    fight.event(frames.find(|frame| fight.rulebook.name(frame.origin) == throw.against)?, target),
                    Purpose::Repeat,
                )
            }
            _ => {
                let dies = SaveStep {
                    dc: Some(Amount::number(throw.dc)),
                    then: vec![Does::Do(Verb::Kill).into()],
                    ..SaveStep::new(throw.ability)
                };
                let does = Does::Save(Box::new(dies));
                let ability =
                    self.keep(Definition { then: vec![Step::from(does.clone())], ..Definition::named(&throw.against) });
                let frame = self.frame(source, ability);
                let mut area = Area::new(
                    &self.state.fight(),
                    &does,
                    &frame,
                    &[target.into()],
                    Default::default(),
                    &Event::default(),
                );
                let caught = area.caught.first_mut()?;
                self.progress(ask, caught.d20.as_mut()?, &caught.event, &mut caught.response);
                return Some(under_way(frame, &[target.into()], 0, Waiting::Area(area)));
            }
        };
        Some(self.roll(Saving::new(event, throw.ability, throw.dc, purpose), ask))
    }

    fn roll(&mut self, mut saving: Saving, ask: &Ask) -> Task {
        self.progress(ask, &mut saving.d20, &saving.event, &mut saving.response);
        Task::Roll(saving)
    }

    /// Carries over what had been spent on a d20, rolled, and done about it.
    fn progress(&mut self, ask: &Ask, d20: &mut D20, event: &Event, response: &mut Response) {
        if let Ask::LegendaryResistance(_) = ask {
            d20.unrolled = Some(Unrolled::Ruled(Outcome::Save(SaveOutcome::Landed)));
        }
        let Some(was) = d20_of(ask) else { return };
        let holder = self.state.fight().breakdown(d20, event, response, was.handed).holder;
        for boon in &was.boons {
            let ability =
                self.keep(Buff { die: boon.die, inspiration: true, ..Buff::default() }.definition(&boon.name));
            response.change().fired.push(Offer {
                frame: Frame { origin: Origin { ability, part: 1 }, bearer: holder, ..Frame::default() },
                trigger: 0,
            });
            self.spend(holder, &boon.name, response);
        }
        let Ask::Reaction { rolled, .. } = ask else { return };
        let sign = if rolled.rules == RuleSet::CLASSIC { 1 } else { -1 };
        let added = rolled
            .added
            .iter()
            .map(|(name, amount)| Added { origin: self.keep(Definition::named(name)).into(), amount: sign * amount });
        let Faces { rolls, how, .. } = faces(&rolled.thrown);
        d20.thrown = Some(Thrown {
            rules: rolled.rules,
            rolls,
            kept: rolled.face.clamp(1, 20) as u8,
            added: added.collect(),
            how,
        });
        if rolled.parried != 0 {
            self.grant("Parry", Window::Hit, Change::Ac(Amount::number(rolled.parried)), response);
        }
        soften(&rolled.softeners, response);
        response.change().passed = rolled.passed.iter().map(|id| self.who(id)).collect();
        for who in self.state.combatants.iter() {
            rolled.used.iter().for_each(|feature| self.spend(who.number, feature, response));
        }
    }

    /// Puts a change on this one roll or hit, as a trigger of this name would have.
    fn grant(&mut self, name: &str, on: Window, change: Change, response: &mut Response) {
        let trigger = Trigger { modifiers: vec![change.into()], ..Trigger::on(on, Vec::new()) };
        let ability = self.keep(Definition { triggers: vec![trigger], ..Definition::named(name) });
        response.change().fired.push(Offer { frame: Frame { origin: ability.into(), ..Frame::default() }, trigger: 0 });
    }

    /// Keeps an ability from being offered again for this roll or hit.
    fn spend(&self, who: Who, name: &str, response: &mut Response) {
        let (fight, rulebook) = (self.state.fight(), &self.state.rulebook);
        let Some(known) = rulebook.known(fight.creature(who).profile, name) else { return };
        for trigger in 0..rulebook.definition(known.ability).triggers.len() as u8 {
            let offer = Offer { frame: fight.frame(who, known.ability), trigger };
            response.change().fired.push(offer);
            response.change().void.push(offer);
        }
    }

    /// Gives each prompt the id and the place that it had, and what was held for it.
    fn keep_ids(&mut self) {
        let mut prompts = self.state.prompts().to_vec();
        for was in self.old.prompts.iter() {
            let (work, place) = blast_of(&was.ask)
                .map_or((&was.id, None), |(blast, place)| (blast, Some(place.map(|place| place as u16))));
            let is_heir = |prompt: &crate::games::fifth::driver::Prompt| {
                prompt.work == *work && place.is_none_or(|place| place == prompt.place)
            };
            let Some(heir) = prompts.iter().position(is_heir).map(|found| prompts.remove(found)) else { continue };
            self.state
                .work
                .get_mut(work)
                .into_iter()
                .for_each(|work| work.former_ids.push((heir.gm.id.clone(), was.id.clone())));
            let Some(id) = heir.roll else { continue };
            let told = matches!(was.ask, Ask::LegendaryResistance(_));
            let (handed, early) =
                d20_of(&was.ask).map_or((false, None), |d20| (d20.handed, d20.early.as_ref().map(faces)));
            self.state.held.put(Held { handed, early, told, ..Held::new(id) });
        }
        self.state.forget_prompts();
    }
}

fn under_way(frame: Frame, targets: &[Target], step: usize, waiting: Waiting) -> Task {
    Task::Use(Use {
        frame,
        targets: targets.into(),
        run: Run { step, waiting: Some(Box::new(waiting)) },
        ..Use::default()
    })
}

fn soften(softeners: &[old::Softener], response: &mut Response) {
    for softener in softeners {
        match softener {
            old::Softener::Halve => response.change().verbs.push(Verb::HalveDamage),
            old::Softener::Reduce(amount) => response.change().reduced_by += amount,
        }
    }
}

fn faces(thrown: &old::Thrown) -> Faces {
    let how = match thrown.origin {
        old::Origin::Real => How::Real,
        old::Origin::App => How::App,
        old::Origin::Foretold => How::Foretold,
        old::Origin::Totalled(total) => How::Totalled(total),
    };
    let face = |place: usize| thrown.d20s.get(place).map_or(0, |face| (*face).clamp(1, 20) as u8);
    Faces { rolls: [face(0).max(1), face(1)], others: thrown.others.iter().map(|face| *face as i32).collect(), how }
}

fn d20_of(ask: &Ask) -> Option<&old::D20> {
    match ask {
        Ask::D20(d20) => Some(d20),
        Ask::Reaction { rolled, .. } => Some(&rolled.d20),
        _ => None,
    }
}

fn strike_of(ask: &Ask) -> Option<&old::Strike> {
    match (ask, d20_of(ask).map(|d20| &d20.test)) {
        (Ask::Confirm(strike), _) | (_, Some(old::Test::Strike(strike))) => Some(strike),
        (Ask::Hit { hit, .. }, _) => Some(&hit.strike),
        _ => None,
    }
}

fn throw_of(ask: &Ask) -> Option<&old::Throw> {
    match (ask, d20_of(ask).map(|d20| &d20.test)) {
        (Ask::LegendaryResistance(throw), _) | (_, Some(old::Test::Throw(throw))) => Some(throw),
        _ => None,
    }
}

/// The blast that a prompt is part of, and the place of the one target that it is about.
fn blast_of(ask: &Ask) -> Option<(&PromptId, Option<usize>)> {
    match (ask, throw_of(ask).map(|throw| &throw.purpose)) {
        (Ask::Blast { blast, extra_for, .. }, _) => Some((blast, *extra_for)),
        (_, Some(old::Purpose::Blast { blast, place, .. })) => Some((blast, Some(*place))),
        _ => None,
    }
}
