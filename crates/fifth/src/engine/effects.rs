//! Laying effects on, and lifting them.

use buckler_rules::d20::{Condition, Conditions};

use super::{
    AbilityId, Concentration, Creature, Driver, Effect, Engine, Event, Fight, Frame, Note, Offer, Origin, OwnForm,
    ProfileId, Rulebook, Scope, Task, Timer, Who,
    triggers::{DEEPEST, Firing},
    wound::MOST_HP,
};
use crate::language::{Does, Form, Gives, Lasting, Until, Verb, Window, same_name};

/// The most effects on one creature. Past it, the oldest ends.
const MOST_EFFECTS: usize = 200;

impl Frame {
    /// Whether both are of the same effect, from the same source.
    fn is_same_effect(&self, other: &Self) -> bool {
        (self.origin, self.caster) == (other.origin, other.caster)
    }
}

impl Fight<'_> {
    /// The effect that a frame is of, as it now stands.
    pub fn effect(&self, frame: &Frame) -> Option<&Effect> {
        self.creature(frame.bearer).effects.iter().find(|effect| effect.frame.is_same_effect(frame))
    }

    /// Whether anyone bears an effect that this creature's concentration holds.
    pub fn is_borne(&self, who: Who) -> bool {
        let is_theirs = |effect: &Effect| effect.frame.held && effect.frame.caster == who;
        self.everyone().any(|other| self.creature(other).effects.iter().any(is_theirs))
    }

    /// The effect by which someone keeps an ability of their own going.
    pub fn own_effect(&self, who: Who, ability: AbilityId) -> Option<&Effect> {
        self.creature(who).effects.iter().find(|it| it.frame.origin.ability == ability && it.frame.caster == who)
    }

    pub fn concentrates_on(&self, who: Who, ability: AbilityId) -> bool {
        self.creature(who).concentration.is_some_and(|held| held.ability == ability)
    }
}

impl<D: Driver> Engine<'_, '_, D> {
    /// Lays the effect that is the frame's origin on its bearer, for as long as the ability says.
    pub fn apply(&mut self, frame: &Frame, event: &Event) {
        let rulebook = self.fight.rulebook;
        let Some(lasting) = rulebook.lasting(frame.origin) else { return };
        let own =
            lasting.lasts.as_ref().map(|rounds| self.fight.number(rounds, Scope::new(frame, event)).max(1) as u32);
        let rounds = own.or(rulebook.definition(frame.origin.ability).rounds_at(frame.slot));
        self.apply_until(frame, event, Timer::until(lasting.until, rounds, frame.caster, frame.bearer));
    }

    pub fn apply_until(&mut self, frame: &Frame, event: &Event, timer: Option<Timer>) {
        let (who, Some(lasting)) = (frame.bearer, self.fight.rulebook.lasting(frame.origin)) else { return };
        let stays = lasting.outlasts_concentration || lasting.until == Some(Until::Removed);
        let frame = &Frame { held: frame.held && !stays, ..*frame };
        let has_lapsed = frame.held && !self.fight.concentrates_on(frame.caster, frame.origin.ability);
        if has_lapsed || self.fight.creature(who).is_dead() {
            return;
        }
        let immunities = self.fight.condition_immunities(who, event);
        let immune: Conditions =
            lasting.conditions.iter().filter(|condition| immunities.contains(*condition)).collect();
        let conditions: Conditions =
            lasting.conditions.iter().filter(|condition| !immune.contains(*condition)).collect();
        if !immune.is_empty() {
            self.note(Note::Immune { who, conditions: immune });
            // Whatever else a poison does, it does only to the poisoned.
            if conditions.is_empty() || immune.contains(Condition::Poisoned) {
                return;
            }
        }
        let number =
            |amount: &Option<_>| amount.as_ref().map(|amount| self.fight.number(amount, Scope::new(frame, event)));
        let change = number(&lasting.raises_max_hp).unwrap_or(0) - number(&lasting.lowers_max_hp).unwrap_or(0);
        if change < 0 && self.fight.is_given(who, Gives::NoDrain) {
            return;
        }
        let marked = if lasting.marks && event.target != who { event.target } else { Who::NOBODY };
        let frame = Frame { count: number(&lasting.count).unwrap_or(frame.count), marked, ..*frame };
        let frame = if lasting.lowers.is_some() { self.with_earlier_drains(frame) } else { frame };
        let mut effect = Effect { frame, conditions, timer, ..Effect::default() };
        if lasting.form.is_some() {
            self.end_form(who);
        }
        let is_drained = self.change_max_hp(&mut effect, lasting, change);
        let renewed = self.fight.creature_mut(who).effects.iter_mut().find(|old| old.frame.is_same_effect(&frame));
        if let Some(old) = renewed.filter(|old| old.conditions == conditions && old.frame == frame) {
            return old.timer = timer;
        }
        self.fight.change(who, |creature| creature.effects.retain(|old| !old.frame.is_same_effect(&frame)));
        if let Some(form) = lasting.form.as_ref().filter(|_| frame.form != ProfileId::default()) {
            self.take_form(who, frame.form, form);
        }
        self.lay(effect);
        if is_drained || lasting.lowers.as_ref().is_some_and(|drain| self.fight.score(who, drain.score) == 0) {
            self.kill(who);
        }
    }

    /// Adds an effect as it is, whatever its bearer is immune to.
    pub fn lay(&mut self, effect: Effect) {
        let who = effect.frame.bearer;
        if let Some(oldest) = self
            .fight
            .creature(who)
            .effects
            .first()
            .copied()
            .filter(|_| self.fight.creature(who).effects.len() >= MOST_EFFECTS)
        {
            self.lift(who, true, |old| *old == oldest);
        }
        self.fight.change(who, |creature| creature.effects.push(effect));
        self.note(Note::Laid { who, effect: &effect });
        if self.fight.is_incapacitated(who) {
            self.let_go(who);
        }
    }

    /// Takes the same drain's earlier effects off its bearer, and into its count.
    fn with_earlier_drains(&mut self, frame: Frame) -> Frame {
        let effects = &mut self.fight.creature_mut(frame.bearer).effects;
        let earlier = effects.extract_if(.., |old| old.frame.origin == frame.origin).map(|old| old.frame.count);
        Frame { count: earlier.fold(frame.count.max(0), i32::saturating_add).min(MOST_HP), ..frame }
    }

    /// Moves the maximum, and says whether nothing is left of it. A drain adds to earlier ones, and a boon replaces them.
    fn change_max_hp(&mut self, effect: &mut Effect, lasting: &Lasting, change: i32) -> bool {
        if lasting.raises_max_hp.is_none() && lasting.lowers_max_hp.is_none() {
            return false;
        }
        let creature = self.fight.creature_mut(effect.frame.bearer);
        let earlier = creature
            .effects
            .extract_if(.., |old| old.frame.origin == effect.frame.origin)
            .map(|old| old.max_hp_change)
            .sum::<i32>();
        let (vitals, change) = (creature.own_vitals(), if change > 0 { (change - earlier).max(0) } else { change });
        let was = vitals.max_hp;
        vitals.set_max_hp((was + change).min(MOST_HP));
        vitals.heal(change);
        effect.max_hp_change = earlier + vitals.max_hp - was;
        was + change <= 0
    }

    fn take_form(&mut self, who: Who, profile: ProfileId, form: &Form) {
        let rulebook = self.fight.rulebook;
        let hp = rulebook.profile(profile).full_hp.max(1);
        self.fight.change(who, |creature| {
            let own = OwnForm {
                profile: creature.profile,
                vitals: (!form.temp_hp && !form.keeps_mind).then_some(creature.vitals),
                keeps_mind: form.keeps_mind,
                spent: std::mem::take(&mut creature.spent),
            };
            (creature.profile, creature.own_form) = (profile, Some(Box::new(own.clone())));
            if form.keeps_mind || form.keeps_features {
                carry_pools(rulebook, own.profile, &own.spent, creature);
            }
            if form.keeps_mind {
                return;
            }
            if form.temp_hp {
                creature.vitals.temp_hp = hp;
            } else {
                creature.vitals.set_max_hp(hp);
                creature.vitals.set_hp(hp);
                creature.vitals.temp_hp = 0;
            }
        });
    }

    pub fn end_form(&mut self, who: Who) {
        let rulebook = self.fight.rulebook;
        self.lift(who, true, |effect| {
            rulebook.lasting(effect.frame.origin).is_some_and(|lasting| lasting.form.is_some())
        });
    }

    /// Ends the effects on a creature that `ends` picks, and says whether there were any. The log is told if `tell` is set.
    #[inline]
    pub fn lift(&mut self, who: Who, tell: bool, ends: impl Fn(&Effect) -> bool) -> bool {
        let mut any = false;
        while let Some(place) = self.fight.creature(who).effects.iter().position(&ends) {
            self.lift_one(who, place, tell);
            any = true;
        }
        any
    }

    fn lift_one(&mut self, who: Who, place: usize, tell: bool) {
        let rulebook = self.fight.rulebook;
        let effect = self.fight.change(who, |creature| {
            let effect = creature.effects.remove(place);
            let lasting = rulebook.lasting(effect.frame.origin);
            if lasting.is_some_and(|it| it.ends_temp_hp) && creature.temp_hp_from == Some(effect.frame.origin.ability) {
                creature.vitals.temp_hp = 0;
            }
            let given = lasting.and_then(|lasting| lasting.form.as_ref());
            if let Some(own) = creature.own_form.take_if(|_| given.is_some()) {
                creature.vitals.temp_hp = 0;
                let form = std::mem::replace(&mut creature.profile, own.profile);
                let spent_in_form = std::mem::replace(&mut creature.spent, own.spent);
                if own.keeps_mind || given.is_some_and(|form| form.keeps_features) {
                    carry_pools(rulebook, form, &spent_in_form, creature);
                }
                creature.vitals = own.vitals.filter(|_| !creature.is_dead()).unwrap_or(creature.vitals);
            }
            let vitals = creature.own_vitals();
            vitals.set_max_hp((vitals.max_hp - effect.max_hp_change).min(MOST_HP));
            effect
        });
        if tell {
            self.note(Note::Ended { who, effect: &effect });
        }
        self.follow_up(&Frame { held: false, ..effect.frame }, Window::Ended);
        if effect.frame.held {
            self.let_lapse(effect.frame.caster);
        }
    }

    /// Settles a save that an effect repeats.
    pub(super) fn repeated(&mut self, frame: &Frame, succeeded: bool) {
        let takes_three = self.fight.rulebook.lasting(frame.origin).is_some_and(Lasting::takes_three_saves);
        let effects = &mut self.fight.creature_mut(frame.bearer).effects;
        let Some(effect) = effects.iter_mut().find(|effect| effect.frame.is_same_effect(frame)) else { return };
        if takes_three {
            let tally = if succeeded { &mut effect.successes } else { &mut effect.failures };
            *tally = tally.saturating_add(1);
        }
        let effect = *effect;
        if effect.has_set_in() {
            self.follow_up(&effect.frame, Window::ThirdFailure);
        } else if succeeded && (!takes_three || effect.successes >= 3) {
            self.lift(frame.bearer, takes_three, |it| it.frame.is_same_effect(frame));
        }
    }

    /// Sets going what an effect or an ability does at a window that no other work waits for.
    pub(super) fn follow_up(&mut self, of: &Frame, window: Window) {
        let frame = Frame { depth: of.depth.saturating_add(1), ..*of };
        let event = Event { source: frame.caster, depth: frame.depth, ..Event::of(frame.bearer) };
        let triggers = self.fight.rulebook.rules_of(frame.origin).triggers.iter().enumerate();
        for (place, trigger) in triggers.filter(|(_, trigger)| trigger.on == window) {
            let offer = Offer { frame, trigger: place as u8 };
            if frame.depth > DEEPEST {
                self.note(Note::TooDeep(&offer));
            } else if !self.fight.creature(frame.bearer).is_dead()
                && self.fight.all_hold(&trigger.only_if, Scope::new(&frame, &event))
            {
                match &trigger.then[..] {
                    // Any later, and it would end a new use of the same ability too.
                    [only] if *only == Does::Do(Verb::Dismiss).into() => self.dismiss(&frame),
                    _ => self.fight.follow_ups.push(Task::following(Firing::new(offer), event)),
                }
            }
        }
    }

    pub fn lift_from_all(&mut self, ends: impl Fn(&Effect) -> bool) {
        for who in self.fight.everyone() {
            self.lift(who, true, &ends);
        }
    }

    /// Ends an effect, or a condition, that helps with one roll only.
    pub(super) fn use_up(&mut self, who: Who, origin: Origin) {
        let condition = self.fight.rulebook.as_condition(origin.ability);
        self.lift(who, false, |effect| {
            effect.frame.origin == origin || condition.is_some_and(|it| effect.conditions.contains(it))
        });
    }

    pub(super) fn end(&mut self, frame: &Frame) {
        self.lift(frame.bearer, true, |effect| effect.frame.is_same_effect(frame));
    }

    /// Ends all that one user has of an ability.
    pub(super) fn dismiss(&mut self, &Frame { origin: Origin { ability, .. }, caster, .. }: &Frame) {
        let rulebook = self.fight.rulebook;
        self.lift_from_all(|Effect { frame, .. }| {
            let outlasts_it = rulebook.lasting(frame.origin).is_some_and(|it| it.until == Some(Until::Removed));
            frame.origin.ability == ability && frame.caster == caster && !outlasts_it
        });
        if self.fight.concentrates_on(caster, ability) {
            self.end_concentration(caster);
        }
    }

    pub(super) fn lift_named(&mut self, who: Who, names: &[String]) {
        let rulebook = self.fight.rulebook;
        self.lift(who, true, |effect| names.iter().any(|name| same_name(name, rulebook.name(effect.frame.origin))));
    }

    /// In an ability's own steps, the count is that of the effect which keeps it going.
    pub(super) fn count(&mut self, frame: &Frame, change: i32) {
        let own = self.fight.own_effect(frame.caster, frame.origin.ability).filter(|_| frame.origin.part == 0);
        let frame = &own.map_or(*frame, |effect| effect.frame);
        let effects = &mut self.fight.creature_mut(frame.bearer).effects;
        let Some(effect) = effects.iter_mut().find(|effect| effect.frame.is_same_effect(frame)) else { return };
        effect.frame.count = (effect.frame.count + change).min(MOST_HP);
        match *effect {
            effect if effect.frame.count > 0 => self.note(Note::Counted { who: frame.bearer, effect: &effect }),
            _ => self.end(frame),
        }
    }

    pub(super) fn set_count(&mut self, frame: &Frame, count: i32) {
        let effects = self.fight.creature_mut(frame.bearer).effects.iter_mut();
        effects.filter(|effect| effect.frame.is_same_effect(frame)).for_each(|effect| effect.frame.count = count);
    }

    /// Takes conditions out of whatever imposes them. An effect with none left ends.
    pub fn remove_conditions(&mut self, who: Who, conditions: Conditions) {
        let had = self.fight.creature(who).conditions();
        self.lift(who, false, |effect| {
            !effect.conditions.is_empty() && effect.conditions.union(conditions) == conditions
        });
        let without = |own: Conditions| conditions.iter().fold(own, Conditions::without);
        self.fight.change(who, |creature| {
            creature.effects.iter_mut().for_each(|effect| effect.conditions = without(effect.conditions))
        });
        if conditions.contains(Condition::Concentrating) {
            self.end_concentration(who);
        }
        let has = self.fight.creature(who).conditions();
        let removed: Conditions = conditions.iter().filter(|it| had.contains(*it) && !has.contains(*it)).collect();
        if !removed.is_empty() {
            self.note(Note::Removed { who, conditions: removed });
        }
    }

    /// Someone who can no longer act loses their spell and anyone they grapple, and with their senses their rage.
    #[inline]
    pub fn let_go(&mut self, who: Who) {
        if !self.fight.is_timed {
            return;
        }
        self.end_concentration(who);
        let rulebook = self.fight.rulebook;
        if self.fight.conditions(who).contains(Condition::Unconscious) {
            self.lift(who, false, |effect| {
                rulebook.lasting(effect.frame.origin).is_some_and(|lasting| lasting.while_conscious)
            });
        }
        let from_them =
            |effect: &Effect, condition| effect.frame.caster == who && effect.conditions.contains(condition);
        let is_dead = self.fight.creature(who).is_dead();
        let needs_them = |lasting: &Lasting| lasting.while_user_acts || lasting.while_user_lives && is_dead;
        for held in self.fight.everyone() {
            self.lift(held, true, |Effect { frame, .. }| {
                frame.caster == who && rulebook.lasting(frame.origin).is_some_and(&needs_them)
            });
            // The restraint that came with a grapple goes with it.
            if self.lift(held, true, |effect| from_them(effect, Condition::Grappled)) {
                self.lift(held, true, |effect| from_them(effect, Condition::Restrained));
            }
        }
    }

    pub fn concentrate(&mut self, who: Who, ability: AbilityId, slot: u8, rounds: Option<u32>) {
        self.end_concentration(who);
        let timer = rounds.map(|rounds| Timer::rounds(who, rounds));
        let is_able = !self.fight.is_incapacitated(who);
        self.fight.change(who, |creature| {
            creature.concentration =
                is_able.then_some(Concentration { ability, slot, timer, ..Concentration::default() })
        });
    }

    pub fn end_concentration(&mut self, who: Who) {
        if self.fight.creature(who).concentration.is_some() {
            self.fight.change(who, |creature| creature.concentration = None);
            self.lift_from_all(|effect| effect.frame.held && effect.frame.caster == who);
        }
    }

    /// From now on, someone's concentration lasts only while anyone bears its spell.
    pub fn hold_while_borne(&mut self, who: Who) {
        self.fight.creature_mut(who).concentration.iter_mut().for_each(|held| held.lapses = true);
        self.let_lapse(who);
    }

    fn let_lapse(&mut self, who: Who) {
        if self.fight.creature(who).concentration.is_some_and(|held| held.lapses) && !self.fight.is_borne(who) {
            self.end_concentration(who);
        }
    }
}

/// What was spent in another form stays spent, of each pool that both have.
fn carry_pools(rulebook: &Rulebook, from: ProfileId, spent: &[u8], creature: &mut Creature) {
    for (place, pool) in rulebook.profile(creature.profile).pools.iter().enumerate() {
        if let Some(other) = rulebook.profile(from).pool(&pool.name) {
            creature.set_spent(place, spent.get(other).copied().unwrap_or(0));
        }
    }
}
