//! What a stat block says, as data that a table can play.
//!
//! Tables and libraries store these types as JSON, so a field is never renamed and a new one has a default.

mod effect;
mod entry;
mod hero;
mod monster;
mod spell;

pub use effect::{Alternative, Area, Attack, Damage, Range, Save, Shape, Until};
pub use entry::{D20Test, Entry, KnownSpell, Routine, Section, Spellcasting, Step, Usage};
pub use hero::{Details, Hero, HeroFeature, HeroSpell, Term};
pub use monster::{Challenge, Doubt, Monster, PerAbility, Unread};
pub use spell::{CastingTime, Delivery, Spell, SpellAttack, SpellEffect};

/// Keeps stored JSON short: a field at its default is left out.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
