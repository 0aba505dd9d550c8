//! What befalls those near a monster: as turns start and end, when they hit it, and when it dies.

use buckler_fifth::language::{Cost, Does, Predicate, Role, Step, Trigger, Verb, Whom, Window};

use super::circumstances::can_act;
use crate::Section;
use crate::abilities::reader::{Place, Reader};
use crate::abilities::text::{self, Text};
use crate::words::figure;

pub(super) fn clause(reader: &mut Reader, text: &mut Text) -> Option<()> {
    if let Some(found) = text.take(wording!(
        r"(?:a|any|each) creature that (touches @ or )?(?:that )?hits (?:it|@) with a melee (?:weapon )?attack(?: roll)?"
        r"( while within (?:5|10) feet(?: of (?:it|@))?)?"
    )) {
        let near = found.get(2).filter(|reach| reach.as_str().contains(" 5 ")).map(|_| Predicate::Within5ft);
        let only_if = std::iter::once(Predicate::Melee).chain(near).collect();
        reader.open(Trigger { only_if, ..Trigger::on(Window::AfterHit, Vec::new()) }, Whom::Source);
        if found.get(1).is_some() {
            reader.tell("A touch does the same.");
        }
        return Some(());
    }
    if text.skip(wording!(r"when @ dies, it (?:explodes|bursts)(?: in(?:to)? an? [-a-z ]+$)?|@ explodes when it dies"))
    {
        reader.open(Trigger::on(Window::Died, Vec::new()), Whom::Source);
        return Some(());
    }
    if let Some(found) = text.take(wording!(
        r"at the (start|end) of <turn>, (?:each creature (<any>*?) takes (<damage>)"
        r"|@ deals (<damage>) to any creature ((?:it is grappling or any creature )?grappling it))( unless @ is incapacitated)?"
    )) {
        let feet = found.get(2).and_then(|who| figure::<u32>(pattern!(r"(\d+)(?: feet|-foot)"), who.as_str()));
        let whom = match (feet, found.get(5)) {
            (Some(feet), _) if found[2].contains("choice") => format!("its foes within {feet} feet"),
            (Some(feet), _) => format!("everyone within {feet} feet"),
            (None, Some(held)) if held.as_str().starts_with("it is") => "anyone in a grapple with it".to_owned(),
            (None, Some(_)) => "anyone who grapples it".to_owned(),
            (None, None) => return None,
        };
        if reader.place != Place::Passive || !reader.out.then.is_empty() {
            return None;
        }
        reader.out.then.push(Does::Damage(text::damage(found.get(3).or(found.get(4))?.as_str())?).into());
        let window = if &found[1] == "start" { Window::TurnStart } else { Window::TurnEnd };
        let only_if = found.get(6).map(|_| can_act()).into_iter().collect();
        reader.out.triggers.push(Trigger { only_if, ..Trigger::on(window, vec![reminder(&whom)]) });
        return Some(());
    }
    if let Some(found) = text.take(wording!(
        r"(?:if|when) (a creature <any>*?starts its turn <any>*?), @ can force <target> to"
        r"|trigger: (a creature <any>*?starts its turn <any>*)$"
    )) {
        return super::saves::aim(reader, found.get(1).or(found.get(2))?.as_str());
    }
    if let Some(found) =
        text.take(wording!(r"@ emanates an aura in a (\d+)-foot emanation while it isn't incapacitated"))
    {
        reader.tell(format!("The aura reaches {} feet.", &found[1]));
        return Some(());
    }
    // Every aura with a save stops while its monster cannot act.
    let is_in_an_aura = reader.out.triggers.last().is_some_and(|trigger| trigger.role == Role::FoeOfTarget);
    let can_act = wording!(r"(?:unless @ is|if @ isn't) incapacitated(?: and can see the creature)?");
    (is_in_an_aura && text.skip(can_act)).then_some(())
}

/// Only the table knows who is near, so it is told to use the ability on them.
fn reminder(whom: &str) -> Step {
    Does::ByHand(format!("Use it on {whom}.")).into()
}

/// A save that comes as someone's turn starts or ends. The GM is asked whether they are near enough.
pub(super) fn of_save(reader: &mut Reader, who: &str, feet: Option<u32>) -> Option<()> {
    let is_a_reaction = reader.entry.section == Section::Reaction;
    if reader.entry.section != Section::Trait && !is_a_reaction {
        return None;
    }
    let window = if &pattern!(r"\b(starts|ends) its turn").captures(who)?[1] == "starts" {
        Window::TurnStart
    } else {
        Window::TurnEnd
    };
    let trigger = Trigger {
        role: Role::FoeOfTarget,
        only_if: vec![can_act()],
        costs: is_a_reaction.then_some(Cost::Reaction).into_iter().collect(),
        optional: !is_a_reaction,
        ..Trigger::on(window, Vec::new())
    };
    reader.open(trigger, Whom::Target);
    if let Some(feet) = feet {
        reader.tell(format!("Only for someone within {feet} feet."));
    }
    Some(())
}

pub(super) fn is_a_burst(trigger: &Trigger) -> bool {
    trigger.on == Window::Died && trigger.then.is_empty()
}

/// A killer who stands beside it is certainly caught.
pub(super) fn burst(reader: &mut Reader, feet: Option<u32>) -> Option<()> {
    let on_killer = Step { only_if: vec![Predicate::Within5ft], ..Step::from(Does::Do(Verb::Use)).to(Whom::Source) };
    let others = reminder(&format!("anyone within {} feet but a killer who stood beside it", feet?));
    reader.steps()?.extend([others, on_killer]);
    reader.place = Place::Use;
    Some(())
}
