//! Any bytes are read or refused, in both games, and a monster that is read can be printed and stored.
#![no_main]

use buckler_rules::d20::RuleSet;
use buckler_statblock::{Card, Monster, convert_document, decode, read, stonetop};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for monster in read(bytes).map(|import| import.monsters).unwrap_or_default() {
        let card = Card::new(&monster, RuleSet::ACTIVE);
        drop((card.to_text(40), card.to_markdown(), card.to_html()));
        let stored = serde_json::to_string(&monster).unwrap();
        assert_eq!(serde_json::from_str::<Monster>(&stored).unwrap(), monster);
    }
    let Ok(text) = decode(bytes) else { return };
    drop((convert_document(&text, RuleSet::ACTIVE), stonetop::read_attacks(&text)));
    for monster in stonetop::read(&text).into_iter().flatten() {
        drop((monster.to_string(), monster.to_html()));
        let stored = serde_json::to_string(&monster).unwrap();
        assert_eq!(serde_json::from_str::<stonetop::Monster>(&stored).unwrap(), monster);
    }
});
