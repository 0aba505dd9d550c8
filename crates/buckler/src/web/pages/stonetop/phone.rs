//! A player's phone.

use maud::{Markup, html};
use serde_json::json;

use super::scene::{Scene, bar, pips, stance};
use super::{figures, incoming, move_editor, moves, sheet};
use crate::games::stonetop::{Asks, CombatantView, Command, Incoming, PromptView, Side, Stonetop};
use crate::table::{CombatantId, PromptId, SeatView};
use crate::web::pages::{Phone, history, parts};

pub fn draw(view: &SeatView<Stonetop>, phone: &Phone) -> Markup {
    let scene = Scene::of_seat(&view.table, phone.draft);
    let chosen = phone.draft.get::<CombatantId>("as").and_then(|id| scene.own(&id));
    let Some(who) = chosen.or(scene.own.first().copied()) else {
        return html! { main.phone { div.row { h1.grow { "Your hero has left the table" } (phone.menu(html! {})) } } };
    };
    let scene = Scene { you: Some(&who.public.id), ..scene };
    let prompts = &view.table.prompts;
    let items = html! {
        button data-command=(json!({ "type": "undo", "revision": view.revision })) disabled[!view.can_undo] { "Undo my last tap" }
        button data-open="so-far" { "The scene so far…" }
    };
    let attacks: Vec<_> = prompts.iter().filter_map(|prompt| Some((&prompt.id, prompt.incoming()?))).collect();
    let asked = prompts.iter().find(|prompt| prompt.incoming().is_none());
    let shows_sheet = phone.draft.get("sheet") == Some(true);
    html! {
        main.phone.under-attack[!attacks.is_empty() && !shows_sheet] {
            (header(&scene, who, shows_sheet, phone.menu(items)))
            @if shows_sheet {
                @if let Some(prompt) = asked.or(prompts.iter().min_by_key(|prompt| prompt.r#for.as_ref() != Some(&who.public.id))) {
                    @let (title, line) = incoming::question(&scene, prompt);
                    button.primary.choice.waiting data-clear="sheet" data-announce { (title) " ›" small { (line) } }
                }
                (sheet::draw(&scene, who))
            } @else if attacks.is_empty() || asked.is_some() {
                @if who.public.readiness > 0 { div.card.row.stance { div.grow { div { (stance(who)) } small.dim { "Readiness " (who.public.readiness) } } (pips(who.public.readiness)) } }
                (history::latest(&view.log))
                @if asked.is_none() { (company(&scene, Some(who))) }
                div.thumb { @if let Some(prompt) = asked { (question(&scene, prompt)) } @else { (moves::buttons(who)) } }
            } @else {
                // There is no room for older news, and the attack's card tells of each spend.
                @if attacks.iter().all(|(_, attack)| attack.spends.is_empty()) { (history::latest(&view.log[..view.log.len().min(1)])) }
                div.thumb { (in_the_air(&scene, who, &attacks)) }
            }
        }
        @if scene.draft.get::<PromptId>("other_moves").is_some_and(|beside| attacks.iter().any(|(id, _)| **id == beside)) {
            (parts::drafted_dialog("other_moves", "Another move", html! { div.stack { (moves::buttons(who)) } }))
        }
        (moves::dialog(&scene, prompts))
        (figures::edit_dialog(&scene, &scene.own, false))
        (figures::recruit_dialog(&scene))
        (move_editor::dialog(&scene))
        (parts::dialog("so-far", "The scene so far", html! { (company(&scene, None)) (history::seen(&view.log)) }))
    }
}

fn header(scene: &Scene, who: &CombatantView, shows_sheet: bool, menu: Markup) -> Markup {
    html! {
        div.stack.tight {
            div.row {
                h1.grow { (who.public.name) }
                b { (who.hp) "/" (who.max_hp) span.unseen { " HP" } }
                button aria-pressed=(shows_sheet) data-set=(json!({ "sheet": !shows_sheet })) { "Sheet" }
                (menu)
            }
            (bar(who))
        }
        @if scene.own.len() > 1 {
            div.row.play-as role="group" aria-label="Play as" {
                @for other in &scene.own {
                    button aria-pressed=(other.public.id == who.public.id) data-set=(json!({ "as": other.public.id })) {
                        (other.public.name) @if other.public.readiness > 0 { (pips(other.public.readiness)) }
                    }
                }
            }
        }
        div.row.wrap.marks {
            span.tag { "Armor " (who.armor) }
            @if who.xp > 0 { span.tag { (who.xp) " XP" } }
            @if who.presence > 0 { span.tag { (who.presence) " Presence" } }
            @if who.aided { span.tag.good { "aided" } }
            (scene.tags(&who.public))
        }
    }
}

/// Everyone in the scene, but for the one whose figures are at the top.
fn company(scene: &Scene, but: Option<&CombatantView>) -> Markup {
    html! {
        ul.plain.stack.tight.company tabindex="0" aria-label="In the scene" {
            @for who in scene.combatants.iter().filter(|who| but.is_none_or(|but| but.public.id != who.id)) {
                li.row.wrap {
                    span.hero[who.side != Side::Monster] { (who.name) } (scene.tags(who)) span.grow {}
                    @if who.readiness > 0 { (pips(who.readiness)) }
                    @if let Some(friend) = scene.friends.iter().find(|friend| friend.public.id == who.id) { (friend.hp) "/" (friend.max_hp) }
                }
            }
        }
    }
}

fn question(scene: &Scene, prompt: &PromptView) -> Markup {
    let (title, line) = incoming::question(scene, prompt);
    html! {
        div data-announce { h2 { (title) } p.dim { (line) } }
        @if let Asks::Damage { damage, .. } = &prompt.asks { (incoming::damage_keypad(&prompt.id, &damage.dice).with_app_button()) }
        (incoming::choices(prompt))
    }
}

/// Whether the attack is waiting for anyone whom this phone runs, or they can still answer it.
fn has_a_say(scene: &Scene, attack: &Incoming) -> bool {
    let mut undecided = scene.own.iter().map(|who| &who.public.id).filter(|id| !attack.passed.contains(id));
    undecided.any(|id| attack.outlook.on.as_ref() == Some(id) || attack.offers.iter().any(|offer| offer.hero == *id))
}

fn in_the_air(scene: &Scene, who: &CombatantView, attacks: &[(&PromptId, &Incoming)]) -> Markup {
    let is_mine = |attack: &Incoming| attack.outlook.on.as_ref().is_some_and(|on| scene.own(on).is_some());
    let facing = scene.draft.get::<PromptId>("facing");
    let rank = |(id, attack): (&PromptId, &Incoming)| (facing.as_ref() != Some(id), !has_a_say(scene, attack));
    let place = (0..attacks.len()).min_by_key(|place| rank(attacks[*place])).unwrap_or(0);
    let ((id, attack), hero) = (attacks[place], &who.public.id);
    let keypad = attack.damage.as_ref().filter(|_| attack.can_roll).map(|dice| incoming::damage_keypad(id, &dice.dice));
    let has_offers = |who: &&&CombatantView| attack.offers.iter().any(|offer| offer.hero == who.public.id);
    let defenders: Vec<_> = scene.own.iter().filter(has_offers).collect();
    html! {
        div id={ "attack-" (id) } {
            div.row.attack-heading {
                span.label.grow { "Incoming" @if attacks.len() > 1 { " · " (place + 1) " of " (attacks.len()) } }
                @if attacks.len() > 1 { button.quiet data-set=(json!({ "facing": attacks[(place + 1) % attacks.len()].0 })) { "Next ›" } }
                button.quiet data-set=(json!({ "other_moves": id })) { "Moves…" }
            }
            div data-announce { h2 { (attack.title) } p.dim.small { (incoming::particulars(attack)) } }
            p.sum data-announce { (scene.sum(&attack.outlook, true)) }
            @for spent in attack.spends.iter().filter(|spent| scene.own(&spent.hero).is_none()) {
                p.small.gold { "✓ " (scene.name(&spent.hero)) ": " (spent.label) }
            }
        }
        @for defender in &defenders {
            @let defender = &defender.public;
            p.small.row { @if defender.id != *hero { b { (defender.name) } } span.dim { "Readiness " (defender.readiness) } (pips(defender.readiness)) }
            div.options.paired { (incoming::options(scene, id, attack, &defender.id, true)) }
            (incoming::narration(id, attack, &defender.id))
        }
        @for leaper in incoming::leapers(scene, attack) {
            button.choice data-set=(incoming::leap(leaper, id)) {
                @if leaper.public.id == *hero { "Leap in" } @else { (leaper.public.name) " leaps in" }
                small { "Roll Defend for " (attack.target_name) "." }
            }
        }
        @if is_mine(attack) { div.options.paired.own-defense { (incoming::own_defense(scene, id, attack)) } }
        @if let Some(keypad) = &keypad { (keypad.keys()) }
        div.row.last-row {
            @if let Some(keypad) = &keypad { button.tall data-command=(keypad.command) { "Roll it for me" } }
            @if has_a_say(scene, attack) {
                button.primary.grow.tall data-command=(Command::Resolve { prompt: id.clone() }) data-clear="facing" { "Let it land" }
            } @else {
                p.dim.center.grow { "Waiting for " (awaited(scene, attack)) "…" }
            }
        }
    }
}

fn awaited(scene: &Scene, attack: &Incoming) -> String {
    let others: Vec<_> = attack.waiting_for.iter().filter(|id| scene.own(id).is_none()).cloned().collect();
    let lacks_dice = attack.damage.is_some() && attack.rolled.is_none() && !attack.passed.is_empty();
    match attack.drawn_by {
        None if !others.is_empty() => scene.names(&others),
        None if lacks_dice => format!("{}’s dice", attack.outlook.name),
        _ => "the GM".to_owned(),
    }
}
