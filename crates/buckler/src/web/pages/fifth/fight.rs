//! What one viewer knows of the fight, in one shape for the GM and the players.

use std::ops::Deref;

use buckler_fifth::library::Library;
use buckler_rules::d20::{Condition, Life};

use crate::games::fifth::{
    AbilityView, Fifth, GmTable, Health, InPlay, Private, PromptView, Public, SeatTable, Sheet, Side,
};
use crate::table::CombatantId;
use crate::web::pages::{Draft, GmPage};

pub struct FightView<'a> {
    pub play: &'a InPlay,
    /// In turn order.
    pub combatants: Vec<Combatant<'a>>,
    pub prompts: &'a [PromptView],
    pub draft: &'a Draft,
    /// Names this turn of this fight, so that what was drafted in another lapses.
    pub turn_key: &'a str,
    /// Only the GM has one.
    pub page: Option<&'a GmPage<'a, Fifth>>,
    /// Likewise.
    pub library: Option<&'a Library>,
}

#[derive(Clone, Copy)]
pub struct Combatant<'a> {
    pub public: &'a Public,
    pub health: Option<&'a Health>,
    pub private: Option<&'a Private>,
    pub hidden: bool,
}

/// Someone whom the viewer can act for.
#[derive(Clone, Copy)]
pub struct Actor<'a> {
    pub combatant: Combatant<'a>,
    pub private: &'a Private,
}

impl<'a> FightView<'a> {
    pub fn of_gm(table: &'a GmTable, page: &'a GmPage<'a, Fifth>, library: &'a Library) -> Self {
        let combatants = table.combatants.iter().map(|who| Combatant {
            public: &who.public,
            health: Some(&who.health),
            private: Some(&who.private),
            hidden: who.hidden,
        });
        Self {
            play: &table.play,
            combatants: combatants.collect(),
            prompts: &table.prompts,
            draft: page.draft,
            turn_key: &page.moment.turn,
            page: Some(page),
            library: Some(library),
        }
    }

    pub fn of_seat(table: &'a SeatTable, draft: &'a Draft, turn_key: &'a str) -> Self {
        let combatants = table.combatants.iter().map(|who| Combatant {
            public: &who.public,
            health: who.health.as_ref(),
            private: who.private.as_ref(),
            hidden: false,
        });
        Self {
            play: &table.play,
            combatants: combatants.collect(),
            prompts: &table.prompts,
            draft,
            turn_key,
            page: None,
            library: None,
        }
    }

    pub fn is_gm(&self) -> bool {
        self.page.is_some()
    }

    /// The whole fight, for the GM's odds.
    pub fn state(&self) -> Option<&'a Fifth> {
        self.page.map(|page| page.table.state())
    }

    /// A shortcut, on the screen that has a keyboard.
    pub fn key<K>(&self, key: K) -> Option<K> {
        self.is_gm().then_some(key)
    }

    pub fn find(&self, id: &CombatantId) -> Option<Combatant<'a>> {
        self.combatants.iter().find(|who| who.id == *id).copied()
    }

    pub fn name(&self, id: &CombatantId) -> &'a str {
        self.find(id).map_or("Someone", |who| &who.public.name)
    }

    pub fn actor(&self, id: &CombatantId) -> Option<Actor<'a>> {
        self.find(id)?.actor()
    }

    pub fn actors(&self) -> impl Iterator<Item = Actor<'a>> + Clone {
        self.combatants.iter().filter_map(|who| who.actor())
    }

    pub fn living(&self) -> impl Iterator<Item = Combatant<'a>> + Clone {
        self.combatants.iter().copied().filter(|who| !who.is_dead())
    }

    pub fn heroes(&self) -> impl Iterator<Item = Combatant<'a>> + Clone {
        self.living().filter(|who| who.side == Side::Hero)
    }

    /// The turns of a round, each with those who share it.
    pub fn turns(&self) -> impl Iterator<Item = &[Combatant<'a>]> {
        self.combatants.chunk_by(|a, b| a.group.is_some() && a.group == b.group)
    }

    pub fn turn_of(&self, id: &CombatantId) -> &[Combatant<'a>] {
        self.turns().find(|turn| turn.iter().any(|who| who.id == *id)).unwrap_or_default()
    }

    /// The prompts that still need an answer, with those that can be settled now first.
    pub fn open_prompts(&self) -> Vec<&'a PromptView> {
        let mut open: Vec<_> = self.prompts.iter().filter(|prompt| !prompt.answered).collect();
        open.sort_by_key(|prompt| prompt.queued);
        open
    }

    pub fn has_turn(&self, id: &CombatantId) -> bool {
        self.play.turn.contains(id)
    }

    /// Whether acting now needs no reaction. A summon may also act on its owner's turn.
    pub fn is_in_turn(&self, who: &Public) -> bool {
        self.play.round == 0 || self.has_turn(&who.id) || who.owner.as_ref().is_some_and(|owner| self.has_turn(owner))
    }

    /// Whom the controls are for until the viewer picks someone.
    pub fn natural_actor(&self) -> Option<Actor<'a>> {
        let usual_side = if self.is_gm() { Side::Monster } else { Side::Hero };
        self.actors().min_by_key(|who| {
            (!self.has_turn(&who.id), who.is_dead(), who.side != usual_side, !who.can_act(), who.hidden)
        })
    }
}

impl<'a> Combatant<'a> {
    pub fn actor(self) -> Option<Actor<'a>> {
        Some(Actor { combatant: self, private: self.private? })
    }

    pub fn is_dead(&self) -> bool {
        self.state == Life::Dead
    }

    pub fn can_act(&self) -> bool {
        self.state == Life::Up && !self.conditions.iter().any(|name| name.parse().is_ok_and(Condition::incapacitates))
    }

    pub fn is_foe_of(&self, other: &Public) -> bool {
        (self.side == Side::Monster) != (other.side == Side::Monster)
    }

    pub fn has_a_player(&self) -> bool {
        self.side == Side::Hero || self.owner.is_some()
    }
}

impl<'a> Actor<'a> {
    pub fn ability(&self, name: &str) -> Option<&'a AbilityView> {
        self.private.abilities.iter().find(|ability| ability.definition().is_called(name))
    }

    /// How much is left of something on the sheet, if it runs out.
    pub fn left(&self, resource: &str) -> Option<u8> {
        self.private.resources.iter().find(|known| known.name == resource).map(|known| known.left)
    }

    /// With any pact slots of that level.
    pub fn slots_left(&self, level: u8) -> Option<u8> {
        let pact = self.private.sheet.pact_slots.filter(|pact| pact.level == level);
        let pools = [self.left(&Sheet::slot_name(level)), pact.and(self.left(Sheet::PACT_SLOTS))];
        pools.into_iter().flatten().reduce(u8::saturating_add)
    }
}

impl Deref for Combatant<'_> {
    type Target = Public;

    fn deref(&self) -> &Public {
        self.public
    }
}

impl<'a> Deref for Actor<'a> {
    type Target = Combatant<'a>;

    fn deref(&self) -> &Combatant<'a> {
        &self.combatant
    }
}
