//! Who a question is about: someone from the bestiary or a fight file, with any flags laid over them.

use buckler_rules::d20::{Affinity, Condition, Cover, Edition, Feature, RollsCountAs};
use buckler_statblock::bestiary;

use crate::cli::Failure;
use crate::odds::{Creature, MOST_HP, MOST_ROUNDS};

#[derive(clap::Args)]
#[command(next_help_heading = "The target")]
pub struct Target {
    /// Their hit points, for the chance of being down
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i32).range(1..=i64::from(MOST_HP)))]
    hp: Option<i32>,
    /// A feature such as shield, uncanny-dodge, evasion or magic-resistance
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    feature: Vec<Feature>,
    /// A condition such as prone, dodging or blessed
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    condition: Vec<Condition>,
    /// A damage type that they resist
    #[arg(long, value_name = "TYPE", value_delimiter = ',')]
    resist: Vec<Affinity>,
    /// A damage type that they are immune to
    #[arg(long, value_name = "TYPE", value_delimiter = ',')]
    immune: Vec<Affinity>,
    /// A damage type that they are vulnerable to
    #[arg(long, value_name = "TYPE", value_delimiter = ',')]
    vulnerable: Vec<Affinity>,
    /// half or three_quarters
    #[arg(long)]
    pub cover: Option<Cover>,
}

impl Target {
    pub fn lay_over(&self, mut creature: Creature) -> Creature {
        creature.hp = self.hp.or(creature.hp);
        creature.stance.features = creature.stance.features.union(self.feature.iter().copied().collect());
        creature.stance.conditions = creature.stance.conditions.union(self.condition.iter().copied().collect());
        creature.affinities = (creature.affinities.resisting(self.resist.iter().copied()))
            .immune_to(self.immune.iter().copied())
            .vulnerable_to(self.vulnerable.iter().copied());
        creature
    }
}

#[derive(clap::Args)]
pub struct Play {
    /// How many rounds it goes on for
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=i64::from(MOST_ROUNDS)))]
    pub rounds: u16,
    /// The hero's level, for cantrips and for features that grow
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=20))]
    pub level: Option<u32>,
    /// Which of the hero's boons count: neither (the default), saves_and_attacks or ability_checks
    #[arg(long, value_name = "KIND")]
    pub rolls_count_as: Option<RollsCountAs>,
}

pub fn monster(edition: Edition, name: &str) -> Result<Creature, Failure> {
    Ok(bestiary::monster(edition, name)?.into())
}
