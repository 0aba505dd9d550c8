//! Opens the files that `serve` is given, whether or not another Buckler is serving.

use std::path::{Path, PathBuf};

use super::{Failure, Globals, fight_file, input, output};
use crate::dropped::{Dropped, Preview, UNKNOWN};
use crate::fight::Fight;
use crate::store::token::Secret;
use crate::store::{Store, export};
use crate::web::{self, Defaults};

/// Files that have all been read, so that a fault in one opens none.
pub struct Files(Vec<File>);

struct File {
    path: PathBuf,
    bytes: Vec<u8>,
    holds: Dropped,
}

/// Where the GM goes first.
pub struct Landing {
    pub path: String,
    pub table: Option<String>,
}

impl Files {
    pub fn read(paths: &[PathBuf], store: &Store, globals: &Globals) -> Result<Self, Failure> {
        let read = |path: PathBuf| {
            let bytes = input::read_exempting(&path, |start| export::is_export(&String::from_utf8_lossy(start)))?;
            input::note_code_page(&path, &bytes);
            let holds = Dropped::read(&path, &bytes, |text| fight_file::read_text(text, &path, Some(store), globals))?;
            let holds = holds.ok_or_else(|| Failure::new(UNKNOWN).in_file(input::name(&path)))?;
            Ok(File { path, bytes, holds })
        };
        let files = Self(input::expand(paths).into_iter().map(read).collect::<Result<_, Failure>>()?);
        if files.previews().count() > 1 && files.previews().any(|(preview, _)| preview == Preview::Stonetop) {
            return Err(Failure::new("a file of Stonetop monsters opens by itself").help("open one at a time"));
        }
        Ok(files)
    }

    fn previews(&self) -> impl Iterator<Item = (Preview, &File)> {
        self.0.iter().filter_map(|file| match file.holds {
            Dropped::Preview(preview) => Some((preview, file)),
            _ => None,
        })
    }

    /// Each fight or export gets a table. The GM goes to what must be checked, or else to the last table.
    pub fn open(self, store: &Store, defaults: Defaults, fresh: bool) -> Result<Landing, Failure> {
        let preview = self.previews().next().map(|(preview, _)| preview);
        if preview.is_some() {
            let name = |file: &File| file.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let named: Vec<_> = self.previews().map(|(_, file)| (name(file), &file.bytes[..])).collect();
            store.folder()?.leave_dropped(named.iter().map(|(name, bytes)| (name.as_str(), *bytes)))?;
        }
        let mut landing = Landing { path: "/".to_owned(), table: None };
        for File { path, holds, .. } in self.0 {
            landing = match holds {
                Dropped::Fight(fight) => {
                    let id = table_of(*fight, &path, store, defaults, fresh)?;
                    Landing { path: format!("/t/{id}/gm"), table: Some(id) }
                }
                Dropped::Export(text) => {
                    let imported = store.import(&text, defaults.new_seed(), &Secret::random());
                    let created = imported.map_err(|error| Failure::new(error).in_file(input::name(&path)))?;
                    Landing { path: web::first_page_of(&created), table: Some(created.id) }
                }
                Dropped::Preview(_) => continue,
            };
        }
        Ok(Landing { path: preview.map_or(landing.path, |preview| preview.path().to_owned()), table: landing.table })
    }
}

/// The same file goes back to the same table.
fn table_of(fight: Fight, path: &Path, store: &Store, defaults: Defaults, fresh: bool) -> Result<String, Failure> {
    let name = web::table_name(&fight, &path.file_stem().unwrap_or_default().to_string_lossy());
    Ok(match store.table_opened_as(&name, &serde_json::to_string(&fight.opening)?)? {
        Some(id) if !fresh => {
            eprintln!("Going back to {:?} as you left it; --fresh starts it anew.", output::safe(&name));
            id
        }
        _ => store.create(&name, fight.opening, defaults.new_seed(), &Secret::random())?.id,
    })
}
