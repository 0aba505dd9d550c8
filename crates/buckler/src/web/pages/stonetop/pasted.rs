//! Typed monsters, and the preview in which they are checked.

use buckler_statblock::stonetop::{Monster, Problem, Reading, read_with_warnings};
use maud::{Markup, PreEscaped, html};

use crate::web::pages::parts::field;

const EXAMPLE: &str = "Marsh hound
Group, stealthy
HP 6; Armor 1 (caked mud)
Damage bite d6+1 (close, grabby)
Instinct to run down whatever flees
- Circle to the unwatched side";

const MOST_CARDS: usize = 6;
const MOST_NOTES: usize = 30;

pub struct Pasted<'a> {
    pub text: &'a str,
    readings: Vec<Result<Reading, Problem>>,
    /// The limit that the text is past, if it is.
    too_long: Option<usize>,
}

impl<'a> Pasted<'a> {
    pub fn read(text: &'a str, most_bytes: usize) -> Self {
        let too_long = Some(most_bytes).filter(|most| text.len() > *most);
        let readings = if text.trim().is_empty() || too_long.is_some() { Vec::new() } else { read_with_warnings(text) };
        Self { text, readings, too_long }
    }

    pub fn monsters(&self) -> impl Iterator<Item = &Monster> {
        self.readings.iter().flatten().map(|reading| &reading.monster)
    }

    /// What keeps it from being used.
    pub fn faults(&self) -> impl Iterator<Item = String> {
        let too_long = self.too_long.map(|most| format!("this is too long: the limit is {} kB at a time", most / 1000));
        too_long.into_iter().chain(self.readings.iter().filter_map(|read| read.as_ref().err()).map(ToString::to_string))
    }

    /// Whether it holds monsters, and nothing that is wrong.
    pub fn is_sound(&self) -> bool {
        !self.readings.is_empty() && self.faults().next().is_none()
    }

    /// The box that is drafted at `path`, beside the preview.
    pub fn editor(&self, path: &str, takes_focus: bool) -> Markup {
        let text =
            html! { textarea data-draft=(path) rows="9" autofocus[takes_focus] placeholder=(EXAMPLE) { (self.text) } };
        html! { div.halves { (field("Type or paste one monster, or several", text)) (self.preview()) } }
    }

    pub fn preview(&self) -> Markup {
        let warnings = self.readings.iter().flatten().flat_map(|Reading { monster, warnings, .. }| {
            warnings.iter().map(|warning| format!("{}: {warning}.", monster.name))
        });
        let notes: Vec<_> =
            self.faults().map(|fault| (true, fault)).chain(warnings.map(|warning| (false, warning))).collect();
        let count = self.monsters().count();
        html! {
            div.stack aria-live="polite" {
                @if self.text.trim().is_empty() { p.empty { "A name and HP are enough. Its card shows here." } }
                @for (is_fault, words) in notes.iter().take(MOST_NOTES) { p.small.note.bad[*is_fault] { (words) } }
                @if notes.len() > MOST_NOTES { p.dim { "And " (notes.len() - MOST_NOTES) " more to check." } }
                @for monster in self.monsters().take(MOST_CARDS) { (card(monster)) }
                @if count > MOST_CARDS { p.dim { "And " (count - MOST_CARDS) " more monsters." } }
            }
        }
    }
}

pub fn card(monster: &Monster) -> Markup {
    html! { div.card { (PreEscaped(monster.to_html())) } }
}
