//! When the GM is told of a trait or a reaction that is not played.

use buckler_fifth::language::{Predicate, Role, Trigger, Window};

use crate::{Entry, Section};

/// The moment that a sentence seems to be about, as a trigger that does nothing.
pub(super) fn moment_in(plain: &str, entry: &Entry) -> Option<Trigger> {
    let moments = [
        (pattern!(r"\b(?:when|if) (?:@|it) dies"), Window::Died, Role::Target),
        (
            pattern!(r"(?:@|it) (?:drops|is reduced|would drop) to 0 hp|reduces? @ to 0 hp"),
            Window::Dropping,
            Role::Target,
        ),
        (pattern!(r"creature [a-z@' ]*starts its turn"), Window::TurnStart, Role::FoeOfTarget),
        (pattern!(r"creature [a-z@' ]*ends its turn"), Window::TurnEnd, Role::FoeOfTarget),
        (
            pattern!(r"start of (?:each of )?(?:its|@'s) turn|@ starts its turn|its first turn"),
            Window::TurnStart,
            Role::Target,
        ),
        (pattern!(r"end of (?:each of )?(?:its|@'s) turn|@ ends (?:its|any) turn"), Window::TurnEnd, Role::Target),
        (pattern!(r"(?:hits|hitting|damage to) @|@ is hit|hurled at @"), Window::AfterHit, Role::Target),
        (pattern!(r"misses @|@ is missed"), Window::AfterMiss, Role::Target),
        (pattern!(r"@ is targeted|targets @|attack roll against (?:@|it)\b"), Window::Targeted, Role::Target),
        (
            pattern!(r"\b(?:attack against|hits) (?:the wearer|an ally|a friendly)"),
            Window::Targeted,
            Role::AllyOfTarget,
        ),
        (
            pattern!(
                r"^(?:trigger:|if|when|whenever) (?:@|it) takes [a-z0-9+, ]*damage|is subjected to <type>|becomes bloodied"
            ),
            Window::Damaged,
            Role::Target,
        ),
        (pattern!(r"@ (?:hits|deals|scores)"), Window::AfterHit, Role::Source),
        (pattern!(r"@ (?:fails a save|has advantage on [a-z, ]*saves)"), Window::FailedSave, Role::Target),
        (pattern!(r"creature [a-z0-9@' ]*casts a spell"), Window::Casting, Role::FoeOfSource),
    ];
    let has_no_button = entry.attack.is_none() && matches!(entry.section, Section::Trait | Section::Reaction);
    let (_, on, role) = moments.into_iter().find(|(words, ..)| has_no_button && words.is_match(plain))?;
    let types = super::figures::named(plain);
    let only_if = match on {
        Window::Damaged if !types.is_empty() && !plain.contains("bloodied") => vec![Predicate::Deals(types)],
        Window::Targeted if plain.contains("spell") && !plain.contains("an attack") => vec![Predicate::Spell],
        _ => Vec::new(),
    };
    Some(Trigger { role, only_if, ..Trigger::on(on, Vec::new()) })
}

/// What is left of an entry is said when the part that is played comes.
pub(super) fn moment_of(trigger: &Trigger) -> Trigger {
    Trigger { role: trigger.role, only_if: trigger.only_if.clone(), ..Trigger::on(trigger.on, Vec::new()) }
}
