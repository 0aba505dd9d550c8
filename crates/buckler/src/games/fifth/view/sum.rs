//! The sum behind a line of the log, as the GM reads it and as the players do.

use std::fmt::Display;

use crate::games::fifth::prompt::{Origin, Rolled, Test};
use crate::games::fifth::stakes::Stakes;
use crate::games::fifth::{Fifth, Side};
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
    pub fn against(fight: &Fifth, sum: String, dc: i32) -> Self {
        let gm = format!("{sum} vs DC {dc}");
        Self { players: if fight.scene.settings.show_dc { gm.clone() } else { sum }, gm }
    }

    /// Such as `5 + 17 = 22 vs DC 27 · real die`.
    pub fn of(fight: &Fifth, rolled: &Rolled, stakes: &Stakes) -> Self {
        let sum = Self::addition(rolled, stakes);
        let ordinary_attack = matches!(rolled.d20.test, Test::Strike(_)) && !stakes.is_inverted();
        let mut sum = match ordinary_attack {
            true => Self { gm: format!("{sum} vs AC {}", stakes.dc()), players: sum },
            false => Self::against(fight, sum, stakes.dc()),
        };
        let holder = fight.holder(&rolled.d20, rolled.rules);
        if holder.seat.is_none() && fight.cast.get(&holder.who).is_none_or(|who| who.side != Side::Ally) {
            // It would show the monster's bonus.
            sum.players.clear();
        }
        match rolled.thrown.origin {
            Origin::Real if rolled.thrown.d20s.len() > 1 => sum.and("real dice"),
            Origin::Real => sum.and("real die"),
            Origin::Foretold => sum.and("foretold"),
            Origin::App | Origin::Totalled(_) => sum,
        }
    }

    /// Such as `8 (of 19, 8) + 15 − 2 blessed = 21`.
    pub(super) fn addition(rolled: &Rolled, stakes: &Stakes) -> String {
        if let Origin::Totalled(total) = rolled.thrown.origin {
            return format!("a total of {total}");
        }
        let faces: Vec<_> = rolled.thrown.d20s.iter().map(u32::to_string).collect();
        let among = if faces.len() > 1 { format!(" (of {})", faces.join(", ")) } else { String::new() };
        let added: String =
            rolled.added.iter().map(|(name, amount)| format!(" {} {name}", Self::signed(*amount))).collect();
        let total = rolled.face as i32 + stakes.modifier() + rolled.extra();
        format!("{}{among} {}{added} = {total}", rolled.face, Self::signed(stakes.modifier()))
    }

    /// `+ 3` or `− 3`.
    pub fn signed(amount: i32) -> String {
        format!("{} {}", if amount < 0 { '−' } else { '+' }, amount.unsigned_abs())
    }

    /// With more words that hold no secret.
    pub fn and(self, words: impl Display) -> Self {
        let joined = |sum: String| if sum.is_empty() { words.to_string() } else { format!("{sum} · {words}") };
        Self { gm: joined(self.gm), players: joined(self.players) }
    }

    /// Writes it under a line.
    pub fn under(&self, line: Line) -> Line {
        line.detail(&self.gm).players_detail(&self.players)
    }
}
