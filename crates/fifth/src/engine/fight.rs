//! Everyone in a fight, with what follows from how they stand.

use std::hint::cold_path;

use buckler_rules::d20::{Condition, Conditions, MonsterDamage};

use super::{
    AbilityId, Creature, Event, Frame, Nature, Profile, Rulebook, Task, Who,
    modifiers::{Listening, ON_ATTACKS, selector_bit, window_bit},
    rulebook::Figures,
};
use crate::language::{Change, Gives, Selector, Window};

#[derive(Clone)]
pub struct Fight<'r> {
    pub rulebook: &'r Rulebook,
    /// Facts are what the simulator takes for granted.
    pub simulated: bool,
    /// Turns have started, so that what comes once a turn comes back.
    pub in_turns: bool,
    /// Whose turn it is, if the driver says.
    pub acting: Vec<Who>,
    /// By number, from [`Who::NOBODY`].
    members: Vec<Member<'r>>,
    /// What anyone listens for on behalf of others.
    pub(super) overheard: u32,
    /// What anyone has listened for at all, so that most searches end without a look at any creature.
    pub(super) heard: u32,
    /// Whether any timer or once-a-turn use may be about.
    pub(super) is_timed: bool,
    up: [u16; 2],
    /// Work that an effect's end has set off, which belongs to no other.
    pub(super) follow_ups: Vec<Task>,
    /// How many triggers the task in hand has set off.
    pub(super) fired: u32,
}

#[derive(Clone)]
struct Member<'r> {
    creature: Creature,
    status: Status<'r>,
}

/// Worked out again whenever a creature's life, form or effects change.
#[derive(Clone, Copy)]
pub(super) struct Status<'r> {
    pub figures: &'r Figures,
    profile: &'r Profile,
    /// With those that they include.
    pub conditions: Conditions,
    pub listening: Listening,
    pub can_act: bool,
    pub can_react: bool,
    pub can_heal: bool,
    /// Nothing of its own bears on an attack, or would if the blow felled it.
    pub is_quiet: bool,
    is_up: bool,
}

impl<'r> Fight<'r> {
    /// Each number that is not given is nobody's.
    pub fn new(rulebook: &'r Rulebook, creatures: impl IntoIterator<Item = (Who, Creature)>) -> Self {
        let member = |creature: Creature| {
            let (figures, listening) = (rulebook.figures(creature.profile), Listening::default());
            let status = Status {
                figures,
                profile: &figures.profile,
                conditions: Conditions::EMPTY,
                listening,
                can_act: false,
                can_react: false,
                can_heal: false,
                is_quiet: false,
                is_up: false,
            };
            Member { creature, status }
        };
        let mut members = vec![member(Creature::nobody())];
        for (who, creature) in creatures.into_iter().filter(|(who, _)| *who != Who::NOBODY) {
            members.resize_with(members.len().max(usize::from(who.0) + 1), || member(Creature::nobody()));
            members[usize::from(who.0)] = member(creature);
        }
        let mut fight = Self {
            rulebook,
            simulated: false,
            in_turns: false,
            acting: Vec::new(),
            members,
            overheard: 0,
            heard: 0,
            is_timed: false,
            up: [0; 2],
            follow_ups: Vec::new(),
            fired: 0,
        };
        fight.everyone().for_each(|who| fight.refresh(who));
        fight
    }

    /// Makes it `other` again, of which it is a copy.
    #[inline]
    pub fn reset_to(&mut self, other: &Self) {
        for (member, was) in self.members.iter_mut().zip(&other.members) {
            member.creature.reset_to(&was.creature);
            member.status = was.status;
        }
        (self.overheard, self.heard, self.is_timed, self.up) = (other.overheard, other.heard, other.is_timed, other.up);
        self.follow_ups.clear();
    }

    /// Every number but nobody's.
    #[inline]
    pub fn everyone(&self) -> impl Iterator<Item = Who> + Clone + use<> {
        (1..self.members.len()).map(|place| Who(place as u16))
    }

    #[inline(always)]
    fn place(&self, who: Who) -> usize {
        if usize::from(who.0) < self.members.len() {
            return who.0.into();
        }
        cold_path();
        0
    }

    #[inline(always)]
    fn member(&self, who: Who) -> &Member<'r> {
        self.members.get(usize::from(who.0)).unwrap_or_else(|| self.nobody())
    }

    #[cold]
    fn nobody(&self) -> &Member<'r> {
        &self.members[0]
    }

    #[inline]
    pub fn creature(&self, who: Who) -> &Creature {
        &self.member(who).creature
    }

    /// For a change that bears on no status.
    #[inline]
    pub(super) fn creature_mut(&mut self, who: Who) -> &mut Creature {
        let place = self.place(who);
        &mut self.members[place].creature
    }

    /// Changes a creature in any way.
    pub fn change<T>(&mut self, who: Who, change: impl FnOnce(&mut Creature) -> T) -> T {
        let result = change(self.creature_mut(who));
        self.refresh(who);
        result
    }

    #[inline]
    pub(super) fn status(&self, who: Who) -> &Status<'r> {
        &self.member(who).status
    }

    #[inline]
    pub fn profile(&self, who: Who) -> &'r Profile {
        self.status(who).profile
    }

    pub(super) fn refresh(&mut self, who: Who) {
        let (rulebook, place) = (self.rulebook, self.place(who));
        let Member { creature, status } = &mut self.members[place];
        let (shared, is_up, alive) = (status.listening.shared, creature.vitals.is_up(), !creature.is_dead());
        let up = &mut self.up[creature.side.team()];
        *up = *up + u16::from(is_up) - u16::from(status.is_up);
        self.is_timed |= !creature.effects.is_empty() || creature.concentration.is_some() || !creature.used.is_empty();
        (status.figures, status.conditions) = (rulebook.figures(creature.profile), creature.conditions());
        status.profile = &status.figures.profile;
        (status.can_act, status.can_react, status.can_heal, status.is_up) = (alive, alive, alive, is_up);
        if !creature.effects.is_empty() {
            self.suspend_conditions(who);
        }
        while self.take_in_modifiers(who) {}
        let Member { creature, status } = &mut self.members[place];
        let listening = status.listening;
        let once_fallen = rulebook.listening_in(Condition::Unconscious).own & !(window_bit(Window::Damaged) - 1);
        status.is_quiet = is_up
            && (listening.own | once_fallen) & ON_ATTACKS == 0
            && creature.concentration.is_none()
            && creature.own_form.is_none();
        self.heard |= listening.own;
        if listening.shared != shared {
            self.overheard = self.members.iter().fold(0, |all, member| all | member.status.listening.shared);
        }
    }

    /// Says whether that gave it more conditions, which have modifiers of their own.
    fn take_in_modifiers(&mut self, who: Who) -> bool {
        let place = self.place(who);
        self.members[place].status.listening = self.listening_of(who);
        let Status { mut conditions, mut can_act, mut can_react, mut can_heal, listening, .. } =
            self.members[place].status;
        if conditions.is_empty() && listening.own & selector_bit(Selector::Always) == 0 {
            return false;
        }
        self.each_own_modifier(who, Selector::Always, &Event::of(who), |_, modifier| match &modifier.change {
            Change::Includes(more) => conditions = conditions.union(*more),
            Change::Gives(Gives::NoActions) => can_act = false,
            Change::Gives(Gives::NoReactions) => can_react = false,
            Change::Gives(Gives::NoHealing) => can_heal = false,
            _ => {}
        });
        let (status, has_its_wits) = (&mut self.members[place].status, !conditions.contains(Condition::Incapacitated));
        (status.can_act, status.can_react, status.can_heal) =
            (can_act && has_its_wits, can_react && has_its_wits, can_heal);
        std::mem::replace(&mut status.conditions, conditions) != conditions
    }

    /// Takes out of a creature's status the conditions that it has become immune to.
    fn suspend_conditions(&mut self, who: Who) {
        let place = self.place(who);
        self.members[place].status.listening = self.listening_of(who);
        let mut left = self.members[place].status.conditions;
        self.each_own_modifier(who, Selector::Always, &Event::of(who), |_, modifier| {
            if let Change::CannotBe(suspended) = modifier.change {
                left = suspended.iter().fold(left, Conditions::without);
            }
        });
        self.members[place].status.conditions = left;
    }

    /// How many of a [team](super::Side::team) are up.
    #[inline]
    pub fn up(&self, team: usize) -> u16 {
        self.up[team]
    }

    /// Its conditions, with those that they include.
    #[inline]
    pub fn conditions(&self, who: Who) -> Conditions {
        self.status(who).conditions
    }

    #[inline]
    pub fn can_act(&self, who: Who) -> bool {
        self.status(who).can_act
    }

    /// Dead or incapacitated.
    pub fn is_incapacitated(&self, who: Who) -> bool {
        self.creature(who).is_dead() || self.conditions(who).contains(Condition::Incapacitated)
    }

    #[inline]
    pub fn has_reaction(&self, who: Who) -> bool {
        self.status(who).can_react && !self.creature(who).reaction_used
    }

    #[inline]
    pub fn are_friends(&self, one: Who, other: Who) -> bool {
        let (one, other) = (self.creature(one), self.creature(other));
        one.side.team() == other.side.team() && !one.is_nobody() && !other.is_nobody()
    }

    pub fn sees(&self, who: Who, other: Who) -> bool {
        let is_unseen = self.conditions(other).contains(Condition::Invisible)
            && !self.is_given(other, Gives::Revealed)
            && self.given(who, Gives::SeesInvisible, &Event { source: who, ..Event::of(other) }).is_none();
        let is_there = !self.creature(other).hidden && !self.creature(other).is_nobody();
        is_there && !is_unseen && !self.conditions(who).contains(Condition::Blinded)
    }

    /// Whether an ability's fact holds of a creature.
    pub fn fact(&self, who: Who, ability: AbilityId) -> bool {
        let said = self.creature(who).facts.iter().find(|(about, _)| *about == ability).map(|(_, holds)| *holds);
        let fact = self.rulebook.definition(ability).fact.as_ref();
        said.or(fact.map(|fact| fact.simulated.filter(|_| self.simulated).unwrap_or(fact.usually))).unwrap_or(false)
    }

    /// How someone's damage is come by. A player always rolls their own.
    #[inline]
    pub fn damage_method(&self, who: Who) -> MonsterDamage {
        if self.creature(who).has_player { MonsterDamage::Player } else { self.rulebook.settings.monster_damage }
    }

    /// The slot of an ability that someone is keeping up, by concentration or as an effect on themselves.
    pub fn sustains(&self, who: Who, ability: AbilityId) -> Option<u8> {
        let creature = self.creature(who);
        let held = creature.concentration.filter(|held| held.ability == ability).map(|held| held.slot);
        let mut own = creature.effects.iter().map(|effect| &effect.frame);
        held.or(own.find(|frame| frame.origin.ability == ability && frame.caster == who).map(|frame| frame.slot))
    }

    /// One of a creature's abilities, in its own hands.
    #[inline]
    pub fn frame(&self, who: Who, ability: AbilityId) -> Frame {
        Frame { origin: ability.into(), bearer: who, caster: who, level: self.profile(who).level, ..Frame::default() }
    }

    /// What an ability's user does to a target with it.
    #[inline(always)]
    pub fn event(&self, frame: &Frame, target: Who) -> Event {
        let (spell, material) = self.rulebook.nature(frame.origin.ability);
        let nature = Nature { spell, material, ..Nature::default() };
        Event {
            source: frame.caster,
            target,
            origin: frame.origin,
            slot: frame.slot,
            nature,
            depth: frame.depth,
            ..Event::default()
        }
    }

    /// Takes the work that has been set off and belongs to no task.
    pub fn take_follow_ups(&mut self) -> Vec<Task> {
        std::mem::take(&mut self.follow_ups)
    }
}
