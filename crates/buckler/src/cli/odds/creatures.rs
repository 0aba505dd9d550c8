//! Who a question is about: someone from the bestiary or a fight file, with any flags laid over them.

use std::path::PathBuf;

use buckler_rules::d20::{Affinity, Condition, Cover, Feature, RollsCountAs};

use crate::cli::{Failure, Globals, fight_file};
use crate::games::fifth::Scene;
use crate::odds::{Creature, MOST_HP, MOST_ROUNDS, fifth_of};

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
    /// A fight file, whose combatants, rule set and settings to use
    #[arg(long, value_name = "FILE")]
    fight: Option<PathBuf>,
    /// The hero, by their name in the fight file
    #[arg(long, value_name = "NAME", requires = "fight")]
    hero: Option<String>,
    /// The monster, by its name in the fight file, your library or the bestiary
    #[arg(long, value_name = "NAME")]
    monster: Option<String>,
    /// How many rounds it goes on for
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=i64::from(MOST_ROUNDS)))]
    pub rounds: u16,
    /// The hero's level, for cantrips and for features that grow
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=20))]
    level: Option<u32>,
    /// Which of the hero's boons count: neither (the default), saves_and_attacks or ability_checks
    #[arg(long, value_name = "KIND")]
    rolls_count_as: Option<RollsCountAs>,
    #[command(flatten)]
    data: crate::cli::data::Data,
}

pub struct Cast {
    pub scene: Scene,
    pub hero: Creature,
    pub monster: Option<Creature>,
}

impl Play {
    pub fn cast(&self, globals: &Globals) -> Result<Cast, Failure> {
        let library = self.data.library();
        let read = |path: &PathBuf| Ok::<_, Failure>(fifth_of(fight_file::read(path, library.as_ref(), globals)?)?);
        let fight = self.fight.as_ref().map(read).transpose()?;
        let in_fight = |name: &String| fight.as_ref().map(|fight| Creature::in_fight(fight, name));
        let mut hero = self.hero.as_ref().and_then(in_fight).transpose()?.unwrap_or_default();
        hero.sheet.level = self.level.unwrap_or(hero.sheet.level);

        let mut scene = fight.as_ref().map(|fight| fight.scene().clone()).unwrap_or_default();
        scene.rules = globals.rules.or(hero.sheet.rules).unwrap_or(scene.rules);
        scene.edition = globals.edition.unwrap_or(scene.edition);
        scene.settings.rolls_count_as = self.rolls_count_as.unwrap_or(scene.settings.rolls_count_as);

        let monster = self.monster.as_ref().map(|name| match in_fight(name) {
            Some(found) => found
                .or_else(|missing| Creature::in_bestiary(scene.edition, name, library.as_ref()).map_err(|_| missing)),
            None => Creature::in_bestiary(scene.edition, name, library.as_ref()),
        });
        Ok(Cast { monster: monster.transpose()?, scene, hero })
    }
}
