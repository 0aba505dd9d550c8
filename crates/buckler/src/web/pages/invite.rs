//! The GM's invitation: a QR code, who has taken which seat, and what to try when a phone cannot connect.

use axum::Router;
use axum::http::StatusCode;
use axum::routing::post;
use maud::{Markup, html};
use qrcode::{Color, QrCode};
use serde::Deserialize;
use serde_json::json;

use super::{Draft, Reply, parts, remote};
use crate::store::saved::Saved;
use crate::table::CombatantId;
use crate::web::body::Body;
use crate::web::remote::Status;
use crate::web::visit::{GmVisit, Visit};
use crate::web::{App, Network, Result};

pub fn routes() -> Router<App> {
    Router::new().route("/t/{id}/free", post(free)).route("/t/{id}/renew", post(renew))
}

/// The dialog while it is open, and otherwise any news of the tunnel.
pub fn dialog(saved: &Saved, visit: &Visit, draft: &Draft, url: &str) -> Markup {
    let (network, is_host) = (&visit.app.network, visit.credentials.is_host);
    let tunnel = network.remote.state();
    if draft.get::<serde::de::IgnoredAny>("invite").is_none() {
        return if is_host {
            remote::alarm(&tunnel, draft)
        } else {
            html! {}
        };
    }
    let is_remote = draft.get("invite.remote").unwrap_or(!matches!(tunnel.status, Status::Off | Status::Missing));
    let body = html! {
        div.row.roomy role="group" aria-label="Where the players are" {
            @for (label, remote) in [("In the room", false), ("Remote", true)] {
                button type="button" aria-pressed=(remote == is_remote) data-set=(json!({ "invite.remote": remote })) { (label) }
            }
        }
        @if is_remote {
            @if is_host {
                (remote::controls(&tunnel.status, network))
            } @else {
                p.note { "Only whoever runs this Buckler can open or close a tunnel." }
            }
            @if let Some(public) = tunnel.status.url() {
                (for_remote_players(saved, &public.origin, url))
            }
        } @else {
            (for_the_room(saved, network, draft, url))
        }
    };
    parts::drafted_dialog("invite", "Invite the players", body)
}

fn for_the_room(saved: &Saved, network: &Network, draft: &Draft, url: &str) -> Markup {
    let addresses = network.addresses();
    let picked = draft.get::<String>("invite_address");
    let address = addresses.iter().find(|address| Some(&address.origin) == picked.as_ref()).or(addresses.first());
    let origin = address.map_or_else(|| network.own_origin(), |address| address.origin.clone());
    let (invitation, screen) = (saved.header().invitation_path(), saved.header().screen_path());
    html! {
        div.halves {
            div.stack {
                (qr_code(&format!("{origin}{invitation}")))
                p.center { a #invitation .link href=(invitation) target="_blank" { (origin) (invitation) } }
                @if addresses.is_empty() {
                    p.note { "Only this computer can reach this address. Join a network, and start Buckler without " code { "--bind" } "." }
                } @else if addresses.len() > 1 {
                    (parts::field("This computer's address", html! {
                        select data-draft="invite_address" {
                            @for address in &addresses {
                                option value=(address.origin) selected[address.origin == origin] { (address.origin) " (" (address.source) ")" }
                            }
                        }
                    }))
                }
            }
            div.stack {
                p { "Players scan the code and tap their name. You can answer for anyone who has no phone." }
                (seats(saved, url))
                h3.label { "Shared screen, for a TV" }
                p { a #shared-screen .link href=(screen) target="_blank" { (origin) (screen) } }
            }
        }
        (advice(network))
    }
}

fn for_remote_players(saved: &Saved, origin: &str, url: &str) -> Markup {
    let [invitation, screen] =
        [saved.header().invitation_path(), saved.header().screen_path()].map(|path| format!("{origin}{path}"));
    html! {
        div.halves {
            div.stack {
                (qr_code(&invitation))
                p.center { a #invitation .link href=(invitation) target="_blank" { (invitation) } }
                button.primary type="button" data-copy="invitation" { "Copy the invitation" }
            }
            div.stack {
                p { "Send the link to your remote players. They open it and tap their name." }
                (seats(saved, url))
                h3.label { "Shared screen, to watch" }
                p { a #shared-screen .link href=(screen) target="_blank" { (screen) } }
            }
        }
        (remote::exposure())
    }
}

fn seats(saved: &Saved, url: &str) -> Markup {
    html! {
        ul.log aria-label="Seats" {
            @for hero in saved.table().heroes() {
                li.row id={ "seat-" (hero.id) } {
                    b.grow { (hero.name) }
                    @if saved.is_claimed(&hero.id) {
                        span.tag.good { "✓ seated" }
                        button data-post={ (url) "/free" } data-command=(json!({ "hero": hero.id })) aria-label={ "Free " (hero.name) "'s seat" } { "Free" }
                    } @else {
                        span.tag { "not here yet" }
                    }
                }
            }
        }
        div.row.wrap {
            button data-post={ (url) "/free" } data-confirm="Free every seat? Each player will have to tap their name again." { "Free all seats" }
            button data-post={ (url) "/renew" } data-confirm="Renew the invitation? The shared screen will need its new link. Seated players stay." { "Renew the invitation" }
        }
    }
}

fn advice(network: &Network) -> Markup {
    html! {
        details {
            summary { "A phone can't connect?" }
            ol.stack {
                li { b { "Same Wi-Fi. " } "Put the phone on this computer's network, and turn off any VPN on both." }
                li { b { "Firewall. " } "Allow Buckler, or port " (network.bound.port()) ". Windows calls a new network Public, even at home: allow Buckler on public networks too, or make this one Private under Settings › Network & internet › Wi-Fi." }
                li { b { "Guest Wi-Fi. " } "Cafés, hotels and guest networks keep devices apart. Turn on one phone's hotspot, and join it from this computer and the other phones. Or invite them under Remote." }
                li { b { "Another address. " } "If this computer has several, pick the next one under the code." }
                li { b { "A seat shows as taken. " } "A phone forgets its seat when this computer's address changes. Free the seat here." }
            }
        }
    }
}

/// Black on white in both colour schemes, which is what cameras expect.
fn qr_code(link: &str) -> Markup {
    const MARGIN: usize = 4;
    let Ok(code) = QrCode::new(link) else { return html! {} };
    let (width, side) = (code.width(), code.width() + 2 * MARGIN);
    let dark = code.into_colors().into_iter().enumerate().filter(|(_, colour)| *colour == Color::Dark);
    let squares: String =
        dark.map(|(at, _)| format!("M{} {}h1v1h-1z", at % width + MARGIN, at / width + MARGIN)).collect();
    html! {
        div.qr {
            svg role="img" aria-label="QR code of the invitation" viewBox={ "0 0 " (side) " " (side) } shape-rendering="crispEdges" {
                rect width=(side) height=(side) fill="#fff" {}
                path d=(squares) {}
            }
        }
    }
}

#[derive(Deserialize)]
struct Freeing {
    hero: Option<CombatantId>,
}

async fn free(GmVisit(visit): GmVisit, Body(Freeing { hero }): Body<Freeing>) -> Result<StatusCode> {
    visit.with(move |saved, _, _| Ok(saved.free_seats(hero.as_ref())?)).await.map(|()| StatusCode::NO_CONTENT)
}

async fn renew(GmVisit(visit): GmVisit) -> Result<Reply> {
    visit.renew_invitation().await?;
    Ok(Reply::Notice("The old invitation and shared screen's link have ended. Seated players stay.".to_owned()))
}
