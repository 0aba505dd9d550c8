//! The bounds on actions and buffs that people type.

use buckler_fifth::language::{Definition, Until};

use crate::games::fifth::limits::{self, BONUS, MOST_IN_A_LIST, STATIC_VALUE};
use crate::games::fifth::{Action, Buff, SaveEffect};
use crate::table::Refusal;

/// The same action with its name tidied, if every figure is within bounds.
pub fn checked_action(mut action: Action) -> Result<Action, Refusal> {
    action.name = limits::name("name", if action.name.trim().is_empty() { "Attack" } else { &action.name })?;
    limits::maybe("bonus", action.bonus, BONUS)?;
    limits::maybe("crit_on", action.crit_on, 2..=20)?;
    limits::maybe("rays", action.rays, 1..=50)?;
    limits::maybe("rounds", action.rounds, 1..=1_000_000)?;
    for until in [action.until, action.save.as_ref().and_then(|save| save.until)] {
        if let Some(Until::Rounds(rounds)) = until {
            limits::within("rounds", rounds, 1..=1_000_000)?;
        }
    }
    action.buff.iter().try_for_each(check_buff)?;
    limits::maybe("slot", action.slot, 1..=9)?;
    limits::maybe("recharge", action.recharge, 1..=6)?;
    limits::maybe("dc", action.save.as_ref().and_then(|save| save.dc), STATIC_VALUE)?;
    limits::at_most("steps in routines", action.routines.iter().map(Vec::len).sum(), 5 * MOST_IN_A_LIST)?;
    let on_a_save = action.save.iter().flat_map(|save| &save.damage);
    action.damage.iter().chain(&action.crit_damage).chain(on_a_save).try_for_each(limits::damage_types)?;
    // Without an attack roll, damage beside a save can only be the save's.
    if let (None, Some(save @ SaveEffect { damage: None, .. })) = (action.bonus, &mut action.save) {
        save.damage = action.damage.take();
    }
    // Its name has been checked as a sheet's are, which may be all punctuation.
    Definition { name: "Action".into(), ..action.definition() }
        .check()
        .map_err(|fault| Refusal::invalid(format!("{}: {fault}", action.name)))?;
    Ok(action)
}

pub fn check_buff(buff: &Buff) -> Result<(), Refusal> {
    for (key, bonus) in [("ac", buff.ac), ("saves", buff.saves), ("attacks", buff.attacks)] {
        limits::within(key, bonus, BONUS)?;
    }
    limits::maybe("die", buff.die, 2..=100)?;
    limits::at_most("resistances", buff.resistances.len(), MOST_IN_A_LIST)
}
