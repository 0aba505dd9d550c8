mod abilities;

use std::path::PathBuf;

use buckler_rules::d20::audit::{Audit, BONUSES, Finding, Kind, STATIC_VALUES, Setting, WorstCase};
use buckler_rules::d20::{Edge, RuleSet};
use serde_json::{Value, json};

use super::output::{BAD, BOLD, GOOD, paint, say};
use super::{Failure, Globals, examples, output};
use crate::odds::verdict;

/// Prove that a rule set has the odds of ordinary 5e, or show where it does not
///
/// It exits 1 if the rule set is unfair. It also prices each setting that changes the odds.
#[derive(clap::Args)]
#[command(after_help = examples(&["buckler audit", "buckler audit --rules ua", "buckler audit --rules 10/12,8/14", "buckler audit --abilities"]))]
pub struct Args {
    /// Prove every ability that Buckler plays, your own too, in the hands of a hero and of a monster
    #[arg(long)]
    abilities: bool,
    /// A fight file, whose abilities to prove too, under its rule set and edition
    #[arg(long, value_name = "FILE", requires = "abilities")]
    fight: Option<PathBuf>,
    #[command(flatten)]
    data: super::data::Data,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    if args.abilities {
        return abilities::run(&args, globals);
    }
    let rules = globals.rules.unwrap_or_default();
    let audit = Audit::of(rules);
    if globals.json {
        output::json(&as_json(rules, &audit))?;
    } else {
        print(rules, &audit);
    }
    let Some(mend) = audit.mend else { return Ok(()) };
    let bases = mend.defense().zip(mend.saving_attack()).map(|(defense, saving)| (defense.base, saving.base));
    let (defense, saving) = bases.unwrap_or_default();
    Err(Failure::new(rules.warning().unwrap_or_else(|| "the rule set differs from ordinary 5e".to_owned())).help(
        format!(
            "roll defenses against {defense} + the attack bonus, and saving attacks against {saving} + the save bonus: \
         that is --rules {mend}"
        ),
    ))
}

fn as_json(rules: RuleSet, audit: &Audit) -> Value {
    let worst = |case: &WorstCase| {
        json!({
            "static_value": case.static_value, "bonus": case.bonus, "edge": case.edge,
            "monster_succeeds": case.chance, "classic": case.ordinary,
        })
    };
    let roll = |found: &Finding| {
        let Finding { kind, cases, mismatches, .. } = found;
        json!({ "kind": kind, "cases": cases, "mismatches": mismatches, "worst": found.worst.as_ref().map(worst) })
    };
    let setting = |setting: &Setting| {
        let price = setting.price();
        json!({ "setting": setting, "without": price.without, "with": price.with, "example": price.sentence })
    };
    json!({
        "rules": rules, "cases": audit.cases(), "mismatches": audit.mismatches(), "mend": audit.mend,
        "rolls": audit.findings.iter().map(roll).collect::<Value>(),
        "settings": Setting::ALL.iter().map(setting).collect::<Value>(),
    })
}

fn print(rules: RuleSet, audit: &Audit) {
    let standing = if audit.mismatches() == 0 { paint(GOOD, "is fair") } else { paint(BAD, "is not fair") };
    say(format!(
        "{} {standing}: {} of {} cases differ from ordinary 5e.",
        rules.title(),
        grouped(audit.mismatches()),
        grouped(audit.cases())
    ));
    let ((low, high), (least, most)) = (STATIC_VALUES.into_inner(), BONUSES.into_inner());
    say(format!(
        "That is every face and pair of faces, static values {low} to {high} and bonuses {least:+} to {most:+}."
    ));

    for found in &audit.findings {
        let Some(case) = &found.worst else { continue };
        let (rolls, value, bonus, succeeds) = match found.kind {
            Kind::Defense => ("defense roll", "AC", "an attack", "hits"),
            Kind::SavingAttack => (rules.saving_attack_name(), "save DC", "a save", "succeeds"),
            _ => ("check", "passive score", "a check", "succeeds"),
        };
        let edge = if case.edge == Edge::None { String::new() } else { format!(" with {}", case.edge) };
        say(format!(
            "\n{}: {}.\n  Against {value} {}, {bonus} at {:+}{edge} {succeeds} {} of the time, and should {}.",
            paint(BOLD, format!("The worst {rolls}")),
            verdict(&case.chance, &case.ordinary),
            case.static_value,
            case.bonus,
            case.chance.percent(),
            case.ordinary.percent(),
        ));
    }

    let mut table = output::table(["Setting", "Its price, under any fair rule set"]);
    table.add_rows(Setting::ALL.iter().map(|setting| [setting.title().to_owned(), setting.price().sentence]));
    say(format!("\n{table}"));
}

/// With commas between the thousands.
fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}
