//! What reaches a target's hit points.

use buckler_dice::exact::{Calculator, DEPTH, Estimate, Exact, MAX_STEPS, Size};
use buckler_dice::{Distribution, Expr, Fraction, OddsError};

use crate::d20::{Affinities, Damage, DamageType, Edition, Features, Source};

/// Who is being attacked.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    /// The damage that drops them: HP and temporary HP together. Without it, nobody asks whether they drop.
    pub hp: Option<i32>,
    /// Their resistances, immunities and vulnerabilities.
    pub affinities: Affinities,
    /// The features with which they may answer an attack, such as Shield.
    ///
    /// Each round they have one reaction and one luck point, and never run out of spell slots. They spend each on the
    /// first hit that it could change.
    pub reactions: Features,
    /// Their level, which some reactions need.
    pub level: u32,
    /// Their Dexterity modifier, which Deflect needs.
    pub dexterity: i32,
    /// The edition whose features they have.
    pub edition: Edition,
}

impl Target {
    /// Someone with this many HP, no resistances and no reactions.
    pub fn new(hp: i32) -> Self {
        Self { hp: Some(hp), ..Self::default() }
    }

    /// The same, with these resistances, immunities and vulnerabilities.
    #[must_use]
    pub fn with_affinities(self, affinities: Affinities) -> Self {
        Self { affinities, ..self }
    }

    /// What they lose to `dice`, after `soften` has had its turn on the whole blow.
    pub(super) fn loses<C: Calculator>(
        &self,
        calc: &mut C,
        dice: &Expr,
        source: Source,
        soften: Option<&dyn Fn(Damage) -> Damage>,
    ) -> Result<C::Value, OddsError> {
        let mut parts: Vec<(DamageType, C::Value)> = Vec::new();
        for (label, part) in dice.parts() {
            let (kind, amount) = (DamageType::of_label(label), calc.dice(&part, DEPTH)?);
            match parts.iter_mut().find(|part| part.0 == kind) {
                Some(part) => part.1 = calc.plus(&part.1, &amount, None),
                None => parts.push((kind, amount)),
            }
        }
        // Types can be taken one at a time, unless something acts on the blow as a whole.
        let mut sum = calc.constant(0);
        for together in parts.chunks(if soften.is_some() { parts.len() } else { 1 }) {
            let inputs: Vec<_> = together.iter().map(|part| &part.1).collect();
            let lost = calc.apply(&inputs, |amounts| {
                let damage = together.iter().map(|part| part.0).zip(amounts.iter().copied()).collect();
                self.affinities.taken(soften.map_or(damage, |soften| soften(damage)), source).total().into()
            });
            sum = calc.plus(&sum, &lost, None);
        }
        Ok(sum)
    }
}

/// What rounds of the same attacks or effect do to a target.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Harm {
    /// The damage taken in one round.
    pub damage: Distribution,
    /// The chance of being down by the end of each round. It is empty if the target's HP were not given.
    pub down: Vec<Fraction>,
    /// The estimate of the work that it took, to be set against [`MAX_STEPS`] before asking many like it.
    pub steps: u64,
}

/// One round's damage, on either calculator.
pub(super) trait Round {
    fn damage<C: Calculator>(&self, calc: &mut C) -> Result<C::Value, OddsError>;
}

impl Harm {
    pub(super) fn of(round: &impl Round, hp: Option<i32>, rounds: u16) -> Result<Self, OddsError> {
        let (hp, rounds) = hp.map_or((0, 0), |hp| (hp.into(), rounds));
        let mut estimate = Estimate::default();
        let size = round.damage(&mut estimate)?;
        estimate.report(&size);
        each_round(&mut estimate, &size, hp, rounds, |estimate, size: &Size| estimate.report(size));
        estimate.check(MAX_STEPS)?;

        let (damage, mut down) = (round.damage(&mut Exact)?, Vec::new());
        each_round(&mut Exact, &damage, hp, rounds, |_, taken| down.push(taken.at_least(hp)));
        Ok(Self { damage, down, steps: estimate.steps() })
    }
}

fn each_round<C: Calculator>(
    calc: &mut C,
    damage: &C::Value,
    hp: i64,
    rounds: u16,
    mut see: impl FnMut(&mut C, &C::Value),
) {
    let mut taken = calc.constant(0);
    for _ in 0..rounds {
        taken = calc.plus(&taken, damage, Some(hp));
        see(calc, &taken);
    }
}
