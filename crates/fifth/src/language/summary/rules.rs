//! Modifiers and triggers in words.

use super::{Voice, list, names, provisos::Provisos};
use crate::language::{
    Amount, Change, Cost, Does, Gives, Modifier, Predicate, Role, Selector, State, Trigger, Verb, Window,
};

impl Modifier {
    pub fn summary(&self) -> String {
        self.words(Voice::default())
    }

    pub(super) fn words(&self, voice: Voice) -> String {
        let is_the_source = self.selectors().iter().all(|on| matches!(on, Selector::Attack | Selector::ForcedSave));
        let (source, target) = if is_the_source { ("it", "the target") } else { ("the attacker", "it") };
        self.words_within(Voice { source, target, ..voice })
    }

    /// Such as `is attacked with advantage`, for an edge that others have against its bearer.
    pub(super) fn exposure(&self, voice: Voice) -> Option<String> {
        let edge = match (&self.change, &self.on[..]) {
            (Change::Gives(Gives::Advantage), [Selector::Attacked]) if !self.aura => "advantage",
            (Change::Gives(Gives::Disadvantage), [Selector::Attacked]) if !self.aura => "disadvantage",
            _ => return None,
        };
        let provided = Voice { source: "the attacker", target: "it", ..voice }.provided(&self.only_if);
        Some(format!("is {}attacked with {edge}{provided}", if self.once { "next " } else { "" }))
    }

    /// The rolls that it is on, with the tests that narrow them.
    fn rolls(&self, provisos: &mut Provisos, voice: Voice) -> String {
        let (sort, after) = match self.on[..] {
            [] => return String::new(),
            [Selector::Attacked] => return " for whoever attacks it".into(),
            [Selector::Attack] => {
                let is_on_the_user = provisos.take(&Predicate::Target(State::Caster));
                (provisos.sort_of_attack(), is_on_the_user.then(|| format!(" against {}", voice.caster)))
            }
            [Selector::Save] | [Selector::Check] | [Selector::Save, Selector::Check] => (
                provisos.abilities(self.on.contains(&Selector::Save), self.on.contains(&Selector::Check)),
                provisos.take(&Predicate::Picked).then(|| " of the picked ability".into()),
            ),
            _ => (String::new(), None),
        };
        let (next, plural, joint) = if self.once { ("the next ", "", "or") } else { ("", "s", "and") };
        let rolls = self.on.iter().map(|selector| match selector {
            Selector::Attack => format!("attack{plural}"),
            Selector::Attacked => format!("attack{plural} against it"),
            Selector::Save => format!("save{plural}"),
            Selector::ForcedSave => format!("save{plural} against it"),
            Selector::Check | Selector::Harm | Selector::Always => format!("check{plural}"),
        });
        format!(" on {next}{sort}{}{}", list(rolls, joint), after.unwrap_or_default())
    }

    pub(super) fn words_within(&self, voice: Voice) -> String {
        let mut provisos = Provisos::new(&self.only_if);
        let on = self.rolls(&mut provisos, voice);
        let signed = |amount: &Amount| format!("+{amount}").replace("+-", "−");
        let change = match &self.change {
            Change::Gives(Gives::Failure) if on.is_empty() => {
                format!("failure on {}saves, with no roll", provisos.abilities(true, false))
            }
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
                Gives::LostAction => "no action, though it keeps its bonus action",
                Gives::NoBonusAction => "no bonus action",
                Gives::ActionOrBonusAction => "an action or a bonus action on its turn, not both",
                Gives::NoShortRest => "no benefit from a short rest",
                Gives::NoLongRest => "no benefit from a long rest",
                Gives::NoReactions => "no reactions",
                Gives::NoSpells => "no spellcasting",
                Gives::HalvedMaxHp => "half its maximum HP",
                Gives::DamagingHits => "hits for at least 1 damage",
                Gives::NoTempHp => "no temporary HP",
                Gives::NoHealing => "no healing",
                Gives::MostHealing => "the most that any healing could give",
                Gives::BestHealing => "the most that its healing could give",
                Gives::ExtraAction => "one more action",
                Gives::NoOpening => "no advantage for whoever attacks it",
                Gives::NoDrain => "no loss of maximum HP",
                Gives::NoInstantDeath => "a ward against being killed outright",
                Gives::SeesInvisible => "sight of the invisible",
                Gives::Revealed => "no benefit from being invisible",
                Gives::OneAttack => "only one attack on its turn",
                Gives::Larger => "a size one larger",
                Gives::Smaller => "a size one smaller",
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
                let hit = if on.is_empty() { format!(" on a {}hit", provisos.sort_of_attack()) } else { String::new() };
                format!("+{}{hit}", amount.of("damage")).replace("+-", "−").replace("+damage", "more damage")
            }
            Change::Resist(types) => format!("resistance to {}", list(types, "and")),
            Change::Immune(types) => format!("immunity to {}", list(types, "and")),
            Change::Vulnerable(types) => format!("vulnerability to {}", list(types, "and")),
            Change::DamageInstead(amount) => format!("{} on a hit instead", amount.of("damage")),
            Change::CritDice(amount) => format!("more of the weapon's dice on a critical hit: {amount}"),
            Change::DamageType(kind) => format!("{kind} damage in place of the weapon's type"),
            Change::Healing(amount) => format!("{} to the healing that it gives", signed(amount)),
            Change::Absorb(types) => format!("{} damage heals it", names(*types, "or")),
            Change::Reduce(amount) => format!("{amount} less damage taken"),
            Change::Includes(conditions) => format!("counts as {}", names(*conditions, "and")),
            Change::CannotBe(conditions) => format!("immunity to being {}", names(*conditions, "or")),
            Change::ExtraAttacks(count) => {
                format!("{count} more attack{} on its turn", if *count == 1 { "" } else { "s" })
            }
        };
        let once = if self.once && matches!(self.on[..], [] | [Selector::Attacked]) { ", once" } else { "" };
        let aura = if self.aura {
            format!(", for it and friends who are {}, while it is conscious", voice.fact)
        } else {
            String::new()
        };
        format!("{change}{on}{}{once}{aura}", provisos.rest(voice))
    }
}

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
        Voice { bearer: "it", target, source, ..outer }
    }

    pub fn summary(&self) -> String {
        self.words(Voice::default())
    }

    /// Such as `until a foe damages it`, if all that it does is end its effect.
    pub(super) fn ending(&self, outer: Voice) -> Option<String> {
        let only_ends = matches!(&self.then[..], [step] if step.does == Does::Do(Verb::End) && step.only_if.is_empty());
        let is_an_event = !matches!(self.on, Window::BeforeRoll | Window::Rolled) && !self.each_foe;
        (only_ends && is_an_event && self.modifiers.is_empty() && !self.is_offered())
            .then(|| format!("until {}", self.moment(outer).1))
    }

    /// The word that it opens with, and then what sets it off.
    fn moment(&self, outer: Voice) -> (&'static str, String) {
        let mut provisos = Provisos::new(&self.only_if);
        let (target, source) = match self.role {
            Role::Target if self.each_foe => ("it", "someone"),
            Role::Target if provisos.take(&Predicate::ByFoe) => ("it", "a foe"),
            Role::Target if provisos.take(&Predicate::Another) => ("it", "someone else"),
            Role::Target | Role::Roller => ("it", "someone"),
            Role::Source if provisos.take(&Predicate::Another) => ("someone else", "it"),
            Role::Source => ("someone", "it"),
            Role::AllyOfTarget => ("it or a friend", "someone"),
            Role::FoeOfTarget if provisos.take(&Predicate::Target(State::Caster)) => (outer.caster, "someone"),
            Role::FoeOfTarget => ("a foe", "someone"),
            Role::FoeOfSource => ("someone", "a foe"),
            Role::Other => ("anyone else", "someone"),
        };
        let roll = if self.role == Role::Roller { "its d20".into() } else { format!("a d20 that concerns {target}") };
        let mut attack = |verb: &str| match provisos.sort_of_attack() {
            sort if sort.is_empty() => format!("{source} {verb} {target}"),
            sort => format!("{source} {verb} {target} with a {sort}attack"),
        };
        let (opening, what) = match self.on {
            Window::Hit | Window::DamageRoll => ("when", attack("hits")),
            Window::Missed => ("when", attack("misses")),
            Window::BeforeDamage => ("before", attack("damages")),
            Window::Damaged => ("when", attack("damages")),
            Window::AfterHit => ("after", attack("hits")),
            Window::AfterMiss => ("after", attack("misses")),
            Window::Casting => ("when", format!("{source} casts a spell")),
            Window::Targeted if provisos.take(&Predicate::Attack) => ("when", format!("{source} attacks {target}")),
            Window::Targeted => ("when", format!("{source} targets {target}")),
            Window::BeforeRoll => ("before", roll),
            Window::Rolled => match self.natural {
                Some(face) => ("when", format!("{roll} shows {face}")),
                None => ("after", format!("{roll}, before the verdict")),
            },
            Window::Saved => ("when", format!("{target} succeeds on a save")),
            Window::FailedSave => ("when", format!("{target} fails a save")),
            Window::Dropping => ("when", format!("{target} would drop to 0 HP")),
            Window::Died => ("when", format!("{target} dies")),
            Window::TurnStart => ("as", format!("{target} starts a turn")),
            Window::TurnEnd => ("as", format!("{target} ends a turn")),
            Window::ThirdFailure => ("when", "it has failed that save three times".into()),
            Window::LongRest => ("as", format!("{target} finishes a long rest")),
            Window::Ended => ("when", "this ends".into()),
        };
        (opening, what + &provisos.rest(self.voice(outer)))
    }

    pub(super) fn words(&self, outer: Voice) -> String {
        let (opening, moment) = self.moment(outer);
        let costs = self.costs.iter().map(|cost| match cost {
            Cost::Reaction => "its reaction",
            Cost::BonusAction => "its bonus action",
            Cost::Slot => "a slot",
            Cost::Use if self.free_on_failure => "one use, unless the roll still fails",
            Cost::Use => "one use",
            Cost::Turn => "its one use this turn",
            Cost::Effect => "this effect",
        });
        let each = if self.friends_too { "other creature" } else { "foe" };
        let price = match (self.costs.is_empty(), self.optional) {
            (false, _) => format!(", for {}", list(costs, "and")),
            (true, true) if self.each_foe => format!(", for each {each} in its reach"),
            (true, false) if self.each_foe => format!(", for each {each}"),
            (true, true) => ", if it likes".into(),
            (true, false) => String::new(),
        };
        let name = self.name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        format!("{opening} {moment}{price}{name}: {}", self.result_in(self.voice(outer)))
    }
}
