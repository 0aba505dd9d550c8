use serde_json::json;

use super::output::{BOLD, paint, safe};
use super::{Failure, Globals, examples, globals, output};

/// Roll dice, and show each face
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler roll 2d6+3",
    "buckler roll 4d6kh3",
    "buckler roll '1d8+3[slashing] + 1d6[fire]' --crit",
    "buckler roll 2d6+3 --dice 4,1",
]))]
pub struct Args {
    /// Dice notation, such as 2d6+3
    #[arg(value_name = "EXPR")]
    expression: String,
    /// A critical hit: the dice twice, and the modifiers once
    #[arg(long)]
    crit: bool,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    let typed = globals::expression(&args.expression)?;
    let expression = if args.crit { typed.critical() } else { typed };
    let mut dice = globals.die_source()?;
    let roll = expression.roll(&mut dice)?;
    dice.finish()?;

    let parts = roll.parts();
    if globals.json {
        let parts: Vec<_> = parts.iter().map(|(kind, total)| json!({ "type": kind, "total": total })).collect();
        let faces: Vec<_> = roll.faces().collect();
        return output::json(
            &json!({ "total": roll.total(), "expression": expression, "faces": faces, "parts": parts }),
        );
    }
    let mut line = format!("{} = {}", safe(&roll.to_string()), paint(BOLD, roll.total()));
    if parts.len() > 1 {
        let parts: Vec<_> =
            parts.iter().map(|(kind, total)| format!("{total} {}", kind.unwrap_or("untyped"))).collect();
        line += &format!(" ({})", safe(&parts.join(", ")));
    }
    output::say(line);
    Ok(())
}
