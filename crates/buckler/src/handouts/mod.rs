//! What a group prints to play with no device: the players' reference, and the cards of a fight's monsters.

mod cards;
mod reference;

pub use self::cards::cards;
pub use self::reference::reference;
