use std::{fmt, str::FromStr};

use crate::{names::same_word, nearest};

/// The two numbers that turn one kind of monster's roll into a player's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Numbers {
    /// Comes off the hero's static value to make their modifier.
    pub taken_off: i32,
    /// Is added to the monster's bonus to make the DC.
    pub base: i32,
}

impl Numbers {
    /// What the two must add up to for the odds to equal ordinary 5e's.
    pub const FAIR_SUM: i32 = 22;

    /// What the player adds to their d20, given their AC, save DC or passive score.
    pub const fn modifier(self, static_value: i32) -> i32 {
        static_value - self.taken_off
    }

    /// What the player must reach, given the monster's bonus.
    pub const fn dc(self, bonus: i32) -> i32 {
        self.base + bonus
    }

    /// How many percentage points these numbers give the player over ordinary 5e; negative if they take some away.
    pub const fn points_to_player(self) -> i32 {
        5 * (Self::FAIR_SUM - self.taken_off - self.base)
    }
}

/// Who holds the die on a monster's roll, and with which numbers.
///
/// It is written as a name (`active`, `small`, `players-roll`, `ua`, `classic`) or as a table's own numbers, `A/B,C/D`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct RuleSet(Option<[Numbers; 2]>);

const NAMED: [(&str, &str, RuleSet); 5] = [
    ("active", "Active Defense", RuleSet::ACTIVE),
    ("small", "Small Defense", RuleSet::SMALL),
    ("players-roll", "Players Roll", RuleSet::PLAYERS_ROLL),
    ("ua", "Unearthed Arcana", RuleSet::UA),
    ("classic", "Ordinary 5e", RuleSet::CLASSIC),
];

const LARGEST_NUMBER: i32 = 100;

impl RuleSet {
    /// d20 + AC against 22 + the attack bonus.
    pub const ACTIVE: Self = Self::of([0, 22, 0, 22]);
    /// d20 + AC − 10 against 12 + the attack bonus.
    pub const SMALL: Self = Self::of([10, 12, 8, 14]);
    /// 10 comes off both AC and save DC.
    pub const PLAYERS_ROLL: Self = Self::of([10, 12, 10, 12]);
    /// The numbers published in 2015, which favour the player.
    pub const UA: Self = Self::of([10, 11, 8, 11]);
    /// Ordinary 5e: the monster rolls.
    pub const CLASSIC: Self = Self(None);

    const fn of([a, b, c, d]: [i32; 4]) -> Self {
        Self::new(Numbers { taken_off: a, base: b }, Numbers { taken_off: c, base: d })
    }

    /// A table's own numbers.
    pub const fn new(defense: Numbers, saving_attack: Numbers) -> Self {
        Self(Some([defense, saving_attack]))
    }

    /// The rule sets that have names.
    pub fn named() -> impl Iterator<Item = Self> {
        NAMED.iter().map(|(.., rules)| *rules)
    }

    /// The numbers of defense rolls and inverted checks; `None` if the monster rolls.
    #[inline]
    pub fn defense(self) -> Option<Numbers> {
        self.0.map(|[defense, _]| defense)
    }

    /// The numbers of saving attacks; `None` if the monster rolls.
    #[inline]
    pub fn saving_attack(self) -> Option<Numbers> {
        self.0.map(|[_, saving_attack]| saving_attack)
    }

    /// Whether every chance equals ordinary 5e's.
    pub fn is_fair(self) -> bool {
        self.0.iter().flatten().all(|numbers| numbers.points_to_player() == 0)
    }

    /// Its name for people, such as `Active Defense`.
    pub fn title(self) -> String {
        self.entry().map_or_else(|| format!("House numbers {self}"), |(_, title, _)| (*title).to_owned())
    }

    /// What it calls a saving attack.
    pub fn saving_attack_name(self) -> &'static str {
        if self == Self::PLAYERS_ROLL { "spell effect roll" } else { "saving attack" }
    }

    /// The size of an unfair rule set's error, as a sentence.
    pub fn warning(self) -> Option<String> {
        let errors = self.0?.into_iter().zip(["defense rolls", "saving attacks"]).filter_map(|(numbers, rolls)| {
            let points = numbers.points_to_player();
            let way = if points > 0 { "kinder to" } else { "harder on" };
            (points != 0).then(|| format!("{rolls} are {} points {way} the player", points.abs()))
        });
        let errors = errors.collect::<Vec<_>>().join(", and ");
        (!errors.is_empty()).then(|| format!("{} changes the odds of ordinary 5e: {errors}.", self.title()))
    }

    fn entry(self) -> Option<&'static (&'static str, &'static str, Self)> {
        NAMED.iter().find(|(.., rules)| *rules == self)
    }
}

impl Default for RuleSet {
    fn default() -> Self {
        Self::ACTIVE
    }
}

impl fmt::Display for RuleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.entry(), self.0) {
            (None, Some([d, s])) => write!(f, "{}/{},{}/{}", d.taken_off, d.base, s.taken_off, s.base),
            (entry, _) => f.pad(entry.map_or("classic", |(name, ..)| name)),
        }
    }
}

/// Why some text is no rule set.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleSetError {
    /// It is close to a name.
    #[error("there is no rule set called {0:?}; did you mean {1:?}?")]
    Misspelt(String, &'static str),
    /// It is neither a name nor four numbers.
    #[error(
        "{0:?} is no rule set; use active, small, players-roll, ua, classic, or four numbers such as 10/12,8/14 \
         (off AC/defense base, off save DC/saving attack base)"
    )]
    Unknown(String),
    /// One of its numbers is absurd.
    #[error("a rule set's numbers run from -{LARGEST_NUMBER} to {LARGEST_NUMBER}, and {0} does not")]
    OutOfRange(i32),
}

impl FromStr for RuleSet {
    type Err = RuleSetError;

    fn from_str(typed: &str) -> Result<Self, RuleSetError> {
        if let Some((.., rules)) =
            NAMED.iter().find(|(name, title, _)| same_word(name, typed) || same_word(title, typed))
        {
            return Ok(*rules);
        }
        let Some(numbers) = four_numbers(typed) else {
            let shown = typed.chars().take(80).collect();
            return Err(match nearest(typed, NAMED.map(|(name, ..)| name)) {
                Some(name) => RuleSetError::Misspelt(shown, name),
                None => RuleSetError::Unknown(shown),
            });
        };
        match numbers.into_iter().find(|number| !(-LARGEST_NUMBER..=LARGEST_NUMBER).contains(number)) {
            Some(number) => Err(RuleSetError::OutOfRange(number)),
            None => Ok(Self::of(numbers)),
        }
    }
}

fn four_numbers(text: &str) -> Option<[i32; 4]> {
    let (defense, saving_attack) = text.split_once(',')?;
    let ((a, b), (c, d)) = (defense.split_once('/')?, saving_attack.split_once('/')?);
    let number = |text: &str| text.trim().parse().ok();
    Some([number(a)?, number(b)?, number(c)?, number(d)?])
}

serde_as_text!(RuleSet, { "type": "string", "examples": ["active", "small", "players-roll", "ua", "classic", "10/12,8/14"] });
