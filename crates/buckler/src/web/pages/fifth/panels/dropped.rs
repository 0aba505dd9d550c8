//! The preview of dropped character sheets. `sheets.js` puts what was read of each file in the draft.

use buckler_fifth::language::same_name;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;

use super::super::commands;
use super::super::fight::{Actor, FightView};
use super::{Open, Panel};
use crate::games::fifth::{Command, Imported, Listing, OptionalKey, Side};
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
    let command = |hero: &&Imported| match whose(hero) {
        Some(actor) => Some(level_up(actor, hero)),
        None => fight.is_gm().then(|| commands::add(Side::Hero, hero.sheet.clone(), None)),
    };
    let all: Vec<_> = heroes.iter().filter_map(command).collect();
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
                    button #seat-sheets .primary type="button" data-post={ (if fight.is_gm() { "gm" } else { "seat" }) "/sheets/seat" }
                        data-command=(json!({ "commands": all })) data-clear="open" {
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

/// The hero keeps their name, and is as many hit points down as before.
fn level_up(actor: Actor, hero: &Imported) -> Command {
    let left = |(health, most): ((i32, i32), i32)| match health {
        (..=0, _) => None,
        (hp, was_most) => Some((most - (was_most - hp)).min(most).max(1)),
    };
    use OptionalKey::{AttacksPerTurn, Dexterity, PactSlots, Slots, SpellAttack, SpellDc};
    let changes = Listing {
        name: None,
        current_hp: actor.health.map(|health| (health.hp, health.max_hp)).zip(hero.sheet.hp).and_then(left),
        weapons: Some(Vec::new()),
        unset: Some(vec![AttacksPerTurn, Dexterity, PactSlots, Slots, SpellAttack, SpellDc]),
        ..hero.sheet.clone()
    };
    commands::edit(&actor.id, changes)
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
