//! Making a move, or a spend that needs more than a tap. The GM and the phones share the dialog, drafted under `act`.

use buckler_rules::stonetop::{Defender, Edge, Effect, Move, Spend, Stat, Tier};
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::{Value, json};

use super::board::{Board, chip, chips, damage, gist, signed, switch};
use super::pad::Pad;
use crate::games::stonetop::{Asks, Full, Life, Offer, PromptView, Side};
use crate::table::{CombatantId, PromptId};
use crate::web::pages::parts;

const DONE: &str = "act pad";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Act {
    hero: Option<CombatantId>,
    /// With neither this nor `option`, it is Defend.
    r#move: Option<Move>,
    option: Option<Spend>,
    prompt: Option<PromptId>,
    reactive: bool,
    ward: Option<String>,
    place: Option<String>,
    target: Option<CombatantId>,
    action: Option<String>,
    stat: Option<Stat>,
    defensive: Option<bool>,
    advantage: bool,
    disadvantage: bool,
    fitting_tag: bool,
    note: Option<String>,
    ambush: Option<String>,
}

/// The value of a `data-set` that opens the dialog.
pub fn opener(hero: &CombatantId, mut act: Value) -> Value {
    act["hero"] = json!(hero);
    json!({ "act": act, "pad": null, "moves": null })
}

/// The moves that someone can make, and what their Readiness buys with no attack in the air.
pub fn moves(who: &Full) -> Markup {
    let id = &who.figure.id;
    let open = |kind: Move| opener(id, json!({ "move": kind }));
    html! {
        @if who.figure.state == Life::Dying && who.figure.side == Side::Hero {
            button.primary data-set=(open(Move::DeathsDoor)) { "Roll Death’s Door" }
        } @else if who.figure.state == Life::Up {
            div.moves {
                @for offer in who.offers.iter().filter(|offer| offer.cost.is_some()) {
                    button data-set=(opener(id, json!({ "option": offer.option }))) { (offer.option.label()) }
                }
                @if who.figure.readiness > 0 {
                    button data-command=(json!({ "type": "stand_down", "hero": id })) { "Stand down" }
                }
                @for kind in [Move::Clash, Move::LetFly, Move::DefyDanger, Move::Aid] {
                    button data-set=(open(kind)) { (kind.title()) }
                }
            }
            button.primary data-set=(opener(id, json!({}))) { "Defend" }
        }
    }
}

pub fn dialog(board: &Board, prompts: &[PromptView]) -> Markup {
    let drawn = board.draft.get::<Act>("act").and_then(|act| {
        let who = board.own(act.hero.as_ref()?)?;
        let (title, body) = match (act.r#move, act.option) {
            (Some(Move::Aid), _) => ("Aid", aid(board, who)),
            (Some(kind), _) => (kind.title(), other_move(board, who, kind, &act)),
            (None, Some(option)) => {
                (option.label(), spend(board, who, offer(who, option, &act, prompts)?, &act, prompts))
            }
            (None, None) => (if act.reactive { "Leap in" } else { "Defend" }, defend(board, who, &act)),
        };
        let title = if board.you.is_some() { title.to_owned() } else { format!("{}: {title}", who.figure.name) };
        Some(parts::drafted_dialog("act", &title, html! { div.stack.act { (body) } }))
    });
    drawn.unwrap_or_default()
}

/// What someone adds to a roll, and whether a debility hinders it.
fn terms(who: &Full, stat: Option<Stat>, act: &Act) -> (i32, bool) {
    let modifier = match who.figure.side {
        Side::Hero => stat.and_then(|stat| who.stats.get(&stat).copied()).unwrap_or(0),
        _ if act.fitting_tag => who.with_fitting_tag,
        _ => 0,
    };
    (modifier, stat.is_some_and(|stat| who.hindered.contains(stat)))
}

/// The edge, the keypad and the app's button: the foot of every move.
fn roll(board: &Board, who: &Full, act: &Act, (modifier, edge): (i32, Edge), mut command: Value) -> Markup {
    for (key, is_on) in
        [("advantage", act.advantage), ("disadvantage", act.disadvantage), ("fitting_tag", act.fitting_tag)]
    {
        command[key] = is_on.into();
    }
    let dice: &[u32] = if edge == Edge::None { &[6, 6] } else { &[6, 6, 6] };
    let pad = Pad { id: "act", dice, command, clears: DONE };
    html! {
        div.row.wrap {
            (switch("Advantage", "act.advantage", act.advantage))
            (switch("Disadvantage", "act.disadvantage", act.disadvantage))
            @if who.figure.side == Side::Ally { (switch("A tag fits", "act.fitting_tag", act.fitting_tag)) }
        }
        p {
            b { @match edge { Edge::None => "2d6", Edge::Advantage => "Best two of 3d6", Edge::Disadvantage => "Worst two of 3d6" } }
            b { " " (signed(modifier)) }
            @if who.aided { span.dim { " · aided" } }
        }
        (pad.keys(board.draft))
        (pad.app_button("Roll for me"))
    }
}

fn defend(board: &Board, who: &Full, act: &Act) -> Markup {
    let id = &who.figure.id;
    let (modifier, is_miserable) = terms(who, Some(Stat::Con), act);
    let defender = Defender::new(modifier).with_shield(who.shield).with_features(who.defends_with);
    let edge = defender.roll(act.advantage || who.aided, act.disadvantage || is_miserable).edge;
    let ward = act.place.as_ref().or(act.ward.as_ref());
    let command = json!({ "type": "defend", "hero": id, "ward": ward, "reactive": act.reactive });
    let holds = Tier::ALL.iter().rev().map(|tier| (tier.range(), defender.readiness(*tier)));
    html! {
        @if !act.reactive {
            (chips("Whom or what?", html! {
                @for friend in &board.friends {
                    @let ward_id = friend.figure.id.as_str();
                    button type="button" aria-pressed=(ward.is_some_and(|ward| ward == ward_id)) data-set=(json!({ "act.ward": ward_id, "act.place": null })) {
                        @if friend.figure.id == *id && board.you.is_some() { "Myself" } @else { (friend.figure.name) }
                    }
                }
                input.grow.roomier data-draft="act.place" value=[&act.place] maxlength="80" aria-label="A place or a thing" placeholder="A place or a thing";
            }))
        }
        @if act.reactive && who.sure_leap {
            p { "The first leap of a fight counts as a 10+." }
            button.primary data-command=(command) data-clear=(DONE) { "Leap" }
        } @else {
            p.dim.small { @for (range, held) in holds { (range) " holds " (held) ". " } @if is_miserable { "Miserable: disadvantage." } }
            (roll(board, who, act, (modifier, edge), command))
        }
    }
}

fn other_move(board: &Board, who: &Full, kind: Move, act: &Act) -> Markup {
    let stat = if kind == Move::DefyDanger { act.stat } else { kind.stat() };
    let (modifier, is_hindered) = terms(who, stat, act);
    let edge = Edge::new(act.advantage || who.aided, act.disadvantage || is_hindered);
    let foes: Vec<_> = board.foes().map(|foe| foe.id.clone()).collect();
    let foe = chosen(act, &foes).filter(|_| kind.is_attack());
    let asks_ground = kind.is_attack() && who.figure.readiness > 0;
    let asks_stat = kind == Move::DefyDanger && who.figure.side == Side::Hero;
    // A bow is for Let Fly, if there is one.
    let is_ranged = |tags: &[String]| tags.iter().any(|tag| ["near", "far", "thrown"].contains(&tag.as_str()));
    let fitting = who.attacks.iter().find(|attack| is_ranged(&attack.tags) == (kind == Move::LetFly));
    let action = act.action.clone().or(fitting.map(ToString::to_string));
    let command = json!({
        "type": "move", "hero": who.figure.id, "move": kind, "target": foe, "stat": stat, "action": action,
        "defensive": act.defensive, "prompt": act.prompt,
    });
    html! {
        @if kind.is_attack() { (targets(board, &foes, foe)) (weapons(who, action.as_deref())) }
        @if asks_stat {
            (chips("With which stat?", html! {
                @for &each in Stat::ALL {
                    @let label = format!("{} {}", each.name().to_uppercase(), signed(terms(who, Some(each), act).0));
                    (chip(&label, "act.stat", each, stat == Some(each)))
                }
            }))
        }
        @if asks_ground {
            @let in_wall = Defender::default().with_features(who.defends_with).has_formation();
            div.moves role="group" aria-label="What becomes of the Readiness?" {
                @for (defensive, label, fate) in [(true, if in_wall { "In formation" } else { "Holding ground" }, "keeps"), (false, "On the offensive", "loses")] {
                    button.choice type="button" aria-pressed=(act.defensive == Some(defensive)) data-set=(json!({ "act.defensive": defensive })) {
                        (label) small { (fate) " " (who.figure.readiness) " Readiness" }
                    }
                }
            }
        }
        @if let Some(stat) = stat.filter(|_| is_hindered) { p.dim.small { "Disadvantage for being " (stat.debility()) "." } }
        @if !(asks_ground && act.defensive.is_none() || asks_stat && stat.is_none()) {
            (roll(board, who, act, (modifier, edge), command))
        }
    }
}

fn chosen<'a>(act: &Act, among: &'a [CombatantId]) -> Option<&'a CombatantId> {
    among.iter().find(|id| act.target.as_ref() == Some(id)).or(among.first())
}

fn targets(board: &Board, foes: &[CombatantId], chosen: Option<&CombatantId>) -> Markup {
    let each = html! { @for foe in foes { (chip(board.name(foe), "act.target", foe, Some(foe) == chosen)) } };
    html! { @if !foes.is_empty() { (chips("Which foe?", each)) } }
}

fn weapons(who: &Full, chosen: Option<&str>) -> Markup {
    let each = html! {
        @for (place, attack) in who.attacks.iter().enumerate() {
            @let line = attack.to_string();
            (chip(&line, "act.action", &line, chosen.map_or(place == 0, |chosen| chosen == line)))
        }
    };
    html! { @if who.attacks.len() > 1 { (chips("With what?", each)) } }
}

fn aid(board: &Board, who: &Full) -> Markup {
    let others = board.friends.iter().filter(|friend| friend.figure.id != who.figure.id);
    html! {
        p.dim { "No roll. If the GM agrees, their next move has advantage." }
        @for friend in others {
            @let command = json!({ "type": "move", "hero": who.figure.id, "move": "aid", "target": friend.figure.id });
            button data-command=(command) data-clear=(DONE) { "Aid " (friend.figure.name) }
        }
    }
}

fn offer<'a>(who: &'a Full, option: Spend, act: &Act, prompts: &'a [PromptView]) -> Option<&'a Offer> {
    let offers = match &act.prompt {
        Some(id) => &prompts.iter().find(|prompt| prompt.id == *id)?.incoming()?.offers,
        None => &who.offers,
    };
    offers.iter().find(|offer| offer.hero == who.figure.id && offer.option == option && offer.cost.is_some())
}

fn spend(board: &Board, who: &Full, offer: &Offer, act: &Act, prompts: &[PromptView]) -> Markup {
    let effects = offer.option.effects();
    let attack = prompts.iter().find(|prompt| Some(&prompt.id) == act.prompt.as_ref()).map(|prompt| &prompt.asks);
    let foes = match attack {
        _ if !effects.iter().any(Effect::needs_foe) => Vec::new(),
        Some(Asks::Incoming(attack)) => attack.attackers.clone(),
        _ => board.foes().map(|foe| foe.id.clone()).collect(),
    };
    let foe = chosen(act, &foes);
    let weapon = who.attacks.iter().position(|attack| Some(attack.to_string()) == act.action).unwrap_or(0);
    let strike = offer.strikes.get(weapon);
    let has_ambush = strike.is_some_and(|strike| strike.without_ambush.is_some());
    let command = json!({
        "type": "spend", "hero": who.figure.id, "option": offer.option, "prompt": act.prompt, "target": foe,
        "action": act.action, "note": act.note.as_deref().unwrap_or(""), "ambush": act.ambush.as_deref().unwrap_or(""),
    });
    let said = |path, value: &Option<String>| html! { input data-draft=(path) value=[value] maxlength="300" autocomplete="off"; };
    html! {
        @for effect in effects.iter().filter(|effect| !gist(*effect).is_empty()) { p.dim { (gist(effect)) } }
        (targets(board, &foes, foe))
        @if let Some(strike) = strike {
            @let dice = strike.without_ambush.as_ref().filter(|_| act.ambush.is_some()).unwrap_or(&strike.damage);
            @let pad = Pad { id: "strike", dice: &dice.dice, command, clears: DONE };
            (weapons(who, act.action.as_deref()))
            p { b { (damage(dice)) } span.dim { ". The attack still lands." } }
            (pad.keys(board.draft))
            (pad.app_button("Roll for me"))
        } @else {
            button.primary data-command=(command) data-clear=(DONE) { "Spend 1 Readiness" }
        }
        (parts::field("What does it look like? (optional)", said("act.note", &act.note)))
        @if has_ambush { (parts::field("Another Ambush option, in the place of +1d4", said("act.ambush", &act.ambush))) }
    }
}
