//! Saves, and effects whose dice are rolled once for all of their targets.

use buckler_rules::d20::{
    Ability, Damage, Effect, Life, Portion, RuleSet, Save, SaveOutcome, SaveSituation, Stance, Terms,
};

use super::{Bout, Note, Throw, Witness};
use crate::games::fifth::Repeat;
use crate::sim::plan::{MONSTERS, Move};

/// One of an effect's targets.
pub struct Caught {
    pub who: usize,
    pub rank: u64,
    outcome: SaveOutcome,
    evasion: bool,
}

impl Caught {
    pub fn new(who: usize, rank: u64) -> Self {
        Self { who, rank, outcome: SaveOutcome::Landed, evasion: false }
    }
}

/// A save that someone must make.
#[derive(Clone, Copy)]
pub struct Demand<'p> {
    pub by: Option<usize>,
    pub against: &'p str,
    pub save: Repeat,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// `dire` is worth a Legendary Resistance.
    Blast {
        deals_damage: bool,
        dire: bool,
    },
    Concentration,
    /// To end an effect, or to stay on one's feet.
    Escape,
}

impl<'p, W: Witness<'p>> Bout<'p, W> {
    /// Makes a move that needs no attack roll. Says whether there was anyone to aim it at.
    pub(super) fn blast(&mut self, by: usize, it: &'p Move) -> bool {
        if !it.is_hostile() {
            self.begin(by, it);
            return true;
        }
        if let (Some(darts), None, Some([dice, _])) = (it.action.rays, &it.action.save, &it.blast) {
            let Some(first) = self.pick(by, it) else { return false };
            self.begin(by, it);
            let damage = self.cup.add(Damage::NONE, dice);
            self.note(Note::Rolled);
            for dart in 0..darts {
                let Some(at) = (if dart == 0 { Some(first) } else { self.pick(by, it) }) else { break };
                self.deal(by, at, damage, it.action.source(), false);
            }
            return true;
        }
        let mut caught = std::mem::take(&mut self.caught);
        self.gather(by, it, &mut caught);
        let any = !caught.is_empty();
        if any {
            self.begin(by, it);
            self.catch(by, it, &mut caught);
            self.let_concentration_lapse();
        }
        self.caught = caught;
        any
    }

    /// Every save, then the damage, then what comes of it for each target.
    pub(super) fn catch(&mut self, by: usize, it: &'p Move, caught: &mut [Caught]) {
        let action = &it.action;
        let (mut conditions, mut until, mut repeat) = (action.conditions, action.until, None);
        if let Some(effect) = &action.save {
            let save = Repeat { ability: effect.ability, dc: effect.dc.unwrap_or(0), magical: action.is_magical() };
            (conditions, until, repeat) = (effect.conditions, effect.until, effect.repeats.then_some(save));
            let dire = !conditions.is_empty() || !it.costs.is_empty() || action.slot.is_some();
            let purpose = Purpose::Blast { deals_damage: effect.decides_damage(), dire };
            for target in &mut *caught {
                let demand = Demand { by: Some(by), against: &action.name, save, purpose };
                (target.outcome, target.evasion) = self.save(target.who, demand);
            }
        }
        let portion = |target: &Caught| {
            action.save.as_ref().map_or(Portion::Whole, |save| save.portion(target.outcome, target.evasion))
        };
        let dice = it.blast.as_ref().filter(|_| caught.iter().any(|target| portion(target) != Portion::Nothing));
        let rolled = dice.map(|[dice, more]| {
            let damage = self.cup.add(Damage::NONE, dice);
            self.note(Note::Rolled);
            (damage, more)
        });
        for target in &*caught {
            if let Some((mut damage, more)) = rolled.filter(|_| portion(target) != Portion::Nothing) {
                let critical = target.outcome == SaveOutcome::CriticalHit;
                if critical {
                    damage = self.cup.add(damage, more);
                    self.note(Note::Rolled);
                }
                self.deal(by, target.who, damage.portion(portion(target)), action.source(), critical);
            }
            if target.outcome.lands() && !conditions.is_empty() && self.life(target.who) != Life::Dead {
                self.impose(by, target.who, it, conditions, until, repeat);
            }
        }
    }

    /// Gives the outcome, and whether Evasion bears on it.
    pub(super) fn save(&mut self, who: usize, demand: Demand<'p>) -> (SaveOutcome, bool) {
        let (plan, Demand { by, against, save, purpose }) = (self.plan, demand);
        let holder = by.filter(|_| plan.fighters[who].side == MONSTERS);
        let rules = holder.map_or(RuleSet::CLASSIC, |by| plan.fighters[by].rules);
        let mut situation = self.situation(who, Some(save.ability));
        situation.caster = by.map_or(Stance::default(), |by| self.field.standings[by].stance);
        (situation.magical, situation.concentration) = (save.magical, purpose == Purpose::Concentration);
        situation.counts_as = plan.scene.settings.rolls_count_as.under(rules);
        let terms = self.save_terms(who, &situation);

        let massive =
            plan.scene.settings.massive_damage && matches!(purpose, Purpose::Blast { deals_damage: true, .. });
        let test = Save::new(plan.kit(who).saves[save.ability as usize], save.dc);
        let roll = test.with_massive_damage(massive).with_terms(&terms).under(rules);
        let rolled = (!terms.fails).then(|| self.cup.test(&roll, &terms).0);
        let holder = holder.filter(|_| roll.is_inverted()).unwrap_or(who);
        let throw = rolled.map(|rolled| Throw { holder, face: rolled.face, total: rolled.total, dc: roll.dc() });
        let outcome = rolled.map_or(SaveOutcome::Landed, |rolled| rolled.outcome);
        self.note(Note::Save { who, against, throw, outcome });

        let dire = outcome.lands() && matches!(purpose, Purpose::Blast { dire: true, .. } | Purpose::Escape);
        if dire && plan.kit(who).legendary_resistance.is_some_and(|pool| self.try_spend(who, pool)) {
            self.note(Note::LegendaryResistance(who));
            return (SaveOutcome::Resisted, terms.evasion);
        }
        (outcome, terms.evasion)
    }

    #[inline]
    pub(super) fn situation(&self, who: usize, ability: Option<Ability>) -> SaveSituation {
        SaveSituation::new(self.plan.scene.edition, self.field.standings[who].stance, ability)
    }

    /// The terms of a situation, with the buffs of the one saving.
    #[inline]
    pub(super) fn save_terms(&self, who: usize, situation: &SaveSituation) -> Terms {
        let mut terms = situation.terms();
        for buff in self.field.marks.iter().filter_map(|mark| mark.buff_of(who)) {
            terms.add(Effect::Bonus(buff.saves));
            if situation.ability.is_some_and(|ability| buff.save_advantage.contains(ability)) {
                terms.add(Effect::Advantage);
            }
        }
        terms
    }
}
