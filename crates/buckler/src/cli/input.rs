//! Reads a file or standard input, up to a limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use buckler_statblock::{CodePage, decode};

use super::Failure;
use crate::document::FightError;

const MAX_MEGABYTES: u64 = 64;
const MAX_BYTES: u64 = MAX_MEGABYTES << 20;

/// Puts the files that match in the place of each `*.md`, since no shell on Windows does.
pub fn expand(paths: &[PathBuf]) -> Vec<PathBuf> {
    let matches = |path: &Path| {
        let pattern = path.to_str().filter(|text| text.contains(['*', '?']) && !path.exists())?;
        // A bracket is an ordinary part of a name there.
        let options = glob::MatchOptions {
            case_sensitive: !cfg!(windows),
            require_literal_leading_dot: true,
            ..Default::default()
        };
        let found: Vec<_> = glob::glob_with(&pattern.replace('[', "[[]"), options).ok()?.flatten().collect();
        (!found.is_empty()).then_some(found)
    };
    paths.iter().flat_map(|path| matches(path).unwrap_or_else(|| vec![path.clone()])).collect()
}

/// The bytes of the file at `path`, or of standard input for `-`.
pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    read_exempting(path, |_| false)
}

/// Like [`read`], but with no limit on a file whose first bytes show that it `is_exempt`.
pub fn read_exempting(path: &Path, is_exempt: fn(&[u8]) -> bool) -> Result<Vec<u8>, Failure> {
    let failure = match read_within_limit(path, is_exempt) {
        Ok(Some(bytes)) => return Ok(bytes),
        Ok(None) => {
            Failure::new(format!("larger than the limit of {MAX_MEGABYTES} MB")).help("split it into smaller files")
        }
        Err(_) if path.is_dir() => Failure::new("a folder, where a file is needed").help("name a file inside it"),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Failure::new("no such file").help("check the spelling, and the folder that you are in")
        }
        Err(error) => Failure::new(format!("could not be read: {error}")),
    };
    Err(failure.in_file(name(path)))
}

/// Like [`read`], as text, in whatever encoding it was saved.
pub fn read_text(path: &Path) -> Result<String, Failure> {
    let bytes = read(path)?;
    let text = decode(&bytes).map_err(|error| Failure::new(error).in_file(name(path)))?;
    note_code_page(path, &bytes);
    Ok(text.into())
}

/// What is wrong with the `text` of a file, underlined where it is.
pub fn fault(path: &Path, text: &str, error: FightError) -> Failure {
    let failure = Failure::new(&error).in_file(name(path));
    match error.span {
        Some(span) => failure.at(text, span),
        None => failure,
    }
}

/// Says which code page a file was read in, if it is not Unicode.
pub fn note_code_page(path: &Path, bytes: &[u8]) {
    if let Some(code_page) = (!bytes.starts_with(b"%PDF-")).then(|| CodePage::of(bytes)).flatten() {
        Failure::new(code_page).in_file(name(path)).warn();
    }
}

/// What messages call `path`.
pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".to_owned() } else { path.display().to_string() }
}

fn read_within_limit(path: &Path, is_exempt: fn(&[u8]) -> bool) -> io::Result<Option<Vec<u8>>> {
    const START_BYTES: u64 = 1024;
    let (mut source, size): (Box<dyn Read>, _) = match path == "-" {
        true => (Box::new(io::stdin()), 0),
        false => (Box::new(File::open(path)?), path.metadata()?.len()),
    };
    let mut bytes = Vec::new();
    source.by_ref().take(START_BYTES).read_to_end(&mut bytes)?;
    let most = if is_exempt(&bytes) { u64::MAX } else { MAX_BYTES };
    if size > most {
        return Ok(None);
    }
    // A terminal would wait for a second end of file.
    if bytes.len() as u64 == START_BYTES {
        bytes.try_reserve(size as usize)?;
        // A pipe or a device has no size to go by.
        source.take(most - START_BYTES + 1).read_to_end(&mut bytes)?;
    }
    Ok((bytes.len() as u64 <= most).then_some(bytes))
}
