//! What can be sent to a Stonetop table.

use buckler_dice::Expr;
use buckler_rules::stonetop::{Move, Stat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Life,
    bounded::{Faces, Few, Name, Paragraph, Sentence, Tags, Text, Within},
    playbook::SheetMove,
    sheet::{Sheet, Sheets},
};
use crate::table::{CombatantId, PromptId, Revision, is_default};

pub const LONGEST_CONDITION: usize = 120;

/// A state in the table's words, such as `poisoned`.
pub type Condition = Text<LONGEST_CONDITION>;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[schemars(rename = "stonetop.Command")]
pub enum Command {
    /// Announces threats. Several attackers on one target are one roll, and one swing at several targets is one attack.
    Attack { attacks: Few<AttackEntry, 500> },
    /// Rolls a prompt's damage, or makes its choice.
    Answer(Answer),
    /// The incoming attack lands. From a seat, it lets the attack land.
    Resolve { prompt: PromptId },
    /// Brings back the attack that landed at `revision`, in its place in the past.
    Reopen {
        revision: Revision,
        /// Which, if several landed then. The default is the last.
        #[serde(default, skip_serializing_if = "is_default")]
        prompt: Option<PromptId>,
    },
    /// Takes a prompt away, with nothing coming of it.
    Cancel { prompt: PromptId },
    /// Rolls Defend.
    Defend(Defend),
    /// Spends Readiness on one option.
    Spend(Spending),
    /// Says what a spend looks like, or what half of an effect is.
    Narrate(Narration),
    /// Strikes out the spend at `revision`, and works out again what followed.
    Veto {
        revision: Revision,
        /// Later commands to keep although they now break a rule.
        #[serde(default, skip_serializing_if = "is_default")]
        keep: Vec<Revision>,
    },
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
    Add(Sheets),
    /// Gives a hero a follower, whom their player runs.
    Recruit { hero: CombatantId, follower: Box<Sheet> },
    /// Changes, starts or removes one of someone's counters.
    Counter(Count),
    /// Changes a combatant.
    Edit(Box<Edit>),
    /// Takes a combatant off the table. A seat can dismiss its own followers.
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
pub struct AttackEntry {
    /// A hazard has none.
    pub attacker: Option<CombatantId>,
    pub target: Option<CombatantId>,
    /// A place or a thing, in the place of `target`.
    pub at: Option<Name>,
    /// The name of one of the attacker's attacks. The first is the default.
    pub action: Option<Paragraph>,
    /// The threat in the GM's words, such as `The roof comes down`.
    pub what: Sentence,
    /// Other damage than the attacker's, or `none`.
    pub damage: Option<Text<400>>,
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
    /// Any name for the swing. An entry joins the attack in the air that was given the same one.
    #[serde(skip_serializing_if = "is_default")]
    pub swing: Name,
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
    pub fn new(prompt: &PromptId, choice: Option<Choice>) -> Self {
        Self { prompt: prompt.clone(), dice: None, total: None, choice, hero: None }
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
    /// The attack whose attention was drawn comes to nothing.
    BreaksOff,
    /// It comes at the defender instead.
    Turns,
    /// It still comes at its target.
    GoesOn,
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
    /// The attack that a leap answers. The default is the one at the ward.
    #[serde(default, skip_serializing_if = "is_default")]
    pub prompt: Option<PromptId>,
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
    /// `halve`, `take_hit`, `strike_back`, `draw_attention`, or the name of a move that gives an option.
    pub option: Name,
    /// The attack that it answers. It can be left out while there is only one.
    pub prompt: Option<PromptId>,
    /// The foe. The default is the attacker, or the only foe there is.
    pub target: Option<CombatantId>,
    /// The weapon that strikes back. The first is the default.
    pub action: Option<Paragraph>,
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
    /// For `other`: one of the moves on the sheet, or any words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Name,
    /// The foe, or the one who is aided.
    pub target: Option<CombatantId>,
    /// The weapon. The first is the default.
    pub action: Option<Paragraph>,
    /// The incoming attack that a Defy Danger answers. On a 7+ nothing comes of it. The default is the first
    /// that comes at them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub prompt: Option<PromptId>,
    /// A Defy Danger is against something else than the attacks in the air.
    #[serde(default, skip_serializing_if = "is_default")]
    pub other_danger: bool,
    /// For Defy Danger and `other`. For the rest, it takes the place of the usual one.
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
    /// XP to add, or to take away.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mark_xp: Within<-1000, 1000>,
    /// Marks them as up, out of the action (`stable`), dying or dead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub state: Option<Life>,
    /// A move to put on the sheet, in the place of the one to `forget` or of any with its name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub learn: Option<SheetMove>,
    /// The name of a move to take off the sheet.
    #[serde(default, skip_serializing_if = "is_default")]
    pub forget: Option<Name>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "stonetop.Count")]
pub struct Count {
    pub target: CombatantId,
    /// A new name starts a counter at 0.
    pub name: Name,
    /// What to add, or to take away.
    #[serde(default)]
    pub change: Within<-1_000_000, 1_000_000>,
    /// The most that it can reach, or 0 for no limit.
    pub max: Option<Within<0, 1_000_000>>,
    /// What it is spent on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: Text<600>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub remove: bool,
}

impl Defend {
    pub fn new(hero: &CombatantId) -> Self {
        Self {
            hero: hero.clone(),
            ward: None,
            reactive: false,
            prompt: None,
            advantage: false,
            disadvantage: false,
            fitting_tag: false,
            dice: None,
        }
    }
}

impl Spending {
    pub fn new(hero: &CombatantId, option: &str, prompt: Option<&PromptId>) -> Self {
        Self {
            hero: hero.clone(),
            option: option.into(),
            prompt: prompt.cloned(),
            target: None,
            action: None,
            dice: None,
            note: "".into(),
            half: "".into(),
            ambush: "".into(),
        }
    }
}

impl MakeMove {
    pub fn new(hero: &CombatantId, r#move: Move) -> Self {
        Self {
            hero: hero.clone(),
            r#move,
            name: "".into(),
            target: None,
            action: None,
            prompt: None,
            other_danger: false,
            stat: None,
            defensive: None,
            advantage: false,
            disadvantage: false,
            fitting_tag: false,
            granted: None,
            dice: None,
        }
    }
}

impl Edit {
    pub fn new(target: &CombatantId) -> Self {
        Self {
            target: target.clone(),
            sheet: Sheet::default(),
            readiness: None,
            xp: None,
            mark_xp: Within(0),
            state: None,
            learn: None,
            forget: None,
        }
    }
}

impl Count {
    pub fn new(target: &CombatantId, name: &str, change: i32) -> Self {
        Self {
            target: target.clone(),
            name: name.into(),
            change: Within(change),
            max: None,
            note: "".into(),
            remove: false,
        }
    }
}

impl From<Edit> for Command {
    fn from(edit: Edit) -> Self {
        Self::Edit(Box::new(edit))
    }
}
