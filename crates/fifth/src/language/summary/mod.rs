//! An ability in words, made from its data.

mod effects;
mod provisos;
mod rules;
mod steps;
mod terms;
#[cfg(test)]
mod tests;
mod triggers;

use std::fmt::Display;

use buckler_rules::{Named, Set};

use super::{
    Amount, Definition, Does, Played, Predicate, Refill, Shape, Step, Strike, Takes, Until, Verb, Whom, Window,
};

/// What everyone is called in the words at hand.
#[derive(Clone, Copy)]
struct Voice<'a> {
    bearer: &'a str,
    target: &'a str,
    source: &'a str,
    caster: &'a str,
    /// The words of the ability's `fact`.
    fact: &'a str,
    /// Steps that have been spelt out already.
    said: &'a [&'a Step],
    /// The ability's name.
    name: &'a str,
    is_a_spell: bool,
    /// That of the trigger that is being put into words.
    window: Option<Window>,
    /// An effect's triggers get sentences of their own, and so are left out of its phrase.
    defers_triggers: bool,
}

impl Default for Voice<'_> {
    /// For a part that is put into words by itself.
    fn default() -> Self {
        Self {
            bearer: "it",
            target: "the target",
            source: "the attacker",
            caster: "the user",
            fact: "as the table says",
            said: &[],
            name: "",
            is_a_spell: false,
            window: None,
            defers_triggers: false,
        }
    }
}

impl<'a> Voice<'a> {
    fn name(self, whom: Whom) -> &'a str {
        match whom {
            Whom::Target => self.target,
            Whom::First => "the first target",
            Whom::Source => self.source,
            Whom::Bearer => self.bearer,
            Whom::Caster => self.caster,
        }
    }

    /// What is happening.
    fn event(self) -> &'static str {
        match self.window {
            Some(Window::Casting) => "that spell",
            Some(Window::Targeted) => "that attack or spell",
            _ => "that",
        }
    }

    fn all_of(self, predicates: &[Predicate]) -> String {
        clauses(predicates.iter().map(|predicate| predicate.words(self, true)), "and")
    }

    fn provided(self, predicates: &[Predicate]) -> String {
        if predicates.is_empty() { String::new() } else { format!(" if {}", self.all_of(predicates)) }
    }
}

impl Definition {
    pub fn summary(&self) -> String {
        let user = if self.spell.is_some() { "the caster" } else { "the user" };
        let fact = self.fact.as_ref().map_or("", |fact| &fact.is);
        let is_many = self.area.is_some()
            || self.zone.is_some()
            || self.targets.as_ref().is_some_and(|most| *most != Amount::number(1));
        let target = if is_many { "each target" } else { "the target" };
        let holding =
            Voice { caster: user, fact, name: &self.name, is_a_spell: self.spell.is_some(), ..Voice::default() };
        let using = Voice { bearer: user, source: user, target, ..holding };
        let affects = (!self.affects.is_empty())
            .then(|| format!("a target is affected only{}", Voice { target: "it", ..using }.provided(&self.affects)));
        let waiting = if self.spell.is_some() { Voice { bearer: user, ..holding } } else { holding };
        let mut triggers: Vec<_> = self.triggers.iter().map(|trigger| trigger.words(waiting)).collect();
        // A spell's triggers are when it is cast.
        let occasions = if self.spell.is_some() { std::mem::take(&mut triggers) } else { Vec::new() };
        let sentences = std::iter::once(self.heading())
            .chain(occasions)
            .chain(affects)
            .chain(self.zone_words(using))
            .chain(self.step_words(using))
            .chain(self.casts.as_ref().map(|spell| format!("casts {spell} with no slot")))
            .chain((!self.grants.is_empty()).then(|| format!("it brings {}", list(&self.grants, "and"))))
            .chain(self.routine_words())
            .chain(self.again_words(using))
            .chain(self.modifiers.iter().map(|modifier| modifier.words(holding)))
            .chain(triggers)
            .chain(self.undispellable.then(|| "it cannot be dispelled".into()))
            .chain(self.story.clone())
            .chain(self.by_hand.clone().filter(|_| self.played() == Played::None))
            .chain(self.second_hand.then(|| "from second-hand accounts".into()));
        let sentences: Vec<_> = sentences.filter(|words| !words.is_empty()).map(|words| sentence(&words)).collect();
        self.with_types_said_once(sentences.join(" "))
    }

    fn step_words(&self, using: Voice) -> Vec<String> {
        let (earlier, steps) = match self.then.split_first() {
            Some((first, rest)) if first.does == Does::Do(Verb::Dismiss) => {
                (Some("any earlier use of it ends".into()), rest)
            }
            _ => (None, &self.then[..]),
        };
        let is_offered = self.spell.is_some() && !self.triggers.is_empty();
        let goes_without_saying = |step: &&Step| match &step.does {
            Does::Apply(mark) => self.story.is_some() && step.only_if.is_empty() && **mark == Default::default(),
            // It stands in for what the spell adds to a hit.
            _ => is_offered && step.only_if == [!Predicate::Attack],
        };
        let steps = steps.iter().filter(|step| !goes_without_saying(step));
        let mut sentences: Vec<_> = earlier.into_iter().chain(steps.flat_map(|step| step.sentences(using))).collect();
        let is_use = |step: &Step| step.does == Does::Do(Verb::Use);
        let stands_apart =
            is_offered && !self.triggers.iter().any(|it| it.then.iter().chain(&it.afterwards).any(is_use));
        let lead = match self.rays {
            Some(_) => format!("for each {}, at any target", self.ray()),
            None if stands_apart => "if it is cast by itself".into(),
            None => return sentences,
        };
        sentences.iter_mut().take(1).for_each(|first| *first = format!("{lead}: {first}"));
        sentences
    }

    fn ray(&self) -> &'static str {
        if self.attack().is_some() { "ray" } else { "dart" }
    }

    /// Has `such a creature` for a long list of types, from its second time on.
    fn with_types_said_once(&self, mut words: String) -> String {
        self.walk(&mut |part| {
            if let super::Part::Predicate(Predicate::Source(super::State::Type(types))) = part
                && let long = terms::one_of(types)
                && let Some((before, after)) = words.split_once(&long).filter(|_| types.len() > 2)
            {
                words = format!("{before}{long}{}", after.replace(&long, "such a creature"));
            }
        });
        words
    }

    fn routine_words(&self) -> Option<String> {
        let counted =
            |run: &[String]| if run.len() > 1 { format!("{} × {}", run.len(), run[0]) } else { run[0].clone() };
        let routines = self.routines.iter().map(|routine| list(routine.chunk_by(PartialEq::eq).map(counted), "and"));
        routines.reduce(|all, routine| format!("{all}; or {routine}"))
    }

    fn zone_words(&self, using: Voice) -> Vec<String> {
        let Some(zone) = &self.zone else { return Vec::new() };
        let moments = zone.strikes.iter().map(|strike| match strike {
            Strike::Appearing => "is there as it appears",
            Strike::Entering => "comes into it",
            Strike::FirstEntering => "comes into it for the first time on a turn",
            Strike::TurnStart => "starts a turn in it",
            Strike::TurnEnd => "ends a turn in it",
        });
        let bears = if zone.inside.is_only_a_mark() && zone.inside.escape.is_none() {
            Vec::new()
        } else {
            zone.inside.sentences("whoever is in it", using)
        };
        let strikes = (!zone.strikes.is_empty()).then(|| format!("it strikes whoever {}", list(moments, "or")));
        let moves = zone.moves.then(|| format!("on {}'s turn it moves onto them, which does not count", using.caster));
        bears.into_iter().chain(strikes).chain(moves).collect()
    }

    fn again_words(&self, using: Voice) -> Vec<String> {
        let (Some(again), mut said) = (&self.again, Vec::new()) else { return Vec::new() };
        for step in &self.then {
            super::Part::Step(step).walk(&mut |part| {
                if let super::Part::Step(step) = part {
                    said.push(step);
                }
            });
        }
        let using = Voice { said: &said, ..using };
        let mut sentences = match &again.then[..] {
            [] => Vec::new(),
            [only] => only.sentences(using),
            several => vec![steps::run(several, using)],
        };
        let lead = if self.zone.is_some() && again.takes == Takes::Nothing {
            let later = if sentences.is_empty() { "" } else { ". After it has appeared" };
            format!("use it again on whoever comes in, and end it on whoever leaves{later}")
        } else {
            format!("while it lasts, it can be used again {}", taking(again.takes))
        };
        match sentences.first_mut() {
            Some(first) => *first = format!("{lead}: {first}"),
            None => sentences.push(lead),
        }
        sentences
    }

    fn duration(&self) -> Option<String> {
        let longer = self.rounds_by_slot.iter().map(|&(slot, rounds)| match rounds {
            0 => format!("with no end from slot {slot}"),
            _ => format!("{} from slot {slot}", Until::Rounds(rounds)),
        });
        let longer = longer.collect::<Vec<_>>().join(", ").replace("for ", "");
        let usual = Until::Rounds(self.rounds?);
        Some(if longer.is_empty() { usual.to_string() } else { format!("{usual} ({longer})") })
    }

    fn heading(&self) -> String {
        let level = self
            .spell
            .map(|spell| if spell.level == 0 { "cantrip".into() } else { format!("level {} spell", spell.level) });
        let takes = match self.takes {
            _ if self.legendary > 0 => {
                Some(format!("{} legendary action{}", self.legendary, if self.legendary == 1 { "" } else { "s" }))
            }
            Takes::BonusAction => Some("bonus action".into()),
            Takes::Reaction => Some("reaction".into()),
            _ => None,
        };
        let pool = self.pool.as_ref().map(|pool| match pool.refill {
            Refill::Recharge(6) => "recharge 6".into(),
            Refill::Recharge(face) => format!("recharge {face}–6"),
            Refill::EachTurn => format!("{} a round", pool.size),
            Refill::ShortRest => format!("{} between rests", pool.size),
            Refill::OneEachShortRest => format!("{} a day and one more after each short rest", pool.size),
            Refill::LongRest => format!("{} a day", pool.size),
        });
        let parts = [
            level,
            takes,
            pool,
            self.spends.as_ref().map(|pool| format!("spends {pool}")),
            (self.points > 1).then(|| format!("{} at a time", self.points)),
            self.takes_a_slot.then(|| "spends a slot".into()),
            self.range.as_ref().map(|range| format!("range {range}")),
            self.area.map(|area| match area.shape {
                Shape::Sphere | Shape::Cylinder => area.to_string().replace("-foot", "-foot-radius"),
                _ => area.to_string(),
            }),
            self.targets
                .as_ref()
                .filter(|most| **most != Amount::number(1))
                .map(|most| format!("up to {}", most.of("targets")).replace("up to 1 targets", "1 target")),
            self.rays.as_ref().map(|rays| rays.of(&format!("{}s", self.ray())).replace("1 rays", "1 ray")),
            self.concentration.then(|| {
                self.concentration_up_to
                    .map_or("concentration".into(), |slot| format!("concentration up to slot {slot}"))
            }),
            self.duration(),
            (!self.options.is_empty()).then(|| format!("pick {}", list(&self.options, "or"))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

fn sentence(words: &str) -> String {
    let mut letters = words.trim().chars();
    let opened: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    if opened.ends_with(['.', '!', '?']) { opened } else { opened + "." }
}

fn list(items: impl IntoIterator<Item = impl Display>, joint: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {joint} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// A list in which a subject is not said again, as in `the attack is melee and with a weapon`.
fn clauses(all: impl Iterator<Item = String>, joint: &str) -> String {
    let mut subject = String::new();
    let shortened = all.map(|clause| match clause.split_once(" is ") {
        Some((same, rest)) if same == subject => rest.to_owned(),
        opening => {
            let is_simple = !clause.contains(" or ") && !clause.contains('(');
            subject = opening.filter(|_| is_simple).map_or("", |(new, _)| new).to_owned();
            clause
        }
    });
    list(shortened, joint)
}

fn names<T: Named>(set: Set<T>, joint: &str) -> String {
    list(set.iter().map(T::name), joint)
}

fn taking(takes: Takes) -> &'static str {
    match takes {
        Takes::Action => "as an action",
        Takes::BonusAction => "as a bonus action",
        Takes::Reaction => "as a reaction",
        Takes::Nothing => "with no action",
    }
}
