//! Damage as it is written: `7 (1d8 + 3) slashing damage plus 3 (1d6) fire damage, or …`.

use std::ops::Range;

use buckler_dice::Expr;
use buckler_rules::d20::DamageType;

use crate::words::sentence_end;
use crate::{Alternative, Damage, Doubt};

/// One amount of damage, and where it stands.
pub(crate) struct Amount {
    /// One part, unless its brackets name several types.
    pub parts: Vec<Damage>,
    pub span: Range<usize>,
    /// A term such as `+ PB` was left out of it.
    pub formula: bool,
}

/// The first amount of damage within `range`.
pub(crate) fn first(lower: &str, range: Range<usize>) -> Option<Amount> {
    let mut from = range.start;
    while from < range.end {
        let text = &lower[from..range.end];
        let found = pattern!(r"\(?\b(?:\d*d\d+|\d+)").find(text)?;
        if let Some(amount) = amount_at(&lower[..range.end], from + found.start()) {
            return Some(amount);
        }
        from += found.end();
    }
    None
}

fn amount_at(lower: &str, start: usize) -> Option<Amount> {
    let figures = pattern!(
        r"^(?:\d+ ?)?[(\[] ?(?<bracketed>(?:\d+ ?[-+*×x] ?)?(?:\(\d*d[-+0-9d ]+\)|\d*d\d+)(?: ?[-+—*×x] ?\d*d?\d+)*)"
        r"(?<more>[^()\[\]]*)[)\]]"
        r"|^\(?(?<bare>\d* ?d\d+(?: ?[*×x] ?\d+\b)?(?: ?[-+—] ?\d+\b)?)(?: \((?:(?:avg|average)[.:]? ?)?\d[-+0-9d ]*\))?"
        r"|^\(?(?<flat>\d+)(?: \(\d+\))?"
    )
    .captures(&lower[start..])?;
    let mut end = start + figures.get_match().end();
    // The last number of "11 (26 + 4)", whose dice are garbled.
    let mut formula = figures.name("flat").is_some()
        && lower[end..].starts_with(')')
        && lower[..start].trim_end().ends_with(['+', '-']);
    if let Some(unknown) = pattern!(
        r"^ ?(?:\+|plus) ?(?:pb|<ability>(?: mod[a-z]*)?|(?:your|the|its) [a-z' ]+? (?:level|modifier|bonus))\b"
    )
    .find(&lower[end..])
    {
        formula = true;
        end += unknown.end();
    }
    let more = figures.name("more").map_or("", |more| more.as_str().trim());
    let inside = pattern!(r"^<type>\b").find(more).map(|kind| kind.as_str());
    let whole = figures.name("bracketed").and_then(|dice| arithmetic(&format!("{} {more}", dice.as_str())));
    let hides_dice = pattern!(r"\dd\d").is_match(more);
    formula |= whole.is_none() && !more.is_empty() && (inside.is_none() || hides_dice);

    let named = pattern!(
        r"^[ )\]]*(?:(?:hit )?points? of |extra |additional |(?:non)?magic(?:al)? )*\[?(?<kind><type>)\b\]?"
        r"(?:(?:,|,? or|/) ?<type>\b)*(?: ?(?:damage|dmg))?"
        r"|^[ )\]]*(?:points? of )?(?:(?<word>[a-z]+) )?(?:damage|dmg)\b(?: \((?<after><type>)\))?"
    )
    .captures(&lower[end..]);
    // "Reach: 5 ft Damage: …" gives a distance and then a label.
    let named = named.filter(|named| named.name("word").is_none_or(|word| !matches!(word.as_str(), "ft" | "feet")));
    let dice = figures.name("bracketed").or(figures.name("bare"));
    let is_typed = whole.as_ref().is_some_and(|whole| whole.parts().iter().any(|(label, _)| label.is_some()));
    if named.is_none() && inside.is_none() && !is_typed {
        // With no word for damage after them, only dice that measure nothing else will do.
        let measure =
            pattern!(r"^ ?(?:[x×*]|(?:rounds?|minutes?|hours?|days?|feet|ft|years?|hit points?|hp|temporary)\b)");
        let ends = pattern!(r"^\)? ?(?:$|[.,;\n(]|(?:plus|and|or|on|if)\b|\+)");
        if dice.is_none() || measure.is_match(&lower[end..]) || !ends.is_match(&lower[end..]) {
            return None;
        }
    }
    let group = |name| Some(named.as_ref()?.name(name)?.as_str());
    let kind = group("kind").or(group("after")).or(inside).and_then(|kind| kind.parse().ok());
    let kind = kind.or_else(|| misspelt_type(group("word")?));
    let dice = whole.or_else(|| arithmetic(dice.or(figures.name("flat"))?.as_str()))?;
    let part = |(label, dice): (Option<&str>, Expr)| {
        Damage::new(dice, label.map_or(kind.unwrap_or_default(), |label| DamageType::of_label(Some(label))))
    };
    end += named.map_or(0, |named| named.get_match().end());
    Some(Amount { parts: dice.parts().into_iter().map(part).collect(), span: start..end, formula })
}

/// Dice as a book writes them: `2d6 + 4 plus 1d6 fire`, `2d4 x 2`.
fn arithmetic(lower: &str) -> Option<Expr> {
    let summed = pattern!(r",? (?:plus|and) ").replace_all(lower, "+");
    pattern!(r"([0-9)]) ?x").replace_all(&summed, "$1*").parse().ok()
}

/// Whether any dice in some text are far from the average printed beside them: `11 (2d66 + 4)`, `2d6 fire (avg. 17)`.
pub(super) fn belies_average(lower: &str) -> bool {
    let pairs = pattern!(
        r"(?:^|[^-+0-9d] ?)\b(?<before>\d+) ?\((?<inside>(?:\([^()]*\)|[^()])*d\d(?:\([^()]*\)|[^()])*)\)"
        r"|\b(?<bare>\d+d\d+(?: ?[-+*] ?\d+\b)*)(?:[a-z ]{0,24} \((?:avg|average)[.:]? ?| \()(?<after>\d+)\)"
    );
    pairs.captures_iter(lower).take(MOST_PARTS).any(|found| {
        let either = |one, other| Some(found.name(one).or(found.name(other))?.as_str());
        let dice = either("inside", "bare").and_then(arithmetic);
        let printed = either("before", "after").and_then(|printed| printed.parse::<i64>().ok());
        // Some round up, and none prints less than 1.
        dice.zip(printed).is_some_and(|(dice, printed)| dice.average().max(1).abs_diff(printed) > 1)
    })
}

/// Whether some text deals dice of damage at once.
pub(super) fn deals_dice(lower: &str) -> bool {
    let amounts = std::iter::successors(first(lower, 0..lower.len()), |last| first(lower, last.span.end..lower.len()));
    amounts.take(MOST_PARTS).any(|amount| {
        let is_damage = pattern!(r"<type>|damage|dmg").is_match(&lower[amount.span.clone()]);
        is_damage && amount.parts.iter().any(|part| part.dice.has_dice()) && !is_ongoing(&lower[amount.span.end..])
    })
}

/// The type that a word is another game's name for, or that a long one misses by a letter or two: `bludgeing`.
pub(crate) fn misspelt_type(word: &str) -> Option<DamageType> {
    match word {
        "electricity" | "electric" | "electrical" | "shock" => return Some(DamageType::Lightning),
        "sonic" => return Some(DamageType::Thunder),
        "frost" => return Some(DamageType::Cold),
        _ => {}
    }
    let most_slips = if word.len() > 7 { 2 } else { usize::from(word.len() > 5) };
    DamageType::ALL
        .iter()
        .copied()
        .find(|kind| word.len() < 16 && strsim::osa_distance(word, kind.name()) <= most_slips)
}

/// All the damage of one blow.
#[derive(Default)]
pub(super) struct Blow {
    pub damage: Vec<Damage>,
    pub alternatives: Vec<Alternative>,
    pub doubt: Option<Doubt>,
}

/// No blow has this many parts; the limit keeps absurd input cheap.
const MOST_PARTS: usize = 12;

/// Follows the chain of `plus` and `or` from `first` to the end of its sentence, or to `limit`.
pub(super) fn blow(text: &str, lower: &str, first: Amount, limit: usize) -> Blow {
    let end = sentence_end(lower, first.span.end).min(limit).max(first.span.end);
    let mut amounts = vec![first];
    while let Some(next) = self::first(lower, amounts[amounts.len() - 1].span.end..end) {
        if amounts.len() == MOST_PARTS {
            break;
        }
        amounts.push(next);
    }

    let formula = |amount: &Amount| amount.formula.then_some(Doubt::Formula);
    let mut blow = Blow { damage: amounts[0].parts.clone(), doubt: formula(&amounts[0]), ..Blow::default() };
    for (index, amount) in amounts.iter().enumerate().skip(1) {
        let before = &lower[amounts[index - 1].span.end..amount.span.start];
        let after = amount.span.end..amounts.get(index + 1).map_or(end, |next| next.span.start);
        let when = condition(text, lower, after.clone());
        let adds = pattern!(
            r"(?:\bplus|\band|[+&]|\bas well as)(?: (?:the target |it )?takes)?(?: an?)?(?: extra| additional)? ?$"
        );
        if is_ongoing(&lower[after]) {
            break;
        } else if adds.is_match(before) {
            blow.add(
                &amount.parts,
                when,
                condition(text, lower, amounts[index - 1].span.end..amount.span.start).is_some(),
            );
        } else if pattern!(r"\bor ?$").is_match(before) || (when.is_some() && before.trim_end().ends_with([',', '('])) {
            blow.alternatives.push(Alternative { when: when.unwrap_or_default(), damage: amount.parts.clone() });
        } else {
            // "…, or half as much (3d6)" only spells out what a success takes.
            let is_lost = deals_dice(&lower[amount.span.start..end]) && !pattern!(r"\bhalf\b|\bsucce").is_match(before);
            blow.doubt = blow.doubt.or(is_lost.then_some(Doubt::Damage));
            break;
        }
        blow.doubt = blow.doubt.or(formula(amount));
    }
    // "7 slashing plus 3 fire, or 8 slashing with two hands" keeps its fire.
    for alternative in blow.alternatives.iter_mut().filter(|alternative| alternative.damage.len() == 1) {
        alternative.damage.extend_from_slice(&blow.damage[1..]);
    }
    blow
}

impl Blow {
    /// Adds a "plus" part. After an alternative's own condition, it belongs to every case.
    fn add(&mut self, parts: &[Damage], when: Option<String>, after_clause: bool) {
        match (self.alternatives.last_mut(), when) {
            (Some(open), when) if open.when.is_empty() && !after_clause => {
                open.damage.extend_from_slice(parts);
                open.when = when.unwrap_or_default();
            }
            (_, Some(when)) => {
                let damage = [&self.damage, parts].concat();
                self.alternatives.push(Alternative { when, damage });
            }
            (_, None) => self.damage.extend_from_slice(parts),
        }
    }
}

/// The clause that limits the damage before it: `if used with two hands`.
fn condition(text: &str, lower: &str, after: Range<usize>) -> Option<String> {
    let clause = pattern!(
        r"^ ?\(?((?:if|when|while|with|against|at range|in melee|in [a-z]+(?: or [a-z]+)? form|two-hand|versatile)[^,.;()—\n]*)"
    );
    let found = clause.captures(&lower[after.clone()])?.get(1)?;
    let clause = text[after.start + found.start()..after.start + found.end()].trim_end();
    Some(
        [" or", " plus", "-plus", " and"]
            .iter()
            .fold(clause, |clause, joint| clause.trim_end_matches(joint))
            .to_owned(),
    )
}

/// Whether the words after some damage put it off to later turns.
pub(super) fn is_ongoing(after: &str) -> bool {
    pattern!(r"^ ?(?:at the (?:start|end|beginning) of|each (?:round|turn|time)|every|for (?:each|every)|per)\b")
        .is_match(after)
        && !pattern!(r"^ ?per (?:ray|beam|bolt|dart|missile|hit|attack)\b").is_match(after)
}
