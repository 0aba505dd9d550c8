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
    says("Fire Shield", "with a melee attack, if the attacker is within 5 feet");
}

#[test]
fn a_test_of_what_is_at_work_is_a_noun() {
    says("Shield", "has +5 AC and takes no damage from Magic Missile");
    says("Hunter's Mark", "on a weapon hit against the marked one");
    says("Sanctuary", "targets it with an attack or a harmful spell that has no area");
    says(
        "Magic Circle",
        "by a celestial, elemental, fey, fiend or undead, and is attacked with disadvantage by such a",
    );
}

#[test]
fn an_edge_that_attackers_have_is_not_given_to_their_target() {
    says("Guiding Bolt", "the target is next attacked with advantage until");
    says("Vicious Mockery", "it has disadvantage on the next attack until");
}

#[test]
fn a_trigger_that_only_ends_its_effect_reads_as_a_duration() {
    says("Suggestion", "it is under its effect until a foe damages it.");
    says("Invisibility", "invisible until it has attacked someone or until it casts a spell.");
}

#[test]
fn a_trigger_that_only_cancels_reads_as_a_state() {
    says("Maze", "The target cannot be reached by anyone else and cannot affect anyone else");
    says("Gaseous Form", "cannot cast spells and cannot attack, until it drops to 0 HP");
}

#[test]
fn any_other_trigger_of_an_effect_has_its_own_sentence() {
    says("Dominate Person", "it is charmed. While it is affected, when someone damages it: it makes a Wisdom save");
    says("Regenerate", "While it lasts, as the target starts a turn: it regains 1 HP.");
}

#[test]
fn a_spell_that_is_offered_opens_with_when() {
    says("Hellish Rebuke", "Level 1 spell, reaction, range 60 feet. When someone else damages the caster");
}

#[test]
fn an_unfamiliar_condition_is_spelt_out() {
    says("Bless", "is blessed (+1d4 on attacks and saves)");
}

#[test]
fn an_amount_names_its_unit_before_its_figures_and_a_lone_type_once() {
    says("Spiritual Weapon", "1d8 force damage + spellcasting modifier (2d8 from slot 4,");
    says("Ice Storm", "2d8 bludgeoning + 4d6 cold damage (+1d8 bludgeoning for each higher slot)");
    says("Harm", "lowered by the target's maximum HP − 1");
}
