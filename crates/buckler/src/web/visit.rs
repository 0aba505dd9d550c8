//! Someone at one table, and what they may do there.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use serde::Deserialize;
use serde_json::Value;

use super::auth::{Credentials, Host};
use super::body::FromPlayer;
use super::room::Room;
use super::{App, Result, WebError, games};
use crate::store::recovery::Recovered;
use crate::store::saved::{Saved, TableError};
use crate::store::token::{self, TokenHash};
use crate::table::{CombatantId, Report, Viewer};

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Gm,
    Seat,
    /// Choosing a seat, with the invitation.
    Join,
    Screen,
}

impl Role {
    /// Its word in a page's path.
    pub fn word(self) -> &'static str {
        match self {
            Self::Gm => "gm",
            Self::Seat => "seat",
            Self::Join => "join",
            Self::Screen => "screen",
        }
    }

    fn turn_away(self) -> WebError {
        match self {
            Self::Gm => Host::missing(),
            Self::Seat | Self::Join => {
                WebError::unauthorized("this device has no seat at this table; scan the GM's QR code to take one")
            }
            Self::Screen => WebError::unauthorized("this screen's link has ended; ask the GM for the new one"),
        }
    }
}

/// Extracted from a route with an `{id}`. The route's `{role}` says as whom; without one, as the GM or else a seat.
#[derive(Clone)]
pub struct Visit {
    pub app: App,
    pub room: Arc<Room>,
    pub role: Role,
    pub credentials: Credentials,
    /// Tells this visitor from the others at the table. All who act as GM are one.
    pub holder: TokenHash,
}

#[derive(Deserialize)]
struct Place {
    id: String,
    role: Option<Role>,
}

impl FromRequestParts<App> for Visit {
    type Rejection = WebError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let Ok(credentials) = Credentials::from_request_parts(parts, app).await;
        let Ok(Path(Place { id, role })) = Path::from_request_parts(parts, app).await else {
            return Err(WebError::not_found("there is nothing at this address"));
        };
        let visit = app.visit(&id, credentials, &role.map_or(vec![Role::Gm, Role::Seat], |role| vec![role])).await?;
        if visit.role != Role::Gm {
            parts.extensions.insert(FromPlayer);
        }
        Ok(visit)
    }
}

/// A [`Visit`] that only the GM can make.
pub struct GmVisit(pub Visit);

impl FromRequestParts<App> for GmVisit {
    type Rejection = WebError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let visit = Visit::from_request_parts(parts, app).await?;
        (visit.role == Role::Gm).then_some(Self(visit)).ok_or_else(|| WebError::forbidden("only the GM can do that"))
    }
}

impl App {
    /// Lets the bearer of `credentials` in, in the first of `roles` that they hold.
    pub(super) async fn visit(&self, id: &str, credentials: Credentials, roles: &[Role]) -> Result<Visit> {
        let turned_away = roles[roles.len() - 1].turn_away();
        let Some(room) = self.room(id).await? else {
            return Err(if credentials.is_host { TableError::Gone.into() } else { turned_away });
        };
        let mut visit =
            Visit { app: self.clone(), room: room.clone(), role: Role::Gm, credentials, holder: self.host_token };
        // The host needs nothing from the table, so can still export or delete one that will not open.
        if visit.credentials.is_host && roles[0] == Role::Gm {
            return Ok(visit);
        }
        let look = |saved: &Saved| {
            let role =
                roles.iter().find(|role| viewer(saved, &visit.credentials, **role).is_some()).ok_or(turned_away)?;
            Ok((*role, saved.seats().iter().find(|seat| visit.credentials.show(&seat.token)).cloned()))
        };
        let (role, seat) = room.read(self, look).await?;
        visit.role = role;
        match (role, seat) {
            (Role::Gm, _) => {}
            (Role::Seat, Some(seat)) => {
                visit.holder = seat.token;
                if !seat.claimed {
                    visit.with(move |saved, _, _| Ok(saved.seat(seat.hero, seat.token)?)).await?;
                }
            }
            _ => visit.holder = token::hash(&format!("{id} {}", role.word())),
        }
        Ok(visit)
    }
}

/// The heroes at the table whose seats these credentials hold.
pub fn heroes_held(saved: &Saved, credentials: &Credentials) -> Vec<CombatantId> {
    let held =
        |hero: &CombatantId| saved.seats().iter().any(|seat| seat.hero == *hero && credentials.show(&seat.token));
    saved.table().heroes().into_iter().map(|hero| hero.id).filter(held).collect()
}

fn viewer(saved: &Saved, credentials: &Credentials, role: Role) -> Option<Viewer> {
    let is_gm = credentials.is_host || credentials.show(&saved.header().gm_token);
    let seat = || Some(heroes_held(saved, credentials)).filter(|heroes| !heroes.is_empty()).map(Viewer::Seat);
    let knows = |code: &str| is_gm || credentials.show(&token::hash(code));
    match role {
        Role::Gm => is_gm.then_some(Viewer::Gm),
        Role::Seat => seat(),
        Role::Join => (knows(&saved.header().invitation) || seat().is_some()).then_some(Viewer::SCREEN),
        Role::Screen => knows(&saved.header().screen_code).then_some(Viewer::SCREEN),
    }
}

impl Visit {
    /// Runs `work` on the table, if the visitor still holds their role there.
    pub async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Saved, &Viewer, &Visit) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let visit = self.clone();
        self.room.with(&self.app, move |saved, _| work(saved, &visit.viewer(saved)?, &visit)).await
    }

    /// Who the visitor now is to the table. A seat may have been freed since they came.
    pub fn viewer(&self, saved: &Saved) -> Result<Viewer> {
        viewer(saved, &self.credentials, self.role).ok_or_else(|| self.role.turn_away())
    }

    /// Slows a player who asks faster than anyone can tap.
    pub async fn pace(&self) -> Result<()> {
        if self.role == Role::Gm || self.app.floods.admit(self.holder).await {
            return Ok(());
        }
        Err(WebError::too_many("too many commands at once; wait a moment and try again"))
    }

    /// Submits a command under the request's `Idempotency-Key`, and then makes an answer of the table.
    pub async fn submit<T: Send + 'static>(
        &self,
        headers: &HeaderMap,
        command: Value,
        answer: impl FnOnce(&Saved, &Viewer, Option<Report>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.pace().await?;
        let key = headers.get("idempotency-key").map(|key| String::from_utf8_lossy(key.as_bytes()).into_owned());
        // Each sender has keys of their own, so that none can use up another's.
        let sender = if self.role == Role::Gm { "gm".to_owned() } else { token::fingerprint(&self.holder) };
        let key =
            key.filter(|key| !key.is_empty()).map(|key| token::fingerprint(&token::hash(&format!("{sender} {key}"))));
        let seen = headers.get("buckler-moment").and_then(|seen| seen.to_str().ok()).map(String::from);
        let turn = if self.role == Role::Gm { None } else { Some(self.app.commands.turn(self.holder).await) };
        self.with(move |saved, viewer, _| {
            let _turn = turn;
            // A command that has already landed moved the moment on itself.
            let is_new = !key.as_deref().is_some_and(|key| saved.has_seen(key));
            if is_new && seen.is_some_and(|seen| !games::moment(saved.table(), viewer).allows(&command, &seen)) {
                let message = "that was not done: the fight had moved on before it arrived. Look again";
                return Err(WebError::new(StatusCode::CONFLICT, "stale", message));
            }
            let report = saved.submit(viewer, &command, key.as_deref())?;
            answer(saved, viewer, report)
        })
        .await
    }

    /// Gives a hero's seat to `token`, unless someone else has claimed it.
    pub async fn claim(&self, hero: CombatantId, token: TokenHash) -> Result<()> {
        self.pace().await?;
        self.with(move |saved, _, _| {
            let name = hero_name(saved, &hero)?;
            if saved.seats().iter().any(|seat| seat.hero == hero && seat.claimed && seat.token != token) {
                let message = format!("someone is already playing {name}; the GM can free the seat under Invite");
                return Err(WebError::new(StatusCode::CONFLICT, "seat_taken", message));
            }
            Ok(saved.seat(hero, token)?)
        })
        .await
    }

    /// Ends the invitation, the shared screen's link and the terminal's QR code.
    pub async fn renew_invitation(&self) -> Result<()> {
        self.with(|saved, _, _| Ok(saved.renew_codes()?)).await?;
        self.app.lobby.shut();
        Ok(())
    }

    pub async fn delete(&self) -> Result<()> {
        self.room.closed_for(&self.app, |store, id| Ok(store.delete_table(id)?)).await
    }

    pub async fn recover(&self) -> Result<Recovered> {
        self.room.closed_for(&self.app, |store, id| Ok(store.recover(id)?)).await
    }

    pub async fn export(&self) -> Result<String> {
        let id = self.room.id.clone();
        self.app.blocking(move |app| Ok(app.store.export(&id)?)).await
    }
}

pub fn hero_name(saved: &Saved, hero: &CombatantId) -> Result<String> {
    let found = saved.table().heroes().into_iter().find(|known| known.id == *hero);
    found.map(|hero| hero.name).ok_or_else(|| WebError::invalid("no_such_hero", "that hero is not at this table"))
}
