//! A step on several targets whose dice are rolled once: a save for each, one roll, and then each one's share.

use buckler_rules::d20::{Ability, Cover, Damage, Portion, SaveOutcome, Source};
use serde::{Deserialize, Serialize};

use super::{
    AbilityId, Cause, Circumstances, D20, DiceFor, DiceNeed, Driver, Engine, Event, Fight, Formula, Frame, Nature,
    Note, Outcome, Poll, Purpose, Reply, Response, Run, Scope, Target, Test, Who, Wound,
};
use crate::language::{Amount, Change, Does, Gives, Healing, Selector, Step, Verb};
use crate::sparse::is_default;

sparse! {
    pub struct Area {
        pub caught: Vec<Caught>,
        /// What its dice came to.
        pub rolled: Option<Damage>,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Caught {
    pub place: u16,
    pub event: Event,
    pub stage: Stage,
    #[serde(default, skip_serializing_if = "is_default")]
    pub d20: Option<D20>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub response: Response,
    #[serde(default, skip_serializing_if = "is_default")]
    pub outcome: Option<SaveOutcome>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub evasion: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    wound: Option<Box<Wound>>,
    #[serde(default, skip_serializing_if = "is_default")]
    run: Run,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Save,
    Share,
    Wound,
    Then,
    Done,
}

fn amount_of(does: &Does) -> Option<&Amount> {
    match does {
        Does::Save(save) => save.damage.as_ref(),
        Does::Damage(amount) | Does::Heal(amount) | Does::TempHp(amount) => Some(amount),
        _ => None,
    }
}

impl Area {
    /// `outer` is the event that the step belongs to.
    pub fn new(
        fight: &Fight,
        does: &Does,
        frame: &Frame,
        targets: &[Target],
        circumstances: Circumstances,
        outer: &Event,
    ) -> Self {
        let caught = |target: &Target| {
            let mut event = fight.event(frame, target.who);
            event.nature.deals_damage = amount_of(does).is_some();
            let d20 = match does {
                Does::Save(save) if !(save.unwilling && fight.are_friends(frame.caster, target.who)) => {
                    // A creature's own save against what happens to it is a contest with whoever did that.
                    let is_own = frame.depth > 0 && target.who == frame.caster;
                    event.source = if is_own { outer.source } else { event.source };
                    let bonus = |ability: Ability| fight.profile(target.who).saves[ability as usize];
                    let ability = save.or.filter(|other| bonus(*other) > bonus(save.ability)).unwrap_or(save.ability);
                    (event.save, event.nature.target_rolls) = (Some(ability), true);
                    let cover = if save.ignores_cover { Cover::None } else { circumstances.cover };
                    let purpose = match &save.damage {
                        _ if is_own => Purpose::Own,
                        Some(_) if !save.full => Purpose::Damage,
                        _ => Purpose::Effect,
                    };
                    let own_dc =
                        save.dc.as_ref().map(|dc| fight.number(dc, Scope { frame, event: outer, target: target.who }));
                    let dc = own_dc.or(frame.dc).unwrap_or(fight.profile(frame.caster).spell_dc);
                    let own = fight.own_terms(&save.modifiers, frame, event);
                    Some(D20 {
                        own,
                        ..D20::new(Test::Save { ability, dc, purpose }, Circumstances { cover, ..circumstances })
                    })
                }
                _ => None,
            };
            let (stage, outcome) =
                if d20.is_some() { (Stage::Save, None) } else { (Stage::Share, Some(SaveOutcome::Landed)) };
            let (response, run) = (Response::default(), Run::default());
            Caught { place: target.place, event, stage, d20, response, outcome, evasion: false, wound: None, run }
        };
        Self { caught: targets.iter().map(caught).collect(), rolled: None }
    }

    pub(super) fn is_unrolled(&self) -> bool {
        self.rolled.is_none() && self.caught.iter().all(|caught| caught.d20.as_ref().is_none_or(D20::is_open))
    }
}

impl Caught {
    /// Takes it past its save.
    pub fn settle(&mut self, outcome: SaveOutcome, evasion: bool) {
        (self.stage, self.outcome, self.evasion) = (Stage::Share, Some(outcome), evasion);
    }

    /// Leaves it out of all that is still to come.
    pub fn leave_out(&mut self) {
        self.stage = Stage::Done;
    }

    fn target(&self) -> Target {
        Target { who: self.event.target, place: self.place }
    }

    /// Its share of the dice, once its save is settled.
    fn portion(&self, does: &Does) -> Option<Portion> {
        let outcome = self.outcome?;
        Some(match does {
            _ if amount_of(does).is_none() => Portion::Nothing,
            Does::Save(save) if !save.full => {
                outcome.portion(save.half || self.response.has(Verb::Graze), self.evasion)
            }
            _ => Portion::Whole,
        })
    }
}

impl<'r> Fight<'r> {
    /// Adds what a healer's modifiers give.
    fn add_healing<'a>(&self, formula: &mut Formula<'a>, event: &Event)
    where
        'r: 'a,
    {
        self.each_own_modifier(event.source, Selector::Always, event, |frame, modifier| {
            if let Change::Healing(more) = &modifier.change {
                self.add_amount(formula, more, Scope::new(frame, event));
            }
        });
    }
}

impl<'r, D: Driver> Engine<'_, 'r, D> {
    pub(super) fn area(
        &mut self,
        area: &mut Area,
        step: &'r Step,
        frame: &Frame,
        outer: &Event,
        response: &mut Response,
    ) -> Poll<D> {
        let (mut result, mut early) = (Ok(()), false);
        for caught in &mut area.caught {
            if matches!(caught.stage, Stage::Save | Stage::Share) && self.fight.creature(caught.event.target).is_dead()
            {
                caught.leave_out();
            }
            if caught.stage == Stage::Save
                && let Err(wait) = self.under(Cause::Target(caught.target()), |engine| engine.save(caught))
            {
                result = Err(wait);
                early |= self.is_casters_to_roll(caught);
            }
        }
        let may_take_some = |caught: &Caught| {
            matches!(caught.stage, Stage::Save | Stage::Share) && caught.portion(&step.does) != Some(Portion::Nothing)
        };
        if area.rolled.is_none()
            && let Some((amount, first)) =
                amount_of(&step.does).zip(area.caught.iter().find(|caught| may_take_some(caught)))
        {
            let mut formula = self.fight.formula(amount, Scope { frame, event: outer, target: first.event.target });
            if first.d20.is_some() {
                self.fight.each_own_modifier(frame.caster, Selector::ForcedSave, &first.event, |frame, modifier| {
                    if let Change::Damage(more) = &modifier.change {
                        self.fight.add_amount(&mut formula, more, Scope::new(frame, &first.event));
                    }
                });
            }
            if matches!(step.does, Does::Heal(_)) {
                self.fight.add_healing(&mut formula, &first.event);
            }
            let heals = matches!(step.does, Does::Heal(_) | Does::TempHp(_));
            let purpose = if heals { DiceFor::Healing } else { DiceFor::Area { targets: &area.caught, early } };
            let need = DiceNeed { purpose, formula: &formula, by: frame.caster, event: &first.event, offers: &[] };
            match self.under(Cause::Stage("damage"), |engine| engine.driver.dice(engine.fight, &need)) {
                Ok(Reply::Rolled(rolled)) => area.rolled = Some(rolled),
                Ok(_) => area.rolled = Some(Damage::NONE),
                Err(wait) => result = Err(wait),
            }
        }
        for caught in area.caught.iter_mut().filter(|caught| !matches!(caught.stage, Stage::Save | Stage::Done)) {
            let cause = Cause::Target(caught.target());
            if let Err(wait) =
                self.under(cause, |engine| engine.share(caught, area.rolled, step, frame, outer, response))
            {
                result = Err(wait);
            }
        }
        result
    }

    fn save(&mut self, caught: &mut Caught) -> Poll<D> {
        let Some(d20) = &mut caught.d20 else {
            caught.leave_out();
            return Ok(());
        };
        match self.d20(d20, &mut caught.event, &mut caught.response)?.map(|verdict| (verdict.outcome, verdict.evasion))
        {
            Some((Outcome::Save(outcome), evasion)) => caught.settle(outcome, evasion),
            _ => caught.leave_out(),
        }
        Ok(())
    }

    /// A hero rolls every d20 of their spell first, and then its damage.
    fn is_casters_to_roll(&self, caught: &Caught) -> bool {
        let (Event { source, target, .. }, Some(d20)) = (caught.event, &caught.d20) else { return false };
        let has_landed = || {
            !d20.outcome(&caught.response, &self.fight.breakdown(d20, &caught.event, &caught.response, false), 0)
                .roller_succeeds()
        };
        self.fight.creature(source).is_hero()
            && !self.fight.creature(target).is_hero()
            && (d20.is_open() || !has_landed())
    }

    /// Gives one target its share of the dice, if they are in, and then plays the steps that follow its save.
    fn share(
        &mut self,
        caught: &mut Caught,
        rolled: Option<Damage>,
        step: &'r Step,
        frame: &Frame,
        outer: &Event,
        response: &mut Response,
    ) -> Poll<D> {
        let (who, portion) = (caught.event.target, caught.portion(&step.does).unwrap_or(Portion::Nothing));
        match (caught.stage, rolled, &step.does) {
            (Stage::Wound, ..) => self.resume_wound(&mut caught.wound, &mut caught.event, &mut caught.response)?,
            (Stage::Share, ..) if portion == Portion::Nothing || self.fight.creature(who).is_dead() => {}
            (Stage::Share, None, _) => return Ok(()),
            (Stage::Share, Some(_), Does::Heal(amount))
                if self.fight.is_given(who, Gives::MostHealing)
                    || self.fight.given(frame.caster, Gives::BestHealing, &caught.event).is_some() =>
            {
                let mut formula = self.fight.formula(amount, Scope { frame, event: outer, target: who });
                self.fight.add_healing(&mut formula, &caught.event);
                self.heal(&caught.event, formula.most());
            }
            (Stage::Share, Some(rolled), Does::Heal(_)) => self.heal(&caught.event, rolled.total()),
            (Stage::Share, Some(rolled), Does::TempHp(_)) => {
                self.give_temp_hp(who, rolled.total(), false);
                let creature = self.fight.creature_mut(who);
                if creature.vitals.temp_hp == rolled.total() {
                    creature.temp_hp_from = Some(frame.origin.ability);
                }
            }
            (Stage::Share, Some(rolled), _) => {
                caught.event.nature.critical = caught.outcome == Some(SaveOutcome::CriticalHit);
                let whole = if caught.event.nature.critical {
                    rolled + self.massive_damage(caught, step, frame, outer)?
                } else {
                    rolled
                };
                caught.stage = Stage::Wound;
                self.start_wound::<false>(&mut caught.wound, whole, portion, &mut caught.event, &mut caught.response)?;
            }
            _ => {}
        }
        caught.stage = Stage::Then;
        let steps = step.branches()[usize::from(!caught.outcome.is_some_and(SaveOutcome::lands))];
        let dc = caught.d20.as_ref().and_then(|d20| if let Test::Save { dc, .. } = d20.test { Some(dc) } else { None });
        let frame = Frame { dc: dc.or(frame.dc), ..*frame };
        // A save that deals nothing leaves "the damage" that of the hit that it rides on.
        let event = if caught.event.nature.deals_damage {
            caught.event
        } else {
            Event {
                damage: outer.damage,
                nonphysical_damage: outer.nonphysical_damage,
                types: outer.types,
                nature: Nature { dropped: outer.nature.dropped && who == outer.target, ..caught.event.nature },
                ..caught.event
            }
        };
        self.run_steps_on(who, &mut caught.run, steps, &frame, &event, response)?;
        caught.leave_out();
        Ok(())
    }

    fn massive_damage(
        &mut self,
        caught: &Caught,
        step: &'r Step,
        frame: &Frame,
        outer: &Event,
    ) -> Result<Damage, D::Wait> {
        let Some(amount) = amount_of(&step.does) else { return Ok(Damage::NONE) };
        let mut formula = self.fight.formula(amount, Scope { frame, event: outer, target: caught.event.target });
        formula.dice_only = true;
        let need = DiceNeed {
            purpose: DiceFor::Critical,
            formula: &formula,
            by: frame.caster,
            event: &caught.event,
            offers: &[],
        };
        let reply = self.under(Cause::Stage("critical"), |engine| engine.driver.dice(engine.fight, &need))?;
        Ok(if let Reply::Rolled(extra) = reply { extra } else { Damage::NONE })
    }

    pub fn heal(&mut self, event: &Event, amount: i32) {
        let amount = if self.fight.status(event.target).can_heal { amount } else { 0 };
        let was_up = self.fight.creature(event.target).vitals.is_up();
        let regained = self.fight.creature_mut(event.target).vitals.heal(amount);
        if !was_up {
            self.fight.refresh(event.target);
        }
        self.note(Note::Healed { event, amount, regained });
        if amount > 0 {
            let rulebook = self.fight.rulebook;
            let counts = |healing| match healing {
                _ if event.origin.ability == AbilityId::default() => true,
                Healing::Magical => event.nature.material == Source::Magical,
                Healing::Spell => event.nature.spell,
            };
            self.lift(event.target, true, |it| {
                rulebook.lasting(it.frame.origin).and_then(|it| it.ends_on_healing).is_some_and(counts)
            });
        }
    }

    /// New temporary HP take the place of the old, and are declined if they are fewer, unless they must `replace` them.
    pub fn give_temp_hp(&mut self, who: Who, amount: i32, replace: bool) {
        let is_barred = self.fight.is_given(who, Gives::NoTempHp);
        let creature = self.fight.creature_mut(who);
        let declined = (is_barred || amount < creature.vitals.temp_hp) && !replace;
        if !declined {
            (creature.vitals.temp_hp, creature.temp_hp_from) = (amount.min(super::wound::MOST_HP), None);
        }
        self.note(Note::TempHp { who, amount, declined });
    }
}
