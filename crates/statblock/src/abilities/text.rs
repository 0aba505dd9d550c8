//! Rules text in one spelling.
//!
//! The plain form is in lower case, with `@` for the monster, `hp`, `save` and `feet`, dice without their average, and
//! `is prone` for "has the Prone condition". So one wording serves both editions.

use regex::Captures;

use crate::Monster;

const CREATURE_TYPES: [&str; 14] = [
    "aberration",
    "beast",
    "celestial",
    "construct",
    "dragon",
    "elemental",
    "fey",
    "fiend",
    "giant",
    "humanoid",
    "monstrosity",
    "ooze",
    "plant",
    "undead",
];

/// The sentences of an entry, as they are written.
pub(super) fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut from = 0;
    let stops = pattern!(r"\.[*_]* *|\n").find_iter(text).filter(|stop| {
        // A PDF may have lost the space after a stop.
        if !stop.as_str().ends_with([' ', '\n']) {
            let (before, after) = (&text[..stop.start()], &text[stop.end()..]);
            return before.ends_with(char::is_lowercase) && after.starts_with(char::is_uppercase);
        }
        let goes_on = !text[stop.end()..].starts_with(char::is_uppercase) || text[..stop.start()].ends_with("-ft");
        !(text[..stop.start()].ends_with("ft") && goes_on && stop.as_str() != "\n")
    });
    let ends = stops.map(|stop| stop.end()).chain([text.len()]);
    ends.map(move |end| text[std::mem::replace(&mut from, end)..end].trim())
        .filter(|sentence| sentence.contains(char::is_alphanumeric))
}

/// What a monster's text calls it, the longest first.
pub(super) struct OwnNames(Vec<String>);

impl OwnNames {
    pub fn of(monster: &Monster) -> Self {
        let name = crate::words::without_brackets(&monster.name).to_ascii_lowercase();
        let words: Vec<_> = name.split([' ', ',', '/']).filter(|word| !word.is_empty()).take(6).collect();
        let runs = (1..=words.len()).flat_map(|length| words.windows(length)).map(|run| run.join(" "));
        let mut names: Vec<_> = runs.chain(name.rsplit('-').next().map(String::from)).collect();
        names.push(monster.creature_type());
        // An archmage is "the mage", and a reskinned troll is often still "the troll".
        let openings = monster.entries.iter().take(64).filter_map(|entry| entry.text.strip_prefix("The "));
        let subjects: Vec<_> = openings.filter_map(|text| text.split([' ', '\'']).next()).collect();
        let is_its_own = |subject: &&&str| {
            name.contains(**subject) || subjects.iter().filter(|other| other == subject).count() * 2 > subjects.len()
        };
        names.extend(subjects.iter().filter(is_its_own).map(|subject| subject.to_ascii_lowercase()));
        let nouns = monster.entries.iter().take(64).flat_map(|entry| entry.text.split(" the ").skip(1).take(8));
        let nouns = nouns.filter_map(|rest| rest.split([' ', '\'', ',', '.']).next());
        names.extend(nouns.filter(|noun| noun.len() > 3 && name.trim_end().ends_with(noun)).map(String::from));
        names.retain(|name| name.len() > 1 && !["target", "creature", "the", "of"].contains(&name.as_str()));
        names.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        names.dedup();
        let is_proper = monster.entries.iter().take(64).any(|entry| words.iter().any(|word| opens(&entry.text, word)));
        let articles: &[&str] = if is_proper { &["the ", "this ", ""] } else { &["the ", "this "] };
        Self(articles.iter().flat_map(|article| names.iter().map(move |name| format!("{article}{name}"))).collect())
    }

    fn replace(&self, mut text: String) -> String {
        for name in &self.0 {
            let mut from = 0;
            while let Some(at) = text[from..].find(name.as_str()).map(|at| at + from) {
                let (before, after) = (&text[..at], &text[at + name.len()..]);
                let is_a_word = !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric);
                if is_a_word && !after.starts_with(" damage") {
                    text.replace_range(at..at + name.len(), "@");
                    from = at + 1;
                } else {
                    from = at + name.len();
                }
            }
        }
        text
    }
}

/// Whether a text starts with a name and no article, as that of someone with a name of their own does.
fn opens(text: &str, name: &str) -> bool {
    text.split_once(' ').is_some_and(|(first, rest)| {
        first.eq_ignore_ascii_case(name) && rest.split(' ').next().is_some_and(|verb| verb.ends_with('s'))
    })
}

const SPELLINGS: [(&str, &str); 43] = [
    ("hit point maximum", "max hp"),
    ("maximum hit points", "max hp"),
    ("hp maximum", "max hp"),
    ("maximum hp", "max hp"),
    ("hit points", "hp"),
    ("hit point", "hp"),
    ("saving throw", "save"),
    ("armor class", "ac"),
    ("beginning of", "start of"),
    ("-ft. ", "-foot "),
    ("-ft ", "-foot "),
    ("ft.", "feet"),
    (" ft ", " feet "),
    ("cannot", "can't"),
    ("does not ", "doesn't "),
    ("is not ", "isn't "),
    ("paralysed", "paralyzed"),
    (" magically ", " "),
    (" also ", " "),
    (" immediately ", " "),
    (" instantly ", " "),
    (" his or her ", " its "),
    (" her ", " its "),
    (" his ", " its "),
    (" him ", " it "),
    (" she ", " it "),
    (" he ", " it "),
    (" himself", " itself"),
    (" herself", " itself"),
    ("can not ", "can't "),
    ("do not ", "don't "),
    ("are not ", "aren't "),
    (" recovers ", " regains "),
    (" succeeds at ", " succeeds on "),
    (" an additional ", " an extra "),
    (" points of damage", " damage"),
    ("gm's", "dm's"),
    ("damage-or ", "damage, or "),
    ("-plus ", ", plus "),
    ("cover xphb ", ""),
    (" ,", ","),
    (" -foot", "-foot"),
    ("  ", " "),
];

/// A sentence in the plain form, without its stop.
pub(super) fn plain(sentence: &str, names: &OwnNames) -> String {
    let lower =
        crate::words::tidy(sentence).to_ascii_lowercase().replace(['*', '_'], "").replace('—', ", ").replace('×', "x");
    let padded = format!(" {} ", lower.trim_matches([' ', '.', '-']));
    let respell =
        |text: String, (from, to): &(&str, &str)| if text.contains(from) { text.replace(from, to) } else { text };
    let spelt = SPELLINGS.iter().fold(padded, respell);
    // Open5e leaves the insides of links in its text.
    let text = pattern!(r" \[area of effect\]\|xphb\|[a-z]+|(?:short rest|cover)\|xphb\|").replace_all(&spelt, "");
    let text = pattern!(r"(:|\b(?:restoration|wish|curse))(spell|[-+]?\d|the )").replace_all(&text, "$1 $2");
    let text = pattern!(r"(\d)f(eet|oot)").replace_all(&text, |found: &Captures| match &found[2] {
        "eet" => format!("{} feet", &found[1]),
        _ => format!("{}-foot", &found[1]),
    });
    let text = pattern!(r"\d+ ?\((\d+d\d+(?: ?[-+] ?\d+)?)\)").replace_all(&text, "$1");
    let condition = pattern!(r"\b(doesn't have|no longer has|has|have|gains) the (<condition>[a-z, ]*?) conditions?\b");
    let text = condition.replace_all(&text, |found: &Captures| match &found[1] {
        "doesn't have" => format!("isn't {}", &found[2]),
        "no longer has" => format!("is no longer {}", &found[2]),
        _ => format!("is {}", &found[2]),
    });
    names.replace(text.trim().to_owned())
}

/// Whether some plain words could change a fight.
pub(super) fn bears_on_a_fight(plain: &str) -> bool {
    let harmless = pattern!(
        r"opportunity attacks?|(?:as|use|uses|take|takes) a bonus action|(?:dash|disengage|hide) actions?"
        r"|double damage to objects|on each of its turns|true form if it dies|an ability check|magical darkness"
    );
    pattern!(
        r"\d*d\d|\b(?:dc|saves?|hp|ac|attacks?|hits?|miss(?:es)?|(?:re)?actions?|dies?|rolls?|bonus|uses?|casts?|cover|prone"
        r"|rounds?|turns?|scores?|checks|ally|allies|targets?|fails?|failure|success|lasts?|ends|rises|gains?|loses?|level)\b"
        r"|advantage|damage|immun|resist|vulnerab|penalty|kill|spell|summon|conjur|animat|exhaust|curse|disease|critical"
        r"|initiative|concentrat|surprise|heal|swallow|obscured|suffocat|statistic|blinded|charm|deafen|frighten|grappl"
        r"|incapacit|invisib|paraly|petrif|poison|restrain|stun|unconscious|burn|bleed|daze|destroy|split|duplicate|banish"
        r"|\b(?:the|that|each|an?) (?:creature|enemy)[a-z0-9@ ]* (?:is|becomes|can't|must)\b"
    )
    .is_match(&harmless.replace_all(plain, ""))
}

/// Whether a sentence speaks of the monster's kind, as `worgs roam…` does, and not of the one in the fight.
pub(super) fn opens_lore(plain: &str, monster: &Monster) -> bool {
    let name = crate::words::without_brackets(&monster.name).to_ascii_lowercase();
    let names_it = name.split_whitespace().next_back().is_some_and(|noun| plain.contains(noun));
    names_it && !pattern!(r"@|\btarget").is_match(plain)
}

/// Whether some plain words are about movement, senses or looks.
pub(super) fn is_of_position(plain: &str) -> bool {
    pattern!(
        r"\b(?:move|teleport|fl[iy]|jump|leap|swim|burrow|climb|dash|disengage|hide|shape|plane|light|sense|illus)"
    )
    .is_match(plain)
}

/// Whether some plain words hold more than the names of actions and spells.
pub(super) fn has_a_rule(plain: &str) -> bool {
    pattern!(r"\d+d\d|advantage|damage|\b(?:hp|ac|<condition>)\b|dc \d+ <ability>|\bmust (?:make|succeed)")
        .is_match(plain)
}

/// The creature types that some words in lower case name.
pub(super) fn creature_types(plain: &str) -> Vec<String> {
    let words = plain.split(|c: char| !c.is_alphabetic());
    let types = words.filter_map(|word| CREATURE_TYPES.into_iter().find(|kind| word.trim_end_matches('s') == *kind));
    types.map(String::from).collect()
}

pub(super) fn shortened(words: &str, most: usize) -> String {
    words.chars().take(most).collect()
}
