//! A fight as it stands, copied from a file or from a table in play.

use std::sync::Arc;

use buckler_rules::nearest;
use buckler_statblock::Monster;

use crate::games::Opening;
use crate::games::fifth::{Combatant, Fifth, Scene, Sheet, Side};
use crate::table::CombatantId;

#[derive(Debug, Clone)]
pub struct Setup {
    pub scene: Scene,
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
        Self { scene: fight.scene().clone(), cast }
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
    pub fn take_heroes_from(&mut self, party: Self) {
        self.cast.retain(|member| member.who.side != Side::Hero);
        self.cast.splice(..0, party.cast);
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
        let (kin, mut cast): (Vec<_>, Vec<_>) =
            self.cast.iter().cloned().partition(|member| member.is_monster() && member.kind() == kind);
        let place = self.cast.iter().position(|member| member.is_monster() && member.kind() == kind).unwrap_or(0);
        let copies = kin.iter().take(1).cycle().zip(1..=count).map(|(first, number)| {
            let mut copy = first.clone();
            copy.who.name = format!("{kind} {number}");
            copy.who.id = CombatantId::from(copy.who.name.as_str());
            copy
        });
        cast.splice(place..place, copies);
        Self { scene: self.scene.clone(), cast }
    }
}
