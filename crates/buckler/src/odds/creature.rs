//! Who a question is about, whether they were typed in, looked up, or read from a fight file.

use buckler_dice::Expr;
use buckler_fifth::odds::{Duelist, Question};
use buckler_rules::d20::Edition;
use buckler_statblock::bestiary;
use serde_json::json;

use super::QuestionError;
use crate::document::FightError;
use crate::fight::Fight;
use crate::games::Opening;
use crate::games::fifth::{Action, Fifth, Options, Sheet};
use crate::store::Store;

#[derive(Clone, Default)]
pub struct Creature {
    /// Empty for someone who is only numbers.
    pub name: String,
    pub duelist: Duelist,
}

impl std::ops::Deref for Creature {
    type Target = Duelist;

    fn deref(&self) -> &Duelist {
        &self.duelist
    }
}

impl std::ops::DerefMut for Creature {
    fn deref_mut(&mut self) -> &mut Duelist {
        &mut self.duelist
    }
}

impl Creature {
    /// The combatant called `name`, or the first of the group of that name.
    pub fn in_fight(fight: &Fifth, name: &str) -> Result<Self, QuestionError> {
        let place = find_name(fight.combatants().map(|(who, _)| &*who.name), name)?;
        let (who, sheet) = fight.combatants().nth(place).expect("it was just found");
        let duelist = Duelist {
            sheet: Sheet::clone(sheet),
            hp: Some(who.vitals.hp + who.vitals.temp_hp),
            conditions: who.creature.conditions(),
            exhaustion: who.exhaustion,
            given: Vec::new(),
        };
        Ok(Self { name: who.name.clone(), duelist })
    }

    /// One of the GM's own monsters, or else a built-in one, as it would join a table.
    pub fn in_bestiary(edition: Edition, name: &str, library: Option<&Store>) -> Result<Self, QuestionError> {
        let own = library.map_or(Ok(None), |store| store.look_up(name, edition)).map_err(FightError::new)?;
        let monster = own.as_ref().map_or_else(|| bestiary::monster(edition, name), Ok)?;
        let alone = json!({ "edition": edition, "monsters": [{ "stat_block": monster }] }).to_string();
        Self::in_fight(&fifth_of(Fight::read(&alone, Options::default())?)?, &monster.name)
    }

    /// The attacks of the action called `name`; or else of its Multiattack, or of its first attack.
    pub fn turn(&self, name: Option<&str>) -> Result<Vec<Action>, QuestionError> {
        let attacks_of = |action: &Action| match action.routines.first() {
            _ if action.bonus.is_some() => vec![action.clone(); action.rays.unwrap_or(1).into()],
            routine => {
                let steps = routine.into_iter().flatten().filter_map(|step| self.sheet.action(step));
                steps.filter(|step| step.bonus.is_some()).cloned().collect()
            }
        };
        let first = self.sheet.attacks.first().ok_or_else(|| QuestionError::Unarmed(self.name.clone()))?;
        let Some(name) = name else {
            let multiattack = self.sheet.actions.iter().filter(|action| action.legendary == 0).map(attacks_of);
            let repeated = || (0..self.sheet.attacks_per_turn.max(1)).flat_map(|_| attacks_of(first)).collect();
            let turn: Vec<_> = { multiattack }.find(|attacks| attacks.len() > 1).unwrap_or_else(repeated);
            return if turn.is_empty() { Err(QuestionError::Unarmed(self.name.clone())) } else { Ok(turn) };
        };
        self.sheet.action(name).map(attacks_of).filter(|attacks| !attacks.is_empty()).ok_or_else(|| {
            let known = self.sheet.attacks.iter().map(|attack| attack.name.clone()).collect();
            QuestionError::NoSuchAttack { name: self.name.clone(), action: name.chars().take(80).collect(), known }
        })
    }

    /// The damage that drops it as a question's target, whose abilities may have added to its HP.
    pub(super) fn hp_in(&self, question: &Question) -> Option<i32> {
        let vitals = question.fight.creature(question.target).vitals;
        self.hp.map(|_| vitals.hp + vitals.temp_hp)
    }

    /// `Brannoch (AC 17, 28 HP)`, or `AC 17, 28 HP` for someone with no name.
    pub(super) fn describe(&self, figure: &str, hp: Option<i32>) -> String {
        let figures = hp.map_or(figure.to_owned(), |hp| format!("{figure}, {hp} HP"));
        if self.name.is_empty() { figures } else { format!("{} ({figures})", self.name) }
    }
}

pub fn fifth_of(fight: Fight) -> Result<Fifth, QuestionError> {
    match fight.opening {
        Opening::Fifth(fight) => Ok(fight),
        _ => Err(QuestionError::WrongGame("5e")),
    }
}

/// The place of `wanted` among a fight's names. `Orc` finds `Orc 1`.
pub fn find_name<'a>(names: impl Iterator<Item = &'a str>, wanted: &str) -> Result<usize, QuestionError> {
    let (names, wanted): (Vec<_>, _) = (names.collect(), wanted.trim());
    let is = |name: &str| name.to_lowercase() == wanted.to_lowercase();
    let numbered = |name: &&str| is(name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end());
    names.iter().position(|name| is(name)).or_else(|| names.iter().position(numbered)).ok_or_else(|| {
        let nearest = buckler_rules::nearest(wanted, names).map(String::from);
        QuestionError::NotInFight { name: wanted.chars().take(80).collect(), nearest }
    })
}

/// Puts whichever figures were typed in place of an attack's own.
pub fn lay_over(attack: &mut Action, bonus: Option<i32>, damage: Option<&Expr>, crit_on: Option<u32>) {
    attack.bonus = bonus.or(attack.bonus);
    attack.damage = damage.cloned().or(attack.damage.take());
    attack.crit_on = crit_on.or(attack.crit_on);
}

#[cfg(test)]
mod tests {
    use buckler_fifth::engine::Rulebook;

    use super::*;
    use crate::odds::Defense;

    #[test]
    fn every_armed_monster_has_the_same_odds_under_active_defense() {
        for &edition in Edition::ALL {
            for monster in bestiary::monsters(edition).filter(|monster| monster.attacks().next().is_some()) {
                let weapons = Creature::in_bestiary(edition, &monster.name, None).and_then(|it| it.turn(None));
                let weapons = weapons.unwrap_or_else(|error| panic!("{}: {error}", monster.name));
                let is_attack = |name: &String| monster.attacks().any(|(entry, _)| entry.name == *name);
                let routines = monster.entries.iter().filter(|entry| entry.name == "Multiattack");
                let first = routines.flat_map(|entry| entry.routines.first()).flatten();
                let listed: usize =
                    first.filter(|step| is_attack(&step.action)).map(|step| usize::from(step.count)).sum();
                assert!(weapons.len() >= listed, "{} lost its Multiattack", monster.name);
                let rulebook = Rulebook::new(edition, Default::default(), Default::default());
                let mut question = Defense { rulebook, weapons, times: 1, rounds: 1, ..Defense::default() };
                question.hero.sheet.ac = 17;
                assert!(question.answer().unwrap().is_same(), "{}", monster.name);
            }
        }
    }
}
