//! The GM announces a threat: a monster's attack, or a hazard.
//!
//! Each swing is drafted under `swings`, by a name of its own. It keeps its choices while it is in the air, so that a
//! tap on a second target adds them to the same attack. Once it has landed, the attacker starts a blank one.

use std::collections::BTreeMap;

use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;

use super::scene::{Scene, chip, chips, drafted_input, pips, switch};
use crate::games::stonetop::command::AttackEntry;
use crate::games::stonetop::{CombatantView, Command, Incoming, Life, PromptView};
use crate::table::CombatantId;
use crate::web::pages::parts::field;

/// Stands for the attacker's id in a threat that has none.
pub const HAZARD: &str = "hazard";

#[derive(Default, Clone, Deserialize)]
#[serde(default)]
struct Choices {
    /// The place of the attack among the monster's. Past the last, the GM types it.
    attack: usize,
    with: Vec<CombatantId>,
    what: Option<String>,
    damage: Option<String>,
    effect: Option<String>,
    place: Option<String>,
    advantage: bool,
    disadvantage: bool,
    nonlethal: bool,
    unseen: bool,
    /// It has been announced.
    sent: bool,
}

/// The swing that an attacker is making, or is about to.
struct Swing<'a> {
    attacker: Option<&'a CombatantView>,
    number: u32,
    choices: Choices,
    /// Its parts that are in the air.
    parts: Vec<&'a Incoming>,
}

fn drafted(scene: &Scene) -> BTreeMap<String, Choices> {
    scene.draft.get("swings").unwrap_or_default()
}

fn swing_name(attacker: Option<&CombatantView>, number: u32) -> String {
    format!("{}_{number}", attacker.map_or(HAZARD, |who| who.public.id.as_str()))
}

impl<'a> Swing<'a> {
    fn of(scene: &Scene, attacker: Option<&'a CombatantView>, prompts: &'a [PromptView]) -> Self {
        let drafted = drafted(scene);
        let numbers = drafted.keys().filter_map(|name| name.rsplit_once('_')?.1.parse().ok());
        let number = numbers.filter(|number| drafted.contains_key(&swing_name(attacker, *number))).max().unwrap_or(0);
        let name = swing_name(attacker, number);
        let parts: Vec<_> =
            prompts.iter().filter_map(PromptView::incoming).filter(|attack| attack.swing == name).collect();
        let choices = drafted.get(&name).cloned().unwrap_or_default();
        if choices.sent && parts.is_empty() {
            return Self { attacker, number: number.saturating_add(1), choices: Choices::default(), parts };
        }
        Self { attacker, number, choices, parts }
    }

    fn path(&self, key: &str) -> String {
        format!("swings.{}.{key}", swing_name(self.attacker, self.number))
    }

    /// Announces it at `target`, or else `at` a place.
    fn command(&self, scene: &Scene, target: Option<&CombatantId>, at: Option<&str>) -> Command {
        let choices = &self.choices;
        let entry = |attacker: Option<&CombatantId>| AttackEntry {
            attacker: attacker.cloned(),
            target: target.cloned(),
            at: at.map(Into::into),
            advantage: choices.advantage,
            disadvantage: choices.disadvantage,
            nonlethal: choices.nonlethal,
            reveal: !choices.unseen,
            ..AttackEntry::default()
        };
        let attack = self.attacker.and_then(|who| who.attacks.get(choices.attack));
        let lead = AttackEntry {
            action: attack.map(|attack| attack.to_string().as_str().into()),
            damage: attack.is_none().then(|| choices.damage.as_deref().unwrap_or("none").into()),
            what: choices.what.as_deref().unwrap_or("").into(),
            effect: choices.effect.as_deref().unwrap_or("").into(),
            roll: app_rolls(scene),
            swing: swing_name(self.attacker, self.number).as_str().into(),
            ..entry(self.attacker.map(|who| &who.public.id))
        };
        let joining = scene.foes().filter(|foe| choices.with.contains(&foe.id)).map(|foe| entry(Some(&foe.id)));
        Command::Attack { attacks: std::iter::once(lead).chain(joining).collect() }
    }

    /// A button that announces it. It says the same before and after, so that two quick taps are one swing.
    fn button(&self, command: Command, is_open: bool, key: Option<(usize, &str)>, label: Markup) -> Markup {
        let last = self.number.checked_sub(1).map(|last| format!("swings.{}", swing_name(self.attacker, last)));
        html! {
            button.choice disabled[!is_open] data-command=(command) data-clear=[last] data-set=(json!({ self.path("sent"): true }))
                data-key=[key.map(|(key, _)| key)] data-key-label=[key.map(|(_, name)| format!("Threaten {name}"))] { (label) }
        }
    }
}

pub fn app_rolls(scene: &Scene) -> bool {
    scene.draft.get("app_rolls") == Some(true)
}

/// Whether the GM has chosen anything for a swing of theirs that has yet to land.
pub fn is_under_way(scene: &Scene, attacker: &CombatantView, prompts: &[PromptView]) -> bool {
    let drafted = drafted(scene);
    let has_any = drafted.keys().any(|name| name.starts_with(attacker.public.id.as_str()));
    has_any && drafted.contains_key(&swing_name(Some(attacker), Swing::of(scene, Some(attacker), prompts).number))
}

pub fn panel(scene: &Scene, attacker: Option<&CombatantView>, prompts: &[PromptView]) -> Markup {
    let swing = Swing::of(scene, attacker, prompts);
    let choices = &swing.choices;
    let is_typed = attacker.is_none_or(|who| choices.attack >= who.attacks.len());
    let input = |key, value: &Option<String>, hint, most| drafted_input(&swing.path(key), value.as_deref(), hint, most);
    let what = field(
        "What happens",
        input("what", &choices.what, if attacker.is_some() { "Optional" } else { "The roof comes down" }, 300),
    );
    html! {
        div.card.on.stack #announce {
            @if let Some(who) = attacker {
                div.row.wrap role="group" aria-label="Its attacks" {
                    @for (index, each) in who.attacks.iter().enumerate() { (chip(&each.to_string(), &swing.path("attack"), index, index == choices.attack)) }
                    (chip("Something else", &swing.path("attack"), who.attacks.len(), is_typed))
                }
            }
            div.fields id={ "fields-" (swing_name(attacker, swing.number)) } {
                @if is_typed { (what) (field("Damage", input("damage", &choices.damage, "None, or d8 (1 piercing)", 400))) }
                (field("Effect", input("effect", &choices.effect, "Such as poisoned", 120)))
                @if attacker.is_some_and(|who| who.hidden) { (switch("Stays unseen", &swing.path("unseen"), choices.unseen)) }
            }
            (targets(scene, &swing))
            details #announce-more {
                summary { "More" span.gold { (folded_choices(scene, choices)) } }
                div.stack { @if !is_typed { (what) } (more(scene, &swing)) }
            }
        }
    }
}

fn targets(scene: &Scene, swing: &Swing) -> Markup {
    let is_down = swing.attacker.is_some_and(|who| who.public.state != Life::Up);
    let another = json!({ format!("swings.{}", swing_name(swing.attacker, swing.number.saturating_add(1))): {} });
    html! {
        div.row.targets-heading {
            h3.label.grow { @if is_down { "It is down, and cannot attack" } @else if swing.parts.is_empty() { "Tap who it comes at" } @else { "Tap anyone else that the same swing catches" } }
            @if !swing.parts.is_empty() { button.quiet data-set=(another) { "Another attack" } }
        }
        div.grid.targets role="group" aria-label="Targets" {
            @for (index, who) in scene.friends.iter().filter(|who| who.public.state != Life::Dead).enumerate() {
                @let is_caught = swing.parts.iter().any(|part| part.target == who.public.id.as_str());
                @let key = (index < 9).then_some((index + 1, who.public.name.as_str()));
                (swing.button(swing.command(scene, Some(&who.public.id), None), !is_caught && !is_down, key, html! {
                    span.row { b { (who.public.name) } @if who.public.readiness > 0 { (pips(who.public.readiness)) } }
                    small { @if is_caught { "✓ in the air" } @else { (who.hp) " HP · " (who.armor) " armor" } }
                }))
            }
        }
    }
}

/// What is chosen under More, so that it is not forgotten while that is folded.
fn folded_choices(scene: &Scene, choices: &Choices) -> String {
    let chosen = [
        (choices.advantage, "advantage"),
        (choices.disadvantage, "disadvantage"),
        (choices.nonlethal, "not lethal"),
        (app_rolls(scene), "the app rolls"),
        (!choices.with.is_empty(), "with others"),
    ];
    chosen.into_iter().filter(|(is_on, _)| *is_on).map(|(_, words)| format!(" · {words}")).collect()
}

fn more(scene: &Scene, swing: &Swing) -> Markup {
    let (choices, place) = (&swing.choices, swing.choices.place.as_deref());
    let others: Vec<_> = scene.foes().filter(|foe| swing.attacker.is_some_and(|who| who.public.id != foe.id)).collect();
    html! {
        div.row.wrap {
            (switch("Advantage", &swing.path("advantage"), choices.advantage))
            (switch("Disadvantage", &swing.path("disadvantage"), choices.disadvantage))
            (switch("Not lethal", &swing.path("nonlethal"), choices.nonlethal))
            (switch("The app rolls", "app_rolls", app_rolls(scene)))
        }
        @if !others.is_empty() {
            (chips("Attacking with it, for +1 each", html! {
                @for foe in &others {
                    button aria-pressed=(choices.with.contains(&foe.id)) data-pick=(json!({ swing.path("with"): foe.id })) { (foe.name) }
                }
            }))
        }
        div.row.bottom {
            div.grow { (field("Or a place or a thing", drafted_input(&swing.path("place"), place, "The mill door", 80))) }
            (swing.button(swing.command(scene, None, place), place.is_some(), None, html! { "Threaten it" }))
        }
    }
}
