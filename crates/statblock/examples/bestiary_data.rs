//! The reader, as `scripts/regenerate.py` uses it. Both ways write a list of monsters as JSON.
//!
//! `read` takes stat blocks in any format. `understand` takes such a list, and stores what each entry's text says.

use std::io::{Read, stdin, stdout};

use buckler_statblock::Monster;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut input = Vec::new();
    stdin().read_to_end(&mut input)?;
    let monsters = match std::env::args().nth(1).as_deref() {
        Some("read") => buckler_statblock::read(&input)?.monsters,
        Some("understand") => {
            let mut monsters: Vec<Monster> = serde_json::from_slice(&input)?;
            monsters.iter_mut().for_each(Monster::store_readings);
            monsters
        }
        _ => return Err("say `read` or `understand`".into()),
    };
    Ok(serde_json::to_writer(stdout().lock(), &monsters)?)
}
