//! Attacks at one hero.

use buckler_dice::exact::DEPTH;
use buckler_dice::{Fraction, OddsError};
use buckler_rules::d20::odds::{Strike, strike_harm};
use buckler_rules::d20::{
    Attack, AttackSituation, Blow, Cover, Edge, Edition, MonsterDamage, Reaction, RollsCountAs, RuleSet, Stance,
};

use super::{Comparison, Creature, MOST_ATTACKS, QuestionError, Side, Weapon, explosion_note};

#[derive(Clone, Default)]
pub struct Defense {
    pub rules: RuleSet,
    pub edition: Edition,
    pub hero: Creature,
    pub attacker: Stance,
    /// One attacker's turn. It is never empty.
    pub weapons: Vec<Weapon>,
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

    /// The same question against another AC, with every attack moved so that the first has `bonus`.
    pub fn with(&self, ac: i32, bonus: i32) -> Self {
        let mut moved = self.clone();
        moved.hero.ac = ac;
        moved.weapons.iter_mut().for_each(|weapon| weapon.bonus += bonus - self.weapons[0].bonus);
        moved
    }

    fn strikes(&self) -> Vec<Strike> {
        let turn: Vec<_> = self.weapons.iter().map(|weapon| self.strike(weapon, false)).collect();
        let mut round: Vec<_> = turn.iter().cycle().take(turn.len() * self.times as usize).cloned().collect();
        round[0] = self.strike(&self.weapons[0], true);
        round
    }

    fn strike(&self, weapon: &Weapon, first: bool) -> Strike {
        let mut situation = AttackSituation::new(self.edition, self.attacker, self.hero.stance, weapon.ranged);
        situation.cover = self.cover;
        if self.rules.defense().is_some() {
            situation.counts_as = self.counts_as;
        }
        let mut terms = situation.terms();
        terms.advantage |= self.advantage;
        terms.disadvantage |= self.disadvantage;

        let attack = Attack::new(weapon.bonus, self.hero.ac).crits_on(weapon.crit_on).with_terms(&terms);
        let mut strike = Strike::new(attack.under(self.rules), weapon.damage.clone().unwrap_or_default());
        (strike.terms, strike.source, strike.monster_damage) = (terms, weapon.source, self.monster_damage);
        (strike.blow.ranged, strike.blow.spell) = (weapon.ranged, weapon.spell);
        strike.blow.unseen = !self.hero.stance.sees(self.attacker);
        strike.foretold = self.portent.filter(|_| first).map(|(_, used)| used);
        strike
    }

    fn describe(&self) -> String {
        let run = |run: &[Weapon]| {
            let (Weapon { name, bonus, damage, .. }, count) = (&run[0], run.len() * self.times as usize);
            let name = if name.is_empty() { "attack" } else { name };
            let damage = damage.as_ref().map(|damage| format!(" for {damage}")).unwrap_or_default();
            format!("{count} × {name} at {bonus:+}{damage}")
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
            self.hero.describe(&format!("AC {}", self.hero.ac))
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
        reacting.into_iter().chain(exploding).collect()
    }
}
