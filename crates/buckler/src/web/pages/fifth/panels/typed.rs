//! What is not on a sheet: any built-in spell, or an attack or an effect typed in.

use buckler_fifth::{language::Definition, packs};
use buckler_rules::d20::{Ability, Condition};
use maud::{Markup, html};

use super::super::aim::{Aim, Pick};
use super::super::fields::{self, check, number, text};
use super::super::fight::{Actor, Combatant, FightView};
use super::super::usable::Usable;
use super::super::{actions, commands, usual, words};
use super::{Panel, search_field};
use crate::games::fifth::command::Using;
use crate::games::fifth::{AttackOrder, Command};

/// All that a hero can do, with the ways to what is on no sheet.
pub fn everything(fight: &FightView, actor: Actor) -> Markup {
    let typed: String = fight.draft.get("open.search").unwrap_or_default();
    html! {
        (search_field("Find an action or a spell", "open.search", &typed))
        div.results.stack { (usual::everything(fight, actor, typed.trim())) }
        div.toolbar {
            button type="button" data-set=(serde_json::json!({ "open.panel": Panel::Spells })) { "Any spell…" }
            button type="button" data-set=(Panel::TypedAttack.of(&actor.id)) { "Type an attack…" }
        }
    }
}

/// The sheet's spells, and then the rest by level.
pub fn spells(fight: &FightView, actor: Actor) -> Markup {
    let is_known = |spell: &Definition| actor.ability(&spell.name).is_some();
    let typed: String = fight.draft.get("open.search").unwrap_or_default();
    let search = typed.trim();
    let is_found =
        |spell: &Definition| spell.aliases.iter().chain([&spell.name]).any(|name| packs::matches(name, search));
    let mut found = fight.definitions(actor);
    found.retain(|it| it.spell.is_some() && is_found(it));
    let heading = |spell: &Definition| (search.is_empty() && !is_known(spell)).then_some(spell.level());
    found.sort_by_key(|spell| (heading(spell), !spell.is_called(search), !is_known(spell)));
    let best = found.first().filter(|_| !search.is_empty()).map(|spell| &spell.name);
    let held = Aim::current(fight).map(|(_, aim)| aim).filter(|aim| aim.by.as_ref() == Some(&actor.id));
    let aim = held.unwrap_or_else(|| Aim::new(fight, &actor.id));
    html! {
        (search_field("Find a spell", "open.search", &typed))
        div.results.stack {
            @for spells in found.chunk_by(|a, b| heading(a) == heading(b)) {
                @match heading(spells[0]) {
                    Some(0) => h3.label { "Cantrips" },
                    Some(level) => h3.label { "Level " (level) },
                    None => {},
                }
                div.options {
                    @for spell in spells {
                        button.choice type="button" data-clear="open" data-set=(actions::picking(fight, actor, &aim, Pick::Spell(spell.name.clone())))
                            data-key=[(best == Some(&spell.name)).then_some("Enter")] {
                            b { (spell.name) }
                            @if heading(spell).is_none() { small.clipped { (words::gist_of(fight, actor, &Usable::new(actor, spell, None, None))) } }
                        }
                    }
                }
            }
            @if found.is_empty() { (unknown_spell(fight, actor, search)) }
        }
        div.toolbar {
            button type="button" data-set=(Panel::TypedEffect.of(&actor.id)) { "Type an effect" }
            button type="button" data-set=(Panel::Buff.of(&actor.id)) { "A buff" }
            button type="button" data-set=(Panel::Manage.of(&actor.id)) { "Spend a slot" }
        }
    }
}

/// A spell that Buckler does not know still spends its slot, and can hold concentration.
fn unknown_spell(fight: &FightView, actor: Actor, name: &str) -> Markup {
    let saves = [("", "None")].into_iter().chain(Ability::ALL.iter().map(|ability| (ability.name(), ability.title())));
    let cast = Using { slot: Some(0), ..commands::using(&actor.id, name, &[]) };
    html! {
        p.dim { "Buckler does not know that spell. Cast it all the same, with as much of it as you care to type." }
        form #unknown-spell .fields data-command=(Command::Cast(cast)) data-clear="open" {
            (number("Slot level", "slot").hint("none"))
            (check("Concentration", "concentration", false))
            (text("Damage", "effect.damage").hint("2d6[fire]"))
            (number("Bonus to hit", "effect.bonus").hint("no attack"))
            (fields::select("Save", "effect.save.ability", "", saves))
            (fields::people("Targets", "targets[]", candidates(fight, Some(actor)), |_| false))
            button.primary { "Cast " (name) }
        }
    }
}

/// The living, with an actor's foes first.
fn candidates<'a>(fight: &FightView<'a>, actor: Option<Actor>) -> impl Iterator<Item = Combatant<'a>> {
    let mut living: Vec<_> = fight.living().collect();
    living.sort_by_key(|who| actor.map_or(!who.has_a_player(), |actor| !who.is_foe_of(&actor)));
    living.into_iter()
}

pub fn attack(fight: &FightView, actor: Actor) -> Markup {
    let key = |field: &str| format!("typed-{}-{field}", actor.id);
    let order = AttackOrder { action: Some("Attack".into()), ..commands::attack(&actor.id, &commands::to_be_chosen()) };
    let command = Command::Attack { attacks: vec![order] };
    html! {
        form #typed-attack .stack data-command=(command) data-clear="open" {
            div.fields {
                (number("Bonus to hit", "attacks.0.bonus").hint(5).required().remembered(fight, key("bonus")))
                (text("Damage", "attacks.0.damage").hint("1d8+3").required().remembered(fight, key("damage")))
                (text("With", "attacks.0.action").hint("Sword").remembered(fight, key("weapon")))
            }
            (fields::people("Target", "attacks.0.target", candidates(fight, Some(actor)), |_| false))
            div.chips {
                (check("Advantage", "attacks.0.advantage", false))
                (check("Disadvantage", "attacks.0.disadvantage", false))
                (check("Within 5 ft", "attacks.0.within_5ft", true))
                (check("As a reaction", "attacks.0.reaction", !fight.is_in_turn(&actor)))
            }
            button.primary { "Attack" }
        }
        button.quiet type="button" data-set=(Panel::Attacks.of(&actor.id)) { "Keep an attack on the sheet…" }
    }
}

/// With no caster, it is a hazard.
pub fn effect(fight: &FightView, caster: Option<Actor>) -> Markup {
    let key = |field: &str| format!("typed-{}-{field}", caster.as_ref().map_or("hazard", |caster| caster.id.as_str()));
    let command = commands::saving_attack(caster.as_ref().map(|caster| &caster.id));
    let conditions = Condition::ALL.iter().map(|condition| (condition.name(), condition.name()));
    html! {
        form #typed-effect .stack data-command=(command) data-clear="open" {
            div.fields {
                (fields::select("They save with", "ability", Ability::Dex, Ability::ALL.iter().map(|ability| (ability, ability.title()))))
                (number("Save DC", "dc").maybe(caster.and_then(|caster| caster.private.sheet.spell_dc)).hint(13).required().remembered(fight, key("dc")))
                (text("Damage", "damage").hint("2d6[fire]").remembered(fight, key("harm")))
                (text("Name", "name").remembered(fight, key("effect")))
                (check("Half on a save", "half", false))
            }
            (fields::people("Targets", "targets[]", candidates(fight, caster), |_| false))
            details {
                summary { "Conditions, concentration and more" }
                div.fields style="--min:9rem" {
                    (fields::select("Condition", "conditions[]", "", [("", "None")].into_iter().chain(conditions)))
                    (number("For rounds", "rounds").hint("until ended"))
                    (fields::select("Cover", "cover", "", [("", "None"), ("half", "Half"), ("three_quarters", "Three quarters")]))
                    @if caster.is_some() { (fields::slot()) (check("Concentration", "concentration", false)) }
                    (check("Save each turn", "repeats", false))
                    (check("Magical", "magical", caster.is_some()))
                    (check("They have advantage", "advantage", false))
                    (check("They have disadvantage", "disadvantage", false))
                    @if let Some(caster) = caster { (check("As a reaction", "reaction", !fight.is_in_turn(&caster))) }
                }
            }
            button.primary { @if caster.is_some() { "Use it" } @else { "Spring it" } }
        }
    }
}
