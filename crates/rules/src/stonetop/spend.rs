//! What Readiness buys.

use std::{fmt, str::FromStr, sync::LazyLock};

use super::{DefendOption, Defender, Feature, strike_dice};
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
    /// The four options that anyone has.
    pub const BASIC: [Self; 4] = [Self::Halve, Self::TakeHit, Self::StrikeBack, Self::DrawAttention];

    /// Every option: the four that anyone has, then those of the playbooks.
    pub fn all() -> impl Iterator<Item = Self> {
        let playbook = Feature::ALL.iter().filter(|feature| feature.entry().defend_option().is_some());
        Self::BASIC.into_iter().chain(playbook.copied().map(Self::Playbook))
    }

    /// What it buys, in the form that a player's own move gives.
    pub fn option(self) -> &'static DefendOption {
        static BASIC: LazyLock<[DefendOption; 4]> = LazyLock::new(|| {
            let options = [
                ("Take the hit", Effect::TakeHit),
                ("Halve it", Effect::Halve),
                ("Draw its attention", Effect::DrawAttention),
                ("Strike back", Effect::StrikeBack),
            ];
            options.map(|(label, effect)| DefendOption {
                label: label.to_owned(),
                effects: Effects::EMPTY.with(effect),
                ..DefendOption::default()
            })
        });
        match self {
            Self::TakeHit => &BASIC[0],
            Self::Halve => &BASIC[1],
            Self::DrawAttention => &BASIC[2],
            Self::StrikeBack => &BASIC[3],
            Self::Playbook(feature) => &feature.entry().option,
        }
    }

    /// Its name in commands.
    pub fn name(self) -> &'static str {
        match self {
            Self::TakeHit => Effect::TakeHit.name(),
            Self::Halve => Effect::Halve.name(),
            Self::DrawAttention => Effect::DrawAttention.name(),
            Self::StrikeBack => Effect::StrikeBack.name(),
            Self::Playbook(feature) => feature.name(),
        }
    }

    /// What a button for it says.
    pub fn label(self) -> &'static str {
        &self.option().label
    }

    /// What it does.
    pub fn effects(self) -> Effects {
        self.option().effects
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
        match spend {
            Spend::Playbook(feature) if !self.features.contains(feature) => Err(Objection::LacksMove(feature)),
            _ => self.price_of(spend.option(), held, attack),
        }
    }

    /// As [`Self::price`], for an option that they are known to have.
    pub fn price_of(self, option: &DefendOption, held: u32, attack: Option<Occasion>) -> Result<u32, Objection> {
        if option.needs_shield && !self.shield {
            return Err(Objection::NoShield);
        }
        for effect in option.effects.iter() {
            match attack {
                None if effect.needs_attack() => return Err(Objection::NoAttack),
                None => {}
                Some(attack) if attack.own.contains(effect) => return Err(Objection::Repeated(effect)),
                Some(attack) if effect.counts_once() && attack.others.contains(effect) => {
                    return Err(Objection::Forestalled(effect));
                }
                Some(attack) if effect == Effect::TakeHit && attack.suffers => return Err(Objection::AlreadyTarget),
                Some(attack) if option.needs_to_suffer && !attack.suffers => return Err(Objection::NotTarget),
                Some(_) => {}
            }
        }
        if held == 0 {
            return Err(Objection::NoReadiness);
        }
        let free = self.bonus().free;
        let is_free = !option.effects.is_empty() && option.effects.iter().all(|effect| free.contains(effect));
        Ok(u32::from(!is_free))
    }

    /// The sides of each die that they add when `spend` strikes back. Ambush's +1d4 is among them if `ambush`.
    pub fn strike_dice(self, spend: Spend, ambush: bool) -> impl Iterator<Item = u32> {
        let riposte = ambush && matches!(spend, Spend::Playbook(_));
        strike_dice(self.features.iter().map(Feature::entry), riposte)
    }
}
