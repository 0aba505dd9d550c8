//! What each optional rule does to the odds, on an everyday example.

use buckler_dice::{Expr, Fraction};

use crate::d20::odds::{Spell, Strike, Target, spell_harm};
use crate::d20::{
    Attack, AttackSituation, Condition, Conditions, MonsterDamage, Portent, RollsCountAs, RuleSet, Save, Stance,
};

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
        let (rules, nobody) = (RuleSet::ACTIVE, Target::default());
        let harm = match self {
            Self::PortentChoice => return portent_saves(if on { Portent::Choice } else { Portent::Exact }),
            Self::SavesAndAttacks => {
                return hit_despite(Condition::Blessed, on.then_some(RollsCountAs::SavesAndAttacks));
            }
            Self::AbilityChecks => return hit_despite(Condition::Guided, on.then_some(RollsCountAs::AbilityChecks)),
            Self::MassiveDamage => {
                let roll = Save::new(2, 15).with_massive_damage(on).under(rules);
                spell_harm(&Spell::new(roll, Expr::dice(8, 6), true), &nobody, 0).map(|harm| harm.damage)
            }
            Self::AverageDamage => {
                let setting = if on { MonsterDamage::Average } else { MonsterDamage::Rolled };
                setting.of(&Expr::dice(1, 12).plus(&Expr::constant(3)), true).distribution()
            }
        };
        harm.expect("the examples are small").mean()
    }
}

fn portent_saves(portent: Portent) -> Fraction {
    let roll = EVEN_ATTACK.under(RuleSet::ACTIVE);
    let saves = |foretold: &u32| portent.faces(*foretold).any(|face| !roll.resolve(face, 0).outcome.hits());
    Fraction::new((1..=20).filter(saves).count() as i64, 20)
}

fn hit_despite(boon: Condition, counts_as: Option<RollsCountAs>) -> Fraction {
    let target = Stance { conditions: Conditions::EMPTY.with(boon), ..Stance::default() };
    let terms = AttackSituation { target, counts_as: counts_as.unwrap_or_default(), ..Default::default() }.terms();
    let roll = EVEN_ATTACK.with_terms(&terms).under(RuleSet::ACTIVE);
    Strike { terms, ..Strike::new(roll, Expr::default()) }.hit_chance()
}
