//! An ability as someone would use it now: its figures, what it spends, and whom it is likely for.

use std::borrow::Cow;

use buckler_fifth::language::{Change, Definition, Does, Gives, Kind, Part, Selector, Step, Verb, Whom};
use buckler_fifth::packs;
use buckler_rules::d20::Condition;

use super::aim::Pick;
use super::fight::{Actor, FightView};
use crate::games::fifth::{AbilityView, Action, Takes};

pub struct Usable<'a> {
    pub definition: &'a Definition,
    /// Its figures, with the slot that it would spend.
    pub action: Cow<'a, Action>,
    /// `None` if it is not on the sheet.
    pub own: Option<&'a AbilityView>,
    /// The levels that it can be cast at: those with a slot left, or all of them if the sheet counts none.
    pub slots: Vec<u8>,
    /// It goes on from an earlier use, and spends nothing.
    pub again: bool,
}

impl<'a> FightView<'a> {
    /// The ability that a name means to someone: their own, or else the table's, or else a built-in one.
    pub fn definition(&self, actor: Actor<'a>, name: &str) -> Option<&'a Definition> {
        let own = actor.ability(name).map(AbilityView::definition);
        own.or_else(|| self.homebrew().find(|it| it.is_called(name)))
            .or_else(|| packs::find(self.play.edition, name).ok())
    }

    /// Every ability that the viewer could name, each once: this actor's own first.
    pub fn definitions(&self, actor: Actor<'a>) -> Vec<&'a Definition> {
        let own = actor.private.abilities.iter().map(AbilityView::definition);
        let built_in = packs::all(self.play.edition).map(|it| -> &'a Definition { it });
        let mut seen = std::collections::HashSet::new();
        own.chain(self.homebrew()).chain(built_in).filter(|it| seen.insert(it.id())).collect()
    }

    /// The table's, and then the library's. A player knows only of what is on their own sheet.
    fn homebrew(&self) -> impl Iterator<Item = &'a Definition> + use<'a> {
        let edition = self.play.edition;
        let at_the_table = self.state().into_iter().flat_map(|state| state.rulebook().homebrew());
        at_the_table.chain(self.library.into_iter().flat_map(move |library| library.in_edition(edition)))
    }
}

impl<'a> Usable<'a> {
    /// With `slot`, or else with the lowest that is left. It is used `again` while it lasts, unless that says no.
    pub fn new(actor: Actor<'a>, definition: &'a Definition, slot: Option<u8>, again: Option<bool>) -> Self {
        let (sheet, own) = (&actor.private.sheet, actor.ability(&definition.name));
        let sustained = actor.private.sustained_slot(definition);
        let again = again.unwrap_or(sustained.is_some() && (definition.again.is_some() || definition.zone.is_some()));
        let least = definition.level();
        let spends_a_slot = least > 0 && !own.is_some_and(|own| own.known.innate) && !again;
        let is_left = |level: &u8| !sheet.counts_slots() || actor.slots_left(*level) > Some(0);
        let slots: Vec<_> = (least..=9).filter(|_| spends_a_slot).filter(is_left).collect();
        let usual = own.and_then(|own| own.known.level).unwrap_or(least);
        let lowest = slots.iter().copied().find(|level| *level >= usual);
        let level = sustained.filter(|_| again).or(slot).or(lowest).unwrap_or(usual);
        let action = match sheet.action(&definition.name).filter(|_| definition.spell.is_none()) {
            Some(action) => Cow::Borrowed(action),
            None => {
                Cow::Owned(Action { slot: spends_a_slot.then_some(level), ..sheet.showing(definition, level, again) })
            }
        };
        Self { definition, action, own, slots, again }
    }

    pub fn named(fight: &FightView<'a>, actor: Actor<'a>, name: &str) -> Option<Self> {
        Some(Self::new(actor, fight.definition(actor, name)?, None, None))
    }

    /// What there is a button for: the sheet's attacks and actions, and then its other abilities that can be used.
    pub fn all_of(actor: Actor<'a>) -> impl Iterator<Item = Self> {
        let has_a_button = move |it: &&Definition| {
            let only_answers = it.takes == Takes::Reaction && !it.triggers.is_empty();
            actor.private.sheet.action(&it.name).is_some()
                || (it.spell.is_some() || !it.then.is_empty()) && !only_answers
        };
        let all = actor.private.abilities.iter().map(AbilityView::definition).filter(has_a_button);
        all.map(move |definition| Self::new(actor, definition, None, None))
    }

    /// The actions with which anyone gets themselves or a friend out of a hold, while there is one.
    pub fn escape(fight: &FightView<'a>, actor: Actor<'a>) -> Vec<Self> {
        let frees = |whom: Whom| {
            let step = Step::from(Does::Do(Verb::Escape)).to(whom);
            packs::all(fight.play.edition).find(|it| it.kind() == Kind::Action && it.then.contains(&step))
        };
        let wanted = [(actor.private.can_escape, Whom::Bearer), (actor.private.can_free, Whom::Target)];
        let actions = wanted.into_iter().filter(|(can, _)| *can).filter_map(|(_, whom)| frees(whom));
        actions.map(|action| Self::new(actor, action, None, None)).collect()
    }

    pub fn pick(&self) -> Pick {
        let name = self.definition.name.clone();
        if self.definition.spell.is_some() { Pick::Spell(name) } else { Pick::Action(name) }
    }

    /// How much is left of the pool that it spends, if it spends one.
    pub fn left(&self, actor: Actor) -> Option<u8> {
        actor.left(self.own?.spends.as_ref()?).filter(|_| !self.again)
    }

    /// The abilities that one of a Multiattack's routines names.
    pub fn steps(&self, fight: &FightView<'a>, actor: Actor<'a>, routine: usize) -> Vec<Self> {
        let names = self.action.routines.get(routine).filter(|_| !self.action.has_effect());
        names.into_iter().flatten().filter_map(|name| Self::named(fight, actor, name)).collect()
    }
}

/// Whether its targets would rather it missed them. That only decides which side is offered first.
pub fn is_hostile(definition: &Definition) -> bool {
    let hinders = |condition: Condition| condition.incapacitates() || !HELPFUL.contains(&condition);
    definition.has(|part| match part {
        Part::Step(step) if !step.reaches_a_target() => matches!(&step.does, Does::Apply(lasting) if lasting.marks),
        Part::Step(step) => match &step.does {
            Does::Attack(_) | Does::Strike(_) | Does::Damage(_) => true,
            Does::Save(save) => !save.unwilling,
            _ => false,
        },
        Part::Modifier(modifier) if modifier.on.contains(&Selector::Attacked) => false,
        Part::Modifier(modifier) => matches!(modifier.change, Change::Subtract(_) | Change::Gives(Gives::Disadvantage)),
        _ => false,
    }) || definition.then.iter().any(|step| match &step.does {
        Does::Apply(lasting) => step.to == Whom::Target && lasting.conditions.iter().any(hinders),
        _ => false,
    })
}

const HELPFUL: [Condition; 6] = [
    Condition::Invisible,
    Condition::Dodging,
    Condition::Reckless,
    Condition::Blessed,
    Condition::Guided,
    Condition::Helped,
];
