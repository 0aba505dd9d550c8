//! The moment between a roll and its verdict.

use buckler_dice::DieSource;
use buckler_rules::d20::{Cost, Reaction, Remedy};

use super::{Done, Play};
use crate::games::fifth::command::Answer;
use crate::games::fifth::effect::Timer;
use crate::games::fifth::limits::same_name;
use crate::games::fifth::prompt::{Ask, Rolled, Softener};
use crate::games::fifth::view::PASS;
use crate::games::fifth::{Buff, Effect};
use crate::table::{CombatantId, Refusal};

impl Play<'_, '_> {
    /// Asks the next hero who could answer the roll, or gives the verdict.
    pub(super) fn offer_reactions(&mut self, rolled: Rolled) -> Done {
        match self.fight.next_reactor(&rolled) {
            Some(reactor) => {
                let stage = format!("r{}{reactor}", rolled.used.len());
                self.ask(stage, Ask::Reaction { rolled: Box::new(rolled), reactor })
            }
            None => self.conclude(rolled),
        }
    }

    pub(super) fn react(&mut self, mut rolled: Rolled, reactor: &CombatantId, answer: &Answer) -> Done {
        answer.takes_only(&["choice", "dice"])?;
        let offers = self.fight.reactions(&rolled, reactor);
        let chosen = answer.chosen(offers.iter().map(|offer| offer.feature.name()).chain([PASS]));
        match offers.get(chosen.map_err(|refusal| self.why_not(reactor, answer).unwrap_or(refusal))?) {
            Some(reaction) => self.use_on(&mut rolled, reactor, reaction, answer.dice.as_deref())?,
            None => rolled.passed.push(reactor.clone()),
        }
        self.offer_reactions(rolled)
    }

    /// Why a feature that the hero has is not on offer.
    fn why_not(&self, reactor: &CombatantId, answer: &Answer) -> Option<Refusal> {
        let (who, choice) = (self.fight.cast.get(reactor)?, answer.choice.as_ref()?);
        let feature =
            self.fight.sheet(reactor).ok()?.features.iter().find(|feature| same_name(feature.name(), choice))?;
        Some(Refusal::rule(match who.reaction_used {
            true => format!("{} has used their reaction this round", who.name),
            false => format!("{} is spent, or cannot help against this roll", feature.title()),
        }))
    }

    fn use_on(
        &mut self,
        rolled: &mut Rolled,
        reactor: &CombatantId,
        reaction: &Reaction,
        real: Option<&[u32]>,
    ) -> Done {
        let title = reaction.feature.title();
        self.pay_for(reactor, reaction)?;
        let face = self.cx.roll(real, |hand| reaction.remedy.die().map(|sides| hand.face(sides)).transpose())?;
        let (rolls, die) = face.map_or((String::new(), 0), |face| (format!(", and rolls {face}"), face));
        match reaction.remedy {
            Remedy::Armor { bonus, lasts: false, .. } => rolled.parried += bonus,
            Remedy::Armor { bonus, melee_only, .. } => {
                let (buff, timer) = (Buff { ac: bonus, ..Buff::default() }, Some(Timer::next_turn(reactor)));
                self.lay_on(reactor, Effect { name: title.into(), buff, melee_only, timer, ..Effect::default() })?;
            }
            Remedy::Die(_) => rolled.added.push((title.into(), self.fight.stakes_of(rolled)?.mirror(-(die as i32)))),
            Remedy::NewD20 => {
                rolled.face = self.fight.stakes_of(rolled)?.hindered(rolled.face, die);
                rolled.thrown.d20s.push(die);
            }
            Remedy::Halve => rolled.softeners.push(Softener::Halve),
            Remedy::Reduce(flat) => rolled.softeners.push(Softener::Reduce(die as i32 + flat)),
            _ => return Err(Refusal::invalid(format!("the table cannot play {title}"))),
        }
        rolled.used.push(reaction.feature);
        self.tell_of(reactor, format_args!("uses {title}{rolls}"));
        Ok(())
    }

    fn pay_for(&mut self, reactor: &CombatantId, reaction: &Reaction) -> Done {
        if reaction.takes_reaction {
            self.use_reaction(reactor)?;
        }
        match reaction.cost() {
            Cost::Slot => {
                let lowest = self.fight.who(reactor)?.slot_for(self.fight.sheet(reactor)?, 1);
                self.spend_slot(reactor, lowest.unwrap_or(1))
            }
            _ => self.spend(reactor, reaction.feature.title(), 1),
        }
    }
}
