use buckler_dice::{Expr, RealDice};
use buckler_rules::stonetop::*;

fn with(features: &[&str]) -> Defender {
    Defender::new(1).with_features(features.iter().map(|name| name.parse().unwrap()).collect())
}

fn holds(defender: Defender) -> Vec<u32> {
    Tier::ALL.iter().map(|tier| defender.readiness(*tier)).collect()
}

fn bought(spends: &[Spend]) -> Effects {
    spends.iter().flat_map(|spend| spend.effects().iter()).collect()
}

#[test]
fn at_plus_one_the_three_results_come_10_16_and_10_times_in_36() {
    let ways: Vec<_> = Tier::ALL.iter().map(|tier| Roll::new(1, Edge::None).ways(*tier) / 6).collect();
    assert_eq!(ways, [10, 16, 10]);
}

#[test]
fn advantage_keeps_the_best_two_and_disadvantage_the_worst() {
    let rolled = |edge| Roll::new(-1, edge).roll(&mut RealDice::new(&[2, 6, 5])).unwrap().to_string();
    assert_eq!(rolled(Edge::Advantage), "6 + 5 − 1 = 10 (dropped 2)");
    assert_eq!(rolled(Edge::Disadvantage), "2 + 5 − 1 = 6 (dropped 6)");
    assert_eq!(rolled(Edge::new(true, true)), "2 + 6 − 1 = 7");
}

#[test]
fn a_shield_adds_nothing_to_a_miss_but_a_guardian_holds_one() {
    assert_eq!(holds(with(&[])), [0, 1, 3]);
    assert_eq!(holds(with(&[]).with_shield(true)), [0, 2, 4]);
    assert_eq!(holds(with(&["Guardian"]).with_shield(true)), [1, 3, 5]);
    assert_eq!(with(&[]).hold(3, Tier::WeakHit), 3);
}

#[test]
fn a_shield_wall_has_advantage_and_adds_two_for_shields() {
    let crew = with(&["shield wall"]);
    assert_eq!((holds(crew), holds(crew.with_shield(true))), (vec![0, 1, 3], vec![0, 3, 5]));
    assert_eq!([false, true].map(|miserable| crew.roll(false, miserable).edge), [Edge::Advantage, Edge::None]);
}

#[test]
fn halving_rounds_up_and_comes_before_armor() {
    let lost = |damage, armor| Harm::new(damage).halved(true).against(armor).hp;
    assert_eq!([lost(5, 1), lost(6, 2), lost(1, 0), lost(2, 3), lost(-2, 0)], [2, 1, 1, 0, 0]);
}

#[test]
fn piercing_takes_armor_away_and_never_adds_damage() {
    let lost = |tags: &[&str]| Harm::new(5).with(Penetration::of_tags(tags.iter().copied())).against(2).hp;
    assert_eq!(
        [lost(&["messy"]), lost(&["1 piercing"]), lost(&["Piercing 3"]), lost(&["Ignores Armour"])],
        [3, 4, 5, 5]
    );
    assert_eq!(lost(&["1 piercing", "1 piercing"]), 4);
}

#[test]
fn the_best_of_several_attackers_rolls() {
    let [flat, spear, axe]: [Expr; 3] = ["4", "d6+1", "d8"].map(|dice| dice.parse().unwrap());
    assert_eq!(best_attack([(&flat, Edge::None), (&spear, Edge::None), (&axe, Edge::None)]), Some(1));
    assert_eq!(best_attack([(&spear, Edge::None), (&axe, Edge::Advantage)]), Some(1));
}

#[test]
fn each_option_counts_once_and_only_one_defender_halves() {
    let price = |spend, own: &[Spend], others: &[Spend]| {
        with(&["parry & riposte"]).price(spend, 2, Some(Occasion::new(false, bought(own), bought(others))))
    };
    let parry = Spend::Playbook(Feature::ParryAndRiposte);
    assert_eq!(price(Spend::Halve, &[Spend::Halve], &[]), Err(Objection::Repeated(Effect::Halve)));
    assert_eq!(price(Spend::StrikeBack, &[parry], &[]), Err(Objection::Repeated(Effect::StrikeBack)));
    assert_eq!(price(parry, &[], &[Spend::Halve]), Err(Objection::Forestalled(Effect::Halve)));
    assert_eq!(price(Spend::StrikeBack, &[Spend::Halve], &[Spend::StrikeBack]), Ok(1));
}

#[test]
fn a_steadfast_guardian_takes_the_hit_free_while_holding_any() {
    let price = |held| with(&["steadfast-guardian"]).price(Spend::TakeHit, held, Some(Occasion::default()));
    assert_eq!([price(1), price(0)], [Ok(0), Err(Objection::NoReadiness)]);
}

#[test]
fn playbook_options_have_their_conditions() {
    let price = |defender: Defender, name: &str, attack| defender.price(name.parse().unwrap(), 1, attack);
    let at_another = Some(Occasion::default());
    assert_eq!(price(with(&[]), "bulwark", None), Err(Objection::LacksMove(Feature::Bulwark)));
    assert_eq!(price(with(&["bulwark"]), "bulwark", None), Ok(1));
    assert_eq!(price(with(&["mirrorshield"]), "mirrorshield", at_another), Err(Objection::NoShield));
    assert_eq!(price(with(&["mighty-rampart"]), "mighty_rampart", at_another), Err(Objection::NotTarget));
    assert_eq!(price(with(&["lightning-rod"]), "lightning-rod", None), Err(Objection::NoAttack));
}

#[test]
fn second_intent_adds_its_die_only_to_a_riposte() {
    let fox = with(&["parry-and-riposte", "second-intent", "something-to-remember-me-by"]);
    let dice = |spend, ambush| fox.strike_dice(spend, ambush).count();
    let parry = Spend::Playbook(Feature::ParryAndRiposte);
    assert_eq!([dice(Spend::StrikeBack, true), dice(parry, true), dice(parry, false)], [1, 2, 1]);
}

#[test]
fn a_built_in_move_written_out_by_a_player_plays_the_same() {
    for feature in Feature::ALL {
        let written: PlaybookMove = serde_json::from_value(serde_json::json!(feature.entry())).unwrap();
        let [named, own] = [with(&[feature.name()]), with(&[]).with_move(&written)].map(|it| it.with_shield(true));
        let figures = |it: Defender| (holds(it), it.roll(false, false), it.presence(), it.has_sure_leap());
        assert_eq!((written.id().as_str(), figures(named)), (feature.name(), figures(own)));
    }
}

#[test]
fn an_option_that_acts_only_in_the_fiction_still_costs_one() {
    let option: DefendOption = serde_json::from_str(r#"{"label": "Bar the door"}"#).unwrap();
    assert_eq!(with(&[]).price_of(&option, 2, None), Ok(1));
}
