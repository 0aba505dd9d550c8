//! The GM's screen: who is here, whoever is chosen, and what is in the air.

use maud::{Markup, html};
use serde_json::json;

use super::announce::{self, HAZARD};
use super::scene::{Scene, bar, pips, stance};
use super::{add, figures, fix, health, library, move_editor, moves, results, sheet, veto, waiting};
use crate::games::stonetop::command::Edit;
use crate::games::stonetop::{CombatantView, Command, Life, Sheet, Side, Stonetop};
use crate::table::GmView;
use crate::web::pages::{GmPage, history, parts};

pub fn draw(view: &GmView<Stonetop>, page: &GmPage<Stonetop>) -> Markup {
    let (combatants, prompts) = (&view.table.combatants, &view.table.prompts);
    let scene = Scene::of_gm(combatants, page.draft);
    let chosen = chosen(view, &scene);
    let results = results::list(view, page, &scene, chosen);
    html! {
        (top(view, page, &scene))
        main.columns {
            section aria-label="In the scene" { (roster(&scene, combatants, chosen)) }
            section aria-label="Chosen" {
                @match chosen {
                    Some(who) if who.public.side == Side::Monster => {
                        (heading(who)) (announce::panel(&scene, Some(who), prompts)) (results) (monster(who))
                    }
                    Some(who) => { (heading(who)) (friend(who)) (results) (friends_sheet(&scene, who)) }
                    None if scene.friends.is_empty() => (welcome()),
                    None => { h2.title { "A hazard" } (announce::panel(&scene, None, prompts)) (results) }
                }
            }
            section aria-label="Play" {
                h2.label { "In the air" }
                (waiting::list(&scene, &view.table, page))
                (fix::log(view, page))
            }
        }
        (moves::dialog(&scene, prompts))
        (add::dialog(&scene, page.store))
        (figures::edit_dialog(&scene, &combatants.iter().collect::<Vec<_>>(), true))
        (figures::recruit_dialog(&scene))
        (move_editor::dialog(&scene))
        (fix::dialog(&scene, page))
        (veto::dialog(page))
        (history::recap(page))
        (parts::dialog("new-scene", "A new scene", new_scene()))
    }
}

/// Whoever the GM tapped, or else the monster that is likeliest to attack. `None` is a hazard.
fn chosen<'a>(view: &'a GmView<Stonetop>, scene: &Scene) -> Option<&'a CombatantView> {
    let tapped = scene.draft.get::<String>("chosen");
    let everyone = view.table.combatants.iter();
    // A monster whose attack is half made stays chosen even if it drops, or the next tap would be another's attack.
    let rank = |who: &&CombatantView| {
        (!announce::is_under_way(scene, who, &view.table.prompts), who.public.state != Life::Up, who.hidden)
    };
    let likeliest = || everyone.clone().filter(|who| who.public.side == Side::Monster).min_by_key(rank);
    let chosen = everyone.clone().find(|who| Some(who.public.id.as_str()) == tapped.as_deref());
    chosen.or_else(likeliest).filter(|_| tapped.as_deref() != Some(HAZARD))
}

fn top(view: &GmView<Stonetop>, page: &GmPage<Stonetop>, scene: &Scene) -> Markup {
    let side = if scene.friends.is_empty() { Side::Hero } else { Side::Monster };
    let question = (!view.table.prompts.is_empty())
        .then_some("Something is still in the air, and nothing will come of it. Has the threat passed?");
    let buttons = html! {
        (history::undo_and_redo(view))
        button data-set=(add::open(side)) data-key="a" { "Add…" }
        button data-command=(Command::EndThreat {}) data-confirm=[question] title="All Readiness is lost" { "The threat passes" }
    };
    let items = html! {
        button data-open="new-scene" { "A new scene…" }
        a.button href={ (page.url) "/monsters" } target="_blank" { "Print the monsters" }
        a.button href=(library::PATH) target="_blank" { "Your library" }
        (history::recap_button())
    };
    page.top(html! { span.tag { "Stonetop" } }, buttons, items)
}

fn new_scene() -> Markup {
    html! {
        form.stack data-command=(Command::NewScene { recover: false }) data-clear="chosen swings" {
            p { "The monsters go, with anything still in the air, and all Readiness is lost. What happened before can no longer be fixed." }
            label.check { input type="checkbox" name="recover"; "Everyone recovers their HP and clears their conditions" }
            button.primary { "Start the scene" }
        }
    }
}

fn welcome() -> Markup {
    html! {
        h2.title { "Set the scene" }
        p.dim { "Add the heroes, paste a monster or two, and invite the players." }
        div.row.wrap {
            button.primary data-set=(add::open(Side::Hero)) { "Add a hero" }
            button data-set=(add::open(Side::Monster)) { "Paste monsters" }
        }
    }
}

fn roster(scene: &Scene, combatants: &[CombatantView], chosen: Option<&CombatantView>) -> Markup {
    let choose = |id: &str| json!({ "chosen": id });
    html! {
        @for (side, heading) in [(Side::Hero, "Heroes"), (Side::Ally, "Followers"), (Side::Monster, "Threats")] {
            @let members: Vec<_> = combatants.iter().filter(|who| who.public.side == side).collect();
            @if side == Side::Monster || !members.is_empty() { h2.label { (heading) } }
            div.roster {
                @for who in members {
                    @let is_chosen = chosen.is_some_and(|chosen| chosen.public.id == who.public.id);
                    button.who.now[is_chosen] id={ "who-" (who.public.id) } aria-current=[is_chosen.then_some("true")] data-set=(choose(who.public.id.as_str())) {
                        span.row {
                            b.grow.hero[side != Side::Monster].dim[who.hidden || who.public.state != Life::Up] { (who.public.name) }
                            @if who.public.readiness > 0 { (pips(who.public.readiness)) }
                            span { (who.hp) "/" (who.max_hp) }
                        }
                        (bar(who))
                        span.row.wrap.marks {
                            @if who.hidden { span.tag { "hidden" } }
                            @if let Some(ward) = &who.ward { span.tag { "Defending " (ward) } }
                            @if who.aided { span.tag.good { "aided" } }
                            (scene.tags(&who.public))
                        }
                    }
                }
                @if side == Side::Monster { button.who.now[chosen.is_none()] data-set=(choose(HAZARD)) data-key="h" { "A hazard" } }
            }
        }
    }
}

fn heading(who: &CombatantView) -> Markup {
    html! {
        div.row.wrap {
            h2.title.grow { (who.public.name) }
            span.dim { "HP " (who.hp) "/" (who.max_hp) " · Armor " (who.armor) @if who.shield { " · shield" } @if who.xp > 0 { " · " (who.xp) " XP" } }
        }
    }
}

fn friend(who: &CombatantView) -> Markup {
    html! {
        div.card.stack {
            div.row {
                span.grow { @if who.public.readiness > 0 { (stance(who)) } @else { span.dim { "No Readiness" } } }
                @if who.presence > 0 { span.tag { (who.presence) " Presence" } }
                (pips(who.public.readiness))
            }
            (moves::buttons(who))
        }
    }
}

fn friends_sheet(scene: &Scene, who: &CombatantView) -> Markup {
    html! {
        details #sheet {
            summary { "HP, conditions and the sheet" }
            div.stack {
                (sheet::draw(scene, who))
                div.row {
                    @if who.public.side == Side::Hero { (health::states(who)) }
                    span.grow {}
                    button.danger data-command=(Command::Remove { target: who.public.id.clone() }) data-confirm={ "Take " (who.public.name) " off the table?" } { "Remove" }
                }
            }
        }
    }
}

fn monster(who: &CombatantView) -> Markup {
    let id = &who.public.id;
    let hide = Edit { sheet: Sheet { hidden: Some(!who.hidden), ..Sheet::default() }, ..Edit::new(id) };
    html! {
        div.row.wrap.marks { @for tag in &who.tags { span.tag { (tag) } } }
        (lore(who))
        div.row.wrap {
            button data-set=(json!({ "edit": id })) data-key="e" { "Edit…" }
            button data-command=(Command::from(hide)) { @if who.hidden { "Reveal" } @else { "Hide" } }
        }
        details #sheet {
            summary { "HP and conditions" }
            div.stack {
                (health::tools(who))
                div.row { (health::states(who)) span.grow {} button.danger data-command=(Command::Remove { target: id.clone() }) { "Remove" } }
            }
        }
    }
}

fn lore(who: &CombatantView) -> Markup {
    let lines = [("Instinct", &who.instinct), ("Special qualities", &who.qualities)];
    html! {
        div.monster.dim {
            @for (label, text) in lines.into_iter().filter(|(_, text)| !text.is_empty()) { p { b { (label) } " " (text) } }
            @if !who.moves.is_empty() { ul { @for line in &who.moves { li { (line) } } } }
            @for note in &who.notes { p { (note) } }
        }
    }
}
