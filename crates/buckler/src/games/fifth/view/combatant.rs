use std::{collections::BTreeMap, sync::Arc};

use buckler_rules::d20::{Condition, Life};
use schemars::JsonSchema;
use serde::Serialize;

use crate::games::fifth::effect::Moment;
use crate::games::fifth::{Combatant, Effect, Sheet, Side};
use crate::table::CombatantId;

/// What anyone at the table can see of a combatant.
#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "FifthStanding")]
pub struct Standing {
    pub id: CombatantId,
    pub name: String,
    pub side: Side,
    /// Neighbours with the same group share a turn.
    pub group: Option<String>,
    /// The hero whose player runs it.
    pub owner: Option<CombatantId>,
    pub initiative: Option<i32>,
    pub state: Life,
    /// The names of its conditions, custom ones included.
    pub conditions: Vec<String>,
    /// Always 0: Readiness belongs to Stonetop.
    pub readiness: u8,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "FifthHealth")]
pub struct Health {
    pub hp: i32,
    pub max_hp: i32,
    pub temp_hp: i32,
    pub death_saves_passed: u8,
    pub death_saves_failed: u8,
}

/// What only a combatant's own player and the GM see.
#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "FifthKit")]
pub struct Kit {
    /// As it is now, against a melee attack.
    pub ac: i32,
    pub effects: Vec<EffectView>,
    pub resources: Vec<ResourceView>,
    pub has_reaction: bool,
    pub exhaustion: u8,
    /// The foretold dice that are left.
    pub portent: Vec<u32>,
    pub sheet: Arc<Sheet>,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct EffectView {
    /// What `condition` takes to remove it.
    pub name: String,
    /// Such as `concentrating: Web` or `Hold Person: paralyzed`.
    pub label: String,
    /// What it adds, and when it ends.
    pub detail: String,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct ResourceView {
    pub name: String,
    pub left: u8,
    pub most: u8,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "FifthGmCombatant")]
pub struct GmCombatant {
    #[serde(flatten)]
    pub standing: Standing,
    #[serde(flatten)]
    pub health: Health,
    #[serde(flatten)]
    pub kit: Kit,
    pub hidden: bool,
    pub counters: BTreeMap<String, i32>,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "FifthSeatCombatant")]
pub struct SeatCombatant {
    #[serde(flatten)]
    pub standing: Standing,
    /// For heroes and allies.
    #[serde(flatten)]
    pub health: Option<Health>,
    /// For those whom this seat runs.
    #[serde(flatten)]
    pub kit: Option<Kit>,
}

impl GmCombatant {
    pub(super) fn of(who: &Combatant, sheet: &Arc<Sheet>) -> Self {
        let (hidden, counters) = (who.hidden, who.counters.clone());
        Self { standing: Standing::of(who), health: Health::of(who), kit: Kit::of(who, sheet), hidden, counters }
    }
}

impl SeatCombatant {
    pub(super) fn of(who: &Combatant, sheet: &Arc<Sheet>, heroes: &[CombatantId]) -> Self {
        Self {
            standing: Standing::of(who),
            health: (who.side != Side::Monster).then(|| Health::of(who)),
            kit: who.seat().filter(|seat| heroes.contains(seat)).map(|_| Kit::of(who, sheet)),
        }
    }
}

impl Standing {
    fn of(who: &Combatant) -> Self {
        Self {
            id: who.id.clone(),
            name: who.name.clone(),
            side: who.side,
            group: who.group.clone(),
            owner: who.owner.clone(),
            initiative: who.initiative,
            state: who.vitals.life,
            conditions: condition_names(who),
            readiness: 0,
        }
    }
}

pub(super) fn condition_names(who: &Combatant) -> Vec<String> {
    let others = who.effects.iter().filter(|effect| effect.conditions.is_empty()).map(|effect| effect.name.clone());
    let exhaustion = (who.exhaustion > 0).then(|| format!("exhaustion {}", who.exhaustion));
    who.conditions().iter().map(|condition| condition.name().to_owned()).chain(others).chain(exhaustion).collect()
}

impl Health {
    fn of(Combatant { vitals, .. }: &Combatant) -> Self {
        Self {
            hp: vitals.hp,
            max_hp: vitals.max_hp,
            temp_hp: vitals.temp_hp,
            death_saves_passed: vitals.successes,
            death_saves_failed: vitals.failures,
        }
    }
}

impl Kit {
    fn of(who: &Combatant, sheet: &Arc<Sheet>) -> Self {
        Self {
            ac: who.ac(sheet, false),
            effects: who.effects.iter().map(EffectView::of).collect(),
            resources: ResourceView::all(who, sheet),
            has_reaction: !who.reaction_used,
            exhaustion: who.exhaustion,
            portent: who.portent.clone(),
            sheet: Arc::clone(sheet),
        }
    }
}

impl ResourceView {
    pub(super) fn all(who: &Combatant, sheet: &Sheet) -> Vec<Self> {
        let views = sheet.resources().map(|resource| Self {
            left: resource.most.saturating_sub(who.spent.get(&resource.name).copied().unwrap_or(0)),
            most: resource.most,
            name: resource.name,
        });
        views.collect()
    }
}

impl EffectView {
    fn of(effect: &Effect) -> Self {
        let conditions = effect.conditions.iter().map(Condition::name).collect::<Vec<_>>().join(", ");
        let concentrating = effect.conditions.contains(Condition::Concentrating);
        let label = match &effect.name {
            name if conditions.is_empty() || *name == conditions => name.clone(),
            spell if concentrating => format!("{conditions}: {spell}"),
            name if effect.repeat.is_some() || effect.held => format!("{name}: {conditions}"),
            name => name.clone(),
        };
        let ends = effect.timer.as_ref().map(|timer| match (timer.turns, timer.at) {
            (0, _) => "ends with this turn".into(),
            (1, Moment::Start) => "ends within the round".into(),
            (1, Moment::End) => "ends after the next turn".into(),
            (turns, _) => format!("{turns} rounds left"),
        });
        let repeat = effect.repeat.map(|repeat| format!("{} save each turn", repeat.ability.short()));
        let parts = [Some(effect.buff.summary()), repeat, ends].into_iter().flatten().filter(|part| !part.is_empty());
        let name = if concentrating { conditions } else { effect.name.clone() };
        Self { name, label, detail: parts.collect::<Vec<_>>().join("; ") }
    }
}
