//! A fight is refused at a place in its text, or else it can be stored and played.
#![no_main]

use buckler_fuzz::fight::Fight;
use buckler_fuzz::games::AnyTable;
use buckler_fuzz::games::fifth::Options;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = buckler_statblock::decode(bytes) else { return };
    match Fight::read(&text, Options::default()) {
        Err(error) => assert!(error.span.is_none_or(|span| text.get(span).is_some())),
        Ok(Fight { opening, .. }) => {
            let stored = serde_json::from_str(&serde_json::to_string(&opening).unwrap()).unwrap();
            assert!(opening == stored);
            buckler_fuzz::play_on(&mut AnyTable::new(stored, [7; 32]), &text, 4);
        }
    }
});
