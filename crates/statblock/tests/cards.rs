//! A rich block, from its text to each kind of card.

use buckler_rules::d20::{Ability, Condition, DamageType, Feature, RuleSet, Source};
use buckler_statblock::{Card, Monster, Usage, convert_document, read};

const DOCUMENT: &str = include_str!("fixtures/marsh-queen.md");

fn queen() -> Monster {
    read(DOCUMENT.as_bytes()).unwrap().monsters.remove(0)
}

#[test]
fn the_table_gets_all_that_it_can_play() {
    let queen = queen();
    assert_eq!((queen.legendary_resistance, queen.legendary_actions, queen.passive_perception), (2, 2, 17));
    assert!(
        queen.features.contains(Feature::MagicResistance) && queen.condition_immunities.contains(Condition::Charmed)
    );
    let slashing =
        [Source::Mundane, Source::Silvered].map(|source| queen.affinities().adjust(DamageType::Slashing, 10, source));
    assert_eq!(slashing, [5, 10]);

    let action = |name| queen.action(name).unwrap();
    assert!(action("claw").attack.as_ref().unwrap().magical);
    assert_eq!(action("Fen Gifts").usage, Some(Usage::Recharge(5)));
    assert_eq!(action("Cold Gift").option_of.as_deref(), Some("Fen Gifts"));
    assert_eq!(action("Reed Screen").ac_bonus, Some(3));
    assert_eq!((action("Rake").cost, action("Rake").routines[0][0].action.as_str()), (2, "Claw"));

    let casting = action("Spellcasting").spellcasting.as_ref().unwrap();
    assert_eq!((casting.ability, casting.dc, casting.attack_bonus), (Some(Ability::Cha), Some(17), Some(9)));
    let spells: Vec<_> = casting.spells.iter().map(|spell| (spell.name.as_str(), spell.slot, spell.per_day)).collect();
    assert_eq!(
        spells[1..],
        [("Light", false, None), ("Bane", true, None), ("Fog Cloud", true, None), ("Blight", false, Some(1))]
    );
    assert_eq!(casting.slots, [4]);
}

#[test]
fn a_card_converts_her_rolls_and_keeps_the_dcs_that_she_imposes() {
    insta::assert_snapshot!(Card::new(&queen(), RuleSet::ACTIVE).to_text(100));
}

#[test]
fn under_classic_rules_a_card_keeps_its_bonuses() {
    let card = Card::new(&queen(), RuleSet::CLASSIC).to_markdown();
    assert!(
        card.contains("+8 to hit")
            && card.contains("Deception +9")
            && !card.contains("Defend")
            && !card.contains("Players roll")
    );
}

#[test]
fn a_document_comes_back_with_only_its_stat_block_changed() {
    let converted = convert_document(DOCUMENT, RuleSet::SMALL).unwrap();
    let changed = DOCUMENT.lines().zip(converted.lines()).filter(|(old, new)| old != new).map(|(_, new)| new);
    assert_eq!(converted.lines().count(), DOCUMENT.lines().count());
    insta::assert_snapshot!(changed.collect::<Vec<_>>().join("\n"));
}

#[test]
fn plain_text_is_no_document_to_convert() {
    assert_eq!(convert_document(include_str!("fixtures/layouts/book.txt"), RuleSet::ACTIVE), None);
}

#[test]
fn imported_text_stays_text() {
    let mut queen = queen();
    queen.name = "<script>alert(1)</script>\x1b[2J [x](javascript:y)".to_owned();
    queen.entries[0].text.clone_from(&queen.name);
    let card = Card::new(&queen, RuleSet::ACTIVE);
    for markup in [Card::page(&queen.name, &[card], &queen.name), card.to_markdown()] {
        assert!(markup.contains("&lt;script") && !markup.contains("<script"));
    }
    assert!(card.to_markdown().contains(r"\[x\]") && !card.to_ansi(80).contains("\x1b[2J"));
}
