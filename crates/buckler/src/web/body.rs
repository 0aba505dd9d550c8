//! Reading what a request carries, within a limit.

use axum::extract::{FromRequest, Request};
use axum::http::{StatusCode, header};
use base64::Engine;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};

use super::connections::PATIENCE;
use super::{Result, WebError};
use crate::document::{MOST_VALUES, is_crowded_json, json_value};
use crate::store::export;

pub const MAX_MEGABYTES: usize = 16;
pub const PLAYER_MEGABYTES: usize = 1;
pub const EXPORT_MEGABYTES: usize = 1024;

/// Marks a request as a player's, which may carry less.
#[derive(Clone)]
pub struct FromPlayer;

/// Marks a route that takes what Buckler exported, which may be much larger.
#[derive(Clone)]
pub struct TakesExports;

/// On such a route, refuses what is not an export and is over the usual limit.
pub fn check_size(text: &str) -> Result<()> {
    if text.len() > MAX_MEGABYTES << 20 && !export::is_export(text) { Err(WebError::too_large()) } else { Ok(()) }
}

/// A body as text. List it after `Host` or `Visit`, so that no stranger's body is read.
pub struct Text(pub String);

impl<S: Sync> FromRequest<S> for Text {
    type Rejection = WebError;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let usual = request.extensions().get::<TakesExports>().map_or(MAX_MEGABYTES, |_| EXPORT_MEGABYTES);
        let limit = request.extensions().get::<FromPlayer>().map_or(usual, |_| PLAYER_MEGABYTES) << 20;
        let declared = request.headers().get(header::CONTENT_LENGTH).and_then(|size| size.to_str().ok()?.parse().ok());
        if declared.is_some_and(|size: usize| size > limit) {
            discard(request.into_body());
            return Err(WebError::too_large());
        }
        let late = |_| WebError::new(StatusCode::REQUEST_TIMEOUT, "too_slow", "the request did not arrive in time");
        let read = tokio::time::timeout(PATIENCE, axum::body::to_bytes(request.into_body(), limit));
        let bytes = read.await.map_err(late)?.map_err(|_| WebError::too_large())?;
        decode(bytes.into()).map(Self)
    }
}

/// A JSON body, whose faults are told in our own shape.
pub struct Body<T>(pub T);

impl<S: Sync, T: DeserializeOwned + Send + 'static> FromRequest<S> for Body<T> {
    type Rejection = WebError;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let Text(text) = Text::from_request(request, state).await?;
        if text.len() < 64 << 10 {
            return Self::parse(&text);
        }
        tokio::task::spawn_blocking(move || Self::parse(&text)).await.map_err(WebError::internal)?
    }
}

impl<T: DeserializeOwned> Body<T> {
    fn parse(text: &str) -> Result<Self> {
        if is_crowded_json(text, MOST_VALUES) {
            let message = format!("this is too much for one request: the limit is {MOST_VALUES} values");
            return Err(WebError::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", message));
        }
        let value = json_value(text).map_err(|error| {
            WebError::new(StatusCode::BAD_REQUEST, "bad_json", format!("this is not JSON: {error}"))
        })?;
        let read = serde_path_to_error::deserialize(value);
        read.map(Self)
            .map_err(|error| WebError::invalid("bad_request", crate::document::with_suggestion(&error.to_string())))
    }
}

fn decode(bytes: Vec<u8>) -> Result<String> {
    export::decode(bytes).map_err(|error| WebError::invalid("not_text", error))
}

/// Lets a refused upload run on for a moment: a client that is cut off mid-write never reads the refusal.
fn discard(body: axum::body::Body) {
    use futures_util::StreamExt;
    let drain = body.into_data_stream().all(async |chunk| chunk.is_ok());
    tokio::spawn(tokio::time::timeout(std::time::Duration::from_secs(5), drain));
}

/// What a page's file field sends.
#[derive(Deserialize)]
pub struct Upload {
    pub name: String,
    #[serde(rename = "base64", deserialize_with = "from_base64")]
    pub bytes: Vec<u8>,
}

impl Upload {
    /// Its text, in whatever encoding it was saved.
    pub fn text(&self) -> Result<String> {
        decode(self.bytes.clone())
    }
}

fn from_base64<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    base64::prelude::BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}
