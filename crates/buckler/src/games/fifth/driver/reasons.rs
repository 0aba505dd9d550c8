//! Words for why something bears on a roll.

use buckler_fifth::engine::{Adjustment, D20Need, Event, Reason, Test, Who, Why};
use buckler_fifth::language::Kind;
use buckler_rules::d20::Effect;

use super::{Sum, TableDriver};

impl TableDriver<'_, '_> {
    /// Why something bears on a roll.
    pub(super) fn why(&self, reason: &Reason, event: &Event) -> String {
        let (rulebook, roller) = (&self.state.rulebook, self.known_as(event.roller()));
        match reason.why {
            Why::Ability { origin, bearer, .. } if origin.ability == rulebook.exhaustion() => {
                format!("{} is exhausted", self.known_as(bearer))
            }
            Why::Ability { origin, bearer, .. } if rulebook.definition(origin.ability).kind() == Kind::Condition => {
                format!("{} is {}", self.known_as(bearer), rulebook.name(origin).to_lowercase())
            }
            Why::Ability { origin, .. } => rulebook.name(origin).into(),
            Why::Declared if matches!(reason.adjustment, Adjustment::Term(Effect::Advantage)) => {
                format!("{} has advantage", or_the_foe(roller, event))
            }
            Why::Declared => format!("{} has disadvantage", or_the_foe(roller, event)),
            Why::LongRange => format!("{roller} is at long range"),
            Why::Cover => format!("{} is behind cover", self.known_as(event.target)),
        }
    }

    /// A reason, in the terms of whoever holds the die.
    pub(super) fn in_words(
        &self,
        reason: &Reason,
        D20Need { d20, event, breakdown, .. }: &D20Need,
        told_dc: bool,
    ) -> Option<String> {
        let signed = |amount: i32| Sum::signed(amount).replace(' ', "");
        let edge = |sign| if breakdown.mirror(sign) > 0 { "advantage" } else { "disadvantage" }.to_owned();
        let effect = match reason.adjustment {
            Adjustment::Term(effect) => effect,
            Adjustment::Dice(dice, sign) => {
                return Some(format!(
                    "{}{dice}: {}",
                    if breakdown.mirror(sign) > 0 { '+' } else { '−' },
                    self.why(reason, event)
                ));
            }
            Adjustment::CritOn(face) => {
                return Some(format!("critical on {face}: {}", self.why(reason, event)))
                    .filter(|_| !breakdown.is_inverted());
            }
        };
        let what = match (effect, breakdown.is_inverted()) {
            (Effect::Advantage, _) => edge(1),
            (Effect::Disadvantage, _) => edge(-1),
            (Effect::Bonus(amount), true) if !matches!(d20.test, Test::Attack { .. }) => {
                told_dc.then(|| format!("DC {}", signed(amount)))?
            }
            (Effect::Bonus(amount), _) => signed(breakdown.mirror(amount)),
            (Effect::Against(amount), true) => signed(amount),
            (Effect::Against(amount), false) => told_dc.then(|| format!("AC {}", signed(amount)))?,
            (Effect::AlwaysCritical, _) => "any hit is critical".into(),
            (Effect::NeverCritical, _) if told_dc || breakdown.is_inverted() => "no hit is critical".into(),
            _ => return None,
        };
        Some(format!("{what}: {}", self.why(reason, event)))
    }
}

fn or_the_foe<'a>(roller: &'a str, event: &Event) -> &'a str {
    if event.roller() == Who::NOBODY { "the foe" } else { roller }
}
