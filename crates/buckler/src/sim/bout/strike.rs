//! An attack roll, the reactions to it, and its damage.

use buckler_rules::d20::{
    Attack, AttackOutcome, AttackSituation, Blow, Cost, Damage, Effect, Feature, Features, Life, Reaction, Remedy,
    Roll, Stance, Terms,
};

use super::{Bout, Caught, Note, Throw, Witness};
use crate::sim::plan::{Extra, Move, Spends};

/// A hit that the heroes may still answer.
struct Answerable {
    roll: Roll<Attack>,
    face: u32,
    extra: i32,
    used: Features,
    /// A reaction that lessens the damage, with the face of its die.
    softener: Option<(Remedy, u32)>,
}

impl Answerable {
    /// How it turns out with `bonus` on the defense.
    fn with(&self, bonus: i32) -> AttackOutcome {
        self.roll.resolve(self.face, self.extra + self.roll.mirror(-bonus)).outcome
    }
}

impl<'p, W: Witness<'p>> Bout<'p, W> {
    #[inline(always)]
    pub(super) fn strike(&mut self, by: usize, at: usize, it: &'p Move) {
        let is_plain = |who: usize| self.field.standings[who].stance == Stance::default();
        if self.field.marks.is_empty() && is_plain(by) && is_plain(at) {
            // Nothing can bear on the roll, and saying so lets the compiler leave out most of the work.
            self.strike_on(by, at, it, Terms::default(), false);
        } else {
            self.strike_in_a_situation(by, at, it);
        }
    }

    fn strike_in_a_situation(&mut self, by: usize, at: usize, it: &'p Move) {
        let (plan, action) = (self.plan, &it.action);
        let (attacker, target) = (self.field.standings[by].stance, self.field.standings[at].stance);
        let rules = plan.fighters[at].rules;
        let pack_tactics =
            attacker.features.contains(Feature::PackTactics) && self.field.up[plan.fighters[by].side] > 1;
        let mut situation = AttackSituation::new(plan.scene.edition, attacker, target, action.ranged);
        situation.pack_tactics = pack_tactics;
        situation.counts_as = plan.scene.settings.rolls_count_as.under(rules);
        let mut terms = situation.terms();
        for mark in &self.field.marks {
            terms.add(Effect::Bonus(mark.buff_of(by).map_or(0, |buff| buff.attacks)));
            terms.add(Effect::Against(mark.armor_of(at, action.ranged)));
        }
        self.strike_on(by, at, it, terms, pack_tactics);
    }

    #[inline(always)]
    fn strike_on(&mut self, by: usize, at: usize, it: &'p Move, terms: Terms, pack_tactics: bool) {
        let (plan, action, rules) = (self.plan, &it.action, self.plan.fighters[at].rules);
        let attack = Attack::new(action.bonus.unwrap_or(0), plan.fighters[at].ac);
        let roll = attack.crits_on(action.crit_on.unwrap_or(20)).with_terms(&terms).under(rules);
        let (rolled, extra) = self.cup.test(&roll, &terms);
        let holder = if roll.is_inverted() { at } else { by };
        let throw = Throw { holder, face: rolled.face, total: rolled.total, dc: roll.dc() };
        self.note(Note::Attack { by, at, what: it, pack_tactics, throw, outcome: rolled.outcome });

        let (mut outcome, mut softener) = (rolled.outcome, None);
        if !plan.reactors.is_empty() && plan.fighters[at].is_hero && outcome.hits() {
            let mut hit = Answerable { roll, face: rolled.face, extra, used: Features::EMPTY, softener };
            self.answer(by, at, it, &mut hit);
            (outcome, softener) = (hit.with(0), hit.softener);
        }
        if !self.field.marks.is_empty() {
            self.use_up_help(by);
        }
        if outcome.hits() {
            self.land(by, at, it, outcome == AttackOutcome::CriticalHit, softener);
        }
    }

    #[inline]
    fn land(&mut self, by: usize, at: usize, it: &'p Move, critical: bool, softener: Option<(Remedy, u32)>) {
        let is_plain = it.extras.is_empty() && softener.is_none() && !critical && !self.minds_types(at);
        if let Some([dice, _]) = it.hit.as_ref().filter(|_| is_plain) {
            // Most hits are one number, and keeping it by type is a large part of their cost.
            let amount = self.cup.total(dice);
            self.note(Note::Rolled);
            self.wound(by, at, amount, false, None);
        } else if let Some(dice) = &it.hit {
            let mut damage = self.cup.add(Damage::NONE, &dice[usize::from(critical)]);
            for extra in &it.extras {
                if let Some(level) = self.pay_for_extra(by, extra) {
                    damage = self.cup.add(damage, &extra.dice[level][usize::from(critical)]);
                }
            }
            if critical {
                damage = self.cup.add(damage, &it.crit_only);
            }
            self.note(Note::Rolled);
            if let Some((remedy, face)) = softener {
                damage = remedy.soften(damage, face);
            }
            self.deal(by, at, damage, it.action.source(), critical);
        }
        if !it.action.conditions.is_empty() {
            self.impose(by, at, it, it.action.conditions, it.action.until, None);
        }
        if it.action.save.is_some() && self.life(at) != Life::Dead {
            self.catch(by, it, &mut [Caught::new(at, 0)]);
        }
    }

    /// Which of an extra's dice are added, if any. A smite takes the highest slot that is left.
    fn pay_for_extra(&mut self, who: usize, extra: &'p Extra) -> Option<usize> {
        let kit = self.plan.kit(who);
        let (once, slot) = match extra.spends {
            Spends::Buff => return self.bears(who, &extra.name).then_some(0),
            Spends::Nothing { once } | Spends::Slot { once } if self.riders_used & once != 0 => return None,
            Spends::Nothing { once } => (once, None),
            Spends::Slot { once } if kit.sheet.slots.is_empty() => (once, Some(1)),
            Spends::Slot { once } => (once, Some(kit.slots.iter().rfind(|(_, pool)| self.try_spend(who, *pool))?.0)),
        };
        self.riders_used |= once;
        self.note(Note::Rider { name: &extra.name, slot });
        Some(slot.map_or(0, |level| usize::from(level) - 1))
    }

    /// The target answers first, then the others, each with whatever could help.
    fn answer(&mut self, by: usize, at: usize, it: &Move, hit: &mut Answerable) {
        let plan = self.plan;
        for who in std::iter::once(at).chain(plan.reactors.iter().copied().filter(|who| *who != at)) {
            let kit = plan.kit(who);
            let mut blow = Blow::default();
            (blow.ranged, blow.spell, blow.physical) = (it.action.ranged, it.action.spell, it.physical);
            blow.at_another = who != at;
            blow.unseen = !self.field.standings[who].stance.sees(self.field.standings[by].stance);
            for &(feature, uses) in &kit.reactions {
                let could_help = |reaction: &Reaction| {
                    !hit.used.contains(feature)
                        && reaction.remedy.could_help(it.hit.is_some(), |bonus| hit.with(bonus).hits())
                };
                let reaction = Reaction::of(feature, plan.scene.edition, blow, kit.sheet.level, kit.sheet.dexterity());
                if let Some(reaction) = reaction.filter(could_help)
                    && self.pay_for_reaction(who, &reaction, uses)
                {
                    self.react(who, &reaction, hit);
                }
            }
        }
    }

    fn pay_for_reaction(&mut self, who: usize, reaction: &Reaction, uses: Option<usize>) -> bool {
        let (standing, kit) = (&self.field.standings[who], self.plan.kit(who));
        let able =
            if reaction.takes_reaction { standing.can_act && !standing.reaction_used } else { standing.vitals.is_up() };
        let paid = able
            && match reaction.cost() {
                Cost::Slot => {
                    kit.sheet.slots.is_empty() || kit.slots.iter().any(|(_, pool)| self.try_spend(who, *pool))
                }
                _ => uses.is_none_or(|pool| self.try_spend(who, pool)),
            };
        self.field.standings[who].reaction_used |= paid && reaction.takes_reaction;
        paid
    }

    fn react(&mut self, who: usize, reaction: &Reaction, hit: &mut Answerable) {
        match reaction.remedy {
            Remedy::Armor { bonus, lasts, melee_only } => {
                hit.extra += hit.roll.mirror(-bonus);
                if lasts {
                    self.guard(who, reaction.feature.title(), bonus, melee_only);
                }
            }
            Remedy::Die(sides) => hit.extra += hit.roll.mirror(-(self.cup.die(sides) as i32)),
            Remedy::NewD20 => hit.face = hit.roll.hindered(hit.face, self.cup.d20(hit.roll.is_inverted())),
            remedy => hit.softener = Some((remedy, remedy.die().map_or(0, |sides| self.cup.die(sides)))),
        }
        hit.used = hit.used.with(reaction.feature);
        self.note(Note::Reacts { who, with: reaction.feature, outcome: hit.with(0) });
    }
}
