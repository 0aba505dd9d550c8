use buckler_rules::stonetop::{Defender, Feature, Stance, Tier};
use serde_json::json;

use crate::cli::globals::bonus;
use crate::cli::output::{BAD, GOOD, paint, say};
use crate::cli::{Failure, Globals, examples, output};

/// Roll Defend, and see the Readiness that it holds
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler stonetop defend --con +1 --shield",
    "buckler stonetop defend --con +2 --reactive --feature guardian --dice 3,1",
]))]
pub struct Args {
    /// The defender's CON, or a follower's modifier
    #[arg(long, value_name = "N", value_parser = bonus, default_value_t = 0)]
    con: i32,
    /// They bear a shield
    #[arg(long)]
    shield: bool,
    /// A leap in front of an attack that is already coming
    #[arg(long)]
    reactive: bool,
    /// Roll three dice, and keep the best two
    #[arg(long)]
    advantage: bool,
    /// Roll three dice, and keep the worst two
    #[arg(long, visible_alias = "miserable")]
    disadvantage: bool,
    /// A playbook move such as guardian or shield-wall
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    feature: Vec<Feature>,
    /// The Readiness that they hold already
    #[arg(long, value_name = "N", default_value_t = 0)]
    holding: u32,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    let defender = Defender::new(args.con).with_shield(args.shield).with_features(args.feature.into_iter().collect());
    let mut dice = globals.die_source()?;
    let rolled = defender.roll(args.advantage, args.disadvantage).roll(&mut dice)?;
    dice.finish()?;
    let readiness = defender.hold(args.holding, rolled.tier);
    let stance = if args.reactive { Stance::Reactive } else { Stance::Proactive };
    let cue = (rolled.tier == Tier::Miss).then(|| stance.cue());

    if globals.json {
        return output::json(&json!({
            "faces": rolled.kept, "dropped": rolled.dropped, "modifier": rolled.modifier, "total": rolled.total,
            "outcome": rolled.tier, "readiness": readiness, "cue": cue,
        }));
    }
    let held = paint(if readiness > 0 { GOOD } else { BAD }, format!("Hold {readiness} Readiness."));
    say(format!("Defend: {rolled}, a {}. {held}", rolled.tier.range()));
    if let Some(cue) = cue {
        say(format!("Mark XP. GM: {cue}."));
    }
    if args.reactive && defender.has_sure_leap() {
        say(format!(
            "The first leap of a fight needs no roll, and holds {}.",
            defender.hold(args.holding, Tier::StrongHit)
        ));
    }
    Ok(())
}
