//! Saves that a monster imposes: `must make a DC 13 Dexterity saving throw`, `Dexterity Saving Throw: DC 13`.

use std::ops::Range;

use buckler_rules::d20::Ability;

use super::conditions::{self, Imposed};
use super::damage;
use crate::words::{figure, sentence_end, sentence_start};
use crate::{Area, Doubt, Save, Shape, Until};

/// The words that give a save's ability and DC.
#[derive(Clone, Debug)]
pub(crate) struct Clause {
    pub ability: Ability,
    pub dc: i32,
    pub span: Range<usize>,
}

/// Every save in some text, in order.
pub(crate) fn clauses(lower: &str) -> impl Iterator<Item = Clause> {
    let wordings = pattern!(
        r"\bdc:? ?\d{1,2},? ?\(?<ability>\b\.?(?: or <ability>\b)?(?: ?sav(?:ing ?throw|e))?"
        r"|\b<ability>\.? ?sav(?:ing ?throw|e)[:,.]? ?(?:\(|(?:against|vs\.?|with|at|of) (?:a )?)?dc:? ?(?:of )?\d{1,2}\b"
        r"|\b<ability> \(?dc ?\d{1,2}\)? ?sav(?:ing ?throw|e)|\bsave:? <ability> dc ?\d{1,2}\b"
        r"|\b<ability> sav(?:ing throw|e) (?:of|\(save dc) \d{1,2}\b|\b<ability> dc ?\d{1,2}\b"
        // An ability that is misspelt, or has lost its ligatures, is known by how it starts.
        r"|\bdc ?\d{1,2} (?:str[ea]|dext|cons|intel|wis|char[ia]s)[a-z]*(?: [a-z]{2}){0,2} sav(?:ing ?throw|e)"
    );
    wordings.find_iter(lower).filter_map(|found| {
        let check =
            pattern!(r"^ ?(?:\([a-z ]+\) )?(?:ability )?check|^ \((?:athletics|acrobatics|perception|[a-z]+\) or)");
        let formula = pattern!(r"^ ?(?:\+|plus\b)");
        let after = &lower[found.end()..];
        // "Con DC 12" is a save only if what follows says so.
        let is_bare = pattern!(r"^<ability> dc ?\d+$").is_match(found.as_str())
            && !pattern!(r"^,? (?:half|for half|negates|or|each)\b").is_match(after);
        if check.is_match(after) || formula.is_match(after) || is_bare {
            return None;
        }
        let ability = pattern!("<ability>").find(found.as_str())?.as_str().parse().ok()?;
        Some(Clause { ability, dc: figure(pattern!(r"(\d+)"), found.as_str())?, span: found.range() })
    })
}

/// Whether a text forces a save, though [`clauses`] may not find its figures.
pub(super) fn is_announced(lower: &str) -> bool {
    pattern!(
        r"\bmust (?:succeed (?:on|at)|make|roll|pass) an? [^.]{0,40}?sav(?:ing throw|e)\b|<ability> saving throw:"
        r"|\bdc ?\d+ sav(?:ing throw|e)\b"
    )
    .is_match(lower)
}

/// Where the words about a save start, if no target makes it now: it is the monster's own, or comes after a rest.
pub(super) fn set_aside(lower: &str, clause: &Clause) -> Option<usize> {
    let own = sentence_start(lower, clause.span.start);
    let hurt = pattern!(r"^\s*if ([a-z' -]+?) takes \d+ (?:or more )?damage\b.* must\b")
        .captures(&lower[own..clause.span.start]);
    if hurt.is_some_and(|hurt| !pattern!(r"\b(?:target|creature|victim)\b").is_match(&hurt[1])) {
        return Some(own);
    }
    let before = lower[..own].trim_end().trim_end_matches('.');
    let start = if before.ends_with("following effect") { sentence_start(lower, before.len()) } else { own };
    let later = pattern!(r"\bfinishes a (?:long|short) rest\b|^\s*(?:for )?every \d+ (?:hours|days)\b");
    later.is_match(&lower[start..clause.span.start]).then_some(start)
}

/// Reads the save of `clause`. One that follows a hit has no area, and no damage before it.
pub(super) fn read(text: &str, lower: &str, clause: &Clause, after_hit: bool, doubts: &mut Vec<Doubt>) -> Save {
    let mut save = Save::new(clause.ability, clause.dc);
    let from = clause.span.end;
    let mut later = clauses(&lower[from..]);
    let next = later.next();
    let limit = next.as_ref().map_or(lower.len(), |next| from + next.span.start);
    if next.into_iter().chain(later).any(|next| (next.ability, next.dc) != (clause.ability, clause.dc)) {
        doubts.push(Doubt::FurtherSave);
    }
    let lower = &lower[..limit];
    let (own_start, own_end) = (sentence_start(lower, clause.span.start), sentence_end(lower, from));

    let mut failure = failure(lower, from);
    // What befalls only those with few hit points is left to the GM, and what befalls the rest is read.
    let first_end = sentence_end(lower, failure);
    if pattern!(r"^if [a-z ]+ has \d+ hit points or (?:fewer|less)").is_match(&lower[failure..first_end]) {
        doubts.push(Doubt::Partly);
        failure = lower[failure..].find("otherwise").map_or(limit, |at| failure + at);
    }
    let in_failure = damage::first(lower, failure..sentence_end(lower, failure));
    let ahead = || damage::first(lower, own_start..clause.span.start).filter(|_| !after_hit);
    if let Some(first) = in_failure.or_else(ahead).filter(|first| !damage::is_ongoing(&lower[first.span.end..])) {
        let blow = damage::blow(text, lower, first, limit);
        doubts.extend(blow.doubt);
        save.damage = blow.damage;
    }

    save.half = half_damage(lower, own_start).is_some() && !save.damage.is_empty();

    if lower[failure..].contains("second failure") || lower[failure..].contains("failure by") {
        doubts.push(Doubt::Partly);
    }
    let success = pattern!(r"\bsuccess ?:|\bon a success|\bsecond failure|\bfailure by").find(&lower[failure..]);
    let mut imposed =
        conditions::of_failure(&lower[failure..success.map_or(limit, |success| failure + success.start())]);
    if imposed.conditions.is_empty()
        && pattern!(r"^[^.]{0,12}\b(?:negates|to avoid|to resist|ends)").is_match(&lower[from..])
    {
        let sentence = &lower[own_start..own_end];
        imposed = Imposed::new(conditions::named(sentence), sentence);
    }
    save.repeats = crate::words::sentences(&lower[from..]).any(repeats);
    save.conditions = imposed.conditions;
    save.until = match imposed.until {
        // A turn's end is then only when the save comes again.
        Some(Until::TargetTurnEnds) if save.repeats => None,
        None if save.repeats && lower[from..].contains("after 1 minute, it succeeds") => Some(Until::Rounds(10)),
        None => conditions::stated_length(&lower[from..]),
        until => until,
    }
    .filter(|_| !save.conditions.is_empty());
    save.area = if after_hit { None } else { area(&lower[..own_end]) };
    save
}

/// The first words after `from` that give a success half the damage.
pub(crate) fn half_damage(lower: &str, from: usize) -> Option<Range<usize>> {
    let half = pattern!(
        r"\bhalf (?:as much|damage|dmg|that|on|if|with|the (?:[a-z]+ )?damage)|\bhalve[sd]\b|\b(?:for|or|takes?) half\b|\bhalf[.)]|\bhalf$|1/2 (?:damage|on)"
    );
    let mut found = half.find_iter(&lower[from..]).map(|words| from + words.start()..from + words.end());
    let is_of_something_else =
        |before: &str| ["equal to ", "speed is ", "speed "].iter().any(|words| before.ends_with(words));
    found.find(|words| !is_of_something_else(&lower[..words.start]))
}

/// Where the text says what a failure does: in the save's own sentence, or in one soon after it.
fn failure(lower: &str, from: usize) -> usize {
    let own_end = sentence_end(lower, from);
    let labelled = pattern!(r"\bfail(?:ure|ed save)? ?:|\ndamage ?:").find(&lower[from..]);
    if let Some(label) = labelled {
        return lower.len() - lower[from + label.end()..].trim_start().len();
    }
    if pattern!(r"\bor\b|\btak(?:es?|ing)\b|\bfail|\dd\d|\bto avoid\b").is_match(&lower[from..own_end]) {
        return from;
    }
    let fails = pattern!(r"\bfail(?:s|ed|ure)?\b").find_iter(&lower[own_end..]).map(|word| own_end + word.start());
    let mut starts = fails.map(|at| sentence_start(lower, at).max(own_end)).take(3);
    starts.find(|&start| !lower[start..sentence_end(lower, start)].contains("5 or more")).unwrap_or(from)
}

fn repeats(sentence: &str) -> bool {
    let again =
        pattern!(r"\b(?:repeat(?:s|ing)?|re-?rolls?|re-?attempt) (?:the|this|its|that) sav|\banother [a-z ]*sav");
    sentence.contains("save ends")
        || (again.is_match(sentence) && pattern!(r"\b(?:end|start|on each) of\b.*\bturn").is_match(sentence))
}

fn area(lower: &str) -> Option<Area> {
    let shaped = pattern!(
        r"(\d+)[- ]*(?:foot|feet|ft\.?|')[- ,]*(?:(?:long|radius)[ ,]*)?(?:\d+[- ]*(?:foot|ft\.?)[- ]*(?:wide|high|tall) )?"
        r"(cone|line|sphere|cube|square|cylinder|emanation|radius)\b"
    );
    if let Some(found) = shaped.captures(lower).filter(|found| &found[1] != "1") {
        let shape = match &found[2] {
            "cone" => Shape::Cone,
            "line" => Shape::Line,
            "cube" | "square" => Shape::Cube,
            "cylinder" => Shape::Cylinder,
            "emanation" => Shape::Emanation,
            _ => Shape::Sphere,
        };
        return Some(Area { shape, feet: found[1].parse().ok()? });
    }
    if let Some(feet) = figure(pattern!(r"\bline\b[^.]{0,30}?(\d+) (?:feet|ft\.?) long"), lower) {
        return Some(Area { shape: Shape::Line, feet });
    }
    let around =
        pattern!(r"\b(?:each|all|every|any)\b[^.]{0,60}?\bwithin (\d+) ?(?:feet|ft)\.?( of (?:that|the|a) point)?")
            .captures(lower)?;
    // In "three bolts, each of which can strike a target within 120 feet", that is a range.
    if around[0].starts_with("each of which") {
        return None;
    }
    let is_thrown = lower[..around.get_match().start()].contains(" at a point ");
    let shape = if around.get(2).is_some() || is_thrown { Shape::Sphere } else { Shape::Emanation };
    Some(Area { shape, feet: around[1].parse().ok()? })
}
