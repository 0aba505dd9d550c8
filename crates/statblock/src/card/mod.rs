//! A monster as a players-roll card: for a terminal, in markdown, in HTML and in JSON.

mod document;
mod html;
mod json;
mod markdown;
mod sheet;
mod terminal;
pub(crate) mod wording;

use buckler_rules::d20::RuleSet;

pub use self::document::convert_document;
use self::sheet::Sheet;
use crate::Monster;

/// A monster under a rule set. Its attack bonuses, saves and skills become DCs; the DCs that it imposes stay.
///
/// It serializes as `{"name", "ac", "hp", "saves", "skills", "attacks", "abilities", "unread", "stat_block"}`, where the last is the
/// whole [`Monster`], so that [`read`](crate::read) takes the JSON back with nothing lost.
#[derive(Clone, Copy, Debug)]
pub struct Card<'a> {
    monster: &'a Monster,
    rules: RuleSet,
}

impl<'a> Card<'a> {
    /// The style sheet for [`Card::to_html`], on screen and on paper. It styles only what is inside `.stat-card` and `.stat-cards`.
    pub const CSS: &'static str = include_str!("card.css");

    /// The card of `monster` under `rules`.
    pub fn new(monster: &'a Monster, rules: RuleSet) -> Self {
        Self { monster, rules }
    }

    /// Plain text, wrapped to `width` columns.
    pub fn to_text(&self, width: usize) -> String {
        terminal::write(&self.sheet(), width, false)
    }

    /// Like [`Card::to_text`], with a terminal's bold and colour. No text of the monster's can add an escape of its own.
    pub fn to_ansi(&self, width: usize) -> String {
        terminal::write(&self.sheet(), width, true)
    }

    /// Markdown.
    pub fn to_markdown(&self) -> String {
        markdown::write(&self.sheet())
    }

    /// One `<article class="stat-card">`, with all of the monster's text escaped.
    pub fn to_html(&self) -> String {
        html::card(&self.sheet()).into_string()
    }

    /// A whole HTML file of cards, which needs nothing else and prints on A4 or Letter with no card split.
    /// The cards may change places, to fill the pages.
    /// `footer` is plain text, for a credit.
    pub fn page(title: &str, cards: &[Self], footer: &str) -> String {
        html::page(title, &cards.iter().map(Self::sheet).collect::<Vec<_>>(), footer).into_string()
    }

    fn sheet(&self) -> Sheet<'a> {
        Sheet::new(self.monster, self.rules)
    }
}
