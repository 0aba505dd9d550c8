//! Real dice, one tap for each.

use maud::{Markup, html};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::web::pages::{Draft, parts};

const MOST_DICE: usize = 6;
const MOST_SIDES: u32 = 20;

/// The faces tapped so far, and the roll that they are for.
#[derive(Deserialize)]
struct Tapped {
    roll: String,
    faces: Vec<u32>,
}

/// A roll that is sent as `command`, with the faces as its `dice`.
pub struct Pad<'a> {
    /// Tells this roll from the last, so that no face passes from one to the next.
    pub id: &'a str,
    pub dice: &'a [u32],
    pub command: Value,
    /// The paths of the draft that are done with once it is sent.
    pub clears: &'a str,
}

impl Pad<'_> {
    pub fn keys(&self, draft: &Draft) -> Markup {
        if self.dice.len() > MOST_DICE || self.dice.iter().any(|sides| *sides > MOST_SIDES) {
            return self.field();
        }
        let roll = format!("{}{:?}", self.id, self.dice);
        let tapped =
            draft.get::<Tapped>("pad").filter(|tapped| tapped.roll == roll && tapped.faces.len() < self.dice.len());
        let faces = tapped.map(|tapped| tapped.faces).unwrap_or_default();
        let Some(&sides) = self.dice.get(faces.len()) else { return html! {} };
        let columns = if sides <= 6 { sides } else { sides.div_ceil(sides.div_ceil(6)) };
        html! {
            div.stack.tight role="group" aria-label="Real dice" {
                div.row.small.dim.tapped {
                    span.grow { @if faces.is_empty() { "Real dice: tap what you rolled" } @else { "And the next die" } }
                    @for (place, sides) in self.dice.iter().enumerate() {
                        span.die.now[place == faces.len()] { @if let Some(face) = faces.get(place) { b { (face) } } @else { "d" (sides) } }
                    }
                    @if !faces.is_empty() { button.quiet type="button" data-clear="pad" aria-label="Start the dice again" { "↺" } }
                }
                div.keypad style={ "--columns:" (columns) } {
                    @for face in 1..=sides {
                        @let so_far = [faces.as_slice(), &[face]].concat();
                        @if so_far.len() == self.dice.len() {
                            button type="button" data-command=(self.with(&so_far)) data-clear=(self.clears) { (face) }
                        } @else {
                            button type="button" data-set=(json!({ "pad": { "roll": roll, "faces": so_far } })) { (face) }
                        }
                    }
                }
            }
        }
    }

    /// For dice too many or too large to tap.
    fn field(&self) -> Markup {
        html! {
            form.row.bottom data-command=(self.command) data-clear=(self.clears) {
                div.grow { (parts::field("Real dice, in order", html! { input name="dice" data-type="numbers" required autocomplete="off"; })) }
                button { "Send" }
            }
        }
    }

    pub fn app_button(&self, label: &str) -> Markup {
        html! { button.primary type="button" data-command=(self.command) data-clear=(self.clears) { (label) } }
    }

    fn with(&self, faces: &[u32]) -> Value {
        let mut command = self.command.clone();
        command["dice"] = json!(faces);
        command
    }
}
