//! Invite › Remote: opens and closes the way in from the internet. It is the whole server's, so only the host may.

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::post;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;

use super::{Draft, parts};
use crate::web::auth::Host;
use crate::web::body::Body;
use crate::web::remote::{self, Status};
use crate::web::{App, Network, Result, WebError};

const DOWNLOADS: &str = "https://github.com/cloudflare/cloudflared/releases";

pub fn routes() -> Router<App> {
    Router::new()
        .route("/remote/start", post(start))
        .route("/remote/address", post(use_address))
        .route("/remote/stop", post(stop))
}

/// How things stand, and what the host can do about it.
pub fn controls(status: &Status, network: &Network) -> Markup {
    let start = |label| html! { button #start-tunnel .primary data-post="/remote/start" { (label) } };
    let stop = |label| html! { button #stop-tunnel data-post="/remote/stop" data-set=(json!({ "invite.remote": true })) { (label) } };
    let running = |state: Markup, label| html! { div.card.row { p.grow data-announce { (state) } (stop(label)) } };
    let offer = |lead: Markup, label| {
        html! {
            div.halves.roomy {
                div.stack { (lead) (start(label)) (address_form(network)) }
                (exposure())
            }
        }
    };
    match status {
        Status::Off => offer(
            html! { p { "A tunnel gives this computer an address on the internet, for players who are not in the room. Cloudflare's is free, and needs no account." } },
            "Start a tunnel",
        ),
        Status::Missing => offer(how_to_install(), "Try again"),
        Status::Failed(why) => offer(
            html! {
                p.refusal role="alert" { b { "The tunnel has stopped. " } span.link { (why) } }
                p { "A new one has a new address. Send it to your remote players, and free their seats so that they can take them again." }
            },
            "Start a new tunnel",
        ),
        Status::Opening(complaint) => html! {
            (running(html! { b { "Opening the tunnel… " } "This takes a few seconds." }, "Cancel"))
            @if let Some(complaint) = complaint {
                p.note { "It is still trying. Some networks block tunnels; a phone's hotspot may not. cloudflared says: " span.link { (complaint) } }
            }
        },
        Status::Open(_) => {
            running(html! { b.good { "✓ The tunnel is open. " } "It closes when Buckler quits." }, "Close the tunnel")
        }
        Status::Interrupted(_) => running(
            html! { b.bad { "The tunnel has lost its connection. " } "It is trying again, under the same address. Is this computer online?" },
            "Close the tunnel",
        ),
        Status::Typed(_) => running(
            html! { b { "Using your own tunnel. " } "Buckler cannot tell whether it is running: open the link to try it." },
            "Stop using it",
        ),
    }
}

pub fn exposure() -> Markup {
    html! {
        section.stack.tight aria-label="What a tunnel exposes" {
            h3.label { "What a tunnel exposes" }
            ul.stack.tight.small {
                li { "Anyone with the address reaches this Buckler and its Odds page, and nothing else on this computer." }
                li { "Anyone with an invitation can take a free seat at its table, and anyone with a shared screen's link can watch." }
                li { "The GM's pages still need the GM's link, which then works from anywhere. Keep it to yourself." }
                li { "The tunnel's company can read what passes through it." }
            }
        }
    }
}

fn how_to_install() -> Markup {
    html! {
        div.note.stack.tight role="alert" {
            p { b { "This needs Cloudflare's program, cloudflared, " } "which is not on this computer." }
            @if cfg!(windows) {
                p { "In Terminal, run " code.link { "winget install --id Cloudflare.cloudflared" } }
            } @else if cfg!(target_os = "macos") {
                p { "In Terminal, run " code.link { "brew install cloudflared" } }
            }
            p {
                @if cfg!(any(windows, target_os = "macos")) { "Or get it from " } @else { "Get it from " }
                a href=(DOWNLOADS) target="_blank" { "Cloudflare's downloads" }
                ". Install the package, or put the program beside Buckler under the name "
                code { "cloudflared" (std::env::consts::EXE_SUFFIX) } "."
            }
        }
    }
}

fn address_form(network: &Network) -> Markup {
    html! {
        form #tunnel-address .stack.tight data-post="/remote/address" data-stay {
            (parts::field("Or the address of another tunnel", html! {
                input name="address" inputmode="url" autocapitalize="off" spellcheck="false" placeholder="https://…" required;
            }))
            p.dim.small { "Point ngrok, Tailscale Funnel or a proxy at " code.link { (network.own_origin()) } }
            button { "Use this address" }
        }
    }
}

/// Tells the GM, in the middle of a fight, that their remote players are cut off.
pub fn alarm(remote::State { status, serial }: &remote::State, draft: &Draft) -> Markup {
    let what = match status {
        Status::Failed(_) => "The tunnel has stopped.",
        Status::Interrupted(_) => "The tunnel has lost its connection, and is trying again.",
        _ => return html! {},
    };
    html! {
        @if draft.get("dismissed_alarm") != Some(*serial) {
            div #tunnel-alarm .toast.bad.row.wrap role="alert" {
                span { (what) " Remote players are cut off." }
                button type="button" data-set=(json!({ "invite": { "remote": true }, "dismissed_alarm": serial })) { "Show" }
                button.quiet type="button" data-set=(json!({ "dismissed_alarm": serial })) { "Dismiss" }
            }
        }
    }
}

async fn start(_: Host, State(app): State<App>) -> Result<StatusCode> {
    change(app, |network| network.remote.start(&network.own_origin())).await
}

async fn stop(_: Host, State(app): State<App>) -> Result<StatusCode> {
    change(app, |network| network.remote.stop()).await
}

#[derive(Deserialize)]
struct Typed {
    address: String,
}

async fn use_address(_: Host, State(app): State<App>, Body(Typed { address }): Body<Typed>) -> Result<StatusCode> {
    let whole = if address.contains("://") { address } else { format!("https://{}", address.trim()) };
    let url = whole.parse().map_err(|mend| WebError::invalid("bad_address", format!("that is no address: {mend}")))?;
    change(app, |network| network.remote.use_address(url)).await
}

async fn change(app: App, change: impl FnOnce(&Network) + Send + 'static) -> Result<StatusCode> {
    app.blocking(|app| {
        change(&app.network);
        Ok(StatusCode::NO_CONTENT)
    })
    .await
}
