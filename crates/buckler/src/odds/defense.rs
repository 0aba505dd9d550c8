//! Attacks at one hero.

use buckler_dice::exact::DEPTH;
use buckler_dice::{Fraction, OddsError};
use buckler_rules::d20::odds::{Strike, strike_harm};
use buckler_rules::d20::{
    Attack, AttackSituation, Blow, Cover, Edge, Edition, MonsterDamage, Reaction, RollsCountAs, RuleSet, Stance,
};

use super::{Comparison, Creature, MOST_ATTACKS, QuestionError, Side, explosion_note};
use crate::games::fifth::Action;

#[derive(Clone, Default)]
pub struct Defense {
    pub rules: RuleSet,
    pub edition: Edition,
    pub hero: Creature,
    pub attacker: Stance,
    /// One attacker's turn. It is never empty.
    pub weapons: Vec<Action>,
    /// How many such turns come each round.
    pub times: u32,
    pub rounds: u16,
    pub advantage: bool,
    pub disadvantage: bool,
    pub cover: Cover,
    pub counts_as: RollsCountAs,
    pub monster_damage: MonsterDamage,
    /// For the first attack of each round: the face that Portent foretold, and the face that is used.
    pub portent: Option<(u32, u32)>,
}

impl Defense {
    pub fn answer(&self) -> Result<Comparison, QuestionError> {
        let attacks = self.weapons.len() * self.times as usize;
        if attacks > MOST_ATTACKS as usize {
            return Err(QuestionError::TooManyAttacks(attacks));
        }
        let ordinary = Self {
            rules: RuleSet::CLASSIC,
            monster_damage: MonsterDamage::Rolled,
            portent: self.portent.map(|(foretold, _)| (foretold, foretold)),
            ..self.clone()
        };
        Ok(Comparison {
            question: self.describe(),
            rules: self.rules,
            ours: self.side()?,
            classic: ordinary.side()?,
            player_attacks: false,
            rounds: self.rounds,
            notes: self.notes(),
        })
    }

    /// The answer under the question's own rules.
    pub fn side(&self) -> Result<Side, OddsError> {
        let (strikes, target) = (self.strikes(), self.hero.as_target(self.edition));
        let (chance, critical) = strikes[0].chances_against(&target);
        let armed = self.weapons.iter().any(|weapon| weapon.damage.is_some());
        let harm = armed.then(|| strike_harm(&strikes, &target, self.rounds)).transpose()?;
        Ok(Side { chance, critical: Some(critical), harm })
    }

    /// That the first attack hits. It takes no time, however large the rest of the question is.
    pub fn hit_chance(&self) -> Fraction {
        self.strike(&self.weapons[0], true).chances_against(&self.hero.as_target(self.edition)).0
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

    fn strikes(&self) -> Vec<Strike> {
        let turn: Vec<_> = self.weapons.iter().map(|weapon| self.strike(weapon, false)).collect();
        let mut round: Vec<_> = turn.iter().cycle().take(turn.len() * self.times as usize).cloned().collect();
        round[0] = self.strike(&self.weapons[0], true);
        round
    }

    fn strike(&self, weapon: &Action, first: bool) -> Strike {
        let mut situation = AttackSituation::new(self.edition, self.attacker, self.hero.stance, weapon.ranged);
        situation.cover = self.cover;
        situation.counts_as = self.counts_as.under(self.rules);
        let mut terms = situation.terms();
        terms.advantage |= self.advantage;
        terms.disadvantage |= self.disadvantage;

        let attack = Attack::new(weapon.bonus.unwrap_or(0), self.hero.sheet.ac);
        let attack = attack.crits_on(weapon.crit_on.unwrap_or(20)).with_terms(&terms);
        let mut strike = Strike::new(attack.under(self.rules), weapon.damage.clone().unwrap_or_default());
        (strike.terms, strike.source, strike.monster_damage) = (terms, weapon.source(), self.monster_damage);
        strike.critical = weapon.crit_damage.as_ref().map(|extra| {
            let method = self.monster_damage;
            method.of(&strike.damage, true).plus(&method.of(&weapon.typed_alike(extra), false))
        });
        (strike.blow.ranged, strike.blow.spell) = (weapon.ranged, weapon.spell);
        strike.blow.unseen = !self.hero.stance.sees(self.attacker);
        strike.foretold = self.portent.filter(|_| first).map(|(_, used)| used);
        strike
    }

    fn describe(&self) -> String {
        let run = |run: &[Action]| {
            let (Action { name, bonus, damage, .. }, count) = (&run[0], run.len() * self.times as usize);
            let name = if name.is_empty() { "attack" } else { name };
            let damage = damage.as_ref().map(|damage| format!(" for {damage}")).unwrap_or_default();
            format!("{count} × {name} at {:+}{damage}", bonus.unwrap_or(0))
        };
        let attacks: Vec<_> = self.weapons.chunk_by(PartialEq::eq).map(run).collect();
        let edge = match self.strike(&self.weapons[0], false).roll.test().edge {
            Edge::None => String::new(),
            edge => format!(" with {edge}"),
        };
        let each = if self.rounds > 1 { " each round" } else { "" };
        format!(
            "{}{edge}{each}, against {}",
            attacks.join(" and "),
            self.hero.describe(&format!("AC {}", self.hero.sheet.ac))
        )
    }

    fn notes(&self) -> Vec<String> {
        let target = self.hero.as_target(self.edition);
        let blows: Vec<Blow> = self.weapons.iter().map(|weapon| self.strike(weapon, false).blow).collect();
        let usable = |feature: &_| blows.iter().any(|blow| Reaction::of(*feature, self.edition, *blow, 1, 0).is_some());
        let reactions: Vec<_> = target.reactions.iter().filter(usable).map(|feature| feature.title()).collect();
        let reacting = (!reactions.is_empty()).then(|| {
            format!(
                "{}: used once a round, on the first hit that it could change, and never used up.",
                reactions.join(", ")
            )
        });
        let exploding = self.weapons.iter().find_map(|weapon| explosion_note(weapon.damage.as_ref()?, DEPTH));
        let rider = self.weapons.iter().find(|weapon| weapon.save.as_ref().is_some_and(|save| save.damage.is_some()));
        let saving = rider.map(|weapon| format!("{} also calls for a save, whose damage is left out.", weapon.name));
        reacting.into_iter().chain(saving).chain(exploding).collect()
    }
}
