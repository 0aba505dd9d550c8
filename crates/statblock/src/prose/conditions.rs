//! The conditions that a hit or a failed save imposes.

use buckler_rules::d20::{Condition, Conditions};

use crate::Until;
use crate::words::{count, sentences};

/// Every condition that a text names.
pub(crate) fn named(lower: &str) -> Conditions {
    pattern!(r"\b<condition>\b").find_iter(lower).filter_map(|word| word.as_str().parse().ok()).collect()
}

/// The conditions that a sentence imposes, and not those that it only mentions.
fn imposed(sentence: &str) -> Conditions {
    let aside = pattern!(
        r"\b(?:if|unless|while|when|whenever|until|immune|isn't|is not|can't|cannot|no longer|that is|already|against)\b[^,;]*"
        r"|\b(?:the|a|an|each) <condition> (?:target|creature|condition ends)"
    );
    // In "against this magic or be frightened", the aside stops at the "or".
    let sentence = pattern!(r"\bagainst [a-z' ]*? or (?:be|become|fall)\b").replace(sentence, "or be");
    named(&aside.replace_all(&sentence, ""))
}

/// Whether a sentence adds to the condition before it: `Until this grapple ends, the target is restrained`.
fn goes_on(sentence: &str) -> bool {
    pattern!(r"^until (?:this|the) grapple ends|\bwhile (?:it is )?(?:poisoned|grappled)|^the (?:poisoned|grappled) (?:target|creature) is")
        .is_match(sentence)
        && !sentence.contains("5 or more")
}

/// Whether a sentence imposes something of its own, on any target or on those of some size.
fn stands_alone(sentence: &str) -> bool {
    pattern!(r"^(?:if (?:the|that) (?:target|creature) is|the target (?:is|has))\b").is_match(sentence)
        && !pattern!(r"\b(?:moved|instead|can|reduce[sd]|0 hit points)\b").is_match(sentence)
}

/// How long the conditions of a sentence last.
fn duration(sentence: &str) -> Option<Until> {
    let found = pattern!(
        r"(?:^|\b<condition>\b[^,;]*?\b)(?:for (?:up to )?(?<count>\d{1,4}|[a-z]+) (?<unit>round|minute|hour|day)"
        r"|until the (?<edge>start|beginning|end) of (?<whose>[a-z' -]{1,40}?) (?<next>next )?turn)"
    )
    .captures(sentence)?;
    if let Some(number) = found.name("count").map(|number| number.as_str()) {
        let number = number.parse().ok().or(count(number).map(u32::from)).or(number.starts_with('a').then_some(1))?;
        let each =
            [("minute", 10), ("hour", 600), ("day", 14_400)].into_iter().find(|(unit, _)| *unit == &found["unit"]);
        return Some(Until::Rounds((number * each.map_or(1, |(_, rounds)| rounds)).clamp(1, 1_000_000)));
    }
    let targets = pattern!(r"^(?:its|their|his or her|this|the current)$|\b(?:target|creature|victim)'?s'?$");
    Some(match (targets.is_match(&found["whose"]), &found["edge"] == "end") {
        (true, true) if found.name("next").is_none() => Until::ThisTurnEnds,
        (true, true) => Until::TargetTurnEnds,
        (true, false) => Until::TargetTurnStarts,
        (false, true) => Until::UserTurnEnds,
        (false, false) => Until::UserTurnStarts,
    })
}

/// How long an effect lasts, from a sentence of its own: `The effect lasts 8 hours`.
pub(super) fn stated_length(lower: &str) -> Option<Until> {
    let rest = &lower[pattern!(r"\beffect lasts (?:for )?").find(lower)?.end()..];
    duration(&format!("for {}", sentences(rest).next()?))
}

/// Some conditions, and when they end.
#[derive(Default)]
pub(super) struct Imposed {
    pub conditions: Conditions,
    pub until: Option<Until>,
}

impl Imposed {
    pub fn new(conditions: Conditions, sentence: &str) -> Self {
        let mut found = Self::default();
        found.add(conditions, sentence);
        found
    }

    fn add(&mut self, conditions: Conditions, sentence: &str) {
        self.conditions = self.conditions.union(conditions);
        // Standing up and escaping are not a matter of time.
        let is_timed = !conditions.without(Condition::Prone).is_empty();
        let until = self.until.or_else(|| duration(sentence).filter(|_| is_timed));
        self.until = until.filter(|_| !self.conditions.contains(Condition::Grappled));
    }

    fn is_added_to_by(&self, sentence: &str) -> bool {
        !self.conditions.is_empty() && goes_on(sentence)
    }
}

/// What the first sentence of `lower` imposes, or the one after its damage, with any that goes on from it.
pub(super) fn of_failure(lower: &str) -> Imposed {
    let mut found = Imposed::default();
    for (index, sentence) in sentences(lower).enumerate().take(3) {
        let after_damage = index == 1 && found.conditions.is_empty() && stands_alone(sentence);
        if index == 0 || after_damage || found.is_added_to_by(sentence) {
            found.add(imposed(sentence), sentence);
        }
    }
    found
}

/// What a hit imposes by itself. If `cut`, the text stops at a save, and its last words lead up to that.
pub(super) fn of_hit(lower: &str, cut: bool) -> Imposed {
    let mut found = Imposed::default();
    for (index, sentence) in sentences(lower).enumerate().take(3) {
        let leads_to_save = cut && index > 0 && !sentence.ends_with('.');
        let applies = index == 0 || stands_alone(sentence) || found.is_added_to_by(sentence);
        if applies && !leads_to_save && !sentence.contains(" moved ") {
            found.add(imposed(sentence), sentence);
        }
    }
    found
}
