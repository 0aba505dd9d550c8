//! Keeps other websites from using the GM's browser against the table.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::{App, WebError};

/// Tells a page that an answer is Buckler's own, and not a proxy's error page. It is `refused` if the request's `Host`
/// or `Origin` was.
const ANSWER: HeaderName = HeaderName::from_static("buckler-answer");

const HEADERS: [(HeaderName, &str); 6] = [
    (ANSWER, "given"),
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
pub async fn check_source(State(app): State<App>, request: Request, next: Next) -> Response {
    match objection(&app, request.headers()) {
        Some(message) => ([(ANSWER, "refused")], WebError::forbidden(message)).into_response(),
        None => next.run(request).await,
    }
}

fn objection(app: &App, headers: &HeaderMap) -> Option<String> {
    const MEND: &str = "the GM can enter this address under Invite › Remote, or start Buckler with";
    let host = text(headers, header::HOST).unwrap_or_default();
    let name = host.parse::<Authority>().map(|authority| authority.host().to_ascii_lowercase()).unwrap_or_default();
    if !is_local_name(&name) && !app.network.allows(&name) {
        return Some(format!("Buckler does not answer to the name {name:?}. To allow it, {MEND} --allow-host"));
    }
    let origin = headers.get(header::ORIGIN)?.to_str().unwrap_or_default();
    let same_host = origin.split_once("://").is_some_and(|(_, from)| from.eq_ignore_ascii_case(host));
    (!same_host && !app.network.is_public_origin(origin)).then(|| {
        format!(
            "Buckler takes the page at {origin} for another site's page. If that is a tunnel or a proxy to it, \
             {MEND} --public-url"
        )
    })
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
