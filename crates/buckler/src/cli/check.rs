use buckler_dice::DieSource;
use buckler_rules::d20::{Check, CheckOutcome, Contest, ContestOutcome, Edge};
use serde_json::json;

use super::d20::{self, Portent, Thrown};
use super::globals::bonus;
use super::output::{BAD, BOLD, GOOD, paint};
use super::{Failure, Globals, examples, output};

/// Roll a hero's passive score against a monster's check, or a contest between the two
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler check --passive 14 --bonus +6",
    "buckler check --passive 14 --bonus +6 --monster-advantage --dice 15,9",
    "buckler check --contest +5 --bonus +3",
]))]
pub struct Args {
    /// The hero's passive score, or the DC that they set
    #[arg(long, value_name = "N", value_parser = bonus, required_unless_present = "contest")]
    passive: Option<i32>,
    /// Both sides roll, and this is the hero's modifier
    #[arg(long, value_name = "N", value_parser = bonus)]
    #[arg(conflicts_with_all = ["passive", "portent", "monster_advantage", "monster_disadvantage"])]
    contest: Option<i32>,
    /// The monster's bonus
    #[arg(long, value_name = "N", value_parser = bonus)]
    bonus: i32,
    /// The monster has advantage, so the player keeps the lower of two d20s
    #[arg(long)]
    monster_advantage: bool,
    /// The monster has disadvantage, so the player keeps the higher
    #[arg(long)]
    monster_disadvantage: bool,
    #[command(flatten)]
    portent: Portent,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    let Some(passive) = args.passive else {
        return contest(Contest::new(args.contest.unwrap_or_default(), args.bonus), globals);
    };
    let edge = Edge::new(args.monster_advantage, args.monster_disadvantage);
    let roll = Check::new(args.bonus, passive).with_edge(edge).under(d20::rules(globals));
    let mut dice = globals.die_source()?;
    let thrown = Thrown::new(&roll, args.portent.face(), &mut dice)?;
    dice.finish()?;

    if globals.json {
        return output::json(&thrown);
    }
    let verdict = match thrown.outcome {
        CheckOutcome::Success => paint(GOOD, "The hero succeeds."),
        CheckOutcome::Failure => paint(BAD, "The hero fails."),
    };
    let name = if roll.is_inverted() { "Check" } else { "Monster's check" };
    output::say(format!("{name}: {}. {verdict}", thrown.working("DC")));
    Ok(())
}

fn contest(contest: Contest, globals: &Globals) -> Result<(), Failure> {
    let mut dice = globals.die_source()?;
    let (first, second) = (dice.face(20)?, dice.face(20)?);
    dice.finish()?;
    let ((total, outcome), modifier, dc) = (contest.resolve(first, second), contest.modifier, contest.dc());

    if globals.json {
        return output::json(&json!({
            "modifier": modifier, "dc": dc, "faces": [first, second], "total": total, "outcome": outcome,
        }));
    }
    let verdict = match outcome {
        ContestOutcome::Won => paint(GOOD, "The hero wins."),
        ContestOutcome::Tied => paint(BOLD, "One short: a tie."),
        ContestOutcome::Lost => paint(BAD, "The hero loses."),
    };
    let (modifier, total) = (d20::signed(modifier), paint(BOLD, total));
    output::say(format!("Contest: 2d20 ({first}, {second}) {modifier} = {total} against DC {dc}. {verdict}"));
    Ok(())
}
