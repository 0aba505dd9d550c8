//! Brings a damaged table back, as it stood just before the damage.

use std::fmt;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::Store;
use super::saved::{Result, TableError};
use crate::games::{AnyTable, Opening};
use crate::table::Seed;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Recovered {
    /// How many commands stand.
    pub kept: usize,
    /// How many went: the damaged one, and those after it.
    pub lost: usize,
    /// An export of the table as it was, damage and all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copy: Option<PathBuf>,
}

impl fmt::Display for Recovered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kept, lost, copy } = self;
        if *lost == 0 {
            return write!(f, "This table is not damaged, and was left as it is.");
        }
        write!(
            f,
            "The table stands as it did before the damage: {kept} of its {} commands are kept.",
            kept.saturating_add(*lost)
        )?;
        copy.iter().try_for_each(|copy| write!(f, " All of them are in {}.", copy.display()))
    }
}

/// The table as far as its records can be read, and how many of them that is.
pub(super) fn replay_until_damage(opening: Opening, seed: Seed, records: &[String]) -> (AnyTable, usize) {
    let mut table = AnyTable::new(opening, seed);
    let sound = records.iter().take_while(|record| table.replay(record).is_ok()).count();
    (table, sound)
}

impl Store {
    /// Its links and seats stay as they were.
    pub fn recover(&self, id: &str) -> Result<Recovered> {
        self.header(id)?.ok_or(TableError::Gone)?;
        let ((opening, seed), records) = (self.opening(id)?, self.records(id)?);
        let opening = serde_json::from_str(&opening).map_err(|_| TableError::BeyondRecovery)?;
        let (_, kept) = replay_until_damage(opening, seed, &records);
        let mut recovered = Recovered { kept, lost: records.len() - kept, copy: None };
        if recovered.lost > 0 {
            if let Some(folder) = &self.folder {
                recovered.copy = Some(folder.keep(&format!("damaged-table-{id}"), "json", &self.export(id)?)?);
            }
            self.change("DELETE FROM records WHERE table_id = ? AND number > ?", (id, kept as i64))?;
        }
        Ok(recovered)
    }
}
