//! Steps, and the effects that they lay, in words.

use super::{Voice, list, names};
use crate::language::{Amount, AttackStep, Does, Escape, Escaper, Lasting, RollStep, SaveStep, Step, Until, Verb};

/// Steps that follow each other within one sentence.
pub(super) fn run(steps: &[Step], voice: Voice) -> String {
    steps.iter().map(|step| step.words(voice)).collect::<Vec<_>>().join("; ")
}

/// What a step says, and then what follows each way that its roll can go.
struct Outline {
    opening: String,
    branches: Vec<String>,
}

impl Outline {
    fn branch(mut self, label: &str, first: Option<String>, then: &[Step], voice: Voice) -> Self {
        let parts: Vec<_> = first.into_iter().chain(then.iter().map(|step| step.words(voice))).collect();
        if !parts.is_empty() {
            self.branches.push(format!("{label}: {}", parts.join("; ")));
        }
        self
    }
}

impl From<String> for Outline {
    fn from(opening: String) -> Self {
        Self { opening, branches: Vec::new() }
    }
}

impl Step {
    pub fn summary(&self) -> String {
        self.words(Voice::default())
    }

    pub(super) fn sentences(&self, voice: Voice) -> Vec<String> {
        let Outline { opening, branches } = self.outline(voice);
        std::iter::once(opening).chain(branches).collect()
    }

    fn words(&self, voice: Voice) -> String {
        let Outline { opening, branches } = self.outline(voice);
        if branches.is_empty() { opening } else { format!("{opening} ({})", branches.join(". ")) }
    }

    fn outline(&self, voice: Voice) -> Outline {
        let who = voice.name(self.to);
        // Whoever a branch is played on has just been named, unless that would make two of them "it".
        let within = Voice { target: if voice.bearer == "it" { who } else { "it" }, ..voice };
        let is_said = voice.said.iter().any(|said| said.does == self.does);
        let mut outline = match &self.does {
            Does::Attack(_) if is_said => "the same attack".to_string().into(),
            Does::Save(_) if is_said => format!("{who} makes the same save").into(),
            Does::Attack(attack) => attack_outline(attack, Voice { target: "the target", ..voice }),
            Does::Save(save) => save_outline(save, who, within),
            Does::Check(check) => Outline::from(format!("a check with {} against DC {}", check.bonus, check.dc))
                .branch("Success", None, &check.then, voice)
                .branch("Failure", None, &check.otherwise, voice),
            Does::Roll(roll) => roll_outline(roll, voice),
            _ => self.plain_words(who, voice).into(),
        };
        if !self.only_if.is_empty() {
            let subject = if voice.target == "each target" { "a target" } else { voice.target };
            let proviso = Voice { target: subject, ..voice }.all_of(&self.only_if);
            let opening = if proviso.contains(subject) {
                outline.opening.replacen("each target", "it", 1)
            } else {
                outline.opening
            };
            outline.opening = format!("if {proviso}, {opening}");
        }
        outline
    }

    fn plain_words(&self, who: &str, voice: Voice) -> String {
        match &self.does {
            Does::Damage(amount) => format!("{who} takes {}", amount.of("damage")),
            Does::Heal(amount) => format!("{who} regains {}", amount.of("HP")),
            Does::TempHp(amount) => format!("{who} gains {}", amount.of("temporary HP")),
            Does::Apply(lasting) => format!("{who} {}", lasting.phrase(voice)),
            Does::Remove(conditions) => format!("{who} is no longer {}", names(*conditions, "or")),
            Does::Lift(effects) => format!("{who} is rid of {}", list(effects, "and")),
            Does::Exhaustion(levels) => {
                let (verb, plural) =
                    (if *levels < 0 { "loses" } else { "gains" }, if levels.unsigned_abs() == 1 { "" } else { "s" });
                format!("{who} {verb} {} level{plural} of exhaustion", levels.unsigned_abs())
            }
            Does::Count(change) if *change < 0 => {
                format!("the count goes down by {}, and at 0 it ends", change.unsigned_abs())
            }
            Does::Count(change) => format!("the count goes up by {change}"),
            Does::SetCount(amount) => format!("the count becomes {amount}"),
            Does::Decoy(ac) => format!("the attack goes at a decoy with AC {ac}"),
            Does::AddToRoll(amount) => format!("{amount} is added to the roll"),
            Does::SubtractFromRoll(amount) => format!("{amount} is taken off the roll"),
            Does::D20AtLeast(face) => format!("a d20 below {face} counts as {face}"),
            Does::ReduceDamage(amount) => format!("{amount} is taken off the damage"),
            Does::Strike(word) => format!("{} attacks {who} ({word})", voice.bearer),
            Does::Spend(pool) => format!("{} spends one of its {pool}", voice.bearer),
            Does::Regain(regain) => {
                let amount = regain.amount.as_ref().map_or("all".into(), |amount| amount.to_string());
                let slots = regain.slot.as_ref().map(|level| format!("slots whose level is {level}"));
                let most = regain.up_to.map(|most| format!(", until it has {most}")).unwrap_or_default();
                format!(
                    "{} regains {amount} of its {}{most}",
                    voice.bearer,
                    regain.pool.clone().or(slots).unwrap_or_default()
                )
            }
            Does::Do(verb) => verb.words(who, voice),
            Does::ByHand(words) => format!("by hand: {}", clause(words)),
            Does::Story(words) => clause(words),
            Does::Attack(_) | Does::Save(_) | Does::Check(_) | Does::Roll(_) => String::new(),
        }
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

/// A sentence as a part of another.
fn clause(words: &str) -> String {
    let mut letters = words.trim_end_matches('.').chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

fn own_terms(modifiers: &[crate::language::Modifier], voice: Voice) -> String {
    modifiers.iter().map(|modifier| format!(", with {}", modifier.words_within(voice))).collect()
}

fn attack_outline(attack: &AttackStep, voice: Voice) -> Outline {
    let reach = if attack.ranged { "ranged" } else { "melee" };
    let roll = match attack.bonus {
        Some(bonus) => format!("a {reach} attack at {bonus:+}"),
        None if attack.weapon => format!("a {reach} weapon attack, with the spell attack bonus"),
        None => format!("a {reach} spell attack"),
    };
    let range = attack.crit_on.map(|face| format!(", critical on {face}")).unwrap_or_default();
    Outline::from(format!("{roll}{range}{}", own_terms(&attack.modifiers, voice)))
        .branch("Hit", attack.damage.as_ref().map(|amount| amount.of("damage")), &attack.then, voice)
        .branch("Critical hit", attack.crit_damage.as_ref().map(|extra| extra.of("more")), &[], voice)
        .branch("Miss", None, &attack.otherwise, voice)
}

fn save_outline(save: &SaveStep, who: &str, within: Voice) -> Outline {
    let dc = save.dc.as_ref().map(|dc| format!(" against DC {dc}")).unwrap_or_default();
    let unwilling = if save.unwilling { ", if unwilling," } else { "" };
    let once = if save.once_a_turn { ", at most once a turn" } else { "" };
    let cover = if save.ignores_cover { ", with no benefit from cover" } else { "" };
    let ability = list(std::iter::once(save.ability).chain(save.or).map(|it| it.title()), "or");
    let terms = own_terms(&save.modifiers, within) + cover;
    let article = if ability.starts_with('I') { "an" } else { "a" };
    let share = if save.full { "all of the damage" } else { "half the damage" };
    let share = (save.damage.is_some() && (save.half || save.full)).then(|| share.into());
    Outline::from(format!("{who}{unwilling} makes {article} {ability} save{dc}{terms}{once}"))
        .branch("Failure", save.damage.as_ref().map(|amount| amount.of("damage")), &save.then, within)
        .branch("Success", share, &save.otherwise, within)
}

fn roll_outline(roll: &RollStep, voice: Voice) -> Outline {
    let label = match &roll.at_least {
        _ if roll.weakest_first => "That many HP of targets, from the weakest up".into(),
        least if *least == Amount::default() => "With that as the count".into(),
        least => format!("On {least} or more"),
    };
    Outline::from(format!("roll {}", roll.dice)).branch(&label, None, &roll.then, voice).branch(
        "Otherwise",
        None,
        &roll.otherwise,
        voice,
    )
}

impl Verb {
    fn words(self, who: &str, voice: Voice) -> String {
        match self {
            Self::Use if who == voice.bearer && who != voice.target => "the ability is used".into(),
            Self::Use => format!("the ability is used on {who}"),
            Self::Again => format!("it strikes {who} again"),
            Self::Cancel => "that comes to nothing".into(),
            Self::Refund => "its slot is not spent".into(),
            Self::Fail => "the roll fails".into(),
            Self::Succeed => "the roll succeeds".into(),
            Self::RerollHigher => "one more d20 is rolled, and the roller keeps the higher".into(),
            Self::RerollLower => "one more d20 is rolled, and the roller keeps the lower".into(),
            Self::Reroll => "the d20 is rolled again".into(),
            Self::Graze => "half the damage is dealt all the same".into(),
            Self::HalveDamage => "the damage is halved".into(),
            Self::StayUp => format!("{who} stays up with 1 HP"),
            Self::StayAlive => format!("{who} falls, but does not die"),
            Self::Drop => format!("{who} drops to 0 HP"),
            Self::Kill => format!("{who} dies"),
            Self::Revive => format!("{who} comes back from death with 1 HP"),
            Self::Stabilize => format!("{who} is stable"),
            Self::End => "the effect ends".into(),
            Self::Dismiss => "all of it ends".into(),
            Self::Dispel => {
                format!("each spell on {who} ends; above the slot's level, only on a check against 10 + its level")
            }
            Self::EndForm => format!("{who} goes back to its own form"),
            Self::RestoreMaxHp => format!("{who} has its full maximum HP again"),
            Self::RestoreScores => format!("{who} has its full ability scores again"),
            Self::Escape if who == voice.bearer => format!("{who} rolls to get out of whatever has held it longest"),
            Self::Escape => format!("{} tries to free {who} from a hold that others can end", voice.bearer),
        }
    }
}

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
            let hp = if form.temp_hp { "its HP as temporary HP" } else { "its HP" };
            format!("another creature's figures and {hp}, until those run out")
        });
        let figures = [
            self.count.as_ref().map(|count| format!("a count of {count}")),
            self.raises_max_hp.as_ref().map(|amount| format!("HP and maximum HP raised by {amount}")),
            self.lowers_max_hp.as_ref().map(|amount| format!("maximum HP lowered by {amount}")),
            self.lowers.as_ref().map(|it| format!("{} lowered by {} (at 0 it dies)", it.score.title(), it.by)),
            form,
        ];
        figures.into_iter().flatten()
    }

    pub(super) fn phrase(&self, outer: Voice) -> String {
        let voice = Voice { caster: outer.caster, fact: outer.fact, said: outer.said, ..Voice::default() };
        let conditions = (!self.conditions.is_empty()).then(|| format!("is {}", names(self.conditions, "and")));
        let own = self.modifiers.iter().filter(|modifier| modifier.exposure(voice).is_none());
        let gifts: Vec<_> = self.figures().chain(own.map(|modifier| modifier.words(voice))).collect();
        let gifts = (!gifts.is_empty()).then(|| format!("has {}", series(gifts, "and")));
        let exposures = self.modifiers.iter().filter_map(|modifier| modifier.exposure(voice));
        let what = match series(conditions.into_iter().chain(gifts).chain(exposures).collect(), "and") {
            what if !what.is_empty() => what,
            _ => self.name.as_ref().map_or("is under its effect".into(), |name| format!("is marked as {name}")),
        };
        let ends = [
            self.lasts.as_ref().map(|rounds| format!("for {}", rounds.of("rounds"))),
            self.until
                .filter(|until| *until != Until::Removed)
                .map(|until| until.to_string().replace("the attacker", outer.caster)),
            self.repeats.map(|ability| {
                let turns = if self.takes_three_saves() { "three" } else { "one" };
                format!("until it makes the {} save at the end of {turns} of its turns", ability.title())
            }),
            self.escape.as_ref().map(Escape::words),
            self.ends_on_damage.then(|| Until::Damaged.to_string()),
            self.ends_on_healing.then(|| "until it is healed".into()),
            self.while_user_lives.then(|| format!("until {} dies", outer.caster)),
            self.while_user_acts.then(|| format!("until {} is incapacitated", outer.caster)),
            self.while_conscious.then(|| "while it is conscious".into()),
        ];
        let endings = self.triggers.iter().filter_map(|trigger| trigger.ending(voice));
        let ends = series(ends.into_iter().flatten().chain(endings).collect(), "or");
        let triggers = self.triggers.iter().filter(|it| it.ending(voice).is_none()).map(|it| it.words(voice));
        let meanwhile: Vec<_> =
            triggers.chain(self.ends_temp_hp.then(|| "the temporary HP end with it".into())).collect();
        let pause = if !ends.is_empty() && is_involved(&what) { "," } else { "" };
        let words = format!("{what}{pause} {ends}");
        let meanwhile: String = meanwhile.iter().map(|words| format!(" [{words}]")).collect();
        format!("{}{meanwhile}", words.trim_end())
    }
}

impl Escape {
    fn words(&self) -> String {
        let skills = || list(self.skills().iter().map(|skill| skill.name()), "or");
        let roll = self.save.map_or_else(skills, |ability| format!("a {} save", ability.title()));
        let dc = self.dc.map(|dc| format!(" against DC {dc}")).unwrap_or_default();
        let how = if self.dc == Some(0) { String::new() } else { format!(", with {roll}{dc}") };
        let who = match self.by {
            Escaper::Bearer => "it escapes",
            Escaper::Others => "someone else frees it",
            Escaper::Anyone => "it or anyone else frees it",
        };
        format!("until {who}, as an action{how}")
    }
}
