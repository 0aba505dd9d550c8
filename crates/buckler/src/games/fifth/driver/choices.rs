//! Answers an offer, and an attack whose target has fallen.

use buckler_fifth::engine::{ChoiceNeed, Event, Fight, Offer, Who};
use buckler_fifth::language::{Does, Verb, Window};

use super::{PASS, TableDriver};
use crate::games::fifth::{Combatant, Standing};
use crate::table::{Line, Refusal};

/// The choice that turns a failed save, as the API names it.
const RESIST: &str = "use";

/// An offer that its bearer has not ruled out.
#[derive(Clone)]
pub(super) struct Offered {
    /// Among the engine's offers.
    pub place: usize,
    pub offer: Offer,
    pub bearer: Who,
    /// What an answer names it by.
    pub id: String,
    pub always: bool,
}

impl TableDriver<'_, '_> {
    pub(super) fn offered(&self, offers: &[Offer]) -> Vec<Offered> {
        let rulebook = &self.state.rulebook;
        let mut offered: Vec<Offered> = Vec::new();
        for (place, offer) in offers.iter().copied().enumerate() {
            let (frame, on) =
                (offer.frame, rulebook.trigger(offer.frame.origin, offer.trigger).map(|trigger| trigger.on));
            let id = rulebook.id(frame.origin.ability);
            let standing = self.combatants.get(&frame.bearer).map(|who| who.standing_on(id)).unwrap_or_default();
            let earlier = offered
                .iter()
                .any(|other| other.bearer == frame.bearer && other.offer.frame.origin.ability == frame.origin.ability);
            let spends_a_slot = rulebook
                .trigger(frame.origin, offer.trigger)
                .is_some_and(|it| it.costs.contains(&buckler_fifth::language::Cost::Slot));
            let id = match on {
                _ if self.is_legendary(&offer) && !earlier => RESIST.into(),
                Some(Window::DamageRoll) if spends_a_slot => format!("{} {}", rulebook.name(frame.origin), frame.slot),
                Some(Window::DamageRoll | Window::BeforeRoll) if !earlier => rulebook.name(frame.origin).into(),
                _ if !earlier => id.into(),
                _ if spends_a_slot => format!("{id} {}", frame.slot),
                _ => format!("{id} {}", offer.trigger + 1),
            };
            let id =
                self.foe_of(&offer).map_or(id, |foe| format!("{} on {}", rulebook.id(frame.origin.ability), foe.id));
            if standing != Standing::Never {
                offered.push(Offered { place, offer, bearer: frame.bearer, id, always: standing == Standing::Always });
            }
        }
        offered
    }

    /// Whom an offer is on, if it comes once for each foe.
    pub(super) fn foe_of(&self, offer: &Offer) -> Option<&Combatant> {
        self.state.rulebook.trigger(offer.frame.origin, offer.trigger).filter(|trigger| trigger.each_foe)?;
        self.combatants.get(&offer.frame.marked).copied()
    }

    /// Whether it is the GM's, and turns a failed save into a success.
    pub(super) fn is_legendary(&self, offer: &Offer) -> bool {
        let trigger =
            self.state.rulebook.trigger(offer.frame.origin, offer.trigger).filter(|it| it.on == Window::FailedSave);
        self.seat(offer.frame.bearer).is_none()
            && trigger.is_some_and(|it| it.then.iter().any(|step| step.does == Does::Do(Verb::Succeed)))
    }

    /// The outer `None` is no answer yet, and the inner one a pass.
    pub(super) fn answer_choice(&mut self, fight: &Fight, need: &ChoiceNeed) -> Result<Option<Option<usize>>, Refusal> {
        let offers = self.offered(need.offers);
        let fired = need.response.get().map_or(0, |changes| changes.fired.len());
        let key = self
            .key(format_args!("choice {} {fired}", self.combatants.get(&need.who).map_or("", |who| who.id.as_str())));
        if offers.is_empty() || self.is_cancelled(&key) {
            return Ok(Some(None));
        }
        if let Some(always) = offers.iter().find(|offer| offer.always).filter(|_| self.cx.is_some()) {
            return Ok(Some(Some(always.place)));
        }
        let Some(answer) = self.take_answer(&key, self.seat(need.who))? else {
            self.tell_of_roll_so_far(fight, need, self.is_legendary(&offers[0].offer));
            self.list(|driver| driver.choice_prompt(fight, need, &key, &offers));
            return Ok(None);
        };
        answer.takes_only(&["choice", "dice"])?;
        let chosen = offers.get(answer.chosen(offers.iter().map(|offer| offer.id.as_str()).chain([PASS]))?);
        if chosen.is_none() && self.is_legendary(&offers[0].offer) {
            let text =
                format!("{} keeps its {}", self.name(need.who), self.state.rulebook.name(offers[0].offer.frame.origin));
            self.say(Line::plain(text).secret(), &[]);
        }
        self.offer_faces = chosen.map(|_| answer.dice);
        Ok(Some(chosen.map(|offer| offer.place)))
    }

    /// An attack on a hero who has dropped goes back to the GM.
    pub(super) fn confirm(&mut self, fight: &Fight, attack: &Event) -> Result<Option<Option<Who>>, Refusal> {
        let (source, mut target, action) = (attack.source, attack.target, self.state.rulebook.name(attack.origin));
        let goes_back = fight.creature(target).is_hero();
        if goes_back {
            let key = self.key("confirm");
            if self.is_cancelled(&key) {
                return Ok(Some(None));
            }
            let Some(answer) = self.take_answer(&key, None)? else {
                self.list(|driver| driver.confirm_prompt(attack, &key));
                return Ok(None);
            };
            answer.takes_only(&["choice", "target"])?;
            match &answer.target {
                Some(other) => target = self.state.who(other)?.number,
                None if answer.chosen(["confirm", "cancel"].into_iter())? == 0 => {}
                None => {
                    self.say_of(source, format_args!("holds back its {action}"));
                    return Ok(Some(None));
                }
            }
        }
        let (creature, name) = (fight.creature(target), self.name(target));
        if creature.is_dead() && !creature.is_nobody() {
            self.say(Line::plain(format!("{name} is dead already, so {action} is not needed")), &[source, target]);
        } else if goes_back {
            self.say(Line::plain(format!("{} attacks {name}: {action}", self.name(source))), &[source, target]);
            self.retargeted = true;
        }
        Ok(Some(Some(target).filter(|_| !creature.is_dead())))
    }
}
