//! Finds a file's format from its content, and hands it to that format's adapter.

mod five_e_tools;
mod foundry;
mod improved_initiative;
mod json;
pub(crate) mod node;
pub(crate) mod obsidian;
mod record;
mod tetra_cube;

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use serde_json::Value;

use self::node::Node;
use crate::draft::{Draft, Field};
use crate::{Doubt, Error, Hero, Monster, Problem, decode, sheets, text};

const MOST_LINES: usize = 3_000_000;

/// All that one file held.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Import {
    /// Its monsters, in order.
    pub monsters: Vec<Monster>,
    /// Its player characters.
    pub heroes: Vec<Hero>,
    /// The blocks that were left out, or kept with a stand-in.
    pub problems: Vec<Problem>,
}

/// As [`read`], but takes a PDF for a character sheet.
///
/// # Errors
/// Those of [`read`], with [`Error::Sheet`] and its cause in the place of [`Error::Pdf`].
pub fn read_with_pdf(bytes: &[u8]) -> Result<Import, Error> {
    if sheets::is_pdf(bytes) {
        return Ok(Import { heroes: vec![sheets::read_pdf(bytes).map_err(Error::Sheet)?], ..Import::default() });
    }
    read(bytes)
}

/// Reads every stat block in a file, whatever its format and encoding.
///
/// # Errors
/// If the bytes are too many, are not text, or hold nothing like a stat block. A broken block is no error:
/// it is listed in [`Import::problems`].
pub fn read(bytes: &[u8]) -> Result<Import, Error> {
    let text = decode(bytes)?;
    if text.bytes().filter(|&byte| byte == b'\n').count() > MOST_LINES {
        return Err(Error::TooManyLines);
    }
    let mut reader = Reader { text: &text, import: Import::default(), lines: OnceCell::new(), combatants: Vec::new() };
    let mut refusal = Error::NoStatBlock;
    match json::parse(&text) {
        Ok(Some(mut parsed)) => {
            record::join_tables(&mut parsed.values);
            foundry::number_activities(&mut parsed.values, &text);
            parsed.values.iter().for_each(|value| reader.walk(value, &five_e_tools::Index::of(value), 0));
            reader.add_combatants();
            reader.import.problems.extend(parsed.broken);
            refusal = parsed.fault.unwrap_or(refusal);
        }
        Ok(None) => {}
        Err(Error::TooDeep) => return Err(Error::TooDeep),
        Err(error) => refusal = error,
    }
    // An actor in broken YAML would only be misread as a note.
    if reader.import == Import::default() && !matches!(refusal, Error::Syntax { format: "YAML", .. }) {
        reader.read_document();
    }
    if reader.import == Import::default() { Err(refusal) } else { Ok(reader.import) }
}

struct Reader<'a> {
    text: &'a str,
    import: Import,
    /// The line of each name in a JSON or YAML file. Only a problem needs it.
    lines: OnceCell<HashMap<String, usize>>,
    /// The stat blocks in saved encounters, which mostly repeat those of the library beside them.
    combatants: Vec<Value>,
}

impl Reader<'_> {
    fn read_document(&mut self) {
        let (notes, rest) = obsidian::notes(self.text);
        let mut notes = notes.iter().map(|note| (note.lines.start, note.name(), note.draft(&notes))).peekable();
        for block in text::blocks(&rest) {
            while let Some((line, name, draft)) = notes.next_if(|(line, ..)| *line < block.lines.start) {
                self.add(Some(line + 1), &name, draft);
            }
            self.add(Some(block.lines.start + 1), &block.draft.name.clone(), Ok(block.draft));
            for (line, name) in block.stray_attacks {
                self.report(Some(line + 1), &name, Error::StrayAttack);
            }
        }
        notes.for_each(|(line, name, draft)| self.add(Some(line + 1), &name, draft));
    }

    /// Looks for records, however an export has wrapped them.
    fn walk(&mut self, value: &Value, index: &five_e_tools::Index<'_>, depth: usize) {
        let node = Node::of(value);
        let name = node.get("name").text();
        match value {
            _ if depth > 8 => {}
            Value::Array(items) => items.iter().for_each(|item| self.walk(item, index, depth + 1)),
            Value::String(inner) if inner.starts_with(['{', '[']) => {
                serde_json::from_str(inner).iter().for_each(|inner| self.walk(inner, index, depth + 1));
            }
            Value::Object(fields) => match () {
                () if fields.contains_key("stat_block") => self.add_own(&name, &fields["stat_block"]),
                () if foundry::is_hero(node) => self.add_hero(&name, foundry::hero(node)),
                () if sheets::beyond_json::is_hero(node) => self.add_hero(&name, sheets::beyond_json::hero(node)),
                () if foundry::is_actor(node) => self.add(None, &name, Ok(foundry::monster(node))),
                () if five_e_tools::is_monster(node) => self.add(None, &name, five_e_tools::draft(value, index)),
                () if tetra_cube::is_monster(node) => self.add(None, &name, Ok(tetra_cube::draft(node))),
                () if record::is_monster(node) => self.add_record(node),
                () if improved_initiative::is_encounter(node) => {
                    self.combatants.extend(improved_initiative::combatants(node).cloned())
                }
                () => fields.values().for_each(|field| self.walk(field, index, depth + 1)),
            },
            _ => {}
        }
    }

    fn add_hero(&mut self, name: &str, hero: Result<Hero, Error>) {
        match hero {
            Ok(hero) => self.import.heroes.push(hero),
            Err(error) => self.report(None, name, error),
        }
    }

    fn add_record(&mut self, record: Node<'_>) {
        let (name, draft) = (record.get("name").text(), record::draft(record, &|_| None));
        if !improved_initiative::is_hero(record) {
            return self.add(None, &name, draft);
        }
        match draft.and_then(Draft::finish).map(|block| improved_initiative::hero(record, block)) {
            // An export has a hero in both its older and its newer list.
            Ok(hero) if self.import.heroes.iter().any(|known| known.name == hero.name) => {}
            Ok(hero) => self.import.heroes.push(hero),
            Err(error) => self.report(None, &name, error),
        }
    }

    /// Adds, once, each combatant that nothing else in the file has the name of.
    fn add_combatants(&mut self) {
        let mut known: HashSet<_> = self.import.monsters.iter().map(|monster| monster.name.to_lowercase()).collect();
        for combatant in std::mem::take(&mut self.combatants) {
            if known.insert(Node::of(&combatant).get("name").text().to_lowercase()) {
                self.add_record(Node::of(&combatant));
            }
        }
    }

    /// A monster that Buckler itself wrote.
    fn add_own(&mut self, name: &str, value: &Value) {
        match <Monster as serde::Deserialize>::deserialize(value) {
            Ok(monster) => match monster.check() {
                Ok(()) => self.import.monsters.push(monster),
                Err(error) => self.report(None, name, error),
            },
            Err(error) => self.report(None, name, Error::Syntax { format: "JSON", reason: error.to_string() }),
        }
    }

    fn add(&mut self, line: Option<usize>, name: &str, draft: Result<Draft, Error>) {
        match draft.and_then(Draft::finish) {
            Ok(monster) => {
                let vital = |place: &str| [Field::Ac, Field::Hp].iter().any(|field| field.label() == place);
                for unread in
                    monster.unread.iter().filter(|unread| unread.doubt == Doubt::Missing || vital(&unread.place))
                {
                    self.report(line, name, Error::Incomplete(unread.clone()));
                }
                self.import.monsters.push(monster);
            }
            Err(error) => self.report(line, name, error),
        }
    }

    fn report(&mut self, line: Option<usize>, name: &str, error: Error) {
        let line = line.or_else(|| self.lines.get_or_init(|| json::lines_of_names(self.text)).get(name).copied());
        self.import.problems.push(Problem { line: line.unwrap_or(1), name: crate::words::tidy(name), error });
    }
}
