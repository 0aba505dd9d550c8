//! Heroes on their way to a table, or from one.

use buckler_fifth::engine::Rulebook;
use buckler_rules::d20::Edition;
use serde_json::{Value, json};

use super::{Listing, Recruit};
use crate::games::fifth::{Options, Sheet, Side, State};
use crate::table::Refusal;

impl Listing {
    /// The hero that a stranger offers. It is worked out away from the table, so that no refusal tells of a secret.
    pub fn as_offered(&self, edition: Edition) -> Result<Recruit, Refusal> {
        if self.from.is_some() || self.stat_block.is_some() || self.count.is_some() {
            return Err(Refusal::invalid("a player brings one hero, without `from`, `stat_block` or `count`"));
        }
        let mut rulebook = Rulebook::new(edition, Default::default(), Default::default());
        self.recruit(Side::Hero, &mut rulebook, Options::default())
    }
}

impl State {
    /// A fight file of the heroes, rested, with the edition, the rules and the homebrew that they play by.
    pub fn party(&self) -> Value {
        let heroes = self.combatants.iter().filter(|who| who.is_hero()).filter_map(|who| {
            let moved: i32 = who.effects.iter().map(|effect| effect.max_hp_change).sum();
            let hp = who.creature.clone().own_vitals().max_hp - moved;
            Some(keys(&self.filed(who.own_profile())?.sheet, &who.name, hp.max(1)))
        });
        let (heroes, book) = (heroes.collect::<Vec<_>>(), &self.rulebook);
        let abilities: Vec<_> = book.homebrew().collect();
        let (edition, rules, settings) = (book.edition(), book.rules, book.settings);
        json!({ "heroes": heroes, "abilities": abilities, "edition": edition, "rules": rules, "settings": settings })
    }
}

/// A sheet in the fight file's keys. What its build works out is left to be worked out again.
fn keys(sheet: &Sheet, name: &str, hp: i32) -> Value {
    let mut given = Sheet { build: Default::default(), worked_out: Default::default(), ..sheet.clone() };
    given.attacks.retain(|attack| !sheet.worked_out.attacks.contains(&attack.name));
    given.saves.retain(|ability, _| !sheet.works_out(&format!("saves.{ability}")));
    let parts = [json!({ "name": name, "hp": hp }), json!(sheet.build), json!(given)];
    let all = parts.iter().filter_map(Value::as_object).flatten();
    all.filter(|(key, _)| !sheet.works_out(key)).map(|(key, value)| (key.clone(), value.clone())).collect()
}
