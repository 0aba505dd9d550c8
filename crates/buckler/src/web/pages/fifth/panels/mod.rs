//! The rarer controls, each a dialog that is one tap away. One is open at a time: `open` in the draft.

mod add;
mod ask;
mod campaign;
mod deeds;
mod manage;
mod settings;
mod sheet;
mod tend;
mod typed;

use buckler_statblock::Card;
use maud::{Markup, PreEscaped, html};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::fields::toggle;
use super::stage::{Actor, Stage};
use super::waiting;
use crate::games::fifth::{Fifth, GmTable};
use crate::table::{CombatantId, PromptId};
use crate::web::pages::{Desk, parts};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Panel {
    Harm,
    Condition,
    Buff,
    Spells,
    TypedAttack,
    TypedEffect,
    Manage,
    Sheet,
    Deeds,
    AddMonster,
    AddPasted,
    AddImprovised,
    AddHero,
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
    to: Option<CombatantId>,
    prompt: Option<PromptId>,
    /// The prepared fight that is being added to.
    prepared: Option<String>,
    #[serde(default)]
    search: String,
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
    fn actor<'a>(&self, stage: &Stage<'a>) -> Option<Actor<'a>> {
        stage.actor(self.who.as_ref()?)
    }

    /// Buttons for the panels that belong together.
    fn tabs(&self, tabs: &[(Panel, &str)]) -> Markup {
        html! {
            div.tabs {
                @for (panel, label) in tabs { (toggle(label, *panel == self.panel, &json!({ "open.panel": panel }), None)) }
            }
        }
    }

    fn search_field(&self, label: &str) -> Markup {
        parts::field(
            label,
            html! { input type="search" data-draft="open.search" value=(self.search) autocomplete="off" autofocus; },
        )
    }
}

/// The open panel, if it is one that a player has too.
pub fn for_anyone(stage: &Stage) -> Markup {
    dialog(stage.draft.get("open").and_then(|open| shared(stage, &open)))
}

pub fn for_gm(stage: &Stage, table: &GmTable, desk: &Desk<Fifth>) -> Markup {
    dialog(stage.draft.get("open").and_then(|open: Open| {
        Some(match open.panel {
            Panel::AskCheck | Panel::AskContest | Panel::AskRoll => ("Ask for a roll".into(), ask::panel(stage, &open)),
            Panel::Hazard => ("A trap or a hazard".into(), typed::effect(stage, None)),
            Panel::Settings => ("Settings".into(), settings::panel(table)),
            Panel::Fights => ("Between fights".into(), campaign::panel(table)),
            Panel::Prompt => {
                let prompt = stage.prompts.iter().find(|prompt| Some(&prompt.id) == open.prompt.as_ref())?;
                (format!("For {}", stage.name(&prompt.who)), waiting::in_full(stage, prompt))
            }
            Panel::StatBlock => {
                let card = Card::new(desk.table.state().stat_block(open.who.as_ref()?)?, stage.play.rules);
                let body =
                    html! { style { (PreEscaped(Card::CSS)) } div.roomy tabindex="0" { (PreEscaped(card.to_html())) } };
                ("Stat block".into(), body)
            }
            _ => return shared(stage, &open),
        })
    }))
}

fn shared(stage: &Stage, open: &Open) -> Option<(String, Markup)> {
    if matches!(open.panel, Panel::AddMonster | Panel::AddPasted | Panel::AddImprovised | Panel::AddHero) {
        let title = open.prepared.as_ref().map_or("Add to the fight".into(), |title| format!("Add to {title}"));
        return Some((title, add::panel(stage, open)));
    }
    let actor = open.actor(stage)?;
    let typed = [(Panel::TypedAttack, "An attack roll"), (Panel::TypedEffect, "An effect with a save")];
    let edit = [(Panel::Manage, "In this fight"), (Panel::Sheet, "Sheet"), (Panel::Deeds, "Attacks and spells")];
    let (title, body) = match open.panel {
        Panel::Harm => ("hit points", tend::harm(stage, actor)),
        Panel::Condition => ("conditions", tend::conditions(stage, actor)),
        Panel::Buff => ("buffs", tend::buffs(stage, actor, open)),
        Panel::Spells => ("spells", typed::spells(stage, actor, open)),
        Panel::TypedAttack => ("attack", html! { (open.tabs(&typed)) (typed::attack(stage, actor)) }),
        Panel::TypedEffect => ("attack", html! { (open.tabs(&typed)) (typed::effect(stage, Some(actor))) }),
        Panel::Manage => ("edit", html! { (open.tabs(&edit)) (manage::panel(stage, actor)) }),
        Panel::Sheet => ("edit", html! { (open.tabs(&edit)) (sheet::panel(stage, actor)) }),
        Panel::Deeds => ("edit", html! { (open.tabs(&edit)) (deeds::panel(stage, actor)) }),
        _ => return None,
    };
    Some((format!("{}: {title}", actor.name), body))
}

fn dialog(panel: Option<(String, Markup)>) -> Markup {
    html! { @if let Some((title, body)) = panel { (parts::drafted_dialog("open", &title, body)) } }
}

/// The `edit` command.
fn edit(actor: Actor, changes: Value) -> Value {
    json!({ "type": "edit", "target": actor.id, "changes": changes })
}
