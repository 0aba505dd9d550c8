//! Advantage and disadvantage, and bonuses to rolls and to AC.

use buckler_fifth::language::{Amount, Change, Gives, Lasting, Modifier, Predicate, Selector, State, Step};
use buckler_fifth::language::{Trigger, Until, Whom, Window};
use buckler_rules::d20::{Condition, Conditions};

use crate::abilities::reader::{Place, Reader};
use crate::abilities::text::{self, Text};

pub(super) fn advantage(on: Selector) -> Modifier {
    Modifier::from(Change::Gives(Gives::Advantage)).on(on)
}

fn edge(word: &str) -> Modifier {
    Change::Gives(if word == "advantage" { Gives::Advantage } else { Gives::Disadvantage }).into()
}

pub(super) fn clause(reader: &mut Reader, text: &mut Text) -> Option<()> {
    if let Some(found) = text.take(wording!(r"(?:has|have|gains) (advantage|disadvantage) on")) {
        loop {
            rolls(reader, text, &found[1])?;
            let mut rest = *text;
            rest.skip(wording!(r",? ?(?:and|as well as)(?: on)?|,"));
            if rest.0.len() == text.0.len()
                || !wording!(r"(?:[a-z()]+ ){0,3}(?:checks|saves|attack rolls)").is_match(rest.0)
            {
                return Some(());
            }
            *text = rest;
        }
    }
    if let Some(found) =
        text.take(wording!(r"attack rolls against (?:@|it) (?:have|are made with) (advantage|disadvantage)"))
    {
        return reader.give(edge(&found[1]).on(Selector::Attacked));
    }
    if let Some(found) = text.take(wording!(r"the next attack roll made against the target (<any>+) has advantage")) {
        reader.sentence.until = super::conditions::duration(&mut Text(&found[1]));
        return reader.give(Modifier { once: true, ..advantage(Selector::Attacked) });
    }
    if text.skip(wording!(
        r"at the start of its turn, @ can gain advantage on all melee weapon attack rolls (?:it makes )?during that turn, "
        r"but attack rolls against it have advantage until the start of its next turn"
    )) {
        let reckless = Conditions::EMPTY.with(Condition::Reckless);
        let rash = Step::from(Lasting { until: Some(Until::TargetTurnStarts), ..Lasting::of(reckless) });
        reader.out.triggers.push(Trigger { optional: true, ..Trigger::on(Window::TurnStart, vec![rash.to(Whom::Bearer)]) });
        return Some(());
    }
    if let Some(found) =
        text.take(wording!(r"(?:gains|takes) an? ([-+]\d+) (?:bonus|penalty) to (?:its )?ac|its ac increases by (\d+)"))
    {
        return reader.give(Change::Ac(Amount::number(crate::words::captured(&found)?)));
    }
    if let Some(found) = text.take(wording!(
        r"rolls (<dice>) whenever it makes an ability check or attack roll and subtracts the number rolled from the d20 test"
    )) {
        let on = vec![Selector::Attack, Selector::Check];
        return reader.give(Modifier { on, ..Change::Subtract(text::dice(&found[1])?).into() });
    }
    let found = text.take(wording!(r"(?:if|whenever|when) @ takes (<types>) damage"))?;
    let only_if = vec![Predicate::Deals(text::named(&found[1]))];
    let is_a_trait = reader.place == Place::Passive;
    reader.open(Trigger { only_if, ..Trigger::on(Window::Damaged, Vec::new()) }, Whom::Bearer);
    is_a_trait.then_some(())
}

/// One kind of roll in a list of those that have an edge.
fn rolls(reader: &mut Reader, text: &mut Text, word: &str) -> Option<()> {
    let on = |selector| edge(word).on(selector);
    if text.skip(wording!(r"the next attack roll it makes")) {
        return reader.give(Modifier { once: true, ..on(Selector::Attack) });
    }
    if let Some(found) = text.take(wording!(r"(?:all |its |an )?(melee )?(?:weapon )?attack rolls?")) {
        let mut only_if: Vec<_> = found.get(1).map(|_| Predicate::Melee).into_iter().collect();
        if text.skip(wording!(r"against (?:any|a) (?:creature|target)")) {
            only_if.push(victim(reader, text)?);
        }
        return reader.give(on(Selector::Attack).only_if(only_if));
    }
    if text.skip(wording!(r"(?:all )?ability checks")) {
        return reader.give(on(Selector::Check));
    }
    if text.skip(wording!(r"d20 tests?")) {
        return reader.give(Modifier { on: vec![Selector::Attack, Selector::Save, Selector::Check], ..edge(word) });
    }
    if let Some(found) = text.take(wording!(
        r"(?:<ability> \()?([a-z]+)\)? checks(?: (?:that rely on|made to hide in|made while|based on|relying on) ([a-z ]+?(?: or [a-z]+)?)(?:$|,))?"
    )) {
        let (skill, case) = (crate::words::title_case(&found[1]), found.get(2).map(|case| case.as_str()));
        reader.tell(format!("Give its {skill} checks {word}{}.", case.map_or(String::new(), |case| format!(" ({case})"))));
        return Some(());
    }
    let mut only_if = Vec::new();
    if !text.skip(wording!(r"(?:all )?saves")) {
        let found = text.take(wording!(r"(<abilities>) saves"))?;
        only_if.push(Predicate::Save(text::abilities(&found[1])?));
    }
    text.skip(wording!(r"made"));
    if text.skip(wording!(r"against (?:spells and (?:other )?magic(?:al)? effects|magic)")) {
        only_if.push(Predicate::Magical);
    } else if text.skip(wording!(r"to maintain concentration")) {
        only_if.push(Predicate::Concentration);
    } else if let Some(found) = text.take(wording!(
        r"(?:against (?:being|effects that would knock it)|to (?:avoid|resist) being) (<conditions>)|to avoid or end the (<conditions>) conditions?"
    )) {
        return found.get(3).map(drop);
    } else if text.skip(wording!(r"against (?:any effect that turns|effects that turn) undead")) {
        only_if.push(Predicate::From("turn-undead".to_owned()));
    }
    reader.give(on(Selector::Save).only_if(only_if))
}

/// Whom an edge on attacks is against.
fn victim(reader: &mut Reader, text: &mut Text) -> Option<Predicate> {
    if text.skip(wording!(r"that doesn't have all (?:of )?its hp")) {
        return Some(Predicate::Target(State::Wounded));
    }
    if let Some(found) = text.take(wording!(r"(?:that is )?(<condition>)(?: by (?:it|@))?")) {
        return Some(Predicate::Target(State::Is(found[1].parse().ok()?)));
    }
    text.take(wording!(r"it has surprised"))?;
    reader.fact("attacking someone whom it has surprised")
}
