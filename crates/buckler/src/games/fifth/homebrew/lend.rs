//! Finds which of the library's abilities a command needs, so that a table can be given them before it.

use buckler_fifth::engine::Provenance;
use buckler_fifth::library::Library;
use serde_json::Value;

use crate::games::fifth::{Command, Fifth};
use crate::table::{Refusal, Table, Viewer};

/// Whether a command can name an ability that its table lacks.
pub fn may_need_the_library(command: &Value) -> bool {
    matches!(command["type"].as_str(), Some("add" | "edit" | "sheets" | "cast" | "act" | "buff"))
}

/// The `define`s that must come before `command`, or the refusal that it would meet even after them.
pub fn definitions_for(
    table: &Table<Fifth>,
    by: &Viewer,
    command: &Value,
    library: &Library,
) -> Result<Vec<Command>, Refusal> {
    // A player reaches only what they name in full: a nearest spelling would tell them what the GM has in store.
    let library = match by {
        Viewer::Gm => library.clone(),
        Viewer::Seat(_) => {
            library.definitions().iter().filter(|it| mentions(command, &|text| it.is_called(text))).cloned().collect()
        }
    };
    if library.definitions().is_empty() {
        return Ok(Vec::new());
    }
    let mut lent = table.state().clone();
    lent.upgraded().rulebook_mut().library = library;
    let after = table.try_out(lent, by, command)?;
    let new = after.rulebook.kept().skip(table.state().rulebook.kept().len());
    let borrowed = new.filter(|kept| kept.provenance == Provenance::Homebrew);
    Ok(borrowed.map(|kept| Command::Define { ability: Box::new(kept.definition.clone()) }).collect())
}

fn mentions(value: &Value, is_name: &dyn Fn(&str) -> bool) -> bool {
    match value {
        Value::String(text) => is_name(text),
        Value::Array(items) => items.iter().any(|item| mentions(item, is_name)),
        Value::Object(fields) => fields.values().any(|field| mentions(field, is_name)),
        _ => false,
    }
}
