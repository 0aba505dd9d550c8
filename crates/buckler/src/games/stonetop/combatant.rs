//! A hero, a follower or a monster.

use std::collections::BTreeMap;

use buckler_rules::stonetop::{Debility, Penetration, Stat, follower_modifier};
use buckler_statblock::stonetop::{Attack, Monster};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{counter::Counter, playbook::SheetMove};
use crate::table::{CombatantId, Keyed, is_default};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "stonetop.Side")]
pub enum Side {
    Hero,
    /// A follower, or anyone else worth defending.
    Ally,
    Monster,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "stonetop.Life")]
pub enum Life {
    #[default]
    Up,
    /// At 0 HP from something lethal. A hero is at Death's Door.
    Dying,
    /// At 0 HP and out of the action.
    Stable,
    Dead,
}

/// Whom or what a defender protects, or an attack comes at.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Someone(CombatantId),
    /// A place or a thing, in the table's words.
    Something(String),
}

impl Target {
    pub fn id(&self) -> Option<&CombatantId> {
        if let Self::Someone(id) = self { Some(id) } else { None }
    }
}

/// A Defend that is being held.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Defending {
    pub readiness: u32,
    pub ward: Option<Target>,
}

/// What lasts until the threat passes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ThisFight {
    /// They have made their first leap.
    pub leapt: bool,
    pub presence_spent: u32,
    /// The defender who drew this foe's attention.
    pub attention: Option<CombatantId>,
    /// Those against whom this foe has disadvantage on damage.
    pub daunted_by: Vec<CombatantId>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Combatant {
    pub id: CombatantId,
    pub name: String,
    pub side: Side,
    /// Its figures and its lore, for anyone. Its `hp` are the most that it can have, and its `name` is its kind's.
    pub block: Monster,
    pub hp: u32,
    /// Damage past 0 HP, which reopening an attack must not give back.
    #[serde(default, skip_serializing_if = "is_default")]
    pub overkill: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub life: Life,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stats: BTreeMap<Stat, i32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub shield: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub features: Vec<SheetMove>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub leader: Option<CombatantId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// Debilities, and any other state in the table's words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub conditions: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub xp: u32,
    /// Someone's Aid gives advantage on their next move.
    #[serde(default, skip_serializing_if = "is_default")]
    pub aided: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub level: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub counters: Vec<Counter>,
    #[serde(rename = "guard", default, skip_serializing_if = "is_default")]
    pub defending: Defending,
    #[serde(rename = "fray", default, skip_serializing_if = "is_default")]
    pub this_fight: ThisFight,
}

impl Keyed for Combatant {
    type Key = CombatantId;

    fn key(&self) -> &CombatantId {
        &self.id
    }
}

impl Combatant {
    pub fn new(side: Side) -> Self {
        Self {
            id: "".into(),
            name: String::new(),
            side,
            block: Monster::default(),
            hp: 0,
            overkill: 0,
            life: Life::Up,
            stats: BTreeMap::new(),
            shield: false,
            features: Vec::new(),
            leader: None,
            hidden: false,
            conditions: Vec::new(),
            xp: 0,
            aided: false,
            level: None,
            counters: Vec::new(),
            defending: Defending::default(),
            this_fight: ThisFight::default(),
        }
    }

    pub fn is_up(&self) -> bool {
        self.life == Life::Up
    }

    fn has_tag(&self, tag: &str) -> bool {
        self.block.tags.iter().any(|own| own.eq_ignore_ascii_case(tag))
    }

    pub fn is_crew(&self) -> bool {
        let is_called_crew = || self.name.split(' ').any(|word| word.eq_ignore_ascii_case("crew"));
        self.side == Side::Ally && (self.has_tag("crew") || is_called_crew())
    }

    /// What they add to a roll: a hero's stat, or what a follower's tags earn.
    pub fn modifier(&self, stat: Option<Stat>, fitting_tag: bool) -> i32 {
        match self.side {
            Side::Hero => stat.and_then(|stat| self.stats.get(&stat).copied()).unwrap_or(0),
            _ => follower_modifier(fitting_tag, self.has_tag("exceptional")),
        }
    }

    /// The debility of theirs that gives disadvantage on `stat`.
    pub fn debility(&self, stat: Option<Stat>) -> Option<Debility> {
        stat.map(Stat::debility).filter(|debility| self.conditions.iter().any(|marked| marked == debility.name()))
    }

    /// The tags of one of their attacks. Bare dice take all of their own tags, unless those would give away what is
    /// hidden. Any other attack takes those that beat armor.
    pub fn tags_of(&self, attack: &Attack) -> Vec<String> {
        let is_bare = attack.name.is_empty() && attack.tags.is_empty() && !self.hidden;
        let own = self.block.tags.iter().filter(|tag| is_bare || beats_armor(tag));
        attack.tags.iter().chain(own).cloned().collect()
    }

    /// Takes away HP. Whoever drops loses their Readiness.
    pub fn lose(&mut self, hp: u32, lethal: bool) {
        self.overkill = self.overkill.saturating_add(hp.saturating_sub(self.hp));
        self.hp = self.hp.saturating_sub(hp);
        if self.hp == 0 && hp > 0 {
            self.defending = Defending::default();
            self.life = match self.life {
                Life::Up if !lethal => Life::Stable,
                life if !lethal || life == Life::Dead => life,
                _ if self.side == Side::Monster => Life::Dead,
                _ => Life::Dying,
            };
        }
    }

    /// Leaves them at 0 HP.
    pub fn fall(&mut self, life: Life) {
        (self.hp, self.life, self.defending) = (0, life, Defending::default());
    }

    /// Gives back HP, up to the most that they can have.
    pub fn regain(&mut self, hp: u32) {
        if hp > 0 {
            (self.hp, self.overkill, self.life) = (self.hp.saturating_add(hp).min(self.block.hp), 0, Life::Up);
        }
    }

    pub fn differences(&self, after: &Self) -> Vec<String> {
        let figures = |who: &Self| {
            [(who.hp, "HP"), (who.defending.readiness, "Readiness"), (who.xp, "XP"), (who.block.armor, "armor")]
        };
        let changed = figures(self).into_iter().zip(figures(after)).filter(|(was, is)| was != is);
        let mut lines: Vec<_> = changed.map(|((was, what), (is, _))| format!("{was} → {is} {what}")).collect();
        for (from, to, change) in [(self, after, "no longer"), (after, self, "now")] {
            let only = from.conditions.iter().filter(|condition| !to.conditions.contains(condition));
            lines.extend(only.map(|condition| format!("{change} {condition}")));
        }
        for counter in &after.counters {
            let was = self.counter(&counter.name).map_or(0, |was| was.value);
            lines.extend((was != counter.value).then(|| format!("{was} → {} {}", counter.value, counter.name)));
        }
        lines.extend(after.level.filter(|_| self.level != after.level).map(|level| format!("level {level}")));
        lines.into_iter().map(|line| format!("{}: {line}", self.name)).collect()
    }
}

pub fn beats_armor(tag: &str) -> bool {
    Penetration::of_tags([tag]) != Penetration::default()
}
