//! Rules text in one spelling, and the figures in it.
//!
//! The plain form is in lower case, with `@` for the monster, `hp`, `save` and `feet`, dice without their average, and
//! `is prone` for "has the Prone condition". So one wording serves both editions.

use buckler_dice::Expr;
use buckler_fifth::language::Amount;
use buckler_rules::{
    Named, Set,
    d20::{Ability, DamageType},
};
use regex::{Captures, Regex};

use crate::{Damage, Monster};

/// A pattern for the start of some plain text. `SHORTHANDS` lists what it can say besides what `pattern!` can.
macro_rules! wording {
    ($($source:literal)+) => {{
        static WORDING: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::abilities::text::compile(concat!($($source),+)));
        &*WORDING
    }};
}

const SHORTHANDS: [(&str, &str); 10] = [
    ("<damage>", "<dice>(?: [a-z]+)? damage(?: plus <dice>(?: [a-z]+)? damage)*"),
    ("<dice>", r"\d+(?:d\d+(?: ?[-+] ?\d+)?)?"),
    ("<conditions>", "(?:knocked )?<condition>(?:<and>(?:knocked )?<condition>)*"),
    ("<abilities>", "[a-z]+(?:<and>(?:strength|dexterity|constitution|intelligence|wisdom|charisma))*"),
    ("<types>", "<type>(?:<and><type>)*"),
    ("<and>", "(?:,? and |,? or |, )"),
    ("<size>", "(?:medium|large|huge|gargantuan) or smaller"),
    ("<target>", "(?:it|(?:the |that |an? )?(?:[a-z]+ed )?(?:target|creature))"),
    ("<turn>", "(?:each of )?(?:its|their|@'s|the target's|the creature's) (?:next )?turns?"),
    // Any character would make far larger automata, and no wording needs more than ASCII.
    ("<any>", "[ -~]"),
];

pub(super) fn compile(source: &str) -> Regex {
    let source = SHORTHANDS.iter().fold(source.to_owned(), |source, (short, long)| source.replace(short, long));
    crate::words::compile(&format!("^(?:{source})"))
}

/// What is left of a plain sentence.
#[derive(Clone, Copy)]
pub(super) struct Text<'s>(pub &'s str);

impl<'s> Text<'s> {
    /// Moves past a wording, if that is what comes next and it stops at the end of a word.
    pub fn take(&mut self, wording: &Regex) -> Option<Captures<'s>> {
        let found = wording.captures(self.0)?;
        let (taken, rest) = self.0.split_at(found.get_match().end());
        if taken.ends_with(char::is_alphanumeric) && rest.starts_with(|c: char| c.is_alphanumeric() || c == '\'') {
            return None;
        }
        self.0 = rest.trim_start();
        Some(found)
    }

    pub fn skip(&mut self, wording: &Regex) -> bool {
        self.take(wording).is_some()
    }
}

/// The sentences of an entry, as they are written.
pub(super) fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut from = 0;
    let stops = pattern!(r"\.[*_]* +|\n").find_iter(text).filter(|stop| {
        let goes_on = !text[stop.end()..].starts_with(char::is_uppercase);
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

const SPELLINGS: [(&str, &str); 22] = [
    ("hit point maximum", "max hp"),
    ("maximum hit points", "max hp"),
    ("hp maximum", "max hp"),
    ("hit points", "hp"),
    ("hit point", "hp"),
    ("saving throw", "save"),
    ("armor class", "ac"),
    ("beginning of", "start of"),
    ("ft.", "feet"),
    ("cannot", "can't"),
    ("does not", "doesn't"),
    ("is not", "isn't"),
    ("paralysed", "paralyzed"),
    (" magically ", " "),
    (" also ", " "),
    (" his or her ", " its "),
    (" her ", " its "),
    (" his ", " its "),
    (" she ", " it "),
    (" he ", " it "),
    (" -foot", "-foot"),
    ("  ", " "),
];

/// A sentence in the plain form, without its stop.
pub(super) fn plain(sentence: &str, names: &OwnNames) -> String {
    let lower = crate::words::tidy(sentence).to_ascii_lowercase().replace(['*', '_'], "").replace('—', ", ");
    let spelt = SPELLINGS.iter().fold(format!(" {lower}"), |text, (from, to)| text.replace(from, to));
    // Open5e leaves the insides of links in its text.
    let text = pattern!(r" \[area of effect\]\|xphb\|[a-z]+|(?:short rest|cover)\|xphb\|").replace_all(&spelt, "");
    let text = pattern!(r"\d+ ?\((\d+d\d+(?: ?[-+] ?\d+)?)\)").replace_all(&text, "$1");
    let condition = pattern!(r"\b(doesn't have|no longer has|has|have|gains) the (<condition>[a-z, ]*?) conditions?\b");
    let text = condition.replace_all(&text, |found: &Captures| match &found[1] {
        "doesn't have" => format!("isn't {}", &found[2]),
        "no longer has" => format!("is no longer {}", &found[2]),
        _ => format!("is {}", &found[2]),
    });
    names.replace(text.trim_matches([' ', '.', '-']).to_owned())
}

/// Whether some plain words could change a fight.
pub(super) fn bears_on_a_fight(plain: &str) -> bool {
    let harmless = pattern!(
        r"opportunity attacks?|(?:as|use|uses|take|takes) a bonus action|(?:dash|disengage|hide) actions?"
        r"|double damage to objects"
    );
    pattern!(
        r"\d*d\d|\b(?:dc|saves?|hp|ac|<condition>|attacks?|hits?|miss(?:es)?|(?:re)?actions?|dies?|rolls?|bonus|uses?|casts?|cover"
        r"|rounds?|turns?|scores?|checks|allies)\b|advantage|damage|immun|resist|vulnerab|penalty|kill|spell|summon|conjur|animat"
        r"|exhaust|curse|disease|critical|initiative|concentrat|surprise|heal|swallow|obscured|darkness|suffocat|statistic"
    )
    .is_match(&harmless.replace_all(plain, ""))
}

pub(super) fn dice(plain: &str) -> Option<Amount> {
    plain.replace(' ', "").parse::<Expr>().ok().map(Amount::from)
}

/// What `<damage>` matched.
pub(super) fn damage(plain: &str) -> Option<Amount> {
    let part = |part: &str| {
        let part = part.strip_suffix(" damage")?;
        let (dice, kind) = match part.rsplit_once(' ').filter(|(_, word)| word.starts_with(char::is_alphabetic)) {
            Some((dice, word)) => (dice, word.parse().ok()?),
            None => (part, DamageType::Untyped),
        };
        Some(Damage::new(dice.replace(' ', "").parse().ok()?, kind))
    };
    Damage::sum(&plain.split(" plus ").map(part).collect::<Option<Vec<_>>>()?).map(Amount::from)
}

/// Every condition, ability or damage type that some words name.
pub(super) fn named<T: Named + std::str::FromStr>(plain: &str) -> Set<T> {
    plain.split([' ', ',']).filter(|word| word.len() > 3).filter_map(|word| word.parse().ok()).collect()
}

/// What `<abilities>` matched.
pub(super) fn abilities(plain: &str) -> Option<Set<Ability>> {
    plain.split([' ', ',']).next()?.parse::<Ability>().ok().map(|_| named(plain))
}

/// The creature types that some words name.
pub(super) fn creature_types(plain: &str) -> Vec<String> {
    let types = pattern!(
        r"\b(?:aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze|plant|undead)"
    );
    types.find_iter(plain).map(|kind| kind.as_str().to_owned()).collect()
}
