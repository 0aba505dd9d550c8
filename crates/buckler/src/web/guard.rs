//! Keeps other websites from using the GM's browser against the table.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use axum::middleware::Next;
use axum::response::Response;

use super::{App, Result, WebError};

const HEADERS: [(HeaderName, &str); 5] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; object-src 'none'; \
         base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

pub fn text(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// Refuses a `Host` that another site could have pointed here, and a request from another site's page.
pub async fn check_source(State(app): State<App>, request: Request, next: Next) -> Result<Response> {
    let host = text(request.headers(), header::HOST).unwrap_or_default();
    let name = host.parse::<Authority>().map(|authority| authority.host().to_ascii_lowercase()).unwrap_or_default();
    if !is_local_name(&name) && !app.network.allows(&name) {
        let message = format!("Buckler does not answer to the name {name:?}; start it with --allow-host to allow that");
        return Err(WebError::forbidden(message));
    }
    if let Some(origin) = request.headers().get(header::ORIGIN) {
        let origin = origin.to_str().unwrap_or_default();
        let same_host = origin.split_once("://").is_some_and(|(_, from)| from.eq_ignore_ascii_case(host));
        if !same_host && app.network.public_origin() != Some(origin) {
            return Err(WebError::forbidden("this request came from another site's page"));
        }
    }
    Ok(next.run(request).await)
}

/// No public DNS can answer for these.
fn is_local_name(name: &str) -> bool {
    name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok() || name == "localhost" || name.ends_with(".local")
}

/// Adds each protective header that the route has not set for itself.
pub async fn add_headers(mut response: Response) -> Response {
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
