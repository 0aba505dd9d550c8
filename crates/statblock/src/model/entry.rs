//! The named paragraphs of a stat block: traits, actions, reactions.

use buckler_dice::Expr;
use buckler_rules::d20::{Ability, Edge};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Attack, Save, is_default};

/// One trait or action: its text, and whatever was understood of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Entry {
    /// The heading that it stands under.
    pub section: Section,
    /// Its name, without the recharge, uses or cost. Empty for a section's introduction.
    pub name: String,
    /// Its whole text, with a newline between paragraphs. Empty in the built-in bestiary.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    /// How often it can be used. `None` is at will.
    #[serde(skip_serializing_if = "is_default")]
    pub usage: Option<Usage>,
    /// The name of the entry whose `usage` it spends, as each of a dragon's breaths spends one recharge.
    #[serde(skip_serializing_if = "is_default")]
    pub option_of: Option<String>,
    /// The legendary actions that it costs. 0 if it is not one.
    #[serde(skip_serializing_if = "is_default")]
    pub cost: u8,
    /// Its attack roll.
    #[serde(skip_serializing_if = "is_default")]
    pub attack: Option<Attack>,
    /// The save that it forces: on a hit if there is an `attack`, or else by itself.
    #[serde(skip_serializing_if = "is_default")]
    pub save: Option<Save>,
    /// The hit points that its target regains.
    #[serde(skip_serializing_if = "is_default")]
    pub healing: Option<Expr>,
    /// The other actions that it takes, for Multiattack and the like. The monster picks one routine.
    #[serde(skip_serializing_if = "is_default")]
    pub routines: Vec<Routine>,
    /// The spells that it casts.
    #[serde(skip_serializing_if = "is_default")]
    pub spellcasting: Option<Spellcasting>,
    /// What it adds to AC against one attack, as Parry does.
    #[serde(skip_serializing_if = "is_default")]
    pub ac_bonus: Option<i32>,
    /// The hit points that it gives back at the start of each turn.
    #[serde(skip_serializing_if = "is_default")]
    pub regeneration: Option<u32>,
    /// The advantage or disadvantage that it gives the monster, in the cases that its text names.
    #[serde(skip_serializing_if = "is_default")]
    pub edges: Vec<(D20Test, Edge)>,
    /// What was made of its text, kept where the text is not.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) reading: Option<Box<crate::abilities::Reading>>,
}

impl Entry {
    /// Whether it has this name, but for letter case and remarks in brackets.
    pub(crate) fn is_called(&self, name: &str) -> bool {
        let bare = |name: &str| name.split('(').next().unwrap_or_default().trim_end_matches([' ', '.']).to_lowercase();
        bare(&self.name) == bare(name)
    }

    /// Whether this is the Multiattack action.
    pub fn is_multiattack(&self) -> bool {
        let letters = self.name.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase());
        letters.take(11).eq("multiattack".chars())
    }
}

/// The kinds of d20 that a monster would roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum D20Test {
    /// An attack roll, which becomes a defense roll.
    Attack,
    /// A saving throw, which becomes a saving attack.
    Save,
    /// An ability check, which becomes a passive check.
    Check,
}

/// The headings of a stat block, in their printed order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Section {
    /// Always in effect.
    #[default]
    Trait,
    /// Takes an action.
    Action,
    /// Takes a bonus action.
    BonusAction,
    /// Takes a reaction.
    Reaction,
    /// Taken after another creature's turn.
    Legendary,
    /// Legendary actions of a second phase.
    Mythic,
    /// Taken in the lair, on initiative 20.
    Lair,
    /// Anything else: lore, tactics, regional effects, variants. Shown, but never played.
    Note,
}

impl Section {
    /// The heading as a stat block prints it.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Trait => "Traits",
            Self::Action => "Actions",
            Self::BonusAction => "Bonus Actions",
            Self::Reaction => "Reactions",
            Self::Legendary => "Legendary Actions",
            Self::Mythic => "Mythic Actions",
            Self::Lair => "Lair Actions",
            Self::Note => "Notes",
        }
    }
}

/// A limit on how often something is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Usage {
    /// Comes back at the start of a turn on a d6 of at least this.
    Recharge(u8),
    /// This many times a day.
    PerDay(u8),
    /// This many times between rests.
    PerRest(u8),
}

impl std::fmt::Display for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Recharge(6) => write!(f, "Recharge 6"),
            Self::Recharge(face) => write!(f, "Recharge {face}–6"),
            Self::PerDay(uses) => write!(f, "{uses}/Day"),
            Self::PerRest(uses) => write!(f, "{uses}/Rest"),
        }
    }
}

/// One way to spend a Multiattack: every step, in order.
pub type Routine = Vec<Step>;

/// An action taken some number of times.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    /// The name of one of the monster's entries; see [`Monster::action`](super::Monster::action).
    pub action: String,
    /// How many times. A count that is a formula stands at its usual value.
    pub count: u8,
}

/// The spells of one entry, and the numbers that they are cast with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Spellcasting {
    /// The spellcasting ability.
    #[serde(skip_serializing_if = "is_default")]
    pub ability: Option<Ability>,
    /// The spell save DC.
    #[serde(skip_serializing_if = "is_default")]
    pub dc: Option<i32>,
    /// The spell attack bonus.
    #[serde(skip_serializing_if = "is_default")]
    pub attack_bonus: Option<i32>,
    /// The caster's level, which cantrips grow with.
    #[serde(skip_serializing_if = "is_default")]
    pub caster_level: Option<u8>,
    /// The slots of each level, from the first.
    #[serde(skip_serializing_if = "is_default")]
    pub slots: Vec<u8>,
    /// The spells, in the block's order.
    pub spells: Vec<KnownSpell>,
}

/// A spell on a monster's list. With neither `slot` nor `per_day` it is cast at will.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct KnownSpell {
    /// Its name, for [`bestiary::spell`](crate::bestiary::spell).
    pub name: String,
    /// The level that it is cast at, if the block says.
    #[serde(skip_serializing_if = "is_default")]
    pub level: Option<u8>,
    /// It spends a slot of `level` or higher.
    #[serde(skip_serializing_if = "is_default")]
    pub slot: bool,
    /// Its uses a day.
    #[serde(skip_serializing_if = "is_default")]
    pub per_day: Option<u8>,
}
