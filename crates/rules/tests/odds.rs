//! Exact odds and the audit, against figures worked out by hand or by listing every roll.

#![allow(deprecated)]

use buckler_dice::{Expr, Fraction, OddsError};
use buckler_rules::d20::audit::{Audit, Setting};
use buckler_rules::d20::odds::{Spell, Strike, Target, drop_chance, spell_harm, strike_harm, verdict};
use buckler_rules::d20::{
    Affinities, Attack, AttackOutcome, DamageType, Edge, Edition, Effect, Feature, MonsterDamage, RuleSet, Save,
    classic,
};

fn dice(text: &str) -> Expr {
    text.parse().unwrap()
}

/// +5 against AC 16, which hits half the time.
fn even(rules: RuleSet, damage: &str) -> Strike {
    Strike::new(Attack::new(5, 16).under(rules), dice(damage))
}

fn hero(features: &[Feature], edition: Edition) -> Target {
    let mut hero = Target::new(20);
    (hero.reactions, hero.edition, hero.level, hero.dexterity) = (features.iter().copied().collect(), edition, 5, 3);
    hero
}

fn mean(strikes: &[Strike], target: &Target) -> Fraction {
    strike_harm(strikes, target, 1).unwrap().damage.mean()
}

#[test]
fn the_published_numbers_are_five_points_kinder() {
    let hit = |rules| Strike::new(Attack::new(3, 17).under(rules), dice("1")).hit_chance();
    let ordinary = hit(RuleSet::CLASSIC);
    assert_eq!(ordinary, Fraction::new(7, 20));
    assert_eq!(verdict(&hit(RuleSet::PLAYERS_ROLL), &ordinary), "the same odds");
    assert_eq!(verdict(&hit(RuleSet::UA), &ordinary), "5 points kinder to the player");
    assert_eq!(verdict(&hit("10/14,8/14".parse().unwrap()), &ordinary), "10 points harder on the player");
}

#[test]
fn eight_greataxes_with_advantage_have_their_known_odds() {
    let roll = Attack::new(5, 17).with_edge(Edge::Advantage).under(RuleSet::ACTIVE);
    let strikes = vec![Strike::new(roll, dice("1d12+3")); 8];
    let harm = strike_harm(&strikes, &Target::new(45), 1).unwrap();
    assert_eq!(harm.damage.mean(), Fraction::new(1452, 25));
    assert_eq!(harm.down[0].to_string(), "4827795068080731842792360049858769/6155857740662046720000000000000000");
    assert_eq!(drop_chance(&strikes, &Target::new(45)).unwrap(), harm.down[0]);
    assert_eq!(strike_harm(&strikes[..2], &Target::new(45), 4).unwrap().down[3], harm.down[0]);
}

#[test]
fn a_mixed_batch_against_shield_equals_playing_every_three_faces() {
    let attacks = [(5, 4), (5, 4), (8, 7)];
    let mut totals = Vec::new();
    for faces in 0..8000 {
        let (mut ac, mut total) = (16, 0);
        for ((bonus, damage), face) in attacks.into_iter().zip([faces % 20, faces / 20 % 20, faces / 400]) {
            let hits = |ac| classic::attack(face + 1, bonus, ac, 20).hits();
            if hits(ac) && !hits(21) {
                ac = 21;
            }
            total += if hits(ac) { damage } else { 0 };
        }
        totals.push(total);
    }
    for rules in [RuleSet::ACTIVE, RuleSet::CLASSIC] {
        let strikes =
            attacks.map(|(bonus, damage)| Strike::new(Attack::new(bonus, 16).under(rules), Expr::constant(damage)));
        let exact = strike_harm(&strikes, &hero(&[Feature::Shield], Edition::E2014), 1).unwrap().damage;
        for total in 0..=15 {
            let count = totals.iter().filter(|played| **played == total).count();
            assert_eq!(exact.chance(total), Fraction::new(count as i64, 8000), "{total}");
        }
    }
}

#[test]
fn each_reaction_has_the_effect_worked_out_by_hand() {
    use {Edition::*, Feature::*};
    // The mean of two attacks for a flat 20, in hundredths. With no reaction it is 2000.
    for (feature, edition, hundredths) in [
        (Shield, E2014, 1000),
        (DefensiveDuelist, E2024, 1400),
        (DefensiveDuelist, E2014, 1445),
        (SilveryBarbs, E2014, 1250),
        (Lucky, E2014, 1250),
        (Lucky, E2024, 1500),
        (UncannyDodge, E2014, 1250),
        (Deflect, E2014, 2000),
    ] {
        let strikes = vec![even(RuleSet::ACTIVE, "20"); 2];
        assert_eq!(mean(&strikes, &hero(&[feature], edition)), Fraction::new(hundredths, 100), "{feature} {edition}");
    }
    // 1d10 + 8 comes off; and a d8 stops 4.5 of the 10 faces that hit.
    assert_eq!(mean(&[even(RuleSet::ACTIVE, "20")], &hero(&[Deflect], E2024)), Fraction::new(13, 4));
    assert_eq!(mean(&[even(RuleSet::ACTIVE, "20")], &hero(&[CuttingWords], E2024)), Fraction::new(11, 2));
}

#[test]
fn every_pair_of_features_has_the_same_odds_whoever_rolls() {
    for (index, &first) in Feature::ALL.iter().enumerate() {
        for (&second, &edition) in Feature::ALL[index..].iter().zip(Edition::ALL.iter().cycle()) {
            let harm = |rules| {
                let mut strike = even(rules, "1d2[slashing]+3[fire]");
                strike.terms.add(Effect::D4(-1));
                strike_harm(&vec![strike; 2], &hero(&[first, second], edition), 3).unwrap().damage
            };
            assert_eq!(harm(RuleSet::SMALL), harm(RuleSet::CLASSIC), "{first} {second} {edition}");
        }
    }
}

#[test]
fn a_blessed_monster_hits_more_and_a_baned_one_less() {
    for (sign, eighths) in [(1, 5), (-1, 3)] {
        let mut strike = even(RuleSet::ACTIVE, "1");
        strike.terms.add(Effect::D4(sign));
        assert_eq!(strike.hit_chance(), Fraction::new(eighths, 8));
    }
}

#[test]
fn resistance_halves_its_own_type_and_no_type_goes_below_zero() {
    let resistant = Target::new(9).with_affinities(Affinities::default().resisting([DamageType::Fire.into()]));
    assert_eq!(mean(&[even(RuleSet::ACTIVE, "4[cold]+7[fire]-9[acid]")], &resistant), Fraction::new(7, 2));
}

#[test]
fn average_damage_doubles_on_a_critical_hit() {
    let mut javelin = even(RuleSet::ACTIVE, "1d6+3");
    javelin.monster_damage = MonsterDamage::Average;
    let damage = strike_harm(&[javelin], &Target::default(), 1).unwrap().damage;
    assert_eq!([0, 6, 12].map(|total| damage.chance(total).to_string()), ["1/2", "9/20", "1/20"]);
}

#[test]
fn a_critical_hit_may_have_damage_of_its_own() {
    let mut brutal = even(RuleSet::ACTIVE, "2");
    brutal.critical = Some(dice("22"));
    assert_eq!(mean(&[brutal], &Target::default()), 2.into());
}

#[test]
fn shield_is_no_help_on_a_critical_face() {
    let strike = Strike::new(Attack::new(0, 30).crits_on(19).under(RuleSet::ACTIVE), dice("1"));
    assert_eq!(strike.roll.resolve(2, 5).outcome, AttackOutcome::CriticalHit);
    let tenth = Fraction::new(1, 10);
    assert_eq!(strike.chances_against(&hero(&[Feature::Shield], Edition::E2014)), (tenth.clone(), tenth));
}

#[test]
fn a_fireball_is_halved_on_a_save_and_evasion_halves_it_again() {
    let mut fireball = Spell::new(Save::new(2, 15).under(RuleSet::ACTIVE), dice("8d6"), true);
    let mean = |spell: &Spell| spell_harm(spell, &Target::default(), 1).unwrap().damage.mean();
    assert_eq!((fireball.landing_chance(), mean(&fireball)), (Fraction::new(3, 5), Fraction::new(223, 10)));
    fireball.terms.add(Effect::Evasion);
    assert_eq!(mean(&fireball), Fraction::new(33, 4));
    fireball.terms.add(Effect::Fails);
    assert_eq!((fireball.landing_chance(), mean(&fireball)), (Fraction::ONE, Fraction::new(55, 4)));
}

#[test]
fn a_batch_too_large_to_be_quick_is_refused() {
    let strikes = vec![even(RuleSet::ACTIVE, "900d100"); 50];
    assert!(matches!(drop_chance(&strikes, &Target::new(1_000_000)), Err(OddsError::TooLarge { .. })));
    assert!(matches!(strike_harm(&strikes, &Target::new(1_000_000), 9), Err(OddsError::TooLarge { .. })));
    assert_eq!(drop_chance(&[], &Target::new(1)), Ok(Fraction::ZERO));
}

#[test]
fn the_audit_passes_fair_numbers() {
    let audit = Audit::of("9/13,11/11".parse().unwrap());
    assert_eq!((audit.cases(), audit.mismatches(), audit.mend), (35 * 26 * 820 * 6, 0, None));
}

#[test]
fn the_audit_finds_which_roll_is_unfair_and_mends_it() {
    let audit = Audit::of("10/12,10/11".parse().unwrap());
    assert_eq!(audit.findings.iter().map(|found| found.mismatches > 0).collect::<Vec<_>>(), [false, true, false]);
    let worst = audit.findings[1].worst.as_ref().unwrap();
    assert_eq!(verdict(&worst.chance, &worst.ordinary), "9.75 points kinder to the player");
    assert_eq!(audit.mend, Some(RuleSet::PLAYERS_ROLL));
}

#[test]
fn each_setting_has_its_price() {
    let sentences: Vec<_> = Setting::ALL.iter().map(|setting| setting.price().sentence).collect();
    assert_eq!(
        sentences,
        [
            "A foretold die stops an even attack 100% of the time, not 50%.",
            "A Fireball (DC 15, save +2) averages 23 damage, not 22.3.",
            "A critical hit for 1d12+3 deals 18, where the dice average 16.",
            "Bless turns a 50% chance of being hit into 37.5%.",
            "Guidance turns a 50% chance of being hit into 37.5%.",
        ]
    );
}

#[test]
fn a_foretold_face_leaves_nothing_to_chance() {
    for (face, hit) in [(10, Fraction::ONE), (11, Fraction::ZERO)] {
        let mut strike = even(RuleSet::ACTIVE, "1");
        strike.foretold = Some(face);
        assert_eq!((strike.hit_chance(), mean(&[strike], &Target::default())), (hit.clone(), hit));
    }
}

#[test]
fn readiness_saves_hp_on_as_many_attacks_as_it_lasts() {
    use buckler_rules::stonetop::odds::{Danger, protection, readiness};
    use buckler_rules::stonetop::{Defender, Edge, Feature};

    let hero = Defender::new(1);
    let held = readiness(hero, hero.roll(false, false));
    assert_eq!(held, [(0, 5), (1, 8), (3, 5)].map(|(held, ways)| (held, Fraction::new(ways, 18))).into());

    // Against 1 armor a d4 takes 0, 1, 2 or 3, and halved 0, 0, 1 or 1. Of two attacks, one is halved on average.
    let mut claws = Danger::new(dice("d4"));
    claws.attacks = 2;
    let figures = |hero, danger: &Danger| protection(hero, &held, 1, danger).map(|it| (it.undefended, it.saved));
    assert_eq!(figures(hero, &claws), Ok((3.into(), 1.into())));
    let rampart = hero.with_features([Feature::MightyRampart].into_iter().collect());
    assert_eq!(figures(rampart, &claws), Ok((3.into(), Fraction::new(3, 2))));

    // With advantage those faces come 1, 3, 5 and 7 times in 16.
    claws.edge = Edge::Advantage;
    assert_eq!(figures(hero, &claws), Ok((Fraction::new(68, 16), Fraction::new(22, 16))));
    claws.damage = dice("20d6");
    assert!(matches!(figures(hero, &claws), Err(OddsError::TooLarge { .. })));
}
