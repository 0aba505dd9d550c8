//! The 5e part of the fight file.

use buckler_rules::d20::{Edition, RuleSet};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Fifth, Listing, Scene, Settings, Side, Simulation};
use crate::document::FightError;
use crate::table::{Refusal, Roster};

/// Finds a monster that the bestiary may lack, such as one in a file or in the GM's library.
/// `Ok(None)` leaves the name to the bestiary.
pub type Lookup<'a> = &'a dyn Fn(&str, Edition) -> Result<Option<buckler_statblock::Monster>, String>;

/// What a fight is read with, besides its text.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Overrides the file's rule set.
    pub rules: Option<RuleSet>,
    /// Overrides the file's edition.
    pub edition: Option<Edition>,
    pub lookup: Option<Lookup<'a>>,
}

/// A fifth-edition fight.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "FifthFight")]
pub struct File {
    #[serde(rename = "game")]
    _game: Option<String>,
    #[serde(rename = "title")]
    _title: Option<String>,
    rules: Option<RuleSet>,
    edition: Option<Edition>,
    #[serde(default)]
    settings: Settings,
    #[serde(default)]
    simulation: Simulation,
    #[serde(default)]
    heroes: Vec<Listing>,
    #[serde(default)]
    allies: Vec<Listing>,
    #[serde(default)]
    monsters: Vec<Listing>,
}

pub fn open(file: File, options: Options) -> Result<Fifth, FightError> {
    let rules = options.rules.or(file.rules).unwrap_or_default();
    let edition = options.edition.or(file.edition).unwrap_or_default();
    let simulation = file.simulation.checked().map_err(|refusal| FightError::new(format!("simulation: {refusal}")))?;
    let mut fight = Fifth {
        scene: Scene { rules, edition, settings: file.settings, simulation, ..Scene::default() },
        cast: Roster::default(),
        sheets: Roster::default(),
        prompts: Roster::default(),
        blasts: Roster::default(),
        prepared: Roster::default(),
    };
    let lists = [
        (Side::Hero, "heroes", file.heroes),
        (Side::Ally, "allies", file.allies),
        (Side::Monster, "monsters", file.monsters),
    ];
    for (side, list, listings) in lists {
        for (place, listing) in listings.into_iter().enumerate() {
            let joined = listing.recruit(side, edition, options.lookup).and_then(|recruit| fight.enlist(&recruit));
            joined.map_err(|refusal| at(list, place, &listing, &refusal))?;
        }
    }
    Ok(fight)
}

fn at(list: &str, place: usize, listing: &Listing, refusal: &Refusal) -> FightError {
    let name = listing.name.as_ref().or(listing.from.as_ref());
    let name = name.map(|name| format!(" ({})", name.chars().take(40).collect::<String>())).unwrap_or_default();
    FightError::new(format!("entry {} of {list}{name}: {refusal}", place + 1)).in_entry(list, place, refusal)
}
