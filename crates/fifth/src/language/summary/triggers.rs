//! Triggers in words.

use super::{Voice, list, provisos::Provisos};
use crate::language::{Cost, Does, Predicate, Role, State, Trigger, Verb, Window};

impl Trigger {
    /// What it does, without when or for what.
    pub fn result(&self) -> String {
        self.result_in(self.voice(Voice::default()))
    }

    fn result_in(&self, voice: Voice) -> String {
        let steps = (!self.then.is_empty()).then(|| super::steps::run(&self.then, voice));
        let later = (!self.afterwards.is_empty())
            .then(|| format!("after the hit, {}", super::steps::run(&self.afterwards, voice)));
        self.modifiers
            .iter()
            .map(|modifier| modifier.words_within(voice))
            .chain(steps)
            .chain(later)
            .collect::<Vec<_>>()
            .join("; ")
    }

    fn voice<'a>(&self, outer: Voice<'a>) -> Voice<'a> {
        let other = if self.on == Window::Casting { "that caster" } else { "the attacker" };
        let (target, source) = match self.role {
            _ if self.friends_too => ("that creature", other),
            _ if self.each_foe => ("the foe", other),
            Role::Target => ("it", other),
            Role::Source => ("the target", "it"),
            _ => ("the target", other),
        };
        Voice { bearer: "it", target, source, window: Some(self.on), ..outer }
    }

    pub fn summary(&self) -> String {
        self.words(Voice::default())
    }

    fn only_does(&self, verb: Verb) -> bool {
        let is_all = matches!(&self.then[..], [step] if step.does == Does::Do(verb) && step.only_if.is_empty());
        is_all && self.modifiers.is_empty() && !self.is_offered() && !self.each_foe
    }

    /// Whether all that it does is end its effect.
    pub(super) fn only_ends(&self) -> bool {
        self.only_does(Verb::End) && !matches!(self.on, Window::BeforeRoll | Window::Rolled)
    }

    /// Such as `until a foe damages it`.
    pub(super) fn ending(&self, outer: Voice) -> String {
        let (_, moment, rest) = self.moment(outer);
        format!("until {moment}{rest}")
    }

    /// Such as `cannot attack`, if all that it does is stop its bearer from aiming, or from being aimed at.
    pub(super) fn bar(&self, outer: Voice) -> Option<String> {
        let mut provisos = Provisos::new(&self.only_if);
        let bar = match self.role {
            _ if self.on != Window::Targeted || !self.only_does(Verb::Cancel) => return None,
            Role::Target if provisos.take(&Predicate::Another) => "cannot be reached by anyone else",
            Role::Target => "cannot be reached",
            Role::Source if provisos.take(&Predicate::Target(State::Imposer)) => "cannot target whoever imposed this",
            Role::Source if provisos.take(&Predicate::Another) => "cannot affect anyone else",
            Role::Source if provisos.take(&Predicate::Attack) => "cannot attack",
            _ => return None,
        };
        Some(format!("{bar}{}{}", provisos.cause(" with "), provisos.rest(self.voice(outer))))
    }

    /// Who suffers what sets it off, and who does that.
    fn parties<'a>(&self, provisos: &mut Provisos, outer: Voice<'a>) -> (&'a str, &'a str) {
        let bearer = outer.bearer;
        let someone =
            if self.role != Role::Source && provisos.take(&Predicate::ByCaster) { outer.caster } else { "someone" };
        match self.role {
            Role::Target if self.each_foe => (bearer, someone),
            Role::Target if provisos.take(&Predicate::ByFoe) => (bearer, "a foe"),
            Role::Target if provisos.take(&Predicate::Another) => (bearer, "someone else"),
            Role::Target | Role::Roller => (bearer, someone),
            Role::Source if provisos.take(&Predicate::Another) => ("someone else", bearer),
            Role::Source if provisos.take(&!Predicate::Target(State::Friend)) => ("a foe", bearer),
            Role::Source => ("someone", bearer),
            Role::AllyOfTarget => ("it or a friend", someone),
            Role::FoeOfTarget if provisos.take(&Predicate::Target(State::Caster)) => (outer.caster, someone),
            Role::FoeOfTarget => ("a foe", someone),
            Role::FoeOfSource => ("someone", "a foe"),
            Role::Other => ("anyone else", someone),
        }
    }

    /// The word that it opens with, what sets it off, and any `if`.
    fn moment(&self, outer: Voice) -> (&'static str, String, String) {
        let mut provisos = Provisos::new(&self.only_if);
        let (target, source) = self.parties(&mut provisos, outer);
        let is_a_d20 = matches!(self.on, Window::BeforeRoll | Window::Rolled);
        let sort = if is_a_d20 { provisos.sort_of_roll() } else { String::new() };
        let roll = match self.role {
            Role::Roller if target == "it" => format!("its d20{sort}"),
            Role::Roller => format!("{target}'s d20{sort}"),
            _ => format!("a d20{sort} that concerns {target}"),
        };
        let is_a_fall = self.on == Window::Damaged && provisos.take(&Predicate::Bearer(State::Down));
        let mut attack = |verb: &str| match provisos.sort_of_attack() {
            sort if !sort.is_empty() => format!("{source} {verb} {target} with a {sort}attack"),
            _ if provisos.take(&Predicate::Picked) => format!("{source} {verb} {target} with the picked type"),
            _ => format!("{source} {verb} {target}{}", provisos.cause(" with ")),
        };
        let (opening, what) = match self.on {
            Window::Hit | Window::DamageRoll => ("when", attack("hits")),
            Window::Missed => ("when", attack("misses")),
            Window::BeforeDamage => ("before", attack("damages")),
            Window::Damaged if is_a_fall => ("when", format!("{target} drops to 0 HP")),
            Window::Damaged => ("when", attack("damages")),
            Window::AfterHit => ("after", attack("hits")),
            Window::AfterMiss => ("after", attack("misses")),
            Window::Casting => ("when", format!("{source} casts a spell")),
            Window::Targeted if provisos.take(&Predicate::Attack) => ("when", format!("{source} attacks {target}")),
            Window::Targeted => ("when", format!("{source} targets {target}{}", provisos.cause(" with "))),
            Window::BeforeRoll => ("before", roll),
            Window::Rolled => match self.natural {
                Some(face) => ("when", format!("{roll} shows {face}")),
                None => ("after", format!("{roll}, before the verdict")),
            },
            Window::Saved => ("when", format!("{target} succeeds on a save{}", provisos.cause(" against "))),
            Window::FailedSave => ("when", format!("{target} fails a save{}", provisos.cause(" against "))),
            Window::Dropping => ("when", format!("{target} would drop to 0 HP{}", provisos.cause(" from "))),
            Window::Died => ("when", format!("{target} dies")),
            Window::TurnStart => ("as", format!("{target} starts a turn")),
            Window::TurnEnd => ("as", format!("{target} ends a turn")),
            Window::ThirdFailure => ("when", "it has failed that save three times".into()),
            Window::LongRest => ("as", format!("{target} finishes a long rest")),
            Window::Ended => ("when", "that effect ends".into()),
        };
        (opening, what, provisos.rest(self.voice(outer)))
    }

    pub(super) fn words(&self, outer: Voice) -> String {
        if let Some(bar) = self.bar(outer) {
            return format!("{} {bar}", outer.bearer);
        }
        let (opening, moment, rest) = self.moment(outer);
        if self.on == Window::Ended && self.only_if.is_empty() && self.only_does(Verb::Dismiss) {
            return format!(
                "{opening} {moment}, so does {}",
                if outer.is_a_spell { "the spell" } else { "all the rest" }
            );
        }
        let costs = self.costs.iter().filter_map(|cost| match cost {
            Cost::Reaction => Some("its reaction"),
            Cost::BonusAction => Some("its bonus action"),
            Cost::Slot => Some("a slot"),
            Cost::Use if self.free_on_failure => Some("one use, unless the roll still fails"),
            Cost::Use => Some("one use"),
            Cost::Turn | Cost::Effect => None,
        });
        let limits = [(Cost::Turn, ", once a turn"), (Cost::Effect, ", if it chooses to use this up")];
        let limits: String =
            limits.iter().filter(|(cost, _)| self.costs.contains(cost)).map(|(_, words)| *words).collect();
        let costs = list(costs, "and");
        let each = if self.friends_too { "other creature" } else { "foe" };
        let price = match (costs.is_empty(), self.optional) {
            (false, _) => format!(", for {costs}"),
            (true, true) if self.each_foe => format!(", for each {each} in its reach"),
            (true, false) if self.each_foe => format!(", for each {each}"),
            (true, true) => ", if it likes".into(),
            (true, false) => String::new(),
        };
        let name = self.name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        let pause = if rest.is_empty() { "" } else { "," };
        format!("{opening} {moment}{pause}{rest}{price}{limits}{name}: {}", self.result_in(self.voice(outer)))
    }
}
