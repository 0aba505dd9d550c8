//! A hero's spell at one monster.

use buckler_dice::exact::DEPTH;
use buckler_dice::{Expr, OddsError};
use buckler_rules::d20::odds::{Spell, spell_harm};
use buckler_rules::d20::{Ability, Cover, Edition, RollsCountAs, RuleSet, Save, SaveSituation};

use super::{Comparison, Creature, QuestionError, Side, explosion_note};
use crate::games::fifth::Sheet;

#[derive(Clone, Default)]
pub struct SavingAttack {
    pub rules: RuleSet,
    pub edition: Edition,
    pub caster: Creature,
    pub dc: i32,
    pub target: Creature,
    /// Stands in for the target's own save bonus.
    pub bonus: Option<i32>,
    pub name: Option<String>,
    /// Dexterity, if not given.
    pub ability: Option<Ability>,
    pub damage: Option<Expr>,
    pub half: bool,
    pub rounds: u16,
    pub advantage: bool,
    pub disadvantage: bool,
    pub cover: Cover,
    pub counts_as: RollsCountAs,
    pub massive_damage: bool,
    /// The face that Portent foretold, and the face that is used.
    pub portent: Option<(u32, u32)>,
}

impl SavingAttack {
    /// Fills in what was not given from one of the caster's actions, or from a built-in spell cast with `slot`.
    pub fn cast(&mut self, name: &str, slot: Option<u8>) -> Result<(), QuestionError> {
        let sheet = Sheet { spell_dc: Some(self.dc), ..self.caster.sheet.clone() };
        let action = sheet.action(name).cloned().map_or_else(|| sheet.cast(self.edition, name, slot), Ok)?;
        let save = action.save.ok_or_else(|| QuestionError::NoSave(action.name.clone()))?;
        self.name = Some(action.name);
        self.ability.get_or_insert(save.ability);
        self.damage = self.damage.take().or(save.damage);
        self.half |= save.half;
        self.massive_damage &= self.damage.is_some();
        Ok(())
    }

    pub fn answer(&self) -> Result<Comparison, QuestionError> {
        let portent = self.portent.map(|(foretold, _)| (foretold, foretold));
        let ordinary = Self { rules: RuleSet::CLASSIC, massive_damage: false, portent, ..self.clone() };
        let legendary =
            (self.target.sheet.legendary_resistance > 0).then(|| "Legendary Resistance is left out.".to_owned());
        Ok(Comparison {
            question: self.describe(),
            rules: self.rules,
            ours: self.side()?,
            classic: ordinary.side()?,
            player_attacks: true,
            rounds: self.rounds,
            notes: legendary
                .into_iter()
                .chain(self.damage.as_ref().and_then(|damage| explosion_note(damage, DEPTH)))
                .collect(),
        })
    }

    fn ability(&self) -> Ability {
        self.ability.unwrap_or(Ability::Dex)
    }

    fn bonus(&self) -> i32 {
        self.bonus.unwrap_or(self.target.sheet.save(self.ability()))
    }

    fn side(&self) -> Result<Side, OddsError> {
        let mut situation = SaveSituation::new(self.edition, self.target.stance, Some(self.ability()));
        (situation.caster, situation.cover, situation.magical) = (self.caster.stance, self.cover, true);
        situation.counts_as = self.counts_as.under(self.rules);
        let mut terms = situation.terms();
        terms.advantage |= self.advantage;
        terms.disadvantage |= self.disadvantage;

        let save = Save::new(self.bonus(), self.dc).with_massive_damage(self.massive_damage).with_terms(&terms);
        let mut spell = Spell::new(save.under(self.rules), self.damage.clone().unwrap_or_default(), self.half);
        (spell.terms, spell.foretold) = (terms, self.portent.map(|(_, used)| used));
        let target = self.target.as_target(self.edition);
        let harm = self.damage.is_some().then(|| spell_harm(&spell, &target, self.rounds)).transpose()?;
        Ok(Side { chance: spell.landing_chance(), critical: None, harm })
    }

    fn describe(&self) -> String {
        let mut effect = format!("{} at DC {}", self.name.as_deref().unwrap_or("An effect"), self.dc);
        if let Some(damage) = &self.damage {
            effect += &format!(" for {damage}{}", if self.half { ", half on a save" } else { "" });
        }
        let ability = self.ability.map(|ability| format!("{} ", ability.name().to_uppercase())).unwrap_or_default();
        let each = if self.rounds > 1 { ", each round" } else { "" };
        format!("{effect}{each}, against {}", self.target.describe(&format!("{ability}save {:+}", self.bonus())))
    }
}
