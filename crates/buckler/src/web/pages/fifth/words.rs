//! Figures in words.

use buckler_dice::Expr;
use buckler_fifth::language::{Definition, Until};
use buckler_rules::d20::{Conditions, Edge};
use maud::{Markup, html};

use super::fight::{Actor, FightView};
use super::usable::Usable;
use crate::games::fifth::{Action, D20View, Health, PromptKind, SaveEffect, Side};

/// `1d8+3 slashing + 1d6 fire`.
pub fn dice(dice: &Expr) -> String {
    parts(dice, Expr::to_string, true)
}

/// `9 (1d12+3) slashing`.
fn averaged(dice: &Expr) -> String {
    parts(dice, |part| if part.has_dice() { format!("{} ({part})", part.average()) } else { part.to_string() }, true)
}

fn parts(dice: &Expr, amount: impl Fn(&Expr) -> String, typed: bool) -> String {
    let part = |(label, part): (Option<&str>, Expr)| {
        let amount = amount(&part);
        let Some(label) = label else { return amount };
        let amount = amount.replace(&format!("[{label}]"), "");
        if typed { format!("{amount} {label}") } else { amount }
    };
    dice.parts().into_iter().map(part).collect::<Vec<_>>().join(" + ")
}

pub fn signed(amount: i32) -> String {
    format!("{amount:+}").replace('-', "−")
}

/// A spell's level: `1st` to `9th`.
pub fn ordinal(level: u8) -> String {
    format!("{level}{}", ["st", "nd", "rd"].get(usize::from(level).wrapping_sub(1)).unwrap_or(&"th"))
}

pub fn capital(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>().replace('_', " ")
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn conditions(conditions: Conditions) -> String {
    conditions.iter().map(|condition| condition.name()).collect::<Vec<_>>().join(", ")
}

/// `paralyzed for 1 minute`.
fn lasting(imposed: Conditions, until: Option<Until>) -> Option<String> {
    let until = until.map_or(String::new(), |until| format!(" {until}"));
    (!imposed.is_empty()).then(|| conditions(imposed) + &until)
}

/// `19/28`, and any temporary HP.
pub fn hp(health: &Health) -> String {
    let temporary = if health.temp_hp > 0 { format!(" +{}", health.temp_hp) } else { String::new() };
    format!("{}/{}{temporary}", health.hp, health.max_hp)
}

/// `Bite, Claw ×2`.
pub fn routine(steps: &[String]) -> String {
    let run = |same: &[String]| if same.len() > 1 { format!("{} ×{}", same[0], same.len()) } else { same[0].clone() };
    steps.chunk_by(|a, b| a == b).map(run).collect::<Vec<_>>().join(", ")
}

/// The DC of a defense against this attacker's bonus, unless the attacker rolls.
fn defense_dc(fight: &FightView, actor: Actor, bonus: i32) -> Option<i32> {
    fight.play.rules.defense().filter(|_| actor.side == Side::Monster).map(|numbers| numbers.dc(bonus))
}

/// An ability in a few words: its figures, or else the start of its summary.
pub fn gist_of(fight: &FightView, actor: Actor, usable: &Usable) -> String {
    let figures = Some(gist(fight, actor, &usable.action)).filter(|figures| !figures.is_empty());
    figures.unwrap_or_else(|| effect_of(fight, actor, &without_costs(usable.definition)))
}

/// What an ability's first effect does, or its condition. With neither, all that the ability does.
pub fn effect_of(fight: &FightView, actor: Actor, definition: &Definition) -> String {
    let lasting = definition.lastings().into_iter().next();
    let condition = || fight.definition(actor, lasting?.conditions.iter().next()?.name());
    let own = lasting.map(|lasting| lasting.summary()).filter(|words| !words.is_empty());
    own.unwrap_or_else(|| condition().unwrap_or(definition).summary())
}

/// An ability without what it takes and spends, which its button says already.
fn without_costs(definition: &Definition) -> Definition {
    let Definition { name, affects, then, modifiers, triggers, casts, story, by_hand, .. } = definition.clone();
    Definition { affects, then, modifiers, triggers, casts, story, by_hand, ..Definition::named(name) }
}

/// An action in a few words, for its button.
pub fn gist(fight: &FightView, actor: Actor, action: &Action) -> String {
    if let Some(steps) = action.routines.first().filter(|_| !action.has_effect()) {
        return routine(steps);
    }
    let roll = match (action.bonus, &action.save) {
        (Some(bonus), _) => Some(defense_dc(fight, actor, bonus).map_or(signed(bonus), |dc| format!("DC {dc}"))),
        (None, Some(save)) => Some(format!("{} save", save.ability.short())),
        (None, None) => None,
    };
    let damage = action.damage.as_ref().or(action.save.as_ref().and_then(|save| save.damage.as_ref()));
    let imposed = action.conditions.union(action.save.as_ref().map(|save| save.conditions).unwrap_or_default());
    let untyped = |dice: &Expr| parts(dice, Expr::to_string, false);
    let effect = damage.map(untyped).or(action.heal.as_ref().map(healing));
    let effect = effect.or((!imposed.is_empty()).then(|| conditions(imposed)));
    roll.into_iter().chain(effect).collect::<Vec<_>>().join(" · ")
}

/// What goes by an amount that has yet to be picked comes to nothing.
fn healing(heal: &Expr) -> String {
    if !heal.has_dice() && heal.average() == 0 { "heals".into() } else { format!("heals {}", dice(heal)) }
}

/// All that an action does.
pub fn sentence(fight: &FightView, actor: Actor, action: &Action) -> Markup {
    let amount = if actor.has_a_player() { dice } else { averaged };
    let mut clauses = Vec::new();
    let damage = action.damage.as_ref().map(amount);
    match action.bonus.map(|bonus| (bonus, defense_dc(fight, actor, bonus))) {
        Some((_, Some(dc))) => {
            clauses.push(
                html! { "Defend vs " b.gold { "DC " (dc) } @if let Some(damage) = damage { " or take " (damage) } },
            );
        }
        Some((bonus, None)) => {
            clauses
                .push(html! { b.gold { (signed(bonus)) } " to hit" @if let Some(damage) = damage { ", " (damage) } });
        }
        None => clauses.extend(damage.map(|damage| html! { (damage) })),
    }
    clauses.extend(action.rays.map(|rays| html! { (rays) " times" }));
    clauses.extend(lasting(action.conditions, action.until).map(|imposed| html! { (imposed) }));
    clauses.extend(action.save.as_ref().map(|save| saving(save, actor.private.sheet.spell_dc, amount)));
    clauses.extend(action.heal.as_ref().map(|heal| html! { (healing(heal)) }));
    let gained = action.buff.as_ref().map(|buff| buff.lasting().summary());
    clauses.extend(gained.map(|words| html! { (words) }));
    clauses.extend(action.area.map(|area| html! { (area) }));
    clauses.extend(action.concentration.then(|| html! { "concentration" }));
    html! { @for (place, clause) in clauses.iter().enumerate() { @if place > 0 { " · " } (clause) } }
}

fn saving(save: &SaveEffect, spell_dc: Option<i32>, amount: fn(&Expr) -> String) -> Markup {
    let imposed = lasting(save.conditions, save.until);
    let failure: Vec<_> = save.damage.iter().map(amount).chain(imposed).collect();
    html! {
        b.gold { @if let Some(dc) = save.dc.or(spell_dc) { "DC " (dc) " " } (save.ability.short()) } " save"
        @if !failure.is_empty() { " or " (failure.join(" and ")) }
        @if save.full { ", the same damage on a save" } @else if save.half { ", half on a save" }
    }
}

/// What kind of roll or choice a prompt is.
pub fn kind(fight: &FightView, kind: PromptKind) -> String {
    capital(match kind {
        PromptKind::Defense => "defend",
        PromptKind::SavingAttack => fight.play.rules.saving_attack_name(),
        PromptKind::Attack => "attack",
        PromptKind::Save => "saving throw",
        PromptKind::Check => "check",
        PromptKind::DeathSave => "death save",
        PromptKind::Reaction => "reaction",
        PromptKind::LegendaryResistance | PromptKind::Confirm => "your call",
        PromptKind::Damage => "damage",
        PromptKind::Healing => "healing",
        PromptKind::Contest => "contest",
        PromptKind::Initiative => "initiative",
        PromptKind::Roll | PromptKind::Portent => "roll",
    })
}

/// What to do with more than one d20.
pub fn which_d20s(d20: &D20View) -> Option<String> {
    match d20.edge {
        Edge::Advantage => Some("Roll two, keep the higher".into()),
        Edge::Disadvantage => Some("Roll two, keep the lower".into()),
        Edge::None => (d20.count > 1).then(|| format!("Roll {} d20s", d20.count)),
    }
}
