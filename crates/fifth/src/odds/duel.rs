//! A fight between one hero and one monster, made for a question.

use std::convert::Infallible;

use buckler_rules::d20::{Conditions, Damage, SaveOutcome};

use super::branches::average;
use crate::engine::{
    AbilityId, ChoiceNeed, Circumstances, Creature, D20Need, Declaration, DiceNeed, Driver, Effect, Engine, Event,
    Faces, Fight, Frame, Mitigation, Outcome, Reply, Rulebook, Ruling, Side, Target, Who,
};
use crate::language::{Does, Takes};
use crate::packs::NotFound;
use crate::sheet::Sheet;

/// The HP of someone whose HP were not given.
const PLENTY: i32 = 1_000;

#[derive(Debug, Clone, Default)]
pub struct Duelist {
    pub sheet: Sheet,
    /// With any temporary HP.
    pub hp: Option<i32>,
    pub conditions: Conditions,
    pub exhaustion: u8,
    /// The names of abilities that they have besides. Those that are used on a turn have been used already.
    pub given: Vec<String>,
}

pub struct Duel {
    pub rulebook: Rulebook,
    pub(super) creatures: Vec<(Who, Creature)>,
    /// Each of the duelists' `given` abilities.
    pub given: Vec<(Who, AbilityId)>,
}

impl Duel {
    pub const HERO: Who = Who(1);
    pub const MONSTER: Who = Who(2);

    pub fn new(mut rulebook: Rulebook, hero: &Duelist, monster: &Duelist) -> Result<Self, NotFound> {
        // An offer is then made only if it could change the roll.
        rulebook.settings.show_dc = true;
        let mut duel = Self { rulebook, creatures: Vec::new(), given: Vec::new() };
        duel.join(Self::HERO, Side::Hero, hero)?;
        duel.join(Self::MONSTER, Side::Monster, monster)?;
        Ok(duel)
    }

    fn join(&mut self, who: Who, side: Side, duelist: &Duelist) -> Result<(), NotFound> {
        let (mut sheet, mut conditions, mut exhaustion) =
            (duelist.sheet.clone(), duelist.conditions, duelist.exhaustion);
        for name in &duelist.given {
            let ability = self.rulebook.look_up(name)?;
            match self.rulebook.as_condition(ability) {
                Some(condition) => conditions = conditions.with(condition),
                None if ability == self.rulebook.exhaustion() => exhaustion = exhaustion.saturating_add(1),
                None if self.given.contains(&(who, ability)) => {}
                None => {
                    sheet.features.insert(self.rulebook.id(ability).to_owned());
                    self.given.push((who, ability));
                }
            }
        }
        let hp = duelist.hp.unwrap_or(PLENTY).max(1);
        let profile = sheet.profile(hp, &mut self.rulebook)?;
        let effects = conditions.iter().map(|condition| Effect {
            frame: Frame { origin: self.rulebook.condition(condition).into(), bearer: who, ..Frame::default() },
            conditions: Conditions::EMPTY.with(condition),
            ..Effect::default()
        });
        let effects = effects.collect();
        let creature = Creature::new(side, self.rulebook.push_profile(profile.into()), hp);
        self.creatures.push((who, Creature { effects, exhaustion, ..creature }));
        Ok(())
    }

    pub fn foe_of(who: Who) -> Who {
        if who == Self::HERO { Self::MONSTER } else { Self::HERO }
    }

    /// One duelist's use of an ability on the other, at its own level.
    pub fn declare(&self, by: Who, ability: AbilityId, circumstances: Circumstances) -> Declaration<'static> {
        let slot = self.rulebook.definition(ability).level();
        Declaration { by, ability, targets: aimed_at(Self::foe_of(by)), slot, circumstances, ..Declaration::default() }
    }

    /// Before any `given` ability has been used.
    pub fn fresh(&self) -> Fight<'_> {
        Fight::new(&self.rulebook, self.creatures.iter().cloned())
    }

    pub fn fight(&self) -> Fight<'_> {
        let mut fight = self.fresh();
        for &(by, ability) in &self.given {
            let Some(on) = self.used_on(by, ability) else { continue };
            let mut driver = Beforehand;
            let mut engine = Engine::new(&mut fight, &mut driver);
            let mut used =
                engine.declare(&Declaration { targets: aimed_at(on), ..self.declare(by, ability, Default::default()) });
            // It needs no concentration, as if a friend had cast it, so that several can be asked about.
            used.frame.held = false;
            engine.end_concentration(by);
            let Ok(()) = engine.run_use(&mut used);
            engine.play_follow_ups();
        }
        fight
    }

    /// Whom a `given` ability has been used on: the foe, if it is one that foes resist. `None` if it waits for its moment.
    pub fn used_on(&self, by: Who, ability: AbilityId) -> Option<Who> {
        let definition = self.rulebook.definition(ability);
        let is_resisted = definition.then.iter().any(|step| match &step.does {
            Does::Save(save) => !save.unwilling,
            does => matches!(does, Does::Attack(_) | Does::Damage(_)),
        });
        let is_used = !definition.then.is_empty() && definition.takes != Takes::Reaction;
        is_used.then(|| if is_resisted { Self::foe_of(by) } else { by })
    }
}

pub(super) fn aimed_at(who: Who) -> &'static [Target] {
    if who == Duel::HERO { &[Target { who: Duel::HERO, place: 0 }] } else { &[Target { who: Duel::MONSTER, place: 0 }] }
}

/// Plays what happened before the question: every save fails, dice give their average, and no one is hurt.
struct Beforehand;

impl Driver for Beforehand {
    type Wait = Infallible;

    fn ruling(&mut self) -> Option<Ruling> {
        Some(Ruling::Forced(Outcome::Save(SaveOutcome::Landed)))
    }

    fn d20(&mut self, _: &Fight, _: &D20Need) -> Result<Reply<Faces>, Infallible> {
        Ok(Reply::Cancelled)
    }

    fn dice(&mut self, _: &Fight, need: &DiceNeed) -> Result<Reply<Damage>, Infallible> {
        Ok(Reply::Rolled(average(&need.formula.expr(Default::default()))))
    }

    fn choose(&mut self, _: &Fight, _: &ChoiceNeed) -> Result<Option<usize>, Infallible> {
        Ok(None)
    }

    fn retarget(&mut self, _: &Fight, _: &Event) -> Result<Option<Who>, Infallible> {
        Ok(None)
    }

    fn mitigate(&mut self, _: &Fight, _: &Event, damage: &mut Damage, _: &Mitigation) {
        *damage = Damage::NONE;
    }
}
