//! The table's settings, each with what it does to the odds.

use buckler_rules::d20::audit::Setting;
use buckler_rules::d20::{Edition, MonsterDamage, RollsCountAs, RuleSet};
use maud::{Markup, html};

use super::super::commands;
use super::super::fields::{check, select, text};
use crate::games::fifth::GmTable;
use crate::web::pages::parts;

pub fn panel(table: &GmTable) -> Markup {
    let (play, settings) = (&table.play, table.play.settings);
    let own = RuleSet::named().all(|named| named != play.rules).then_some(play.rules);
    let price = |setting: Setting| html! { p.small.dim { b { (setting.title()) ": " } (setting.price().sentence) } };
    let damage = [
        (MonsterDamage::Rolled, "Rolled by the app"),
        (MonsterDamage::Average, "Average"),
        (MonsterDamage::Player, "Rolled by the player who is hit"),
    ];
    let counts = [
        (RollsCountAs::Neither, "Neither: the odds of ordinary 5e"),
        (RollsCountAs::SavesAndAttacks, "Saving throws and attack rolls"),
        (RollsCountAs::AbilityChecks, "Ability checks"),
    ];
    html! {
        form #settings .stack data-command=(commands::settings()) data-instant data-stay {
            div.fields {
                (select("Rule set", "rules", play.rules, RuleSet::named().chain(own).map(|rules| (rules, rules.title()))))
                (parts::field("Edition", html! {
                    select name="edition" data-type="number" { @for edition in Edition::ALL { option selected[*edition == play.edition] { (edition) } } }
                }))
            }
            @if let Some(warning) = &table.warning { p.note { (warning) } } @else { p.small.good { "✓ The same odds as ordinary 5e." } }
            div.stack.tight { (select("Monsters' damage", "monster_damage", settings.monster_damage, damage)) (price(Setting::AverageDamage)) }
            div.stack.tight {
                (select("A foretold die", "portent", settings.portent, [("choice", "Counts as itself or as 21 minus it"), ("exact", "Counts as in ordinary 5e")]))
                (price(Setting::PortentChoice))
            }
            div.stack.tight {
                (select("Defenses and saving attacks count as", "rolls_count_as", settings.rolls_count_as, counts))
                (price(Setting::SavesAndAttacks))
                (price(Setting::AbilityChecks))
            }
            div { (check("Saving attacks can be critical", "massive_damage", settings.massive_damage)) (price(Setting::MassiveDamage)) }
            div { (check("Players see the DC", "show_dc", settings.show_dc)) p.small.dim { "Off, they are told no DC and no margin." } }
        }
        form #own-numbers .entry data-command=(commands::settings()) data-stay {
            (text("Our own numbers: off AC / defense base, off DC / saving attack base", "rules").hint("10/12,8/14").required())
            button { "Use" }
        }
    }
}
