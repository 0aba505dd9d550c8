use buckler_dice::exact::DEPTH;
use buckler_dice::{Distribution, Expr, Fraction};
use serde::{Serialize, Serializer};

use super::chart;
use crate::cli::output::{BOLD, paint, safe, say};
use crate::cli::{Failure, Globals, examples, globals, output};
use crate::odds::{decimal, explosion_note};

/// The chance of each total of some dice
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler odds dice 4d6kh3",
    "buckler odds dice 8d6 --at-least 30",
    "buckler odds dice '2d6!' --depth 3",
]))]
pub struct Args {
    /// Dice notation, such as 2d6+3
    #[arg(value_name = "EXPR")]
    expression: String,
    /// A critical hit: the dice twice, and the modifiers once
    #[arg(long)]
    crit: bool,
    /// Also give the chance of this total or more
    #[arg(long, value_name = "N")]
    at_least: Option<i64>,
    /// How many explosions of each die to follow
    #[arg(long, value_name = "N", default_value_t = DEPTH, value_parser = clap::value_parser!(u8).range(0..=100))]
    depth: u8,
}

#[derive(Serialize)]
struct Answer<'a> {
    expression: &'a Expr,
    mean: Fraction,
    #[serde(skip_serializing_if = "Option::is_none")]
    at_least: Option<Fraction>,
    depth: u8,
    remainder: Fraction,
    denominator: String,
    #[serde(serialize_with = "weights")]
    weights: &'a Distribution,
}

fn weights<S: Serializer>(distribution: &Distribution, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(distribution.weights().map(|(total, weight)| (total, weight.to_string())))
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    let (typed, depth) = (globals::expression(&args.expression)?, args.depth);
    let expression = &if args.crit { typed.critical() } else { typed };
    let exact = expression.distribution_to(depth)?;
    let (mean, at_least) = (exact.mean(), args.at_least.map(|total| exact.at_least(total)));
    if globals.json {
        let (remainder, denominator) = (expression.remainder(depth), exact.denominator().to_string());
        return output::json(&Answer { expression, mean, at_least, depth, remainder, denominator, weights: &exact });
    }

    let range = match expression.bounds() {
        (_, Some(_)) => format!("from {} to {}", exact.lowest(), exact.highest()),
        (_, None) => format!("from {} up", exact.lowest()),
    };
    let (name, median) = (safe(&expression.to_string()), exact.percentile(50));
    say(format!("{name}: mean {}, median {median}, {range}.", paint(BOLD, decimal(&mean))));
    if let Some((total, chance)) = args.at_least.zip(at_least) {
        say(format!("{total} or more: {}.", paint(BOLD, chance.percent())));
    }
    if let Some(note) = explosion_note(expression, depth) {
        say(safe(&note));
    }
    chart::distribution("The chance of each total", &exact);
    Ok(())
}
