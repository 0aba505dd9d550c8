//! Conditions such as "if the target is prone" and "while in sunlight".

use buckler_fifth::language::{Amount, Predicate, Stat, State, Whom};
use buckler_rules::d20::Condition;

use crate::abilities::reader::Reader;
use crate::abilities::text::{self, Text};

pub(super) fn clause(reader: &mut Reader, text: &mut Text) -> Option<()> {
    if text.skip(wording!(r"otherwise")) {
        let [only] = reader.earlier_ifs.as_slice() else { return None };
        reader.sentence.only_if.push(!only.clone());
        return Some(());
    }
    let only_if = condition(reader, text)?;
    reader.sentence.only_if.extend(only_if);
    Some(())
}

/// A condition with its opening word. It may come to no predicate, as "if the target is a creature" does.
pub(super) fn condition(reader: &mut Reader, text: &mut Text) -> Option<Vec<Predicate>> {
    let opening = text.take(wording!(r"if|while|unless|provided(?: that)?|as long as"))?;
    let mut all = Vec::new();
    let mut about = reader.sentence.subject;
    loop {
        if text.skip(wording!(r"@")) {
            about = Whom::Bearer;
        } else if !text.skip(wording!(r"it")) && text.skip(wording!(r"(?:the |that )?(?:target|creature)")) {
            about = Whom::Target;
        }
        all.extend(term(reader, text, about)?);
        if !wording!(r"and (?:@ (?:moved|had|isn't|doesn't)|isn't|doesn't)").is_match(text.0) {
            break;
        }
        text.skip(wording!(r"and"));
    }
    // "If the target is a creature, it …" names the subject of what follows.
    if text.0.starts_with(',') {
        let is_of_it = about == Whom::Bearer && reader.place == crate::abilities::reader::Place::Passive;
        reader.sentence.subject = if is_of_it { Whom::Bearer } else { reader.victim };
    }
    match (&opening[0], all.as_slice()) {
        ("unless", [only]) => Some(vec![!only.clone()]),
        ("unless", _) => None,
        _ => Some(all),
    }
}

pub(super) fn is(who: Whom, state: State) -> Predicate {
    if who == Whom::Bearer { Predicate::Bearer(state) } else { Predicate::Target(state) }
}

pub(super) fn can_act() -> Predicate {
    !Predicate::Bearer(State::Is(Condition::Incapacitated))
}

/// `Some(None)` for what is understood and always holds.
fn term(reader: &mut Reader, text: &mut Text, about: Whom) -> Option<Option<Predicate>> {
    if let Some(found) = text.take(wording!(
        r"is an? (?:creature (?:other than|that isn't)|non-) ?((?:an? )?[a-z]+(?:,? or (?:an? )?[a-z]+)*)(?: creature)?"
    )) {
        return Some(Some(spared(reader, &found[1])?));
    }
    if let Some(found) = text.take(wording!(r"(?:is a creature that )?has (\d+) hp or (?:fewer|less)")) {
        let most = Amount::number(found[1].parse().ok()?);
        return (about == Whom::Target).then(|| Some(Predicate::AtLeast(Box::new([most, Stat::TargetHp.into()]))));
    }
    if let Some(found) = text.take(wording!(r"is (?:an? )?(<size>)(?: creature)?( grappled by @)?")) {
        reader.tell(format!(
            "Its added effect is for {} targets.",
            crate::words::title_case(&found[1]).replace("Sm", "sm")
        ));
        reader.sentence.is_story = false;
        return Some(found.get(2).map(|_| is(about, State::Is(Condition::Grappled))));
    }
    if text.skip(wording!(r"is an? humanoid")) {
        let others = ["beast", "construct", "elemental", "fey", "fiend", "monstrosity", "plant", "undead"];
        return Some(Some(!Predicate::Target(State::Type(others.map(String::from).to_vec()))));
    }
    if text.skip(wording!(
        r"is a creature(?: or a flammable object(?: that isn't being worn or carried)?)?|doesn't already have an? [a-z ]*wound"
        r"|doesn't have one|isn't already (?:grappling|constricting) a creature|doesn't have two other creatures grappled"
    )) {
        return Some(None);
    }
    predicate(reader, text, about).map(Some)
}

fn predicate(reader: &mut Reader, text: &mut Text, about: Whom) -> Option<Predicate> {
    if text.skip(wording!(r"(?:is )?bloodied|has half (?:of )?its hp or (?:fewer|less)")) {
        return Some(is(about, State::Bloodied));
    }
    if text.skip(wording!(r"doesn't have all (?:of )?its hp")) {
        return Some(is(about, State::Wounded));
    }
    if text.skip(wording!(r"has at least 1 hp")) {
        return Some(!is(about, State::Down));
    }
    if text.skip(wording!(
        r"(?:this|the(?: <type>)?) (?:damage|attack) reduces the target to 0 hp|is reduced to 0 hp by this (?:attack|damage)"
    )) {
        return Some(Predicate::Target(State::Down));
    }
    if let Some(found) = text.take(wording!(r"(is|isn't) (<condition>)(?: by @)?")) {
        let state = is(about, State::Is(found[2].parse().ok()?));
        return Some(if &found[1] == "is" { state } else { !state });
    }
    if text.skip(wording!(r"(?:the attack roll )?ha[sd] advantage(?: on the attack roll| against the target)?")) {
        return Some(Predicate::Advantage);
    }
    if text.skip(wording!(r"can see @")) {
        return Some(!Predicate::Target(State::Is(Condition::Blinded)));
    }
    if let Some(found) =
        text.take(wording!(r"moved (\d+)\+ feet straight toward (?:it|the target) immediately before the hit"))
    {
        return reader.fact(&format!("charging at least {} feet", &found[1]));
    }
    let found = text.take(wording!(
        r"(is |isn't )?(in (?:direct )?sunlight(?: or running water)?|in bright light|in dim light or darkness|in darkness|underwater)"
    ))?;
    let fact = reader.fact(&found[2]).filter(|_| about == Whom::Bearer)?;
    Some(if found.get(1).is_some_and(|verb| verb.as_str() == "isn't ") { !fact } else { fact })
}

/// That the target is of none of the kinds that some words name.
pub(super) fn spared(reader: &mut Reader, kinds: &str) -> Option<Predicate> {
    let types = text::creature_types(kinds);
    if pattern!(r"\belf\b").is_match(kinds) {
        reader.leave("It does nothing to an elf.");
    }
    (!types.is_empty()).then(|| !Predicate::Target(State::Type(types)))
}
