//! The server: the HTTP API under `/api`, and the pages everywhere else. Both go through the same commands.

mod api;
mod assets;
mod auth;
mod body;
mod connections;
mod error;
mod games;
mod guard;
mod lobby;
mod network;
mod openapi;
mod pages;
mod remote;
mod room;
mod stream;
mod throttle;
mod visit;

use std::net::IpAddr;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::HeaderMap;
use axum::middleware::{from_fn, from_fn_with_state, map_response};
use axum::routing::get;
use buckler_rules::d20::{Edition, RuleSet};
use tokio::net::TcpListener;
use tokio::sync::Notify;
use tower_http::compression::predicate::SizeAbove;
use tower_http::compression::{CompressionLayer, CompressionLevel, DefaultPredicate, Predicate};

use self::error::{Result, WebError};
#[cfg(test)]
pub use self::games::draw_every_page;
use self::lobby::Lobby;
pub use self::network::{Network, PublicUrl};
pub use self::pages::first_page_of;
use self::room::Rooms;
use self::throttle::{Cap, Queues, Throttle};
use crate::fight::Fight;
use crate::games::fifth::Options;
use crate::store::saved::{Created, LONGEST_NAME};
use crate::store::token::{Secret, Token, TokenHash};
use crate::store::{Store, token};
use crate::table::Seed;

/// What every request shares.
#[derive(Clone)]
pub struct App(Arc<Shared>);

pub struct Shared {
    pub store: Arc<Store>,
    pub network: Network,
    pub lobby: Lobby,
    /// The GM has pressed Quit.
    pub quit: Notify,
    defaults: Defaults,
    host_token: TokenHash,
    rooms: Rooms,
    /// Requests that showed no right token, by their address. A right token is never counted.
    /// All who come through a proxy have its address: a header that names another could be forged.
    guesses: Throttle<IpAddr>,
    /// Commands and pages asked for by each player. The GM is never counted.
    floods: Throttle<TokenHash>,
    /// Each player's commands.
    commands: Queues<TokenHash>,
    /// Each address's questions about odds.
    questions: Queues<IpAddr>,
    /// By table and token.
    streams: Cap<(String, TokenHash)>,
}

/// What the command line said of new tables.
#[derive(Clone, Copy)]
pub struct Defaults {
    pub rules: Option<RuleSet>,
    pub edition: Option<Edition>,
    pub seed: Option<u64>,
}

impl Defaults {
    pub fn new_seed(self) -> Seed {
        self.seed.map_or_else(token::random_bytes, |seed| token::hash(&seed.to_string()))
    }
}

impl Deref for App {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl App {
    pub fn new(store: Store, host_token: &Token, network: Network, defaults: Defaults) -> Self {
        Self(Arc::new(Shared {
            store: Arc::new(store),
            network,
            lobby: Lobby::new(),
            quit: Notify::new(),
            defaults,
            host_token: host_token.hash(),
            rooms: Rooms::default(),
            guesses: Throttle::new(30, 2),
            floods: Throttle::new(1000, 50),
            commands: Queues::new(),
            questions: Queues::new(),
            streams: Cap::new(32, 4096),
        }))
    }

    pub fn new_seed(&self) -> Seed {
        self.defaults.new_seed()
    }

    /// Runs work that blocks, such as the store's, where it delays no other request.
    async fn blocking<T: Send + 'static>(&self, work: impl FnOnce(&App) -> Result<T> + Send + 'static) -> Result<T> {
        let app = self.clone();
        tokio::task::spawn_blocking(move || work(&app)).await.map_err(WebError::internal)?
    }

    /// Reads a fight's text, in which `from` names a monster and never a file. It blocks.
    fn read_fight(&self, text: &str) -> Result<Fight> {
        let lookup = |name: &str, edition| self.store.look_up(name, edition);
        let options = Options { lookup: Some(&lookup), library: Some(&self.store.abilities()?), ..Options::default() };
        Fight::read(text, options).map_err(|error| WebError::invalid("bad_fight", error.with_line(text)))
    }

    /// Makes a table of a fight's text. It blocks.
    fn create_table(&self, text: &str, fallback_name: &str, secret: &Secret) -> Result<Created> {
        body::check_size(text)?;
        let fight = self.read_fight(text)?;
        Ok(self.store.create(&table_name(&fight, fallback_name), fight.opening, self.new_seed(), secret)?)
    }

    /// What a new table is made from. A request that is sent again under its `Idempotency-Key` makes the same one.
    fn secret_for(&self, headers: &HeaderMap, body: &str) -> Secret {
        let key = headers.get("idempotency-key").filter(|key| !key.is_empty());
        key.map_or_else(Secret::random, |key| Secret::of(&[&self.host_token, key.as_bytes(), body.as_bytes()]))
    }

    /// Every few seconds: lets idle tables leave memory, and in a lull copies SQLite's log into the database's file.
    async fn maintain(self) {
        let mut written = None;
        loop {
            let tidy = move |app: &App| {
                app.rooms.close_idle();
                app.guesses.forget_the_quiet();
                app.floods.forget_the_quiet();
                let now = Some(app.store.changes());
                if now == written {
                    app.store.checkpoint();
                }
                Ok(now)
            };
            tokio::time::sleep(Duration::from_secs(5)).await;
            written = self.blocking(tidy).await.unwrap_or_default();
        }
    }
}

/// The fight's title or else `fallback`, cut to fit.
pub fn table_name(fight: &Fight, fallback: &str) -> String {
    let words: Vec<_> =
        fight.title.as_deref().unwrap_or(fallback).split(|c: char| c.is_whitespace() || c.is_control()).collect();
    let name: String = words.join(" ").trim().chars().take(LONGEST_NAME).collect();
    if name.is_empty() { "New table".to_owned() } else { name }
}

/// Assets and large answers. Compressing a phone's small update would cost as much as drawing it.
#[derive(Clone)]
struct WorthCompressing;

impl Predicate for WorthCompressing {
    fn should_compress<B: axum::body::HttpBody>(&self, response: &axum::http::Response<B>) -> bool {
        let is_asset = response.headers().contains_key(axum::http::header::ETAG);
        DefaultPredicate::new().should_compress(response)
            && (is_asset || SizeAbove::new(12_000).should_compress(response))
    }
}

/// Sets the routes up, and leaves them being served.
pub fn serve(app: App, listener: TcpListener) {
    app.store.hold_spare_room();
    tokio::spawn(app.clone().maintain());
    let router = Router::new()
        .merge(api::routes())
        .merge(pages::routes(&app))
        .layer(DefaultBodyLimit::max(body::MAX_MEGABYTES << 20))
        .layer(from_fn_with_state(app.clone(), auth::trade_key_for_cookie))
        .layer(from_fn_with_state(app.clone(), auth::slow_guesses))
        .layer(from_fn_with_state(app.clone(), guard::check_source))
        // They hold no secret, and a page needs them to say that its address is refused.
        .route("/assets/{name}", get(assets::serve))
        .layer(from_fn(error::present))
        .layer(map_response(guard::add_headers))
        .layer(CompressionLayer::new().quality(CompressionLevel::Precise(3)).compress_when(WorthCompressing))
        .with_state(app);
    tokio::spawn(connections::accept(listener, router));
}
