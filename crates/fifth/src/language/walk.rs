//! Visits every part of a definition, in the order in which it is written.

use std::sync::Arc;

use super::{Amount, Change, Definition, Does, Lasting, Modifier, Predicate, Step, Trigger};

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Step(&'a Step),
    Lasting(&'a Arc<Lasting>),
    Trigger(&'a Trigger),
    Modifier(&'a Modifier),
    Predicate(&'a Predicate),
    Amount(&'a Amount),
}

impl Definition {
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(Part<'a>)) {
        let figures = self.targets.iter().chain(&self.rays).chain(self.pool.iter().map(|pool| &pool.size));
        let steps = self.then.iter().chain(self.again.iter().flat_map(|again| &again.then));
        let parts = figures
            .map(Part::Amount)
            .chain(self.affects.iter().map(Part::Predicate))
            .chain(steps.map(Part::Step))
            .chain(rules(&self.modifiers, &self.triggers))
            .chain(self.zone.iter().map(|zone| Part::Lasting(&zone.inside)));
        parts.for_each(|part| part.walk(visit));
    }

    pub fn has<'a>(&'a self, wanted: impl Fn(Part<'a>) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |part| found |= wanted(part));
        found
    }

    /// Every effect that it can lay.
    pub fn lastings(&self) -> Vec<&Arc<Lasting>> {
        let mut lastings = Vec::new();
        self.walk(&mut |part| {
            if let Part::Lasting(lasting) = part {
                lastings.push(lasting);
            }
        });
        lastings
    }
}

fn rules<'a>(modifiers: &'a [Modifier], triggers: &'a [Trigger]) -> impl Iterator<Item = Part<'a>> {
    modifiers.iter().map(Part::Modifier).chain(triggers.iter().map(Part::Trigger))
}

impl<'a> Part<'a> {
    /// Visits it, and then all that is in it.
    pub fn walk(self, visit: &mut dyn FnMut(Part<'a>)) {
        visit(self);
        self.children().into_iter().for_each(|child| child.walk(visit));
    }

    /// Whether it, or anything in it, is wanted.
    pub fn has(self, wanted: impl Fn(Part<'a>) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |part| found |= wanted(part));
        found
    }

    fn children(self) -> Vec<Self> {
        let predicates = |all: &'a [Predicate]| all.iter().map(Part::Predicate);
        match self {
            Self::Step(step) => {
                let amounts: Vec<_> = match &step.does {
                    Does::Attack(attack) => attack.damage.iter().chain(&attack.crit_damage).collect(),
                    Does::Save(save) => save.dc.iter().chain(&save.damage).collect(),
                    Does::Check(check) => vec![&check.bonus, &check.dc],
                    Does::SetCount(amount) => vec![amount],
                    Does::Roll(roll) => vec![&roll.dice, &roll.at_least],
                    Does::Damage(amount) | Does::Heal(amount) | Does::TempHp(amount) | Does::Decoy(amount) => {
                        vec![amount]
                    }
                    Does::AddToRoll(amount) | Does::SubtractFromRoll(amount) | Does::ReduceDamage(amount) => {
                        vec![amount]
                    }
                    Does::Apply(_) | Does::Remove(_) | Does::Lift(_) | Does::Exhaustion(_) | Does::Count(_) => {
                        Vec::new()
                    }
                    Does::D20AtLeast(_) => Vec::new(),
                    Does::Regain(regain) => regain.slot.iter().chain(&regain.amount).collect(),
                    Does::Do(_) | Does::Strike(_) | Does::Spend(_) | Does::ByHand(_) | Does::Story(_) => Vec::new(),
                };
                let lasting = if let Does::Apply(lasting) = &step.does { Some(Self::Lasting(lasting)) } else { None };
                let steps = step.branches().into_iter().flatten().map(Self::Step);
                predicates(&step.only_if)
                    .chain(amounts.into_iter().map(Self::Amount))
                    .chain(step.modifiers().iter().map(Self::Modifier))
                    .chain(lasting)
                    .chain(steps)
                    .collect()
            }
            Self::Lasting(lasting) => {
                let amounts = lasting
                    .count
                    .iter()
                    .chain(&lasting.lasts)
                    .chain(&lasting.raises_max_hp)
                    .chain(&lasting.lowers_max_hp)
                    .chain(lasting.lowers.iter().map(|drain| &drain.by));
                amounts.map(Self::Amount).chain(rules(&lasting.modifiers, &lasting.triggers)).collect()
            }
            Self::Trigger(trigger) => {
                let steps = trigger.then.iter().chain(&trigger.afterwards).map(Self::Step);
                predicates(&trigger.only_if).chain(rules(&trigger.modifiers, &[])).chain(steps).collect()
            }
            Self::Modifier(modifier) => {
                let amount = match &modifier.change {
                    Change::Add(amount) | Change::Subtract(amount) | Change::Ac(amount) => Some(amount),
                    Change::DamageInstead(amount) | Change::CritDice(amount) | Change::Healing(amount) => Some(amount),
                    Change::AcAtLeast(amount) | Change::Damage(amount) | Change::Reduce(amount) => Some(amount),
                    _ => None,
                };
                predicates(&modifier.only_if).chain(amount.map(Self::Amount)).collect()
            }
            Self::Predicate(Predicate::AtLeast(pair) | Predicate::Equal(pair)) => {
                pair.iter().map(Self::Amount).collect()
            }
            Self::Predicate(Predicate::Not(other)) => vec![Self::Predicate(other)],
            Self::Predicate(Predicate::Any(others) | Predicate::All(others)) => predicates(others).collect(),
            Self::Predicate(_) | Self::Amount(_) => Vec::new(),
        }
    }
}
