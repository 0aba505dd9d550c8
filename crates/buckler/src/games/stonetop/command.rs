//! What can be sent to a Stonetop table.

use buckler_dice::Expr;
use buckler_rules::stonetop::{Move, Spend, Stat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    bounded::{Faces, Few, Name, Sentence, Tags, Text, Within},
    sheet::{Cast, DamageLine, Sheet},
};
use crate::table::{CombatantId, PromptId, Revision, is_default};

pub const LONGEST_CONDITION: usize = 120;

/// A state in the table's words, such as `poisoned`.
pub type Condition = Text<LONGEST_CONDITION>;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[schemars(rename = "stonetop.Command")]
pub enum Command {
    /// Announces threats. Several attackers on one target are one roll.
    Attack { attacks: Few<Assault, 500> },
    /// Rolls a prompt's damage, or makes its choice.
    Answer(Answer),
    /// The incoming attack lands. From a seat, it lets the attack land.
    Resolve { prompt: PromptId },
    /// Brings back the attack that landed at `revision`, with the HP given back.
    Reopen { revision: Revision },
    /// Takes a prompt away, with nothing coming of it.
    Cancel { prompt: PromptId },
    /// Rolls Defend.
    Defend(Defend),
    /// Spends Readiness on one option.
    Spend(Spending),
    /// Says what a spend looks like, or what half of an effect is.
    Narrate(Narration),
    /// Strikes out the spend at `revision`, and works out again what followed.
    Veto { revision: Revision },
    /// Gives up the stance, and all Readiness.
    StandDown { hero: CombatantId },
    /// Makes one of the moves beside Defend.
    Move(MakeMove),
    /// Takes HP away.
    Damage {
        target: CombatantId,
        amount: Expr,
        /// Armor counts against it.
        #[serde(default)]
        armor: bool,
    },
    /// Gives HP back.
    Heal { target: CombatantId, amount: Expr },
    /// Marks or clears a debility, or any other state.
    Condition { target: CombatantId, add: Option<Condition>, remove: Option<Condition> },
    /// Brings in heroes, allies and monsters, written as in a fight file.
    Add(Cast),
    /// Changes a combatant.
    Edit(Box<Edit>),
    /// Takes a combatant off the table.
    Remove { target: CombatantId },
    /// The threat passes: all Readiness is lost, and no attack stays in the air.
    EndThreat {},
    /// Ends the threat and clears away the monsters. The past before it can no longer be fixed.
    NewScene {
        /// The living get all of their HP back, and lose their conditions.
        #[serde(default)]
        recover: bool,
    },
}

/// One attacker's part in a threat.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "stonetop.Assault")]
pub struct Assault {
    /// A hazard has none.
    pub attacker: Option<CombatantId>,
    pub target: Option<CombatantId>,
    /// A place or a thing, in the place of `target`.
    pub at: Option<Name>,
    /// The name of one of the attacker's attacks. The first is the default.
    pub action: Option<DamageLine>,
    /// The threat in the GM's words, such as `The roof comes down`.
    pub what: Sentence,
    /// Other damage than the attacker's, or `none`.
    pub damage: Option<DamageLine>,
    /// More tags, such as `2 piercing`.
    pub tags: Tags,
    /// What it does besides damage, such as `poisoned`.
    pub effect: Condition,
    /// At 0 HP it leaves its target out of the action, and not dying.
    pub nonlethal: bool,
    /// On the damage.
    pub advantage: bool,
    /// On the damage.
    pub disadvantage: bool,
    /// The damage dice, if they are rolled already.
    pub dice: Option<Faces>,
    /// The app rolls the damage at once.
    pub roll: bool,
    /// A hidden attacker shows itself. Otherwise the players are told of something unseen.
    pub reveal: bool,
}

/// With no `dice`, `total` or `choice`, the app rolls.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "stonetop.Answer")]
pub struct Answer {
    pub prompt: PromptId,
    pub dice: Option<Faces>,
    /// The damage, added up.
    pub total: Option<Within<0, 1_000_000>>,
    /// One of the prompt's `choices`.
    pub choice: Option<Choice>,
    /// Who lets the attack land. A seat's own hero is the default; the GM's `pass` with none lands it.
    pub hero: Option<CombatantId>,
}

impl Answer {
    pub fn pass(prompt: PromptId) -> Self {
        Self { prompt, dice: None, total: None, choice: Some(Choice::Pass), hero: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "stonetop.Choice")]
pub enum Choice {
    /// Lets an attack land, or withholds the advantage of an Aid.
    Pass,
    /// On a 10+ to Clash, avoids the foe's attack.
    Avoid,
    /// On a 10+ to Clash, adds 1d6 and suffers the foe's attack.
    Press,
    /// Grants the advantage of an Aid.
    Grant,
    /// On a 6− at Death's Door, dies.
    Go,
    /// On a 6− at Death's Door, stays at a price that the table names.
    Stay,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "stonetop.Defend")]
pub struct Defend {
    /// A hero or a follower.
    pub hero: CombatantId,
    /// A combatant's id, or a place or a thing in words.
    pub ward: Option<Name>,
    /// A leap in front of an attack that is already coming.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reactive: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub advantage: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub disadvantage: bool,
    /// A follower has a tag that fits.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fitting_tag: bool,
    pub dice: Option<Faces>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "stonetop.Spend")]
pub struct Spending {
    pub hero: CombatantId,
    pub option: Spend,
    /// The attack that it answers. It can be left out while there is only one.
    pub prompt: Option<PromptId>,
    /// The foe. The default is the attacker, or the only foe there is.
    pub target: Option<CombatantId>,
    /// The weapon that strikes back. The first is the default.
    pub action: Option<DamageLine>,
    /// For striking back: the main die twice, then any bonus dice.
    pub dice: Option<Faces>,
    /// What it looks like.
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: Sentence,
    /// What half of the attack's effect is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub half: Condition,
    /// Second Intent's Ambush option, in the place of +1d4.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ambush: Sentence,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "stonetop.Narrate")]
pub struct Narration {
    pub hero: CombatantId,
    /// The attack that it is about.
    pub prompt: Option<PromptId>,
    /// What it looks like.
    #[serde(default)]
    pub note: Sentence,
    /// What half of the attack's effect is.
    #[serde(default)]
    pub half: Condition,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "stonetop.MakeMove")]
pub struct MakeMove {
    pub hero: CombatantId,
    pub r#move: Move,
    /// The foe, or the one who is aided.
    pub target: Option<CombatantId>,
    /// The weapon. The first is the default.
    pub action: Option<DamageLine>,
    /// The incoming attack that a Defy Danger answers. On a 7+ nothing comes of it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub prompt: Option<PromptId>,
    /// For Defy Danger.
    pub stat: Option<Stat>,
    /// The attack is made while holding ground, which keeps Readiness. It is the default only in a shield wall.
    pub defensive: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub advantage: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub disadvantage: bool,
    /// A follower has a tag that fits.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fitting_tag: bool,
    /// An Aid needs no word from the GM. It is the default for the GM, and never so for a seat.
    pub granted: Option<bool>,
    pub dice: Option<Faces>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "stonetop.Edit")]
pub struct Edit {
    pub target: CombatantId,
    /// The keys to change, as in a fight file.
    #[serde(default)]
    pub sheet: Sheet,
    pub readiness: Option<Within<0, 20>>,
    pub xp: Option<Within<0, 1000>>,
}
