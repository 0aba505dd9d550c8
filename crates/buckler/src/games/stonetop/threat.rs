//! An attack in the air, and what the defenders have done about it.

use buckler_rules::stonetop::{DefendOption, Effect, Effects, Occasion, Spend};
use serde::{Deserialize, Serialize};

use super::{
    Stonetop,
    combatant::Target,
    damage::{Damage, DamageRoll},
    playbook::NamedOption,
    prompt::{Kind, Prompt},
};
use crate::table::{Cause, CombatantId, PromptId, Refusal, Revision, is_default};

/// An attack, as it comes at one target.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Threat {
    /// The one whose damage is rolled comes first. A hazard has none.
    pub attackers: Vec<CombatantId>,
    /// The name of the attack.
    pub action: String,
    /// The GM's words for it.
    pub what: String,
    pub target: Target,
    #[serde(rename = "blow")]
    pub damage: Option<Damage>,
    #[serde(rename = "thrown")]
    pub rolled: Option<DamageRoll>,
    pub effect: String,
    /// The table's words for half of the effect.
    pub half: String,
    pub nonlethal: bool,
    pub spends: Vec<Purchase>,
    /// Those who have let it land.
    pub passed: Vec<CombatantId>,
    pub cause: Cause,
    /// The first prompt of the swing that it is part of, if that is another.
    #[serde(default, skip_serializing_if = "is_default")]
    pub part_of: Option<PromptId>,
    /// The name by which a later command can add a target to the swing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub swing: String,
    /// Those who rolled a 6− to leap in front of it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub failed_leaps: Vec<CombatantId>,
    /// It was reopened, and its next answer belongs just after the command of this revision.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reopened: Option<Revision>,
}

/// An option that was bought against an attack.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Purchase {
    pub by: CombatantId,
    #[serde(rename = "option")]
    pub name: String,
    /// What it does, unless its name says so.
    #[serde(default, skip_serializing_if = "is_default")]
    written: DefendOption,
    pub note: String,
    pub revision: Revision,
}

impl Purchase {
    pub fn new(by: &CombatantId, named: &NamedOption, note: &str, revision: Revision) -> Self {
        let written = named.from.map(|_| named.option.clone()).unwrap_or_default();
        Self { by: by.clone(), name: named.name.clone(), written, note: note.to_owned(), revision }
    }

    pub fn option(&self) -> &DefendOption {
        let by_name = self.written.label.is_empty().then(|| self.name.parse().ok()).flatten();
        by_name.map_or(&self.written, |spend: Spend| spend.option())
    }
}

fn effects<'a>(purchases: impl Iterator<Item = &'a Purchase>) -> Effects {
    purchases.flat_map(|purchase| purchase.option().effects.iter()).collect()
}

impl Threat {
    pub fn has(&self, effect: Effect) -> bool {
        effects(self.spends.iter()).contains(effect)
    }

    /// Who it lands on, as things stand.
    pub fn lands_on(&self) -> Option<&CombatantId> {
        let taken = self.spends.iter().find(|spend| spend.option().effects.contains(Effect::TakeHit));
        taken.map(|spend| &spend.by).or(self.target.id())
    }

    /// Whether it lands on `who`, came at them, or they have answered it.
    pub fn involves(&self, who: &CombatantId) -> bool {
        self.target.id() == Some(who) || self.spends.iter().any(|spend| spend.by == *who)
    }

    pub fn awaits_damage(&self) -> bool {
        self.damage.is_some() && self.rolled.is_none() && !self.has(Effect::Negate)
    }

    /// The effect that it leaves, as things stand.
    pub fn effect_left(&self) -> Option<String> {
        match self.has(Effect::Halve) {
            _ if self.effect.is_empty() || self.has(Effect::Negate) => None,
            false => Some(self.effect.clone()),
            true if self.half.is_empty() => Some(format!("{}{HALVED}", self.effect)),
            true => Some(self.half.clone()),
        }
    }
}

/// Ends an effect that was halved, until the table says what half of it is.
pub const HALVED: &str = " (halved)";

impl Stonetop {
    pub(super) fn threats(&self) -> impl Iterator<Item = (&PromptId, &Threat)> {
        self.prompts.iter().filter_map(|prompt| match &prompt.kind {
            Kind::Incoming(threat) => Some((&prompt.id, &**threat)),
            _ => None,
        })
    }

    pub(super) fn threat(&self, id: &PromptId) -> Result<&Threat, Refusal> {
        match self.prompts.get(id).map(|prompt| &prompt.kind) {
            Some(Kind::Incoming(threat)) => Ok(threat),
            Some(_) => Err(Refusal::invalid("that prompt is not an incoming attack")),
            None => Err(Refusal::NoSuchPrompt),
        }
    }

    pub(super) fn change_threat(&mut self, id: &PromptId, change: impl FnOnce(&mut Threat)) {
        if let Some(Prompt { kind: Kind::Incoming(threat), .. }) = self.prompts.get_mut(id) {
            change(threat);
        }
    }

    /// Every part of the swing that the attack in the air at `id` belongs to, with those that have landed.
    pub(super) fn swing<'a>(&'a self, id: &'a PromptId) -> impl Iterator<Item = (&'a PromptId, &'a Threat)> {
        let first = self.threat(id).ok().and_then(|threat| threat.part_of.as_ref()).unwrap_or(id);
        let all = self.threats().chain(self.landed.iter().map(|landed| (&landed.id, &landed.threat)));
        all.filter(move |(id, threat)| threat.part_of.as_ref().unwrap_or(id) == first)
    }

    /// What `defender` has bought against any part of the swing.
    pub(super) fn purchases<'a>(
        &'a self,
        id: &'a PromptId,
        defender: &'a CombatantId,
    ) -> impl Iterator<Item = &'a Purchase> {
        self.swing(id).flat_map(|(_, threat)| &threat.spends).filter(move |spend| spend.by == *defender)
    }

    /// A defender's own options count once in the whole swing. Those of others matter only for the one target.
    pub(super) fn occasion(&self, id: &PromptId, threat: &Threat, defender: &CombatantId) -> Occasion {
        let others = effects(threat.spends.iter().filter(|spend| spend.by != *defender));
        Occasion::new(threat.lands_on() == Some(defender), effects(self.purchases(id, defender)), others)
    }

    /// Those who may not leap in front of this attack again.
    pub(super) fn failed_leaps<'a>(&'a self, id: &'a PromptId) -> impl Iterator<Item = &'a CombatantId> {
        self.swing(id).flat_map(|(_, threat)| &threat.failed_leaps)
    }
}
