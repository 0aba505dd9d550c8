//! The one place in the server that lists the games.

use schemars::{Schema, SchemaGenerator};

use super::pages::{self, Pages};
use crate::games::fifth::Fifth;
use crate::games::stonetop::Stonetop;
use crate::games::{AnyTable, fifth, stonetop};
use crate::table::{Game, Viewer};

/// What the first page and the API's document need to know of a game.
pub struct Offer {
    /// Its `game` in a fight file.
    pub id: &'static str,
    pub title: &'static str,
    /// Whether a table of it has a rule set and an edition.
    pub has_rule_sets: bool,
    /// A fight file, ready to play.
    pub sample: &'static str,
    pub sample_button: &'static str,
    pub fight: fn(&mut SchemaGenerator) -> Schema,
    pub command: fn(&mut SchemaGenerator) -> Schema,
}

pub const GAMES: &[Offer] = &[
    Offer {
        id: "5e",
        title: "Fifth edition",
        has_rule_sets: true,
        sample: include_str!("../../samples/ambush-at-the-ford.toml"),
        sample_button: "Play the sample fight",
        fight: SchemaGenerator::subschema_for::<fifth::File>,
        command: SchemaGenerator::subschema_for::<<Fifth as Game>::Command>,
    },
    Offer {
        id: "stonetop",
        title: "Stonetop",
        has_rule_sets: false,
        sample: include_str!("../../samples/the-mill-door.toml"),
        sample_button: "Play the Stonetop sample",
        fight: SchemaGenerator::subschema_for::<stonetop::File>,
        command: SchemaGenerator::subschema_for::<<Stonetop as Game>::Command>,
    },
];

/// Hands a table to the pages of its own game.
pub fn draw(table: &AnyTable, visitor: &pages::Visitor) -> pages::Drawn {
    match table {
        AnyTable::Fifth(table) => Fifth::draw(table, visitor),
        AnyTable::Stonetop(table) => Stonetop::draw(table, visitor),
    }
}

/// The moment at which `viewer`'s page would now be drawn.
pub fn moment(table: &AnyTable, viewer: &Viewer) -> pages::Moment {
    let fight = match table {
        AnyTable::Fifth(table) => table.fight_serial(),
        AnyTable::Stonetop(table) => table.fight_serial(),
    };
    pages::Moment::of(&table.view(viewer), fight)
}

/// Draws each viewer's page, for a test that none of them panics.
#[cfg(test)]
pub fn draw_every_page(table: &AnyTable, store: &crate::store::Store) {
    for viewer in &crate::nights::viewers(table) {
        draw(table, &pages::Visitor { viewer, name: "Night", url: "/t/night", draft: &Default::default(), store });
    }
}
