use super::*;

#[test]
fn an_attack_lands_once_everyone_holding_readiness_has_let_it() {
    let mut scene = Scene::plain();
    scene.defend("Gethin", &[5, 5]);
    scene.defend("Nesta", &[4, 4]);
    let bite = scene.bite("Wren", 5);
    scene.spend("Gethin", "halve");
    scene.by("Gethin", json!({ "type": "resolve", "prompt": bite }));
    assert_eq!(scene.hp(["Wren"]), [6]);
    scene.answer("Nesta", json!({ "choice": "pass" }));
    assert_eq!((scene.hp(["Wren"]), scene.kinds().len()), ([3], 0));
}

#[test]
fn an_attack_stops_waiting_for_one_who_stands_down() {
    let mut scene = Scene::plain();
    scene.defend("Gethin", &[5, 5]);
    scene.defend("Nesta", &[4, 4]);
    scene.bite("Wren", 5);
    scene.answer("Gethin", json!({ "choice": "pass" }));
    scene.by("Nesta", json!({ "type": "stand_down", "hero": "Nesta" }));
    assert_eq!(scene.hp(["Wren"]), [1]);
}

#[test]
fn a_bystander_cannot_hurry_an_attack_or_roll_its_damage() {
    let mut scene = Scene::plain();
    let bite = scene.announce(json!({ "attacker": "Hound 1", "target": "Gethin" }));
    scene.refused("Nesta", json!({ "type": "resolve", "prompt": bite }), "holds no Readiness");
    scene.refused("Nesta", json!({ "type": "answer", "prompt": bite }), "for Gethin to do");
}

#[test]
fn the_damage_can_be_rolled_after_choosing_and_waits_for_its_target() {
    let mut scene = Scene::plain();
    scene.defend("Gethin", &[5, 5]);
    scene.announce(json!({ "attacker": "Hound 1", "target": "Nesta" }));
    scene.spend("Gethin", "halve");
    scene.answer("Gethin", json!({ "choice": "pass" }));
    assert_eq!(scene.prompts()[0]["outlook"]["steps"], json!(["1–8", "1–4"]));
    scene.answer("Nesta", json!({ "dice": [7] }));
    assert_eq!(scene.hp(["Nesta"]), [14]);
}

#[test]
fn each_option_shows_what_it_would_leave() {
    let mut scene = Scene::with(json!({ "armor": 1 }));
    scene.defend("Gethin", &[5, 5]);
    scene.bite("Wren", 5);
    let offers = scene.view("Gethin")["prompts"][0]["offers"].clone();
    assert_eq!((&offers[0]["leaves"]["steps"], &offers[0]["leaves"]["loses"]), (&json!(["5", "3"]), &json!([3, 3])));
    assert_eq!((&offers[1]["leaves"]["name"], &offers[1]["leaves"]["loses"]), (&json!("Gethin"), &json!([4, 4])));
    assert_eq!(offers[2]["strikes"][0]["damage"]["dice"], json!([10, 10]));
    assert_eq!(scene.view("Nesta")["prompts"][0]["offers"], json!([]));
}

#[test]
fn only_one_defender_halves_and_the_second_pays_nothing() {
    let mut scene = Scene::plain();
    scene.defend("Gethin", &[5, 5]);
    scene.defend("Nesta", &[5, 5]);
    scene.bite("Wren", 8);
    scene.spend("Gethin", "halve");
    scene.refused("Nesta", json!({ "type": "spend", "hero": "Nesta", "option": "halve" }), "only one counts");
    scene.refused("Nesta", json!({ "type": "spend", "hero": "Gethin", "option": "take_hit" }), "for Gethin to do");
}

#[test]
fn the_two_misses_cue_the_gm_differently_and_mark_xp() {
    let mut scene = Scene::plain();
    scene.defend("Gethin", &[1, 1]);
    assert!(scene.log(GM).contains("sharply worse") && !scene.log(GM).contains("follows through"));
    scene.bite("Wren", 3);
    scene.gm(json!({ "type": "defend", "hero": "Gethin", "reactive": true, "dice": [1, 1] }));
    assert!(scene.log(GM).contains("follows through") && !scene.log("Gethin").contains("follows through"));
    assert_eq!(scene.figure("Gethin", "xp"), 2);
}

#[test]
fn a_place_can_be_warded_and_its_hit_taken() {
    let mut scene = Scene::plain();
    scene.gm(json!({ "type": "defend", "hero": "Gethin", "ward": "the mill door", "dice": [5, 5] }));
    assert_eq!(scene.who("Gethin")["ward"], "the mill door");
    let fire = scene.announce(json!({ "what": "A torch", "at": "the mill door", "damage": "4", "effect": "alight" }));
    scene
        .gm(json!({ "type": "spend", "hero": "Gethin", "option": "halve", "half": "singed", "note": "I stamp on it" }));
    scene.spend("Gethin", "take_hit");
    scene.resolve(&fire);
    assert_eq!((scene.hp(["Gethin"]), &scene.who("Gethin")["conditions"]), ([18], &json!(["singed"])));
    assert!(scene.log("Nesta").contains("I stamp on it"));
}

#[test]
fn striking_back_uses_the_weapons_tags_and_the_playbooks_dice() {
    let features = ["parry-and-riposte", "second-intent", "something-to-remember-me-by"];
    let mut scene = Scene::with(json!({ "tags": ["1 piercing"], "features": features }));
    scene.defend("Gethin", &[3, 3]);
    let bite = scene.bite("Gethin", 7);
    scene.gm(json!({ "type": "spend", "hero": "Gethin", "option": "parry-and-riposte", "dice": [9, 2, 1, 3] }));
    scene.resolve(&bite);
    assert_eq!((scene.hp(["Gethin", "Hound 1"]), scene.readiness("Gethin")), ([16, 3], 0));
}

#[test]
fn a_big_damn_heros_first_leap_is_sure_and_a_stare_lasts_the_fight() {
    let mut scene = Scene::with(json!({ "features": ["big-damn-hero"] }));
    let leap = json!({ "type": "defend", "hero": "Gethin", "ward": "Wren", "reactive": true, "dice": [1, 1] });
    scene.gm(leap.clone());
    scene.gm(json!({ "type": "spend", "hero": "Gethin", "option": "big-damn-hero", "target": "Hound 1" }));
    scene.gm(leap);
    assert_eq!((scene.readiness("Gethin"), scene.figure("Gethin", "xp")), (2, 1));
    let dice_at = |scene: &mut Scene, target| {
        scene.announce(json!({ "attacker": "Hound 1", "target": target }));
        scene.prompts().last().unwrap()["damage"]["dice"].clone()
    };
    assert_eq!(["Wren", "Nesta"].map(|target| dice_at(&mut scene, target)), [json!([8, 8]), json!([8])]);
    scene.gm(json!({ "type": "end_threat" }));
    assert_eq!((scene.readiness("Gethin"), dice_at(&mut scene, "Wren")), (0, json!([8])));
}

#[test]
fn a_mighty_rampart_ignores_damage_and_effect_alike() {
    let mut scene = Scene::with(json!({ "features": ["mighty-rampart", "steadfast-guardian"] }));
    scene.defend("Gethin", &[3, 3]);
    let bite = scene.announce(json!({ "attacker": "Hound 1", "target": "Wren", "effect": "poisoned" }));
    scene.spend("Gethin", "take_hit");
    scene.spend("Gethin", "mighty-rampart");
    scene.resolve(&bite);
    assert_eq!((scene.hp(["Gethin", "Wren"]), &scene.who("Gethin")["conditions"]), ([20, 6], &json!([])));
}

#[test]
fn a_crew_stands_in_its_leaders_shield_wall_and_spends_their_presence() {
    let mut scene = Scene::with(json!({ "features": ["shield-wall", "front-line-leader"], "shield": true }));
    scene.gm(json!({ "type": "add", "allies": [{ "name": "The crew", "hp": 6, "damage": "d6", "shield": true }] }));
    scene.defend("Gethin", &[3, 3]);
    scene.by("Gethin", json!({ "type": "defend", "hero": "The crew", "fitting_tag": true, "dice": [1, 3, 3] }));
    scene.gm(json!({ "type": "move", "hero": "The crew", "move": "clash", "dice": [1, 1] }));
    assert_eq!((scene.readiness("Gethin"), scene.readiness("The crew")), (2, 3));
    for _ in 0..5 {
        scene.spend("The crew", "draw_attention");
    }
    scene.refused("Gethin", json!({ "type": "spend", "hero": "The crew", "option": "draw_attention" }), "no Readiness");
}

#[test]
fn readiness_is_lost_by_standing_down_dropping_or_attacking() {
    let ways = [
        json!({ "type": "stand_down", "hero": "Gethin" }),
        json!({ "type": "damage", "target": "Gethin", "amount": 20 }),
        json!({ "type": "move", "hero": "Gethin", "move": "let_fly" }),
        json!({ "type": "attack", "attacks": [{ "attacker": "Gethin", "target": "Hound 1" }] }),
    ];
    for way in ways {
        let mut scene = Scene::plain();
        scene.defend("Gethin", &[5, 5]);
        scene.by("Gethin", way.clone());
        assert_eq!(scene.readiness("Gethin"), 0, "{way}");
    }
}

#[test]
fn a_gang_rolls_the_die_of_its_best_attacker() {
    let mut scene = Scene::plain();
    let weak = json!({ "attacker": "Hound 1", "target": "Wren", "damage": "d4", "dice": [2] });
    scene.gm(json!({ "type": "attack", "attacks": [weak, { "attacker": "Hound 2", "target": "Wren", "dice": [8] }] }));
    assert_eq!(scene.prompts()[0]["rolled"], 9);
}

#[test]
fn attention_is_drawn_once_from_the_one_attack_in_the_air_and_only_from_a_foe() {
    let mut scene = Scene::plain();
    scene.defend("Gethin", &[5, 5]);
    let draw = |target: Option<&str>| json!({ "type": "spend", "hero": "Gethin", "option": "draw_attention", "target": target });
    scene.refused("Gethin", draw(Some("Nesta")), "no foe");
    scene.bite("Wren", 4);
    scene.by("Gethin", draw(None));
    scene.refused("Gethin", draw(None), "already");
    assert_eq!(scene.readiness("Gethin"), 2);
}

#[test]
fn a_leap_for_myself_is_a_leap_to_ones_own_defense() {
    let mut scene = Scene::plain();
    scene.bite("Gethin", 4);
    scene.refused(
        "Gethin",
        json!({ "type": "defend", "hero": "Gethin", "ward": "Myself", "reactive": true }),
        "Defy Danger",
    );
}

#[test]
fn a_foe_is_stared_down_once_a_fight() {
    let mut scene = Scene::with(json!({ "features": ["big-damn-hero"] }));
    scene.defend("Gethin", &[5, 5]);
    let stare = json!({ "type": "spend", "hero": "Gethin", "option": "big-damn-hero", "target": "Hound 1" });
    scene.by("Gethin", stare.clone());
    scene.refused("Gethin", stare, "already");
}

#[test]
fn an_attack_waits_for_a_crew_that_has_presence_to_spend() {
    let mut scene = Scene::with(json!({ "features": ["front-line-leader"] }));
    scene.gm(json!({ "type": "add", "allies": [{ "name": "Crew", "hp": 6, "tags": ["crew"], "leader": "Gethin" }] }));
    scene.bite("Nesta", 4);
    scene.answer("Nesta", json!({ "choice": "pass" }));
    assert_eq!(scene.prompts()[0]["waiting_for"], json!([scene.who("Crew")["id"]]));
    scene.answer("Gethin", json!({ "choice": "pass" }));
    assert_eq!(scene.hp(["Nesta"]), [14]);
}
