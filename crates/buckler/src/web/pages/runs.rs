//! Long work whose page asks for each result in turn, since a proxy may hold a stream back until it ends.
//! `results` in `assets/stream.js` is the other side.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use futures_util::{Stream, StreamExt};
use maud::Markup;
use serde::Serialize;
use serde_json::json;
use tokio::sync::{Notify, watch};
use tokio::time::timeout;

use crate::store::token::Token;
use crate::web::stream::LONGEST_HOLD;
use crate::web::{App, Result, WebError};

/// A run that no one has asked about for this long is dropped.
const ABANDONED: Duration = LONGEST_HOLD.saturating_add(Duration::from_secs(5));

/// By a random name, which only the page that started the run is told.
static RUNS: Mutex<BTreeMap<String, Arc<Run>>> = Mutex::new(BTreeMap::new());

#[derive(Default)]
struct Run {
    progress: watch::Sender<Progress>,
    asked: Notify,
    stopped: Notify,
}

#[derive(Clone, Default, Serialize)]
struct Progress {
    /// How many results there have been. Only the latest is kept.
    count: u64,
    markup: String,
    done: bool,
}

pub fn routes() -> Router<App> {
    Router::new().route("/runs/{name}/after/{seen}", post(next)).route("/runs/{name}/stop", post(stop))
}

/// Starts to work through `results`, and answers with the run's path. Stopping the run drops them.
pub fn start(results: impl Stream<Item = Markup> + Send + 'static) -> Response {
    let (name, run) = (Token::random().reveal().to_owned(), Arc::<Run>::default());
    let reply = Json(json!({ "run": format!("/runs/{name}") })).into_response();
    runs().insert(name.clone(), run.clone());
    tokio::spawn(async move {
        let work = async {
            let mut results = std::pin::pin!(results);
            while let Some(markup) = results.next().await.map(Markup::into_string) {
                run.progress.send_modify(|last| *last = Progress { count: last.count + 1, markup, done: false });
            }
            run.progress.send_modify(|last| last.done = true);
            // The last result is kept, since a reply may be lost.
            std::future::pending().await
        };
        let abandoned = async { while timeout(ABANDONED, run.asked.notified()).await.is_ok() {} };
        tokio::select! { () = work => {}, () = abandoned => {}, () = run.stopped.notified() => {} }
        runs().remove(&name);
    });
    reply
}

/// Answers once there is more than the page has seen, or else in time to show that the connection is sound.
async fn next(Path((name, seen)): Path<(String, u64)>) -> Result<Json<Progress>> {
    let run = find(&name)?;
    run.asked.notify_one();
    let mut progress = run.progress.subscribe();
    let _ = timeout(LONGEST_HOLD, progress.wait_for(|now| now.count > seen || now.done)).await;
    Ok(Json(run.progress.borrow().clone()))
}

async fn stop(Path(name): Path<String>) -> Result<StatusCode> {
    find(&name)?.stopped.notify_one();
    Ok(StatusCode::NO_CONTENT)
}

fn find(name: &str) -> Result<Arc<Run>> {
    runs().get(name).cloned().ok_or_else(|| WebError::not_found("that run has ended"))
}

fn runs() -> MutexGuard<'static, BTreeMap<String, Arc<Run>>> {
    RUNS.lock().unwrap_or_else(PoisonError::into_inner)
}
