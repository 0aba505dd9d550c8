//! Damage and healing, and what they set off.

use buckler_dice::Expr;
use buckler_rules::d20::{
    Ability, Condition, Damage, Feature, Life, Source, Wound, concentration_dc, undead_fortitude_dc,
};

use super::{Done, Play};
use crate::games::fifth::command::{Amount, Answer};
use crate::games::fifth::limits::HP_LEFT;
use crate::games::fifth::prompt::{Ask, D20, Purpose, Test, Throw};
use crate::games::fifth::view::Sum;
use crate::games::fifth::{Circumstances, Side, ends_on_damage, limits};
use crate::table::{CombatantId, Line, Refusal, Tally, Tone};

#[derive(Clone, Copy)]
pub(super) struct Blow<'a> {
    pub by: Option<&'a CombatantId>,
    pub critical: bool,
}

impl Play<'_, '_> {
    pub(super) fn damage(&mut self, order: &Amount) -> Done {
        let (damage, sum) = self.roll_amount(order)?;
        let source = if order.magical { Source::Magical } else { Source::Mundane };
        self.deal(&order.target, damage, source, Blow { by: order.by.as_ref(), critical: order.critical }, sum)
    }

    pub(super) fn heal(&mut self, order: &Amount) -> Done {
        let (healing, sum) = self.roll_amount(order)?;
        let who = self.fight.who(&order.target)?;
        if who.is_dead() {
            let reason = format!("{} is dead, and healing does not raise the dead; the GM can set their HP", who.name);
            return self.cx.breaks_rule(reason);
        }
        self.restore(&order.target, healing.total(), order.by.as_ref(), &sum)
    }

    fn roll_amount(&mut self, Amount { target, amount, by, dice, .. }: &Amount) -> Result<(Damage, Sum), Refusal> {
        self.must_see(target)?;
        self.must_run(by.as_ref().unwrap_or(target))?;
        if amount.parts().iter().all(|(_, part)| part.bounds().1.is_some_and(|most| most < 0)) {
            return Err(Refusal::invalid(format!(
                "{amount} is less than nothing: use `damage` or `heal` with a positive amount"
            )));
        }
        limits::damage_types(amount)?;
        let (damage, roll) = self.cx.roll(dice.as_deref(), |hand| Ok(Damage::roll(amount, hand)?))?;
        Ok((damage, if amount.has_dice() { Sum::plain(&roll.to_string()) } else { Sum::default() }))
    }

    pub(super) fn temp_hp(&mut self, target: &CombatantId, amount: &Expr, replace: bool) -> Done {
        self.must_run(target)?;
        let amount = self.cx.roll(None, |hand| Ok(amount.total(hand)?))?;
        let amount = limits::within("amount", amount, 0..=(*HP_LEFT.end()).into())? as i32;
        let who = self.fight.who_mut(target)?;
        let line = if amount < who.vitals.temp_hp && !replace {
            Line::plain(format!("{} keeps {} temporary HP, and declines {amount}", who.name, who.vitals.temp_hp))
        } else {
            who.vitals.temp_hp = amount;
            Line::plain(format!("{} has {amount} temporary HP", who.name))
        };
        let line = if who.side == Side::Monster { line.secret() } else { line };
        self.tell(line, &[target]);
        Ok(())
    }

    /// A player's damage or healing: their dice, their total, or the app's roll.
    pub(super) fn roll_damage(&mut self, dice: &Expr, answer: &Answer) -> Result<(Damage, Sum), Refusal> {
        let Some(total) = answer.total else {
            let (damage, roll) = self.cx.roll(answer.dice.as_deref(), |hand| Ok(Damage::roll(dice, hand)?))?;
            return Ok((damage, Sum::plain(&roll.to_string())));
        };
        let total = self.cx.total(dice, None, limits::within("total", total, HP_LEFT)?.into())?.max(0);
        let (least, most) = dice.bounds();
        if total < least || most.is_some_and(|most| total > most.max(0)) {
            let most = most.map_or("more".into(), |most| most.to_string());
            self.cx.breaks_rule(format!("{dice} comes to between {least} and {most}, not {total}"))?;
        }
        Ok((Damage::from_total(dice, total), Sum::plain(&format!("{dice} · real dice"))))
    }

    /// What damage comes to after resistances, which `sum` then mentions.
    pub(super) fn taken(
        &self,
        target: &CombatantId,
        damage: Damage,
        source: Source,
        sum: Sum,
    ) -> Result<(Damage, Sum), Refusal> {
        let taken = self.fight.who(target)?.affinities(self.fight.sheet(target)?).taken(damage, source);
        let changed = damage.parts().filter(|(kind, amount)| taken.of(*kind) != *amount);
        Ok((
            taken,
            changed
                .fold(sum, |sum, (kind, amount)| sum.and(format_args!("{amount} {kind} becomes {}", taken.of(kind)))),
        ))
    }

    pub(super) fn deal(&mut self, target: &CombatantId, damage: Damage, source: Source, blow: Blow, sum: Sum) -> Done {
        let (taken, sum) = self.taken(target, damage, source, sum)?;
        let line =
            Line::new(self.tone_of_harm_to(target), format!("{} takes {}", self.fight.name(target), taken.total()));
        self.tell(sum.under(line), &[target]);
        self.wound(target, taken, blow)
    }

    /// Takes damage off HP, and follows it up.
    pub(super) fn wound(&mut self, target: &CombatantId, taken: Damage, blow: Blow) -> Done {
        let amount = taken.total();
        self.tally_for(target, |hero| Tally::Taken(hero, amount));
        blow.by.into_iter().for_each(|by| self.tally_for(by, |hero| Tally::Dealt(hero, amount)));
        let undead = self.fight.sheet(target)?.features.contains(Feature::UndeadFortitude);
        let wound = self.fight.who_mut(target)?.vitals.hurt(amount, blow.critical);
        if matches!(wound, Wound::Hurt | Wound::Dropped) {
            self.lift_and_tell(target, &|effect| {
                effect.source.is_some() && ends_on_damage(effect.conditions, effect.fragile)
            })?;
        }
        let who = self.fight.who_mut(target)?;
        match (wound, undead_fortitude_dc(taken, blow.critical).filter(|_| undead && !who.vitals.heroic)) {
            (Wound::Killed, Some(dc)) => {
                // It stands at 1 HP until the roll says otherwise.
                who.vitals.settle(Life::Up);
                self.constitution_save(target, blow.by, Feature::UndeadFortitude.title(), dc, Purpose::UndeadFortitude)
            }
            (Wound::Killed | Wound::Dropped, _) => self.fell(target),
            (Wound::Failing, _) => {
                let line =
                    Line::new(Tone::Bad, format!("{} has failed {} of 3 death saves", who.name, who.vitals.failures));
                self.tell(line, &[target]);
                Ok(())
            }
            _ => {
                let spell = who.effects.iter().find(|effect| effect.conditions.contains(Condition::Concentrating));
                match spell.map(|spell| spell.name.clone()).zip(concentration_dc(amount, self.fight.scene.edition)) {
                    Some((spell, dc)) => self.constitution_save(target, blow.by, &spell, dc, Purpose::Concentration),
                    None => Ok(()),
                }
            }
        }
    }

    fn constitution_save(
        &mut self,
        saver: &CombatantId,
        by: Option<&CombatantId>,
        against: &str,
        dc: i32,
        purpose: Purpose,
    ) -> Done {
        let throw = Throw {
            saver: saver.clone(),
            caster: by.cloned(),
            against: against.into(),
            ability: Ability::Con,
            dc,
            magical: false,
            circumstances: Circumstances::default(),
            purpose,
        };
        self.ask(format_args!("k{saver}"), Ask::D20(D20::from(Test::Throw(throw))))
    }

    /// Someone has just reached 0 HP.
    pub(super) fn fell(&mut self, id: &CombatantId) -> Done {
        let who = self.fight.who(id)?;
        let line = Line::new(
            self.tone_of_harm_to(id),
            format!("{} {}", who.name, if who.is_dead() { "dies" } else { "falls, dying" }),
        );
        let (hero, dead) = (who.side == Side::Hero, who.is_dead());
        self.tell(line, &[id]);
        self.let_go(id)?;
        if dead {
            self.fight.who_mut(id)?.effects.clear();
        }
        let aimed_at_them = self.fight.prompts.iter().filter_map(|prompt| match &prompt.ask {
            Ask::D20(D20 { test: Test::Strike(strike), .. }) if hero && strike.target == *id => {
                Some((prompt.id.clone(), strike.clone()))
            }
            _ => None,
        });
        for (prompt, strike) in aimed_at_them.collect::<Vec<_>>() {
            self.fight.prompts.get_mut(&prompt).ok_or(Refusal::NoSuchPrompt)?.ask = Ask::Confirm(strike);
        }
        Ok(())
    }

    pub(super) fn restore(&mut self, target: &CombatantId, amount: i32, by: Option<&CombatantId>, sum: &Sum) -> Done {
        let who = self.fight.who_mut(target)?;
        let regained = who.vitals.heal(amount);
        // What a monster had room for would give its HP away.
        let (tone, shown) = if who.side == Side::Monster { (Tone::Plain, amount) } else { (Tone::Good, regained) };
        let line = Line::new(tone, format!("{} is healed for {shown}", who.name));
        self.tell(sum.under(line), &[target]);
        self.tally_for(by.unwrap_or(target), |hero| Tally::Healed(hero, regained));
        Ok(())
    }

    /// How it reads for the heroes when this combatant comes off worse.
    pub(super) fn tone_of_harm_to(&self, id: &CombatantId) -> Tone {
        if self.fight.cast.get(id).is_some_and(|who| who.side == Side::Monster) { Tone::Good } else { Tone::Bad }
    }

    pub(super) fn tally_for(&mut self, id: &CombatantId, tally: impl FnOnce(CombatantId) -> Tally) {
        if self.fight.is_hero(id) {
            self.cx.tally(tally(id.clone()));
        }
    }
}
