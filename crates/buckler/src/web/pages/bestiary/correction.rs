//! The figures of a monster or a hero as a form, and what typing in it changes.

use std::collections::BTreeMap;

use maud::{Markup, html};
use serde_json::json;

use super::counted;

/// What was typed in the fields of a form, by their keys. A field that was never touched is not here.
pub type Typed = BTreeMap<String, String>;

/// One figure, as the text of a field, and the way to change it.
pub struct Figure<T> {
    /// The part of the stat block that it stands under.
    pub group: String,
    /// Made of its group and its label, so that a correction outlasts a change elsewhere in the source.
    pub key: String,
    pub label: String,
    pub text: String,
    pub is_long: bool,
    /// Where it comes among the corrections. One that others follow from is made before them.
    pub stage: u8,
    pub set: Setter<T>,
}

type Setter<T> = Box<dyn Fn(&mut T, &str) -> Result<(), String>>;

pub trait Figures: Clone + 'static {
    fn figures(&self) -> Vec<Figure<Self>>;

    /// Called once the figures of these groups and labels have been changed.
    fn settle(&mut self, _changed: &[(String, String)]) {}
}

/// A block with the GM's corrections, and the ones that would not do.
pub struct Corrected<T> {
    pub original: T,
    pub block: T,
    typed: Typed,
    /// What each corrected figure would be without its correction.
    was: BTreeMap<String, String>,
    pub faults: BTreeMap<String, String>,
}

impl<T: Figures> Corrected<T> {
    pub fn new(original: T, typed: Option<&Typed>) -> Self {
        let typed = typed.cloned().unwrap_or_default();
        let (mut block, mut was, mut faults) = (original.clone(), BTreeMap::new(), BTreeMap::new());
        let mut wanted = if typed.is_empty() { Vec::new() } else { original.figures() };
        wanted.retain(|figure| typed.contains_key(&figure.key));
        wanted.sort_by_key(|figure| figure.stage);

        let mut changed = Vec::new();
        for Figure { group, key, label, text, set, .. } in wanted {
            let now = block.figures().into_iter().find(|figure| figure.key == key).map_or(text, |figure| figure.text);
            if typed[&key] == now {
                continue;
            }
            match set(&mut block, &typed[&key]) {
                Ok(()) => changed.push((group, label)),
                Err(fault) => drop(faults.insert(key.clone(), format!("{label}: {fault}"))),
            }
            was.insert(key, now);
        }
        block.settle(&changed);
        Self { original, block, typed, was, faults }
    }
}

pub fn form<T: Figures>(id: &str, corrected: &Corrected<T>) -> Markup {
    let figures = corrected.original.figures();
    let mut shown: Typed = corrected.block.figures().into_iter().map(|figure| (figure.key, figure.text)).collect();
    shown.extend(corrected.typed.clone());
    let path = |key: &str| format!("typed.{id}.{key}");
    html! {
        section.stack id={ "figures-" (id) } aria-label="Figures" {
            div.row.wrap {
                h2.label.grow { "Correct any figure" }
                @if !corrected.was.is_empty() {
                    span.gold.small { (counted(corrected.was.len(), "correction")) }
                    button.quiet data-clear={ "typed." (id) } { "Undo them all" }
                }
            }
            @for group in figures.chunk_by(|a, b| a.group == b.group) {
                fieldset.figures {
                    @if !group[0].group.is_empty() { legend { (group[0].group) } }
                    @for figure in group {
                        label.field.long[figure.is_long].corrected[corrected.was.contains_key(&figure.key)] {
                            span { (figure.label) }
                            input name=(figure.key) value=(shown.get(&figure.key).unwrap_or(&figure.text))
                                data-draft=(path(&figure.key)) data-blank=(json!("")) autocomplete="off"
                                aria-invalid=[corrected.faults.contains_key(&figure.key).then_some("true")];
                        }
                    }
                    @for figure in group {
                        @if let Some(fault) = corrected.faults.get(&figure.key) { p.note.bad data-announce { (fault) } }
                        @if let Some(was) = corrected.was.get(&figure.key) {
                            p.was.row.small {
                                span.grow.gold { (figure.label) " was " (if was.is_empty() { "blank" } else { was }) }
                                button.quiet data-clear=(path(&figure.key)) { "Put it back" }
                            }
                        }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use buckler_rules::d20::Ability;
    use buckler_statblock::{Monster, Save};

    use super::*;

    fn corrected(entry: &str, changes: &[(&str, &str)]) -> Corrected<Monster> {
        let block = format!("Imp\nAC 12\nHP 9\nSTR 8 DEX 14 CON 10 INT 10 WIS 10 CHA 10\nActions\n{entry}");
        let monster = buckler_statblock::read(block.as_bytes()).unwrap().monsters.remove(0);
        let key = |label: &str| monster.figures().into_iter().find(|figure| figure.label == label).unwrap().key;
        let typed = changes.iter().map(|(label, text)| (key(label), (*text).to_owned())).collect();
        Corrected::new(monster, Some(&typed))
    }

    #[test]
    fn a_corrected_figure_is_corrected_in_the_text_too() {
        let sting =
            "Sting. Melee Weapon Attack: +61 to hit, reach 5 ft. Hit: 4 (1d4 + 2) piercing damage, and it itches.";
        let imp = corrected(sting, &[("Attack bonus", "+6"), ("Damage", "1d6+2 piercing plus 1d4[poison]")]).block;
        assert_eq!(
            imp.entries[0].text,
            "Melee Weapon Attack: +6 to hit, reach 5 ft. Hit: 5 (1d6 + 2) piercing damage plus 2 (1d4) poison damage, and it itches."
        );
        assert_eq!(imp.unread, []);
    }

    #[test]
    fn an_attack_whose_bonus_was_garbled_keeps_its_damage() {
        let hook = "Hook. Melee Weapon Attack: +S to hit, reach 10 ft., one target. Hit: 10 (2d6 + 3) slashing damage.";
        let imp = corrected(hook, &[("Attack bonus", "5")]);
        assert!(imp.original.figures().iter().any(|figure| figure.text == "2d6+3 slashing"));
        let (entry, attack) = imp.block.attacks().next().unwrap();
        assert_eq!((attack.bonus, attack.reach, attack.damage.len()), (5, Some(10), 1));
        assert_eq!(entry.text, hook["Hook. ".len()..].replace("+S", "+5"));
    }

    #[test]
    fn a_save_that_was_a_formula_can_be_given_its_dc() {
        let imp = corrected(
            "Hex. The target must make a Wisdom saving throw against your spell save DC.",
            &[("Save DC", "14")],
        )
        .block;
        assert_eq!(imp.entries[0].save, Some(Save::new(Ability::Wis, 14)));
    }

    #[test]
    fn a_save_follows_its_score_unless_it_is_corrected_too() {
        let imp = corrected("Grin. It grins.", &[]).original;
        let keys: Vec<_> =
            imp.figures().into_iter().filter(|figure| figure.label == "Dex").map(|figure| figure.key).collect();
        let [save, score] = &keys[..] else { panic!("{keys:?}") };
        let mut typed = Typed::from([(score.clone(), "18".to_owned())]);
        let nimble = Corrected::new(imp.clone(), Some(&typed)).block;
        assert_eq!((nimble.saves.dex, nimble.initiative), (4, 4));
        typed.insert(save.clone(), "+2".to_owned());
        assert_eq!(Corrected::new(imp, Some(&typed)).block.saves.dex, 2);
    }

    #[test]
    fn a_figure_that_will_not_do_is_named_and_changes_nothing() {
        let imp = corrected("Grin. It grins.", &[("Hit Points", "lots")]);
        assert_eq!(imp.faults.values().collect::<Vec<_>>(), ["Hit Points: give a whole number from 1 to 1000000"]);
        assert_eq!(imp.block, imp.original);
    }
}
