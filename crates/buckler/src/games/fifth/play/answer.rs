//! Answering a prompt, foretelling or forcing its result, or cancelling it.

use buckler_fifth::engine::{Faces, How, Ruling};
use buckler_rules::d20::invert;

use super::{Done, Play};
use crate::games::fifth::command::Answer;
use crate::games::fifth::driver::{Prompt, outcomes};
use crate::games::fifth::limits::{self, same_name};
use crate::games::fifth::work::{Ask, Held};
use crate::table::{CombatantId, Line, PromptId, Refusal, Viewer};

impl Play<'_, '_> {
    /// An open prompt that the sender can know of.
    fn prompt(&self, id: &PromptId) -> Result<Prompt, Refusal> {
        let is_known = |prompt: &&Prompt| prompt.seat.is_some() || *self.cx.by() == Viewer::Gm;
        self.state
            .prompts()
            .iter()
            .filter(is_known)
            .find(|prompt| prompt.gm.id == *id)
            .cloned()
            .ok_or(Refusal::NoSuchPrompt)
    }

    pub(super) fn answer(&mut self, answer: &Answer) -> Done {
        if let Some(ask) = self.state.work.get(&answer.prompt).and_then(|work| work.ask()).cloned() {
            self.must_run(ask.hero())?;
            self.state.work.remove(&answer.prompt);
            return match &ask {
                Ask::Contest { hero, modifier, against, label } => {
                    self.answer_contest(hero, *modifier, *against, label, answer)
                }
                Ask::Free { hero, label, dice, dc } => self.answer_free(hero, label, dice, *dc, answer),
                Ask::Initiative(hero) => self.answer_initiative(hero, answer),
                Ask::Foretell(hero) => self.answer_foretell(hero, answer),
            };
        }
        let facts = answer.choice.iter().flat_map(|_| self.prompt(&answer.prompt)).flat_map(|prompt| prompt.facts);
        let is_chosen = |id: &str| answer.choice.as_ref().is_some_and(|choice| same_name(id, choice));
        let fact = facts.filter(|(id, ..)| is_chosen(id)).find_map(|(id, who, ability)| {
            let about =
                self.state.numbered(who).map(|who| who.id.clone()).filter(|about| self.must_run(about).is_ok())?;
            Some((about, id, !self.state.fight().fact(who, ability)))
        });
        match fact {
            Some((about, ability, holds)) => {
                answer.takes_only(&["choice"]).and_then(|()| self.fact(&about, &ability, holds))
            }
            None => {
                self.input.answer = Some(answer.clone());
                Ok(())
            }
        }
    }

    pub(super) fn portent(&mut self, hero: &CombatantId, prompt: &PromptId, die: u32, inverse: Option<bool>) -> Done {
        self.must_run(hero)?;
        let Prompt { roll: Some(roll), unrolled: Some(inverted), .. } = self.prompt(prompt)? else {
            return Err(Refusal::rule("Portent replaces a d20 that has not been rolled yet"));
        };
        let diviner = self.state.who_mut(hero)?;
        let place = diviner.portent.iter().position(|foretold| *foretold == die);
        diviner.portent.remove(place.ok_or_else(|| Refusal::rule(format!("{} has no foretold {die}", diviner.name)))?);
        let allowed: Vec<_> = if inverted { self.state.scene.settings.portent.faces(die).collect() } else { vec![die] };
        let face = inverse.map_or(allowed[0], |inverse| if inverse { invert(die) } else { die });
        if !allowed.contains(&face) {
            self.cx.breaks_rule(format!("on this roll a foretold {die} stands for {}", allowed[0]))?;
        }
        self.tell_of(hero, format_args!("foretold it: a {die}, which stands for {face}"));
        let early = Some(Faces { rolls: [face.clamp(1, 20) as u8, 0], others: Default::default(), how: How::Foretold });
        let held = self.state.held.get(&roll).cloned().unwrap_or(Held::new(roll));
        self.state.held.put(Held { early, ..held });
        Ok(())
    }

    pub(super) fn force(&mut self, prompt: &PromptId, outcome: &str) -> Done {
        self.cx.gm_only("force a result")?;
        let Prompt { roll: Some(roll), test: Some(test), .. } = self.prompt(prompt)? else {
            return Err(Refusal::invalid("only a d20 can be forced; answer this prompt with the result that you want"));
        };
        let outcomes = outcomes(&test);
        let missing = || limits::none_called("this prompt", "outcome", outcome, outcomes.iter().map(|(name, _)| *name));
        let (_, forced) = outcomes.iter().find(|(name, _)| same_name(name, outcome)).ok_or_else(missing)?;
        self.input.ruling = Some((roll, Ruling::Forced(*forced)));
        Ok(())
    }

    pub(super) fn cancel(&mut self, id: &PromptId) -> Done {
        self.cx.gm_only("cancel a prompt")?;
        let prompt = self.prompt(id)?;
        self.cx.say(Line::plain(format!("Cancelled: {}", prompt.gm.title)).secret());
        self.state.work.retain(|work| work.id != *id || work.ask().is_none());
        match prompt.roll {
            Some(roll) => self.input.ruling = Some((roll, Ruling::Cancelled)),
            None => self.input.cancel = Some(id.clone()),
        }
        Ok(())
    }
}
