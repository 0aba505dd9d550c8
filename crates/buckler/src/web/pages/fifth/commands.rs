//! The commands that the pages send. A form starts from one of these, and its fields fill in the rest.

use buckler_dice::Expr;
use buckler_rules::d20::{Ability, Conditions};
use maud::Render;
use serde_json::json;

use crate::games::fifth::command::{
    Amount, Answer, AttackOrder, Buffing, Checking, ConditionChange, SavingAttack, SettingsChange, Using,
};
use crate::games::fifth::{Command, Listing, Moment, Side};
use crate::table::{CombatantId, PromptId};

/// In markup, a command is its JSON: `data-command=(command)`.
impl Render for Command {
    fn render_to(&self, buffer: &mut String) {
        json!(self).to_string().render_to(buffer);
    }
}

/// Stands where a form's required field will put someone.
pub fn to_be_chosen() -> CombatantId {
    CombatantId::from("")
}

/// The answer that has the app roll.
pub fn roll(prompt: &PromptId) -> Answer {
    Answer { prompt: prompt.clone(), dice: None, total: None, choice: None, extra: None, target: None }
}

pub fn choice(prompt: &PromptId, choice: &str) -> Answer {
    Answer { choice: Some(choice.to_owned()), ..roll(prompt) }
}

/// The attacker's first attack, with nothing special about it.
pub fn attack(attacker: &CombatantId, target: &CombatantId) -> AttackOrder {
    AttackOrder {
        attacker: attacker.clone(),
        target: target.clone(),
        action: None,
        routine: 0,
        alternative: None,
        bonus: None,
        damage: None,
        advantage: false,
        disadvantage: false,
        cover: None,
        within_5ft: None,
        long_range: false,
        pack_tactics: false,
        facts: Default::default(),
        reaction: false,
        rolled_by: None,
        dice: None,
    }
}

/// A spell or an action, taken in the usual way.
pub fn using(by: &CombatantId, name: &str, targets: &[CombatantId]) -> Using {
    Using {
        by: by.clone(),
        name: name.to_owned(),
        targets: targets.to_vec(),
        slot: None,
        advantage: false,
        disadvantage: false,
        cover: None,
        reaction: false,
        again: false,
        option: None,
        amount: None,
        concentration: false,
        effect: None,
    }
}

pub fn saving_attack(caster: Option<&CombatantId>) -> Command {
    Command::SavingAttack(Box::new(SavingAttack {
        caster: caster.cloned(),
        targets: Vec::new(),
        ability: Ability::Dex,
        name: None,
        dc: None,
        damage: None,
        half: false,
        magical: None,
        conditions: Conditions::default(),
        repeats: false,
        concentration: false,
        rounds: None,
        slot: None,
        advantage: false,
        disadvantage: false,
        cover: None,
        reaction: false,
    }))
}

pub fn amount(target: &CombatantId, by: Option<&CombatantId>) -> Amount {
    let amount = Expr::constant(0);
    Amount { target: target.clone(), amount, by: by.cloned(), magical: false, critical: false, dice: None }
}

fn condition(target: &CombatantId) -> ConditionChange {
    let ends = Moment::default();
    ConditionChange { target: target.clone(), add: None, remove: None, rounds: None, turns_of: None, ends }
}

pub fn add_condition(target: &CombatantId, name: &str) -> Command {
    Command::Condition(ConditionChange { add: Some(name.to_owned()), ..condition(target) })
}

pub fn end_condition(target: &CombatantId, name: &str) -> Command {
    Command::Condition(ConditionChange { remove: Some(name.to_owned()), ..condition(target) })
}

pub fn buff(target: &CombatantId, by: Option<&CombatantId>, name: &str) -> Command {
    let (target, by, name) = (target.clone(), by.cloned(), name.to_owned());
    Command::Buff(Buffing { target, name, by, adds: None, rounds: None, concentration: None, slot: None })
}

pub fn check() -> Command {
    let heroes = Vec::new();
    Command::Check(Checking { heroes, bonus: 0, passive: None, label: None, advantage: false, disadvantage: false })
}

pub fn add(side: Side, combatant: Listing, prepared: Option<&str>) -> Command {
    Command::Add { side, combatant: Box::new(combatant), prepared: prepared.map(String::from) }
}

pub fn edit(target: &CombatantId, changes: Listing) -> Command {
    Command::Edit { target: target.clone(), changes: Box::new(changes) }
}

pub fn settings() -> Command {
    Command::Settings(SettingsChange {
        rules: None,
        edition: None,
        monster_damage: None,
        massive_damage: None,
        show_dc: None,
        portent: None,
        rolls_count_as: None,
    })
}
