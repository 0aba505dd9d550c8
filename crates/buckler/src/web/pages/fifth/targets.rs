//! The card of the action in hand: its terms, and whom it is for.

use buckler_rules::d20::{Cover, Life};
use maud::{Markup, html};
use serde_json::{Value, json};

use super::aim::{Aim, Pick};
use super::fields::{self, toggle};
use super::fight::{Actor, Combatant, FightView};
use super::usable::{Usable, is_hostile};
use super::{abilities, commands, options, queue, words};
use crate::games::fifth::{AbilityView, Action, AttackOrder, Command, Listing, Side};
use crate::odds;
use crate::table::CombatantId;

struct Card<'a> {
    fight: &'a FightView<'a>,
    actor: Actor<'a>,
    aim: &'a Aim,
    usable: &'a Usable<'a>,
    action: &'a Action,
    /// The abilities that it stands for, if it is a Multiattack or the like.
    steps: Vec<Usable<'a>>,
}

/// Nothing, if no action is picked.
pub fn card(fight: &FightView, actor: Actor, aim: &Aim) -> Option<Markup> {
    let usable = &aim.usable(fight, actor)?;
    let card =
        Card { fight, actor, aim, usable, action: &usable.action, steps: usable.steps(fight, actor, aim.routine) };
    let lacks_a_dc = usable.definition.lacks_figures_on(&actor.private.sheet);
    Some(html! {
        section #aim .card.on.stack aria-label="Action in hand" {
            header {
                h3.serif { (usable.definition.name) }
                @if !fight.is_gm() { button.quiet type="button" data-set=(aim.picking(None).set()) { "Back" } }
                div.summary { @if !lacks_a_dc { (card.summary()) } }
            }
            @if lacks_a_dc { (spell_dc_form(actor)) } @else { (card.body()) }
        }
    })
}

fn spell_dc_form(actor: Actor) -> Markup {
    html! {
        form.fields data-command=(commands::edit(&actor.id, Listing::default())) {
            (fields::number("Spell save DC", "changes.spell_dc").hint(13).required())
            button.primary { "Put it on the sheet" }
        }
    }
}

impl Card<'_> {
    fn summary(&self) -> Markup {
        let shown = if self.steps.is_empty() { std::slice::from_ref(self.usable) } else { &self.steps };
        let is_rolled = |name: &&String| self.attacks().any(|step| step.definition.is_called(name));
        let routine = self.action.routines.get(self.aim.routine).filter(|_| self.is_attack());
        let rest: Vec<_> = routine.into_iter().flatten().filter(|name| !is_rolled(name)).cloned().collect();
        html! {
            @for same in shown.chunk_by(|a, b| a.definition.name == b.definition.name) {
                @let Usable { definition, action, .. } = &same[0];
                @if !self.is_attack() || action.bonus.is_some() {
                    @let figures = html! {
                        @if !self.steps.is_empty() { b { (definition.name) @if same.len() > 1 { " ×" (same.len()) } } " " }
                        (words::sentence(self.fight, self.actor, action))
                    };
                    @if words::gist(self.fight, self.actor, action).is_empty() {
                        p { (definition.summary()) }
                    } @else {
                        details.figures id={ "in-full-" (definition.id()) } { summary { (figures) } p.small { (definition.summary()) } }
                    }
                    (abilities::caveats(self.fight, definition))
                }
            }
            @if !rest.is_empty() { p.dim.small { "It may also use " (words::routine(&rest)) ": pick that above, after sending these." } }
        }
    }

    /// Those of its steps that have an attack roll.
    fn attacks(&self) -> impl Iterator<Item = &Usable<'_>> {
        self.steps.iter().filter(|step| step.action.bonus.is_some())
    }

    fn body(&self) -> Markup {
        html! {
            (self.variants())
            @if self.is_attack() { (self.attack()) } @else { (self.effect()) }
        }
    }

    /// Whether it goes by the `attack` command, a target at a time.
    fn is_attack(&self) -> bool {
        matches!(self.aim.pick, Some(Pick::Action(_)))
            && self.resolved().rays.is_none()
            && (self.action.bonus.is_some() || self.attacks().next().is_some())
    }

    /// What it does in the end: a legendary action may stand for another.
    fn resolved(&self) -> &Action {
        if let [only] = self.steps.as_slice() { &only.action } else { self.action }
    }

    /// The ways to take it: routines, other damage and slot levels.
    fn variants(&self) -> Markup {
        let Self { aim, action, actor, .. } = *self;
        let slots = self.usable.slots.clone();
        html! {
            @if action.routines.len() > 1 {
                div.chips {
                    @for (place, steps) in action.routines.iter().enumerate() {
                        (toggle(&words::routine(steps), place == aim.routine, &aim.with(|aim| aim.routine = place), None))
                    }
                }
            }
            @if !action.alternatives.is_empty() {
                div.chips {
                    @for (place, other) in action.alternatives.iter().enumerate() {
                        @let on = aim.alternative == Some(place);
                        @let label = format!("{} {}", words::dice(&other.damage), other.when);
                        (toggle(&label, on, &aim.with(|aim| aim.alternative = (!on).then_some(place)), None))
                    }
                }
            }
            (options::controls(self.fight, actor, aim, self.usable))
            @if !slots.is_empty() {
                div.chips role="group" aria-label="Slot level" {
                    small.dim { "Slot" }
                    @for level in slots {
                        button type="button" aria-pressed=(action.slot == Some(level)) aria-label={ "Level " (level) }
                            data-set=(aim.with(|aim| aim.slot = Some(level))) {
                            (level) @if let Some(left) = actor.slots_left(level) { small.dim { "×" (left) } }
                        }
                    }
                }
            }
        }
    }

    /// The GM's monsters queue their attacks. A player's go at once.
    fn attack(&self) -> Markup {
        let queues = !self.actor.has_a_player();
        let turn = self.fight.turn_of(&self.actor.id);
        let more_to_come = self.fight.is_gm() || turn.len() > 1 || self.actor.private.sheet.attacks_per_turn > 1;
        let after = match more_to_come {
            true => self.aim.with(|aim| aim.by = Some(queue::next_attacker(self.fight, self.actor))),
            false => self.aim.picking(None).set(),
        };
        let who = if turn.len() > 1 { format!("{} attacks: tap", self.actor.name) } else { "Tap".into() };
        let ask = match self.orders(&self.actor.id).len() {
            count @ 2.. if queues => format!("{who} a target for all {count}, and split them below"),
            _ => format!("{who} a target"),
        };
        html! {
            (self.candidates(&ask, |who, key| {
                let orders = self.orders(&who.id);
                let (push, send) = (queue::pushing(self.fight, &orders), Command::Attack { attacks: orders.clone() });
                html! {
                    button.choice id={ "target-" (who.id) } type="button" data-set=(after) data-push=[queues.then_some(push)]
                        data-command=[(!queues).then_some(send)] data-key=[key] data-key-label={ "Target " (who.name) } {
                        b { (who.name) } small { (self.about(who, orders.first())) }
                    }
                }
            }))
            (self.terms())
        }
    }

    /// A plain Multiattack is queued attack by attack, so that each can go to a target of its own.
    fn orders(&self, target: &CombatantId) -> Vec<AttackOrder> {
        let is_free = self.action.legendary == 0 && self.usable.left(self.actor).is_none();
        if self.steps.is_empty() || !is_free || self.aim.reaction {
            return vec![self.aim.order(self.actor, &self.action.name, target)];
        }
        let mut aim = self.aim.clone();
        aim.routine = 0;
        self.attacks().map(|step| aim.order(self.actor, &step.definition.name, target)).collect()
    }

    /// A spell, a breath, or anything else that takes all of its targets at once.
    fn effect(&self) -> Markup {
        let (aim, resolved) = (self.aim, self.resolved());
        let done = if self.fight.is_in_turn(&self.actor) { aim.picking(None).set() } else { json!({ "aim": null }) };
        let one_target = resolved.has_effect()
            && resolved.rays.is_none()
            && (resolved.targets == Some(1) || resolved.bonus.is_some());
        let verb = if self.action.spell { "Cast" } else { "Use" };
        let ready = !aim.targets.is_empty() || !resolved.has_effect() || !self.usable.definition.needs_a_target();
        html! {
            @if resolved.has_effect() {
                @let ask = if one_target { "Tap a target" } else if resolved.rays.is_some() { "Tap one for each" } else { "Tap each target" };
                (self.candidates(ask, |who, key| {
                    let times = aim.targets.iter().filter(|id| **id == who.id).count();
                    let send = one_target.then(|| aim.using(self.actor, self.usable, std::slice::from_ref(&who.id)));
                    html! {
                        button.choice id={ "target-" (who.id) } type="button" aria-pressed=[(!one_target).then_some(times > 0)] data-command=[send]
                            data-set=(if one_target { done.clone() } else { self.ticking(&who.id) })
                            data-key=[key] data-key-label={ "Target " (who.name) } {
                            b { (who.name) @if times > 1 { " ×" (times) } }
                            small { (self.about(who, None)) }
                        }
                    }
                }))
                (self.terms())
            }
            @if !one_target {
                button #use .primary type="button" data-command=(aim.using(self.actor, self.usable, &aim.targets)) data-set=(done)
                    disabled[!ready] data-key=[self.fight.key("Enter")] {
                    (verb) " " (self.action.name) @if !aim.targets.is_empty() { " on " (aim.targets.len()) }
                }
            }
        }
    }

    /// A tap adds a target or takes it away. With rays it adds one until all are given out.
    fn ticking(&self, target: &CombatantId) -> Value {
        let has_a_ray = self.resolved().rays.is_some_and(|rays| self.aim.targets.len() < rays.into());
        self.aim.with(|aim| match aim.targets.contains(target) && !has_a_ray {
            true => aim.targets.retain(|id| id != target),
            false => aim.targets.push(target.clone()),
        })
    }

    /// The likely side's buttons, with the other side a tap away.
    fn candidates(&self, ask: &str, button: impl Fn(Combatant, Option<usize>) -> Markup) -> Markup {
        let (aim, resolved) = (self.aim, self.resolved());
        let helps = !self.steps.iter().chain([self.usable]).any(|it| is_hostile(it.definition));
        let (likely, others): (Vec<_>, Vec<_>) =
            self.fight.living().partition(|who| who.is_foe_of(&self.actor) != helps);
        let all: Vec<_> = likely.iter().filter(|who| !who.hidden).map(|who| who.id.clone()).collect();
        let takes_all = !self.is_attack()
            && resolved.bonus.is_none()
            && resolved.targets.or(resolved.rays).is_none()
            && all.len() > 1;
        let everyone = aim.anyone || likely.is_empty();
        let shown = likely.iter().chain(others.iter().filter(|_| everyone));
        html! {
            div.row.whom {
                h4.label.grow { (ask) }
                @if takes_all {
                    button.quiet type="button" data-key=[self.fight.key("0")] data-key-label="Target all"
                        data-set=(aim.with(|aim| aim.targets.clone_from(&all))) { "All " (all.len()) }
                }
                @if !everyone && !others.is_empty() && (!self.is_attack() || aim.more) {
                    button.quiet type="button" data-set=(aim.with(|aim| aim.anyone = true)) {
                        @if helps { "Foes…" } @else { "Friends…" }
                    }
                }
            }
            div.targets role="group" aria-label="Targets" {
                @for (place, who) in (1..).zip(shown) { (button(*who, self.fight.key(place).filter(|place| *place <= 9))) }
            }
        }
    }

    /// What helps to choose a target, of what the viewer knows.
    fn about(&self, who: Combatant, order: Option<&AttackOrder>) -> String {
        let chance = self.fight.state().and_then(|state| match order {
            Some(order) => odds::hit_chance(state, order),
            None => odds::chance_of(state, &self.actor.id, &self.resolved().name, &who.id, self.aim.terms),
        });
        let verb = if order.is_some() || self.resolved().bonus.is_some() { "hit" } else { "lands" };
        // A hero's HP is already in the order, and five of them should fit in a row.
        let health = who
            .health
            .filter(|_| chance.is_none() || who.side != Side::Hero)
            .map(|health| format!("{} HP", health.hp + health.temp_hp));
        let conditions = who.conditions.iter().filter(|_| who.side != Side::Hero).cloned();
        let facts = chance.map(|chance| format!("{verb} {}", whole_percent(chance))).into_iter().chain(health);
        facts
            .chain(conditions)
            .chain((who.state != Life::Up).then(|| who.state.to_string()))
            .chain(who.hidden.then(|| "hidden".into()))
            .collect::<Vec<_>>()
            .join(" · ")
    }

    /// The attacker's abilities that hang on what a map would know, and whether each holds.
    fn facts(&self) -> impl Iterator<Item = (&AbilityView, bool)> {
        let private = self.actor.private;
        let is_in_force =
            |it: &&AbilityView| it.definition().spell.is_none() || private.sustained_slot(it.definition()).is_some();
        let all = private.abilities.iter().filter(|ability| ability.fact_matters_to_attacks).filter(is_in_force);
        let all = all.filter_map(|ability| Some((ability, ability.fact?)));
        all.map(|(ability, remembered)| (ability, self.aim.facts.get(&ability.id).copied().unwrap_or(remembered)))
    }

    /// Advantage and the like, in the terms of whoever would roll in ordinary 5e.
    fn terms(&self) -> Markup {
        let (fight, aim, terms) = (self.fight, self.aim, self.aim.terms);
        let attacks = self.is_attack() || self.resolved().bonus.is_some();
        let rolled = attacks || self.resolved().save.is_some();
        let switch = |label, on, key: Option<_>, flip: &dyn Fn(&mut Aim)| match on || aim.more || key.is_some() {
            true => toggle(label, on, &aim.with(flip), key.and_then(|key| fight.key(key))),
            false => html! {},
        };
        let cover = |label, cover, key| {
            let on = terms.cover == cover;
            switch(label, on, key, &|aim| aim.terms.cover = if on { Cover::None } else { cover })
        };
        let near = !self.resolved().ranged;
        let out_of_turn = !fight.is_in_turn(&self.actor) && self.action.legendary == 0;
        let sustained = self.actor.private.sustained_slot(self.usable.definition).is_some();
        html! {
            div.chips.terms role="group" aria-label="Terms" {
                @if rolled {
                    @if !attacks { small.dim.whose { "They save with" } }
                    (switch("advantage", terms.advantage, Some("v"), &|aim| aim.terms.advantage ^= true))
                    (switch("disadvantage", terms.disadvantage, Some("x"), &|aim| aim.terms.disadvantage ^= true))
                    (cover("half cover", Cover::Half, fight.key("o")))
                    (cover("¾ cover", Cover::ThreeQuarters, None))
                }
                @if self.is_attack() {
                    @for (place, (ability, holds)) in self.facts().enumerate() {
                        @let flip = aim.with(|aim| _ = aim.facts.insert(ability.id.clone(), !holds));
                        (toggle(&ability.name, holds, &flip, fight.key("p").filter(|_| place == 0)))
                    }
                    (switch("long range", terms.long_range, None, &|aim| aim.terms.long_range ^= true))
                    (switch(if near { "beyond 5 ft" } else { "within 5 ft" }, terms.within_5ft.is_some(), None, &|aim| {
                        aim.terms.within_5ft = aim.terms.within_5ft.xor(Some(!near));
                    }))
                } @else if self.action.spell || sustained {
                    (switch("again, with no slot", self.usable.again, sustained.then_some("g"), &|aim| aim.again = Some(!self.usable.again)))
                }
                (switch("as a reaction", aim.reaction, out_of_turn.then_some("t"), &|aim| aim.reaction ^= true))
                @if aim.more && self.is_attack() && self.actor.side == Side::Ally && !self.actor.has_a_player() {
                    @for hero in fight.heroes() {
                        @let on = aim.rolled_by.as_ref() == Some(&hero.id);
                        (toggle(&format!("{} rolls", hero.name), on, &aim.with(|aim| aim.rolled_by = (!on).then(|| hero.id.clone())), None))
                    }
                }
                button.quiet type="button" aria-expanded=(aim.more) data-set=(aim.with(|aim| aim.more ^= true)) {
                    @if aim.more { "less" } @else { "more…" }
                }
            }
        }
    }
}

/// A chance that is not quite nothing or certain never reads as either.
pub fn whole_percent(chance: f64) -> String {
    match chance * 100.0 {
        percent if percent > 0.0 && percent < 0.5 => "<1%".into(),
        percent if (99.5..100.0).contains(&percent) => ">99%".into(),
        percent => format!("{percent:.0}%"),
    }
}
