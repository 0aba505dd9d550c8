//! Stonetop's Defend, and the moves and damage around it.
//!
//! ```
//! use buckler_rules::stonetop::{Defender, Harm, Tier};
//!
//! // A hero with a shield and +1 CON holds a doorway.
//! let gethin = Defender::new(1).with_shield(true);
//! let rolled = gethin.roll(false, false).resolve([5, 4, 0]);
//! assert_eq!((rolled.tier, gethin.readiness(rolled.tier)), (Tier::StrongHit, 4));
//!
//! // He halves a blow of 5, and then his 1 armor counts.
//! assert_eq!(Harm::new(5).halved(true).against(1).to_string(), "5 → halved 3 → less 1 armor = 2");
//! ```
//!
//! Once the built-in moves are read, resolving allocates nothing.

mod damage;
mod defend;
mod feature;
mod moves;
pub mod odds;
mod playbook;
mod roll;
mod spend;

pub use damage::{Harm, Loss, MainDie, Penetration, best_attack, outnumbering_bonus};
pub use defend::{Defender, Stance};
pub use feature::{Feature, Features};
pub use moves::{CLASH_BONUS_DIE, Move};
pub use playbook::{DefendBonus, DefendOption, Hold, PlaybookMove, strike_dice};
pub use roll::{Debilities, Debility, Edge, Roll, Rolled, Stat, Tier, follower_modifier};
pub use spend::{Effect, Effects, Objection, Occasion, Spend};
