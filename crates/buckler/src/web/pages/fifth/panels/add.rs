//! Bringing someone to the table. A player may add a summon of their own.

use buckler_statblock::Monster;
use maud::{Markup, html};
use serde_json::{Value, json};

use super::super::fields::{self, check, number, text};
use super::super::stage::Stage;
use super::{Open, Panel};
use crate::games::fifth::{Listing, Side};
use crate::web::pages::{bestiary, parts};

const MOST_MATCHES: usize = 12;

pub fn panel(stage: &Stage, open: &Open) -> Markup {
    let tabs = [
        (Panel::AddMonster, "Monster"),
        (Panel::AddImprovised, "Improvise"),
        (Panel::AddPasted, "Paste"),
        (Panel::AddHero, "Hero"),
    ];
    let command = match open.who.as_ref().filter(|_| !stage.is_gm()) {
        Some(_) => json!({ "type": "add", "side": Side::Ally }),
        None => json!({ "type": "add", "prepared": open.prepared }),
    };
    html! {
        (open.tabs(&tabs[..if stage.is_gm() { 4 } else { 2 }]))
        @match open.panel {
            Panel::AddHero => (hero(open)),
            Panel::AddPasted if stage.is_gm() => (pasted(stage, open, &command)),
            Panel::AddImprovised => form #improvise .stack data-command=(command) data-clear=(after(open)) data-stay {
                div.fields {
                    (text("Name", "combatant.name").hint("Guard").required())
                    (number("HP", "combatant.hp").required())
                    (number("Attack bonus", "combatant.attacks.0.bonus").required())
                    (number("AC", "combatant.ac").hint(10))
                    (text("Damage", "combatant.attacks.0.damage").value("1d6+1"))
                }
                (how(stage, open))
                button.primary { "Add" }
            },
            _ => form #add-monster .stack data-command=(command) data-clear=(after(open)) data-stay {
                (open.search_field("Find a monster"))
                (how(stage, open))
                div.results.stack.tight { (matches(stage, &open.search)) }
            },
        }
        @if let Some(desk) = stage.desk {
            @if open.prepared.is_some() { button type="button" data-set=(Panel::Fights.open()) { "Back to the prepared fights" } }
            p.small { a href={ "/bestiary?table=" (desk.url.rsplit('/').next().unwrap_or_default()) } { "Browse the bestiary, or import a file" } }
        }
    }
}

/// What to clear from the draft once someone is added. A prepared fight usually takes several kinds.
fn after(open: &Open) -> &'static str {
    if open.prepared.is_some() { "open.search" } else { "open" }
}

/// How many, and on whose side.
fn how(stage: &Stage, open: &Open) -> Markup {
    html! {
        div.fields {
            (number("How many", "combatant.count").value(1))
            @if stage.is_gm() {
                (fields::select("Side", "side", "monster", [("monster", "Foe"), ("ally", "Ally")]))
                (check("Hidden", "combatant.hidden", false))
            } @else if let Some(owner) = &open.who {
                input type="hidden" name="combatant.owner" value=(owner);
            }
        }
    }
}

fn matches(stage: &Stage, search: &str) -> Markup {
    let edition = stage.play.edition;
    let library = stage.desk.and_then(|desk| desk.store.monsters(edition).ok()).unwrap_or_default();
    let found = bestiary::suggest(&library, edition, search, MOST_MATCHES);
    html! {
        // Enter presses the first, so each keeps its place as the list changes.
        @for (place, (is_own, monster)) in found.iter().enumerate() {
            @let listing = if *is_own { json!({ "stat_block": monster }) } else { json!({ "from": monster.name }) };
            (offer(&format!("match-{place}"), monster, &listing))
        }
        @if found.is_empty() { p.dim { "No monster has that name. Paste its stat block, or improvise one." } }
    }
}

fn offer(id: &str, monster: &Monster, listing: &Value) -> Markup {
    html! {
        button.match id=(id) data-command=(json!({ "combatant": listing })) {
            span.grow { span.dim { "Add " } b { (monster.name) } }
            small.dim { @if let Some(challenge) = monster.challenge { "CR " (challenge) " · " } "AC " (monster.ac) " · " (monster.hp) " HP" }
        }
    }
}

fn pasted(stage: &Stage, open: &Open, command: &Value) -> Markup {
    let text: String = stage.draft.get("pasted").unwrap_or_default();
    let clear = if open.prepared.is_some() { "pasted" } else { "pasted open" };
    html! {
        (parts::field("A stat block, from a page, a PDF or another tool", html! { textarea rows="6" data-draft="pasted" autofocus { (text) } }))
        @match (!text.trim().is_empty()).then(|| buckler_statblock::read(text.as_bytes())) {
            None => {},
            Some(Err(error)) => p.refusal role="alert" { (error) },
            Some(Ok(import)) => {
                @let is_alone = import.monsters.len() + import.heroes.len() == 1;
                @for problem in &import.problems { p.note.small { (problem) } }
                form #add-pasted .stack data-command=(command) data-clear=[is_alone.then_some(clear)] data-stay {
                    @if !import.monsters.is_empty() { (how(stage, open)) }
                    @for (place, monster) in import.monsters.iter().enumerate().take(MOST_MATCHES) {
                        @for doubt in &monster.unread { p.note.small { (doubt) } }
                        (offer(&format!("pasted-{place}"), monster, &json!({ "stat_block": monster })))
                    }
                    @for hero in &import.heroes {
                        button type="button" data-command=(json!({ "type": "add", "side": Side::Hero, "combatant": Listing::from(hero) }))
                            data-clear=[is_alone.then_some(clear)] { "Add " (hero.name) " as a hero" }
                    }
                }
            },
        }
    }
}

/// It empties and stays, since heroes come as a party.
fn hero(open: &Open) -> Markup {
    let added = open.heroes_added;
    html! {
        form.stack id={ "add-hero-" (added) } data-command=(json!({ "type": "add", "side": Side::Hero })) data-stay {
            div.fields {
                (parts::field("Name", html! { input name="combatant.name" required autocomplete="off" autofocus; }))
                (number("AC", "combatant.ac").required())
                (number("HP", "combatant.hp").required())
            }
            p.dim.small { "That is enough to play. Attacks, saves and spells can go on the sheet at any time, from here or from the player's phone." }
            div.toolbar {
                button.primary data-clear="open" { "Add" }
                button data-set=(json!({ "open.heroes_added": added.wrapping_add(1) })) { "Add, and another" }
            }
        }
    }
}
