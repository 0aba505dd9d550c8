//! Buckler's own words for an entry's figures. The built-in monsters have no others.

use buckler_dice::Expr;
use buckler_rules::d20::{Conditions, DamageType};

use crate::words::ordinal;
use crate::{Attack, Damage, Entry, KnownSpell, Monster, Routine, Save, Spellcasting, Until, Usage};

/// `1d12 + 3`.
pub(crate) fn spaced(dice: &Expr) -> String {
    dice.to_string().replace('+', " + ").replace('-', " - ")
}

/// `9 (1d12 + 3)`.
fn amount(dice: &Expr) -> String {
    let spaced = spaced(dice);
    if dice.has_dice() { format!("{} ({spaced})", dice.average().max(0)) } else { spaced }
}

/// `9 (1d12 + 3) slashing damage plus 3 (1d6) fire damage`.
pub(crate) fn damage(parts: &[Damage]) -> String {
    let part = |part: &Damage| {
        let amount = amount(&part.dice);
        if part.kind == DamageType::Untyped {
            format!("{amount} damage")
        } else {
            format!("{amount} {} damage", part.kind)
        }
    };
    parts.iter().map(part).collect::<Vec<_>>().join(" plus ")
}

/// What an attack is, up to its bonus.
pub(super) fn lead(attack: &Attack) -> String {
    let way = match (attack.melee, attack.ranged) {
        (true, true) => "Melee or Ranged",
        (false, true) => "Ranged",
        _ => "Melee",
    };
    format!("{way} {}Attack: ", if attack.spell { "Spell " } else { "" })
}

/// How far an attack goes, from the comma after its bonus to the stop.
pub(crate) fn distance(attack: &Attack) -> String {
    let range = attack.range.map(|range| {
        format!("range {}{} ft.", range.normal, range.long.map_or(String::new(), |long| format!("/{long}")))
    });
    let distances: Vec<_> = attack.reach.map(|reach| format!("reach {reach} ft.")).into_iter().chain(range).collect();
    if distances.is_empty() { ".".to_owned() } else { format!(", {}", distances.join(" or ")) }
}

/// An attack's first sentence.
pub(crate) fn aim(attack: &Attack) -> String {
    format!("{}{:+} to hit{}", lead(attack), attack.bonus, distance(attack))
}

/// The damage of a hit, with its alternatives.
pub(crate) fn dealt(attack: &Attack) -> String {
    let alternatives = attack
        .alternatives
        .iter()
        .map(|other| format!(", or {} {}", damage(&other.damage), other.when).trim_end().to_owned());
    [damage(&attack.damage)].into_iter().chain(alternatives).collect()
}

/// What a hit does, after a space. Empty if nothing is known.
pub(super) fn hit(attack: &Attack) -> String {
    let escape = attack
        .escape_dc
        .filter(|_| !attack.conditions.is_empty())
        .map_or(String::new(), |dc| format!(" (escape DC {dc})"));
    let effect = outcome(dealt(attack), attack.conditions, attack.until) + &escape;
    let critical = attack.crit_on.map_or(String::new(), |face| format!(" It scores a critical hit on {face}-20."));
    if effect.is_empty() { critical } else { format!(" Hit: {effect}.{critical}") }
}

pub(crate) fn attack(attack: &Attack) -> String {
    aim(attack) + &hit(attack)
}

fn outcome(damage: String, conditions: Conditions, until: Option<Until>) -> String {
    let until = until.map_or(String::new(), |until| format!(" {until}"));
    let names: Vec<_> = conditions.iter().map(|condition| condition.name()).collect();
    match (damage.is_empty(), names.join(" and ")) {
        (_, names) if names.is_empty() => damage,
        (true, names) => format!("the target is {names}{until}"),
        (false, names) => format!("{damage}, and the target is {names}{until}"),
    }
}

pub(crate) fn save(save: &Save) -> String {
    let area = save.area.map_or(String::new(), |area| format!(", {area}"));
    let mut text = format!("{} save, DC {}{area}.", save.ability.title(), save.dc);
    let failure = outcome(damage(&save.damage), save.conditions, save.until);
    if !failure.is_empty() {
        text += &format!(" Failure: {failure}.");
    }
    if save.half {
        text += " Success: half damage.";
    }
    if save.repeats {
        text += " The target repeats the save at the end of each of its turns.";
    }
    text
}

pub(crate) fn routines(routines: &[Routine]) -> String {
    let routine = |routine: &Routine| {
        let steps = routine
            .iter()
            .map(|step| if step.count == 1 { step.action.clone() } else { format!("{} ×{}", step.action, step.count) });
        steps.collect::<Vec<_>>().join(" + ")
    };
    routines.iter().map(routine).collect::<Vec<_>>().join("; or ") + "."
}

/// The lists of an entry's spells, each after a newline.
pub(crate) fn spells(casting: &Spellcasting, usage: Option<Usage>) -> String {
    let label = |spell: &KnownSpell| match (spell.slot, spell.level, spell.per_day) {
        (true, Some(level), _) => {
            let slots = usize::from(level).checked_sub(1).and_then(|index| casting.slots.get(index));
            format!(
                "{} level{}",
                ordinal(level),
                slots.map_or(String::new(), |slots| format!(" ({slots} slot{})", if *slots == 1 { "" } else { "s" }))
            )
        }
        (_, _, Some(uses)) => format!("{uses}/day each"),
        (_, Some(0), _) => "Cantrips".to_owned(),
        _ => "At will".to_owned(),
    };
    let name = |spell: &KnownSpell| match spell.level {
        Some(level @ 1..) if !spell.slot => format!("{} (level {level})", spell.name),
        _ => spell.name.clone(),
    };
    let names = |spells: &[KnownSpell]| spells.iter().map(name).collect::<Vec<_>>();
    // Uses that the entry has are for all of its spells together.
    let is_shared = usage.is_some() && casting.spells.iter().all(|spell| !spell.slot);
    if is_shared || casting.spells.len() <= 2 && casting.spells.iter().all(|spell| label(spell) == "At will") {
        return if casting.spells.is_empty() {
            String::new()
        } else {
            format!(" Casts {}.", names(&casting.spells).join(" or "))
        };
    }
    casting
        .spells
        .chunk_by(|a, b| label(a) == label(b))
        .map(|list| format!("\n{}: {}", label(&list[0]), names(list).join(", ")))
        .collect()
}

/// Everything of an entry but its attack and its spells.
pub(super) fn effects(entry: &Entry, monster: &Monster) -> Vec<String> {
    let options = monster.entries.iter().take(256).filter(|other| other.option_of.as_ref() == Some(&entry.name));
    let options: Vec<_> = options.map(|option| option.name.as_str()).collect();
    let sentences = [
        entry.save.as_ref().map(save),
        entry.healing.as_ref().map(|dice| format!("The target regains {} hit points.", amount(dice))),
        (!entry.routines.is_empty()).then(|| routines(&entry.routines)),
        (!options.is_empty()).then(|| format!("Either {}.", options.join(" or "))),
    ];
    let figures = [
        entry.ac_bonus.map(|bonus| format!("{bonus:+} AC against one attack.")),
        entry.regeneration.map(|hp| format!("Up to {hp} hit points come back each turn.")),
    ];
    let remarks = crate::abilities::remarks(entry, monster);
    let rest = if remarks.is_empty() { figures.into_iter().flatten().collect() } else { remarks };
    sentences.into_iter().flatten().chain(rest).collect()
}
