//! `buckler audit --abilities`.

use buckler_fifth::engine::{Provenance, Rulebook};
use buckler_fifth::language::{Definition, Played};
use buckler_fifth::odds::audit::Auditor;
use serde::Serialize;
use serde_json::json;

use super::{Args, grouped};
use crate::cli::odds::rulebook_of;
use crate::cli::output::{BAD, GOOD, paint, safe, say};
use crate::cli::{Failure, Globals, output};

/// The most abilities that are named for people. The JSON has them all.
const MOST_NAMED: usize = 10;

#[derive(Default, Serialize)]
struct Report {
    abilities: u64,
    cases: u64,
    mismatches: u64,
    /// The ids of those with a mismatch.
    unfair: Vec<String>,
    /// The ids of those that have too many branches to enumerate.
    too_large: Vec<String>,
}

pub fn run(args: &Args, globals: &Globals) -> Result<(), Failure> {
    let (rulebook, _) = rulebook_of(args.fight.as_deref(), args.data.library().as_ref(), globals)?;
    let (rules, edition) = (rulebook.rules, rulebook.edition());
    let (auditor, mut report) = (Auditor::new(edition, rules), Report::default());
    for definition in played(&rulebook) {
        let Ok(finding) = auditor.audit(definition) else {
            report.too_large.push(definition.id());
            continue;
        };
        report.abilities += 1;
        report.cases += finding.cases;
        report.mismatches += finding.mismatches;
        report.unfair.extend((finding.mismatches > 0).then(|| definition.id()));
    }

    if globals.json {
        let mut answer = json!(report);
        (answer["rules"], answer["edition"]) = (json!(rules), json!(edition));
        output::json(&answer)?;
    } else {
        let standing = if report.mismatches == 0 { paint(GOOD, "is fair") } else { paint(BAD, "is not fair") };
        let [abilities, mismatches, cases] = [report.abilities, report.mismatches, report.cases].map(grouped);
        say(format!(
            "{} {standing} to {abilities} abilities of {edition}: {mismatches} of {cases} cases differ from ordinary 5e.",
            rules.title()
        ));
        say("Each was played on every face, in the hands of a hero and of a monster.");
    }
    if !report.too_large.is_empty() {
        output::warn(format!("too many rolls to enumerate, and so not proved: {}", some_of(&report.too_large)));
    }
    if report.unfair.is_empty() {
        return Ok(());
    }
    let failure = Failure::new(format!("the odds differ from ordinary 5e's with {}", some_of(&report.unfair)));
    Err(failure.help("`buckler audit` shows whether the rule set itself is unfair, and the numbers that mend it"))
}

/// The table's own, and those of the library and the packs that they do not replace.
fn played(rulebook: &Rulebook) -> impl Iterator<Item = &Definition> {
    let own = rulebook.kept().filter(|kept| !matches!(kept.provenance, Provenance::BuiltIn(_)));
    let homebrew: Vec<_> = own.clone().filter(|kept| kept.provenance == Provenance::Homebrew).collect();
    let others = rulebook.library.search(rulebook.edition(), "").into_iter();
    let others = others.filter(move |it| !homebrew.iter().any(|kept| kept.definition.is_called(&it.name)));
    own.map(|kept| &kept.definition).chain(others).filter(|definition| definition.played() != Played::None)
}

fn some_of(ids: &[String]) -> String {
    let named = safe(&ids[..ids.len().min(MOST_NAMED)].join(", ")).to_string();
    if ids.len() > MOST_NAMED { format!("{named} and {} more", ids.len() - MOST_NAMED) } else { named }
}
