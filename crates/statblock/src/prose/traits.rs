//! Traits that change a roll or a figure, known by their wording or their usual name.

use buckler_dice::Expr;
use buckler_rules::d20::{Edge, Feature};

use crate::words::{figure, sentences};
use crate::{D20Test, Entry};

/// The mirrored feature that an entry gives.
pub(crate) fn feature(entry: &Entry, lower: &str) -> Option<Feature> {
    let named = entry.name.split('(').next()?.parse().ok();
    // A monster's "Shield" is as likely to be a plank as the spell, and only heroes have the others.
    let usual = [
        Feature::Evasion,
        Feature::MagicResistance,
        Feature::PackTactics,
        Feature::UncannyDodge,
        Feature::UndeadFortitude,
    ];
    let by_wording = || {
        if pattern!(r"\bhas advantage on (?:all )?saving throws against spells and (?:other )?magic").is_match(lower) {
            Some(Feature::MagicResistance)
        } else {
            let packs = pattern!(
                r"\bhas advantage on [a-z ]*attack rolls? against [a-z ]* if at least one of [a-z' ]* allies is within 5"
            );
            packs.is_match(lower).then_some(Feature::PackTactics)
        }
    };
    named.filter(|feature| usual.contains(feature)).or_else(by_wording)
}

/// The advantage and disadvantage that a text gives to the monster itself.
pub(super) fn edges(lower: &str) -> Vec<(D20Test, Edge)> {
    let mut edges = Vec::new();
    for sentence in sentences(lower).filter(|sentence| sentence.contains("advantage")) {
        let wording = pattern!(r"\b(?:has|have|gains?|gets?) (advantage|disadvantage) on ?");
        for found in wording.captures_iter(sentence) {
            let subject =
                sentence[..found.get_match().start()].rsplit([',', ':']).find(|clause| clause.trim() != "and");
            if pattern!(r"\b(?:target|creatures?|enem(?:y|ies)|attackers?|rolls|characters?)\b")
                .is_match(subject.unwrap_or_default())
            {
                continue;
            }
            let Ok(edge) = found[1].parse() else { continue };
            let rolls = pattern!(r" (?:against|if|while|that|made|to|during|but|until|when)\b")
                .split(&sentence[found.get_match().end()..])
                .next();
            for (word, test) in [("attack", D20Test::Attack), ("sav", D20Test::Save), ("check", D20Test::Check)] {
                if rolls.is_some_and(|rolls| rolls.contains(word)) && !edges.contains(&(test, edge)) {
                    edges.push((test, edge));
                }
            }
        }
    }
    edges
}

/// What a parry adds to AC.
pub(super) fn ac_bonus(lower: &str) -> Option<i32> {
    figure(pattern!(r"\badds? \+?(\d+) to (?:its|his|her|their) (?:ac|armou?r class) against"), lower)
}

/// The hit points that come back each turn.
pub(super) fn regeneration(lower: &str) -> Option<u32> {
    figure(pattern!(r"\bregains (\d+) (?:\([^)]*\) )?(?:hit points|hp) at the (?:start|beginning) of"), lower)
}

/// The hit points that an action gives back to its target.
pub(super) fn healing(lower: &str) -> Option<Expr> {
    figure(
        pattern!(
            r"\b(?:target|creature|ally|who) (?:magically )?regains (?:\d+ \((\d+d\d+[-+ 0-9]*)\)|(\d+(?:d\d+[-+ 0-9]*?)?)) (?:hit points|hp)"
        ),
        lower,
    )
}

/// Whether a trait makes the monster's weapons magical.
pub(crate) fn has_magic_weapons(lower: &str) -> bool {
    pattern!(r"\b(?:attacks|weapons|strikes) (?:are|count as) (?:considered )?magical").is_match(lower)
}

/// The lowest critical face of all of the monster's attacks.
pub(crate) fn crit_range(lower: &str) -> Option<u8> {
    super::attack::crit_range(lower)
}
