//! The tests of an `if` that read better as words on a noun: `Dexterity saves`, not `saves if the save is Dexterity`.

use super::{Voice, list};
use crate::language::Predicate;

/// The tests that have not yet been put into words.
pub(super) struct Provisos(Vec<Predicate>);

impl Provisos {
    pub fn new(all: &[Predicate]) -> Self {
        Self(all.to_vec())
    }

    /// Takes out the first test that `words` has words for.
    fn take_with(&mut self, words: impl Fn(&Predicate) -> Option<String>) -> Option<String> {
        let (place, said) = self.0.iter().enumerate().find_map(|(place, it)| Some((place, words(it)?)))?;
        self.0.remove(place);
        Some(said)
    }

    /// Takes out this test, and says whether it was there.
    pub fn take(&mut self, wanted: &Predicate) -> bool {
        self.take_with(|it| (it == wanted).then(String::new)).is_some()
    }

    /// Such as `melee weapon `, to stand before `attack`.
    pub fn sort_of_attack(&mut self) -> String {
        let sorts = [(Predicate::Melee, "melee "), (Predicate::Ranged, "ranged "), (Predicate::Weapon, "weapon ")];
        sorts.into_iter().filter(|(sort, _)| self.take(sort)).map(|(_, word)| word).collect()
    }

    /// Such as `Strength `, if one test limits just these rolls, and each to the same abilities.
    pub fn abilities(&mut self, saves: bool, checks: bool) -> String {
        let words = |predicate: &Predicate| {
            let abilities = match (predicate, saves, checks) {
                (Predicate::Save(abilities), true, false) | (Predicate::Check(abilities), false, true) => abilities,
                (Predicate::Any(both), true, true) => match &both[..] {
                    [Predicate::Save(one), Predicate::Check(other)] if one == other => one,
                    _ => return None,
                },
                _ => return None,
            };
            Some(format!("{} ", list(abilities.iter().map(|ability| ability.title()), "or")))
        };
        self.take_with(words).unwrap_or_default()
    }

    /// The rest, after `if`.
    pub fn rest(&self, voice: Voice) -> String {
        voice.provided(&self.0)
    }
}
