//! A monster as a card.

use std::fmt;

use maud::html;

use super::Monster;

impl Monster {
    /// Its attacks as one damage line.
    pub fn damage_line(&self) -> String {
        self.attacks.iter().map(ToString::to_string).collect::<Vec<_>>().join(" or ")
    }

    /// The card as an `article` of class `monster`, with all of its text escaped.
    pub fn to_html(&self) -> String {
        let card = html! {
            article.monster {
                h2 { (self.name) }
                @if !self.tags.is_empty() { p { i { (self.tag_line()) } } }
                p { b { "HP" } " " (self.hp) " · " b { "Armor" } " " (self.armor_line()) }
                @for (label, text) in self.labelled() { p { b { (label) } " " (text) } }
                @if !self.moves.is_empty() { ul { @for line in &self.moves { li { (line) } } } }
                @for note in &self.notes { p { (note) } }
            }
        };
        card.into_string()
    }

    fn tag_line(&self) -> String {
        let line = self.tags.join(", ");
        let mut letters = line.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    fn armor_line(&self) -> String {
        match self.armor_source.as_str() {
            "" => self.armor.to_string(),
            source if source.contains('(') => format!("{} {source}", self.armor),
            source => format!("{} ({source})", self.armor),
        }
    }

    fn labelled(&self) -> impl Iterator<Item = (&'static str, String)> {
        let lines = [
            ("Damage", self.damage_line()),
            ("Special qualities", self.qualities.clone()),
            ("Instinct", self.instinct.clone()),
        ];
        lines.into_iter().filter(|(_, text)| !text.is_empty())
    }
}

impl fmt::Display for Monster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.name)?;
        if !self.tags.is_empty() {
            writeln!(f, "{}", self.tag_line())?;
        }
        write!(f, "HP {}; Armor {}", self.hp, self.armor_line())?;
        self.labelled().try_for_each(|(label, text)| write!(f, "\n{label} {text}"))?;
        self.moves.iter().try_for_each(|line| write!(f, "\n- {line}"))?;
        self.notes.iter().try_for_each(|note| write!(f, "\nNote: {note}"))
    }
}
