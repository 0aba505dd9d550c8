use std::fs;
use std::path::{Path, PathBuf};

use buckler_rules::d20::{Edition, RuleSet};
use buckler_statblock::{Card, Error, Hero, Monster, Term, bestiary, convert_document, decode};

use super::output::{self, BOLD, paint, safe};
use super::{Failure, Globals, examples, input};
use crate::games::fifth::Imported;

/// Turn stat blocks into players-roll cards
///
/// Reads text pasted from a PDF or a page, markdown, Homebrewery, GM Binder, Obsidian, 5etools, Foundry, Open5e,
/// 5e-database, Improved Initiative and Tetra-cube. The format is found from the content.
///
/// It reads character sheets too: D&D Beyond's PDF and JSON, Wizards' fillable PDF and Foundry's actors.
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler convert orc",
    "buckler convert bestiary.md --format markdown --output converted.md",
    "buckler convert vault/ ghoul --format html --output cards.html",
    "buckler convert sheet.pdf --json",
    "pdftotext -layout book.pdf - | buckler convert - --json",
]))]
pub struct Args {
    /// A file, a folder, - for standard input, or a name in the bestiary
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// How to write the cards
    #[arg(long, value_enum, default_value_t, conflicts_with = "json")]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For the terminal
    #[default]
    Text,
    /// A markdown document comes back whole, with only its stat blocks converted
    #[value(alias = "md")]
    Markdown,
    /// One file that needs nothing else, and prints on A4 or Letter
    Html,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    let rules = globals.rules.unwrap_or_default();
    let mut batch = Batch::new(rules, args.format);
    let sources = input::expand(&args.sources);
    for source in &sources {
        let added = match source {
            folder if folder.is_dir() => batch.add_folder(folder),
            file if file == "-" || file.exists() || looks_like_path(file) => batch.add_file(file, false),
            name => find(name, globals.edition).map(|monster| batch.add_built_in(monster)),
        };
        match added {
            Err(failure) if sources.len() == 1 => return Err(failure),
            Err(failure) => batch.fail(&failure),
            Ok(()) => {}
        }
    }
    if !batch.monsters.is_empty() || !batch.heroes.is_empty() {
        batch.print(globals)?;
    }
    match batch.failures {
        0 => Ok(()),
        failed => Err(Failure::new(format!(
            "{failed} could not be read; {} converted",
            batch.monsters.len() + batch.heroes.len()
        ))),
    }
}

fn looks_like_path(source: &Path) -> bool {
    source.extension().is_some_and(|ending| !ending.is_empty()) || source.is_absolute() || source.starts_with(".")
}

fn find(name: &Path, edition: Option<Edition>) -> Result<&'static Monster, Failure> {
    let name = name.to_string_lossy();
    bestiary::monster(edition.unwrap_or_default(), &name).map_err(|missing| {
        let help = match missing.elsewhere {
            Some(other) => format!("add --edition {other}"),
            None => "no file has that name either; `buckler bestiary WORD` searches".to_owned(),
        };
        Failure::new(missing).help(help)
    })
}

/// A smaller file is not worth a thread, and a larger one may be refused, which must come at once.
const BYTES_IN_A_BOOK: std::ops::Range<usize> = 100_000..2_000_000;

/// Everything that the sources gave.
pub struct Batch {
    rules: RuleSet,
    format: Format,
    monsters: Vec<Monster>,
    heroes: Vec<Hero>,
    /// Whole documents and single cards, if the format is markdown.
    markdown: Vec<String>,
    has_built_in: bool,
    failures: usize,
}

impl Batch {
    pub fn new(rules: RuleSet, format: Format) -> Self {
        let (monsters, heroes, markdown) = Default::default();
        Self { rules, format, monsters, heroes, markdown, has_built_in: false, failures: 0 }
    }

    pub fn add_built_in(&mut self, monster: &Monster) {
        self.has_built_in = true;
        self.add(vec![monster.clone()], None);
    }

    fn add(&mut self, monsters: Vec<Monster>, document: Option<String>) {
        if self.format == Format::Markdown {
            let cards = || monsters.iter().map(|monster| Card::new(monster, self.rules).to_markdown()).collect();
            self.markdown.extend(document.map_or_else(cards, |document| vec![document]));
        }
        self.monsters.extend(monsters);
    }

    fn fail(&mut self, failure: &Failure) {
        failure.report();
        self.failures += 1;
    }

    /// A folder holds notes and pictures too, so in one a file with no stat block is passed over.
    fn add_file(&mut self, path: &Path, in_folder: bool) -> Result<(), Failure> {
        let mut bytes = input::read(path)?;
        // Open5e keeps a book's actions and traits in files of their own.
        if path.ends_with("Creature.json") {
            for table in ["CreatureAction.json", "CreatureTrait.json"]
                .map(|table| path.with_file_name(table))
                .iter()
                .filter(|table| table.is_file())
            {
                bytes.extend(input::read(table)?);
            }
        }
        let (rules, in_place) = (self.rules, self.format == Format::Markdown);
        let read = || buckler_statblock::read_with_pdf(&bytes);
        let convert = || in_place.then(|| converted_in_place(&bytes, rules)).flatten();
        // The two passes over a book go side by side.
        let (import, converted) = match in_place && BYTES_IN_A_BOOK.contains(&bytes.len()) {
            true => std::thread::scope(|scope| {
                let converting = scope.spawn(convert);
                (read(), converting.join().ok())
            }),
            false => (read(), None),
        };
        let import = match import {
            Err(Error::NoStatBlock | Error::Binary | Error::Pdf) if in_folder => return Ok(()),
            Err(error @ Error::Sheet(_)) if in_folder => {
                Failure::new(error).in_file(input::name(path)).warn();
                return Ok(());
            }
            read => read.map_err(|error| Failure::new(error).in_file(input::name(path)))?,
        };
        input::note_code_page(path, &bytes);
        for problem in &import.problems {
            let failure = Failure::new(problem).in_file(format!("{}:{}", input::name(path), problem.line));
            if problem.is_fatal() { self.fail(&failure) } else { failure.warn() }
        }
        self.add(import.monsters, converted.unwrap_or_else(convert));
        self.heroes.extend(import.heroes);
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path) -> Result<(), Failure> {
        let count = |batch: &Self| batch.monsters.len() + batch.heroes.len() + batch.failures;
        let before = count(self);
        for file in files(folder)
            .map_err(|error| Failure::new(format!("could not be read: {error}")).in_file(folder.display()))?
        {
            self.add_file(&file, true).unwrap_or_else(|failure| self.fail(&failure));
        }
        if count(self) == before { Err(Failure::new(Error::NoStatBlock).in_file(folder.display())) } else { Ok(()) }
    }

    pub fn print(&self, globals: &Globals) -> Result<(), Failure> {
        self.rules.warning().into_iter().for_each(output::warn);
        let cards: Vec<_> = self.monsters.iter().map(|monster| Card::new(monster, self.rules)).collect();
        #[derive(serde::Serialize)]
        struct Seated<'a> {
            #[serde(flatten)]
            hero: &'a Hero,
            #[serde(flatten)]
            imported: Imported,
        }
        let imported = |hero: &Hero| Imported::new(hero, globals.edition.or(hero.details.edition).unwrap_or_default());
        let heroes: Vec<_> = self.heroes.iter().map(|hero| Seated { hero, imported: imported(hero) }).collect();
        if globals.json {
            #[derive(serde::Serialize)]
            struct Converted<'a> {
                monsters: &'a [Card<'a>],
                heroes: &'a [Seated<'a>],
            }
            return output::json(&Converted { monsters: &cards, heroes: &heroes });
        }
        match self.format {
            Format::Text => {
                let width = output::table([""]).width().map_or(100, usize::from).clamp(40, 100);
                let cards = cards.iter().map(|card| card.to_ansi(width));
                let all: Vec<_> = cards.chain(heroes.iter().map(|it| describe(it.hero, &it.imported))).collect();
                output::say(all.join(&format!("\n{}\n\n", "─".repeat(width.min(67)))).trim_end());
                return Ok(());
            }
            Format::Markdown => output::markup(&self.markdown.join("\n")),
            Format::Html => {
                let title = format!("Cards for {}", self.rules.title());
                let credit = if self.has_built_in { bestiary::NOTICE } else { "" };
                output::markup(&(Card::page(&title, &cards, credit) + "\n"));
            }
        }
        for hero in &self.heroes {
            output::warn(format!("{} is a hero, and has no card; leave out --format to see their figures", hero.name));
        }
        Ok(())
    }
}

fn converted_in_place(document: &[u8], rules: RuleSet) -> Option<String> {
    let converted = convert_document(&decode(document).ok()?, rules)?;
    let had_returns = document.windows(2).any(|pair| pair == b"\r\n");
    Some(if had_returns { converted.replace('\n', "\r\n") } else { converted })
}

/// The files under a folder, by name. Hidden ones and links to folders are left out.
fn files(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut found = Vec::new();
    for entry in entries.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        if entry.file_type()?.is_dir() {
            found.extend(files(&entry.path())?);
        } else if entry.path().is_file() {
            found.push(entry.path());
        }
    }
    Ok(found)
}

fn describe(hero: &Hero, imported: &Imported) -> String {
    let line = |label: &str, text: String| format!("{} {}\n", paint(BOLD, label), safe(&text));
    let mut text = line(&safe(&hero.name), hero.classes.clone());
    text += &line("Armor Class", format!("{} = {}", hero.ac, Term::working(&hero.ac_terms)));
    text += &line("Hit Points", hero.hp.to_string());
    if let Some(dc) = hero.spell_dc {
        text += &line("Spell save DC", format!("{dc} = {}", Term::working(&hero.spell_dc_terms)));
    }
    text += &line("Initiative", format!("{:+}", hero.initiative));
    text.extend(imported.understood().into_iter().map(|(label, list)| line(label, list)));
    text.extend(imported.unread.iter().map(|unread| line("Unread", unread.clone())));
    text
}
