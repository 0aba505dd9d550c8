//! The sum behind a line of the log, as the GM reads it and as the players do.

use std::fmt::Display;

use buckler_fifth::engine::{Breakdown, D20, Event, Fight, How, Origin, Response, Rulebook, Side, Test, Thrown};

use crate::table::Line;

#[derive(Debug, Clone, Default)]
pub struct Sum {
    gm: String,
    players: String,
}

impl Sum {
    /// Words that hold no secret.
    pub fn plain(words: &str) -> Self {
        Self { gm: words.into(), players: words.into() }
    }

    /// A sum against a DC, which the players are told only if the table shows DCs.
    pub fn against(rulebook: &Rulebook, sum: String, dc: i32) -> Self {
        let gm = format!("{sum} vs DC {dc}");
        Self { players: if rulebook.settings.show_dc { gm.clone() } else { sum }, gm }
    }

    /// Such as `5 + 17 = 22 vs DC 27 · real die`. A monster's own sum would show the players its bonus.
    pub(super) fn of(fight: &Fight, d20: &D20, event: &Event, response: &Response, breakdown: &Breakdown) -> Self {
        let Some(thrown) = &d20.thrown else { return Self::default() };
        let sum = Self::addition(fight.rulebook, thrown, response, breakdown);
        let mut sum = match d20.test {
            Test::Attack { .. } if !breakdown.is_inverted() => {
                Self { gm: format!("{sum} vs AC {}", breakdown.dc()), players: sum }
            }
            _ => Self::against(fight.rulebook, sum, breakdown.dc()),
        };
        if !breakdown.is_inverted() && fight.creature(event.roller()).side == Side::Monster {
            sum.players.clear();
        }
        match thrown.how {
            How::Real if thrown.rolls[1] != 0 || response.get().is_some_and(|it| !it.rerolls.is_empty()) => {
                sum.and("real dice")
            }
            How::Real => sum.and("real die"),
            How::Foretold => sum.and("foretold"),
            How::App | How::Totalled(_) => sum,
        }
    }

    /// Such as `8 (of 19, 8) + 15 − 2 blessed = 21`.
    pub(super) fn addition(rulebook: &Rulebook, thrown: &Thrown, response: &Response, breakdown: &Breakdown) -> String {
        let face = thrown.face(response, breakdown);
        let total = face as i32 + breakdown.modifier() + thrown.extra(response, breakdown);
        if let How::Totalled(_) = thrown.how {
            return format!("a total of {total}");
        }
        let rerolls = response.get().into_iter().flat_map(|changes| &changes.rerolls).map(|(face, _)| face);
        let faces: Vec<_> = thrown.rolls.iter().filter(|face| **face != 0).chain(rerolls).map(u8::to_string).collect();
        let floor = response.get().and_then(|changes| changes.floor).filter(|_| !faces.contains(&face.to_string()));
        let among = match floor {
            Some((_, origin)) => format!(" ({} on {})", rulebook.name(origin), faces.join(", ")),
            None if faces.len() > 1 => format!(" (of {})", faces.join(", ")),
            None => String::new(),
        };
        let name = |origin: Origin| {
            rulebook.as_condition(origin.ability).map_or(rulebook.name(origin), |condition| condition.name())
        };
        let added = thrown
            .all_added(response)
            .map(|added| format!(" {} {}", Self::signed(breakdown.mirror(added.amount)), name(added.origin)));
        format!("{face}{among} {}{} = {total}", Self::signed(breakdown.modifier()), added.collect::<String>())
    }

    /// Both, one after the other.
    pub(super) fn then(self, more: Self) -> Self {
        let joined = |one: String, other: String| {
            [one, other].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
        };
        Self { gm: joined(self.gm, more.gm), players: joined(self.players, more.players) }
    }

    /// Writes it under a line whose sentence is not the same for the players.
    pub(super) fn under_both(&self, line: Line, for_players: String) -> Line {
        line.detail(&self.gm).for_players(for_players, &self.players)
    }

    /// `+ 3` or `− 3`.
    pub fn signed(amount: i32) -> String {
        format!("{} {}", if amount < 0 { '−' } else { '+' }, amount.unsigned_abs())
    }

    /// With more words that hold no secret.
    pub fn and(self, words: impl Display) -> Self {
        self.then(Self::plain(&words.to_string()))
    }

    /// Writes it under a line.
    pub fn under(&self, line: Line) -> Line {
        line.detail(&self.gm).players_detail(&self.players)
    }
}
