use std::path::PathBuf;

use buckler_statblock::stonetop::{Monster, Reading, read_with_warnings};
use maud::{DOCTYPE, PreEscaped, html};
use serde_json::json;

use crate::cli::output::{BOLD, paint, safe_lines, say};
use crate::cli::{Failure, Globals, examples, input, output};

/// Print monsters, as people type them, as cards
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler stonetop card monsters.txt",
    "buckler stonetop card monsters.txt --format html --output cards.html",
]))]
pub struct Args {
    /// A file of one monster or several, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How to write the cards
    #[arg(long, value_enum, default_value_t, conflicts_with = "json")]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// For the terminal
    #[default]
    Text,
    /// One file that needs nothing else, for printing
    Html,
}

const STYLE: &str = "body{font:11pt/1.35 Georgia,serif;columns:19em;margin:1em;overflow-wrap:break-word}\
    .monster{break-inside:avoid;border:1.5pt solid;border-radius:6pt;padding:8pt 10pt;margin:0 0 10pt}\
    h2,p,ul{margin:0 0 3pt}ul{padding-left:1.2em}";

/// The warnings that are shown; the rest are only counted.
const MOST_WARNINGS: usize = 20;

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    let (mut monsters, mut faults, mut doubts) = (Vec::new(), Vec::new(), Vec::new());
    for file in &input::expand(&args.files) {
        let in_file = |fault: &dyn std::fmt::Display| Failure::new(fault).in_file(input::name(file));
        for block in read_with_warnings(&input::read_text(file)?) {
            match block {
                Ok(Reading { monster, warnings, .. }) => {
                    let name: String = monster.name.chars().take(60).collect();
                    doubts.extend(warnings.iter().map(|warning| in_file(&format!("{name}: {warning}"))));
                    monsters.push(monster);
                }
                Err(problem) => faults.push(in_file(&problem)),
            }
        }
    }
    if monsters.is_empty() && faults.len() == 1 {
        return Err(faults.remove(0));
    }
    faults.iter().chain(&doubts).take(MOST_WARNINGS).for_each(Failure::warn);
    if let Some(more @ 1..) = (faults.len() + doubts.len()).checked_sub(MOST_WARNINGS) {
        Failure::new(format!("and {more} more")).warn();
    }
    print(&monsters, args.format, globals)?;
    match faults.len() {
        0 => Ok(()),
        count => Err(Failure::new(format!("{count} of {} monsters could not be read", count + monsters.len()))),
    }
}

fn print(monsters: &[Monster], format: Format, globals: &Globals) -> Result<(), Failure> {
    match format {
        _ if globals.json => output::json(&json!({ "monsters": monsters }))?,
        Format::Html => {
            let head = html! { meta charset="utf-8"; title { "Monsters" } style { (PreEscaped(STYLE)) } };
            let cards = html! { @for monster in monsters { (PreEscaped(monster.to_html())) } };
            output::markup(&html! { (DOCTYPE) html lang="en" { head { (head) } body { (cards) } } "\n" }.into_string());
        }
        Format::Text => {
            for (place, monster) in monsters.iter().enumerate() {
                let card = safe_lines(&monster.to_string());
                let (name, rest) = card.split_once('\n').unwrap_or_default();
                say(format!("{}{}\n{rest}", if place > 0 { "\n" } else { "" }, paint(BOLD, name)));
            }
        }
    }
    Ok(())
}
