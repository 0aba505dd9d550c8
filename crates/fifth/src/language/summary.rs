//! An ability in words, made from its data.

use std::fmt::Display;

use buckler_dice::Expr;
use buckler_rules::{Named, Set};

use super::*;

impl Definition {
    pub fn summary(&self) -> String {
        let again = self.again.as_ref().map(|again| {
            let what = if again.then.is_empty() { String::new() } else { format!(": {}", steps(&again.then)) };
            format!("while it lasts, it can be used again {}{what}", taking(again.takes))
        });
        let routines = self.routines.iter().map(|routine| {
            let counted =
                |run: &[String]| if run.len() > 1 { format!("{} × {}", run.len(), run[0]) } else { run[0].clone() };
            list(routine.chunk_by(PartialEq::eq).map(counted), "and")
        });
        let fact = self.fact.as_ref().map(|fact| format!("the table says who is {}", fact.is));
        let sentences = [self.heading(), steps(&self.then), routines.collect::<Vec<_>>().join("; or ")]
            .into_iter()
            .chain(again)
            .chain(self.modifiers.iter().map(Modifier::summary))
            .chain(self.triggers.iter().map(Trigger::summary))
            .chain(fact)
            .chain(self.story.clone())
            .chain(self.by_hand.clone().filter(|_| self.played() == Played::None))
            .chain(self.second_hand.then(|| "from second-hand accounts".into()));
        sentences.filter(|words| !words.is_empty()).map(|words| sentence(&words)).collect::<Vec<_>>().join(" ")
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
            Takes::Reaction if self.triggers.is_empty() => Some("reaction".into()),
            _ => None,
        };
        let pool = self.pool.as_ref().map(|pool| match pool.refill {
            Refill::Recharge(6) => "recharge 6".into(),
            Refill::Recharge(face) => format!("recharge {face}–6"),
            Refill::EachTurn => format!("{} a round", pool.size),
            Refill::ShortRest => format!("{} between rests", pool.size),
            Refill::LongRest => format!("{} a day", pool.size),
        });
        let parts = [
            level,
            takes,
            pool,
            self.spends.as_ref().map(|pool| format!("spends {pool}")),
            self.area.map(|area| area.to_string()),
            self.targets.as_ref().filter(|most| **most != Amount::number(1)).map(|most| format!("targets: {most}")),
            self.rays.as_ref().map(|rays| format!("rays or darts: {rays}")),
            self.concentration.then(|| "concentration".into()),
            self.rounds.map(|rounds| Until::Rounds(rounds).to_string()),
            (!self.options.is_empty()).then(|| list(&self.options, "or")),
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

fn names<T: Named>(set: Set<T>, joint: &str) -> String {
    list(set.iter().map(T::name), joint)
}

fn taking(takes: Takes) -> &'static str {
    match takes {
        Takes::Action => "as an action",
        Takes::BonusAction => "as a bonus action",
        Takes::Reaction => "as a reaction",
        Takes::Nothing => "at any time",
    }
}

fn provided(predicates: &[Predicate]) -> String {
    if predicates.is_empty() { String::new() } else { format!(" if {}", list(predicates, "and")) }
}

fn steps(steps: &[Step]) -> String {
    steps.iter().map(Step::summary).collect::<Vec<_>>().join("; ")
}

fn branch(opening: &str, first: Option<String>, then: &[Step]) -> String {
    let parts: Vec<_> = first.into_iter().chain(then.iter().map(Step::summary)).collect();
    if parts.is_empty() { String::new() } else { format!("; {opening}, {}", parts.join(", and ")) }
}

impl Step {
    pub fn summary(&self) -> String {
        let who = self.to;
        let damage = |amount: &Option<Amount>| amount.as_ref().map(|amount| format!("{amount} damage"));
        let words = match &self.does {
            Does::Attack(attack) => {
                let reach = if attack.ranged { "ranged" } else { "melee" };
                let roll = attack
                    .bonus
                    .map_or(format!("a {reach} spell attack"), |bonus| format!("a {reach} attack at {bonus:+}"));
                let range = attack.crit_on.map(|face| format!(", critical on {face}")).unwrap_or_default();
                let extra = attack
                    .crit_damage
                    .as_ref()
                    .map(|extra| format!("; a critical hit adds {extra}"))
                    .unwrap_or_default();
                let hit = branch("on a hit", damage(&attack.damage), &attack.then);
                format!("{roll}{range}{hit}{extra}{}", branch("on a miss", None, &attack.otherwise))
            }
            Does::Save(save) => {
                let dc = save.dc.as_ref().map(|dc| format!(" against DC {dc}")).unwrap_or_default();
                let unwilling = if save.unwilling { ", if unwilling," } else { "" };
                let share = save
                    .damage
                    .as_ref()
                    .filter(|_| save.half || save.full)
                    .map(|_| if save.full { "all of the damage" } else { "half the damage" });
                let failed = branch("on a failure", damage(&save.damage), &save.then);
                let saved = branch("on a success", share.map(String::from), &save.otherwise);
                format!("{who}{unwilling} makes a {} save{dc}{failed}{saved}", save.ability.title())
            }
            Does::Check(check) => {
                let (then, otherwise) =
                    (branch("on a success", None, &check.then), branch("on a failure", None, &check.otherwise));
                format!("a check with {} against DC {}{then}{otherwise}", check.bonus, check.dc)
            }
            Does::Roll(roll) => {
                let then = branch(&format!("on {} or more", roll.at_least), None, &roll.then);
                format!("roll {}{then}{}", roll.dice, branch("otherwise", None, &roll.otherwise))
            }
            Does::Damage(amount) => format!("{who} takes {amount} damage"),
            Does::Heal(amount) => format!("{who} regains {amount} HP"),
            Does::TempHp(amount) => format!("{who} gains {amount} temporary HP"),
            Does::Apply(lasting) => format!("{who} {}", lasting.phrase()),
            Does::Remove(conditions) => format!("{who} is no longer {}", names(*conditions, "or")),
            Does::Count(change) => {
                format!("the count goes {} by {}", if *change < 0 { "down" } else { "up" }, change.abs())
            }
            Does::Decoy(ac) => format!("the attack goes at a decoy with AC {ac}"),
            Does::AddToRoll(amount) => format!("{amount} is added to the roll"),
            Does::SubtractFromRoll(amount) => format!("{amount} is taken off the roll"),
            Does::ReduceDamage(amount) => format!("{amount} is taken off the damage"),
            Does::Do(verb) => verb.summary(who),
            Does::ByHand(words) => format!("by hand: {}", words.trim_end_matches('.')),
        };
        match self.only_if.as_slice() {
            [] => words,
            predicates => format!("if {}, {words}", list(predicates, "and")),
        }
    }
}

impl Verb {
    fn summary(self, who: Whom) -> String {
        match self {
            Self::Use if who == Whom::Bearer => "it is used".into(),
            Self::Use => format!("it is used on {who}"),
            Self::Cancel => "it comes to nothing".into(),
            Self::Refund => "its slot is not spent".into(),
            Self::Fail => "the roll fails".into(),
            Self::Succeed => "the roll succeeds".into(),
            Self::RerollHigher => "one more d20 is rolled, and the roller keeps the higher".into(),
            Self::RerollLower => "one more d20 is rolled, and the roller keeps the lower".into(),
            Self::HalveDamage => "the damage is halved".into(),
            Self::StayUp => format!("{who} stays up with 1 HP"),
            Self::StayAlive => format!("{who} falls, but does not die"),
            Self::Kill => format!("{who} dies"),
            Self::Revive => format!("{who} comes back from death with 1 HP"),
            Self::Stabilize => format!("{who} is stable"),
            Self::End => "the effect ends".into(),
        }
    }
}

impl Lasting {
    /// What it does besides its conditions, such as `+2 AC, advantage on saves`.
    pub fn summary(&self) -> String {
        let form = self.form.as_ref().map(|form| {
            let hp = if form.temp_hp { "its HP as temporary HP" } else { "its HP" };
            format!("a monster's figures and {hp}, until those run out")
        });
        let figures = [
            self.count.as_ref().map(|count| format!("a count of {count}")),
            self.raises_max_hp.as_ref().map(|amount| format!("HP and maximum HP raised by {amount}")),
            self.lowers_max_hp.as_ref().map(|amount| format!("maximum HP lowered by {amount}")),
            form,
        ];
        let rules = self
            .modifiers
            .iter()
            .map(Modifier::summary)
            .chain(self.triggers.iter().map(|trigger| format!("({})", trigger.summary())));
        figures.into_iter().flatten().chain(rules).collect::<Vec<_>>().join(", ")
    }

    fn phrase(&self) -> String {
        let conditions = (!self.conditions.is_empty()).then(|| format!("is {}", names(self.conditions, "and")));
        let rules = (!self.has_no_rules()).then(|| format!("has {}", self.summary()));
        let mark = self
            .is_only_a_mark()
            .then(|| self.name.as_ref().map_or("is marked".into(), |name| format!("is marked as {name}")));
        let ends = [
            self.until.map(|until| until.to_string().replace("attacker", "user")),
            self.repeats.map(|ability| format!("until it succeeds on a {} save at the end of a turn", ability.title())),
            self.ends_on_damage.then(|| Until::Damaged.to_string()),
            self.while_conscious.then(|| "while it is conscious".into()),
        ];
        let what = list([conditions, rules, mark].into_iter().flatten(), "and");
        format!("{what} {}", list(ends.into_iter().flatten(), "or")).trim_end().into()
    }
}

impl Modifier {
    pub fn summary(&self) -> String {
        let rolls = self.on.iter().map(|selector| match selector {
            Selector::Attack => "attacks",
            Selector::Attacked => "attacks against it",
            Selector::Save => "saves",
            Selector::ForcedSave => "saves against it",
            Selector::Check | Selector::Harm | Selector::Always => "checks",
        });
        let on = if self.on.is_empty() { String::new() } else { format!(" on {}", list(rolls, "and")) };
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
                Gives::NoHealing => "no healing",
            }
            .into(),
            Change::Add(amount) => signed(amount),
            Change::Subtract(amount) => format!("−{amount}"),
            Change::Ac(amount) => format!("{} AC", signed(amount)),
            Change::CritOn(face) => format!("critical hits on {face} or more"),
            Change::Damage(amount) => format!("{} damage", signed(amount)),
            Change::Resist(types) => format!("resistance to {}", list(types, "and")),
            Change::Immune(types) => format!("immunity to {}", list(types, "and")),
            Change::Vulnerable(types) => format!("vulnerability to {}", list(types, "and")),
            Change::Reduce(amount) => format!("{amount} less damage taken"),
            Change::Includes(conditions) => format!("counts as {}", names(*conditions, "and")),
            Change::CannotBe(conditions) => format!("immunity to being {}", names(*conditions, "or")),
            Change::ExtraAttacks(count) => {
                format!("{count} more attack{} on its turn", if *count == 1 { "" } else { "s" })
            }
        };
        let once = if self.once { ", once" } else { "" };
        let aura = if self.aura { ", for it and the friends in its aura while it is conscious" } else { "" };
        format!("{change}{on}{}{once}{aura}", provided(&self.only_if))
    }
}

impl Trigger {
    /// What it does, without when or for what.
    pub fn result(&self) -> String {
        self.modifiers
            .iter()
            .map(Modifier::summary)
            .chain(self.then.iter().map(Step::summary))
            .collect::<Vec<_>>()
            .join("; ")
    }

    pub fn summary(&self) -> String {
        let (target, source) = match self.role {
            Role::Target | Role::Roller => ("it", "someone"),
            Role::Source => ("someone", "it"),
            Role::AllyOfTarget => ("it or a friend", "someone"),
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
            Window::BeforeDamage => format!("before {target} takes damage"),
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
            (true, true) => ", if it likes".into(),
            (true, false) => String::new(),
        };
        format!("{moment}{}{price}: {}", provided(&self.only_if), self.result())
    }
}

impl Display for Whom {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Target => "the target",
            Self::Source => "the attacker or caster",
            Self::Bearer => "it",
            Self::Caster => "the user",
        })
    }
}

impl Display for Predicate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.words(true))
    }
}

impl Predicate {
    fn words(&self, holds: bool) -> String {
        let (is, can) = if holds { ("is", "can") } else { ("is not", "cannot") };
        let state = |who: Whom, state: &State| match state {
            State::Wounded => format!("{who} {is} wounded"),
            State::Bloodied => format!("{who} {is} at half its HP or less"),
            State::Down => format!("{who} {is} at 0 HP"),
            State::Is(condition) => format!("{who} {is} {condition}"),
            State::Type(types) => format!("{who} {is} {}", list(types, "or")),
            State::Bears(name) => format!("{who} {is} marked as {name}"),
        };
        match self {
            Self::Attack => format!("that {is} an attack"),
            Self::Melee => format!("the attack {is} melee"),
            Self::Ranged => format!("the attack {is} ranged"),
            Self::Weapon => format!("the attack {is} with a weapon"),
            Self::Spell => format!("that {is} a spell"),
            Self::Magical => format!("that {is} magic"),
            Self::Physical => format!("the damage {is} bludgeoning, piercing or slashing"),
            Self::Critical => format!("the hit {is} critical"),
            Self::Within5ft => format!("the attacker {is} within 5 feet"),
            Self::Advantage => format!("the attack {is} made with advantage"),
            Self::Concentration => format!("the save {is} to keep concentration"),
            Self::HitDecoy => format!("a decoy {is} hit"),
            Self::Marked => format!("the target {is} the marked one"),
            Self::ByCaster => format!("that {is} the user's doing"),
            Self::ByFoe => format!("that {is} a foe's doing"),
            Self::HasAlly => format!("a friend {is} up"),
            Self::Fact => format!("the table {can} say so"),
            Self::Save(abilities) => {
                format!("the save {is} {}", list(abilities.iter().map(|ability| ability.title()), "or"))
            }
            Self::Deals(types) => format!("the damage {is} {}", names(*types, "or")),
            Self::From(id) => format!("that {is} {}", id.replace('-', " ")),
            Self::Option(option) => format!("{option} {is} picked"),
            Self::Sees(who) => format!("it {can} see {who}"),
            Self::SeenBy(who) => format!("{who} {can} see it"),
            Self::Bearer(how) => state(Whom::Bearer, how),
            Self::Source(how) => state(Whom::Source, how),
            Self::Target(how) => state(Whom::Target, how),
            Self::AtLeast(pair) => format!("{} {is} at least {}", pair[0], pair[1]),
            Self::Equal(pair) => format!("{} {is} {}", pair[0], pair[1]),
            Self::Not(other) => other.words(!holds),
            Self::Any(others) => list(others.iter().map(|other| other.words(holds)), if holds { "or" } else { "and" }),
        }
    }
}

impl Display for Dice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let part =
            |(label, dice): (Option<&str>, Expr)| label.map_or(dice.to_string(), |label| format!("{dice} {label}"));
        f.write_str(&self.written().parts().into_iter().map(part).collect::<Vec<_>>().join(" + "))
    }
}

impl Display for Stat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Level => "level",
            Self::Proficiency => "proficiency",
            Self::SpellModifier => "spellcasting modifier",
            Self::Str => "Strength",
            Self::Dex => "Dexterity",
            Self::Con => "Constitution",
            Self::Int => "Intelligence",
            Self::Wis => "Wisdom",
            Self::Cha => "Charisma",
            Self::Slot => "the slot",
            Self::SpellLevel => "the spell's level",
            Self::Damage => "the damage",
            Self::HalfDamage => "half the damage",
            Self::Count => "the count",
            Self::Exhaustion => "its exhaustion",
            Self::TargetHp => "the target's HP",
        })
    }
}

impl Display for Amount {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let dice =
            self.dice.iter().map(|dice| self.times.map_or(dice.to_string(), |times| format!("{dice} × {times}")));
        let sum: Vec<_> = dice.chain(self.plus.iter().map(Stat::to_string)).collect();
        f.write_str(&if sum.is_empty() { "an amount".into() } else { sum.join(" + ") })?;
        let tiers = |tiers: &[(u8, Dice)], unit: &str| match tiers {
            [.., (from, last)] if tiers.len() > 3 => vec![format!("growing to {last} at {unit} {from}")],
            _ => tiers.iter().map(|(from, dice)| format!("{dice} from {unit} {from}")).collect(),
        };
        let growth = (self.at_least.iter().map(|least| format!("at least {least}")))
            .chain(tiers(&self.by_level, "level"))
            .chain(tiers(&self.by_slot, "slot"))
            .chain(tiers(&self.by_count, "count"))
            .chain(self.each_higher_slot.iter().map(|more| format!("+{more} for each higher slot")));
        let growth: Vec<_> = growth.collect();
        if growth.is_empty() { Ok(()) } else { write!(f, " ({})", growth.join(", ")) }
    }
}
