//! A sheet, as the simulator plays it.

use std::sync::Arc;

use buckler_rules::d20::{Ability, Affinities, Cost as FeatureCost, Feature, MonsterDamage};
use buckler_statblock::{CastingTime, bestiary};

use super::{
    MONSTERS, PARTY,
    moves::{Cost, Extra, Move, Spends, on_a_hit},
};
use crate::games::fifth::{Action, KnownSpell, Refill, Scene, Sheet, Side, Takes};
use crate::sim::setup::Member;

/// The spells that go on from round to round, and what each later use takes.
const LASTING: [(&str, Takes); 14] = [
    ("Arcane Hand", Takes::BonusAction),
    ("Arcane Sword", Takes::BonusAction),
    ("Black Tentacles", Takes::Nothing),
    ("Call Lightning", Takes::Action),
    ("Cloudkill", Takes::Nothing),
    ("Flame Blade", Takes::Action),
    ("Flaming Sphere", Takes::BonusAction),
    ("Heat Metal", Takes::BonusAction),
    ("Insect Plague", Takes::Nothing),
    ("Moonbeam", Takes::Nothing),
    ("Spirit Guardians", Takes::Nothing),
    ("Spiritual Weapon", Takes::BonusAction),
    ("Sunbeam", Takes::Action),
    ("Vampiric Touch", Takes::Action),
];

/// Spells whose dice alone would misrepresent them.
const MISLEADING: [&str; 4] = ["Control Water", "Earthquake", "Goodberry", "Revivify"];

/// The features that may answer an attack, in the order in which a hero tries them.
pub const REACTIONS: [Feature; 7] = [
    Feature::DefensiveDuelist,
    Feature::Shield,
    Feature::CuttingWords,
    Feature::Lucky,
    Feature::SilveryBarbs,
    Feature::UncannyDodge,
    Feature::Deflect,
];

/// What one combatant can do, or several who are alike.
#[derive(Default)]
pub struct Kit {
    pub side: usize,
    pub sheet: Arc<Sheet>,
    pub saves: [i32; 6],
    pub regenerates: bool,
    /// `None` if it takes all damage as it comes.
    pub affinities: Option<Affinities>,
    pub humanoid: bool,
    pub moves: Vec<Move>,
    pub actions: Vec<Choice>,
    pub bonus_actions: Vec<Choice>,
    pub legendary: Vec<Choice>,
    /// The later rounds of spells that take no action, as places in `moves`.
    pub auras: Vec<usize>,
    /// Its healing, as places in `moves`: bonus actions first, and the lowest slots first.
    pub heals: Vec<usize>,
    /// Each with the pool of its uses, if it has one.
    pub reactions: Vec<(Feature, Option<usize>)>,
    pub pools: Vec<Pool>,
    /// The pools that can come back at the start of a turn.
    pub refills: Vec<usize>,
    /// Each level of slot that it has, lowest first, and its pool.
    pub slots: Vec<(u8, usize)>,
    pub legendary_resistance: Option<usize>,
}

/// Something that runs out.
pub struct Pool {
    pub name: String,
    pub most: u8,
    pub refill: Refill,
}

/// One way to spend an action, as places in the kit's moves. A routine starts with the action that names it.
pub type Choice = Vec<usize>;

impl Kit {
    pub fn new(member: &Member, scene: &Scene) -> Self {
        let Member { who, sheet, stat_block } = member;
        let pools = sheet.resources().map(|it| Pool { name: it.name, most: it.most, refill: it.refill }).collect();
        let mut kit = Self {
            regenerates: member.sheet.regeneration > 0,
            side: if member.is_monster() { MONSTERS } else { PARTY },
            sheet: Arc::clone(sheet),
            saves: std::array::from_fn(|place| sheet.save(Ability::ALL[place])),
            affinities: Some(sheet.affinities()).filter(|affinities| *affinities != Affinities::default()),
            humanoid: stat_block.as_ref().is_none_or(|block| block.kind.to_lowercase().contains("humanoid")),
            pools,
            ..Self::default()
        };
        let comes_back = |pool: &usize| matches!(kit.pools[*pool].refill, Refill::EachTurn | Refill::Recharge(_));
        kit.refills = (0..kit.pools.len()).filter(comes_back).collect();
        kit.slots = (1..=9).filter_map(|level| Some((level, kit.pool(&Sheet::slot_name(level))?))).collect();
        kit.legendary_resistance = kit.pool(Sheet::LEGENDARY_RESISTANCE);
        // The table offers reactions to heroes alone.
        let reacts = |feature: &Feature| who.side == Side::Hero && sheet.features.contains(*feature);
        let uses = |feature: Feature| kit.pool(feature.title()).filter(|_| feature.cost() == FeatureCost::Use);
        kit.reactions = REACTIONS.into_iter().filter(reacts).map(|feature| (feature, uses(feature))).collect();

        let spells = sheet.spells.iter().flat_map(|spell| kit.castings(spell, scene));
        let actions: Vec<_> = sheet.all_actions().cloned().chain(spells).collect();
        actions.into_iter().for_each(|action| kit.learn(action, member, scene));
        (0..kit.moves.len()).for_each(|place| kit.offer(place));
        let moves = &kit.moves;
        kit.heals.sort_by_key(|heal| (moves[*heal].action.takes != Takes::BonusAction, moves[*heal].action.slot));
        kit
    }

    fn pool(&self, name: &str) -> Option<usize> {
        self.pools.iter().position(|pool| pool.name == name)
    }

    /// A spell at each level at which it can be cast.
    fn castings(&self, known: &KnownSpell, scene: &Scene) -> Vec<Action> {
        let cast = |slot| self.sheet.cast(scene.edition, &known.name, slot).ok();
        let playable = bestiary::spell(scene.edition, &known.name).is_ok_and(|spell| {
            let smites = spell.name.ends_with(" Smite") || spell.name.ends_with(" Strike") && spell.area.is_none();
            spell.casting_time != CastingTime::Longer && !smites && !MISLEADING.contains(&&*spell.name)
        });
        match cast(None).filter(|_| playable) {
            Some(Action { slot: Some(lowest), .. }) if !self.sheet.slots.is_empty() => {
                self.slots.iter().filter(|(level, _)| *level >= lowest).filter_map(|slot| cast(Some(slot.0))).collect()
            }
            other => other.into_iter().collect(),
        }
    }

    fn learn(&mut self, mut action: Action, member: &Member, scene: &Scene) {
        if let Some(save) = &mut action.save {
            let Some(dc) = save.dc.or(self.sheet.spell_dc) else { return };
            save.dc = Some(dc);
        }
        let Some(costs) = self.costs_of(&action) else { return };
        let method = if member.who.seat().is_some() { MonsterDamage::Player } else { scene.settings.monster_damage };
        let mut new = Move::new(action, costs, method, &scene.simulation);
        if new.hit.is_some() {
            new.extras = self.extras(&new.action, member, method);
        }
        // Those who save against a presence or a song are commonly immune afterwards.
        if new.costs.is_empty() && new.action.area.is_some() && !new.deals_damage() {
            new.costs.push(Cost { pool: self.pools.len(), uses: 1 });
            self.pools.push(Pool { name: new.action.name.clone(), most: 1, refill: Refill::LongRest });
        }
        let later = LASTING.iter().find(|(name, _)| new.action.spell && *name == new.action.name);
        let again = later.map(|&(_, takes)| Move {
            action: Action { takes, slot: None, ..new.action.clone() },
            costs: Vec::new(),
            again: true,
            ..new.clone()
        });
        new.lasts = again.is_some();
        self.moves.push(new);
        self.moves.extend(again);
    }

    /// `None` if it takes a slot of a level that the sheet lacks.
    fn costs_of(&self, action: &Action) -> Option<Vec<Cost>> {
        let slot = match action.slot.filter(|_| !self.sheet.slots.is_empty()) {
            Some(level) => Some(self.pool(&Sheet::slot_name(level))?),
            None => None,
        };
        let all = [(self.pool(action.pool()), 1), (self.pool(Sheet::LEGENDARY_ACTIONS), action.legendary), (slot, 1)];
        Some(all.into_iter().filter_map(|(pool, uses)| Some(Cost { pool: pool.filter(|_| uses > 0)?, uses })).collect())
    }

    fn extras(&self, action: &Action, member: &Member, method: MonsterDamage) -> Vec<Extra> {
        let dice = |extra: &_| on_a_hit(&action.typed_alike(extra), method);
        let buffs = member.who.effects.iter().filter_map(|effect| {
            Some(Extra {
                name: effect.name.clone(),
                spends: Spends::Buff,
                dice: vec![dice(effect.buff.damage_on(action)?)],
            })
        });
        let riders = (0..u64::BITS).zip(&self.sheet.riders);
        let riders = riders.filter(|(_, rider)| rider.fits(action)).map(|(bit, rider)| {
            let once = u64::from(rider.once_per_turn) << bit;
            let (spends, levels) = if rider.slot { (Spends::Slot { once }, 9) } else { (Spends::Nothing { once }, 1) };
            Extra {
                name: rider.name.clone(),
                spends,
                dice: (1..=levels).map(|level| dice(&rider.at_slot(level))).collect(),
            }
        });
        buffs.chain(riders).collect()
    }

    /// Files a move under the part of the turn that it takes.
    fn offer(&mut self, place: usize) {
        let it = &self.moves[place];
        let Action { takes, legendary, routines, .. } = &it.action;
        if it.heals() && matches!(takes, Takes::Action | Takes::BonusAction) && *legendary == 0 {
            return self.heals.push(place);
        }
        let choices: Vec<Choice> = if it.is_hostile() {
            let is_weapon = it.action.bonus.is_some() && !it.action.spell && it.costs.is_empty();
            let times = if is_weapon && *takes == Takes::Action { self.sheet.attacks_per_turn.max(1) } else { 1 };
            vec![vec![place; times.into()]]
        } else {
            let routine = |names: &Vec<String>| std::iter::once(place).chain(self.steps(names, true)).collect();
            routines.iter().map(routine).filter(|choice: &Choice| choice.len() > 1).collect()
        };
        match takes {
            _ if *legendary > 0 && self.sheet.legendary_actions == 0 => {}
            _ if *legendary > 0 => self.legendary.extend(choices),
            Takes::Action => self.actions.extend(choices),
            Takes::BonusAction => self.bonus_actions.extend(choices),
            Takes::Nothing if it.again => self.auras.push(place),
            Takes::Reaction | Takes::Nothing => {}
        }
    }

    /// The moves that a routine names. One of them may be a routine itself, as in a legendary Multiattack.
    fn steps(&self, names: &[String], may_nest: bool) -> Vec<usize> {
        let place_of = |name: &String| {
            let name = self.sheet.action(name).map_or(name, |action| &action.name);
            self.moves.iter().position(|it| it.action.name.eq_ignore_ascii_case(name))
        };
        let step = |place: usize| match self.moves[place].action.routines.first() {
            _ if self.moves[place].is_hostile() => vec![place],
            Some(inner) if may_nest => self.steps(inner, false),
            _ => Vec::new(),
        };
        names.iter().filter_map(place_of).flat_map(step).collect()
    }

    /// Every move that it may ever make.
    pub fn played(&self) -> impl Iterator<Item = &Move> {
        let chosen = [&self.actions, &self.bonus_actions, &self.legendary].into_iter().flatten().flatten();
        chosen.chain(&self.auras).chain(&self.heals).map(|place| &self.moves[*place])
    }

    pub fn can_hurt(&self) -> bool {
        self.played().any(|it| it.worth.iter().any(|worth| worth.harm > 0.0))
    }
}
