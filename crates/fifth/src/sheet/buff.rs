//! The short form of a bonus that lasts.

use buckler_dice::Expr;
use buckler_rules::{
    Set,
    d20::{Ability, Affinity},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::language::{
    Amount, Change, Cost, Definition, Gives, Lasting, Modifier, Predicate, Role, Selector, Trigger, Window,
};
use crate::sparse::is_default;

/// What a named bonus adds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Buff {
    #[serde(skip_serializing_if = "is_default")]
    pub ac: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub saves: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub attacks: i32,
    /// Added to the damage of each hit.
    #[serde(skip_serializing_if = "is_default")]
    pub damage: Option<Expr>,
    /// Its damage is added only to hits with a melee weapon.
    #[serde(skip_serializing_if = "is_default")]
    pub melee_weapon: bool,
    /// Its damage is added only to hits with a weapon.
    #[serde(skip_serializing_if = "is_default")]
    pub weapon: bool,
    /// It ends when its bearer falls unconscious.
    #[serde(skip_serializing_if = "is_default")]
    pub while_conscious: bool,
    /// The saves that it gives advantage on.
    #[serde(skip_serializing_if = "is_default")]
    pub save_advantage: Set<Ability>,
    #[serde(skip_serializing_if = "is_default")]
    pub resistances: Vec<Affinity>,
    /// The sides of a die that its bearer may add to one roll, as with Bardic Inspiration.
    #[serde(skip_serializing_if = "is_default")]
    pub die: Option<u32>,
    /// Its bearer may spend it for advantage on one roll.
    #[serde(skip_serializing_if = "is_default")]
    pub inspiration: bool,
}

impl Buff {
    pub fn lasting(&self) -> Lasting {
        let bonus = |bonus: i32| (bonus != 0).then(|| Amount::number(bonus));
        let weapon = (self.weapon || self.melee_weapon).then_some(Predicate::Weapon);
        let hits: Vec<_> = self.melee_weapon.then_some(Predicate::Melee).into_iter().chain(weapon).collect();
        let advantage = Modifier::from(Change::Gives(Gives::Advantage));
        let modifiers = [
            bonus(self.ac).map(|ac| Change::Ac(ac).into()),
            bonus(self.saves).map(|more| Modifier::from(Change::Add(more)).on(Selector::Save)),
            bonus(self.attacks).map(|more| Modifier::from(Change::Add(more)).on(Selector::Attack)),
            self.damage.clone().map(|more| Modifier::from(Change::Damage(more.into())).only_if(hits)),
            (!self.save_advantage.is_empty())
                .then(|| advantage.clone().on(Selector::Save).only_if(vec![Predicate::Save(self.save_advantage)])),
            (!self.resistances.is_empty()).then(|| Change::Resist(self.resistances.clone()).into()),
        ];
        let die = self.die.map(|sides| Change::Add(Expr::dice(1, sides).into()).into());
        let spent = die.or(self.inspiration.then_some(advantage)).map(|modifier| Trigger {
            role: Role::Roller,
            costs: vec![Cost::Effect],
            modifiers: vec![modifier],
            ..Trigger::on(Window::BeforeRoll, Vec::new())
        });
        Lasting {
            modifiers: modifiers.into_iter().flatten().collect(),
            triggers: spent.into_iter().collect(),
            while_conscious: self.while_conscious,
            ..Lasting::default()
        }
    }

    /// An ability that does nothing but give it.
    pub fn definition(&self, name: &str) -> Definition {
        let lasting = self.lasting();
        Definition { boon: !lasting.triggers.is_empty(), then: vec![lasting.into()], ..Definition::named(name) }
    }
}
