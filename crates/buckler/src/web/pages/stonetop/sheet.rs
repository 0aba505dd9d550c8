//! Adding and editing heroes, followers and monsters.

use buckler_rules::stonetop::{Feature, Stat};
use buckler_statblock::stonetop::read;
use maud::{Markup, PreEscaped, html};
use serde::Deserialize;
use serde_json::json;

use super::board::{Board, chip};
use crate::games::stonetop::{Full, MAX_TEXT_BYTES, Side};
use crate::table::CombatantId;
use crate::web::pages::parts;
use crate::web::pages::parts::field;

const EXAMPLE: &str = "Marsh hound
Group, stealthy
HP 6; Armor 1 (caked mud)
Damage bite d6+1 (close, grabby)
Instinct to run down whatever flees
- Circle to the unwatched side";

/// How many pasted monsters are shown before they are added.
const PREVIEWS: usize = 6;

#[derive(Deserialize)]
struct Adding {
    side: Side,
    text: Option<String>,
}

/// The value of a `data-set` that opens the dialog to add someone.
pub fn adder(side: Side) -> serde_json::Value {
    json!({ "add": { "side": side } })
}

pub fn add_dialog(board: &Board) -> Markup {
    let Some(Adding { side, text }) = board.draft.get("add") else { return html! {} };
    let list = if side == Side::Hero { "heroes.0." } else { "allies.0." };
    let body = html! {
        div.row.roomy {
            @for (each, label) in [(Side::Hero, "A hero"), (Side::Ally, "A follower"), (Side::Monster, "Monsters")] {
                (chip(label, "add.side", each, each == side))
            }
        }
        @if side == Side::Monster { (paste(text.as_deref().unwrap_or(""))) } @else {
            form.stack id={ "add-" (list) } data-command=(json!({ "type": "add" })) {
                (Form { prefix: list, side, who: None, is_gm: true }.fields(board))
                div.row.end { button.primary { "Add" } }
            }
        }
    };
    parts::drafted_dialog("add", "Add to the scene", body)
}

fn paste(text: &str) -> Markup {
    let found = if text.trim().is_empty() || text.len() > MAX_TEXT_BYTES { Vec::new() } else { read(text) };
    html! {
        form.stack #add-monsters data-command=(json!({ "type": "add" })) {
            div.halves {
                (field("Type or paste one monster, or several", html! {
                    textarea name="monsters.0.text" data-draft="add.text" rows="10" required autofocus placeholder=(EXAMPLE) { (text) }
                }))
                div.stack aria-live="polite" {
                    @if found.is_empty() { p.empty { "A name and HP are enough. Its card shows here." } }
                    @for block in found.iter().take(PREVIEWS) {
                        @match block {
                            Ok(monster) => div.card { (PreEscaped(monster.to_html())) },
                            Err(problem) => p.note { (problem) },
                        }
                    }
                    @if found.len() > PREVIEWS { p.dim { "And " (found.len() - PREVIEWS) " more." } }
                }
            }
            div.row.wrap.bottom {
                (field("How many of each", html! { input.short type="number" name="monsters.0.count" min="1" max="500" placeholder="1"; }))
                label.check.grow { input type="checkbox" name="monsters.0.hidden"; "Hidden from the players" }
                button.primary { "Add" }
            }
        }
    }
}

pub fn edit_dialog(board: &Board, among: &[&Full], is_gm: bool) -> Markup {
    let id = board.draft.get::<CombatantId>("edit");
    let Some(who) = among.iter().find(|who| Some(&who.figure.id) == id.as_ref()) else { return html! {} };
    let Full { figure, xp, .. } = who;
    let body = html! {
        form.stack.roomy id={ "edit-" (figure.id) } data-command=(json!({ "type": "edit", "target": figure.id })) {
            (Form { prefix: "sheet.", side: figure.side, who: Some(who), is_gm }.fields(board))
            div.row.wrap.bottom {
                @if figure.side == Side::Hero { (field("XP", html! { input.short type="number" name="xp" min="0" max="1000" value=(xp); })) }
                @if figure.side != Side::Monster && is_gm {
                    (field("Readiness", html! { input.short type="number" name="readiness" min="0" max="20" value=(figure.readiness); }))
                }
                span.grow {}
                button.primary { "Save" }
            }
        }
    };
    parts::drafted_dialog("edit", &format!("Edit {}", figure.name), body)
}

/// The fields of one sheet, each named `prefix` and its key.
struct Form<'a> {
    prefix: &'a str,
    side: Side,
    who: Option<&'a Full>,
    is_gm: bool,
}

impl Form<'_> {
    fn key(&self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }

    fn text(&self, label: &str, key: &str, hint: &str, value: impl Fn(&Full) -> String) -> Markup {
        let is_list = key == "tags";
        field(
            label,
            html! {
                input name=(self.key(key)) value=[self.who.map(value)] placeholder=(hint) autocomplete="off" required[key == "name"] autofocus[key == "name"]
                    data-type=[is_list.then_some("list")] data-blank=(if is_list { "[]" } else { "\"\"" });
            },
        )
    }

    fn number(&self, label: &str, key: &str, (least, most): (i32, i32), value: Option<i64>) -> Markup {
        field(
            label,
            html! {
                input type="number" name=(self.key(key)) value=[value] min=(least) max=(most) required[least > 0]
                    placeholder=[(least <= 0).then_some(0)] data-blank=[(least <= 0).then_some(0)];
            },
        )
    }

    fn fields(&self, board: &Board) -> Markup {
        let Self { who, side, is_gm, .. } = *self;
        let tags_hint = if side == Side::Ally { "crew, exceptional" } else { "close, 1 piercing" };
        html! {
            div.fields {
                @if is_gm { (self.text("Name", "name", "", |who| who.figure.name.clone())) }
                (self.number("Max HP", "hp", (1, 1_000_000), who.map(|who| who.max_hp.into())))
                (self.number("Armor, with any shield", "armor", (0, 100), who.map(|who| who.armor.into())))
            }
            div.fields.broad {
                (self.text("Damage", "damage", "d8, or axe d10 (close, messy)", |who| who.damage.clone()))
                (self.text("Tags", "tags", tags_hint, |who| who.tags.join(", ")))
            }
            @match side {
                Side::Hero => (self.hero()),
                Side::Ally => (self.follower(board)),
                Side::Monster => (self.monster()),
            }
        }
    }

    fn shield(&self) -> Markup {
        html! { label.check { input type="checkbox" name=(self.key("shield")) checked[self.who.is_some_and(|who| who.shield)]; "Bears a shield" } }
    }

    fn hero(&self) -> Markup {
        let has = |feature| self.who.is_some_and(|who| who.features.contains(feature));
        html! {
            div.fields.stats {
                @for stat in Stat::ALL {
                    @let value = self.who.and_then(|who| who.stats.get(stat)).map(|value| i64::from(*value));
                    (self.number(&stat.name().to_uppercase(), &format!("stats.{stat}"), (-3, 5), value))
                }
            }
            (self.shield())
            details open[Feature::ALL.iter().any(|feature| has(*feature))] {
                summary { "Playbook moves that change Defend" }
                div.grid.features {
                    @for feature in Feature::ALL {
                        label.check {
                            input type="checkbox" name=(self.key("features[]")) value=(feature) checked[has(*feature)];
                            span { (feature.title()) br; small.dim { (feature.summary()) } }
                        }
                    }
                }
            }
        }
    }

    fn follower(&self, board: &Board) -> Markup {
        let leader = self.who.and_then(|who| who.leader.as_ref());
        let leaders = html! {
            select name=(self.key("leader")) data-blank="\"\"" {
                option value="" { "No one: the GM runs them" }
                @for hero in board.cast.iter().filter(|who| who.side == Side::Hero) {
                    option value=(hero.id) selected[leader == Some(&hero.id)] { (hero.name) }
                }
            }
        };
        html! { div.fields.broad { @if self.is_gm { (field("Follows", leaders)) } (self.shield()) } }
    }

    fn monster(&self) -> Markup {
        let moves = self.who.map(|who| who.moves.as_slice()).unwrap_or_default();
        html! {
            div.fields.broad {
                (self.text("Instinct", "instinct", "", |who| who.instinct.clone()))
                (self.text("Special qualities", "qualities", "", |who| who.qualities.clone()))
            }
            fieldset.stack.tight {
                legend { "Moves" }
                @for (place, line) in moves.iter().map(String::as_str).chain([""]).enumerate() {
                    input name=(self.key("moves[]")) value=(line) aria-label={ "Move " (place + 1) } autocomplete="off";
                }
            }
        }
    }
}
