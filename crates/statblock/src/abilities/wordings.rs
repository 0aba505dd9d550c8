//! The table of wordings, whose rows are in `wordings/*.toml`. `wordings/README.md` explains their keys.

use std::sync::{LazyLock, OnceLock};

use regex::{Regex, RegexSet, RegexSetBuilder};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::figures;
use super::reader::Place;

/// The first row that leads to the end of a sentence counts, so whole phrases come before single words.
const FILES: [&str; 18] = {
    macro_rules! files {
        ($($file:literal),+) => { [$(include_str!(concat!("../../wordings/", $file, ".toml"))),+] };
    }
    files![
        "traits",
        "habits",
        "forms",
        "areas",
        "reactions",
        "moments",
        "attacks",
        "routines",
        "holds",
        "repeats",
        "saves",
        "afflictions",
        "harm",
        "edges",
        "effects",
        "story",
        "senses",
        "grammar"
    ]
};

const SHORTHANDS: [(&str, &str); 14] = [
    ("<damage>", "<dice>(?: [a-z]+)? damage(?:,? (?:plus|and) <dice>(?: [a-z]+)? damage)*"),
    ("<dice>", r"\d+(?:d\d+(?: ?[-+] ?\d+)?)?"),
    ("<conditions>", "(?:knocked )?<condition>(?:<and>(?:knocked )?<condition>)*"),
    ("<abilities>", "<ability>(?:<and><ability>)*"),
    ("<types>", "<type>(?:<and><type>)*"),
    ("<kinds>", "<kind>(?:<and>(?:an? )?<kind>)*"),
    (
        "<kind>",
        "(?:aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze|plant|undead)s?",
    ),
    ("<and>", "(?:,? and |,? or |, )"),
    ("<size>", "(?:tiny|small|medium|large|huge|gargantuan) or smaller"),
    ("<target>", "(?:it|they|(?:the |that |an? )?(?:[a-z]+ed )?(?:target|creature|victim))"),
    ("<its>", "(?:its|their|(?:the|that|an?) (?:[a-z]+ed )?(?:target|creature)'s)"),
    ("<self>", "(?:@|it)"),
    ("<turn>", "(?:each of )?(?:its|their|@'s) (?:next )?turns?"),
    // Any character would make far larger automata, and no wording needs more than ASCII.
    ("<any>", "[ -~]"),
];

static TABLE: LazyLock<Table> = LazyLock::new(Table::new);

struct Table {
    wordings: Vec<Wording>,
    /// Finds in one pass which spellings a text starts with, so that only those need compiling by themselves.
    starts: RegexSet,
    spellings: Vec<Spelling>,
}

pub(super) struct Spelling {
    wording: usize,
    source: String,
    compiled: OnceLock<Regex>,
}

#[derive(Deserialize)]
struct File {
    wording: Vec<Wording>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Wording {
    pub name: Option<String>,
    text: Vec<String>,
    #[serde(rename = "in")]
    pub places: Vec<Place>,
    pub needs: Vec<Need>,
    pub is: Option<String>,
    pub expects: Option<String>,
    pub follows: Option<String>,
    pub acts: Vec<Act>,
    /// Those that come after its `adds`.
    pub then: Vec<Act>,
    pub subject: Option<Subject>,
    pub place: Option<Place>,
    /// A [`super::clause::Adds`], once its figures are filled in.
    #[serde(flatten)]
    pub adds: Map<String, Value>,
}

/// What must be so for a wording to fit.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Need {
    Attack,
    NoAttack,
    /// The attack's own damage has yet to come.
    HitAhead,
    /// It has come, or there is none.
    AfterHit,
    Alternatives,
    SaveAhead,
    SaveMade,
    /// The save's own damage has yet to come.
    SaveDamageAhead,
    /// A success takes half of that.
    Half,
    /// Nothing but damage has come of a failure yet.
    BareFailure,
    /// The save comes once more, and then the effect ends or gets worse.
    Staged,
    /// An effect has been laid.
    Effect,
    /// Its bearer gets the save again, and a success ends it.
    Repeated,
    /// It makes the monster invisible.
    Unseen,
    /// It leaves its bearer unconscious, and nothing else.
    OnlyAsleep,
    Healing,
    Routines,
    Multiattack,
    Spells,
    Options,
    /// The entry is a trait or a reaction.
    Triggered,
    Reaction,
    /// The trigger in hand is for damage that the monster takes.
    AnswersHarm,
    /// It is for a hit on the monster.
    AnswersAHit,
    /// The clause is about the monster.
    #[serde(rename = "self")]
    Bearer,
    Victim,
    /// Its words name no dice, condition or the like.
    NoRule,
    /// Its words say at most what something looks like, and how far it reaches.
    OnlyLooks,
    /// Its words say only which actions are taken, and how often.
    OnlyNamesActions,
    /// Its words say only which spells are cast, and with what figures and components.
    OnlyCasts,
    /// No condition is in hand.
    Certain,
    /// A trigger of the entry heals.
    Regeneration,
    /// The entry deals one type of damage that is not physical, and `types` is it.
    OneNonphysicalType,
    /// It opens its sentence.
    First,
}

/// What a wording does to the state of the reader.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Act {
    /// `who` says whom the entry is aimed at.
    Aim,
    /// `who` is a list of spells, whose brackets may limit them.
    NoteSpells,
    MeetHit,
    MeetSave,
    MeetSaveDamage,
    /// The sentence is about the effect before it.
    Extend,
    /// `until` says when an effect ends.
    Time,
    /// `conditions` are imposed.
    Impose,
    If,
    Unless,
    Otherwise,
    /// The condition holds for what follows it.
    Lead,
    /// The condition holds for what came before it.
    Trail,
    /// The condition says who must make the save.
    LimitSave,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Subject {
    #[serde(rename = "self")]
    Bearer,
    Victim,
}

impl Table {
    fn new() -> Self {
        let file = |text| toml::from_str::<File>(text).expect("the tests read every file").wording;
        let wordings: Vec<_> = FILES.into_iter().flat_map(file).collect();
        let mut spellings = Vec::new();
        for (wording, row) in wordings.iter().enumerate() {
            let spelling = |text: &String| Spelling { wording, source: source(text), compiled: OnceLock::new() };
            spellings.extend(row.text.iter().map(spelling));
        }
        let mut starts = RegexSetBuilder::new(spellings.iter().map(|spelling| &spelling.source));
        let starts = starts.dfa_size_limit(16 << 20).build().expect("the tests use the table");
        Self { wordings, starts, spellings }
    }
}

/// A wording starts its text, and stops at the end of a word. Group 1 is all of it.
fn source(text: &str) -> String {
    let text = figures::with_groups(&text.replace('\n', ""));
    let text = SHORTHANDS.iter().fold(text, |text, (short, long)| text.replace(short, long));
    crate::words::spelt_out(&format!("^({text})(?:$|[ ,;:)])"))
}

impl Spelling {
    pub fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| Regex::new(&self.source).expect("it was compiled with the others"))
    }
}

/// The wordings that some plain text starts with, in the table's order.
pub(super) fn starting(text: &str) -> impl Iterator<Item = (&'static Wording, &'static Spelling)> + use<> {
    let spellings = TABLE.starts.matches(text).into_iter().map(|place| &TABLE.spellings[place]);
    spellings.map(|spelling| (&TABLE.wordings[spelling.wording], spelling))
}

/// The names of the wordings that play something. Each must have a scene.
#[doc(hidden)]
pub fn wording_names() -> impl Iterator<Item = &'static str> {
    TABLE.wordings.iter().filter_map(|wording| wording.name.as_deref())
}

#[cfg(test)]
mod tests {
    use super::{TABLE, wording_names};

    #[test]
    fn whatever_plays_something_has_a_name_of_its_own() {
        for wording in &TABLE.wordings {
            let only_tells =
                wording.adds.keys().all(|key| ["story", "say", "by_hand", "remember"].contains(&key.as_str()));
            assert!(only_tells || wording.name.is_some(), "{:?}", wording.text);
            assert!(!wording.text.is_empty());
        }
        let names: Vec<_> = wording_names().collect();
        let twice: Vec<_> = names.iter().enumerate().filter(|(place, name)| names[..*place].contains(name)).collect();
        assert_eq!(twice, []);
    }
}
