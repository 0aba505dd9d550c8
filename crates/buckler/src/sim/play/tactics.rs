//! Whom a creature attacks.

use buckler_fifth::engine::{Effect, Fight, Who};

use super::{Observer, PARTY, policy::Policy};
use crate::games::fifth::Tactics;

const FALLEN: u64 = (u32::MAX as u64) << 32;
/// Puts a foe behind all who are nearer, whatever their HP.
const OUT_OF_REACH: u32 = 1 << 30;
/// And behind those.
const SET_ASIDE: u32 = 1 << 31;

/// A creature's number, under the lot that breaks its ties in this fight.
#[derive(Clone, Copy)]
pub struct Lot(pub u32);

impl Lot {
    #[inline(always)]
    pub fn who(self) -> Who {
        Who(self.0 as u16)
    }

    /// The lowest is attacked first, and the fallen are at least [`FALLEN`].
    #[inline(always)]
    fn under(self, key: u32) -> u64 {
        u64::from(key) << 32 | u64::from(self.0)
    }

    /// Whether a foe is up is too much a matter of chance to branch on, so 0 HP wraps round to the highest key.
    #[inline(always)]
    fn weakest_first(self, fight: &Fight) -> u64 {
        self.under((fight.creature(self.who()).vitals.hp as u32).wrapping_sub(1))
    }
}

impl<O: Observer> Policy<'_, O> {
    /// The standing foe that a creature's tactics pick.
    #[inline(always)]
    pub fn pick_foe(&mut self, fight: &Fight, who: Who) -> Option<Who> {
        let team = fight.creature(who).side.team();
        // The usual tactics get a loop with no choice in it.
        let first = match self.lineup.tactics[team] {
            Tactics::Focus => self.lots[1 - team].iter().map(|foe| foe.weakest_first(fight)).fold(u64::MAX, u64::min),
            tactics => self.first_by(fight, who, team, tactics),
        };
        (first < FALLEN).then_some(Who(first as u16))
    }

    #[inline(never)]
    fn first_by(&mut self, fight: &Fight, who: Who, team: usize, tactics: Tactics) -> u64 {
        let first = (0..self.lots[1 - team].len())
            .map(|place| self.rank(fight, who, self.lots[1 - team][place], tactics))
            .fold(u64::MAX, u64::min);
        self.engaged = (who, Who(first as u16));
        first
    }

    /// The lowest is attacked first.
    #[inline]
    pub fn rank(&mut self, fight: &Fight, who: Who, foe: Lot, tactics: Tactics) -> u64 {
        let hp = fight.creature(foe.who()).vitals.hp as u32;
        foe.under(match tactics {
            _ if hp == 0 => u32::MAX,
            Tactics::Focus => return foe.weakest_first(fight),
            Tactics::Spread => !hp,
            Tactics::Random => self.random.word() as u32 >> 1,
            Tactics::Likely => self.likely(fight, who, foe.who(), hp),
        })
    }

    /// Players gang up on the weakest that they can reach. A GM shares the blows out, mostly among those in front.
    fn likely(&mut self, fight: &Fight, who: Who, foe: Who, hp: u32) -> u32 {
        if fight.creature(foe).effects.iter().any(|effect| is_set_aside(fight, effect, who)) {
            return hp | SET_ASIDE;
        }
        let is_near = self.lineup.is_in_back(who) || !self.lineup.is_in_back(foe);
        if fight.creature(who).side.team() == PARTY {
            return if is_near { hp } else { hp | OUT_OF_REACH };
        }
        if self.engaged == (who, foe) {
            return 0;
        }
        // The lowest of three draws comes first three times as often as one draw does.
        let word = self.random.word();
        let draws = [0, 21, 42].map(|shift| (word >> shift) as u32 & 0x1f_ffff);
        1 + if is_near { draws[0].min(draws[1]).min(draws[2]) } else { draws[0] }
    }
}

/// Whether an effect from someone's own side keeps its bearer out of the fight, until a blow ends it.
fn is_set_aside(fight: &Fight, Effect { frame, .. }: &Effect, who: Who) -> bool {
    let lasting = fight.rulebook.lasting(frame.origin).filter(|_| fight.are_friends(who, frame.caster));
    lasting.is_some_and(|it| it.ends_on_damage || it.form.is_some())
}
