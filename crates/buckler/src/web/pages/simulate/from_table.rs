//! How a table's fight ends from where it stands. The table is only copied.

use axum::response::Response;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::{Value, json};

use super::job::{self, unplayable};
use super::{Question, document, options};
use crate::games::AnyTable;
use crate::games::fifth::Simulation;
use crate::sim::{Setup, Unplayable};
use crate::store::saved::Saved;
use crate::table::Viewer;
use crate::web::Result;
use crate::web::body::Body;
use crate::web::pages::{Draft, parts};
use crate::web::visit::{GmVisit, Visit};

const TITLE: &str = "How does it end from here?";

pub fn setup_of(saved: &Saved) -> Result<Setup> {
    match saved.table() {
        AnyTable::Fifth(table) => Ok(table.state().into()),
        AnyTable::Stonetop(_) => Err(unplayable(Unplayable::Stonetop)),
    }
}

pub async fn page(GmVisit(visit): GmVisit) -> Result<Markup> {
    Ok(document(TITLE, &format!("/t/{}/simulate", visit.room.id), draw(&visit, &Draft::default()).await?))
}

pub async fn body(GmVisit(visit): GmVisit, Body(draft): Body<Draft>) -> Result<Markup> {
    draw(&visit, &draft).await
}

pub async fn run(GmVisit(visit): GmVisit, Body(question): Body<Question>) -> Result<Response> {
    let mut setup = visit.with(|saved, _, _| setup_of(saved)).await?;
    let assumed = Simulation::deserialize(&question.fight["simulation"]).map_err(unplayable)?;
    setup.simulation = assumed.checked().map_err(|refusal| unplayable(refusal).in_plain_words())?;
    job::start(visit.app, question, |_, _| Ok(setup)).await
}

async fn draw(visit: &Visit, draft: &Draft) -> Result<Markup> {
    let look = |saved: &mut Saved, gm: &Viewer, _: &Visit| {
        Ok((setup_of(saved)?, saved.header().name.clone(), saved.table().revision(gm)))
    };
    let (setup, name, revision) = visit.with(look).await?;
    let mut simulation = json!(setup.simulation);
    let chosen = draft.get::<Value>("fight").unwrap_or_default();
    chosen["simulation"].as_object().into_iter().flatten().for_each(|(key, value)| simulation[key] = value.clone());
    let question = Question { revision, ..Question::new(json!({ "simulation": simulation }), draft) };
    let controls = html! {
        section.card.stack.tight {
            h2 { @if setup.round == 0 { "Before the first turn" } @else { "Round " (setup.round) } }
            (standings(&setup))
        }
        section.card.stack.tight { h2 { "Tactics" } div.fields { (options::assumptions(&question)) } }
    };
    Ok(html! {
        div.row.wrap {
            h1.grow { (TITLE) }
            button #renew type="button" { "Take the table as it is now" }
            a.button href={ "/t/" (visit.room.id) } { "Back to " (name) }
        }
        (question.draw(&format!("/t/{}/simulate", visit.room.id), controls))
    })
}

fn standings(setup: &Setup) -> Markup {
    html! {
        @for who in setup.cast.iter().map(|member| &member.who).filter(|who| !who.is_dead()) {
            @let conditions: Vec<_> = who.conditions().iter().map(|condition| condition.name()).collect();
            div {
                div.row {
                    span.grow {
                        b { (who.name) } " "
                        @if setup.acting.as_ref() == Some(&who.id) { span.tag.gold { "acting" } " " }
                        small.dim { (conditions.join(", ")) }
                    }
                    small { (who.vitals.hp) " / " (who.vitals.max_hp) }
                }
                (parts::bar(who.vitals.hp, who.vitals.max_hp))
            }
        }
    }
}
