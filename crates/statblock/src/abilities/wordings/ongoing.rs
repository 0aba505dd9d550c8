//! Damage: at once, or each turn for as long as something lasts.

use buckler_fifth::language::{Amount, Does, Predicate, Role, Step, Trigger, Until, Whom, Window};

use crate::abilities::reader::{Place, Reader};
use crate::abilities::text::{self, Text};

pub(super) fn clause(reader: &mut Reader, text: &mut Text) -> Option<()> {
    if let Some(found) = text.take(wording!(
        r"(?:takes? (?<dealt><damage>)|loses? (?<lost><dice>) hp) at the (?<edge>start|end) of (?<whose>each of [a-z@' ]+? turns)"
    )) {
        let amount = found.name("dealt").map_or_else(|| text::dice(&found["lost"]), |it| text::damage(it.as_str()))?;
        return each_turn(reader, amount, &found["edge"], &found["whose"]);
    }
    if let Some(found) = text.take(wording!(
        r"at the (start|end) of (each of [a-z@' ]+? turns), (?:<target>|each target grappled by it) takes (<damage>)"
    )) {
        (reader.sentence.extends, reader.sentence.subject) = (true, reader.victim);
        return each_turn(reader, text::damage(&found[3])?, &found[1], &found[2]);
    }
    if let Some(found) = text.take(wording!(
        r"takes (<damage>) (?:if|when) it (starts|ends) its turn (inside an object|in sunlight|in running water)"
    )) {
        let (only_if, hurt) = (vec![reader.fact(&found[3])?], Does::Damage(text::damage(&found[1])?));
        let window = if &found[2] == "starts" { Window::TurnStart } else { Window::TurnEnd };
        reader.out.triggers.push(Trigger { only_if, ..Trigger::on(window, vec![Step::from(hurt).to(Whom::Bearer)]) });
        return (reader.place == Place::Passive).then_some(());
    }
    if text.skip(wording!(r"ignites$|catches fire$")) {
        reader.effect()?.name = Some("Burning".to_owned());
        return Some(());
    }
    if text.skip(wording!(r"until (?:a creature|a target|someone) takes an action to douse (?:@|the fire|the flames)"))
    {
        reader.tell("An action puts the fire out.");
        reader.sentence.extends = true;
        return reader.last_effect().map(drop);
    }
    // The newer rules say once, in their glossary, what burning is.
    if text.skip(wording!(r"starts burning$")) {
        let effect = reader.effect()?;
        (effect.name, effect.until) = (Some("Burning".to_owned()), Some(Until::Removed));
        reader.tell("The target can put the fire out with an action, by rolling prone.");
        return each_turn(reader, text::damage("1d4 fire damage")?, "start", "its");
    }
    if text.skip(wording!(r"receives an infernal wound")) {
        reader.effect()?.name = Some("Infernal wound".to_owned());
        return Some(());
    }
    let found = text.take(wording!(r"(?:takes? )?(<damage>)"))?;
    reader.step(Does::Damage(text::damage(&found[1])?))
}

fn each_turn(reader: &mut Reader, amount: Amount, edge: &str, whose: &str) -> Option<()> {
    let window = if edge == "start" { Window::TurnStart } else { Window::TurnEnd };
    let hurt = vec![Step::from(Does::Damage(amount)).to(Whom::Bearer)];
    let trigger = if whose.contains('@') { at_users(window, hurt) } else { Trigger::on(window, hurt) };
    reader.effect()?.triggers.push(trigger);
    Some(())
}

/// A trigger in an effect, for a moment of whoever laid it.
pub(super) fn at_users(window: Window, then: Vec<Step>) -> Trigger {
    Trigger { role: Role::FoeOfTarget, only_if: vec![Predicate::ByCaster], ..Trigger::on(window, then) }
}
