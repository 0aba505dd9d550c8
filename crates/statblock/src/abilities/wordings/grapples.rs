//! Being held: grapples, webs, and being swallowed or engulfed.

use buckler_fifth::language::{Does, Lasting, Step, Verb, Whom, Window};
use buckler_rules::d20::{Condition, Conditions};

use crate::abilities::reader::Reader;
use crate::abilities::text::Text;

pub(super) fn clause(reader: &mut Reader, text: &mut Text) -> Option<()> {
    if let Some(found) =
        text.take(wording!(r"\(escape dc (\d+)\)(?: from (one of [a-z]+|both|all [a-z]+) ([a-z@' ]+))?"))
    {
        reader.leave(format!("Escaping, which is DC {}.", &found[1]));
        if let Some(limbs) = found.get(2).and_then(|limbs| limbs.as_str().strip_prefix("one of ")) {
            reader.tell(format!("It can hold {limbs} at once."));
        }
        return Some(());
    }
    if let Some(found) = text.take(wording!(
        r"(?:as an action, <target> can make|<target> can try to escape by taking an action to make) a dc (\d+) "
        r"(?:strength|athletics|strength \(athletics\))(?: check)+(?:, [a-z ]+ on a success)?"
    )) {
        reader.leave(format!("Escaping, which is DC {}.", &found[1]));
        return Some(());
    }
    if text.skip(wording!(r"on a success(?:ful check)?, <target> escapes<any>*")) {
        return reader.last_effect().map(drop);
    }
    if let Some(found) = text.take(wording!(r"@ has ([a-z]+) [a-z]+, each of which can grapple (?:only )?one target")) {
        reader.tell(format!("It can hold {} at once.", &found[1]));
        return Some(());
    }
    if text.skip(wording!(
        r"@ can't (?:[a-z]+|use (?:its|the same) [a-z]+ on|make [a-z]+ attacks against) (?:another target|other targets)"
    )) {
        reader.tell("While it holds someone, this attack is for them alone.");
        return Some(());
    }
    if let Some(found) = text.take(wording!(
        r"(?:(?:is|be) (swallowed|engulfed)(?: by @)?|@ (swallow|engulf)s (?:the target|an? [a-z ]+? (?:it is grappling|grappled by it)))"
    )) {
        return swallow(reader, found.get(1).or(found.get(2))?.as_str());
    }
    if text.skip(wording!(
        r"the grapple(?:d conditions?)? ends?|(?:which )?(?:is )?no longer grappled|isn't grappled"
        r"|if @ dies, (?:an?y?|the) swallowed (?:creature|target) (?:is no longer|no longer has the) restrained<any>*"
    )) {
        return is_swallowed(reader).then_some(());
    }
    if text.skip(wording!(r"(?:has )?total cover against attacks and other effects outside (?:of )?@")) {
        reader.tell("Nothing from outside can reach whoever is inside.");
        return Some(());
    }
    if let Some(found) = text.take(wording!(
        r"(?:@|an? [a-z]+) can have (?:only|up to) ([a-z]+) (?:creature|target)s? (?:swallowed|engulfed|grappled by this action) at a time"
    )) {
        reader.tell(format!("It has room for {}.", &found[1]));
        return Some(());
    }
    let found = text.take(wording!(
        r"if @ takes (\d+) (?:damage or more|or more damage) on a single turn from (?:a creature inside it|the swallowed creature), "
        r"@ must succeed on a dc (\d+) constitution save at the end of that turn or regurgitate<any>*"
    ))?;
    reader.leave(format!(
        "After {} damage from inside in one turn, it makes a DC {} Constitution save, or spits everyone out prone.",
        &found[1], &found[2]
    ));
    reader.out.has_no_save = !reader.has_met_save;
    Some(())
}

fn is_swallowed(reader: &mut Reader) -> bool {
    reader.last_effect().is_some_and(|effect| effect.triggers.iter().any(|trigger| trigger.on == Window::Died))
}

/// Whoever is inside is no longer held, and comes out when the monster dies.
fn swallow(reader: &mut Reader, how: &str) -> Option<()> {
    let (is_a_gullet, prone) = (how.starts_with("swallow"), Conditions::EMPTY.with(Condition::Prone));
    reader.sentence.subject = reader.victim;
    if is_a_gullet {
        reader.step(Does::Remove(Conditions::EMPTY.with(Condition::Grappled).with(Condition::Restrained)))?;
    }
    reader.leave("Freeing whoever is inside when it dies.");
    let falls = is_a_gullet.then(|| Step::from(Lasting::of(prone)).to(Whom::Bearer));
    let freed = falls.into_iter().chain([Does::Do(Verb::End).into()]).collect();
    let effect = reader.effect()?;
    effect.name = Some(if is_a_gullet { "Swallowed" } else { "Engulfed" }.to_owned());
    effect.triggers.push(super::ongoing::at_users(Window::Died, freed));
    Some(())
}
