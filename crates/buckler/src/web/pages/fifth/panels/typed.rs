//! What is not on a sheet: any built-in spell, or an attack or an effect typed in.

use buckler_rules::d20::{Ability, Condition};
use buckler_statblock::{Spell, bestiary};
use maud::{Markup, html};
use serde_json::json;

use super::super::aim::Aim;
use super::super::fields::{self, check, number, text};
use super::super::stage::{Actor, Figure, Stage};
use super::super::{actions, words};
use super::{Open, Panel};

/// The sheet's spells, and then the rest by level.
pub fn spells(stage: &Stage, actor: Actor, open: &Open) -> Markup {
    let (edition, sheet) = (stage.play.edition, &actor.kit.sheet);
    let is_known = |spell: &Spell| sheet.spells.iter().any(|known| known.name.eq_ignore_ascii_case(&spell.name));
    let mut found: Vec<_> = match open.search.trim() {
        "" => bestiary::spells(edition).collect(),
        search => bestiary::search_spells(edition, search),
    };
    let shelf = |spell: &Spell| (open.search.is_empty() && !is_known(spell)).then_some(spell.level);
    found.sort_by_key(|spell| shelf(spell));
    let held = Aim::current(stage).map(|(_, aim)| aim).filter(|aim| aim.by.as_ref() == Some(&actor.id));
    let aim = held.unwrap_or_else(|| Aim::new(stage, &actor.id));
    html! {
        (open.search_field("Find a spell"))
        div.results.stack {
            @for spells in found.chunk_by(|a, b| shelf(a) == shelf(b)) {
                @match shelf(spells[0]) {
                    Some(0) => h3.label { "Cantrips" },
                    Some(level) => h3.label { "Level " (level) },
                    None => {},
                }
                div.deeds {
                    @for spell in spells {
                        button.choice type="button" data-clear="open" data-set=(actions::picking_spell(stage, actor, &aim, &spell.name)) {
                            b { (spell.name) }
                            @if let Ok(action) = sheet.cast(edition, &spell.name, None) { small { (words::gist(stage, actor, &action)) } }
                        }
                    }
                }
            }
            @if found.is_empty() { p.dim { "Only spells that attack, force a save, deal damage or heal are built in. Bless and Haste are under Buff, and Shield is a feature on the sheet." } }
        }
        div.toolbar {
            button type="button" data-set=(Panel::TypedEffect.of(&actor.id)) { "Type an effect" }
            button type="button" data-set=(Panel::Buff.of(&actor.id)) { "A buff" }
            button type="button" data-set=(Panel::Manage.of(&actor.id)) { "Spend a slot" }
        }
    }
}

/// The living, with an actor's foes first.
fn candidates<'a>(stage: &Stage<'a>, actor: Option<Actor>) -> impl Iterator<Item = Figure<'a>> {
    let mut living: Vec<_> = stage.living().collect();
    living.sort_by_key(|who| actor.map_or(!who.has_a_player(), |actor| !who.is_foe_of(&actor)));
    living.into_iter()
}

pub fn attack(stage: &Stage, actor: Actor) -> Markup {
    let key = |field: &str| format!("typed-{}-{field}", actor.id);
    let command = json!({ "type": "attack", "attacks": [{ "attacker": actor.id, "action": "Attack" }] });
    html! {
        form #typed-attack .stack data-command=(command) data-clear="open" {
            div.fields {
                (number("Bonus to hit", "attacks.0.bonus").hint(5).required().remembered(stage, key("bonus")))
                (text("Damage", "attacks.0.damage").hint("1d8+3").required().remembered(stage, key("damage")))
                (text("With", "attacks.0.action").hint("Sword").remembered(stage, key("weapon")))
            }
            (fields::people("Target", "attacks.0.target", candidates(stage, Some(actor)), |_| false))
            div.chips {
                (check("Advantage", "attacks.0.advantage", false))
                (check("Disadvantage", "attacks.0.disadvantage", false))
                (check("Within 5 ft", "attacks.0.within_5ft", true))
                (check("As a reaction", "attacks.0.reaction", !stage.is_in_turn(&actor)))
            }
            button.primary { "Attack" }
        }
        button.quiet type="button" data-set=(Panel::Deeds.of(&actor.id)) { "Keep an attack on the sheet…" }
    }
}

/// With no caster, it is a hazard.
pub fn effect(stage: &Stage, caster: Option<Actor>) -> Markup {
    let key = |field: &str| format!("typed-{}-{field}", caster.as_ref().map_or("hazard", |caster| caster.id.as_str()));
    let command = json!({ "type": "saving_attack", "caster": caster.as_ref().map(|caster| &caster.id) });
    let conditions = Condition::ALL.iter().map(|condition| (condition.name(), condition.name()));
    html! {
        form #typed-effect .stack data-command=(command) data-clear="open" {
            div.fields {
                (fields::select("They save with", "ability", Ability::Dex, Ability::ALL.iter().map(|ability| (ability, ability.title()))))
                (number("Save DC", "dc").maybe(caster.and_then(|caster| caster.kit.sheet.spell_dc)).hint(13).required().remembered(stage, key("dc")))
                (text("Damage", "damage").hint("2d6[fire]").remembered(stage, key("harm")))
                (text("Name", "name").remembered(stage, key("effect")))
                (check("Half on a save", "half", false))
            }
            (fields::people("Targets", "targets[]", candidates(stage, caster), |_| false))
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
                    @if let Some(caster) = caster { (check("As a reaction", "reaction", !stage.is_in_turn(&caster))) }
                }
            }
            button.primary { @if caster.is_some() { "Use it" } @else { "Spring it" } }
        }
    }
}
