//! What follows an attack roll.

use std::sync::Arc;

use buckler_rules::d20::{AttackOutcome, Damage, MonsterDamage};

use super::{Done, Play, d20::Verdict, harm::Blow};
use crate::games::fifth::command::Answer;
use crate::games::fifth::limits::MOST_IN_A_LIST;
use crate::games::fifth::offer::RiderOffer;
use crate::games::fifth::prompt::{Ask, Hit, Strike};
use crate::games::fifth::view::Sum;
use crate::games::fifth::{Action, Circumstances, limits};
use crate::table::{CombatantId, Line, Tally, Tone};

impl Play<'_, '_> {
    pub(super) fn strike_settled(&mut self, strike: &Strike, outcome: AttackOutcome, verdict: Verdict) -> Done {
        if !outcome.hits() {
            self.missed(strike, outcome, &verdict.sum);
            return Ok(());
        }
        let critical = outcome == AttackOutcome::CriticalHit;
        let hit = Hit { strike: strike.clone(), critical, softeners: verdict.softeners, riders: Vec::new() };
        let Some(dice) = self.fight.hit_dice(strike, critical, &[]) else {
            self.tell_of_hit(&hit, None, &verdict.sum);
            return self.after_hit(strike);
        };
        let roller = [&strike.attacker, &strike.target]
            .into_iter()
            .find(|id| self.fight.cast.get(id).is_some_and(|who| who.seat().is_some()));
        let worth_asking = dice.has_dice() || !self.fight.riders(&hit).is_empty();
        match roller.filter(|_| worth_asking && self.fight.damage_of(Some(&strike.attacker)) == MonsterDamage::Player) {
            Some(roller) => {
                self.tell_of_hit(&hit, None, &verdict.sum);
                self.ask("d", Ask::Hit { roller: roller.clone(), hit: Box::new(hit) })
            }
            None => {
                let (damage, roll) = Damage::roll(&dice, &mut self.cx.damage_dice(self.cause(0), &self.id_for("d")))?;
                let sum = if dice.has_dice() { verdict.sum.and(&roll) } else { verdict.sum };
                self.land(&hit, damage, sum)
            }
        }
    }

    fn missed(&mut self, strike: &Strike, outcome: AttackOutcome, sum: &Sum) {
        let Strike { attacker, target, action, .. } = strike;
        let (by, at) = (self.fight.name(attacker), self.fight.name(target));
        let line = match outcome {
            _ if !self.fight.is_hero(target) => Line::new(self.tone_of_harm_to(attacker), format!("{by} misses {at}")),
            AttackOutcome::CriticalDefense => {
                Line::new(Tone::Triumph, format!("{at} slips {by}'s {} in style", action.name))
            }
            _ => Line::new(Tone::Good, format!("{at} avoids {by}'s {}", action.name)),
        };
        self.tell(sum.under(line), &[attacker, target]);
        let spared = action.damage.as_ref().map_or(0, |damage| damage.average().clamp(0, 1_000_000) as i32);
        self.tally_for(target, |hero| Tally::Avoided(hero, spared));
    }

    fn tell_of_hit(&mut self, hit: &Hit, taken: Option<i32>, sum: &Sum) {
        let Strike { attacker, target, .. } = &hit.strike;
        let hits = if hit.critical { "critically hits" } else { "hits" };
        let amount = taken.map(|taken| format!(" for {taken}")).unwrap_or_default();
        let tone = match self.tone_of_harm_to(target) {
            Tone::Good if hit.critical => Tone::Triumph,
            tone => tone,
        };
        let line = Line::new(tone, format!("{} {hits} {}{amount}", self.fight.name(attacker), self.fight.name(target)));
        self.tell(sum.under(line), &[attacker, target]);
    }

    pub(super) fn answer_hit(&mut self, mut hit: Hit, roller: CombatantId, answer: &Answer) -> Done {
        answer.takes_only(&["dice", "total", "choice", "extra"])?;
        let attacker = hit.strike.attacker.clone();
        if answer.choice.is_some() {
            self.must_run(&attacker)?;
            let mut offers = self.fight.riders(&hit);
            let ids: Vec<_> = offers.iter().map(RiderOffer::id).collect();
            let offer = offers.swap_remove(answer.chosen(ids.iter().map(String::as_str))?);
            offer.slot.map_or(Ok(()), |level| self.spend_slot(&attacker, level))?;
            // Before turns start, nothing would ever give it back.
            if offer.once_per_turn && self.fight.scene.round > 0 {
                self.fight.who_mut(&attacker)?.riders_used.push(offer.name.clone());
            }
            self.tell_of(&attacker, format_args!("adds {}: {}", offer.name, offer.dice));
            hit.riders.push((offer.name, offer.dice));
        }
        if let Some(extra) = &answer.extra {
            self.must_run(&attacker)?;
            limits::at_most("riders", hit.riders.len() + 1, MOST_IN_A_LIST)?;
            self.tell_of(&attacker, format_args!("adds {extra}"));
            hit.riders.push((extra.to_string(), extra.clone()));
        }
        let only_added =
            (answer.choice.is_some() || answer.extra.is_some()) && answer.dice.is_none() && answer.total.is_none();
        match self.fight.hit_dice(&hit.strike, hit.critical, &hit.riders).filter(|_| !only_added) {
            Some(dice) => {
                let (damage, sum) = self.roll_damage(&dice, answer)?;
                self.land(&hit, damage, sum)
            }
            None => {
                self.fight.hit_dice(&hit.strike, false, &hit.riders).as_ref().map_or(Ok(()), limits::storable)?;
                self.ask_again(Ask::Hit { hit: Box::new(hit), roller })
            }
        }
    }

    fn land(&mut self, hit: &Hit, rolled: Damage, sum: Sum) -> Done {
        let Strike { attacker, target, action, .. } = &hit.strike;
        let damage = hit.softeners.iter().fold(rolled, |damage, softener| softener.soften(damage));
        self.tally_for(target, |hero| Tally::Avoided(hero, rolled.total() - damage.total()));
        let (taken, sum) = self.taken(target, damage, action.source(), sum)?;
        self.tell_of_hit(hit, Some(taken.total()), &sum);
        self.wound(target, taken, Blow { by: Some(attacker), critical: hit.critical })?;
        self.after_hit(&hit.strike)
    }

    /// The conditions and the save that ride on a hit.
    fn after_hit(&mut self, Strike { attacker, target, action, .. }: &Strike) -> Done {
        if self.fight.who(target)?.is_dead() {
            return Ok(());
        }
        self.impose(target, Some(attacker), action, action.conditions, action.until, None)?;
        if action.save.is_none() {
            return Ok(());
        }
        let rider = Action { bonus: None, damage: None, conditions: Default::default(), ..Action::clone(action) };
        self.start_blast(Some(attacker), Arc::new(rider), std::slice::from_ref(target), Circumstances::default())
    }
}
