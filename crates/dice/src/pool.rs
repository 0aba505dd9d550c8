//! A handful of like dice and their rules, such as `4d6ro1kh3`.

use std::ops::Range;

use crate::{DieSource, RollError};

/// The rules apply in one order, however they were written: reroll, explode, clamp, keep.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pool {
    pub count: u32,
    pub sides: u32,
    pub reroll: Option<Reroll>,
    pub explodes: bool,
    pub min: Option<u32>,
    pub max: Option<u32>,
    pub selections: Vec<(Selection, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reroll {
    pub once: bool,
    pub comparison: Comparison,
    pub face: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Equal,
    Below,
    AtMost,
    Above,
    AtLeast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Selection {
    KeepHighest,
    KeepLowest,
    DropHighest,
    DropLowest,
}

/// What became of a face as it was rolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Stands,
    Explodes,
    Rerolled,
}

impl Reroll {
    /// The faces of a die that are rolled again.
    pub fn faces(self, sides: u32) -> Range<u32> {
        let next = self.face.saturating_add(1);
        let (start, end) = match self.comparison {
            Comparison::Equal => (self.face, next),
            Comparison::Below => (1, self.face),
            Comparison::AtMost => (1, next),
            Comparison::Above => (next, u32::MAX),
            Comparison::AtLeast => (self.face, u32::MAX),
        };
        start.clamp(1, sides + 1)..end.clamp(1, sides + 1)
    }
}

impl Pool {
    pub fn plain(count: u32, sides: u32) -> Self {
        Self { count, sides, reroll: None, explodes: false, min: None, max: None, selections: Vec::new() }
    }

    pub fn is_plain(&self) -> bool {
        self.reroll.is_none()
            && !self.explodes
            && self.min.is_none()
            && self.max.is_none()
            && self.selections.is_empty()
    }

    /// What a face counts as, after the minimum and maximum.
    pub fn worth(&self, face: u32) -> u32 {
        face.max(self.min.unwrap_or(0)).min(self.max.unwrap_or(u32::MAX))
    }

    /// The places that count among `dice` dice sorted from low to high.
    pub fn kept(&self, dice: usize) -> Range<usize> {
        self.selections.iter().fold(0..dice, |kept, &(selection, n)| {
            let n = kept.len().min(n as usize);
            match selection {
                Selection::KeepHighest => kept.end - n..kept.end,
                Selection::KeepLowest => kept.start..kept.start + n,
                Selection::DropHighest => kept.start..kept.end - n,
                Selection::DropLowest => kept.start + n..kept.end,
            }
        })
    }

    /// The faces that can never stand, since they are rerolled until they change.
    pub fn barred(&self) -> Range<u32> {
        self.reroll.filter(|reroll| !reroll.once).map_or(0..0, |reroll| reroll.faces(self.sides))
    }

    pub fn can_explode(&self) -> bool {
        self.explodes && self.count > 0 && !self.barred().contains(&self.sides)
    }

    pub fn is_endless(&self) -> bool {
        self.barred().len() + usize::from(self.can_explode()) >= self.sides as usize
    }

    /// The lowest total, and the highest unless explosions leave it open.
    pub fn bounds(&self) -> (i64, Option<i64>) {
        let barred = self.barred();
        let lowest = if barred.contains(&1) { barred.end } else { 1 };
        let highest = if barred.contains(&self.sides) { barred.start - 1 } else { self.sides };
        let total = |dice: usize, face| self.kept(dice).len() as i64 * i64::from(self.worth(face));
        let low = total(self.count as usize, lowest);
        if !self.can_explode() {
            return (low, Some(total(self.count as usize, highest)));
        }
        let keeps =
            |&(selection, _): &(Selection, u32)| matches!(selection, Selection::KeepHighest | Selection::KeepLowest);
        (low, self.selections.iter().any(keeps).then(|| total(usize::MAX, highest)))
    }

    /// Rolls as people do: all of the dice, then their rerolls, then their explosions.
    /// `budget` counts down the extra dice, and `watch` sees every face.
    pub fn roll<S: DieSource>(
        &self,
        source: &mut S,
        budget: &mut u32,
        watch: impl FnMut(u32, Fate),
    ) -> Result<i64, RollError<S::Error>> {
        const FEW: usize = 16;
        match self.count as usize {
            _ if self.selections.is_empty() => self.sum_all(source, budget, watch),
            count @ ..=FEW => self.sum_kept(&mut [0; FEW][..count], source, budget, watch),
            count => self.sum_kept(&mut [0; crate::MAX_DICE as usize][..count], source, budget, watch),
        }
    }

    fn sum_all<S: DieSource>(
        &self,
        source: &mut S,
        budget: &mut u32,
        mut watch: impl FnMut(u32, Fate),
    ) -> Result<i64, RollError<S::Error>> {
        let mut total = 0;
        self.throw(source, budget, |face, fate| {
            watch(face, fate);
            if fate != Fate::Rerolled {
                total += i64::from(self.worth(face));
            }
        })?;
        Ok(total)
    }

    // Each die ends on exactly one face that stands. Those that exploded are all the top face, so a count will do.
    fn sum_kept<S: DieSource>(
        &self,
        standing: &mut [u32],
        source: &mut S,
        budget: &mut u32,
        mut watch: impl FnMut(u32, Fate),
    ) -> Result<i64, RollError<S::Error>> {
        let (mut stood, mut exploded) = (0, 0);
        self.throw(source, budget, |face, fate| {
            watch(face, fate);
            match fate {
                Fate::Stands => {
                    standing[stood] = face;
                    stood += 1;
                }
                Fate::Explodes => exploded += 1,
                Fate::Rerolled => {}
            }
        })?;
        standing.sort_unstable();
        let face_at = |place| standing.get(place).copied().unwrap_or(self.sides);
        Ok(self.kept(stood + exploded).map(|place| i64::from(self.worth(face_at(place)))).sum())
    }

    fn throw<S: DieSource>(
        &self,
        source: &mut S,
        budget: &mut u32,
        mut see: impl FnMut(u32, Fate),
    ) -> Result<(), RollError<S::Error>> {
        let first_rerolls = self.reroll.map_or(0..0, |reroll| reroll.faces(self.sides));
        let later_rerolls = self.barred();
        let mut fresh = self.count;
        while fresh > 0 {
            let (mut in_hand, mut rerolls) = (std::mem::take(&mut fresh), &first_rerolls);
            while in_hand > 0 {
                for _ in 0..std::mem::take(&mut in_hand) {
                    let face = source.face(self.sides).map_err(RollError::Source)?;
                    let fate = if rerolls.contains(&face) {
                        in_hand += 1;
                        Fate::Rerolled
                    } else if self.explodes && face == self.sides {
                        fresh += 1;
                        Fate::Explodes
                    } else {
                        Fate::Stands
                    };
                    if fate != Fate::Stands {
                        *budget = budget.checked_sub(1).ok_or(RollError::Budget)?;
                    }
                    see(face, fate);
                }
                rerolls = &later_rerolls;
            }
        }
        Ok(())
    }
}
