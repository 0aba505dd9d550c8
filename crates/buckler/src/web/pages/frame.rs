//! What a game's pages are given, and what they must supply.

use maud::{Markup, html};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::{Moment, parts};
use crate::store::Store;
use crate::table::{Game, GmView, Refusal, Report, SeatView, Table, Viewer};

/// A game's three screens. Each returns the whole body.
pub trait Pages: Game {
    /// Its own stylesheets and scripts, from the list in `web/assets.rs`.
    const ASSETS: &'static [&'static str] = &[];

    /// [`GmPage::top`], and then a `main.columns` with three children.
    fn gm(view: &GmView<Self>, page: &GmPage<Self>) -> Markup;

    /// A `main.phone`, with [`Phone::menu`] in its first row and what there is to tap in a `.thumb`.
    fn seat(view: &SeatView<Self>, phone: &Phone) -> Markup;

    /// A `main.tv`.
    fn screen(view: &SeatView<Self>, table_name: &str) -> Markup;

    /// Gives each screen only what its viewer may know.
    fn draw(table: &Table<Self>, &Visitor { viewer, name, url, draft, store }: &Visitor) -> Drawn {
        let body = match viewer {
            Viewer::Gm => {
                let view = table.gm_view();
                let moment = &Moment::of(&view, table.fight_serial());
                html! { (Self::gm(&view, &GmPage { name, url, draft, moment, table, store })) (moment) }
            }
            Viewer::Seat(heroes) if heroes.is_empty() => Self::screen(&table.seat_view(heroes), name),
            Viewer::Seat(heroes) => {
                let view = table.seat_view(heroes);
                let moment = &Moment::of(&view, table.fight_serial());
                html! { (Self::seat(&view, &Phone { url, draft, moment })) (moment) }
            }
        };
        Drawn { body, assets: Self::ASSETS }
    }
}

/// Who a page is being drawn for.
pub struct Visitor<'a> {
    pub viewer: &'a Viewer,
    pub name: &'a str,
    pub url: &'a str,
    pub draft: &'a Draft,
    pub store: &'a Store,
}

pub struct Drawn {
    pub body: Markup,
    pub assets: &'static [&'static str],
}

/// A page's own unsent state, such as the attacks that are queued. It comes from the browser, and may name things
/// that have since left the table.
#[derive(Default, Deserialize)]
pub struct Draft(Map<String, Value>);

impl Draft {
    /// What is at `path`, such as `open.panel`, if it is there and is a `T`.
    pub fn get<T: DeserializeOwned>(&self, path: &str) -> Option<T> {
        let mut keys = path.split('.');
        let first = self.0.get(keys.next()?)?;
        T::deserialize(keys.try_fold(first, |value, key| value.get(key))?).ok()
    }
}

/// What the GM's screen is drawn with, besides the view.
pub struct GmPage<'a, G: Game> {
    /// The table's name.
    pub name: &'a str,
    /// The table's path, `/t/ID`.
    pub url: &'a str,
    pub draft: &'a Draft,
    pub moment: &'a Moment,
    pub table: &'a Table<G>,
    /// For the GM's library.
    pub store: &'a Store,
}

impl<G: Game> GmPage<'_, G> {
    /// The bar across the top: the table's name, `status`, the game's `buttons`, Invite, and a menu that starts
    /// with the game's `menu_items`.
    pub fn top(&self, status: Markup, buttons: Markup, menu_items: Markup) -> Markup {
        let items = html! {
            (menu_items)
            button type="button" data-open="rename-table" { "Rename the table…" }
            a.button href={ (self.url) "/export" } download { "Export the table" }
            button type="button" data-open="shortcuts" data-key="?" { "Keyboard shortcuts" }
            a.button href="/manual" target="_blank" { "Manual" }
            a.button href="/" { "All tables" }
        };
        html! {
            header.top {
                a.brand href="/" aria-label="All tables" { (parts::logo(26)) }
                h1 { (self.name) }
                (status)
                div.actions {
                    (buttons)
                    button type="button" data-set=(json!({ "invite": {} })) data-key="i" { "Invite" }
                    (parts::menu("Table menu", items))
                }
            }
        }
    }

    /// What an `amend` or a `strike_out` would change. Nothing is changed.
    pub fn preview(&self, command: &Value) -> Result<Report, Refusal> {
        Ok(self.table.decide(&Viewer::Gm, command)?.report.unwrap_or_default())
    }
}

/// What a player's page is drawn with, besides their view.
pub struct Phone<'a> {
    /// The table's path, `/t/ID`.
    pub url: &'a str,
    pub draft: &'a Draft,
    pub moment: &'a Moment,
}

impl Phone<'_> {
    /// A menu of the game's `items`, and the way to take or leave a seat.
    pub fn menu(&self, items: Markup) -> Markup {
        parts::menu(
            "Menu",
            html! { (items) a.button href={ (self.url) "/join" } { "Add or change hero" } a.button href="/manual" target="_blank" { "Manual" } },
        )
    }
}
