//! Dealing damage with no Clash or Let Fly: when one of a player's own moves says so, or the GM does.

use buckler_dice::Expr;
use maud::{Markup, html};

use super::moves::{self, Choices, DRAFT};
use super::scene::{Scene, chip, switch};
use crate::games::stonetop::command::AttackEntry;
use crate::games::stonetop::{CombatantView, Command};

const EXTRA_DICE: [u8; 2] = [4, 6];

pub fn form(scene: &Scene, who: &CombatantView, choices: &Choices) -> Markup {
    let foes: Vec<_> = scene.foes().map(|foe| foe.id.clone()).collect();
    let weapon = who.attacks.iter().find(|attack| Some(attack.to_string()) == choices.action).or(who.attacks.first());
    let (Some(foe), Some(weapon)) = (choices.foe(&foes), weapon) else {
        return html! { p.empty { "There is no foe in sight." } };
    };
    let extra_die = choices.extra_die.filter(|sides| EXTRA_DICE.contains(sides));
    let mut attack = weapon.clone();
    if let Some(sides) = extra_die {
        attack.damage = attack.damage.plus(&Expr::dice(1, sides.into()));
    }
    let entry = AttackEntry {
        attacker: Some(who.public.id.clone()),
        target: Some(foe.clone()),
        action: Some(weapon.to_string().as_str().into()),
        damage: extra_die.map(|_| attack.to_string().as_str().into()),
        advantage: choices.advantage,
        disadvantage: choices.disadvantage,
        ..AttackEntry::default()
    };
    html! {
        (moves::targets(scene, &foes, choices))
        (moves::weapons(who, choices.action.as_deref()))
        div.row.wrap {
            (switch("Advantage", "move.advantage", choices.advantage))
            (switch("Disadvantage", "move.disadvantage", choices.disadvantage))
            @for sides in EXTRA_DICE {
                @let is_on = extra_die == Some(sides);
                (chip(&format!("+d{sides}"), "move.extra_die", (!is_on).then_some(sides), is_on))
            }
        }
        @if who.public.readiness > 0 { p.dim { "This is going on the offensive, and loses " (who.public.readiness) " Readiness." } }
        button.primary data-command=(Command::Attack { attacks: [entry].into_iter().collect() }) data-clear=(DRAFT) { "Deal " (attack) }
    }
}
