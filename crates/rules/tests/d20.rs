//! Known answers for the fifth-edition rules that have no twin to be enumerated against.

use buckler_rules::d20::{
    Affinities, Affinity, Condition, Damage, DamageType, Edition, Life, MonsterDamage, Portent, RuleSet, Source,
    Vitals, Wound, concentration_dc,
};

#[test]
fn a_rule_set_reads_as_people_type_it_and_writes_back() {
    for (typed, written) in
        [("Players Roll", "players-roll"), ("UA", "ua"), ("0/22, 0/22", "active"), ("9/13,11/11", "9/13,11/11")]
    {
        assert_eq!(typed.parse::<RuleSet>().unwrap().to_string(), written);
    }
    for (typed, words) in
        [("activ", "did you mean \"active\""), ("10/12", "four numbers"), ("1/2,3/2147483647", "-100 to 100")]
    {
        assert!(typed.parse::<RuleSet>().unwrap_err().to_string().contains(words), "{typed}");
    }
}

#[test]
fn a_name_reads_in_any_case_and_a_wrong_one_suggests_the_nearest() {
    assert_eq!(" Paralysed ".parse(), Ok(Condition::Paralyzed));
    assert_eq!("Non-magical Slashing".parse::<Affinity>().unwrap().to_string(), "nonmagical slashing");
    assert_eq!(
        "fier".parse::<DamageType>().unwrap_err().to_string(),
        r#"there is no damage type called "fier"; did you mean "fire"?"#
    );
}

#[test]
fn a_foretold_three_stands_for_eighteen() {
    assert_eq!(Portent::Choice.faces(3).collect::<Vec<_>>(), [18, 3]);
    assert_eq!(Portent::Exact.faces(15).collect::<Vec<_>>(), [6]);
}

#[test]
fn average_damage_is_listed_for_each_part_and_doubles_on_a_critical() {
    let bite = "1d6+3[piercing]+1d6[fire]".parse().unwrap();
    assert_eq!(MonsterDamage::Average.of(&bite, false).to_string(), "6[piercing]+3[fire]");
    assert_eq!(MonsterDamage::Average.of(&bite, true).to_string(), "12[piercing]+6[fire]");
    assert_eq!(MonsterDamage::Rolled.of(&bite, true).to_string(), "2d6+3[piercing]+2d6[fire]");
}

#[test]
fn a_blow_of_two_types_is_halved_once_and_a_typed_total_is_shared_whole() {
    let storm = Damage::NONE.and(DamageType::Bludgeoning, 13).and(DamageType::Cold, 13);
    assert_eq!(storm.halved().total(), 13);
    for total in 0..40 {
        assert_eq!(i64::from(Damage::from_total(&"2d8[bludgeoning]+4d6[cold]".parse().unwrap(), total).total()), total);
    }
    assert_eq!(Damage::from_total(&"2d8[bludgeoning]+4d6[cold]".parse().unwrap(), 23).of(DamageType::Cold), 14);
}

#[test]
fn silver_and_magic_get_past_what_they_should() {
    let werewolf = Affinities::default().immune_to(["nonsilvered slashing".parse().unwrap()]);
    let taken = Source::ALL.iter().map(|source| werewolf.adjust(DamageType::Slashing, 10, *source));
    assert_eq!(taken.collect::<Vec<_>>(), [0, 10, 0, 10]);
}

#[test]
fn a_hero_falls_fails_and_is_healed_from_zero() {
    let mut hero = Vitals::hero(10);
    assert_eq!(
        [hero.hurt(0, false), hero.hurt(9, false), hero.hurt(10, false)],
        [Wound::Unhurt, Wound::Hurt, Wound::Dropped]
    );
    assert_eq!((hero.hurt(1, true), hero.failures), (Wound::Failing, 2));
    assert_eq!((hero.heal(4), hero.hp, hero.life, hero.failures), (4, 4, Life::Up, 0));
    assert_eq!((hero.hurt(14, false), hero.heal(4)), (Wound::Killed, 0));
    assert_eq!(Vitals::monster(10).hurt(10, false), Wound::Killed);
}

#[test]
fn concentration_is_tested_at_ten_or_half_the_damage() {
    let dcs = [0, 1, 23, 90].map(|damage| concentration_dc(damage, Edition::E2014));
    assert_eq!(dcs, [None, Some(10), Some(11), Some(45)]);
    assert_eq!(concentration_dc(90, Edition::E2024), Some(30));
}
