//! Abilities are refused at a place in their text, or else they can be written out, stored and played.
#![no_main]

use buckler_fifth::language::{Definition, Outline};
use buckler_fifth::packs;
use buckler_fuzz::chance::Chance;
use buckler_fuzz::fight::Fight;
use buckler_fuzz::games::AnyTable;
use buckler_fuzz::games::fifth::{Options, homebrew};
use buckler_fuzz::table::Viewer;
use buckler_fuzz::values::{change_a_value, graft};
use buckler_fuzz::{chance_of, people, send};
use buckler_rules::d20::Edition;
use serde_json::{Value, json};

const MOST_ANSWERS: usize = 6;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = buckler_statblock::decode(bytes) else { return };
    let definitions = match homebrew::read(&text) {
        Err(error) => return assert!(error.span.is_none_or(|span| text.get(span).is_some())),
        Ok(definitions) => definitions,
    };
    for definition in &definitions {
        drop(Outline::from(definition));
        assert_eq!(homebrew::read(&homebrew::to_toml(definition)).as_deref(), Ok(std::slice::from_ref(definition)));
    }
    play(&definitions[0], &mut chance_of(&text));
});

/// A hero and a monster both have the ability, and use it and a club on each other.
fn play(definition: &Definition, chance: &mut Chance) {
    let (list, verb) = if definition.spell.is_some() { ("spells", "cast") } else { ("features", "act") };
    let someone = |name| {
        let club = json!({"name": "Club", "bonus": 9, "damage": "2d8[bludgeoning]"});
        json!({"name": name, "ac": 12, "hp": 25, "level": 9, "spell_dc": 14, "spell_attack": 6, "attacks": [club], list: [definition.name]})
    };
    let fight = json!({"abilities": [definition], "heroes": [someone("Ana")], "monsters": [someone("Hag")]});
    let Ok(Fight { opening, .. }) = Fight::read(&fight.to_string(), Options::default()) else { return };
    let stored = serde_json::from_str(&serde_json::to_string(&opening).unwrap()).unwrap();
    assert!(opening == stored);

    let mut table = AnyTable::new(stored, [7; 32]);
    let view = people::look(&table, &Viewer::Gm);
    let ids = [0, 1].map(|place| view["combatants"][place]["id"].clone());
    for _ in 0..4 {
        let (user, target) = (chance.pick(&ids), chance.pick(&ids));
        let command = match chance.below(5) {
            0 | 1 => json!({"type": verb, "by": user, "name": definition.name, "targets": [target]}),
            2 | 3 => json!({"type": "attack", "attacks": [{"attacker": user, "target": target}]}),
            _ => json!({"type": "next_turn"}),
        };
        send(&mut table, &Viewer::Gm, &command);
        for _ in 0..MOST_ANSWERS {
            let prompt = &people::look(&table, &Viewer::Gm)["prompts"][0];
            let Some(id) = prompt.get("id") else { break };
            let choice = Some(&prompt["choices"][0]["id"]).filter(|_| !chance.one_in(3));
            send(&mut table, &Viewer::Gm, &json!({"type": "answer", "prompt": id, "choice": choice}));
        }
    }
}

// Few changes of a byte leave an ability readable, so half of the changes are to its values.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut chance = Chance::new(seed.into());
    let changed = chance.one_in(2).then(|| changed(&data[..size], &mut chance));
    match changed.filter(|text| text.len() <= most) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
});

/// The ability in `bytes`, or else a built-in one, with a value changed or a part of another grafted on.
fn changed(bytes: &[u8], chance: &mut Chance) -> String {
    let built_in: Vec<_> = Edition::ALL.iter().flat_map(|edition| packs::all(*edition)).collect();
    let [first, donor] = [(); 2].map(|()| built_in[chance.below(built_in.len())]);
    let own = str::from_utf8(bytes).ok().and_then(|text| homebrew::read(text).ok());
    let ability = json!(own.as_ref().map_or(first, |definitions| &definitions[0]));
    let ability: Value = match chance.below(3) {
        0 => change_a_value(ability, chance),
        _ => graft(ability, &json!(donor), chance),
    };
    toml::to_string(&ability).ok().filter(|_| chance.one_in(2)).unwrap_or_else(|| ability.to_string())
}
