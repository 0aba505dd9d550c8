//! The form for someone's figures: to add them, and to edit them.

use buckler_rules::stonetop::{PlaybookMove, Stat};
use maud::{Markup, html};
use serde_json::{Value, json};

use super::scene::Scene;
use crate::games::stonetop::command::Edit;
use crate::games::stonetop::{CombatantView, Command, Sheets, Side};
use crate::table::CombatantId;
use crate::web::pages::parts::{self, field};

/// The GM's form for a new hero or follower.
pub fn add_form(scene: &Scene, side: Side) -> Markup {
    let prefix = if side == Side::Hero { "heroes.0." } else { "allies.0." };
    html! {
        form.stack id={ "add-" (prefix) } data-command=(Command::Add(Sheets::default())) {
            (Form { prefix, side, who: None, sets_name: true, sets_leader: true }.fields(scene))
            div.row.end { button.primary { "Add" } }
        }
    }
}

/// The value of a `data-set` that opens the dialog for a new follower.
pub fn open_recruit(hero: &CombatantId) -> Value {
    json!({ "recruit": hero })
}

pub fn recruit_dialog(scene: &Scene) -> Markup {
    let Some(hero) = scene.draft.get::<CombatantId>("recruit").filter(|hero| scene.own(hero).is_some()) else {
        return html! {};
    };
    let body = html! {
        form.stack #recruit data-command=(Command::Recruit { hero, follower: Box::default() }) {
            (Form { prefix: "follower.", side: Side::Ally, who: None, sets_name: true, sets_leader: false }.fields(scene))
            div.row.end { button.primary { "Add" } }
        }
    };
    parts::drafted_dialog("recruit", "A new follower", body)
}

pub fn edit_dialog(scene: &Scene, among: &[&CombatantView], is_gm: bool) -> Markup {
    let id = scene.draft.get::<CombatantId>("edit");
    let Some(who) = among.iter().find(|who| Some(&who.public.id) == id.as_ref()) else { return html! {} };
    let CombatantView { public, xp, .. } = who;
    let body = html! {
        form.stack.roomy id={ "edit-" (public.id) } data-command=(Command::from(Edit::new(&public.id))) {
            (Form { prefix: "sheet.", side: public.side, who: Some(who), sets_name: is_gm, sets_leader: is_gm }.fields(scene))
            div.row.wrap.bottom {
                @if public.side == Side::Hero { (field("XP", html! { input.short type="number" name="xp" min="0" max="1000" value=(xp); })) }
                @if public.side != Side::Monster && is_gm {
                    (field("Readiness", html! { input.short type="number" name="readiness" min="0" max="20" value=(public.readiness); }))
                }
                span.grow {}
                @if public.side == Side::Ally {
                    button.danger type="button" data-command=(Command::Remove { target: public.id.clone() }) data-clear="edit as"
                        data-confirm={ "Take " (public.name) " off the table?" } { "Dismiss" }
                }
                button.primary { "Save" }
            }
        }
    };
    parts::drafted_dialog("edit", &format!("Edit {}", public.name), body)
}

/// The fields of one sheet, each named `prefix` and its key.
struct Form<'a> {
    prefix: &'a str,
    side: Side,
    who: Option<&'a CombatantView>,
    sets_name: bool,
    sets_leader: bool,
}

impl Form<'_> {
    fn key(&self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }

    fn text(&self, label: &str, key: &str, hint: &str, value: impl Fn(&CombatantView) -> String) -> Markup {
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

    fn fields(&self, scene: &Scene) -> Markup {
        let Self { who, side, sets_name, .. } = *self;
        let tags_hint = if side == Side::Ally { "crew, exceptional" } else { "close, 1 piercing" };
        html! {
            div.fields {
                @if sets_name { (self.text("Name", "name", "", |who| who.public.name.clone())) }
                (self.number("Max HP", "hp", (1, 1_000_000), who.map(|who| who.max_hp.into())))
                (self.number("Armor, with any shield", "armor", (0, 100), who.map(|who| who.armor.into())))
            }
            div.fields.broad {
                (self.text("Damage", "damage", "d8, or axe d10 (close, messy)", |who| who.damage.clone()))
                (self.text("Tags", "tags", tags_hint, |who| who.tags.join(", ")))
            }
            @match side {
                Side::Hero => (self.hero()),
                Side::Ally => (self.follower(scene)),
                Side::Monster => (self.monster()),
            }
        }
    }

    fn shield(&self) -> Markup {
        html! { label.check { input type="checkbox" name=(self.key("shield")) checked[self.who.is_some_and(|who| who.shield)]; "Bears a shield" } }
    }

    fn hero(&self) -> Markup {
        html! {
            div.fields.stats {
                @for stat in Stat::ALL {
                    @let value = self.who.and_then(|who| who.stats.get(stat)).map(|value| i64::from(*value));
                    (self.number(&stat.name().to_uppercase(), &format!("stats.{stat}"), (-3, 5), value))
                }
            }
            (self.shield())
            @if self.who.is_none() {
                details {
                    summary { "Playbook moves that change Defend" }
                    div.grid.features {
                        @for known in PlaybookMove::built_in() {
                            label.check {
                                input type="checkbox" name=(self.key("features[]")) value=(known.id());
                                span { (known.name) br; small.dim { (known.text) } }
                            }
                        }
                    }
                }
            }
        }
    }

    fn follower(&self, scene: &Scene) -> Markup {
        let leader = self.who.and_then(|who| who.leader.as_ref());
        let leaders = html! {
            select name=(self.key("leader")) data-blank="\"\"" {
                option value="" { "No one: the GM runs them" }
                @for hero in scene.combatants.iter().filter(|who| who.side == Side::Hero) {
                    option value=(hero.id) selected[leader == Some(&hero.id)] { (hero.name) }
                }
            }
        };
        html! { div.fields.broad { @if self.sets_leader { (field("Follows", leaders)) } (self.shield()) } }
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
                    input name=(self.key(&format!("moves.{place}"))) value=(line) data-blank="\"\"" aria-label={ "Move " (place + 1) } autocomplete="off";
                }
            }
        }
    }
}
