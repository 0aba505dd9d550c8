//! Whatever helps for a while: used on friends, or laid on with no action taken.

use buckler_fifth::language::{Definition, Kind};
use buckler_fifth::packs;
use maud::{Markup, html};
use serde_json::json;

use super::super::fields::{self, number, text, toggle};
use super::super::fight::{Actor, FightView};
use super::super::usable::{Usable, is_hostile};
use super::super::{actions, commands, words};
use super::{Open, status};
use crate::games::fifth::command::Using;
use crate::games::fifth::{Command, Takes};
use crate::table::CombatantId;
use crate::web::pages::parts;

pub fn panel(fight: &FightView, actor: Actor, open: &Open) -> Markup {
    let mut targets: Vec<_> = open.to.iter().filter(|id| fight.find(id).is_some()).cloned().collect();
    if targets.is_empty() {
        targets.push(actor.id.clone());
    }
    let is_gift = targets != [actor.id.clone()];
    let friends: Vec<_> = fight.living().filter(|who| !who.is_foe_of(&actor)).collect();
    let typed: String = fight.draft.get("open.search").unwrap_or_default();
    let mut buffs = fight.definitions(actor);
    buffs.retain(|it| is_a_buff(it) && packs::matches(&it.name, &typed));
    buffs.sort_by_key(|it| {
        (!it.is_called(&typed), actor.ability(&it.name).is_none(), it.spell.map(|spell| spell.level))
    });
    let casts = open.casts.unwrap_or(is_gift) || targets.len() > 1;
    html! {
        @if friends.len() > 1 {
            div.chips role="group" aria-label="For" {
                @for who in friends {
                    button type="button" aria-pressed=(targets.contains(&who.id)) data-pick=(json!({ "open.to": who.id })) { (who.name) }
                }
            }
        }
        div.entry {
            (parts::field("Find one", html! { input type="search" data-draft="open.search" value=(typed) autocomplete="off"; }))
            (toggle(&format!("{} casts it", actor.name), casts, &json!({ "open.casts": !casts }), None))
        }
        div.options.results {
            @for buff in buffs {
                @let is_used = casts && buff.spell.is_some() || actor.ability(&buff.name).is_some() && open.casts != Some(false);
                (button(fight, actor, buff, &targets, is_used))
            }
        }
        details {
            summary { "A bonus of your own" }
            form #own-buff .fields data-command=(commands::buff(&targets[0], is_gift.then_some(&actor.id), "")) data-clear="open" {
                (text("Name", "name").required())
                (number("AC", "adds.ac").value(0))
                (number("Saves", "adds.saves"))
                (number("To hit", "adds.attacks"))
                (text("Damage", "adds.damage").hint("1d4[fire]"))
                (text("Resists", "adds.resistances").words([""; 0]).hint("fire"))
                (number("Rounds", "rounds").hint("until ended"))
                (fields::slot())
                (fields::check("Concentration", "concentration", false))
                button.primary { "Add the bonus to " (fight.name(&targets[0])) }
            }
        }
        @if let Some(bearer) = fight.actor(&targets[0]) { (status::effects(bearer)) }
    }
}

fn is_a_buff(definition: &Definition) -> bool {
    let first = definition.lastings().into_iter().next();
    let does_something = first.is_some_and(|lasting| !lasting.is_only_a_mark() && lasting.form.is_none());
    let only_answers = definition.takes == Takes::Reaction || definition.then.is_empty();
    does_something && !only_answers && definition.kind() != Kind::Condition && !is_hostile(definition)
}

/// If it `is_used`, all of the targets have it from one action, one slot and one concentration.
fn button(fight: &FightView, actor: Actor, buff: &Definition, targets: &[CombatantId], is_used: bool) -> Markup {
    let usable = Usable::new(actor, buff, None, Some(false));
    let using = Using { slot: usable.action.slot, ..commands::using(&actor.id, &buff.name, targets) };
    let command = match targets {
        _ if is_used && buff.spell.is_some() => Command::Cast(using),
        _ if is_used => Command::Act(using),
        [only] => commands::buff(only, Some(&actor.id).filter(|id| *id != only), &buff.name),
        _ => return html! {},
    };
    html! {
        button.choice type="button" data-command=(command) data-clear="open" {
            span { b { (buff.name) } @if let Some(cost) = actions::cost(actor, &usable).filter(|_| is_used) { " " small { (cost) } } }
            small.clipped { (words::effect_of(fight, actor, buff)) }
        }
    }
}
