//! Attacks at one hero.

use buckler_dice::Fraction;
use buckler_fifth::engine::{Attack, Circumstances, Declaration, Fight, Response, Rulebook};
use buckler_fifth::odds::{Act, Answer, Duel, Offers, Question};
use buckler_rules::d20::{Conditions, Edge, MonsterDamage, RuleSet};

use super::{Comparison, Creature, MOST_ATTACKS, QuestionError, Side, notes};
use crate::games::fifth::Action;

#[derive(Clone, Default)]
pub struct Defense {
    pub rulebook: Rulebook,
    pub hero: Creature,
    pub attacker: Creature,
    /// One attacker's turn. It is never empty.
    pub weapons: Vec<Action>,
    /// How many such turns come each round.
    pub times: u32,
    pub rounds: u16,
    pub circumstances: Circumstances,
    /// For the first attack of each round: the face that Portent foretold, and the face that is used.
    pub portent: Option<(u32, u32)>,
}

impl Defense {
    pub fn answer(&self) -> Result<Comparison, QuestionError> {
        let attacks = self.weapons.len() * self.times as usize;
        if attacks > MOST_ATTACKS as usize {
            return Err(QuestionError::TooManyAttacks(attacks));
        }
        let mut ordinary = Self { portent: self.portent.map(|(foretold, _)| (foretold, foretold)), ..self.clone() };
        ordinary.rulebook.rules = RuleSet::CLASSIC;
        ordinary.rulebook.settings.monster_damage = MonsterDamage::Rolled;

        let (duel, turn) = self.duel()?;
        let question = self.question(&duel, &turn);
        let hp = self.hero.hp_in(&question);
        let answer = question.answer(hp, self.rounds)?;
        let mut notes = notes::of(&duel, Duel::HERO, &answer, self.weapons.iter().flat_map(|weapon| &weapon.damage));
        let mut riders: Vec<_> = self.weapons.iter().filter_map(rider_note).collect();
        riders.dedup();
        notes.extend(riders);
        Ok(Comparison {
            question: self.describe(edge_of(&question.fight, &turn[0]), hp),
            rules: self.rulebook.rules,
            ours: self.side_of(answer),
            classic: ordinary.side()?,
            player_attacks: false,
            rounds: self.rounds,
            hp,
            notes,
        })
    }

    /// The answer under the question's own rules.
    pub fn side(&self) -> Result<Side, QuestionError> {
        let (duel, turn) = self.duel()?;
        let question = self.question(&duel, &turn);
        Ok(self.side_of(question.answer(self.hero.hp_in(&question), self.rounds)?))
    }

    /// That the first attack hits. It takes no time, however large the rest of the question is.
    pub fn hit_chance(&self) -> Result<Fraction, QuestionError> {
        let (duel, turn) = self.duel()?;
        Ok(self.question(&duel, &turn).chances()?.success.unwrap_or_default())
    }

    /// The bonus of the first attack.
    pub fn bonus(&self) -> i32 {
        self.weapons[0].bonus.unwrap_or(0)
    }

    /// The same question against another AC, with every attack moved so that the first has `bonus`.
    pub fn with(&self, ac: i32, bonus: i32) -> Self {
        let mut moved = self.clone();
        moved.hero.sheet.ac = ac;
        moved
            .weapons
            .iter_mut()
            .for_each(|weapon| weapon.bonus = Some(weapon.bonus.unwrap_or(0) + bonus - self.bonus()));
        moved
    }

    fn duel(&self) -> Result<(Duel, Vec<Declaration<'static>>), QuestionError> {
        let mut duel = Duel::new(self.rulebook.clone(), &self.hero, &self.attacker)?;
        let declare = |weapon: &Action| {
            let ability = duel.rulebook.keep(bare(weapon).definition());
            duel.declare(Duel::MONSTER, ability, self.circumstances)
        };
        let turn = self.weapons.iter().map(declare).collect();
        Ok((duel, turn))
    }

    fn question<'a>(&self, duel: &'a Duel, turn: &[Declaration<'a>]) -> Question<'a> {
        let mut round: Vec<Act> = turn.repeat(self.times as usize).into_iter().map(Act::from).collect();
        round[0].foretold = self.portent.map(|(_, used)| used as u8);
        Question { fight: duel.fight(), round, target: Duel::HERO, offers: Offers::Protective }
    }

    fn side_of(&self, Answer { chances, harm, .. }: Answer) -> Side {
        let is_armed = self.weapons.iter().any(|weapon| weapon.damage.is_some());
        Side {
            chance: chances.success.unwrap_or_default(),
            critical: Some(chances.critical_hit),
            harm: is_armed.then_some(harm),
        }
    }

    fn describe(&self, edge: Edge, hp: Option<i32>) -> String {
        let run = |run: &[Action]| {
            let (Action { name, bonus, damage, .. }, count) = (&run[0], run.len() * self.times as usize);
            let name = if name.is_empty() { "attack" } else { name };
            let damage = damage.as_ref().map(|damage| format!(" for {damage}")).unwrap_or_default();
            format!("{count} × {name} at {:+}{damage}", bonus.unwrap_or(0))
        };
        let attacks: Vec<_> = self.weapons.chunk_by(PartialEq::eq).map(run).collect();
        let edge = if edge == Edge::None { String::new() } else { format!(" with {edge}") };
        let each = if self.rounds > 1 { " each round" } else { "" };
        let hero = self.hero.describe(&format!("AC {}", self.hero.sheet.ac), hp);
        format!("{}{edge}{each}, against {hero}", attacks.join(" and "))
    }
}

/// Its roll and its damage, with nothing else that a hit does.
fn bare(weapon: &Action) -> Action {
    let Action { crit_on, ranged, spell, magical, material, .. } = *weapon;
    Action {
        name: weapon.name.clone(),
        bonus: Some(weapon.bonus.unwrap_or(0)),
        damage: Some(weapon.damage.clone().unwrap_or_default()),
        crit_damage: weapon.crit_damage.clone(),
        crit_on,
        ranged,
        spell,
        magical,
        material,
        ..Action::default()
    }
}

fn rider_note(weapon: &Action) -> Option<String> {
    if weapon.save.as_ref().is_some_and(|save| save.damage.is_some()) {
        return Some(format!("{} also calls for a save, whose damage is left out.", weapon.name));
    }
    let does_more = weapon.save.is_some() || weapon.conditions != Conditions::EMPTY || !weapon.then.is_empty();
    does_more.then(|| format!("What {} does besides its damage is left out.", weapon.name))
}

/// The attacker's, before anything is spent on the roll.
fn edge_of(fight: &Fight, declared: &Declaration) -> Edge {
    let Some(step) = fight.rulebook.definition(declared.ability).attack() else { return Edge::None };
    let frame = fight.frame(declared.by, declared.ability);
    let attack = Attack::new(fight, step, &frame, Duel::HERO.into(), declared.circumstances);
    fight.breakdown(&attack.d20, &attack.event, &Response::default(), false).terms.edge()
}
