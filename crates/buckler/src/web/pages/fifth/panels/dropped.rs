//! The preview of dropped character sheets. `sheets.js` puts what was read of each file in the draft.

use buckler_fifth::language::same_name;
use maud::{Markup, html};
use serde::Deserialize;

use super::super::fight::{Actor, FightView};
use super::{Open, Panel};
use crate::games::fifth::command::SheetOrder;
use crate::games::fifth::{Command, Imported, Side};
use crate::table::CombatantId;

#[derive(Deserialize)]
pub struct Dropped {
    pub file: String,
    pub hero: Option<Imported>,
    /// Why the file gave none.
    pub fault: Option<String>,
}

/// A button that opens the device's files. What is opened is a newer sheet of `who`, if there is one.
pub fn chooser(label: &str, who: Option<&CombatantId>) -> Markup {
    html! { label.button { (label) input.unseen type="file" data-sheets=(who.map(ToString::to_string).unwrap_or_default()) multiple[who.is_none()]; } }
}

pub fn panel(fight: &FightView, open: &Open) -> Markup {
    let dropped: Vec<Dropped> = fight.draft.get::<Sheets>("open").map(|open| open.sheets).unwrap_or_default();
    let heroes: Vec<_> = dropped.iter().filter_map(|it| it.hero.as_ref()).collect();
    let whose = |hero: &Imported| owner(fight, open, hero, heroes.len());
    let order = |hero: &&Imported| SheetOrder { hero: whose(hero).map(|it| it.id.clone()), sheet: hero.sheet.clone() };
    let all: Vec<_> = heroes.iter().map(order).filter(|it| it.hero.is_some() || fight.is_gm()).collect();
    let verb = match heroes.iter().filter(|hero| whose(hero).is_some()).count() {
        0 => "Add",
        updated if updated == all.len() => "Update",
        _ => "Add or update",
    };
    html! {
        div.stack.roomy {
            @if dropped.is_empty() {
                p { "Drop sheets anywhere on this page: D&D Beyond's PDF or JSON, Wizards' fillable PDF, or Foundry's actors." }
            }
            div.toolbar {
                @if !all.is_empty() {
                    button #seat-sheets .primary type="button" data-command=(Command::Sheets { sheets: all.clone() }) data-clear="open" {
                        (verb) " " @if all.len() == 1 { "the hero" } @else { (all.len()) " heroes" }
                    }
                }
                (chooser(if dropped.is_empty() { "Open character sheets…" } else { "Open another…" }, open.who.as_ref()))
            }
            @for (place, Dropped { file, hero, fault }) in dropped.iter().enumerate() {
                section.card.stack.tight aria-label=(file) {
                    div.row {
                        h3.grow { (hero.as_ref().and_then(|it| it.sheet.name.as_ref()).unwrap_or(file)) }
                        button.quiet type="button" data-clear={ "open.sheets." (place) } aria-label={ "Leave out " (file) } { "✕" }
                    }
                    @if let Some(hero) = hero { (preview(fight, hero, whose(hero))) }
                    @if let Some(fault) = fault {
                        p.note role="alert" { "It was not read: " (fault) "." }
                        button type="button" data-set=(builder(fight, open)) { "Build the hero instead" }
                    }
                }
            }
        }
    }
}

#[derive(Deserialize)]
struct Sheets {
    sheets: Vec<Dropped>,
}

fn builder(fight: &FightView, open: &Open) -> serde_json::Value {
    let own = || fight.actors().find(|actor| !fight.is_gm() && actor.side == Side::Hero);
    open.actor(fight).or_else(own).map_or(Panel::AddHero.open(), |actor| Panel::Build.of(&actor.id))
}

/// The hero whose newer sheet it is: the one that it was dropped on, its namesake, or a phone's only hero.
fn owner<'a>(fight: &FightView<'a>, open: &Open, hero: &Imported, dropped: usize) -> Option<Actor<'a>> {
    let heroes = fight.actors().filter(|actor| actor.side == Side::Hero);
    let namesake =
        heroes.clone().find(|actor| hero.sheet.name.as_ref().is_some_and(|name| same_name(name, &actor.name)));
    let only = heroes.clone().next().filter(|_| !fight.is_gm() && heroes.count() == 1);
    if dropped == 1 {
        open.actor(fight).filter(|actor| actor.side == Side::Hero).or(namesake).or(only)
    } else {
        namesake
    }
}

fn preview(fight: &FightView, hero: &Imported, owner: Option<Actor>) -> Markup {
    let sheet = &hero.sheet;
    let classes = sheet.classes.iter().flat_map(|it| &it.0).map(|(class, level)| format!("{class} {level}"));
    let figures = [("AC", sheet.ac), ("HP", sheet.hp), ("spell DC", sheet.spell_dc)];
    let figures = figures.into_iter().filter_map(|(label, figure)| Some(format!("{label} {}", figure?)));
    let line: Vec<_> =
        sheet.species.iter().filter(|it| !it.is_empty()).cloned().chain(classes).chain(figures).collect();
    html! {
        p { (line.join(" · ")) }
        @if let Some(actor) = owner {
            p.note.small { "This replaces the sheet of " (actor.name) ", who is level " (actor.private.sheet.level) ". Wounds, spent uses and the seat stay." }
        } @else if !fight.is_gm() {
            p.note.small { "None of your heroes has this name. Open it from a hero's Sheet, or have the GM add it." }
        }
        (what_was_read(hero))
    }
}

pub fn what_was_read(hero: &Imported) -> Markup {
    html! {
        details {
            summary { "Understood" }
            @for (label, list) in hero.understood() { p.small { b { (label) " " } (list) } }
        }
        @if !hero.unread.is_empty() {
            details open[hero.unread.len() <= 4] {
                summary { "Not understood (" (hero.unread.len()) ")" }
                ul.small { @for unread in &hero.unread { li { (unread) } } }
            }
        }
    }
}
