//! Pasting, dropping or opening stat blocks, and the preview in which they are corrected.
//!
//! Nothing is kept on the server until it is saved: the draft holds the source and the corrections, and each
//! request reads them afresh.

use std::collections::{HashMap, HashSet};

use axum::extract::State;
use buckler_statblock::{CodePage, Error, Hero, Import, Monster, Term};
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
const PASTED: &str = "The pasted text";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Desk {
    text: String,
    files: Vec<Upload>,
    /// The [id](Ids) of the block in the preview.
    chosen: String,
    /// What was typed into each block's form, by its id.
    typed: HashMap<String, Typed>,
    /// The ids of the monsters that are not to be saved.
    left_out: Vec<String>,
}

fn fingerprint(value: &impl Serialize) -> String {
    token::fingerprint(&token::hash(&serde_json::to_string(value).unwrap_or_default())).to_string()
}

/// Gives each block an id of two halves, so that its corrections outlast changes to the source: one is of its name,
/// and the other, for a block in the paste box, of its header.
#[derive(Default)]
struct Ids {
    namesakes: HashMap<String, usize>,
}

impl Ids {
    fn next(&mut self, desk: &Desk, name: &str, pasted_header: Option<String>) -> String {
        let earlier = *self.namesakes.entry(name.to_owned()).and_modify(|count| *count += 1).or_default();
        let by_name = format!("b{}_", fingerprint(&(name, earlier)));
        let known = || desk.typed.keys().filter(|id| id.starts_with(&by_name)).min().cloned();
        known().unwrap_or(by_name.clone() + &pasted_header.unwrap_or_default())
    }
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
        let (mut batch, mut ids) = (Self::default(), Ids::default());
        let mut monsters = Vec::new();
        if let Some(key) = &errand.asked.monster {
            monsters.push((ids.next(desk, &key.to_string(), None), key.find(&app.store)?.into_owned()));
        }
        let pasted = Some((PASTED, desk.text.as_bytes())).filter(|_| !desk.text.trim().is_empty());
        let mut seen = HashSet::new();
        for (source, bytes) in
            pasted.into_iter().chain(desk.files.iter().map(|file| (file.name.as_str(), &file.bytes[..])))
        {
            let import = batch.import(source, bytes);
            for monster in import.monsters.into_iter().filter(|monster| seen.insert(fingerprint(monster))) {
                let header = (source == PASTED).then(|| fingerprint(&(monster.ac, monster.hp, monster.scores)));
                monsters.push((ids.next(desk, &monster.name, header), monster));
            }
            for hero in import.heroes.into_iter().filter(|hero| seen.insert(fingerprint(hero))) {
                batch.heroes.push(corrected(ids.next(desk, &hero.name, None), hero, desk));
            }
        }
        // A block whose name was retyped in the paste box is known by its header.
        for left_behind in desk.typed.keys().filter(|id| !id.ends_with('_')) {
            let header = &left_behind[left_behind.find('_').unwrap_or(0)..];
            if monsters.iter().all(|(id, _)| id != left_behind)
                && let Some((id, _)) =
                    monsters.iter_mut().find(|(id, _)| id.ends_with(header) && !desk.typed.contains_key(id))
            {
                id.clone_from(left_behind);
            }
        }
        batch.monsters = monsters.into_iter().map(|(id, monster)| corrected(id, monster, desk)).collect();
        Ok(batch)
    }

    /// Reads one source, and notes its problems. Several monsters from one source are a book.
    fn import(&mut self, source: &str, bytes: &[u8]) -> Import {
        let mut import = match buckler_statblock::read_with_pdf(bytes) {
            Ok(import) => import,
            Err(error) => {
                self.problems.push(format!("{source}: {error}."));
                return Import::default();
            }
        };
        self.problems.extend(CodePage::of(bytes).map(|code_page| format!("{source}: {code_page}.")));
        // A stand-in is marked on its monster's card.
        let told = import.problems.iter().filter(|problem| !matches!(problem.error, Error::Incomplete(_)));
        self.problems.extend(told.map(|problem| format!("{source}, line {}: {problem}.", problem.line)));

        let is_export = String::from_utf8_lossy(bytes).contains(r#""stat_block""#);
        if let ([first, _, ..], false) = (&import.monsters[..], is_export) {
            let book = if source == PASTED { format!("Pasted with {}", first.name) } else { source.to_owned() };
            import.monsters.iter_mut().for_each(|monster| monster.book.clone_from(&book));
        }
        import
    }

    /// The monsters to save, each under the name that it will have.
    fn to_save(&self, desk: &Desk) -> Vec<Monster> {
        let mut monsters: Vec<_> = self.kept(desk).map(|monster| monster.block.clone()).collect();
        tell_apart(&mut monsters);
        monsters
    }

    fn kept(&self, desk: &Desk) -> impl Iterator<Item = &Corrected<Monster>> {
        self.monsters.iter().filter(|(id, _)| !desk.left_out.contains(id)).map(|(_, monster)| monster)
    }
}

fn corrected<T: Figures>(id: String, block: T, desk: &Desk) -> (String, Corrected<T>) {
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
        let monsters = batch.to_save(&desk);
        let first =
            monsters.first().ok_or_else(|| WebError::invalid("nothing_to_save", "there is no monster to save"))?;
        let renamed = errand.asked.monster.as_ref().filter(|key| key.is_own && !key.holds(first));
        if renamed.is_some() && app.store.monster(first.edition, &first.name)?.is_some() {
            let advice = "choose another name, or delete that one first";
            return Err(WebError::invalid("name_taken", format!("your library already has {}: {advice}", first.name)));
        }
        shelf::save(&app.store, &monsters)?;
        app.store.delete_monsters(renamed.map(|old| (old.edition, old.name.as_str())))?;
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
                    placeholder="Text from a PDF or a page, markdown, Homebrewery, GM Binder, Obsidian, 5etools, Foundry, Open5e, Improved Initiative or Tetra-cube" { (desk.text) }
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
    let kept = batch.to_save(desk);
    let to_check = kept.iter().filter(|monster| !monster.unread.is_empty()).count();
    let edited = errand.asked.monster.as_ref().filter(|key| key.is_own);
    let mut replaced = Vec::new();
    for monster in kept.iter().filter(|monster| !edited.is_some_and(|key| key.holds(monster))) {
        if Key::of(monster, true).find(&app.store).is_ok_and(|saved| *saved != *monster) {
            replaced.push(monster.name.as_str());
        }
    }
    let replaced = match replaced[..] {
        [] => None,
        [_, _, _, _, ..] => Some(format!("{} and {} more", replaced[..2].join(", "), replaced.len() - 2)),
        _ => Some(replaced.join(", ")),
    };
    let question = replaced
        .as_ref()
        .filter(|_| edited.is_none())
        .map(|names| format!("Replace {names} in your library? That cannot be undone."));
    let renamed = edited.filter(|key| kept.first().is_some_and(|monster| !key.holds(monster)));
    Ok(html! {
        div #saving .card.row.wrap {
            p.grow data-announce {
                b { (counted(batch.monsters.len(), "monster")) " read." }
                @if to_check > 0 { span.gold { " " (counted(to_check, "monster")) @if to_check == 1 { " has" } @else { " have" } " something marked to check." } } @else { " Nothing is marked to check." }
                @match (&replaced, renamed) {
                    (Some(name), Some(_)) => span.bad { " Your library already has " (name) ": choose another name." },
                    (Some(names), None) => span.gold { " Saving replaces " (names) " in your library." },
                    (None, Some(old)) => span.dim { " Saving renames " (old.name) "." },
                    (None, None) => {}
                }
            }
            button.primary data-post-draft=(errand.link("/bestiary/import/save", errand.asked.monster.as_ref())) data-question=[question] disabled[kept.is_empty()] {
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
        ul #choices .plain.results.grid aria-label="What was read" {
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
