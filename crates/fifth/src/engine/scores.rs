//! Ability scores and sizes as they now stand, and which ability a roll is made with.

use buckler_rules::d20::Ability;

use super::{Effect, Event, Fight, Frame, Profile, Who};
use crate::language::{Gives, Size};

impl Fight<'_> {
    /// After whatever has lowered it.
    pub fn score(&self, who: Who, ability: Ability) -> i32 {
        let lost = self.drains(who, ability).map(|effect| effect.frame.count).fold(0, i32::saturating_add);
        self.profile(who).scores[ability as usize].saturating_sub(lost).max(0)
    }

    fn drains(&self, who: Who, ability: Ability) -> impl Iterator<Item = &Effect> {
        self.creature(who).effects.iter().filter(move |effect| self.drained_score(&effect.frame) == Some(ability))
    }

    /// The score that an effect lowers.
    pub fn drained_score(&self, frame: &Frame) -> Option<Ability> {
        Some(self.rulebook.lasting(frame.origin)?.lowers.as_ref()?.score)
    }

    /// How far a drain moves its bearer's modifier from where the earlier ones left it.
    pub(super) fn drained(&self, frame: &Frame) -> i32 {
        let Some(ability) = self.drained_score(frame) else { return 0 };
        let earlier = self.drains(frame.bearer, ability).take_while(|effect| effect.frame.origin != frame.origin);
        let whole = self.profile(frame.bearer).scores[ability as usize];
        let was = earlier.map(|effect| effect.frame.count).fold(whole, i32::saturating_sub).max(0);
        Ability::modifier(was.saturating_sub(frame.count).max(0)) - Ability::modifier(was)
    }

    /// The ability that a save, a check or a weapon attack is made with.
    pub(super) fn ability_of(&self, event: &Event) -> Option<Ability> {
        if !event.nature.attack || event.nature.spell {
            return event.save.or(event.check);
        }
        // A sheet does not say, so it is read from the bonus, and failing that from the reach.
        let (profile, attack) = (self.profile(event.source), self.rulebook.definition(event.origin.ability).attack());
        let modifier = |ability: Ability| profile.modifiers[ability as usize];
        let bonus = attack.and_then(|attack| attack.bonus);
        let fits = |ability: &Ability| bonus == Some(modifier(*ability) + Profile::proficiency(profile.level));
        let is_nimble = event.nature.ranged || modifier(Ability::Dex) > modifier(Ability::Str);
        let [likelier, other] = if is_nimble { [Ability::Dex, Ability::Str] } else { [Ability::Str, Ability::Dex] };
        [likelier, other].into_iter().find(fits).or(Some(likelier))
    }

    /// Whether a bonus to a check of this ability is high enough to hold the roller's proficiency.
    pub(super) fn is_trained(&self, who: Who, ability: Ability, bonus: i32) -> bool {
        let profile = self.profile(who);
        bonus >= profile.modifiers[ability as usize] + Profile::proficiency(profile.level)
    }

    pub(super) fn is_no_larger(&self, who: Who, limit: Size) -> bool {
        let growth = i32::from(self.is_given(who, Gives::Larger)) - i32::from(self.is_given(who, Gives::Smaller));
        (self.profile(who).size as i32 + growth).min(Size::Gargantuan as i32) <= limit as i32
    }
}
