//! Resistances and immunities, and the header's lines that are only shown.

use buckler_rules::d20::{Affinity, Condition, DamageType, Unless};

use super::{Draft, Field};
use crate::prose::damage::misspelt_type;
use crate::words::figure;
use crate::{Doubt, Monster};

pub(super) fn read(draft: &mut Draft, monster: &mut Monster) {
    let mut fields = std::mem::take(&mut draft.fields);
    fields.sort_by_key(|(field, _)| *field);
    for (field, text) in fields {
        let lower = text.to_ascii_lowercase();
        let takes_conditions = matches!(field, Field::Immunities | Field::ConditionImmunities);
        if takes_conditions {
            let named = words(&lower).filter_map(|word| condition(word, field));
            monster.condition_immunities = monster.condition_immunities.union(named.collect());
        }
        let list = match field {
            Field::Vulnerabilities => Some(&mut monster.vulnerabilities),
            Field::Resistances => Some(&mut monster.resistances),
            Field::Immunities => Some(&mut monster.immunities),
            _ => None,
        };
        let takes_types = list.is_some();
        let is_known = |word: &str| {
            is_wording(word)
                || (takes_types && damage_type(word).is_some())
                || (takes_conditions && (word.starts_with("exhaust") || condition(word, field).is_some()))
        };
        let has_unknown = (takes_types || takes_conditions) && !words(&lower).all(is_known);
        let mut doubt = has_unknown.then_some(Doubt::Word);
        if let Some(list) = list {
            let (found, whole) = affinities(&lower);
            list.extend(found);
            doubt = if whole { doubt } else { Some(Doubt::Partly) };
        }
        if let Some(doubt) = doubt {
            draft.doubt(field.label(), doubt);
        }
        let unread_rating = field == Field::Challenge && monster.challenge.is_none();
        if (Field::Vulnerabilities..=Field::Treasure).contains(&field) || unread_rating {
            monster.details.push((field.label().to_owned(), text));
        }
    }
}

fn words(lower: &str) -> impl Iterator<Item = &str> {
    lower.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty())
}

/// Whether a word only joins the others, or is part of `from nonmagical attacks that aren't silvered`.
fn is_wording(word: &str) -> bool {
    pattern!(
        r"^(?:and|or|to|none|n|a|the|damage|conditions?|being|from|by|with|made|that|are|is|aren't|isn't|not|non"
        r"|attacks?|weapons?|sources?|(?:non)?(?:magic(?:al)?|silver(?:ed)?|adamantine))$"
    )
    .is_match(word)
}

fn damage_type(word: &str) -> Option<DamageType> {
    // "Poisoned" is a letter or two from a type, and is no slip.
    word.parse().ok().or_else(|| misspelt_type(word).filter(|_| word.parse::<Condition>().is_err()))
}

/// The condition that a word names, as an adjective or as a noun.
fn condition(word: &str, field: Field) -> Option<Condition> {
    match word {
        "poison" if field == Field::ConditionImmunities => Some(Condition::Poisoned),
        "blind" | "blindness" => Some(Condition::Blinded),
        "charm" => Some(Condition::Charmed),
        "deaf" | "deafness" => Some(Condition::Deafened),
        "fear" | "frighten" => Some(Condition::Frightened),
        "grapple" => Some(Condition::Grappled),
        "paralysis" | "paralyze" => Some(Condition::Paralyzed),
        "petrification" | "petrify" => Some(Condition::Petrified),
        "stun" => Some(Condition::Stunned),
        _ => word.parse().ok().filter(|_| pattern!(r"^<condition>$").is_match(word)),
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
        let metal = pattern!(r"cold[- ](?:iron|forged)");
        let mut kinds: Vec<DamageType> = words(&metal.replace_all(part, "")).filter_map(damage_type).collect();
        // "Nonmagical fire" says nothing of weapons.
        let qualified: Option<DamageType> = figure(pattern!(r"non-? ?magical (<type>)\b"), part);
        if mundane && qualified.is_none() && !kinds.iter().any(|kind| kind.is_physical()) {
            kinds.extend(DamageType::ALL.iter().filter(|kind| kind.is_physical()));
        }
        // "While in dim light" and the like: only the GM can tell when it holds.
        let situational =
            pattern!(r"\b(?:while|when|if|wielded|except|but|other than|in (?:dim|darkness|sunlight)|form)\b")
                .is_match(part)
                || (!mundane
                    && pattern!(r"\b(?:from|by|against|magic(?:al)?|silver(?:ed)?|adamantine)\b").is_match(part));
        let untyped = kinds.is_empty() && pattern!(r"\b(?:all|damage|spells?|chosen)\b").is_match(part);
        let two_metals = part.contains("silver") && part.contains("adamant");
        whole &= !(situational || untyped || two_metals);
        // Lists often lose the semicolon before "bludgeoning", but the condition is still only about weapons.
        let weapons = kinds.iter().any(|kind| kind.is_physical());
        for kind in kinds {
            match (kind.is_physical() || qualified == Some(kind), situational) {
                (true, false) => found.push(Affinity::new(kind, unless)),
                (false, _) if weapons || !situational => found.push(kind.into()),
                _ => {}
            }
        }
    }
    (found, whole)
}
