//! Damage dice, before and after they are rolled.

use buckler_dice::{DieSource, Expr};
use buckler_rules::stonetop::{Edge, Harm, MainDie, Penetration};
use buckler_statblock::stonetop::{Attack, notation};
use serde::{Deserialize, Serialize};

use super::{Context, combatant::Combatant, command::Answer};
use crate::table::{CombatantId, Refusal};

pub const MAX_DAMAGE: i64 = 1_000_000;

/// Damage that has yet to be rolled.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Damage {
    #[serde(rename = "damage")]
    pub dice: Expr,
    pub advantage: bool,
    pub disadvantage: bool,
    pub tags: Vec<String>,
}

/// Damage that has been rolled.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DamageRoll {
    pub total: u32,
    pub working: String,
}

/// Someone's damage, on its way to a foe.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OutgoingDamage {
    pub by: CombatantId,
    pub foe: Option<CombatantId>,
    #[serde(rename = "blow")]
    pub damage: Damage,
    pub nonlethal: bool,
}

impl Damage {
    pub fn of(who: &Combatant, attack: &Attack) -> Self {
        let (advantage, disadvantage) = (attack.edge == Edge::Advantage, attack.edge == Edge::Disadvantage);
        Self { dice: attack.damage.clone(), advantage, disadvantage, tags: who.tags_of(attack) }
    }

    pub fn edge(&self) -> Edge {
        Edge::new(self.advantage, self.disadvantage)
    }

    pub fn harm(&self, damage: i64) -> Harm {
        Harm::new(damage.min(MAX_DAMAGE)).with(Penetration::of_tags(self.tags.iter().map(String::as_str)))
    }

    /// The sides of each die to roll, with the main die twice if there is an edge.
    pub fn sides(&self) -> Vec<u32> {
        let pools = self.dice.pools().into_iter();
        let dice: Vec<_> = pools.flat_map(|(count, sides)| std::iter::repeat_n(sides, count as usize)).collect();
        dice.first().filter(|_| self.edge() != Edge::None).into_iter().chain(&dice).copied().collect()
    }

    /// Such as `d8+2 with advantage`.
    pub fn notation(&self) -> String {
        match self.edge() {
            Edge::None => notation(&self.dice),
            edge => format!("{} with {edge}", notation(&self.dice)),
        }
    }

    pub fn roll(&self, dice: impl DieSource<Error = Refusal>) -> Result<DamageRoll, Refusal> {
        let mut dice = MainDie::new(self.edge(), dice);
        let roll = self.dice.roll(&mut dice)?;
        let dropped = dice.dropped().map(|face| format!(", {} dropped {face}", self.edge())).unwrap_or_default();
        Ok(DamageRoll { total: self.harm(roll.total()).damage, working: format!("{roll}{dropped}") })
    }

    /// Rolls as `answer` asks, or takes its total.
    pub fn answered(&self, answer: &Answer, cx: &mut Context) -> Result<DamageRoll, Refusal> {
        let Some(total) = answer.total else { return cx.roll(answer.dice.as_deref(), |dice| self.roll(dice)) };
        let second_die = self.sides().first().copied().filter(|_| self.edge() != Edge::None);
        let total = cx.total(&self.dice, second_die, total.0.into())?.clamp(0, MAX_DAMAGE);
        let (least, most) = self.dice.bounds();
        if !(least.max(0)..=most.unwrap_or(MAX_DAMAGE).max(0)).contains(&total) {
            cx.breaks_rule(format!("{} cannot come to {total}", self.dice))?;
        }
        Ok(DamageRoll { total: total as u32, working: format!("{}, added up at the table", self.dice) })
    }
}

impl Combatant {
    /// The attack called `action`, or their first. Two with one name are told apart by the whole line.
    pub fn weapon(&self, action: Option<&str>) -> Result<Option<&Attack>, Refusal> {
        let attacks = &self.block.attacks;
        let Some(action) = action.filter(|action| !action.is_empty()) else { return Ok(attacks.first()) };
        let found = attacks.iter().find(|attack| attack.name.eq_ignore_ascii_case(action));
        let found = found.or_else(|| attacks.iter().find(|attack| attack.to_string() == action));
        found.map(Some).ok_or_else(|| {
            let action: String = action.chars().take(80).collect();
            Refusal::invalid(format!(
                "{} has no attack called {action:?}, only: {}",
                self.name,
                self.block.damage_line()
            ))
        })
    }
}
