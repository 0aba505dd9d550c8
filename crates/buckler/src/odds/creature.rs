//! What the odds need to know of someone, whether they were typed in, looked up, or read from a fight file.

use buckler_dice::Expr;
use buckler_rules::d20::odds::Target;
use buckler_rules::d20::{Ability, Affinities, Condition, Edition, Source, Stance};
use buckler_statblock::{Attack, Damage, Monster, PerAbility};

use super::QuestionError;

#[derive(Clone, Default)]
pub struct Creature {
    /// Empty for someone who is only numbers.
    pub name: String,
    pub ac: i32,
    /// With any temporary HP.
    pub hp: Option<i32>,
    pub saves: PerAbility,
    pub stance: Stance,
    pub affinities: Affinities,
    pub level: u32,
    pub dexterity: i32,
    pub legendary_resistance: bool,
    pub weapons: Vec<Weapon>,
    /// The names of the attacks that it makes on a turn, if that is not just the first.
    pub routine: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub struct Weapon {
    pub name: String,
    pub bonus: i32,
    pub crit_on: u32,
    pub damage: Option<Expr>,
    pub ranged: bool,
    pub spell: bool,
    pub source: Source,
}

impl Weapon {
    /// A nameless melee attack.
    pub fn new(bonus: i32) -> Self {
        Self {
            name: String::new(),
            bonus,
            crit_on: 20,
            damage: None,
            ranged: false,
            spell: false,
            source: Source::Mundane,
        }
    }

    /// Takes whichever figures were typed in place of its own.
    pub fn lay_over(&mut self, bonus: Option<i32>, damage: Option<&Expr>, crit_on: Option<u32>) {
        self.bonus = bonus.unwrap_or(self.bonus);
        self.damage = damage.cloned().or(self.damage.take());
        self.crit_on = crit_on.unwrap_or(self.crit_on);
    }

    fn of(name: &str, attack: &Attack) -> Self {
        Self {
            name: name.to_owned(),
            bonus: attack.bonus,
            crit_on: attack.crit_on.map_or(20, u32::from),
            damage: Damage::sum(&attack.damage),
            ranged: !attack.melee,
            spell: attack.spell,
            source: if attack.magical || attack.spell { Source::Magical } else { Source::Mundane },
        }
    }
}

impl From<&Monster> for Creature {
    fn from(monster: &Monster) -> Self {
        let steps = monster.multiattack().first().into_iter().flatten();
        Self {
            name: monster.name.clone(),
            ac: monster.ac,
            hp: monster.hp.try_into().ok(),
            saves: monster.saves,
            stance: Stance::new(Default::default(), monster.features),
            affinities: monster.affinities(),
            level: 1,
            dexterity: monster.modifier(Ability::Dex),
            legendary_resistance: monster.legendary_resistance > 0,
            weapons: monster.attacks().map(|(entry, attack)| Weapon::of(&entry.name, attack)).collect(),
            routine: steps.flat_map(|step| std::iter::repeat_n(step.action.clone(), step.count.into())).collect(),
        }
    }
}

impl Creature {
    /// The attack called `action`; or else its Multiattack, or its first attack.
    pub fn turn(&self, action: Option<&str>) -> Result<Vec<Weapon>, QuestionError> {
        let first = self.weapons.first().ok_or_else(|| QuestionError::Unarmed(self.name.clone()))?;
        let named =
            |name: &str| self.weapons.iter().find(|weapon| weapon.name.eq_ignore_ascii_case(name.trim())).cloned();
        if let Some(action) = action.filter(|action| !action.eq_ignore_ascii_case("multiattack")) {
            return named(action).map(|weapon| vec![weapon]).ok_or_else(|| QuestionError::NoSuchAttack {
                name: self.name.clone(),
                action: action.chars().take(80).collect(),
                known: self.weapons.iter().map(|weapon| weapon.name.clone()).collect(),
            });
        }
        let routine: Vec<_> = self.routine.iter().filter_map(|name| named(name)).collect();
        Ok(if routine.is_empty() { vec![first.clone()] } else { routine })
    }

    pub(super) fn as_target(&self, edition: Edition) -> Target {
        let mut target = Target::default().with_affinities(self.affinities);
        if self.stance.conditions.contains(Condition::Petrified) {
            target.affinities = target.affinities.resisting_all();
        }
        if !self.stance.is_incapacitated() {
            target.reactions = self.stance.features;
        }
        (target.hp, target.level, target.dexterity, target.edition) = (self.hp, self.level, self.dexterity, edition);
        target
    }

    /// `Brannoch (AC 17, 28 HP)`, or `AC 17, 28 HP` for someone with no name.
    pub(super) fn describe(&self, figure: &str) -> String {
        let figures = self.hp.map_or(figure.to_owned(), |hp| format!("{figure}, {hp} HP"));
        if self.name.is_empty() { figures } else { format!("{} ({figures})", self.name) }
    }
}
