use super::*;

fn with_lurker() -> Scene {
    let mut scene = Scene::plain();
    let lurker = json!({ "name": "Zzyzx", "hp": 98761, "armor": 77, "damage": "d6", "hidden": true });
    scene.gm(json!({ "type": "add", "monsters": [lurker] }));
    scene
}

#[test]
fn nothing_done_to_a_hidden_monster_changes_a_seats_view() {
    let mut scene = with_lurker();
    scene.gm(json!({ "type": "damage", "target": "Zzyzx", "amount": 3 }));
    scene.gm(json!({ "type": "heal", "target": "Zzyzx", "amount": 1 }));
    scene.gm(json!({ "type": "condition", "target": "Zzyzx", "add": "asleep" }));
    scene.gm(json!({ "type": "edit", "target": "Hound 1", "sheet": { "armor": 3 } }));
    scene.gm(json!({ "type": "remove", "target": "Zzyzx" }));
    assert_eq!(scene.view("Gethin"), Scene::plain().view("Gethin"));
}

#[test]
fn a_hidden_attacker_is_something_unseen_even_when_struck() {
    let mut scene = with_lurker();
    let id = scene.who("Zzyzx")["id"].as_str().unwrap().to_owned();
    scene.defend("Gethin", &[5, 5]);
    let lash = scene.announce(json!({ "attacker": "Zzyzx", "target": "Gethin" }));
    scene.refused("Gethin", json!({ "type": "move", "hero": "Gethin", "move": "clash", "target": id }), "no one at");
    scene.by("Gethin", json!({ "type": "spend", "hero": "Gethin", "option": "strike_back" }));
    let in_the_air = scene.view("Gethin").to_string();
    scene.resolve(&lash);
    for view in [in_the_air, scene.view("Gethin").to_string()] {
        assert!(view.contains("Something unseen"));
        assert!(["Zzyzx", &id, "98761", "77 armor"].iter().all(|secret| !view.contains(secret)), "{view}");
    }
}

#[test]
fn a_seat_learns_neither_the_hp_nor_the_armor_of_a_foe() {
    let seen = |hp: u32, armor: u32| {
        let mut scene = Scene::plain();
        scene.gm(json!({ "type": "edit", "target": "Hound 1", "sheet": { "hp": hp, "armor": armor } }));
        let blow = json!({ "attacker": "Gethin", "target": "Hound 1", "dice": [6] });
        scene.by("Gethin", json!({ "type": "attack", "attacks": [blow] }));
        scene.gm(json!({ "type": "damage", "target": "Hound 1", "amount": 4, "armor": true }));
        scene.gm(json!({ "type": "heal", "target": "Hound 1", "amount": 50 }));
        scene.view("Gethin")
    };
    assert_eq!(seen(40, 0), seen(90, 5));
}

#[test]
fn a_seat_can_neither_threaten_nor_set_the_scene() {
    let mut scene = Scene::plain();
    for command in [
        json!({ "type": "attack", "attacks": [{ "attacker": "Gethin", "target": "Nesta" }] }),
        json!({ "type": "attack", "attacks": [{ "attacker": "Hound 1", "target": "Hound 2" }] }),
        json!({ "type": "damage", "target": "Hound 1", "amount": 5 }),
        json!({ "type": "edit", "target": "Gethin", "readiness": 5 }),
        json!({ "type": "defend", "hero": "Wren" }),
        json!({ "type": "remove", "target": "Gethin" }),
        json!({ "type": "end_threat" }),
        json!({ "type": "new_scene" }),
    ] {
        scene.refused("Gethin", command, "only the GM");
    }
}

#[test]
fn a_hidden_monster_is_no_ward() {
    let mut scene = Scene::plain();
    scene.gm(json!({ "type": "add", "monsters": [{ "name": "Wight", "hp": 9, "hidden": true }] }));
    scene.refused(GM, json!({ "type": "defend", "hero": "Gethin", "ward": "Wight" }), "reveal it first");
}

#[test]
fn a_player_can_press_a_clash_with_a_hidden_foe() {
    let mut scene = with_lurker();
    scene.gm(json!({ "type": "move", "hero": "Gethin", "move": "clash", "target": "Zzyzx", "dice": [6, 6] }));
    scene.answer("Gethin", json!({ "choice": "press" }));
    assert_eq!(scene.kinds(), ["damage", "incoming"]);
    assert!(!scene.view("Gethin").to_string().contains("Zzyzx"));
}

#[test]
fn an_unseen_attacker_does_not_lend_its_tags_to_its_dice() {
    let mut scene = Scene::plain();
    let wight = json!({ "text": "Wight\nSolitary, undead, hoarder\nHP 9\nDamage d8", "hidden": true });
    scene.gm(json!({ "type": "add", "monsters": [wight] }));
    scene.announce(json!({ "attacker": "Wight", "target": "Gethin" }));
    assert!(!scene.view("Gethin").to_string().contains("undead"));
}

#[test]
fn recruiting_a_namesake_tells_nothing_of_a_hidden_monster() {
    let [with, without] = [with_lurker(), Scene::plain()].map(|mut scene| {
        scene.by("Gethin", json!({ "type": "recruit", "hero": "Gethin", "follower": { "name": "Zzyzx", "hp": 3 } }));
        scene.view("Gethin")
    });
    assert_eq!(with, without);
}
