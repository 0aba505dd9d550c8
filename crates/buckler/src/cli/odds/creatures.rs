//! Who a question is about: someone from the bestiary or a fight file, with any flags laid over them.

use std::path::{Path, PathBuf};

use buckler_fifth::engine::Rulebook;
use buckler_rules::d20::{Affinity, Condition, Cover, RollsCountAs};

use crate::cli::{Failure, Globals, fight_file};
use crate::games::fifth::Fifth;
use crate::odds::{Creature, MOST_HP, MOST_ROUNDS, fifth_of};
use crate::store::Store;

#[derive(clap::Args)]
#[command(next_help_heading = "The target")]
pub struct Target {
    /// Their hit points, for the chance of being down
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i32).range(1..=i64::from(MOST_HP)))]
    hp: Option<i32>,
    /// Any ability, such as shield, evasion or mirror-image. A spell counts as already cast
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    feature: Vec<String>,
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
        creature.given.clone_from(&self.feature);
        creature.conditions = creature.conditions.union(self.condition.iter().copied().collect());
        creature.sheet.resistances.extend(&self.resist);
        creature.sheet.immunities.extend(&self.immune);
        creature.sheet.vulnerabilities.extend(&self.vulnerable);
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

/// The rules that the flags and any fight file give, with the fight itself.
pub fn rulebook_of(
    file: Option<&Path>,
    library: Option<&Store>,
    globals: &Globals,
) -> Result<(Rulebook, Option<Fifth>), Failure> {
    let abilities = library.map(Store::abilities).transpose()?.unwrap_or_default();
    let Some(file) = file else {
        let (edition, rules) = (globals.edition.unwrap_or_default(), globals.rules.unwrap_or_default());
        return Ok((Rulebook::with_library(edition, rules, Default::default(), abilities), None));
    };
    let fight = fifth_of(fight_file::read(file, library, globals)?)?;
    let mut rulebook = Rulebook::clone(fight.rulebook());
    rulebook.library = abilities;
    Ok((rulebook, Some(fight)))
}

pub struct Parties {
    pub rulebook: Rulebook,
    pub hero: Creature,
    pub monster: Option<Creature>,
}

impl Play {
    pub fn parties(&self, globals: &Globals) -> Result<Parties, Failure> {
        let library = self.data.library();
        let (mut rulebook, fight) = rulebook_of(self.fight.as_deref(), library.as_ref(), globals)?;
        let in_fight = |name: &String| fight.as_ref().map(|fight| Creature::in_fight(fight, name));
        let mut hero = self.hero.as_ref().and_then(in_fight).transpose()?.unwrap_or_default();
        hero.sheet.level = self.level.unwrap_or(hero.sheet.level);

        rulebook.rules = globals.rules.or(hero.sheet.rules).unwrap_or(rulebook.rules);
        rulebook.settings.rolls_count_as = self.rolls_count_as.unwrap_or(rulebook.settings.rolls_count_as);
        let edition = rulebook.edition();

        let monster = self.monster.as_ref().map(|name| match in_fight(name) {
            Some(found) => {
                found.or_else(|missing| Creature::in_bestiary(edition, name, library.as_ref()).map_err(|_| missing))
            }
            None => Creature::in_bestiary(edition, name, library.as_ref()),
        });
        Ok(Parties { monster: monster.transpose()?, rulebook, hero })
    }
}
