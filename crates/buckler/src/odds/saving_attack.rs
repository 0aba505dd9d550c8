//! A hero's spell at one monster.

use buckler_dice::Expr;
use buckler_fifth::engine::{Circumstances, Declaration, Fight, Frame, Rulebook, Scope};
use buckler_fifth::language::{Definition, Does, Part, SaveStep, Step};
use buckler_fifth::odds::{Act, Duel, Offers, Question};
use buckler_rules::d20::{Ability, MonsterDamage, RuleSet};

use super::{Comparison, Creature, QuestionError, Side, notes};
use crate::games::fifth::Action;

#[derive(Clone, Default)]
pub struct SavingAttack {
    pub rulebook: Rulebook,
    pub caster: Creature,
    pub dc: i32,
    pub target: Creature,
    /// Stands in for the target's own save bonus.
    pub bonus: Option<i32>,
    /// One of the caster's actions, or else any ability. It gives whatever of the next four was not given.
    pub spell: Option<String>,
    pub slot: Option<u8>,
    /// Dexterity, if nothing gives it.
    pub ability: Option<Ability>,
    pub damage: Option<Expr>,
    pub half: bool,
    pub rounds: u16,
    pub circumstances: Circumstances,
    /// The face that Portent foretold, and the face that is used.
    pub portent: Option<(u32, u32)>,
}

impl SavingAttack {
    pub fn can_ask_about(definition: &Definition) -> bool {
        first_save(definition).is_some()
    }

    pub fn answer(&self) -> Result<Comparison, QuestionError> {
        let mut ordinary = Self { portent: self.portent.map(|(foretold, _)| (foretold, foretold)), ..self.clone() };
        (ordinary.rulebook.rules, ordinary.rulebook.settings.massive_damage) = (RuleSet::CLASSIC, false);
        let mut comparison = self.answer_alone()?;
        comparison.classic = ordinary.answer_alone()?.ours;
        Ok(comparison)
    }

    /// With nothing for ordinary 5e.
    fn answer_alone(&self) -> Result<Comparison, QuestionError> {
        let mut rulebook = self.rulebook.clone();
        let (effect, save, is_whole) = self.effect(&mut rulebook)?;
        let (mut caster, mut target) = (self.caster.clone(), self.target.clone());
        caster.sheet.spell_dc = Some(self.dc);
        target.sheet.saves.extend(self.bonus.map(|bonus| (save.ability, bonus)));
        let mut duel = Duel::new(rulebook, &caster, &target)?;
        let ability = duel.rulebook.keep(effect);
        let mut declared = duel.declare(Duel::HERO, ability, self.circumstances);
        declared.slot = self.slot.filter(|_| declared.slot > 0).unwrap_or(declared.slot);

        let question = Question {
            fight: duel.fight(),
            round: vec![Act { declared, foretold: self.portent.map(|(_, used)| used as u8) }],
            target: Duel::MONSTER,
            offers: Offers::Among(duel.given.iter().map(|(_, ability)| *ability).collect()),
        };
        let hp = target.hp_in(&question);
        let answer = question.answer(hp, self.rounds)?;
        let is_a_spell_or_typed = self.spell.is_some() || self.damage.is_some();
        let damage = damage_of(&question.fight, &declared, &save).filter(|_| is_a_spell_or_typed);

        let name = &duel.rulebook.definition(ability).name;
        let mut notes = notes::of(&duel, Duel::MONSTER, &answer, damage.iter());
        notes.extend((!is_whole).then(|| format!("Only the save of {name} is counted.")));
        notes.extend(answer.chances.success.is_none().then(|| format!("{name} asks no save of this target.")));

        let mut effect = format!("{name} at DC {}", self.dc);
        if let Some(damage) = &damage {
            effect += &format!(" for {damage}{}", if save.half { ", half on a save" } else { "" });
        }
        let is_named = self.spell.is_some() || self.ability.is_some();
        let saves_with = if is_named { format!("{} ", save.ability.name().to_uppercase()) } else { String::new() };
        let figure = format!("{saves_with}save {:+}", target.sheet.save(save.ability));
        let each = if self.rounds > 1 { ", each round" } else { "" };

        let is_harmful = damage.is_some() || answer.harm.damage.highest() > 0;
        let harm = is_harmful.then_some(answer.harm);
        Ok(Comparison {
            question: format!("{effect}{each}, against {}", target.describe(&figure, hp)),
            rules: self.rulebook.rules,
            ours: Side { chance: answer.chances.success.unwrap_or_default(), critical: None, harm },
            classic: Side::default(),
            player_attacks: true,
            rounds: self.rounds,
            hp,
            notes,
        })
    }

    /// What is used, with the figures that were given laid over it; its save; and whether that is all of the ability.
    fn effect(&self, rulebook: &mut Rulebook) -> Result<(Definition, SaveStep, bool), QuestionError> {
        let mut effect = match &self.spell {
            Some(name) => match self.caster.sheet.action(name).map(Action::definition) {
                Some(own) => own,
                None => rulebook.look_up(name).map(|ability| rulebook.definition(ability).clone())?,
            },
            None => {
                // With damage of 0, Massive Damage still bears on the roll.
                let save = SaveStep { damage: Some(Expr::default().into()), ..SaveStep::new(Ability::Dex) };
                Definition { then: vec![Does::Save(Box::new(save)).into()], ..Definition::named("An effect") }
            }
        };
        if self.slot.is_some_and(|slot| slot < effect.level()) {
            return Err(QuestionError::SlotTooLow { level: effect.level(), name: effect.name });
        }
        let is_a_save = |step: &Step| matches!(step.does, Does::Save(_));
        let is_whole = effect.then.iter().any(is_a_save) && effect.attack().is_none();
        if !is_whole {
            let save = first_save(&effect).cloned().ok_or_else(|| QuestionError::NoSave(effect.name.clone()))?;
            effect.then = vec![Does::Save(Box::new(save)).into()];
        }
        effect.magical = true;
        for step in &mut effect.then {
            let Does::Save(save) = &mut step.does else { continue };
            (save.dc, save.ability) = (None, self.ability.unwrap_or(save.ability));
            save.damage = self.damage.clone().map(Into::into).or(save.damage.take());
            save.half |= self.half;
        }
        let save = first_save(&effect).cloned().ok_or_else(|| QuestionError::NoSave(effect.name.clone()))?;
        Ok((effect, save, is_whole))
    }
}

fn first_save(definition: &Definition) -> Option<&SaveStep> {
    let mut first = None;
    definition.walk(&mut |part| {
        if let Part::Step(Step { does: Does::Save(save), .. }) = part {
            first.get_or_insert(&**save);
        }
    });
    first
}

fn damage_of(fight: &Fight, declared: &Declaration, save: &SaveStep) -> Option<Expr> {
    let frame = Frame { slot: declared.slot, ..fight.frame(declared.by, declared.ability) };
    let event = fight.event(&frame, Duel::MONSTER);
    Some(fight.formula(save.damage.as_ref()?, Scope::new(&frame, &event)).expr(MonsterDamage::Rolled))
}
