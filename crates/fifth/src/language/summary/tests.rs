use buckler_rules::d20::Edition;

use crate::packs;

#[track_caller]
fn says(name: &str, words: &str) {
    let summary = packs::find(Edition::E2014, name).unwrap().summary();
    assert!(summary.contains(words), "{summary}");
}

#[test]
fn a_test_that_narrows_a_roll_stands_on_its_noun() {
    says("Haste", "+2 AC, advantage on Dexterity saves and 1 more attack");
    says("Enlarge/Reduce", "advantage on Strength saves and checks, and +1d4 damage on a weapon hit");
    says("Chill Touch", "disadvantage on attacks against the caster");
    says("Divine Smite", "When it hits someone with a melee weapon attack, for a slot");
    says("Paralyzed", "Failure on Strength or Dexterity saves");
}

#[test]
fn a_test_that_is_not_folded_in_is_still_said() {
    says("Beacon of Hope", "advantage on saves if the save is Wisdom or against death");
    says("Shield", "+5 AC, and no damage if that is Magic Missile");
    says("Hunter's Mark", "on a weapon hit if the target is the marked one");
}

#[test]
fn an_edge_that_attackers_have_is_not_given_to_their_target() {
    says("Guiding Bolt", "the target is next attacked with advantage until");
    says("Vicious Mockery", "it has disadvantage on the next attack until");
}

#[test]
fn a_trigger_that_only_ends_its_effect_reads_as_a_duration() {
    says("Charm Person", "it is charmed until a foe damages it.");
    says("Dominate Person", "it is charmed [when someone damages it: it makes a Wisdom save");
}

#[test]
fn an_amount_names_its_unit_before_its_figures_and_a_lone_type_once() {
    says("Spiritual Weapon", "1d8 force damage + spellcasting modifier (2d8 from slot 4,");
    says("Ice Storm", "2d8 bludgeoning + 4d6 cold damage (+1d8 bludgeoning for each higher slot)");
    says("Harm", "lowered by the target's maximum HP − 1");
}
