//! A sheet's attacks, other actions, riders and spells. Each list is sent whole, with one entry changed.

use buckler_fifth::language::Until;
use buckler_rules::d20::Ability;
use maud::{Markup, html};
use serde::Serialize;
use serde_json::json;

use super::super::fields::{self, check, number, text};
use super::super::fight::{Actor, FightView};
use super::super::{commands, words};
use crate::games::fifth::{Action, Command, KnownSpell, Listing, NameOr, Rider, Takes};

const ENDS: [Until; 6] = [
    Until::TargetTurnStarts,
    Until::TargetTurnEnds,
    Until::UserTurnStarts,
    Until::UserTurnEnds,
    Until::ThisTurnEnds,
    Until::Damaged,
];

/// Which fields an action's form has.
#[derive(Clone, Copy)]
struct Shape {
    attacks: bool,
    saves: bool,
}

pub fn panel(fight: &FightView, actor: Actor) -> Markup {
    let sheet = &actor.private.sheet;
    let new = |label: &str, key, list: &[Action], shape| {
        html! {
            details id={ "new-" (label.replace(' ', "-")) (list.len()) } open[sheet.attacks.is_empty() && key == "attacks"] {
                summary { "Add " (label) }
                (form(actor, key, list, list.len(), shape))
            }
        }
    };
    html! {
        div.roomy {
            h3.label { "Attacks and actions" }
            @for (key, list) in [("attacks", &sheet.attacks), ("actions", &sheet.actions)] {
                @for (place, action) in list.iter().enumerate() {
                    details id={ (key) "-" (place) "-of-" (list.len()) } {
                        summary { b { (action.name) } " " small.dim { (words::gist(fight, actor, action)) } }
                        (form(actor, key, list, place, Shape { attacks: action.bonus.is_some(), saves: action.save.is_some() }))
                    }
                }
            }
            (new("an attack", "attacks", &sheet.attacks, Shape { attacks: true, saves: false }))
            (new("an effect with a save", "actions", &sheet.actions, Shape { attacks: false, saves: true }))
            (new("healing or sure damage", "actions", &sheet.actions, Shape { attacks: false, saves: false }))
        }
        (riders(fight, actor))
        (spells(fight, actor))
    }
}

fn without<T: Clone>(list: &[T], place: usize) -> Vec<T> {
    [&list[..place], &list[place + 1..]].concat()
}

/// `key` is `attacks` or `actions`.
fn set_actions(actor: Actor, key: &str, list: &[Action]) -> Command {
    let mut changes = Listing::default();
    let changed = if key == "attacks" { &mut changes.attacks } else { &mut changes.actions };
    *changed = Some(list.to_vec());
    commands::edit(&actor.id, changes)
}

fn set_riders(actor: Actor, riders: &[Rider]) -> Command {
    let riders = Some(riders.iter().cloned().map(NameOr::Full).collect());
    commands::edit(&actor.id, Listing { riders, ..Listing::default() })
}

fn set_spells(actor: Actor, spells: &[KnownSpell]) -> Command {
    let spells = Some(spells.iter().cloned().map(NameOr::Full).collect());
    commands::edit(&actor.id, Listing { spells, ..Listing::default() })
}

/// A choice as a command spells it.
fn word(choice: impl Serialize) -> String {
    json!(choice).as_str().unwrap_or_default().to_owned()
}

fn form(actor: Actor, key: &str, list: &[Action], place: usize, shape: Shape) -> Markup {
    let blank = Action::default();
    let (action, name) = (list.get(place).unwrap_or(&blank), |field: &str| format!("changes.{key}.{place}.{field}"));
    let save = action.save.as_ref();
    let takes = [
        (Takes::Action, "An action"),
        (Takes::BonusAction, "A bonus action"),
        (Takes::Reaction, "A reaction"),
        (Takes::Nothing, "Nothing"),
    ];
    html! {
        form.fields.card id={ "form-" (key) "-" (place) "-of-" (list.len()) "-" (shape.saves) } data-command=(set_actions(actor, key, list)) data-stay {
            (text("Name", name("name")).value(&action.name).required())
            @if let Some(steps) = action.routines.first() {
                (text("Made of", name("routines.0")).words(steps))
            } @else if shape.attacks {
                (number("Bonus to hit", name("bonus")).maybe(action.bonus).required())
                (text("Damage", name("damage")).maybe(action.damage.as_ref()).hint("1d8+3[slashing]").erasable())
                (number("Critical on", name("crit_on")).maybe(action.crit_on).hint(20).erasable())
                (text("Extra on a critical", name("crit_damage")).maybe(action.crit_damage.as_ref()).erasable())
                (check("Ranged", &name("ranged"), action.ranged))
            } @else if !shape.saves {
                (text("Heals", name("heal")).maybe(action.heal.as_ref()).hint("1d10+5").erasable())
                (text("Damage", name("damage")).maybe(action.damage.as_ref()).erasable())
                (number("Most targets", name("targets")).maybe(action.targets.or(action.name.is_empty().then_some(1))).erasable())
            }
            @if shape.saves {
                (fields::select("Save", &name("save.ability"), save.map_or(Ability::Dex, |save| save.ability), Ability::ALL.iter().map(|ability| (ability, ability.title()))))
                (number("Save DC", name("save.dc")).maybe(save.and_then(|save| save.dc)).hint("spell DC").erasable())
                (text("Damage on a failure", name("save.damage")).maybe(save.and_then(|save| save.damage.as_ref())).erasable())
                (text("Conditions", name("save.conditions")).words(save.into_iter().flat_map(|save| save.conditions.iter())).hint("stunned"))
                @match save.and_then(|save| save.until) {
                    None => (number("For rounds", name("rounds")).maybe(action.rounds).erasable()),
                    Some(Until::Rounds(rounds)) => (number("For rounds", name("save.until.rounds")).value(rounds).required()),
                    Some(until) => (fields::select("Lasting", &name("save.until"), word(until), ENDS.map(|end| (word(end), end)))),
                }
                (check("Half on a save", &name("save.half"), save.is_some_and(|save| save.half)))
                (check("Save each turn", &name("save.repeats"), save.is_some_and(|save| save.repeats)))
                (check("Concentration", &name("concentration"), action.concentration))
            }
            (check("Magical", &name("magical"), action.magical))
            @if !shape.attacks {
                (fields::select("Takes", &name("takes"), word(action.takes), takes.map(|(takes, label)| (word(takes), label))))
                (number("Uses a short rest", name("per_rest")).maybe(action.per_rest).erasable())
                (number("Uses a day", name("per_day")).maybe(action.per_day).erasable())
                (number("Recharges on", name("recharge")).maybe(action.recharge).erasable())
            }
            div.row.end.wide {
                @if place < list.len() && !actor.private.sheet.worked_out.attacks.contains(&action.name) { button.danger type="button" data-command=(set_actions(actor, key, &without(list, place))) data-confirm={ "Take " (action.name) " off the sheet?" } { "Remove" } }
                button.primary { @if place < list.len() { "Save" } @else { "Put it on the sheet" } }
            }
        }
    }
}

fn riders(fight: &FightView, actor: Actor) -> Markup {
    let riders = &actor.private.sheet.riders;
    let name = |field: &str| format!("changes.riders.{}.{field}", riders.len());
    let all = fight.definitions(actor).into_iter().filter(|it| it.spell.is_none());
    let presets: Vec<_> = all.filter_map(|it| Rider::showing(it, actor.private.sheet.level as u8)).collect();
    html! {
        h3.label { "Extra dice after a hit" }
        div.chips {
            @for (place, rider) in riders.iter().enumerate() {
                button type="button" aria-label={ "Remove " (rider.name) } data-command=(set_riders(actor, &without(riders, place))) {
                    b { (rider.name) } (words::dice(&rider.damage)) " ✕"
                }
            }
            @for preset in presets.iter().filter(|preset| riders.iter().all(|rider| rider.name != preset.name)) {
                @let with: Vec<_> = riders.iter().chain([preset]).cloned().collect();
                button.quiet type="button" data-command=(set_riders(actor, &with)) { "+ " (preset.name) }
            }
        }
        details id={ "new-rider-" (riders.len()) } {
            summary { "Add dice of your own" }
            form.fields.card id={ "form-rider-" (riders.len()) } data-command=(set_riders(actor, riders)) data-stay {
                (text("Name", name("name")).required())
                (text("Dice", name("damage")).hint("1d8").required())
                (check("Once a turn", &name("once_per_turn"), false))
                (check("Spends a slot", &name("slot"), false))
                button.primary { "Add" }
            }
        }
    }
}

fn spells(fight: &FightView, actor: Actor) -> Markup {
    let spells = &actor.private.sheet.spells;
    html! {
        h3.label { "Spells" }
        @if !spells.is_empty() { p.dim.small { "Those that are lit are prepared. Tap one to change that." } }
        div.chips {
            @for (place, spell) in spells.iter().enumerate() {
                @let mut flipped = spells.clone();
                @let () = flipped[place].unprepared ^= true;
                span.row {
                    button type="button" aria-pressed=(!spell.unprepared) data-command=(set_spells(actor, &flipped)) { (spell.name) }
                    button.quiet type="button" aria-label={ "Remove " (spell.name) } data-command=(set_spells(actor, &without(spells, place))) { "✕" }
                }
            }
        }
        form.entry id={ "new-spell-" (spells.len()) } data-command=(set_spells(actor, spells)) data-stay {
            (text("Add a spell", "changes.spells[]").suggesting("spell-names").required())
            button { "Add" }
        }
        datalist #spell-names { @for spell in fight.definitions(actor).iter().filter(|it| it.spell.is_some() && actor.ability(&it.name).is_none()) { option value=(spell.name) {} } }
    }
}
