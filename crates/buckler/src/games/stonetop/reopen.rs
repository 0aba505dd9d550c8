//! Going back on an attack. Both ways rest on the table's amend, which works out again all that followed.
//!
//! A veto strikes a spend out. A reopening is played just after the landing that it takes back, and each answer to the
//! reopened attack just after that, so that the scene ends as if they had come in time.

use serde::{Deserialize, Serialize};

use super::{
    Command, Context, Life, Played, Stonetop, combatant::Defending, command::Spending, harm::conditions_in,
    prompt::Kind, threat::Threat,
};
use crate::table::{CombatantId, Game, Keyed, PromptId, Refusal, Revision, Tally, Tone, is_default};

/// An attack that has landed, with what it takes to bring it back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Landed {
    pub id: PromptId,
    pub revision: Revision,
    pub threat: Threat,
    pub wound: Option<Wound>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Wound {
    pub who: CombatantId,
    /// The HP that they lost.
    pub hp: u32,
    /// Their overkill just after it.
    pub overkill: u32,
    pub life_before: Life,
    /// What they held, if they dropped.
    #[serde(rename = "guard")]
    pub defending: Defending,
    /// The first condition that it marked.
    pub condition: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_conditions: Vec<String>,
    /// What the recap was told that a defender kept off.
    pub avoided: Option<(CombatantId, i32)>,
}

impl Keyed for Landed {
    type Key = PromptId;

    fn key(&self) -> &PromptId {
        &self.id
    }
}

impl Stonetop {
    pub(super) fn reopen(&mut self, revision: Revision, prompt: Option<&PromptId>, cx: &mut Context) -> Played {
        cx.gm_only("reopen an attack")?;
        let is_meant = |landed: &&Landed| landed.revision == revision && prompt.is_none_or(|id| landed.id == *id);
        let Landed { id, threat, wound, .. } = self.landed.iter().rfind(is_meant).cloned().ok_or_else(|| {
            Refusal::rule("that is not one of the last attacks to land in this fight, or it is back in the air already")
        })?;
        self.landed.remove(&id);
        let given_back = wound.map(|wound| self.undo_wound(wound, revision, cx)).filter(|hp| *hp > 0);
        let detail = given_back.map(|hp| format!("{hp} HP given back")).unwrap_or_default();
        cx.say(self.line(Tone::Good, threat.lands_on().as_slice(), |names| {
            (format!("Back in the air: {}", names.threat(&threat)), detail.clone())
        }));
        let threat = Threat { passed: Vec::new(), reopened: Some(cx.revision()), ..threat };
        self.ask(id, Kind::Incoming(Box::new(threat)))
    }

    /// Gives back what a wound took. Another attack may have landed on them at the same `revision`, and its part stays.
    fn undo_wound(&mut self, wound: Wound, revision: Revision, cx: &mut Context) -> u32 {
        let at_once =
            self.landed.iter().filter(|it| it.revision == revision && it.threat.lands_on() == Some(&wound.who));
        let other_effects: Vec<_> = at_once.filter_map(|landed| landed.threat.effect_left()).collect();
        let is_anothers = |marked: &str| {
            other_effects
                .iter()
                .flat_map(|effect| conditions_in(effect))
                .any(|other| other.eq_ignore_ascii_case(marked))
        };
        let Some(who) = self.combatants.get_mut(&wound.who) else { return 0 };
        let before = who.hp;
        who.regain(wound.hp.saturating_sub(who.overkill.saturating_sub(wound.overkill)));
        if wound.life_before == Life::Stable && who.life == Life::Dying {
            who.life = Life::Stable;
        }
        if who.is_up() && who.defending.readiness < wound.defending.readiness {
            who.defending = wound.defending;
        }
        let caused: Vec<_> = wound.condition.iter().chain(&wound.more_conditions).collect();
        who.conditions.retain(|marked| !caused.contains(&marked) || is_anothers(marked));
        cx.tally(Tally::Taken(wound.who.clone(), -(wound.hp as i32)));
        if let Some((defender, kept_off)) = wound.avoided {
            cx.tally(Tally::Avoided(defender, -kept_off));
        }
        who.hp.saturating_sub(before)
    }

    /// The reopened attack that `command` answers, and the revision of the command that it should follow.
    pub(super) fn reopened_answered_by(&self, command: &Command) -> Option<(PromptId, Revision)> {
        let id = Self::prompt_of(command)?;
        let id = if let Kind::Drawn { attack, .. } = &self.prompts.get(id)?.kind { attack } else { id };
        Some((id.clone(), self.threat(id).ok()?.reopened?))
    }

    /// The table has already struck the spend out.
    pub(super) fn veto(&mut self, cx: &mut Context) -> Played {
        let Some(Command::Spend(Spending { hero, option, prompt, .. })) = cx.struck() else {
            return Err(Refusal::rule("only a spend can be vetoed; give its revision"));
        };
        let named = self.combatants.get(hero).and_then(|who| self.option_called(who, option).ok());
        let label = named.map_or(&**option, |named| &named.option.label);
        cx.say(self.line(Tone::Bad, &[hero], |names| {
            (format!("The GM vetoes {}’s “{label}”", names.of(hero)), "the Readiness is kept".to_owned())
        }));
        // Its own line is far down the log by now, where whoever it landed on would not see it.
        if let Some(landed) = prompt.as_ref().and_then(|id| self.landed.get(id)) {
            cx.say(self.landing_line(&landed.threat, "worked out again after the veto"));
        }
        Ok(())
    }
}
