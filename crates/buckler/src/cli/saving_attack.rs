use buckler_dice::Roll;
use buckler_rules::d20::{Damage, Edge, Portion, Save, SaveOutcome};
use serde::Serialize;
use serde_json::json;

use super::d20::{self, Portent, Thrown};
use super::globals::{self, bonus};
use super::output::{BAD, BOLD, GOLD, GOOD, paint, safe};
use super::{Failure, Globals, examples, output};

/// Roll a hero's spell or other effect against the saves of its targets
///
/// Real dice go in this order: each target's d20s, the damage, then each critical's extra dice. A foretold die stands
/// for the first target's.
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler saving-attack --dc 13 --save +1",
    "buckler saving-attack --dc 15 --save +2 --save -1 --damage '8d6[fire]' --half",
    "buckler saving-attack --dc 13 --save 1 --save 1 --damage 1d6 --massive-damage --dice 10,20,2,6",
]))]
pub struct Args {
    /// The hero's save DC
    #[arg(long, value_name = "N", value_parser = bonus)]
    dc: i32,
    /// A target's save bonus; give it once for each target
    #[arg(long, value_name = "N", value_parser = bonus, required = true, value_delimiter = ',')]
    save: Vec<i32>,
    #[command(flatten)]
    effect: Effect,
    #[command(flatten)]
    portent: Portent,
}

#[derive(clap::Args)]
pub struct Effect {
    /// The targets have advantage, so the player keeps the lower of two d20s
    #[arg(long)]
    pub target_advantage: bool,
    /// The targets have disadvantage, so the player keeps the higher
    #[arg(long)]
    pub target_disadvantage: bool,
    /// The effect's damage, rolled once for all targets
    #[arg(long, value_name = "EXPR")]
    pub damage: Option<String>,
    /// A target that resists takes half
    #[arg(long)]
    pub half: bool,
    /// A natural 20 rolls the damage dice again, and a natural 1 does nothing at all
    #[arg(long)]
    pub massive_damage: bool,
}

#[derive(Serialize)]
struct Target {
    #[serde(flatten)]
    thrown: Thrown<SaveOutcome>,
    damage: i32,
    #[serde(skip)]
    extra: Option<Roll>,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    let Effect { target_advantage, target_disadvantage, damage, half, massive_damage } = args.effect;
    let damage = damage.as_deref().map(globals::damage).transpose()?;
    let (rules, edge) = (d20::rules(globals), Edge::new(target_advantage, target_disadvantage));
    let (mut dice, mut foretold) = (globals.die_source()?, args.portent.face());
    let mut targets = Vec::new();
    for bonus in args.save {
        let roll = Save::new(bonus, args.dc).with_edge(edge).with_massive_damage(massive_damage).under(rules);
        targets.push(Target { thrown: Thrown::new(&roll, foretold.take(), &mut dice)?, damage: 0, extra: None });
    }

    // Damage that reaches nobody need not be rolled, but it may have been.
    let portion = |target: &Target| target.thrown.outcome.portion(half, false);
    let wanted = targets.iter().any(|target| portion(target) != Portion::Nothing) || dice.finish().is_err();
    let mut shared_roll = None;
    if let Some(damage) = damage.filter(|_| wanted) {
        let (shared, roll) = Damage::roll(&damage, &mut dice)?;
        shared_roll = Some(roll);
        for target in &mut targets {
            let mut whole = shared;
            if target.thrown.outcome == SaveOutcome::CriticalHit && damage.has_dice() {
                let (extra, roll) = Damage::roll(&damage.dice_only(), &mut dice)?;
                (whole, target.extra) = (whole + extra, Some(roll));
            }
            target.damage = whole.portion(portion(target)).total();
        }
    }
    dice.finish()?;

    if globals.json {
        return output::json(&json!({ "modifier": targets[0].thrown.modifier, "targets": targets }));
    }
    let working = |roll: &Roll| format!("{} = {}", safe(&roll.to_string()), roll.total());
    for (number, target) in (1..).zip(&targets) {
        let whose = if rules.saving_attack().is_some() { "" } else { " saves" };
        let mut line = format!("Target {number}{whose}: {}. {}", target.thrown.working("DC"), verdict(target));
        if let Some(extra) = &target.extra {
            line += &format!(" Extra dice: {}.", working(extra));
        }
        if shared_roll.is_some() {
            line += &format!(" Takes {}.", paint(BOLD, target.damage));
        }
        output::say(line);
    }
    if let Some(roll) = &shared_roll {
        output::say(format!("Damage: {}", working(roll)));
    }
    Ok(())
}

fn verdict(target: &Target) -> String {
    match target.thrown.outcome {
        SaveOutcome::CriticalFail => paint(BAD, "Critical fail!"),
        SaveOutcome::Resisted => paint(BAD, "Resisted."),
        SaveOutcome::Landed => paint(GOOD, "Landed."),
        SaveOutcome::CriticalHit => paint(GOLD, "Critical hit!"),
    }
}
