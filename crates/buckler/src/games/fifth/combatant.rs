//! Someone at the table: a creature of the engine's, and what only the table keeps of it.

use std::collections::BTreeMap;

use buckler_fifth::engine::{Creature, Rulebook, Side, Who};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::table::{CombatantId, Keyed, is_default};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Combatant {
    pub id: CombatantId,
    pub number: Who,
    pub name: String,
    pub creature: Creature,
    /// Neighbours in the order with the same group share a turn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub group: Option<String>,
    /// The hero whose player runs this summon.
    #[serde(default, skip_serializing_if = "is_default")]
    pub owner: Option<CombatantId>,
    /// What it rolled for initiative.
    #[serde(default, skip_serializing_if = "is_default")]
    pub initiative: Option<i32>,
    /// The foretold dice that are left.
    #[serde(default, skip_serializing_if = "is_default")]
    pub portent: Vec<u32>,
    /// The GM's own tallies.
    #[serde(default, skip_serializing_if = "is_default")]
    pub counters: BTreeMap<String, i32>,
    /// By the ability's id.
    #[serde(default, skip_serializing_if = "is_default")]
    pub standing: BTreeMap<String, Standing>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub taken: Taken,
}

/// What a hero has used of this turn. It is shown, and never enforced.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "TakenThisTurn")]
pub struct Taken {
    pub action: bool,
    /// Those made with that action.
    pub attacks: u8,
    pub bonus_action: bool,
}

/// What is done when an ability could be used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "StandingAnswer")]
pub enum Standing {
    #[default]
    Ask,
    /// With the lowest slot.
    Always,
    Never,
    /// Nothing of it is played, and the log says when it would have been. Only the GM can say this.
    Remind,
}

impl Keyed for Combatant {
    type Key = CombatantId;

    fn key(&self) -> &CombatantId {
        &self.id
    }
}

impl std::ops::Deref for Combatant {
    type Target = Creature;

    fn deref(&self) -> &Creature {
        &self.creature
    }
}

impl Combatant {
    pub(super) fn new(id: CombatantId, number: Who, name: String, creature: Creature) -> Self {
        let (counters, standing) = (BTreeMap::new(), BTreeMap::new());
        Self {
            id,
            number,
            name,
            creature,
            group: None,
            owner: None,
            initiative: None,
            portent: Vec::new(),
            counters,
            standing,
            taken: Taken::default(),
        }
    }

    /// The hero whose player runs it. `None` if the GM does.
    pub fn seat(&self) -> Option<&CombatantId> {
        if self.side == Side::Hero { Some(&self.id) } else { self.owner.as_ref() }
    }

    pub fn standing_on(&self, ability: &str) -> Standing {
        self.standing.get(ability).copied().unwrap_or_default()
    }

    /// Tells the engine which of the abilities that it has, or bears an effect of, are only reminders.
    pub(super) fn note_reminders(&mut self, rulebook: &Rulebook) {
        let own = rulebook.profile(self.own_profile()).abilities.iter().map(|known| known.ability);
        let all = own.chain(self.effects.iter().map(|effect| effect.frame.origin.ability));
        self.creature.reminders =
            all.filter(|ability| self.standing_on(rulebook.id(*ability)) == Standing::Remind).collect();
    }
}
