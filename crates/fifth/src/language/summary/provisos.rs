//! The tests of an `if` that read better as words on a noun: `Dexterity saves`, not `saves if the save is Dexterity`.

use super::{Voice, list, names, terms};
use crate::language::{Predicate, Quality, State};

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

    /// Such as ` made with Strength`.
    pub fn ability_used(&mut self) -> String {
        let words = |it: &Predicate| match it {
            Predicate::Using(abilities) => {
                Some(format!(" made with {}", list(abilities.iter().map(|it| it.title()), "or")))
            }
            _ => None,
        };
        self.take_with(words).unwrap_or_default()
    }

    /// Such as ` for a check`, to stand after `d20`.
    pub fn sort_of_roll(&mut self) -> String {
        let sorts =
            [(Predicate::Attack, "an attack"), (Predicate::AnySave, "a save"), (Predicate::AnyCheck, "a check")];
        sorts.into_iter().find(|(sort, _)| self.take(sort)).map(|(_, noun)| format!(" for {noun}")).unwrap_or_default()
    }

    /// Such as `a harmful spell`, after a preposition.
    pub fn cause(&mut self, preposition: &str) -> String {
        self.take_with(cause).map(|noun| format!("{preposition}{noun}")).unwrap_or_default()
    }

    /// What a save is against.
    pub fn threat(&mut self) -> String {
        let condition = |it: &Predicate| match it {
            Predicate::Imposes(conditions) => Some(format!(" against being {}", names(*conditions, "or"))),
            _ => None,
        };
        self.take_with(condition).unwrap_or_else(|| self.cause(" against "))
    }

    /// Such as ` by a fiend`.
    pub fn culprit(&mut self) -> String {
        let by = |it: &Predicate| match it {
            Predicate::Source(State::Type(types)) => Some(format!(" by {}", terms::one_of(types))),
            _ => None,
        };
        self.take_with(by).inspect(|_| _ = self.take(&Predicate::Another)).unwrap_or_default()
    }

    /// Such as ` against the caster`.
    pub fn victim(&mut self, voice: Voice) -> String {
        if self.take(&Predicate::Target(State::Caster)) {
            format!(" against {}", voice.caster)
        } else if self.take(&Predicate::Marked) {
            " against the marked one".into()
        } else if self.take(&!Predicate::Target(State::Imposer)) {
            self.take(&Predicate::Imposed);
            " against anyone but whoever imposed this".into()
        } else {
            String::new()
        }
    }

    /// Where an attacker stands.
    pub fn distance(&mut self) -> &'static str {
        let places = [(Predicate::Within5ft, " from within 5 feet"), (!Predicate::Within5ft, " from over 5 feet away")];
        places.into_iter().find(|(place, _)| self.take(place)).map_or("", |(_, words)| words)
    }

    /// The rest, after `if`.
    pub fn rest(&self, voice: Voice) -> String {
        voice.provided(&self.0)
    }
}

/// A test as a noun, if it asks only what sort of thing is at work.
fn cause(predicate: &Predicate) -> Option<String> {
    Some(match predicate {
        Predicate::Attack => "an attack".into(),
        Predicate::Spell => "a spell".into(),
        Predicate::Magical => "magic".into(),
        Predicate::That(Quality::Harms) => "anything harmful".into(),
        Predicate::From(id) => terms::title(id),
        Predicate::With(words) => list(words.iter().map(|word| terms::title(word)), "or"),
        Predicate::Not(other) => format!("anything but {}", cause(other)?),
        Predicate::Any(others) => list(others.iter().map(cause).collect::<Option<Vec<_>>>()?, "or"),
        Predicate::All(others) => {
            let mut rest = Provisos::new(others);
            let sorts = [(Quality::Harms, "harmful "), (Quality::Damages, "damaging ")];
            let sort = sorts.into_iter().find(|(sort, _)| rest.take(&Predicate::That(*sort)))?.1;
            let noun = if rest.take(&Predicate::Spell) { "spell" } else { "ability" };
            let reach = if rest.take(&!Predicate::That(Quality::HasAnArea)) { " that has no area" } else { "" };
            return rest.0.is_empty().then(|| format!("a {sort}{noun}{reach}"));
        }
        _ => return None,
    })
}
