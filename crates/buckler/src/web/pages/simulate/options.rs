//! The controls that the builder and a table's page share.

use maud::{Markup, html};
use serde_json::{Value, json};

use super::Question;
use crate::games::fifth::Tactics;
use crate::odds::percent;
use crate::sim::Variant;
use crate::table::MAX_COMBATANTS;
use crate::web::pages::parts::field;

const COMPARISONS: [(&str, &str); 11] = [
    ("massive-damage", "Massive Damage"),
    ("no-massive-damage", "no Massive Damage"),
    ("ua", "the Unearthed Arcana numbers"),
    ("classic", "ordinary 5e"),
    ("average-damage", "average monster damage"),
    ("rolled-damage", "rolled monster damage"),
    ("saves-and-attacks", "Bless counting on defenses"),
    ("monsters-focus", "monsters that focus"),
    ("monsters-spread", "monsters that spread"),
    ("monsters-random", "monsters that attack at random"),
    ("monsters-likely", "monsters that mostly attack the front"),
];

pub fn comparison_title(variant: &Variant) -> String {
    let name = variant.to_string();
    COMPARISONS.iter().find(|(known, _)| *known == name).map_or(name, |(_, title)| (*title).to_owned())
}

/// A value of the fight file, as a field shows it.
pub fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// A list to choose from, bound to `path` in the draft. `now` is kept on it even if it is no known choice.
pub fn select(label: &str, path: &str, now: &str, mut choices: Vec<(String, String)>) -> Markup {
    if !now.is_empty() && choices.iter().all(|(value, _)| value != now) {
        choices.push((now.to_owned(), now.to_owned()));
    }
    let options = html! { @for (value, title) in choices { option value=(value) selected[value == now] { (title) } } };
    field(label, html! { select data-draft=(path) { (options) } })
}

pub fn assumptions(question: &Question) -> Markup {
    let simulation = &question.fight["simulation"];
    let tactics = |label, key: &str| {
        let choice = |tactics: Tactics| (tactics.name().to_owned(), tactics.whom(key == "party_tactics").to_owned());
        select(label, &format!("fight.simulation.{key}"), &text(&simulation[key]), Tactics::ALL.map(choice).into())
    };
    let comparisons =
        std::iter::once(("", "nothing")).chain(COMPARISONS).map(|(name, title)| (name.into(), title.into()));
    html! {
        (tactics("The party attacks", "party_tactics"))
        (tactics("The monsters attack", "monster_tactics"))
        (field("An area catches", html! {
            input type="number" min="1" max=(MAX_COMBATANTS) placeholder="as many as its size suggests"
                data-draft="fight.simulation.area_targets" value=(text(&simulation["area_targets"]));
        }))
        (field("A monster's area catches", html! {
            input type="number" min="1" max=(MAX_COMBATANTS) placeholder="as many as any area"
                data-draft="fight.simulation.monster_area_targets" value=(text(&simulation["monster_area_targets"]));
        }))
        (field("Limit on a wipe, %", html! {
            input type="number" min="0.1" max="99" step="any" placeholder="5" data-draft="max_wipe" value=[question.max_wipe];
        }))
        (select("Compare with", "compare", question.compare.as_deref().unwrap_or(""), comparisons.collect()))
    }
}

pub fn tune_button(question: &Question, monster: &str) -> Markup {
    let pressed = question.tune.as_deref() == Some(monster);
    html! {
        button type="button" data-toggle=(json!({ "tune": monster })) aria-pressed=(pressed) aria-label={ "Tune " (monster) }
            title={ "How many keep the chance of a wipe under " (percent(question.max_wipe())) "?" } { "Tune" }
    }
}
