//! What an attack would leave, and what each option would make of that.

use buckler_rules::stonetop::{Effect, Effects};
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Stonetop,
    combatant::Combatant,
    damage::MAX_DAMAGE,
    playbook::NamedOption,
    threat::{Purchase, Threat},
    view::Dice,
    wording::Names,
};
use crate::table::{CombatantId, PromptId};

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
    /// What a `spend` calls it.
    pub option: String,
    pub label: String,
    pub effects: Effects,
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
        let (least, most) = match (&threat.rolled, &threat.damage) {
            (Some(rolled), _) => (rolled.total.into(), Some(rolled.total.into())),
            (None, damage) => damage.as_ref().map_or((0, None), |damage| damage.dice.bounds()),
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
        let lands_on = self.lands_on(threat);
        Outlook {
            on: threat.lands_on().cloned(),
            name: lands_on.map_or_else(|| names.target(&threat.target), |who| who.name.clone()),
            steps,
            armor: ends.map_or(0, |(low, _)| low.harm.penetration.leaves(low.armor)),
            loses: ends.map(|(low, high)| [low.hp, high.hp]),
            drops: ends.zip(lands_on).is_some_and(|((low, _), who)| who.is_up() && low.hp >= who.hp),
            effect: threat.effect_left(),
        }
    }

    /// Each of a defender's options against `attack`, or those that need none.
    pub(super) fn offers(&self, who: &Combatant, attack: Option<(&PromptId, &Threat)>, names: Names) -> Vec<Offer> {
        let fits = |named: &NamedOption| attack.is_some() || !named.option.effects.iter().any(Effect::needs_attack);
        self.options(who).filter(fits).map(|named| self.offer(who, &named, attack, names)).collect()
    }

    fn offer(&self, who: &Combatant, named: &NamedOption, attack: Option<(&PromptId, &Threat)>, names: Names) -> Offer {
        let (effects, threat) = (named.option.effects, attack.map(|(_, threat)| threat));
        let strikes = effects.contains(Effect::StrikeBack);
        let price = match self.price(who, named, attack) {
            Ok(_) if strikes && who.block.attacks.is_empty() => Err("has no damage die".to_owned()),
            Ok(_) if strikes && threat.is_some_and(|threat| threat.attackers.is_empty()) => {
                Err("has no attacker to strike".to_owned())
            }
            price => price,
        };
        let changes_it = effects.iter().any(|effect| effect.needs_attack() && effect != Effect::StrikeBack);
        let leaves = threat.filter(|_| changes_it && price.is_ok()).map(|threat| {
            let mut answered = threat.clone();
            answered.spends.push(Purchase::new(&who.id, named, "", 0));
            self.outlook(&answered, names)
        });
        let strikes = who.block.attacks.iter().filter(|_| strikes).map(|weapon| {
            let [damage, plain] =
                [named.from.is_some(), false].map(|riposte| Dice::of(&self.strike_back_damage(who, weapon, riposte)));
            StrikeBack { without_ambush: Some(plain).filter(|plain| *plain != damage), damage }
        });
        Offer {
            hero: who.id.clone(),
            option: named.name.clone(),
            label: named.option.label.clone(),
            effects,
            cost: price.as_ref().ok().copied(),
            objection: price.err(),
            leaves,
            strikes: strikes.collect(),
        }
    }
}
