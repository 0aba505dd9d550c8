//! The attacks that D&D Beyond shows: weapons in hand, natural weapons and the Unarmed Strike.

use buckler_dice::Expr;
use buckler_fifth::language::id_of;
use buckler_rules::d20::{Ability, DamageType};

use super::character::{Character, Custom, ability, is_in_use, list, small};
use crate::formats::node::Node;
use crate::sheets::{MOST_ATTACKS, attack_entry};
use crate::{Alternative, Attack, Damage, Entry, Range};

/// In the order of `damageTypeId`, from 1.
const DAMAGE_TYPES: [&str; 13] = [
    "bludgeoning",
    "piercing",
    "slashing",
    "necrotic",
    "acid",
    "cold",
    "fire",
    "lightning",
    "thunder",
    "poison",
    "psychic",
    "radiant",
    "force",
];

pub(super) fn attacks(hero: &Character<'_>) -> Vec<Entry> {
    let weapons = list(hero.root.get("inventory"))
        .filter(|item| item.get("definition.attackType").is_some() && item.get("definition.damageType").is_some());
    let weapons: Vec<_> = weapons.take(MOST_ATTACKS).collect();
    let is_shown = |item: &Node<'_>| {
        item.get("equipped").is_true() || hero.custom(Custom::ShownAsAttack, Some(&item.get("id").text())).is_true()
    };
    // Many players never mark a weapon as equipped.
    let shows_all = !weapons.iter().any(is_shown);
    let weapons = weapons.iter().filter(|item| shows_all || is_shown(item)).map(|item| weapon(hero, *item));

    let actions = hero.root.get("actions").fields().flat_map(|(_, actions)| list(actions));
    let is_natural = |it: &Node<'_>| {
        it.get("displayAsAttack").is_true() && it.get("attackTypeRange").is_some() && it.get("dice").is_some()
    };
    let natural = actions.filter(is_natural).filter(|it| hero.has_reached(it.get("componentId"))).take(MOST_ATTACKS);
    let mut all: Vec<_> = weapons.chain(natural.map(|action| unarmed(hero, action))).collect();
    if all.iter().all(|attack| attack.name != "Unarmed Strike") {
        all.push(unarmed(hero, Node::NONE));
    }
    all
}

/// The sides of the Martial Arts die, for a monk.
fn martial_die(hero: &Character<'_>) -> Option<i32> {
    let mut features = hero.classes.iter().flat_map(|class| list(class.get("classFeatures")));
    features
        .find(|feature| feature.get("definition.name").is("Martial Arts"))
        .map(|it| small(it.get("levelScale.dice.diceValue")).max(4))
}

fn rolled(count: i32, sides: i32, flat: i32) -> Expr {
    let text = if flat == 0 { format!("{count}d{sides}") } else { format!("{count}d{sides}{flat:+}") };
    text.parse().ok().filter(|_| count > 0 && sides > 0).unwrap_or_else(|| Expr::constant((flat + 1).max(0).into()))
}

fn weapon(hero: &Character<'_>, item: Node<'_>) -> Entry {
    let (it, id) = (item.get("definition"), item.get("id").text());
    let custom = |kind| hero.custom(kind, Some(&id));
    let property = |name| list(it.get("properties")).find(|property| property.get("name").is(name));
    let granted = || list(it.get("grantedModifiers")).filter(|_| is_in_use(item) || !it.get("canAttune").is_true());
    let (is_ranged, kind) = (it.get("attackType").int() == Some(2), id_of(&it.get("type").text()));
    let magic: i32 = granted()
        .filter(|it| it.get("type").is("bonus") && it.get("subType").is("magic"))
        .map(|it| hero.value(it))
        .sum();

    let monks = martial_die(hero).filter(|_| it.get("isMonkWeapon").is_true() || hero.has("monk-weapon", &kind));
    let is_bound = custom(Custom::PactWeapon).is_true();
    let is_hexed = custom(Custom::HexWeapon).is_true() || is_bound && hero.has("enable-feature", "enable-hex-weapon");
    let is_magical = it.get("magic").is_true() || is_bound;
    let abilities = [
        (Ability::Str, !is_ranged || property("Finesse").is_some()),
        (Ability::Dex, is_ranged || property("Finesse").is_some() || monks.is_some()),
        (Ability::Int, is_magical && hero.has("bonus", "magic-item-attack-with-intelligence")),
        (Ability::Cha, is_hexed),
    ];
    let modifier =
        abilities.into_iter().filter(|(_, can)| *can).map(|(ability, _)| hero.modifier(ability)).max().unwrap_or(0);

    let category =
        ["simple-weapons", "martial-weapons", "firearms"][small(it.get("categoryId")).clamp(1, 3) as usize - 1];
    let is_trained = is_bound || hero.has("proficiency", category) || hero.has("proficiency", &kind);
    let way = if is_ranged { "ranged" } else { "melee" };
    let general = hero.bonus("weapon-attacks")
        + hero.bonus(&format!("{way}-weapon-attacks"))
        + hero.bonus(&format!("{way}-attacks"));
    let bonus =
        modifier + if is_trained { hero.proficiency } else { 0 } + magic + general + small(custom(Custom::ToHitBonus));

    let added = |subject: &str| hero.all("damage", subject).map(|it| hero.value(it.node)).sum::<i32>();
    let flat =
        modifier + magic + added(&kind) + added(&format!("{way}-weapon-attacks")) + small(custom(Custom::DamageBonus));
    let one_handed = if is_ranged || property("Two-Handed").is_some() { 0 } else { added("one-handed-melee-attacks") };
    let (count, sides) = (small(it.get("damage.diceCount")), small(it.get("damage.diceValue")));
    let sides = if count == 1 { sides.max(monks.unwrap_or(0)) } else { sides };
    let extra = granted().filter(|it| it.get("type").is("damage") && !it.get("restriction").is_some()).take(4);
    let extra: Vec<_> = extra
        .filter_map(|it| {
            Some(Damage::new(
                it.any(&["dice.diceString", "value"]).text().parse().ok()?,
                it.get("subType").text().parse().ok()?,
            ))
        })
        .collect();
    let damage = |dice| {
        [Damage::new(dice, it.get("damageType").text().parse().unwrap_or_default())]
            .into_iter()
            .chain(extra.clone())
            .collect()
    };
    let two_handed = property("Versatile").map(|_| Alternative {
        when: "if used with two hands".to_owned(),
        damage: damage(rolled(count, small(it.get("damage.diceValue")) + 2, flat)),
    });

    let feet = |key| it.get(key).int().and_then(|feet| feet.try_into().ok());
    let ranged = is_ranged || property("Thrown").is_some();
    let attack = Attack {
        bonus: custom(Custom::ToHit).int().unwrap_or(bonus).clamp(-99, 99),
        melee: !is_ranged,
        ranged,
        range: feet("range").filter(|_| ranged).map(|normal| Range { normal, long: feet("longRange") }),
        magical: is_magical,
        damage: damage(rolled(count, sides, flat + one_handed)),
        alternatives: two_handed.into_iter().collect(),
        ..Attack::default()
    };
    attack_entry(&custom(Custom::Name).or(it.get("name")).text(), attack)
}

/// A claw or a bite, or with no `action` the Unarmed Strike.
fn unarmed(hero: &Character<'_>, action: Node<'_>) -> Entry {
    let monks = martial_die(hero).filter(|_| !action.is_some() || action.get("isMartialArts").is_true());
    let usual = hero.modifier(ability(action.get("abilityModifierStatId")).unwrap_or(Ability::Str));
    let modifier = if monks.is_some() { usual.max(hero.modifier(Ability::Dex)) } else { usual };
    let styled = hero
        .all("set", "unarmed-damage-die")
        .map(|it| small(it.node.get("dice.diceValue")))
        .min()
        .filter(|_| !action.is_some());
    let sides = small(action.get("dice.diceValue")).max(monks.or(styled).unwrap_or(0));
    let kind = DAMAGE_TYPES[small(action.get("damageTypeId")).clamp(1, 13) as usize - 1]
        .parse()
        .unwrap_or(DamageType::Bludgeoning);
    let ranged = action.get("attackTypeRange").int() == Some(2);
    let attack = Attack {
        bonus: (modifier + hero.proficiency + hero.bonus("unarmed-attacks")).clamp(-99, 99),
        melee: !ranged,
        ranged,
        damage: vec![Damage::new(rolled(small(action.get("dice.diceCount")).max(1), sides, modifier), kind)],
        ..Attack::default()
    };
    attack_entry(&if action.is_some() { action.get("name").text() } else { "Unarmed Strike".to_owned() }, attack)
}
