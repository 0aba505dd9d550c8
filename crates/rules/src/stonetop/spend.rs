//! What Readiness buys.

use std::{fmt, str::FromStr};

use super::{Defender, Feature};
use crate::{Set, UnknownName, names::same_word};

named_enum! {
    /// Something that a spend does.
    #[non_exhaustive]
    pub enum Effect as "effect of a spend" {
        /// The defender suffers the attack in the ward's place, with their own armor.
        TakeHit = "take_hit",
        /// The damage is halved, rounded up, before armor.
        Halve = "halve",
        /// The foe turns from the ward to the defender.
        DrawAttention = "draw_attention",
        /// The defender deals their damage, with disadvantage. The attack still lands.
        StrikeBack = "strike_back",
        /// The attack does nothing.
        Negate = "negate",
        /// The defender is not moved.
        StandFirm = "stand_firm",
        /// For the fight, the foe has disadvantage on damage against the defender and the ward.
        Daunt = "daunt",
    }
}

/// What some spends do.
pub type Effects = Set<Effect>;

impl Effect {
    /// Whether it needs an attack to answer.
    pub const fn needs_attack(self) -> bool {
        matches!(self, Self::TakeHit | Self::Halve | Self::StrikeBack | Self::Negate)
    }

    /// Whether it is aimed at a foe.
    pub const fn needs_foe(self) -> bool {
        matches!(self, Self::DrawAttention | Self::StrikeBack | Self::Daunt)
    }

    /// Whether it counts once on an attack, however many defenders there are.
    const fn counts_once(self) -> bool {
        matches!(self, Self::TakeHit | Self::Halve | Self::Negate)
    }

    /// What a defender who bought it has done, such as `halved`.
    pub const fn past_tense(self) -> &'static str {
        match self {
            Self::TakeHit => "stepped in front of",
            Self::Halve => "halved",
            Self::DrawAttention => "drawn attention from",
            Self::StrikeBack => "struck back at",
            Self::Negate => "turned aside",
            Self::StandFirm => "held position against",
            Self::Daunt => "stared down",
        }
    }
}

/// An option to spend Readiness on. It is written as `halve`, or as the name of a playbook move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Spend {
    /// Suffer the attack in the ward's place.
    TakeHit,
    /// Halve the attack.
    Halve,
    /// Draw the foe's attention.
    DrawAttention,
    /// Strike back at the attacker.
    StrikeBack,
    /// What a playbook move lets Readiness buy.
    Playbook(Feature),
}

impl Spend {
    /// Every option: the four that anyone has, then those of the playbooks.
    pub fn all() -> impl Iterator<Item = Self> {
        let playbook = Feature::ALL.iter().filter(|feature| !feature.entry().buys.is_empty());
        let basic = [Self::Halve, Self::TakeHit, Self::StrikeBack, Self::DrawAttention];
        basic.into_iter().chain(playbook.copied().map(Self::Playbook))
    }

    fn entry(self) -> (&'static str, &'static str, &'static [Effect]) {
        match self {
            Self::TakeHit => ("take_hit", "Take the hit", &[Effect::TakeHit]),
            Self::Halve => ("halve", "Halve it", &[Effect::Halve]),
            Self::DrawAttention => ("draw_attention", "Draw its attention", &[Effect::DrawAttention]),
            Self::StrikeBack => ("strike_back", "Strike back", &[Effect::StrikeBack]),
            Self::Playbook(feature) => (feature.name(), feature.entry().label, feature.entry().buys),
        }
    }

    /// Its name in commands.
    pub fn name(self) -> &'static str {
        self.entry().0
    }

    /// What a button for it says.
    pub fn label(self) -> &'static str {
        self.entry().1
    }

    /// What it does.
    pub fn effects(self) -> Effects {
        self.entry().2.iter().copied().collect()
    }
}

impl fmt::Display for Spend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Spend {
    type Err = UnknownName;

    fn from_str(typed: &str) -> Result<Self, UnknownName> {
        Self::all().find(|spend| same_word(spend.name(), typed)).ok_or_else(|| UnknownName {
            kind: "way to spend Readiness",
            typed: typed.chars().take(80).collect(),
            known: Self::all().map(Self::name).collect(),
        })
    }
}

serde_as_text!(Spend, { "type": "string", "enum": Spend::all().map(Spend::name).collect::<Vec<_>>() });

/// The attack that a defender would answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Occasion {
    /// As things stand, it lands on this defender.
    pub suffers: bool,
    /// What this defender has bought against it.
    pub own: Effects,
    /// What the others have.
    pub others: Effects,
}

impl Occasion {
    /// An attack that `suffers` says is landing on the defender, or on someone else, with what is already bought.
    pub fn new(suffers: bool, own: Effects, others: Effects) -> Self {
        Self { suffers, own, others }
    }
}

/// Why an option cannot be bought. It reads as the end of a sentence that starts with the defender's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Objection {
    /// There is nothing to spend.
    #[error("holds no Readiness: Defend first")]
    NoReadiness,
    /// The option belongs to a move that they lack.
    #[error("does not have the move {}", .0.title())]
    LacksMove(Feature),
    /// The option needs a shield.
    #[error("needs a shield for that")]
    NoShield,
    /// The option answers an attack, and there is none.
    #[error("has no attack to answer")]
    NoAttack,
    /// They have bought it already.
    #[error("has already {} this attack: each option counts once", .0.past_tense())]
    Repeated(Effect),
    /// Another defender has bought it.
    #[error("is too late: another defender has {} this attack, and only one counts", .0.past_tense())]
    Forestalled(Effect),
    /// They would take a hit that is already theirs.
    #[error("is the target already: taking the hit is for an attack on someone else")]
    AlreadyTarget,
    /// The option is for an attack that they suffer.
    #[error("can ignore only an attack that lands on them: take the hit first")]
    NotTarget,
}

impl Defender {
    /// The options that they have, whether or not they can buy them now.
    pub fn spends(self) -> impl Iterator<Item = Spend> {
        Spend::all().filter(move |spend| !matches!(spend, Spend::Playbook(move_) if !self.features.contains(*move_)))
    }

    /// What an option costs someone who holds `held` Readiness, in answer to `attack` if there is one.
    ///
    /// Whether it makes sense in the fiction is for the GM to say.
    pub fn price(self, spend: Spend, held: u32, attack: Option<Occasion>) -> Result<u32, Objection> {
        let entry = match spend {
            Spend::Playbook(feature) if !self.features.contains(feature) => return Err(Objection::LacksMove(feature)),
            Spend::Playbook(feature) => feature.entry(),
            _ => Default::default(),
        };
        if entry.needs_shield && !self.shield {
            return Err(Objection::NoShield);
        }
        for effect in spend.effects().iter() {
            match attack {
                None if effect.needs_attack() => return Err(Objection::NoAttack),
                None => {}
                Some(attack) if attack.own.contains(effect) => return Err(Objection::Repeated(effect)),
                Some(attack) if effect.counts_once() && attack.others.contains(effect) => {
                    return Err(Objection::Forestalled(effect));
                }
                Some(attack) if effect == Effect::TakeHit && attack.suffers => return Err(Objection::AlreadyTarget),
                Some(attack) if entry.needs_to_suffer && !attack.suffers => return Err(Objection::NotTarget),
                Some(_) => {}
            }
        }
        if held == 0 {
            return Err(Objection::NoReadiness);
        }
        let is_free = |effect| self.entries().any(|entry| entry.free == Some(effect));
        Ok(u32::from(!spend.effects().iter().all(is_free)))
    }

    /// The sides of each die that they add when `spend` strikes back. Ambush's +1d4 is among them if `ambush`.
    pub fn strike_dice(self, spend: Spend, ambush: bool) -> impl Iterator<Item = u32> {
        let riposte = ambush && matches!(spend, Spend::Playbook(_));
        self.entries().flat_map(move |entry| [entry.strike_die, entry.riposte_die.filter(|_| riposte)]).flatten()
    }
}
