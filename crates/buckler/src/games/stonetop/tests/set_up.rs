use super::*;

fn fault(fight: &str) -> String {
    Fight::read(&format!("game = 'stonetop'\n{fight}"), Options::default()).unwrap_err().message
}

#[test]
fn a_bad_fight_file_names_the_fault_and_the_mend() {
    let hero = "[[heroes]]\nname = 'Ana'\n";
    for (rest, words) in [
        ("hp = 0", "from 1 to 1,000,000"),
        ("hp = 5\narmour = 1", "did you mean `armor`"),
        ("hp = 5\nstats = { con = 14 }", "from -3 to 5"),
        ("hp = 5\nfeatures = [{ name = 'Ward', stats = 'wis' }]", "did you mean `stat`"),
        ("hp = 5\nfeatures = [{ stat = 'wis' }]", "give the move a name"),
        ("hp = 5\ndamage = 'sword'", "Ana: its damage has no dice"),
        ("hp = 5\n[[heroes]]\nname = 'ana'\nhp = 5", "that name already"),
        ("hp = 5\n[[allies]]\nname = 'Bo'\nhp = 5\nleader = 'Anna'", "did you mean \"Ana\""),
        ("hp = 5\n[[monsters]]\nname = 'Rat'\nhp = 1\ncount = 500", "at most 500"),
        ("", "Ana: give the `hp`"),
    ] {
        let message = fault(&format!("{hero}{rest}"));
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn pasted_monsters_join_and_are_numbered_after_their_like() {
    let mut scene = Scene::plain();
    let text = "Hound\nHP 9; Armor 1\nDamage bite d8\n\nToad\nHP 4\nDamage tongue d4 (reach) or bite d6";
    scene.gm(json!({ "type": "add", "monsters": [{ "text": text }] }));
    assert_eq!(scene.hp(["Hound 3", "Toad"]), [9, 4]);
    scene.announce(json!({ "attacker": "Toad", "target": "Wren", "action": "Bite" }));
    assert_eq!(scene.prompts()[0]["title"], "Toad’s bite");
}

#[test]
fn an_edit_keeps_wounds_and_a_new_scene_clears_the_monsters() {
    let mut scene = Scene::plain();
    scene.gm(json!({ "type": "damage", "target": "Nesta", "amount": 7, "armor": true }));
    scene.by("Nesta", json!({ "type": "edit", "target": "Nesta", "sheet": { "hp": 18 } }));
    scene.bite("Nesta", 4);
    scene.gm(json!({ "type": "new_scene" }));
    assert_eq!((scene.hp(["Nesta"]), scene.find("Hound 1"), scene.kinds().len()), ([13], None, 0));
    scene.gm(json!({ "type": "new_scene", "recover": true }));
    assert_eq!(scene.hp(["Nesta"]), [18]);
}

#[test]
fn each_game_refuses_the_others_commands_by_name() {
    let fifth = AnyTable::new(Fight::read("", Options::default()).unwrap().opening, [7; 32]);
    let refusal = fifth.decide(&Viewer::Gm, &json!({ "type": "defend", "hero": "c1" })).unwrap_err();
    assert!(refusal.to_string().contains("`defend` is a Stonetop command"), "{refusal}");
    Scene::plain().refused(GM, json!({ "type": "saving_attack" }), "`saving_attack` is a 5e command");
}

#[test]
fn words_and_numbers_past_their_limits_are_refused() {
    let mut scene = Scene::plain();
    let long = "x".repeat(301);
    scene.refused(GM, json!({ "type": "narrate", "hero": "Gethin", "note": long }), "limit is 300");
    scene.refused(GM, json!({ "type": "damage", "target": "Wren", "amount": 1_000_001 }), "from 0 to 1,000,000");
    scene.refused(GM, json!({ "type": "heal", "target": "Wren", "amount": "-3" }), "from 0 to 1,000,000");
    scene.refused(GM, json!({ "type": "defend", "hero": "Gethin", "dice": [7, 1] }), "no face 7");
    let hazards = vec![json!({ "at": "the door", "damage": "d6" }); 101];
    scene.refused(GM, json!({ "type": "attack", "attacks": hazards }), "100 prompts");
}
