//! What follows a save, whoever rolled it.

use buckler_rules::d20::{Life, SaveOutcome};

use super::{Done, Play, d20::Verdict};
use crate::games::fifth::Sheet;
use crate::games::fifth::command::Answer;
use crate::games::fifth::prompt::{Ask, Purpose, Throw};
use crate::games::fifth::view::PASS;
use crate::table::{Line, Tone};

impl Play<'_, '_> {
    pub(super) fn throw_settled(&mut self, throw: &Throw, outcome: SaveOutcome, verdict: Verdict) -> Done {
        let Throw { saver, against, purpose, .. } = throw;
        let name = self.fight.name(saver);
        let text = match (purpose, outcome) {
            (Purpose::Blast { .. }, SaveOutcome::CriticalHit) => format!("{against} critically hits {name}"),
            (Purpose::Blast { .. }, SaveOutcome::Landed) => format!("{against} lands on {name}"),
            (Purpose::Blast { .. }, SaveOutcome::Resisted) => format!("{name} resists {against}"),
            (Purpose::Blast { .. }, SaveOutcome::CriticalFail) => format!("{name} escapes {against} altogether"),
            (Purpose::Repeat, _) if outcome.lands() => format!("{against} keeps its hold on {name}"),
            (Purpose::Repeat, _) => format!("{name} shakes off {against}"),
            (Purpose::Concentration, _) if outcome.lands() => format!("{name}'s concentration breaks"),
            (Purpose::Concentration, _) => format!("{name} keeps concentrating"),
            (Purpose::UndeadFortitude, _) if outcome.lands() => format!("{name} cannot rise again"),
            (Purpose::UndeadFortitude, _) => format!("{name} refuses to fall"),
        };
        let tone = match (self.tone_of_harm_to(saver), outcome) {
            (Tone::Good, SaveOutcome::CriticalHit) | (Tone::Bad, SaveOutcome::CriticalFail) => Tone::Triumph,
            (tone, _) if outcome.lands() => tone,
            (Tone::Good, _) => Tone::Bad,
            _ => Tone::Good,
        };
        let caster = throw.caster.as_ref().filter(|caster| self.fight.is_hero(caster));
        self.tell(verdict.sum.under(Line::new(tone, text)), &[saver, caster.unwrap_or(saver)]);

        if let Purpose::Blast { blast, place, .. } = purpose
            && let Some(caught) = self.fight.blasts.get_mut(blast).and_then(|blast| blast.targets.get_mut(*place))
        {
            caught.evasion = verdict.evasion;
            caught.outcome = Some(outcome);
        }
        let legendary = self.fight.who(saver)?.left(self.fight.sheet(saver)?, Sheet::LEGENDARY_RESISTANCE);
        if outcome.lands() && legendary.is_some_and(|left| left > 0) {
            return self.ask("legendary", Ask::LegendaryResistance(throw.clone()));
        }
        self.take_effect(throw, outcome.lands())
    }

    pub(super) fn answer_legendary_resistance(&mut self, throw: &Throw, answer: &Answer) -> Done {
        answer.takes_only(&["choice"])?;
        let resists = answer.chosen(["use", PASS].into_iter())? == 0;
        if resists {
            self.spend(&throw.saver, Sheet::LEGENDARY_RESISTANCE, 1)?;
            let name = self.fight.name(&throw.saver);
            let line = Line::new(Tone::Bad, format!("{name} uses Legendary Resistance against {}", throw.against));
            self.tell(line.for_players(format!("{name} shrugs it off all the same"), ""), &[&throw.saver]);
        } else {
            self.cx
                .say(Line::plain(format!("{} keeps its Legendary Resistance", self.fight.name(&throw.saver))).secret());
        }
        self.take_effect(throw, !resists)
    }

    fn take_effect(&mut self, Throw { saver, against, purpose, .. }: &Throw, lands: bool) -> Done {
        match purpose {
            Purpose::Blast { blast, place, .. } => {
                if let Some(caught) = self.fight.blasts.get_mut(blast).and_then(|blast| blast.targets.get_mut(*place)) {
                    caught.outcome =
                        caught.outcome.filter(|outcome| outcome.lands() == lands).or(Some(SaveOutcome::Resisted));
                    caught.is_final = true;
                }
                self.advance_blast(blast).map(drop)
            }
            Purpose::Repeat if !lands => {
                self.lift(saver, |effect| effect.name == *against && effect.repeat.is_some()).map(drop)
            }
            Purpose::Concentration if lands => self.end_concentration(saver),
            Purpose::UndeadFortitude if lands => {
                self.fight.who_mut(saver)?.vitals.settle(Life::Dead);
                self.fell(saver)
            }
            _ => Ok(()),
        }
    }
}
