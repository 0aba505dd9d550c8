//! Ready parties, so that a GM can try a monster before typing anyone in.

pub struct Party {
    pub level: u8,
    /// A fight file with no monsters.
    pub text: &'static str,
}

pub static PARTIES: [Party; 3] = [
    Party { level: 1, text: include_str!("../../samples/parties/level-1.toml") },
    Party { level: 5, text: include_str!("../../samples/parties/level-5.toml") },
    Party { level: 9, text: include_str!("../../samples/parties/level-9.toml") },
];

impl Party {
    pub fn of_level(typed: &str) -> Option<&'static Self> {
        PARTIES.iter().find(|party| typed.trim().parse() == Ok(party.level))
    }
}
