//! The states that a fight can be in between acts, and how each act leads from one to the next.

use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

use super::branches::{Branches, Path, Seen, Unrolled, Weighted};
use super::{Act, Error, Question, left_out};
use crate::engine::{AbilityId, Creature, Effect, Engine, Fight, Outcome};

/// Each new state is compared with all the others.
const MOST_STATES: usize = 500;

/// One way for an act to end.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Ending {
    /// The place of the state that it leaves.
    pub to: usize,
    pub outcome: Option<Outcome>,
    pub damage: Vec<Unrolled>,
}

/// How one act can end, from each state that it may meet.
pub(super) type Transitions = BTreeMap<usize, Weighted<Ending>>;

/// A round with its d20s and offers worked out, and its damage still to do.
pub(super) struct Plan {
    /// One for each different act.
    pub acts: Vec<Transitions>,
    pub stages: Vec<Stage>,
    /// For each state that a round can end in, the state in which the next begins.
    pub next_round: BTreeMap<usize, usize>,
}

/// The same act so many times running, each from the same states.
pub(super) struct Stage {
    pub act: usize,
    pub from: BTreeSet<usize>,
    pub times: u32,
}

impl Plan {
    /// For a round in which no act changes anyone, so that their order is of no account.
    fn gather_like_acts(&mut self) {
        self.stages.sort_by_key(|stage| stage.act);
        self.stages.dedup_by(|later, earlier| {
            let is_alike = later.act == earlier.act;
            earlier.times += if is_alike { later.times } else { 0 };
            is_alike
        });
    }
}

struct State<'r> {
    fight: Fight<'r>,
    /// See [`Path::taken`].
    taken: Vec<AbilityId>,
}

pub(super) struct Chain<'r> {
    states: Vec<State<'r>>,
    branches: Branches<'r>,
}

impl<'r> Chain<'r> {
    pub const START: usize = 0;

    pub fn new(question: &'r Question<'r>, budget: u32) -> Self {
        let mut fight = question.fight.clone();
        left_out::turn_off(&mut fight);
        let branches = Branches::new(question.target, &question.offers, budget);
        Self { states: vec![State { fight, taken: Vec::new() }], branches }
    }

    pub fn seen(&self) -> &Seen {
        &self.branches.seen
    }

    pub fn plan(&mut self, round: &[Act], rounds: u16) -> Result<Plan, Error> {
        let mut different: Vec<&Act> = Vec::new();
        let mut plan = Plan { acts: Vec::new(), stages: Vec::new(), next_round: BTreeMap::new() };
        let mut starts = BTreeSet::from([Self::START]);
        loop {
            let mut from = starts.clone();
            for act in round {
                let place = different.iter().position(|earlier| *earlier == act).unwrap_or_else(|| {
                    different.push(act);
                    plan.acts.push(Transitions::new());
                    different.len() - 1
                });
                match plan.stages.last_mut().filter(|last| last.act == place && last.from == from) {
                    Some(last) => last.times += 1,
                    None => {
                        let reached = self.reach(act, &from, &mut plan.acts[place])?;
                        plan.stages.push(Stage { act: place, from: std::mem::replace(&mut from, reached), times: 1 });
                    }
                }
            }
            if from.len() == 1 && plan.stages.iter().all(|stage| stage.from == from) {
                plan.gather_like_acts();
            }
            for end in from {
                plan.next_round.insert(end, if rounds > 1 { self.next_round(end) } else { Self::START });
            }
            if plan.next_round.values().all(|next| starts.contains(next)) {
                return Ok(plan);
            }
            starts.extend(plan.next_round.values());
            plan.stages.clear();
        }
    }

    /// The states that an act leads to from these.
    fn reach(&mut self, act: &Act, from: &BTreeSet<usize>, known: &mut Transitions) -> Result<BTreeSet<usize>, Error> {
        let mut reached = BTreeSet::new();
        for &state in from {
            if let Entry::Vacant(unknown) = known.entry(state) {
                unknown.insert(self.endings(act, state)?);
            }
            reached.extend(known[&state].iter().map(|(ending, _)| ending.to));
        }
        Ok(reached)
    }

    pub fn endings(&mut self, act: &Act, from: usize) -> Result<Weighted<Ending>, Error> {
        let (states, mut fight) = (&mut self.states, None);
        let endings = self.branches.each(|branches| {
            let fight = fight.get_or_insert_with(|| states[from].fight.clone());
            fight.reset_to(&states[from].fight);
            branches.path = Path::new(act.foretold, states[from].taken.clone());
            Engine::new(fight, branches).play(&act.declared);
            restore(fight, &states[Self::START].fight);
            let to = place_of(states, fight, &branches.path.taken);
            Ending { to, outcome: branches.path.outcome(), damage: std::mem::take(&mut branches.path.damage) }
        })?;
        if self.states.len() > MOST_STATES { Err(Error::TooManyBranches) } else { Ok(endings) }
    }

    /// A round begins as the first did, but for what has been worn away of the effects that were there from the start.
    fn next_round(&mut self, ended: usize) -> usize {
        let mut fight = self.states[Self::START].fight.clone();
        for who in fight.everyone() {
            let ended = &self.states[ended].fight;
            let as_it_stands = |effect: Effect| match effect.frame.origin.part {
                0 => Some(effect),
                _ => ended.effect(&effect.frame).copied(),
            };
            fight.change(who, |creature| {
                creature.effects = creature.effects.drain(..).filter_map(as_it_stands).collect()
            });
        }
        place_of(&mut self.states, &fight, &[])
    }
}

/// No one heals, and no pool runs dry.
fn restore(fight: &mut Fight, start: &Fight) {
    for who in fight.everyone() {
        let Creature { vitals, spent, .. } = start.creature(who);
        if (&fight.creature(who).vitals, &fight.creature(who).spent) != (vitals, spent) {
            fight.change(who, |creature| (creature.vitals, creature.spent) = (*vitals, spent.clone()));
        }
    }
}

fn place_of<'r>(states: &mut Vec<State<'r>>, fight: &Fight<'r>, taken: &[AbilityId]) -> usize {
    let is_it = |state: &State| {
        state.taken == taken && fight.everyone().all(|who| fight.creature(who) == state.fight.creature(who))
    };
    states.iter().take(MOST_STATES).position(is_it).unwrap_or_else(|| {
        states.truncate(MOST_STATES);
        states.push(State { fight: fight.clone(), taken: taken.to_vec() });
        states.len() - 1
    })
}
