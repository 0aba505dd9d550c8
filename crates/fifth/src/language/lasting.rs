//! What an ability leaves on a creature for a while.

use buckler_rules::d20::{Ability, Conditions};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Amount, Change, Modifier, Predicate, Selector, Stat, Trigger, Window};

sparse! {
    /// Laid again by the same user it is renewed. From several users it counts once, and lasts until the last ends.
    #[derive(JsonSchema)]
    pub struct Lasting {
        /// The ability's own name, if left out.
        pub name: Option<String>,
        pub conditions: Conditions,
        pub modifiers: Vec<Modifier>,
        pub triggers: Vec<Trigger>,
        /// When it ends, in place of the ability's `rounds`.
        pub until: Option<Until>,
        /// Its rounds, where those hang on its user's figures.
        pub lasts: Option<Amount>,
        /// The save that its bearer makes at the end of each turn, to end it.
        pub repeats: Option<Ability>,
        /// How its bearer can end it with an action. Any grapple can be escaped.
        pub escape: Option<Escape>,
        pub ends_on_damage: bool,
        pub ends_on_healing: Option<Healing>,
        /// It stays when the concentration on its ability ends.
        pub outlasts_concentration: bool,
        /// It ends when whoever laid it dies.
        pub while_user_lives: bool,
        /// It ends when whoever laid it is incapacitated.
        pub while_user_acts: bool,
        /// The ability's temporary HP are lost when it ends.
        pub ends_temp_hp: bool,
        /// It ends when its bearer falls unconscious.
        pub while_conscious: bool,
        /// A number that it remembers, such as how many duplicates are left.
        pub count: Option<Amount>,
        /// It remembers the ability's target, for the predicate `"marked"`.
        pub marks: bool,
        /// Added to its bearer's HP and maximum.
        pub raises_max_hp: Option<Amount>,
        /// Taken off its bearer's maximum. Each use adds up, and at 0 the bearer dies.
        pub lowers_max_hp: Option<Amount>,
        pub lowers: Option<Drain>,
        pub form: Option<Form>,
    }
}

/// Taken off one of its bearer's scores. Each use adds up, whoever's it is, and at 0 the bearer dies.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "AbilityDrain")]
pub struct Drain {
    pub score: Ability,
    pub by: Amount,
}

impl Drain {
    /// What it adds to the modifiers of its effect.
    pub fn modifiers(&self) -> impl Iterator<Item = Modifier> {
        let using = vec![Predicate::Using([self.score].into_iter().collect())];
        let on = vec![Selector::Attack, Selector::Save, Selector::Check];
        let rolls = Modifier { on, ..Change::Add(Stat::Drained.into()).into() };
        let damage = Change::Damage(Stat::Drained.into()).into();
        [rolls, damage].into_iter().map(move |modifier| modifier.only_if(using.clone()))
    }
}

sparse! {
    /// Its bearer has a monster's figures and actions.
    #[derive(JsonSchema)]
    #[schemars(rename = "AbilityForm")]
    pub struct Form {
        /// The monster, unless the user's `option` names another.
        pub usually: String,
        /// The bearer keeps their own HP, and gains the monster's as temporary HP.
        pub temp_hp: bool,
        /// The bearer keeps their own HP, mental scores and saves, and Legendary Resistance.
        pub keeps_mind: bool,
        /// The bearer keeps their features, mental scores and saves.
        pub keeps_features: bool,
    }
}

sparse! {
    #[derive(JsonSchema)]
    #[schemars(rename = "AbilityEscape")]
    pub struct Escape {
        /// That of the save that laid the effect, or the user's spell save DC, if left out. With 0 nothing is rolled.
        pub dc: Option<i32>,
        pub by: Escaper,
        /// The best of these is rolled. Athletics or Acrobatics, if left out.
        pub with: Vec<Skill>,
        /// It takes this save, and no check.
        pub save: Option<Ability>,
    }
}

/// Whose action ends an effect.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Escaper {
    #[default]
    #[serde(rename = "self")]
    Bearer,
    Others,
    Anyone,
}

/// The healing that ends an effect. Whatever is healed by hand counts as either.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "EndingHealing")]
pub enum Healing {
    Magical,
    Spell,
}

/// What a check to escape is made with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "EscapeSkill")]
pub enum Skill {
    Athletics,
    Acrobatics,
    Arcana,
    Investigation,
    Medicine,
    Str,
    Dex,
    Int,
    Wis,
}

impl Skill {
    pub fn ability(self) -> Ability {
        match self {
            Self::Athletics | Self::Str => Ability::Str,
            Self::Acrobatics | Self::Dex => Ability::Dex,
            Self::Arcana | Self::Investigation | Self::Int => Ability::Int,
            Self::Medicine => Ability::Wis,
            Self::Wis => Ability::Wis,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Athletics => "Athletics",
            Self::Acrobatics => "Acrobatics",
            Self::Arcana => "Arcana",
            Self::Investigation => "Investigation",
            Self::Medicine => "Medicine",
            Self::Str | Self::Dex | Self::Int | Self::Wis => self.ability().title(),
        }
    }
}

impl Escape {
    pub fn skills(&self) -> &[Skill] {
        if self.with.is_empty() { &[Skill::Athletics, Skill::Acrobatics] } else { &self.with }
    }
}

impl Lasting {
    pub fn of(conditions: Conditions) -> Self {
        Self { conditions, ..Self::default() }
    }

    /// Whether it changes nothing but its conditions.
    pub fn has_no_rules(&self) -> bool {
        let figures = [&self.raises_max_hp, &self.lowers_max_hp];
        let keeps_its_figures = self.form.is_none() && self.lowers.is_none() && figures == [&None; 2];
        self.modifiers.is_empty() && self.triggers.is_empty() && keeps_its_figures
    }

    /// Whether the save that it repeats goes on until three have gone one way.
    pub fn takes_three_saves(&self) -> bool {
        self.triggers.iter().any(|trigger| trigger.on == Window::ThirdFailure)
    }

    /// Whether it is only a name, for the table to play.
    pub fn is_only_a_mark(&self) -> bool {
        self.has_no_rules() && self.conditions.is_empty()
    }
}

/// When a condition ends. The user is whoever imposed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Until {
    /// As the target's next turn starts.
    TargetTurnStarts,
    /// As the target's next turn ends. A turn that has begun is not the next.
    TargetTurnEnds,
    /// As the user's next turn starts.
    UserTurnStarts,
    /// As the user's next turn ends. A turn that has begun is not the next.
    UserTurnEnds,
    /// As the target's turn ends, even one that has begun.
    ThisTurnEnds,
    /// When the target takes damage.
    Damaged,
    /// After this many rounds, ten to the minute.
    Rounds(u32),
    /// When the target has had a long rest.
    LongRest,
    /// When someone ends it, however long the ability or any concentration on it lasts.
    Removed,
    /// When the target has had a short or a long rest.
    ShortRest,
}

impl std::fmt::Display for Until {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::TargetTurnStarts => f.write_str("until the start of its next turn"),
            Self::TargetTurnEnds => f.write_str("until the end of its next turn"),
            Self::UserTurnStarts => f.write_str("until the start of the attacker's next turn"),
            Self::UserTurnEnds => f.write_str("until the end of the attacker's next turn"),
            Self::ThisTurnEnds => f.write_str("until the end of its turn"),
            Self::Damaged => f.write_str("until it takes damage"),
            Self::LongRest => f.write_str("until it has had a long rest"),
            Self::ShortRest => f.write_str("until it has had a short or long rest"),
            Self::Removed => f.write_str("until that is ended"),
            Self::Rounds(rounds) => {
                let whole =
                    [(14_400, "day"), (600, "hour"), (10, "minute")].into_iter().find(|(each, _)| rounds % each == 0);
                let (each, unit) = whole.unwrap_or((1, "round"));
                write!(f, "for {} {unit}{}", rounds / each, if rounds == each { "" } else { "s" })
            }
        }
    }
}
