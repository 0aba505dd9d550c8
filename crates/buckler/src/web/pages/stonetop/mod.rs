//! Stonetop's screens.

mod add;
mod announce;
mod deal_damage;
mod figures;
mod fix;
mod gm;
mod health;
mod incoming;
mod keypad;
pub mod library;
mod move_editor;
mod moves;
mod pasted;
mod phone;
mod results;
mod scene;
mod screen;
mod sheet;
mod spend;
mod veto;
mod waiting;

use axum::Router;
use axum::routing::get;
use buckler_statblock::stonetop::Monster;
use maud::{Markup, html};

use super::{GmPage, Page, Pages, Phone};
use crate::games::AnyTable;
use crate::games::stonetop::Stonetop;
use crate::table::{GmView, SeatView};
use crate::web::visit::GmVisit;
use crate::web::{App, Result, WebError};

impl Pages for Stonetop {
    const ASSETS: &'static [&'static str] = &["stonetop.css"];

    fn gm(view: &GmView<Self>, page: &GmPage<Self>) -> Markup {
        gm::draw(view, page)
    }

    fn seat(view: &SeatView<Self>, phone: &Phone) -> Markup {
        phone::draw(view, phone)
    }

    fn screen(view: &SeatView<Self>, table_name: &str) -> Markup {
        screen::draw(view, table_name)
    }
}

pub fn routes() -> Router<App> {
    Router::new().route("/t/{id}/monsters", get(cards)).merge(library::routes())
}

/// The scene's monsters, for the printer.
async fn cards(GmVisit(visit): GmVisit) -> Result<Markup> {
    visit
        .with(|saved, _, _| {
            let AnyTable::Stonetop(table) = saved.table() else {
                return Err(WebError::not_found("this table does not play Stonetop"));
            };
            Ok(printed(&saved.header().name, table.state().kinds_of_monster()))
        })
        .await
}

fn printed<'a>(title: &str, monsters: impl IntoIterator<Item = &'a Monster>) -> Markup {
    let cards: Vec<_> = monsters.into_iter().map(pasted::card).collect();
    let body = html! {
        main.sheet {
            h1 { (title) }
            @if cards.is_empty() { p.empty { "There are no monsters here." } }
            div.cards { @for card in cards { (card) } }
        }
    };
    Page::new("Monsters").assets(Stonetop::ASSETS).render(body)
}
