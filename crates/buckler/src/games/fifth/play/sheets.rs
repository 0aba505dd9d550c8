//! Heroes from character sheets, and newer sheets for those who are seated.

use super::{Done, Play};
use crate::games::fifth::command::SheetOrder;
use crate::games::fifth::limits::{self, MOST_IN_A_LIST};
use crate::games::fifth::{Listing, OptionalKey, Side};
use crate::table::{CombatantId, Refusal};

impl Play<'_, '_> {
    pub(super) fn seat_sheets(&mut self, orders: &[SheetOrder]) -> Done {
        limits::within("sheets", orders.len(), 1..=MOST_IN_A_LIST)?;
        orders.iter().try_for_each(|SheetOrder { hero, sheet }| {
            let seated = match hero {
                Some(hero) => self.replace_sheet(hero, sheet),
                None => self.add(Side::Hero, sheet, None),
            };
            seated.map_err(|refusal| match (refusal, &sheet.name) {
                (Refusal::Invalid(why), Some(name)) if orders.len() > 1 => {
                    Refusal::Invalid(format!("{name:.100}: {why}"))
                }
                (refusal, _) => refusal,
            })
        })
    }

    fn replace_sheet(&mut self, hero: &CombatantId, sheet: &Listing) -> Done {
        use OptionalKey::{AttacksPerTurn, Dexterity, PactSlots, Slots, SpellAttack, SpellDc};
        self.must_run(hero)?;
        let vitals = self.state.who(hero)?.vitals;
        let left = |most: i32| most.saturating_sub(vitals.max_hp - vitals.hp).min(most).max(1);
        let changes = Listing {
            name: None,
            current_hp: sheet.hp.filter(|_| vitals.hp > 0).map(left),
            weapons: Some(sheet.weapons.clone().unwrap_or_default()),
            unset: Some(vec![AttacksPerTurn, Dexterity, PactSlots, Slots, SpellAttack, SpellDc]),
            ..sheet.clone()
        };
        self.edit(hero, &changes)
    }
}
