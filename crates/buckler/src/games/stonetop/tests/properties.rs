//! Random nights at the table.

use buckler_rules::stonetop::{Effect, Feature, Spend};
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

const FRIENDS: [&str; 4] = ["Gethin", "Nesta", "Gethin", "The crew"];

/// A command made of three random numbers, which fits the table often enough to get somewhere.
fn command(scene: &Scene, [kind, who, pick]: [usize; 3]) -> Value {
    let (hero, foe) = (FRIENDS[who % 4], ["Hound 1", "Hound 2"][pick % 2]);
    let view = scene.view(GM);
    let one_of = |list: &Value| list[pick % list.as_array().unwrap().len().max(1)].clone();
    let prompt = one_of(&view["prompts"]);
    let spends: Vec<_> = Spend::all().take(4).chain(Spend::all()).collect();
    match kind % 20 {
        0..=2 => json!({ "type": "defend", "hero": hero, "reactive": pick % 3 == 0, "advantage": true }),
        3..=5 => json!({ "type": "attack", "attacks": [{ "attacker": foe, "target": hero, "roll": pick % 3 > 0 }] }),
        6..=12 => {
            json!({ "type": "spend", "hero": hero, "option": spends[pick % spends.len()], "prompt": prompt["id"] })
        }
        13 => {
            json!({ "type": "answer", "prompt": prompt["id"], "choice": one_of(&json!([null, prompt["choices"][0]])) })
        }
        14 => json!({ "type": "answer", "prompt": prompt["id"], "choice": "pass", "hero": hero }),
        15 => json!({ "type": "move", "hero": hero, "move": "clash", "target": foe, "defensive": pick % 3 > 0 }),
        16 => json!({ "type": "veto", "revision": one_of(&view["log"])["revision"] }),
        17 => json!({ "type": "reopen", "revision": one_of(&view["landed"]) }),
        18 => json!({ "type": "resolve", "prompt": prompt["id"] }),
        _ => json!({ "type": "heal", "target": hero, "amount": "d8" }),
    }
}

fn check_spend(before: &Stonetop, after: &Stonetop) {
    let spendables = |scene: &Stonetop| scene.combatants.iter().map(|who| scene.spendable(who)).collect::<Vec<_>>();
    let paid = spendables(before).into_iter().zip(spendables(after)).map(|(was, is)| i64::from(was) - i64::from(is));
    assert!(paid.clone().all(|paid| paid >= 0) && paid.sum::<i64>() <= 1, "a spend costs 1 at most, and gives none");
    for ((_, was), (_, is)) in before.threats().zip(after.threats()) {
        if let Some(spend) = is.spends.get(was.spends.len()) {
            assert!(before.spendable(before.combatants.get(&spend.by).unwrap()) > 0, "spent from nothing");
        }
        for damage in 0..12 {
            let before_armor =
                |scene: &Stonetop, threat| scene.loss(threat, damage).map_or(0, |loss| loss.before_armor);
            assert!(before_armor(after, is) <= before_armor(before, was));
        }
    }
}

fn check_options_count_once(scene: &Stonetop) {
    for threat in scene.threats().map(|(_, threat)| threat).chain(scene.landed.iter().map(|landed| &landed.threat)) {
        let mut bought = std::collections::HashSet::new();
        for spend in &threat.spends {
            for effect in spend.option().effects.iter() {
                let among_all = matches!(effect, Effect::Halve | Effect::TakeHit);
                assert!(bought.insert((effect, (!among_all).then_some(&spend.by))), "{threat:?}");
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn any_night_keeps_the_rules_and_undoes_exactly(night in prop::collection::vec([0..20_usize, 0..4, 0..840], 50)) {
        let mut scene = Scene::with(json!({ "features": Feature::ALL, "shield": true, "armor": 1 }));
        scene.gm(json!({ "type": "add", "allies": [{ "name": "The crew", "hp": 6, "damage": "d6" }] }));
        scene.defend("Gethin", &[5, 5]);
        let mut states = vec![scene.state().clone()];
        for numbers in night {
            let command = command(&scene, numbers);
            let is_accepted = scene.send(GM, command.clone()).is_ok();
            let (before, after) = (states.last().unwrap(), scene.state().clone());
            if !is_accepted {
                prop_assert_eq!(before, &after);
                continue;
            }
            if command["type"] == "spend" {
                check_spend(before, &after);
            }
            check_options_count_once(&after);
            // Readiness is unsigned, so below 0 would be far above the most that a roll can hold.
            prop_assert!(after.combatants.iter().all(|who| who.defending.readiness <= 5 && who.hp <= who.block.hp));
            states.push(after);
        }
        prop_assert!(states.len() > 5, "too few commands were accepted to show anything");
        for earlier in states.iter().rev().skip(1) {
            scene.gm(json!({ "type": "undo" }));
            prop_assert_eq!(scene.state(), earlier);
        }
    }
}
