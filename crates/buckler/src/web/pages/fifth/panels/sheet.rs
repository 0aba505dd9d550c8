//! A sheet's numbers and features.

use buckler_rules::d20::{Ability, RuleSet};
use maud::{Markup, html};

use super::super::fields::{self, number, text};
use super::super::fight::{Actor, FightView};
use super::super::{builder, commands};
use crate::games::fifth::{Listing, OptionalKey, Side};

pub fn panel(fight: &FightView, actor: Actor) -> Markup {
    let sheet = &actor.private.sheet;
    // A field that is left blank sends nothing, and so stays unset.
    let mut unset =
        vec![OptionalKey::Dexterity, OptionalKey::PassivePerception, OptionalKey::SpellDc, OptionalKey::SpellAttack];
    unset.extend((actor.side == Side::Hero).then_some(OptionalKey::Rules));
    // With a build, a blank figure is worked out. Pact slots have no field, and so stay as they are.
    let is_built = !sheet.build.is_empty();
    unset.extend(OptionalKey::WORKED_OUT.into_iter().filter(|key| is_built && *key != OptionalKey::PactSlots));
    let figure = |key: &str, input: fields::Input| html! { (if is_built { input.optional().worked_out(sheet.works_out(key)) } else { input }) };
    let edit = commands::edit(&actor.id, Listing { unset: Some(unset), ..Listing::default() });
    html! {
        @if actor.side == Side::Hero { (super::dropped::chooser("Open a newer sheet…", Some(&actor.id))) }
        form.stack.roomy id={ "sheet-" (actor.id) } data-command=(edit) data-clear="open" {
            @if is_built { p.dim.small { "Grey figures are worked out. Type over one to set it, or empty it to have it worked out." } }
            div.fields style="--min:6.4rem" {
                (text("Name", "changes.name").value(&actor.name).required())
                (figure("ac", number("AC", "changes.ac").value(sheet.ac).required()))
                (figure("hp", number("Maximum HP", "changes.hp").maybe(actor.health.map(|health| health.max_hp)).required()))
                (figure("level", number("Level", "changes.level").value(sheet.level).required()))
                (figure("initiative", number("Initiative bonus", "changes.initiative").value(sheet.initiative).zeroable()))
                (figure("passive_perception", number("Passive Perception", "changes.passive_perception").maybe(sheet.passive_perception)))
                (figure("attacks_per_turn", number("Attacks a turn", "changes.attacks_per_turn").value(sheet.attacks_per_turn).required()))
                (figure("spell_dc", number("Spell save DC", "changes.spell_dc").maybe(sheet.spell_dc)))
                (number("Spell attack", "changes.spell_attack").maybe(sheet.spell_attack).hint("DC − 8"))
                (figure("slots", text("Slots by level", "changes.slots").numbers(&sheet.slots).emptiable().hint("4, 3, 2")))
                (text("Foretold dice", "changes.portent").numbers(&actor.private.portent))
            }
            fieldset {
                legend { "Saving throws" }
                div.fields style="--min:3rem" {
                    @for ability in Ability::ALL {
                        (figure(&format!("saves.{ability}"), number(ability.short(), format!("changes.saves.{ability}")).value(sheet.save(*ability)).zeroable()))
                    }
                }
            }
            (builder::features(fight.play.edition, "changes", sheet))
            details { summary { "Resistances and more" } (rarer(fight, actor)) }
            button.primary { "Save the sheet" }
        }
    }
}

fn rarer(fight: &FightView, actor: Actor) -> Markup {
    let sheet = &actor.private.sheet;
    let rules = RuleSet::named().chain(sheet.rules.filter(|own| RuleSet::named().all(|named| named != *own)));
    let rules = rules.map(|rules| (rules.to_string(), rules.title()));
    let the_tables = [(String::new(), "The table's".to_owned())];
    html! {
        div.fields style="--min:10rem" {
            (text("Resistances", "changes.resistances").words(&sheet.resistances).hint("fire, cold"))
            (text("Immunities", "changes.immunities").words(&sheet.immunities))
            (text("Vulnerabilities", "changes.vulnerabilities").words(&sheet.vulnerabilities))
            (text("Condition immunities", "changes.condition_immunities").words(sheet.condition_immunities.iter()))
            (text("Creature type", "changes.creature_type").value(&sheet.creature_type).hint("humanoid"))
            @for ability in Ability::ALL {
                (number(&format!("{} score", ability.title()), format!("changes.scores.{ability}")).maybe(sheet.scores.get(ability)))
            }
            (number("Dexterity modifier", "changes.dexterity").maybe(sheet.dexterity).hint(sheet.modifier(Ability::Dex)))
            @for feature in actor.private.abilities.iter().filter(|it| it.spends.is_some() && sheet.features.contains(&it.id)) {
                (number(&format!("Uses of {}", feature.name), format!("changes.uses.{}", feature.id)).maybe(sheet.uses.get(&feature.id)))
            }
            @if actor.side == Side::Hero {
                (fields::select("Rule set", "changes.rules", sheet.rules.map(|own| own.to_string()).unwrap_or_default(), the_tables.into_iter().chain(rules)))
            } @else if fight.is_gm() {
                (number("Legendary actions", "changes.legendary_actions").value(sheet.legendary_actions).zeroable())
                (number("Legendary resistances", "changes.legendary_resistance").value(sheet.legendary_resistance).zeroable())
                (number("Regeneration", "changes.regeneration").value(sheet.regeneration).zeroable())
            }
        }
    }
}
