use rusqlite::Connection;

use super::Result;

/// "BKLR": marks the file as ours.
pub const APPLICATION_ID: i32 = 0x424b_4c52;

/// One step for each format; `user_version` counts those taken. A released step never changes.
pub const MIGRATIONS: &[&str] = &[
    "
    CREATE TABLE tables (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        game TEXT NOT NULL,
        opening TEXT NOT NULL,
        seed BLOB NOT NULL,
        gm_token_hash BLOB NOT NULL,
        invitation TEXT NOT NULL UNIQUE,
        screen_code TEXT NOT NULL UNIQUE,
        created_at INTEGER NOT NULL DEFAULT (unixepoch())
    ) STRICT;
    CREATE TABLE records (
        table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
        number INTEGER NOT NULL,
        idempotency_key TEXT,
        saved_at INTEGER NOT NULL DEFAULT (unixepoch()),
        record TEXT NOT NULL,
        PRIMARY KEY (table_id, number)
    ) STRICT;
    CREATE UNIQUE INDEX records_by_key ON records (table_id, idempotency_key) WHERE idempotency_key IS NOT NULL;
    CREATE TABLE seats (
        table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
        hero TEXT NOT NULL,
        token_hash BLOB NOT NULL,
        claimed INTEGER NOT NULL,
        PRIMARY KEY (table_id, hero)
    ) STRICT;
    CREATE INDEX seats_by_token ON seats (token_hash);
    CREATE TABLE library (
        edition TEXT NOT NULL,
        folded_name TEXT NOT NULL,
        name TEXT NOT NULL,
        monster TEXT NOT NULL,
        PRIMARY KEY (edition, folded_name)
    ) STRICT;
",
    "
    CREATE TABLE stonetop_library (
        folded_name TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        text TEXT NOT NULL
    ) STRICT;
",
    // How many commands a table had when it was imported.
    "ALTER TABLE tables ADD COLUMN imported_commands INTEGER",
    "
    CREATE TABLE abilities (
        key TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        text TEXT NOT NULL
    ) STRICT;
",
    "
    CREATE TABLE offers (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
        phone BLOB NOT NULL,
        name TEXT NOT NULL,
        gist TEXT NOT NULL,
        sheet TEXT,
        UNIQUE (table_id, phone)
    ) STRICT;
    CREATE TABLE parties (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE COLLATE NOCASE,
        heroes TEXT NOT NULL,
        fight TEXT NOT NULL
    ) STRICT;
",
];

/// Takes the steps after the first `done`, all or none.
pub fn migrate(connection: &mut Connection, migrations: &[&str], done: usize) -> Result<()> {
    let transaction = connection.transaction()?;
    for step in &migrations[done..] {
        transaction.execute_batch(step)?;
    }
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", migrations.len() as i64)?;
    Ok(transaction.commit()?)
}
