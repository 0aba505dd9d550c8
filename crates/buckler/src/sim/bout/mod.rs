//! One fight at a time. Every roll is settled by `buckler_rules::d20`, and nothing here allocates once it has begun.

mod blast;
mod choose;
mod cup;
mod harm;
mod marks;
mod strike;
mod turn;
mod witness;

use buckler_rules::d20::{Life, Stance, Vitals};
pub use witness::{Chronicle, Note, Throw, Witness};

use self::{blast::Caught, cup::Cup, marks::Mark};
use super::plan::{Cost, Initiative, MONSTERS, PARTY, Plan};

/// Room for the effects that may lie on each combatant at once.
const MARKS_EACH: usize = 16;
/// More than any total, so that counting down from it sorts the highest first.
const TOP_INITIATIVE: i32 = i16::MAX as i32;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Win,
    Draw,
    Wipe,
}

/// How a fight ended. [`Bout::standings`] has the rest.
#[derive(Clone, Copy)]
pub struct Ending {
    pub outcome: Outcome,
    pub rounds: u32,
    /// The heroes' HP, added up.
    pub hp_left: i64,
}

/// How one combatant stands.
#[derive(Clone, Copy)]
pub struct Standing {
    pub vitals: Vitals,
    stance: Stance,
    can_act: bool,
    reaction_used: bool,
    pub dropped: bool,
    /// HP taken off foes.
    pub dealt: u64,
    pub taken: u64,
}

/// All that a fight changes.
#[derive(Clone, Default)]
struct Field<'p> {
    standings: Vec<Standing>,
    /// What is left in each of everyone's pools.
    pools: Vec<u8>,
    marks: Vec<Mark<'p>>,
    /// How many of each side are up.
    up: [usize; 2],
}

pub struct Bout<'p, W = ()> {
    plan: &'p Plan,
    opening: Field<'p>,
    field: Field<'p>,
    cup: Cup<W>,
    /// The turn order: each one's place in the low 16 bits, under what sorts them.
    order: Vec<u64>,
    caught: Vec<Caught>,
    /// The once-a-turn riders that the one acting has added.
    riders_used: u64,
    /// The one acting has cast a spell from a slot this turn.
    slot_used: bool,
}

impl<'p> Field<'p> {
    fn opening(plan: &'p Plan) -> Self {
        let mut field = Self::default();
        for (place, fighter) in plan.fighters.iter().enumerate() {
            let who = &fighter.member.who;
            field.standings.push(Standing {
                vitals: who.vitals,
                stance: who.stance(&fighter.member.sheet),
                can_act: who.cannot_act().is_none(),
                reaction_used: who.reaction_used,
                dropped: false,
                dealt: 0,
                taken: 0,
            });
            let spent = |name| who.spent.get(name).copied().unwrap_or(0);
            field.pools.extend(plan.kit(place).pools.iter().map(|pool| pool.most.saturating_sub(spent(&pool.name))));
            field.marks.extend(who.effects.iter().map(|effect| Mark::of(effect, place, plan)));
            field.up[fighter.side] += usize::from(who.vitals.is_up());
        }
        field
    }
}

impl<'p, W: Witness<'p>> Bout<'p, W> {
    pub fn new(plan: &'p Plan, witness: W) -> Self {
        let (opening, count) = (Field::opening(plan), plan.fighters.len());
        let mut field = opening.clone();
        field.marks.reserve(MARKS_EACH * count);
        let (order, caught) = (Vec::with_capacity(count), Vec::with_capacity(count));
        Self { plan, opening, field, cup: Cup::new(witness), order, caught, riders_used: 0, slot_used: false }
    }

    pub fn standings(&self) -> &[Standing] {
        &self.field.standings
    }

    pub fn into_witness(self) -> W {
        self.cup.witness
    }

    /// Plays the fight with this number. The same seed and number give the same fight.
    pub fn play(&mut self, seed: u64, number: u64) -> Ending {
        self.cup.shake(seed, number);
        self.field.standings.copy_from_slice(&self.opening.standings);
        self.field.pools.copy_from_slice(&self.opening.pools);
        self.field.marks.clone_from(&self.opening.marks);
        self.field.up = self.opening.up;

        let limit = self.plan.scene.simulation.round_limit;
        let rounds = if self.plan.can_hurt == [false; 2] { limit } else { self.take_turns(limit) };
        let outcome = match self.field.up {
            up if up[PARTY] == 0 => Outcome::Wipe,
            up if up[MONSTERS] == 0 => Outcome::Win,
            _ => Outcome::Draw,
        };
        let party = &self.field.standings[self.plan.sides[PARTY].clone()];
        let heroes = party.iter().zip(&self.plan.fighters).filter(|(_, fighter)| fighter.is_hero);
        let hp_left = heroes.map(|(standing, _)| i64::from(standing.vitals.hp)).sum();
        self.note(Note::Over);
        if outcome == Outcome::Wipe {
            for who in self.plan.sides[PARTY].clone() {
                while self.life(who) == Life::Dying {
                    self.death_save(who);
                }
            }
        }
        Ending { outcome, rounds, hp_left }
    }

    /// Gives the round in which the fight ended.
    fn take_turns(&mut self, limit: u32) -> u32 {
        let mut resumed = self.set_order();
        for round in 1..=limit {
            self.note(Note::Round(round));
            for place in resumed.unwrap_or(0)..self.order.len() {
                self.turn(usize::from(self.order[place] as u16), resumed.take().is_some());
                if self.is_over() {
                    return round;
                }
            }
            if self.field.marks.is_empty() {
                self.leave_out_the_dead();
            }
        }
        limit
    }

    /// With no effect timed by their turns, the dead need none. Who is dead is too much a matter of chance to branch on.
    fn leave_out_the_dead(&mut self) {
        let mut kept = 0;
        for place in 0..self.order.len() {
            let key = self.order[place];
            self.order[kept] = key;
            kept += usize::from(self.life(usize::from(key as u16)) != Life::Dead);
        }
        self.order.truncate(kept);
    }

    /// Rolls initiative. If turns have started already, it gives the place in the order of the one acting.
    fn set_order(&mut self) -> Option<usize> {
        self.order.clear();
        if let Some((order, now)) = &self.plan.underway {
            self.order.extend(order.iter().map(|who| *who as u64));
            return Some(*now);
        }
        for (who, fighter) in self.plan.fighters.iter().enumerate() {
            let total = match &fighter.initiative {
                Initiative::Rolled(total) => *total,
                Initiative::ToRoll { terms, bonus } => {
                    let (Ok(face), Ok(d4s)) = (terms.edge().roll(&mut self.cup), terms.roll_d4s(&mut self.cup));
                    face as i32 + bonus + d4s
                }
            };
            let (lateness, tie_break) = ((TOP_INITIATIVE - total) as u64, self.cup.word() >> 32);
            self.order.push(lateness << 48 | tie_break << 16 | who as u64);
        }
        self.order.sort_unstable();
        for key in &self.order {
            self.cup
                .witness
                .notes(Note::Initiative { who: usize::from(*key as u16), total: TOP_INITIATIVE - (key >> 48) as i32 });
        }
        None
    }

    #[inline]
    fn is_over(&self) -> bool {
        self.field.up[PARTY] == 0 || self.field.up[MONSTERS] == 0
    }

    #[inline]
    fn life(&self, who: usize) -> Life {
        self.field.standings[who].vitals.life
    }

    #[inline]
    fn note(&mut self, note: Note<'p>) {
        self.cup.witness.notes(note);
    }

    fn left(&self, who: usize, pool: usize) -> u8 {
        self.field.pools[self.plan.fighters[who].pools + pool]
    }

    fn spend(&mut self, who: usize, Cost { pool, uses }: Cost) {
        self.field.pools[self.plan.fighters[who].pools + pool] -= uses;
    }

    /// Spends one use, if there is one.
    fn try_spend(&mut self, who: usize, pool: usize) -> bool {
        let has_one = self.left(who, pool) > 0;
        self.spend(who, Cost { pool, uses: has_one.into() });
        has_one
    }
}
