//! Modifiers and triggers in words.

use super::{Voice, list, names};
use crate::language::{Amount, Change, Cost, Gives, Modifier, Predicate, Role, Selector, State, Trigger, Window};

impl Modifier {
    pub fn summary(&self) -> String {
        self.words(Voice::default())
    }

    pub(super) fn words(&self, voice: Voice) -> String {
        let is_the_source = self.selectors().iter().all(|on| matches!(on, Selector::Attack | Selector::ForcedSave));
        let (source, target) = if is_the_source { ("it", "the target") } else { ("the attacker", "it") };
        self.words_within(Voice { source, target, ..voice })
    }

    pub(super) fn words_within(&self, voice: Voice) -> String {
        let rolls = self.on.iter().map(|selector| match selector {
            Selector::Attack => "attacks",
            Selector::Attacked => "attacks against it",
            Selector::Save => "saves",
            Selector::ForcedSave => "saves against it",
            Selector::Check | Selector::Harm | Selector::Always => "checks",
        });
        let on = match self.on[..] {
            [] => String::new(),
            [Selector::Attacked] => " for whoever attacks it".into(),
            _ => format!(" on {}", list(rolls, "and")),
        };
        let signed = |amount: &Amount| format!("+{amount}").replace("+-", "−");
        let change = match &self.change {
            Change::Gives(gives) => match gives {
                Gives::Advantage => "advantage",
                Gives::Disadvantage => "disadvantage",
                Gives::AlwaysCritical => "every hit critical",
                Gives::NeverCritical => "no critical hits",
                Gives::Failure => "a failed save with no roll",
                Gives::Evasion => "half damage on a failed save for half, and none on a success",
                Gives::ResistanceToAll => "resistance to all damage",
                Gives::ImmunityToAll => "no damage",
                Gives::NoActions => "no actions",
                Gives::NoReactions => "no reactions",
                Gives::NoSpells => "no casting of spells",
                Gives::HalvedMaxHp => "half its maximum HP",
                Gives::DamagingHits => "hits for at least 1 damage",
                Gives::NoTempHp => "no temporary HP",
                Gives::NoHealing => "no healing",
                Gives::MostHealing => "the most that any healing could give",
                Gives::NoDrain => "no loss of maximum HP",
                Gives::NoInstantDeath => "a ward against being killed outright",
                Gives::SeesInvisible => "sight of the invisible",
                Gives::Revealed => "no good of being invisible",
                Gives::OneAttack => "only one attack on its turn",
                Gives::MagicalHits => "hits that count as magical",
                Gives::HalvedHits => "hits for half damage",
            }
            .into(),
            Change::Add(amount) => signed(amount),
            Change::Subtract(amount) => format!("−{amount}"),
            Change::Ac(amount) => format!("{} AC", signed(amount)),
            Change::AcAtLeast(amount) => format!("an AC of at least {amount}"),
            Change::CritOn(face) => format!("critical hits on {face} or more"),
            Change::Damage(amount) => {
                let hit = if on.is_empty() { " on a hit" } else { "" };
                format!("+{}{hit}", amount.of("damage")).replace("+-", "−").replace("+damage", "more damage")
            }
            Change::Resist(types) => format!("resistance to {}", list(types, "and")),
            Change::Immune(types) => format!("immunity to {}", list(types, "and")),
            Change::Vulnerable(types) => format!("vulnerability to {}", list(types, "and")),
            Change::DamageInstead(amount) => format!("{} on a hit instead", amount.of("damage")),
            Change::Absorb(types) => format!("{} damage heals it", names(*types, "or")),
            Change::Reduce(amount) => format!("{amount} less damage taken"),
            Change::Includes(conditions) => format!("counts as {}", names(*conditions, "and")),
            Change::CannotBe(conditions) => format!("immunity to being {}", names(*conditions, "or")),
            Change::ExtraAttacks(count) => {
                format!("{count} more attack{} on its turn", if *count == 1 { "" } else { "s" })
            }
        };
        let once = if self.once { ", once" } else { "" };
        let aura = if self.aura {
            format!(", for it and friends who are {}, while it is conscious", voice.fact)
        } else {
            String::new()
        };
        format!("{change}{on}{}{once}{aura}", voice.provided(&self.only_if))
    }
}

impl Trigger {
    /// What it does, without when or for what.
    pub fn result(&self) -> String {
        self.result_in(self.voice(Voice::default()))
    }

    fn result_in(&self, voice: Voice) -> String {
        let steps = (!self.then.is_empty()).then(|| super::steps::run(&self.then, voice));
        self.modifiers.iter().map(|modifier| modifier.words_within(voice)).chain(steps).collect::<Vec<_>>().join("; ")
    }

    fn voice<'a>(&self, outer: Voice<'a>) -> Voice<'a> {
        let other = if self.on == Window::Casting { "that caster" } else { "the attacker" };
        let (target, source) = match self.role {
            _ if self.each_foe => ("the foe", other),
            Role::Target => ("it", other),
            Role::Source => ("the target", "it"),
            _ => ("the target", other),
        };
        Voice { bearer: "it", target, source, ..outer }
    }

    pub fn summary(&self) -> String {
        self.words(Voice::default())
    }

    pub(super) fn words(&self, outer: Voice) -> String {
        let voice = self.voice(outer);
        let is_the_users = self.role == Role::FoeOfTarget && self.only_if == [Predicate::Target(State::Caster)];
        let (target, source) = match self.role {
            Role::Target | Role::Roller => ("it", "someone"),
            Role::Source => ("someone", "it"),
            Role::AllyOfTarget => ("it or a friend", "someone"),
            Role::FoeOfTarget if is_the_users => (outer.caster, "someone"),
            Role::FoeOfTarget => ("a foe", "someone"),
            Role::FoeOfSource => ("someone", "a foe"),
        };
        let roll = if self.role == Role::Roller { "its d20".into() } else { format!("a d20 that concerns {target}") };
        let moment = match self.on {
            Window::Casting => format!("when {source} casts a spell"),
            Window::Targeted => format!("when {source} targets {target}"),
            Window::BeforeRoll => format!("before {roll}"),
            Window::Rolled => format!("after {roll}, before the verdict"),
            Window::Hit | Window::DamageRoll => format!("when {source} hits {target}"),
            Window::Missed => format!("when {source} misses {target}"),
            Window::Saved => format!("when {target} succeeds on a save"),
            Window::FailedSave => format!("when {target} fails a save"),
            Window::BeforeDamage => format!("before {source} damages {target}"),
            Window::Damaged => format!("when {source} damages {target}"),
            Window::Dropping => format!("when {target} would drop to 0 HP"),
            Window::Died => format!("when {target} dies"),
            Window::AfterHit => format!("after {source} hits {target}"),
            Window::AfterMiss => format!("after {source} misses {target}"),
            Window::TurnStart => format!("as {target} starts a turn"),
            Window::TurnEnd => format!("as {target} ends a turn"),
            Window::Ended => "when this ends".into(),
        };
        let costs = self.costs.iter().map(|cost| match cost {
            Cost::Reaction => "its reaction",
            Cost::Slot => "a slot",
            Cost::Use => "one use",
            Cost::Turn => "its one use this turn",
            Cost::Effect => "this effect",
        });
        let price = match (self.costs.is_empty(), self.optional) {
            (false, _) => format!(", for {}", list(costs, "and")),
            (true, true) if self.each_foe => ", for each foe in its reach".into(),
            (true, false) if self.each_foe => ", for each foe".into(),
            (true, true) => ", if it likes".into(),
            (true, false) => String::new(),
        };
        let provided = if is_the_users { String::new() } else { voice.provided(&self.only_if) };
        format!("{moment}{provided}{price}: {}", self.result_in(voice))
    }
}
