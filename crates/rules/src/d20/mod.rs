//! Fifth edition, with the players rolling.
//!
//! Describe a roll in ordinary terms, as an [`Attack`], a [`Save`] or a [`Check`], and put it [`under`](Attack::under)
//! a [`RuleSet`]. The result is a [`Roll`], which knows who holds the die and what each face means. A roll that is
//! never inverted, such as a hero's own attack, goes under [`RuleSet::CLASSIC`].
//!
//! ```
//! use buckler_rules::d20::{Edge, RuleSet, Save, SaveOutcome};
//!
//! // A spell with save DC 13, at an orc (+1) that has advantage on the save.
//! let saving_attack = Save::new(1, 13).with_edge(Edge::Advantage).under(RuleSet::ACTIVE);
//! assert_eq!(saving_attack.edge(), Edge::Disadvantage);
//! let face = saving_attack.edge().keep(17, 10);
//! assert_eq!(saving_attack.resolve(face, 0).outcome, SaveOutcome::Landed);
//! ```
//!
//! Resolving allocates nothing.

mod ability;
mod affinity;
mod attack;
pub mod audit;
mod check;
pub mod classic;
mod condition;
mod damage;
mod feature;
mod frozen;
mod options;
mod roll;
mod rule_set;
mod save;
mod terms;
mod vitals;

pub use ability::Ability;
pub use affinity::{Affinities, Affinity, Source, Unless};
pub use attack::{Attack, AttackOutcome};
pub use check::{Check, CheckOutcome, Contest, ContestOutcome};
pub use condition::{Condition, Conditions, Cover};
pub use damage::{Damage, DamageType};
pub use feature::{Cost, Feature, Features};
#[allow(deprecated)]
pub use frozen::{
    odds,
    reaction::{Blow, Reaction, Remedy},
    situation::{AttackSituation, Factor, Party, SaveSituation, Stance},
    undead_fortitude_dc,
};
pub use options::{Edition, MonsterDamage, Portent, RollsCountAs};
pub use roll::{Edge, Resolved, Roll, Test, invert};
pub use rule_set::{Numbers, RuleSet, RuleSetError};
pub use save::{Portion, Save, SaveOutcome};
pub use terms::{Effect, Terms};
pub use vitals::{Life, Vitals, Wound, concentration_dc};
