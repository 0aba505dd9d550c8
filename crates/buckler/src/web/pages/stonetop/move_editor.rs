//! Writing one of a player's own moves, or taking a built-in one.

use buckler_rules::stonetop::{DefendBonus, DefendOption, Effect, Effects, Hold, PlaybookMove, Stat, Tier};
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::{Value, json};

use super::scene::Scene;
use crate::games::stonetop::command::Edit;
use crate::games::stonetop::{CombatantView, Command, SheetMove};
use crate::table::CombatantId;
use crate::web::pages::parts::{self, field};

const DRAFT: &str = "move_editor";

const EFFECTS: [(Effect, &str); 7] = [
    (Effect::Halve, "Halve it"),
    (Effect::TakeHit, "Take the hit"),
    (Effect::StrikeBack, "Strike back"),
    (Effect::DrawAttention, "Draw its attention"),
    (Effect::Negate, "Turn it aside"),
    (Effect::StandFirm, "Hold position"),
    (Effect::Daunt, "Stare it down"),
];

#[derive(Deserialize)]
struct Editing {
    hero: CombatantId,
    /// With none, the move is new.
    name: Option<String>,
}

/// The value of a `data-set` that opens the dialog.
pub fn open(hero: &CombatantId, name: Option<&str>) -> Value {
    json!({ DRAFT: { "hero": hero, "name": name } })
}

pub fn dialog(scene: &Scene) -> Markup {
    let Some(Editing { hero, name }) = scene.draft.get(DRAFT) else { return html! {} };
    let Some(who) = scene.own(&hero) else { return html! {} };
    let old = who.playbook.iter().find(|known| Some(&known.name) == name.as_ref());
    let command = Command::from(Edit { forget: old.map(|old| old.name.as_str().into()), ..Edit::new(&hero) });
    let body = html! {
        @if old.is_none() { (built_in(who)) }
        form.stack id={ "move-" (hero) } data-command=(command) {
            (fields(old.map_or(&PlaybookMove::default(), |old| old)))
            div.row.end {
                @if let Some(old) = old {
                    button.danger type="button" data-command=(command) data-clear=(DRAFT) data-confirm={ "Take " (old.name) " off the sheet?" } { "Remove" }
                }
                button.primary { "Save" }
            }
        }
    };
    parts::drafted_dialog(DRAFT, old.map_or("A new move", |old| &old.name), body)
}

fn built_in(who: &CombatantView) -> Markup {
    let lacks = |new: &&PlaybookMove| !who.playbook.iter().any(|known| known.is_called(&new.name));
    html! {
        details {
            summary { "Playbook moves that change Defend" }
            div.options {
                @for new in PlaybookMove::built_in().iter().filter(lacks) {
                    @let learn = Edit { learn: Some(SheetMove::named(&new.name)), ..Edit::new(&who.public.id) };
                    button.choice data-command=(Command::from(learn)) data-clear=(DRAFT) { (new.name) small { (new.text) } }
                }
            }
        }
    }
}

fn text(label: &str, key: &str, value: &str, hint: &str, most: u32) -> Markup {
    field(
        label,
        html! { input name={ "learn." (key) } value=(value) placeholder=(hint) maxlength=(most) required[key == "name"] data-blank="\"\"" autocomplete="off"; },
    )
}

fn number(label: &str, key: &str, value: u32) -> Markup {
    field(
        label,
        html! { input type="number" name={ "learn." (key) } value=[(value > 0).then_some(value)] min="0" max="20" placeholder="0"; },
    )
}

fn check(label: &str, key: &str, is_on: bool) -> Markup {
    html! { label.check { input type="checkbox" name={ "learn." (key) } checked[is_on]; (label) } }
}

fn effects(legend: &str, key: &str, ticked: Effects) -> Markup {
    html! {
        fieldset {
            legend { (legend) }
            div.grid {
                @for (effect, label) in EFFECTS {
                    label.check { input type="checkbox" name={ "learn." (key) "[]" } value=(effect) checked[ticked.contains(effect)]; (label) }
                }
            }
        }
    }
}

fn fields(known: &PlaybookMove) -> Markup {
    let stats = html! {
        select name="learn.stat" {
            option value="" { "Nothing" }
            @for stat in Stat::ALL { option value=(stat) selected[known.stat == Some(*stat)] { (stat.name().to_uppercase()) } }
        }
    };
    html! {
        div.fields { (text("Name", "name", &known.name, "", 80)) (field("Roll +", stats)) }
        (text("When it applies, or a reminder", "text", &known.text, "Optional", 600))
        @for &tier in Tier::ALL.iter().rev() { (text(&format!("On a {}", tier.range()), tier.name(), known.outcome(tier), "In your own words", 600)) }
        details open[known.hold != Hold::default()] { summary { "It lets you hold and spend something" } (hold(&known.hold)) }
        details open[known.defend != DefendBonus::default()] { summary { "It changes Defend" } (bonus(known.defend)) }
        details open[known.defend_option().is_some()] { summary { "It is a way to spend Readiness" } (option(&known.option)) }
    }
}

fn hold(hold: &Hold) -> Markup {
    let spends = hold.spends.iter().map(String::as_str).chain([""; 4]).take((hold.spends.len() + 1).max(4));
    html! {
        div.stack {
            (text("What you hold", "hold.name", &hold.name, "Such as Focus", 80))
            div.fields.stats {
                @for &tier in Tier::ALL.iter().rev() { (number(&format!("Held on a {}", tier.range()), &format!("hold.{tier}"), hold.amount(tier))) }
            }
            @for (place, words) in spends.enumerate() { (text("Spend 1 to", &format!("hold.spends.{place}"), words, "", 600)) }
        }
    }
}

fn bonus(bonus: DefendBonus) -> Markup {
    html! {
        div.stack {
            div.fields {
                (number("More Readiness", "defend.readiness", bonus.readiness.into()))
                (number("More for a shield", "defend.shield", bonus.shield.into()))
                (number("Presence", "defend.presence", bonus.presence.into()))
                (number("Striking back adds a d…", "defend.strike_die", bonus.strike_die.into()))
                (number("A riposte adds a d…", "defend.riposte_die", bonus.riposte_die.into()))
            }
            div {
                (check("Defend has advantage", "defend.advantage", bonus.advantage))
                (check("The first leap of a fight is a 10+", "defend.sure_leap", bonus.sure_leap))
                (check("Attacking keeps Readiness", "defend.formation", bonus.formation))
                (check("All of this is for your crew", "defend.for_crew", bonus.for_crew))
            }
            (effects("Free while Readiness is held", "defend.free", bonus.free))
        }
    }
}

fn option(option: &DefendOption) -> Markup {
    html! {
        div.stack {
            (text("What its button says", "option.label", &option.label, "", 80))
            (effects("What 1 Readiness buys", "option.effects", option.effects))
            div {
                (check("It needs a shield", "option.needs_shield", option.needs_shield))
                (check("Only against an attack that lands on you", "option.needs_to_suffer", option.needs_to_suffer))
            }
        }
    }
}
