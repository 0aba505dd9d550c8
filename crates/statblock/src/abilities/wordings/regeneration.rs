//! Hit points that come back each turn, and what stops them.

use buckler_fifth::language::{Does, Lasting, Predicate, State, Step, Trigger, Until, Verb, Whom, Window};

use super::circumstances;
use crate::abilities::reader::{Place, Reader};
use crate::abilities::text::{self, Text};

const STOPPED: &str = "Not regenerating";

pub(super) fn clause(reader: &mut Reader, text: &mut Text) -> Option<()> {
    if let Some(found) = text.take(wording!(
        r"(?:@|it) regains (<dice>) hp at the start of <turn>|at the start of <turn>, @ regains (<dice>) hp"
    )) {
        let regained = text::dice(found.get(1).or(found.get(2))?.as_str())?;
        reader.sentence.subject = Whom::Bearer;
        let only_if = if text.0.is_empty() { Vec::new() } else { circumstances::condition(reader, text)? };
        let heal = Step::from(Does::Heal(regained)).to(Whom::Bearer);
        reader.out.triggers.push(Trigger { only_if, ..Trigger::on(Window::TurnStart, vec![heal]) });
        return (reader.place == Place::Passive).then_some(());
    }
    if let Some(found) = text.take(wording!(
        r"if (?:@|it) takes (<types>) damage( or damage from [a-z ]+)?, (?:this trait|its regeneration|this) "
        r"(?:doesn't|won't) (?:function|work) (?:at the start of|on|during) <turn>"
    )) {
        if found.get(2).is_some() {
            reader.tell(format!("So does {}: count it as such.", &found[2][" or ".len()..]));
        }
        regeneration(reader)?.only_if.push(!is_stopped());
        // Effects run out before a turn's triggers come, so this one lasts to the turn's end.
        let stop = Lasting { name: Some(STOPPED.to_owned()), until: Some(Until::TargetTurnEnds), ..Lasting::default() };
        let only_if = vec![Predicate::Deals(text::named(&found[1]))];
        reader
            .out
            .triggers
            .push(Trigger { only_if, ..Trigger::on(Window::Damaged, vec![Step::from(stop).to(Whom::Bearer)]) });
        return Some(());
    }
    text.take(wording!(r"(?:@|it) (?:dies|is destroyed) only if it starts its turn with 0 hp and doesn't regenerate"))?;
    regeneration(reader)?;
    let verb = |verb| vec![Step::from(Does::Do(verb)).to(Whom::Bearer)];
    reader.out.triggers.push(Trigger::on(Window::Dropping, verb(Verb::StayAlive)));
    // This comes after the healing, so whoever is still down has not regenerated.
    let only_if = vec![Predicate::Bearer(State::Down)];
    reader.out.triggers.push(Trigger { only_if, ..Trigger::on(Window::TurnStart, verb(Verb::Kill)) });
    Some(())
}

fn is_stopped() -> Predicate {
    Predicate::Bearer(State::Bears(STOPPED.to_owned()))
}

fn regeneration<'r>(reader: &'r mut Reader) -> Option<&'r mut Trigger> {
    reader.out.triggers.iter_mut().find(|trigger| trigger.then.iter().any(|step| matches!(step.does, Does::Heal(_))))
}
