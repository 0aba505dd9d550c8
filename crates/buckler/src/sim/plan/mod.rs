//! All that can be worked out before the first die.

mod caveats;
mod kit;
mod moves;
mod worth;

use std::ops::Range;

use buckler_rules::d20::{Life, RuleSet, Terms};
pub use kit::{Choice, Kit};
pub use moves::{Cost, Extra, Handful, Move, Spends};

use super::{Setup, Unplayable, setup::Member};
use crate::games::fifth::{Scene, Side, Tactics};
use crate::table::CombatantId;

/// The heroes and their allies, as an index into what each side has.
pub const PARTY: usize = 0;
pub const MONSTERS: usize = 1;

/// A fight, ready to be played many times.
pub struct Plan {
    pub(super) scene: Scene,
    /// The party, then the monsters. Everyone is known by their place here.
    pub(super) fighters: Vec<Fighter>,
    pub(super) kits: Vec<Kit>,
    pub(super) sides: [Range<usize>; 2],
    pub(super) tactics: [Tactics; 2],
    /// Once turns have started: their order, and the place in it of the one acting.
    pub(super) underway: Option<(Vec<usize>, usize)>,
    /// The heroes with a feature that may answer an attack.
    pub(super) reactors: Vec<usize>,
    /// Those with legendary actions.
    pub(super) legends: Vec<usize>,
    /// Whether each side has any way to hurt the other.
    pub(super) can_hurt: [bool; 2],
}

pub struct Fighter {
    pub side: usize,
    pub is_hero: bool,
    /// The sheet's, kept here to save two look-ups on every attack.
    pub ac: i32,
    pub kit: usize,
    /// Where its limited things start in the fight's one list of them.
    pub pools: usize,
    /// The rules for the monsters' rolls that it holds: `classic` for anyone but a hero.
    pub rules: RuleSet,
    pub initiative: Initiative,
    pub member: Member,
}

pub enum Initiative {
    Rolled(i32),
    ToRoll { terms: Terms, bonus: i32 },
}

impl Plan {
    pub fn new(setup: &Setup) -> Result<Self, Unplayable> {
        let scene = setup.scene.clone();
        let (monsters, party): (Vec<_>, Vec<_>) = setup.cast.iter().partition(|member| member.is_monster());
        let anyone_up = |side: &[&Member]| side.iter().any(|member| member.who.vitals.life == Life::Up);
        match () {
            _ if party.is_empty() => return Err(Unplayable::NoHeroes),
            _ if monsters.is_empty() => return Err(Unplayable::NoMonsters),
            _ if !anyone_up(&party) => return Err(Unplayable::Over("hero")),
            _ if !anyone_up(&monsters) => return Err(Unplayable::Over("monster")),
            _ => {}
        }
        let sides = [0..party.len(), party.len()..setup.cast.len()];
        let (mut fighters, mut kits, mut pools) = (Vec::<Fighter>::new(), Vec::new(), 0);
        for member in party.into_iter().chain(monsters) {
            if !fighters.last().is_some_and(|last| share_a_kit(&last.member, member)) {
                kits.push(Kit::new(member, &scene));
            }
            fighters.push(Fighter::new(member, &scene, kits.len() - 1, pools));
            pools += kits[kits.len() - 1].pools.len();
        }
        worth::appraise(&mut kits);

        let those = |has: fn(&Kit) -> bool| (0..fighters.len()).filter(|&who| has(&kits[fighters[who].kit])).collect();
        let can_hurt = [PARTY, MONSTERS].map(|side| kits.iter().any(|kit| kit.side == side && kit.can_hurt()));
        let mut plan = Self {
            tactics: [scene.simulation.party_tactics, scene.simulation.monster_tactics],
            reactors: those(|kit| !kit.reactions.is_empty()),
            legends: those(|kit| !kit.legendary.is_empty()),
            underway: None,
            scene,
            fighters,
            kits,
            sides,
            can_hurt,
        };
        plan.underway = plan.turns_of(setup);
        Ok(plan)
    }

    fn turns_of(&self, setup: &Setup) -> Option<(Vec<usize>, usize)> {
        let acting = self.place_of(self.scene.turn.as_ref()?)?;
        let order: Vec<_> = setup.cast.iter().filter_map(|member| self.place_of(&member.who.id)).collect();
        let now = order.iter().position(|who| *who == acting)?;
        Some((order, now))
    }

    pub(super) fn place_of(&self, id: &CombatantId) -> Option<usize> {
        self.fighters.iter().position(|fighter| fighter.member.who.id == *id)
    }

    #[inline]
    pub(super) fn kit(&self, who: usize) -> &Kit {
        &self.kits[self.fighters[who].kit]
    }

    pub(super) fn name(&self, who: usize) -> &str {
        &self.fighters[who].member.who.name
    }
}

impl Fighter {
    fn new(member: &Member, scene: &Scene, kit: usize, pools: usize) -> Self {
        let Member { who, sheet, .. } = member;
        let is_hero = who.side == Side::Hero;
        let mut terms = Terms::default();
        who.stance(sheet).check_factors(scene.edition, |factor| terms.add(factor.effect));
        let to_roll = Initiative::ToRoll { terms, bonus: sheet.initiative + terms.bonus };
        Self {
            side: if member.is_monster() { MONSTERS } else { PARTY },
            ac: sheet.ac,
            is_hero,
            kit,
            pools,
            rules: if is_hero { sheet.rules.unwrap_or(scene.rules) } else { RuleSet::CLASSIC },
            initiative: who.initiative.map_or(to_roll, Initiative::Rolled),
            member: member.clone(),
        }
    }
}

fn share_a_kit(one: &Member, other: &Member) -> bool {
    let plain = |member: &Member| member.who.effects.is_empty() && member.who.seat().is_none();
    plain(one)
        && plain(other)
        && one.who.side == other.who.side
        && one.sheet == other.sheet
        && one.kind() == other.kind()
}
