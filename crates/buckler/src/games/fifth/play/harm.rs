//! Damage and healing that come of no ability.

use buckler_dice::Expr;
use buckler_fifth::engine::{Event, Response, Task, Who, Wound};
use buckler_rules::d20::{Damage, Portion, Source};

use super::{Done, Play};
use crate::games::fifth::command::Amount;
use crate::games::fifth::driver::Sum;
use crate::games::fifth::limits::{self, HP_LEFT};
use crate::table::{CombatantId, Refusal};

impl Play<'_, '_> {
    pub(super) fn damage(&mut self, order: &Amount) -> Done {
        let (damage, mut event) = self.roll_amount(order)?;
        event.nature.material = if order.magical { Source::Magical } else { Source::Mundane };
        event.nature.critical = order.critical;
        self.start(
            "d",
            Some(self.cause(0)),
            Task::Wound(Wound::new(damage, Portion::Whole), event, Response::default()),
        );
        Ok(())
    }

    pub(super) fn heal(&mut self, order: &Amount) -> Done {
        let (healing, event) = self.roll_amount(order)?;
        let who = self.state.who(&order.target)?;
        if who.is_dead() {
            let reason = format!("{} is dead, and healing does not raise the dead; the GM can set their HP", who.name);
            return self.cx.breaks_rule(reason);
        }
        self.engine(|engine| engine.heal(&event, healing.total()))
    }

    fn roll_amount(&mut self, Amount { target, amount, by, dice, .. }: &Amount) -> Result<(Damage, Event), Refusal> {
        self.must_see(target)?;
        self.must_run(by.as_ref().unwrap_or(target))?;
        if amount.parts().iter().all(|(_, part)| part.bounds().1.is_some_and(|most| most < 0)) {
            return Err(Refusal::invalid(format!(
                "{amount} is less than nothing: use `damage` or `heal` with a positive amount"
            )));
        }
        limits::damage_types(amount)?;
        let (damage, roll) = self.cx.roll(dice.as_deref(), |hand| Ok(Damage::roll(amount, hand)?))?;
        if amount.has_dice() {
            self.input.sum = Sum::plain(&roll.to_string());
        }
        let source = by.as_ref().map_or(Ok(Who::NOBODY), |by| self.number(by))?;
        Ok((damage, Event { source, target: self.number(target)?, ..Event::default() }))
    }

    pub(super) fn temp_hp(&mut self, target: &CombatantId, amount: &Expr, replace: bool) -> Done {
        self.must_run(target)?;
        let amount = self.cx.roll(None, |hand| Ok(amount.total(hand)?))?;
        let (who, amount) =
            (self.number(target)?, limits::within("amount", amount, 0..=(*HP_LEFT.end()).into())? as i32);
        self.engine(|engine| engine.give_temp_hp(who, amount, replace))
    }
}
