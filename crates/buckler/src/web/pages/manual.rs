//! The manual: the pages under `docs/`, and the README's list of them. Anyone at the table may read it.

use axum::Router;
use axum::extract::Path;
use axum::routing::get;
use buckler_statblock::bestiary;
use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::Page;
use crate::web::{App, Result, WebError};

/// Each file's name and text.
const PAGES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/manual.rs"));
/// Cargo moves the README when it packages the crate, and says where it is.
const README: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", env!("CARGO_PKG_README")));

pub fn routes() -> Router<App> {
    Router::new()
        .route("/manual", get(contents))
        .route("/manual/notices", get(notices))
        .route("/manual/{name}", get(page))
}

async fn contents() -> Markup {
    framed("Manual", render(&contents_text()))
}

/// The README from its list of pages on, with its headings raised to stand alone.
fn contents_text() -> String {
    README[README.find("## Manual").unwrap_or(0)..].replacen("## ", "# ", 1)
}

async fn notices() -> Markup {
    framed("SRD notices", html! { h1 { "SRD notices" } @for notice in bestiary::NOTICE.lines() { p { (notice) } } })
}

async fn page(Path(name): Path<String>) -> Result<Markup> {
    let text = text_of(&name).ok_or_else(|| WebError::not_found("the manual has no such page"))?;
    let title = text.lines().next().unwrap_or_default().trim_start_matches("# ");
    Ok(framed(title, html! { p { a href="/manual" { "‹ All of the manual" } } (render(text)) }))
}

fn text_of(name: &str) -> Option<&'static str> {
    PAGES.iter().find(|(file, _)| file.strip_suffix(".md") == Some(name)).map(|(_, text)| *text)
}

fn framed(title: &str, body: Markup) -> Markup {
    Page::new(title).under("/manual").assets(&["manual.css"]).render(html! { article.manual { (body) } })
}

fn render(markdown: &str) -> Markup {
    let events: Vec<_> = Parser::new_ext(markdown, Options::ENABLE_TABLES).collect();
    let (mut shown, mut is_linked) = (Vec::new(), false);
    for (place, mut event) in events.iter().cloned().enumerate() {
        match &mut event {
            Event::Start(Tag::Heading { id, .. }) => *id = Some(anchor(&events[place..]).into()),
            Event::Start(Tag::Link { dest_url, .. }) => {
                let target = target(dest_url);
                is_linked = target.is_some();
                let Some(target) = target else { continue };
                *dest_url = target.into();
            }
            Event::End(TagEnd::Link) if !is_linked => continue,
            Event::Html(text) | Event::InlineHtml(text) => event = Event::Text(text.clone()),
            _ => {}
        }
        shown.push(event);
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, shown.into_iter());
    // What is too wide for a phone scrolls by itself, and a keyboard must be able to reach it.
    PreEscaped(html.replace("<pre>", r#"<pre tabindex="0">"#).replace("<table>", r#"<table tabindex="0">"#))
}

/// The id that GitHub gives the heading at the start of `events`, so that one link serves in both places.
fn anchor(events: &[Event]) -> String {
    let heading = events.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let words = heading.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.to_lowercase()),
        _ => None,
    });
    words.collect::<String>().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
}

/// Where a link in the repository leads here. A link to a source file leads nowhere.
fn target(link: &str) -> Option<String> {
    let (file, anchor) = link.split_at(link.find('#').unwrap_or(link.len()));
    match file.trim_start_matches("docs/").strip_suffix(".md") {
        _ if file.is_empty() || file.contains("://") => Some(link.to_owned()),
        _ if file.ends_with("/NOTICE.txt") => Some("/manual/notices".to_owned()),
        Some(name) if !name.contains('/') && name != name.to_uppercase() => Some(format!("/manual/{name}{anchor}")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_and_links_work_as_they_do_in_the_repository() {
        let html =
            render("## A `d20`'s face\n[a](dice.md#limits) [b](../crates/x/README.md) [c](https://a.test/b.md) <i>");
        let links = r#"<a href="/manual/dice#limits">a</a> b <a href="https://a.test/b.md">c</a> &lt;i&gt;"#;
        assert_eq!(html.0, format!("<h2 id=\"a-d20s-face\">A <code>d20</code>'s face</h2>\n<p>{links}</p>\n"));
    }

    #[test]
    fn every_page_is_listed_and_every_link_leads_to_a_page_and_a_heading() {
        let contents = contents_text();
        let mut broken = Vec::new();
        for (file, text) in PAGES.iter().copied().chain([("README.md", contents.as_str())]) {
            assert!(file == "README.md" || contents.contains(&format!("(docs/{file})")), "the README lacks {file}");
            let html = render(text).0;
            for link in html.split("href=\"").skip(1).filter_map(|rest| rest.split('"').next()) {
                let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
                let page = match path.strip_prefix("/manual/") {
                    None if path.is_empty() => Some(text),
                    None | Some("notices") => continue,
                    Some(name) => text_of(name),
                };
                if !page.is_some_and(|page| anchor.is_empty() || render(page).0.contains(&format!("id=\"{anchor}\""))) {
                    broken.push(format!("{file}: {link}"));
                }
            }
        }
        assert!(PAGES.len() > 10 && broken.is_empty(), "{broken:#?}");
    }
}
