use std::path::PathBuf;

use buckler_rules::stonetop::odds::Danger;
use buckler_rules::stonetop::{Edge, Feature};
use serde_json::json;

use super::chart;
use crate::cli::globals::{bonus, expression};
use crate::cli::output::{safe, say};
use crate::cli::{Failure, Globals, examples, fight_file, output};
use crate::odds::{Defend, MOST_ATTACKS, stonetop_combatants};

/// The Readiness that Defend holds, and the HP that it saves
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler odds stonetop --con +1 --shield",
    "buckler odds stonetop --con +2 --feature guardian --armor 1 --damage d8+2 --attacks 3",
]))]
pub struct Args {
    /// The defender's CON, or a follower's modifier
    #[arg(long, value_name = "N", value_parser = bonus, required_unless_present = "hero")]
    con: Option<i32>,
    /// They bear a shield
    #[arg(long)]
    shield: bool,
    /// They roll with advantage
    #[arg(long)]
    advantage: bool,
    /// They roll with disadvantage
    #[arg(long)]
    disadvantage: bool,
    /// A playbook move such as guardian or mighty-rampart
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    feature: Vec<Feature>,
    /// Their armor, shield included
    #[arg(long, value_name = "N")]
    armor: Option<u32>,
    /// The damage of an attack at them, for the HP saved
    #[arg(long, value_name = "EXPR")]
    damage: Option<String>,
    /// How many such attacks come
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_ATTACKS)))]
    attacks: u32,
    /// How much armor the attack pierces
    #[arg(long, value_name = "N")]
    piercing: Option<u32>,
    /// The attack ignores armor
    #[arg(long)]
    ignores_armor: bool,
    /// Its damage has advantage
    #[arg(long)]
    damage_advantage: bool,
    /// Its damage has disadvantage
    #[arg(long)]
    damage_disadvantage: bool,
    /// A fight file to take the defender and the attacker from
    #[arg(long, value_name = "FILE")]
    fight: Option<PathBuf>,
    /// The defender, by their name in the fight file
    #[arg(long, value_name = "NAME", requires = "fight")]
    hero: Option<String>,
    /// The attacker, by its name in the fight file
    #[arg(long, value_name = "NAME", requires = "fight")]
    monster: Option<String>,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    let read = |path: &PathBuf| Ok::<_, Failure>(stonetop_combatants(fight_file::read(path, None, globals)?)?);
    let combatants = args.fight.as_ref().map(read).transpose()?.unwrap_or_default();
    let mut question = Defend::in_fight(&combatants, args.hero.as_deref(), args.monster.as_deref())?;

    let defender = &mut question.defender;
    defender.modifier = args.con.unwrap_or(defender.modifier);
    defender.shield |= args.shield;
    defender.features = defender.features.union(args.feature.into_iter().collect());
    (question.advantage, question.disadvantage) = (args.advantage, args.disadvantage);
    question.armor = args.armor.unwrap_or(question.armor);
    if let Some(damage) = args.damage.as_deref().map(expression).transpose()? {
        question.danger = Some(Danger::new(damage));
    }
    if let Some(Danger { edge, penetration, attacks, .. }) = &mut question.danger {
        let (advantage, disadvantage) = (*edge == Edge::Advantage, *edge == Edge::Disadvantage);
        *edge = Edge::new(advantage || args.damage_advantage, disadvantage || args.damage_disadvantage);
        penetration.piercing = args.piercing.unwrap_or(penetration.piercing);
        penetration.ignores_armor |= args.ignores_armor;
        *attacks = args.attacks;
    }
    let held = question.answer()?;

    if globals.json {
        let protection = held.protection.as_ref();
        return output::json(&json!({
            "readiness": held.readiness,
            "mean_readiness": held.mean,
            "mean_damage": protection.map(|it| &it.undefended),
            "hp_saved": protection.map(|it| &it.saved),
        }));
    }
    held.sentences.iter().for_each(|sentence| say(safe(sentence)));
    let rows = held.readiness.iter().map(|(held, chance)| (held.to_string(), chance.to_f64(), chance.percent()));
    chart::bars("Readiness held", 1.0, rows.collect());
    Ok(())
}
