//! The turn order, and how each combatant stands.

use std::collections::BTreeMap;

use buckler_rules::d20::Life;
use maud::{Markup, html};

use super::aim::Aim;
use super::fight::{Actor, Combatant, FightView};
use super::words;
use crate::games::fifth::{ResourceView, Sheet, Side};
use crate::table::CombatantId;
use crate::web::pages::parts;

/// With more uses than this, a number reads better than pips.
const MOST_PIPS: u8 = 6;
/// A tag counts more members than this, and does not name them.
const MOST_NAMED: usize = 4;

/// The GM's order: a tap puts a combatant's controls in the middle.
pub fn buttons(fight: &FightView, shown: Option<&CombatantId>) -> Markup {
    let turns: Vec<_> = fight.turns().collect();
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
                @let now = fight.has_turn(&lead.id);
                button.who.now[now] id={ "turn-" (turn[0].id) } type="button" aria-current=[now.then_some("true")]
                    aria-pressed=(place == at) data-set=(Aim::new(fight, &lead.id).set())
                    data-key=[key(place).map(|key| key.0)] data-key-label=[key(place).map(|key| key.1)] { (line(turn)) }
            }
        }
    }
}

/// The order, to read.
pub fn list(fight: &FightView) -> Markup {
    html! {
        ol.plain.order aria-label="Turn order" {
            @for turn in fight.turns() {
                @let now = fight.has_turn(&turn[0].id);
                li.who.now[now] aria-current=[now.then_some("true")] { (line(turn)) }
            }
        }
    }
}

/// `Orc ×5`, counting the living.
pub fn title(turn: &[Combatant]) -> String {
    match turn {
        [first, _, ..] => {
            let living = turn.iter().filter(|who| !who.is_dead()).count();
            format!("{} ×{}", first.group.as_ref().unwrap_or(&first.name), if living > 0 { living } else { turn.len() })
        }
        _ => turn.iter().map(|who| who.name.as_str()).collect(),
    }
}

fn line(turn: &[Combatant]) -> Markup {
    let first = turn[0];
    html! {
        span.row {
            span.count.dim { @if let Some(initiative) = first.initiative { (initiative) } @else { "–" } }
            b.grow.clipped.hero[first.side != Side::Monster].gone[turn.iter().all(Combatant::is_dead)] { (title(turn)) }
            @if let ([_], Some(health)) = (turn, first.health) { span { (words::hp(health)) } }
        }
        @if first.health.is_some() {
            span.bars { @for health in turn.iter().filter_map(|who| who.health) { (parts::bar(health.hp, health.max_hp)) } }
        }
        span.tags {
            @if turn.len() == 1 { (life(first)) }
            @for tag in group_tags(turn) { span.tag { (tag) } }
        }
    }
}

/// `#2` for Orc 2, or else the whole name.
pub fn member_name(who: &Combatant) -> String {
    let number = who.group.as_ref().and_then(|group| who.name.strip_prefix(group));
    number.map_or_else(|| who.name.clone(), |number| format!("#{}", number.trim()))
}

/// Its conditions, and whether it is hidden.
pub fn tags<'a>(who: &Combatant<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    who.hidden.then_some("hidden").into_iter().chain(who.public.conditions.iter().map(String::as_str))
}

/// `prone` if all of the living are, and else `#1 #3 prone`.
fn group_tags(turn: &[Combatant]) -> Vec<String> {
    let living = || turn.iter().filter(|who| !who.is_dead());
    let mut bearers: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for who in living() {
        for tag in tags(who) {
            bearers.entry(tag).or_default().push(member_name(who));
        }
    }
    let everyone = living().count();
    let worded = |(tag, names): (&str, Vec<String>)| match names.len() {
        count if count >= everyone => tag.to_owned(),
        count if count > MOST_NAMED => format!("{count} {tag}"),
        _ => format!("{} {tag}", names.join(" ")),
    };
    bearers.into_iter().map(worded).collect()
}

/// A tag for someone who is not on their feet.
pub fn life(who: Combatant) -> Markup {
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
pub fn resources(actor: Actor) -> Markup {
    let foretold: Vec<_> = actor.private.portent.iter().map(u32::to_string).collect();
    let (slots, others): (Vec<_>, Vec<_>) = actor
        .private
        .resources
        .iter()
        .partition(|resource| (1..=9).any(|level| resource.name == Sheet::slot_name(level)));
    let slots: Vec<_> = slots.iter().map(|slots| slots.left.to_string()).collect();
    html! {
        @if actor.private.exhaustion > 0 { span.tag.bad { "exhaustion " (actor.private.exhaustion) } }
        @if !actor.private.has_reaction { span.tag { "reaction used" } }
        @if !foretold.is_empty() { span.tag { "Foretold " (foretold.join(" · ")) } }
        @if !slots.is_empty() { span.tag title="Spell slots left, from the lowest level" { "Slots " (slots.join(" · ")) } }
        @for resource in others { span.tag { (resource.name) " " (pips(resource)) } }
    }
}
