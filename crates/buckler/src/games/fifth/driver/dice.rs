//! Answers any dice but a d20's: damage, healing, and an ability's own.

use buckler_dice::{Expr, RealDice};
use buckler_fifth::engine::{DiceFor, DiceNeed, Fight, Reply, Who};
use buckler_rules::d20::{Damage, DamageType, MonsterDamage};

use super::{Sum, TableDriver, choices::Offered};
use crate::games::fifth::command::Answer;
use crate::games::fifth::limits::{self, HP_LEFT, MOST_IN_A_LIST};
use crate::table::{Line, PromptId, Refusal};

type Answered = Result<Option<Reply<Damage>>, Refusal>;

impl TableDriver<'_, '_> {
    pub(super) fn answer_dice(&mut self, fight: &Fight, need: &DiceNeed) -> Answered {
        let key = self.key("dice");
        match need.purpose {
            DiceFor::Offer | DiceFor::Reroll { .. } | DiceFor::Recharge => return self.roll_at_once(&key, need),
            DiceFor::Own => return self.own_dice(fight, &key, need),
            _ => {}
        }
        let (method, offers) = (fight.damage_method(need.by), self.offered(need.offers));
        if let Some(always) = offers.iter().find(|offer| offer.always).filter(|_| self.cx.is_some()) {
            return Ok(Some(Reply::Take(always.place)));
        }
        let mut dice = need.formula.expr(method);
        let heals = matches!(need.purpose, DiceFor::Healing);
        if let Some(extra) = heals.then(|| self.held(&key).extra).flatten() {
            dice = dice.plus(&extra);
        }
        let (targets, early) = match need.purpose {
            DiceFor::Area { targets, early } => (targets.iter().map(|caught| caught.event.target).collect(), early),
            _ => (vec![need.event.target], false),
        };
        let player = std::iter::once(need.by).chain(targets).find(|who| self.seat(*who).is_some());
        let player = player.filter(|_| {
            method == MonsterDamage::Player && (dice.has_dice() || self.seat(need.by).is_some() && !offers.is_empty())
        });
        let Some(roller) = player.or((!offers.is_empty()).then_some(need.by)) else {
            return if early { Ok(None) } else { self.roll_for_the_app(&key, &dice, need) };
        };
        // A fix that adds a target puts off the damage prompt, but the damage that was rolled stands.
        if early && !self.cx.as_ref().is_some_and(|cx| cx.is_replaying()) {
            return Ok(None);
        }
        if self.is_cancelled(&key) {
            return Ok(Some(Reply::Cancelled));
        }
        match self.take_answer(&key, self.seat(roller))? {
            Some(answer @ Answer { extra: Some(_), .. }) if heals => {
                self.add_to_healing(&key, need.by, &dice, answer).map(|()| None)
            }
            Some(answer) => self.take_dice_answer(need, &dice, &offers, answer).map(Some),
            None if early => Ok(None),
            None => {
                self.list(|driver| driver.dice_prompt(fight, need, &key, roller, &dice, &offers));
                Ok(None)
            }
        }
    }

    fn add_to_healing(&mut self, key: &PromptId, by: Who, dice: &Expr, mut answer: Answer) -> Result<(), Refusal> {
        let (mut held, extra) = (self.held(key), answer.extra.take().unwrap_or_default());
        limits::storable(&dice.plus(&extra))?;
        self.say_of(by, format_args!("adds {extra}"));
        held.extra = Some(held.extra.map_or(extra.clone(), |earlier| earlier.plus(&extra)));
        self.hold(held);
        self.input.answer = Some(answer).filter(|rest| rest.dice.is_some() || rest.total.is_some());
        Ok(())
    }

    fn take_dice_answer(
        &mut self,
        need: &DiceNeed,
        dice: &Expr,
        offers: &[Offered],
        answer: Answer,
    ) -> Result<Reply<Damage>, Refusal> {
        let DiceFor::Hit { extras, .. } = need.purpose else {
            answer.takes_only(&["dice", "total"])?;
            // So many features add to healing that a total above its dice is taken on trust.
            let (damage, sum) = self.roll_answer(dice, &answer, matches!(need.purpose, DiceFor::Healing))?;
            let what = if matches!(need.purpose, DiceFor::Critical) { "critical adds" } else { "dice come to" };
            let line =
                Line::plain(format!("{}'s {what} {}", self.state.rulebook.name(need.event.origin), damage.total()));
            let about: Vec<_> = self.seat(need.by).map(|_| need.by).into_iter().collect();
            self.say(sum.under(line), &about);
            return Ok(Reply::Rolled(damage));
        };
        answer.takes_only(&["dice", "total", "choice", "extra"])?;
        let (reply, rest) = match (&answer.choice, &answer.extra) {
            (Some(_), _) => {
                let offer = &offers[answer.chosen(offers.iter().map(|offer| offer.id.as_str()))?];
                self.must_run(offer.bearer)?;
                (Reply::Take(offer.place), Answer { choice: None, ..answer })
            }
            (None, Some(extra)) => {
                self.must_run(need.by)?;
                limits::at_most("riders", extras.len() + 1, MOST_IN_A_LIST)?;
                limits::storable(&dice.plus(extra))?;
                self.say_of(need.by, format_args!("adds {extra}"));
                (Reply::Extra(extra.clone().into()), Answer { extra: None, ..answer })
            }
            (None, None) => {
                let (damage, sum) = self.roll_answer(dice, &answer, false)?;
                self.input.sum = sum;
                return Ok(Reply::Rolled(damage));
            }
        };
        self.input.answer =
            Some(rest).filter(|rest| rest.dice.is_some() || rest.total.is_some() || rest.extra.is_some());
        Ok(reply)
    }

    /// A player's dice, their total, or the app's roll at their asking.
    fn roll_answer(&mut self, dice: &Expr, answer: &Answer, may_exceed: bool) -> Result<(Damage, Sum), Refusal> {
        let cx = self.cx.as_mut().ok_or(Refusal::NoSuchPrompt)?;
        let Some(total) = answer.total else {
            let (damage, roll) = cx.roll(answer.dice.as_deref(), |hand| Ok(Damage::roll(dice, hand)?))?;
            return Ok((damage, Sum::plain(&roll.to_string())));
        };
        let total = cx.total(dice, None, limits::within("total", total, HP_LEFT)?.into())?.max(0);
        let (least, most) = dice.bounds();
        if total < least || most.is_some_and(|most| total > most.max(0) && !may_exceed) {
            let most = most.map_or("more".into(), |most| most.to_string());
            cx.breaks_rule(format!("{dice} comes to between {least} and {most}, not {total}"))?;
        }
        Ok((Damage::from_total(dice, total), Sum::plain(&format!("{dice} · real dice"))))
    }

    fn roll_for_the_app(&mut self, key: &PromptId, dice: &Expr, need: &DiceNeed) -> Answered {
        let Some(mut hand) = self.app_dice(key) else { return Ok(None) };
        let (damage, roll) = Damage::roll(dice, &mut hand)?;
        match need.purpose {
            _ if !dice.has_dice() => {}
            DiceFor::Hit { .. } => self.input.sum = Sum::plain(&roll.to_string()),
            _ => {
                let text = format!("{} comes to {}", self.state.rulebook.name(need.event.origin), damage.total());
                self.say(Line::plain(text).detail(roll.to_string()).secret(), &[]);
            }
        }
        Ok(Some(Reply::Rolled(damage)))
    }

    /// A die that is never a prompt of its own: its face came with the command, or the app rolls it.
    fn roll_at_once(&mut self, key: &PromptId, need: &DiceNeed) -> Answered {
        let dice = need.formula.expr(MonsterDamage::Rolled);
        let roll = match (need.purpose, self.offer_faces.take(), &mut self.cx) {
            (_, _, None) => return Ok(None),
            (DiceFor::Recharge, ..) if !self.input.recharges.is_empty() => dice
                .roll(&mut RealDice::new(&[self.input.recharges.remove(0)]))
                .map_err(|wrong| Refusal::invalid(wrong.to_string()))?,
            (DiceFor::Offer | DiceFor::Reroll { .. }, Some(real), Some(cx)) => {
                cx.roll(real.as_deref(), |hand| Ok(dice.roll(hand)?))?
            }
            _ => dice.roll(&mut self.app_dice(key).ok_or(Refusal::NoSuchPrompt)?)?,
        };
        self.note_face(roll.faces().sum());
        Ok(Some(Reply::Rolled(Damage::NONE.and(DamageType::Untyped, roll.total()))))
    }

    /// Such as Mirror Image's d20: a prompt for the player whose ability it is.
    fn own_dice(&mut self, fight: &Fight, key: &PromptId, need: &DiceNeed) -> Answered {
        let (dice, mut held, by): (_, _, Who) = (need.formula.expr(MonsterDamage::Rolled), self.held(key), need.by);
        if self.seat(by).is_none() || !dice.has_dice() {
            return self.roll_for_the_app(key, &dice, need);
        }
        if self.is_cancelled(key) {
            return Ok(Some(Reply::Cancelled));
        }
        if let Some(answer) = self.take_answer(key, self.seat(by))? {
            answer.takes_only(&["dice", "total"])?;
            let (rolled, sum) = self.roll_answer(&dice, &answer, false)?;
            let text = format!(
                "{} rolls {} for {}",
                self.name(by),
                rolled.total(),
                self.state.rulebook.name(need.event.origin)
            );
            self.say(sum.under(Line::plain(text)), &[by]);
            held.total = Some(rolled.total());
        }
        let (queued, is_playing) = (self.is_queued(), self.cx.is_some());
        let total = held.total.take_if(|_| !queued && is_playing);
        if total.is_none() {
            self.list(|driver| {
                driver.dice_prompt(fight, need, key, by, &dice, &[]).waiting(queued, held.total.is_some())
            });
        }
        self.hold(held);
        Ok(total.map(|total| Reply::Rolled(Damage::NONE.and(DamageType::Untyped, total.into()))))
    }
}
