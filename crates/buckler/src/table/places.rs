//! Keeps each die with its attack or target when a fix changes a command's list of them.

use serde::{Deserialize, Serialize};

/// The number that each part of a command goes by in its prompts' ids. Unless it was amended, that is its index.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Places(Vec<usize>);

impl Places {
    pub fn of(&self, index: usize) -> usize {
        let mut unused = (0..).filter(|place| !self.0.contains(place));
        self.0.get(index).copied().or_else(|| unused.nth(index - self.0.len())).unwrap_or(index)
    }

    /// The places of the parts that are `left` of `all`, in the same order. Of two that are alike, the first stays.
    pub fn left_to<Part: PartialEq>(&self, all: &[Part], left: &[Part]) -> Self {
        let mut vacant: Vec<_> = (0..all.len()).collect();
        let claim = |part: &Part| vacant.iter().position(|was| all[*was] == *part).map(|found| vacant.remove(found));
        Self(left.iter().filter_map(claim).map(|index| self.of(index)).collect())
    }

    /// The places of the `new` parts. A part that stays keeps its place, and one that is new takes a vacant one.
    pub fn handed_on<Part: PartialEq>(&self, old: &[Part], new: &[Part]) -> Self {
        let mut vacant: Vec<_> = (0..old.len()).collect();
        let mut heirs = vec![None; new.len()];
        let claims: [&dyn Fn(usize, usize) -> bool; 4] = [
            &|was, is| was == is && old[was] == new[is],
            &|was, is| old[was] == new[is],
            &|was, is| was == is,
            &|_, _| true,
        ];
        for claims in claims {
            for (is, heir) in heirs.iter_mut().enumerate().filter(|(_, heir)| heir.is_none()) {
                *heir = vacant.iter().position(|was| claims(*was, is)).map(|found| vacant.remove(found));
            }
        }
        let mut beyond = old.len()..;
        Self(heirs.into_iter().filter_map(|heir| heir.or_else(|| beyond.next())).map(|index| self.of(index)).collect())
    }
}
