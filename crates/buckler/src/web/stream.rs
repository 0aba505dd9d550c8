//! Following a table: a stream of views for programs, and a held request for pages. Each looks at the table only when
//! its reader wants more, so a slow one delays no one, and neither stirs for a secret.

use std::convert::Infallible;
use std::time::Duration;

use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use tokio::time::{Instant, sleep_until};

use super::body::Text;
use super::throttle::Permit;
use super::visit::{Role, Visit};
use super::{Result, WebError};
use crate::store::saved::Saved;
use crate::store::token;

const HEARTBEAT: Duration = Duration::from_secs(4);
/// A page that has no answer after 10 s says that its connection is lost.
pub const LONGEST_HOLD: Duration = Duration::from_secs(7);

/// The visitor's view at once, and then after each change that they can see. It ends when they lose their place.
pub async fn views(visit: Visit) -> Result<Response> {
    let permit = permit(&visit)?;
    let mut changes = visit.room.subscribe();
    changes.mark_changed();
    let events = stream::unfold((visit, changes, None, permit), move |(visit, mut changes, last, permit)| async move {
        loop {
            changes.changed().await.ok()?;
            let look = |saved: &Saved| {
                let viewer = visit.viewer(saved)?;
                let now = Some((viewer.clone(), saved.table().revision(&viewer)));
                let event = || Event::default().event("view").json_data(saved.table().view(&viewer));
                (now != last).then(|| Ok((event().map_err(WebError::internal)?, now))).transpose()
            };
            if let Some((event, now)) = visit.room.read(&visit.app, look).await.ok()? {
                return Some((Ok::<_, Infallible>(event), (visit, changes, now, permit)));
            }
        }
    });
    // Scripts never see a comment, so the heartbeat has a name.
    let heartbeat = KeepAlive::new().interval(HEARTBEAT).event(Event::default().event("beat").data("{}"));
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(heartbeat)).into_response())
}

/// Answers with a tag for what the visitor's page would now show, as soon as that is not the tag that they sent.
/// Each answer is whole, so it passes a proxy that holds streams back.
pub async fn wake(visit: Visit, Text(seen): Text) -> Result<String> {
    let _permit = permit(&visit)?;
    let deadline = Instant::now() + LONGEST_HOLD;
    let (mut table, mut remote) = (visit.room.subscribe(), visit.app.network.remote.subscribe());
    let is_gm = visit.role == Role::Gm;
    loop {
        let tunnel = is_gm.then(|| remote.borrow_and_update().serial);
        let look = |saved: &Saved| {
            let viewer = visit.viewer(saved)?;
            Ok(format!("{:?}", (saved.table().revision(&viewer), viewer, saved.setup_changes(), tunnel)))
        };
        let tag = token::fingerprint(&token::hash(&visit.room.read(&visit.app, look).await?));
        if tag != seen {
            return Ok(tag);
        }
        tokio::select! {
            _ = table.changed() => {}
            _ = remote.changed(), if is_gm => {}
            () = sleep_until(deadline) => return Ok(tag),
        }
    }
}

fn permit(visit: &Visit) -> Result<Permit> {
    let permit = visit.app.streams.acquire((visit.room.id.clone(), visit.holder));
    permit.ok_or_else(|| WebError::too_many("too many streams are open; close some tabs"))
}
