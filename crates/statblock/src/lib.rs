//! Reads fifth-edition stat blocks and turns them into players-roll cards.

#![warn(missing_docs)]

pub mod bestiary;
mod decode;
mod error;
mod model;

pub use decode::{MAX_BYTES, decode};
pub use error::{Error, NotFound, Problem};
pub use model::*;
