//! Labelled form controls.

use std::fmt::Display;

use maud::{Markup, html};
use serde_json::Value;

use super::fight::{Combatant, FightView};
use crate::web::pages::parts;

/// A one-line field, which renders with its label.
#[derive(Default)]
pub struct Input<'a> {
    label: &'a str,
    name: String,
    value: Option<String>,
    hint: Option<String>,
    reads: Option<&'a str>,
    blank: Option<&'a str>,
    draft: Option<String>,
    list: Option<&'a str>,
    number: bool,
    required: bool,
}

pub fn text(label: &str, name: impl Into<String>) -> Input<'_> {
    Input { label, name: name.into(), ..Input::default() }
}

pub fn number(label: &str, name: impl Into<String>) -> Input<'_> {
    Input { number: true, ..text(label, name) }
}

impl<'a> Input<'a> {
    pub fn value(self, value: impl Display) -> Self {
        self.maybe(Some(value))
    }

    pub fn maybe(self, value: Option<impl Display>) -> Self {
        Self { value: value.map(|value| value.to_string()), ..self }
    }

    pub fn hint(self, hint: impl Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }

    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    /// Left blank, it takes the value away.
    pub fn erasable(self) -> Self {
        Self { blank: Some("null"), ..self }
    }

    /// Left blank, it sends empty text.
    pub fn clearable(self) -> Self {
        Self { blank: Some("\"\""), ..self }
    }

    /// For a figure that is worked out unless one is typed: what it holds becomes its hint.
    pub fn worked_out(self, is_worked_out: bool) -> Self {
        if is_worked_out { Self { hint: self.value, value: None, ..self } } else { self }
    }

    /// Left blank, it sends nothing.
    pub fn optional(self) -> Self {
        Self { blank: None, required: false, ..self }
    }

    /// Left blank, it sends 0.
    pub fn zeroable(self) -> Self {
        Self { blank: Some("0"), ..self }
    }

    /// It holds a list of words, which may be empty.
    pub fn words(self, items: impl IntoIterator<Item = impl Display>) -> Self {
        Self { reads: Some("list"), ..self.numbers(items).emptiable() }
    }

    pub fn numbers(self, items: impl IntoIterator<Item = impl Display>) -> Self {
        let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
        Self { reads: Some("numbers"), ..self.value(items.join(", ")) }
    }

    /// Left blank, it sends an empty list.
    pub fn emptiable(self) -> Self {
        Self { blank: Some("[]"), ..self }
    }

    pub fn suggesting(self, list: &'a str) -> Self {
        Self { list: Some(list), ..self }
    }

    /// Keeps what was typed for the next time, under `key` in the draft.
    pub fn remembered(self, fight: &FightView, key: String) -> Self {
        let kept = fight.draft.get::<Value>(&key).map(|kept| kept.as_str().map_or(kept.to_string(), String::from));
        Self { value: kept.or(self.value), draft: Some(key), ..self }
    }
}

impl maud::Render for Input<'_> {
    fn render(&self) -> Markup {
        let input = html! {
            input type=(if self.number { "number" } else { "text" }) name=(self.name) value=[&self.value]
                placeholder=[&self.hint] data-type=[self.reads] data-blank=[self.blank] data-draft=[&self.draft]
                list=[self.list] required[self.required] autocomplete="off";
        };
        parts::field(self.label, input)
    }
}

/// A box that sends `true` or `false`.
pub fn check(label: &str, name: &str, checked: bool) -> Markup {
    html! { label.check { input type="checkbox" name=(name) checked[checked]; (label) } }
}

/// A box that sends nothing unless it is ticked.
pub fn flag(label: &str, name: &str) -> Markup {
    html! { label.check { input type="checkbox" name=(name) value="true" data-type="json"; (label) } }
}

/// A list to choose from: each option is a value and its words. An empty value sends nothing.
pub fn select<V: Display, W: Display>(
    label: &str,
    name: &str,
    chosen: impl Display,
    options: impl IntoIterator<Item = (V, W)>,
) -> Markup {
    let chosen = chosen.to_string();
    let list = html! {
        select name=(name) {
            @for (value, words) in options { option value=(value) selected[value.to_string() == chosen] { (words) } }
        }
    };
    parts::field(label, list)
}

/// The level of a slot to spend, if any.
pub fn slot() -> Markup {
    let list = html! {
        select name="slot" data-type="number" {
            option value="" { "None" }
            @for level in 1..=9 { option value=(level) { "Level " (level) } }
        }
    };
    parts::field("Spell slot", list)
}

/// Combatants as chips. A `name` that ends in `[]` takes several of them.
pub fn people<'a>(
    legend: &str,
    name: &str,
    people: impl Iterator<Item = Combatant<'a>>,
    ticked: impl Fn(&Combatant) -> bool,
) -> Markup {
    let several = name.ends_with("[]");
    html! {
        fieldset {
            legend { (legend) }
            div.chips {
                @for who in people {
                    label.chip id={ "pick-" (name) (who.id) } {
                        input type=(if several { "checkbox" } else { "radio" }) name=(name) value=(who.id)
                            checked[ticked(&who)] required[!several];
                        (who.name)
                    }
                }
            }
        }
    }
}

/// A button that is on or off, and changes the draft.
pub fn toggle(label: &str, on: bool, set: &Value, key: Option<&str>) -> Markup {
    html! { button type="button" aria-pressed=(on) data-set=(set) data-key=[key] { (label) } }
}
