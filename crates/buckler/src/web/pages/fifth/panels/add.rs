//! Bringing someone to the table. A player may add a summon of their own.

use std::sync::Arc;

use buckler_statblock::Monster;
use maud::{Markup, html};
use serde_json::json;

use super::super::commands;
use super::super::fields::{self, check, number, text};
use super::super::fight::FightView;
use super::{Open, Panel, search_field};
use crate::games::fifth::{Command, Imported, Listing, Side};
use crate::table::Game;
use crate::web::pages::{bestiary, parts};

const MOST_MATCHES: usize = 12;

/// Where those who are added go.
struct Destination<'a> {
    side: Side,
    /// The title of a prepared fight.
    prepared: Option<&'a str>,
    /// What is in that so far, such as `Orc ×3`.
    entries: Vec<String>,
}

impl<'a> Destination<'a> {
    fn of(fight: &FightView, open: &'a Open) -> Self {
        let prepared = open.prepared.as_deref();
        let mut fights = prepared.and(fight.state()).into_iter().flat_map(|state| state.gm_view().prepared);
        let entries = fights.find(|known| Some(known.title.as_str()) == prepared).map(|known| known.combatants);
        let side = if fight.is_gm() { Side::Monster } else { Side::Ally };
        Self { side, prepared, entries: entries.unwrap_or_default() }
    }

    fn add(&self, combatant: Listing) -> Command {
        commands::add(self.side, combatant, self.prepared)
    }

    /// Each entry gets a new form, so that no count passes from one to the next.
    fn form_id(&self, name: &str) -> String {
        format!("{name}-{}", self.entries.len())
    }

    /// What to clear from the draft, with `typed`, once someone is added. A prepared fight takes several kinds.
    fn clearing(&self, typed: &str) -> String {
        if self.prepared.is_some() { typed.to_owned() } else { format!("{typed} open") }
    }
}

pub fn panel(fight: &FightView, open: &Open) -> Markup {
    let to = Destination::of(fight, open);
    let mut tabs = vec![(Panel::AddMonster, "Monster"), (Panel::AddImprovised, "Improvise")];
    tabs.extend(fight.is_gm().then_some((Panel::AddPasted, "Paste")));
    tabs.extend((fight.is_gm() && to.prepared.is_none()).then_some((Panel::AddHero, "Hero")));
    tabs.extend((fight.is_gm() && to.prepared.is_none()).then_some((Panel::DropSheets, "Sheets")));
    html! {
        (open.tabs(&tabs))
        (entries(&to))
        @match open.panel {
            Panel::AddHero => (hero(fight, open)),
            Panel::DropSheets => (super::dropped::panel(fight, open)),
            Panel::AddPasted if fight.is_gm() => (pasted(fight, open, &to)),
            Panel::AddImprovised => (improvised(fight, open, &to)),
            _ => (search(fight, open, &to)),
        }
        @if let Some(page) = fight.page {
            @if to.prepared.is_some() { button type="button" data-set=(Panel::Fights.open()) { "Back to the prepared fights" } }
            p.small { a href={ "/bestiary?table=" (page.url.rsplit('/').next().unwrap_or_default()) } { "Browse the bestiary, or import a file" } }
        }
    }
}

/// What a prepared fight holds, each with the button that takes it out.
fn entries(to: &Destination) -> Markup {
    html! {
        @if let Some(title) = to.prepared {
            div.chips role="group" aria-label="In this fight" data-announce {
                small.dim { @if to.entries.is_empty() { "No one is in it yet." } @else { "In it:" } }
                @for (entry, label) in to.entries.iter().enumerate() {
                    button type="button" aria-label={ "Remove " (label) }
                        data-command=(Command::Discard { prepared: title.to_owned(), entry: Some(entry) }) { (label) " ✕" }
                }
            }
        }
    }
}

fn improvised(fight: &FightView, open: &Open, to: &Destination) -> Markup {
    html! {
        form.stack id=(to.form_id("improvise")) data-command=(to.add(Listing::default()))
            data-clear=[to.prepared.is_none().then_some("open")] data-stay {
            div.fields {
                (text("Name", "combatant.name").hint("Guard").required())
                (number("HP", "combatant.hp").required())
                (number("Attack bonus", "combatant.attacks.0.bonus").required())
                (number("AC", "combatant.ac").hint(10))
                (text("Damage", "combatant.attacks.0.damage").value("1d6+1"))
            }
            (how(fight, open))
            button.primary { "Add" }
        }
    }
}

fn search(fight: &FightView, open: &Open, to: &Destination) -> Markup {
    let typed: String = fight.draft.get("monster").unwrap_or_default();
    html! {
        form.stack id=(to.form_id("add-monster")) data-command=(to.add(Listing::default())) data-clear=(to.clearing("monster")) data-stay {
            // Enter presses a form's first button. With nothing typed, that must not be a monster.
            @if typed.trim().is_empty() { button hidden disabled { "Add" } }
            (search_field("Find a monster", "monster", &typed))
            (how(fight, open))
            div.results.stack.tight { (matches(fight, to, &typed)) }
        }
    }
}

/// How many, and on whose side.
fn how(fight: &FightView, open: &Open) -> Markup {
    html! {
        div.fields {
            (number("How many", "combatant.count").value(1))
            @if fight.is_gm() {
                (fields::select("Side", "side", "monster", [("monster", "Foe"), ("ally", "Ally")]))
                (check("Hidden", "combatant.hidden", false))
            } @else if let Some(owner) = &open.who {
                input type="hidden" name="combatant.owner" value=(owner);
            }
        }
    }
}

fn matches(fight: &FightView, to: &Destination, search: &str) -> Markup {
    let found = bestiary::suggest(fight.page.map(|page| page.store), fight.play.edition, search, MOST_MATCHES);
    html! {
        @for (is_own, monster) in &found {
            @let built_in = || Listing { from: Some(monster.name.clone()), ..Listing::default() };
            (offer(monster, &to.add(if *is_own { with_stat_block(monster) } else { built_in() }), *is_own))
        }
        @if found.is_empty() { p.dim { "No monster has that name. Paste its stat block, or improvise one." } }
    }
}

fn offer(monster: &Monster, command: &Command, is_own: bool) -> Markup {
    html! {
        button.match data-command=(command) {
            span.grow { span.dim { "Add " } b { (monster.name) } }
            small.dim { (bestiary::provenance(is_own, monster)) @if let Some(challenge) = monster.challenge { "CR " (challenge) " · " } "AC " (monster.ac) " · " (monster.hp) " HP" }
        }
    }
}

fn with_stat_block(monster: &Monster) -> Listing {
    Listing { stat_block: Some(Arc::new(monster.clone())), ..Listing::default() }
}

fn pasted(fight: &FightView, open: &Open, to: &Destination) -> Markup {
    let text: String = fight.draft.get("pasted").unwrap_or_default();
    let clear = &to.clearing("pasted");
    html! {
        (parts::field("A stat block, from a page, a PDF or another tool", html! { textarea rows="6" data-draft="pasted" autofocus { (text) } }))
        @match (!text.trim().is_empty()).then(|| buckler_statblock::read(text.as_bytes())) {
            None => {},
            Some(Err(error)) => p.refusal role="alert" { (error) },
            Some(Ok(import)) => {
                @let is_alone = import.monsters.len() + import.heroes.len() == 1;
                @for problem in &import.problems { p.note.small { (problem) } }
                form.stack id=(to.form_id("add-pasted")) data-command=(to.add(Listing::default())) data-clear=[is_alone.then_some(clear)] data-stay {
                    @if !import.monsters.is_empty() { (how(fight, open)) }
                    @for monster in import.monsters.iter().take(MOST_MATCHES) {
                        @for doubt in &monster.unread { p.note.small { (doubt) } }
                        (offer(monster, &to.add(with_stat_block(monster)), false))
                    }
                    @for hero in import.heroes.iter().filter(|_| to.prepared.is_none()) {
                        button type="button" data-command=(commands::add(Side::Hero, Imported::new(hero, fight.play.edition).sheet, None))
                            data-clear=[is_alone.then_some(clear)] { "Add " (hero.name) " as a hero" }
                    }
                }
            },
        }
    }
}

/// It empties and stays, since heroes come as a party.
fn hero(fight: &FightView, open: &Open) -> Markup {
    let added = open.heroes_added;
    html! {
        form.stack.roomy id={ "add-hero-" (added) } data-command=(commands::add(Side::Hero, Listing::default(), None)) data-stay {
            (super::super::builder::new_hero(fight.play.edition))
            div.toolbar {
                button.primary data-clear="open" { "Add" }
                button data-set=(json!({ "open.heroes_added": added.wrapping_add(1) })) { "Add, and another" }
            }
        }
    }
}
