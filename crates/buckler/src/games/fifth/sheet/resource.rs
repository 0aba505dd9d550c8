//! The things on a sheet that run out.

use buckler_rules::d20::{Cost, Feature};

use super::{Action, Sheet};

/// How many uses a feature such as Lucky has, unless the sheet's `uses` says.
const USUAL_USES: u8 = 3;

pub struct Resource {
    pub name: String,
    pub most: u8,
    pub refill: Refill,
}

/// When a resource comes back. A long rest brings back everything.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refill {
    EachTurn,
    /// At the start of a turn, on a d6 of at least this.
    Recharge(u8),
    ShortRest,
    LongRest,
}

impl Sheet {
    pub const LEGENDARY_ACTIONS: &str = "Legendary actions";
    pub const LEGENDARY_RESISTANCE: &str = "Legendary Resistance";

    pub fn slot_name(level: u8) -> String {
        format!("Level {level} slots")
    }

    pub fn resources(&self) -> impl Iterator<Item = Resource> {
        let resource = |name: &str, most, refill| Resource { name: name.into(), most, refill };
        let slots =
            (1..).zip(&self.slots).map(move |(level, most)| resource(&Self::slot_name(level), *most, Refill::LongRest));
        let legendary = [
            resource(Self::LEGENDARY_ACTIONS, self.legendary_actions, Refill::EachTurn),
            resource(Self::LEGENDARY_RESISTANCE, self.legendary_resistance, Refill::LongRest),
        ];
        let features = self.features.iter().filter(|feature| feature.cost() == Cost::Use).map(move |feature| {
            let inspired_again = feature == Feature::CuttingWords && self.level >= 5;
            let refill = if inspired_again { Refill::ShortRest } else { Refill::LongRest };
            resource(feature.title(), self.uses.get(&feature).copied().unwrap_or(USUAL_USES), refill)
        });
        let actions = self.all_actions().filter(|action| action.option_of.is_none());
        let actions =
            actions.filter_map(move |action| limit(action).map(|(most, refill)| resource(&action.name, most, refill)));
        let spells =
            self.spells.iter().filter_map(move |spell| Some(resource(&spell.name, spell.per_day?, Refill::LongRest)));
        slots.chain(legendary).filter(|resource| resource.most > 0).chain(features).chain(actions).chain(spells)
    }

    pub fn resource(&self, name: &str) -> Option<Resource> {
        self.resources().find(|resource| resource.name == name)
    }
}

fn limit(action: &Action) -> Option<(u8, Refill)> {
    (action.recharge.map(|face| (1, Refill::Recharge(face))))
        .or(action.per_rest.map(|most| (most, Refill::ShortRest)))
        .or(action.per_day.map(|most| (most, Refill::LongRest)))
}
