//! The list of abilities, beside the one that is open.

use buckler_fifth::language::{Definition, Played};
use buckler_fifth::packs;
use buckler_rules::d20::Edition;
use maud::{Markup, html};
use serde_json::json;

use super::{Scene, Source, card, editor, own_source};
use crate::games::fifth::homebrew;
use crate::store::tables::Listing;
use crate::web::pages::parts;

const MOST_ROWS: usize = 100;

const STARTER: &str = r#"[[abilities]]
name = "New Spell"
spell = { level = 1 }
targets = 1
then = [{ save = { ability = "dex", damage = "2d8[cold]", half = true } }]
"#;

struct Row {
    source: String,
    name: String,
    detail: String,
    tag: Option<&'static str>,
}

impl Row {
    fn of(source: String, definition: &Definition, tag: Option<&'static str>) -> Self {
        let played = match definition.played() {
            Played::Whole => "",
            Played::Part => " · played in part",
            Played::None => " · played by hand",
        };
        Self { source, name: definition.name.clone(), detail: homebrew::kind_in_words(definition) + played, tag }
    }
}

pub(super) fn draw(scene: &Scene, tables: &[Listing]) -> Markup {
    let (unkept, found) = (unkept_rows(scene), found_rows(scene));
    let exists =
        |source: &&str| scene.draft.texts.contains_key(*source) || !matches!(scene.source(source), Source::New);
    let chosen = scene.draft.chosen.as_deref().filter(exists);
    let shown = chosen.or(found.first().map(|row| row.source.as_str()));
    let fresh = (1..).map(|number| format!("new_{number}")).find(|source| !scene.draft.texts.contains_key(source));
    let fresh = fresh.unwrap_or_default();
    html! {
        div.row.wrap {
            h1.grow { "Abilities" }
            div.row.wrap {
                @if !scene.kept.is_empty() { a.button.quiet href="/bestiary/export" download { "Export" } }
                label.button { "Open a file…" input #file .unseen type="file" data-source=(fresh); }
                button #new data-set=(json!({ "chosen": fresh, format!("texts.{fresh}"): STARTER })) { "New ability" }
            }
        }
        div.browse.opened[chosen.is_some()] {
            section.stack aria-label="Abilities" {
                (search_fields(scene))
                @if !unkept.is_empty() { (list("Not kept yet", &unkept, shown)) }
                (count(scene, found.len()))
                (list("Found", &found, shown.filter(|source| scene.unkept(source).is_none())))
            }
            @if let Some(source) = shown {
                section.stack aria-label="Ability" {
                    button.back data-clear="chosen" { "‹ All abilities" }
                    @match (scene.source(source), scene.draft.texts.get(source)) {
                        (_, Some(text)) => (editor::draw(scene, source, text, tables)),
                        (Source::Own(kept), None) => (editor::draw(scene, source, &kept.text, tables)),
                        (Source::BuiltIn(definition), None) => (built_in(source, definition)),
                        (Source::New, None) => {}
                    }
                }
            }
        }
    }
}

fn unkept_rows(scene: &Scene) -> Vec<Row> {
    let row = |source: &String| {
        let name = match (homebrew::read(scene.unkept(source)?), scene.source(source)) {
            (Ok(definitions), _) => return Some(Row::of(source.clone(), &definitions[0], Some("not kept"))),
            (_, Source::Own(kept)) => &kept.name,
            (_, Source::BuiltIn(definition)) => &definition.name,
            (_, Source::New) => "A new ability",
        };
        Some(Row { source: source.clone(), name: name.into(), detail: "has a fault".into(), tag: Some("not kept") })
    };
    scene.draft.texts.keys().filter_map(row).collect()
}

fn found_rows(scene: &Scene) -> Vec<Row> {
    let query = &scene.draft.query;
    let readable = scene.library.definitions().iter().map(|it| Row::of(own_source(it), it, Some("yours")));
    let mut rows: Vec<_> = readable.collect();
    for kept in &scene.kept {
        let source = format!("own_{}", kept.key);
        if rows.iter().all(|row| row.source != source) {
            rows.push(Row { source, name: kept.name.clone(), detail: "has a fault".into(), tag: Some("yours") });
        }
    }
    rows.retain(|row| packs::matches(&row.name, query));
    if scene.draft.show != "own" {
        let row = |it: &Definition| {
            let tag = scene.library.own(scene.edition, &it.name).map(|_| "replaced by yours");
            Row::of(format!("{}_{}", scene.edition, it.id()), it, tag)
        };
        rows.extend(packs::search(scene.edition, query).into_iter().map(row));
    }
    rows
}

fn search_fields(scene: &Scene) -> Markup {
    let is_own = scene.draft.show == "own";
    html! {
        div.fields {
            (parts::field("Search by name", html! {
                input type="search" data-draft="query" data-key="/" data-key-label="Search" value=(scene.draft.query) placeholder="rebuke" autocomplete="off";
            }))
            (parts::field("Show", html! {
                select data-draft="show" {
                    @for &edition in Edition::ALL { option value=(edition) selected[!is_own && scene.edition == edition] { "Yours and " (edition) } }
                    option value="own" selected[is_own] { "Only yours" }
                }
            }))
        }
    }
}

fn count(scene: &Scene, found: usize) -> Markup {
    let nearest = (found == 0).then(|| scene.library.find(scene.edition, &scene.draft.query).err()?.nearest).flatten();
    html! {
        p.dim data-announce {
            (found) @if found == 1 { " ability" } @else { " abilities" }
            @if found > MOST_ROWS { "; the first " (MOST_ROWS) " are listed" }
            @if let Some(name) = nearest { ". Did you mean " button data-set=(json!({ "query": name })) { (name) } }
        }
    }
}

fn list(label: &str, rows: &[Row], shown: Option<&str>) -> Markup {
    html! {
        ul.plain.results id=(label.to_lowercase().replace(' ', "-")) aria-label=(label) {
            @for row in rows.iter().take(MOST_ROWS) {
                @let is_shown = shown == Some(&row.source);
                li.row.now[is_shown] {
                    button.grow data-set=(json!({ "chosen": row.source })) aria-current=[is_shown.then_some("true")] {
                        span.grow { b { (row.name) } " " @if let Some(tag) = row.tag { span.tag.gold { (tag) } } small.dim { (row.detail) } }
                    }
                }
            }
        }
    }
}

fn built_in(source: &str, definition: &Definition) -> Markup {
    // A copy that kept the other names would take them from the original, even once it was renamed.
    let copy = homebrew::to_toml(&Definition { aliases: Vec::new(), ..definition.clone() });
    html! {
        div.card { (card(definition)) }
        div.row { button.primary data-set=(json!({ "chosen": source, format!("texts.{source}"): copy })) { "Copy and change" } }
        pre.card { (homebrew::to_toml(definition)) }
    }
}
