//! Windows, and the triggers that they set off.
//!
//! At one window, what is certain happens first, and then each creature is asked about its offers. Both go in one order:
//! the target, the source, and then the others as they joined the table. A creature's conditions come before its
//! effects, and those before its own abilities. After each trigger the window is looked at anew.

use std::hint::cold_path;

use serde::{Deserialize, Serialize};

use super::{
    Breakdown, Cause, ChoiceNeed, D20, Driver, Engine, Event, Fight, Frame, How, Note, Offer, Poll, Response, Run,
    Scope, Side, Target, Test, Who, d20::close_window, modifiers::window_bit, steps::Aim,
};
use crate::language::{Change, Cost, Does, Modifier, Part, Role, Trigger, Verb, Window};
use crate::sparse::is_default;

/// How many triggers may set each other off in a row.
pub const DEEPEST: u8 = 8;
/// How many triggers one task may set off in all, before it next waits.
const MOST_FIRED: u32 = 2_000;
/// More than anything adds to a roll.
const ANY_AMOUNT: i32 = 10_000;

type Roll<'a> = Option<(&'a D20, &'a Breakdown)>;

/// The face that a roll would show in ordinary 5e.
fn natural(roll: Roll, response: &Response) -> Option<u8> {
    let (d20, breakdown) = roll?;
    let thrown = d20.thrown.as_ref().filter(|thrown| !matches!(thrown.how, How::Totalled(_)))?;
    let face = thrown.face(response, breakdown) as u8;
    Some(if breakdown.is_inverted() { 21 - face } else { face })
}

/// A trigger whose steps are under way.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Firing {
    pub offer: Offer,
    /// It is a spell that can still be answered.
    #[serde(default, skip_serializing_if = "is_default")]
    casting: Option<Response>,
    /// The die that it answers has changed hands.
    #[serde(default, skip_serializing_if = "is_default")]
    inverted: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    run: Run,
}

impl Firing {
    /// One that nothing can answer any more.
    pub(super) fn new(offer: Offer) -> Self {
        Self { offer, casting: None, inverted: false, run: Run::default() }
    }
}

impl<'r> Fight<'r> {
    /// Whether anyone listens at any of these windows.
    #[inline(always)]
    pub(super) fn is_heard(&self, windows: u32, event: &Event) -> bool {
        let own = |who| self.status(who).listening.own;
        self.heard & windows != 0 && (self.overheard | own(event.target) | own(event.source)) & windows != 0
    }

    /// Those who listen, in the order in which they come. A hidden bystander's answer would give it away.
    fn listeners(&self, windows: u32, event: &Event) -> impl Iterator<Item = Who> {
        let (target, source) = (event.target, event.source);
        let anyone = self.everyone().take(if self.overheard & windows == 0 { 0 } else { usize::MAX });
        let others = anyone.filter(move |&who| {
            self.status(who).listening.shared & windows != 0
                && who != target
                && who != source
                && !self.creature(who).hidden
        });
        let parties = std::iter::once(target).chain((source != target).then_some(source));
        parties.filter(move |who| self.status(*who).listening.own & windows != 0).chain(others)
    }

    /// Visits one creature's triggers that these windows set off, and that have not been yet.
    fn each_trigger(
        &self,
        who: Who,
        windows: u32,
        event: &Event,
        response: &Response,
        roll: Roll,
        mut visit: impl FnMut(Offer, &'r Trigger),
    ) {
        let fired = response.get().map_or(&[][..], |changes| &changes.fired);
        self.each_holding(who, windows, |frame, rules| {
            for (place, trigger) in rules.triggers.iter().enumerate().filter(|(_, it)| window_bit(it.on) & windows != 0)
            {
                let is_able = trigger.on == Window::Died || !self.creature(who).is_dead();
                let is_ruled_out = trigger.name.is_some() && fired.iter().any(|it| self.is_named_in(it, frame))
                    || trigger.follows.is_some_and(|first| {
                        !response
                            .in_force()
                            .any(|it| (it.frame.origin, it.frame.bearer, it.trigger) == (frame.origin, who, first))
                    })
                    || trigger.natural.is_some() && trigger.natural != natural(roll, response);
                if !is_able || is_ruled_out || !self.has_role(frame, trigger.role, event, roll) {
                    continue;
                }
                let mut visit_on = |marked, target| {
                    let depth = event.depth.saturating_add(1);
                    let offer = Offer { frame: Frame { depth, marked, ..*frame }, trigger: place as u8 };
                    if !fired.iter().any(|fired| fired.is_same_trigger(&offer))
                        && self.all_hold(&trigger.only_if, Scope { frame, event, target })
                    {
                        visit(offer, trigger);
                    }
                };
                if trigger.each_foe {
                    let friends = self.others(who, true).filter(|_| trigger.friends_too);
                    self.others(who, false).chain(friends).for_each(|other| visit_on(other, other));
                } else {
                    visit_on(frame.marked, event.target);
                }
            }
        });
    }

    /// Whether an offer is of one of the named triggers that a frame holds.
    fn is_named_in(&self, offer: &Offer, frame: &Frame) -> bool {
        (offer.frame.origin, offer.frame.bearer) == (frame.origin, frame.bearer)
            && self.rulebook.trigger(frame.origin, offer.trigger).is_some_and(|trigger| trigger.name.is_some())
    }

    /// Someone's living friends, or foes, who are not hidden.
    fn others(&self, who: Who, friends: bool) -> impl Iterator<Item = Who> {
        let is_there = |other: &Who| !self.creature(*other).is_dead() && !self.creature(*other).hidden;
        self.everyone().filter(is_there).filter(move |other| *other != who && self.are_friends(who, *other) == friends)
    }

    fn has_role(&self, frame: &Frame, role: Role, event: &Event, roll: Roll) -> bool {
        let is_foe = |other: Who| !self.creature(other).is_nobody() && !self.are_friends(frame.bearer, other);
        let holds_it_as_their_own = |(d20, breakdown): (&D20, &Breakdown)| {
            breakdown.holder == frame.bearer
                && self.counts_as(&d20.test).is_some()
                && self.rulebook.definition(frame.origin.ability).boon
        };
        match role {
            Role::Target => frame.bearer == event.target,
            Role::Source => frame.bearer == event.source,
            Role::Roller => frame.bearer == event.roller() || roll.is_some_and(holds_it_as_their_own),
            Role::AllyOfTarget => self.are_friends(frame.bearer, event.target),
            Role::FoeOfTarget => is_foe(event.target) && !self.creature(event.target).hidden,
            Role::Other => frame.bearer != event.target && !self.creature(event.target).hidden,
            Role::FoeOfSource => is_foe(event.source) && !self.creature(event.source).hidden,
        }
    }

    /// The first trigger that just happens, or that the table is only reminded of.
    fn next_certain(&self, windows: u32, event: &Event, response: &Response, roll: Roll) -> Option<Offer> {
        self.listeners(windows, event).find_map(|who| {
            let mut first = None;
            self.each_trigger(who, windows, event, response, roll, |offer, trigger| {
                let is_due = !trigger.is_offered() && (trigger.costs.is_empty() || self.can_pay_for(&offer, trigger));
                if is_due || self.creature(who).reminders.contains(&offer.frame.origin.ability) {
                    first.get_or_insert(offer);
                }
            });
            first
        })
    }

    /// Adds what one creature can pay for and could use, with an offer for each slot that makes a difference.
    fn add_offers(
        &self,
        offers: &mut Vec<Offer>,
        who: Who,
        windows: u32,
        event: &Event,
        response: &Response,
        roll: Roll,
    ) {
        self.each_trigger(who, windows, event, response, roll, |offer, trigger| {
            for slot in self.slots_for(&offer, trigger) {
                let offer = Offer { frame: Frame { slot, ..offer.frame }, ..offer };
                if trigger.is_offered()
                    && self.can_pay_for(&offer, trigger)
                    && self.could_matter(&offer, trigger, event, response, roll)
                {
                    offers.push(offer);
                }
            }
        });
    }

    /// Whether taking an offer could change anything, as far as its chooser may know.
    fn could_matter(&self, offer: &Offer, trigger: &Trigger, event: &Event, response: &Response, roll: Roll) -> bool {
        let only_softens = |does: &Does| matches!(does, Does::ReduceDamage(_) | Does::Do(Verb::HalveDamage));
        if event.nature.attack && !event.nature.deals_damage && trigger.then.iter().any(|step| only_softens(&step.does))
        {
            return false;
        }
        let (Some((d20, breakdown)), Some(shift)) =
            (roll.filter(|(d20, _)| !d20.is_open()), self.most_shift(offer, trigger, event))
        else {
            return true;
        };
        let succeeds = |shift| d20.outcome(response, breakdown, shift).roller_succeeds();
        // A monster's AC is always secret, and so is any DC if the table says so.
        let against_ac = matches!(d20.test, Test::Attack { .. }) && self.creature(event.target).side == Side::Monster;
        let knows_margin =
            !self.creature(offer.frame.bearer).has_player || self.rulebook.settings.show_dc && !against_ac;
        let (now, most) = match trigger.on {
            _ if knows_margin => (0, shift),
            Window::Rolled => (-shift.signum() * ANY_AMOUNT, shift.signum() * ANY_AMOUNT),
            _ => (0, shift.signum() * ANY_AMOUNT),
        };
        let strikes_back = |part: Part| matches!(part, Part::Trigger(it) if it.each_foe);
        succeeds(now) != succeeds(most) || Part::Trigger(trigger).has(strikes_back)
    }

    /// The furthest that a trigger can move the ordinary roll, if moving it is how it works.
    pub fn most_shift(&self, offer: &Offer, trigger: &Trigger, event: &Event) -> Option<i32> {
        if trigger.then.iter().any(|step| step.does == Does::Do(Verb::Reroll)) {
            return None;
        }
        let scope = Scope::new(&offer.frame, event);
        let armor = |modifiers: &[Modifier]| {
            let in_force =
                modifiers.iter().filter(|modifier| event.nature.attack && self.all_hold(&modifier.only_if, scope));
            in_force
                .filter_map(|it| if let Change::Ac(more) = &it.change { Some(-self.number(more, scope)) } else { None })
                .reduce(i32::saturating_add)
        };
        let own = &self.rulebook.definition(offer.frame.origin.ability).then;
        let steps = trigger
            .then
            .iter()
            .flat_map(|step| if step.does == Does::Do(Verb::Use) { own } else { std::slice::from_ref(step) });
        let steps = steps.filter_map(|step| match &step.does {
            Does::Apply(lasting) if scope.who(step.to) == event.target => armor(&lasting.modifiers),
            Does::D20AtLeast(face) => Some(i32::from(*face) - 1),
            Does::AddToRoll(amount) => Some(self.formula(amount, scope).most()),
            Does::SubtractFromRoll(amount) => Some(-self.formula(amount, scope).most()),
            _ => None,
        });
        steps.chain(armor(&trigger.modifiers)).reduce(i32::saturating_add)
    }
}

impl<'r, D: Driver> Engine<'_, 'r, D> {
    /// Opens a window as a named stage of the rules' own order.
    #[inline(always)]
    pub(super) fn stage(
        &mut self,
        name: &'static str,
        window: Window,
        event: &Event,
        response: &mut Response,
    ) -> Poll<D> {
        self.under(
            Cause::Stage(name),
            #[inline(always)]
            |engine| engine.window(window, event, response),
        )
    }

    /// Opens a window, and sees every trigger through.
    #[inline(always)]
    pub(super) fn window(&mut self, window: Window, event: &Event, response: &mut Response) -> Poll<D> {
        if response.get().is_none() && !self.fight.is_heard(window_bit(window), event) {
            return Ok(());
        }
        cold_path();
        self.hold_window(window, event, response)
    }

    #[inline(never)]
    fn hold_window(&mut self, window: Window, event: &Event, response: &mut Response) -> Poll<D> {
        self.resume_trigger(event, response)?;
        while self.next_trigger(window_bit(window), event, response, None)? {}
        close_window(response);
        Ok(())
    }

    /// Sets off one trigger at these windows, and says whether there was one.
    #[inline(never)]
    pub(super) fn next_trigger(
        &mut self,
        windows: u32,
        event: &Event,
        response: &mut Response,
        roll: Roll,
    ) -> Result<bool, D::Wait> {
        let inverted = roll.is_some_and(|(_, breakdown)| breakdown.is_inverted());
        if let Some(certain) = self.fight.next_certain(windows, event, response, roll) {
            return self.fire(certain, event, response, inverted).map(|()| true);
        }
        let mut offers = Vec::new();
        loop {
            let has_passed = |who: &Who| response.get().is_some_and(|changes| changes.passed.contains(who));
            let asked = self.fight.listeners(windows, event).filter(|who| !has_passed(who)).find(|who| {
                self.fight.add_offers(&mut offers, *who, windows, event, response, roll);
                !offers.is_empty()
            });
            let Some(who) = asked else { return Ok(false) };
            match self.driver.choose(self.fight, &ChoiceNeed { who, event, response, roll, offers: &offers })? {
                Some(place) => return self.fire(offers[place], event, response, inverted).map(|()| true),
                None => response.change().passed.push(who),
            }
            offers.clear();
        }
    }

    /// For a window whose offers go on a prompt that is open anyway: everyone's offers. `None` if something certain
    /// happened first.
    #[inline(always)]
    pub(super) fn offers_beside<const QUIET: bool>(
        &mut self,
        window: Window,
        event: &Event,
        response: &mut Response,
        roll: Roll,
    ) -> Result<Option<Vec<Offer>>, D::Wait> {
        if QUIET || !self.fight.is_heard(window_bit(window), event) {
            return Ok(Some(Vec::new()));
        }
        let (windows, mut offers) = (window_bit(window), Vec::new());
        if let Some(certain) = self.fight.next_certain(windows, event, response, roll) {
            return self.fire(certain, event, response, false).map(|()| None);
        }
        self.fight
            .listeners(windows, event)
            .for_each(|who| self.fight.add_offers(&mut offers, who, windows, event, response, roll));
        Ok(Some(offers))
    }

    pub(super) fn fire(&mut self, mut offer: Offer, event: &Event, response: &mut Response, inverted: bool) -> Poll<D> {
        let rulebook = self.fight.rulebook;
        let (Frame { origin, bearer, .. }, changes) = (offer.frame, response.change());
        let (Some(trigger), definition) =
            (rulebook.trigger(origin, offer.trigger), rulebook.definition(origin.ability))
        else {
            return Ok(());
        };
        let is_cast = origin.part == 0 && definition.spell.is_some() && trigger.follows.is_none();
        let concentrates = is_cast && definition.needs_concentration_at(offer.frame.slot);
        offer.frame.held |= concentrates;
        let is_followed =
            |it: &&Offer| (it.frame.origin, it.frame.bearer, Some(it.trigger)) == (origin, bearer, trigger.follows);
        if let Some(first) = changes.fired.iter().find(is_followed) {
            (offer.frame.slot, offer.frame.held) = (first.frame.slot, first.frame.held);
        }
        changes.fired.push(offer);
        self.fight.fired += 1;
        let is_reminder = self.fight.creature(bearer).reminders.contains(&origin.ability);
        if is_reminder || offer.frame.depth > DEEPEST || self.fight.fired > MOST_FIRED {
            changes.void.push(offer);
            self.note(if is_reminder { Note::Reminder(&offer) } else { Note::TooDeep(&offer) });
            return Ok(());
        }
        self.under(Cause::Trigger(offer), |engine| engine.note(Note::Triggered { offer: &offer, event }));
        self.pay_for(&offer, trigger);
        if concentrates {
            self.concentrate(bearer, origin.ability, offer.frame.slot, definition.rounds_at(offer.frame.slot));
        }
        self.go_on(Firing { casting: is_cast.then(Response::default), inverted, ..Firing::new(offer) }, event, response)
    }

    #[inline(always)]
    pub(super) fn resume_trigger(&mut self, event: &Event, response: &mut Response) -> Poll<D> {
        if response.get().is_some() { self.resume(event, response) } else { Ok(()) }
    }

    #[cold]
    fn resume(&mut self, event: &Event, response: &mut Response) -> Poll<D> {
        let Some(mut firing) = response.change().firing.take() else { return Ok(()) };
        let frame = &mut firing.offer.frame;
        let trigger = self.fight.rulebook.trigger(frame.origin, firing.offer.trigger);
        let needs_its_effect = trigger
            .is_some_and(|it| frame.origin.part != 0 && it.on != Window::Ended && !it.costs.contains(&Cost::Effect));
        match self.fight.effect(frame) {
            Some(effect) => frame.count = effect.frame.count,
            None if needs_its_effect && firing.run.has_done_nothing() => return Ok(()),
            None => {}
        }
        self.go_on(*firing, event, response)
    }

    pub(super) fn go_on(&mut self, mut firing: Firing, event: &Event, response: &mut Response) -> Poll<D> {
        let result =
            self.under(Cause::Trigger(firing.offer), |engine| engine.trigger_steps(&mut firing, event, response));
        if result.is_err() {
            response.change().firing = Some(Box::new(firing));
        }
        result
    }

    fn trigger_steps(&mut self, firing: &mut Firing, event: &Event, response: &mut Response) -> Poll<D> {
        let frame = &firing.offer.frame;
        if let Some(answers) = &mut firing.casting {
            let goes_ahead = self.casting(frame, answers)?;
            firing.casting = None;
            if !goes_ahead {
                response.change().void.push(firing.offer);
                return Ok(());
            }
        }
        let Some(trigger) = self.fight.rulebook.trigger(frame.origin, firing.offer.trigger) else { return Ok(()) };
        let foe = Target { who: frame.marked, place: frame.marked.0 };
        let targets = [if trigger.each_foe { foe } else { event.target.into() }];
        let aim = Aim { inverted: firing.inverted, ..Aim::at(&targets) };
        self.run_steps(&mut firing.run, &trigger.then, frame, aim, event, response)
    }

    /// Lets others answer a spell, and says whether it goes ahead.
    #[inline]
    pub(super) fn casting(&mut self, frame: &Frame, answers: &mut Response) -> Result<bool, D::Wait> {
        let event = self.fight.event(frame, frame.caster);
        self.stage("casting", Window::Casting, &event, answers)?;
        if answers.has(Verb::Refund) {
            self.fight.refund_slot(frame);
        }
        if answers.has(Verb::Cancel) {
            self.note(Note::Cancelled(&event));
            if frame.held {
                self.end_concentration(frame.caster);
            }
        }
        Ok(!answers.has(Verb::Cancel))
    }
}
