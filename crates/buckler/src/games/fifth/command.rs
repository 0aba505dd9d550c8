//! The commands of a 5e table. They are the API, and are stored with the log.

use std::collections::BTreeMap;

use buckler_dice::Expr;
use buckler_fifth::language::Definition;
use buckler_rules::d20::{Ability, Conditions, Cover, Edition, MonsterDamage, Portent, RollsCountAs, RuleSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::limits::{self, same_name};
use super::{Action, Buff, Listing, Moment, Side, Standing};
use crate::table::{CombatantId, PromptId, Refusal, is_default};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[schemars(rename = "FifthCommand")]
pub enum Command {
    /// A batch of attacks. Each on a hero opens a `defense` prompt, and each by a hero an `attack` prompt.
    Attack {
        attacks: Vec<AttackOrder>,
    },
    /// An effect that forces a save. Monsters among the targets are rolled against; anyone else saves.
    SavingAttack(Box<SavingAttack>),
    /// Casts a spell. It need not be on the sheet.
    Cast(Using),
    /// Uses an action or a feature on a sheet, such as a breath weapon, or one of everyone's, such as Dodge.
    Act(Using),
    Answer(Answer),
    /// Replaces the d20 of any open prompt with a foretold die.
    Portent {
        hero: CombatantId,
        prompt: PromptId,
        /// Which of the hero's foretold dice.
        die: u32,
        /// Take 21 minus it. Left out, the better face that the table's setting allows.
        invert: Option<bool>,
    },
    /// The GM settles a prompt with no roll.
    Force {
        prompt: PromptId,
        /// One of the prompt's `outcomes`.
        outcome: String,
    },
    /// The GM withdraws a prompt.
    Cancel {
        prompt: PromptId,
    },
    Damage(Amount),
    Heal(Amount),
    /// New temporary HP. They replace the old, and are declined if they are fewer, unless `replace` is set.
    TempHp {
        target: CombatantId,
        amount: Expr,
        #[serde(default)]
        replace: bool,
    },
    Condition(ConditionChange),
    /// Lays an ability's effect, such as Haste's, with no action taken; or a bonus of one's own. `condition` removes it.
    Buff(Buffing),
    /// Says once and for all what is done when one of a combatant's abilities could be used.
    Standing {
        target: CombatantId,
        name: String,
        answer: Standing,
    },
    /// Says whether an ability's fact holds of a combatant, such as that it is in an aura.
    Fact {
        target: CombatantId,
        name: String,
        holds: bool,
    },
    /// Gives the table a homebrew ability. It takes the place of any of its name, on every sheet.
    Define {
        ability: Box<Definition>,
    },
    /// Keeps a tally that only the GM sees. With no `value` it is removed.
    Counter {
        target: CombatantId,
        name: String,
        value: Option<i32>,
    },
    /// Sets how many uses of a slot, a feature or an action are left.
    Resource {
        target: CombatantId,
        name: String,
        left: u8,
    },
    /// A monster's check against each hero's static number, such as Stealth against passive Perception.
    Check(Checking),
    /// Both sides roll: the player rolls 2d20.
    Contest {
        hero: CombatantId,
        modifier: i32,
        /// The foe's modifier.
        against: i32,
        label: Option<String>,
    },
    /// Asks each hero for a free-form roll.
    AskRoll {
        heroes: Vec<CombatantId>,
        label: String,
        /// A d20, if left out.
        dice: Option<Expr>,
        dc: Option<i32>,
    },
    /// Adds combatants, now or to a prepared fight. A player may add a summon of their own.
    Add {
        #[serde(default)]
        side: Side,
        combatant: Box<Listing>,
        /// The title of the prepared fight that they are for.
        prepared: Option<String>,
    },
    Remove {
        target: CombatantId,
    },
    /// Changes any of a combatant's keys. The players are told nothing.
    Edit {
        target: CombatantId,
        changes: Box<Listing>,
    },
    /// Seats heroes from their character sheets: all of them, or none.
    Sheets {
        sheets: Vec<SheetOrder>,
    },
    /// The app rolls for each monster group, and each player is asked.
    RollInitiative {},
    /// Sets the initiative of a combatant and its group.
    Initiative {
        target: CombatantId,
        total: i32,
    },
    /// Moves a combatant and its group ahead of another, or with no `before` to the end.
    Reorder {
        target: CombatantId,
        before: Option<CombatantId>,
    },
    /// Ends the turn. Before the first, it rolls any initiative that is missing.
    NextTurn {
        /// Real faces for the recharges of whoever is next, in the order of their sheets.
        #[serde(default, skip_serializing_if = "is_default")]
        recharges: Vec<u32>,
    },
    /// Changes whichever settings are given.
    Settings(SettingsChange),
    Rest {
        kind: Rest,
    },
    /// Clears away the monsters. The party keeps its wounds.
    NewFight {
        /// A prepared fight's title, or any name for this one.
        title: Option<String>,
    },
    /// Throws away a prepared fight, or one entry of it.
    Discard {
        prepared: String,
        /// Which of its `combatants`, from 0.
        #[serde(default, skip_serializing_if = "is_default")]
        entry: Option<usize>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AttackOrder {
    pub attacker: CombatantId,
    pub target: CombatantId,
    /// The first attack, if left out. `Multiattack` makes every attack of a routine.
    #[serde(default, skip_serializing_if = "is_default")]
    pub action: Option<String>,
    /// Which of a Multiattack's routines, from 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub routine: usize,
    /// Which of the action's other damages it deals, from 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub alternative: Option<usize>,
    /// Overrides the action's bonus, or improvises an attack.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bonus: Option<i32>,
    /// Overrides the action's damage.
    #[serde(default, skip_serializing_if = "is_default")]
    pub damage: Option<Expr>,
    /// The attacker's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub advantage: bool,
    /// The attacker's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub disadvantage: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cover: Option<Cover>,
    /// True unless the action is ranged.
    #[serde(default, skip_serializing_if = "is_default")]
    pub within_5ft: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub long_range: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pack_tactics: bool,
    /// Whether the facts of these abilities hold of the attacker, from now on: see the command `fact`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facts: BTreeMap<String, bool>,
    /// It is made out of turn, as an opportunity attack is, and takes the attacker's reaction.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reaction: bool,
    /// The hero whose player rolls an attack that is neither by nor on a hero. Left out, the app does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rolled_by: Option<CombatantId>,
    /// Answers its prompt at once.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dice: Option<Vec<u32>>,
}

/// What the table says of one roll, in the terms of whoever would make it in ordinary 5e.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Circumstances {
    #[serde(skip_serializing_if = "is_default")]
    pub advantage: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub disadvantage: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub cover: Cover,
    #[serde(skip_serializing_if = "is_default")]
    pub within_5ft: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub long_range: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub pack_tactics: bool,
}

impl Circumstances {
    pub(super) fn new(advantage: bool, disadvantage: bool, cover: Option<Cover>) -> Self {
        Self { advantage, disadvantage, cover: cover.unwrap_or_default(), ..Self::default() }
    }
}

impl AttackOrder {
    pub(super) fn circumstances(&self) -> Circumstances {
        let Self { within_5ft, long_range, pack_tactics, .. } = *self;
        Circumstances {
            within_5ft,
            long_range,
            pack_tactics,
            ..Circumstances::new(self.advantage, self.disadvantage, self.cover)
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SheetOrder {
    /// The hero whose newer sheet it is. They keep their name, and are as many hit points down as before.
    pub hero: Option<CombatantId>,
    pub sheet: Listing,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SavingAttack {
    /// Left out for a trap or a hazard, which then needs a `dc`.
    pub caster: Option<CombatantId>,
    pub targets: Vec<CombatantId>,
    pub ability: Ability,
    pub name: Option<String>,
    /// The caster's `spell_dc`, if left out.
    pub dc: Option<i32>,
    pub damage: Option<Expr>,
    #[serde(default)]
    pub half: bool,
    /// True unless there is no caster.
    pub magical: Option<bool>,
    /// Imposed when it lands.
    #[serde(default)]
    pub conditions: Conditions,
    /// The save is repeated at the end of each of the target's turns.
    #[serde(default)]
    pub repeats: bool,
    #[serde(default)]
    pub concentration: bool,
    pub rounds: Option<u32>,
    /// The level of the slot that it spends.
    pub slot: Option<u8>,
    /// The targets'.
    #[serde(default)]
    pub advantage: bool,
    /// The targets'.
    #[serde(default)]
    pub disadvantage: bool,
    pub cover: Option<Cover>,
    /// It comes out of turn, and takes the caster's reaction.
    #[serde(default)]
    pub reaction: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Using {
    pub by: CombatantId,
    /// The spell or the action.
    pub name: String,
    /// One for each ray or dart, or one for all of them.
    #[serde(default)]
    pub targets: Vec<CombatantId>,
    /// The level that a spell is cast at. Left out, the lowest slot that is left.
    pub slot: Option<u8>,
    /// The attacker's on an attack, and the targets' on a save.
    #[serde(default)]
    pub advantage: bool,
    #[serde(default)]
    pub disadvantage: bool,
    pub cover: Option<Cover>,
    /// It comes out of turn, and takes the reaction.
    #[serde(default)]
    pub reaction: bool,
    /// It goes on from an earlier casting, as Spirit Guardians does, and spends nothing.
    #[serde(default)]
    pub again: bool,
    /// A form, a damage type, or one of several effects. Left out, the usual one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub option: Option<String>,
    /// How much of its pool to spend, where its user says.
    #[serde(default, skip_serializing_if = "is_default")]
    pub amount: Option<u8>,
    /// For a spell that Buckler does not know: it needs concentration.
    #[serde(default, skip_serializing_if = "is_default")]
    pub concentration: bool,
    /// For a spell that Buckler does not know: what it does, in the keys of a sheet's action.
    #[serde(default, skip_serializing_if = "is_default")]
    pub effect: Option<Box<Action>>,
}

/// Answers a prompt with real `dice`, a `total` or a `choice`. With none of them, the app rolls.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    pub prompt: PromptId,
    /// The d20s first. Any other dice that are left out, such as Bless's d4, are rolled by the app.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dice: Option<Vec<u32>>,
    /// For damage, healing, initiative and free-form rolls: everything added up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub total: Option<i32>,
    /// The `id` of one of the prompt's `choices`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub choice: Option<String>,
    /// Dice to add to a hit's damage.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extra: Option<Expr>,
    /// The new target of an attack that came back to the GM.
    #[serde(default, skip_serializing_if = "is_default")]
    pub target: Option<CombatantId>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Amount {
    pub target: CombatantId,
    /// Dice notation, with damage types in brackets.
    pub amount: Expr,
    /// Who deals or gives it. A player names their hero here to reach someone else.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Option<CombatantId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub magical: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub critical: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub dice: Option<Vec<u32>>,
}

/// Adds or removes a condition. Besides those of the rules there are `exhaustion` (a level at a time), `stable` and
/// `dead`, and any other word makes a custom one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConditionChange {
    pub target: CombatantId,
    pub add: Option<String>,
    pub remove: Option<String>,
    /// It ends on the last of this many turns.
    pub rounds: Option<u32>,
    /// Whose turns are counted. The target's, if left out.
    pub turns_of: Option<CombatantId>,
    /// Whether it ends at the start of that turn, or at its end.
    #[serde(default)]
    pub ends: Moment,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Buffing {
    pub target: CombatantId,
    pub name: String,
    /// Who gives it, and concentrates on it if it needs that. A player names their hero here to reach someone else.
    pub by: Option<CombatantId>,
    /// What it adds, unless it is a common one.
    pub adds: Option<Buff>,
    pub rounds: Option<u32>,
    pub concentration: Option<bool>,
    /// The level of the slot that it spends.
    pub slot: Option<u8>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Checking {
    pub heroes: Vec<CombatantId>,
    /// The monster's bonus.
    pub bonus: i32,
    /// The heroes' static number. Each one's passive Perception, if left out.
    pub passive: Option<i32>,
    /// What the players are asked, such as `Notice something`.
    pub label: Option<String>,
    /// The monster's.
    #[serde(default)]
    pub advantage: bool,
    #[serde(default)]
    pub disadvantage: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SettingsChange {
    pub rules: Option<RuleSet>,
    pub edition: Option<Edition>,
    pub monster_damage: Option<MonsterDamage>,
    pub massive_damage: Option<bool>,
    pub show_dc: Option<bool>,
    pub portent: Option<Portent>,
    pub rolls_count_as: Option<RollsCountAs>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rest {
    Short,
    Long,
}

impl Answer {
    /// Refuses any field but those that this prompt takes.
    pub(super) fn takes_only(&self, fields: &[&str]) -> Result<(), Refusal> {
        let given = [
            ("dice", self.dice.is_some()),
            ("total", self.total.is_some()),
            ("choice", self.choice.is_some()),
            ("extra", self.extra.is_some()),
            ("target", self.target.is_some()),
        ];
        match given.iter().find(|(field, given)| *given && !fields.contains(field)) {
            Some((field, _)) => {
                Err(Refusal::invalid(format!("this prompt takes no `{field}`; give `{}`", fields.join("` or `"))))
            }
            None if self.dice.is_some() && self.total.is_some() => {
                Err(Refusal::invalid("give `dice` or a `total`, not both"))
            }
            None => Ok(()),
        }
    }

    /// The place of the choice among `choices`.
    pub(super) fn chosen<'a>(&self, choices: impl Iterator<Item = &'a str> + Clone) -> Result<usize, Refusal> {
        let Some(choice) = &self.choice else {
            return Err(Refusal::invalid(format!(
                "this prompt needs a `choice`: {}",
                choices.collect::<Vec<_>>().join(", ")
            )));
        };
        let place = choices.clone().position(|id| same_name(id, choice));
        place.ok_or_else(|| limits::none_called("this prompt", "choice", choice, choices))
    }
}
