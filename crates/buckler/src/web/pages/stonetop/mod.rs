//! Stonetop's screens.

mod act;
mod board;
mod fix;
mod gm;
mod incoming;
mod pad;
mod phone;
mod screen;
mod sheet;
mod tend;
mod threaten;
mod waiting;

use axum::Router;
use axum::routing::get;
use maud::{Markup, PreEscaped, html};

use super::{Desk, Page, Pages, Phone};
use crate::games::AnyTable;
use crate::games::stonetop::Stonetop;
use crate::table::{GmView, SeatView};
use crate::web::visit::GmVisit;
use crate::web::{App, Result, WebError};

impl Pages for Stonetop {
    const ASSETS: &'static [&'static str] = &["stonetop.css"];

    fn gm(view: &GmView<Self>, desk: &Desk<Self>) -> Markup {
        gm::draw(view, desk)
    }

    fn seat(view: &SeatView<Self>, phone: &Phone) -> Markup {
        phone::draw(view, phone)
    }

    fn screen(view: &SeatView<Self>, table_name: &str) -> Markup {
        screen::draw(view, table_name)
    }
}

pub fn routes() -> Router<App> {
    Router::new().route("/t/{id}/monsters", get(cards))
}

/// The scene's monsters, for the printer.
async fn cards(GmVisit(visit): GmVisit) -> Result<Markup> {
    visit
        .with(|saved, _, _| {
            let AnyTable::Stonetop(table) = saved.table() else {
                return Err(WebError::not_found("this table does not play Stonetop"));
            };
            let monsters = table.state().kinds_of_monster();
            let body = html! {
                main.sheet {
                    h1 { (saved.header().name) }
                    @if monsters.is_empty() { p.empty { "There are no monsters in this scene." } }
                    div.cards { @for monster in monsters { div.card { (PreEscaped(monster.to_html())) } } }
                }
            };
            Ok(Page::new("Monsters").assets(Stonetop::ASSETS).render(body))
        })
        .await
}
