//! The engine's exact odds, against the frozen rules of release 0.1.0 and against figures worked out by hand.

#![allow(deprecated)]

use buckler_dice::{Expr, Fraction};
use buckler_fifth::engine::{Circumstances, Rulebook, Settings, Who};
use buckler_fifth::language::{Definition, Played};
use buckler_fifth::odds::audit::Auditor;
use buckler_fifth::odds::{Answer, Duel, Duelist, Error, Offers, Omission, Question};
use buckler_fifth::packs;
use buckler_fifth::sheet::{Action, SaveEffect, Sheet};
use buckler_rules::d20::odds::{Spell, Strike, Target, spell_harm, strike_harm};
use buckler_rules::d20::{
    Ability, Attack, AttackSituation, Condition, Cover, Edition, Feature, RollsCountAs, RuleSet, Save, SaveSituation,
    Stance,
};

const HP: i32 = 12;
const ROUNDS: u16 = 2;

fn dice(text: &str) -> Expr {
    text.parse().unwrap()
}

fn duelist(stance: Stance) -> Duelist {
    let sheet = Sheet { ac: 15, level: 5, dexterity: Some(-4), spell_dc: Some(14), ..Sheet::default() };
    let given = stance.features.iter().map(|feature| feature.name().to_owned()).collect();
    Duelist { sheet, hp: Some(HP), conditions: stance.conditions, exhaustion: stance.exhaustion, given }
}

fn weapon(damage: &str, ranged: bool) -> Action {
    Action { bonus: Some(5), damage: Some(dice(damage)), ranged, ..Action::default() }
}

/// One duelist uses an action so many times a round.
fn ask(mut duel: Duel, by: Who, action: &Action, times: usize, cover: Cover) -> Result<(Answer, Duel), Error> {
    let ability = duel.rulebook.keep(action.definition());
    let act = duel.declare(by, ability, Circumstances { cover, ..Circumstances::default() }).into();
    let (round, target) = (vec![act; times], Duel::foe_of(by));
    let answer =
        Question { fight: duel.fight(), round, target, offers: Offers::Protective }.answer(Some(HP), ROUNDS)?;
    Ok((answer, duel))
}

/// One question, put to the engine and to the frozen rules.
#[derive(Debug, Clone, Copy, Default)]
struct Case {
    hero: Stance,
    monster: Stance,
    ranged: bool,
    cover: Cover,
}

impl Case {
    fn duel(&self, rulebook: &Rulebook) -> Duel {
        Duel::new(rulebook.clone(), &duelist(self.hero), &duelist(self.monster)).unwrap()
    }

    fn target(stance: Stance, edition: Edition) -> Target {
        let mut target = Target::new(HP);
        if stance.conditions.contains(Condition::Petrified) {
            target.affinities = target.affinities.resisting_all();
        }
        (target.reactions, target.level, target.dexterity, target.edition) = (stance.features, 5, -4, edition);
        target
    }

    fn compare_attacks(&self, rulebook: &Rulebook, times: usize) {
        let (edition, damage) = (rulebook.edition(), "1d4+3[slashing]");
        let mut situation = AttackSituation::new(edition, self.monster, self.hero, self.ranged);
        (situation.cover, situation.counts_as) = (self.cover, rulebook.settings.rolls_count_as);
        let terms = situation.terms();
        let mut strike = Strike::new(Attack::new(5, 15).with_terms(&terms).under(rulebook.rules), dice(damage));
        (strike.terms, strike.blow.ranged, strike.blow.unseen) = (terms, self.ranged, !self.hero.sees(self.monster));
        let target = Self::target(self.hero, edition);
        let (hit, critical) = strike.chances_against(&target);
        let harm = strike_harm(&vec![strike; times], &target, ROUNDS).unwrap();

        let (ours, _) =
            ask(self.duel(rulebook), Duel::MONSTER, &weapon(damage, self.ranged), times, self.cover).unwrap();
        assert_eq!((ours.chances.success, ours.chances.critical_hit), (Some(hit), critical), "{edition} {self:?}");
        assert_eq!((ours.harm.damage, ours.harm.down), (harm.damage, harm.down), "{edition} {self:?}");
    }

    fn compare_saves(&self, rulebook: &Rulebook, ability: Ability) {
        let (edition, damage) = (rulebook.edition(), dice("2d4[fire]"));
        let mut situation = SaveSituation::new(edition, self.monster, Some(ability));
        (situation.caster, situation.cover, situation.magical) = (self.hero, self.cover, true);
        situation.counts_as = rulebook.settings.rolls_count_as;
        let terms = situation.terms();
        let save = Save::new(0, 14).with_massive_damage(rulebook.settings.massive_damage).with_terms(&terms);
        let mut spell = Spell::new(save.under(rulebook.rules), damage.clone(), true);
        spell.terms = terms;
        let harm = spell_harm(&spell, &Self::target(self.monster, edition), ROUNDS).unwrap();

        let save = SaveEffect { damage: Some(damage), half: true, ..SaveEffect::new(ability) };
        let action = Action { save: Some(save), spell: true, ..Action::default() };
        let (ours, _) = ask(self.duel(rulebook), Duel::HERO, &action, 1, self.cover).unwrap();
        assert_eq!(ours.chances.success, Some(spell.landing_chance()), "{edition} {ability} {self:?}");
        assert_eq!((ours.harm.damage, ours.harm.down), (harm.damage, harm.down), "{edition} {ability} {self:?}");
    }
}

/// The frozen rules do not know that the unconscious are prone, or that stone feels no poison, so they are told.
fn under(conditions: &[Condition]) -> Stance {
    let prone = conditions.contains(&Condition::Unconscious).then_some(Condition::Prone);
    let is_felt = |it: &Condition| *it != Condition::Poisoned || !conditions.contains(&Condition::Petrified);
    Stance::new(conditions.iter().copied().filter(is_felt).chain(prone).collect(), Default::default())
}

fn with(features: &[Feature]) -> Stance {
    Stance::new(Default::default(), features.iter().copied().collect())
}

/// Each member with itself, and with each later one.
fn pairs<T: Copy>(all: &[T]) -> impl Iterator<Item = [T; 2]> {
    (0..all.len()).flat_map(move |first| all[first..].iter().map(move |second| [all[first], *second]))
}

fn rulebook(edition: Edition, settings: Settings) -> Rulebook {
    Rulebook::new(edition, RuleSet::ACTIVE, settings)
}

#[test]
fn every_pair_of_conditions_changes_a_roll_as_it_did() {
    let rulebook = rulebook(Edition::E2014, Settings::default());
    for (place, [one, other]) in pairs(Condition::ALL).enumerate() {
        let (ranged, cover) = (place % 2 == 0, Cover::ALL[place % 3]);
        let shares = [(&[one][..], &[other][..]), (&[other], &[one]), (&[one, other], &[]), (&[], &[one, other])];
        for (hero, monster) in shares {
            let case = Case { hero: under(hero), monster: under(monster), ranged, cover };
            case.compare_attacks(&rulebook, 1);
            if hero.is_empty() {
                case.compare_saves(&rulebook, Ability::Dex);
            }
        }
    }
}

#[test]
fn each_condition_counts_as_it_did_in_each_edition_and_under_each_setting() {
    for (&edition, &rolls_count_as) in
        Edition::ALL.iter().flat_map(|it| RollsCountAs::ALL.iter().map(move |how| (it, how)))
    {
        let rulebook = rulebook(edition, Settings { rolls_count_as, massive_damage: true, ..Settings::default() });
        let tired = (1..=5).map(|level| {
            let mut stance = Stance::default();
            stance.exhaustion = level;
            stance
        });
        for stance in Condition::ALL.iter().map(|condition| under(&[*condition])).chain(tired) {
            for case in [Case { hero: stance, ..Case::default() }, Case { monster: stance, ..Case::default() }] {
                case.compare_attacks(&rulebook, 1);
                [Ability::Str, Ability::Wis].into_iter().for_each(|ability| case.compare_saves(&rulebook, ability));
            }
        }
    }
}

#[test]
fn every_pair_of_features_answers_a_round_of_attacks_as_it_did() {
    use Feature::*;
    let answers = [Adamantine, CuttingWords, DefensiveDuelist, Deflect, Lucky, Shield, SilveryBarbs, UncannyDodge];
    for &edition in Edition::ALL {
        let rulebook = rulebook(edition, Settings::default());
        for (place, pair) in pairs(&answers).enumerate() {
            Case { hero: with(&pair), ranged: place % 2 == 1, ..Case::default() }.compare_attacks(&rulebook, 3);
        }
        for feature in answers {
            let unseen = Case {
                hero: with(&[feature]),
                monster: under(&[Condition::Invisible]),
                ranged: true,
                ..Case::default()
            };
            unseen.compare_attacks(&rulebook, 2);
        }
    }
}

#[test]
fn evasion_and_magic_resistance_meet_each_condition_as_they_did() {
    for &edition in Edition::ALL {
        let rulebook = rulebook(edition, Settings::default());
        for &condition in Condition::ALL {
            let mut monster = with(&[Feature::Evasion, Feature::MagicResistance]);
            monster.conditions = monster.conditions.with(condition);
            let case = Case { monster, ..Case::default() };
            [Ability::Dex, Ability::Con].into_iter().for_each(|ability| case.compare_saves(&rulebook, ability));
        }
    }
}

/// Attacks at +5 for 6 against AC 15, on a hero who has this ability.
fn against(ability: &str, times: usize) -> Result<(Answer, Duel), Error> {
    let mut rulebook = rulebook(Edition::E2014, Settings::default());
    let name = match toml::from_str::<Definition>(ability) {
        Ok(homebrew) => {
            rulebook.define(homebrew.clone());
            homebrew.name
        }
        Err(_) => ability.to_owned(),
    };
    let hero = Duelist { given: vec![name], ..duelist(Stance::default()) };
    let duel = Duel::new(rulebook, &hero, &Duelist::default()).unwrap();
    ask(duel, Duel::MONSTER, &weapon("6", false), times, Cover::None)
}

#[test]
fn what_is_worn_away_in_one_round_is_gone_in_the_next() {
    let ward = r#"
        name = "Ward"
        then = [{ apply.triggers = [{ on = "hit", then = [{ do = "fail" }, { do = "end" }] }] }]"#;
    let (answer, _) = against(ward, 1).unwrap();
    // Only the second attack can hit, and only if the first would have.
    assert_eq!(answer.harm.damage.highest(), 0);
    assert_eq!(answer.harm.mean, Fraction::new(11 * 11 * 6, 400));
}

#[test]
fn a_spell_counts_as_cast_on_its_holder_or_on_the_foe_who_resists_it() {
    for (spell, hit) in [("mirror-image", "11/80"), ("shield-of-faith", "9/20"), ("bane", "17/40")] {
        assert_eq!(against(spell, 1).unwrap().0.chances.success.unwrap().to_string(), hit, "{spell}");
    }
}

#[test]
fn what_depends_on_the_damage_is_named_and_not_played() {
    let halver = r#"
        name = "Halver"
        triggers = [{ on = "before_damage", then = [{ reduce_damage = "half_damage" }] }]"#;
    for ability in ["hellish-rebuke", "undead-fortitude", halver] {
        let (answer, duel) = against(ability, 1).unwrap();
        let left_out: Vec<_> = answer.left_out.iter().map(|it| (it.ability, it.why)).collect();
        assert_eq!(left_out, [(duel.given[0].1, Omission::Damage)]);
        assert_eq!(answer.harm.damage.mean(), Fraction::new(11 * 6, 20));
    }
}

#[test]
fn too_many_branches_are_refused() {
    let swelling = r#"
        name = "Swelling"
        then = [{ apply = { count = 1, triggers = [{ on = "after_hit", then = [{ count = 1 }] }] } }]"#;
    let wild = r#"
        name = "Wild"
        modifiers = [{ subtract = "30d20", on = ["attacked"] }]"#;
    for ability in [swelling, wild] {
        assert_eq!(against(ability, 1).err(), Some(Error::TooManyBranches));
    }
}

#[test]
fn every_built_in_ability_is_fair() {
    for &edition in Edition::ALL {
        let auditor = Auditor::new(edition, RuleSet::ACTIVE);
        let is_new = |it: &&Definition| edition == Edition::E2014 || it.edition.is_some();
        for definition in packs::all(edition).filter(is_new).filter(|it| it.played() != Played::None) {
            assert_eq!(auditor.audit(definition).map(|it| it.mismatches), Ok(0), "{} of {edition}", definition.name);
        }
    }
}

#[test]
fn the_audit_reaches_each_roll_that_an_unfair_rule_set_moves() {
    // Defenses are fair under these numbers, so only a monster's save can differ.
    let auditor = Auditor::new(Edition::E2014, "0/22,0/21".parse().unwrap());
    for (name, has_a_save) in [("fireball", true), ("spirit-guardians", true), ("fire-bolt", false)] {
        let finding = auditor.audit(packs::find(Edition::E2014, name).unwrap()).unwrap();
        assert!(finding.cases > 0 && (finding.mismatches > 0) == has_a_save, "{name}: {finding:?}");
    }
}
