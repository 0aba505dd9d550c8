//! The one reader of rules text. Every format's entries pass through it.

pub(crate) mod attack;
pub(crate) mod conditions;
pub(crate) mod damage;
pub(crate) mod routine;
pub(crate) mod save;
pub(crate) mod spells;
pub(crate) mod traits;
mod usage;

use buckler_rules::d20::Edge;

use crate::{D20Test, Doubt, Entry, Section};

/// Rules come early in an entry. Reading no further keeps the time for a huge one in proportion.
const MOST_READ: usize = 8 * 1024;

/// The part of some text that rules are looked for in, in lower case.
pub(crate) fn lowered(text: &str) -> String {
    text[..text.floor_char_boundary(MOST_READ)].to_ascii_lowercase()
}

/// Fills in an entry from its name and text, and tells what looked like a rule and was not understood.
pub(crate) fn read(entry: &mut Entry) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    if entry.section == Section::Note {
        return doubts;
    }
    usage::take(entry);
    let is_legendary = matches!(entry.section, Section::Legendary | Section::Mythic) && !entry.name.is_empty();
    entry.cost = if is_legendary { entry.cost.max(1) } else { entry.cost };

    // An inherited entry has figures and no text.
    if entry.text.is_empty() {
        return doubts;
    }

    let (text, whole) = (&entry.text, lowered(&entry.text));
    entry.spellcasting = spells::read(entry, &whole, &mut doubts);
    doubts.extend(damage::belies_average(&whole).then_some(Doubt::Average));
    let aside = save::clauses(&whole).next().and_then(|clause| save::set_aside(&whole, &clause));
    doubts.extend(aside.map(|_| Doubt::FurtherSave));
    let lower = &whole[..aside.unwrap_or(whole.len())];
    let bonus = attack::first_bonus(lower).filter(|_| !entry.is_multiattack() || attack::is_announced(lower));
    let clause =
        save::clauses(lower).find(|clause| bonus.as_ref().is_none_or(|bonus| clause.span.start >= bonus.span.end));

    match &bonus {
        Some(bonus) => {
            let save_at = clause.as_ref().map(|clause| clause.span.start);
            let attack = attack::read(text, lower, bonus, save_at, &mut doubts);
            // A lone "+2 to hit" may as well be a modifier.
            let does_nothing = attack.damage.is_empty()
                && attack.conditions.is_empty()
                && attack.reach.is_none()
                && attack.range.is_none();
            if bonus.kind == attack::Kind::Bare && does_nothing && clause.is_none() && entry.section == Section::Trait {
                doubts.push(Doubt::Attack);
            } else {
                entry.attack = Some(attack);
            }
        }
        None if attack::is_announced(lower) => doubts.push(Doubt::Attack),
        None => {}
    }
    match &clause {
        Some(clause) => entry.save = Some(save::read(text, lower, clause, bonus.is_some(), &mut doubts)),
        None if save::is_announced(lower) && traits::feature(entry, lower).is_none() => doubts.push(Doubt::Save),
        None => {}
    }
    // "Knocked prone (DC 12 Str save negates)" names its condition before the save.
    if let (Some(attack), Some(save)) = (&mut entry.attack, &entry.save) {
        attack.conditions = save.conditions.iter().fold(attack.conditions, |left, saved| left.without(saved));
        attack.until = attack.until.filter(|_| !attack.conditions.is_empty());
    }
    if entry.attack.is_none() && entry.save.is_none() {
        entry.edges = traits::edges(lower);
        entry.ac_bonus = traits::ac_bonus(lower);
        entry.healing = traits::healing(lower).filter(|_| entry.section != Section::Trait);
        entry.regeneration = traits::regeneration(lower);
    } else if lower.contains("(with advantage") {
        entry.edges = vec![(D20Test::Attack, Edge::Advantage)];
    }
    doubts.extend(lost_damage(entry, lower).filter(|_| doubts.is_empty()));
    doubts.dedup();
    doubts
}

/// The doubt about an action whose text deals dice, none of which were read.
fn lost_damage(entry: &Entry, lower: &str) -> Option<Doubt> {
    let on_hit = entry.attack.as_ref().map(|attack| &attack.damage);
    let on_failure = entry.save.as_ref().map(|save| &save.damage);
    let rolls = on_hit.is_some() || on_failure.is_some();
    let has_damage = on_hit.into_iter().chain(on_failure).any(|damage| !damage.is_empty());
    let is_lost = !has_damage && entry.section != Section::Trait && damage::deals_dice(lower);
    is_lost.then_some(if rolls { Doubt::Damage } else { Doubt::Unrolled })
}
