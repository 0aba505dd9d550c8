use buckler_rules::stonetop::odds::Danger;
use buckler_rules::stonetop::{Defender, Edge, Feature, Penetration};
use serde_json::json;

use super::chart;
use crate::cli::globals::{bonus, expression};
use crate::cli::output::{safe, say};
use crate::cli::{Failure, Globals, examples, output};
use crate::odds::{Defend, MOST_ATTACKS};

/// The Readiness that Defend holds, and the HP that it saves
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler odds stonetop --con +1 --shield",
    "buckler odds stonetop --con +2 --feature guardian --armor 1 --damage d8+2 --attacks 3",
]))]
pub struct Args {
    /// The defender's CON, or a follower's modifier
    #[arg(long, value_name = "N", value_parser = bonus)]
    con: i32,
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
    #[arg(long, value_name = "N", default_value_t = 0)]
    armor: u32,
    /// The damage of an attack at them, for the HP saved
    #[arg(long, value_name = "EXPR")]
    damage: Option<String>,
    /// How many such attacks come
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_ATTACKS)))]
    attacks: u32,
    /// How much armor the attack pierces
    #[arg(long, value_name = "N", default_value_t = 0)]
    piercing: u32,
    /// The attack ignores armor
    #[arg(long)]
    ignores_armor: bool,
    /// Its damage has advantage
    #[arg(long)]
    damage_advantage: bool,
    /// Its damage has disadvantage
    #[arg(long)]
    damage_disadvantage: bool,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    let danger = args.damage.as_deref().map(expression).transpose()?.map(|damage| {
        let mut danger = Danger::new(damage);
        danger.edge = Edge::new(args.damage_advantage, args.damage_disadvantage);
        (danger.penetration, danger.attacks) = (Penetration::new(args.piercing, args.ignores_armor), args.attacks);
        danger
    });
    let defender = Defender::new(args.con).with_shield(args.shield).with_features(args.feature.into_iter().collect());
    let Args { advantage, disadvantage, armor, .. } = args;
    let held = Defend { defender, advantage, disadvantage, armor, danger }.answer()?;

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
