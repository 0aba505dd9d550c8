//! A fight as it stands: who is in it, whose turn it is, and what is waiting on whom.

use std::sync::{Arc, OnceLock};

use buckler_fifth::engine::{Fight, Profile, ProfileId, Rulebook, Who};
use buckler_statblock::Monster;
use serde::{Deserialize, Serialize};

use super::{
    Combatant, Prepared, Scene, Sheet, Side,
    driver::{self, Prompt},
    work::{Held, Work},
};
use crate::table::{CombatantId, Refusal, Roster, is_default};

#[derive(Debug, Clone)]
pub struct State {
    pub(super) scene: Scene,
    pub(super) rulebook: Arc<Rulebook>,
    /// One for each of the rulebook's profiles but the first.
    pub(super) sheets: Arc<Vec<Arc<Filed>>>,
    /// In turn order.
    pub(super) combatants: Roster<Combatant>,
    /// In the order in which it resolves.
    pub(super) work: Roster<Work>,
    pub(super) held: Roster<Held>,
    pub(super) prepared: Roster<Prepared>,
    /// What `work` is waiting for, once someone has asked.
    prompts: OnceLock<Arc<[Prompt]>>,
}

/// A sheet, with what the engine plays of it. Those who are alike share one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Filed {
    pub sheet: Arc<Sheet>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stat_block: Option<Arc<Monster>>,
    pub profile: Arc<Profile>,
}

impl State {
    pub(super) fn empty(scene: Scene, rulebook: Rulebook) -> Self {
        let mut state = Self {
            scene: Scene::default(),
            rulebook: Arc::new(rulebook),
            sheets: Arc::default(),
            combatants: Roster::default(),
            work: Roster::default(),
            held: Roster::default(),
            prepared: Roster::default(),
            prompts: OnceLock::new(),
        };
        state.set_scene(scene);
        state
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn rulebook(&self) -> &Arc<Rulebook> {
        &self.rulebook
    }

    /// Everyone, as the engine plays them.
    pub fn fight(&self) -> Fight<'_> {
        self.fight_by(&self.rulebook)
    }

    /// Likewise, by a copy of the rulebook that may have grown.
    pub fn fight_by<'r>(&self, rulebook: &'r Rulebook) -> Fight<'r> {
        let mut fight = Fight::new(rulebook, self.combatants.iter().map(|who| (who.number, who.creature.clone())));
        fight.in_turns = self.scene.round > 0;
        fight.acting = self.acting().iter().filter_map(|id| Some(self.combatants.get(id)?.number)).collect();
        fight
    }

    /// Everyone in turn order, each with the sheet of the form that they are in.
    pub fn combatants(&self) -> impl Iterator<Item = (&Combatant, &Arc<Sheet>)> {
        self.combatants.iter().filter_map(|who| Some((who, &self.filed(who.profile)?.sheet)))
    }

    /// The stat block that a combatant was made from, or whose form it is in.
    pub fn stat_block(&self, id: &CombatantId) -> Option<&Monster> {
        self.filed(self.combatants.get(id)?.profile)?.stat_block.as_deref()
    }

    /// Everyone in a prepared fight.
    pub fn recruits(&self) -> impl Iterator<Item = &super::sheet::Recruit> {
        self.prepared.iter().flat_map(|prepared| &prepared.recruits)
    }

    /// Each prepared fight by its title, as it would open for these heroes alone.
    pub fn prepared_fights(&self) -> Result<Vec<(String, super::Fifth)>, Refusal> {
        let open = |prepared: &Prepared| {
            let mut fight = self.clone();
            fight.combatants.retain(|who| who.is_hero());
            prepared.recruits.iter().try_for_each(|recruit| fight.enlist(recruit).map(drop))?;
            Ok((prepared.title.clone(), fight.into()))
        };
        self.prepared.iter().map(open).collect()
    }

    pub(super) fn prompts(&self) -> &[Prompt] {
        self.prompts.get_or_init(|| driver::prompts(self).into())
    }

    pub(super) fn forget_prompts(&mut self) {
        self.prompts.take();
    }

    pub(super) fn rulebook_mut(&mut self) -> &mut Rulebook {
        Arc::make_mut(&mut self.rulebook)
    }

    pub(super) fn set_scene(&mut self, scene: Scene) {
        let Scene { rules, settings, edition, .. } = scene;
        if (rules, settings, edition) != (self.rulebook.rules, self.rulebook.settings, self.rulebook.edition()) {
            let rulebook = self.rulebook_mut();
            (rulebook.rules, rulebook.settings) = (rules, settings);
            rulebook.set_edition(edition);
        }
        self.scene = scene;
    }

    /// Keeps a sheet, unless the same one is kept already.
    pub(super) fn file(
        &mut self,
        sheet: Arc<Sheet>,
        stat_block: Option<Arc<Monster>>,
        full_hp: i32,
    ) -> Result<ProfileId, Refusal> {
        let mut profile =
            sheet.profile(full_hp, self.rulebook_mut()).map_err(|missing| Refusal::invalid(missing.to_string()))?;
        profile.challenge = stat_block.as_ref().and_then(|block| Some(block.challenge?.eighths()));
        let filed = Filed { sheet, stat_block, profile: Arc::new(profile) };
        let place = self.sheets.iter().rposition(|known| **known == filed);
        Ok(place.map_or_else(|| self.push_sheet(Arc::new(filed)), |place| ProfileId(place as u32 + 1)))
    }

    pub(super) fn push_sheet(&mut self, filed: Arc<Filed>) -> ProfileId {
        let profile = self.rulebook_mut().push_profile(Arc::clone(&filed.profile));
        Arc::make_mut(&mut self.sheets).push(filed);
        profile
    }

    pub(super) fn filed(&self, profile: ProfileId) -> Option<&Arc<Filed>> {
        self.sheets.get((profile.0 as usize).checked_sub(1)?)
    }

    pub(super) fn who(&self, id: &CombatantId) -> Result<&Combatant, Refusal> {
        self.combatants.get(id).ok_or_else(|| no_such(id))
    }

    pub(super) fn who_mut(&mut self, id: &CombatantId) -> Result<&mut Combatant, Refusal> {
        self.combatants.get_mut(id).ok_or_else(|| no_such(id))
    }

    pub(super) fn numbered(&self, number: Who) -> Option<&Combatant> {
        self.combatants.iter().find(|who| who.number == number)
    }

    pub(super) fn sheet(&self, id: &CombatantId) -> Result<&Arc<Sheet>, Refusal> {
        self.filed(self.who(id)?.profile).map(|filed| &filed.sheet).ok_or_else(|| no_such(id))
    }

    pub(super) fn is_hero(&self, id: &CombatantId) -> bool {
        self.combatants.get(id).is_some_and(|who| who.side == Side::Hero)
    }

    pub(super) fn is_hidden(&self, id: &CombatantId) -> bool {
        self.combatants.get(id).is_some_and(|who| who.hidden)
    }

    pub(super) fn name(&self, id: &CombatantId) -> &str {
        self.combatants.get(id).map_or("Someone", |who| &who.name)
    }
}

pub(super) fn no_such(id: &CombatantId) -> Refusal {
    Refusal::NoSuchCombatant(id.as_str().chars().take(40).collect())
}
