//! Playbook moves as data. The built-in ones are in `playbook.toml`, and a player's own have the same shape.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Effects, Feature, Stat, Tier};
use crate::names::same_word;

/// A move on someone's sheet. With only a name and text, it is a reminder.
///
/// ```
/// use buckler_rules::stonetop::{Defender, PlaybookMove, Tier};
///
/// let rooted: PlaybookMove = serde_json::from_str(r#"{"name": "Rooted", "defend": {"readiness": 2}}"#)?;
/// assert_eq!(Defender::new(0).with_move(&rooted).readiness(Tier::WeakHit), 3);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "stonetop.PlaybookMove")]
#[non_exhaustive]
pub struct PlaybookMove {
    /// What it is called.
    pub name: String,
    /// When it applies, or what it does.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    /// What it adds to 2d6. A move with results and no stat adds nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub stat: Option<Stat>,
    /// What a 10+ means.
    #[serde(skip_serializing_if = "is_default")]
    pub strong_hit: String,
    /// What a 7–9 means.
    #[serde(skip_serializing_if = "is_default")]
    pub weak_hit: String,
    /// What a 6− means.
    #[serde(skip_serializing_if = "is_default")]
    pub miss: String,
    /// What its roll lets them hold.
    #[serde(skip_serializing_if = "is_default")]
    pub hold: Hold,
    /// How it changes Defend.
    #[serde(skip_serializing_if = "is_default")]
    pub defend: DefendBonus,
    /// What it lets 1 Readiness buy.
    #[serde(skip_serializing_if = "is_default")]
    pub option: DefendOption,
}

/// Something that a move lets its maker hold and spend, as Defend does Readiness.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "stonetop.Hold")]
#[non_exhaustive]
pub struct Hold {
    /// Such as `Focus`. With none, nothing is held.
    pub name: String,
    /// How much a 10+ holds.
    pub strong_hit: u8,
    /// How much a 7–9 holds.
    pub weak_hit: u8,
    /// How much a 6− holds.
    pub miss: u8,
    /// What 1 of it buys.
    pub spends: Vec<String>,
}

/// What a move adds to Defend.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "stonetop.DefendBonus")]
#[non_exhaustive]
pub struct DefendBonus {
    /// Readiness on top of what any roll holds, a 6− included.
    pub readiness: u8,
    /// What a shield adds, on top of its usual 1.
    pub shield: u8,
    /// Defend is rolled with advantage.
    pub advantage: bool,
    /// Attacking does not lose Readiness.
    pub formation: bool,
    /// The first leap of a fight counts as a 10+.
    pub sure_leap: bool,
    /// Presence for each fight, to spend as the crew's Readiness.
    pub presence: u8,
    /// What costs nothing while any Readiness is held.
    pub free: Effects,
    /// The sides of a die that is added to every strike back, or 0.
    pub strike_die: u8,
    /// The sides of a die that is added when a move's own option strikes back, or 0.
    pub riposte_die: u8,
    /// The move changes the Defend of its owner's crew, and not the owner's own.
    pub for_crew: bool,
}

/// Something that 1 Readiness buys.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "stonetop.DefendOption")]
#[non_exhaustive]
pub struct DefendOption {
    /// What a button for it says. With none, there is no option.
    pub label: String,
    /// What it does. With none, it acts only in the fiction.
    pub effects: Effects,
    /// It needs a shield.
    pub needs_shield: bool,
    /// It answers only an attack that the defender suffers.
    pub needs_to_suffer: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl PlaybookMove {
    /// The moves that come with Buckler.
    pub fn built_in() -> &'static [Self] {
        #[derive(Deserialize)]
        struct File {
            moves: Vec<PlaybookMove>,
        }
        static FILE: LazyLock<File> =
            LazyLock::new(|| toml::from_str(include_str!("playbook.toml")).expect("the built-in moves are valid"));
        &FILE.moves
    }

    /// The built-in move with this name or id.
    pub fn find(name: &str) -> Option<&'static Self> {
        let named = |name: &str| Self::built_in().iter().find(|known| known.is_called(name));
        named(name).or_else(|| named(name.parse::<Feature>().ok()?.name()))
    }

    /// A move that is only a name.
    pub fn reminder(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Its name in files and commands, such as `big-damn-hero`.
    pub fn id(&self) -> String {
        self.name.to_lowercase().split_whitespace().collect::<Vec<_>>().join("-")
    }

    /// Whether `name` is its name or its id.
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || name.contains(char::is_alphanumeric) && same_word(&self.name, name)
    }

    /// Whether making it takes a roll.
    pub fn is_rolled(&self) -> bool {
        let has_result = |tier: &Tier| !self.outcome(*tier).is_empty() || self.hold.amount(*tier) > 0;
        self.stat.is_some() || Tier::ALL.iter().any(has_result)
    }

    /// What a result means. It may be empty.
    pub fn outcome(&self, tier: Tier) -> &str {
        match tier {
            Tier::StrongHit => &self.strong_hit,
            Tier::WeakHit => &self.weak_hit,
            Tier::Miss => &self.miss,
        }
    }

    /// What it lets 1 Readiness buy, if anything.
    pub fn defend_option(&self) -> Option<&DefendOption> {
        Some(&self.option).filter(|option| !option.label.is_empty())
    }
}

impl Hold {
    /// How much a result holds.
    pub fn amount(&self, tier: Tier) -> u32 {
        u32::from(match tier {
            Tier::StrongHit => self.strong_hit,
            Tier::WeakHit => self.weak_hit,
            Tier::Miss => self.miss,
        })
    }
}

impl DefendBonus {
    /// What two moves come to together. Their dice are counted by [`strike_dice`].
    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            readiness: self.readiness.saturating_add(other.readiness),
            shield: self.shield.saturating_add(other.shield),
            advantage: self.advantage || other.advantage,
            formation: self.formation || other.formation,
            sure_leap: self.sure_leap || other.sure_leap,
            presence: self.presence.saturating_add(other.presence),
            free: self.free.union(other.free),
            ..Self::default()
        }
    }
}

/// The sides of each die that `moves` add to a strike back, with those for a `riposte` if it is one.
pub fn strike_dice<'a>(moves: impl IntoIterator<Item = &'a PlaybookMove>, riposte: bool) -> impl Iterator<Item = u32> {
    let dice =
        move |known: &PlaybookMove| [known.defend.strike_die, if riposte { known.defend.riposte_die } else { 0 }];
    moves.into_iter().flat_map(dice).filter(|sides| *sides > 0).map(u32::from)
}
