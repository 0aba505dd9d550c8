//! A fight as it stands, copied from a file or from a table in play.

use std::sync::Arc;

use buckler_fifth::engine::{Creature, Provenance, Rulebook, Who};
use buckler_rules::nearest;
use buckler_statblock::Monster;

use crate::games::Opening;
use crate::games::fifth::{Combatant, Fifth, Sheet, Side, Simulation};
use crate::table::CombatantId;

#[derive(Debug, Clone)]
pub struct Setup {
    pub rulebook: Rulebook,
    pub simulation: Simulation,
    /// 0 before the first turn.
    pub round: u32,
    pub acting: Option<CombatantId>,
    /// In turn order, if turns have started.
    pub cast: Vec<Member>,
}

#[derive(Debug, Clone)]
pub struct Member {
    pub who: Combatant,
    pub sheet: Arc<Sheet>,
    pub stat_block: Option<Arc<Monster>>,
}

/// Why a fight cannot be simulated.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Unplayable {
    #[error("Stonetop has no turns to simulate; `buckler odds stonetop` gives the exact odds of its moves")]
    Stonetop,
    #[error("this fight has no heroes; add some, or take an example party")]
    NoHeroes,
    #[error("this fight has no monsters; add at least one")]
    NoMonsters,
    #[error("this fight is already over: no {0} is up")]
    Over(&'static str),
    #[error("this fight has no monster called {typed:?}; {mend}")]
    NoSuchMonster { typed: String, mend: String },
    #[error("{0}")]
    NoSuchAbility(String),
}

impl Member {
    /// `Orc`, for Orc 2.
    pub fn kind(&self) -> &str {
        self.who.group.as_ref().unwrap_or(&self.who.name)
    }

    pub fn is_monster(&self) -> bool {
        self.who.side == Side::Monster
    }
}

impl From<&Fifth> for Setup {
    fn from(fight: &Fifth) -> Self {
        let mut cast: Vec<Member> = Vec::new();
        for (who, sheet) in fight.combatants() {
            let stat_block = fight.stat_block(&who.id).map(|block| {
                let shared = cast.last().and_then(|last| last.stat_block.clone()).filter(|last| **last == *block);
                shared.unwrap_or_else(|| Arc::new(block.clone()))
            });
            cast.push(Member { who: who.clone(), sheet: Arc::clone(sheet), stat_block });
        }
        let (scene, acting) = (fight.scene(), fight.acting().first().cloned());
        Self {
            rulebook: Rulebook::clone(fight.rulebook()),
            simulation: scene.simulation,
            round: scene.round,
            acting,
            cast,
        }
    }
}

impl Setup {
    pub fn of(opening: &Opening) -> Result<Self, Unplayable> {
        match opening {
            Opening::Fifth(fight) => Ok(fight.into()),
            Opening::Stonetop(_) => Err(Unplayable::Stonetop),
        }
    }

    /// Puts the heroes of `party` in the place of its own.
    pub fn take_heroes_from(&mut self, party: Self) -> Result<(), Unplayable> {
        let count = party.cast.len();
        self.cast.retain(|member| member.who.side != Side::Hero);
        self.add(party)?;
        self.cast.rotate_right(count);
        Ok(())
    }

    /// Adds everyone in another fight, fresh, and under this one's rules.
    pub fn add(&mut self, other: Self) -> Result<(), Unplayable> {
        for kept in other.rulebook.kept().filter(|kept| kept.provenance == Provenance::Homebrew) {
            if self.rulebook.find(&kept.definition.name).is_none() {
                self.rulebook.define(kept.definition.clone());
            }
        }
        for (mut member, number) in other.cast.into_iter().zip(self.free_numbers()) {
            let Creature { side, vitals, has_player, rules, .. } = member.who.creature;
            let profile = member.sheet.profile(vitals.max_hp, &mut self.rulebook);
            let profile = profile.map_err(|missing| Unplayable::NoSuchAbility(missing.to_string()))?;
            let fresh = Creature::new(side, self.rulebook.push_profile(Arc::new(profile)), vitals.max_hp);
            (member.who.number, member.who.creature) = (number, Creature { has_player, rules, ..fresh });
            self.cast.push(member);
        }
        Ok(())
    }

    fn free_numbers(&self) -> impl Iterator<Item = Who> + use<> {
        let taken: Vec<_> = self.cast.iter().map(|member| member.who.number).collect();
        (1..=u16::MAX).map(Who).filter(move |number| !taken.contains(number))
    }

    /// The name of the kind of monster that `typed` means.
    pub fn monster_called(&self, typed: &str) -> Result<String, Unplayable> {
        let mut kinds: Vec<_> = self.cast.iter().filter(|member| member.is_monster()).map(Member::kind).collect();
        kinds.dedup();
        let plain = |name: &str| name.trim().to_lowercase().replace('-', " ");
        if let Some(kind) = kinds.iter().find(|kind| plain(kind) == plain(typed)) {
            return Ok((*kind).to_owned());
        }
        let mend = match nearest(typed, kinds.iter().copied()) {
            Some(name) => format!("did you mean {name:?}?"),
            None if kinds.is_empty() => return Err(Unplayable::NoMonsters),
            None => format!("it has {}", kinds[..kinds.len().min(20)].join(", ")),
        };
        Err(Unplayable::NoSuchMonster { typed: typed.chars().take(100).collect(), mend })
    }

    /// The same fight with `count` of one kind of monster, each like the first.
    pub(super) fn with_count(&self, kind: &str, count: usize) -> Self {
        let is_kin = |member: &Member| member.is_monster() && member.kind() == kind;
        let mut changed = self.clone();
        let Some(place) = self.cast.iter().position(is_kin) else { return changed };
        changed.cast.retain(|member| !is_kin(member));
        let copies = changed.free_numbers().zip(1..=count).map(|(number, nth)| {
            let mut copy = self.cast[place].clone();
            (copy.who.number, copy.who.name) = (number, format!("{kind} {nth}"));
            copy.who.id = CombatantId::from(copy.who.name.as_str());
            copy.who.creature.effects.iter_mut().for_each(|effect| effect.frame.bearer = number);
            copy
        });
        changed.cast.splice(place..place, copies);
        changed
    }
}
