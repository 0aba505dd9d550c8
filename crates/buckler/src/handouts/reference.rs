//! One page for the players: how their rolls work under this table's rule set, and each hero's modifiers.

use std::collections::BTreeSet;

use buckler_fifth::engine::Rulebook;
use buckler_rules::d20::{MonsterDamage, Numbers, Portent, RollsCountAs, RuleSet};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::games::fifth::{Fifth, Scene, Sheet, Side};

/// The reference, as a whole HTML file.
pub fn reference(title: &str, fight: &Fifth) -> String {
    let scene = fight.scene();
    let heroes: Vec<_> = fight
        .combatants()
        .filter(|(who, _)| who.side == Side::Hero)
        .map(|(who, sheet)| (who.name.as_str(), &**sheet))
        .collect();
    let own = heroes.iter().filter_map(|(_, sheet)| sheet.rules);
    let mut rule_sets: Vec<RuleSet> = Vec::new();
    for rules in [scene.rules].into_iter().chain(own).filter(|rules| rules.defense().is_some()) {
        if !rule_sets.contains(&rules) {
            rule_sets.push(rules);
        }
    }
    // The type shrinks as the page fills, so that it stays one page.
    let held: BTreeSet<_> = heroes.iter().flat_map(|(_, sheet)| &sheet.features).collect();
    let load = 2 * heroes.len() + 2 * held.len() + 6 * rule_sets.len();
    let points = (10.6 - load as f32 / 22.0).clamp(7.0, 10.0);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) ": players' reference" }
                style { (PreEscaped(include_str!("reference.css"))) }
            }
            body style={ "font-size: " (format!("{points:.1}")) "pt" } {
                header { h1 { (title) } p { "Players' reference · " (scene.rules.title()) } }
                @if let Some(warning) = scene.rules.warning() { p.warning { (warning) } }
                (modifiers(scene, &heroes))
                main {
                    @if rule_sets.is_empty() {
                        section { h2 { "Ordinary 5e" } p { "The monsters roll their own attacks, saves and checks, against the numbers above." } }
                    } @else {
                        (defending(scene, &rule_sets))
                        (saving_attacks(scene, &rule_sets))
                        (other_rolls(scene, &rule_sets, &heroes))
                        (features(&heroes, &held, fight.rulebook()))
                    }
                }
            }
        }
    };
    page.into_string() + "\n"
}

fn modifiers(scene: &Scene, heroes: &[(&str, &Sheet)]) -> Markup {
    let is_mixed = heroes.iter().any(|(_, sheet)| sheet.rules.is_some_and(|own| own != scene.rules));
    let cell = |value: Option<i32>, what: &str, numbers: Option<Numbers>| {
        html! {
            td {
                @match (value, numbers) {
                    (Some(value), Some(numbers)) => { b { (format!("{:+}", numbers.modifier(value))) } small { (what) " " (value) @if is_mixed { ", against " (numbers.base) " + bonus" } } }
                    (Some(value), None) => { b { (value) } small { (what) ": the GM rolls" } }
                    (None, _) => span.blank {},
                }
            }
        }
    };
    html! {
        table {
            tr { th { "Add to your d20" } th { "Defense" } th { (scene.rules.saving_attack_name()) } th { "Passive Perception" } }
            @for (name, sheet) in heroes {
                @let rules = sheet.rules.unwrap_or(scene.rules);
                tr {
                    th scope="row" { (name) @if rules != scene.rules { small { (rules.title()) } } }
                    (cell(Some(sheet.ac), "AC", rules.defense()))
                    (cell(sheet.spell_dc, "DC", rules.saving_attack()))
                    (cell(sheet.passive_perception, "score", rules.defense()))
                }
            }
        }
    }
}

/// `d20 + your AC − 10`, and the DC that it must meet, under each rule set that someone plays by.
fn sums(rule_sets: &[RuleSet], numbers: fn(RuleSet) -> Option<Numbers>, own: &str, theirs: &str) -> Markup {
    html! {
        @for (rules, numbers) in rule_sets.iter().filter_map(|&rules| Some((rules, numbers(rules)?))) {
            @let taken = numbers.modifier(0);
            p.sum {
                "d20 + your " (own) @if taken != 0 { (if taken < 0 { " − " } else { " + " }) (taken.abs()) }
                small { @if rule_sets.len() > 1 { (rules.title()) ": " } "the DC is " (numbers.base) " + " (theirs) }
            }
        }
    }
}

fn defending(scene: &Scene, rule_sets: &[RuleSet]) -> Markup {
    html! {
        section {
            h2 { "When you are attacked" }
            (sums(rule_sets, RuleSet::defense, "AC", "the attack bonus"))
            p { "Meet or beat the DC, and the attack misses." }
            ul {
                li { b { "Natural 20:" } " you avoid it, whatever the total." }
                li {
                    b { "Natural 1:" } " a critical hit, whatever the total. "
                    @if scene.settings.monster_damage == MonsterDamage::Average { "It deals twice the listed average." } @else { "Its damage dice are rolled twice." }
                }
                li { b { "Roll two, keep the higher" } " if you are Dodging or unseen, or the attacker is blinded, frightened, poisoned, prone, restrained or at long range." }
                li { b { "Roll two, keep the lower" } " if you are blinded, restrained, stunned or reckless, or the attacker is unseen or has Pack Tactics. Any of each cancels." }
                li { b { "Prone:" } " the lower against attackers within 5 feet, the higher against the rest." }
                li { b { "Paralyzed or unconscious:" } " the lower, and within 5 feet any failure is a critical hit." }
                li { b { "Cover:" } " +2 for half, +5 for three-quarters." }
            }
        }
    }
}

fn saving_attacks(scene: &Scene, rule_sets: &[RuleSet]) -> Markup {
    html! {
        section {
            h2 { "When you force a save" }
            (sums(rule_sets, RuleSet::saving_attack, "save DC", "its save bonus"))
            p { "Meet or beat the DC, and the effect lands. Otherwise it takes half only if the effect says so." }
            ul {
                li { "Roll a d20 for each target, and the damage once for all." }
                @if scene.settings.massive_damage {
                    li { b { "Natural 20:" } " it lands, and that target takes the damage dice twice. " b { "Natural 1:" } " nothing, not even half." }
                } @else {
                    li { "A natural 1 or 20 means nothing special." }
                }
                li { "Its advantage on the save, as from Magic Resistance, is your disadvantage, and the reverse." }
                li { "If it repeats the save, you roll again: success keeps the effect." }
            }
        }
    }
}

fn other_rolls(scene: &Scene, rule_sets: &[RuleSet], heroes: &[(&str, &Sheet)]) -> Markup {
    html! {
        section {
            h2 { "When it sneaks or bluffs" }
            (sums(rule_sets, RuleSet::defense, "passive score", "its skill bonus"))
            p { "Meet or beat the DC, and you win." }
        }
        section {
            h2 { "What stays the same" }
            p { "Your own attacks, saves, checks, concentration and death saves. You may hand any of the rolls above to the GM." }
            p {
                @match scene.settings.rolls_count_as {
                    RollsCountAs::SavesAndAttacks => "Here a defense counts as a save and a saving attack as an attack: Bless, Bane and both Inspirations apply.",
                    RollsCountAs::AbilityChecks => "Here those rolls count as ability checks: Guidance, Help and both Inspirations apply.",
                    _ => "Those rolls are still the monster's: Bless, Guidance, Help and Inspiration do not apply.",
                }
            }
            @if heroes.iter().any(|(_, sheet)| !sheet.portent.is_empty()) {
                p { b { "Portent" } " replaces the roll with " @if scene.settings.portent == Portent::Choice { "the foretold face or " } "21 minus the foretold face." }
            }
        }
    }
}

fn features(heroes: &[(&str, &Sheet)], ids: &BTreeSet<&String>, rulebook: &Rulebook) -> Markup {
    let holders = |id: &&String| {
        let names: Vec<_> =
            heroes.iter().filter(|(_, sheet)| sheet.features.contains(*id)).map(|(name, _)| *name).collect();
        Some((rulebook.definition(rulebook.find(id)?), names.join(", ")))
    };
    let held: Vec<_> = ids.iter().filter_map(holders).collect();
    html! {
        @if !held.is_empty() {
            section.features {
                h2 { "Your features" }
                ul { @for (feature, names) in held { li { b { (feature.name) } " (" (names) "): " (feature.summary()) } } }
            }
        }
    }
}
