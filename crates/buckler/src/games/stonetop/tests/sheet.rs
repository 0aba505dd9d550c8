//! What a player keeps on their sheet.

use super::*;

fn roll(scene: &mut Scene, name: &str, dice: &[u32]) {
    scene.by("Gethin", json!({ "type": "move", "hero": "Gethin", "move": "other", "name": name, "dice": dice }));
}

fn counter(keys: Value) -> Value {
    let mut command = json!({ "type": "counter", "target": "Gethin" });
    command.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    command
}

#[test]
fn an_own_move_rolls_its_stat_says_its_words_and_holds_what_it_gives() {
    let hold = json!({ "name": "Focus", "strong_hit": 3, "weak_hit": 1, "spends": ["Spot a weakness"] });
    let own = json!({ "name": "Take Measure", "stat": "con", "weak_hit": "A glimpse", "hold": hold });
    let mut scene = Scene::with(json!({ "features": [own] }));
    scene.defend("Gethin", &[5, 5]);
    roll(&mut scene, "take measure", &[3, 3]);
    assert!(
        scene.log("Nesta").contains("7–9 to Take Measure") && scene.log("Nesta").contains("A glimpse · holds 1 Focus")
    );
    let spend = counter(json!({ "name": "focus", "change": -1, "note": "Spot a weakness" }));
    scene.by("Gethin", spend.clone());
    scene.refused("Gethin", spend, "not enough Focus");

    scene.gm(json!({ "type": "condition", "target": "Gethin", "add": "miserable" }));
    roll(&mut scene, "Take Measure", &[6, 2, 3]);
    assert_eq!((scene.figure("Gethin", "xp"), scene.readiness("Gethin")), (1, 3));
}

#[test]
fn a_thirteenth_move_that_changes_defend_is_only_data() {
    let option = json!({ "label": "Lash out", "effects": ["take_hit", "strike_back"] });
    let thorns = json!({ "name": "Thorn Hedge", "defend": { "readiness": 2, "strike_die": 6 }, "option": option });
    let shout = json!({ "name": "Shout", "option": { "label": "Raise the alarm" } });
    let mut scene = Scene::with(json!({ "features": [thorns, shout] }));
    scene.defend("Gethin", &[3, 3]);
    let bite = scene.bite("Wren", 5);
    scene.by("Gethin", json!({ "type": "spend", "hero": "Gethin", "option": "thorn-hedge", "dice": [9, 2, 4] }));
    scene.spend("Gethin", "Shout");
    scene.refused("Gethin", json!({ "type": "spend", "hero": "Gethin", "option": "Shout" }), "counts once");
    scene.by("Gethin", json!({ "type": "edit", "target": "Gethin", "forget": "Thorn Hedge" }));
    scene.resolve(&bite);
    assert_eq!((scene.hp(["Gethin", "Wren", "Hound 1"]), scene.readiness("Gethin")), ([15, 6, 4], 1));
}

#[test]
fn an_unknown_move_is_a_reminder_until_it_is_written_out_or_renamed() {
    let mut scene = Scene::with(json!({ "features": ["Gardian", "A Mighty Rampart", "Bulwark", "bulwark"] }));
    assert_eq!(scene.who("Gethin")["features"], json!(["Gardian", "mighty-rampart", "bulwark"]));
    let rename = |to| json!({ "type": "edit", "target": "Gethin", "forget": "Gardian", "learn": { "name": to } });
    scene.refused("Gethin", rename("Bulwark"), "another move called Bulwark");
    scene.by("Gethin", rename("Guardian"));
    scene.defend("Gethin", &[1, 1]);
    assert_eq!((scene.readiness("Gethin"), &scene.who("Gethin")["features"][0]), (1, &json!("guardian")));
}

#[test]
fn counters_keep_within_their_limits_and_outlast_the_scene() {
    let mut scene = Scene::with(json!({ "level": 2, "counters": [{ "name": "Supplies", "max": 4 }] }));
    scene.by("Gethin", counter(json!({ "name": "Supplies", "change": 3 })));
    scene.by("Gethin", counter(json!({ "name": "Arrows", "change": 2 })));
    scene.by("Gethin", counter(json!({ "name": "Oil", "change": 1 })));
    scene.by("Gethin", counter(json!({ "name": "oil", "remove": true })));
    scene.refused("Nesta", counter(json!({ "name": "Arrows", "change": -1 })), "for Gethin to do");
    scene.gm(json!({ "type": "new_scene", "recover": true }));
    let kept = json!([{ "name": "Supplies", "value": 4, "max": 4 }, { "name": "Arrows", "value": 2, "max": null }]);
    assert_eq!((&scene.who("Gethin")["counters"], scene.figure("Gethin", "level")), (&kept, 2));
}

#[test]
fn a_heros_notes_are_for_their_player_and_the_gm() {
    let mut scene = Scene::plain();
    scene.by(
        "Gethin",
        json!({ "type": "edit", "target": "Gethin", "sheet": { "notes": "Owes the miller\r\n\nA goat" } }),
    );
    assert_eq!(scene.view("Gethin")["combatants"][0]["notes"], json!(["Owes the miller", "", "A goat"]));
    assert!(!scene.view("Nesta").to_string().contains("miller"));
    let long = json!({ "type": "edit", "target": "Gethin", "sheet": { "notes": "x".repeat(6001) } });
    scene.refused("Gethin", long, "6,000 characters");
}

#[test]
fn a_player_recruits_a_follower_and_marks_them_out_or_dead() {
    let mut scene = Scene::plain();
    scene.by("Gethin", json!({ "type": "recruit", "hero": "Gethin", "follower": { "name": "Pip", "hp": 6 } }));
    scene.by("Gethin", json!({ "type": "defend", "hero": "Pip", "dice": [5, 5] }));
    assert_eq!(["Gethin", "Nesta"].map(|seat| scene.view(seat)["log"][0]["mine"].clone()), [true, false]);
    for (state, hp) in [("stable", 6), ("dead", 0), ("up", 1)] {
        scene.by("Gethin", json!({ "type": "edit", "target": "Pip", "state": state }));
        assert_eq!((&scene.who("Pip")["state"], scene.hp(["Pip"]), scene.readiness("Pip")), (&json!(state), [hp], 0));
    }
    scene.refused("Nesta", json!({ "type": "remove", "target": "Pip" }), "only the GM");
    scene.refused("Gethin", json!({ "type": "edit", "target": "Gethin", "state": "up" }), "only the GM");
    scene.by("Gethin", json!({ "type": "remove", "target": "Pip" }));
    assert_eq!(scene.find("Pip"), None);
}

#[test]
fn a_monster_with_a_long_move_can_be_edited_and_its_like_still_share_a_card() {
    let mut scene = Scene::plain();
    let long = "Howl ".repeat(100);
    scene.gm(json!({ "type": "add", "monsters": [{ "text": format!("Wolf\nHP 6\n- {long}"), "count": 3 }] }));
    scene.gm(
        json!({ "type": "edit", "target": "Wolf 2", "sheet": { "name": "Wolf 2", "armor": 1, "moves": [long, ""] } }),
    );
    let names: Vec<_> = scene.state().kinds_of_monster().iter().map(|kind| (kind.name.clone(), kind.armor)).collect();
    assert_eq!(names, [("Hound".into(), 1), ("Wolf".into(), 0), ("Wolf".into(), 1)]);
}
