//! The action of getting oneself or another out of a grapple, a web or the like.

use buckler_rules::d20::{Ability, Condition, Edition};

use super::{
    Circumstances, D20, Driver, Effect, Engine, Event, Fight, Frame, Note, Poll, Profile, Purpose, Response, Saving,
    Test, Who,
};
use crate::language::{Escape, Escaper, Skill, same_name};

/// For a grapple by no one in particular.
const USUAL_DC: i32 = 10;

impl Fight<'_> {
    /// Of the effects on a creature that `by` can end with an action, the oldest, and the way out of it.
    pub fn hold_on(&self, who: Who, by: Who) -> Option<(Effect, Escape)> {
        self.creature(who).effects.iter().find_map(|effect| {
            let stated = self.rulebook.lasting(effect.frame.origin).and_then(|lasting| lasting.escape.clone());
            let any_grapple = || Escape { dc: Some(self.grapple_dc(&effect.frame)), ..Escape::default() };
            let escape = stated.or_else(|| effect.conditions.contains(Condition::Grappled).then(any_grapple))?;
            let barred = if by == who { Escaper::Others } else { Escaper::Bearer };
            (escape.by != barred).then_some((*effect, escape))
        })
    }

    fn grapple_dc(&self, frame: &Frame) -> i32 {
        let grappler = self.profile(frame.caster);
        let own = match self.rulebook.edition() {
            _ if frame.caster == frame.bearer || self.creature(frame.caster).is_nobody() => USUAL_DC,
            Edition::E2014 => USUAL_DC + self.skill_bonus(frame.caster, Skill::Athletics),
            _ => 8 + Profile::proficiency(grappler.level) + grappler.modifiers[Ability::Str as usize],
        };
        frame.dc.unwrap_or(own)
    }

    pub(super) fn skill_bonus(&self, who: Who, skill: Skill) -> i32 {
        let profile = self.profile(who);
        let trained = profile.skills.iter().find(|(name, _)| same_name(name, skill.name()));
        trained.map_or(profile.modifiers[skill.ability() as usize], |(_, bonus)| *bonus)
    }

    /// `action` is the frame of the action that is taken, whose option may name a skill.
    fn roll_to_escape(&self, action: &Frame, hold: &Frame, escape: &Escape) -> (D20, Event) {
        let who = action.bearer;
        let dc = escape.dc.or(hold.dc).unwrap_or(self.profile(hold.caster).spell_dc);
        if let Some(ability) = escape.save.filter(|_| who == hold.bearer) {
            let Saving { d20, event, .. } = Saving::new(self.event(hold, who), ability, dc, Purpose::Repeat);
            return (d20, event);
        }
        let is_named = |skill: Skill| self.picked(action).is_some_and(|option| same_name(option, skill.name()));
        let best =
            escape.skills().iter().copied().max_by_key(|skill| (is_named(*skill), self.skill_bonus(who, *skill)));
        let skill = best.unwrap_or(Skill::Athletics);
        let bonus = self.skill_bonus(who, skill);
        // A hero rolls to keep hold of a monster, as for any other check of a monster's against them.
        let (test, against) = if self.creature(hold.caster).is_hero() && !self.creature(who).has_player {
            (Test::Passive { bonus, passive: dc }, hold.caster)
        } else {
            (Test::Check { bonus, dc }, who)
        };
        let mut event = Event { check: Some(skill.ability()), ..self.event(action, against) };
        event.nature.trained = self.is_trained(who, skill.ability(), bonus);
        (D20::new(test, Circumstances::default()), event)
    }
}

impl<D: Driver> Engine<'_, '_, D> {
    /// Leaves its roll in `kept` while it waits. With nothing to escape, nothing is rolled.
    pub(super) fn escape(&mut self, kept: &mut Option<(D20, Response)>, action: &Frame, held: Who) -> Poll<D> {
        let Some((hold, escape)) = self.fight.hold_on(held, action.bearer) else {
            self.note(Note::Cancelled(&self.fight.event(action, held)));
            return Ok(());
        };
        if escape.dc == Some(0) {
            self.end(&hold.frame);
            return Ok(());
        }
        let (d20, mut event) = self.fight.roll_to_escape(action, &hold.frame, &escape);
        let (d20, answers) = kept.get_or_insert((d20, Response::default()));
        if self.d20(d20, &mut event, answers)?.is_some_and(|verdict| verdict.outcome.roller_succeeds()) {
            self.end(&hold.frame);
        }
        Ok(())
    }
}
