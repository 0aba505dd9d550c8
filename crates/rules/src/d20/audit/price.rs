//! What each optional rule does to the odds, on an everyday example.

use buckler_dice::{Distribution, Expr, Fraction};

use crate::d20::{Attack, MonsterDamage, Portent, RuleSet, Save, SaveOutcome};

named_enum! {
    /// A choice that takes the odds away from ordinary 5e's.
    #[non_exhaustive]
    pub enum Setting as "setting" {
        /// `portent = "choice"`
        PortentChoice = "portent_choice",
        /// `massive_damage = true`
        MassiveDamage = "massive_damage",
        /// `monster_damage = "average"`
        AverageDamage = "average_damage",
        /// `rolls_count_as = "saves_and_attacks"`
        SavesAndAttacks = "saves_and_attacks",
        /// `rolls_count_as = "ability_checks"`
        AbilityChecks = "ability_checks",
    }
}

/// What a [`Setting`] does to one example, under any fair rule set.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Price {
    /// The example's chance or mean damage without the setting.
    pub without: Fraction,
    /// The same with it.
    pub with: Fraction,
    /// The example and both figures, in a line.
    pub sentence: String,
}

/// An attack that hits half the time.
const EVEN_ATTACK: Attack = Attack::new(5, 16);

impl Setting {
    /// Its name for people.
    pub const fn title(self) -> &'static str {
        match self {
            Self::PortentChoice => "Portent's free choice",
            Self::MassiveDamage => "Massive Damage",
            Self::AverageDamage => "Average damage",
            Self::SavesAndAttacks => "Rolls count as saves and attacks",
            Self::AbilityChecks => "Rolls count as ability checks",
        }
    }

    /// Works out what it costs, in well under a millisecond.
    pub fn price(self) -> Price {
        let (without, with) = (self.measure(false), self.measure(true));
        let (before, after) = (without.percent(), with.percent());
        let [less, more] = [&without, &with].map(|mean| (mean.to_f64() * 10.0).round() / 10.0);
        let sentence = match self {
            Self::PortentChoice => format!("A foretold die stops an even attack {after} of the time, not {before}."),
            Self::MassiveDamage => format!("A Fireball (DC 15, save +2) averages {more} damage, not {less}."),
            Self::AverageDamage => format!("A critical hit for 1d12+3 deals {more}, where the dice average {less}."),
            Self::SavesAndAttacks => format!("Bless turns a {before} chance of being hit into {after}."),
            Self::AbilityChecks => format!("Guidance turns a {before} chance of being hit into {after}."),
        };
        Price { without, with, sentence }
    }

    fn measure(self, on: bool) -> Fraction {
        match self {
            Self::PortentChoice => portent_saves(if on { Portent::Choice } else { Portent::Exact }),
            // Bless and Guidance each add a d4 to the defense.
            Self::SavesAndAttacks | Self::AbilityChecks => hit_despite(if on { &[1, 2, 3, 4] } else { &[0] }),
            Self::MassiveDamage => fireball_mean(on),
            Self::AverageDamage => {
                let setting = if on { MonsterDamage::Average } else { MonsterDamage::Rolled };
                exactly(&setting.of(&Expr::dice(1, 12).plus(&Expr::constant(3)), true)).mean()
            }
        }
    }
}

fn exactly(dice: &Expr) -> Distribution {
    dice.distribution().expect("the examples are small")
}

fn fireball_mean(massive_damage: bool) -> Fraction {
    let roll = Save::new(2, 15).with_massive_damage(massive_damage).under(RuleSet::ACTIVE);
    let [usual, critical] = [8, 16].map(|count| exactly(&Expr::dice(count, 6)));
    let mean = |face| {
        let outcome = roll.resolve(face, 0).outcome;
        let dice = if outcome == SaveOutcome::CriticalHit { &critical } else { &usual };
        dice.mean_of(|total| outcome.portion(true, false).of(total as i32).into())
    };
    (1..=20).map(mean).sum::<Fraction>() * Fraction::new(1, 20)
}

fn portent_saves(portent: Portent) -> Fraction {
    let roll = EVEN_ATTACK.under(RuleSet::ACTIVE);
    let saves = |foretold: &u32| portent.faces(*foretold).any(|face| !roll.resolve(face, 0).outcome.hits());
    Fraction::new((1..=20).filter(saves).count() as i64, 20)
}

/// With any one of `bonuses` on the defense.
fn hit_despite(bonuses: &[i32]) -> Fraction {
    let roll = EVEN_ATTACK.under(RuleSet::ACTIVE);
    let outcomes = bonuses.iter().flat_map(|bonus| (1..=20).map(|face| roll.resolve(face, *bonus).outcome));
    Fraction::new(outcomes.filter(|outcome| outcome.hits()).count() as i64, 20 * bonuses.len() as u64)
}
