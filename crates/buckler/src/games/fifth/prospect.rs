//! Rolls that have not been asked for yet, as the exact odds take them.

use std::sync::Arc;

use buckler_rules::d20::odds;

use super::{
    Action, AttackOrder, Circumstances, Fifth,
    prompt::{Purpose, Strike, Throw},
};
use crate::table::{CombatantId, Refusal};

impl Fifth {
    /// The attacks that an order would make as things stand.
    pub fn prospects(&self, order: &AttackOrder) -> Result<Vec<odds::Strike>, Refusal> {
        self.strikes(order, &self.ordered_action(order)?)?.iter().map(|strike| self.prospect(strike)).collect()
    }

    /// The chance that an action hits, or that its save is failed, before any reaction. `None` if nothing is rolled.
    pub fn chance_of(
        &self,
        by: &CombatantId,
        action: &Action,
        target: &CombatantId,
        circumstances: Circumstances,
    ) -> Option<f64> {
        let (by, target) = (by.clone(), target.clone());
        if action.bonus.is_some() {
            let strike =
                Strike { attacker: by, target, action: Arc::new(action.clone()), circumstances, rolled_by: None };
            return Some(self.prospect(&strike).ok()?.hit_chance().to_f64());
        }
        let save = action.save.as_ref()?;
        let throw = Throw {
            saver: target,
            against: action.name.clone(),
            ability: save.ability,
            dc: save.dc.or(self.sheet(&by).ok()?.spell_dc)?,
            caster: Some(by),
            magical: action.is_magical(),
            circumstances,
            purpose: Purpose::Blast { blast: "".into(), place: 0, deals_damage: save.decides_damage() },
        };
        let (roll, terms) = self.throw_roll(&throw).ok()?;
        let mut spell = odds::Spell::new(roll, save.damage.clone().unwrap_or_default(), save.half);
        spell.terms = terms;
        Some(spell.landing_chance().to_f64())
    }

    fn prospect(&self, strike: &Strike) -> Result<odds::Strike, Refusal> {
        let (roll, terms) = self.strike_roll(strike)?;
        let mut prospect = odds::Strike::new(roll, self.hit_dice(strike, false, &[]).unwrap_or_default());
        (prospect.terms, prospect.source) = (terms, strike.action.source());
        prospect.critical = self.hit_dice(strike, true, &[]);
        Ok(prospect)
    }
}
