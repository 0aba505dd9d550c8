//! Conditions that are imposed, and how long they last.

use buckler_fifth::language::{Change, Does, Gives, Lasting, Until, Verb, Whom};
use buckler_rules::d20::{Condition, Conditions};

use crate::abilities::reader::{Place, Reader};
use crate::abilities::text::{self, Text};

const MOST_ROUNDS: u32 = 1_000_000;

pub(super) fn clause(reader: &mut Reader, text: &mut Text) -> Option<()> {
    if text.skip(wording!(
        r"while (?:it is )?(?:<condition>|cursed|wounded|swallowed)(?: in this way| by @)?"
        r"|until (?:this|the) (?:grapple|poison|curse) ends|for the same duration"
    )) {
        return goes_on(reader);
    }
    if text.skip(wording!(r"(?:the|an?) (?:<condition>|cursed|engulfed|swallowed) (?:target|creature)")) {
        (reader.sentence.extends, reader.sentence.subject) = (true, reader.victim);
        return Some(());
    }
    if let Some(until) = duration(text) {
        return lasts(reader, until);
    }
    if text.skip(wording!(r"(?:this|these|the) effects? lasts?")) {
        reader.sentence.extends = true;
        return Some(());
    }
    if text.skip(wording!(r"(?:is|becomes) stable")) {
        return reader.step(Does::Do(Verb::Stabilize));
    }
    if let Some(found) = text.take(wording!(r"(?:is|be|becomes?) (cursed|diseased)(?: with ([a-z ]+?)$)?")) {
        let name = found.get(2).or(found.get(1))?.as_str();
        reader.effect()?.name = Some(crate::words::title_case(name));
        return Some(());
    }
    if let Some(found) = text.take(wording!(
        r"(?:begins to turn to stone and )?(?:(?:is|be|becomes?|falls?|turns) )?(<conditions>)(?: by (?:@|it|webbing))?"
    )) {
        return impose(reader, text::named(&found[1]));
    }
    if let Some(found) = text.take(wording!(
        r"(?:or )?until (?:(?:it is )?(?:freed|removed) by )?(?:the |a )?([a-z ]+?) spell or (?:other|similar) magic"
    )) {
        reader.last_effect()?.until = Some(Until::Removed);
        reader.tell(format!("It takes {} or the like to end it.", crate::words::title_case(&found[1])));
        return Some(());
    }
    if text.skip(wording!(
        r"(?:or )?until it takes (?:any )?damage|(?:which ends early|(?:this|the) effect ends(?: for the target)?|<target> wakes up)"
        r" if <target> takes (?:any )?damage"
    )) {
        reader.last_effect()?.ends_on_damage = true;
        return Some(());
    }
    if text.skip(wording!(
        r"or (?:if |until )?(?:another creature|someone|a creature within 5 feet of it) (?:takes|uses) an action to "
        r"(?:shake it awake|wake it)|another creature can use an action to shake the target awake"
    )) {
        reader.tell("An action wakes the sleeper.");
        return Some(());
    }
    if text.skip(wording!(r"can't (?:take|use) (?:a )?reactions?")) {
        return reader.give(Change::Gives(Gives::NoReactions));
    }
    text.take(wording!(r"can take either an action or a bonus action on its turn, (?:but )?not both"))?;
    reader.effect()?;
    reader.leave("The target gets an action or a bonus action, and not both.");
    Some(())
}

fn impose(reader: &mut Reader, conditions: Conditions) -> Option<()> {
    if reader.place == Place::Passive {
        return reader.give(Change::Includes(conditions));
    }
    let lasting = conditions.without(Condition::Prone);
    if !lasting.is_empty() {
        let effect = reader.effect()?;
        effect.conditions = effect.conditions.union(lasting);
    }
    if conditions.contains(Condition::Prone) {
        reader.step(Does::Apply(Lasting::of(Conditions::EMPTY.with(Condition::Prone)).into()))?;
    }
    Some(())
}

/// The sentence adds to the effect before it, whether it says so first or last.
fn goes_on(reader: &mut Reader) -> Option<()> {
    reader.last_effect()?;
    reader.sentence.extends = true;
    if reader.sentence.laid_on.is_none() {
        return Some(());
    }
    let steps = reader.steps()?;
    let [.., earlier, last] = steps.as_mut_slice() else { return Some(()) };
    if let (Does::Apply(earlier), Does::Apply(last)) = (&mut earlier.does, &last.does)
        && last.until.is_none()
        && !last.conditions.contains(Condition::Grappled)
    {
        let earlier = std::sync::Arc::make_mut(earlier);
        earlier.conditions = earlier.conditions.union(last.conditions);
        earlier.modifiers.extend(last.modifiers.iter().cloned());
        earlier.triggers.extend(last.triggers.iter().cloned());
        steps.pop();
    }
    Some(())
}

fn lasts(reader: &mut Reader, until: Until) -> Option<()> {
    if reader.sentence.laid_on.is_none() && !reader.sentence.extends {
        reader.sentence.until = Some(until);
        return Some(());
    }
    // What is laid after this has a duration of its own, or none.
    if reader.sentence.laid_on == Some(Whom::Bearer) || reader.last_effect()?.until.is_none() {
        reader.last_effect()?.until = Some(until);
        return Some(());
    }
    None
}

pub(super) fn duration(text: &mut Text) -> Option<Until> {
    if let Some(found) = text.take(wording!(r"for (?:up to |the next )?(\d{1,4}|one|an?) (round|minute|hour|day)s?")) {
        return Some(rounds(found[1].parse().unwrap_or(1), &found[2]));
    }
    let found = text.take(wording!(
        r"(?:until|before) the (start|end) of (its|their|@'s|the target's|the creature's|that creature's) (next )?turn"
    ))?;
    Some(match (&found[2] == "@'s", &found[1] == "end") {
        (true, true) => Until::UserTurnEnds,
        (true, false) => Until::UserTurnStarts,
        (false, true) if found.get(3).is_none() => Until::ThisTurnEnds,
        (false, true) => Until::TargetTurnEnds,
        (false, false) => Until::TargetTurnStarts,
    })
}

pub(super) fn rounds(count: u32, unit: &str) -> Until {
    let each = [("minute", 10), ("hour", 600), ("day", 14_400)].into_iter().find(|(name, _)| *name == unit);
    Until::Rounds(count.saturating_mul(each.map_or(1, |(_, rounds)| rounds)).clamp(1, MOST_ROUNDS))
}
