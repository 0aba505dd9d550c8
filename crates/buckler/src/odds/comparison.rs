//! An answer under the table's rules, beside the same in ordinary 5e.

use buckler_dice::{Distribution, Fraction};
use buckler_fifth::odds::Harm;
use buckler_rules::d20::RuleSet;

use super::{decimal, verdict};

pub struct Comparison {
    /// The question, in a line.
    pub question: String,
    pub rules: RuleSet,
    pub ours: Side,
    pub classic: Side,
    /// The player is the one dealing the damage.
    pub player_attacks: bool,
    pub rounds: u16,
    /// The damage that drops the target.
    pub hp: Option<i32>,
    /// What the answer assumes or leaves out.
    pub notes: Vec<String>,
}

#[derive(Default)]
pub struct Side {
    /// That the first attack hits, or that the effect lands.
    pub chance: Fraction,
    pub critical: Option<Fraction>,
    /// `None` if no damage was given.
    pub harm: Option<Harm>,
}

impl Side {
    /// In the first round.
    pub fn damage(&self) -> Option<&Distribution> {
        self.harm.as_ref().map(|harm| &harm.damage)
    }

    /// In all the rounds.
    pub fn mean_damage(&self) -> Option<Fraction> {
        self.harm.as_ref().map(|harm| harm.mean.clone())
    }

    /// The chance of being down by each round, if HP were given.
    pub fn down(&self) -> &[Fraction] {
        self.harm.as_ref().map_or(&[], |harm| &harm.down)
    }
}

impl Comparison {
    pub fn is_same(&self) -> bool {
        self.ours.chance == self.classic.chance && self.ours.damage() == self.classic.damage()
    }

    /// `the same odds`, `5 points kinder to the player`, or how the damage differs.
    pub fn verdict(&self) -> String {
        let (ours, classic) = (&self.ours.chance, &self.classic.chance);
        if self.is_same() || ours != classic {
            return if self.player_attacks { verdict(classic, ours) } else { verdict(ours, classic) };
        }
        let mean = |side: &Side| side.mean_damage().unwrap_or_default();
        let change = match mean(&self.ours) - mean(&self.classic) {
            more if more > Fraction::ZERO => format!("{} more damage on average", decimal(&more)),
            less if less < Fraction::ZERO => format!("{} less damage on average", decimal(&-less)),
            _ => "the damage is spread differently".to_owned(),
        };
        format!("the same chance to {}, but {change}", if self.player_attacks { "land" } else { "hit" })
    }

    /// Each figure's name, its value under the rules, and its value in ordinary 5e.
    pub fn rows(&self) -> Vec<[String; 3]> {
        let row = |name: &str, show: &dyn Fn(&Side) -> Option<String>| {
            Some([name.to_owned(), show(&self.ours)?, show(&self.classic)?])
        };
        let (mean, down) = match self.rounds {
            1 => ("Mean damage".to_owned(), "Down".to_owned()),
            rounds => (format!("Mean damage in {rounds} rounds"), format!("Down by round {rounds}")),
        };
        let rows = [
            row(if self.player_attacks { "Lands" } else { "Hit" }, &|side| Some(side.chance.percent())),
            row("Critical hit", &|side| side.critical.as_ref().map(Fraction::percent)),
            row(&mean, &|side| side.mean_damage().as_ref().map(decimal)),
            row(&down, &|side| side.down().last().map(Fraction::percent)),
        ];
        rows.into_iter().flatten().collect()
    }
}
