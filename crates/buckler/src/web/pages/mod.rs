//! The pages: maud on the server, and one script (`assets/page.js`) that keeps them live.
//!
//! A game supplies [`Pages`]: a function for each screen, from a view and a [`Draft`] to markup. The script fetches
//! that markup again after each tap and each change at the table, and morphs it in, keeping focus, typed text and
//! whatever is open. Give an `id` to each dialog, and to each form or row that comes and goes.
//!
//! Markup says what a tap does. JSON goes in with `data-command=(json!({..}))`, and a path is `attacks.0.target`.
//!
//! | Attribute | On | Does |
//! |---|---|---|
//! | `data-command='{..}'` | button, form | Sends it to the table, once. A form adds its submit button's keys and its fields |
//! | `data-post="/path"` | button, form | Sends to that route instead, which answers with a [`Reply`] |
//! | `data-confirm="Sure?"` | the same | Asks first |
//! | `data-stay` | form | Is not reset, and its dialog not closed, on success |
//! | `data-instant` | form, field | Submits the form when a field changes |
//! | `data-clear="a b.2"` | button, form, dialog | Takes these paths out of the draft; `*` empties it |
//! | `data-set='{"path": v}'` | the same | Puts `v` there |
//! | `data-toggle='{"path": v}'` | the same | Puts `v` there, or takes it away if it is there |
//! | `data-pick='{"path": v}'` | the same | Adds `v` to that list, or takes it out if it is in |
//! | `data-push='{"path": v}'` | the same | Appends `v`, or each item of a list `v` |
//! | `data-draft="path"` | form, field | Copies what is typed to the draft, over any `data-draft-base='{..}'`: for searches and previews |
//! | `data-open="id"`, `data-close` | button | Opens that dialog, or closes its own |
//! | `data-shown` | dialog | Opens as soon as it is drawn: see [`parts::drafted_dialog`] |
//! | `data-key="n"` | button, link, field | A shortcut, listed under `?` with its text or `data-key-label` |
//! | `data-announce` | anything | Is read to screen readers when its text is new |
//!
//! Draft changes apply in the order above: beside a command only once it succeeds, and on a dialog when it closes.
//! A refusal shows in its form or as a toast, and changes nothing. Taps wait their turn, and each reads its button's
//! attributes after the tap before has been drawn, so "push the next orc" is safe to tap three times fast.
//!
//! A field's `name` is a path into the command, and one that ends in `[]` gathers a list. A blank field is left out,
//! or sends its `data-blank` JSON; so are all fields, for a `formnovalidate` button. `type="number"` is a number, a
//! checkbox without a `value` is a boolean, and a file is an [`Upload`](super::body::Upload). Otherwise it is text,
//! or what `data-type` says: `number`, `numbers` (`13 4`), `list` (`a, b`) or `json`.
//!
//! The classes are in `assets/{base,parts,layout}.css`, and the shared markup is in [`parts`].

mod bestiary;
pub mod chart;
mod fifth;
mod frame;
pub mod history;
mod home;
mod invite;
mod join;
mod layout;
mod odds;
pub mod parts;
mod simulate;
mod stonetop;
mod table;

use axum::Router;

pub use self::frame::{Desk, Draft, Drawn, Pages, Phone, Visitor};
pub use self::layout::{Page, Reply, trouble};
use super::App;

pub fn routes() -> Router<App> {
    Router::new()
        .merge(home::routes())
        .merge(table::routes())
        .merge(join::routes())
        .merge(invite::routes())
        .merge(bestiary::routes())
        .merge(odds::routes())
        .merge(simulate::routes())
        .merge(stonetop::routes())
}
