//! What `defense`, `saving-attack` and `check` share: a foretold die, and showing a d20's sum.

use buckler_dice::DieSource;
use buckler_rules::d20::{Resolved, Roll, RuleSet, Test, invert};
use serde::Serialize;

use super::globals::Dice;
use super::output::{BOLD, paint};
use super::{Failure, Globals, output};

#[derive(clap::Args)]
pub struct Portent {
    /// Use this foretold face, and roll no d20
    #[arg(long, value_name = "FACE", value_parser = clap::value_parser!(u32).range(1..=20))]
    portent: Option<u32>,
    /// Use 21 minus the foretold face
    #[arg(long, requires = "portent")]
    invert: bool,
}

impl Portent {
    pub fn face(&self) -> Option<u32> {
        self.foretold_and_used().map(|(_, used)| used)
    }

    pub fn foretold_and_used(&self) -> Option<(u32, u32)> {
        self.portent.map(|face| (face, if self.invert { invert(face) } else { face }))
    }
}

/// The rule set to roll under, with a warning if it is unfair.
pub fn rules(globals: &Globals) -> RuleSet {
    let rules = globals.rules.unwrap_or_default();
    if let Some(warning) = rules.warning() {
        output::warn(warning);
    }
    rules
}

/// One settled d20, as whoever held it saw it.
#[derive(Serialize)]
pub struct Thrown<O> {
    pub modifier: i32,
    dc: i32,
    face: u32,
    total: i32,
    pub outcome: O,
    /// Every d20 rolled: none for a foretold die.
    faces: Vec<u32>,
}

impl<O> Thrown<O> {
    pub fn new<T: Test<Outcome = O>>(roll: &Roll<T>, foretold: Option<u32>, dice: &mut Dice) -> Result<Self, Failure> {
        let edge = roll.edge();
        let count = if foretold.is_some() { 0 } else { edge.dice() };
        let faces = (0..count).map(|_| dice.face(20)).collect::<Result<Vec<_>, _>>()?;
        let face = foretold.unwrap_or_else(|| edge.keep(faces[0], faces[count - 1]));
        let Resolved { total, outcome, .. } = roll.resolve(face, 0);
        Ok(Self { modifier: roll.modifier(), dc: roll.dc(), face, total, outcome, faces })
    }

    /// Such as `d20 (13) + 17 = 30 against DC 27`.
    pub fn working(&self, against: &str) -> String {
        let die = match self.faces[..] {
            [] => format!("foretold {}", self.face),
            [first, second] => format!("d20 ({}; dropped {})", self.face, first + second - self.face),
            _ => format!("d20 ({})", self.face),
        };
        format!("{die} {} = {} against {against} {}", signed(self.modifier), paint(BOLD, self.total), self.dc)
    }
}

/// `+ 5` or `- 1`, to follow a die.
pub fn signed(modifier: i32) -> String {
    format!("{} {}", if modifier < 0 { '-' } else { '+' }, modifier.abs())
}
