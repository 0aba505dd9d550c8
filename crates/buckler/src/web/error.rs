//! Every refusal leaves the server in one shape: JSON for scripts, a page for a browser's address bar.

use std::fmt::Display;

use axum::Json;
use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;

use super::body::{EXPORT_MEGABYTES, MAX_MEGABYTES, PLAYER_MEGABYTES};
use super::pages;
use crate::store::StoreError;
use crate::store::saved::TableError;

pub type Result<T, E = WebError> = std::result::Result<T, E>;

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Error")]
pub struct WebError {
    #[serde(skip)]
    pub status: StatusCode,
    /// The kind of refusal, for programs.
    pub code: String,
    /// Its cause and its mend, for people.
    pub message: String,
}

#[derive(Serialize, JsonSchema)]
pub struct ErrorReply {
    error: WebError,
}

impl WebError {
    pub fn new(status: StatusCode, code: &str, message: impl Display) -> Self {
        Self { status, code: code.to_owned(), message: message.to_string() }
    }

    /// The request was understood, and what it holds will not do.
    pub fn invalid(code: &str, message: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, code, message)
    }

    pub fn not_found(message: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", message)
    }

    /// No token was given that opens this. Each such answer counts as a guess.
    pub fn unauthorized(message: impl Display) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "unauthorized", message)
    }

    pub fn forbidden(message: impl Display) -> Self {
        Self::new(StatusCode::FORBIDDEN, "forbidden", message)
    }

    pub fn too_many(message: impl Display) -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, "too_many", message)
    }

    pub fn too_large() -> Self {
        let limit = format!(
            "{MAX_MEGABYTES} MB in a request, {PLAYER_MEGABYTES} MB in a player's, or {EXPORT_MEGABYTES} MB in an import"
        );
        let message = format!("this is over the limit of {limit}; the command line reads larger files");
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", message)
    }

    pub fn internal(cause: impl Display) -> Self {
        tracing::error!("{cause}");
        let message = "Buckler met a fault of its own; its terminal says more";
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", message)
    }

    /// The message with a capital and a full stop.
    pub fn sentence(&self) -> String {
        let mut letters = self.message.chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        let stop = (!self.message.ends_with(['.', '?', '!'])).then_some('.');
        first.chain(letters).chain(stop).collect()
    }
}

impl From<StoreError> for WebError {
    fn from(error: StoreError) -> Self {
        if let StoreError::NotABackup { .. } | StoreError::Newer { .. } = error {
            return Self::invalid("bad_backup", error);
        }
        if let StoreError::LibraryFull { .. } = error {
            return Self::invalid("library_full", error);
        }
        tracing::error!("{error}");
        match error {
            StoreError::DiskFull => Self::new(StatusCode::INSUFFICIENT_STORAGE, "disk_full", error),
            _ => Self::new(StatusCode::INTERNAL_SERVER_ERROR, "storage", error),
        }
    }
}

impl From<TableError> for WebError {
    fn from(error: TableError) -> Self {
        match error {
            TableError::Store(error) => error.into(),
            TableError::Refused(refusal) => Self::new(
                StatusCode::from_u16(refusal.status()).unwrap_or(StatusCode::CONFLICT),
                refusal.code(),
                refusal,
            ),
            TableError::Gone => Self::not_found(error),
            TableError::Damaged(_) => Self::new(StatusCode::INTERNAL_SERVER_ERROR, "damaged_table", error),
            TableError::BeyondRecovery => Self::new(StatusCode::CONFLICT, "beyond_recovery", error),
            TableError::BadName => Self::invalid("bad_name", error),
            TableError::BadExport(_) | TableError::Export(_) => Self::invalid("bad_export", error),
        }
    }
}

impl IntoResponse for WebError {
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self.clone()), Json(ErrorReply { error: self })).into_response()
    }
}

/// Gives the router's own refusals our shape, and makes a page of any refusal that a person will read.
pub async fn present(request: Request, next: Next) -> Response {
    let accepts = request.headers().get(header::ACCEPT).and_then(|value| value.to_str().ok());
    let wants_page =
        accepts.is_some_and(|types| types.contains("text/html")) && !request.uri().path().starts_with("/api/");
    let mut response = next.run(request).await;
    let status = response.status();
    let is_plain =
        response.headers().get(header::CONTENT_TYPE).is_none_or(|kind| kind.as_bytes().starts_with(b"text/plain"));
    let error = match response.extensions_mut().remove::<WebError>() {
        Some(error) if wants_page => error,
        None if status.is_client_error() && is_plain => match status {
            StatusCode::NOT_FOUND => WebError::not_found("there is nothing at this address"),
            StatusCode::METHOD_NOT_ALLOWED => {
                WebError::new(status, "wrong_method", "this address does not take that method")
            }
            StatusCode::PAYLOAD_TOO_LARGE => WebError::too_large(),
            _ => {
                let text = axum::body::to_bytes(response.into_body(), 4096).await.unwrap_or_default();
                WebError::new(status, "bad_request", String::from_utf8_lossy(&text))
            }
        },
        _ => return response,
    };
    if wants_page { (status, pages::trouble(&error)).into_response() } else { error.into_response() }
}
