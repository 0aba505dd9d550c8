//! The roll for a place in the turn order. It is a check against nothing, which no one answers.

use buckler_dice::DieSource;
use buckler_rules::d20::{Ability, Edge};

use super::{D20, Event, Fight, OtherDice, Response, Test, Who};

pub struct Initiative<'r> {
    pub modifier: i32,
    pub edge: Edge,
    others: Vec<OtherDice<'r>>,
}

impl<'r> Fight<'r> {
    pub fn initiative(&self, who: Who) -> Initiative<'r> {
        let d20 = D20::new(Test::Check { bonus: self.profile(who).initiative, dc: 0 }, Default::default());
        let (mut event, response) = (Event { check: Some(Ability::Dex), ..Event::of(who) }, Response::default());
        event.nature.initiative = true;
        let breakdown = self.breakdown(&d20, &event, &response, false);
        let others = self.other_dice(&d20, &event, &response, breakdown);
        Initiative { modifier: breakdown.modifier(), edge: breakdown.edge(), others }
    }
}

impl Initiative<'_> {
    /// What a d20's face comes to, once any other dice are rolled.
    #[inline]
    pub fn total<S: DieSource>(&self, face: u32, source: &mut S) -> i32 {
        let others = self.others.iter().map(|it| it.sign * it.roll(source).unwrap_or(0));
        face as i32 + self.modifier + others.sum::<i32>()
    }
}
