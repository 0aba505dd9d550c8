//! Dice and numbers, and what they grow with.

use std::{borrow::Cow, fmt, ops::Deref};

use buckler_dice::Expr;
use buckler_rules::d20::DamageType;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, IntoDeserializer, value::MapAccessDeserializer},
};

/// A number, dice, a [`Stat`], or a table of [`Scaled`]'s keys.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Amount(pub Scaled);

sparse! {
    #[derive(JsonSchema)]
    #[schemars(rename = "ScaledAmount")]
    pub struct Scaled {
        pub dice: Option<Dice>,
        /// What takes the place of `dice` from each level on.
        pub by_level: Vec<(u8, Dice)>,
        /// What takes the place of `dice` from each level of slot on.
        pub by_slot: Vec<(u8, Dice)>,
        /// What takes the place of `dice` from each `count` on.
        pub by_count: Vec<(u8, Dice)>,
        /// Added for each of the `options`, in their order.
        pub by_option: Vec<Dice>,
        /// The dice count this many times.
        pub times: Option<Stat>,
        pub each_higher_slot: Option<Dice>,
        pub plus: Vec<Stat>,
        /// The least that `plus` adds.
        pub at_least: Option<i32>,
        /// Its damage type is the option that was picked.
        pub picked_type: bool,
    }
}

/// A figure of the ability's user, or of what is happening.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stat {
    Level,
    Proficiency,
    SpellModifier,
    Str,
    Dex,
    Con,
    Int,
    Wis,
    Cha,
    /// The higher of the two.
    StrOrDex,
    /// The level of the slot that was spent.
    Slot,
    /// The level of the spell that set off the trigger.
    SpellLevel,
    /// The damage that has just been taken.
    Damage,
    HalfDamage,
    /// The share of it that is not bludgeoning, piercing or slashing.
    NonphysicalDamage,
    /// The spell save DC of whoever set off the trigger.
    SourceSpellDc,
    /// What the effect has left of its `count`, or what was spent of a pool.
    Count,
    /// The bearer's level of exhaustion.
    Exhaustion,
    /// The HP that the target has left.
    TargetHp,
    TargetMaxHp,
    /// What it lacks of half its maximum.
    TargetToHalf,
    /// In eighths. With no rating, it is above any.
    TargetChallenge,
    TargetStr,
    TargetDex,
    /// The score, and not its modifier.
    TargetIntelligence,
    /// The user's bonus to Athletics.
    Athletics,
    /// The better of the target's bonuses to Athletics and Acrobatics.
    TargetEscape,
    /// How far the drain that this effect is has moved its bearer's modifier.
    #[serde(skip)]
    Drained,
}

/// Dice notation, split by damage type beforehand so that rolling it reads no label.
#[derive(Debug, Clone)]
pub struct Dice {
    written: Expr,
    parts: Vec<DicePart>,
    constant: Option<i32>,
    has_physical: bool,
    has_untyped: bool,
}

#[derive(Debug, Clone)]
pub struct DicePart {
    pub kind: DamageType,
    pub plain: Expr,
    pub critical: Expr,
}

impl Dice {
    pub fn written(&self) -> &Expr {
        &self.written
    }

    #[inline]
    pub fn parts(&self) -> &[DicePart] {
        &self.parts
    }

    /// Its value, if nothing in it is rolled.
    #[inline]
    pub fn constant(&self) -> Option<i32> {
        self.constant
    }
}

impl From<Expr> for Dice {
    fn from(written: Expr) -> Self {
        let part = |(label, plain): (Option<&str>, Expr)| DicePart {
            kind: DamageType::of_label(label),
            critical: plain.critical(),
            plain,
        };
        let constant = (!written.has_dice()).then(|| written.average().clamp(-1_000_000, 1_000_000) as i32);
        let parts: Vec<_> = written.parts().into_iter().map(part).collect();
        let has_physical = parts.iter().any(|part| part.kind.is_physical());
        let has_untyped = parts.iter().any(|part| part.kind == DamageType::Untyped);
        Self { written, parts, constant, has_physical, has_untyped }
    }
}

impl PartialEq for Dice {
    fn eq(&self, other: &Self) -> bool {
        self.written == other.written
    }
}

impl Amount {
    pub fn number(number: i32) -> Self {
        Expr::constant(number.into()).into()
    }

    pub fn scales(&self) -> bool {
        self.each_higher_slot.is_some() || !self.by_slot.is_empty() || self.stats().any(|stat| stat == Stat::Slot)
    }

    pub fn stats(&self) -> impl Iterator<Item = Stat> {
        self.plus.iter().copied().chain(self.times)
    }

    /// Every bit of dice notation in it.
    pub fn all_dice(&self) -> impl Iterator<Item = &Dice> {
        let tiers = self.by_level.iter().chain(&self.by_slot).chain(&self.by_count).map(|(_, dice)| dice);
        self.dice.iter().chain(tiers).chain(&self.by_option).chain(&self.each_higher_slot)
    }

    /// Whether any of it is bludgeoning, piercing, slashing or of no stated type.
    #[inline]
    pub fn is_physical(&self) -> bool {
        self.dice.as_ref().is_some_and(|dice| dice.has_physical || dice.has_untyped && !self.picked_type)
    }

    /// Its dice, if it has nothing else.
    #[inline(always)]
    pub fn only_dice(&self) -> Option<&Dice> {
        let Scaled {
            dice,
            by_level,
            by_slot,
            by_count,
            by_option,
            times,
            each_higher_slot,
            plus,
            at_least,
            picked_type,
        } = &self.0;
        let lists = by_level.len() | by_slot.len() | by_count.len() | by_option.len() | plus.len();
        let scales = lists > 0 || times.is_some() || each_higher_slot.is_some() || at_least.is_some();
        dice.as_ref().filter(|_| !scales && !picked_type)
    }

    /// The dice that stand at this level, slot and count.
    #[inline]
    pub fn dice_at(&self, level: u8, slot: u8, count: i32) -> Option<&Dice> {
        let by_level = self.by_level.iter().rfind(|(from, _)| *from <= level);
        let by_slot = self.by_slot.iter().rfind(|(from, _)| *from <= slot);
        let by_count = self.by_count.iter().rfind(|(from, _)| i32::from(*from) <= count);
        by_count.or(by_slot).or(by_level).map(|(_, dice)| dice).or(self.dice.as_ref())
    }
}

impl Deref for Amount {
    type Target = Scaled;

    #[inline]
    fn deref(&self) -> &Scaled {
        &self.0
    }
}

impl From<Expr> for Amount {
    fn from(dice: Expr) -> Self {
        Self(Scaled { dice: Some(dice.into()), ..Scaled::default() })
    }
}

impl From<Stat> for Amount {
    fn from(stat: Stat) -> Self {
        Self(Scaled { plus: vec![stat], ..Scaled::default() })
    }
}

impl Serialize for Dice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.constant.filter(|number| self.written == Expr::constant((*number).into())) {
            Some(number) => serializer.serialize_i32(number),
            None => self.written.serialize(serializer),
        }
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.only_dice(), self.plus.as_slice()) {
            (Some(dice), _) => dice.serialize(serializer),
            (_, [stat]) if *self == Self::from(*stat) => stat.serialize(serializer),
            _ => self.0.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Dice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Amount::deserialize(deserializer)?
            .0
            .dice
            .ok_or_else(|| de::Error::custom("this takes a number, or dice such as \"2d6\""))
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyForm)
    }
}

struct AnyForm;

impl<'de> de::Visitor<'de> for AnyForm {
    type Value = Amount;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, dice such as \"2d6[fire]\", a figure such as \"proficiency\", or a table of these")
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Amount, E> {
        let fits = (-1_000_000..=1_000_000).contains(&number);
        fits.then(|| Expr::constant(number).into()).ok_or_else(|| E::custom("a number runs to 1,000,000"))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Amount, E> {
        self.visit_i64(number.try_into().unwrap_or(i64::MAX))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Amount, E> {
        let is_a_word = text.len() > 2 && text.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
        if is_a_word {
            Stat::deserialize(text.into_deserializer()).map(Amount::from)
        } else {
            Expr::deserialize(text.into_deserializer()).map(Amount::from)
        }
    }

    fn visit_map<A: de::MapAccess<'de>>(self, keys: A) -> Result<Amount, A::Error> {
        Scaled::deserialize(MapAccessDeserializer::new(keys)).map(Amount)
    }
}

impl JsonSchema for Dice {
    fn schema_name() -> Cow<'static, str> {
        "DiceOrNumber".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({ "anyOf": [{ "type": "integer" }, generator.subschema_for::<Expr>()] })
    }
}

impl JsonSchema for Amount {
    fn schema_name() -> Cow<'static, str> {
        "AbilityAmount".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let forms =
            [generator.subschema_for::<Dice>(), generator.subschema_for::<Stat>(), generator.subschema_for::<Scaled>()];
        schemars::json_schema!({ "anyOf": forms })
    }
}
