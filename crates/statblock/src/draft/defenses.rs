//! Resistances and immunities, and the header's lines that are only shown.

use buckler_rules::d20::{Affinity, DamageType, Unless};

use super::{Draft, Field};
use crate::prose::conditions;
use crate::{Doubt, Monster};

pub(super) fn read(draft: &mut Draft, monster: &mut Monster) {
    let mut fields = std::mem::take(&mut draft.fields);
    fields.sort_by_key(|(field, _)| *field);
    for (field, text) in fields {
        let lower = text.to_ascii_lowercase();
        if matches!(field, Field::Immunities | Field::ConditionImmunities) {
            monster.condition_immunities = monster.condition_immunities.union(conditions::named(&lower));
        }
        let list = match field {
            Field::Vulnerabilities => Some(&mut monster.vulnerabilities),
            Field::Resistances => Some(&mut monster.resistances),
            Field::Immunities => Some(&mut monster.immunities),
            _ => None,
        };
        if let Some(list) = list {
            let (found, whole) = affinities(&lower);
            list.extend(found);
            if !whole {
                draft.doubt(field.label(), Doubt::Partly);
            }
        }
        let unread_rating = field == Field::Challenge && monster.challenge.is_none();
        if (Field::Vulnerabilities..=Field::Treasure).contains(&field) || unread_rating {
            monster.details.push((field.label().to_owned(), text));
        }
    }
}

/// The damage types of a list such as `cold; bludgeoning, piercing, and slashing from nonmagical attacks`.
/// The flag is false if a part of it has a condition that the rules do not model, and so was left out.
pub(crate) fn affinities(lower: &str) -> (Vec<Affinity>, bool) {
    let (mut found, mut whole) = (Vec::new(), true);
    for part in lower.split(';') {
        let mundane = pattern!(r"non-? ?magic|(?:aren't|isn't|not) magic|non-?silver|non-?adamant").is_match(part);
        let unless = match () {
            () if !mundane => Unless::Never,
            () if part.contains("silver") => Unless::Silvered,
            () if part.contains("adamant") => Unless::Adamantine,
            () => Unless::Magical,
        };
        let mut kinds: Vec<DamageType> =
            pattern!(r"\b<type>\b").find_iter(part).filter_map(|word| word.as_str().parse().ok()).collect();
        if mundane && !kinds.iter().any(|kind| kind.is_physical()) {
            kinds.extend(DamageType::ALL.iter().filter(|kind| kind.is_physical()));
        }
        // "While in dim light" and the like: only the GM can tell when it holds.
        let situational = pattern!(r"\b(?:while|when|if|wielded|except|in (?:dim|darkness|sunlight)|form)\b")
            .is_match(part)
            || (!mundane && pattern!(r"\b(?:from|by|against)\b").is_match(part));
        let untyped = kinds.is_empty() && pattern!(r"\b(?:all|damage|spells?|chosen)\b").is_match(part);
        whole &= !(situational || untyped);
        // Lists often lose the semicolon before "bludgeoning", but the condition is still only about weapons.
        let weapons = kinds.iter().any(|kind| kind.is_physical());
        for kind in kinds {
            match (kind.is_physical(), situational) {
                (true, false) => found.push(Affinity::new(kind, unless)),
                (false, _) if weapons || !situational => found.push(kind.into()),
                _ => {}
            }
        }
    }
    (found, whole)
}
