//! Pasting, dropping or opening stat blocks, and the preview in which they are corrected.
//!
//! Nothing is kept on the server until it is saved: the draft holds the source and the corrections, and each
//! request reads them afresh.

use std::collections::HashMap;

use axum::extract::State;
use buckler_statblock::{Error, Hero, Monster, Term};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::correction::{self, Corrected, Figures, Typed};
use super::shelf::{self, Key};
use super::{Errand, add, card, counted};
use crate::store::token;
use crate::web::body::{Body, Upload};
use crate::web::pages::{Reply, parts};
use crate::web::{App, Result, WebError};

const MOST_PROBLEMS: usize = 20;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Desk {
    text: String,
    files: Vec<Upload>,
    /// The [`id`] of the block in the preview.
    chosen: String,
    /// What was typed into each block's form, by its [`id`].
    typed: HashMap<String, Typed>,
    /// The ids of the monsters that are not to be saved.
    left_out: Vec<String>,
}

/// Tells a block by what was read, so that its corrections lapse if its source changes.
fn id(block: &impl Serialize) -> String {
    format!("b{}", token::fingerprint(&token::hash(&serde_json::to_string(block).unwrap_or_default())))
}

/// All that the desk holds, with the GM's corrections.
#[derive(Default)]
struct Batch {
    monsters: Vec<(String, Corrected<Monster>)>,
    heroes: Vec<(String, Corrected<Hero>)>,
    problems: Vec<String>,
}

impl Batch {
    fn read(app: &App, errand: &Errand, desk: &Desk) -> Result<Self> {
        let mut batch = Self::default();
        if let Some(key) = &errand.asked.monster {
            batch.monsters.push(corrected(key.find(&app.store)?.into_owned(), desk));
        }
        let pasted = Some(("The pasted text", desk.text.as_bytes())).filter(|_| !desk.text.trim().is_empty());
        for (source, bytes) in
            pasted.into_iter().chain(desk.files.iter().map(|file| (file.name.as_str(), &file.bytes[..])))
        {
            match buckler_statblock::read(bytes) {
                Ok(import) => {
                    // A stand-in is marked on its monster's card.
                    let told = import.problems.iter().filter(|problem| !matches!(problem.error, Error::Incomplete(_)));
                    batch.problems.extend(told.map(|problem| format!("{source}, line {}: {problem}.", problem.line)));
                    batch.monsters.extend(import.monsters.into_iter().map(|monster| corrected(monster, desk)));
                    batch.heroes.extend(import.heroes.into_iter().map(|hero| corrected(hero, desk)));
                }
                Err(error) => batch.problems.push(format!("{source}: {error}.")),
            }
        }
        let mut seen = std::collections::HashSet::new();
        batch.monsters.retain(|(id, _)| seen.insert(id.clone()));
        batch.heroes.retain(|(id, _)| seen.insert(id.clone()));
        Ok(batch)
    }

    fn kept(&self, desk: &Desk) -> impl Iterator<Item = &Corrected<Monster>> {
        self.monsters.iter().filter(|(id, _)| !desk.left_out.contains(id)).map(|(_, monster)| monster)
    }
}

fn corrected<T: Figures + Serialize>(block: T, desk: &Desk) -> (String, Corrected<T>) {
    let id = id(&block);
    let corrected = Corrected::new(block, desk.typed.get(&id));
    (id, corrected)
}

pub(super) async fn page(errand: Errand, State(app): State<App>) -> Result<Markup> {
    app.blocking(move |app| Ok(errand.page("Import", "/bestiary/import/body", draw(app, &errand, &Desk::default())?)))
        .await
}

pub(super) async fn body(errand: Errand, State(app): State<App>, Body(desk): Body<Desk>) -> Result<Markup> {
    app.blocking(move |app| draw(app, &errand, &desk)).await
}

pub(super) async fn save(errand: Errand, State(app): State<App>, Body(desk): Body<Desk>) -> Result<Reply> {
    app.blocking(move |app| {
        let batch = Batch::read(app, &errand, &desk)?;
        if let Some((monster, fault)) =
            batch.kept(&desk).find_map(|monster| Some((&monster.block, monster.faults.values().next()?)))
        {
            return Err(WebError::invalid("bad_figure", format!("nothing was saved: in {}, {fault}", monster.name)));
        }
        let mut monsters: Vec<_> = batch.kept(&desk).map(|monster| monster.block.clone()).collect();
        tell_apart(&mut monsters);
        let first =
            monsters.first().ok_or_else(|| WebError::invalid("nothing_to_save", "there is no monster to save"))?;
        shelf::save(&app.store, &monsters)?;
        Ok(Reply::Redirect(errand.link("/bestiary", Some(&Key::of(first, true)))))
    })
    .await
}

/// Numbers monsters that share a name, so that one does not take the other's place.
fn tell_apart(monsters: &mut [Monster]) {
    let mut seen = HashMap::new();
    for monster in monsters {
        let count =
            seen.entry((monster.edition, monster.name.to_lowercase())).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            monster.name = format!("{} ({count})", monster.name);
        }
    }
}

fn draw(app: &App, errand: &Errand, desk: &Desk) -> Result<Markup> {
    let batch = Batch::read(app, errand, desk)?;
    let ids = || batch.monsters.iter().map(|(id, _)| id).chain(batch.heroes.iter().map(|(id, _)| id));
    let chosen = ids().find(|id| **id == desk.chosen).or(ids().next());
    let monster = batch.monsters.iter().find(|(id, _)| Some(id) == chosen);
    let hero = batch.heroes.iter().find(|(id, _)| Some(id) == chosen);
    let (is_alone, is_editing) = (ids().count() == 1, errand.asked.monster.is_some());
    let tables = add::tables(app)?;

    Ok(html! {
        (errand.heading(if is_editing { "Correct a monster" } else { "Import stat blocks" }, html! {
            a.button.quiet href=(errand.link("/bestiary", errand.asked.monster.as_ref())) { "Bestiary" }
        }))
        @if !is_editing { (source(desk, chosen.is_some())) }
        div #problems .stack.tight hidden[batch.problems.is_empty()] {
            @for problem in batch.problems.iter().take(MOST_PROBLEMS) { p.note data-announce { (problem) } }
            @if batch.problems.len() > MOST_PROBLEMS { p.note { "And " (batch.problems.len() - MOST_PROBLEMS) " more." } }
        }
        @if !batch.monsters.is_empty() { (saving(app, errand, desk, &batch)?) }
        @if ids().count() > 1 { (choices(desk, &batch, chosen)) }
        @if let Some((id, monster)) = monster {
            div #preview .halves {
                section.stack.pinned aria-label="Preview" {
                    (card(&monster.block, errand.rules))
                    @if monster.faults.is_empty() { (add::form(errand, &tables, add::Joiner::Monster(&monster.block), is_alone)) }
                }
                (correction::form(id, monster))
            }
        } @else if let Some((id, hero)) = hero {
            div #preview .halves {
                section.stack aria-label="Preview" {
                    (workings(hero))
                    @if hero.faults.is_empty() { (add::form(errand, &tables, add::Joiner::Hero(&hero.block), is_alone)) }
                }
                (correction::form(id, hero))
            }
        }
    })
}

fn source(desk: &Desk, has_preview: bool) -> Markup {
    html! {
        section #source .stack {
            (parts::field("Paste stat blocks here, or drop files anywhere on the page", html! {
                textarea data-draft="text" rows=(if has_preview { 4 } else { 12 }) spellcheck="false" autofocus
                    placeholder="Text from a PDF or a page, markdown, Homebrewery, GM Binder, Obsidian, 5etools, Foundry, Open5e or Improved Initiative" { (desk.text) }
            }))
            div.row.wrap {
                label.button { "Open files…" input.unseen #files type="file" multiple; }
                @for (index, file) in desk.files.iter().enumerate().take(8) {
                    button.quiet data-clear={ "files." (index) } aria-label={ "Take out " (file.name) } { (file.name) " ✕" }
                }
                @if desk.files.len() > 8 { span.dim { "and " (desk.files.len() - 8) " more" } }
                @if !desk.files.is_empty() || !desk.text.is_empty() { button.quiet data-start-over { "Start over" } }
            }
        }
    }
}

fn saving(app: &App, errand: &Errand, desk: &Desk, batch: &Batch) -> Result<Markup> {
    let kept: Vec<_> = batch.kept(desk).map(|monster| &monster.block).collect();
    let to_check = kept.iter().filter(|monster| !monster.unread.is_empty()).count();
    let mut replaced = 0;
    for monster in &kept {
        replaced += usize::from(app.store.monster(monster.edition, &monster.name)?.is_some());
    }
    Ok(html! {
        div #saving .card.row.wrap {
            p.grow data-announce {
                b { (counted(batch.monsters.len(), "monster")) " read." }
                @if to_check > 0 { span.gold { " " (counted(to_check, "monster")) @if to_check == 1 { " has" } @else { " have" } " something marked to check." } } @else { " Nothing is marked to check." }
                @if replaced > 0 { span.dim { " Saving replaces " (replaced) " of the same name in your library." } }
            }
            button.primary data-post-draft=(errand.link("/bestiary/import/save", errand.asked.monster.as_ref())) disabled[kept.is_empty()] {
                "Save " @if batch.monsters.len() > 1 { (kept.len()) " " } "to your library"
            }
        }
    })
}

fn choices(desk: &Desk, batch: &Batch, chosen: Option<&String>) -> Markup {
    let button = |id: &String, name: &str, tag: Option<&str>| {
        html! {
            button.grow data-set=(json!({ "chosen": id })) aria-current=[(Some(id) == chosen).then_some("true")] {
                span.grow { (name) } @if let Some(tag) = tag { span.tag.gold { (tag) } }
            }
        }
    };
    let mut monsters: Vec<_> = batch.monsters.iter().collect();
    monsters.sort_by_key(|(_, monster)| monster.original.unread.is_empty());
    html! {
        ul #choices .plain.monsters.grid aria-label="What was read" {
            @for (id, monster) in monsters {
                li.row.now[Some(id) == chosen] id={ "choice-" (id) } {
                    label.check { input type="checkbox" data-pick=(json!({ "left_out": id })) checked[!desk.left_out.contains(id)] aria-label={ "Save " (monster.block.name) }; }
                    (button(id, &monster.block.name, (!monster.block.unread.is_empty() || !monster.faults.is_empty()).then_some("check")))
                }
            }
            @for (id, hero) in &batch.heroes { li.row.now[Some(id) == chosen] { (button(id, &hero.block.name, Some("hero"))) } }
        }
    }
}

fn workings(Corrected { block: hero, original, .. }: &Corrected<Hero>) -> Markup {
    let line = |label: &str, figure: i32, worked_out: i32, terms: &[Term]| {
        html! {
            p {
                b { (label) " " (figure) }
                span.dim { @if figure != worked_out { ", corrected from " (worked_out) } " = " (Term::working(terms)) }
            }
        }
    };
    let names = |names: Vec<&str>| names.join(", ");
    html! {
        div.card.stack.tight {
            h2 { (hero.name) }
            p.dim { (hero.classes) }
            (line("Armor Class", hero.ac, original.ac, &original.ac_terms))
            @if let (Some(dc), Some(worked_out)) = (hero.spell_dc, original.spell_dc) { (line("Spell save DC", dc, worked_out, &original.spell_dc_terms)) }
            p { b { "Hit Points " (hero.hp) } }
            @if !hero.features.is_empty() { p { b { "Features " } (names(hero.features.iter().map(|feature| feature.title()).collect())) } }
            @if !hero.spells.is_empty() { p { b { "Spells " } (names(hero.spells.iter().map(String::as_str).collect())) } }
        }
    }
}
