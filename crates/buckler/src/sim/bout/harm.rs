//! Damage and healing, and what they set off.

use buckler_rules::d20::{
    Ability, Condition, Damage, Feature, Life, RuleSet, Save, Source, Vitals, Wound, concentration_dc,
    undead_fortitude_dc,
};

use super::{
    Bout, Note, Witness,
    blast::{Demand, Purpose},
};
use crate::games::fifth::Repeat;

impl<'p, W: Witness<'p>> Bout<'p, W> {
    #[inline]
    pub(super) fn deal(&mut self, by: usize, who: usize, mut damage: Damage, source: Source, critical: bool) {
        if self.plan.kit(who).affinities.is_some() || !self.field.marks.is_empty() {
            damage = self.after_resistances(who, damage, source);
        }
        self.wound(by, who, damage.total(), critical, undead_fortitude_dc(damage, critical));
    }

    /// Whether the types of damage can matter to someone.
    #[inline]
    pub(super) fn minds_types(&self, who: usize) -> bool {
        let undead = self.field.standings[who].stance.features.contains(Feature::UndeadFortitude);
        undead || self.plan.kit(who).affinities.is_some() || !self.field.marks.is_empty()
    }

    #[inline(always)]
    pub(super) fn wound(&mut self, by: usize, who: usize, amount: i32, critical: bool, fortitude_dc: Option<i32>) {
        let standing = &mut self.field.standings[who];
        let was = standing.vitals;
        let (wound, now) = (standing.vitals.hurt(amount, critical), standing.vitals);
        let lost = amount.min(was.hp + was.temp_hp) as u64;
        standing.taken += lost;
        self.field.standings[by].dealt += lost;
        self.note(Note::Hurt { who, amount, now });
        match wound {
            Wound::Hurt if !self.field.marks.is_empty() => self.jolt(by, who, amount),
            Wound::Killed if self.refuses_to_fall(by, who, fortitude_dc) => {}
            Wound::Killed | Wound::Dropped => self.fall(who, was.is_up()),
            _ => {}
        }
    }

    fn after_resistances(&self, who: usize, damage: Damage, source: Source) -> Damage {
        let mut affinities = self.plan.kit(who).affinities;
        for buff in self.field.marks.iter().filter_map(|mark| mark.buff_of(who)) {
            affinities = Some(affinities.unwrap_or_default().resisting(buff.resistances.iter().copied()));
        }
        if self.field.standings[who].stance.conditions.contains(Condition::Petrified) {
            affinities = Some(affinities.unwrap_or_default().resisting_all());
        }
        affinities.map_or(damage, |affinities| affinities.taken(damage, source))
    }

    /// Damage tests concentration, and wakes the sleeping and the entranced.
    fn jolt(&mut self, by: usize, who: usize, amount: i32) {
        if self.field.standings[who].stance.conditions.contains(Condition::Concentrating)
            && let Some(dc) = concentration_dc(amount, self.plan.scene.edition)
            && !self.endures(by, who, "losing concentration", dc, Purpose::Concentration)
        {
            self.end_concentration(who);
        }
        self.wake(who);
    }

    fn wake(&mut self, who: usize) {
        self.lift(false, |mark| mark.bearer == who && mark.ends_on_damage());
    }

    #[inline]
    fn refuses_to_fall(&mut self, by: usize, who: usize, dc: Option<i32>) -> bool {
        let standing = &self.field.standings[who];
        let stands = standing.stance.features.contains(Feature::UndeadFortitude)
            && !standing.vitals.heroic
            && dc.is_some_and(|dc| self.endures(by, who, "the killing blow", dc, Purpose::Escape));
        if stands {
            self.field.standings[who].vitals.settle(Life::Up);
            self.note(Note::Stands { who, now: self.field.standings[who].vitals });
        }
        stands
    }

    fn endures(&mut self, by: usize, who: usize, against: &'p str, dc: i32, purpose: Purpose) -> bool {
        let save = Repeat { ability: Ability::Con, dc, magical: false };
        !self.save(who, Demand { by: Some(by), against, save, purpose }).0.lands()
    }

    #[inline]
    fn fall(&mut self, who: usize, was_up: bool) {
        self.field.up[self.plan.fighters[who].side] -= usize::from(was_up);
        self.field.standings[who].dropped = true;
        self.note(Note::Falls { who, now: self.field.standings[who].vitals });
        self.refresh(who);
        if !self.field.marks.is_empty() {
            self.wake(who);
            self.lose_hold(who);
            if self.life(who) == Life::Dead {
                self.field.marks.retain(|mark| mark.bearer != who);
            }
            self.let_concentration_lapse();
        }
    }

    pub(super) fn restore(&mut self, who: usize, amount: i32) {
        let vitals = &mut self.field.standings[who].vitals;
        let was_up = vitals.is_up();
        let (amount, now) = (vitals.heal(amount), *vitals);
        self.note(Note::Healed { who, amount, now });
        if now.is_up() && !was_up {
            self.rise(who);
        }
    }

    fn rise(&mut self, who: usize) {
        self.field.up[self.plan.fighters[who].side] += 1;
        self.refresh(who);
    }

    pub(super) fn death_save(&mut self, who: usize) {
        let terms = self.save_terms(who, &self.situation(who, None));
        let roll = Save::new(0, Vitals::DEATH_SAVE_DC).with_terms(&terms).under(RuleSet::CLASSIC);
        let (rolled, _) = self.cup.test(&roll, &terms);
        let vitals = &mut self.field.standings[who].vitals;
        vitals.death_save(rolled.face, rolled.total);
        let now = *vitals;
        self.note(Note::DeathSave { who, face: rolled.face, now });
        if now.is_up() {
            self.rise(who);
        }
    }
}
