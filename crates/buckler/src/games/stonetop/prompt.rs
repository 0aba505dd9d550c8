//! What the table is waiting for.

use buckler_dice::{DieSource, Expr};
use buckler_rules::stonetop::{Edge, Effect, Effects, Harm, MainDie, Occasion, Penetration, Spend};
use buckler_statblock::stonetop::Attack;
use serde::{Deserialize, Serialize};

use super::{
    Context, Life, Played, Stonetop,
    combatant::{Combatant, Guard, Mark},
    command::{Answer, Choice},
};
use crate::table::{Cause, CombatantId, Keyed, PromptId, Refusal, Revision};

const MAX_PROMPTS: usize = 100;
pub const MAX_DAMAGE: i64 = 1_000_000;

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
    Damage(Strike),
    /// The choice on a 10+ to Clash.
    Clash(Strike),
    /// The GM is asked to grant advantage.
    Aid { helper: CombatantId, helped: CombatantId },
    /// The choice on a 6− at Death's Door.
    LastChoice(CombatantId),
}

impl Kind {
    pub fn choices(&self) -> &'static [Choice] {
        match self {
            Self::Incoming(_) => &[Choice::Pass],
            Self::Damage(_) => &[],
            Self::Clash(_) => &[Choice::Avoid, Choice::Press],
            Self::Aid { .. } => &[Choice::Grant, Choice::Pass],
            Self::LastChoice(_) => &[Choice::Go, Choice::Stay],
        }
    }

    /// Whose it is to answer, or whom it comes at.
    pub fn whose(&self) -> Option<&CombatantId> {
        match self {
            Self::Incoming(threat) => threat.sufferer(),
            Self::Damage(strike) | Self::Clash(strike) => Some(&strike.by),
            Self::Aid { helped: who, .. } | Self::LastChoice(who) => Some(who),
        }
    }
}

impl Keyed for Prompt {
    type Key = PromptId;

    fn key(&self) -> &PromptId {
        &self.id
    }
}

/// Damage that has yet to be rolled.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Blow {
    pub damage: Expr,
    pub advantage: bool,
    pub disadvantage: bool,
    pub tags: Vec<String>,
}

/// Damage that has been.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Thrown {
    pub total: u32,
    pub working: String,
}

impl Blow {
    pub fn of(who: &Combatant, attack: &Attack) -> Self {
        let (advantage, disadvantage) = (attack.edge == Edge::Advantage, attack.edge == Edge::Disadvantage);
        Self { damage: attack.damage.clone(), advantage, disadvantage, tags: who.tags_of(attack) }
    }

    pub fn edge(&self) -> Edge {
        Edge::new(self.advantage, self.disadvantage)
    }

    pub fn harm(&self, damage: i64) -> Harm {
        Harm::new(damage.min(MAX_DAMAGE)).with(Penetration::of_tags(self.tags.iter().map(String::as_str)))
    }

    /// The sides of each die to roll, with the main die twice if there is an edge.
    pub fn dice(&self) -> Vec<u32> {
        let pools = self.damage.pools().into_iter();
        let dice: Vec<_> = pools.flat_map(|(count, sides)| std::iter::repeat_n(sides, count as usize)).collect();
        dice.first().filter(|_| self.edge() != Edge::None).into_iter().chain(&dice).copied().collect()
    }

    pub fn throw(&self, dice: impl DieSource<Error = Refusal>) -> Result<Thrown, Refusal> {
        let mut dice = MainDie::new(self.edge(), dice);
        let roll = self.damage.roll(&mut dice)?;
        let dropped = dice.dropped().map(|face| format!(", {} dropped {face}", self.edge())).unwrap_or_default();
        Ok(Thrown { total: self.harm(roll.total()).damage, working: format!("{roll}{dropped}") })
    }

    /// Rolls as `answer` asks, or takes its total.
    pub fn answered(&self, answer: &Answer, cx: &mut Context) -> Result<Thrown, Refusal> {
        let Some(total) = answer.total else { return cx.roll(answer.dice.as_deref(), |dice| self.throw(dice)) };
        let second_die = self.dice().first().copied().filter(|_| self.edge() != Edge::None);
        let total = cx.total(&self.damage, second_die, total.0.into())?.clamp(0, MAX_DAMAGE);
        let (least, most) = self.damage.bounds();
        if !(least.max(0)..=most.unwrap_or(MAX_DAMAGE).max(0)).contains(&total) {
            cx.breaks_rule(format!("{} cannot come to {total}", self.damage))?;
        }
        Ok(Thrown { total: total as u32, working: format!("{}, added up at the table", self.damage) })
    }
}

/// Someone's damage, on its way to a foe.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Strike {
    pub by: CombatantId,
    pub foe: Option<CombatantId>,
    pub blow: Blow,
    pub nonlethal: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Threat {
    /// The one whose damage is rolled comes first. A hazard has none.
    pub attackers: Vec<CombatantId>,
    /// The name of the attack.
    pub action: String,
    /// The GM's words for it.
    pub what: String,
    pub target: Mark,
    pub blow: Option<Blow>,
    pub thrown: Option<Thrown>,
    pub effect: String,
    /// The table's words for half of the effect.
    pub half: String,
    pub nonlethal: bool,
    pub spends: Vec<Bought>,
    /// Those who have let it land.
    pub passed: Vec<CombatantId>,
    pub cause: Cause,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bought {
    pub by: CombatantId,
    pub option: Spend,
    pub note: String,
    pub revision: Revision,
}

impl Threat {
    fn effects(&self, by: impl Fn(&CombatantId) -> bool) -> Effects {
        self.spends.iter().filter(|spend| by(&spend.by)).flat_map(|spend| spend.option.effects().iter()).collect()
    }

    pub fn has(&self, effect: Effect) -> bool {
        self.effects(|_| true).contains(effect)
    }

    /// Who it lands on, as things stand.
    pub fn sufferer(&self) -> Option<&CombatantId> {
        let taken = self.spends.iter().find(|spend| spend.option.effects().contains(Effect::TakeHit));
        taken.map(|spend| &spend.by).or(self.target.id())
    }

    pub fn occasion(&self, defender: &CombatantId) -> Occasion {
        let (own, others) = (self.effects(|by| by == defender), self.effects(|by| by != defender));
        Occasion::new(self.sufferer() == Some(defender), own, others)
    }

    /// Whether it lands on `who`, came at them, or they have answered it.
    pub fn involves(&self, who: &CombatantId) -> bool {
        self.target.id() == Some(who) || self.spends.iter().any(|spend| spend.by == *who)
    }

    pub fn awaits_damage(&self) -> bool {
        self.blow.is_some() && self.thrown.is_none() && !self.has(Effect::Negate)
    }

    /// The effect that it leaves, as things stand.
    pub fn effect_left(&self) -> Option<String> {
        match self.has(Effect::Halve) {
            _ if self.effect.is_empty() || self.has(Effect::Negate) => None,
            false => Some(self.effect.clone()),
            true if self.half.is_empty() => Some(format!("{} (halved)", self.effect)),
            true => Some(self.half.clone()),
        }
    }
}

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
    pub guard: Guard,
    pub condition: Option<String>,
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

    pub(super) fn threats(&self) -> impl Iterator<Item = (&PromptId, &Threat)> {
        self.prompts.iter().filter_map(|prompt| match &prompt.kind {
            Kind::Incoming(threat) => Some((&prompt.id, &**threat)),
            _ => None,
        })
    }

    pub(super) fn threat(&self, id: &PromptId) -> Result<&Threat, Refusal> {
        match self.prompts.get(id).map(|prompt| &prompt.kind) {
            Some(Kind::Incoming(threat)) => Ok(threat),
            Some(_) => Err(Refusal::invalid("that prompt is not an incoming attack")),
            None => Err(Refusal::NoSuchPrompt),
        }
    }

    pub(super) fn change_threat(&mut self, id: &PromptId, change: impl FnOnce(&mut Threat)) {
        if let Some(Prompt { kind: Kind::Incoming(threat), .. }) = self.prompts.get_mut(id) {
            change(threat);
        }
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
            _ => drop(kind.whose().map(|who| self.actor(who, cx)).transpose()?),
        }
        self.prompts.remove(&answer.prompt);
        match kind {
            Kind::Incoming(_) => {}
            Kind::Damage(strike) => {
                let thrown = strike.blow.answered(answer, cx)?;
                self.deal(&strike, &thrown, "hits", cx);
            }
            Kind::Clash(strike) => {
                self.settle_clash(&answer.prompt, strike, answer.choice == Some(Choice::Press), cx)?
            }
            Kind::Aid { helper, helped } => self.settle_aid(&helper, &helped, answer.choice == Some(Choice::Grant), cx),
            Kind::LastChoice(who) => self.settle_last_choice(&who, answer.choice == Some(Choice::Stay), cx),
        }
        Ok(())
    }
}
