//! Who used which ability, and to what harm. A few fights are played again to count it, so the rest pay nothing.

use std::collections::BTreeMap;

use buckler_fifth::engine::{AbilityId, Fight, Note, Who};

use super::play::{Observer, Progress};
use super::{Plan, Runner, setup::Member};

const MOST_FIGHTS: u64 = 1_000;

/// The HP that each creature took off its foes with each ability that it used.
#[derive(Default)]
pub struct Census(BTreeMap<(Who, AbilityId), u64>);

impl Observer for Census {
    fn note(&mut self, fight: &Fight, note: Note) {
        match note {
            Note::Triggered { offer, .. } => self.add(offer.frame.bearer, offer.frame.origin.ability, 0),
            Note::Damaged { event, .. } if !fight.are_friends(event.source, event.target) => {
                let vitals = fight.creature(event.target).vitals;
                let lost = event.damage.min(vitals.hp + vitals.temp_hp).max(0);
                self.add(event.source, event.origin.ability, lost as u64);
            }
            _ => {}
        }
    }

    fn progress(&mut self, _: &Fight, progress: Progress) {
        if let Progress::Uses(declared) = progress {
            self.add(declared.by, declared.ability, 0);
        }
    }
}

impl Census {
    /// Of the first of `fights`.
    pub fn take(plan: &Plan, fights: u64, runner: &Runner) -> Self {
        let (mut day, mut all) = (plan.day(|_| Self::default()), Self::default());
        for number in (0..fights.min(MOST_FIGHTS)).take_while(|number| *number == 0 || !runner.is_stopped()) {
            day.play(runner.seed, number);
            runner.count(1);
        }
        for ((who, ability), harm) in day.fights.into_iter().flat_map(|fight| fight.into_observer().0) {
            all.add(who, ability, harm);
        }
        all
    }

    fn add(&mut self, who: Who, ability: AbilityId, harm: u64) {
        *self.0.entry((who, ability)).or_default() += harm;
    }

    /// What all of a member's kind used, with the most harmful first.
    pub(super) fn used_by(&self, plan: &Plan, member: &Member) -> Vec<(AbilityId, u64)> {
        let mut all = BTreeMap::<AbilityId, u64>::new();
        for who in plan.cast.iter().filter(|it| it.is_kin_of(member)).map(|it| it.who.number) {
            for ((_, ability), harm) in self.0.range((who, AbilityId(0))..=(who, AbilityId(u32::MAX))) {
                *all.entry(*ability).or_default() += harm;
            }
        }
        let mut all: Vec<_> = all.into_iter().collect();
        all.sort_by_key(|(_, harm)| std::cmp::Reverse(*harm));
        all
    }
}
