//! The short form of extra dice on a hit.

use buckler_dice::Expr;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::language::{Amount, Change, Cost, Definition, Predicate, Role, Trigger, Window};
use crate::sparse::is_default;

/// Extra dice that a hero may add after a hit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rider {
    pub name: String,
    pub damage: Expr,
    /// It spends a spell slot, and gains one more of its first dice for each level above the first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub slot: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub once_per_turn: bool,
    /// It cannot be added to a spell's hit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub weapon: bool,
    /// It cannot be added to a ranged hit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub melee: bool,
    /// The ability of its name is played, and the other keys only show it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub built_in: bool,
}

impl Rider {
    /// An ability as a rider of someone of this level, if it is one.
    pub fn showing(definition: &Definition, level: u8) -> Option<Self> {
        let trigger = definition.triggers.iter().find(|trigger| trigger.on == Window::DamageRoll)?;
        let Change::Damage(amount) = &trigger.modifiers.first()?.change else { return None };
        Some(Self {
            name: definition.name.clone(),
            damage: amount.dice_at(level, 1, 0)?.written().clone(),
            slot: trigger.costs.contains(&Cost::Slot),
            once_per_turn: trigger.costs.contains(&Cost::Turn),
            weapon: trigger.only_if.contains(&Predicate::Weapon),
            melee: trigger.only_if.contains(&Predicate::Melee),
            built_in: true,
        })
    }

    pub fn definition(&self) -> Definition {
        let mut damage = Amount::from(self.damage.clone());
        if let Some(&(_, sides)) = self.damage.pools().first().filter(|_| self.slot) {
            let (die, parts) = (Expr::dice(1, sides), self.damage.parts());
            let label = parts.first().and_then(|(label, _)| *label);
            damage.0.each_higher_slot = Some(label.map_or(die.clone(), |label| die.labelled(label)).into());
        }
        let trigger = Trigger {
            role: Role::Source,
            only_if: self
                .melee
                .then_some(Predicate::Melee)
                .into_iter()
                .chain(self.weapon.then_some(Predicate::Weapon))
                .collect(),
            costs: self
                .slot
                .then_some(Cost::Slot)
                .into_iter()
                .chain(self.once_per_turn.then_some(Cost::Turn))
                .collect(),
            optional: true,
            modifiers: vec![Change::Damage(damage).into()],
            ..Trigger::on(Window::DamageRoll, Vec::new())
        };
        Definition { triggers: vec![trigger], ..Definition::named(&self.name) }
    }
}
