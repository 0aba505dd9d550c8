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
//! | `data-without="a b"` | a form's button | Leaves out those fields |
//! | `data-stay` | form | Is not reset, and its dialog not closed, on success |
//! | `data-instant` | form, field | Submits the form when a field changes |
//! | `data-clear="a b.2"` | button, form, dialog | Takes these paths out of the draft; `*` empties it |
//! | `data-set='{"path": v}'` | the same | Puts `v` there |
//! | `data-toggle='{"path": v}'` | the same | Puts `v` there, or takes it away if it is there |
//! | `data-pick='{"path": v}'` | the same | Adds `v` to that list, or takes it out if it is in |
//! | `data-push='{"path": v}'` | the same | Appends `v`, or each item of a list `v` |
//! | `data-draft="path"` | form, field | Copies what is typed to the draft, over any `data-draft-base='{..}'`: for searches and previews |
//! | `data-open="id"`, `data-close` | button | Opens that dialog, or closes its own |
//! | `data-copy="id"` | button | Copies that element's text |
//! | `data-shown` | dialog | Opens as soon as it is drawn: see [`parts::drafted_dialog`] |
//! | `data-key="n"` | button, link, field | A shortcut, listed under `?` with its text or `data-key-label` |
//! | `data-cursor` | field, card | A stop for the cursor: when a key has answered it, the cursor goes to the one in its place |
//! | `data-dice="2"` | with an `id` | Gathers that many `data-face="13"` taps, shows them in its `.die`s, and sends them as `dice` with the last one's command. A `data-restart` button forgets them |
//! | `data-announce` | anything | Is read to screen readers when its text is new |
//!
//! Draft changes apply in the order above: beside a command only once it succeeds, and on a dialog when it closes.
//! A refusal shows in its form or as a toast, and changes nothing.
//!
//! A tap belongs to the drawing that was under the finger, and no markup need ask for that:
//!
//! - A second tap on the same spot within half a second is swallowed, and so is a repeat of a pending command.
//! - Taps wait their turn, marked `data-pending`. One that waited behind a change to the draft reads its button
//!   afresh, so Send takes in the attack just queued. Give an `id` to such a button if its words change.
//! - A tap whose button has gone is dropped with a word. So is a command whose [`Moment`] has passed.
//! - A dialog's form with an `id` remembers what was typed until it is sent.
//!
//! A field's `name` is a path into the command, and one that ends in `[]` gathers a list. A blank field is left out,
//! or sends its `data-blank` JSON; so are all fields, for a `formnovalidate` button. `type="number"` is a number, a
//! checkbox without a `value` is a boolean, and a file is an [`Upload`](super::body::Upload). Otherwise it is text,
//! or what `data-type` says: `number`, `numbers` (`13 4`), `list` (`a, b`) or `json`.
//!
//! The classes are in `assets/{base,parts,layout}.css`, and the shared markup is in [`parts`].

mod abilities;
mod backups;
mod bestiary;
pub mod chart;
mod fifth;
mod frame;
mod handover;
pub mod history;
mod home;
mod invite;
mod join;
mod layout;
mod manual;
mod moment;
mod odds;
mod offers;
mod once;
mod parties;
pub mod parts;
mod refusal;
mod remote;
mod runs;
mod sheets;
mod simulate;
mod stonetop;
mod table;

use axum::{Router, middleware};

pub use self::frame::{Draft, Drawn, GmPage, Pages, Phone, Visitor};
pub use self::home::first_page_of;
pub use self::layout::{Page, Reply, trouble};
pub use self::moment::Moment;
pub use self::refusal::in_plain_words;
use super::App;

pub fn routes(app: &App) -> Router<App> {
    Router::new()
        .merge(home::routes())
        .merge(backups::routes())
        .merge(manual::routes())
        .merge(table::routes())
        .merge(sheets::routes())
        .merge(join::routes())
        .merge(offers::routes())
        .merge(parties::routes())
        .merge(handover::routes())
        .merge(invite::routes())
        .merge(remote::routes())
        .merge(runs::routes())
        .merge(bestiary::routes())
        .merge(abilities::routes())
        .merge(odds::routes().route_layer(middleware::from_fn_with_state(app.clone(), super::throttle::ration_odds)))
        .merge(simulate::routes())
        .merge(stonetop::routes())
        .layer(middleware::from_fn_with_state(once::Replies::default(), once::reply_once))
}
