//! What a hero may spend on a roll: before it, after it, and on its damage. Pages list these, and commands check them.

use buckler_dice::Expr;
use buckler_rules::d20::{Blow, Cost, Edition, Feature, Reaction, RollsCountAs, RuleSet};

use super::{
    Combatant, Fifth, Sheet, Side,
    prompt::{Boon, D20, Hit, Rolled, Test},
    stakes::Stakes,
};
use crate::table::CombatantId;

/// More than any reaction adds, to ask whether a bonus could help at all.
const ANY_BONUS: i32 = 10_000;

/// A rider that can be added to a hit.
pub struct RiderOffer {
    pub name: String,
    pub dice: Expr,
    pub slot: Option<u8>,
    pub once_per_turn: bool,
}

impl RiderOffer {
    pub fn id(&self) -> String {
        self.slot.map_or_else(|| self.name.clone(), |slot| format!("{} {slot}", self.name))
    }
}

impl Fifth {
    /// What the holder of a d20 may spend before rolling it.
    pub(super) fn boons(&self, d20: &D20) -> Vec<Boon> {
        let rules = self.rules_of(d20);
        let asked = self.holder(d20, rules);
        let (Some(_), Ok(holder), Ok(sheet)) = (&asked.seat, self.who(&asked.who), self.sheet(&asked.who)) else {
            return Vec::new();
        };
        let own = rules == RuleSet::CLASSIC;
        let lucky = self.scene.edition != Edition::E2014
            && (own || matches!(d20.test, Test::Strike(_)))
            && holder.left(sheet, Feature::Lucky.title()).is_some_and(|left| left > 0);
        let inspiration_counts = own || self.scene.settings.rolls_count_as != RollsCountAs::Neither;
        let inspirations = holder
            .effects
            .iter()
            .filter(|effect| inspiration_counts && (effect.buff.inspiration || effect.buff.die.is_some()));
        (inspirations.map(|effect| Boon { name: effect.name.clone(), die: effect.buff.die }))
            .chain(lucky.then(|| Boon { name: Feature::Lucky.title().into(), die: None }))
            .filter(|boon| !d20.boons.contains(boon))
            .collect()
    }

    /// The next hero who could answer a roll: the one it concerns, then the others in turn order.
    pub(super) fn next_reactor(&self, rolled: &Rolled) -> Option<CombatantId> {
        let concerned = self.concerned(&rolled.d20.test)?;
        let others = self.cast.iter().filter(|who| who.side == Side::Hero && who.id != *concerned).map(|who| &who.id);
        let mut undecided = std::iter::once(concerned).chain(others).filter(|id| !rolled.passed.contains(id));
        undecided.find(|id| !self.reactions(rolled, id).is_empty()).cloned()
    }

    /// The hero whose defense or saving attack this is, whoever holds the die.
    fn concerned<'a>(&self, test: &'a Test) -> Option<&'a CombatantId> {
        let (hero, foe) = match test {
            Test::Strike(strike) => (&strike.target, &strike.attacker),
            Test::Throw(throw) if self.cast.get(&throw.saver)?.side == Side::Monster => {
                (throw.caster.as_ref()?, &throw.saver)
            }
            _ => return None,
        };
        (self.is_hero(hero) && !self.is_hidden(foe)).then_some(hero)
    }

    /// The reactions that `reactor` has left and that could help.
    pub(super) fn reactions(&self, rolled: &Rolled, reactor: &CombatantId) -> Vec<Reaction> {
        let (Ok(who), Ok(sheet)) = (self.who(reactor), self.sheet(reactor)) else { return Vec::new() };
        let Some((blow, stakes)) =
            (!sheet.features.is_empty()).then(|| self.blow(rolled, who).zip(self.stakes_of(rolled).ok())).flatten()
        else {
            return Vec::new();
        };
        (sheet.features.iter().filter(|feature| !rolled.used.contains(feature)))
            .filter(|feature| matches!(rolled.d20.test, Test::Strike(_)) || *feature == Feature::SilveryBarbs)
            .filter_map(|feature| Reaction::of(feature, self.scene.edition, blow, sheet.level, sheet.dexterity()))
            .filter(|reaction| can_afford(who, sheet, reaction) && self.could_help(rolled, &stakes, reaction))
            .collect()
    }

    fn blow(&self, rolled: &Rolled, reactor: &Combatant) -> Option<Blow> {
        let mut blow = Blow::default();
        let foe = match &rolled.d20.test {
            Test::Strike(strike) => {
                (blow.ranged, blow.spell) = (strike.action.ranged, strike.action.spell);
                (blow.physical, blow.at_another) = (strike.action.is_physical(), strike.target != reactor.id);
                &strike.attacker
            }
            Test::Throw(throw) => &throw.saver,
            _ => return None,
        };
        blow.unseen = !self.stance(&reactor.id).ok()?.sees(self.stance(foe).ok()?);
        Some(blow)
    }

    fn could_help(&self, rolled: &Rolled, stakes: &Stakes, reaction: &Reaction) -> bool {
        let stands = |bonus: i32| stakes.outcome(rolled.face, rolled.extra() + stakes.mirror(-bonus)).roller_succeeds();
        // With the DC secret, an offer made only when it would work tells the player the margin.
        if reaction.remedy.most_added().is_some() && !self.scene.settings.show_dc {
            return stands(if reaction.before_verdict { -ANY_BONUS } else { 0 }) && !stands(ANY_BONUS);
        }
        let hurts = matches!(&rolled.d20.test, Test::Strike(strike) if strike.action.damage.is_some());
        reaction.remedy.could_help(hurts, stands)
    }

    /// The riders on the attacker's sheet that can still be added to a hit.
    pub(super) fn riders(&self, hit: &Hit) -> Vec<RiderOffer> {
        let (Ok(who), Ok(sheet)) = (self.who(&hit.strike.attacker), self.sheet(&hit.strike.attacker)) else {
            return Vec::new();
        };
        let added = |name: &String| hit.riders.iter().any(|(added, _)| added == name) || who.riders_used.contains(name);
        let offers =
            sheet.riders.iter().filter(|rider| rider.fits(&hit.strike.action) && !added(&rider.name)).flat_map(
                |rider| {
                    let levels = (1..=sheet.slots.len().max(1) as u8)
                        .filter(|level| who.slot_for(sheet, *level) == Some(*level));
                    let slots: Vec<_> = if rider.slot { levels.map(Some).collect() } else { vec![None] };
                    slots.into_iter().map(|slot| RiderOffer {
                        name: rider.name.clone(),
                        dice: rider.at_slot(slot.unwrap_or(1)),
                        slot,
                        once_per_turn: rider.once_per_turn,
                    })
                },
            );
        offers.collect()
    }
}

fn can_afford(who: &Combatant, sheet: &Sheet, reaction: &Reaction) -> bool {
    let able =
        if reaction.takes_reaction { !who.reaction_used && who.cannot_act().is_none() } else { who.vitals.is_up() };
    able && match reaction.cost() {
        Cost::Slot => who.slot_for(sheet, 1).is_some(),
        Cost::Use => who.left(sheet, reaction.feature.title()).is_some_and(|left| left > 0),
        _ => true,
    }
}
