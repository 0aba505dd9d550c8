//! Answers a d20: with real faces, a total, the app's roll, or something spent on it first.

use buckler_dice::DieSource;
use buckler_fifth::engine::{Breakdown, D20Need, Faces, Fight, How, Reply, Test, Who};

use super::{HAND_TO_GM, PASS, TableDriver, choices::Offered, log::Unsaid};
use crate::games::fifth::command::Answer;
use crate::games::fifth::limits::{self, BONUS};
use crate::games::fifth::work::Held;
use crate::table::{Cause, CombatantId, Hand, PromptId, Refusal};

type Answered = Result<Option<Reply<Faces>>, Refusal>;

fn d20s(breakdown: &Breakdown, hand: &mut Hand) -> Result<[u8; 2], Refusal> {
    Ok([hand.face(20)? as u8, if breakdown.edge().dice() > 1 { hand.face(20)? as u8 } else { 0 }])
}

impl<'a> TableDriver<'a, '_> {
    /// Whom a d20 is put to, and the hero whose player answers.
    pub(super) fn asked(&self, test: &Test, target: Who, breakdown: &Breakdown) -> (Who, Option<&'a CombatantId>) {
        let stand_in =
            self.work.rolled_by.as_ref().and_then(|id| self.state.combatants.get(id)).filter(|who| who.is_hero());
        match (test, stand_in) {
            _ if breakdown.is_inverted() => (breakdown.holder, self.seat(breakdown.holder)),
            (Test::Passive { .. }, _) => (target, None),
            (Test::Attack { .. }, Some(hero)) => (hero.number, Some(&hero.id)),
            _ => (breakdown.holder, self.seat(breakdown.holder)),
        }
    }

    pub(super) fn answer_d20(&mut self, fight: &Fight, need: &D20Need) -> Answered {
        let (key, queued) = (self.key(""), self.is_queued());
        let (who, seat) = self.asked(&need.d20.test, need.event.target, need.breakdown);
        let (source, target) = (fight.creature(need.event.source), fight.creature(need.event.target));
        let concerns_a_hero = match need.d20.test {
            Test::Attack { .. } => target.is_hero(),
            Test::Save { .. } => source.is_hero() && !target.hidden,
            Test::Check { .. } => false,
            Test::Passive { .. } | Test::DeathSave => true,
        };
        let mut held = self.held(&key);
        let offers = self.offered(need.offers);
        if let Some(always) = offers.iter().find(|offer| offer.always).filter(|_| !queued && self.cx.is_some()) {
            return Ok(Some(Reply::Take(always.place)));
        }
        let (own, others): (Vec<_>, Vec<_>) = offers.into_iter().partition(|offer| offer.bearer == who);
        if let Some(real) =
            self.work.faces.take_if(|_| matches!(need.d20.test, Test::Attack { .. }) && self.cx.is_some())
        {
            // Faces that no longer fit once something else has come between are asked for again.
            let is_declaring =
                self.cx.as_ref().zip(self.work.cause).is_some_and(|(cx, cause)| cx.revision() == cause.revision);
            held.early = self
                .throw(need, Some(&real))
                .map_or_else(|refusal| if is_declaring { Err(refusal) } else { Ok(None) }, |faces| Ok(Some(faces)))?;
        }
        if let Some(answer) = self.take_answer(&key, seat)?
            && let Some(taken) = self.take_d20_answer(need, &own, answer, &mut held)?
        {
            return Ok(Some(taken));
        }
        let mut choosers: Vec<_> =
            others.iter().map(|offer| offer.bearer).filter(|who| !held.passed.contains(who)).collect();
        choosers.dedup();
        let of = |chooser: Who| others.iter().filter(move |offer| offer.bearer == chooser);
        for chooser in choosers.iter().copied() {
            if let Some(taken) = self.answer_beside(chooser, &of(chooser).cloned().collect::<Vec<_>>(), &mut held)? {
                return Ok(Some(taken));
            }
        }
        let for_the_app = seat.is_none() && !concerns_a_hero;
        let faces = if queued { None } else { self.faces(&key, need, who, &mut held, for_the_app)? };
        self.hold(held.clone());
        if let Some(faces) = faces {
            self.unsaid = Some(Unsaid::Thrown(who));
            return Ok(Some(Reply::Rolled(faces)));
        }
        self.list(|driver| driver.d20_prompt(fight, need, &key, &own, &held, queued));
        for chooser in choosers.into_iter().filter(|who| !held.passed.contains(who) && held.early.is_none()) {
            self.list(|driver| driver.prompt_beside(fight, need, chooser, &of(chooser).cloned().collect::<Vec<_>>()));
        }
        Ok(None)
    }

    pub(super) fn key_beside(&self, chooser: Who) -> PromptId {
        self.key(format_args!("before {}", self.combatants.get(&chooser).map_or("", |who| who.id.as_str())))
    }

    /// Someone else's offer before a roll, which holds up no one.
    fn answer_beside(&mut self, chooser: Who, offers: &[Offered], held: &mut Held) -> Answered {
        let key = self.key_beside(chooser);
        let choice = match self.take_answer(&key, self.seat(chooser))? {
            Some(answer) => {
                answer.takes_only(&["choice"])?;
                offers.get(answer.chosen(offers.iter().map(|offer| offer.id.as_str()).chain([PASS]))?)
            }
            None if self.is_cancelled(&key) => None,
            None => return Ok(None),
        };
        held.passed.extend(choice.is_none().then_some(chooser));
        Ok(choice.map(|offer| Reply::Take(offer.place)))
    }

    /// Puts an answer's faces in `held`, or gives what it spends first.
    fn take_d20_answer(&mut self, need: &D20Need, offers: &[Offered], answer: Answer, held: &mut Held) -> Answered {
        // A sheet may lack a bonus, so an ordinary roll can be given as the total that the player worked out.
        let is_ordinary = !need.breakdown.is_inverted()
            && matches!(need.d20.test, Test::Attack { .. } | Test::Save { .. } | Test::Check { .. });
        answer.takes_only(if is_ordinary { &["dice", "choice", "total"] } else { &["dice", "choice"] })?;
        if held.early.is_some() {
            return Err(Refusal::rule("that roll is already in, and waits for the ones before it"));
        }
        if answer.choice.is_some() {
            let hand_over = need.breakdown.is_inverted().then_some(HAND_TO_GM);
            let Some(offer) = offers.get(answer.chosen(offers.iter().map(|offer| offer.id.as_str()).chain(hand_over))?)
            else {
                if answer.dice.is_some() || self.has_spent(need) {
                    return Err(Refusal::rule(
                        "a roll is handed to the GM with no dice, and before anything is spent on it",
                    ));
                }
                held.handed = true;
                self.say_of(need.breakdown.holder, "hands the roll to the GM");
                return Ok(None);
            };
            if answer.dice.is_some() || answer.total.is_some() {
                self.input.answer = Some(Answer { choice: None, ..answer });
            }
            return Ok(Some(Reply::Take(offer.place)));
        }
        held.early = Some(match answer.total {
            Some(total) => Faces {
                rolls: [0; 2],
                others: Default::default(),
                how: How::Totalled(limits::within("total", total, BONUS)?),
            },
            None => self.throw(need, answer.dice.as_deref())?,
        });
        Ok(None)
    }

    pub(super) fn has_spent(&self, need: &D20Need) -> bool {
        need.response.in_force().any(|fired| {
            let trigger = self.state.rulebook.trigger(fired.frame.origin, fired.trigger);
            fired.frame.bearer == need.breakdown.holder
                && trigger.is_some_and(|it| it.on == buckler_fifth::language::Window::BeforeRoll)
        })
    }

    /// Takes a person's faces, and checks them against the roll as it stands.
    fn throw(&mut self, need: &D20Need, real: Option<&[u32]>) -> Result<Faces, Refusal> {
        let breakdown = need.breakdown;
        let (cx, count) = (self.cx.as_mut().ok_or(Refusal::NoSuchPrompt)?, breakdown.edge().dice());
        if real.is_some_and(|faces| faces.len() < count) && count > 1 && !cx.is_replaying() {
            return Err(Refusal::invalid(format!("this roll has {}: give two d20s", breakdown.edge())));
        }
        let real_others = if real.is_some_and(|faces| faces.len() > count) { need.other_dice } else { &[] };
        cx.roll(real, |hand| {
            let rolls = d20s(breakdown, hand)?;
            let others = real_others.iter().map(|dice| dice.roll(hand)).collect::<Result<_, _>>()?;
            Ok(Faces { rolls, others, how: if real.is_some() { How::Real } else { How::App } })
        })
    }

    /// The app's dice for the need with this key. They fall the same whichever command rolls them.
    pub(super) fn app_dice(&mut self, key: &PromptId) -> Option<Hand<'_>> {
        let cx = self.cx.as_mut()?;
        let cause = self.work.cause.unwrap_or(Cause { revision: cx.revision(), index: 0 });
        Some(cx.damage_dice(cause, key))
    }

    /// The faces of a roll at the front of its queue, if it needs nothing more from anyone.
    fn faces(
        &mut self,
        key: &PromptId,
        need: &D20Need,
        who: Who,
        held: &mut Held,
        for_the_app: bool,
    ) -> Result<Option<Faces>, Refusal> {
        if self.cx.is_none() {
            return Ok(None);
        }
        let (early, breakdown) = (held.early.take(), need.breakdown);
        if early
            .as_ref()
            .is_some_and(|early| early.how.is_thrown() && early.rolls[1] == 0 && breakdown.edge().dice() > 1)
        {
            self.say_of(who, format_args!("now has {}, and rolls again", breakdown.edge()));
            return Ok(None);
        }
        let Some(mut hand) = self.app_dice(key).filter(|_| early.is_some() || for_the_app) else { return Ok(None) };
        let mut faces = match early {
            Some(early) => early,
            None => Faces { rolls: d20s(breakdown, &mut hand)?, others: Default::default(), how: How::App },
        };
        for dice in need.other_dice.iter().skip(faces.others.len()) {
            faces.others.push(dice.roll(&mut hand)?);
        }
        Ok(Some(faces))
    }
}
