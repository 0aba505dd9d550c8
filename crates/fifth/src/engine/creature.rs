//! How one creature stands right now.

use buckler_rules::d20::{Condition, Conditions, Life, RuleSet, Vitals};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AbilityId, Frame, ProfileId};
use crate::language::Until;
use crate::sparse::is_default;

/// A creature's number, which it keeps for as long as it is at the table.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Who(pub u16);

impl Who {
    /// Stands for a hazard's maker, and for anyone who has left.
    pub const NOBODY: Self = Self(0);
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Hero,
    Ally,
    #[default]
    Monster,
}

impl Side {
    /// 0 for the party, and 1 for the monsters.
    #[inline]
    pub fn team(self) -> usize {
        usize::from(self == Self::Monster)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Creature {
    pub side: Side,
    /// That of the form that it is in.
    pub profile: ProfileId,
    pub vitals: Vitals,
    /// A player runs it, and so rolls its damage.
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_player: bool,
    /// A hero's own rule set.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Option<RuleSet>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<Effect>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub concentration: Option<Concentration>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub exhaustion: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reaction_used: bool,
    /// How much of each of its profile's pools is used up. Those past the end are full.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spent: Vec<u8>,
    /// What comes once a turn, and has come.
    #[serde(default, skip_serializing_if = "is_default")]
    pub used: Vec<AbilityId>,
    /// The abilities that the table plays by hand, and is only reminded of.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reminders: Vec<AbilityId>,
    /// Whether each of these abilities' facts holds of it, where someone has said.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facts: Vec<(AbilityId, bool)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub own_form: Option<Box<OwnForm>>,
    /// The ability that gave its temporary HP, if one did.
    #[serde(default, skip_serializing_if = "is_default")]
    pub temp_hp_from: Option<AbilityId>,
}

/// What a creature goes back to when it leaves another form.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OwnForm {
    pub profile: ProfileId,
    /// `None` if it kept its own.
    pub vitals: Option<Vitals>,
    /// No damage ends the form.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keeps_mind: bool,
    pub spent: Vec<u8>,
}

sparse! {
    /// Something that lies on a creature for a while. It keeps its source.
    #[derive(Copy)]
    pub struct Effect {
        pub frame: Frame,
        pub conditions: Conditions,
        pub timer: Option<Timer>,
        /// How far it has moved its bearer's maximum HP.
        pub max_hp_change: i32,
        /// Of the save that it repeats, where that takes three of a kind.
        pub successes: u8,
        pub failures: u8,
    }
}

impl Effect {
    /// Its save has failed so often that it is made no more.
    pub fn has_set_in(&self) -> bool {
        self.failures >= 3
    }
}

sparse! {
    #[derive(Copy)]
    pub struct Concentration {
        pub ability: AbilityId,
        pub slot: u8,
        /// A place among the ability's `options`.
        pub option: u8,
        pub timer: Option<Timer>,
        /// It ends by itself once no one bears its spell, so that damage does not test it for nothing.
        pub lapses: bool,
    }
}

/// It ends as the last of so many of someone's turns starts, or ends.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Timer {
    pub of: Who,
    /// How many of their turns have yet to start.
    pub turns: u32,
    pub at: Moment,
}

/// The start or the end of a turn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Moment {
    #[default]
    Start,
    End,
}

impl Timer {
    /// The rounds in an hour.
    pub const SHORT_REST: u32 = 600;

    pub fn rounds(of: Who, turns: u32) -> Self {
        Self { of, turns, at: Moment::Start }
    }

    /// The timer of an effect that lasts `until` something, or else for its ability's `rounds`.
    ///
    /// Only a turn's start counts, so one that is under way is never "the next".
    pub fn until(until: Option<Until>, rounds: Option<u32>, user: Who, target: Who) -> Option<Self> {
        let user = if user == Who::NOBODY { target } else { user };
        let (of, turns, at) = match until {
            Some(Until::TargetTurnStarts) => (target, 1, Moment::Start),
            Some(Until::TargetTurnEnds) => (target, 1, Moment::End),
            Some(Until::ThisTurnEnds) => (target, 0, Moment::End),
            Some(Until::UserTurnStarts) => (user, 1, Moment::Start),
            Some(Until::UserTurnEnds) => (user, 1, Moment::End),
            Some(Until::Rounds(rounds)) => (user, rounds, Moment::Start),
            Some(Until::ShortRest | Until::LongRest | Until::Removed) => return None,
            Some(Until::Damaged) | None => (user, rounds?, Moment::Start),
        };
        Some(Self { of, turns, at })
    }

    /// Whether it ends at this moment of this creature's turn.
    pub fn is_up(&self, who: Who, now: Moment) -> bool {
        self.of == who && self.turns == 0 && self.at == now
    }
}

/// `clone_from`, which is dearer when there is nothing to copy.
#[inline(always)]
fn reset<T: Copy>(list: &mut Vec<T>, to: &[T]) {
    list.clear();
    to.iter().for_each(|it| list.push(*it));
}

impl Creature {
    pub fn new(side: Side, profile: ProfileId, max_hp: i32) -> Self {
        Self {
            side,
            profile,
            vitals: if side == Side::Hero { Vitals::hero(max_hp) } else { Vitals::monster(max_hp) },
            has_player: side == Side::Hero,
            rules: None,
            hidden: false,
            effects: Vec::new(),
            concentration: None,
            exhaustion: 0,
            reaction_used: false,
            spent: Vec::new(),
            used: Vec::new(),
            reminders: Vec::new(),
            facts: Vec::new(),
            own_form: None,
            temp_hp_from: None,
        }
    }

    /// What stands under a number that no one has.
    pub fn nobody() -> Self {
        let mut nobody = Self::new(Side::Monster, ProfileId::default(), 1);
        nobody.vitals.settle(Life::Dead);
        nobody
    }

    #[inline]
    pub fn is_nobody(&self) -> bool {
        self.profile == ProfileId::default()
    }

    #[inline]
    pub fn is_dead(&self) -> bool {
        self.vitals.life == Life::Dead
    }

    #[inline]
    pub fn is_hero(&self) -> bool {
        self.side == Side::Hero
    }

    /// The profile of its own form.
    pub fn own_profile(&self) -> ProfileId {
        self.own_form.as_ref().map_or(self.profile, |own| own.profile)
    }

    /// The HP of its own form.
    #[inline]
    pub fn own_hp(&self) -> i32 {
        self.own_form.as_ref().and_then(|own| own.vitals).map_or(self.vitals.hp, |vitals| vitals.hp)
    }

    /// The vitals of its own form.
    pub fn own_vitals(&mut self) -> &mut Vitals {
        self.own_form.as_mut().and_then(|own| own.vitals.as_mut()).unwrap_or(&mut self.vitals)
    }

    /// Those that were laid on it or come of its state, without those that they include.
    #[inline]
    pub fn conditions(&self) -> Conditions {
        let mut all = self.effects.iter().fold(Conditions::EMPTY, |all, effect| all.union(effect.conditions));
        if matches!(self.vitals.life, Life::Dying | Life::Stable) {
            all = all.with(Condition::Unconscious);
        }
        if self.concentration.is_some() { all.with(Condition::Concentrating) } else { all }
    }

    /// A bonus action comes once a turn, and is kept among the `used` as the ability that does nothing.
    pub fn has_used_bonus_action(&self) -> bool {
        self.used.contains(&AbilityId::default())
    }

    pub fn set_fact(&mut self, ability: AbilityId, holds: bool) {
        self.facts.retain(|(about, _)| *about != ability);
        self.facts.push((ability, holds));
    }

    pub fn timers(&mut self) -> impl Iterator<Item = &mut Timer> {
        let own = self.concentration.iter_mut().filter_map(|concentration| concentration.timer.as_mut());
        self.effects.iter_mut().filter_map(|effect| effect.timer.as_mut()).chain(own)
    }

    #[inline]
    pub fn spent(&self, pool: usize) -> u8 {
        self.spent.get(pool).copied().unwrap_or(0)
    }

    pub fn set_spent(&mut self, pool: usize, spent: u8) {
        self.spent.resize(self.spent.len().max(pool + 1), 0);
        self.spent[pool] = spent;
        while self.spent.last() == Some(&0) {
            self.spent.pop();
        }
    }

    /// Takes back all that play changes, without allocating.
    #[inline]
    pub(super) fn reset_to(&mut self, other: &Self) {
        (self.profile, self.vitals, self.hidden) = (other.profile, other.vitals, other.hidden);
        (self.concentration, self.exhaustion, self.reaction_used) =
            (other.concentration, other.exhaustion, other.reaction_used);
        self.temp_hp_from = other.temp_hp_from;
        reset(&mut self.effects, &other.effects);
        reset(&mut self.spent, &other.spent);
        reset(&mut self.used, &other.used);
        self.own_form.clone_from(&other.own_form);
    }
}
