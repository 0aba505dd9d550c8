//! The fifth-edition screens.
//!
//! The GM's screen and the phone are drawn from one [`fight::FightView`], so whatever a player can do, the GM can do for
//! them with the same controls. The draft holds `aim` (who is about to do what), `queue` (attacks not yet sent),
//! `open` (the panel that is showing) and `fix`.

mod abilities;
mod actions;
mod aim;
pub(super) mod builder;
mod commands;
mod fields;
mod fight;
mod fix;
mod gm;
mod options;
mod order;
pub(super) mod panels;
mod phone;
mod prompt;
mod queue;
mod screen;
mod targets;
mod usable;
mod usual;
mod waiting;
mod words;

use maud::Markup;

use super::{GmPage, Pages, Phone};
use crate::games::fifth::Fifth;
use crate::table::{GmView, SeatView};

impl Pages for Fifth {
    const ASSETS: &'static [&'static str] =
        &["fifth.css", "fifth-gm.css", "fifth-player.css", "fifth-shared.css", "sheets.js"];

    fn gm(view: &GmView<Self>, page: &GmPage<Self>) -> Markup {
        gm::page(view, page)
    }

    fn seat(view: &SeatView<Self>, phone: &Phone) -> Markup {
        phone::page(view, phone)
    }

    fn screen(view: &SeatView<Self>, table_name: &str) -> Markup {
        screen::page(view, table_name)
    }
}
