//! A d20 worked out against the fight as it stands: who holds it, what they add, and why.

use buckler_rules::d20::{
    Attack, AttackOutcome, AttackSituation, Check, CheckOutcome, Edge, Effect, Factor, Party, Roll, RuleSet, Save,
    SaveOutcome, SaveSituation, Terms, Vitals,
};

use super::{
    Circumstances, Fifth, Side,
    prompt::{Ask, D20, Origin, Purpose, Rolled, Strike, Test, Throw},
};
use crate::table::{CombatantId, Refusal};

pub struct Stakes {
    roll: AnyRoll,
    /// Added to the holder's total, besides the roll's own modifier.
    flat: i32,
    pub terms: Terms,
    pub reasons: Vec<Reason>,
}

enum AnyRoll {
    Attack(Roll<Attack>),
    Save(Roll<Save>),
    Check(Roll<Check>),
}

macro_rules! any {
    ($stakes:expr, $roll:ident => $body:expr) => {
        match &$stakes.roll {
            AnyRoll::Attack($roll) => $body,
            AnyRoll::Save($roll) => $body,
            AnyRoll::Check($roll) => $body,
        }
    };
}

/// An effect on the ordinary roll, and why.
pub struct Reason {
    pub effect: Effect,
    pub why: String,
    /// The combatant and the condition or feature that it comes from.
    pub origin: Option<(CombatantId, &'static str)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Outcome {
    Attack(AttackOutcome),
    Save(SaveOutcome),
    Check(CheckOutcome),
}

impl Outcome {
    /// Whether whoever would roll in ordinary 5e succeeds.
    pub fn roller_succeeds(self) -> bool {
        match self {
            Self::Attack(outcome) => outcome.hits(),
            Self::Save(outcome) => !outcome.lands(),
            Self::Check(outcome) => outcome == CheckOutcome::Failure,
        }
    }
}

impl Stakes {
    pub fn is_inverted(&self) -> bool {
        any!(self, roll => roll.is_inverted())
    }

    pub fn modifier(&self) -> i32 {
        any!(self, roll => roll.modifier()) + self.flat
    }

    pub fn dc(&self) -> i32 {
        any!(self, roll => roll.dc())
    }

    pub fn edge(&self) -> Edge {
        any!(self, roll => roll.edge())
    }

    pub fn mirror(&self, amount: i32) -> i32 {
        any!(self, roll => roll.mirror(amount))
    }

    pub fn hindered(&self, face: u32, new_face: u32) -> u32 {
        any!(self, roll => roll.hindered(face, new_face))
    }

    pub fn outcome(&self, face: u32, extra: i32) -> Outcome {
        let extra = extra + self.flat;
        match &self.roll {
            AnyRoll::Attack(roll) => Outcome::Attack(roll.resolve(face, extra).outcome),
            AnyRoll::Save(roll) => Outcome::Save(roll.resolve(face, extra).outcome),
            AnyRoll::Check(roll) => Outcome::Check(roll.resolve(face, extra).outcome),
        }
    }

    pub fn holder_succeeds(&self, outcome: Outcome) -> bool {
        outcome.roller_succeeds() != self.is_inverted()
    }

    /// The lowest face with which the holder succeeds. 21 if none will do.
    pub fn needs(&self, extra: i32) -> u32 {
        (1..=20).find(|face| self.holder_succeeds(self.outcome(*face, extra))).unwrap_or(21)
    }

    /// The holder's chance of success.
    pub fn chance(&self, extra: i32) -> f64 {
        let (edge, needs) = (self.edge(), self.needs(extra));
        let pairs = (1..=20).flat_map(|first| (1..=20).map(move |second| edge.keep(first, second)));
        pairs.filter(|face| *face >= needs).count() as f64 / 400.0
    }
}

impl Rolled {
    /// The face that counts, or the total if that is all that was given.
    pub fn shown(&self) -> i32 {
        if let Origin::Totalled(total) = self.thrown.origin { total } else { self.face as i32 }
    }

    pub fn extra(&self) -> i32 {
        self.added.iter().map(|(_, amount)| amount).sum()
    }
}

/// Who a prompt is put to.
pub struct Asked {
    pub who: CombatantId,
    /// The hero whose player answers. With none, only the GM sees it.
    pub seat: Option<CombatantId>,
}

/// Gathers the effects on one roll.
struct Reckoning<'a> {
    fight: &'a Fifth,
    roller: &'a CombatantId,
    other: Option<&'a CombatantId>,
    terms: Terms,
    reasons: Vec<Reason>,
}

impl<'a> Reckoning<'a> {
    fn new(fight: &'a Fifth, roller: &'a CombatantId, other: Option<&'a CombatantId>) -> Self {
        Self { fight, roller, other, terms: Terms::default(), reasons: Vec::new() }
    }

    fn add(&mut self, effect: Effect, why: impl Into<String>) {
        self.terms.add(effect);
        self.reasons.push(Reason { effect, why: why.into(), origin: None });
    }

    fn factor(&mut self, Factor { party, cause, effect, .. }: Factor) {
        let who = self.other.filter(|_| party == Party::Other).unwrap_or(self.roller);
        let is_title = cause.starts_with(char::is_uppercase);
        let why = if is_title { cause.to_owned() } else { format!("{} is {cause}", self.fight.known_as(who)) };
        self.terms.add(effect);
        self.reasons.push(Reason { effect, why, origin: Some((who.clone(), cause)) });
    }

    /// What the table declared, and what the holder has spent.
    fn declared(&mut self, circumstances: Circumstances, roller: &str, d20: &D20, rules: RuleSet) {
        if circumstances.advantage {
            self.add(Effect::Advantage, format!("{roller} has advantage"));
        }
        if circumstances.disadvantage {
            self.add(Effect::Disadvantage, format!("{roller} has disadvantage"));
        }
        for boon in d20.boons.iter().filter(|boon| boon.die.is_none()) {
            self.add(if rules == RuleSet::CLASSIC { Effect::Advantage } else { Effect::Disadvantage }, &boon.name);
        }
    }

    fn stakes(self, roll: AnyRoll, flat: i32) -> Stakes {
        Stakes { roll, flat, terms: self.terms, reasons: self.reasons }
    }
}

impl Fifth {
    /// A name that the players may read.
    pub(super) fn known_as(&self, id: &CombatantId) -> &str {
        if self.is_hidden(id) { "something unseen" } else { self.name(id) }
    }

    /// The hero who would hold this monster's roll, under players-roll rules.
    fn inverter<'a>(&self, test: &'a Test) -> Option<&'a CombatantId> {
        let is_foe = |id| self.cast.get(id).is_some_and(|who| who.side == Side::Monster && !who.hidden);
        match test {
            Test::Strike(strike) => Some(&strike.target).filter(|_| !self.is_hero(&strike.attacker)),
            Test::Throw(throw) => throw.caster.as_ref().filter(|_| is_foe(&throw.saver)),
            Test::Check { hero, .. } => Some(hero),
            Test::DeathSave(_) => None,
        }
        .filter(|hero| self.is_hero(hero))
    }

    /// The rules that a d20 is rolled under: `classic`, unless the die changes hands.
    pub(super) fn rules_of(&self, d20: &D20) -> RuleSet {
        let hero = self.inverter(&d20.test).filter(|_| !d20.handed).and_then(|hero| self.sheet(hero).ok());
        hero.map_or(RuleSet::CLASSIC, |sheet| sheet.rules.unwrap_or(self.scene.rules))
    }

    pub(super) fn holder(&self, d20: &D20, rules: RuleSet) -> Asked {
        let who = match (&d20.test, self.inverter(&d20.test).filter(|_| rules != RuleSet::CLASSIC)) {
            (_, Some(who)) | (Test::DeathSave(who), _) => who,
            (Test::Check { hero, .. }, _) => return Asked { who: hero.clone(), seat: None },
            (Test::Strike(strike), _) => {
                strike.rolled_by.as_ref().filter(|by| self.is_hero(by)).unwrap_or(&strike.attacker)
            }
            (Test::Throw(throw), _) => &throw.saver,
        };
        self.put_to(who)
    }

    fn put_to(&self, who: &CombatantId) -> Asked {
        Asked {
            who: who.clone(),
            seat: self.cast.get(who).filter(|who| !who.hidden).and_then(|who| who.seat().cloned()),
        }
    }

    pub(super) fn asked(&self, ask: &Ask) -> Asked {
        match ask {
            Ask::D20(d20) => self.holder(d20, self.rules_of(d20)),
            Ask::LegendaryResistance(Throw { saver: who, .. }) | Ask::Confirm(Strike { attacker: who, .. }) => {
                Asked { who: who.clone(), seat: None }
            }
            Ask::Reaction { reactor: who, .. } | Ask::Hit { roller: who, .. } | Ask::Blast { roller: who, .. } => {
                self.put_to(who)
            }
            Ask::Contest { hero, .. } | Ask::Free { hero, .. } | Ask::Initiative(hero) | Ask::Foretell(hero) => {
                self.put_to(hero)
            }
        }
    }

    /// Whether a d20 concerns no player, so that the app rolls it unasked.
    pub(super) fn is_for_the_app(&self, d20: &D20) -> bool {
        let concerns_a_hero = match &d20.test {
            Test::Strike(strike) => self.is_hero(&strike.target),
            Test::Throw(throw) => {
                throw.caster.as_ref().is_some_and(|caster| self.is_hero(caster)) && !self.is_hidden(&throw.saver)
            }
            Test::Check { .. } | Test::DeathSave(_) => true,
        };
        !concerns_a_hero && self.holder(d20, RuleSet::CLASSIC).seat.is_none()
    }

    /// Whether something earlier that may hurt the same hero has to be settled first.
    pub(super) fn is_behind(&self, place: usize, ask: &Ask) -> bool {
        let hero = ask.threatens().filter(|who| matches!(ask, Ask::D20(_)) && self.is_hero(who));
        hero.is_some() && self.prompts.iter().take(place).any(|earlier| earlier.ask.threatens() == hero)
    }

    pub(super) fn stakes(&self, d20: &D20) -> Result<Stakes, Refusal> {
        self.stakes_under(d20, self.rules_of(d20), 0)
    }

    pub(super) fn stakes_of(&self, rolled: &Rolled) -> Result<Stakes, Refusal> {
        self.stakes_under(&rolled.d20, rolled.rules, rolled.parried)
    }

    pub(super) fn stakes_under(&self, d20: &D20, rules: RuleSet, parried: i32) -> Result<Stakes, Refusal> {
        match &d20.test {
            Test::Strike(strike) => {
                let mut reckoning = self.reckon_strike(strike, d20, rules)?;
                reckoning.terms.add(Effect::Against(parried));
                // A player reads the attacker's penalty as a bonus of their own, against the DC on the monster's card.
                let flat = if rules == RuleSet::CLASSIC { 0 } else { -std::mem::take(&mut reckoning.terms.bonus) };
                let roll = self.attack_roll(strike, &reckoning.terms, rules)?;
                Ok(reckoning.stakes(AnyRoll::Attack(roll), flat))
            }
            Test::Throw(throw) => self.throw_stakes(throw, d20, rules),
            Test::DeathSave(hero) => {
                let reckoning = self.reckon_save(hero, None, d20, rules)?;
                let roll = Save::new(0, Vitals::DEATH_SAVE_DC).with_terms(&reckoning.terms).under(rules);
                Ok(reckoning.stakes(AnyRoll::Save(roll), 0))
            }
            Test::Check { hero, bonus, passive, circumstances, .. } => {
                let mut reckoning = Reckoning::new(self, hero, None);
                reckoning.declared(*circumstances, "the foe", d20, rules);
                let roll = Check::new(*bonus, *passive).with_edge(reckoning.terms.edge()).under(rules);
                Ok(reckoning.stakes(AnyRoll::Check(roll), 0))
            }
        }
    }

    pub(super) fn stance(&self, id: &CombatantId) -> Result<buckler_rules::d20::Stance, Refusal> {
        Ok(self.who(id)?.stance(self.sheet(id)?))
    }

    /// A strike's roll with every flat bonus taken in, and its terms.
    pub(super) fn strike_roll(&self, strike: &Strike) -> Result<(Roll<Attack>, Terms), Refusal> {
        let d20 = D20::from(Test::Strike(strike.clone()));
        let rules = self.rules_of(&d20);
        let terms = self.reckon_strike(strike, &d20, rules)?.terms;
        Ok((self.attack_roll(strike, &terms, rules)?, terms))
    }

    fn reckon_strike<'a>(&'a self, strike: &'a Strike, d20: &D20, rules: RuleSet) -> Result<Reckoning<'a>, Refusal> {
        let Strike { attacker, target, action, circumstances, .. } = strike;
        let mut situation =
            AttackSituation::new(self.scene.edition, self.stance(attacker)?, self.stance(target)?, action.ranged);
        situation.within_5ft = circumstances.within_5ft.unwrap_or(!action.ranged && !circumstances.long_range);
        situation.long_range = circumstances.long_range;
        situation.pack_tactics = circumstances.pack_tactics;
        situation.cover = circumstances.cover;
        situation.counts_as = self.scene.settings.rolls_count_as.under(rules);

        let mut reckoning = Reckoning::new(self, attacker, Some(target));
        situation.factors(|factor| reckoning.factor(factor));
        reckoning.declared(*circumstances, self.known_as(attacker), d20, rules);
        for effect in self.who(attacker)?.effects.iter().filter(|effect| effect.buff.attacks != 0) {
            reckoning.add(Effect::Bonus(effect.buff.attacks), &effect.name);
        }
        let guards = self.who(target)?.effects.iter().filter(|effect| effect.guards_against(action.ranged));
        for effect in guards {
            reckoning.add(Effect::Against(effect.buff.ac), &effect.name);
        }
        Ok(reckoning)
    }

    fn attack_roll(&self, strike: &Strike, terms: &Terms, rules: RuleSet) -> Result<Roll<Attack>, Refusal> {
        let attack = Attack::new(strike.action.bonus.unwrap_or(0), self.sheet(&strike.target)?.ac);
        Ok(attack.crits_on(strike.action.crit_on.unwrap_or(20)).with_terms(terms).under(rules))
    }

    fn reckon_save<'a>(
        &'a self,
        saver: &'a CombatantId,
        throw: Option<&'a Throw>,
        d20: &D20,
        rules: RuleSet,
    ) -> Result<Reckoning<'a>, Refusal> {
        let (ability, caster) = (throw.map(|throw| throw.ability), throw.and_then(|throw| throw.caster.as_ref()));
        let circumstances = throw.map(|throw| throw.circumstances).unwrap_or_default();
        let mut situation = SaveSituation::new(self.scene.edition, self.stance(saver)?, ability);
        situation.caster = caster.and_then(|caster| self.stance(caster).ok()).unwrap_or_default();
        situation.magical = throw.is_some_and(|throw| throw.magical);
        situation.concentration = throw.is_some_and(|throw| throw.purpose == Purpose::Concentration);
        situation.cover = circumstances.cover;
        situation.counts_as = self.scene.settings.rolls_count_as.under(rules);

        let mut reckoning = Reckoning::new(self, saver, caster);
        situation.factors(|factor| reckoning.factor(factor));
        reckoning.declared(circumstances, self.known_as(saver), d20, rules);
        for effect in &self.who(saver)?.effects {
            if effect.buff.saves != 0 {
                reckoning.add(Effect::Bonus(effect.buff.saves), &effect.name);
            }
            if ability.is_some_and(|ability| effect.buff.save_advantage.contains(ability)) {
                reckoning.add(Effect::Advantage, &effect.name);
            }
        }
        Ok(reckoning)
    }

    /// A throw's roll, and its terms.
    pub(super) fn throw_roll(&self, throw: &Throw) -> Result<(Roll<Save>, Terms), Refusal> {
        let d20 = D20::from(Test::Throw(throw.clone()));
        let rules = self.rules_of(&d20);
        let terms = self.reckon_save(&throw.saver, Some(throw), &d20, rules)?.terms;
        Ok((self.save_roll(throw, &terms, rules)?, terms))
    }

    fn save_roll(&self, throw: &Throw, terms: &Terms, rules: RuleSet) -> Result<Roll<Save>, Refusal> {
        let massive =
            self.scene.settings.massive_damage && matches!(throw.purpose, Purpose::Blast { deals_damage: true, .. });
        let save = Save::new(self.sheet(&throw.saver)?.save(throw.ability), throw.dc);
        Ok(save.with_massive_damage(massive).with_terms(terms).under(rules))
    }

    fn throw_stakes(&self, throw: &Throw, d20: &D20, rules: RuleSet) -> Result<Stakes, Refusal> {
        let reckoning = self.reckon_save(&throw.saver, Some(throw), d20, rules)?;
        let roll = self.save_roll(throw, &reckoning.terms, rules)?;
        Ok(reckoning.stakes(AnyRoll::Save(roll), 0))
    }
}
