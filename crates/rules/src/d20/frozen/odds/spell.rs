//! A saving attack at one target.

use buckler_dice::exact::Calculator;
use buckler_dice::{Expr, Fraction, OddsError};

use super::harm::Round;
use super::{Harm, Target, chance_given, tally, throws};
use crate::d20::{Damage, Portion, Roll, Save, SaveOutcome, Source, Terms};

/// A spell, or anything else that calls for a save, with what it deals.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spell {
    /// The roll that settles it.
    pub roll: Roll<Save>,
    /// The terms that the save was given, for their d4s, Evasion and automatic failure.
    pub terms: Terms,
    /// The face that the holder uses in place of a roll, as Portent gives.
    pub foretold: Option<u32>,
    /// Its damage.
    pub damage: Expr,
    /// It deals half when resisted.
    pub half: bool,
    /// What it is made of, for resistances.
    pub source: Source,
}

impl Spell {
    /// A magical effect.
    pub fn new(roll: Roll<Save>, damage: Expr, half: bool) -> Self {
        Self { roll, terms: Terms::default(), foretold: None, damage, half, source: Source::Magical }
    }

    /// The chance that it lands.
    pub fn landing_chance(&self) -> Fraction {
        if self.terms.fails {
            Fraction::ONE
        } else {
            chance_given(&self.roll, &self.terms, self.foretold, SaveOutcome::lands)
        }
    }
}

/// What `spell`, cast once a round, does to `target` over `rounds` rounds.
pub fn spell_harm(spell: &Spell, target: &Target, rounds: u16) -> Result<Harm, OddsError> {
    Harm::of(&Casting { spell, target }, target.hp, rounds)
}

struct Casting<'a> {
    spell: &'a Spell,
    target: &'a Target,
}

impl Round for Casting<'_> {
    fn damage<C: Calculator>(&self, calc: &mut C) -> Result<C::Value, OddsError> {
        let Spell { roll, terms, foretold, damage, half, source } = self.spell;
        let mut outcomes = Vec::new();
        for throw in throws(roll, terms, *foretold) {
            let outcome = if terms.fails { SaveOutcome::Landed } else { roll.resolve(throw.face, throw.extra).outcome };
            tally(&mut outcomes, outcome, throw.weight);
        }
        let mut lost = Vec::new();
        for &(outcome, _) in &outcomes {
            let dice =
                if outcome == SaveOutcome::CriticalHit { damage.plus(&damage.dice_only()) } else { damage.clone() };
            lost.push(match outcome.portion(*half, terms.evasion) {
                Portion::Nothing => calc.constant(0),
                Portion::Half => self.target.loses(calc, &dice, *source, Some(&Damage::halved))?,
                Portion::Whole => self.target.loses(calc, &dice, *source, None)?,
            });
        }
        Ok(calc.mix(&outcomes.iter().map(|outcome| outcome.1).zip(&lost).collect::<Vec<_>>()))
    }
}
