//! The rarer controls, each a dialog that is one tap away. One is open at a time: `open` in the draft.

mod add;
mod ask;
mod attacks;
mod buffs;
mod build;
mod campaign;
mod dropped;
mod manage;
mod settings;
mod sheet;
mod status;
mod typed;

use buckler_statblock::Card;
use maud::{Markup, PreEscaped, html};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::fields::toggle;
use super::fight::{Actor, FightView};
use super::{abilities, commands, prompt, waiting};
use crate::games::fifth::{Command, Fifth, GmTable, Listing, Side};
use crate::table::{CombatantId, PromptId};
use crate::web::pages::{GmPage, parts};
pub use dropped::{Dropped, chooser, what_was_read};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Panel {
    HitPoints,
    Condition,
    Buff,
    Spells,
    Everything,
    TypedAttack,
    TypedEffect,
    Manage,
    Sheet,
    Build,
    Attacks,
    Abilities,
    AddMonster,
    AddPasted,
    AddImprovised,
    AddHero,
    DropSheets,
    AskCheck,
    AskContest,
    AskRoll,
    Hazard,
    StatBlock,
    Prompt,
    Settings,
    Fights,
}

#[derive(Deserialize)]
struct Open {
    panel: Panel,
    who: Option<CombatantId>,
    /// Whom a buff is for, if not `who`.
    #[serde(default)]
    to: Vec<CombatantId>,
    /// Whether `who` casts that buff, if they have said.
    casts: Option<bool>,
    prompt: Option<PromptId>,
    /// The prepared fight that is being added to.
    prepared: Option<String>,
    #[serde(default)]
    heroes_added: u16,
}

impl Panel {
    /// For `data-set`: opens it.
    pub fn open(self) -> Value {
        json!({ "open": { "panel": self } })
    }

    /// For `data-set`: opens it for a combatant.
    pub fn of(self, who: &CombatantId) -> Value {
        json!({ "open": { "panel": self, "who": who } })
    }

    /// For `data-set`: opens it for a prompt.
    pub fn about(self, prompt: &PromptId) -> Value {
        json!({ "open": { "panel": self, "prompt": prompt } })
    }
}

impl Open {
    fn actor<'a>(&self, fight: &FightView<'a>) -> Option<Actor<'a>> {
        fight.actor(self.who.as_ref()?)
    }

    /// Buttons for the panels that belong together.
    fn tabs(&self, tabs: &[(Panel, &str)]) -> Markup {
        html! {
            div.tabs {
                @for (panel, label) in tabs { (toggle(label, *panel == self.panel, &json!({ "open.panel": panel }), None)) }
            }
        }
    }
}

/// A search that is kept at `path` in the draft.
fn search_field(label: &str, path: &str, typed: &str) -> Markup {
    parts::field(label, html! { input type="search" data-draft=(path) value=(typed) autocomplete="off" autofocus; })
}

/// The open panel, if it is one that a player has too.
pub fn for_anyone(fight: &FightView) -> Markup {
    let panel = fight.draft.get("open").and_then(|open| shared(fight, &open));
    dialog(fight, panel.map(|(title, body)| (title, html! { (prompt::reminder(fight)) (body) })))
}

pub fn for_gm(fight: &FightView, table: &GmTable, page: &GmPage<Fifth>) -> Markup {
    dialog(fight, fight.draft.get("open").and_then(|open: Open| {
        Some(match open.panel {
            Panel::AskCheck | Panel::AskContest | Panel::AskRoll => ("Ask for a roll".into(), ask::panel(fight, &open)),
            Panel::Hazard => ("A trap or a hazard".into(), typed::effect(fight, None)),
            Panel::Settings => ("Settings".into(), settings::panel(table)),
            Panel::Fights => ("Between fights".into(), campaign::panel(fight, table)),
            Panel::Prompt => {
                let prompt = fight.prompts.iter().find(|prompt| Some(&prompt.id) == open.prompt.as_ref())?;
                (format!("For {}", fight.name(&prompt.who)), waiting::in_full(fight, prompt))
            }
            Panel::StatBlock => {
                let card = Card::new(page.table.state().stat_block(open.who.as_ref()?)?, fight.play.rules);
                let body =
                    html! { style { (PreEscaped(Card::CSS)) } div.roomy tabindex="0" { (PreEscaped(card.to_html())) } };
                ("Stat block".into(), body)
            }
            _ => return shared(fight, &open),
        })
    }))
}

fn shared(fight: &FightView, open: &Open) -> Option<(String, Markup)> {
    if open.panel == Panel::DropSheets && (open.who.is_some() || !fight.is_gm()) {
        return Some(("A newer sheet".into(), dropped::panel(fight, open)));
    }
    if matches!(
        open.panel,
        Panel::DropSheets | Panel::AddMonster | Panel::AddPasted | Panel::AddImprovised | Panel::AddHero
    ) {
        let title = open.prepared.as_ref().map_or("Add to the fight".into(), |title| format!("Add to {title}"));
        return Some((title, add::panel(fight, open)));
    }
    let actor = open.actor(fight)?;
    let typed = [(Panel::TypedAttack, "An attack roll"), (Panel::TypedEffect, "An effect with a save")];
    let mut edit = vec![
        (Panel::Manage, "In this fight"),
        (Panel::Sheet, "Sheet"),
        (Panel::Attacks, "Attacks and spells"),
        (Panel::Abilities, "Abilities"),
    ];
    edit.extend((actor.side == Side::Hero).then_some((Panel::Build, "Build")));
    let (title, body) = match open.panel {
        Panel::HitPoints => ("hit points", status::hit_points(fight, actor)),
        Panel::Condition => ("conditions", status::conditions(fight, actor)),
        Panel::Buff => ("buffs", buffs::panel(fight, actor, open)),
        Panel::Spells => ("spells", typed::spells(fight, actor)),
        Panel::Everything => ("everything", typed::everything(fight, actor)),
        Panel::Build => ("edit", html! { (open.tabs(&edit)) (build::panel(fight, actor)) }),
        Panel::TypedAttack => ("attack", html! { (open.tabs(&typed)) (typed::attack(fight, actor)) }),
        Panel::TypedEffect => ("attack", html! { (open.tabs(&typed)) (typed::effect(fight, Some(actor))) }),
        Panel::Manage => ("edit", html! { (open.tabs(&edit)) (manage::panel(fight, actor)) }),
        Panel::Sheet => ("edit", html! { (open.tabs(&edit)) (sheet::panel(fight, actor)) }),
        Panel::Attacks => ("edit", html! { (open.tabs(&edit)) (attacks::panel(fight, actor)) }),
        Panel::Abilities => ("abilities", html! { (open.tabs(&edit)) (abilities::panel(fight, actor)) }),
        _ => return None,
    };
    Some((format!("{}: {title}", actor.name), body))
}

fn dialog(fight: &FightView, panel: Option<(String, Markup)>) -> Markup {
    html! {
        // It tells `sheets.js` that this page takes dropped sheets, and by which rules.
        span #takes-sheets hidden data-edition=(fight.play.edition) {}
        @if let Some((title, body)) = panel { (parts::drafted_dialog("open", &title, body)) }
    }
}

/// The edit that a form's `changes.` fields fill in.
fn blank_edit(actor: Actor) -> Command {
    commands::edit(&actor.id, Listing::default())
}
