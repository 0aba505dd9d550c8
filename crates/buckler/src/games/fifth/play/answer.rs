//! Answering a prompt, forcing its result, or cancelling it.

use buckler_rules::d20::{AttackOutcome, CheckOutcome, SaveOutcome};

use super::{Done, Play};
use crate::games::fifth::command::Answer;
use crate::games::fifth::limits;
use crate::games::fifth::limits::same_name;
use crate::games::fifth::prompt::{Ask, D20, Strike, Test};
use crate::games::fifth::stakes::Outcome;
use crate::games::fifth::view::title;
use crate::table::{Line, PromptId, Refusal, Viewer};

impl Answer {
    /// Refuses any field but those that this prompt takes.
    pub(super) fn takes_only(&self, fields: &[&str]) -> Done {
        let given = [
            ("dice", self.dice.is_some()),
            ("total", self.total.is_some()),
            ("choice", self.choice.is_some()),
            ("extra", self.extra.is_some()),
            ("target", self.target.is_some()),
        ];
        match given.iter().find(|(field, given)| *given && !fields.contains(field)) {
            Some((field, _)) => {
                Err(Refusal::invalid(format!("this prompt takes no `{field}`; give `{}`", fields.join("` or `"))))
            }
            None if self.dice.is_some() && self.total.is_some() => {
                Err(Refusal::invalid("give `dice` or a `total`, not both"))
            }
            None => Ok(()),
        }
    }

    /// The place of the choice among `choices`.
    pub(super) fn chosen<'a>(&self, choices: impl Iterator<Item = &'a str> + Clone) -> Result<usize, Refusal> {
        let Some(choice) = &self.choice else {
            return Err(Refusal::invalid(format!(
                "this prompt needs a `choice`: {}",
                choices.collect::<Vec<_>>().join(", ")
            )));
        };
        let place = choices.clone().position(|id| same_name(id, choice));
        place.ok_or_else(|| limits::none_called("this prompt", "choice", choice, choices))
    }
}

impl Play<'_, '_> {
    pub(super) fn answer(&mut self, answer: &Answer) -> Done {
        let Some(prompt) = self.fight.prompts.get(&answer.prompt) else {
            // A fix that adds a target puts off the damage prompt, but the damage that was rolled stands.
            let unrolled =
                self.fight.blasts.iter().find(|blast| blast.rolled.is_none() && blast.prompt_id("d") == answer.prompt);
            let blast = unrolled.filter(|_| self.cx.is_replaying()).ok_or(Refusal::NoSuchPrompt)?.id.clone();
            return self.answer_blast(&blast, None, answer);
        };
        match self.fight.asked(&prompt.ask).seat {
            Some(seat) => self.must_run(&seat)?,
            // A seat is not told that the GM's prompts exist.
            None if *self.cx.by() != Viewer::Gm => return Err(Refusal::NoSuchPrompt),
            None => {}
        }
        match self.take(&answer.prompt)? {
            Ask::D20(d20) => self.answer_d20(d20, answer),
            Ask::Reaction { rolled, reactor } => self.react(*rolled, &reactor, answer),
            Ask::LegendaryResistance(throw) => self.answer_legendary_resistance(&throw, answer),
            Ask::Confirm(strike) => self.confirm(strike, answer),
            Ask::Hit { hit, roller } => self.answer_hit(*hit, roller, answer),
            Ask::Blast { blast, extra_for, .. } => self.answer_blast(&blast, extra_for, answer),
            Ask::Contest { hero, modifier, against, label } => {
                self.answer_contest(&hero, modifier, against, &label, answer)
            }
            Ask::Free { hero, label, dice, dc } => self.answer_free(&hero, &label, &dice, dc, answer),
            Ask::Initiative(hero) => self.answer_initiative(&hero, answer),
            Ask::Foretell(hero) => self.answer_foretell(&hero, answer),
        }
    }

    fn confirm(&mut self, mut strike: Strike, answer: &Answer) -> Done {
        answer.takes_only(&["choice", "target"])?;
        match &answer.target {
            Some(target) => strike.target = self.fight.who(target)?.id.clone(),
            None if answer.chosen(["confirm", "cancel"].into_iter())? == 1 => {
                self.tell_of(&strike.attacker, format_args!("holds back its {}", strike.action.name));
                return Ok(());
            }
            None => {}
        }
        let text = format!(
            "{} attacks {}: {}",
            self.fight.name(&strike.attacker),
            self.fight.name(&strike.target),
            strike.action.name
        );
        self.tell(Line::plain(text), &[&strike.attacker, &strike.target]);
        self.settling.iter_mut().for_each(|settling| settling.place = self.fight.prompts.len());
        self.ask_again(Ask::D20(D20::from(Test::Strike(strike))))
    }

    pub(super) fn force(&mut self, prompt: &PromptId, outcome: &str) -> Done {
        self.cx.gm_only("force a result")?;
        let ask = self.take(prompt)?;
        let test = ask.test().ok_or_else(|| {
            Refusal::invalid("only a d20 can be forced; answer this prompt with the result that you want")
        })?;
        let outcomes = test.outcomes();
        let forced = outcomes.iter().find(|(name, _)| same_name(name, outcome));
        let (_, forced) = forced.ok_or_else(|| {
            limits::none_called("this prompt", "outcome", outcome, outcomes.iter().map(|(name, _)| *name))
        })?;
        self.conclude_unrolled(test, *forced, "the GM's ruling")
    }

    pub(super) fn cancel(&mut self, id: &PromptId) -> Done {
        self.cx.gm_only("cancel a prompt")?;
        let prompt = self.fight.prompts.get(id).ok_or(Refusal::NoSuchPrompt)?;
        self.cx.say(Line::plain(format!("Cancelled: {}", title(self.fight, &prompt.ask))).secret());
        self.withdraw(id)
    }
}

impl Test {
    /// The results that the GM can force, by name.
    pub(in crate::games::fifth) fn outcomes(&self) -> Vec<(&'static str, Outcome)> {
        let (passes, fails) = (Outcome::Save(SaveOutcome::Resisted), Outcome::Save(SaveOutcome::Landed));
        match self {
            Self::Strike(_) => {
                AttackOutcome::ALL[..3].iter().map(|outcome| (outcome.name(), Outcome::Attack(*outcome))).collect()
            }
            Self::Throw(_) => vec![("landed", fails), ("resisted", passes)],
            Self::Check { .. } => {
                CheckOutcome::ALL.iter().map(|outcome| (outcome.name(), Outcome::Check(*outcome))).collect()
            }
            Self::DeathSave(_) => vec![("success", passes), ("failure", fails)],
        }
    }
}
