//! Takes a blast from its saves, through its one damage roll, to each target's HP.

use std::sync::Arc;

use buckler_dice::Expr;
use buckler_rules::d20::{Damage, MonsterDamage, Portion, SaveOutcome};

use super::{Done, Play, harm::Blow};
use crate::games::fifth::blast::{Blast, Caught};
use crate::games::fifth::command::Answer;
use crate::games::fifth::effect::Repeat;
use crate::games::fifth::prompt::{Ask, D20, Purpose, Test, Throw};
use crate::games::fifth::view::Sum;
use crate::games::fifth::{Action, Circumstances};
use crate::table::{CombatantId, Line, PromptId, Refusal, Tally};

impl Play<'_, '_> {
    pub(super) fn start_blast(
        &mut self,
        caster: Option<&CombatantId>,
        action: Arc<Action>,
        targets: &[CombatantId],
        circumstances: Circumstances,
    ) -> Done {
        let id = self.blast_id();
        let action = self.with_save_dc(caster, action)?;
        let unopposed = action.save.is_none();
        let caught = |id: &CombatantId| Caught {
            id: id.clone(),
            outcome: unopposed.then_some(SaveOutcome::Landed),
            is_final: unopposed,
            evasion: false,
            extra: None,
            done: false,
        };
        let blast = Blast {
            id,
            cause: self.cause(0),
            caster: caster.cloned(),
            action,
            targets: targets.iter().map(caught).collect(),
            rolled: None,
        };
        for ((place, saver), save) in targets.iter().enumerate().zip(blast.action.save.iter().cycle()) {
            let throw = Throw {
                saver: saver.clone(),
                caster: caster.cloned(),
                against: blast.action.name.clone(),
                ability: save.ability,
                dc: save.dc.unwrap_or_default(),
                magical: blast.action.is_magical(),
                circumstances,
                purpose: Purpose::Blast { blast: blast.id.clone(), place, deals_damage: save.decides_damage() },
            };
            self.open(
                blast
                    .prompt_id(format_args!("t{}", if self.settling.is_some() { place } else { self.cx.place(place) })),
                self.cause(place),
                Ask::D20(D20::from(Test::Throw(throw))),
            )?;
        }
        let id = blast.id.clone();
        self.fight.blasts.put(blast);
        self.advance_blast(&id).map(drop)
    }

    /// An id with no dash, so that each target's prompts form a chain of their own.
    fn blast_id(&self) -> PromptId {
        let stem = self.id_for("b").as_str().replace('-', "x");
        let in_use = |id: &PromptId| {
            self.fight.blasts.get(id).is_some()
                || self.fight.prompts.iter().any(|prompt| prompt.id.as_str().starts_with(id.as_str()))
        };
        let mut ids = (0_u32..).map(|count| PromptId::from(format!("{stem}{count}x").as_str()));
        ids.find(|id| !in_use(id)).unwrap_or_else(|| stem.as_str().into())
    }

    fn with_save_dc(&self, caster: Option<&CombatantId>, mut action: Arc<Action>) -> Result<Arc<Action>, Refusal> {
        if action.save.as_ref().is_some_and(|save| save.dc.is_none()) {
            let own = caster.and_then(|caster| self.fight.sheet(caster).ok()?.spell_dc);
            let whose = caster.map_or("a hazard", |caster| self.fight.name(caster));
            let dc = own.ok_or_else(|| {
                Refusal::invalid(format!("{whose} has no save DC: give a `dc`, or put `spell_dc` on the sheet"))
            })?;
            Arc::make_mut(&mut action).save.iter_mut().for_each(|save| save.dc = Some(dc));
        }
        Ok(action)
    }

    /// A prompt was cancelled or became moot: whoever waited on it is left out.
    pub(super) fn leave_out_of_blast(&mut self, ask: &Ask) {
        let (id, place) = match (ask, ask.throw().map(|throw| &throw.purpose)) {
            (Ask::Blast { blast, extra_for, .. }, _) => (blast, *extra_for),
            (_, Some(Purpose::Blast { blast, place, .. })) => (blast, Some(*place)),
            _ => return,
        };
        let Some(blast) = self.fight.blasts.get_mut(id) else { return };
        match (ask, place.and_then(|place| blast.targets.get_mut(place))) {
            (Ask::Blast { .. }, Some(caught)) => caught.extra = Some(Damage::NONE),
            (_, Some(caught)) => caught.done = true,
            (_, None) => blast.rolled = Some(Damage::NONE),
        }
    }

    /// Moves every blast on as far as it can go, and says whether any moved.
    pub(super) fn advance_blasts(&mut self) -> Result<bool, Refusal> {
        let ids: Vec<_> = self.fight.blasts.iter().map(|blast| blast.id.clone()).collect();
        ids.iter().try_fold(false, |moved, id| Ok(self.advance_blast(id)? || moved))
    }

    pub(super) fn advance_blast(&mut self, id: &PromptId) -> Result<bool, Refusal> {
        let mut moved = false;
        while let Some(blast) = self.fight.blasts.get(id).cloned() {
            if blast.targets.iter().all(|caught| caught.done) {
                self.fight.blasts.remove(id);
            } else if !self.step(&blast)? {
                break;
            }
            moved = true;
        }
        Ok(moved)
    }

    /// Does the next thing that a blast can, if there is one.
    fn step(&mut self, blast: &Blast) -> Result<bool, Refusal> {
        let pending = || blast.targets.iter().enumerate().filter(|(_, caught)| !caught.done);
        let ready =
            pending().find(|(_, caught)| self.fight.cast.get(&caught.id).is_none() || blast.has_all_for(caught));
        if let Some((place, caught)) = ready {
            self.fight.blasts.get_mut(&blast.id).into_iter().for_each(|blast| blast.targets[place].done = true);
            return self.reach(blast, caught).map(|()| true);
        }
        let Some(dice) = blast.dice() else { return Ok(false) };
        if blast.rolled.is_none() {
            return Ok(!self.caster_is_still_rolling(blast) && self.call_for(blast, None, dice)?);
        }
        for (place, _) in
            pending().filter(|(_, caught)| caught.is_final && caught.outcome == Some(SaveOutcome::CriticalHit))
        {
            if self.call_for(blast, Some(place), &dice.dice_only())? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A caster rolls every d20 first, and then the damage.
    fn caster_is_still_rolling(&self, blast: &Blast) -> bool {
        let of_this_blast = |ask: &Ask| {
            ask.throw()
                .is_some_and(|throw| matches!(&throw.purpose, Purpose::Blast { blast: id, .. } if *id == blast.id))
        };
        let is_theirs = |ask: &Ask| {
            matches!(ask, Ask::D20(_) | Ask::Reaction { .. })
                && ask.throw().is_some_and(|throw| !self.fight.is_hero(&throw.saver))
        };
        let by_a_hero = blast.caster.as_ref().is_some_and(|caster| self.fight.is_hero(caster));
        by_a_hero && self.fight.prompts.iter().any(|prompt| of_this_blast(&prompt.ask) && is_theirs(&prompt.ask))
    }

    /// Rolls a blast's dice or asks for them. False if they have been asked for already.
    fn call_for(&mut self, blast: &Blast, extra_for: Option<usize>, dice: &Expr) -> Result<bool, Refusal> {
        let id = blast.prompt_id(extra_for.map_or("d".into(), |place| format!("e{place}")));
        if self.fight.prompts.get(&id).is_some() {
            return Ok(false);
        }
        let method = self.fight.damage_of(blast.caster.as_ref());
        let targets = blast.targets.iter().skip(extra_for.unwrap_or(0)).map(|caught| &caught.id);
        let mut players = blast
            .caster
            .iter()
            .chain(targets)
            .filter(|id| self.fight.cast.get(id).is_some_and(|who| who.seat().is_some()));
        match players.next().filter(|_| method == MonsterDamage::Player && dice.has_dice()) {
            Some(roller) => {
                self.open(id, blast.cause, Ask::Blast { blast: blast.id.clone(), extra_for, roller: roller.clone() })?
            }
            None => {
                let (damage, roll) = Damage::roll(&method.of(dice, false), &mut self.cx.damage_dice(blast.cause, &id))?;
                if roll.expr().has_dice() {
                    self.cx.say(
                        Line::plain(format!("{} comes to {}", blast.action.name, damage.total()))
                            .detail(roll.to_string())
                            .secret(),
                    );
                }
                self.keep_dice(&blast.id, extra_for, damage);
            }
        }
        Ok(true)
    }

    pub(super) fn answer_blast(&mut self, id: &PromptId, extra_for: Option<usize>, answer: &Answer) -> Done {
        answer.takes_only(&["dice", "total"])?;
        let blast = self.fight.blasts.get(id).ok_or(Refusal::NoSuchPrompt)?.clone();
        let (damage, sum) = self.roll_damage(&blast.dice_for(extra_for).ok_or(Refusal::NoSuchPrompt)?, answer)?;
        let what = if extra_for.is_some() { "critical adds" } else { "dice come to" };
        let caster = blast.caster.as_ref().filter(|caster| self.fight.is_hero(caster));
        self.tell(
            sum.under(Line::plain(format!("{}'s {what} {}", blast.action.name, damage.total()))),
            caster.as_slice(),
        );
        self.keep_dice(id, extra_for, damage);
        self.advance_blast(id).map(drop)
    }

    fn keep_dice(&mut self, id: &PromptId, extra_for: Option<usize>, damage: Damage) {
        let Some(blast) = self.fight.blasts.get_mut(id) else { return };
        match extra_for.and_then(|place| blast.targets.get_mut(place)) {
            Some(caught) => caught.extra = Some(damage),
            None => blast.rolled = Some(damage),
        }
    }

    fn reach(&mut self, blast: &Blast, caught: &Caught) -> Done {
        let (target, action, caster) = (&caught.id, &blast.action, blast.caster.as_ref());
        if self.fight.cast.get(target).is_none_or(|who| who.is_dead()) {
            return Ok(());
        }
        let whole = blast.rolled.unwrap_or_default() + caught.extra.unwrap_or_default();
        if blast.heals() {
            return self.restore(target, whole.total(), caster, &Sum::plain(&action.name));
        }
        let portion = blast.portion(caught).unwrap_or(Portion::Nothing);
        let damage = whole.portion(portion);
        self.tally_for(target, |hero| Tally::Avoided(hero, whole.total() - damage.total()));
        if portion != Portion::Nothing {
            let half = if portion == Portion::Half { format!(", half of {}", whole.total()) } else { String::new() };
            let blow = Blow { by: caster, critical: caught.outcome == Some(SaveOutcome::CriticalHit) };
            self.deal(target, damage, action.source(), blow, Sum::plain(&format!("{}{half}", action.name)))?;
        }
        match &action.save {
            _ if !caught.outcome.is_some_and(SaveOutcome::lands) => Ok(()),
            Some(save) => {
                let repeat =
                    Repeat { ability: save.ability, dc: save.dc.unwrap_or_default(), magical: action.is_magical() };
                self.impose(target, caster, action, save.conditions, save.until, save.repeats.then_some(repeat))
            }
            None => self.impose(target, caster, action, action.conditions, action.until, None),
        }
    }
}
