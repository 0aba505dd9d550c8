//! Who is asking: a bearer token from a script, or cookies from a page.

use std::convert::Infallible;
use std::net::SocketAddr;

use axum::extract::{ConnectInfo, FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use cookie::{Cookie, SameSite};

use super::visit::Role;
use super::{App, Result, WebError, guard};
use crate::store::token::{self, Token, TokenHash};

const COOKIE_PREFIX: &str = "buckler_";
/// Names the cookie that a phone holds its seats with, at every table.
const PHONE: &str = "phone";

/// The hashes of the secrets that a request shows.
#[derive(Clone)]
pub struct Credentials {
    shown: Vec<TokenHash>,
    pub phone: Option<TokenHash>,
    pub is_host: bool,
}

impl Credentials {
    fn of(app: &App, headers: &HeaderMap) -> Self {
        let bearer = guard::text(headers, header::AUTHORIZATION)
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let cookies = cookies(headers);
        let phone = cookies.iter().find_map(|(name, value)| Token::well_formed(value).filter(|_| name == PHONE));
        let mut credentials = Self { shown: Vec::new(), phone: phone.map(|token| token.hash()), is_host: false };
        match bearer {
            Some((_, token)) => credentials.add(app, token.trim()),
            None => cookies.iter().for_each(|(_, value)| credentials.add(app, value)),
        }
        credentials
    }

    pub fn add(&mut self, app: &App, secret: &str) {
        self.shown.push(token::hash(secret));
        self.is_host = self.show(&app.host_token);
    }

    pub fn show(&self, hash: &TokenHash) -> bool {
        self.shown.contains(hash)
    }

    /// Gives a phone its token before it claims a seat, so that a claim whose answer is lost can be made again.
    pub fn enrol_phone(&mut self, headers: &HeaderMap) -> Option<SetCookie> {
        let token = self.phone.is_none().then(Token::random)?;
        self.phone = Some(token.hash());
        Some(cookie(headers, PHONE, token.reveal(), "/"))
    }
}

impl FromRequestParts<App> for Credentials {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Infallible> {
        Ok(Self::of(app, &parts.headers))
    }
}

/// Lets in only the host: take it as a handler's argument.
pub struct Host;

impl Host {
    pub fn missing() -> WebError {
        WebError::unauthorized(
            "this is for the GM, whose link Buckler prints when it starts; players scan the GM's QR code",
        )
    }
}

impl FromRequestParts<App> for Host {
    type Rejection = WebError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        Credentials::of(app, &parts.headers).is_host.then_some(Self).ok_or_else(Self::missing)
    }
}

/// Buckler's cookies, each by its name without the prefix.
fn cookies(headers: &HeaderMap) -> Vec<(String, String)> {
    // Another program's cookie on this host need not be text.
    let lines = headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    let own = |cookie: Cookie| Some((cookie.name().strip_prefix(COOKIE_PREFIX)?.into(), cookie.value().into()));
    lines.flat_map(Cookie::split_parse).flatten().filter_map(own).collect()
}

pub type SetCookie = (HeaderName, String);

pub fn cookie(request: &HeaderMap, name: &str, secret: &str, path: &str) -> SetCookie {
    let cookie = Cookie::build((format!("{COOKIE_PREFIX}{name}"), secret))
        .path(path)
        .max_age(cookie::time::Duration::days(365))
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(guard::text(request, "x-forwarded-proto") == Some("https"));
    (header::SET_COOKIE, cookie.to_string())
}

/// A link carries its token as `?key=`. That becomes a cookie, and leaves the address bar.
pub async fn trade_key_for_cookie(State(app): State<App>, request: Request, next: Next) -> Result<Response> {
    let (path, pairs) = (request.uri().path(), request.uri().query().unwrap_or_default().split('&'));
    let key = pairs.clone().find_map(|pair| pair.strip_prefix("key="));
    let Some(key) = key.filter(|_| request.method() == Method::GET && !path.starts_with("/api/")) else {
        return Ok(next.run(request).await);
    };
    let mut credentials = Credentials::of(&app, &HeaderMap::new());
    credentials.add(&app, key);
    let (name, scope) = if credentials.is_host {
        // Cookies do not tell ports apart, so two Bucklers on one machine need two names.
        (format!("host_{}", token::fingerprint(&token::hash(&format!("cookie {key}")))), "/".to_owned())
    } else {
        let id = path.strip_prefix("/t/").and_then(|rest| rest.split('/').next()).ok_or_else(Host::missing)?;
        let role = app.visit(id, credentials, &[Role::Gm, Role::Seat]).await?.role;
        (role.word().to_owned(), format!("/t/{id}"))
    };
    let rest: Vec<_> = pairs.filter(|pair| !pair.starts_with("key=")).collect();
    let bare = format!(
        "/{}{}{}",
        path.trim_start_matches(['/', '\\']),
        if rest.is_empty() { "" } else { "?" },
        rest.join("&")
    );
    Ok(([cookie(request.headers(), &name, key, &scope)], Redirect::to(&bare)).into_response())
}

/// Holds back the answers to an address that keeps showing wrong tokens.
pub async fn slow_guesses(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Result<Response> {
    let mut response = next.run(request).await;
    if response.status() == StatusCode::UNAUTHORIZED {
        if !app.guesses.admit(peer.ip()).await {
            return Err(WebError::too_many("too many wrong tokens have come from this address; wait a moment"));
        }
        response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    Ok(response)
}
