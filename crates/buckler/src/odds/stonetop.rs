//! Stonetop's Defend.

use std::collections::BTreeMap;

use buckler_dice::{Fraction, OddsError};
use buckler_rules::stonetop::odds::{Danger, Protection, protection, readiness};
use buckler_rules::stonetop::{Defender, Penetration};

use super::creature::find_name;
use super::{QuestionError, decimal};
use crate::fight::Fight;
use crate::games::Opening;
use crate::games::stonetop::CombatantView;
use crate::table::Game;

#[derive(Default)]
pub struct Defend {
    pub defender: Defender,
    pub advantage: bool,
    pub disadvantage: bool,
    pub armor: u32,
    pub danger: Option<Danger>,
}

pub struct Held {
    pub readiness: BTreeMap<u32, Fraction>,
    pub mean: Fraction,
    pub protection: Option<Protection>,
    /// The answer, in a line or two.
    pub sentences: Vec<String>,
}

pub fn stonetop_combatants(fight: Fight) -> Result<Vec<CombatantView>, QuestionError> {
    match fight.opening {
        Opening::Stonetop(fight) => Ok(fight.gm_view().combatants),
        _ => Err(QuestionError::WrongGame("Stonetop")),
    }
}

fn named<'a>(combatants: &'a [CombatantView], name: &str) -> Result<&'a CombatantView, QuestionError> {
    Ok(&combatants[find_name(combatants.iter().map(|who| &*who.public.name), name)?])
}

impl Defend {
    /// The question for one of a fight's `combatants`, against the first attack of another.
    pub fn in_fight(
        combatants: &[CombatantView],
        hero: Option<&str>,
        monster: Option<&str>,
    ) -> Result<Self, QuestionError> {
        let mut question = Self::default();
        if let Some(hero) = hero.map(|name| named(combatants, name)).transpose()? {
            question.defender = hero.defender;
            question.armor = hero.armor;
        }
        if let Some(monster) = monster.map(|name| named(combatants, name)).transpose()? {
            let attack = monster
                .attacks
                .iter()
                .find(|attack| !attack.is_effect())
                .ok_or_else(|| QuestionError::Unarmed(monster.public.name.clone()))?;
            let danger = question.danger.insert(Danger::new(attack.damage.clone()));
            danger.edge = attack.edge;
            danger.penetration = Penetration::of_tags(attack.tags.iter().chain(&monster.tags).map(String::as_str));
        }
        Ok(question)
    }

    pub fn answer(&self) -> Result<Held, OddsError> {
        let readiness = readiness(self.defender, self.defender.roll(self.advantage, self.disadvantage));
        let mean = readiness.iter().map(|(held, chance)| chance * &Fraction::new(*held, 1)).sum();
        let against = |danger| protection(self.defender, &readiness, self.armor, danger);
        let protection = self.danger.as_ref().map(against).transpose()?;

        let shield = if self.defender.shield { " with a shield" } else { "" };
        let mut sentences = vec![format!(
            "Defend at {:+}{shield} holds {} Readiness on average.",
            self.defender.modifier,
            decimal(&mean)
        )];
        if let Some((danger, Protection { undefended, saved, .. })) = self.danger.as_ref().zip(protection.as_ref()) {
            sentences.push(format!(
                "Against {} × {} with {} armor, spending 1 on each attack saves {} of {} HP on average.",
                danger.attacks,
                danger.damage,
                self.armor,
                decimal(saved),
                decimal(undefended)
            ));
        }
        Ok(Held { readiness, mean, protection, sentences })
    }
}
