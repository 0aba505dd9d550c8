use super::*;

#[test]
fn a_veto_after_the_attack_landed_works_it_out_again() {
    let mut scene = Scene::plain();
    scene.defend("Gethin", &[5, 5]);
    scene.bite("Wren", 4);
    let taken = scene.spend("Gethin", "take_hit");
    scene.answer("Gethin", json!({ "choice": "pass" }));
    scene.refused("Gethin", json!({ "type": "veto", "revision": taken }), "only the GM");
    scene.refused(GM, json!({ "type": "veto", "revision": 1 }), "only a spend");
    scene.gm(json!({ "type": "veto", "revision": taken }));
    assert_eq!((scene.hp(["Gethin", "Wren"]), scene.readiness("Gethin")), ([20, 2], 3));
}

#[test]
fn a_seats_pass_means_the_same_when_it_is_worked_out_again() {
    let mut scene = Scene::plain();
    scene.defend("Gethin", &[5, 5]);
    scene.defend("Nesta", &[5, 5]);
    let bite = scene.bite("Wren", 4);
    scene.answer("Gethin", json!({ "choice": "pass" }));
    let attacks = json!([{ "attacker": "Hound 2", "target": "Wren", "dice": [5] }]);
    scene.gm(json!({ "type": "amend", "revision": 3, "command": { "type": "attack", "attacks": attacks } }));
    assert_eq!(scene.prompts()[0]["id"], bite);
    assert_eq!(scene.prompts()[0]["waiting_for"], json!([scene.who("Nesta")["id"]]));
}

#[test]
fn a_die_stays_with_its_attack_when_a_fix_takes_another_out() {
    let mut scene = Scene::plain();
    let attacks =
        [json!({ "attacker": "Hound 1", "target": "Wren" }), json!({ "attacker": "Hound 2", "target": "Gethin" })];
    scene.gm(json!({ "type": "attack", "attacks": attacks }));
    scene.gm(json!({ "type": "answer", "prompt": scene.prompts()[1]["id"], "dice": [7] }));
    scene.gm(json!({ "type": "amend", "revision": 1, "command": { "type": "attack", "attacks": [attacks[1]] } }));
    assert_eq!((scene.kinds().len(), &scene.prompts()[0]["rolled"]), (1, &json!(7)));
}

#[test]
fn reopening_gives_back_hp_readiness_and_effect_and_keeps_the_dice() {
    let mut scene = Scene::with(json!({ "hp": 3 }));
    scene.defend("Gethin", &[5, 5]);
    let bite = scene.announce(json!({ "attacker": "Hound 1", "target": "Gethin", "damage": "d8+3", "effect": "lame" }));
    let (before, landed) = (scene.who("Gethin"), scene.resolve(&bite));
    assert_eq!(scene.who("Gethin")["state"], "dying");
    scene.gm(json!({ "type": "reopen", "revision": landed }));
    assert_eq!((scene.who("Gethin"), &scene.prompts()[0]["id"]), (before, &bite));
    assert!(scene.prompts()[0]["rolled"].is_u64());
    scene.refused(GM, json!({ "type": "reopen", "revision": landed }), "not one of the last");
}

#[test]
fn reopening_does_not_undo_the_damage_that_came_after() {
    let mut scene = Scene::plain();
    let bite = scene.bite("Wren", 5);
    let landed = scene.resolve(&bite);
    scene.gm(json!({ "type": "damage", "target": "Wren", "amount": 3 }));
    scene.gm(json!({ "type": "reopen", "revision": landed }));
    assert_eq!(scene.hp(["Wren"]), [3]);
}

#[test]
fn the_recap_counts_a_reopened_attack_once() {
    let mut scene = Scene::plain();
    scene.defend("Gethin", &[5, 5]);
    let bite = scene.bite("Gethin", 7);
    let landed = scene.resolve(&bite);
    scene.gm(json!({ "type": "reopen", "revision": landed }));
    scene.spend("Gethin", "halve");
    scene.resolve(&bite);
    let recap = &scene.0.recap(false)[0];
    assert_eq!((recap.taken, recap.avoided, recap.faces.as_slice()), (4, 3, &[10][..]));
}

#[test]
fn an_export_edited_past_maximum_hp_can_still_reopen_an_attack() {
    let mut scene = Scene::plain();
    let bite = scene.bite("Gethin", 5);
    let landed = scene.resolve(&bite);
    let AnyTable::Stonetop(table) = &scene.0 else { panic!("this is Stonetop") };
    let edited = json!({ "stonetop": table.state() }).to_string().replace(r#""hp":15"#, r#""hp":99"#);
    let mut scene = Scene(AnyTable::new(serde_json::from_str(&edited).unwrap(), [7; 32]));
    assert_eq!(scene.hp(["Gethin"]), [99]);
    scene.gm(json!({ "type": "reopen", "revision": landed }));
    assert_eq!(scene.hp(["Gethin"]), [20]);
}

#[test]
fn a_veto_that_gives_back_the_last_readiness_leaves_every_attack_landed() {
    let mut scene = Scene::plain();
    scene.defend("Gethin", &[3, 3]);
    scene.bite("Nesta", 8);
    let halved = scene.spend("Gethin", "halve");
    scene.answer("Nesta", json!({ "choice": "pass" }));
    scene.bite("Nesta", 5);
    scene.answer("Nesta", json!({ "choice": "pass" }));
    scene.gm(json!({ "type": "veto", "revision": halved }));
    assert_eq!((scene.hp(["Nesta"]), scene.readiness("Gethin"), scene.kinds().len()), ([7], 1, 0));

    let AnyTable::Stonetop(table) = &scene.0 else { panic!("this is Stonetop") };
    scene.gm(json!({ "type": "amend", "revision": halved + 1, "command": table.command_at(halved + 1) }));
    assert_eq!((scene.hp(["Nesta"]), scene.kinds().len()), ([7], 0));
}

#[test]
fn damage_that_a_player_rolled_is_asked_again_when_it_lacks_a_die() {
    for answer in [json!({ "dice": [8] }), json!({ "total": 8 })] {
        let mut scene = Scene::plain();
        let bite = scene.announce(json!({ "attacker": "Hound 1", "target": "Gethin" }));
        scene.answer("Gethin", answer);
        scene.resolve(&bite);
        let attacks = json!([{ "attacker": "Hound 1", "target": "Gethin", "advantage": true }]);
        scene.gm(json!({ "type": "amend", "revision": 1, "command": { "type": "attack", "attacks": attacks } }));
        assert_eq!((scene.hp(["Gethin"]), &scene.prompts()[0]["id"]), ([20], &bite));
    }
}

#[test]
fn dice_that_came_with_an_attack_go_to_its_new_target() {
    for (key, value) in [("dice", json!([77])), ("roll", json!(true))] {
        let mut scene = Scene::plain();
        scene.announce(json!({ "attacker": "Hound 1", "target": "Gethin", "damage": "d10000", key: value }));
        let rolled = scene.prompts()[0]["rolled"].clone();
        let attacks = json!([{ "attacker": "Hound 1", "target": "Nesta", "damage": "d10000" }]);
        scene.gm(json!({ "type": "amend", "revision": 1, "command": { "type": "attack", "attacks": attacks } }));
        assert!(rolled.is_u64() && scene.prompts()[0]["rolled"] == rolled);
    }
}
