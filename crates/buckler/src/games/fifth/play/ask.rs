//! Rolls that the GM calls for: checks, contests and anything else.

use buckler_dice::{DieSource, Expr};
use buckler_fifth::engine::{D20, Event, Response, Saving, Task, Test};
use buckler_rules::d20::{Contest, ContestOutcome};

use super::{Done, Play};
use crate::games::fifth::command::{Answer, Checking};
use crate::games::fifth::driver::Sum;
use crate::games::fifth::limits::{BONUS, MOST_IN_A_LIST, STATIC_VALUE};
use crate::games::fifth::work::{Ask, Job};
use crate::games::fifth::{Circumstances, limits, listed};
use crate::table::{CombatantId, Line, Refusal, Tone};

impl Play<'_, '_> {
    pub(super) fn check(&mut self, order: &Checking) -> Done {
        let label = limits::name("label", order.label.as_deref().unwrap_or("Notice something"))?;
        let bonus = limits::within("bonus", order.bonus, BONUS)?;
        limits::maybe("passive", order.passive, STATIC_VALUE)?;
        let circumstances =
            Circumstances::new(order.advantage, order.disadvantage, None).for_engine(self.state.rulebook_mut());
        self.ask_each(&order.heroes, &label, |play, hero| {
            let missing = || {
                Refusal::invalid(format!(
                    "{} has no passive Perception: give `passive`, or put it on the sheet",
                    play.state.name(hero)
                ))
            };
            let passive = order.passive.or(play.state.sheet(hero)?.passive_perception).ok_or_else(missing)?;
            let (d20, event) = (
                D20::new(Test::Passive { bonus, passive }, circumstances),
                Event { target: play.number(hero)?, ..Event::default() },
            );
            Ok(Task::Roll(Saving { d20, event, response: Response::default() }).into())
        })
    }

    pub(super) fn contest(&mut self, hero: &CombatantId, modifier: i32, against: i32, label: Option<&str>) -> Done {
        let label = limits::name("label", label.unwrap_or("Contest"))?;
        let (modifier, against) =
            (limits::within("modifier", modifier, BONUS)?, limits::within("against", against, BONUS)?);
        self.ask_each(std::slice::from_ref(hero), &label, |_, hero| {
            Ok(Job::Ask(Ask::Contest { hero: hero.clone(), modifier, against, label: label.clone() }))
        })
    }

    pub(super) fn ask_roll(
        &mut self,
        heroes: &[CombatantId],
        label: &str,
        dice: Option<&Expr>,
        dc: Option<i32>,
    ) -> Done {
        let label = limits::name("label", label)?;
        limits::maybe("dc", dc, STATIC_VALUE)?;
        let dice = dice.cloned().unwrap_or_else(|| Expr::dice(1, 20));
        self.ask_each(heroes, &label, |_, hero| {
            Ok(Job::Ask(Ask::Free { hero: hero.clone(), label: label.clone(), dice: dice.clone(), dc }))
        })
    }

    fn ask_each(
        &mut self,
        heroes: &[CombatantId],
        label: &str,
        ask: impl Fn(&Self, &CombatantId) -> Result<Job, Refusal>,
    ) -> Done {
        self.cx.gm_only("call for a roll")?;
        limits::at_most("heroes", heroes.len(), MOST_IN_A_LIST)?;
        if heroes.is_empty() {
            return Err(Refusal::invalid("there are no `heroes`: pick who rolls"));
        }
        for (index, hero) in heroes.iter().enumerate() {
            let hero = self.state.hero_called(hero.as_str())?;
            let id = self.start(format!("q{}", self.cx.place(index)), Some(self.cause(index)), ask(self, &hero)?);
            self.state.work.get_mut(&id).into_iter().for_each(|work| work.label = Some(label.into()));
        }
        let names: Vec<_> = heroes.iter().map(|hero| self.state.name(hero)).collect();
        self.cx.say(Line::plain(format!("{label}: the GM asks {}", listed(&names))).secret());
        Ok(())
    }

    pub(super) fn answer_contest(
        &mut self,
        hero: &CombatantId,
        modifier: i32,
        against: i32,
        label: &str,
        answer: &Answer,
    ) -> Done {
        answer.takes_only(&["dice"])?;
        let (first, second) = self.cx.roll(answer.dice.as_deref(), |hand| Ok((hand.face(20)?, hand.face(20)?)))?;
        let contest = Contest::new(modifier, against);
        let (total, outcome) = contest.resolve(first, second);
        let (tone, verb) = match outcome {
            ContestOutcome::Won => (Tone::Good, "wins"),
            ContestOutcome::Tied => (Tone::Plain, "ties"),
            ContestOutcome::Lost => (Tone::Bad, "loses"),
        };
        let sum = Sum::against(
            &self.state.rulebook,
            format!("{first} + {second} {} = {total}", Sum::signed(modifier)),
            contest.dc(),
        );
        self.tell(sum.under(Line::new(tone, format!("{label}: {} {verb}", self.state.name(hero)))), &[hero]);
        Ok(())
    }

    pub(super) fn answer_free(
        &mut self,
        hero: &CombatantId,
        label: &str,
        dice: &Expr,
        dc: Option<i32>,
        answer: &Answer,
    ) -> Done {
        answer.takes_only(&["dice", "total"])?;
        let (total, shown) = match answer.total {
            Some(total) => (total.into(), "real dice".to_owned()),
            None => self
                .cx
                .roll(answer.dice.as_deref(), |hand| Ok(dice.roll(hand)?))
                .map(|roll| (roll.total(), roll.to_string()))?,
        };
        let (tone, verdict, sum) = match dc {
            Some(dc) if total >= dc.into() => {
                (Tone::Good, ", a success", Sum::against(&self.state.rulebook, shown, dc))
            }
            Some(dc) => (Tone::Bad, ", a failure", Sum::against(&self.state.rulebook, shown, dc)),
            None => (Tone::Plain, "", Sum::plain(&shown)),
        };
        self.tell(
            sum.under(Line::new(tone, format!("{label}: {} rolls {total}{verdict}", self.state.name(hero)))),
            &[hero],
        );
        Ok(())
    }
}
