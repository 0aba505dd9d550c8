//! A hero with a class can do dozens of things. The usual few get buttons, and the rest are a search away.

use buckler_fifth::hero::is_hit_dice;
use buckler_fifth::language::{Definition, Does, Kind, Step};
use buckler_fifth::packs;
use maud::{Markup, html};

use super::aim::Aim;
use super::fight::{Actor, FightView};
use super::usable::Usable;
use super::{actions, words};
use crate::games::fifth::Takes;

const MOST_BUTTONS: usize = 6;

/// What an ability is for. A few of each make a better hand than many of one.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Weapon,
    Cantrip,
    Feature,
    Healing,
    Spell,
}

impl Use {
    fn of(usable: &Usable) -> Self {
        match (usable.definition.spell, &usable.action) {
            (None, action) if action.bonus.is_some() => Self::Weapon,
            (None, _) => Self::Feature,
            (_, action) if action.heal.is_some() => Self::Healing,
            (Some(spell), _) if spell.level == 0 => Self::Cantrip,
            _ => Self::Spell,
        }
    }
}

/// It only tells a story, as Divine Sense does, or trades one resource for another. A story in a bonus action is a move.
fn is_for_quiet_times(definition: &Definition) -> bool {
    let is_quiet = |step: &Step| match step.does {
        Does::Story(_) => definition.takes != Takes::BonusAction,
        Does::Regain(_) => true,
        _ => false,
    };
    definition.zone.is_none() && definition.then.iter().all(is_quiet)
}

/// First what is going on and what was last searched for, and then the best of each use in turn. They keep the sheet's
/// order, so that a button stays where the thumb left it.
pub fn few<'a>(fight: &FightView<'a>, actor: Actor<'a>) -> Vec<Usable<'a>> {
    let recent = actions::recent(fight, actor);
    let mut all: Vec<_> = Usable::all_of(actor).collect();
    let others = recent.iter().chain(&actor.private.concentrating).filter_map(|name| Usable::named(fight, actor, name));
    for usable in others.filter(|it| it.again || recent.contains(&it.definition.name)) {
        if all.iter().all(|own| own.pick() != usable.pick()) {
            all.push(usable);
        }
    }
    let is_resting = fight.play.round == 0 && actor.health.is_some_and(|health| health.hp < health.max_hp);
    all.retain(|it| is_resting || !is_hit_dice(&it.definition.name));

    let mut places: Vec<_> = (0..all.len()).collect();
    places.sort_by_key(|place| {
        let Usable { action, definition, .. } = &all[*place];
        let hurts = action.damage.is_some() || action.save.as_ref().is_some_and(|save| save.damage.is_some());
        (is_for_quiet_times(definition), !hurts && definition.spell.is_some(), action.takes != Takes::BonusAction)
    });
    let mut ranked = Vec::new();
    for (at, &place) in places.iter().enumerate() {
        let usable = &all[place];
        let is_wanted =
            usable.again || is_hit_dice(&usable.definition.name) || recent.contains(&usable.definition.name);
        let better = places[..at].iter().filter(|other| Use::of(&all[**other]) == Use::of(usable)).count();
        let is_feeble = usable.action.damage.as_ref().is_some_and(|damage| !damage.has_dice())
            || is_for_quiet_times(usable.definition)
            || actions::is_spent(actor, usable);
        // However much has been searched for, the usual weapon stays.
        ranked.push((place != 0, !is_wanted, (is_feeble, better), place));
    }
    ranked.sort_unstable();
    ranked.truncate(MOST_BUTTONS);
    let kept = all.into_iter().enumerate().filter(|(place, _)| ranked.iter().any(|rank| rank.3 == *place));
    kept.map(|(_, usable)| usable).collect()
}

/// All that is on the sheet and all that anyone can do, by what it takes.
pub fn everything(fight: &FightView, actor: Actor, search: &str) -> Markup {
    let everyones =
        packs::all(fight.play.edition).filter(|it| it.kind() == Kind::Action && actor.ability(&it.name).is_none());
    let mut all: Vec<_> = Usable::all_of(actor).chain(everyones.map(|it| Usable::new(actor, it, None, None))).collect();
    all.retain(|it| packs::matches(&it.definition.name, search));
    let heading = |it: &Usable| (it.own.is_none(), it.definition.spell.map(|spell| spell.level));
    all.sort_by_key(heading);
    let held = Aim::current(fight).map(|(_, aim)| aim).filter(|aim| aim.by.as_ref() == Some(&actor.id));
    let aim = held.unwrap_or_else(|| Aim::new(fight, &actor.id));
    html! {
        @for group in all.chunk_by(|a, b| heading(a) == heading(b)) {
            h3.label {
                @match heading(&group[0]) {
                    (true, _) => "Anyone can",
                    (_, None) => "Attacks and features",
                    (_, Some(0)) => "Cantrips",
                    (_, Some(level)) => { "Level " (level) },
                }
            }
            div.options {
                @for usable in group {
                    button.choice.spent[actions::is_spent(actor, usable)] type="button" data-clear="open" data-set=(actions::picking(fight, actor, &aim, usable.pick())) {
                        span { b { (usable.definition.name) } @if let Some(cost) = actions::cost(actor, usable) { " " small { (cost) } } }
                        small.clipped { (words::gist_of(fight, actor, usable)) }
                    }
                }
            }
        }
        @if all.is_empty() { p.dim { "Nothing on the sheet has that name." } }
    }
}

/// What is left of this turn. Nothing is refused for it.
pub fn turn(actor: Actor) -> Markup {
    let (taken, most) = (actor.private.taken, actor.private.sheet.attacks_per_turn);
    let tag = |name: &str, is_used: bool| html! { span.tag.good[!is_used] { (name) @if is_used { " used" } } };
    html! {
        p.tags role="group" aria-label="This turn" {
            @if (1..most).contains(&taken.attacks) {
                span.tag.good { (taken.attacks) " of " (most) " attacks" }
            } @else {
                (tag("Action", taken.action))
            }
            (tag("Bonus action", taken.bonus_action))
            (tag("Reaction", !actor.private.has_reaction))
        }
    }
}
