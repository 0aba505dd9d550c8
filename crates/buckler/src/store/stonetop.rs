//! The Stonetop monsters of the GM's library, as they would be typed. Letter case does not tell two names apart.

use super::{Result, Store};

#[derive(Debug, PartialEq, Eq)]
pub struct KeptMonster {
    pub name: String,
    pub text: String,
}

impl Store {
    /// In the order of their names.
    pub fn stonetop_monsters(&self) -> Result<Vec<KeptMonster>> {
        let connection = self.read();
        let mut all = connection.prepare_cached("SELECT name, text FROM stonetop_library ORDER BY folded_name")?;
        let rows = all.query_map([], |row| Ok(KeptMonster { name: row.get(0)?, text: row.get(1)? }))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// Deletes the monster that these `replace`, and saves each in the place of any with its name: all of that, or none.
    pub fn keep_stonetop_monsters(&self, monsters: &[KeptMonster], replace: Option<&str>) -> Result<()> {
        self.write(|transaction| {
            transaction
                .execute("DELETE FROM stonetop_library WHERE folded_name = ?", [replace.map(str::to_lowercase)])?;
            let mut put = transaction.prepare_cached("INSERT OR REPLACE INTO stonetop_library VALUES (?, ?, ?)")?;
            for KeptMonster { name, text } in monsters {
                put.execute((name.to_lowercase(), name, text))?;
            }
            Ok(())
        })
    }
}
