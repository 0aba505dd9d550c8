//! What an ability leaves on a creature, in words.

use buckler_rules::d20::{Condition, Edition};

use super::{Voice, list};
use crate::language::{
    Amount, Escape, Escaper, Healing, Lasting, Modifier, Predicate, Quality, Role, Trigger, Until, Window,
};
use crate::packs;

/// Buckler's own conditions, which no one knows by name.
const UNFAMILIAR: [Condition; 5] =
    [Condition::Blessed, Condition::Baned, Condition::Outlined, Condition::Guided, Condition::Helped];

impl Lasting {
    /// What it does besides its conditions, such as `+2 AC, advantage on saves`.
    pub fn summary(&self) -> String {
        let voice = Voice::default();
        let triggers = self.triggers.iter().map(|trigger| format!("({})", trigger.words(voice)));
        let modifiers = self.modifiers.iter().map(|modifier| modifier.words(voice));
        self.figures().chain(modifiers).chain(triggers).collect::<Vec<_>>().join(", ")
    }

    /// What its bearer has, besides conditions, modifiers and triggers.
    fn figures(&self) -> impl Iterator<Item = String> {
        let form = self.form.as_ref().map(|form| {
            if form.keeps_mind {
                let kept = if form.keeps_features { "features" } else { "Legendary Resistance" };
                return format!("another creature's figures, but its own HP, mind and {kept}");
            }
            let hp = if form.temp_hp { "that form's HP as temporary HP" } else { "that form's HP" };
            format!("the figures of the form that is picked and {hp}, until those run out")
        });
        let count = self.count.as_ref().filter(|count| **count != Amount::number(0));
        let figures = [
            count.map(|count| format!("a count {} {count}", if count.dice.is_some() { "of" } else { "equal to" })),
            self.raises_max_hp.as_ref().map(|amount| format!("HP and maximum HP raised by {amount}")),
            self.lowers_max_hp.as_ref().map(|amount| format!("maximum HP lowered by {amount}")),
            self.lowers.as_ref().map(|it| format!("{} lowered by {} (at 0 it dies)", it.score.title(), it.by)),
            form,
        ];
        figures.into_iter().flatten()
    }

    /// Says that `who` bears it, and then what its triggers do.
    pub(super) fn sentences(&self, who: &str, outer: Voice) -> Vec<String> {
        let (state, ends) = (self.state(outer), self.ends(outer));
        if state.is_empty() && ends.is_empty() && !self.meanwhile(outer).is_empty() {
            return self.deferred("while it lasts", who, outer);
        }
        let opening = format!("{who} {}", self.phrase(Voice { defers_triggers: true, ..outer }));
        std::iter::once(opening).chain(self.deferred("meanwhile", "it", outer)).collect()
    }

    /// A sentence for each of the triggers that its phrase has left out.
    pub(super) fn deferred(&self, lead: &str, who: &str, outer: Voice) -> Vec<String> {
        let triggers = self.other_triggers().enumerate().map(|(place, trigger)| match trigger.on {
            Window::Ended | Window::ThirdFailure => trigger.words(within(outer)),
            _ if place > 0 => trigger.words(within(outer)),
            _ => format!("{lead}, {}", trigger.words(Voice { bearer: who, ..within(outer) })),
        });
        triggers.chain(self.fate_of_temp_hp()).collect()
    }

    pub(super) fn phrase(&self, outer: Voice) -> String {
        let (state, ends) = (self.state(outer), self.ends(outer));
        let state = if state.is_empty() { "is under its effect" } else { &state };
        let pause = if !ends.is_empty() && is_involved(state) { "," } else { "" };
        let meanwhile = if outer.defers_triggers { Vec::new() } else { self.meanwhile(outer) };
        let meanwhile: String = meanwhile.iter().map(|words| format!(" [{words}]")).collect();
        format!("{}{meanwhile}", format!("{state}{pause} {ends}").trim_end())
    }

    fn meanwhile(&self, outer: Voice) -> Vec<String> {
        self.other_triggers().map(|it| it.words(within(outer))).chain(self.fate_of_temp_hp()).collect()
    }

    fn fate_of_temp_hp(&self) -> Option<String> {
        self.ends_temp_hp.then(|| "any temporary HP from it end with it".into())
    }

    /// Those that read as neither a state nor an end.
    fn other_triggers(&self) -> impl Iterator<Item = &Trigger> {
        self.triggers.iter().filter(|it| !it.only_ends() && it.bar(Voice::default()).is_none())
    }

    /// Such as `is prone and has +2 AC`.
    fn state(&self, outer: Voice) -> String {
        let voice = within(outer);
        let conditions = list(self.conditions.iter().map(explained), "and");
        let conditions = (!conditions.is_empty()).then(|| format!("is {conditions}"));
        let own = self.modifiers.iter().filter(|modifier| modifier.plight(voice).is_none());
        let mut gifts: Vec<_> = self.figures().chain(own.map(|modifier| modifier.words(voice))).collect();
        gifts.dedup();
        let gifts = (!gifts.is_empty()).then(|| format!("has {}", series(gifts, "and")));
        let plights = self.modifiers.iter().filter_map(|modifier| modifier.plight(voice));
        let bars = self.triggers.iter().filter_map(|trigger| trigger.bar(voice));
        let state = series(conditions.into_iter().chain(gifts).chain(plights).chain(bars).collect(), "and");
        match &self.name {
            Some(name) if state.is_empty() => format!("is marked “{name}”"),
            Some(name) => format!("{state} (“{name}”)"),
            None => state,
        }
    }

    fn ends(&self, outer: Voice) -> String {
        let ends = [
            self.lasts.as_ref().map(|rounds| format!("for {}", rounds.of("rounds"))),
            self.until
                .filter(|until| *until != Until::Removed)
                .map(|until| until.to_string().replace("the attacker", outer.caster)),
            self.repeats.map(|ability| {
                let turns = if self.takes_three_saves() { "three" } else { "one" };
                format!("until it makes the {} save at the end of {turns} of its turns", ability.title())
            }),
            self.escape.as_ref().map(|escape| escape.words(outer)),
            self.ends_on_damage.then(|| Until::Damaged.to_string()),
            self.ends_on_healing
                .map(|it| format!("until {} heals it", if it == Healing::Spell { "a spell" } else { "magic" })),
            self.while_user_lives.then(|| format!("until {} dies", outer.caster)),
            self.while_user_acts.then(|| format!("until {} is incapacitated", outer.caster)),
            self.while_conscious.then(|| "while it is conscious".into()),
        ];
        series(ends.into_iter().flatten().chain(self.endings(within(outer))).collect(), "or")
    }

    /// The triggers that only end it. A pair that covers both ways of one thing is said as that thing.
    fn endings(&self, voice: Voice) -> impl Iterator<Item = String> {
        let all = self.triggers.iter().filter(|it| it.only_ends());
        let find = {
            let all = all.clone();
            move |on, role| all.clone().find(|it| (it.on, it.role) == (on, role)).map(|it| &it.only_if)
        };
        let hit = find(Window::AfterHit, Role::Source);
        let attacks = hit.is_some() && hit == find(Window::AfterMiss, Role::Source);
        all.filter_map(move |trigger| {
            let mut trigger = trigger.clone();
            if attacks {
                let no_attack = [!Predicate::Attack, !Predicate::That(Quality::Attacks)];
                trigger.only_if.retain(|it| !no_attack.contains(it));
            }
            let anyone =
                [Role::AllyOfTarget, Role::FoeOfTarget].into_iter().all(|role| find(trigger.on, role).is_some());
            let words = trigger.ending(voice);
            match (trigger.on, trigger.role) {
                (Window::AfterMiss, Role::Source) if attacks => None,
                (Window::AfterHit, Role::Source) if attacks => Some(words.replacen("hits", "has attacked", 1)),
                (_, Role::FoeOfTarget) if anyone => None,
                (_, Role::AllyOfTarget) if anyone => Some(words.replacen("it or a friend", "anyone", 1)),
                _ => Some(words),
            }
        })
    }
}

/// The voice for an effect's own rules, in which its bearer is `it`.
fn within(outer: Voice) -> Voice {
    let Voice { caster, fact, said, name, is_a_spell, .. } = outer;
    Voice { caster, fact, said, name, is_a_spell, ..Voice::default() }
}

impl Escape {
    fn words(&self, voice: Voice) -> String {
        let skills = || list(self.skills().iter().map(|skill| skill.name()), "or");
        let roll = self.save.map_or_else(skills, |ability| format!("a {} save", ability.title()));
        let usual = if voice.is_a_spell { " against the spell save DC" } else { "" };
        let dc = self.dc.map_or(usual.into(), |dc| format!(" against DC {dc}"));
        let how = if self.dc == Some(0) { String::new() } else { format!(", with {roll}{dc}") };
        let who = match self.by {
            Escaper::Bearer => "it escapes",
            Escaper::Others => "someone else frees it",
            Escaper::Anyone => "it or anyone else frees it",
        };
        format!("until {who}, as an action{how}")
    }
}

fn explained(condition: Condition) -> String {
    match packs::get(Edition::E2014, condition.name()).filter(|_| UNFAMILIAR.contains(&condition)) {
        Some(rules) => format!("{condition} ({})", list(rules.modifiers.iter().map(Modifier::summary), "and")),
        None => condition.to_string(),
    }
}

fn is_involved(words: &str) -> bool {
    [" if ", " and ", ", "].iter().any(|joint| words.contains(joint))
}

/// A list whose last item is set off by a comma, if it could run into the one before.
fn series(items: Vec<String>, joint: &str) -> String {
    match items.split_last() {
        Some((last, rest)) if rest.last().is_some_and(|it| is_involved(it) || last.contains(" if ")) => {
            format!("{}, {joint} {last}", rest.join(", "))
        }
        _ => list(items, joint),
    }
}
