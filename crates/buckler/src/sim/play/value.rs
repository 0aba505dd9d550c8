//! What steps and effects are worth, in HP. It goes by their kinds, and knows no ability's name.
//!
//! It is reckoned in ordinary 5e, so that every rule set leads to the same choices.

use std::convert::Infallible;

use buckler_dice::DieSource;
use buckler_fifth::engine::{Area, Attack, Event, Fight, Formula, Frame, Known, ProfileId, Response, Scope, Who};
use buckler_fifth::language::{
    AttackStep, Change, Cost, Does, Gives, Lasting, Modifier, Predicate, Role, Selector, Step, Trigger, Until, Verb,
    Window,
};
use buckler_rules::d20::{Condition, Conditions, MonsterDamage};

/// How often an attack is taken to hit, where its target is not known.
pub const USUAL_HIT: f32 = 0.6;
/// How many more rounds a fight is taken to last.
const USUAL_ROUNDS: f32 = 3.0;
/// The share of a round's damage that one point on the d20 is worth.
const ONE_POINT: f32 = 0.05 / USUAL_HIT;
/// Advantage, in points on the d20.
const ADVANTAGE: f32 = 4.0;
/// How often a modifier's `if` is taken to hold.
const USUALLY_HOLDS: f32 = 0.7;
/// The share of the damage in a fight that saves decide.
const BY_SAVES: f32 = 0.3;
/// How deep steps are followed through effects and their triggers.
const DEEPEST: u8 = 2;

/// What a creature deals and takes in a usual round.
#[derive(Debug, Clone, Copy)]
pub struct Pace {
    pub deals: f32,
    pub attacks: f32,
    pub takes: f32,
}

impl Default for Pace {
    fn default() -> Self {
        Self { deals: 1.0, attacks: 1.0, takes: 1.0 }
    }
}

/// What to expect for one creature.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Outlook {
    pub harm: f32,
    pub healing: f32,
    /// What effects gain it, or if negative cost it.
    pub effects: f32,
    /// The chance that it is brought back from the dead.
    pub revival: f32,
}

/// What one use on one target comes to.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Value {
    pub target: Outlook,
    pub user: Outlook,
}

impl Value {
    fn add(&mut self, more: Self, chance: f32) {
        for (sum, more) in [(&mut self.target, more.target), (&mut self.user, more.user)] {
            sum.harm += chance * more.harm;
            sum.healing += chance * more.healing;
            sum.effects += chance * more.effects;
            sum.revival += chance * more.revival;
        }
    }
}

pub struct Appraiser<'a, 'r> {
    pub fight: &'a Fight<'r>,
    /// Of a creature, if it had this profile.
    pub pace: &'a dyn Fn(Who, ProfileId) -> Pace,
}

/// A die that always shows the same part of its range.
struct Loaded(fn(u32) -> u32);

impl DieSource for Loaded {
    type Error = Infallible;

    fn face(&mut self, sides: u32) -> Result<u32, Infallible> {
        Ok(self.0(sides))
    }
}

impl Appraiser<'_, '_> {
    fn pace_of(&self, who: Who) -> Pace {
        (self.pace)(who, self.fight.creature(who).profile)
    }

    /// What using an ability's steps comes to, on a target that it may not affect at all.
    pub fn using(&self, steps: &[Step], frame: &Frame, target: Who) -> Value {
        let (affects, event) =
            (&self.fight.rulebook.definition(frame.origin.ability).affects, self.fight.event(frame, target));
        if self.fight.all_hold(affects, Scope::new(frame, &event)) {
            self.steps(steps, frame, target)
        } else {
            Value::default()
        }
    }

    fn steps(&self, steps: &[Step], frame: &Frame, target: Who) -> Value {
        self.steps_after(0, steps, frame, target)
    }

    /// Their `if`s may ask about the damage that they follow.
    fn steps_after(&self, damage: i32, steps: &[Step], frame: &Frame, target: Who) -> Value {
        let (mut value, event) = (Value::default(), Event { damage, ..self.fight.event(frame, target) });
        let scope = Scope::new(frame, &event);
        for step in steps.iter().filter(|step| self.fight.all_hold(&step.only_if, scope)) {
            let to = scope.who(step.to);
            let one = self.step(step, frame, to);
            let is_on_the_user = !step.reaches_a_target() && to == frame.caster;
            value.add(if is_on_the_user { Value { user: one.target, ..Value::default() } } else { one }, 1.0);
        }
        value
    }

    fn step(&self, step: &Step, frame: &Frame, target: Who) -> Value {
        let (fight, event) = (self.fight, self.fight.event(frame, target));
        let formula = |amount| fight.formula(amount, Scope::new(frame, &event));
        let (mut outlook, mut first_branch) = (Outlook::default(), 0.5);
        match &step.does {
            Does::Attack(attack) => (first_branch, outlook.harm) = self.attack(attack, frame, target),
            Does::Save(save) => {
                let caught =
                    &Area::new(fight, &step.does, frame, &[target.into()], Default::default(), &event).caught[0];
                let breakdown =
                    caught.d20.as_ref().map(|d20| fight.breakdown(d20, &caught.event, &caught.response, true));
                first_branch = breakdown.filter(|it| !it.terms.fails).map_or(1.0, |it| 1.0 - it.chance(0) as f32);
                let on_a_success = if save.full { 1.0 } else { f32::from(save.half) / 2.0 };
                let share = first_branch + (1.0 - first_branch) * on_a_success;
                outlook.harm = save.damage.as_ref().map_or(0.0, |it| share * self.taken(&formula(it), &event));
            }
            Does::Roll(roll) if roll.weakest_first => {
                let (pool, hp) = (formula(&roll.dice).mean() as f32, |who| fight.creature(who).vitals.hp);
                let is_ahead =
                    |who: &Who| fight.are_friends(*who, target) && fight.can_act(*who) && hp(*who) <= hp(target);
                let needed: i32 = fight.everyone().filter(is_ahead).map(hp).sum();
                first_branch = if hp(target) as f32 > pool { 0.0 } else { (pool / needed.max(1) as f32).min(1.0) };
            }
            Does::Damage(amount) => outlook.harm = self.taken(&formula(amount), &event),
            Does::Heal(amount) => outlook.healing = formula(amount).mean() as f32,
            Does::TempHp(amount) => outlook.effects = USUAL_HIT * formula(amount).mean() as f32,
            Does::Apply(lasting) => outlook.effects = self.effect(lasting, &Frame { bearer: target, ..*frame }, &event),
            Does::Remove(conditions) => {
                let (borne, frame) = (fight.conditions(target), Frame { bearer: target, ..*frame });
                let ended = conditions.iter().filter(|it| borne.contains(*it));
                outlook.effects = -ended.map(|it| self.condition(it, Scope::new(&frame, &event), 1.5)).sum::<f32>();
            }
            Does::Strike(word) => {
                let weapon = fight.weapon(frame.bearer, word).unwrap_or_default();
                return self.steps(&fight.rulebook.definition(weapon).then, &fight.frame(frame.bearer, weapon), target);
            }
            Does::Do(Verb::Kill) => outlook.harm = fight.creature(target).vitals.hp as f32,
            Does::Do(Verb::Revive) => outlook.revival = 1.0,
            Does::Do(Verb::Use) if frame.depth < DEEPEST => {
                let own = &fight.rulebook.definition(frame.origin.ability).then;
                return self.steps(own, &Frame { depth: frame.depth + 1, ..*frame }, target);
            }
            _ => {}
        }
        let mut value = Value { target: outlook, ..Value::default() };
        for (steps, chance) in step.branches().into_iter().zip([first_branch, 1.0 - first_branch]) {
            value.add(self.steps_after(outlook.harm as i32, steps, frame, target), chance);
        }
        value
    }

    /// The chance of a hit, and the damage to expect, with the riders that could be added for nothing.
    fn attack(&self, step: &AttackStep, frame: &Frame, target: Who) -> (f32, f32) {
        let fight = self.fight;
        let Attack { d20, event, response, .. } = Attack::new(fight, step, frame, target.into(), Default::default());
        let hits = fight.breakdown(&d20, &event, &response, true).chance(0) as f32;
        let mut damage = self.taken(&fight.hit_formula(step, frame, &event, &response, &[]), &event);
        if damage == 0.0 {
            return (hits, 0.0);
        }
        for known in &fight.profile(frame.caster).abilities {
            let own = fight.frame(frame.caster, known.ability);
            let scope = Scope::new(&own, &event);
            let is_a_rider = |it: &&Trigger| {
                it.on == Window::DamageRoll && !it.costs.contains(&Cost::Slot) && fight.all_hold(&it.only_if, scope)
            };
            let riders = fight.rulebook.definition(known.ability).triggers.iter().filter(is_a_rider);
            for modifier in riders.flat_map(|rider| &rider.modifiers) {
                if let Change::Damage(more) = &modifier.change {
                    damage += fight.formula(more, scope).mean() as f32;
                }
            }
        }
        (hits, hits * damage)
    }

    /// The usual damage after resistances. It is 0 only if even the highest roll deals none.
    fn taken(&self, formula: &Formula, event: &Event) -> f32 {
        let mitigation = self.fight.mitigation(event, &Response::default(), false);
        let with = |face| mitigation.apply(formula.roll(MonsterDamage::Player, &mut Loaded(face)));
        let (low, high) = (with(|sides| sides.div_ceil(2)), with(|sides| sides / 2 + 1));
        match f32::midpoint(low.total() as f32, high.total() as f32) {
            0.0 => (with(|sides| sides).total() as f32).min(0.25),
            usual => usual + self.halted_healing(&Event { types: high.types(), ..*event }),
        }
    }

    /// What the target heals each turn by a trait that answers damage of these types, as fire halts a troll's.
    fn halted_healing(&self, event: &Event) -> f32 {
        let halted = |known: &Known| {
            let triggers = &self.fight.rulebook.definition(known.ability).triggers;
            let frame = Frame { depth: DEEPEST, ..self.fight.frame(event.target, known.ability) };
            let goes_by_type =
                |it: &&Trigger| it.on == Window::Damaged && matches!(it.only_if[..], [Predicate::Deals(_), ..]);
            triggers
                .iter()
                .filter(goes_by_type)
                .find(|it| self.fight.all_hold(&it.only_if, Scope::new(&frame, event)))?;
            let mut steps = triggers.iter().filter(|it| it.on == Window::TurnStart).flat_map(|it| &it.then);
            let Does::Heal(amount) = &steps.next()?.does else { return None };
            Some(self.fight.number(amount, Scope::new(&frame, event)) as f32)
        };
        self.fight.profile(event.target).abilities.iter().filter_map(halted).sum()
    }

    /// What an effect gains its bearer over all the rounds that it is likely to last.
    pub fn effect(&self, lasting: &Lasting, frame: &Frame, event: &Event) -> f32 {
        let (fight, scope) = (self.fight, Scope::new(frame, event));
        let immunities = fight.condition_immunities(frame.bearer, event);
        let conditions: Conditions = lasting.conditions.iter().filter(|it| !immunities.contains(*it)).collect();
        if !lasting.conditions.is_empty() && conditions.is_empty() {
            return 0.0;
        }
        let rounds = self.rounds(lasting, frame);
        let most = |amount: &Option<_>| amount.as_ref().map_or(0.0, |it| fight.number(it, scope) as f32);
        let mut value = USUAL_HIT * (most(&lasting.raises_max_hp) - most(&lasting.lowers_max_hp));
        value += conditions.iter().map(|condition| self.condition(condition, scope, rounds)).sum::<f32>();
        value += lasting.modifiers.iter().map(|modifier| self.modifier(modifier, scope, rounds)).sum::<f32>();
        if let Some(form) = lasting.form.as_ref().filter(|_| frame.form != ProfileId::default()) {
            let (own, new) = (self.pace_of(frame.bearer), (self.pace)(frame.bearer, frame.form));
            let more_hp = if form.keeps_mind { 0.0 } else { fight.rulebook.profile(frame.form).full_hp as f32 };
            // A form with few HP does not outlast a round.
            let rounds = if form.keeps_mind || more_hp > own.takes { rounds } else { 1.0 };
            value += (new.deals - own.deals) * rounds + USUAL_HIT * more_hp;
        }
        if frame.depth < DEEPEST {
            value += lasting.triggers.iter().map(|trigger| self.trigger(trigger, scope, rounds)).sum::<f32>();
        }
        value
    }

    fn rounds(&self, lasting: &Lasting, frame: &Frame) -> f32 {
        let stated = match lasting.until {
            Some(Until::Rounds(rounds)) => Some(rounds),
            Some(Until::ShortRest | Until::LongRest | Until::Removed) => Some(u32::MAX),
            Some(Until::Damaged) | None => self.fight.rulebook.definition(frame.origin.ability).rounds,
            Some(_) => Some(1),
        };
        let likely = match lasting {
            Lasting { ends_on_damage: true, .. } | Lasting { until: Some(Until::Damaged), .. } => 1.0,
            Lasting { repeats: Some(_), .. } => 1.5,
            _ => USUAL_ROUNDS / 1.5,
        };
        let is_unbounded = lasting.repeats.is_some() || frame.held;
        stated.map_or(if is_unbounded { likely } else { 1.0 }, |rounds| likely.min(rounds as f32))
    }

    pub fn condition(&self, condition: Condition, scope: Scope, rounds: f32) -> f32 {
        let rulebook = self.fight.rulebook;
        let (rounds, lost) = match condition {
            // Its bearer stands up before attacking.
            Condition::Prone => (0.2, 0.0),
            Condition::Incapacitated => (rounds, self.pace_of(scope.frame.bearer).deals),
            _ => (rounds, 0.0),
        };
        let modifiers = &rulebook.definition(rulebook.condition(condition)).modifiers;
        let includes = |modifier: &Modifier| match modifier.change {
            Change::Includes(more) if scope.frame.depth <= DEEPEST => {
                let frame = Frame { depth: scope.frame.depth + 1, ..*scope.frame };
                more.iter().map(|other| self.condition(other, Scope { frame: &frame, ..scope }, rounds)).sum()
            }
            _ => self.modifier(modifier, scope, rounds),
        };
        modifiers.iter().map(includes).sum::<f32>() - lost * rounds
    }

    fn modifier(&self, modifier: &Modifier, scope: Scope, rounds: f32) -> f32 {
        let Pace { deals, attacks, takes } = self.pace_of(scope.frame.bearer);
        let mean = |amount| self.fight.formula(amount, scope).mean() as f32;
        // What a point on each of the rolls that it bears on gains its bearer.
        let point = |selector: &Selector| match selector {
            Selector::Attack => deals * attacks.min(1.0),
            Selector::Attacked => -takes,
            Selector::Save => takes * BY_SAVES,
            Selector::ForcedSave => -deals * BY_SAVES,
            _ => 0.0,
        };
        let point = ONE_POINT * modifier.selectors().iter().map(point).sum::<f32>();
        let each_round = match &modifier.change {
            Change::Gives(Gives::Advantage | Gives::AlwaysCritical) => ADVANTAGE * point,
            Change::Gives(Gives::Disadvantage | Gives::Failure) => -ADVANTAGE * point,
            Change::Gives(Gives::ResistanceToAll) => takes / 2.0,
            Change::Gives(Gives::ImmunityToAll) if modifier.only_if.is_empty() => takes,
            Change::Gives(Gives::NoActions | Gives::LostAction) => -deals,
            Change::Add(amount) => mean(amount) * point,
            Change::Subtract(amount) | Change::Ac(amount) => -mean(amount) * point,
            Change::Damage(amount) if modifier.selectors() == [Selector::Attacked] => -mean(amount) * USUAL_HIT,
            Change::Damage(amount) => mean(amount) * attacks * USUAL_HIT,
            Change::Resist(types) | Change::Immune(types) => takes * 0.5 * (types.len() as f32 / 4.0).powi(2).min(1.0),
            Change::Vulnerable(_) => -takes / 2.0,
            Change::Reduce(amount) => mean(amount).min(takes),
            Change::Gives(Gives::ExtraAction) => deals,
            Change::ExtraAttacks(more) => f32::from(*more) * deals / attacks.max(1.0) * attacks.min(1.0),
            _ => 0.0,
        };
        let often = if modifier.only_if.is_empty() { 1.0 } else { USUALLY_HOLDS };
        each_round * often * if modifier.once { 0.5 } else { rounds }
    }

    fn trigger(&self, trigger: &Trigger, scope: Scope, rounds: f32) -> f32 {
        let frame = Frame { depth: scope.frame.depth + 1, ..*scope.frame };
        let rounds = if trigger.costs.contains(&Cost::Effect) { 0.5 } else { rounds };
        let granted = |modifier: &Modifier| {
            let on = if modifier.selectors().is_empty() { vec![Selector::Attack] } else { modifier.on.clone() };
            self.modifier(&Modifier { on, ..modifier.clone() }, scope, rounds)
        };
        let steps = match trigger.on {
            Window::TurnStart | Window::TurnEnd => {
                let Value { target, .. } = self.steps(&trigger.then, &frame, frame.bearer);
                target.healing + target.effects - target.harm
            }
            // Its bearer can reach no one.
            Window::Targeted
                if trigger.role == Role::Source && trigger.then == [Step::from(Does::Do(Verb::Cancel))] =>
            {
                -self.pace_of(frame.bearer).deals.max(self.pace_of(frame.bearer).takes)
            }
            // What answers an attack on its bearer is taken to be a defense.
            Window::Targeted | Window::Hit | Window::BeforeDamage | Window::Damaged | Window::Dropping
                if !trigger.then.is_empty() && self.fight.are_friends(frame.caster, frame.bearer) =>
            {
                self.pace_of(frame.bearer).takes / 3.0
            }
            _ => 0.0,
        };
        steps * rounds + trigger.modifiers.iter().map(granted).sum::<f32>()
    }
}
