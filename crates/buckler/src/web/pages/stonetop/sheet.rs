//! The sheet between fights: HP, XP, counters, moves, followers and notes. A phone and the GM's screen both show it.

use buckler_rules::nearest;
use buckler_rules::stonetop::{PlaybookMove, Stat};
use maud::{Markup, html};
use serde_json::json;

use super::scene::{Scene, stat_label};
use super::{figures, health, move_editor, moves};
use crate::games::stonetop::command::{Count, Edit};
use crate::games::stonetop::{CombatantView, Command, Counter, Sheet, SheetMove, Side, Within};
use crate::web::pages::parts::field;

pub fn draw(scene: &Scene, who: &CombatantView) -> Markup {
    let (id, is_hero) = (&who.public.id, who.public.side == Side::Hero);
    html! {
        div.row.wrap.marks {
            @if is_hero { @for stat in Stat::ALL { span.tag { (stat_label(who, *stat)) } } }
            @for tag in &who.tags { span.tag { (tag) } }
            @if !who.damage.is_empty() { span.tag { "Damage " (who.damage) } }
        }
        (health::tools(who))
        @if !is_hero { (health::states(who)) }
        h2.label { "Counters" }
        @if is_hero { (experience(who)) }
        @for counter in &who.counters { (counter_row(who, counter)) }
        (new_counter(who))
        h2.label { "Moves" }
        @for known in &who.playbook { (move_row(who, known)) }
        button data-set=(move_editor::open(id, None)) { "Add a move…" }
        @if is_hero { (followers(scene, who)) }
        form id={ "notes-" (id) } data-instant data-stay data-command=(Command::from(Edit::new(id))) {
            (field("Notes, which are saved when you leave the box", html! {
                textarea name="sheet.notes" rows="5" maxlength="5000" data-blank="\"\"" { (who.notes.join("\n")) }
            }))
        }
        button data-set=(json!({ "edit": id })) { "Edit the figures…" }
    }
}

/// A number with a button on each side. A button with no command is at the number's limit.
fn stepper(name: &str, value: &str, less: Option<Command>, more: Option<Command>, beside: Markup) -> Markup {
    html! {
        div.row.stepper {
            span.grow { (name) }
            (beside)
            button aria-label={ "1 less " (name) } disabled[less.is_none()] data-command=[less] { "−" }
            b.center { (value) }
            button aria-label={ "1 more " (name) } disabled[more.is_none()] data-command=[more] { "+" }
        }
    }
}

fn experience(who: &CombatantView) -> Markup {
    let edit = Edit::new(&who.public.id);
    let mark_xp = |change| Command::from(Edit { mark_xp: Within(change), ..edit.clone() });
    let level = |level: u32| {
        Command::from(Edit { sheet: Sheet { level: Some(Within(level as i32)), ..Sheet::default() }, ..edit.clone() })
    };
    html! {
        (stepper("XP", &who.xp.to_string(), (who.xp > 0).then(|| mark_xp(-1)), Some(mark_xp(1)), html! {}))
        (stepper("Level", &who.level.to_string(), (who.level > 1).then(|| level(who.level - 1)), Some(level(who.level + 1)), html! {}))
    }
}

fn counter_row(who: &CombatantView, Counter { name, value, max }: &Counter) -> Markup {
    let count = |change| Count::new(&who.public.id, name, change);
    let (less, more) = ((*value > 0).then(|| count(-1)), (Some(*value) != *max).then(|| count(1)));
    let shown = max.map_or(value.to_string(), |max| format!("{value}/{max}"));
    let remove = html! {
        button.quiet aria-label={ "Stop counting " (name) } data-confirm={ "Stop counting " (name) "?" }
            data-command=(Command::Counter(Count { remove: true, ..count(0) })) { "✕" }
    };
    stepper(name, &shown, less.map(Command::Counter), more.map(Command::Counter), remove)
}

/// With the name of a counter that they have, it adds to that one.
fn new_counter(who: &CombatantView) -> Markup {
    html! {
        form.row.bottom.new-counter id={ "counter-" (who.public.id) } data-command=(Command::Counter(Count::new(&who.public.id, "", 0))) {
            div.grow { (field("Count something", html! { input name="name" required maxlength="80" placeholder="Supplies" autocomplete="off"; })) }
            (field("How many", html! { input type="number" name="change" placeholder="0"; }))
            (field("Out of", html! { input type="number" name="max" min="0"; }))
            button { "Add" }
        }
    }
}

fn move_row(who: &CombatantView, known: &SheetMove) -> Markup {
    let built_in = PlaybookMove::built_in().iter().map(|known| known.name.as_str());
    html! {
        div.row.top-aligned {
            div.grow {
                b { (known.name) }
                @if let Some(stat) = known.stat { " " span.tag { "+" (stat.name().to_uppercase()) } }
                (moves::results(known))
                @if known.is_only_a_name() {
                    p.dim.small { "A reminder." @if let Some(near) = nearest(&known.name, built_in) { " If it is " (near) ", rename it and Buckler will play it." } }
                }
            }
            button.quiet aria-label={ "Edit " (known.name) } data-set=(move_editor::open(&who.public.id, Some(&known.name))) { "Edit" }
        }
    }
}

fn followers(scene: &Scene, hero: &CombatantView) -> Markup {
    let id = &hero.public.id;
    // The GM chooses someone, and a phone plays as them.
    let path = if scene.you.is_some() { "as" } else { "chosen" };
    html! {
        h2.label { "Followers" }
        @for follower in scene.friends.iter().filter(|who| who.leader.as_ref() == Some(id)) {
            div.row.wrap {
                button.grow.choice data-set=(json!({ path: follower.public.id })) {
                    (follower.public.name)
                    small { (follower.hp) "/" (follower.max_hp) " HP" @for counter in &follower.counters { " · " (counter.value) " " (counter.name) } }
                }
                (health::states(follower))
            }
        }
        button data-set=(figures::open_recruit(id)) { "Add a follower…" }
    }
}
