//! Reopening, vetoing and fixing give the scene that playing rightly would have.

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

fn reopen(scene: &mut Scene, landed: u64) {
    scene.gm(json!({ "type": "reopen", "revision": landed }));
}

/// Nesta drops to a bite, and comes back from Death's Door.
fn back_from_the_door() -> (Scene, Value, u64) {
    let mut scene = Scene::plain();
    let bite = scene.announce(json!({ "attacker": "Hound 1", "target": "Nesta", "damage": "18" }));
    let landed = scene.resolve(&bite);
    scene.by("Nesta", json!({ "type": "move", "hero": "Nesta", "move": "deaths_door", "dice": [6, 6] }));
    (scene, bite, landed)
}

#[test]
fn healing_that_came_after_a_reopened_blow_still_comes_after_it() {
    let mut scene = Scene::plain();
    let bite = scene.bite("Gethin", 6);
    let landed = scene.resolve(&bite);
    scene.gm(json!({ "type": "heal", "target": "Gethin", "amount": 5 }));
    reopen(&mut scene, landed);
    assert_eq!(scene.hp(["Gethin"]), [20]);
    scene.answer("Gethin", json!({ "choice": "pass" }));
    assert_eq!(scene.hp(["Gethin"]), [19]);
}

#[test]
fn a_roll_at_deaths_door_stands_if_the_reopened_blow_lands_as_it_did() {
    let (mut scene, bite, landed) = back_from_the_door();
    reopen(&mut scene, landed);
    assert_eq!(scene.hp(["Nesta"]), [16]);
    scene.leap([1, 1]);
    scene.resolve(&bite);
    assert_eq!((scene.hp(["Nesta"]), &scene.who("Nesta")["state"]), ([1], &json!("up")));
}

#[test]
fn a_rescue_is_the_newest_word_on_the_wards_phone() {
    let (mut scene, bite, landed) = back_from_the_door();
    reopen(&mut scene, landed);
    scene.leap([3, 3]);
    scene.spend("Gethin", "take_hit");
    scene.resolve(&bite);
    assert_eq!(scene.hp(["Gethin", "Nesta"]), [2, 16]);
    let log = scene.view("Nesta")["log"].clone();
    let hers = log.as_array().unwrap().iter().find(|line| line["mine"] == true).unwrap();
    assert_eq!(hers["text"], "Gethin takes the hit for Nesta");
    assert!(scene.view(GM)["corrections"][0]["detail"].as_str().unwrap().contains("“Nesta rolls 10+"));
}

#[test]
fn one_who_defended_after_the_landing_has_a_say_in_the_reopened_blow() {
    let mut scene = Scene::plain();
    let bite = scene.bite("Nesta", 8);
    let landed = scene.resolve(&bite);
    scene.defend("Gethin", &[5, 5]);
    scene.gm(json!({ "type": "heal", "target": "Nesta", "amount": 1 }));
    reopen(&mut scene, landed);
    scene.answer("Nesta", json!({ "choice": "pass" }));
    scene.spend("Gethin", "halve");
    scene.answer("Gethin", json!({ "choice": "pass" }));
    assert_eq!((scene.hp(["Nesta"]), scene.readiness("Gethin"), scene.kinds().len()), ([15], 2, 0));
}

#[test]
fn of_two_blows_that_land_together_either_is_reopened_and_the_others_effect_stays() {
    let mut scene = Scene::plain();
    scene.defend("Gethin", &[5, 5]);
    let bites = [3, 4].map(|face| {
        let bite =
            scene.announce(json!({ "attacker": "Hound 1", "target": "Nesta", "dice": [face], "effect": "lame" }));
        scene.by("Nesta", json!({ "type": "resolve", "prompt": bite }));
        bite
    });
    let landed = scene.by("Gethin", json!({ "type": "stand_down", "hero": "Gethin" }));
    scene.gm(json!({ "type": "reopen", "revision": landed, "prompt": bites[0] }));
    assert_eq!((scene.hp(["Nesta"]), &scene.who("Nesta")["conditions"]), ([14], &json!(["lame"])));
}

#[test]
fn a_veto_tells_the_ward_what_now_befalls_them() {
    let mut scene = Scene::plain();
    scene.defend("Gethin", &[5, 5]);
    let bite = scene.bite("Nesta", 7);
    let taken = scene.spend("Gethin", "take_hit");
    scene.resolve(&bite);
    scene.gm(json!({ "type": "veto", "revision": taken }));
    let newest = &scene.view("Nesta")["log"][0];
    assert_eq!((&newest["text"], &newest["mine"]), (&json!("Nesta loses 5 HP"), &json!(true)));
}

#[test]
fn a_field_that_an_edit_left_alone_does_not_overrule_a_fix() {
    let mut scene = Scene::plain();
    let missed = scene.gm(json!({ "type": "move", "hero": "Gethin", "move": "persuade", "dice": [1, 1] }));
    scene.defend("Gethin", &[5, 5]);
    let spent = scene.spend("Gethin", "draw_attention");
    scene.gm(json!({ "type": "edit", "target": "Gethin", "sheet": { "armor": 3, "hp": 20 }, "xp": 1, "readiness": 2 }));
    scene.gm(json!({ "type": "veto", "revision": spent }));
    scene.gm(json!({ "type": "strike_out", "revision": missed }));
    assert_eq!(["readiness", "xp", "armor"].map(|key| scene.figure("Gethin", key)), [3, 0, 3]);
}

/// Something that can happen after a blow, whatever came of it.
fn aftermath(scene: &mut Scene, [kind, who, amount]: [usize; 3]) {
    let who = ["Gethin", "Nesta"][who];
    match kind {
        0 => scene.gm(json!({ "type": "heal", "target": who, "amount": amount })),
        1 => scene.gm(json!({ "type": "damage", "target": who, "amount": amount })),
        2 => scene.gm(json!({ "type": "condition", "target": who, "remove": "lame" })),
        _ => {
            let bite = scene.announce(json!({ "target": who, "damage": amount.to_string(), "effect": "lame" }));
            scene.resolve(&bite)
        }
    };
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn a_reopened_blow_ends_as_if_it_had_been_answered_in_time(
        damage in 1..24_u32,
        options in prop::sample::subsequence(vec!["halve", "take_hit"], 0..=2),
        later in prop::collection::vec([0..4_usize, 0..2, 1..12], 0..6),
    ) {
        // He must still be on his feet when the blow is reopened.
        let [mut in_time, mut late] = [(); 2].map(|()| Scene::with(json!({ "hp": 90 })));
        let blow = json!({ "attacker": "Hound 1", "target": "Nesta", "damage": damage.to_string(), "effect": "lame" });
        let answer = |scene: &mut Scene, bite: &Value| {
            scene.leap([5, 5]);
            for option in &options {
                scene.spend("Gethin", option);
            }
            scene.resolve(bite);
        };
        let bite = in_time.announce(blow.clone());
        answer(&mut in_time, &bite);
        later.iter().for_each(|next| aftermath(&mut in_time, *next));

        let bite = late.announce(blow);
        let landed = late.resolve(&bite);
        later.iter().for_each(|next| aftermath(&mut late, *next));
        reopen(&mut late, landed);
        answer(&mut late, &bite);
        prop_assert_eq!(&late.view(GM)["combatants"], &in_time.view(GM)["combatants"]);
    }
}
