//! The builder's monsters: a card for each fight of the day.

use buckler_rules::d20::Edition;
use buckler_statblock::Monster;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Question;
use super::builder::{Undo, count_of, listed, name_of, remove_button};
use super::options::{self, select, text};
use crate::games::fifth::MOST_FIGHTS_A_DAY;
use crate::odds::percent;
use crate::web::App;
use crate::web::pages::{Draft, bestiary};

const MOST_MATCHES: usize = 6;

/// That of one of the day's fights.
pub fn title(day: &Value, stage: usize) -> String {
    let own = stage.checked_sub(1).and_then(|place| day["later"][place]["title"].as_str());
    own.map_or(format!("Fight {}", stage + 1), String::from)
}

pub fn day(app: &App, question: &Question, draft: &Draft) -> Markup {
    let (searches, fight) = (draft.get::<Value>("search").unwrap_or_default(), &question.fight);
    let (later, title) = (listed(fight, "later").count(), |stage| title(fight, stage));
    let search = |place: usize| text(&searches[format!("in{place}")]);
    let rests = [("none", "no rest"), ("short", "a short rest")].map(|(name, title)| (name.into(), title.into()));
    html! {
        section.card.stack.tight {
            h2 { @if later == 0 { "Monsters" } @else { (title(0)) } }
            (monsters(app, question, 0, &search(0)))
            @for place in 1..=later {
                @let undo = Undo { what: format!("{} was removed.", title(place)), keys: json!({ "fight.later": fight["later"] }) };
                div.row.later {
                    h2.grow { (title(place)) }
                    button.quiet type="button" data-clear={ "search fight.later." (place - 1) } data-set=(json!({ "undo": undo })) aria-label={ "Remove " (title(place)) } { "✕" }
                }
                (monsters(app, question, place, &search(place)))
            }
            @if later > 0 {
                (select("Between fights", "fight.simulation.rest", &text(&fight["simulation"]["rest"]), rests.into()))
            }
            button type="button" data-push=(json!({ "fight.later": { "monsters": [] } })) disabled[later + 1 >= MOST_FIGHTS_A_DAY] { "Add a later fight" }
            small.dim { "Tune finds how many of a monster keep the chance of a wipe under " (percent(question.max_wipe())) "." }
        }
    }
}

fn monsters(app: &App, question: &Question, stage: usize, search: &str) -> Markup {
    let (fight, path, label) = match stage.checked_sub(1) {
        None => (&question.fight, "fight".to_owned(), "Add a monster".to_owned()),
        Some(place) => {
            let label = format!("Add to {}", title(&question.fight, stage));
            (&question.fight["later"][place], format!("fight.later.{place}"), label)
        }
    };
    let edition = Edition::deserialize(&question.fight["edition"]).unwrap_or_default();
    let matches = match search {
        "" => Vec::new(),
        typed => bestiary::suggest(Some(&*app.store), edition, typed, MOST_MATCHES),
    };
    html! {
        @for (place, listing) in listed(fight, "monsters") {
            @let (name, count) = (name_of(listing), count_of(listing));
            @let set = |count: u64| json!({ format!("{path}.monsters.{place}.count"): count });
            div.row.monster {
                b.grow { (name) }
                button type="button" data-set=(set(count.saturating_sub(1))) disabled[count <= 1] aria-label={ "One " (name) " fewer" } { "−" }
                span.count { "×" (count) }
                button type="button" data-set=(set(count + 1)) aria-label={ "One more " (name) } { "+" }
                @if stage == 0 { (options::tune_button(question, &name)) }
                (remove_button(fight, &path, "monsters", place))
            }
        }
        @for (place, ally) in listed(fight, "allies").filter(|_| stage > 0) {
            div.row { span.grow { (name_of(ally)) " ×" (count_of(ally)) small.dim { " ally" } } (remove_button(fight, &path, "allies", place)) }
        }
        form.stack.tight id={ "add-monster-" (stage) } {
            input type="search" data-draft={ "search.in" (stage) } value=(search) placeholder="Add a monster…" aria-label=(label) autocomplete="off" data-key=[(stage == 0).then_some("/")];
            @for (is_own, monster) in &matches { (add_button(fight, &path, edition, *is_own, monster)) }
            @if matches.is_empty() && !search.is_empty() { small.dim { "No monster matches. Add your own on the " a href="/bestiary" { "Bestiary" } " page." } }
        }
    }
}

fn add_button(fight: &Value, path: &str, edition: Edition, is_own: bool, monster: &Monster) -> Markup {
    // By its name, one of another edition would be taken for its built-in namesake.
    let is_foreign = monster.edition != edition;
    let listing = if is_foreign { json!({ "stat_block": monster }) } else { json!({ "from": monster.name }) };
    let is_kin = |other: &Value| {
        name_of(other).eq_ignore_ascii_case(&monster.name) && other["stat_block"] == listing["stat_block"]
    };
    let kin = listed(fight, "monsters").find(|(_, other)| is_kin(other));
    let one_more =
        kin.map(|(place, listing)| json!({ format!("{path}.monsters.{place}.count"): count_of(listing) + 1 }));
    let new = kin.is_none().then(|| json!({ format!("{path}.monsters"): listing }));
    html! {
        button.match type="button" data-clear="search" data-set=[one_more] data-push=[new] {
            span { (monster.name) }
            small.dim { (bestiary::provenance(is_own, monster)) @if let Some(challenge) = monster.challenge { "CR " (challenge) " · " } (monster.hp) " HP" }
        }
    }
}
