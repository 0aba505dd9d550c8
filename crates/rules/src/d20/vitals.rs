//! Hit points, dying, and the saves that damage calls for.

use serde::{Deserialize, Serialize};

use super::Edition;

named_enum! {
    /// Whether someone is still in the fight.
    #[derive(Default)]
    pub enum Life as "state" {
        /// Above 0 HP.
        #[default]
        Up = "up",
        /// At 0 HP, and making death saves.
        Dying = "dying",
        /// At 0 HP, and out of danger until hurt again.
        Stable = "stable",
        /// Dead.
        Dead = "dead",
    }
}

/// A creature's hit points, and how near death it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Vitals {
    /// Hit points left.
    pub hp: i32,
    /// The most that it can have.
    pub max_hp: i32,
    /// Temporary hit points.
    pub temp_hp: i32,
    /// Whether it is up, dying, stable or dead.
    pub life: Life,
    /// Death saves passed.
    pub successes: u8,
    /// Death saves failed.
    pub failures: u8,
    /// It falls dying at 0 HP, as a hero does, and is not simply dead.
    pub heroic: bool,
}

/// What some damage did.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wound {
    /// There was none, or it was dead already.
    Unhurt,
    /// It is still up, perhaps behind temporary HP.
    Hurt,
    /// It fell to 0 HP and is dying.
    Dropped,
    /// It was at 0 HP, and failed one death save or two.
    Failing,
    /// It died.
    Killed,
}

impl Vitals {
    /// An unhurt hero.
    pub const fn hero(max_hp: i32) -> Self {
        Self { hp: max_hp, max_hp, temp_hp: 0, life: Life::Up, successes: 0, failures: 0, heroic: true }
    }

    /// An unhurt monster.
    pub const fn monster(max_hp: i32) -> Self {
        Self { heroic: false, ..Self::hero(max_hp) }
    }

    /// Whether it is above 0 HP.
    #[inline]
    pub fn is_up(&self) -> bool {
        self.life == Life::Up
    }

    /// Takes damage that resistances have already adjusted: temporary HP first, then HP.
    #[inline(always)]
    pub fn hurt(&mut self, amount: i32, critical: bool) -> Wound {
        if amount <= 0 || self.life == Life::Dead {
            return Wound::Unhurt;
        }
        let soaked = amount.min(self.temp_hp);
        self.temp_hp -= soaked;
        let leftover = amount - soaked - self.hp;
        self.hp = (-leftover).max(0);
        if self.hp > 0 {
            Wound::Hurt
        } else if !self.heroic || leftover >= self.max_hp {
            self.life = Life::Dead;
            Wound::Killed
        } else if self.is_up() {
            self.life = Life::Dying;
            Wound::Dropped
        } else {
            self.life = Life::Dying;
            self.fail(1 + u8::from(critical));
            if self.life == Life::Dead { Wound::Killed } else { Wound::Failing }
        }
    }

    /// Heals, counting up from 0, and gives the HP regained. The dead regain none.
    #[inline]
    pub fn heal(&mut self, amount: i32) -> i32 {
        if amount <= 0 || self.life == Life::Dead {
            return 0;
        }
        let regained = amount.min(self.max_hp - self.hp);
        self.set_hp(self.hp + regained);
        regained
    }

    /// Sets HP outright, as a GM's ruling does. Above 0, it raises even the dead.
    pub fn set_hp(&mut self, hp: i32) {
        self.hp = hp.clamp(0, self.max_hp.max(0));
        match self.life {
            _ if self.hp > 0 => self.settle(Life::Up),
            Life::Up => self.settle(if self.heroic { Life::Dying } else { Life::Dead }),
            _ => {}
        }
    }

    /// Changes the maximum, which is not damage.
    pub fn set_max_hp(&mut self, max_hp: i32) {
        self.max_hp = max_hp.max(1);
        self.hp = self.hp.min(self.max_hp);
    }

    /// Puts it at 0 HP in this state, or at 1 HP or more if the state is [`Life::Up`], with no death saves counted.
    #[inline]
    pub fn settle(&mut self, life: Life) {
        let hp = if life == Life::Up { self.hp.max(1) } else { 0 };
        *self = Self { hp, life, successes: 0, failures: 0, ..*self };
    }

    /// Counts a death save with this natural face and this total. Only the dying make one.
    #[inline]
    pub fn death_save(&mut self, face: u32, total: i32) {
        match face {
            _ if self.life != Life::Dying => {}
            20 => self.settle(Life::Up),
            1 => self.fail(2),
            _ if total < Self::DEATH_SAVE_DC => self.fail(1),
            _ if self.successes == 2 => self.settle(Life::Stable),
            _ => self.successes += 1,
        }
    }

    /// What a death save must reach.
    pub const DEATH_SAVE_DC: i32 = 10;

    fn fail(&mut self, times: u8) {
        self.failures = self.failures.saturating_add(times).min(3);
        if self.failures == 3 {
            self.life = Life::Dead;
        }
    }
}

/// The DC to keep concentrating after this much damage, or `None` if there was none.
#[inline]
pub fn concentration_dc(damage: i32, edition: Edition) -> Option<i32> {
    let cap = if edition == Edition::E2014 { i32::MAX } else { 30 };
    (damage > 0).then(|| (damage / 2).clamp(10, cap))
}
