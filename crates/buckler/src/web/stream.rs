//! Server-sent events. A stream looks at the table only when its reader wants more, so a slow one delays no one.

use std::convert::Infallible;
use std::time::Duration;

use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::stream;

use super::visit::Visit;
use super::{Result, WebError};
use crate::store::saved::Saved;
use crate::table::Viewer;

/// A page that hears nothing for 10 s says that its connection is lost.
const HEARTBEAT: Duration = Duration::from_secs(4);

/// The visitor's view at once, and then after each change.
pub async fn views(visit: Visit) -> Result<Response> {
    let view = |saved: &Saved, viewer: &Viewer| {
        Event::default().event("view").json_data(saved.table().view(viewer)).map_err(WebError::internal)
    };
    follow(visit, |_| 0, view)
}

/// Tells a page when to fetch its body again.
pub async fn wake_ups(visit: Visit) -> Result<Response> {
    follow(visit, Saved::setup_changes, |_, _| Ok(Event::default().event("wake").data("now")))
}

/// Sends an event for each change that the visitor can see, or that `also` counts. A secret sends nothing, and the
/// stream ends when the visitor loses their place.
fn follow(visit: Visit, also: fn(&Saved) -> u64, event: fn(&Saved, &Viewer) -> Result<Event>) -> Result<Response> {
    let permit = visit.app.streams.acquire((visit.room.id.clone(), visit.holder));
    let permit = permit.ok_or_else(|| WebError::too_many("too many streams are open; close some tabs"))?;
    let mut changes = visit.room.subscribe();
    changes.mark_changed();
    let events = stream::unfold((visit, changes, None, permit), move |(visit, mut changes, last, permit)| async move {
        loop {
            changes.changed().await.ok()?;
            let look = |saved: &Saved| {
                let viewer = visit.viewer(saved)?;
                let now = Some((viewer.clone(), saved.table().revision(&viewer), also(saved)));
                (now != last).then(|| Ok((event(saved, &viewer)?, now))).transpose()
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
