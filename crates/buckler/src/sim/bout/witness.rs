//! How a fight can be watched, at no cost to the fights that are not.

use buckler_rules::d20::{AttackOutcome, Conditions, Feature, SaveOutcome, Vitals};

use crate::sim::plan::Move;

pub trait Witness<'p> {
    /// A die has been rolled for the next note.
    #[inline]
    fn sees(&mut self, _face: u32) {}

    #[inline]
    fn notes(&mut self, _note: Note<'p>) {}
}

impl Witness<'_> for () {}

/// Keeps every note, each with the faces that were rolled for it.
#[derive(Default)]
pub struct Chronicle<'p> {
    faces: Vec<u32>,
    pub notes: Vec<(Note<'p>, Vec<u32>)>,
}

impl<'p> Witness<'p> for Chronicle<'p> {
    fn sees(&mut self, face: u32) {
        self.faces.push(face);
    }

    fn notes(&mut self, note: Note<'p>) {
        self.notes.push((note, std::mem::take(&mut self.faces)));
    }
}

/// A d20 in the terms of whoever held it.
#[derive(Clone, Copy)]
pub struct Throw {
    pub holder: usize,
    pub face: u32,
    pub total: i32,
    pub dc: i32,
}

/// One thing that happened. Combatants are given by their place in the plan.
#[derive(Clone, Copy)]
pub enum Note<'p> {
    Initiative {
        who: usize,
        total: i32,
    },
    Round(u32),
    Turn(usize),
    /// All that is left of the turn is its repeated saves.
    TurnEnds,
    Recharge {
        who: usize,
        name: &'p str,
        back: bool,
    },
    Uses {
        who: usize,
        what: &'p Move,
    },
    Attack {
        by: usize,
        at: usize,
        what: &'p Move,
        pack_tactics: bool,
        throw: Throw,
        outcome: AttackOutcome,
    },
    Reacts {
        who: usize,
        with: Feature,
        outcome: AttackOutcome,
    },
    Rider {
        name: &'p str,
        slot: Option<u8>,
    },
    /// Damage or healing has been rolled.
    Rolled,
    /// With no throw, it failed unrolled.
    Save {
        who: usize,
        against: &'p str,
        throw: Option<Throw>,
        outcome: SaveOutcome,
    },
    LegendaryResistance(usize),
    Hurt {
        who: usize,
        amount: i32,
        now: Vitals,
    },
    Healed {
        who: usize,
        amount: i32,
        now: Vitals,
    },
    Regenerates {
        who: usize,
        amount: i32,
        now: Vitals,
    },
    Falls {
        who: usize,
        now: Vitals,
    },
    /// Undead Fortitude has kept it up.
    Stands {
        who: usize,
        now: Vitals,
    },
    DeathSave {
        who: usize,
        face: u32,
        now: Vitals,
    },
    Suffers {
        who: usize,
        conditions: Conditions,
    },
    /// An effect ends: by the rules, or where the GM would end it `by_hand`.
    Ends {
        who: usize,
        name: &'p str,
        by_hand: bool,
    },
    /// The fight is decided. Only the death saves after a wipe follow.
    Over,
}
