use std::{collections::BTreeMap, sync::Arc};

use buckler_fifth::engine::{Effect, Fight, Kept, Known, Moment, Rulebook, Timer, Who};
use buckler_fifth::language::{Definition, Trigger};
use buckler_rules::d20::{Condition, Life};
use schemars::JsonSchema;
use serde::Serialize;

use crate::games::fifth::{Combatant, Sheet, Side, Standing, Taken};
use crate::table::{CombatantId, is_default};

/// What anyone at the table can see of a combatant.
#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "FifthStanding")]
pub struct Public {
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
pub struct Private {
    /// As it is now, against a melee attack.
    pub ac: i32,
    pub effects: Vec<EffectView>,
    pub resources: Vec<ResourceView>,
    pub has_reaction: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub taken: Taken,
    pub exhaustion: u8,
    /// The foretold dice that are left.
    pub portent: Vec<u32>,
    pub sheet: Arc<Sheet>,
    /// All that it can do, its attacks first.
    pub abilities: Vec<AbilityView>,
    /// The id of the ability that it is concentrating on.
    pub concentrating: Option<String>,
    /// Something holds it that it can try to escape.
    pub can_escape: bool,
    /// Something holds a friend that it can try to end.
    #[serde(skip_serializing_if = "is_default")]
    pub can_free: bool,
    /// The id and the slot of each ability that it is keeping up.
    #[serde(skip)]
    sustained: Vec<(String, u8)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct AbilityView {
    pub id: String,
    pub name: String,
    /// For one that is ever offered, or that the GM has made a reminder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standing: Option<Standing>,
    /// For one that now hangs on a fact about this combatant: whether that holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fact: Option<bool>,
    #[serde(skip)]
    pub fact_matters_to_attacks: bool,
    /// The resource that it spends, besides any slot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spends: Option<String>,
    /// It is going on, and can be used `again`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sustained: bool,
    #[serde(skip)]
    pub known: Known,
    #[serde(skip)]
    kept: Arc<Kept>,
}

impl AbilityView {
    pub fn definition(&self) -> &Definition {
        &self.kept.definition
    }

    fn of(fight: &Fight, who: &Combatant, known: Known) -> Self {
        let (rulebook, ability) = (fight.rulebook, known.ability);
        let (id, definition) = (rulebook.id(ability), rulebook.definition(ability));
        let standing = who.standing_on(id);
        Self {
            id: id.into(),
            name: definition.name.clone(),
            standing: (standing != Standing::Ask || definition.triggers.iter().any(Trigger::is_offered))
                .then_some(standing),
            fact: fight.fact_matters(who.number, ability).then(|| fight.fact(who.number, ability)),
            fact_matters_to_attacks: fight.fact_matters_to_attacks(who.number, ability),
            spends: known
                .pool
                .and_then(|pool| fight.profile(who.number).pools.get(usize::from(pool)))
                .map(|pool| pool.name.clone()),
            sustained: definition.again.is_some() && fight.sustains(who.number, ability).is_some(),
            known,
            kept: Arc::clone(rulebook.kept_as(ability)),
        }
    }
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
    pub public: Public,
    #[serde(flatten)]
    pub health: Health,
    #[serde(flatten)]
    pub private: Private,
    pub hidden: bool,
    pub counters: BTreeMap<String, i32>,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "FifthSeatCombatant")]
pub struct SeatCombatant {
    #[serde(flatten)]
    pub public: Public,
    /// For heroes and allies.
    #[serde(flatten)]
    pub health: Option<Health>,
    /// For those whom this seat runs.
    #[serde(flatten)]
    pub private: Option<Private>,
}

impl GmCombatant {
    pub(super) fn of(fight: &Fight, who: &Combatant, sheet: &Arc<Sheet>) -> Self {
        let (hidden, counters) = (who.hidden, who.counters.clone());
        Self {
            public: Public::of(fight.rulebook, who),
            health: Health::of(who),
            private: Private::of(fight, who, sheet),
            hidden,
            counters,
        }
    }
}

impl SeatCombatant {
    pub(super) fn of(fight: &Fight, who: &Combatant, sheet: &Arc<Sheet>, heroes: &[CombatantId]) -> Self {
        Self {
            public: Public::of(fight.rulebook, who),
            health: (who.side != Side::Monster).then(|| Health::of(who)),
            private: who.seat().filter(|seat| heroes.contains(seat)).map(|_| Private::of(fight, who, sheet)),
        }
    }
}

impl Public {
    fn of(rulebook: &Rulebook, who: &Combatant) -> Self {
        Self {
            id: who.id.clone(),
            name: who.name.clone(),
            side: who.side,
            group: who.group.clone(),
            owner: who.owner.clone(),
            initiative: who.initiative,
            state: who.vitals.life,
            conditions: condition_names(rulebook, who),
            readiness: 0,
        }
    }
}

pub(super) fn condition_names(rulebook: &Rulebook, who: &Combatant) -> Vec<String> {
    let mut others: Vec<String> = Vec::new();
    for name in who
        .effects
        .iter()
        .filter(|effect| effect.conditions.is_empty() && effect.frame.origin.ability != rulebook.exhaustion())
        .map(|effect| rulebook.name(effect.frame.origin))
    {
        others.extend((!others.iter().any(|earlier| earlier == name)).then(|| name.to_owned()));
    }
    let exhaustion = (who.exhaustion > 0).then(|| format!("exhaustion {}", who.exhaustion));
    who.conditions().iter().map(|condition| condition.name().to_owned()).chain(others).chain(exhaustion).collect()
}

impl Health {
    fn of(who: &Combatant) -> Self {
        let vitals = who.vitals;
        Self {
            hp: vitals.hp,
            max_hp: vitals.max_hp,
            temp_hp: vitals.temp_hp,
            death_saves_passed: vitals.successes,
            death_saves_failed: vitals.failures,
        }
    }
}

impl Private {
    /// The slot of an ability that it is keeping up.
    pub fn sustained_slot(&self, definition: &Definition) -> Option<u8> {
        self.sustained.iter().find(|(id, _)| definition.is_called(id)).map(|(_, slot)| *slot)
    }

    fn of(fight: &Fight, who: &Combatant, sheet: &Arc<Sheet>) -> Self {
        let borne = who.effects.iter().map(|effect| effect.frame.origin.ability);
        let sustained = |ability| Some((fight.rulebook.id(ability).into(), fight.sustains(who.number, ability)?));
        let is_a_friend = |other: &Who| {
            *other != who.number && fight.are_friends(who.number, *other) && !fight.creature(*other).hidden
        };
        Self {
            sustained: who
                .concentration
                .map(|held| held.ability)
                .into_iter()
                .chain(borne)
                .filter_map(sustained)
                .collect(),
            ac: fight.ac(who.number),
            effects: EffectView::all(fight.rulebook, who),
            resources: ResourceView::all(fight.rulebook, who),
            abilities: fight
                .profile(who.number)
                .abilities
                .iter()
                .map(|known| AbilityView::of(fight, who, *known))
                .collect(),
            concentrating: who.concentration.map(|held| fight.rulebook.id(held.ability).into()),
            can_escape: fight.hold_on(who.number, who.number).is_some(),
            can_free: fight.everyone().filter(is_a_friend).any(|other| fight.hold_on(other, who.number).is_some()),
            has_reaction: !who.reaction_used,
            taken: Taken { bonus_action: who.is_hero() && who.has_used_bonus_action(), ..who.taken },
            exhaustion: who.exhaustion,
            portent: who.portent.clone(),
            sheet: Arc::clone(sheet),
        }
    }
}

impl ResourceView {
    pub(super) fn all(rulebook: &Rulebook, who: &Combatant) -> Vec<Self> {
        let pools = rulebook.profile(who.profile).pools.iter().enumerate();
        pools
            .map(|(place, pool)| Self {
                name: pool.name.clone(),
                left: pool.most.saturating_sub(who.spent(place)),
                most: pool.most,
            })
            .collect()
    }
}

/// What an effect is called. One that is nothing but a condition goes by that.
pub(in crate::games::fifth) fn effect_name(rulebook: &Rulebook, effect: &Effect) -> String {
    let is_plain = !effect.frame.held
        && rulebook.lasting(effect.frame.origin).is_none_or(|it| it.has_no_rules() && it.repeats.is_none());
    match effect.conditions.iter().collect::<Vec<_>>()[..] {
        [only] if is_plain => only.name().into(),
        _ => rulebook.name(effect.frame.origin).into(),
    }
}

impl EffectView {
    fn all(rulebook: &Rulebook, who: &Combatant) -> Vec<Self> {
        let concentration = who.concentration.map(|held| {
            let (name, spell) = (Condition::Concentrating.name(), &rulebook.definition(held.ability).name);
            let label = if spell.eq_ignore_ascii_case(name) { name.into() } else { format!("{name}: {spell}") };
            Self { name: name.into(), label, detail: held.timer.map(time_left).unwrap_or_default() }
        });
        concentration.into_iter().chain(who.effects.iter().map(|effect| Self::of(rulebook, effect))).collect()
    }

    fn of(rulebook: &Rulebook, effect: &Effect) -> Self {
        let (name, lasting) = (effect_name(rulebook, effect), rulebook.lasting(effect.frame.origin));
        let conditions = effect.conditions.iter().map(Condition::name).collect::<Vec<_>>().join(", ");
        let label = match lasting.map(|lasting| (&lasting.lowers, &lasting.count)) {
            Some((Some(drain), _)) => format!("{name}: {} −{}", drain.score.short(), effect.frame.count),
            Some((_, Some(_))) => format!("{name}: {}", effect.frame.count),
            _ if conditions.is_empty() || name == conditions => name.clone(),
            _ => format!("{name}: {conditions}"),
        };
        let repeat = lasting.filter(|_| !effect.has_set_in()).and_then(|lasting| {
            let tally = format!(": {} of 3 passed, {} of 3 failed", effect.successes, effect.failures);
            let tally = if lasting.takes_three_saves() { &tally } else { "" };
            Some(format!("{} save each turn{tally}", lasting.repeats?.short()))
        });
        let parts = [lasting.map(|lasting| lasting.summary()), repeat, effect.timer.map(time_left)];
        Self {
            name,
            label,
            detail: parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; "),
        }
    }
}

fn time_left(timer: Timer) -> String {
    match (timer.turns, timer.at) {
        (0, _) => "ends with this turn".into(),
        (1, Moment::Start) => "ends within the round".into(),
        (1, Moment::End) => "ends after the next turn".into(),
        (turns, _) => format!("{turns} rounds left"),
    }
}
