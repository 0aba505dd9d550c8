//! What an attack would leave, and what each option would make of that.

use buckler_rules::stonetop::{Effect, Spend};
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Stonetop,
    combatant::Combatant,
    prompt::{Bought, MAX_DAMAGE, Threat},
    telling::Names,
    view::Dice,
};
use crate::table::CombatantId;

/// How an attack would land.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "stonetop.Outlook")]
pub struct Outlook {
    /// Who it lands on. A place or a thing has no id.
    pub on: Option<CombatantId>,
    pub name: String,
    /// The damage, then what halving leaves, such as `["5", "3"]`. Before the roll each is a range, such as `1–8`.
    pub steps: Vec<String>,
    /// The armor that counts against it.
    pub armor: u32,
    /// The least and the most HP lost, which are the same once the damage is rolled. `null` if it deals none.
    pub loses: Option<[u32; 2]>,
    /// Even the least would drop them.
    pub drops: bool,
    pub effect: Option<String>,
}

/// One option for one defender.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "stonetop.Offer")]
pub struct Offer {
    pub hero: CombatantId,
    pub option: Spend,
    /// Its price in Readiness, if it can be bought.
    pub cost: Option<u32>,
    /// Why it cannot, after the defender's name.
    pub objection: Option<String>,
    /// How the attack would then land, if that changes.
    pub leaves: Option<Outlook>,
    /// What striking back would roll, with each of their weapons.
    pub strikes: Vec<StrikeBack>,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "stonetop.StrikeBack")]
pub struct StrikeBack {
    pub damage: Dice,
    /// The dice if another Ambush option is taken in the place of +1d4.
    pub without_ambush: Option<Dice>,
}

impl Stonetop {
    pub(super) fn outlook(&self, threat: &Threat, names: Names) -> Outlook {
        let (least, most) = match (&threat.thrown, &threat.blow) {
            (Some(thrown), _) => (thrown.total.into(), Some(thrown.total.into())),
            (None, blow) => blow.as_ref().map_or((0, None), |blow| blow.damage.bounds()),
        };
        let ends = self.loss(threat, least).zip(self.loss(threat, most.unwrap_or(MAX_DAMAGE)));
        let range = |least: u32, top: u32| match most {
            None => format!("{least}+"),
            Some(_) if least == top => least.to_string(),
            Some(_) => format!("{least}–{top}"),
        };
        let mut steps = Vec::new();
        if let Some((low, high)) = ends {
            steps.push(range(low.harm.damage, high.harm.damage));
            steps.extend(low.harm.halved.then(|| range(low.before_armor, high.before_armor)));
        }
        let sufferer = self.sufferer(threat);
        Outlook {
            on: threat.sufferer().cloned(),
            name: sufferer.map_or_else(|| names.mark(&threat.target), |who| who.name.clone()),
            steps,
            armor: ends.map_or(0, |(low, _)| low.harm.penetration.leaves(low.armor)),
            loses: ends.map(|(low, high)| [low.hp, high.hp]),
            drops: ends.zip(sufferer).is_some_and(|((low, _), who)| who.is_up() && low.hp >= who.hp),
            effect: threat.effect_left(),
        }
    }

    /// Each of a defender's options against `threat`, or those that need no attack.
    pub(super) fn offers(&self, who: &Combatant, threat: Option<&Threat>, names: Names) -> Vec<Offer> {
        let (defender, purse) = (self.defender(who, false), self.purse(who));
        let offer = |option: Spend| {
            let effects = option.effects();
            let price = defender.price(option, purse, threat.map(|threat| threat.occasion(&who.id)));
            let strikes = effects.contains(Effect::StrikeBack);
            let objection = match price {
                Err(objection) => Some(objection.to_string()),
                Ok(_) if strikes && who.block.attacks.is_empty() => Some("has no damage die".to_owned()),
                Ok(_) if strikes && threat.is_some_and(|threat| threat.attackers.is_empty()) => {
                    Some("has no attacker to strike".to_owned())
                }
                Ok(_) => None,
            };
            let changes_it = effects.iter().any(|effect| effect.needs_attack() && effect != Effect::StrikeBack);
            let leaves = threat.filter(|_| changes_it && objection.is_none()).map(|threat| {
                let mut answered = threat.clone();
                answered.spends.push(Bought { by: who.id.clone(), option, note: String::new(), revision: 0 });
                self.outlook(&answered, names)
            });
            let cost = price.ok().filter(|_| objection.is_none());
            let strikes = who.block.attacks.iter().filter(|_| strikes).map(|weapon| {
                let [damage, plain] = [true, false].map(|ambush| Dice::of(&self.riposte(who, option, weapon, ambush)));
                StrikeBack { without_ambush: Some(plain).filter(|plain| *plain != damage), damage }
            });
            Offer { hero: who.id.clone(), option, cost, objection, leaves, strikes: strikes.collect() }
        };
        let fits = |option: &Spend| threat.is_some() || !option.effects().iter().any(Effect::needs_attack);
        defender.spends().filter(fits).map(offer).collect()
    }
}
