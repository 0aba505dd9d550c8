//! What in a monster's text became nothing that the table can play.

use super::{
    Monster,
    fields::{DIE, Field, Key},
    figure,
};

/// Something to check in a monster that was read. Each holds the start of the words that it is about.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    /// These words are not on its card.
    #[error("“{0}” was left out")]
    LeftOut(String),
    /// These words have dice, and are no attack.
    #[error("the dice in “{0}” are no attack, and will not be rolled")]
    UnusedDice(String),
    /// This attack has no dice.
    #[error("“{0}” has no dice, so it is an effect and deals no damage")]
    Effect(String),
    /// It has no attack at all.
    #[error("it has no attack; to give it one, add a line such as “Damage bite d6 (close)”")]
    NoAttack,
}

impl Warning {
    pub(super) fn left_out(words: &str) -> Self {
        Self::LeftOut(excerpt(words))
    }
}

fn excerpt(words: &str) -> String {
    const MOST: usize = 80;
    words.chars().take(MOST).chain(words.chars().nth(MOST).map(|_| '…')).collect()
}

pub(super) fn about(monster: &Monster, fields: &[Field]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let after_hp = fields.iter().filter(|field| field.key == Key::Hp).map(|field| figure(&field.text).1);
    warnings.extend(after_hp.filter(|words| !words.is_empty()).map(Warning::left_out));
    let armors = fields.iter().filter(|field| field.key == Key::Armor);
    warnings.extend(armors.rev().skip(1).map(|field| Warning::left_out(&format!("Armor {}", field.text))));

    let words = [&monster.name, &monster.armor_source, &monster.qualities, &monster.instinct].into_iter();
    let lists = monster.tags.iter().chain(&monster.moves).chain(&monster.notes);
    let attack_tags = monster.attacks.iter().flat_map(|attack| &attack.tags);
    let with_dice = words.chain(lists).chain(attack_tags).filter(|words| DIE.is_match(words));
    warnings.extend(with_dice.map(|words| Warning::UnusedDice(excerpt(words))));

    let effects = monster.attacks.iter().filter(|attack| attack.is_effect());
    warnings.extend(effects.map(|attack| Warning::Effect(excerpt(&attack.name))));
    if monster.attacks.is_empty() && fields.iter().all(|field| field.key != Key::Damage) {
        warnings.push(Warning::NoAttack);
    }
    warnings
}
