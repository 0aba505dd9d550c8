//! The rolls that the GM calls for.

use maud::{Markup, html};

use super::super::fields::{self, check, number, text};
use super::super::fight::FightView;
use super::super::{commands, words};
use super::{Open, Panel};
use crate::games::fifth::{Command, Side};

pub fn panel(fight: &FightView, open: &Open) -> Markup {
    let tabs = [(Panel::AskCheck, "Against a passive"), (Panel::AskContest, "Contest"), (Panel::AskRoll, "Any roll")];
    let monster = open.actor(fight).filter(|who| who.side == Side::Monster);
    let skills = || monster.iter().flat_map(|who| &who.private.sheet.skills);
    let stealth = skills().find(|(skill, _)| skill.eq_ignore_ascii_case("stealth")).map(|(_, bonus)| *bonus);
    let everyone = fields::people("Who rolls", "heroes[]", fight.heroes(), |_| true);
    let contest = Command::Contest { hero: commands::to_be_chosen(), modifier: 0, against: 0, label: None };
    let any_roll = Command::AskRoll { heroes: Vec::new(), label: "A roll".into(), dice: None, dc: None };
    html! {
        (open.tabs(&tabs))
        @match open.panel {
            Panel::AskContest => form #contest .stack data-command=(contest) data-clear="open" {
                p.dim { "Both sides would roll, as in a grapple. The player rolls 2d20 for the two of them." }
                (fields::people("Who rolls", "hero", fight.heroes(), |who| fight.has_turn(&who.id)))
                div.fields {
                    (number("Hero's modifier", "modifier").required())
                    (number("Foe's modifier", "against").required())
                    (text("What for", "label").hint("Contest"))
                }
                button.primary { "Ask" }
            },
            Panel::AskRoll => form #any-roll .stack data-command=(any_roll) data-clear="open" {
                div.fields { (text("What for", "label").hint("Athletics")) (text("Dice", "dice").hint("1d20")) (number("DC", "dc").hint("none")) }
                (everyone)
                button.primary { "Ask" }
                button.quiet type="button" data-set=(Panel::Hazard.open()) { "A saving throw, against a trap or a hazard…" }
            },
            _ => form #check .stack data-command=(commands::check()) data-clear="open" {
                p.dim { "A monster's check against a hero's passive score, such as Stealth against Perception. The players roll it." }
                div.fields {
                    (number("Monster's bonus", "bonus").maybe(stealth.or(monster.map(|who| who.private.sheet.modifier(buckler_rules::d20::Ability::Dex)))).required())
                    (number("Heroes' passive", "passive").hint("Perception"))
                    (text("The players read", "label").hint("Notice something"))
                }
                div.chips { (check("It has advantage", "advantage", false)) (check("It has disadvantage", "disadvantage", false)) }
                (everyone)
                button.primary { "Ask" }
            },
        }
        p.tags { @for (skill, bonus) in skills() { span.tag { (words::capital(skill)) " " (words::signed(*bonus)) } } }
    }
}
