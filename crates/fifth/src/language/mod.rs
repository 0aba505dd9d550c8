//! The language of abilities. It is closed and typed: no loops, no scripts, and no English to parse.
//!
//! Everything is stated as in ordinary 5e. Only the engine's breakdown knows who holds the die.

mod amount;
mod check;
mod keyed;
mod lasting;
mod modifier;
mod predicate;
mod step;
mod summary;
mod trigger;
mod walk;
mod zone;

use std::collections::BTreeMap;

pub use amount::{Amount, Dice, DicePart, Scaled, Stat};
use buckler_rules::d20::Edition;
pub use check::{Fault, MOST_PARTS};
pub use lasting::{Drain, Escape, Escaper, Form, Healing, Lasting, Skill, Until};
pub use modifier::{Change, Gives, Modifier, Selector};
pub use predicate::{Predicate, Quality, Size, State, Whom};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use step::{AttackStep, CheckStep, Does, RegainStep, RollStep, SaveStep, Step, Verb};
pub use trigger::{Cost, Role, Trigger, Window};
use unicode_normalization::UnicodeNormalization;
pub use walk::Part;
pub use zone::{Strike, Zone};

/// The version of the language that packs state.
pub const VERSION: u32 = 1;

sparse! {
    /// A spell, feature, trait, condition, mastery or item.
    #[derive(JsonSchema)]
    #[schemars(rename = "AbilityDefinition")]
    pub struct Definition {
        pub name: String,
        /// The one edition that has it like this.
        pub edition: Option<Edition>,
        /// Other names that find it.
        pub aliases: Vec<String>,
        /// A feature if left out, unless it has `spell`.
        pub kind: Option<Kind>,
        pub spell: Option<Spell>,
        /// The class whose level its amounts and pool go by. The sheet's `level` does for whoever has no such class.
        pub class: Option<String>,
        /// It is in no SRD, so its figures come from others' accounts.
        pub second_hand: bool,
        pub takes: Takes,
        /// The legendary actions that it costs.
        pub legendary: u8,
        /// Its own uses.
        pub pool: Option<Pool>,
        /// Another ability's pool, which it spends in place of its own.
        pub spends: Option<String>,
        /// How much of that pool one use spends, if more than 1.
        pub points: u8,
        /// It spends a slot of any level, though it is no spell.
        pub takes_a_slot: bool,
        /// The abilities that come with it, for whoever has its `class`.
        pub grants: Vec<String>,
        /// It is this spell under its own name, paid for from its pool and with no slot.
        pub casts: Option<String>,
        /// How far it reaches, such as `60 feet` or `touch`. It is shown, and left to the table.
        pub range: Option<String>,
        /// The most creatures that it can target.
        pub targets: Option<Amount>,
        /// How many rays or darts it makes. Several may go to one target.
        pub rays: Option<Amount>,
        pub area: Option<Area>,
        pub zone: Option<Zone>,
        /// A target is left out unless all of these hold.
        pub affects: Vec<Predicate>,
        pub concentration: bool,
        /// The highest slot at which it needs that concentration.
        pub concentration_up_to: Option<u8>,
        /// How long it lasts, ten to the minute.
        pub rounds: Option<u32>,
        /// What takes the place of `rounds` from each level of slot on. With 0 it has no end.
        pub rounds_by_slot: Vec<(u8, u32)>,
        /// It is magic, though no spell.
        pub magical: bool,
        /// The verb `dispel` does not end it.
        pub undispellable: bool,
        /// What its user picks among. The first is the usual one.
        pub options: Vec<String>,
        /// It aids its bearer's own d20s, and so counts on a monster's roll that they hold if `rolls_count_as` says so.
        pub boon: bool,
        /// What a map would know, for its aura or for the predicate `"fact"`.
        pub fact: Option<Fact>,
        /// What using it does.
        pub then: Vec<Step>,
        /// It can be used again for nothing while it lasts.
        pub again: Option<Again>,
        /// For Multiattack and the like: each way to take it, as a list of other actions' names.
        pub routines: Vec<Vec<String>>,
        /// What holds for whoever has it.
        pub modifiers: Vec<Modifier>,
        pub triggers: Vec<Trigger>,
        /// What it does to position, movement and story, which are always the table's.
        pub story: Option<String>,
        /// What bears on a fight and is not played.
        pub by_hand: Option<String>,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "AbilityKind")]
pub enum Kind {
    Spell,
    Feature,
    Feat,
    Trait,
    Action,
    Condition,
    Mastery,
    Item,
}

/// How much of an ability Buckler plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Played {
    /// Every die, save, condition, use and duration.
    Whole,
    Part,
    None,
}

sparse! {
    #[derive(Copy, JsonSchema)]
    #[schemars(rename = "AbilitySpell")]
    pub struct Spell {
        /// 0 for a cantrip.
        pub level: u8,
    }
}

/// What an ability takes of its user's turn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Takes {
    #[default]
    Action,
    BonusAction,
    Reaction,
    /// Nothing: a trait, a legendary action or a lair action, which can come at any time.
    Nothing,
}

sparse! {
    #[derive(JsonSchema)]
    pub struct Pool {
        /// The ability's own name, if left out.
        pub name: Option<String>,
        pub size: Amount,
        /// Its size for other classes that have it too. Whoever has several takes the largest.
        pub by_class: BTreeMap<String, Amount>,
        pub refill: Refill,
        /// From this level on, a short rest refills it.
        pub short_rest_from: Option<u8>,
        /// Its user says how much of it to spend.
        pub any_amount: bool,
    }
}

/// When a pool comes back. A long rest brings back everything.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Refill {
    EachTurn,
    /// At the start of a turn, on a d6 of at least this.
    Recharge(u8),
    ShortRest,
    /// A short rest brings back one use.
    OneEachShortRest,
    #[default]
    LongRest,
}

sparse! {
    #[derive(JsonSchema)]
    pub struct Again {
        pub takes: Takes,
        /// The ability's own steps, if left out.
        pub then: Vec<Step>,
        /// Its user picks among the `options` anew. Otherwise the first pick stands.
        pub picks: bool,
    }
}

sparse! {
    #[derive(JsonSchema)]
    pub struct Fact {
        /// Said of a creature, such as `within 10 feet of the paladin`.
        pub is: String,
        /// What is taken for granted until someone says otherwise.
        pub usually: bool,
        /// What the simulator takes for granted, if that differs.
        pub simulated: Option<bool>,
    }
}

/// An area of effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Area {
    /// Its shape.
    pub shape: Shape,
    /// The length of a cone or line, the side of a cube, or else the radius.
    pub feet: u32,
}

/// The shape of an [`Area`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// A cone.
    Cone,
    /// A line.
    Line,
    /// A sphere about a point.
    Sphere,
    /// A cube or a square.
    Cube,
    /// A cylinder.
    Cylinder,
    /// Everything within a distance of the creature.
    Emanation,
}

impl std::fmt::Display for Area {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}-foot {}", self.feet, format!("{:?}", self.shape).to_lowercase())
    }
}

/// A name in lower case, with hyphens and no apostrophes: `hunters-mark`.
pub fn id_of(name: &str) -> String {
    let name = name.nfc().collect::<String>().to_lowercase().replace(['\'', '’'], "");
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// Whether two names or ids are the same but for letter case, spaces and punctuation.
pub fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        let is_filler = |c: &char| c.is_whitespace() || c.is_ascii_punctuation() || *c == '’';
        name.chars().filter(move |c| !is_filler(c)).flat_map(char::to_lowercase)
    }
    fn ascii(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(u8::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase())
    }
    a == b || if a.is_ascii() && b.is_ascii() { ascii(a).eq(ascii(b)) } else { letters(a).nfc().eq(letters(b).nfc()) }
}

impl Definition {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// A spell that no pack has. It can still be cast, for its slot.
    pub fn unknown_spell(name: impl Into<String>, level: u8) -> Self {
        Self {
            spell: Some(Spell { level: level.min(9) }),
            by_hand: Some("Buckler does not know this spell, so what it does is left to the table.".into()),
            ..Self::named(name)
        }
    }

    pub fn id(&self) -> String {
        id_of(&self.name)
    }

    pub fn is_called(&self, name: &str) -> bool {
        same_name(&self.name, name) || self.aliases.iter().any(|alias| same_name(alias, name))
    }

    /// What its own pool is called.
    pub fn pool_name(&self) -> Option<&String> {
        self.pool.as_ref().map(|pool| pool.name.as_ref().unwrap_or(&self.name))
    }

    pub fn kind(&self) -> Kind {
        self.kind.unwrap_or(if self.spell.is_some() { Kind::Spell } else { Kind::Feature })
    }

    #[inline]
    pub fn is_magical(&self) -> bool {
        self.spell.is_some() || self.magical
    }

    /// The level of the lowest slot that casts it. 0 if it needs none.
    #[inline]
    pub fn level(&self) -> u8 {
        self.spell.map_or(0, |spell| spell.level)
    }

    /// How long it lasts with this slot.
    #[inline]
    pub fn rounds_at(&self, slot: u8) -> Option<u32> {
        let longer = self.rounds_by_slot.iter().rfind(|(from, _)| *from <= slot);
        longer.map_or(self.rounds, |(_, rounds)| Some(*rounds).filter(|rounds| *rounds > 0))
    }

    #[inline]
    pub fn needs_concentration_at(&self, slot: u8) -> bool {
        self.concentration && self.concentration_up_to.is_none_or(|highest| slot <= highest)
    }

    /// Whether it lasts with nothing else to show for it, so that its user is given a mark that runs out with it.
    pub fn marks_its_user(&self) -> bool {
        let lays_its_own = |step: &Step| step.to == Whom::Bearer && matches!(step.does, Does::Apply(_));
        let goes_on = self.again.is_some() || self.spell.is_some() && self.then.is_empty() && self.triggers.is_empty();
        self.rounds.is_some() && !self.concentration && goes_on && !self.then.iter().any(lays_its_own)
    }

    /// The steps of using it, or of using it `again`.
    #[inline]
    pub fn steps(&self, again: bool) -> &[Step] {
        match &self.again {
            Some(own) if again && !own.then.is_empty() => &own.then,
            _ => &self.then,
        }
    }

    /// The attack roll that using it opens with.
    pub fn attack(&self) -> Option<&AttackStep> {
        self.then.iter().find_map(Step::attack)
    }

    /// Whether it cannot be used without naming someone.
    pub fn needs_a_target(&self) -> bool {
        !self.concentration && self.again.is_none() && self.then.iter().any(Step::reaches_a_target)
    }

    /// Whether anything in it grows with the slot.
    pub fn scales(&self) -> bool {
        !self.rounds_by_slot.is_empty() || self.has(|part| matches!(part, Part::Amount(amount) if amount.scales()))
    }

    pub fn played(&self) -> Played {
        let is_played = |part: Part| match part {
            Part::Step(step) => !matches!(step.does, Does::Apply(_) | Does::ByHand(_) | Does::Story(_)),
            Part::Lasting(lasting) => !lasting.is_only_a_mark(),
            Part::Modifier(_) => true,
            _ => false,
        };
        let refers = !self.routines.is_empty() || self.casts.is_some();
        match (self.has(is_played) || refers, self.left_to_the_table().is_some()) {
            (true, false) => Played::Whole,
            (true, true) => Played::Part,
            (false, false) if self.story.is_some() => Played::Whole,
            (false, _) => Played::None,
        }
    }

    /// All that bears on a fight and is not played.
    pub fn left_to_the_table(&self) -> Option<String> {
        let mut left: Vec<&str> = self.by_hand.iter().map(String::as_str).collect();
        self.walk(&mut |part| {
            if let Part::Step(Step { does: Does::ByHand(words), .. }) = part {
                left.push(words);
            }
        });
        left.dedup();
        (!left.is_empty()).then(|| left.join(" "))
    }
}

/// An ability as lists and cards show it.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "AbilityOutline")]
pub struct Outline {
    pub id: String,
    pub name: String,
    pub kind: Kind,
    /// Made from its data, so that the two cannot differ.
    pub summary: String,
    pub played: Played,
    /// What is left to the table. Empty if nothing that bears on a fight is.
    pub by_hand: String,
}

impl From<&Definition> for Outline {
    fn from(definition: &Definition) -> Self {
        Self {
            id: definition.id(),
            name: definition.name.clone(),
            kind: definition.kind(),
            summary: definition.summary(),
            played: definition.played(),
            by_hand: definition.left_to_the_table().unwrap_or_default(),
        }
    }
}
