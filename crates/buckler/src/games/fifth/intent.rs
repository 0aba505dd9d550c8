//! What an order means: which ability, on whom, and with what said of its rolls.

use buckler_fifth::engine::{self, AbilityId, Declaration, Event, Known, ProfileId, Rulebook, Scope, Target, Who};
use buckler_fifth::language::{Amount, Definition, Does, Part, Stat};

use super::limits::{self, MOST_PROMPTS};
use super::sheet::checked_action;
use super::{Action, AttackOrder, Circumstances, State};
use crate::table::{CombatantId, Refusal};

/// The ability that the key `pack_tactics` credits.
const PACK_TACTICS: &str = "pack-tactics";

/// One use of an ability, not yet paid for.
#[derive(Debug, Clone, Default)]
pub struct Intent {
    pub by: Who,
    pub known: Known,
    pub targets: Vec<Target>,
    pub slot: u8,
    pub option: u8,
    pub amount: u8,
    pub form: ProfileId,
    pub again: bool,
    pub circumstances: engine::Circumstances,
    /// What has just been said of its user.
    pub facts: Vec<(AbilityId, bool)>,
}

impl Intent {
    pub fn state_facts(&self, fight: &mut engine::Fight) {
        for &(ability, holds) in &self.facts {
            fight.change(self.by, |creature| creature.set_fact(ability, holds));
        }
    }

    pub fn declaration(&self) -> Declaration<'_> {
        let Self { by, known, slot, option, form, again, circumstances, .. } = *self;
        Declaration {
            by,
            ability: known.ability,
            targets: &self.targets,
            slot,
            option,
            amount: self.amount.into(),
            form,
            again,
            circumstances,
        }
    }
}

impl Circumstances {
    pub fn for_engine(self, rulebook: &mut Rulebook) -> engine::Circumstances {
        let Self { advantage, disadvantage, cover, within_5ft, long_range, pack_tactics } = self;
        let advantage_from = pack_tactics.then(|| rulebook.look_up(PACK_TACTICS).ok()).flatten();
        engine::Circumstances { advantage, disadvantage, cover, within_5ft, long_range, advantage_from }
    }
}

impl State {
    /// An ability on a combatant's sheet.
    pub(super) fn known(&self, id: &CombatantId, name: &str) -> Result<Known, Refusal> {
        let who = self.who(id)?;
        self.rulebook.known(who.profile, name).ok_or_else(|| {
            let all = self
                .rulebook
                .profile(who.profile)
                .abilities
                .iter()
                .map(|known| self.rulebook.definition(known.ability));
            let usable = all.filter(|it| {
                it.spell.is_none() && (it.modifiers.len() + it.triggers.len() == 0 || !it.then.is_empty())
            });
            limits::none_called(&who.name, "action", name, usable.map(|it| it.name.as_str()))
        })
    }

    /// The ability that an order names, with the order's own figures.
    pub(super) fn ordered_ability(&self, rulebook: &mut Rulebook, order: &AttackOrder) -> Result<Known, Refusal> {
        let sheet = self.sheet(&order.attacker)?;
        let name = order.action.as_deref().or(sheet.attacks.first().map(|first| first.name.as_str()));
        let known = match (name.map(|name| self.known(&order.attacker, name)), order.bonus) {
            (Some(Ok(known)), _) => known,
            (Some(Err(missing)), None) => return Err(missing),
            (None, None) => {
                let name = self.name(&order.attacker);
                return Err(Refusal::invalid(format!(
                    "{name} has no attack: add one to the sheet, or give a `bonus` and `damage`"
                )));
            }
            (_, bonus) => {
                let improvised = Action {
                    name: name.unwrap_or_default().into(),
                    bonus,
                    damage: order.damage.clone(),
                    ..Action::default()
                };
                return Ok(rulebook.keep(checked_action(improvised)?.definition()).into());
            }
        };
        if order.bonus.is_none() && order.damage.is_none() && order.alternative.is_none() {
            return Ok(known);
        }
        let definition = self.rulebook.definition(known.ability);
        let action = sheet.action(&definition.name);
        let alternative = order.alternative.map(|place| {
            let missing = || Refusal::invalid(format!("{} has no alternative damage {place}", definition.name));
            action
                .and_then(|action| action.alternatives.get(place))
                .map(|other| other.damage.clone())
                .ok_or_else(missing)
        });
        let figures = checked_action(Action {
            bonus: order.bonus,
            damage: order.damage.clone().or(alternative.transpose()?),
            ..Action::default()
        })?;
        let changed = match action {
            Some(action) => {
                let (bonus, damage) = (figures.bonus.or(action.bonus), figures.damage.or(action.damage.clone()));
                checked_action(Action { bonus, damage, ..action.clone() })?.definition()
            }
            None => with_figures(definition.clone(), &figures),
        };
        Ok(Known { ability: rulebook.keep(changed), ..known })
    }

    /// The uses with an attack roll that an order comes to: one, or those of a routine. `rulebook` is a copy of the
    /// table's, and keeps whatever they need.
    pub fn ordered(&self, rulebook: &mut Rulebook, order: &AttackOrder) -> Result<Vec<Intent>, Refusal> {
        let (known, circumstances) =
            (self.ordered_ability(rulebook, order)?, order.circumstances().for_engine(rulebook));
        let definition = rulebook.definition(known.ability);
        let all = match definition.routines.get(order.routine) {
            _ if definition.attack().is_some() => vec![known],
            Some(steps) => {
                steps.iter().filter_map(|step| self.known(&order.attacker, step).ok()).take(MOST_PROMPTS + 1).collect()
            }
            None if definition.routines.is_empty() => Vec::new(),
            None => return Err(Refusal::invalid(format!("{} has no routine {}", definition.name, order.routine))),
        };
        let (by, target) = (self.who(&order.attacker)?.number, self.who(&order.target)?.number);
        let fact = |(name, holds): (&String, &bool)| Ok((self.known(&order.attacker, name)?.ability, *holds));
        let facts = order.facts.iter().map(fact).collect::<Result<Vec<_>, Refusal>>()?;
        let attacks = all.into_iter().filter(|known| rulebook.definition(known.ability).attack().is_some());
        let intent = |known: Known| {
            let definition = rulebook.definition(known.ability);
            self.must_have_figures_for(&order.attacker, definition)?;
            let slot = match known.level.unwrap_or(0).max(definition.level()) {
                0 => 0,
                _ => self.fight_by(rulebook).usual_slot(by, known),
            };
            let rays = self.count(rulebook, by, known, slot, definition.rays.as_ref()).unwrap_or(1);
            let targets = (0..rays as u16).map(|place| Target { who: target, place }).collect();
            Ok(Intent { by, known, targets, slot, amount: 1, circumstances, facts: facts.clone(), ..Intent::default() })
        };
        let most = if self.fight_by(rulebook).allowance(by).one_attack { 1 } else { usize::MAX };
        attacks.take(most).map(intent).collect()
    }

    /// How many rays or targets an ability has in these hands, if it says.
    pub(super) fn count(
        &self,
        rulebook: &Rulebook,
        by: Who,
        known: Known,
        slot: u8,
        amount: Option<&Amount>,
    ) -> Option<usize> {
        let (amount, fight) = (amount?, self.fight_by(rulebook));
        let frame = engine::Frame { slot, ..fight.frame(by, known.ability) };
        Some(fight.number(amount, Scope::new(&frame, &Event::of(by))).clamp(1, MOST_PROMPTS as i32) as usize)
    }

    /// Refuses an ability that would be played with a spellcasting figure that the sheet lacks.
    pub(super) fn must_have_figures_for(&self, id: &CombatantId, definition: &Definition) -> Result<(), Refusal> {
        if !definition.lacks_figures_on(self.sheet(id)?) {
            return Ok(());
        }
        Err(Refusal::invalid(format!(
            "{} has no save DC, which {} needs: put `spell_dc` on the sheet",
            self.name(id),
            definition.name
        )))
    }

    /// Whether an ability adds a spellcasting modifier that the sheet gives no way to know.
    pub(super) fn lacks_modifier_for(&self, id: &CombatantId, definition: &Definition) -> bool {
        let adds_it =
            |part: Part| matches!(part, Part::Amount(amount) if amount.stats().any(|stat| stat == Stat::SpellModifier));
        self.sheet(id).is_ok_and(|sheet| sheet.spell_dc.is_none()) && definition.has(adds_it)
    }
}

fn with_figures(mut definition: Definition, figures: &Action) -> Definition {
    for step in &mut definition.then {
        if let Does::Attack(attack) = &mut step.does {
            attack.bonus = figures.bonus.or(attack.bonus);
            attack.damage = figures.damage.clone().map(Amount::from).or(attack.damage.take());
        }
    }
    definition
}
