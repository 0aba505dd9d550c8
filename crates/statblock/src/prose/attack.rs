//! Attack clauses: `Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: …`, and their terser kin.

use std::ops::Range as Span;

use super::{conditions, damage};
use crate::words::{figure, sentence_end, signed, without_brackets};
use crate::{Attack, Doubt, Range};

/// A monster's attack bonus, where it stands in some text.
#[derive(Clone, Debug)]
pub(crate) struct Bonus {
    pub value: i32,
    /// The words that a DC replaces: `+5 to hit`.
    pub span: Span<usize>,
    /// Where the whole clause starts, with any `Melee Weapon Attack:`.
    pub start: usize,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// After words that announce an attack.
    Announced,
    /// With only `to hit` or the like to mark it.
    Bare,
    /// A caster's `+7 to hit with spell attacks`.
    Spells,
}

/// Every attack bonus in some text, in order.
pub(crate) fn bonuses(lower: &str) -> impl Iterator<Item = Bonus> {
    let numbers = pattern!(
        r"(?:\b1?d20 ?)?([-+—] ?\d{1,2})\b|([-+]\d{1,2})(?:to|reach|range)|\b(\d{1,2})(?: ?to hit|, (?:reach|range))"
    );
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let found = numbers.find_at(lower, from)?;
            from = found.end();
            let bonus = is_plausible(lower, found.range())
                .then(|| numbers.captures(found.as_str())?.iter().skip(1).flatten().next())
                .flatten()
                .and_then(|number| {
                    bonus_at(lower, found.start()..found.start() + number.end(), signed(number.as_str())?)
                });
            if let Some(bonus) = bonus {
                from = from.max(bonus.span.end);
                return Some(bonus);
            }
        }
    })
}

/// Rules out the modifier of some dice, the end of a span such as `5-6`, and a distance.
fn is_plausible(lower: &str, number: Span<usize>) -> bool {
    let after = lower[number.end..].trim_start_matches([' ', '-']);
    let before = lower[..number.start].trim_end();
    let sum = before.ends_with(|c: char| c.is_ascii_digit()) && !after.starts_with("to hit");
    !sum && !["ft", "feet", "foot", "/", "'"].iter().any(|unit| after.starts_with(unit))
}

fn bonus_at(lower: &str, number: Span<usize>, value: i32) -> Option<Bonus> {
    let window = lower.ceil_char_boundary(number.start.saturating_sub(64));
    let (before, after) = (&lower[window..number.start], &lower[number.end..]);
    let label = pattern!(r"\b(?:to[ -]hit|hit bonus|attack bonus|attack mod(?:ifier)?|atk)[:= ]*$").find(before);
    // "makes a ranged attack with a +4 bonus against one target"
    let narrated = after.starts_with(" bonus against") && before.ends_with("attack with a ");
    if narrated {
        let span = number.start - "with a ".len()..number.end + " bonus".len();
        return Some(Bonus { value, start: span.start, span, kind: Kind::Bare });
    }
    let head = &before[..label.map_or(before.len(), |label| label.start())];
    let lead = pattern!(
        r"(?:melee?|ranged?)(?:(?: ?/ ?| or | and )(?:melee|ranged))?(?: ?[a-z]+){0,3}? ?attacks?(?: ?rolls?)?[-—:.,;(\[ ]*$"
        r"|\b(?:melee|ranged)(?:(?: ?/ ?| or )(?:melee|ranged))?(?: (?:weapon|spell))?[-—:.,;( ]*$"
        r"|\b(?:(?:weapon|spell) )?attack(?: roll)?(?: ?[:,(] ?| )$|\b[mr][ws]ak?[:, ]+$"
    )
    .find(head);
    let tail =
        pattern!(r"^ ?(?:bonus )?(?:to[ -]?hit\b|to attack\b|vs\.? ac\b|(?:attack|atk)(?: bonus)? ?[,;.)]|hit[,;])")
            .find(after);
    let tail = tail.map(|tail| tail.as_str().trim_end_matches([',', ';', '.', ')', ' ']).len());
    let end = number.end + tail.unwrap_or(0);
    let start = label.map_or(number.start, |label| window + label.start());

    let for_spells = pattern!(r"^ (?:with|on|for) (?:its |his |her |their )?spell(?:s| attacks?)\b|^ spell attack")
        .is_match(&lower[end..])
        || pattern!(
            r"(?:\bdc \d+[,;] (?:and )?(?:spell attack )?|spell attack (?:bonus|modifier)(?: is| of)?:? |spell attacks: |spell $)$"
        )
        .is_match(&lower[window..start]);
    // "Bite +4 (1d6+2 piercing)", "Bite (+4, 1d6+2)", "Bite. +4, reach 5 ft."
    let terse = || {
        !head.trim_end().ends_with(')')
            && pattern!(
                r"^\)?[,;:/ ]+\(?(?:reach\b|ranged?\b|melee\b|(?:\d+ \()?\d+d\d|\d+(?:/\d+)? ?ft\b|(?:hit|damage|dmg):)"
            )
            .is_match(after)
            && !lower[number.clone()].contains(' ')
    };
    // "gains +2 to hit", "a +1 bonus to attack rolls"
    let modifies = pattern!(r"\b(?:gains?|gets?|receives?|grants?|adds?|suffers?|takes?|additional|extra)(?: an?)? $")
        .is_match(before)
        || pattern!(r"^ (?:rolls?|and (?:to )?damage)").is_match(&lower[end..])
        || after.starts_with(" bonus to attack");
    let kind = match () {
        () if modifies => return None,
        () if for_spells && (tail.is_some() || head.contains("spell") || after.starts_with(" spell")) => Kind::Spells,
        () if lead.is_some() => Kind::Announced,
        () if tail.is_some() || label.is_some() || terse() => Kind::Bare,
        () => return None,
    };
    Some(Bonus { value, span: start..end, start: lead.map_or(start, |lead| window + lead.start()), kind })
}

/// Whether some text holds the words that open an attack, whatever follows them.
pub(crate) fn is_announced(lower: &str) -> bool {
    pattern!(
        r"(?:melee|ranged) ?(?:weapon |spell )?attack(?: roll)? ?:|(?:weapon|spell) attack ?:|\bto hit, (?:reach|range)"
    )
    .is_match(lower)
}

/// The first bonus that belongs to an attack of the text's own.
pub(crate) fn first_bonus(lower: &str) -> Option<Bonus> {
    bonuses(lower).find(|bonus| bonus.kind != Kind::Spells)
}

/// Reads the attack whose bonus is `bonus`. A save that starts at `save_at` takes the damage after it.
pub(super) fn read(text: &str, lower: &str, bonus: &Bonus, save_at: Option<usize>, doubts: &mut Vec<Doubt>) -> Attack {
    let from = bonus.span.end;
    let limit = save_at.filter(|&at| at >= from).unwrap_or(lower.len());
    let marker = pattern!(r"\bhit ?[:—]|[.,;] ?hit\b|\bon (?:a )?hit\b|\b(?:damage|dmg) ?:").find(&lower[from..limit]);
    let first = damage::first(lower, from..limit);
    let hit = match (marker, &first) {
        (Some(marker), Some(first)) if first.span.start < from + marker.start() => first.span.start,
        (Some(marker), _) => from + marker.end(),
        (None, Some(first)) => crate::words::sentence_start(lower, first.span.start).max(from),
        (None, None) => from,
    };
    let hit = lower.len() - lower[hit..].trim_start_matches([' ', '\n', '.', ':']).len();
    let hit = hit.min(limit);

    // The reach may stand between the announcement and the bonus.
    let announced = pattern!(r"(?:melee|ranged)[a-z ]{0,24} attack")
        .find(&lower[..bonus.start])
        .filter(|_| bonus.kind == Kind::Bare);
    let start = announced.map_or(bonus.start, |lead| lead.start());
    let aim = &lower[start..first.as_ref().map_or(limit, |first| first.span.start).min(sentence_end(lower, hit))];
    let mut attack = aimed(announced.map_or(&lower[start..bonus.span.start], |lead| lead.as_str()), aim);
    attack.bonus = bonus.value;
    if pattern!(r"^ ?(?:\+|plus) ?(?:pb|your|the|its|prof)").is_match(&lower[from..]) {
        doubts.push(Doubt::Formula);
    }

    let later = |first: &damage::Amount| {
        let opening = &lower[hit.min(first.span.start)..first.span.start];
        let put_off = pattern!(r"\b(?:at the (?:start|end) of|until|if|when)\b").is_match(&without_brackets(opening));
        first.span.start >= sentence_end(lower, hit) || put_off || damage::is_ongoing(&lower[first.span.end..])
    };
    match first {
        Some(first) if !later(&first) => {
            let blow = damage::blow(text, lower, first, limit);
            doubts.extend(blow.doubt);
            (attack.damage, attack.alternatives) = (blow.damage, blow.alternatives);
        }
        _ if pattern!(r"^\(?\d|^(?:<type> )?damage").is_match(&lower[hit..limit]) && marker.is_some() => {
            doubts.push(Doubt::Damage)
        }
        None if pattern!(r"\dd\d").is_match(&lower[hit..sentence_end(lower, hit).min(limit)]) => {
            doubts.push(Doubt::Damage)
        }
        _ => {}
    }
    let imposed = conditions::of_hit(&lower[hit..limit], limit < lower.len());
    (attack.conditions, attack.until) = (imposed.conditions, imposed.until);
    attack.escape_dc = figure(pattern!(r"escape (?:dc ?)?(\d+)"), &lower[hit..]);
    attack.crit_on = crit_range(&lower[from..]);
    attack.magical = attack.spell || pattern!(r"\) magical <type>").is_match(&lower[hit..limit]);
    attack
}

/// What kind of attack it is, and how far it goes.
fn aimed(lead: &str, aim: &str) -> Attack {
    let reach = figure(pattern!(r"reach:? ?(\d+)|(\d+)[ -]?(?:ft\.?|foot|feet) reach"), aim);
    let range = pattern!(r"ranged?:? ?\(?(\d+)(?: ?ft\.?)?(?: ?/ ?(\d+))?|(\d+) ?/ ?(\d+) ?(?:ft|feet)").captures(aim);
    let range = range.and_then(|found| {
        let mut feet = found.iter().skip(1).flatten().filter_map(|feet| feet.as_str().parse().ok());
        Some(Range { normal: feet.next()?, long: feet.next() })
    });
    let (says_melee, says_ranged) =
        (lead.contains("mele") || lead.starts_with("mw"), lead.contains("range") || lead.starts_with("rw"));
    let ranged = says_ranged || (range.is_some() && (!says_melee || reach.is_some()));
    let melee = says_melee || !ranged || (reach.is_some() && range.is_some());
    // Homebrew often has "reach" for "range", or a bare distance.
    let feet = reach.or(range.map(|range| range.normal)).or_else(|| figure(pattern!(r"(\d+) ?(?:ft|feet)"), aim));
    Attack {
        melee,
        ranged,
        spell: lead.contains("spell"),
        reach: feet.filter(|_| melee),
        range: range.or(feet.filter(|_| !melee).map(|normal| Range { normal, long: None })).filter(|_| ranged),
        ..Attack::default()
    }
}

/// The lowest critical face, from `scores a critical hit on a roll of 19 or 20`.
pub(super) fn crit_range(lower: &str) -> Option<u8> {
    figure(
        pattern!(
            r"\bcrit(?:ical|ically|s)?(?: hits?)? on (?:a |an )?(?:(?:d20 )?roll of |natural )?(1[0-9]) ?(?:-|or|to|,)"
        ),
        lower,
    )
}
