//! A saving throw: who makes it, and which outcome the words after it belong to.

use buckler_fifth::language::{Does, Step, Verb};
use buckler_rules::d20::{Ability, Conditions};

use super::{auras, circumstances};
use crate::abilities::reader::{Place, Reader};
use crate::abilities::text::{self, Text};
use crate::words::figure;

pub(super) fn clause(reader: &mut Reader, text: &mut Text) -> Option<()> {
    if let Some(found) = text.take(wording!(r"(?:response-+)?(<ability>) save: dc \d+(?:,? (<any>*))?$")) {
        found.get(2).map_or(Some(()), |who| aim(reader, who.as_str()))?;
        return meet(reader, &found[1]);
    }
    if let Some(found) = text.take(wording!(
        r"(?:must (?:then )?)?(?:makes?(?: on)?|succeed on) an? dc \d+ (<ability>)( or <ability>)? save(?: \(target's choice\))?"
        r"(?: against (?:this magic|disease|poison|being [a-z]+))?"
    )) {
        if found.get(2).is_some() {
            reader.leave(format!("A target may save with{} instead.", &found[2][3..]));
        }
        return meet(reader, &found[1]);
    }
    if !reader.has_met_save {
        if let Some(found) = text.take(wording!(r"((?:each|every|any|all|one) <any>*?) must")) {
            reader.sentence.subject = reader.victim;
            return aim(reader, &found[1]);
        }
        if let Some(found) = text.take(wording!(r"@ (?:targets|fixes its gaze on) (one <any>*)$")) {
            return aim(reader, &found[1]);
        }
        let is_announced = text.skip(wording!(r"is subjected to the following effect$|must make the following save$"));
        reader.out.save_if.append(&mut reader.sentence.only_if.iter().filter(|_| is_announced).cloned().collect());
        return is_announced.then(|| reader.sentence.only_if.clear());
    }
    outcome(reader, text)
}

/// The save that the entry has the figures of. Any other is not understood.
fn meet(reader: &mut Reader, ability: &str) -> Option<()> {
    let save = reader.entry.save.as_ref().filter(|_| !reader.has_met_save)?;
    if ability.parse::<Ability>().ok()? != save.ability {
        return None;
    }
    match reader.place {
        Place::Trigger => {
            let used = Step::from(Does::Do(Verb::Use)).to(reader.victim);
            reader.steps()?.push(used);
        }
        // With no moment for it, only the table knows when it comes.
        Place::Passive => return None,
        _ => {}
    }
    reader.out.save_if.append(&mut reader.sentence.only_if);
    (reader.has_met_save, reader.place) = (true, Place::Failure);
    reader.victim = Default::default();
    reader.sentence.subject = reader.victim;
    reader.sentence.laid_on = None;
    Some(())
}

fn outcome(reader: &mut Reader, text: &mut Text) -> Option<()> {
    let save = reader.entry.save.as_ref()?;
    let place = if text.skip(wording!(r"failure or success:")) {
        Place::Either
    } else if text.skip(wording!(r"(?:first )?failure:|first failure|on a (?:failed save|failure)|if it fails")) {
        if super::repeats::is_staged(reader) { Place::SecondFailure } else { Place::Failure }
    } else if text.skip(wording!(r"success:|on a success(?:ful save)?|if (?:the|a [a-z]+'s) save is successful")) {
        Place::Success
    } else if reader.place == Place::Failure && reader.out.failure.is_empty() && text.skip(wording!(r"or")) {
        Place::Failure
    } else if text.skip(wording!(
        r"(?:or |takes |taking )?(?:only )?half (?:as much |the )?(?:<type> )?damage(?: only| on a (?:successful one|successful save|success))?"
        r"|(?:or |and )?half as much on a (?:successful one|success)"
    )) {
        return save.half.then_some(());
    } else if reader.place == Place::Success {
        return text.skip(wording!(r"isn't (?:flung away or )?<conditions>")).then_some(());
    } else {
        let is_first = reader.place == Place::Failure && !reader.has_met_save_damage && !save.damage.is_empty();
        let mut after = *text;
        after.take(wording!(r"(?:takes? |taking )?<damage>(?: on a (?:failed save|failure))?")).filter(|_| is_first)?;
        // Damage that comes later, or only sometimes, is not the save's own.
        if after.0.starts_with("at the ") || !reader.sentence.only_if.is_empty() {
            return None;
        }
        (*text, reader.has_met_save_damage) = (after, true);
        return Some(());
    };
    reader.place = place;
    reader.sentence.subject = reader.victim;
    Some(())
}

/// Words that say whom something is aimed at. The GM picks the targets, so most of this is for the table to know.
pub(super) fn aim(reader: &mut Reader, who: &str) -> Option<()> {
    if pattern!(r"\d+d\d|advantage|damage|\b(?:save|dc|ac|automatically)\b").is_match(who) {
        return None;
    }
    let feet: Option<u32> = figure(pattern!(r"(\d+)(?: feet|-foot)"), who);
    if pattern!(r"\bturns?\b").is_match(who) {
        auras::of_save(reader, who, feet)?;
    } else if reader.place == Place::Trigger && reader.out.triggers.last().is_some_and(auras::is_a_burst) {
        auras::burst(reader, feet)?;
    } else if let Some(feet) = feet.filter(|_| reader.entry.save.as_ref().is_none_or(|save| save.area.is_none())) {
        reader.tell(format!("It reaches {feet} feet."));
    }
    if who.starts_with("one ") && !who.starts_with("one or more") && reader.entry.attack.is_none() {
        reader.out.targets = Some(1);
    }
    if let Some(found) = pattern!(r"(?:non-|isn't an? |other than an? )([a-z]+)").captures(who) {
        match circumstances::spared(reader, &found[1]) {
            Some(predicate) => reader.out.save_if.push(predicate),
            None => reader.tell(format!("It spares any {}.", &found[1])),
        }
    } else if let types @ [_, ..] = text::creature_types(who).as_slice() {
        reader.tell(format!("Only for a {}.", types.join(" or ")));
    }
    let states: Conditions = text::named(who);
    let states: Vec<_> = states.iter().map(|condition| condition.name()).collect();
    let limits = [
        pattern!(r"\b(?:small|medium|large|huge) or smaller").find(who).map(|size| size.as_str().to_owned()),
        (!states.is_empty()).then(|| {
            let or_willing = if who.contains("willing") { ", or willing" } else { "" };
            format!("{}{}{or_willing}", if who.contains(" not ") { "not " } else { "" }, states.join(" or "))
        }),
        who.contains("0 hp").then(|| "at 0 HP".to_owned()),
        who.contains("'s space").then(|| "in its space".to_owned()),
        who.contains("can hear").then(|| "able to hear it".to_owned()),
        pattern!(r"(?:that|and) can see").is_match(who).then(|| "able to see it".to_owned()),
    ];
    let limits: Vec<_> = limits.into_iter().flatten().collect();
    if !limits.is_empty() {
        reader.tell(format!("A target must be {}.", limits.join(" and ")));
    }
    Some(())
}
