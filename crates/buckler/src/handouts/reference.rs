//! One page for the players: how their rolls work under this table's rule set, and each hero's modifiers.

use buckler_rules::d20::{Feature, MonsterDamage, Numbers, Portent, RollsCountAs};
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
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) ": players' reference" }
                style { (PreEscaped(include_str!("reference.css"))) }
            }
            body.crowded[heroes.len() > 6] {
                header { h1 { (title) } p { "Players' reference · " (scene.rules.title()) } }
                @if let Some(warning) = scene.rules.warning() { p.warning { (warning) } }
                (modifiers(scene, &heroes))
                main {
                    @match (scene.rules.defense(), scene.rules.saving_attack()) {
                        (Some(defense), Some(saving_attack)) => {
                            (defending(scene, defense))
                            (saving_attacks(scene, saving_attack))
                            (other_rolls(scene, defense, &heroes))
                        }
                        _ => section { h2 { "Ordinary 5e" } p { "The monsters roll their own attacks, saves and checks, against the numbers above." } },
                    }
                    (features(scene, &heroes))
                }
            }
        }
    };
    page.into_string() + "\n"
}

fn modifiers(scene: &Scene, heroes: &[(&str, &Sheet)]) -> Markup {
    let cell = |value: Option<i32>, what: &str, numbers: Option<Numbers>| {
        html! {
            td {
                @match (value, numbers) {
                    (Some(value), Some(numbers)) => { b { (format!("{:+}", numbers.modifier(value))) } small { (what) " " (value) } }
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

/// `d20 + your AC − 10`.
fn sum(what: &str, numbers: Numbers) -> Markup {
    let taken = numbers.modifier(0);
    html! { p.sum { "d20 + your " (what) @if taken != 0 { (if taken < 0 { " − " } else { " + " }) (taken.abs()) } } }
}

fn defending(scene: &Scene, numbers: Numbers) -> Markup {
    html! {
        section {
            h2 { "When you are attacked" }
            (sum("AC", numbers))
            p { "Meet or beat the DC (" (numbers.base) " + the attack bonus), and the attack misses." }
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

fn saving_attacks(scene: &Scene, numbers: Numbers) -> Markup {
    html! {
        section {
            h2 { "When you force a save" }
            (sum("save DC", numbers))
            p { "Meet or beat the DC (" (numbers.base) " + its save bonus), and the effect lands. Otherwise it takes half only if the effect says so." }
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

fn other_rolls(scene: &Scene, numbers: Numbers, heroes: &[(&str, &Sheet)]) -> Markup {
    html! {
        section {
            h2 { "When it sneaks or bluffs" }
            (sum("passive score", numbers))
            p { "Meet or beat the DC (" (numbers.base) " + its skill bonus), and you win." }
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

fn features(scene: &Scene, heroes: &[(&str, &Sheet)]) -> Markup {
    let holders = |&feature: &Feature| {
        let names: Vec<_> =
            heroes.iter().filter(|(_, sheet)| sheet.features.contains(feature)).map(|(name, _)| *name).collect();
        (!names.is_empty()).then(|| (feature, names.join(", ")))
    };
    let held: Vec<_> = Feature::ALL.iter().filter_map(holders).collect();
    html! {
        @if !held.is_empty() && scene.rules.defense().is_some() {
            section {
                h2 { "Your features" }
                ul { @for (feature, names) in held { li { b { (feature.title()) } " (" (names) "): " (feature.summary()) "." } } }
            }
        }
    }
}
