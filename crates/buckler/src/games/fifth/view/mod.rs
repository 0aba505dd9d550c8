//! What the GM, a player and the shared screen are shown. These types are the API's VIEW.

mod combatant;
mod differences;
mod past;
mod prompt;

use buckler_rules::d20::{Edition, RuleSet};
pub(super) use combatant::effect_name;
pub use combatant::{AbilityView, GmCombatant, Health, Private, Public, ResourceView, SeatCombatant};
pub(super) use differences::differences;
pub use prompt::{Choice, D20View, HAND_TO_GM, PASS, PromptKind, PromptView};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Settings, State, sheet::Recruit};
use crate::table::{CombatantId, PromptId};

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "FifthGmTable")]
pub struct GmTable {
    #[serde(flatten)]
    pub play: InPlay,
    /// The size of the error, if the rule set changes the odds.
    pub warning: Option<String>,
    /// The name of the fight in progress.
    pub fight: Option<String>,
    /// In turn order.
    pub combatants: Vec<GmCombatant>,
    /// In the order in which they resolve.
    pub prompts: Vec<PromptView>,
    pub prepared: Vec<PreparedView>,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "FifthSeatTable")]
pub struct SeatTable {
    #[serde(flatten)]
    pub play: InPlay,
    /// In turn order.
    pub combatants: Vec<SeatCombatant>,
    /// This seat's own, in the order in which they resolve.
    pub prompts: Vec<PromptView>,
    /// Every player's open prompts.
    pub waiting: Vec<Waiting>,
}

/// The rules in force, and where the round stands.
#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct InPlay {
    pub rules: RuleSet,
    pub edition: Edition,
    pub settings: Settings,
    /// 0 until turns start.
    pub round: u32,
    /// Those whose turn it is. For a player it is empty while a hidden monster has the turn.
    pub turn: Vec<CombatantId>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct PreparedView {
    pub title: String,
    /// Such as `Orc ×3`.
    pub combatants: Vec<String>,
}

/// A prompt, as the other players know of it.
#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "FifthWaiting")]
pub struct Waiting {
    pub prompt: PromptId,
    pub kind: PromptKind,
    #[serde(rename = "for")]
    pub who: CombatantId,
    pub title: String,
    /// It is a d20 that has not been rolled, so Portent could replace it.
    pub can_be_foretold: bool,
}

impl InPlay {
    fn of(fight: &State, turn: Vec<CombatantId>) -> Self {
        let scene = &fight.scene;
        Self { rules: scene.rules, edition: scene.edition, settings: scene.settings, round: scene.round, turn }
    }
}

impl GmTable {
    pub(super) fn of(fight: &State) -> Self {
        let played = fight.fight();
        let prepared = |prepared: &super::Prepared| PreparedView {
            title: prepared.title.clone(),
            combatants: prepared.recruits.iter().map(Recruit::label).collect(),
        };
        Self {
            play: InPlay::of(fight, fight.acting()),
            warning: fight.scene.rules.warning().or_else(|| {
                fight
                    .combatants()
                    .find_map(|(who, sheet)| Some(format!("For {}: {}", who.name, sheet.rules?.warning()?)))
            }),
            fight: fight.scene.fight.clone(),
            combatants: fight.combatants().map(|(who, sheet)| GmCombatant::of(&played, who, sheet)).collect(),
            prompts: fight.prompts().iter().map(|prompt| prompt.gm.clone()).collect(),
            prepared: fight.prepared.iter().map(prepared).collect(),
        }
    }
}

impl SeatTable {
    pub(super) fn of(fight: &State, heroes: &[CombatantId]) -> Self {
        let (mut prompts, mut waiting) = (Vec::new(), Vec::new());
        for prompt in fight.prompts() {
            let (Some(seat), view) = (&prompt.seat, &prompt.player) else { continue };
            if heroes.contains(seat) {
                prompts.push(view.clone());
            }
            let (who, title, can_be_foretold) = (view.who.clone(), view.title.clone(), prompt.unrolled.is_some());
            waiting.push(Waiting { prompt: view.id.clone(), kind: view.kind, who, title, can_be_foretold });
        }
        let played = fight.fight();
        let seen = fight.combatants().filter(|(who, _)| !who.hidden);
        Self {
            play: InPlay::of(fight, fight.acting().into_iter().filter(|id| !fight.is_hidden(id)).collect()),
            combatants: seen.map(|(who, sheet)| SeatCombatant::of(&played, who, sheet, heroes)).collect(),
            prompts,
            waiting,
        }
    }
}
