//! What is stored of a fight: a snapshot, and events that are the differences between two states.

mod format1;
mod upgrade;

use std::sync::{Arc, OnceLock};

use buckler_fifth::engine::{Kept, Rulebook};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;

use self::format1::Changes;
use super::{
    Combatant, Prepared, Scene, State,
    state::Filed,
    work::{Held, Work},
};
use crate::table::{Change, PromptId, Roster};

/// A fifth-edition fight, in the format that it was stored in. It derefs to the [`State`] that it means.
#[derive(Debug, Clone)]
pub enum Fifth {
    Current(Box<State>),
    /// It is converted when it is first looked at, and stays so once a command has been played on it.
    Format1(Arc<format1::Fight>, Arc<OnceLock<State>>),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    scene: Scene,
    /// Every definition that the table has used, once each. Everything else names them by their places here, from 1.
    abilities: Vec<Arc<Kept>>,
    /// Likewise every sheet.
    sheets: Vec<Arc<Filed>>,
    combatants: Roster<Combatant>,
    work: Roster<Work>,
    held: Roster<Held>,
    prepared: Roster<Prepared>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// The first event after format 1, so that no later change to its conversion rewrites the past.
    Upgraded(Box<Snapshot>),
    Table(Box<Scene>),
    Ability(Arc<Kept>),
    Sheet(Arc<Filed>),
    Combatant(Change<Combatant>),
    Work(Change<Work>),
    /// One answer changes little of a spell on a hundred targets.
    WorkPatch(PromptId, json_patch::Patch),
    Held(Change<Held>),
    Fights(Change<Prepared>),

    // Format 1.
    Scene(Box<Scene>),
    Cast(Changes<format1::Combatant>),
    Sheets(Changes<format1::Filed>),
    Prompts(Changes<format1::Prompt>),
    Blasts(Changes<format1::Blast>),
    Prepared(Changes<Prepared>),
}

impl Event {
    pub fn is_of_format_1(&self) -> bool {
        matches!(
            self,
            Self::Scene(_) | Self::Cast(_) | Self::Sheets(_) | Self::Prompts(_) | Self::Blasts(_) | Self::Prepared(_)
        )
    }
}

impl std::ops::Deref for Fifth {
    type Target = State;

    fn deref(&self) -> &State {
        match self {
            Self::Current(state) => state,
            Self::Format1(old, converted) => converted.get_or_init(|| upgrade::convert(old)),
        }
    }
}

impl From<State> for Fifth {
    fn from(state: State) -> Self {
        Self::Current(Box::new(state))
    }
}

impl PartialEq for Fifth {
    fn eq(&self, other: &Self) -> bool {
        State::events(self, other).is_empty()
            && self.rulebook.kept().eq(other.rulebook.kept())
            && self.sheets == other.sheets
    }
}

impl Fifth {
    /// The state, to be changed.
    pub(super) fn upgraded(&mut self) -> &mut State {
        if let Self::Format1(..) = self {
            *self = State::clone(self).into();
        }
        let Self::Current(state) = self else { unreachable!("it has just been made current") };
        state.forget_prompts();
        state
    }

    pub(super) fn events_to(&self, after: &Self) -> Vec<Event> {
        match (self, after) {
            (Self::Format1(..), Self::Current(state)) => vec![Event::Upgraded(Box::new(state.as_ref().into()))],
            _ => State::events(self, after),
        }
    }

    pub(super) fn apply_event(&mut self, event: &Event) {
        if let Event::Upgraded(snapshot) = event {
            return *self = State::from(Snapshot::clone(snapshot)).into();
        }
        if let Self::Format1(old, converted) = self
            && Arc::make_mut(old).apply(event)
        {
            return *converted = Arc::default();
        }
        self.upgraded().apply(event);
    }
}

impl State {
    fn events(&self, after: &Self) -> Vec<Event> {
        let scene = (self.scene != after.scene).then(|| Event::Table(Box::new(after.scene.clone())));
        (scene.into_iter())
            .chain(after.rulebook.kept().skip(self.rulebook.kept().len()).cloned().map(Event::Ability))
            .chain(after.sheets.iter().skip(self.sheets.len()).cloned().map(Event::Sheet))
            .chain(self.combatants.changes(&after.combatants).into_iter().map(Event::Combatant))
            .chain(self.work.changes(&after.work).into_iter().map(|change| self.work_event(change)))
            .chain(self.held.changes(&after.held).into_iter().map(Event::Held))
            .chain(self.prepared.changes(&after.prepared).into_iter().map(Event::Fights))
            .collect()
    }

    fn work_event(&self, change: Change<Work>) -> Event {
        let Change::Put(new) = &change else { return Event::Work(change) };
        match self.work.get(&new.id) {
            Some(old) => {
                Event::WorkPatch(new.id.clone(), json_patch::diff(&serde_json::json!(old), &serde_json::json!(new)))
            }
            None => Event::Work(change),
        }
    }

    fn apply(&mut self, event: &Event) {
        match event {
            Event::Table(scene) => self.set_scene(Scene::clone(scene)),
            Event::Ability(kept) => drop(self.rulebook_mut().push(Arc::clone(kept))),
            Event::Sheet(filed) => drop(self.push_sheet(Arc::clone(filed))),
            Event::Combatant(change) => self.combatants.apply(change),
            Event::Work(change) => self.work.apply(change),
            Event::WorkPatch(id, patch) => {
                let mut json = serde_json::json!(self.work.get(id));
                if let Some(work) = json_patch::patch(&mut json, patch).ok().and_then(|()| Work::deserialize(json).ok())
                {
                    self.work.put(work);
                }
            }
            Event::Held(change) => self.held.apply(change),
            Event::Fights(change) => self.prepared.apply(change),
            _ => {}
        }
    }
}

impl From<&State> for Snapshot {
    fn from(state: &State) -> Self {
        Self {
            scene: state.scene.clone(),
            abilities: state.rulebook.kept().skip(1).cloned().collect(),
            sheets: state.sheets.to_vec(),
            combatants: state.combatants.clone(),
            work: state.work.clone(),
            held: state.held.clone(),
            prepared: state.prepared.clone(),
        }
    }
}

impl From<Snapshot> for State {
    fn from(Snapshot { scene, abilities, sheets, combatants, work, held, prepared }: Snapshot) -> Self {
        let mut state = Self::empty(scene, Rulebook::default());
        abilities.into_iter().for_each(|kept| _ = state.rulebook_mut().push(kept));
        sheets.into_iter().for_each(|filed| _ = state.push_sheet(filed));
        (state.combatants, state.work, state.held, state.prepared) = (combatants, work, held, prepared);
        state
    }
}

impl Serialize for Fifth {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Current(state) => Snapshot::from(state.as_ref()).serialize(serializer),
            Self::Format1(old, _) => old.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Fifth {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Value::deserialize(deserializer)?;
        let fight = match json.get("cast") {
            Some(_) => format1::Fight::deserialize(json).map(|old| Self::Format1(Arc::new(old), Arc::default())),
            None => Snapshot::deserialize(json).map(|snapshot| State::from(snapshot).into()),
        };
        fight.map_err(de::Error::custom)
    }
}
