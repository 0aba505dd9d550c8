//! Saves that come again: to shake an effect off, or to keep it from getting worse. And immunity after a success.

use std::sync::Arc;

use buckler_fifth::language::{
    Does, Lasting, Predicate, Role, SaveStep, State, Step, Trigger, Until, Verb, Whom, Window,
};

use super::conditions;
use crate::abilities::reader::{Place, Reader};
use crate::abilities::sheet::shortened;
use crate::abilities::text::Text;

pub(super) fn clause(reader: &mut Reader, text: &mut Text) -> Option<()> {
    let ability = reader.entry.save.as_ref().filter(|_| reader.has_met_save)?.ability;
    let again =
        |then, otherwise| Step::from(Does::Save(Box::new(SaveStep { then, otherwise, ..SaveStep::new(ability) })));
    let ends = || vec![Step::from(Does::Do(Verb::End))];
    if text.skip(wording!(
        r"(?:can repeat|repeats) the save (?:at the end of|on) each of its turns"
        r"|at the end of each of its turns, <target> (?:can repeat|repeats) the save"
    )) {
        reader.last_effect()?.repeats = Some(ability);
        if text.skip(wording!(r", with disadvantage if @ is within line of sight")) {
            reader.leave("The repeated save has disadvantage while the target can see it.");
        }
        return Some(());
    }
    if text.skip(wording!(
        r"(?:must repeat|repeats) the save at the end of its next turn(?: if it is still <condition>)?"
        r"|(?:when|at which point) it repeats the save"
    )) {
        // What is laid as a turn starts must outlast that turn, which only its own timer can tell.
        let is_laid_in_its_turn = reader.out.triggers.iter().any(|trigger| trigger.role == Role::FoeOfTarget);
        let effect = reader.last_effect()?;
        effect.until = is_laid_in_its_turn.then_some(Until::TargetTurnEnds);
        let save = again(Vec::new(), Vec::new());
        effect.triggers.push(if is_laid_in_its_turn {
            Trigger::on(Window::Ended, vec![save])
        } else {
            Trigger::on(Window::TurnEnd, [vec![save], ends()].concat())
        });
        return Some(());
    }
    if text.skip(wording!(r"second failure:?")) {
        reader.place = Place::SecondFailure;
        return reader.steps().map(drop);
    }
    if text.skip(wording!(
        r"(?:whenever|each time) <target> takes damage, <target> (?:can repeat|repeats) the save"
        r"|repeats the save whenever it takes damage"
    )) {
        reader.last_effect()?.triggers.push(Trigger::on(Window::Damaged, vec![again(Vec::new(), ends())]));
        return Some(());
    }
    if text.skip(wording!(
        r"ending (?:the|this) (?:effect|<condition> condition|condition)(?: on itself)?(?: early)? on a success"
        r"|on a success, the effect ends(?: on the target)?|instead of the <condition> condition"
    )) {
        return Some(());
    }
    if let Some(found) = text.take(wording!(r"after (\d+) (minute|round|hour)s?, it succeeds automatically")) {
        reader.last_effect()?.until = Some(conditions::rounds(found[1].parse().ok()?, &found[2]));
        return Some(());
    }
    immunity(reader, text)
}

fn immunity(reader: &mut Reader, text: &mut Text) -> Option<()> {
    let is_a_success = reader.place == Place::Success;
    let mut rest = *text;
    let opening = rest.take(wording!(
        r"(?:if (?:an? |the )[a-z]+'s save is successful|if the target successfully saves(?: against the effect)?)"
        r"(,? or (?:if )?the effect (?:ends for it|on it ends))?, <target>"
        r"|an? [a-z]+ that (?:succeeds on the save|successfully saves)"
    ));
    let found = rest.take(wording!(r"is immune to (<any>+?) for (?:the next )?(\d+) (hour|minute|day)s?"))?;
    *text = rest;
    if opening.is_none() && !is_a_success {
        return None;
    }
    if found[1].contains(" all ") {
        reader.leave("Whoever withstands it is immune to that of others of its kind too.");
    }
    let name = format!("Immune to {}", shortened(&reader.entry.name, 80));
    let until = Some(conditions::rounds(found[2].parse().ok()?, &found[3]));
    let mark = || Step::from(Lasting { name: Some(name.clone()), until, ..Lasting::default() });
    if opening.is_some_and(|opening| opening.get(1).is_some()) {
        reader.last_effect()?.triggers.push(Trigger::on(Window::Ended, vec![mark().to(Whom::Bearer)]));
    }
    reader.out.success.push(mark());
    let is_open_to_it = !Predicate::Target(State::Bears(name));
    let auras = reader.out.triggers.iter_mut().filter(|trigger| trigger.role == Role::FoeOfTarget);
    auras.for_each(|aura| aura.only_if.push(is_open_to_it.clone()));
    reader.out.save_if.push(is_open_to_it);
    Some(())
}

pub(super) fn is_staged(reader: &mut Reader) -> bool {
    second_failure(&mut reader.out.failure).is_some()
}

/// The steps that follow when a save that comes once more is failed again.
pub(in crate::abilities) fn second_failure(failure: &mut [Step]) -> Option<&mut Vec<Step>> {
    let Does::Apply(first) = &mut failure.last_mut()?.does else { return None };
    let stage = Arc::make_mut(first).triggers.iter_mut().find(|it| matches!(it.on, Window::Ended | Window::TurnEnd))?;
    if let Does::Save(save) = &mut stage.then.first_mut()?.does { Some(&mut save.then) } else { None }
}
