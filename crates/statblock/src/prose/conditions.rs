//! The conditions that a hit or a failed save imposes.

use buckler_rules::d20::Conditions;

use crate::words::sentences;

/// Every condition that a text names.
pub(crate) fn named(lower: &str) -> Conditions {
    pattern!(r"\b<condition>\b").find_iter(lower).filter_map(|word| word.as_str().parse().ok()).collect()
}

/// The conditions that a sentence imposes, and not those that it only mentions.
fn imposed(sentence: &str) -> Conditions {
    let aside = pattern!(
        r"\b(?:if|unless|while|when|whenever|until|immune|isn't|is not|can't|cannot|no longer|that is|already|against)\b[^,;]*"
        r"|\b(?:the|a|an|each) <condition> (?:target|creature)"
    );
    named(&aside.replace_all(sentence, ""))
}

/// Whether a sentence adds to the condition before it: `Until this grapple ends, the target is restrained`.
fn goes_on(sentence: &str) -> bool {
    pattern!(r"^until (?:this|the) grapple ends|\bwhile (?:it is )?(?:poisoned|grappled)|^the (?:poisoned|grappled) (?:target|creature) is")
        .is_match(sentence)
        && !sentence.contains("5 or more")
}

/// What the first sentence of `lower` imposes, with any that goes on from it.
pub(super) fn of_failure(lower: &str) -> Conditions {
    let mut all = sentences(lower);
    let first = all.next().map(imposed).unwrap_or_default();
    all.take(2).filter(|sentence| !first.is_empty() && goes_on(sentence)).map(imposed).fold(first, Conditions::union)
}

/// What a hit imposes by itself. If `cut`, the text stops at a save, and its last words lead up to that.
pub(super) fn of_hit(lower: &str, cut: bool) -> Conditions {
    let mut found = Conditions::EMPTY;
    for (index, sentence) in sentences(lower).enumerate().take(3) {
        let by_size =
            pattern!(r"^(?:if (?:the|that) (?:target|creature) is|the target (?:is|has))\b").is_match(sentence);
        let chancy = pattern!(r"\b(?:moved|instead|can|reduce[sd]|0 hit points)\b").is_match(sentence);
        let leads_to_save = cut && index > 0 && !sentence.ends_with('.');
        let applies = index == 0 || (by_size && !chancy) || (!found.is_empty() && goes_on(sentence));
        if applies && !leads_to_save && !sentence.contains(" moved ") {
            found = found.union(imposed(sentence));
        }
    }
    found
}
