//! What the table is waiting for.

use serde::{Deserialize, Serialize};

use super::{
    Context, Life, Played, Stonetop,
    command::{Answer, Choice},
    damage::OutgoingDamage,
    threat::Threat,
};
use crate::table::{CombatantId, Keyed, PromptId, Refusal, Tone};

const MAX_PROMPTS: usize = 100;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Prompt {
    pub id: PromptId,
    pub kind: Kind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// An attack hangs in the air.
    Incoming(Box<Threat>),
    /// Damage to roll against a foe.
    Damage(OutgoingDamage),
    /// The choice on a 10+ to Clash.
    Clash(OutgoingDamage),
    /// The GM is asked to grant advantage.
    Aid { helper: CombatantId, helped: CombatantId },
    /// The choice on a 6− at Death's Door.
    LastChoice(CombatantId),
    /// The GM is asked what becomes of an attack whose attention was drawn.
    Drawn { attack: PromptId, defender: CombatantId },
}

impl Kind {
    pub fn choices(&self) -> &'static [Choice] {
        match self {
            Self::Incoming(_) => &[Choice::Pass],
            Self::Damage(_) => &[],
            Self::Clash(_) => &[Choice::Avoid, Choice::Press],
            Self::Aid { .. } => &[Choice::Grant, Choice::Pass],
            Self::LastChoice(_) => &[Choice::Go, Choice::Stay],
            Self::Drawn { .. } => &[Choice::BreaksOff, Choice::Turns, Choice::GoesOn],
        }
    }

    /// Whose it is to answer, or whom it is about.
    pub fn whose(&self) -> Option<&CombatantId> {
        match self {
            Self::Incoming(threat) => threat.lands_on(),
            Self::Damage(outgoing) | Self::Clash(outgoing) => Some(&outgoing.by),
            Self::Aid { helped: who, .. } | Self::LastChoice(who) | Self::Drawn { defender: who, .. } => Some(who),
        }
    }
}

impl Keyed for Prompt {
    type Key = PromptId;

    fn key(&self) -> &PromptId {
        &self.id
    }
}

impl Stonetop {
    pub(super) fn new_prompt_id(&self, purpose: impl std::fmt::Display, cx: &Context) -> PromptId {
        cx.prompt_id(purpose, |id| self.prompts.get(id).is_some() || self.landed.get(id).is_some())
    }

    pub(super) fn ask(&mut self, id: PromptId, kind: Kind) -> Played {
        if self.prompts.len() >= MAX_PROMPTS {
            return Err(Refusal::rule(format!("{MAX_PROMPTS} prompts are waiting, which is the limit; settle some")));
        }
        self.prompts.put(Prompt { id, kind });
        Ok(())
    }

    pub(super) fn answer(&mut self, answer: &Answer, cx: &mut Context) -> Played {
        let kind = self.prompts.get(&answer.prompt).ok_or(Refusal::NoSuchPrompt)?.kind.clone();
        let given = [answer.dice.is_some(), answer.total.is_some(), answer.choice.is_some()];
        if given.into_iter().filter(|is_given| *is_given).count() > 1 {
            return Err(Refusal::invalid("give one of `dice`, `total` and `choice`, or none for the app to roll"));
        }
        let rolls = matches!(kind, Kind::Incoming(_) | Kind::Damage(_));
        if !answer.choice.map_or(rolls, |choice| kind.choices().contains(&choice)) {
            return Err(Refusal::invalid(match kind.choices() {
                [] => "this prompt takes `dice` or a `total`, and no choice".to_owned(),
                choices => format!("this prompt's `choice` is one of {}", serde_json::json!(choices)),
            }));
        }
        match &kind {
            Kind::Incoming(threat) => return self.answer_threat(threat, answer, cx),
            Kind::Aid { .. } => cx.gm_only("grant advantage")?,
            Kind::Drawn { .. } => cx.gm_only("say what becomes of the attack")?,
            _ => drop(kind.whose().map(|who| self.actor(who, cx)).transpose()?),
        }
        self.prompts.remove(&answer.prompt);
        let chose = |choice| answer.choice == Some(choice);
        match kind {
            Kind::Incoming(_) => {}
            Kind::Damage(outgoing) => {
                let rolled = outgoing.damage.answered(answer, cx)?;
                self.deal(&outgoing, &rolled, cx);
            }
            Kind::Clash(outgoing) => self.settle_clash(&answer.prompt, outgoing, chose(Choice::Press), cx)?,
            Kind::Aid { helper, helped } => self.settle_aid(&helper, &helped, chose(Choice::Grant), cx),
            Kind::LastChoice(who) => self.settle_last_choice(&who, chose(Choice::Stay), cx),
            Kind::Drawn { attack, defender } => self.settle_drawn(&attack, &defender, answer.choice, cx)?,
        }
        Ok(())
    }

    pub(super) fn cancel(&mut self, id: &PromptId, cx: &mut Context) -> Played {
        cx.gm_only("cancel a prompt")?;
        match self.prompts.remove(id).ok_or(Refusal::NoSuchPrompt)?.kind {
            Kind::Incoming(threat) => {
                cx.say(self.line(Tone::Plain, threat.lands_on().as_slice(), |names| {
                    (format!("Nothing comes of it: {}", names.threat(&threat)), String::new())
                }));
            }
            Kind::Drawn { attack, defender } => self.settle_drawn(&attack, &defender, Some(Choice::GoesOn), cx)?,
            other => other.whose().into_iter().for_each(|who| self.tell(Tone::Plain, who, "is asked no more", "", cx)),
        }
        Ok(())
    }

    /// Takes away the questions that no longer matter.
    pub(super) fn drop_moot_prompts(&mut self) {
        let is_moot = |prompt: &&Prompt| match &prompt.kind {
            Kind::LastChoice(who) => self.combatants.get(who).is_none_or(|who| who.life != Life::Dying),
            Kind::Drawn { attack, defender } => !self.threat(attack).is_ok_and(|it| it.target.id() != Some(defender)),
            _ => false,
        };
        let moot: Vec<_> = self.prompts.iter().filter(is_moot).map(|prompt| prompt.id.clone()).collect();
        self.prompts.retain(|prompt| !moot.contains(&prompt.id));
    }
}
