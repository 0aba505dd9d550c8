use buckler_fifth::engine::Circumstances;
use buckler_rules::d20::{Condition, MonsterDamage};

use super::creatures::{Parties, Play, Target};
use super::report;
use crate::cli::d20::Portent;
use crate::cli::defense::Attacker;
use crate::cli::globals::bonus;
use crate::cli::{Failure, Globals, examples, globals};
use crate::games::fifth::Action;
use crate::odds::{Defense, MOST_ATTACKS, lay_over};

/// The chances that attacks hit a hero, and drop them
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler odds defense --ac 17 --attack +3 --rules ua",
    "buckler odds defense --ac 17 --attack +5 --damage 1d12+3 --attacks 8 --hp 45",
    "buckler odds defense --ac 13 --hp 32 --feature shield --monster owlbear --rounds 4",
    "buckler odds defense --fight ambush.toml --hero Isolde --monster Orc --attacks 3",
]))]
pub struct Args {
    /// The hero's Armor Class
    #[arg(long, value_name = "N", value_parser = bonus, required_unless_present = "hero")]
    ac: Option<i32>,
    /// The attack bonus
    #[arg(long, value_name = "N", value_parser = bonus, required_unless_present = "monster")]
    attack: Option<i32>,
    /// The damage of a hit
    #[arg(long, value_name = "EXPR")]
    damage: Option<String>,
    /// Which of the monster's attacks to use [default: its Multiattack, or else its first]
    #[arg(long, value_name = "NAME", requires = "monster")]
    action: Option<String>,
    /// How many such attacks, or Multiattacks, come in a round
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_ATTACKS)))]
    attacks: u32,
    #[command(flatten)]
    attacker: Attacker,
    /// A condition of the attacker, such as poisoned or blessed
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    attacker_condition: Vec<Condition>,
    /// The attacks come from beyond 5 ft
    #[arg(long)]
    ranged: bool,
    /// The attacks are magical
    #[arg(long)]
    magical: bool,
    /// rolled (the default) or average
    #[arg(long, value_name = "HOW")]
    monster_damage: Option<MonsterDamage>,
    /// The hero's Dexterity modifier, for abilities that use it
    #[arg(long, value_name = "N", value_parser = bonus)]
    dex: Option<i32>,
    #[command(flatten)]
    portent: Portent,
    #[command(flatten)]
    play: Play,
    #[command(flatten)]
    target: Target,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    let Parties { mut rulebook, hero, monster } = args.play.parties(globals)?;
    rulebook.settings.monster_damage = args.monster_damage.unwrap_or(rulebook.settings.monster_damage);
    let mut hero = args.target.lay_over(hero);
    hero.sheet.ac = args.ac.unwrap_or(hero.sheet.ac);
    hero.sheet.dexterity = args.dex.or(hero.sheet.dexterity);

    let mut weapons = monster.as_ref().map_or(Ok(vec![Action::default()]), |it| it.turn(args.action.as_deref()))?;
    let damage = args.damage.as_deref().map(globals::damage).transpose()?;
    for weapon in &mut weapons {
        lay_over(weapon, args.attack, damage.as_ref(), args.attacker.crit_on);
        weapon.ranged |= args.ranged;
        weapon.magical |= args.magical;
    }
    let mut attacker = monster.unwrap_or_default();
    attacker.conditions = attacker.conditions.union(args.attacker_condition.into_iter().collect());

    let question = Defense {
        rulebook,
        hero,
        attacker,
        weapons,
        times: args.attacks,
        rounds: args.play.rounds,
        circumstances: Circumstances {
            advantage: args.attacker.attacker_advantage,
            disadvantage: args.attacker.attacker_disadvantage,
            cover: args.target.cover.unwrap_or_default(),
            ..Circumstances::default()
        },
        portent: args.portent.foretold_and_used(),
    };
    report::print(&question.answer()?, globals)
}
