//! Reads fifth-edition stat blocks and turns them into players-roll cards.
//!
//! ```
//! use buckler_rules::d20::RuleSet;
//! use buckler_statblock::{Card, read};
//!
//! let import = read(b"Cellar Rat
//! Small beast, unaligned
//! Armor Class 12
//! Hit Points 7 (2d6)
//! STR 7 DEX 15 CON 11 INT 2 WIS 10 CHA 4
//! Bite. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 4 (1d4 + 2) piercing damage.")?;
//!
//! let rat = &import.monsters[0];
//! assert_eq!(rat.saves.dex, 2);
//! assert!(Card::new(rat, RuleSet::ACTIVE).to_markdown().contains("Defend vs DC 26"));
//! # Ok::<(), buckler_statblock::Error>(())
//! ```
//!
//! [`read`] finds the format from the content: text pasted from a PDF or a page, markdown, Homebrewery, GM Binder,
//! Obsidian, 5etools, Foundry, Open5e, 5e-database, Improved Initiative or Tetra-cube. It reads heroes from
//! D&D Beyond's PDF and JSON, Wizards' fillable PDF and Foundry.
//! [`bestiary`] has both SRDs' figures.

#![warn(missing_docs)]

#[macro_use]
mod words;

mod abilities;
pub mod bestiary;
mod card;
mod correct;
mod decode;
mod draft;
mod error;
mod formats;
mod model;
mod prose;
mod sheets;
pub mod stonetop;
mod text;

#[doc(hidden)]
pub use abilities::wording_names;
pub use card::{Card, convert_document};
pub use decode::{CodePage, MAX_BYTES, decode};
pub use error::{Error, NotFound, PdfFault, Problem};
pub use formats::{Import, read, read_with_pdf};
pub use model::*;
