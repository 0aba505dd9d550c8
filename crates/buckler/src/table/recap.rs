//! The night in figures.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CombatantId, Game, Table};

/// Chances are stored as whole numbers of this, so that they read back exactly.
const CERTAIN: f64 = 10_000.0;

/// Something that the recap counts for a hero.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tally {
    Rolled {
        who: CombatantId,
        face: u32,
        success: bool,
        chance: u16,
    },
    Dealt(CombatantId, i32),
    Taken(CombatantId, i32),
    /// Damage that a defense, a save, a reaction or Readiness kept off.
    Avoided(CombatantId, i32),
    Healed(CombatantId, i32),
}

impl Tally {
    /// A roll that showed `face` (the d20, or the sum of 2d6), and had this `chance` of success, from 0 to 1.
    pub fn rolled(who: &CombatantId, face: u32, success: bool, chance: f64) -> Self {
        Self::Rolled { who: who.clone(), face, success, chance: (chance * CERTAIN).round() as u16 }
    }

    fn who(&self) -> &CombatantId {
        let (Self::Rolled { who, .. }
        | Self::Dealt(who, _)
        | Self::Taken(who, _)
        | Self::Avoided(who, _)
        | Self::Healed(who, _)) = self;
        who
    }
}

/// One hero's figures.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
pub struct HeroRecap {
    pub name: String,
    /// What each of their rolls showed, in order.
    pub faces: Vec<u32>,
    pub successes: u32,
    /// How many successes those rolls would give on average.
    pub expected: f64,
    pub dealt: i64,
    pub taken: i64,
    pub avoided: i64,
    pub healed: i64,
}

impl HeroRecap {
    /// Successes over the expected.
    pub fn luck(&self) -> f64 {
        f64::from(self.successes) - self.expected
    }

    fn count(mut self, tally: &Tally) -> Self {
        match *tally {
            Tally::Rolled { face, success, chance, .. } => {
                self.faces.push(face);
                self.successes += u32::from(success);
                self.expected += f64::from(chance) / CERTAIN;
            }
            Tally::Dealt(_, amount) => self.dealt += i64::from(amount),
            Tally::Taken(_, amount) => self.taken += i64::from(amount),
            Tally::Avoided(_, amount) => self.avoided += i64::from(amount),
            Tally::Healed(_, amount) => self.healed += i64::from(amount),
        }
        self
    }
}

impl<G: Game> Table<G> {
    pub fn recap(&self, every_fight: bool) -> Vec<HeroRecap> {
        let steps = &self.timeline.steps()[if every_fight { 0 } else { self.timeline.fight_start() }..];
        let recap = |hero: super::Hero| {
            let standing = steps.iter().filter(|step| !step.set_aside);
            let tallies = standing.flat_map(|step| &step.tallies).filter(|tally| *tally.who() == hero.id);
            tallies.fold(HeroRecap { name: hero.name, ..HeroRecap::default() }, HeroRecap::count)
        };
        self.state().heroes().into_iter().map(recap).collect()
    }
}
