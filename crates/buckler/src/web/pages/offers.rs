//! A player with the invitation brings a hero of their own, and the GM accepts it or turns it away.

use axum::Router;
use axum::http::StatusCode;
use axum::routing::post;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::{Value, json};

use super::fifth::builder;
use super::fifth::panels::{Dropped, chooser, what_was_read};
use crate::games::AnyTable;
use crate::games::fifth::{Listing, Side};
use crate::store::offers::Offer;
use crate::store::saved::{Saved, TableError};
use crate::web::auth::Credentials;
use crate::web::body::Body;
use crate::web::visit::{GmVisit, Role, Visit};
use crate::web::{App, Result, WebError};

const MOST_OFFERS: usize = 12;

pub fn routes() -> Router<App> {
    Router::new().route("/t/{id}/{role}/offer", post(offer)).route("/t/{id}/settle-offer", post(settle))
}

/// For the page on which a seat is chosen.
pub fn for_guest(saved: &Saved, credentials: &Credentials, url: &str) -> Markup {
    let AnyTable::Fifth(_) = saved.table() else { return html! {} };
    let post = format!("{url}/join/offer");
    html! {
        @match saved.offers().iter().find(|offer| Some(offer.phone) == credentials.phone) {
            Some(offer) if offer.is_waiting() => div #offered .card.row data-announce {
                span.grow { b { (offer.name) } " is waiting for the GM" br; small.dim { (offer.gist) } }
                button data-post=(post) data-command="{}" { "Withdraw" }
            },
            declined => {
                @if let Some(offer) = declined { p.note data-announce { "The GM did not take " (offer.name) "." } }
                button type="button" data-set=(json!({ "open": { "panel": "bring" } })) { "Bring your own hero…" }
            },
        }
    }
}

/// The dialog in which a guest builds one, or opens a sheet.
pub fn dialog(saved: &Saved, draft: &super::Draft, url: &str) -> Markup {
    let AnyTable::Fifth(table) = saved.table() else { return html! {} };
    let edition = table.state().scene().edition;
    let body = || {
        html! {
            (chooser("Open a character sheet…", None))
            @for Dropped { file, hero, fault } in draft.get::<Vec<Dropped>>("open.sheets").unwrap_or_default() {
                @if let Some(fault) = fault { p.note role="alert" { (file) " was not read: " (fault) ". Build the hero below." } }
                @if let Some(hero) = hero {
                    section.card.stack.tight aria-label=(file) {
                        (what_was_read(&hero))
                        button.primary type="button" data-post={ (url) "/join/offer" } data-command=(json!({ "combatant": hero.sheet })) data-clear="open" {
                            "Ask the GM to take " (hero.sheet.name.as_ref().unwrap_or(&file))
                        }
                    }
                }
            }
            form #bring .stack.roomy data-post={ (url) "/join/offer" } data-clear="open" {
                (builder::new_hero(edition))
                button.primary { "Ask the GM" }
            }
        }
    };
    html! {
        span #takes-sheets hidden data-edition=(edition) {}
        @if draft.get::<String>("open.panel").is_some() { (super::parts::drafted_dialog("open", "Your own hero", body())) }
    }
}

pub fn for_gm(saved: &Saved, url: &str) -> Markup {
    let waiting: Vec<_> = saved.offers().iter().filter(|offer| offer.is_waiting()).collect();
    html! {
        @if !waiting.is_empty() {
            aside #offers .stack.tight aria-label="Heroes that players have brought" {
                @for Offer { number, name, gist, .. } in waiting {
                    div.card.on.row id={ "offer-" (number) } {
                        span.grow data-announce { b { (name) } " asks to join" br; small.dim { (gist) } }
                        @for (label, accept) in [("Decline", false), ("Accept", true)] {
                            button.primary[accept] data-post={ (url) "/settle-offer" } data-command=(json!({ "number": number, "accept": accept }))
                                aria-label={ (label) " " (name) } { (label) }
                        }
                    }
                }
            }
        }
    }
}

#[derive(Deserialize)]
struct Offered {
    /// With none, the phone's offer is withdrawn.
    combatant: Option<Listing>,
}

async fn offer(visit: Visit, Body(Offered { combatant }): Body<Offered>) -> Result<StatusCode> {
    let phone = visit.credentials.phone.filter(|_| visit.role == Role::Join);
    let phone =
        phone.ok_or_else(|| WebError::forbidden("allow cookies for this page, and scan the invitation again"))?;
    visit.pace().await?;
    let refused = |why: String| WebError::invalid("bad_hero", why).in_plain_words();
    let keep = move |saved: &mut Saved, _: &_, _: &_| {
        let AnyTable::Fifth(table) = saved.table() else {
            return Err(refused("at this table the GM adds the heroes".into()));
        };
        let Some(listing) = combatant else {
            return Ok(saved.change_setup(|store, id| store.delete_offer(id, phone))?);
        };
        let hero = listing.as_offered(table.state().scene().edition).map_err(|refusal| refused(refusal.to_string()))?;
        if saved.table().heroes().iter().any(|seated| seated.name.eq_ignore_ascii_case(&hero.name)) {
            return Err(refused(format!("a hero at this table is already called {}", hero.name)));
        }
        if saved.offers().iter().filter(|offer| offer.phone != phone && offer.is_waiting()).count() >= MOST_OFFERS {
            return Err(WebError::too_many("the GM has too many heroes to look at; try again when they have"));
        }
        let gist = [builder::gist(&hero.sheet), format!("AC {}", hero.sheet.ac), format!("{} HP", hero.hp)];
        let gist = gist.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ");
        let sheet = json!(listing).to_string();
        Ok(saved.change_setup(|store, id| store.put_offer(id, phone, &hero.name, &gist, &sheet))?)
    };
    visit.with(keep).await.map(|()| StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
struct Verdict {
    number: i64,
    accept: bool,
}

async fn settle(GmVisit(visit): GmVisit, Body(Verdict { number, accept }): Body<Verdict>) -> Result<StatusCode> {
    let settle = move |saved: &mut Saved, gm: &_, _: &_| {
        let offer = saved.offers().iter().find(|offer| offer.number == number).cloned();
        let Some(Offer { phone, name, sheet: Some(sheet), .. }) = offer else {
            return Err(WebError::not_found("that player has changed their mind"));
        };
        if !accept {
            return Ok(saved.change_setup(|store, id| store.decline_offer(id, phone))?);
        }
        let sheet: Value = serde_json::from_str(&sheet).map_err(TableError::from)?;
        // With the key, accepting again after a crash between these steps adds no second hero.
        let command = json!({ "type": "add", "side": Side::Hero, "combatant": sheet });
        saved.submit(gm, &command, Some(&format!("offer {number}")))?;
        if let Some(hero) = saved.table().heroes().into_iter().find(|hero| hero.name == name) {
            saved.seat(hero.id, phone)?;
        }
        Ok(saved.change_setup(|store, id| store.delete_offer(id, phone))?)
    };
    visit.with(settle).await.map(|()| StatusCode::NO_CONTENT).map_err(WebError::in_plain_words)
}
