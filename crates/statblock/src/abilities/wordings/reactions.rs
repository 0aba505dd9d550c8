//! Reactions to being hit.

use buckler_fifth::language::{Amount, Change, Cost, Does, Predicate, Trigger, Verb, Whom, Window};

use crate::Section;
use crate::abilities::reader::{Place, Reader};
use crate::abilities::text::{self, Text};

fn when_hit(only_if: Vec<Predicate>) -> Trigger {
    Trigger { only_if, costs: vec![Cost::Reaction], ..Trigger::on(Window::Hit, Vec::new()) }
}

pub(in crate::abilities) fn parry(bonus: i32, only_if: Vec<Predicate>) -> Trigger {
    Trigger { modifiers: vec![Change::Ac(Amount::number(bonus)).into()], ..when_hit(only_if) }
}

fn reach(word: Option<regex::Match>) -> Vec<Predicate> {
    word.map(|word| if word.as_str() == "melee " { Predicate::Melee } else { Predicate::Ranged }).into_iter().collect()
}

pub(super) fn clause(reader: &mut Reader, text: &mut Text) -> Option<()> {
    if let Some(found) = text.take(wording!(
        r"@ adds \+?(\d+) to its ac against (?:one|an?) (melee |ranged )?(?:weapon )?attack that would (?:otherwise )?hit (?:it|its|him|her)"
    )) {
        reader.out.triggers.push(parry(found[1].parse().ok()?, reach(found.get(2))));
        return Some(());
    }
    if reader.entry.section != Section::Reaction && reader.out.triggers.is_empty() {
        return None;
    }
    if text.skip(wording!(
        r"to do so, (?:@|it) must (?:be able to )?see the attacker(?: and (?:must )?be wielding an? [a-z ]+)?"
    )) {
        reader.out.triggers.last_mut()?.only_if.push(Predicate::Sees(Whom::Source));
        return Some(());
    }
    if let Some(found) =
        text.take(wording!(r"trigger: @ is hit by an? (melee |ranged )?attack roll(?: while holding an? [a-z]+)?$"))
    {
        reader.open(when_hit(reach(found.get(1))), Whom::Source);
        return Some(());
    }
    if text.skip(wording!(
        r"(?:@ halves the damage that it takes from an attack that hits it"
        r"|when an attacker (?:that )?@ can see hits it with an attack, @ (?:can )?halves? the attack's damage(?: against it)?)"
    )) {
        reader.open(when_hit(vec![Predicate::Sees(Whom::Source)]), Whom::Bearer);
        return reader.step(Does::Do(Verb::HalveDamage));
    }
    if reader.place != Place::Trigger {
        return None;
    }
    if let Some(found) = text.take(wording!(
        r"@ adds (\d+) to its ac against (?:that|the) attack(?:, (?:possibly|potentially) causing (?:it|the attack) to miss)?"
    )) {
        reader.out.triggers.last_mut()?.modifiers.push(Change::Ac(Amount::number(found[1].parse().ok()?)).into());
        return Some(());
    }
    if let Some(found) = text.take(wording!(r"@ reduces the damage it takes from the attack by (<dice>)")) {
        return reader.step(Does::ReduceDamage(text::dice(&found[1])?));
    }
    text.skip(wording!(r"response:|@ must (?:be able to )?see the attacker")).then_some(())
}
