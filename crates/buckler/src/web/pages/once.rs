//! Makes a page's post count once, though its reply is lost and it is sent again. A table's commands need none of
//! this: their keys are stored with them.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, response};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tokio::sync::OnceCell;

use crate::web::WebError;

/// A page sends again within seconds, so few need be remembered.
const MOST_REPLIES: usize = 64;

type Reply = Arc<OnceCell<(response::Parts, Bytes)>>;

/// The latest posts' replies, by their idempotency keys.
#[derive(Clone, Default)]
pub struct Replies(Arc<Mutex<VecDeque<(HeaderValue, Reply)>>>);

impl Replies {
    fn under(&self, key: &HeaderValue) -> Reply {
        let mut replies = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, reply)) = replies.iter().find(|(known, _)| known == key) {
            return reply.clone();
        }
        let reply = Reply::default();
        // Anyone can be refused, and must not push out a reply that way.
        replies.retain(|(_, reply)| reply.initialized() || Arc::strong_count(reply) > 1);
        replies.truncate(MOST_REPLIES - 1);
        replies.push_front((key.clone(), reply.clone()));
        reply
    }
}

pub async fn reply_once(State(replies): State<Replies>, request: Request, next: Next) -> Response {
    let applies = request.method() == Method::POST && !request.uri().path().ends_with("/commands");
    let key = request.headers().get("idempotency-key").filter(|_| applies);
    let Some(reply) = key.map(|key| replies.under(key)) else { return next.run(request).await };
    // Only a success is kept: a refusal changed nothing, so its post may be tried again.
    let run = async || {
        let response = next.run(request).await;
        if response.status().is_client_error() || response.status().is_server_error() {
            return Err(response);
        }
        let (head, body) = response.into_parts();
        let bytes = to_bytes(body, usize::MAX).await.map_err(|error| WebError::internal(error).into_response())?;
        Ok((head, bytes))
    };
    // It is seen through even if the connection drops, or the work would be done and its reply forgotten.
    let task = tokio::spawn(async move {
        match reply.get_or_try_init(run).await {
            Ok((head, bytes)) => Response::from_parts(head.clone(), Body::from(bytes.clone())),
            Err(refusal) => refusal,
        }
    });
    task.await.unwrap_or_else(|error| WebError::internal(error).into_response())
}
