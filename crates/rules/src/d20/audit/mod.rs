//! The proof that a rule set is fair, or the size of its error; and what each optional rule costs.
//!
//! ```
//! use buckler_rules::d20::RuleSet;
//! use buckler_rules::d20::audit::Audit;
//!
//! let audit = Audit::of(RuleSet::UA);
//! assert!(audit.mismatches() > 0);
//! assert_eq!(audit.mend.unwrap().to_string(), "small");
//! ```

mod price;

use std::ops::RangeInclusive;

use buckler_dice::Fraction;

pub use self::price::{Price, Setting};
use super::{Attack, Check, CheckOutcome, Edge, Numbers, Roll, RuleSet, Save, Test, classic, invert};

/// The ACs, save DCs and passive scores that are tried.
pub const STATIC_VALUES: RangeInclusive<i32> = 1..=35;
/// The monsters' bonuses that are tried.
pub const BONUSES: RangeInclusive<i32> = -5..=20;

named_enum! {
    /// A roll that changes hands.
    #[non_exhaustive]
    pub enum Kind as "kind of roll" {
        /// A monster's attack.
        Defense = "defense",
        /// A monster's save.
        SavingAttack = "saving_attack",
        /// A monster's check against a passive score.
        Check = "check",
    }
}

/// A rule set, compared with ordinary 5e on every face.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// What was found for each kind of roll.
    pub findings: Vec<Finding>,
    /// For an unfair rule set, the fair one that leaves the players' modifiers as they are.
    pub mend: Option<RuleSet>,
}

/// What was found for one kind of roll.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The kind of roll.
    pub kind: Kind,
    /// How many ways for the dice to fall were compared.
    pub cases: u64,
    /// How many of them had another outcome than in ordinary 5e.
    pub mismatches: u64,
    /// The roll whose chance is furthest out, if any is.
    pub worst: Option<WorstCase>,
}

/// The roll on which a rule set is furthest from ordinary 5e.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct WorstCase {
    /// The hero's AC, save DC or passive score.
    pub static_value: i32,
    /// The monster's bonus.
    pub bonus: i32,
    /// The monster's edge.
    pub edge: Edge,
    /// The chance that the monster succeeds under the rule set.
    pub chance: Fraction,
    /// The same in ordinary 5e.
    pub ordinary: Fraction,
}

impl Audit {
    /// Tries every face and pair of faces, for [`STATIC_VALUES`], [`BONUSES`] and each edge: attacks with crit ranges
    /// from 18 to 20, saves with and without Massive Damage, and checks.
    pub fn of(rules: RuleSet) -> Self {
        let [mut defense, mut saving_attack, mut check] = [Kind::Defense, Kind::SavingAttack, Kind::Check]
            .map(|kind| Finding { kind, cases: 0, mismatches: 0, worst: None });
        // From the middle out, so that of equally bad cases the one reported is one that is met in play.
        for value in outwards(STATIC_VALUES, 15) {
            for (bonus, &edge) in
                outwards(BONUSES, 4).into_iter().flat_map(|bonus| Edge::ALL.iter().map(move |edge| (bonus, edge)))
            {
                let case = (value, bonus, edge);
                for crit_on in [20, 19, 18] {
                    let roll = Attack::new(bonus, value).with_edge(edge).crits_on(crit_on).under(rules);
                    defense.compare(case, &roll, |face| classic::attack(face, bonus, value, crit_on), |it| it.hits());
                }
                for massive in [false, true] {
                    let roll = Save::new(bonus, value).with_edge(edge).with_massive_damage(massive).under(rules);
                    saving_attack.compare(
                        case,
                        &roll,
                        |face| classic::save(face, bonus, value, massive),
                        |it| !it.lands(),
                    );
                }
                let ordinary = |face| match classic::succeeds(face, bonus, value) {
                    true => CheckOutcome::Failure,
                    false => CheckOutcome::Success,
                };
                let roll = Check::new(bonus, value).with_edge(edge).under(rules);
                check.compare(case, &roll, ordinary, |it| it == CheckOutcome::Failure);
            }
        }
        let mut audit = Self { findings: vec![defense, saving_attack, check], mend: None };
        if audit.mismatches() > 0 {
            let fair = |numbers: Numbers| Numbers { base: Numbers::FAIR_SUM - numbers.taken_off, ..numbers };
            audit.mend = rules.defense().zip(rules.saving_attack()).map(|(a, b)| RuleSet::new(fair(a), fair(b)));
        }
        audit
    }

    /// How many cases were compared.
    pub fn cases(&self) -> u64 {
        self.findings.iter().map(|finding| finding.cases).sum()
    }

    /// How many of them differ from ordinary 5e. A fair rule set has none.
    pub fn mismatches(&self) -> u64 {
        self.findings.iter().map(|finding| finding.mismatches).sum()
    }
}

fn outwards(range: RangeInclusive<i32>, middle: i32) -> Vec<i32> {
    let mut values: Vec<_> = range.collect();
    values.sort_by_key(|value| value.abs_diff(middle));
    values
}

impl Finding {
    fn compare<T: Test<Outcome: PartialEq>>(
        &mut self,
        (static_value, bonus, edge): (i32, i32, Edge),
        roll: &Roll<T>,
        ordinary: impl Fn(u32) -> T::Outcome,
        monster_succeeds: impl Fn(T::Outcome) -> bool,
    ) {
        let played: [_; 20] = std::array::from_fn(|index| roll.resolve(index as u32 + 1, 0).outcome);
        let expected: [_; 20] = std::array::from_fn(|index| ordinary(index as u32 + 1));
        let as_held = |face| if roll.is_inverted() { invert(face) } else { face };
        let (held_edge, seconds) = (roll.edge(), if edge == Edge::None { 1 } else { 20 });

        let (mut successes, mut ordinary_successes) = (0_i64, 0);
        for first in 1..=20 {
            for second in 1..=seconds {
                let played = played[held_edge.keep(as_held(first), as_held(second)) as usize - 1];
                let expected = expected[edge.keep(first, second) as usize - 1];
                self.mismatches += u64::from(played != expected);
                successes += i64::from(monster_succeeds(played));
                ordinary_successes += i64::from(monster_succeeds(expected));
            }
        }
        let cases = u64::from(20 * seconds);
        self.cases += cases;

        let gap = |case: &WorstCase| (&case.chance - &case.ordinary).max(&case.ordinary - &case.chance);
        if successes != ordinary_successes {
            let [chance, ordinary] = [successes, ordinary_successes].map(|count| Fraction::new(count, cases));
            let case = WorstCase { static_value, bonus, edge, chance, ordinary };
            if self.worst.as_ref().is_none_or(|worst| gap(&case) > gap(worst)) {
                self.worst = Some(case);
            }
        }
    }
}
