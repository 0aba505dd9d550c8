//! Real dice, one tap for each.

use maud::{Markup, html};

use crate::games::stonetop::Command;
use crate::web::pages::parts;

const MOST_DICE: usize = 6;
const MOST_SIDES: u32 = 20;

/// A roll that is sent as `command`, with the faces as its `dice`.
pub struct Keypad<'a> {
    /// Tells this roll from the last, so that no face passes from one to the next.
    pub id: String,
    pub dice: &'a [u32],
    pub command: Command,
    /// The path of the draft that is done with once it is sent.
    pub clears: Option<&'a str>,
}

impl Keypad<'_> {
    pub fn keys(&self) -> Markup {
        if self.dice.len() > MOST_DICE || self.dice.iter().any(|sides| *sides > MOST_SIDES) {
            return self.field();
        }
        // Two quick taps on one key count as one, so each d6 of a move has a row of its own for rolling doubles.
        let mut rows = self.dice.to_vec();
        if !matches!(self.dice, [6, 6] | [6, 6, 6]) {
            rows.dedup();
        }
        let id = self.dice.iter().fold(format!("roll-{}", self.id), |id, sides| format!("{id}-{sides}"));
        html! {
            div.stack.tight.real-dice id=(id) data-dice=(self.dice.len()) role="group" aria-label="Real dice" {
                div.row.small.dim.tapped {
                    span.grow { "Real dice: tap " @if self.dice.len() > 1 { "each in turn" } @else { "what you rolled" } }
                    @if self.dice.len() > 1 {
                        @for sides in self.dice { span.die { "d" (sides) } }
                        button.quiet type="button" data-restart hidden aria-label="Start the dice again" { "↺" }
                    }
                }
                @for sides in rows {
                    @let columns = sides.div_ceil(sides.div_ceil(6));
                    div.keypad style={ "--columns:" (columns) } {
                        @for face in 1..=sides {
                            button type="button" data-face=(face) data-command=(self.command) data-clear=[self.clears] { (face) }
                        }
                    }
                }
            }
        }
    }

    /// For dice too many or too large to tap.
    fn field(&self) -> Markup {
        html! {
            form.row.bottom data-command=(self.command) data-clear=[self.clears] {
                div.grow { (parts::field("Real dice, in order", html! { input name="dice" data-type="numbers" required autocomplete="off"; })) }
                button { "Send" }
            }
        }
    }

    /// The keys, and under them the button that has the app roll.
    pub fn with_app_button(&self) -> Markup {
        html! { (self.keys()) button.primary type="button" data-command=(self.command) data-clear=[self.clears] { "Roll for me" } }
    }
}
