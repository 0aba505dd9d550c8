//! Steps in words.

use super::{Voice, list, names};
use crate::language::{
    Amount, AttackStep, Change, CheckStep, Does, Gives, Lasting, Modifier, RollStep, SaveStep, Stat, Step, Verb, Window,
};

/// Steps that follow each other within one sentence.
pub(super) fn run(steps: &[Step], voice: Voice) -> String {
    let alike = steps.chunk_by(|one, next| !one.only_if.is_empty() && one.only_if == next.only_if);
    let words = alike.map(|steps| {
        let later = steps[1..].iter().map(|step| Step { only_if: Vec::new(), ..step.clone() }.words(voice));
        later.fold(steps[0].words(voice), |all, next| format!("{all}, and {next}"))
    });
    words.collect::<Vec<_>>().join("; ")
}

/// What a step says, and then what follows each way that its roll can go.
struct Outline {
    opening: String,
    branches: Vec<String>,
}

impl Outline {
    fn branch(mut self, label: &str, first: Option<String>, then: &[Step], voice: Voice) -> Self {
        let parts: Vec<_> = first.into_iter().chain((!then.is_empty()).then(|| run(then, voice))).collect();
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
        if let (Does::Apply(lasting), []) = (&self.does, &self.only_if[..]) {
            return lasting.sentences(voice.name(self.to), voice);
        }
        // With several effects, it would be unclear whose triggers those are.
        let effects = self.effects();
        let is_said = voice.said.iter().any(|said| said.does == self.does);
        let only = effects.first().filter(|_| effects.len() == 1 && !is_said);
        let Outline { opening, branches } = self.outline(Voice { defers_triggers: only.is_some(), ..voice });
        let later = only.into_iter().flat_map(|effect| effect.deferred("while it is affected", "it", voice));
        std::iter::once(opening).chain(branches).chain(later).collect()
    }

    /// Those that it lays at once.
    fn effects(&self) -> Vec<&Lasting> {
        match &self.does {
            Does::Apply(lasting) => vec![lasting],
            _ => self.branches().into_iter().flatten().flat_map(Step::effects).collect(),
        }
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
            Does::Check(check) => check_outline(check, voice),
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
            Does::Heal(amount) if is_just(amount, Stat::TargetMaxHp) => format!("{who} regains all of its HP"),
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
                format!("its count goes down by {}, and at 0 the effect ends", change.unsigned_abs())
            }
            Does::Count(change) => format!("its count goes up by {change}"),
            Does::SetCount(amount) => format!("the count becomes {amount}"),
            Does::Decoy(ac) => format!("the attack goes at a decoy with AC {ac}"),
            Does::AddToRoll(amount) => format!("{amount} is added to the roll"),
            Does::SubtractFromRoll(amount) => format!("{amount} is taken off the roll"),
            Does::D20AtLeast(face) => format!("a d20 below {face} counts as {face}"),
            Does::ReduceDamage(amount) if is_just(amount, Stat::Damage) => "none of the damage is taken".into(),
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

fn is_just(amount: &Amount, figure: Stat) -> bool {
    amount.dice.is_none() && amount.plus == [figure] && amount.to_string() == figure.to_string()
}

fn against(dc: &Amount) -> String {
    match dc.dice {
        _ if is_just(dc, Stat::SourceSpellDc) => format!(" against {dc}"),
        None => format!(" against a DC equal to {dc}"),
        Some(_) => format!(" against DC {dc}"),
    }
}

/// A sentence as a part of another.
fn clause(words: &str) -> String {
    let mut letters = words.trim_end_matches('.').chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

fn own_terms(modifiers: &[Modifier], voice: Voice) -> String {
    let words = modifiers.iter().map(|modifier| match modifier.change {
        Change::Gives(Gives::Failure) => format!(", and fails with no roll{}", voice.provided(&modifier.only_if)),
        _ => format!(", with {}", modifier.words_within(voice)),
    });
    words.collect()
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
    let dc = save.dc.as_ref().map(against).unwrap_or_default();
    let unwilling = if save.unwilling { ", if unwilling," } else { "" };
    let once = if save.once_a_turn { ", at most once a turn" } else { "" };
    let cover = if save.ignores_cover { ", with no benefit from cover" } else { "" };
    let ability = list(std::iter::once(save.ability).chain(save.or).map(|it| it.title()), "or");
    let terms = own_terms(&save.modifiers, within) + cover;
    let article = if ability.starts_with('I') { "an" } else { "a" };
    let share = if save.full { "the same damage" } else { "half the damage" };
    let share = (save.damage.is_some() && (save.half || save.full)).then(|| share.into());
    Outline::from(format!("{who}{unwilling} makes {article} {ability} save{dc}{terms}{once}"))
        .branch("Failure", save.damage.as_ref().map(|amount| amount.of("damage")), &save.then, within)
        .branch("Success", share, &save.otherwise, within)
}

fn check_outline(check: &CheckStep, voice: Voice) -> Outline {
    let bonus = match check.bonus.to_string().parse::<i32>() {
        Ok(number) => format!("at {number:+}"),
        Err(_) => format!("with {}", check.bonus),
    };
    Outline::from(format!("{} makes a check {bonus}{}", voice.bearer, against(&check.dc)))
        .branch("Success", None, &check.then, voice)
        .branch("Failure", None, &check.otherwise, voice)
}

fn roll_outline(roll: &RollStep, voice: Voice) -> Outline {
    let opening = format!("roll {}", roll.dice);
    let label = match &roll.at_least {
        _ if roll.weakest_first => "That many HP of targets, from the weakest up".into(),
        least if *least == Amount::default() => {
            return format!("{opening}: {}", run(&roll.then, voice).replace("the count", "the roll")).into();
        }
        least => format!("On {least} or more"),
    };
    Outline::from(opening).branch(&label, None, &roll.then, voice).branch("Otherwise", None, &roll.otherwise, voice)
}

impl Verb {
    fn words(self, who: &str, voice: Voice) -> String {
        match self {
            Self::Use if voice.is_a_spell && who == voice.bearer => "the spell is cast".into(),
            Self::Use if voice.is_a_spell => format!("the spell is cast on {who}"),
            Self::Use if who == voice.bearer && who != voice.target => "the ability is used".into(),
            Self::Use => format!("the ability is used on {who}"),
            Self::Again => format!("it strikes {who} again"),
            Self::Cancel => format!("{} comes to nothing", voice.event()),
            Self::Refund => "its slot is not spent".into(),
            Self::Fail if voice.window == Some(Window::Hit) => "the attack misses".into(),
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
            Self::Stabilize => format!("{who} becomes stable if it is dying"),
            Self::End => "the effect ends".into(),
            Self::Dismiss if voice.is_a_spell => "the spell ends".into(),
            Self::Dismiss => "all of it ends".into(),
            Self::Dispel => {
                format!(
                    "each spell on {who} ends if its level is no higher than the slot, or else on a spellcasting check against DC 10 + its level"
                )
            }
            Self::EndForm => format!("{who} goes back to its own form"),
            Self::RestoreMaxHp => format!("{who} has its full maximum HP again"),
            Self::RestoreScores => format!("{who} has its full ability scores again"),
            Self::Escape if who == voice.bearer => format!("{who} rolls to get out of whatever has held it longest"),
            Self::Escape => format!("{} tries to free {who} from a hold that others can end", voice.bearer),
        }
    }
}
