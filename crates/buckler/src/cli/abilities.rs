use std::path::{Path, PathBuf};

use buckler_fifth::language::{Definition, Outline, Played, same_name};
use buckler_fifth::library::Library;
use buckler_rules::nearest;
use serde::Serialize;
use serde_json::json;

use super::data::Data;
use super::output::{self, BOLD, DIM, GOLD, paint, safe, say};
use super::{Failure, Globals, examples, input};
use crate::document::FightError;
use crate::games::fifth::homebrew;
use crate::store::abilities::KeptAbility;

/// Search the spells, features and traits, or check and keep your own
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler abilities fire",
    "buckler abilities hellish rebuke --toml --output retort.toml",
    "buckler abilities --check retort.toml",
    "buckler abilities --keep retort.toml",
    "buckler abilities --remove \"Frost Retort\"",
]))]
pub struct Args {
    /// Part of a name. A whole name shows that ability in full
    #[arg(value_name = "WORD", conflicts_with = "job")]
    words: Vec<String>,
    /// Only those in your library
    #[arg(long, conflicts_with = "job")]
    own: bool,
    /// Write only their TOML, to copy and change
    #[arg(long, conflicts_with_all = ["json", "job"])]
    toml: bool,
    /// Read a file of abilities, or - for standard input, and say what each does
    #[arg(long, value_name = "FILE", group = "job")]
    check: Option<PathBuf>,
    /// Check a file, and keep its abilities in your library, each in the place of any of its name
    #[arg(long, value_name = "FILE", group = "job")]
    keep: Option<PathBuf>,
    /// Take an ability out of your library. Tables keep their own copies
    #[arg(long, value_name = "NAME", group = "job")]
    remove: Option<String>,
    #[command(flatten)]
    data: Data,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    outline: Outline,
    /// It is the GM's, and not built in.
    own: bool,
    definition: &'a Definition,
}

impl<'a> Entry<'a> {
    fn new(definition: &'a Definition, own: bool) -> Self {
        Self { outline: definition.into(), own, definition }
    }
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    match (&args.check, &args.keep, &args.remove) {
        (Some(file), ..) => {
            let definitions = read(file, homebrew::read)?;
            warn_of_doubts(file, &definitions, &library(&args.data)?, globals);
            describe(&definitions, globals)
        }
        (_, Some(file), _) => keep(file, &args.data, globals),
        (.., Some(name)) => remove(name, &args.data, globals),
        _ => search(&args, globals),
    }
}

fn library(data: &Data) -> Result<Library, Failure> {
    Ok(data.library().map(|store| store.abilities()).transpose()?.unwrap_or_default())
}

fn search(args: &Args, globals: &Globals) -> Result<(), Failure> {
    let (edition, query) = (globals.edition.unwrap_or_default(), args.words.join(" "));
    let library = library(&args.data)?;
    let mut found = library.search(edition, &query);
    if found.is_empty() {
        match library.find(edition, &query) {
            Ok(of_the_other_edition) => found.push(of_the_other_edition),
            Err(missing) if globals.json => output::warn(missing),
            Err(missing) => return Err(Failure::new(missing).help("search by part of a name")),
        }
    }
    found.retain(|definition| !args.own || library.holds(definition));
    let entries: Vec<_> = found.iter().map(|definition| Entry::new(definition, library.holds(definition))).collect();
    if globals.json {
        return output::json(&json!({ "abilities": entries }));
    }
    let meant = entries.first().filter(|first| entries.len() == 1 || first.definition.is_called(&query));
    match (meant, args.toml) {
        (Some(entry), true) => output::raw(toml(entry)),
        (None, true) => output::raw(entries.iter().map(toml).collect::<Vec<_>>().join("\n")),
        (Some(entry), false) => {
            say(format!("{}\n\n{}", in_words(entry), toml(entry).trim_end()));
            let others: Vec<_> = entries[1..].iter().map(|other| safe(&other.outline.name)).collect();
            if !others.is_empty() {
                say(paint(DIM, format!("\nSee also: {}", others.join(", "))));
            }
        }
        (None, false) => list(&entries),
    }
    Ok(())
}

fn list(entries: &[Entry]) {
    let row = |Entry { outline, own, definition }: &Entry| {
        let name = safe(&outline.name) + if *own { " (yours)" } else { "" };
        let played = match outline.played {
            Played::Whole => "wholly",
            Played::Part => "in part",
            Played::None => "by hand",
        };
        [name, homebrew::kind_in_words(definition), played.into(), safe(&outline.summary)]
    };
    say(output::table(["Ability", "Kind", "Played", "Summary"]).add_rows(entries.iter().map(row)));
    say(paint(DIM, "For one in full, with its text to copy: buckler abilities NAME"));
}

fn toml(entry: &Entry) -> String {
    output::escaped(&homebrew::to_toml(entry.definition))
}

fn in_words(Entry { outline, definition, .. }: &Entry) -> String {
    let kind = homebrew::kind_in_words(definition);
    let words = format!("{} {}\n{}", paint(BOLD, safe(&outline.name)), paint(DIM, kind), safe(&outline.summary));
    match outline.played {
        Played::Whole => words,
        Played::Part => format!("{words}\n{} {}", paint(GOLD, "Left to the table:"), safe(&outline.by_hand)),
        Played::None => format!("{words}\n{}", paint(GOLD, "All of it is left to the table.")),
    }
}

fn read<T>(file: &Path, reader: fn(&str) -> Result<T, FightError>) -> Result<T, Failure> {
    let text = input::read_text(file)?;
    reader(&text).map_err(|error| input::fault(file, &text, error))
}

fn warn_of_doubts(file: &Path, definitions: &[Definition], library: &Library, globals: &Globals) {
    for definition in definitions {
        for doubt in homebrew::doubts(definition, definitions, library, globals.edition.unwrap_or_default()) {
            Failure::new(format!("{}: {doubt}", definition.name)).in_file(input::name(file)).warn();
        }
    }
}

fn describe(definitions: &[Definition], globals: &Globals) -> Result<(), Failure> {
    let entries: Vec<_> = definitions.iter().map(|definition| Entry::new(definition, true)).collect();
    if globals.json {
        return output::json(&json!({ "abilities": entries }));
    }
    say(entries.iter().map(in_words).collect::<Vec<_>>().join("\n\n"));
    Ok(())
}

fn keep(file: &Path, data: &Data, globals: &Globals) -> Result<(), Failure> {
    let abilities = read(file, KeptAbility::all_in)?;
    let store = data.folder()?.open_shared()?;
    let before = store.kept_abilities()?;
    store.keep_abilities(&abilities, None)?;
    let definitions: Vec<_> = abilities.iter().map(KeptAbility::definition).collect::<Result<_, _>>()?;
    warn_of_doubts(file, &definitions, &store.abilities()?, globals);
    if globals.json {
        return describe(&definitions, globals);
    }
    for ability in &abilities {
        let verb = if before.iter().any(|old| old.key == ability.key) { "Replaced" } else { "Kept" };
        say(format!("{verb} {} in your library.", safe(&ability.name)));
    }
    Ok(())
}

fn remove(name: &str, data: &Data, globals: &Globals) -> Result<(), Failure> {
    let store = data.folder()?.visit_if_present()?;
    let kept = store.as_ref().map(|store| store.kept_abilities()).transpose()?.unwrap_or_default();
    let mut called: Vec<_> = kept.iter().filter(|ability| same_name(&ability.name, name)).collect();
    if called.len() > 1 {
        called.retain(|ability| ability.definition().is_ok_and(|definition| definition.edition == globals.edition));
        if called.is_empty() {
            return Err(Failure::new(format!("your library has {name:?} for each edition")).help("give --edition"));
        }
    }
    let (Some(store), Some(ability)) = (store, called.first()) else {
        let near = nearest(name, kept.iter().map(|ability| ability.name.as_str()));
        let help = near.map_or("`buckler abilities --own` lists them".into(), |near| format!("did you mean {near:?}?"));
        return Err(Failure::new(format!("your library has no ability called {name:?}")).help(help));
    };
    store.delete_ability(&ability.key)?;
    if globals.json {
        return output::json(&json!({ "removed": ability.name }));
    }
    say(format!("{} is out of your library.", safe(&ability.name)));
    Ok(())
}
