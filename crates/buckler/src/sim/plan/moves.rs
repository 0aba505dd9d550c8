//! An action with its dice laid out and its costs looked up.

use buckler_dice::Expr;
use buckler_rules::d20::{Conditions, DamageType, MonsterDamage};
use buckler_statblock::{Area, Shape};

use super::worth::Worth;
use crate::games::fifth::{Action, Simulation};

/// Damage dice, split by type beforehand so that rolling them reads no label.
#[derive(Clone, Default)]
pub struct Handful(pub Vec<(DamageType, Expr)>);

impl From<&Expr> for Handful {
    fn from(dice: &Expr) -> Self {
        Self(dice.parts().into_iter().map(|(label, part)| (DamageType::of_label(label), part)).collect())
    }
}

/// So many uses of one of the kit's pools.
#[derive(Clone, Copy)]
pub struct Cost {
    pub pool: usize,
    pub uses: u8,
}

#[derive(Clone)]
pub struct Move {
    /// With its save's DC filled in.
    pub action: Action,
    pub costs: Vec<Cost>,
    /// The dice of a hit, and of a critical hit.
    pub hit: Option<[Handful; 2]>,
    /// What a critical hit adds after everything else.
    pub crit_only: Handful,
    pub extras: Vec<Extra>,
    /// The dice of what needs no attack roll, and those that Massive Damage adds.
    pub blast: Option<[Handful; 2]>,
    pub physical: bool,
    /// How many it can catch at once.
    pub reach: usize,
    /// It is a spell that can be used again for nothing, as the next move in the kit.
    pub lasts: bool,
    /// It is that next move.
    pub again: bool,
    /// What it is worth against each kit.
    pub worth: Vec<Worth>,
    /// There are foes to whom it can do nothing.
    pub picky: bool,
}

/// More dice on a hit: a rider, or a buff that lay on the attacker at the start.
#[derive(Clone)]
pub struct Extra {
    pub name: String,
    pub spends: Spends,
    /// On a hit and on a critical hit. With [`Spends::Slot`], one pair for each level of slot.
    pub dice: Vec<[Handful; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Spends {
    /// Nothing, while the buff of this name lasts.
    Buff,
    /// Nothing. `once` is this rider's bit among those that come once a turn, or 0.
    Nothing {
        once: u64,
    },
    Slot {
        once: u64,
    },
}

impl Move {
    pub fn new(action: Action, costs: Vec<Cost>, method: MonsterDamage, assumed: &Simulation) -> Self {
        let plain = |dice: &Expr| Handful::from(&method.of(dice, false));
        let unrolled = action.damage.as_ref().filter(|_| action.bonus.is_none());
        let blast = action.save.as_ref().map_or(unrolled, |save| save.damage.as_ref());
        let in_area = action.area.map(|area| assumed.area_targets.unwrap_or_else(|| usually_catches(area)));
        Self {
            costs,
            hit: action.damage.as_ref().filter(|_| action.bonus.is_some()).map(|dice| on_a_hit(dice, method)),
            crit_only: action.crit_damage.as_ref().map(|dice| plain(&action.typed_alike(dice))).unwrap_or_default(),
            extras: Vec::new(),
            blast: blast.map(|dice| [plain(dice), plain(&dice.dice_only())]),
            physical: action.is_physical(),
            reach: action.targets.map(usize::from).or(in_area).unwrap_or(1).max(1),
            lasts: false,
            again: false,
            worth: Vec::new(),
            picky: false,
            action,
        }
    }

    /// All the conditions that it can impose.
    pub fn conditions(&self) -> Conditions {
        self.action.save.iter().fold(self.action.conditions, |all, save| all.union(save.conditions))
    }

    pub fn deals_damage(&self) -> bool {
        self.hit.is_some() || self.blast.is_some()
    }

    pub fn heals(&self) -> bool {
        self.action.heal.is_some() && !self.deals_damage()
    }

    /// Whether it does anything to a foe.
    pub fn is_hostile(&self) -> bool {
        let forced = self.action.bonus.is_some() || self.action.save.is_some();
        self.deals_damage() || forced && !self.conditions().is_empty()
    }
}

pub fn on_a_hit(dice: &Expr, method: MonsterDamage) -> [Handful; 2] {
    [false, true].map(|critical| Handful::from(&method.of(dice, critical)))
}

/// How many foes an area of this size catches when there is no map.
fn usually_catches(area: Area) -> usize {
    let feet_for_each = match area.shape {
        Shape::Line => 30,
        Shape::Cone => 10,
        _ => 5,
    };
    area.feet.div_ceil(feet_for_each) as usize
}
