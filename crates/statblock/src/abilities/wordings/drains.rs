//! What is done to life itself: a lowered maximum, healing, and death.

use buckler_fifth::language::{Amount, Change, Does, Gives, Part, Stat, Step, Until, Verb, Whom};
use buckler_rules::d20::{Condition, Conditions};

use crate::abilities::reader::{Place, Reader};
use crate::abilities::text::{self, Text};

pub(super) fn clause(reader: &mut Reader, text: &mut Text) -> Option<()> {
    if let Some(found) = text.take(wording!(
        r"(?:have )?(?:its|the target's|the creature's) max hp (?:is reduced|reduced|decreases) by (?:an amount equal to )?"
        r"the (?:(<type>) )?damage(?: taken| dealt| it takes)?"
    )) {
        return drain(reader, damage_taken(found.get(1).map(|kind| kind.as_str()))?);
    }
    if text.skip(wording!(
        r"@ regains (?:hp|a number of hp) equal to (?:that amount|the damage (?:the creature takes|dealt))"
    )) {
        let amount = last_drain(reader)?;
        reader.sentence.subject = Whom::Bearer;
        return reader.step(Does::Heal(amount));
    }
    if text.skip(wording!(
        r"(?:this|the) reduction lasts until <target> finishes a long rest"
        r"|<target> dies if this (?:effect |attack )?reduces its max hp to 0"
    )) {
        return last_drain(reader).map(drop);
    }
    if text.skip(wording!(r"(?:this|the) reduction lasts")) {
        reader.sentence.extends = true;
        return last_drain(reader).map(drop);
    }
    if let Some(found) = text.take(wording!(r"can't regain hp( or gain temporary hp)?")) {
        if found.get(1).is_some() {
            reader.tell("Give it no temporary HP either.");
        }
        return reader.give(Change::Gives(Gives::NoHealing));
    }
    if let Some(found) = text.take(wording!(r"regains (<dice>) hp")) {
        let is_among_the_figures = reader.entry.healing.is_some() && reader.sentence.subject == Whom::Target;
        return if is_among_the_figures { Some(()) } else { reader.step(Does::Heal(text::dice(&found[1])?)) };
    }
    if let Some(found) = text.take(wording!(r"gains (<dice>) temporary hp")) {
        return reader.step(Does::TempHp(text::dice(&found[1])?));
    }
    if text.skip(wording!(r"is freed from any curse, disease, poison, blindness, or deafness")) {
        reader.tell("It lifts curses and diseases too.");
        let cured: Conditions = [Condition::Poisoned, Condition::Blinded, Condition::Deafened].into_iter().collect();
        return reader.step(Does::Remove(cured));
    }
    text.take(wording!(r"dies?")).filter(|_| reader.sentence.subject == Whom::Target)?;
    reader.step(Does::Do(Verb::Kill))
}

/// The damage that has just been taken, or its share of one type.
pub(super) fn damage_taken(kind: Option<&str>) -> Option<Amount> {
    kind.is_none().then(|| Stat::Damage.into())
}

fn drain(reader: &mut Reader, amount: Amount) -> Option<()> {
    // "The damage taken" after a save for half is whatever the save left of it.
    let halves = reader.entry.save.as_ref().is_some_and(|save| save.half) && reader.place == Place::Failure;
    let both = halves || reader.place == Place::Either;
    let lasting = buckler_fifth::language::Lasting {
        lowers_max_hp: Some(amount),
        until: Some(Until::LongRest),
        ..Default::default()
    };
    if both {
        reader.out.success.push(lasting.clone().into());
        reader.out.failure.push(lasting.into());
        return Some(());
    }
    reader.sentence.subject = reader.victim;
    reader.steps()?.push(Step::from(lasting));
    Some(())
}

fn last_drain(reader: &Reader) -> Option<Amount> {
    let mut drain = None;
    for step in reader.out.then.iter().chain(&reader.out.failure) {
        Part::Step(step).walk(&mut |part| {
            if let Part::Lasting(lasting) = part {
                drain = lasting.lowers_max_hp.clone().or(drain.take());
            }
        });
    }
    drain
}
