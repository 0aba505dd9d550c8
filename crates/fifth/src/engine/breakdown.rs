//! A d20 worked out against the fight as it stands: who holds it, what they add, and why.

use buckler_dice::{DieSource, Expr, RollError};
use buckler_rules::d20::{
    self, Ability, AttackOutcome, CheckOutcome, Cover, Edge, Effect, Roll, RollsCountAs, RuleSet, SaveOutcome, Terms,
    Vitals,
};
use serde::{Deserialize, Serialize};

use super::{AbilityId, D20, Event, Fight, Frame, Origin, OwnTerms, Purpose, Response, Scope, Side, Test, Who};
use crate::language::{Change, Dice, Gives, Modifier, Role, Selector};

#[derive(Debug, Clone, Copy)]
pub struct Breakdown {
    roll: AnyRoll,
    /// Added to the holder's total, besides the roll's own modifier.
    flat: i32,
    pub rules: RuleSet,
    /// Whoever has the die in their hand.
    pub holder: Who,
    pub terms: Terms,
    /// Some reason adds a die or takes one away.
    pub(super) has_dice: bool,
    /// Some reason is used up by this roll.
    pub(super) uses_any_up: bool,
}

/// What the reasons for a roll come to.
struct Summed {
    terms: Terms,
    crit_on: u32,
    has_dice: bool,
    uses_any_up: bool,
}

impl Default for Summed {
    #[inline]
    fn default() -> Self {
        Self { terms: Terms::default(), crit_on: 20, has_dice: false, uses_any_up: false }
    }
}

/// Dice that are rolled beside a d20, such as a blessing's.
#[derive(Debug, Clone, Copy)]
pub struct OtherDice<'r> {
    pub dice: &'r Expr,
    /// Added to the ordinary roll (1), or taken from it (−1).
    pub sign: i32,
    pub origin: Origin,
}

impl OtherDice<'_> {
    pub fn roll<S: DieSource>(&self, source: &mut S) -> Result<i32, RollError<S::Error>> {
        Ok(self.dice.total(source)?.clamp(-1_000, 1_000) as i32)
    }
}

#[derive(Debug, Clone, Copy)]
enum AnyRoll {
    Attack(Roll<d20::Attack>),
    Save(Roll<d20::Save>),
    Check(Roll<d20::Check>),
}

macro_rules! any {
    ($breakdown:expr, $roll:ident => $body:expr) => {
        match &$breakdown.roll {
            AnyRoll::Attack($roll) => $body,
            AnyRoll::Save($roll) => $body,
            AnyRoll::Check($roll) => $body,
        }
    };
}

/// One change to the ordinary roll, and why.
#[derive(Debug, Clone, Copy)]
pub struct Reason<'r> {
    pub adjustment: Adjustment<'r>,
    pub why: Why,
}

#[derive(Debug, Clone, Copy)]
pub enum Adjustment<'r> {
    Term(Effect),
    /// Added to the roll (1), or taken from it (−1).
    Dice(&'r Dice, i32),
    CritOn(u32),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Why {
    Ability {
        origin: Origin,
        bearer: Who,
        once: bool,
    },
    /// The table said so.
    Declared,
    LongRange,
    Cover,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Attack(AttackOutcome),
    Save(SaveOutcome),
    Check(CheckOutcome),
}

impl Outcome {
    /// Whether whoever would roll in ordinary 5e succeeds.
    #[inline]
    pub fn roller_succeeds(self) -> bool {
        match self {
            Self::Attack(outcome) => outcome.hits(),
            Self::Save(outcome) => !outcome.lands(),
            Self::Check(outcome) => outcome == CheckOutcome::Failure,
        }
    }

    /// An outcome of the same kind in which the roller succeeds, or fails.
    pub fn forced(self, succeeds: bool) -> Self {
        match self {
            _ if self.roller_succeeds() == succeeds => self,
            Self::Attack(_) => Self::Attack(if succeeds { AttackOutcome::Hit } else { AttackOutcome::Avoided }),
            Self::Save(_) => Self::Save(if succeeds { SaveOutcome::Resisted } else { SaveOutcome::Landed }),
            Self::Check(_) => Self::Check(if succeeds { CheckOutcome::Failure } else { CheckOutcome::Success }),
        }
    }
}

impl Breakdown {
    #[inline]
    pub fn is_inverted(&self) -> bool {
        any!(self, roll => roll.is_inverted())
    }

    pub fn modifier(&self) -> i32 {
        any!(self, roll => roll.modifier()) + self.flat
    }

    pub fn dc(&self) -> i32 {
        any!(self, roll => roll.dc())
    }

    /// The holder's.
    #[inline]
    pub fn edge(&self) -> Edge {
        any!(self, roll => roll.edge())
    }

    /// Turns an amount on the ordinary roll into one on the holder's, or back.
    #[inline]
    pub fn mirror(&self, amount: i32) -> i32 {
        any!(self, roll => roll.mirror(amount))
    }

    /// What the holder's `face` means, with `extra` added to their total.
    #[inline(always)]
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
        let one = f64::from(21 - self.needs(extra)) / 20.0;
        match self.edge() {
            Edge::None => one,
            Edge::Advantage => 1.0 - (1.0 - one) * (1.0 - one),
            Edge::Disadvantage => one * one,
        }
    }
}

impl<'r> Fight<'r> {
    /// The hero who would hold this monster's roll, under players-roll rules.
    #[inline(always)]
    fn inverter(&self, test: &Test, event: &Event) -> Option<Who> {
        let (source, target) = (self.creature(event.source), self.creature(event.target));
        match test {
            Test::Attack { .. } | Test::Passive { .. } => {
                (target.is_hero() && !source.is_hero()).then_some(event.target)
            }
            Test::Save { .. } => {
                (source.is_hero() && target.side == Side::Monster && !target.hidden).then_some(event.source)
            }
            Test::Check { .. } | Test::DeathSave => None,
        }
    }

    /// `handed` says that the player has handed the roll to the GM. A die that has been thrown keeps its rules, since
    /// its face would mean the opposite under others.
    pub fn breakdown(&self, d20: &D20, event: &Event, response: &Response, handed: bool) -> Breakdown {
        self.work_out::<false>(d20, event, response, handed)
    }

    #[inline(always)]
    pub(super) fn work_out<const QUIET: bool>(
        &self,
        d20: &D20,
        event: &Event,
        response: &Response,
        handed: bool,
    ) -> Breakdown {
        let (test, inverter) = (d20.test, self.inverter(&d20.test, event));
        let usual = inverter
            .filter(|_| !handed)
            .map_or(RuleSet::CLASSIC, |hero| self.creature(hero).rules.unwrap_or(self.rulebook.rules));
        let rules = d20.thrown.as_ref().map_or(usual, |thrown| thrown.rules);
        let inverter = inverter.filter(|_| rules.defense().is_some());
        let summed = if QUIET { Summed::default() } else { self.sum_reasons(d20, event, response, inverter) };
        let Summed { mut terms, crit_on, has_dice, uses_any_up } = summed;
        // A player reads the attacker's penalty as a bonus of their own, against the DC on the monster's card.
        let is_defense = inverter.is_some() && matches!(test, Test::Attack { .. });
        let flat = if is_defense { -std::mem::take(&mut terms.bonus) } else { 0 };
        let save = |bonus, dc| d20::Save::new(bonus, dc).with_terms(&terms);
        let roll = match test {
            Test::Attack { bonus, crit_on: own } => {
                let decoy = response.decoy();
                let terms_against = if decoy.is_some() { std::mem::take(&mut terms.against) } else { 0 };
                let attack = d20::Attack::new(bonus, decoy.unwrap_or(self.profile(event.target).ac));
                let roll = attack.crits_on(own.min(crit_on)).with_terms(&terms).under(rules);
                terms.against += terms_against;
                AnyRoll::Attack(roll)
            }
            Test::Save { ability, dc, purpose } => {
                let massive = self.rulebook.settings.massive_damage && purpose == Purpose::Damage;
                AnyRoll::Save(
                    save(self.profile(event.target).saves[ability as usize], dc)
                        .with_massive_damage(massive)
                        .under(rules),
                )
            }
            Test::DeathSave => AnyRoll::Save(save(0, Vitals::DEATH_SAVE_DC).under(rules)),
            Test::Check { bonus, dc } | Test::Passive { bonus, passive: dc } => {
                AnyRoll::Check(d20::Check::new(bonus + terms.bonus, dc).with_edge(terms.edge()).under(rules))
            }
        };
        Breakdown { roll, flat, rules, holder: inverter.unwrap_or(event.roller()), terms, has_dice, uses_any_up }
    }

    fn sum_reasons(&self, d20: &D20, event: &Event, response: &Response, inverter: Option<Who>) -> Summed {
        let mut summed = Summed::default();
        self.each_reason(d20, event, response, inverter, &mut |reason| {
            match reason.adjustment {
                Adjustment::Term(effect) => summed.terms.add(effect),
                Adjustment::Dice(..) => summed.has_dice = true,
                Adjustment::CritOn(face) => summed.crit_on = face.min(summed.crit_on),
            }
            summed.uses_any_up |= matches!(reason.why, Why::Ability { once: true, .. });
        });
        if summed.terms.advantage && event.nature.attack && self.is_given(event.target, Gives::NoOpening) {
            summed.terms.advantage = false;
        }
        summed
    }

    /// The dice that are rolled beside a d20.
    pub fn other_dice(
        &self,
        d20: &D20,
        event: &Event,
        response: &Response,
        breakdown: Breakdown,
    ) -> Vec<OtherDice<'r>> {
        let dice = |reason: Reason<'r>| match (reason.adjustment, reason.why) {
            (Adjustment::Dice(dice, sign), Why::Ability { origin, .. }) => {
                Some(OtherDice { dice: dice.written(), sign, origin })
            }
            _ => None,
        };
        self.reasons(d20, event, response, &breakdown).into_iter().filter_map(dice).collect()
    }

    /// All that bears on a roll, for a prompt to list.
    pub fn reasons(&self, d20: &D20, event: &Event, response: &Response, breakdown: &Breakdown) -> Vec<Reason<'r>> {
        let mut reasons = Vec::new();
        self.each_reason(d20, event, response, breakdown.is_inverted().then_some(breakdown.holder), &mut |reason| {
            reasons.push(reason)
        });
        reasons
    }

    /// The selectors of the roller's modifiers, and of the other's.
    #[inline]
    pub(super) fn selectors(test: &Test) -> (Selector, Option<Selector>) {
        match test {
            Test::Attack { .. } => (Selector::Attack, Some(Selector::Attacked)),
            Test::Save { purpose: Purpose::Concentration, .. } | Test::DeathSave => (Selector::Save, None),
            Test::Save { .. } => (Selector::Save, Some(Selector::ForcedSave)),
            Test::Check { .. } | Test::Passive { .. } => (Selector::Check, None),
        }
    }

    /// The facts that could change a roll, each with the creature that it is about.
    pub fn facts_about(&self, d20: &D20, event: &Event) -> Vec<(Who, AbilityId)> {
        let (own, others) = Self::selectors(&d20.test);
        let other = if event.nature.target_rolls { event.source } else { event.target };
        let parties = std::iter::once((event.roller(), own)).chain(others.map(|selector| (other, selector)));
        parties
            .flat_map(|(who, selector)| self.facts_for(who, selector, event).into_iter().map(move |fact| (who, fact)))
            .collect()
    }

    /// What a monster's roll counts as for the boons of the hero who holds it.
    #[inline]
    pub(super) fn counts_as(&self, test: &Test) -> Option<Selector> {
        match (self.rulebook.settings.rolls_count_as, test) {
            (RollsCountAs::SavesAndAttacks, Test::Attack { .. }) => Some(Selector::Save),
            (RollsCountAs::SavesAndAttacks, Test::Save { .. }) => Some(Selector::Attack),
            (RollsCountAs::AbilityChecks, _) => Some(Selector::Check),
            _ => None,
        }
    }

    fn each_reason(
        &self,
        d20: &D20,
        event: &Event,
        response: &Response,
        inverter: Option<Who>,
        found: &mut dyn FnMut(Reason<'r>),
    ) {
        let (roller, (own, others)) = (event.roller(), Self::selectors(&d20.test));
        self.each_modifier(roller, own, event, |frame, modifier| self.adjust(frame, modifier, event, 1, found));
        if let Some((hero, selector)) = inverter.zip(self.counts_as(&d20.test)) {
            self.each_modifier(hero, selector, event, |frame, modifier| {
                if self.rulebook.definition(frame.origin.ability).boon {
                    self.adjust(frame, modifier, event, -1, found);
                }
            });
        }
        if let Some(selector) = others {
            let other = if event.nature.target_rolls { event.source } else { event.target };
            self.each_modifier(other, selector, event, |frame, modifier| self.adjust(frame, modifier, event, 1, found));
        }
        if d20.circumstances != Default::default() {
            declared(d20, event, found);
            if self.is_crowded(event) {
                found(Reason { adjustment: Adjustment::Term(Effect::Disadvantage), why: Why::Declared });
            }
        }
        if d20.own != OwnTerms::default() {
            own_terms(d20.own, event, found);
        }
        if response.get().is_some() {
            self.each_granted(event, response, |frame, role, modifier| {
                let sign = if role == Role::Roller && frame.bearer != roller { -1 } else { 1 };
                self.adjust(frame, modifier, event, sign, found);
            });
        }
    }

    /// Whether a ranged attack is made right beside a foe who can see it and act.
    fn is_crowded(&self, &Event { source, target, nature, .. }: &Event) -> bool {
        nature.ranged && nature.within_5ft && self.sees(target, source) && !self.is_incapacitated(target)
    }

    /// What a step's own modifiers come to.
    pub(super) fn own_terms(&self, modifiers: &[Modifier], frame: &Frame, event: Event) -> OwnTerms {
        let scope = Scope::new(frame, &event);
        let gives =
            |gives| modifiers.iter().any(|it| it.change == Change::Gives(gives) && self.all_hold(&it.only_if, scope));
        OwnTerms {
            advantage: gives(Gives::Advantage),
            disadvantage: gives(Gives::Disadvantage),
            fails: gives(Gives::Failure),
        }
    }

    /// Visits the modifiers that triggers have put on this one event.
    pub(super) fn each_granted(
        &self,
        event: &Event,
        response: &Response,
        mut visit: impl FnMut(&Frame, Role, &'r Modifier),
    ) {
        for offer in response.in_force() {
            let Some(trigger) = self.rulebook.trigger(offer.frame.origin, offer.trigger) else { continue };
            let scope = Scope::new(&offer.frame, event);
            for modifier in trigger.modifiers.iter().filter(|modifier| self.all_hold(&modifier.only_if, scope)) {
                visit(&offer.frame, trigger.role, modifier);
            }
        }
    }

    /// With a `sign` of −1 the modifier works against the roller.
    fn adjust(
        &self,
        frame: &Frame,
        modifier: &'r Modifier,
        event: &Event,
        sign: i32,
        found: &mut dyn FnMut(Reason<'r>),
    ) {
        let why = Why::Ability { origin: frame.origin, bearer: frame.bearer, once: modifier.once };
        let (scope, edge) =
            (Scope::new(frame, event), |sign| if sign > 0 { Effect::Advantage } else { Effect::Disadvantage });
        let term = match &modifier.change {
            Change::Gives(Gives::Advantage) => edge(sign),
            Change::Gives(Gives::Disadvantage) => edge(-sign),
            Change::Gives(Gives::AlwaysCritical) => Effect::AlwaysCritical,
            Change::Gives(Gives::NeverCritical) => Effect::NeverCritical,
            Change::Gives(Gives::Failure) => Effect::Fails,
            Change::Gives(Gives::Evasion) => Effect::Evasion,
            Change::Ac(amount) if event.nature.attack => Effect::Against(self.number(amount, scope)),
            Change::AcAtLeast(_) if event.nature.attack => match self.ac_floor(event) {
                Some((origin, more)) if origin == frame.origin => Effect::Against(more),
                _ => return,
            },
            Change::CritOn(face) => return found(Reason { adjustment: Adjustment::CritOn(*face), why }),
            Change::Add(amount) | Change::Subtract(amount) => {
                let sign = if matches!(modifier.change, Change::Add(_)) { sign } else { -sign };
                match self
                    .formula(amount, scope)
                    .split(|dice| found(Reason { adjustment: Adjustment::Dice(dice, sign), why }))
                {
                    0 => return,
                    number => Effect::Bonus(sign * number),
                }
            }
            _ => return,
        };
        found(Reason { adjustment: Adjustment::Term(term), why });
    }
}

fn own_terms<'r>(own: OwnTerms, event: &Event, found: &mut dyn FnMut(Reason<'r>)) {
    let why = Why::Ability { origin: event.origin, bearer: event.source, once: false };
    let terms =
        [(own.advantage, Effect::Advantage), (own.disadvantage, Effect::Disadvantage), (own.fails, Effect::Fails)];
    for (_, effect) in terms.into_iter().filter(|(holds, _)| *holds) {
        found(Reason { adjustment: Adjustment::Term(effect), why });
    }
}

fn declared<'r>(d20: &D20, event: &Event, found: &mut dyn FnMut(Reason<'r>)) {
    let said = d20.circumstances;
    let mut term = |effect, why| found(Reason { adjustment: Adjustment::Term(effect), why });
    if said.long_range {
        term(Effect::Disadvantage, Why::LongRange);
    }
    if let Some(ability) = said.advantage_from {
        term(Effect::Advantage, Why::Ability { origin: ability.into(), bearer: event.roller(), once: false });
    }
    match d20.test {
        _ if said.cover == Cover::None => {}
        Test::Attack { .. } => term(Effect::Against(said.cover.bonus()), Why::Cover),
        Test::Save { ability: Ability::Dex, .. } => term(Effect::Bonus(said.cover.bonus()), Why::Cover),
        _ => {}
    }
    if said.advantage {
        term(Effect::Advantage, Why::Declared);
    }
    if said.disadvantage {
        term(Effect::Disadvantage, Why::Declared);
    }
}
