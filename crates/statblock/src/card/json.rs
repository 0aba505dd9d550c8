//! A card for scripts.

use std::collections::BTreeMap;

use buckler_fifth::language::Outline;
use buckler_rules::d20::{Ability, Numbers};
use serde::{Serialize, Serializer};

use super::Card;
use crate::{Damage, Monster};

#[derive(Serialize)]
struct Converted<'a> {
    name: &'a str,
    ac: i32,
    hp: u32,
    saves: BTreeMap<Ability, Roll>,
    skills: BTreeMap<&'a str, Roll>,
    attacks: Vec<Attack<'a>>,
    abilities: Vec<Outline>,
    unread: Vec<String>,
    stat_block: &'a Monster,
}

/// A bonus, and its DC unless the monster rolls.
#[derive(Serialize)]
struct Roll {
    bonus: i32,
    dc: Option<i32>,
}

#[derive(Serialize)]
struct Attack<'a> {
    name: &'a str,
    #[serde(flatten)]
    roll: Roll,
    damage: &'a [Damage],
}

impl Serialize for Card<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { monster, rules } = *self;
        let roll = |bonus, numbers: Option<Numbers>| Roll { bonus, dc: numbers.map(|numbers| numbers.dc(bonus)) };
        let attacks = monster.attacks().map(|(entry, attack)| Attack {
            name: &entry.name,
            roll: roll(attack.bonus, rules.defense()),
            damage: &attack.damage,
        });
        Converted {
            name: &monster.name,
            ac: monster.ac,
            hp: monster.hp,
            saves: Ability::ALL
                .iter()
                .map(|&ability| (ability, roll(monster.saves[ability], rules.saving_attack())))
                .collect(),
            skills: monster
                .skills
                .iter()
                .map(|(skill, &bonus)| (skill.as_str(), roll(bonus, rules.defense())))
                .collect(),
            attacks: attacks.collect(),
            abilities: monster.outlines(),
            unread: monster.unread.iter().map(ToString::to_string).collect(),
            stat_block: monster,
        }
        .serialize(serializer)
    }
}
