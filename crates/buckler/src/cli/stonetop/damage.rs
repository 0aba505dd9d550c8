use buckler_dice::Expr;
use buckler_rules::stonetop::{Edge, Harm, MainDie, Penetration, outnumbering_bonus};
use buckler_statblock::stonetop::read_attacks;
use serde_json::json;

use crate::cli::globals::expression;
use crate::cli::output::{BOLD, paint, safe, say};
use crate::cli::{Failure, Globals, examples, output};

/// Work from the damage die to the HP lost
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler stonetop damage 5 --halve --armor 1",
    "buckler stonetop damage d8+2 --advantage --piercing 1 --armor 2 --dice 3,6",
    "buckler stonetop damage 'bite d6 (close, 1 piercing)' --attackers 3 --armor 2",
]))]
pub struct Args {
    /// The damage: a number, dice, or a monster's attack with its tags
    #[arg(value_name = "EXPR")]
    damage: String,
    /// A defender halves it
    #[arg(long, alias = "halved", alias = "half")]
    halve: bool,
    /// The armor of whoever it lands on, shield included
    #[arg(long, value_name = "N", default_value_t = 0)]
    armor: u32,
    /// How much armor it pierces
    #[arg(long, value_name = "N", default_value_t = 0)]
    piercing: u32,
    /// It ignores armor
    #[arg(long)]
    ignores_armor: bool,
    /// Roll the main die twice, and keep the higher
    #[arg(long)]
    advantage: bool,
    /// Roll the main die twice, and keep the lower, as when striking back
    #[arg(long)]
    disadvantage: bool,
    /// How many attack at once: each after the first adds 1
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=500))]
    attackers: u16,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    let (damage, edge, tags) = match read_attacks(&args.damage).as_deref() {
        Ok([attack]) if attack.is_effect() => {
            return Err(Failure::new("that attack has no dice").help("it is an effect, and deals no damage"));
        }
        Ok([attack]) => (attack.damage.clone(), attack.edge, attack.tags.clone()),
        Ok([_, _, ..]) => return Err(Failure::new("that is several attacks").help("give the one that is rolled")),
        _ => (expression(&args.damage)?, Edge::None, Vec::new()),
    };
    let damage = damage.plus(&Expr::constant(outnumbering_bonus(args.attackers.into())));
    let edge = Edge::new(args.advantage || edge == Edge::Advantage, args.disadvantage || edge == Edge::Disadvantage);
    let tagged = Penetration::of_tags(tags.iter().map(String::as_str));
    let penetration = Penetration::new(tagged.piercing.max(args.piercing), tagged.ignores_armor || args.ignores_armor);

    let mut dice = globals.die_source()?;
    let mut main_die = MainDie::new(edge, &mut dice);
    let (roll, dropped) = (damage.roll(&mut main_die)?, main_die.dropped());
    dice.finish()?;
    let loss = Harm::new(roll.total()).halved(args.halve).with(penetration).against(args.armor);

    if globals.json {
        return output::json(&json!({
            "faces": roll.faces().collect::<Vec<_>>(), "dropped": dropped, "damage": loss.harm.damage,
            "before_armor": loss.before_armor, "armor": penetration.leaves(args.armor), "hp_lost": loss.hp,
        }));
    }
    let dropped = dropped.map(|face| format!(", {edge} dropped {face}")).unwrap_or_default();
    let working = if damage.has_dice() { format!("{}{dropped}: ", safe(&roll.to_string())) } else { String::new() };
    say(format!("{working}{loss}. {}", paint(BOLD, format!("Lose {} HP.", loss.hp))));
    Ok(())
}
