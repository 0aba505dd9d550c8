//! Attacks at one target.

use buckler_dice::exact::{Calculator, Estimate, Exact};
use buckler_dice::{Expr, Fraction, OddsError};

use super::harm::Round;
use super::reactions::{Endings, Landing, Spent, endings};
use super::{Harm, Target, chance_given, tally};
use crate::d20::{Attack, AttackOutcome, Blow, DamageType, MonsterDamage, Roll, Source, Terms};

/// Some milliseconds, so that a table can ask at every change.
const QUICK_STEPS: u64 = 20_000_000;

/// One attack, with what it deals.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Strike {
    /// The roll that settles it.
    pub roll: Roll<Attack>,
    /// The terms that the attack was given, for the sake of their d4s.
    pub terms: Terms,
    /// The face that the holder uses in place of a roll, as Portent gives.
    pub foretold: Option<u32>,
    /// The listed damage.
    pub damage: Expr,
    /// What a critical hit deals, if that does not follow from the listed damage.
    pub critical: Option<Expr>,
    /// Whether the listed damage is rolled or averaged.
    pub monster_damage: MonsterDamage,
    /// What it is made of, for resistances.
    pub source: Source,
    /// What kind of attack it is, for reactions.
    pub blow: Blow,
}

impl Strike {
    /// A mundane melee attack whose damage is rolled.
    pub fn new(roll: Roll<Attack>, damage: Expr) -> Self {
        let kinds = damage.parts().into_iter().map(|(label, _)| DamageType::of_label(label));
        let physical = { kinds }.any(|kind| kind.is_physical() || kind == DamageType::Untyped);
        let (terms, monster_damage, source) = Default::default();
        Self {
            roll,
            terms,
            foretold: None,
            damage,
            critical: None,
            monster_damage,
            source,
            blow: Blow { physical, ..Blow::default() },
        }
    }

    /// The chance that it hits, critically or not, before any reaction.
    pub fn hit_chance(&self) -> Fraction {
        chance_given(&self.roll, &self.terms, self.foretold, AttackOutcome::hits)
    }

    /// The chances of a hit (criticals included) and of a critical hit, when `target` has every reaction at hand.
    pub fn chances_against(&self, target: &Target) -> (Fraction, Fraction) {
        let endings = endings(self, target, Spent::default());
        let weight = |wanted: fn(Option<Landing>) -> bool| {
            endings.iter().filter(|((_, landing), _)| wanted(*landing)).map(|(_, weight)| weight).sum::<u64>()
        };
        let share = |wanted| Fraction::new(weight(wanted), weight(|_| true));
        (share(|landing| landing.is_some()), share(|landing| landing.is_some_and(|landing| landing.critical)))
    }

    fn deals<C: Calculator>(&self, calc: &mut C, target: &Target, landing: Landing) -> Result<C::Value, OddsError> {
        let own = self.critical.clone().filter(|_| landing.critical);
        let dice = own.unwrap_or_else(|| self.monster_damage.of(&self.damage, landing.critical));
        let Some(remedy) = landing.softened else { return target.loses(calc, &dice, self.source, None) };
        let by_face = (1..=remedy.die().unwrap_or(1))
            .map(|face| target.loses(calc, &dice, self.source, Some(&|damage| remedy.soften(damage, face))))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(calc.mix(&by_face.iter().map(|lost| (1, lost)).collect::<Vec<_>>()))
    }
}

/// What `strikes`, made in that order every round, do to `target` over `rounds` rounds.
pub fn strike_harm(strikes: &[Strike], target: &Target, rounds: u16) -> Result<Harm, OddsError> {
    Harm::of(&Volley::new(strikes, target, None), target.hp, rounds)
}

/// The chance that one batch of `strikes` drops `target`.
///
/// It takes some milliseconds at most: a batch that would take longer is refused as too large.
pub fn drop_chance(strikes: &[Strike], target: &Target) -> Result<Fraction, OddsError> {
    let Some(hp) = target.hp.map(i64::from) else { return Ok(Fraction::ZERO) };
    let (volley, mut estimate) = (Volley::new(strikes, target, Some(hp)), Estimate::default());
    let size = volley.damage(&mut estimate)?;
    estimate.report(&size);
    estimate.check(QUICK_STEPS)?;
    Ok(volley.damage(&mut Exact)?.at_least(hp))
}

/// One round of attacks, with the d20s and reactions worked out and the damage still to do.
struct Volley<'a> {
    /// Runs of like attacks.
    runs: Vec<Run<'a>>,
    target: &'a Target,
    cap: Option<i64>,
}

struct Run<'a> {
    strike: &'a Strike,
    count: u32,
    /// How one of them can end, from each state in which the defender may meet it.
    from: Vec<(Spent, Endings)>,
}

impl<'a> Volley<'a> {
    fn new(strikes: &'a [Strike], target: &'a Target, cap: Option<i64>) -> Self {
        let mut states = vec![Spent::default()];
        let runs = strikes.chunk_by(PartialEq::eq).map(|run| {
            let mut from = Vec::new();
            while let Some(&state) = states.get(from.len()) {
                let endings = endings(&run[0], target, state);
                for ((next, _), _) in &endings {
                    if !states.contains(next) {
                        states.push(*next);
                    }
                }
                from.push((state, endings));
            }
            Run { strike: &run[0], count: run.len() as u32, from }
        });
        Self { runs: runs.collect(), target, cap }
    }
}

impl Round for Volley<'_> {
    // From the last attack back to the first: the damage still to come, for each state of the defender.
    fn damage<C: Calculator>(&self, calc: &mut C) -> Result<C::Value, OddsError> {
        let states = self.runs.last().map_or(1, |run| run.from.len());
        let mut to_come = vec![calc.constant(0); states];
        for run in self.runs.iter().rev() {
            let steps = run.steps(calc, self.target)?;
            if let [only] = &steps[..] {
                let all = calc.repeat(&only[0].damage, run.count, self.cap);
                to_come[0] = calc.plus(&all, &to_come[0], self.cap);
                continue;
            }
            for _ in 0..run.count {
                let from = |steps: &Vec<Step<C::Value>>| {
                    let sums: Vec<_> =
                        steps.iter().map(|step| calc.plus(&step.damage, &to_come[step.to], self.cap)).collect();
                    calc.mix(&steps.iter().map(|step| step.weight).zip(&sums).collect::<Vec<_>>())
                };
                to_come = steps.iter().map(from).collect();
            }
        }
        Ok(to_come.swap_remove(0))
    }
}

/// The ways in which one attack leaves the defender in the state numbered `to`.
struct Step<V> {
    to: usize,
    weight: u64,
    damage: V,
}

impl Run<'_> {
    /// The steps from each state.
    fn steps<C: Calculator>(&self, calc: &mut C, target: &Target) -> Result<Vec<Vec<Step<C::Value>>>, OddsError> {
        let mut landings = Vec::new();
        self.from.iter().flat_map(|from| &from.1).for_each(|((_, landing), _)| tally(&mut landings, *landing, 0));
        let mut dealt = Vec::new();
        for (landing, _) in landings {
            let damage = landing.map(|landing| self.strike.deals(calc, target, landing)).transpose()?;
            dealt.push((landing, damage.unwrap_or_else(|| calc.constant(0))));
        }

        let mut step = |endings: &Endings, to: usize| {
            let weight_of = |landing| endings.iter().find(|ending| ending.0 == (self.from[to].0, landing));
            let ways: Vec<_> =
                dealt.iter().filter_map(|(landing, lost)| Some((weight_of(*landing)?.1, lost))).collect();
            let weight = ways.iter().map(|way| way.0).sum();
            (weight > 0).then(|| Step { to, weight, damage: calc.mix(&ways) })
        };
        let from = |(_, endings): &(Spent, Endings)| (0..self.from.len()).filter_map(|to| step(endings, to)).collect();
        Ok(self.from.iter().map(from).collect())
    }
}
