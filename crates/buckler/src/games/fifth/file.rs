//! The 5e part of the fight file.

use buckler_fifth::{engine::Rulebook, language::Definition, library::Library};
use buckler_rules::d20::{Edition, RuleSet};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Fifth, Listing, Prepared, Scene, Settings, Side, Simulation, State, homebrew, limits};
use crate::document::FightError;
use crate::table::Refusal;

/// Finds a monster that the bestiary may lack, such as one in a file or in the GM's library.
/// `Ok(None)` leaves the name to the bestiary.
pub type Lookup<'a> = &'a dyn Fn(&str, Edition) -> Result<Option<buckler_statblock::Monster>, String>;

/// Reads the character sheet that a hero's `from` names. `Ok(None)` if it names none.
pub type SheetLookup<'a> = &'a dyn Fn(&str, Edition) -> Result<Option<Listing>, String>;

/// What a fight is read with, besides its text.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Overrides the file's rule set.
    pub rules: Option<RuleSet>,
    /// Overrides the file's edition.
    pub edition: Option<Edition>,
    pub lookup: Option<Lookup<'a>>,
    pub sheets: Option<SheetLookup<'a>>,
    /// The GM's own abilities. The table keeps those that a sheet names, and the file's own come first.
    pub library: Option<&'a Library>,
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
    /// The version of the language that `abilities` are in.
    #[serde(rename = "language")]
    _language: Option<u32>,
    rules: Option<RuleSet>,
    edition: Option<Edition>,
    #[serde(default)]
    settings: Settings,
    #[serde(default)]
    simulation: Simulation,
    /// Homebrew, which any sheet can name.
    #[serde(default)]
    abilities: Vec<Definition>,
    #[serde(default)]
    heroes: Vec<Listing>,
    #[serde(default)]
    allies: Vec<Listing>,
    #[serde(default)]
    monsters: Vec<Listing>,
    /// The rest of the day. A table has them as prepared fights.
    #[serde(default)]
    later: Vec<Later>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "FifthLaterFight")]
struct Later {
    /// Such as `Fight 2`, if left out.
    title: Option<String>,
    #[serde(default)]
    allies: Vec<Listing>,
    #[serde(default)]
    monsters: Vec<Listing>,
}

pub const MOST_FIGHTS_A_DAY: usize = 20;

pub fn open(file: File, options: Options) -> Result<Fifth, FightError> {
    let rules = options.rules.or(file.rules).unwrap_or_default();
    let edition = options.edition.or(file.edition).unwrap_or_default();
    let simulation = file.simulation.checked().map_err(|refusal| FightError::new(format!("simulation: {refusal}")))?;
    let scene = Scene { rules, edition, settings: file.settings, simulation, ..Scene::default() };
    homebrew::check_all(&file.abilities)?;
    let mut rulebook =
        Rulebook::with_library(edition, rules, file.settings, options.library.cloned().unwrap_or_default());
    for definition in Library::from_iter(file.abilities).in_edition(edition) {
        rulebook.define(definition.clone());
    }
    let mut fight = State::empty(scene, rulebook);
    let lists = [
        (Side::Hero, "heroes", file.heroes),
        (Side::Ally, "allies", file.allies),
        (Side::Monster, "monsters", file.monsters),
    ];
    for (side, list, listings) in lists {
        for (place, listing) in listings.into_iter().enumerate() {
            let joined =
                listing.recruit(side, fight.rulebook_mut(), options).and_then(|recruit| fight.enlist(&recruit));
            joined.map_err(|refusal| at(list, place, &listing, &refusal))?;
        }
    }
    for (place, later) in file.later.into_iter().enumerate() {
        prepare(&mut fight, later, place + 2, options).map_err(|error| error.under("later", place))?;
    }
    // From here on the fight plays as it would if it were stored and opened again.
    fight.rulebook_mut().library = Library::default();
    Ok(fight.into())
}

/// `number` is its place in the day.
fn prepare(fight: &mut State, later: Later, number: usize, options: Options) -> Result<(), FightError> {
    let fault = |refusal: Refusal| FightError::new(format!("fight {number} of the day: {refusal}"));
    limits::at_most("fights in a day", number, MOST_FIGHTS_A_DAY).map_err(fault)?;
    let title = limits::name("title", &later.title.unwrap_or(format!("Fight {number}"))).map_err(fault)?;
    if fight.prepared.get(&title).is_some() {
        return Err(fault(Refusal::invalid(format!("an earlier one is called {title}: give it another `title`"))));
    }
    // Enlisting them on trial finds their faults now, and has the rulebook keep all that they name.
    let (mut trial, mut recruits) = (fight.clone(), Vec::new());
    trial.combatants.retain(|who| who.is_hero());
    for (side, list, listings) in [(Side::Ally, "allies", later.allies), (Side::Monster, "monsters", later.monsters)] {
        for (place, listing) in listings.into_iter().enumerate() {
            let refused = |refusal| at(list, place, &listing, &refusal);
            let recruit = listing.recruit(side, trial.rulebook_mut(), options).map_err(refused)?;
            trial.enlist(&recruit).map_err(refused)?;
            recruits.push(recruit);
        }
    }
    (fight.rulebook, fight.sheets) = (trial.rulebook, trial.sheets);
    fight.prepared.put(Prepared { title, recruits });
    Ok(())
}

fn at(list: &str, place: usize, listing: &Listing, refusal: &Refusal) -> FightError {
    let name = listing.name.as_ref().or(listing.from.as_ref());
    let name = name.map(|name| format!(" ({})", name.chars().take(40).collect::<String>())).unwrap_or_default();
    FightError::new(format!("entry {} of {list}{name}: {refusal}", place + 1)).in_entry(list, place, refusal)
}
