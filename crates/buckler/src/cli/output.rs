//! Standard output: colour only on a terminal, users' text kept as text, and no complaint of a closed pipe.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use super::Failure;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const GOLD: Style = AnsiColor::Yellow.on_default().bold();

/// What has been printed, while it is being kept for `--output`.
fn kept() -> MutexGuard<'static, Option<Vec<u8>>> {
    static KEPT: Mutex<Option<Vec<u8>>> = Mutex::new(None);
    KEPT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `command`, and writes what it prints to `file`, if there is one. The file is written last, so it may be one
/// that the command reads, and a command that fails with nothing to show leaves it as it was.
pub fn send_to(file: Option<&Path>, command: impl FnOnce() -> Result<(), Failure>) -> Result<(), Failure> {
    let Some(file) = file.filter(|file| *file != "-") else { return command() };
    if file.is_dir() {
        return Err(Failure::new("a folder, where --output needs a file").in_file(file.display()));
    }
    if let Some(folder) = file.parent().filter(|folder| *folder != "" && !folder.is_dir()) {
        return Err(Failure::new("no such folder")
            .in_file(folder.display())
            .help("make it, or choose another --output"));
    }
    *kept() = Some(Vec::new());
    let outcome = command();
    let printed = kept().take().unwrap_or_default();
    if outcome.is_ok() || !printed.is_empty() {
        std::fs::write(file, printed)
            .map_err(|error| Failure::new(format!("could not be written: {error}")).in_file(file.display()))?;
    }
    outcome
}

/// `text` in a style, which [`say`] drops where colour is unwanted.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Prints a line. Pass anything that a user wrote through [`safe`] first.
pub fn say(text: impl Display) {
    let line = format!("{text}\n");
    if let Some(kept) = &mut *kept() {
        return kept.extend(anstream::adapter::strip_str(&line).flat_map(str::bytes));
    }
    let mut out = anstream::stdout().lock();
    finish(out.write_all(line.as_bytes()).and_then(|()| out.flush()));
}

/// Prints bytes as they are. Nothing that a user wrote may be among them.
pub fn raw(bytes: impl AsRef<[u8]>) {
    if let Some(kept) = &mut *kept() {
        return kept.extend(bytes.as_ref());
    }
    let mut out = std::io::stdout().lock();
    finish(out.write_all(bytes.as_ref()).and_then(|()| out.flush()));
}

/// Prints HTML or markdown. A character that would command a terminal is written as an entity.
pub fn markup(text: &str) {
    raw(spelt_out(text, |code| format!("&#x{code:X};")));
}

/// Prints one JSON value on one line.
pub fn json(value: &impl Serialize) -> Result<(), Failure> {
    json_text(&(serde_json::to_string(value)? + "\n"));
    Ok(())
}

/// Prints JSON. A character that would command a terminal is written as an escape, which reads back the same.
pub fn json_text(text: &str) {
    raw(escaped(text));
}

/// JSON or TOML with such characters as escapes.
pub fn escaped(text: &str) -> String {
    spelt_out(text, |code| format!("\\u{code:04x}"))
}

fn spelt_out(text: &str, spell: fn(u32) -> String) -> String {
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    for (at, c) in text.char_indices().filter(|&(_, c)| commands_terminal(c)) {
        out += &text[done..at];
        out += &spell(c.into());
        done = at + c.len_utf8();
    }
    out + &text[done..]
}

/// Whether a character would command a terminal, or reorder what it shows.
pub fn commands_terminal(c: char) -> bool {
    matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || (c.is_control() && !matches!(c, '\n' | '\r' | '\t'))
}

/// Prints a warning on standard error.
pub fn warn(message: impl Display) {
    Failure::new(message).warn();
}

/// A table with a rule under its header, as wide as the terminal at most.
pub fn table(header: impl Into<comfy_table::Row>) -> comfy_table::Table {
    let mut table = comfy_table::Table::new();
    table
        .load_style(comfy_table::presets::UTF8_BORDERS_ONLY)
        .set_content_arrangement(comfy_table::ContentArrangement::Dynamic)
        .set_header(header);
    table
}

/// A user's text on one line, without the characters that would command a terminal or reorder what it shows.
pub fn safe(text: &str) -> String {
    safe_lines(text).replace('\n', " ")
}

/// Like [`safe`], but keeps line breaks.
pub fn safe_lines(text: &str) -> String {
    let clean = |c: char| match c {
        '\r' => None,
        '\t' => Some(' '),
        c if commands_terminal(c) => Some(char::REPLACEMENT_CHARACTER),
        c => Some(c),
    };
    text.chars().filter_map(clean).collect()
}

fn finish(written: std::io::Result<()>) {
    match written {
        Ok(()) => {}
        // The reader, such as `head`, has all that it wants. The command goes on, since its exit code still counts.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {}
        Err(error) => {
            Failure::new(format!("could not write the output: {error}")).report();
            std::process::exit(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_command_the_terminal() {
        assert_eq!(safe("Orc\x1b[2J\u{9b}\u{202e}\r\nÉowyn"), "Orc\u{fffd}[2J\u{fffd}\u{fffd} Éowyn");
    }
}
