//! What decides a fight: where the harm comes from, and the smallest change that makes a wipe rare enough.

use serde::Serialize;

use super::{Census, Chance, Plan, Report, Runner, Setup, range::SIDE_FIGHTS, setup::Member, tune::wipes};
use crate::odds::percent;

/// How many kinds of monster changes are tried on, and how many abilities of the worst.
const SUSPECTS: usize = 3;
const ABILITIES: usize = 4;

#[derive(Debug, Serialize)]
pub struct Danger {
    pub monster: String,
    /// Of the HP that the party loses to monsters.
    pub share: f64,
    pub ability: String,
    pub ability_share: f64,
    pub max_wipe: f64,
    pub is_over_limit: bool,
    /// Each is enough alone. The first is the smallest: it leaves the fight nearest to what it was.
    pub changes: Vec<Change>,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub change: String,
    pub wipe: Chance,
}

struct Search<'a> {
    setup: &'a Setup,
    max_wipe: f64,
    fights: u64,
    runner: &'a Runner,
}

impl Danger {
    /// `None` if the monsters did no harm.
    pub fn find(
        (setup, plan): (&Setup, &Plan),
        report: &Report,
        census: &Census,
        max_wipe: f64,
        runner: &Runner,
    ) -> Option<Self> {
        let kinds = plan.kinds().filter(|member| member.is_monster()).map(|member| {
            let used = census.used_by(plan, member);
            (used.iter().map(|(_, harm)| harm).sum::<u64>(), member, used)
        });
        let mut kinds: Vec<_> = kinds.collect();
        kinds.sort_by_key(|(harm, ..)| std::cmp::Reverse(*harm));
        let total = kinds.iter().map(|(harm, ..)| harm).sum::<u64>() as f64;
        let (harm, worst, used) = kinds.first().filter(|_| total > 0.0)?;
        let definition = |ability| setup.rulebook.definition(ability);

        let (mut changes, is_over_limit) = (Vec::new(), report.chances.wipe >= max_wipe);
        if is_over_limit {
            let search = Search { setup, max_wipe, fights: report.chances.fights.min(SIDE_FIGHTS), runner };
            changes.extend(kinds.iter().take(SUSPECTS).filter_map(|(_, member, _)| search.fewer(member)));
            // A monster that has lost its only weapon is no monster.
            let has_others = used.iter().filter(|(_, harm)| *harm > 0).count() > 1;
            let spare = used.iter().filter(|(it, harm)| (has_others || *harm == 0) && !definition(*it).name.is_empty());
            changes.extend(spare.take(ABILITIES).filter_map(|(ability, _)| {
                let change = format!("take {} away from {}", definition(*ability).name, worst.kind());
                Some(Change { change, wipe: search.passes(&setup.without(worst, *ability))? })
            }));
            changes.extend(search.weaker(Some(worst)));
            if changes.is_empty() && kinds.len() > 1 {
                changes.extend(search.weaker(None));
            }
            changes.sort_by(|one, other| other.wipe.chance.total_cmp(&one.wipe.chance));
        }
        Some(Self {
            monster: worst.kind().into(),
            share: *harm as f64 / total,
            ability: definition(used[0].0).name.clone(),
            ability_share: used[0].1 as f64 / total,
            max_wipe,
            is_over_limit,
            changes,
        })
    }

    pub fn sentences(&self) -> Vec<String> {
        let Self { monster, ability, .. } = self;
        let ([share, part], limit) = ([self.share, self.ability_share].map(|it| it * 100.0), percent(self.max_wipe));
        let mut all = vec![match self.share == self.ability_share {
            true => format!("{share:.0}% of the damage comes from {monster}, with {ability}."),
            false => {
                format!("{share:.0}% of the damage comes from {monster}, and {part:.0}% from its {ability} alone.")
            }
        }];
        all.extend(self.changes.iter().enumerate().map(|(place, Change { change, wipe })| match place {
            0 => format!("The smallest change that brings a wipe under {limit}: {change} ({}).", wipe.percent()),
            _ => format!("Or {change} ({}).", wipe.percent()),
        }));
        all.extend(self.changes.is_empty().then(|| match self.is_over_limit {
            true => format!("No one change that was tried brings a wipe under {limit}."),
            false => format!("The chance of a wipe is under {limit} as it is."),
        }));
        all
    }
}

impl Search<'_> {
    /// The chance of a wipe, if that is under the limit.
    fn passes(&self, changed: &Setup) -> Option<Chance> {
        let plan = Plan::new(changed).ok().filter(|_| !self.runner.is_stopped())?;
        let wipe = wipes(&plan, self.max_wipe, self.fights, self.runner).intervals.wipe;
        (wipe.chance < self.max_wipe && !self.runner.is_stopped()).then_some(wipe)
    }

    /// The highest figure in `range` that passes.
    fn most(&self, mut range: std::ops::Range<usize>, with: impl Fn(usize) -> Setup) -> Option<(usize, Chance)> {
        let mut found = None;
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            match self.passes(&with(middle)) {
                Some(wipe) => (found, range.start) = (Some((middle, wipe)), middle + 1),
                None => range.end = middle,
            }
        }
        found
    }

    fn fewer(&self, member: &Member) -> Option<Change> {
        let (kind, now) = (member.kind(), self.setup.cast.iter().filter(|it| it.is_kin_of(member)).count());
        let (count, wipe) = self.most(0..now, |count| self.setup.with_count(kind, count))?;
        let change =
            if count == 0 { format!("leave out {kind}") } else { format!("use {kind} ×{count} in place of ×{now}") };
        Some(Change { change, wipe })
    }

    /// Takes tenths off the HP of one kind of monster, or of all.
    fn weaker(&self, member: Option<&Member>) -> Option<Change> {
        let cut = |hp: i32, tenths: usize| (hp * tenths as i32 / 10).max(1);
        let with = |tenths| {
            let mut changed = self.setup.clone();
            for it in changed.cast.iter_mut().filter(|it| member.map_or(it.is_monster(), |kind| it.is_kin_of(kind))) {
                let vitals = &mut it.who.creature.vitals;
                vitals.set_max_hp(cut(vitals.max_hp, tenths));
            }
            changed
        };
        let (tenths, wipe) = self.most(3..10, with)?;
        let change = match member.map(|it| (it.kind(), it.who.vitals.max_hp)) {
            Some((kind, hp)) => format!("give {kind} {} HP in place of {hp}", cut(hp, tenths)),
            None => format!("give every monster {tenths}0% of its HP"),
        };
        Some(Change { change, wipe })
    }
}
