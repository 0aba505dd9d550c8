use super::*;

fn clash(scene: &mut Scene, dice: [u32; 2]) {
    scene.by("Gethin", json!({ "type": "move", "hero": "Gethin", "move": "clash", "target": "Hound 1", "dice": dice }));
}

#[test]
fn a_weak_clash_trades_blows() {
    let mut scene = Scene::plain();
    clash(&mut scene, [3, 3]);
    assert_eq!(scene.kinds(), ["damage", "incoming"]);
    scene.answer("Gethin", json!({ "total": 10 }));
    scene.answer("Gethin", json!({ "dice": [4] }));
    scene.answer("Gethin", json!({ "choice": "pass" }));
    assert_eq!((scene.hp(["Gethin", "Hound 1"]), &scene.who("Hound 1")["state"]), ([16, 0], &json!("dead")));
}

#[test]
fn a_strong_clash_avoids_the_attack_or_adds_a_d6_and_suffers_it() {
    for (choice, dice, left, hp) in [("avoid", json!([3]), 0, 7), ("press", json!([3, 4]), 1, 3)] {
        let mut scene = Scene::plain();
        clash(&mut scene, [5, 4]);
        scene.answer("Gethin", json!({ "choice": choice }));
        scene.answer("Gethin", json!({ "dice": dice }));
        assert_eq!((scene.kinds().len(), scene.hp(["Hound 1"])), (left, [hp]));
    }
}

#[test]
fn aid_waits_for_the_gm_and_cancels_a_debility_once() {
    let mut scene = Scene::plain();
    scene.gm(json!({ "type": "condition", "target": "Gethin", "add": "Miserable" }));
    scene.by("Nesta", json!({ "type": "move", "hero": "Nesta", "move": "aid", "target": "Gethin", "granted": true }));
    let ask = scene.prompts()[0]["id"].clone();
    scene.refused("Gethin", json!({ "type": "answer", "prompt": ask, "choice": "grant" }), "only the GM");
    scene.answer(GM, json!({ "choice": "grant" }));
    scene.defend("Gethin", &[3, 3]);
    scene.defend("Gethin", &[6, 4, 4]);
    assert_eq!(scene.readiness("Gethin"), 1);
}

#[test]
fn defy_danger_takes_any_stat_and_a_follower_takes_its_tags() {
    let mut scene = Scene::plain();
    scene.refused(GM, json!({ "type": "move", "hero": "Gethin", "move": "defy_danger" }), "needs a stat");
    scene.gm(json!({ "type": "move", "hero": "Gethin", "move": "defy danger", "stat": "con", "dice": [3, 3] }));
    assert!(scene.log(GM).contains("succeeds at a cost"));
    scene.gm(json!({ "type": "edit", "target": "Wren", "sheet": { "tags": ["Exceptional"] } }));
    scene.gm(json!({ "type": "defend", "hero": "Wren", "fitting_tag": true, "dice": [4, 4] }));
    assert_eq!(scene.readiness("Wren"), 3);
}

#[test]
fn deaths_door_has_three_ways_out() {
    for (dice, state, hp) in [([5, 5], "up", 1), ([4, 5], "stable", 0), ([3, 3], "dying", 0)] {
        let mut scene = Scene::plain();
        let door = json!({ "type": "move", "hero": "Gethin", "move": "deaths_door", "dice": dice });
        scene.refused("Gethin", door.clone(), "not dying");
        scene.gm(json!({ "type": "damage", "target": "Gethin", "amount": 25 }));
        scene.by("Gethin", door.clone());
        assert_eq!((&scene.who("Gethin")["state"], scene.hp(["Gethin"])), (&json!(state), [hp]));
        if state == "dying" {
            scene.refused("Gethin", door, "last choice");
            scene.answer("Gethin", json!({ "choice": "go" }));
            assert_eq!(scene.who("Gethin")["state"], "dead");
        }
    }
}

#[test]
fn several_attackers_are_one_roll_of_the_best_with_their_tags_pooled() {
    let mut scene = Scene::plain();
    let adder = json!({ "name": "Adder", "hp": 3, "damage": "fangs d4 (1 piercing)" });
    scene.gm(json!({ "type": "add", "monsters": [adder] }));
    let at = |attacker, target| json!({ "attacker": attacker, "target": target });
    let attacks = [at("Adder", "Nesta"), at("Hound 1", "Nesta"), at("Hound 2", "Wren"), at("Hound 2", "Nesta")];
    scene.gm(json!({ "type": "attack", "attacks": attacks }));
    assert_eq!((scene.kinds().len(), &scene.prompts()[0]["damage"]["notation"]), (2, &json!("d8+2")));
    scene.answer("Nesta", json!({ "dice": [4] }));
    scene.answer("Nesta", json!({ "choice": "pass" }));
    assert_eq!(scene.hp(["Nesta"]), [11]);
}

#[test]
fn a_nonlethal_attack_leaves_no_one_dying() {
    let mut scene = Scene::plain();
    let cudgel = scene.announce(json!({ "target": "Nesta", "damage": "30", "nonlethal": true }));
    scene.resolve(&cudgel);
    assert_eq!(scene.who("Nesta")["state"], "stable");
}

#[test]
fn a_move_against_an_attack_in_the_air_settles_that_attack() {
    let mut scene = Scene::plain();
    let clash = |dice| json!({ "type": "move", "hero": "Gethin", "move": "clash", "target": "Hound 1", "dice": dice });
    let bite = scene.bite("Gethin", 5);
    scene.gm(clash([4, 3]));
    assert_eq!(scene.kinds(), ["incoming", "damage"]);
    scene.gm(json!({ "type": "undo" }));

    let defy = |dice| json!({ "type": "move", "hero": "Gethin", "move": "defy_danger", "stat": "str", "prompt": bite, "dice": dice });
    scene.gm(defy([1, 2]));
    assert_eq!(scene.kinds(), ["incoming"]);
    scene.gm(defy([6, 6]));
    assert!(scene.kinds().is_empty());

    scene.bite("Gethin", 5);
    scene.gm(clash([6, 6]));
    scene.gm(json!({ "type": "answer", "prompt": scene.prompts()[1]["id"], "choice": "avoid" }));
    assert_eq!(scene.kinds(), ["damage"]);
}
