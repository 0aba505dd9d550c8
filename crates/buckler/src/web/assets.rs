//! The stylesheets and scripts, built into the binary. To add one, put it in `assets/` and in the list.

use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::guard;
use crate::store::token;

macro_rules! assets {
    ($($name:literal,)+) => { &[$(($name, include_str!(concat!("assets/", $name)))),+] };
}

const ASSETS: &[(&str, &str)] = assets![
    "abilities.css",
    "abilities.js",
    "act.js",
    "base.css",
    "bestiary.css",
    "bestiary.js",
    "bounce.js",
    "browse.css",
    "chart.css",
    "copy.js",
    "dice.js",
    "draft.js",
    "dropped.js",
    "edits.js",
    "fields.js",
    "fifth.css",
    "fifth-gm.css",
    "fifth-player.css",
    "fifth-shared.css",
    "home.css",
    "home.js",
    "icon.svg",
    "keys.js",
    "layout.css",
    "manual.css",
    "morph.js",
    "notices.js",
    "odds.css",
    "odds.js",
    "page.js",
    "parts.css",
    "render.js",
    "send.js",
    "sheets.js",
    "shortcuts.js",
    "stonetop.css",
    "storage.js",
    "simulate.css",
    "simulate.js",
    "stream.js",
    "suggestions.js",
    "taps.js",
    "too-old.js",
];

pub async fn serve(Path(name): Path<String>, headers: HeaderMap) -> Response {
    let Some((_, text)) = ASSETS.iter().find(|(known, _)| *known == name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let tag = format!("W/\"{}\"", token::fingerprint(&token::hash(text)));
    let unchanged = guard::text(&headers, header::IF_NONE_MATCH) == Some(&tag);
    let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "no-cache"), (header::ETAG, &tag)];
    if unchanged { (StatusCode::NOT_MODIFIED, headers).into_response() } else { (headers, *text).into_response() }
}
