//! A fight as release 0.1.0 stored it. These shapes are frozen, and know no rule.
//!
//! Sheets, actions and buffs were stored in the fight file's own shapes, which keep reading as they did.

use std::{collections::BTreeMap, sync::Arc};

use buckler_dice::Expr;
use buckler_fifth::engine::{Moment, Side};
use buckler_fifth::sheet::{Action, Buff, Sheet};
use buckler_rules::d20::{Ability, Conditions, Cover, Damage, RuleSet, SaveOutcome, Vitals};
use buckler_statblock::Monster;
use serde::{Deserialize, Serialize};

use crate::games::fifth::{Prepared, Scene};
use crate::table::{Cause, Change, CombatantId, Keyed, PromptId, Roster};

/// Gives each item the traits that a stored shape needs.
macro_rules! stored {
    ($($item:item)+) => {
        $(#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)] #[serde(rename_all = "snake_case")] $item)+
    };
}

macro_rules! keyed_by_id {
    ($($name:ty => $key:ty),+) => {
        $(impl Keyed for $name {
            type Key = $key;

            fn key(&self) -> &$key {
                &self.id
            }
        })+
    };
}

keyed_by_id!(Combatant => CombatantId, Filed => CombatantId, Prompt => PromptId, Blast => PromptId);

stored! {
    pub struct Fight {
        pub scene: Scene,
        pub cast: Roster<Combatant>,
        pub sheets: Roster<Filed>,
        pub prompts: Roster<Prompt>,
        pub blasts: Roster<Blast>,
        pub prepared: Roster<Prepared>,
    }

    pub struct Filed {
        pub id: CombatantId,
        pub sheet: Arc<Sheet>,
        pub stat_block: Option<Arc<Monster>>,
    }

    pub struct Combatant {
        pub id: CombatantId,
        pub name: String,
        pub side: Side,
        pub vitals: Vitals,
        pub group: Option<String>,
        pub owner: Option<CombatantId>,
        #[serde(default)] pub hidden: bool,
        pub initiative: Option<i32>,
        #[serde(default)] pub effects: Vec<Effect>,
        #[serde(default)] pub exhaustion: u8,
        #[serde(default)] pub reaction_used: bool,
        #[serde(default)] pub spent: BTreeMap<String, u8>,
        #[serde(default)] pub riders_used: Vec<String>,
        #[serde(default)] pub portent: Vec<u32>,
        #[serde(default)] pub counters: BTreeMap<String, i32>,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct Effect {
        pub name: String,
        pub conditions: Conditions,
        pub buff: Buff,
        pub melee_only: bool,
        pub timer: Option<Timer>,
        pub source: Option<CombatantId>,
        pub held: bool,
        pub lapses: bool,
        pub fragile: bool,
        pub repeat: Option<Repeat>,
    }

    pub struct Timer { pub of: CombatantId, pub turns: u32, pub at: Moment }

    pub struct Repeat { pub ability: Ability, pub dc: i32, pub magical: bool }

    pub struct Prompt { pub id: PromptId, pub cause: Cause, pub ask: Ask }

    pub enum Ask {
        D20(D20),
        Reaction { rolled: Box<Rolled>, reactor: CombatantId },
        LegendaryResistance(Throw),
        Confirm(Strike),
        Hit { hit: Box<Hit>, roller: CombatantId },
        Blast { blast: PromptId, extra_for: Option<usize>, roller: CombatantId },
        Contest { hero: CombatantId, modifier: i32, against: i32, label: String },
        Free { hero: CombatantId, label: String, dice: Expr, dc: Option<i32> },
        Initiative(CombatantId),
        Foretell(CombatantId),
    }

    pub struct D20 {
        pub test: Test,
        #[serde(default)] pub handed: bool,
        #[serde(default)] pub boons: Vec<Boon>,
        pub early: Option<Thrown>,
    }

    pub enum Test {
        Strike(Strike),
        Throw(Throw),
        Check { hero: CombatantId, bonus: i32, passive: i32, label: String, circumstances: Circumstances },
        DeathSave(CombatantId),
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct Circumstances {
        pub advantage: bool,
        pub disadvantage: bool,
        pub cover: Cover,
        pub within_5ft: Option<bool>,
        pub long_range: bool,
        pub pack_tactics: bool,
    }

    pub struct Strike {
        pub attacker: CombatantId,
        pub target: CombatantId,
        pub action: Arc<Action>,
        #[serde(default)] pub circumstances: Circumstances,
        pub rolled_by: Option<CombatantId>,
    }

    pub struct Throw {
        pub saver: CombatantId,
        pub caster: Option<CombatantId>,
        pub against: String,
        pub ability: Ability,
        pub dc: i32,
        pub magical: bool,
        #[serde(default)] pub circumstances: Circumstances,
        pub purpose: Purpose,
    }

    pub enum Purpose {
        Blast { blast: PromptId, place: usize, deals_damage: bool },
        Repeat,
        Concentration,
        UndeadFortitude,
    }

    pub struct Boon { pub name: String, pub die: Option<u32> }

    pub struct Thrown { pub d20s: Vec<u32>, pub others: Vec<u32>, pub origin: Origin }

    pub enum Origin { Real, App, Foretold, Totalled(i32) }

    pub struct Rolled {
        pub d20: D20,
        pub rules: RuleSet,
        pub thrown: Thrown,
        pub face: u32,
        pub added: Vec<(String, i32)>,
        pub parried: i32,
        pub softeners: Vec<Softener>,
        pub passed: Vec<CombatantId>,
        pub used: Vec<String>,
    }

    pub enum Softener { Halve, Reduce(i32) }

    pub struct Hit { pub strike: Strike, pub critical: bool, pub softeners: Vec<Softener>, pub riders: Vec<(String, Expr)> }

    pub struct Blast {
        pub id: PromptId,
        pub cause: Cause,
        pub caster: Option<CombatantId>,
        pub action: Arc<Action>,
        pub targets: Vec<Caught>,
        pub rolled: Option<Damage>,
    }

    pub struct Caught {
        pub id: CombatantId,
        pub outcome: Option<SaveOutcome>,
        pub is_final: bool,
        pub evasion: bool,
        pub extra: Option<Damage>,
        pub done: bool,
    }
}

impl Fight {
    /// Applies an event of this format, and says whether it was one.
    pub fn apply(&mut self, event: &super::Event) -> bool {
        match event {
            super::Event::Scene(scene) => self.scene = Scene::clone(scene),
            super::Event::Cast(change) => self.cast.apply(change),
            super::Event::Sheets(change) => self.sheets.apply(change),
            super::Event::Prompts(change) => self.prompts.apply(change),
            super::Event::Blasts(change) => self.blasts.apply(change),
            super::Event::Prepared(change) => self.prepared.apply(change),
            _ => return false,
        }
        true
    }
}

pub type Changes<T> = Box<Change<T>>;
