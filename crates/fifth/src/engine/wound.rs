//! Damage, from what lessens it to all that it sets off.

use std::{borrow::Cow, mem::ManuallyDrop};

use buckler_rules::d20::{self, Ability, Affinities, Damage, DamageType, Life, Portion, Source, concentration_dc};
use serde::{Deserialize, Serialize};

use super::{
    Cause, Driver, Engine, Event, Fight, Note, Poll, Purpose, Response, Saving, Scope, Who,
    modifiers::{CHANGES_HITS, selector_bit, window_bit},
};
use crate::language::{Change, Gives, Lasting, Modifier, Selector, Until, Verb, Window};
use crate::sparse::is_default;

pub(super) const MOST_HP: i32 = 1_000_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Wound {
    /// Before any mitigation.
    damage: Damage,
    #[serde(default, skip_serializing_if = "is_default")]
    halved_by_save: bool,
    stage: Stage,
    #[serde(default, skip_serializing_if = "is_default")]
    concentration: Option<Box<Saving>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    Before,
    /// The target stands at 1 HP until it is known whether it falls like this.
    Dropping(Life),
    Died,
    Damaged,
    Concentration,
}

impl Wound {
    #[inline]
    pub fn new(damage: Damage, portion: Portion) -> Self {
        Self { damage, halved_by_save: portion == Portion::Half, stage: Stage::Before, concentration: None }
    }
}

/// All that stands between damage and HP, in the order in which it applies.
#[derive(Debug, Clone, PartialEq)]
pub struct Mitigation<'r> {
    pub halved_by_save: bool,
    pub reduced_by: i32,
    pub halved: bool,
    pub affinities: Option<Cow<'r, Affinities>>,
    pub material: Source,
}

impl Mitigation<'_> {
    /// What is left before resistances.
    pub fn soften(&self, mut damage: Damage) -> Damage {
        if self.halved_by_save {
            damage = damage.halved();
        }
        if self.reduced_by > 0 {
            damage = damage.less(self.reduced_by);
        }
        if self.halved { damage.halved() } else { damage }
    }

    /// Whether it could change any damage.
    #[inline]
    pub fn is_any(&self) -> bool {
        self.halved_by_save || self.reduced_by > 0 || self.halved || self.affinities.is_some()
    }

    pub fn apply(&self, damage: Damage) -> Damage {
        let damage = self.soften(damage);
        self.affinities.as_ref().map_or(damage, |affinities| affinities.taken(damage, self.material))
    }
}

impl<'r> Fight<'r> {
    pub fn mitigation(&self, event: &Event, response: &Response, halved_by_save: bool) -> Mitigation<'r> {
        let mut mitigation = self.own_mitigation(event, halved_by_save);
        self.modify(&mut mitigation, event, response);
        mitigation
    }

    /// By the target's sheet and its save alone.
    #[inline(always)]
    fn own_mitigation(&self, event: &Event, halved_by_save: bool) -> Mitigation<'r> {
        let affinities = self.status(event.target).figures.affinities.as_ref().map(Cow::Borrowed);
        Mitigation { halved_by_save, reduced_by: 0, halved: false, affinities, material: event.nature.material }
    }

    fn modify(&self, mitigation: &mut Mitigation, event: &Event, response: &Response) {
        mitigation.reduced_by = response.get().map_or(0, |changes| changes.reduced_by);
        mitigation.halved = response.has(Verb::HalveDamage);
        self.each_modifier(event.target, Selector::Harm, event, |frame, modifier| {
            self.mitigate(mitigation, modifier, Scope::new(frame, event))
        });
        if event.nature.attack {
            self.each_own_modifier(event.source, Selector::Attack, event, |_, modifier| match modifier.change {
                Change::Gives(Gives::MagicalHits) => mitigation.material = Source::Magical,
                Change::Gives(Gives::HalvedHits) => mitigation.halved = true,
                _ => {}
            });
        }
        self.each_granted(event, response, |frame, _, modifier| {
            self.mitigate(mitigation, modifier, Scope::new(frame, event))
        });
    }

    fn mitigate(&self, mitigation: &mut Mitigation, modifier: &Modifier, scope: Scope) {
        let own = mitigation.affinities.as_deref().copied().unwrap_or_default();
        let changed = match &modifier.change {
            Change::Resist(more) => own.resisting(more.iter().copied()),
            Change::Immune(more) => own.immune_to(more.iter().copied()),
            Change::Vulnerable(more) => own.vulnerable_to(more.iter().copied()),
            Change::Gives(Gives::ResistanceToAll) => own.resisting_all(),
            Change::Gives(Gives::ImmunityToAll) => own.immune_to(DamageType::ALL.iter().map(|kind| (*kind).into())),
            Change::Reduce(amount) => {
                return mitigation.reduced_by = mitigation.reduced_by.saturating_add(self.number(amount, scope));
            }
            _ => return,
        };
        mitigation.affinities = Some(Cow::Owned(changed));
    }
}

impl<D: Driver> Engine<'_, '_, D> {
    /// Leaves the wound in `kept` if it must wait.
    #[inline(always)]
    pub(super) fn start_wound<const QUIET: bool>(
        &mut self,
        kept: &mut Option<Box<Wound>>,
        damage: Damage,
        portion: Portion,
        event: &mut Event,
        response: &mut Response,
    ) -> Poll<D> {
        let mut wound = ManuallyDrop::new(Wound::new(damage, portion));
        let result = self.wound_if::<QUIET>(&mut wound, event, response);
        // Only a save to concentrate is on the heap.
        if result.is_err() || wound.concentration.is_some() {
            let wound = ManuallyDrop::into_inner(wound);
            *kept = result.is_err().then(|| Box::new(wound));
        }
        result
    }

    pub(super) fn resume_wound(
        &mut self,
        kept: &mut Option<Box<Wound>>,
        event: &mut Event,
        response: &mut Response,
    ) -> Poll<D> {
        if let Some(wound) = kept {
            self.wound(wound, event, response)?;
        }
        *kept = None;
        Ok(())
    }

    pub(super) fn wound(&mut self, wound: &mut Wound, event: &mut Event, response: &mut Response) -> Poll<D> {
        self.wound_if::<false>(wound, event, response)
    }

    #[inline(always)]
    fn wound_if<const QUIET: bool>(
        &mut self,
        wound: &mut Wound,
        event: &mut Event,
        response: &mut Response,
    ) -> Poll<D> {
        let who = event.target;
        if wound.stage == Stage::Before {
            if !QUIET && (response.get().is_some() || self.fight.is_heard(window_bit(Window::BeforeDamage), event)) {
                self.describe(event, &if wound.halved_by_save { wound.damage.halved() } else { wound.damage });
                self.stage("before damage", Window::BeforeDamage, event, response)?;
            }
            let mut mitigation = self.fight.own_mitigation(event, wound.halved_by_save);
            if !QUIET
                && (response.get().is_some() || self.fight.heard & (selector_bit(Selector::Harm) | CHANGES_HITS) != 0)
            {
                self.fight.modify(&mut mitigation, event, response);
            }
            let mut taken = wound.damage;
            self.driver.mitigate(self.fight, event, &mut taken, &mitigation);
            self.describe(event, &taken);
            self.note(Note::Damaged { event, rolled: &wound.damage, mitigation: &mitigation, taken: &taken });
            let stage = self.hurt(event);
            if !QUIET && self.fight.heard & selector_bit(Selector::Harm) != 0 {
                self.absorb(event, wound);
            }
            let Some(stage) = stage else { return Ok(()) };
            wound.stage = stage;
        }
        if let Stage::Dropping(life) = wound.stage {
            self.stage_if::<QUIET>("dropping", Window::Dropping, event, response)?;
            let was_up = self.fight.creature(who).vitals.is_up();
            wound.stage = self.drop_to(who, life, response.has(Verb::StayAlive), response.has(Verb::StayUp));
            event.nature.dropped = was_up && !self.fight.creature(who).vitals.is_up();
        }
        if wound.stage == Stage::Died {
            self.stage_if::<QUIET>("died", Window::Died, event, response)?;
            self.bury(who);
            wound.stage = Stage::Damaged;
        }
        if wound.stage == Stage::Damaged {
            self.stage_if::<QUIET>("damaged", Window::Damaged, event, response)?;
            wound.stage = Stage::Concentration;
        }
        if !QUIET && self.fight.creature(who).concentration.is_some() {
            self.test_concentration(wound, event)
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    fn describe(&self, event: &mut Event, damage: &Damage) {
        event.damage = damage.total();
        event.types = damage.types();
        let physical =
            damage.of(DamageType::Bludgeoning) + damage.of(DamageType::Piercing) + damage.of(DamageType::Slashing);
        event.nonphysical_damage = event.damage - physical;
    }

    #[inline(never)]
    fn absorb(&mut self, event: &Event, wound: &Wound) {
        let mut absorbed = 0;
        self.fight.each_own_modifier(event.target, Selector::Harm, event, |_, modifier| {
            if let Change::Absorb(types) = modifier.change {
                let dealt = if wound.halved_by_save { wound.damage.halved() } else { wound.damage };
                absorbed = types.iter().map(|kind| dealt.of(kind)).sum::<i32>().max(absorbed);
            }
        });
        if absorbed > 0 && !self.fight.creature(event.target).is_dead() {
            self.heal(&Event::of(event.target), absorbed);
        }
    }

    /// Takes the event's damage off HP, and says what comes next. `None` if there was none.
    #[inline(always)]
    fn hurt(&mut self, event: &Event) -> Option<Stage> {
        let (who, creature) = (event.target, self.fight.creature(event.target));
        if event.damage <= 0 || creature.is_dead() {
            return None;
        }
        let amount = if creature.effects.is_empty() { event.damage } else { self.break_effects(who, event.damage) };
        let vitals = &mut self.fight.creature_mut(who).vitals;
        let was_up = vitals.is_up();
        match vitals.hurt(amount, event.nature.critical) {
            d20::Wound::Dropped | d20::Wound::Killed if was_up => {
                let life = vitals.life;
                vitals.settle(Life::Up);
                Some(Stage::Dropping(life))
            }
            // A monster that is down but alive is held there by an ability, which has its say again.
            d20::Wound::Killed if !vitals.heroic => {
                vitals.settle(Life::Stable);
                Some(Stage::Dropping(Life::Dead))
            }
            d20::Wound::Killed => {
                self.fight.refresh(who);
                self.fall(who);
                Some(Stage::Died)
            }
            d20::Wound::Failing => {
                self.note(Note::Failing(who));
                Some(Stage::Damaged)
            }
            _ => Some(Stage::Damaged),
        }
    }

    /// Ends the effects that damage ends, and gives the damage that is left.
    #[inline(never)]
    fn break_effects(&mut self, who: Who, amount: i32) -> i32 {
        let (amount, rulebook) = (self.break_form(who, amount), self.fight.rulebook);
        let ends = |it: &Lasting| it.ends_on_damage || it.until == Some(Until::Damaged);
        self.lift(who, true, |effect| rulebook.lasting(effect.frame.origin).is_some_and(ends));
        amount
    }

    /// Ends a form that this much damage uses up, and gives the damage that is left for the creature's own HP.
    fn break_form(&mut self, who: Who, amount: i32) -> i32 {
        let creature = self.fight.creature(who);
        let Some(own) = creature.own_form.as_ref().filter(|own| !own.keeps_mind) else { return amount };
        let soaked = creature.vitals.temp_hp + if own.vitals.is_some() { creature.vitals.hp } else { 0 };
        if amount < soaked {
            return amount;
        }
        self.fight.creature_mut(who).vitals.temp_hp = 0;
        self.end_form(who);
        amount - soaked
    }

    #[inline]
    fn drop_to(&mut self, who: Who, life: Life, stays_alive: bool, stays_up: bool) -> Stage {
        let creature = self.fight.creature(who);
        let life = if life == Life::Dead && stays_alive { Life::Stable } else { life };
        if creature.is_dead() || creature.vitals.life == life || stays_up && creature.vitals.is_up() {
            return Stage::Damaged;
        }
        self.fight.change(who, |creature| creature.vitals.settle(life));
        self.fall(who);
        if life == Life::Dead { Stage::Died } else { Stage::Damaged }
    }

    /// Someone has just reached 0 HP.
    #[inline]
    fn fall(&mut self, who: Who) {
        self.note(Note::Fell(who));
        self.let_go(who);
    }

    #[inline]
    fn bury(&mut self, who: Who) {
        if self.fight.creature(who).is_dead() && !self.fight.creature(who).effects.is_empty() {
            self.lift(who, false, |_| true);
        }
    }

    /// Someone has reached 0 HP by other means than damage, such as a ruling.
    pub fn fell(&mut self, who: Who) {
        self.fall(who);
        self.bury(who);
    }

    /// Takes someone who is up to 0 HP, with no damage.
    pub(super) fn strike_down(&mut self, who: Who) {
        let vitals = self.fight.creature(who).vitals;
        if vitals.is_up() {
            let life = if vitals.heroic { Life::Dying } else { Life::Dead };
            self.fight.change(who, |creature| creature.vitals.settle(life));
            self.fell(who);
        }
    }

    pub fn kill(&mut self, who: Who) {
        if !self.fight.creature(who).is_dead() {
            self.end_form(who);
            self.fight.change(who, |creature| creature.vitals.settle(Life::Dead));
            self.fell(who);
        }
    }

    fn test_concentration(&mut self, wound: &mut Wound, event: &Event) -> Poll<D> {
        let who = event.target;
        let (Some(held), Some(dc)) =
            (self.fight.creature(who).concentration, concentration_dc(event.damage, self.fight.rulebook.edition()))
        else {
            return Ok(());
        };
        let saving = wound.concentration.get_or_insert_with(|| {
            let event = Event {
                source: event.source,
                target: who,
                origin: held.ability.into(),
                depth: event.depth,
                ..Event::default()
            };
            Box::new(Saving::new(event, Ability::Con, dc, Purpose::Concentration))
        });
        self.under(Cause::Stage("concentration"), |engine| engine.saving(saving))
    }
}
