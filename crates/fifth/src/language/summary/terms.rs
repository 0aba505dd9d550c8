//! Predicates and amounts in words.

use std::fmt::Display;

use buckler_dice::Expr;

use super::{Voice, clauses, list, names};
use crate::language::{Amount, Dice, Predicate, Quality, Scaled, Stat, State, Whom};

impl Display for Whom {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(Voice::default().name(*self))
    }
}

impl Display for Predicate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.words(Voice::default(), true))
    }
}

impl Predicate {
    pub(super) fn words(&self, voice: Voice, holds: bool) -> String {
        let (is, can) = if holds { ("is", "can") } else { ("is not", "cannot") };
        let (has, takes) = if holds { ("has", "takes") } else { ("has no", "does not take") };
        let state = |who: &str, state: &State| match state {
            State::Wounded => format!("{who} {is} wounded"),
            State::Bloodied => format!("{who} {is} at half its HP or less"),
            State::Down => format!("{who} {is} at 0 HP"),
            State::Is(condition) => format!("{who} {is} {condition}"),
            State::SizeAtMost(size) if holds => format!("{who} is {size} or smaller"),
            State::SizeAtMost(size) => format!("{who} is larger than {size}"),
            State::Type(types) | State::MayBe(types) => format!("{who} {is} {}", one_of(types)),
            State::ImmuneTo(condition) => format!("{who} {is} immune to being {condition}"),
            State::Has(names) => format!("{who} {has} {}", list(names, "or")),
            State::HasTempHp => format!("{who} {has} temporary HP left from this"),
            State::Caster => format!("{who} {is} {}", voice.caster),
            State::Friend => format!("{who} {is} a friend"),
            State::ByUser(condition) => format!("{who} {is} {condition} by {}", voice.caster),
            State::Imposer => format!("{who} {is} whoever imposed this"),
            State::Bears(name) if name == voice.name => format!("{who} {is} under its effect"),
            State::Bears(name) => format!("{who} {is} marked “{name}”"),
        };
        let figure = |amount: &Amount| match voice.target {
            "it" => amount.to_string().replace("the target's", "its"),
            _ => amount.to_string(),
        };
        match self {
            Self::Attack => format!("that {is} an attack"),
            Self::Melee => format!("the attack {is} melee"),
            Self::Ranged => format!("the attack {is} ranged"),
            Self::Weapon => format!("the attack {is} with a weapon"),
            Self::Spell => format!("that {is} a spell"),
            Self::Magical => format!("that {is} magic"),
            Self::Physical => format!("the damage {is} bludgeoning, piercing or slashing"),
            Self::FailedBy5 => format!("the save {is} failed by 5 or more"),
            Self::Critical => format!("the hit {is} critical"),
            Self::Within5ft => format!("the attacker {is} within 5 feet"),
            Self::Advantage => format!("the attack {is} made with advantage"),
            Self::Concentration => format!("the save {is} to keep concentration"),
            Self::DeathSave => format!("the save {is} against death"),
            Self::AnySave => format!("the roll {is} a save"),
            Self::AnyCheck => format!("the roll {is} a check"),
            Self::Trained => format!("the check {is} one that it is trained in"),
            Self::Dropped if holds => format!("that takes {} to 0 HP", voice.target),
            Self::Dropped => format!("that does not take {} to 0 HP", voice.target),
            Self::Using(abilities) => {
                format!("the roll {is} made with {}", list(abilities.iter().map(|ability| ability.title()), "or"))
            }
            Self::Initiative => format!("the roll {is} for initiative"),
            Self::HitDecoy => format!("a decoy {is} hit"),
            Self::Marked => format!("the target {is} the marked one"),
            Self::ByCaster => format!("that {is} {}'s doing", voice.caster),
            Self::ByFoe => format!("that {is} a foe's doing"),
            Self::Another if voice.target == voice.bearer => format!("that {is} another's doing"),
            Self::Another if !holds => format!("{} is {}", voice.target, voice.source),
            Self::Another => format!("{} {is} someone else", voice.target),
            Self::FactOf(condition) => format!("what makes it {condition} {is} in sight"),
            Self::HasAlly => format!("a friend {is} up"),
            Self::Fact => format!("{} {is} {}", voice.bearer, voice.fact),
            Self::Save(abilities) => {
                format!("the save {is} {}", list(abilities.iter().map(|ability| ability.title()), "or"))
            }
            Self::Check(abilities) => {
                format!("the check {is} {}", list(abilities.iter().map(|ability| ability.title()), "or"))
            }
            Self::Picked => format!("that {is} of the sort that was picked"),
            Self::Imposes(conditions) => format!("that {can} leave it {}", names(*conditions, "or")),
            Self::That(Quality::Attacks) => format!("that {takes} an attack roll"),
            Self::That(Quality::Damages) => format!("that {can} deal damage"),
            Self::That(Quality::Heals) => format!("that {can} heal"),
            Self::With(words) => format!("that {is} done with {}", list(words.iter().map(|word| title(word)), "or")),
            Self::CanDeal(types) => format!("that {can} deal {} damage", names(*types, "or")),
            Self::OfClass => format!("{} {has} levels in the class", voice.caster),
            Self::OutOf(pool) => format!("{} {is} out of {pool}", voice.bearer),
            Self::That(Quality::Harms) => format!("that {is} harmful"),
            Self::That(Quality::HasAnArea) => format!("that {has} area of effect").replace("has area", "has an area"),
            Self::That(Quality::TakesAnAction) => format!("{} {takes} an action", voice.event()),
            Self::Imposed => format!("it {is} known who imposed this"),
            Self::Deals(types) => format!("the damage {is} {}", names(*types, "or")),
            Self::From(id) => format!("that {is} {}", title(id)),
            Self::Option(option) if option.contains(' ') => format!("“{option}” {is} picked"),
            Self::Option(option) => format!("{option} {is} picked"),
            Self::Sees(who) => format!("{} {can} see {}", voice.bearer, voice.name(*who)),
            Self::SeenBy(who) => format!("{} {can} see {}", voice.name(*who), voice.bearer),
            Self::Bearer(how) => state(voice.bearer, how),
            Self::Source(how) => state(voice.source, how),
            Self::Target(how) => state(voice.target, how),
            Self::AtLeast(pair) if pair[0].plus.is_empty() => {
                format!("{} is {} {}", figure(&pair[1]), if holds { "at most" } else { "over" }, pair[0])
            }
            Self::AtLeast(pair) => {
                format!("{} is {} {}", figure(&pair[0]), if holds { "at least" } else { "under" }, figure(&pair[1]))
            }
            Self::Equal(pair) => format!("{} {is} {}", pair[0], pair[1]),
            Self::Not(other) => other.words(voice, !holds),
            Self::All(others) => {
                format!(
                    "({})",
                    clauses(others.iter().map(|it| it.words(voice, holds)), if holds { "and" } else { "or" })
                )
            }
            Self::Any(others) if others.iter().all(|it| matches!(it, Self::Option(_))) => {
                let options = others.iter().map(|it| it.words(voice, true).replace(" is picked", ""));
                if holds {
                    format!("{} is picked", list(options, "or"))
                } else {
                    format!("neither {} is picked", list(options, "nor"))
                }
            }
            Self::Any(others) => {
                clauses(others.iter().map(|other| other.words(voice, holds)), if holds { "or" } else { "and" })
            }
        }
    }
}

/// Such as `an ooze or plant`.
pub(super) fn one_of(types: &[String]) -> String {
    let noun = list(types, "or");
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}

/// The name that an id is of.
pub(super) fn title(id: &str) -> String {
    let word = |word: &str| match word {
        "and" | "from" | "into" | "of" | "the" | "to" => word.to_owned(),
        _ => word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect(),
    };
    id.split('-').map(word).collect::<Vec<_>>().join(" ")
}

impl Display for Dice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let part =
            |(label, dice): (Option<&str>, Expr)| label.map_or(dice.to_string(), |label| format!("{dice} {label}"));
        f.write_str(&self.written().parts().into_iter().map(part).collect::<Vec<_>>().join(" + "))
    }
}

impl Display for Stat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Level => "level",
            Self::Proficiency => "proficiency",
            Self::SpellModifier => "spellcasting modifier",
            Self::Str => "Strength",
            Self::Dex => "Dexterity",
            Self::Con => "Constitution",
            Self::Int => "Intelligence",
            Self::Wis => "Wisdom",
            Self::Cha => "Charisma",
            Self::StrOrDex => "Strength or Dexterity",
            Self::Slot => "the slot",
            Self::SpellLevel => "the spell's level",
            Self::Damage => "the damage",
            Self::NonphysicalDamage => "the damage that is not bludgeoning, piercing or slashing",
            Self::SourceSpellDc => "the attacker's spell save DC",
            Self::HalfDamage => "half the damage",
            Self::Count => "the count",
            Self::Exhaustion => "its exhaustion",
            Self::TargetHp => "the target's HP",
            Self::TargetMaxHp => "the target's maximum HP",
            Self::TargetToHalf => "what the target lacks of half its maximum HP",
            Self::TargetChallenge => "the target's challenge in eighths",
            Self::TargetStr => "the target's Strength modifier",
            Self::TargetDex => "the target's Dexterity modifier",
            Self::TargetIntelligence => "the target's Intelligence score",
            Self::Drained => "what its modifier has lost",
            Self::Athletics => "Athletics",
            Self::TargetEscape => "the target's Athletics or Acrobatics",
        })
    }
}

impl Display for Amount {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.sum(), self.growth())
    }
}

impl Amount {
    /// Such as `8d6 fire damage (+1d6 fire for each higher slot)`.
    pub(super) fn of(&self, unit: &str) -> String {
        let picked = if self.picked_type { " of the picked type" } else { "" };
        if self.dice.is_none() && self.by_option.is_empty() && self.plus.is_empty() {
            return format!("{unit}{}", self.growth());
        }
        if self.dice.is_none() && self.by_option.is_empty() {
            return format!("{unit} equal to {self}");
        }
        let dice = Self(Scaled { plus: Vec::new(), times: None, ..self.0.clone() }).sum();
        match self.sum().strip_prefix(&dice) {
            Some(figures) => format!("{dice} {unit}{picked}{figures}{}", self.growth()),
            None => format!("{} {unit}{picked}{}", self.sum(), self.growth()),
        }
    }

    fn sum(&self) -> String {
        if let (Some(less @ ..0), [figure]) = (self.dice.as_ref().and_then(Dice::constant), &self.plus[..])
            && self.by_option.is_empty()
        {
            return match self.times {
                None => format!("{figure} − {}", -less),
                Some(times) if less == -1 => format!("{figure} − {times}"),
                Some(times) => format!("{figure} − {} × {times}", -less),
            };
        }
        let dice = self.dice.iter().map(|dice| match self.times {
            Some(times) if dice.constant().is_some() => format!("{dice} × {times}"),
            Some(times) => format!("{dice} for each point of {times}"),
            None => dice.to_string(),
        });
        let by_option = (!self.by_option.is_empty()).then(|| self.by_the_pick());
        let sum: Vec<_> = dice.chain(by_option).chain(self.plus.iter().map(Stat::to_string)).collect();
        if sum.is_empty() { "an amount".into() } else { sum.join(" + ") }
    }

    /// Says a damage type once, if they all have it.
    fn by_the_pick(&self) -> String {
        let all = list(&self.by_option, "or");
        let kinds: Vec<_> =
            self.by_option.iter().flat_map(|dice| dice.written().parts()).map(|(kind, _)| kind).collect();
        match kinds.first().copied().flatten().filter(|first| kinds.iter().all(|kind| *kind == Some(first))) {
            Some(kind) => format!("({}, by the pick) {kind}", all.replace(&format!(" {kind}"), "")),
            None => format!("({all}, by the pick)"),
        }
    }

    fn growth(&self) -> String {
        // With no dice to take the place of, they are added.
        let sign = if self.dice.is_none() { "+" } else { "" };
        // A lone damage type is not said again.
        let own = self.dice.as_ref().map(|dice| dice.written().parts());
        let brief = |dice: &Dice| match (own.as_deref(), &dice.written().parts()[..]) {
            (Some([(kind, _)]), [(same, bare)]) if kind == same => bare.to_string(),
            _ => dice.to_string(),
        };
        let tiers = |tiers: &[(u8, Dice)], unit: &str| match tiers {
            [.., (from, last)] if tiers.len() > 3 => vec![format!("growing to {} at {unit} {from}", brief(last))],
            _ => tiers.iter().map(|(from, dice)| format!("{sign}{} from {unit} {from}", brief(dice))).collect(),
        };
        let growth = (self.at_least.iter().map(|least| format!("at least {least}")))
            .chain(tiers(&self.by_level, "level"))
            .chain(tiers(&self.by_slot, "slot"))
            .chain(tiers(&self.by_count, "count"))
            .chain(self.each_higher_slot.iter().map(|more| format!("+{} for each higher slot", brief(more))));
        let growth: Vec<_> = growth.collect();
        if growth.is_empty() { String::new() } else { format!(" ({})", growth.join(", ")) }
    }
}
