//! What the three screens have in common: a way to look people up, and the small pieces of markup.

use buckler_rules::stonetop::{Effect, Stat};
use maud::{Markup, Render, html};
use serde_json::{Value, json};

use crate::games::stonetop::{CombatantView, Command, Dice, Known, Life, Outlook, PublicView, SeatView, Side};
use crate::table::CombatantId;
use crate::web::pages::{Draft, parts};

/// A command is written into `data-command` as JSON, without the keys that it leaves out.
impl Render for Command {
    fn render_to(&self, buffer: &mut String) {
        fn drop_nulls(value: &mut Value) {
            match value {
                Value::Object(fields) => {
                    fields.retain(|_, field| !field.is_null());
                    fields.values_mut().for_each(drop_nulls);
                }
                Value::Array(items) => items.iter_mut().for_each(drop_nulls),
                _ => {}
            }
        }
        let mut command = json!(self);
        drop_nulls(&mut command);
        command.to_string().render_to(buffer);
    }
}

/// The table as one viewer knows it.
pub struct Scene<'a> {
    pub combatants: Vec<&'a PublicView>,
    /// Heroes and followers.
    pub friends: Vec<&'a CombatantView>,
    /// Those of them whom the viewer runs.
    pub own: Vec<&'a CombatantView>,
    /// The hero whom the page calls "you".
    pub you: Option<&'a CombatantId>,
    pub draft: &'a Draft,
}

impl<'a> Scene<'a> {
    pub fn of_gm(combatants: &'a [CombatantView], draft: &'a Draft) -> Self {
        let friends: Vec<_> = combatants.iter().filter(|who| who.public.side != Side::Monster).collect();
        Self {
            combatants: combatants.iter().map(|who| &who.public).collect(),
            own: friends.clone(),
            friends,
            you: None,
            draft,
        }
    }

    pub fn of_seat(view: &'a SeatView, draft: &'a Draft) -> Self {
        let friend = |who: &'a Known| if let Known::Friend(full) = who { Some(&**full) } else { None };
        let friends: Vec<_> = view.combatants.iter().filter_map(friend).collect();
        let own = friends.iter().copied().filter(|who| view.yours.contains(&who.public.id)).collect();
        let you = view.yours.first().filter(|_| view.yours.len() == 1);
        Self { combatants: view.combatants.iter().map(Known::public).collect(), friends, own, you, draft }
    }

    pub fn name(&self, id: &CombatantId) -> &'a str {
        self.combatants.iter().find(|who| who.id == *id).map_or("Someone", |who| &who.name)
    }

    pub fn names(&self, ids: &[CombatantId]) -> String {
        ids.iter().map(|id| self.name(id)).collect::<Vec<_>>().join(", ")
    }

    pub fn own(&self, id: &CombatantId) -> Option<&'a CombatantView> {
        self.own.iter().copied().find(|who| who.public.id == *id)
    }

    /// The monsters that are on their feet.
    pub fn foes(&self) -> impl Iterator<Item = &'a PublicView> {
        self.combatants.iter().copied().filter(|who| who.side == Side::Monster && who.state == Life::Up)
    }

    /// `5 → 3 → you lose 2`, or with `in_full`, `5 → halved 3 → less 1 armor: you lose 2 HP`.
    pub fn sum(&self, outlook: &Outlook, in_full: bool) -> Markup {
        let is_you = outlook.on.is_some() && outlook.on.as_ref() == self.you;
        let lost = outlook.loses.map(|[least, most]| match most {
            _ if least == most => least.to_string(),
            _ if outlook.steps.iter().any(|step| step.ends_with('+')) => format!("{least}+"),
            _ => format!("{least}–{most}"),
        });
        let is_harmless = outlook.loses.is_none_or(|[_, most]| most == 0) && outlook.effect.is_none();
        html! {
            @for (place, step) in outlook.steps.iter().enumerate() {
                @if place > 0 { " → " @if in_full { "halved " } }
                (step)
            }
            @if lost.is_some() { @if in_full && outlook.armor > 0 { " → less " (outlook.armor) " armor: " } @else { " → " } }
            b.good[is_harmless].bad[!is_harmless] {
                @match (&lost, &outlook.on) {
                    (Some(lost), None) => { (lost) " to " (outlook.name) }
                    (Some(lost), _) => {
                        @if is_you { "you lose " } @else { (outlook.name) " loses " }
                        (lost) @if in_full { " HP" }
                        @if outlook.drops { @if is_you { " and drop" } @else { " and drops" } }
                    }
                    (None, _) if is_harmless => "No harm done",
                    (None, _) => @if is_you { "You" } @else { (outlook.name) },
                }
                @if let Some(effect) = &outlook.effect { @if lost.is_some() { ", " } @else { ": " } (effect) }
            }
        }
    }

    /// A combatant's state, conditions and what Readiness has done to it.
    pub fn tags(&self, who: &PublicView) -> Markup {
        html! {
            @match (who.state, who.side) {
                (Life::Up, _) => {}
                (Life::Stable, Side::Monster) => span.tag { "out of the action" },
                (_, Side::Monster) => span.tag { "down" },
                (Life::Dying, Side::Hero) => span.tag.bad { "at Death’s Door" },
                (Life::Dying, _) => span.tag.bad { "dying" },
                (Life::Stable, _) => span.tag.bad { "out of the action" },
                (Life::Dead, _) => span.tag.bad { "dead" },
            }
            @for condition in &who.conditions { span.tag.gold { (condition) } }
            @if let Some(defender) = &who.attention { span.tag.gold { "is on " (self.name(defender)) } }
            @if !who.daunted_by.is_empty() { span.tag { "daunted by " (self.names(&who.daunted_by)) } }
        }
    }
}

/// Readiness as diamonds, with hollow ones up to the 3 of a strong hit.
pub fn pips(readiness: u32) -> Markup {
    html! {
        span.pips role="img" aria-label={ (readiness) " Readiness" } {
            @for place in 0..readiness.max(3) { i.held[place < readiness] {} }
        }
    }
}

pub fn bar(who: &CombatantView) -> Markup {
    parts::bar(who.hp as i32, who.max_hp as i32)
}

pub fn stance(who: &CombatantView) -> String {
    who.ward.as_ref().map_or("Holding ground".to_owned(), |ward| format!("Defending {ward}"))
}

pub fn signed(number: i32) -> String {
    format!("{number:+}").replace('-', "−")
}

/// `d10 with disadvantage (close, messy)`.
pub fn damage(dice: &Dice) -> String {
    if dice.tags.is_empty() { dice.notation.clone() } else { format!("{} ({})", dice.notation, dice.tags.join(", ")) }
}

/// What an option does, where no sum can say it.
pub fn gist(effect: Effect) -> &'static str {
    match effect {
        Effect::DrawAttention => "The foe turns from your ward to you.",
        Effect::StandFirm => "Nothing moves you.",
        Effect::Daunt => "It has disadvantage on damage against you and your ward.",
        _ => "",
    }
}

/// A button that puts `value` at `path` in the draft, and is pressed while it is there.
pub fn chip(label: &str, path: &str, value: impl serde::Serialize, is_pressed: bool) -> Markup {
    html! { button type="button" aria-pressed=(is_pressed) data-set=(json!({ path: value })) { (label) } }
}

/// A button that turns `path` on and off.
pub fn switch(label: &str, path: &str, is_on: bool) -> Markup {
    chip(label, path, !is_on, is_on)
}

/// A row of chips under a heading.
pub fn chips(heading: &str, chips: Markup) -> Markup {
    html! { fieldset { legend { (heading) } div.row.wrap { (chips) } } }
}

/// A field that copies what is typed to `path` in the draft.
pub fn drafted_input(path: &str, value: Option<&str>, hint: &str, most: u32) -> Markup {
    html! { input data-draft=(path) value=[value] placeholder=(hint) maxlength=(most) autocomplete="off"; }
}

/// `STR +1`.
pub fn stat_label(who: &CombatantView, stat: Stat) -> String {
    format!("{} {}", stat.name().to_uppercase(), signed(who.stats.get(&stat).copied().unwrap_or(0)))
}
