//! One attack, from its announcement to its landing.

use super::*;

fn sweep(scene: &mut Scene) -> [Value; 2] {
    let at = |target| json!({ "attacker": "Hound 1", "target": target, "dice": [6] });
    scene.gm(json!({ "type": "attack", "attacks": [at("Wren"), at("Nesta")] }));
    [0, 1].map(|place| scene.prompts()[place]["id"].clone())
}

fn spend(option: &str, prompt: &Value) -> Value {
    json!({ "type": "spend", "hero": "Gethin", "option": option, "prompt": prompt })
}

fn land_all(scene: &mut Scene) {
    for prompt in scene.prompts() {
        scene.resolve(&prompt["id"]);
    }
}

#[test]
fn the_gm_says_what_becomes_of_an_attack_whose_attention_is_drawn() {
    for (choice, left) in [("breaks_off", [20, 6, 16]), ("turns", [14, 6, 16]), ("goes_on", [20, 0, 12])] {
        let mut scene = Scene::plain();
        sweep(&mut scene);
        scene.leap([3, 3]);
        scene.by("Gethin", json!({ "type": "spend", "hero": "Gethin", "option": "draw_attention" }));
        let answer = json!({ "type": "answer", "prompt": scene.prompts()[2]["id"], "choice": choice });
        scene.refused("Gethin", answer.clone(), "only the GM");
        scene.gm(answer);
        land_all(&mut scene);
        assert_eq!(scene.hp(["Gethin", "Wren", "Nesta"]), left, "{choice}");
    }
}

#[test]
fn a_drawn_attack_waits_for_the_gm_whose_landing_it_means_that_it_goes_on() {
    let mut scene = Scene::plain();
    let bite = scene.bite("Wren", 4);
    scene.leap([3, 3]);
    scene.spend("Gethin", "draw_attention");
    scene.answer("Gethin", json!({ "choice": "pass" }));
    assert_eq!(scene.kinds(), ["incoming", "drawn"]);
    scene.resolve(&bite);
    assert_eq!((scene.hp(["Wren"]), scene.kinds().len()), ([2], 0));
}

#[test]
fn each_option_counts_once_in_a_sweep_even_after_part_of_it_has_landed() {
    let mut scene = Scene::plain();
    scene.defend("Gethin", &[5, 5]);
    scene.defend("Nesta", &[5, 5]);
    let [at_wren, at_nesta] = sweep(&mut scene);
    scene.by("Gethin", spend("halve", &at_wren));
    scene.by("Gethin", spend("strike_back", &at_wren));
    scene.resolve(&at_wren);
    for option in ["halve", "strike_back"] {
        scene.refused("Gethin", spend(option, &at_nesta), "each option counts once");
    }
    scene.spend("Nesta", "halve");
    scene.resolve(&at_nesta);
    assert_eq!(scene.hp(["Wren", "Nesta"]), [3, 15]);
}

#[test]
fn a_later_command_joins_a_swing_only_by_its_name() {
    for (second, also_at) in [("the lunge", json!(["Wren"])), ("another", json!([])), ("", json!([]))] {
        let mut scene = Scene::plain();
        scene.announce(json!({ "attacker": "Hound 1", "target": "Wren", "swing": "the lunge" }));
        scene.announce(json!({ "attacker": "Hound 1", "target": "Nesta", "swing": second }));
        assert_eq!(scene.prompts()[1]["also_at"], also_at);
    }
}

#[test]
fn a_failed_leap_is_not_tried_again_against_any_part_of_the_attack() {
    let mut scene = Scene::plain();
    sweep(&mut scene);
    scene.leap([1, 1]);
    for (ward, reactive) in [("Wren", true), ("Nesta", true), ("the door", true), ("Wren", false)] {
        let again = json!({ "type": "defend", "hero": "Gethin", "ward": ward, "reactive": reactive });
        scene.refused("Gethin", again, "no second try");
    }
    scene.bite("Wren", 2);
    scene.leap([5, 5]);
    assert_eq!((scene.readiness("Gethin"), scene.figure("Gethin", "xp")), (3, 1));
}

#[test]
fn defy_danger_answers_the_attack_in_the_air_unless_it_is_about_something_else() {
    for (by, other_danger, left) in [("Gethin", false, 0), (GM, false, 0), ("Gethin", true, 1)] {
        let mut scene = Scene::plain();
        scene.defend("Gethin", &[5, 5]);
        scene.bite("Gethin", 5);
        let keys = json!({ "type": "move", "hero": "Gethin", "move": "defy_danger", "stat": "str", "other_danger": other_danger, "dice": [6, 6] });
        scene.by(by, keys);
        assert_eq!((scene.kinds().len(), scene.readiness("Gethin")), (left, 3));
    }
}

#[test]
fn a_debility_counts_among_other_effects() {
    let mut scene = Scene::plain();
    let slam = scene.announce(json!({ "target": "Gethin", "effect": "Weakened, prone and muddy" }));
    let landed = scene.resolve(&slam);
    let gethin = scene.who("Gethin");
    assert_eq!(
        (&gethin["conditions"], &gethin["hindered"]),
        (&json!(["weakened", "prone", "muddy"]), &json!(["str", "dex"]))
    );
    scene.gm(json!({ "type": "reopen", "revision": landed }));
    assert_eq!(scene.who("Gethin")["conditions"], json!([]));
}

#[test]
fn an_attack_with_no_dice_is_an_effect() {
    let mut scene = Scene::plain();
    scene.gm(
        json!({ "type": "add", "monsters": [{ "name": "Hag", "hp": 9, "damage": "claws d6 or evil eye (near)" }] }),
    );
    let eye = scene.announce(json!({ "attacker": "Hag", "target": "Gethin", "action": "evil eye" }));
    assert!(scene.prompts()[0]["damage"].is_null());
    scene.resolve(&eye);
    assert_eq!(scene.view(GM)["log"][0]["text"], "Gethin: evil eye");
}

#[test]
fn an_attack_keeps_its_name_when_its_attacker_is_removed() {
    let mut scene = Scene::plain();
    let bite = scene.bite("Gethin", 5);
    scene.gm(json!({ "type": "remove", "target": "Hound 1" }));
    assert_eq!(scene.view("Gethin")["prompts"][0]["title"], "Hound 1’s bite");
    scene.resolve(&bite);
    assert!(!scene.log("Gethin").contains("unseen"));
}

#[test]
fn the_log_tells_of_an_attack_that_passes_with_the_threat() {
    let mut scene = Scene::plain();
    scene.bite("Gethin", 5);
    scene.gm(json!({ "type": "end_threat" }));
    assert!(scene.log("Gethin").contains("Nothing comes of it: Hound 1’s bite"));
}
