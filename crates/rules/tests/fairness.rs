//! The inverted rolls against an ordinary 5e written here, from nothing in the library.

use buckler_rules::d20::{Attack, Check, CheckOutcome, Contest, ContestOutcome, Edge, RuleSet, Save};

const FAIR: [RuleSet; 3] = [RuleSet::ACTIVE, RuleSet::SMALL, RuleSet::PLAYERS_ROLL];

/// Every way that the player's dice can fall, with the face that the monster would have kept.
fn throws(monsters_edge: Edge) -> Vec<(u32, u32, i32)> {
    let pairs = (1..=20).flat_map(|first| (1..=20).map(move |second| (first, second)));
    let throw = |(first, second): (u32, u32)| {
        let (a, b) = (21 - first as i32, 21 - second as i32);
        match monsters_edge {
            Edge::None => (first == second).then_some((first, second, a)),
            Edge::Advantage => Some((first, second, a.max(b))),
            Edge::Disadvantage => Some((first, second, a.min(b))),
        }
    };
    pairs.filter_map(throw).collect()
}

/// Counts the cases in which `agrees(static value, bonus, edge, player's dice, monster's face)` is false.
fn mismatches(agrees: impl Fn(i32, i32, Edge, (u32, u32), i32) -> bool) -> usize {
    let mut count = 0;
    for &edge in Edge::ALL {
        for (first, second, monsters_face) in throws(edge) {
            for (value, bonus) in (1..=35).flat_map(|value| (-5..=20).map(move |bonus| (value, bonus))) {
                count += usize::from(!agrees(value, bonus, edge, (first, second), monsters_face));
            }
        }
    }
    count
}

fn defense_mismatches(rules: RuleSet, crit_on: i32) -> usize {
    mismatches(|ac, bonus, edge, (first, second), face| {
        let ordinary = match face {
            1 => "critical_defense",
            _ if face >= crit_on => "critical_hit",
            _ if face + bonus >= ac => "hit",
            _ => "avoided",
        };
        let defense = Attack::new(bonus, ac).with_edge(edge).crits_on(crit_on as u32).under(rules);
        defense.resolve(defense.edge().keep(first, second), 0).outcome.name() == ordinary
    })
}

fn saving_attack_mismatches(rules: RuleSet) -> usize {
    mismatches(|dc, bonus, edge, (first, second), face| {
        let roll = Save::new(bonus, dc).with_edge(edge).under(rules);
        roll.resolve(roll.edge().keep(first, second), 0).outcome.lands() == (face + bonus < dc)
    })
}

#[test]
fn every_defense_roll_is_the_attack_that_the_monster_would_have_made() {
    for rules in FAIR {
        for crit_on in 18..=20 {
            assert_eq!(defense_mismatches(rules, crit_on), 0, "{rules}, crits on {crit_on}");
        }
    }
}

#[test]
fn every_saving_attack_is_the_save_that_the_monster_would_have_made() {
    for rules in FAIR {
        assert_eq!(saving_attack_mismatches(rules), 0, "{rules}");
    }
}

#[test]
fn every_inverted_check_is_the_check_that_the_monster_would_have_made() {
    for rules in FAIR {
        let wrong = mismatches(|passive, bonus, edge, (first, second), face| {
            let roll = Check::new(bonus, passive).with_edge(edge).under(rules);
            let noticed = roll.resolve(roll.edge().keep(first, second), 0).outcome == CheckOutcome::Success;
            noticed == (face + bonus < passive)
        });
        assert_eq!(wrong, 0, "{rules}");
    }
}

#[test]
fn the_unearthed_arcana_numbers_are_caught() {
    assert!(defense_mismatches(RuleSet::UA, 20) > 0 && saving_attack_mismatches(RuleSet::UA) > 0);
    assert_eq!(
        RuleSet::UA.warning().unwrap(),
        "Unearthed Arcana changes the odds of ordinary 5e: defense rolls are 5 points kinder to the player, \
         and saving attacks are 15 points kinder to the player."
    );
    assert!(FAIR.iter().all(|rules| rules.warning().is_none()));
}

#[test]
fn a_contest_on_two_d20s_is_both_sides_rolling() {
    for (own, foes, modifier) in (1..=20).flat_map(|a| (1..=20).flat_map(move |b| (-5..=12).map(move |m| (a, b, m)))) {
        let ordinary = match (own + modifier) - (foes + 3) {
            0 => ContestOutcome::Tied,
            1.. => ContestOutcome::Won,
            _ => ContestOutcome::Lost,
        };
        assert_eq!(Contest::new(modifier, 3).resolve(own as u32, 21 - foes as u32).1, ordinary);
    }
}
