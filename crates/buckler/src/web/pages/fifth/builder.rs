//! The fields that build a hero: for the GM who adds one, a player who brings one, and whoever levels one up.

use buckler_fifth::hero::{SKILLS, Tables};
use buckler_fifth::language::{Kind, id_of, same_name};
use buckler_fifth::packs;
use buckler_rules::d20::{Ability, Edition};
use maud::{Markup, html};

use super::fields::{self, check, number, text};
use super::words;
use crate::games::fifth::Sheet;

/// A name, and then either AC and HP or a build. Its fields are under `combatant`.
pub fn new_hero(edition: Edition) -> Markup {
    html! {
        div.fields {
            (crate::web::pages::parts::field("Name", html! { input name="combatant.name" required autocomplete="off" autofocus; }))
            (number("AC", "combatant.ac"))
            (number("HP", "combatant.hp"))
        }
        p.dim.small { "That is enough to play. Or leave AC and HP blank, and have everything worked out:" }
        details.builder {
            summary { "Build from a class" }
            div.stack {
                (fields(edition, "combatant", &Sheet::default()))
                (text("Spells, with commas between", "combatant.spells").words([""; 0]).hint("guiding bolt, bless"))
            }
        }
    }
}

/// The fields for a build, at `path` in a command.
pub fn fields(edition: Edition, path: &str, sheet: &Sheet) -> Markup {
    let (tables, build, at) = (Tables(edition), &sheet.build, |key: &str| format!("{path}.{key}"));
    let class = |place: usize, label: &str, level_label: &str| {
        let (name, level) = build.classes.0.get(place).map_or(("", 1), |(name, level)| (name, *level));
        let classes = tables.classes().into_iter().map(|class| (id_of(&class.name), class.name.as_str()));
        html! {
            (fields::select(label, &at(&format!("classes.{place}.name")), name, [(String::new(), "None")].into_iter().chain(classes)))
            (number(level_label, at(&format!("classes.{place}.level"))).value(level).required())
        }
    };
    let mut armor: Vec<_> = ["None"].into_iter().chain(tables.all_armor().iter().map(|it| it.name.as_str())).collect();
    let worn = armor.iter().copied().find(|name| name.eq_ignore_ascii_case(&build.armor)).unwrap_or(&build.armor);
    armor.extend((!worn.is_empty() && !armor.contains(&worn)).then_some(worn));
    html! {
        div.fields style="--min:8rem" {
            (class(0, "Class", "Level"))
            (text("Subclass", at("subclasses")).words(&build.subclasses).suggesting("subclass-names"))
            (text("Species", at("species")).value(&build.species).clearable().suggesting("species-names"))
        }
        details open[build.classes.0.len() > 1] {
            summary { "Multiclass" }
            div.fields style="--min:8rem" {
                @for place in 1..(build.classes.0.len() + 1).max(3) {
                    @let nth = words::ordinal(place as u8 + 1);
                    (class(place, &format!("{nth} class"), &format!("{nth} class's level")))
                }
            }
        }
        fieldset {
            legend { "Scores" }
            div.fields style="--min:3rem" {
                @for ability in Ability::ALL { (number(ability.short(), at(&format!("scores.{ability}"))).maybe(sheet.scores.get(ability)).hint(10)) }
            }
        }
        div.fields style="--min:8rem" {
            (fields::select("Armor", &at("armor"), worn, armor.iter().map(|name| (name, name))))
            (check("Shield", &at("shield"), build.shield))
            @for place in 0..(build.weapons.len() + 1).max(2) {
                (text(&format!("Weapon {}", place + 1), at("weapons[]")).maybe(build.weapons.get(place)).suggesting("weapon-names"))
            }
            @if edition == Edition::E2024 || !build.masteries.is_empty() {
                (text("Mastered weapons", at("masteries")).words(&build.masteries).suggesting("weapon-names"))
            }
        }
        (skills("Skills", &at("proficiencies[]"), &build.proficiencies))
        (skills("Expertise", &at("expertise[]"), &build.expertise))
        (features(edition, path, sheet))
        (names("subclass-names", tables.subclasses().iter().map(|it| it.name.as_str())))
        (names("species-names", tables.all_species().iter().map(|it| it.name.as_str())))
        (names("weapon-names", tables.weapons().iter().map(|it| it.name.as_str())))
    }
}

fn skills(title: &str, name: &str, chosen: &[String]) -> Markup {
    html! {
        details {
            summary { (title) @if !chosen.is_empty() { ": " (chosen.join(", ")) } }
            div.fields style="--min:9rem" role="group" aria-label=(title) {
                @for (skill, _) in SKILLS {
                    label.check { input type="checkbox" name=(name) value=(skill) checked[chosen.iter().any(|it| same_name(it, skill))]; (words::capital(skill)) }
                }
            }
        }
    }
}

/// What was chosen: a box for each that is on the sheet, and room for more.
pub fn features(edition: Edition, path: &str, sheet: &Sheet) -> Markup {
    let name = format!("{path}.features[]");
    let could_be_chosen =
        packs::all(edition).filter(|it| matches!(it.kind(), Kind::Feature | Kind::Feat | Kind::Item | Kind::Trait));
    html! {
        fieldset.stack.tight {
            legend { "Feats, fighting styles, invocations and items" }
            div.chips {
                @for id in &sheet.features {
                    label.chip id={ "feature-" (id) } {
                        input type="checkbox" name=(name) value=(id) checked;
                        (packs::find(edition, id).map_or(id, |it| &it.name))
                    }
                }
            }
            div.fields style="--min:8rem" {
                @for label in ["Add a feature", "And another"] { (text(label, &name).suggesting("feature-names")) }
            }
        }
        (names("feature-names", could_be_chosen.map(|it| it.name.as_str())))
    }
}

fn names<'a>(id: &str, names: impl Iterator<Item = &'a str>) -> Markup {
    html! { datalist id=(id) { @for name in names { option value=(name) {} } } }
}

/// Such as `dwarf cleric 5 / fighter 1`.
pub fn gist(sheet: &Sheet) -> String {
    let classes: Vec<_> = sheet.build.classes.0.iter().map(|(class, level)| format!("{class} {level}")).collect();
    format!("{} {}", sheet.build.species, classes.join(" / ")).trim().to_lowercase()
}
