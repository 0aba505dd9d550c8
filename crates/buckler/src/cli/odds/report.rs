//! A comparison with ordinary 5e, for people or for scripts.

use buckler_dice::Fraction;
use serde_json::{Value, json};

use super::chart;
use crate::cli::output::{DIM, GOLD, GOOD, paint, safe, say};
use crate::cli::{Failure, Globals, output};
use crate::odds::{Comparison, Side};

pub fn print(comparison: &Comparison, globals: &Globals) -> Result<(), Failure> {
    if globals.json {
        let mut answer = figures(comparison, &comparison.ours);
        answer["classic"] = figures(comparison, &comparison.classic);
        answer["verdict"] = comparison.verdict().into();
        answer["notes"] = comparison.notes.clone().into();
        return output::json(&answer);
    }
    let mut table = output::table([String::new(), comparison.rules.title(), "Ordinary 5e".to_owned()]);
    table.add_rows(comparison.rows());
    let verdict = paint(if comparison.is_same() { GOOD } else { GOLD }, comparison.verdict());
    say(format!("{}\n{table}\nBeside ordinary 5e: {verdict}.", safe(&comparison.question)));
    comparison.notes.iter().for_each(|note| say(paint(DIM, safe(note))));

    let Some(harm) = &comparison.ours.harm else { return Ok(()) };
    chart::distribution(if comparison.rounds > 1 { "Damage in one round" } else { "Damage" }, &harm.damage);
    if harm.down.len() > 1 {
        let row = |(round, down): (u16, &Fraction)| (round.to_string(), down.to_f64(), down.percent());
        chart::bars("Down by round", 1.0, (1..).zip(&harm.down).map(row).collect());
    }
    Ok(())
}

fn figures(comparison: &Comparison, side: &Side) -> Value {
    let mut figures = json!({
        "mean_damage": side.mean_damage(),
        "down": side.down().last(),
        "down_by_round": side.down(),
    });
    figures[if comparison.player_attacks { "landed" } else { "hit" }] = json!(side.chance);
    if let Some(critical) = &side.critical {
        figures["critical_hit"] = json!(critical);
    }
    figures
}
