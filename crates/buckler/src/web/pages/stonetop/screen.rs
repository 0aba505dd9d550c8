//! The shared screen: what every player may know, read from across a room. No one can scroll it, so it has to fit.

use maud::{Markup, html};

use super::incoming;
use super::scene::{Scene, bar, pips, stance};
use crate::games::stonetop::{CombatantView, Life, PromptView, Side, Stonetop};
use crate::table::SeatView;
use crate::web::pages::{Draft, history};

const MOST_FRIENDS: usize = 24;
const MOST_FOES: usize = 40;
const MOST_PROMPTS: usize = 3;

pub fn draw(view: &SeatView<Stonetop>, table_name: &str) -> Markup {
    let draft = Draft::default();
    let scene = Scene::of_seat(&view.table, &draft);
    let mut foes: Vec<_> = scene.combatants.iter().filter(|who| who.side == Side::Monster).collect();
    foes.sort_by_key(|foe| foe.state != Life::Up);
    // In lines of the full size, of which nine fit.
    let height = 2 * scene.friends.len().min(MOST_FRIENDS) + foes.len().min(MOST_FOES);
    let size = match height {
        ..=9 => "sparse",
        10..=30 => "close",
        31..=46 => "crowded",
        _ => "packed",
    };
    let prompts = &view.table.prompts;
    let more = |count: usize, most: usize| html! { @if count > most { p.dim { "And " (count - most) " more." } } };
    html! {
        main.tv.stonetop {
            h1 { (table_name) }
            div.stage {
                section.present.(size) {
                    @for who in scene.friends.iter().take(MOST_FRIENDS) { (friend(&scene, who)) }
                    (more(scene.friends.len(), MOST_FRIENDS))
                    @for foe in foes.iter().take(MOST_FOES) { div.row.wrap.marks { span.name { (foe.name) } (scene.tags(foe)) } }
                    (more(foes.len(), MOST_FOES))
                }
                section.stack.news.several[prompts.len() > 1] {
                    @for prompt in prompts.iter().take(MOST_PROMPTS) { (card(&scene, prompt)) }
                    (more(prompts.len(), MOST_PROMPTS))
                    (history::seen(&view.log[..view.log.len().min(6_usize.saturating_sub(3 * prompts.len()))]))
                }
            }
        }
    }
}

fn friend(scene: &Scene, who: &CombatantView) -> Markup {
    html! {
        div.stack.tight {
            div.row {
                b.hero.grow.name { (who.public.name) }
                @if who.public.readiness > 0 { (pips(who.public.readiness)) }
                span { (who.hp) "/" (who.max_hp) }
            }
            (bar(who))
            div.row.wrap.marks { @if who.public.readiness > 0 { span.tag { (stance(who)) } } (scene.tags(&who.public)) }
        }
    }
}

fn card(scene: &Scene, prompt: &PromptView) -> Markup {
    let (title, line) = incoming::question(scene, prompt);
    html! {
        div.card.on.stack.tight id={ "prompt-" (prompt.id) } {
            h2 { (title) }
            @if let Some(attack) = prompt.incoming() {
                small.dim { (incoming::particulars(attack)) }
                p.sum { (scene.sum(&attack.outlook, true)) }
                @for spent in &attack.spends {
                    p.gold { "✓ " (scene.name(&spent.hero)) ": " (spent.label) @if !spent.note.is_empty() { " “" (spent.note) "”" } }
                }
                @if !attack.waiting_for.is_empty() { small.dim { "Waiting for " (scene.names(&attack.waiting_for)) } }
            } @else { p.dim { (line) } }
        }
    }
}
