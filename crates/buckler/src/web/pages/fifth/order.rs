//! The turn order, and how each combatant stands.

use buckler_rules::d20::Life;
use maud::{Markup, html};

use super::aim::Aim;
use super::stage::{Actor, Figure, Stage};
use super::words;
use crate::games::fifth::{ResourceView, Sheet, Side};
use crate::table::CombatantId;
use crate::web::pages::parts;

/// With more uses than this, a number reads better than pips.
const MOST_PIPS: u8 = 6;

/// The GM's order: a tap puts a combatant's controls in the middle.
pub fn buttons(stage: &Stage, shown: Option<&CombatantId>) -> Markup {
    let turns: Vec<_> = stage.turns().collect();
    let at = turns.iter().position(|turn| turn.iter().any(|who| Some(&who.id) == shown)).unwrap_or_default();
    let key = |place: usize| match place {
        _ if place == (at + 1) % turns.len() => Some(("j", "Show the next in the order")),
        _ if (place + 1) % turns.len() == at => Some(("k", "Show the one before")),
        _ => None,
    };
    html! {
        div.stack.tight {
            @for (place, turn) in turns.iter().enumerate() {
                @let lead = turn.iter().min_by_key(|who| (who.is_dead(), !who.can_act())).unwrap_or(&turn[0]);
                @let now = stage.has_turn(&lead.id);
                button.who.now[now] id={ "turn-" (turn[0].id) } type="button" aria-current=[now.then_some("true")]
                    aria-pressed=(place == at) data-set=(Aim::new(stage, &lead.id).set())
                    data-key=[key(place).map(|key| key.0)] data-key-label=[key(place).map(|key| key.1)] { (line(turn)) }
            }
        }
    }
}

/// The order, to read.
pub fn list(stage: &Stage) -> Markup {
    html! {
        ol.plain.order aria-label="Turn order" {
            @for turn in stage.turns() {
                @let now = stage.has_turn(&turn[0].id);
                li.who.now[now] aria-current=[now.then_some("true")] { (line(turn)) }
            }
        }
    }
}

/// `Orc ×5`, counting the living.
pub fn title(turn: &[Figure]) -> String {
    match turn {
        [first, _, ..] => {
            let living = turn.iter().filter(|who| !who.is_dead()).count();
            format!("{} ×{}", first.group.as_ref().unwrap_or(&first.name), if living > 0 { living } else { turn.len() })
        }
        _ => turn.iter().map(|who| who.name.as_str()).collect(),
    }
}

fn line(turn: &[Figure]) -> Markup {
    let first = turn[0];
    let mut states: Vec<_> =
        turn.iter().filter(|who| !who.is_dead()).flat_map(|who| &who.standing.conditions).collect();
    states.sort();
    states.dedup();
    html! {
        span.row {
            span.count.dim { @if let Some(initiative) = first.initiative { (initiative) } @else { "–" } }
            b.grow.hero[first.side != Side::Monster].gone[turn.iter().all(Figure::is_dead)] { (title(turn)) }
            @if let ([_], Some(health)) = (turn, first.health) { span { (words::hp(health)) } }
        }
        @if first.health.is_some() {
            span.bars { @for health in turn.iter().filter_map(|who| who.health) { (parts::bar(health.hp, health.max_hp)) } }
        }
        span.tags {
            @if turn.iter().any(|who| who.hidden) { span.tag { "hidden" } }
            @if turn.len() == 1 { (life(first)) }
            @for state in states { span.tag { (state) } }
        }
    }
}

/// A tag for someone who is not on their feet.
pub fn life(who: Figure) -> Markup {
    html! {
        @match (who.state, who.health) {
            (Life::Up, _) => {},
            (Life::Dying, Some(health)) => span.tag.bad {
                "dying: " (health.death_saves_passed) " saved, " (health.death_saves_failed) " failed"
            },
            (state, _) => span.tag.bad { (state) },
        }
    }
}

/// `●●○`.
pub fn pips(ResourceView { left, most, .. }: &ResourceView) -> Markup {
    html! {
        @if *most > MOST_PIPS {
            (left) "/" (most)
        } @else {
            span.pips role="img" aria-label={ (left) " of " (most) } {
                ("●".repeat((*left).into())) ("○".repeat(most.saturating_sub(*left).into()))
            }
        }
    }
}

/// What someone has in hand: foretold dice, and what runs out.
pub fn reserves(actor: Actor) -> Markup {
    let foretold: Vec<_> = actor.kit.portent.iter().map(u32::to_string).collect();
    let (slots, others): (Vec<_>, Vec<_>) =
        actor.kit.resources.iter().partition(|resource| (1..=9).any(|level| resource.name == Sheet::slot_name(level)));
    let slots: Vec<_> = slots.iter().map(|slots| slots.left.to_string()).collect();
    html! {
        @if actor.kit.exhaustion > 0 { span.tag.bad { "exhaustion " (actor.kit.exhaustion) } }
        @if !actor.kit.has_reaction { span.tag { "reaction used" } }
        @if !foretold.is_empty() { span.tag { "Foretold " (foretold.join(" · ")) } }
        @if !slots.is_empty() { span.tag title="Spell slots left, from the lowest level" { "Slots " (slots.join(" · ")) } }
        @for resource in others { span.tag { (resource.name) " " (pips(resource)) } }
    }
}
