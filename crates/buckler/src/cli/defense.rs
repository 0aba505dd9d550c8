use buckler_rules::d20::{Attack, AttackOutcome, Edge};

use super::d20::{self, Portent, Thrown};
use super::globals::bonus;
use super::output::{BAD, GOLD, GOOD, paint};
use super::{Failure, Globals, examples, output};

/// Roll a hero's defense against one attack
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler defense --ac 17 --attack +5",
    "buckler defense --ac 17 --attack +5 --attacker-advantage --dice 13,4",
    "buckler defense --ac 12 --attack +5 --portent 3 --invert",
]))]
pub struct Args {
    /// The hero's Armor Class
    #[arg(long, value_name = "N", value_parser = bonus)]
    ac: i32,
    /// The attack bonus
    #[arg(long, value_name = "N", value_parser = bonus)]
    attack: i32,
    #[command(flatten)]
    attacker: Attacker,
    #[command(flatten)]
    portent: Portent,
}

#[derive(clap::Args)]
pub struct Attacker {
    /// The attacker has advantage, so the player keeps the lower of two d20s
    #[arg(long)]
    pub attacker_advantage: bool,
    /// The attacker has disadvantage, so the player keeps the higher
    #[arg(long)]
    pub attacker_disadvantage: bool,
    /// The attacker's lowest critical face [default: 20]
    #[arg(long, value_name = "FACE", value_parser = clap::value_parser!(u32).range(2..=20))]
    pub crit_on: Option<u32>,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    let Attacker { attacker_advantage, attacker_disadvantage, crit_on } = args.attacker;
    let edge = Edge::new(attacker_advantage, attacker_disadvantage);
    let attack = Attack::new(args.attack, args.ac).with_edge(edge).crits_on(crit_on.unwrap_or(20));
    let roll = attack.under(d20::rules(globals));
    let mut dice = globals.die_source()?;
    let thrown = Thrown::new(&roll, args.portent.face(), &mut dice)?;
    dice.finish()?;

    if globals.json {
        return output::json(&thrown);
    }
    let verdict = match thrown.outcome {
        AttackOutcome::CriticalHit => paint(BAD, "Critical hit!"),
        AttackOutcome::Hit => paint(BAD, "Hit."),
        AttackOutcome::Avoided => paint(GOOD, "Avoided."),
        AttackOutcome::CriticalDefense => paint(GOLD, "Critical defense!"),
    };
    let (name, against) = if roll.is_inverted() { ("Defense", "DC") } else { ("Attack", "AC") };
    output::say(format!("{name}: {}. {verdict}", thrown.working(against)));
    Ok(())
}
