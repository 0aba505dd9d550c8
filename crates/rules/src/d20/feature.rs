use crate::Set;

named_enum! {
    /// A trait, feat, spell or item that changes how a roll is settled.
    #[non_exhaustive]
    pub enum Feature as "feature" {
        Adamantine = "adamantine" | "adamantine armor" | "adamantine armour",
        CuttingWords = "cutting-words",
        DefensiveDuelist = "defensive-duelist",
        Deflect = "deflect" | "deflect missiles" | "deflect attacks",
        Evasion = "evasion",
        Lucky = "lucky",
        MagicResistance = "magic-resistance",
        PackTactics = "pack-tactics",
        Shield = "shield",
        SilveryBarbs = "silvery-barbs",
        UncannyDodge = "uncanny-dodge",
        UndeadFortitude = "undead-fortitude",
        WarCaster = "war-caster",
    }
}

/// The features that someone has.
pub type Features = Set<Feature>;

/// What using a feature spends, besides any reaction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cost {
    /// Nothing.
    Free,
    /// A spell slot of any level.
    Slot,
    /// One of its own uses, which a rest gives back.
    Use,
}

impl Feature {
    /// Its name for people.
    pub const fn title(self) -> &'static str {
        self.entry().0
    }

    /// What it does when the player rolls, in a line.
    pub const fn summary(self) -> &'static str {
        self.entry().2
    }

    /// What using it spends.
    pub const fn cost(self) -> Cost {
        self.entry().1
    }

    const fn entry(self) -> (&'static str, Cost, &'static str) {
        use Cost::{Free, Slot, Use};
        match self {
            Self::Adamantine => ("Adamantine armor", Free, "a critical hit becomes an ordinary hit"),
            Self::CuttingWords => ("Cutting Words", Use, "adds the bard's die to anyone's defense"),
            Self::DefensiveDuelist => ("Defensive Duelist", Free, "adds proficiency to a defense against melee"),
            Self::Deflect => ("Deflect", Free, "takes 1d10 + Dexterity + level off a hit"),
            Self::Evasion => ("Evasion", Free, "Dexterity effects deal half when they land, nothing when resisted"),
            Self::Lucky => ("Lucky", Use, "one more d20 on a defense"),
            Self::MagicResistance => ("Magic Resistance", Free, "disadvantage on magical saving attacks against it"),
            Self::PackTactics => ("Pack Tactics", Free, "with an ally beside its target, disadvantage on the defense"),
            Self::Shield => ("Shield", Slot, "+5 on a failed defense, and on every later one until the next turn"),
            Self::SilveryBarbs => ("Silvery Barbs", Slot, "a new d20 on anyone's failed defense or saving attack"),
            Self::UncannyDodge => ("Uncanny Dodge", Free, "halves the damage from an attacker they can see"),
            Self::UndeadFortitude => ("Undead Fortitude", Free, "the last blow must win a saving attack to finish it"),
            Self::WarCaster => ("War Caster", Free, "advantage on saves to keep concentration"),
        }
    }
}
