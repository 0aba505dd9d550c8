use std::fmt::Debug;

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};

use super::{CombatantId, Context, PromptId, Refusal, Revision, Viewer};

/// Someone whom a player can take a seat for.
#[derive(Debug, Clone, PartialEq)]
pub struct Hero {
    pub id: CombatantId,
    pub name: String,
}

/// The state of one game's table, and that game's rules for changing and showing it.
///
/// The state must be cheap to clone (see [`Roster`](super::Roster)). It, its commands and its events are stored, so
/// a field added to any of them needs a default.
pub trait Game: Debug + Clone + PartialEq + Serialize + DeserializeOwned {
    /// The game's name for people.
    const TITLE: &'static str;

    /// An enum tagged with `type`.
    type Command: Debug + Clone + Serialize + DeserializeOwned + JsonSchema;
    type Event: Debug + Clone + Serialize + DeserializeOwned;
    type GmView: Serialize + JsonSchema;
    /// Built from what a player may know, and never from the GM's view.
    type SeatView: PartialEq + Serialize + JsonSchema;

    /// Plays a command on a copy of the state, which is thrown away whatever comes of it.
    fn play(&mut self, command: &Self::Command, cx: &mut Context<Self>) -> Result<(), Refusal>;

    /// The events that turn this state into `after`.
    fn events(&self, after: &Self) -> Vec<Self::Event>;

    /// Applies an event. It consults no rule, and must not panic on any event.
    fn apply(&mut self, event: &Self::Event);

    fn gm_view(&self) -> Self::GmView;

    /// What the player of `heroes` sees. With no heroes, what every player sees.
    fn seat_view(&self, heroes: &[CombatantId]) -> Self::SeatView;

    fn heroes(&self) -> Vec<Hero>;

    /// How `after` differs, in lines for the GM such as `Ana: 21 → 30 HP`.
    fn differences(&self, after: &Self) -> Vec<String>;

    /// Whether `command` starts a new fight. The past before it can no longer be fixed.
    fn opens_fight(command: &Self::Command) -> bool;

    /// Whether an event is of rules that are gone, so that its command cannot be worked out again.
    fn is_of_older_rules(_event: &Self::Event) -> bool {
        false
    }

    /// Who is involved in each of a command's attacks or targets: see [`Context::place`].
    fn parts(_command: &Self::Command) -> Vec<Vec<&CombatantId>> {
        Vec::new()
    }

    /// `command` with only these of its [`parts`](Self::parts), if each can stand without the others.
    fn with_only(_command: &Self::Command, _parts: &[usize]) -> Option<Self::Command> {
        None
    }

    /// Every prompt that is waiting. The answer to one that a fix opened is played in its place in the past.
    fn open_prompts(&self) -> Vec<PromptId> {
        Vec::new()
    }

    /// The prompt that `command` answers, changes or cancels.
    fn prompt_of(_command: &Self::Command) -> Option<&PromptId> {
        None
    }

    /// Whether `command` ends a turn, and starts the next.
    fn passes_turn(_command: &Self::Command) -> bool {
        false
    }

    /// Whether the turn under way is not taken in `other`, where those whose turn it is are dead or gone.
    fn is_at_a_turn_missing_from(&self, _other: &Self) -> bool {
        false
    }

    /// Whether a reason given to [`Context::breaks_rule`] is only that it is someone else's turn. A fix overlooks that.
    fn is_about_turn_order(_reason: &str) -> bool {
        false
    }

    /// Copies the dice that came with each part of `old` to its heir in `new`, if that has none. `source` gives the old part.
    fn hand_on_dice(old: &Self::Command, new: &mut Self::Command, source: impl Fn(usize) -> Option<usize>);

    /// The past command that `command` strikes out, as a veto does. What followed it is worked out again, and then
    /// `command` is played with [`Context::struck`] set.
    /// With it come the later commands to keep although they then break a rule.
    fn strikes_out(_command: &Self::Command) -> Option<(Revision, Vec<Revision>)> {
        None
    }

    /// The past command that `command` belongs just after, as an answer to a reopened attack does. It is played there,
    /// or as soon after as it fits, and what followed is worked out again.
    fn follows(&self, _command: &Self::Command) -> Option<Revision> {
        None
    }

    /// Writes into a command whatever depends on who sent it, since the past is worked out again as the GM.
    fn as_sent_by(&self, _by: &Viewer, command: Self::Command) -> Self::Command {
        command
    }
}
