//! What a combatant does, and to whom.

use buckler_rules::d20::Life;

use super::{Bout, Caught, Note, Witness};
use crate::games::fifth::{Tactics, Takes};
use crate::sim::plan::{Choice, Kit, Move};

/// How many rounds a spell that goes on is expected to.
const LASTING_ROUNDS: f32 = 2.0;

impl<'p, W: Witness<'p>> Bout<'p, W> {
    /// The choice that promises the most, or for legendary actions the most for their cost.
    pub(super) fn best(&mut self, who: usize, kit: &'p Kit, choices: &'p [Choice]) -> Option<&'p Choice> {
        let usual = self.pick_among(who, self.plan.tactics[kit.side], |_, _| true)?;
        let (mut best, mut most) = (None, 0.0);
        for choice in choices {
            let first = &kit.moves[choice[0]];
            if self.can_use(who, first) {
                let all: f32 = choice.iter().map(|step| self.promise(who, &kit.moves[*step], usual)).sum();
                let worth = all / f32::from(first.action.legendary.max(1));
                if worth > most {
                    (best, most) = (Some(choice), worth);
                }
            }
        }
        best
    }

    /// What a move is worth now, if the foe that this side would attack is `usual`.
    fn promise(&self, who: usize, it: &Move, usual: usize) -> f32 {
        if !it.is_hostile() || !self.can_use(who, it) {
            return 0.0;
        }
        let against = |foe: usize| {
            let (worth, standing) = (it.worth[self.plan.fighters[foe].kit], &self.field.standings[foe]);
            worth.harm + if standing.can_act && self.would_hinder(it, foe) { worth.hold } else { 0.0 }
        };
        let total = if it.reach == 1 && it.deals_damage() && !it.picky {
            against(usual)
        } else {
            let foes = self.foes(who).filter(|foe| self.life(*foe) == Life::Up).map(against);
            let (sum, count) = foes.filter(|worth| *worth > 0.0).fold((0.0, 0), |(sum, n), worth| (sum + worth, n + 1));
            let at_once = if it.action.bonus.is_some() || it.action.rays.is_some() { 1 } else { it.reach };
            sum / count.max(1) as f32 * at_once.min(count) as f32
        };
        if it.lasts { total * LASTING_ROUNDS } else { total }
    }

    fn would_hinder(&self, it: &Move, foe: usize) -> bool {
        let has = self.field.standings[foe].stance.conditions;
        has.union(it.conditions()) != has
    }

    #[inline]
    fn foes(&self, who: usize) -> std::ops::Range<usize> {
        self.plan.sides[1 - self.plan.fighters[who].side].clone()
    }

    /// No one wastes a move on a foe to whom it can do nothing.
    #[inline]
    fn can_affect(&self, it: &Move, foe: usize) -> bool {
        !it.picky || !it.worth[self.plan.fighters[foe].kit].is_nothing()
    }

    /// The foe for one attack.
    #[inline]
    pub(super) fn pick(&mut self, who: usize, it: &Move) -> Option<usize> {
        let tactics = self.plan.tactics[self.plan.fighters[who].side];
        match it.picky {
            true => self.pick_among(who, tactics, |bout, foe| bout.can_affect(it, foe)),
            false => self.pick_among(who, tactics, |_, _| true),
        }
    }

    #[inline(always)]
    fn pick_among(&mut self, who: usize, tactics: Tactics, fits: impl Fn(&Self, usize) -> bool) -> Option<usize> {
        let mut first = u64::MAX;
        for foe in self.foes(who) {
            let rank = self.rank(foe, tactics);
            first = first.min(if fits(self, foe) { rank } else { u64::MAX });
        }
        (first != u64::MAX).then_some(usize::from(first as u16))
    }

    /// The lowest is attacked first, and the fallen have `u64::MAX`. The foe's place is in the low 16 bits.
    #[inline(always)]
    fn rank(&mut self, foe: usize, tactics: Tactics) -> u64 {
        let hp = self.field.standings[foe].vitals.hp as u32;
        let key = match tactics {
            Tactics::Focus => hp,
            Tactics::Spread => !hp,
            Tactics::Random => self.cup.word() as u32,
        };
        // Whether a foe is up is too much a matter of chance to branch on.
        u64::from(key) << 16 | foe as u64 | u64::from(hp == 0).wrapping_neg()
    }

    /// Fills `caught` with the foes of a move that needs no attack roll. What only hinders goes to the strongest.
    pub(super) fn gather(&mut self, who: usize, it: &Move, caught: &mut Vec<Caught>) {
        let harms = it.deals_damage();
        let tactics = if harms { self.plan.tactics[self.plan.fighters[who].side] } else { Tactics::Spread };
        caught.clear();
        for foe in self.foes(who) {
            if self.life(foe) == Life::Up && self.can_affect(it, foe) && (harms || self.would_hinder(it, foe)) {
                caught.push(Caught::new(foe, self.rank(foe, tactics)));
            }
        }
        caught.sort_unstable_by_key(|caught| caught.rank);
        caught.truncate(it.reach);
    }

    /// Heals the fallen or, with a part of the turn that is `spare`, also those under half their HP.
    /// It gives the part of the turn that this took.
    pub(super) fn heal(&mut self, who: usize, kit: &'p Kit, spare: Option<Takes>) -> Option<Takes> {
        let friends = self.plan.sides[kit.side].clone();
        let needs = |bout: &Self, it: &Move, friend: usize| {
            let vitals = bout.field.standings[friend].vitals;
            let in_need = vitals.hp == 0 || spare.is_some() && vitals.hp * 2 < vitals.max_hp;
            in_need && vitals.life != Life::Dead && (friend == who || it.action.name != "Second Wind")
        };
        let it = kit.heals.iter().map(|place| &kit.moves[*place]).find(|it| {
            let in_time = spare.is_none_or(|part| part == it.action.takes) && !self.is_over();
            in_time && self.can_use(who, it) && friends.clone().any(|friend| needs(self, it, friend))
        })?;
        let mut caught = std::mem::take(&mut self.caught);
        caught.clear();
        for friend in friends {
            let vitals = self.field.standings[friend].vitals;
            if needs(self, it, friend) || it.reach > 1 && vitals.is_up() && vitals.hp < vitals.max_hp {
                caught.push(Caught::new(friend, (vitals.hp as u64) << 16 | friend as u64));
            }
        }
        caught.sort_unstable_by_key(|caught| caught.rank);
        caught.truncate(it.reach);
        self.begin(who, it);
        let amount = it.action.heal.as_ref().and_then(|dice| dice.total(&mut self.cup).ok()).unwrap_or(0);
        self.note(Note::Rolled);
        for friend in &caught {
            self.restore(friend.who, amount.clamp(0, i32::MAX.into()) as i32);
        }
        self.caught = caught;
        Some(it.action.takes)
    }
}
