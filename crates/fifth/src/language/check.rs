//! What the types cannot say of a definition: its limits, and the parts that need each other.

use buckler_rules::{
    d20::{Ability, DamageType},
    nearest,
};

use super::{
    Amount, Change, Cost, Definition, Does, Gives, Lasting, Modifier, Part, Predicate, Refill, Role, Selector, Stat,
    State, Step, Trigger, Until, Verb, Window, same_name,
};

/// The most steps, triggers, modifiers, predicates and amounts in one ability.
pub const MOST_PARTS: usize = 200;
const LONGEST_NAME: usize = 100;
const LONGEST_TEXT: usize = 2_000;
const MOST_ROUNDS: u32 = 10_000_000;
const MOST_DICE: u32 = 1_000;

/// Why a definition cannot be played.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Fault(pub String);

fn must(holds: bool, fault: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault(fault.into())) }
}

fn name(text: &str) -> Result<(), Fault> {
    let fits = (1..=LONGEST_NAME).contains(&text.trim().chars().count()) && !text.contains(char::is_control);
    must(fits, "a name takes from 1 to 100 characters, on one line")
}

fn text(text: &str) -> Result<(), Fault> {
    must(text.chars().count() <= LONGEST_TEXT, "words for the table run to 2,000 characters")
}

fn rounds(rounds: u32) -> Result<(), Fault> {
    must((1..=MOST_ROUNDS).contains(&rounds), "`rounds` runs from 1 to 10,000,000")
}

fn within(key: &str, figure: Option<i32>, least: i32, most: i32) -> Result<(), Fault> {
    must(figure.is_none_or(|figure| (least..=most).contains(&figure)), &format!("`{key}` runs from {least} to {most}"))
}

impl Definition {
    pub fn check(&self) -> Result<(), Fault> {
        let mut parts = Vec::new();
        self.walk(&mut |part| parts.push(part));
        must(
            parts.len() <= MOST_PARTS,
            "an ability has at most 200 steps, triggers, modifiers, conditions and amounts",
        )?;
        self.check_heading()?;
        let needs_an_effect =
            |it: &Trigger| matches!(it.on, Window::Ended | Window::ThirdFailure) || it.costs.contains(&Cost::Effect);
        must(
            !self.triggers.iter().any(needs_an_effect),
            "`ended`, `third_failure` and the cost `effect` are for a trigger inside an `apply`",
        )?;
        must(!uses_itself(&self.then), "`use` plays the ability's own `then`, and so cannot stand in it")?;
        let later = self.again.iter().flat_map(|again| &again.then);
        must(!later.chain(&self.then).any(goes_again), "`again` is for a trigger inside an `apply`")?;
        must(self.zone.is_none() || self.again.is_some(), "a `zone` needs `again`, by which others come into it")?;
        let drains_inside = self.zone.as_ref().is_some_and(|zone| zone.inside.lowers.is_some());
        must(!drains_inside, "`lowers` is for an `apply`, and not for a zone's `inside`")?;
        check_selectors(&self.modifiers)?;
        parts.into_iter().try_for_each(|part| match part {
            Part::Step(step) => check_step(step),
            Part::Lasting(lasting) => check_lasting(lasting),
            Part::Trigger(trigger) => self.check_trigger(trigger),
            Part::Modifier(modifier) => self.check_modifier(modifier),
            Part::Predicate(predicate) => self.check_predicate(predicate),
            Part::Amount(amount) => self.check_picked_type(amount).and_then(|()| check_amount(amount)),
        })
    }

    fn check_heading(&self) -> Result<(), Fault> {
        name(&self.name)?;
        must(!self.id().is_empty(), "a name needs a letter or a digit")?;
        must(self.aliases.len() + self.options.len() <= 40, "an ability has at most 40 aliases and options")?;
        must(self.routines.iter().map(Vec::len).sum::<usize>() <= 1_000, "`routines` has at most 1,000 steps")?;
        let pool_name = self.pool.iter().flat_map(|pool| &pool.name);
        let names = self.aliases.iter().chain(&self.options).chain(&self.spends).chain(pool_name);
        must(self.grants.len() <= 40, "an ability `grants` at most 40 others")?;
        let names = names.chain(&self.class).chain(&self.grants).chain(&self.casts).chain(&self.range);
        names.chain(self.fact.iter().map(|fact| &fact.is)).try_for_each(|each| name(each))?;
        self.story.iter().chain(&self.by_hand).try_for_each(|words| text(words))?;
        self.rounds.map_or(Ok(()), rounds)?;
        self.rounds_by_slot.iter().filter(|(_, count)| *count > 0).try_for_each(|(_, count)| rounds(*count))?;
        let is_rising = self.rounds_by_slot.is_sorted_by(|(one, _), (next, _)| one < next);
        must(is_rising, "`rounds_by_slot` goes from the lowest slot up")?;
        within("level", Some(self.level().into()), 0, 9)?;
        match self.pool.as_ref().map(|pool| pool.refill) {
            Some(Refill::Recharge(face)) => within("recharge", Some(face.into()), 1, 6),
            _ => Ok(()),
        }
    }

    fn check_picked_type(&self, amount: &Amount) -> Result<(), Fault> {
        must(amount.by_option.len() <= self.options.len(), "`by_option` has more entries than there are `options`")?;
        let has_types = self.options.iter().any(|option| option.parse::<DamageType>().is_ok());
        must(has_types || !amount.picked_type, "`picked_type` needs damage types among the `options`")
    }

    fn check_trigger(&self, trigger: &Trigger) -> Result<(), Fault> {
        let does_something = trigger.then.len() + trigger.modifiers.len() + trigger.afterwards.len() > 0;
        must(does_something, "a trigger needs `then` or `modifiers`")?;
        let has_a_pool = self.pool.is_some() || self.spends.is_some();
        must(!trigger.certain || !trigger.optional, "a trigger cannot be both `certain` and `optional`")?;
        trigger.name.iter().try_for_each(|each| name(each))?;
        within("natural", trigger.natural.map(i32::from), 1, 20)?;
        must(has_a_pool || !trigger.costs.contains(&Cost::Use), "the cost `use` needs a `pool`, or `spends`")?;
        let is_certain_to_be_asked = !trigger.on.is_a_sequel() || trigger.costs.is_empty() && !trigger.optional;
        must(is_certain_to_be_asked, "what follows an effect's end, a third failure or a rest cannot be optional")?;
        must(trigger.each_foe || !trigger.friends_too, "`friends_too` needs `each_foe`")?;
        let knows_the_target = matches!(trigger.role, Role::Target | Role::AllyOfTarget) && !trigger.each_foe;
        let is_secret = |predicate| Part::Predicate(predicate).has(|part| is_secret(part, knows_the_target));
        let reads_a_secret = trigger.is_offered() && trigger.only_if.iter().any(is_secret);
        must(!reads_a_secret, "an offer that hangs on another's HP would give them away: put that `if` on its steps")
    }

    fn check_modifier(&self, modifier: &Modifier) -> Result<(), Fault> {
        must(!modifier.aura || self.fact.is_some(), "an aura needs a `fact`, which says who is in it")?;
        // Sight, size and immunity are worked out from such modifiers, and so would never come to an answer.
        let is_circular = Part::Modifier(modifier).has(asks_of_modifiers);
        must(
            !is_circular || modifier.selectors() != [Selector::Always],
            "only a modifier of a roll or of damage can ask who sees whom, who is immune, or of what size",
        )?;
        match &modifier.change {
            Change::CritOn(face) => within("crit_on", Some((*face).min(99) as i32), 2, 20),
            Change::Ac(amount) | Change::AcAtLeast(amount) | Change::Reduce(amount) => must(
                amount.all_dice().all(|dice| dice.constant().is_some()),
                "`ac`, `ac_at_least` and `reduce` take a number, and no dice",
            ),
            Change::Add(amount) | Change::Subtract(amount) => must(
                amount.all_dice().all(|dice| dice.written().dice_count() <= 4),
                "a roll gains at most 4 dice from one modifier",
            ),
            _ => Ok(()),
        }
    }

    fn check_predicate(&self, predicate: &Predicate) -> Result<(), Fault> {
        match predicate {
            Predicate::Fact => must(self.fact.is_some(), "`\"fact\"` needs the ability to have a `fact`"),
            Predicate::OfClass => must(self.class.is_some(), "`\"of_class\"` needs the ability to have a `class`"),
            Predicate::With(words) => words.iter().try_for_each(|each| name(each)),
            Predicate::Picked => {
                let can_match =
                    |option: &String| option.parse::<Ability>().is_ok() || option.parse::<DamageType>().is_ok();
                must(
                    self.options.iter().any(can_match),
                    "`\"picked\"` needs abilities or damage types among the `options`",
                )
            }
            Predicate::Option(option) if !self.options.iter().any(|known| same_name(known, option)) => {
                let near = nearest(option, self.options.iter().map(String::as_str));
                let mend = near.map(|near| format!("; did you mean {near:?}?")).unwrap_or_default();
                Err(Fault(format!(
                    "{:?} is not among its `options`{mend}",
                    option.chars().take(40).collect::<String>()
                )))
            }
            _ => Ok(()),
        }
    }
}

fn uses_itself(steps: &[Step]) -> bool {
    steps.iter().any(|step| step.does == Does::Do(Verb::Use) || step.branches().into_iter().any(uses_itself))
}

fn goes_again(step: &Step) -> bool {
    step.does == Does::Do(Verb::Again) || step.branches().into_iter().flatten().any(goes_again)
}

fn asks_of_modifiers(part: Part) -> bool {
    match part {
        Part::Predicate(Predicate::Sees(_) | Predicate::SeenBy(_)) => true,
        Part::Predicate(Predicate::Bearer(state) | Predicate::Source(state) | Predicate::Target(state)) => {
            matches!(state, State::ImmuneTo(_) | State::SizeAtMost(_))
        }
        _ => false,
    }
}

/// A side knows its own HP.
fn is_secret(part: Part, knows_the_target: bool) -> bool {
    match part {
        Part::Predicate(Predicate::Source(State::Wounded | State::Bloodied)) => true,
        _ if knows_the_target => false,
        Part::Predicate(Predicate::Target(State::Wounded | State::Bloodied)) => true,
        Part::Amount(amount) => {
            amount.stats().any(|stat| matches!(stat, Stat::TargetHp | Stat::TargetMaxHp | Stat::TargetToHalf))
        }
        _ => false,
    }
}

fn check_selectors(modifiers: &[Modifier]) -> Result<(), Fault> {
    must(
        modifiers.iter().all(|modifier| !modifier.selectors().is_empty()),
        r#"say which rolls a modifier is `on`, such as ["attack", "save"]"#,
    )
}

fn check_step(step: &Step) -> Result<(), Fault> {
    let is_an_edge = |modifier: &Modifier| match modifier.change {
        Change::Gives(Gives::Advantage | Gives::Disadvantage) => true,
        Change::Gives(Gives::Failure) => matches!(step.does, Does::Save(_)),
        _ => false,
    };
    must(
        step.modifiers().iter().all(is_an_edge),
        "a step's own `modifiers` give advantage, disadvantage or a failed save",
    )?;
    match &step.does {
        Does::Lift(names) => names.iter().try_for_each(|each| name(each)),
        Does::Strike(word) | Does::Spend(word) => name(word),
        Does::Regain(regain) => {
            must(regain.pool.is_some() != regain.slot.is_some(), "`regain` takes a `pool` or a `slot`")
        }
        Does::Exhaustion(levels) => within("exhaustion", Some((*levels).into()), -6, 6),
        Does::Attack(attack) => {
            within("bonus", attack.bonus, -1_000, 1_000)?;
            within("crit_on", attack.crit_on.map(|face| face.min(99) as i32), 2, 20)
        }
        Does::D20AtLeast(face) => within("d20_at_least", Some((*face).into()), 2, 20),
        Does::Count(change) => within("count", Some(*change), -1_000, 1_000),
        Does::ByHand(words) | Does::Story(words) => text(words),
        _ => Ok(()),
    }
}

fn check_lasting(lasting: &Lasting) -> Result<(), Fault> {
    lasting.name.iter().chain(lasting.form.iter().map(|form| &form.usually)).try_for_each(|each| name(each))?;
    check_selectors(&lasting.modifiers)?;
    must(lasting.repeats.is_some() || !lasting.takes_three_saves(), "`third_failure` needs a save that `repeats`")?;
    must(lasting.lowers.is_none() || lasting.count.is_none(), "what `lowers` a score has no other `count`")?;
    within("dc", lasting.escape.as_ref().and_then(|escape| escape.dc), 0, 1_000)?;
    if let Some(Until::Rounds(count)) = lasting.until { rounds(count) } else { Ok(()) }
}

fn check_amount(amount: &Amount) -> Result<(), Fault> {
    within("at_least", amount.at_least, -1_000, 1_000)?;
    must(amount.plus.len() + amount.all_dice().count() <= 40, "an amount has at most 40 terms")?;
    let is_rising = |tiers: &[(u8, _)]| tiers.is_sorted_by_key(|(from, _)| *from);
    must(
        is_rising(&amount.by_level) && is_rising(&amount.by_slot) && is_rising(&amount.by_count),
        "`by_level`, `by_slot` and `by_count` go from the lowest up",
    )?;
    amount.all_dice().try_for_each(|dice| {
        must(dice.written().dice_count() <= MOST_DICE, "the limit is 1,000 dice")?;
        DamageType::check_spelling(dice.written()).map_err(|slip| Fault(slip.to_string()))
    })
}
