//! Modifiers in words.

use buckler_rules::d20::DamageType;

use super::{Voice, list, names, provisos::Provisos};
use crate::language::{Amount, Change, Gives, Modifier, Predicate, Selector};

impl Modifier {
    pub fn summary(&self) -> String {
        self.words(Voice::default())
    }

    pub(super) fn words(&self, voice: Voice) -> String {
        let is_the_source = self.selectors().iter().all(|on| matches!(on, Selector::Attack | Selector::ForcedSave));
        let (source, target) = if is_the_source { ("it", "the target") } else { ("the attacker", "it") };
        self.words_within(Voice { source, target, ..voice })
    }

    /// Such as `is attacked with advantage`, for what reads badly after `has`.
    pub(super) fn plight(&self, voice: Voice) -> Option<String> {
        let mut provisos = Provisos::new(&self.only_if);
        let next = if self.once { "next " } else { "" };
        let voice = Voice { source: "the attacker", target: "it", ..voice };
        let gives = match &self.change {
            _ if self.aura => return None,
            Change::Gives(gives) => *gives,
            Change::Includes(_) => return Some(self.words_within(voice)),
            Change::Damage(amount) if self.on == [Selector::Attacked] && provisos.take(&Predicate::ByCaster) => {
                return Some(format!(
                    "takes +{} from {}'s hits{}",
                    amount.of("damage"),
                    voice.caster,
                    provisos.rest(voice)
                ));
            }
            _ => return None,
        };
        let plight = match (gives, &self.on[..]) {
            (Gives::Advantage, [Selector::Attacked]) => {
                format!("is {next}attacked with advantage{}", provisos.culprit())
            }
            (Gives::Disadvantage, [Selector::Attacked]) => {
                format!("is {next}attacked with disadvantage{}", provisos.culprit())
            }
            _ if self.once || !self.on.is_empty() => return None,
            (Gives::ImmunityToAll, _) => format!("takes no damage{}", provisos.cause(" from ")),
            (Gives::NoActions, _) => "can take no actions".into(),
            (Gives::LostAction, _) => "loses its action but not its bonus action".into(),
            (Gives::NoReactions, _) => "can take no reactions".into(),
            (Gives::NoBonusAction, _) => "can take no bonus action".into(),
            (Gives::ActionOrBonusAction, _) => "takes an action or a bonus action but not both".into(),
            (Gives::Larger, _) => "is one size larger".into(),
            (Gives::Smaller, _) => "is one size smaller".into(),
            (Gives::NoSpells, _) => "cannot cast spells".into(),
            (Gives::NoHealing, _) => "cannot regain HP".into(),
            (Gives::MostHealing, _) => "regains the most that any healing could give".into(),
            (Gives::Revealed, _) => "gains nothing from being invisible".into(),
            (Gives::SeesInvisible, _) if provisos.take(&Predicate::Marked) => {
                "sees the marked one even if invisible".into()
            }
            (Gives::SeesInvisible, _) => "sees the invisible".into(),
            _ => return None,
        };
        Some(plight + &provisos.rest(voice))
    }

    /// The rolls that it is on, with the tests that narrow them.
    fn rolls(&self, provisos: &mut Provisos, voice: Voice) -> String {
        let (sort, after) = match self.on[..] {
            [] => return String::new(),
            [Selector::Attacked] => return format!(" for whoever attacks it{}", provisos.distance()),
            [Selector::Attack] => {
                let sort = provisos.sort_of_attack();
                (sort, Some(provisos.victim(voice) + &provisos.cause(" with ")))
            }
            [Selector::Check] if provisos.take(&Predicate::Initiative) => return " on initiative".into(),
            [Selector::Save] if !self.only_if.contains(&Predicate::Picked) => {
                (provisos.abilities(true, false), Some(provisos.threat() + &provisos.culprit()))
            }
            [Selector::Save] | [Selector::Check] | [Selector::Save, Selector::Check] => (
                provisos.abilities(self.on.contains(&Selector::Save), self.on.contains(&Selector::Check)),
                Some(if provisos.take(&Predicate::Picked) {
                    " of the picked ability".into()
                } else {
                    provisos.cause(" for ")
                }),
            ),
            _ => (String::new(), None),
        };
        let (next, plural, joint) = if self.once { ("the next ", "", "or") } else { ("", "s", "and") };
        let rolls = self.on.iter().map(|selector| match selector {
            Selector::Attack => format!("attack{plural}"),
            Selector::Attacked => format!("attack{plural} against it"),
            Selector::Save => format!("save{plural}"),
            Selector::ForcedSave => format!("save{plural} that it forces"),
            Selector::Check | Selector::Harm | Selector::Always => format!("check{plural}"),
        });
        format!(" on {next}{sort}{}{}{}", list(rolls, joint), provisos.ability_used(), after.unwrap_or_default())
    }

    pub(super) fn words_within(&self, voice: Voice) -> String {
        let mut provisos = Provisos::new(&self.only_if);
        let on = self.rolls(&mut provisos, voice);
        let signed = |amount: &Amount| format!("+{amount}").replace("+-", "−");
        let change = match &self.change {
            Change::Gives(Gives::Failure) if on.is_empty() => {
                format!("failure on {}saves, with no roll", provisos.abilities(true, false))
            }
            Change::Gives(gives @ (Gives::ResistanceToAll | Gives::ImmunityToAll)) => {
                format!("{}{}", gift(*gives), provisos.cause(" from "))
            }
            Change::Gives(gives @ (Gives::DamagingHits | Gives::MagicalHits | Gives::HalvedHits)) => {
                gift(*gives).replace("hit", &format!("{}hit", provisos.sort_of_attack()))
            }
            Change::Gives(gives) => gift(*gives).into(),
            Change::Add(amount) => signed(amount),
            Change::Subtract(amount) => format!("−{amount}"),
            Change::Ac(amount) => format!("{} AC", signed(amount)),
            Change::AcAtLeast(amount) => format!("an AC of at least {amount}"),
            Change::CritOn(face) => format!("critical hits on {face} or more"),
            Change::Damage(amount) => {
                let hit = if on.is_empty() {
                    format!(
                        " on a {}hit{}{}",
                        provisos.sort_of_attack(),
                        provisos.cause(" with "),
                        provisos.victim(voice)
                    )
                } else {
                    String::new()
                };
                format!("+{}{hit}", amount.of("damage")).replace("+-", "−").replace("+damage", "more damage")
            }
            Change::Resist(types) if provisos.take(&Predicate::Option(list(types, "and"))) => {
                "resistance to the picked type".into()
            }
            Change::Resist(types) => format!("resistance to {}", damage_types(types)),
            Change::Immune(types) => format!("immunity to {}", damage_types(types)),
            Change::Vulnerable(types) => format!("vulnerability to {}", damage_types(types)),
            Change::DamageInstead(amount) => format!("{} on a hit instead", amount.of("damage")),
            Change::CritDice(amount) => format!("more of the weapon's dice on a critical hit: {amount}"),
            Change::DamageType(kind) => format!("{kind} damage in place of the weapon's type"),
            Change::Healing(amount) => format!("{} to the healing that it gives", signed(amount)),
            Change::Absorb(types) => format!("{} damage heals it", names(*types, "or")),
            Change::Reduce(amount) => format!("{amount} less damage taken"),
            Change::Includes(conditions) => format!("counts as {}", names(*conditions, "and")),
            Change::CannotBe(conditions) => {
                format!(
                    "immunity to being {}{}{}",
                    names(*conditions, "or"),
                    provisos.cause(" by "),
                    provisos.culprit()
                )
            }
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

fn gift(gives: Gives) -> &'static str {
    match gives {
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
        Gives::DamagingHits => "at least 1 damage on a hit",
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
        Gives::HalvedHits => "half damage on a hit",
    }
}

/// Says `nonmagical` once, if it holds of them all.
fn damage_types(types: &[impl ToString]) -> String {
    let types: Vec<_> = types.iter().map(ToString::to_string).collect();
    match types.iter().map(|it| it.strip_prefix("nonmagical ")).collect::<Option<Vec<_>>>() {
        _ if DamageType::ALL.iter().all(|kind| types.contains(&kind.to_string())) => "all damage".into(),
        Some(bare) => format!("nonmagical {} damage", list(bare, "and")),
        None => format!("{} damage", list(types, "and")),
    }
}
