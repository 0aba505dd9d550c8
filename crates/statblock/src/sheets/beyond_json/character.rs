//! The totals that D&D Beyond works out and never stores.

use std::collections::{HashMap, HashSet};

use buckler_fifth::language::id_of;
use buckler_rules::d20::Ability;

use crate::formats::node::Node;
use crate::{PerAbility, Term};

const MOST_IN_A_LIST: usize = 1000;

/// The `typeId` of what a player has set by hand, in `characterValues`.
#[derive(Clone, Copy)]
pub(super) enum Custom {
    Ac = 1,
    AcMagic = 2,
    AcBonus = 3,
    BaseArmor = 4,
    Name = 8,
    DamageBonus = 10,
    ToHitBonus = 12,
    ToHit = 13,
    ShownAsAttack = 16,
    OffHand = 18,
    PactWeapon = 28,
    HexWeapon = 29,
    Save = 38,
    SaveBonus = 39,
    SaveMagic = 40,
    SaveTraining = 41,
}

/// A modifier that is in force.
#[derive(Clone, Copy)]
pub(super) struct Modifier<'a> {
    pub node: Node<'a>,
    /// `race`, `class`, `background`, `feat` or `item`.
    pub origin: &'a str,
    /// The level of the class that gives it.
    pub class_level: Option<i32>,
}

pub(super) struct Character<'a> {
    pub root: Node<'a>,
    /// The starting class first.
    pub classes: Vec<Node<'a>>,
    pub level: i32,
    pub proficiency: i32,
    pub scores: PerAbility,
    pub modifiers: Vec<Modifier<'a>>,
    /// The ids of class features that are of a later level, or that an optional one replaces.
    lacking: HashSet<String>,
}

pub(super) fn list(node: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    node.items().take(MOST_IN_A_LIST)
}

/// A number that a d20 could meet, or 0.
pub(super) fn small(node: Node<'_>) -> i32 {
    node.int().unwrap_or(0).clamp(-99, 99)
}

pub(super) fn level(class: Node<'_>) -> i32 {
    small(class.get("level")).clamp(1, 30)
}

/// The ability of an id from 1 to 6.
pub(super) fn ability(id: Node<'_>) -> Option<Ability> {
    Ability::ALL.get(usize::try_from(id.int()? - 1).ok()?).copied()
}

/// The definitions of a class's features, of every level. Older exports have them only under the class's own.
pub(super) fn class_features(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let own = list(class.get("classFeatures")).map(|feature| feature.get("definition"));
    let older = ["definition.classFeatures", "subclassDefinition.classFeatures"].into_iter();
    own.chain(older.filter(move |_| !class.get("classFeatures").is_some()).flat_map(move |key| list(class.get(key))))
}

/// Whether an item's magic works: it is worn or needs no wearing, and attuned or needs no attuning.
pub(super) fn is_in_use(item: Node<'_>) -> bool {
    let is = |key| item.get(key).is_true();
    let is_worn = is("equipped") || item.get("definition.canEquip").0.as_bool() == Some(false);
    is_worn && (is("isAttuned") || !is("definition.canAttune")) && !is("definition.isConsumable")
}

impl<'a> Character<'a> {
    pub fn new(root: Node<'a>) -> Self {
        let mut classes: Vec<_> = root.get("classes").items().take(13).collect();
        classes.sort_by_key(|class| !class.get("isStartingClass").is_true());
        let total = classes.iter().map(|class| level(*class)).sum::<i32>().clamp(1, 30);

        let replaced = list(root.get("optionalClassFeatures")).map(|it| it.get("affectedClassFeatureId").text());
        let mut lacking: HashSet<_> = replaced.filter(|id| !id.is_empty()).collect();
        let mut class_of = HashMap::new();
        for (place, class) in classes.iter().enumerate() {
            for feature in class_features(*class) {
                class_of.entry(feature.get("id").text()).or_insert(place);
                if small(feature.get("requiredLevel")) > level(*class) {
                    lacking.insert(feature.get("id").text());
                }
            }
        }

        let mut modifiers = Vec::new();
        for origin in ["race", "class", "background", "feat"] {
            for node in list(root.get("modifiers").get(origin)) {
                let feature = Some(node.get("componentId").text()).filter(|_| origin == "class");
                let place = feature.as_ref().and_then(|id| class_of.get(id)).copied();
                let is_for_a_first_class = node.get("availableToMulticlass").0.as_bool() == Some(false);
                if feature.is_none_or(|id| !lacking.contains(&id)) && (place <= Some(0) || !is_for_a_first_class) {
                    modifiers.push(Modifier { node, origin, class_level: place.map(|place| level(classes[place])) });
                }
            }
        }
        let items = list(root.get("inventory")).filter(|item| is_in_use(*item));
        let granted = items.flat_map(|item| list(item.get("definition.grantedModifiers"))).take(MOST_IN_A_LIST);
        modifiers.extend(granted.map(|node| Modifier { node, origin: "item", class_level: None }));

        let (proficiency, scores) = (2 + (total - 1) / 4, PerAbility::default());
        let mut character = Self { root, classes, level: total, proficiency, scores, modifiers, lacking };
        character.proficiency +=
            character.all("bonus", "proficiency-bonus").map(|it| small(it.node.get("value"))).sum::<i32>().min(9);
        character.scores = PerAbility::from_fn(|ability| character.score(ability));
        character
    }

    /// Whether the class feature of this id is the hero's yet.
    pub fn has_reached(&self, feature: Node<'_>) -> bool {
        !self.lacking.contains(&feature.text())
    }

    pub fn all(&self, kind: &str, subject: &str) -> impl Iterator<Item = Modifier<'a>> {
        let is_wanted = move |it: &Modifier<'_>| it.node.get("type").is(kind) && it.node.get("subType").is(subject);
        self.modifiers.iter().copied().filter(is_wanted)
    }

    pub fn has(&self, kind: &str, subject: &str) -> bool {
        self.all(kind, subject).next().is_some()
    }

    /// What a modifier comes to: its number, an ability's modifier, or the proficiency bonus.
    pub fn value(&self, modifier: Node<'_>) -> i32 {
        let is_proficiency = modifier.get("bonusTypes").items().any(|kind| kind.int() == Some(1));
        small(modifier.any(&["value", "fixedValue"]))
            + ability(modifier.get("statId")).map_or(0, |ability| self.modifier(ability))
            + if is_proficiency { self.proficiency } else { 0 }
    }

    /// The bonuses that always apply. One with a `restriction` does not, unless it only corrects an item.
    pub fn bonus(&self, subject: &str) -> i32 {
        let values = self.all("bonus", subject).map(|it| (self.value(it.node), it));
        values
            .filter(|(value, it)| *value < 0 || it.origin != "item" || !it.node.get("restriction").is_some())
            .map(|(value, _)| value)
            .sum()
    }

    /// What was set by hand, on the thing of this id or on the hero.
    pub fn custom(&self, kind: Custom, id: Option<&str>) -> Node<'a> {
        let is_wanted = |it: &Node<'_>| {
            it.get("typeId").int() == Some(kind as i32) && id.is_none_or(|id| it.get("valueId").text() == id)
        };
        list(self.root.get("characterValues")).find(is_wanted).map_or(Node::NONE, |it| it.get("value"))
    }

    pub fn modifier(&self, ability: Ability) -> i32 {
        Ability::modifier(self.scores[ability])
    }

    fn score(&self, of: Ability) -> i32 {
        let stat = |key| {
            list(self.root.get(key))
                .find(|stat| ability(stat.get("id")) == Some(of))
                .and_then(|stat| stat.get("value").int())
        };
        let subject = format!("{}-score", of.title().to_lowercase());
        let number = |it: Modifier<'_>| small(it.node.any(&["value", "fixedValue"]));
        let raised = self
            .all("bonus", "ability-score-maximum")
            .filter(|it| ability(it.node.get("statId")).is_none_or(|own| own == of));
        let base = stat("stats").unwrap_or(10);
        let most = base.max(20 + raised.map(number).sum::<i32>());
        let beyond_the_most =
            self.all("stackable-bonus", &subject).map(number).sum::<i32>() + stat("bonusStats").unwrap_or(0);
        let earned = (base + self.all("bonus", &subject).map(number).sum::<i32>()).min(most) + beyond_the_most;
        let score = self.all("set", &subject).map(number).fold(earned, i32::max);
        stat("overrideStats").filter(|score| *score > 0).unwrap_or(score).clamp(1, 30)
    }

    pub fn hit_points(&self) -> i32 {
        let each_level = self
            .all("bonus", "hit-points-per-level")
            .map(|it| self.value(it.node) * it.class_level.unwrap_or(self.level));
        let stored = |key| self.root.get(key).int();
        let worked_out =
            stored("baseHitPoints").unwrap_or(0) + self.modifier(Ability::Con) * self.level + each_level.sum::<i32>();
        stored("overrideHitPoints").filter(|hp| *hp > 0).unwrap_or(worked_out + stored("bonusHitPoints").unwrap_or(0))
    }

    pub fn save(&self, ability: Ability) -> i32 {
        let id = (1..).zip(Ability::ALL).find(|(_, own)| **own == ability).map_or(0, |(id, _)| id).to_string();
        let custom = |kind| self.custom(kind, Some(&id));
        let subject = format!("{}-saving-throws", ability.title().to_lowercase());
        let is_trained = self.has("proficiency", &subject) || self.has("proficiency", "saving-throws");
        // The steps are none, half, whole and double.
        let halves = custom(Custom::SaveTraining)
            .int()
            .map_or(2 * i32::from(is_trained), |step| [0, 1, 2, 4][step.clamp(1, 4) as usize - 1]);
        // An aura gives at least 1.
        let aura = self
            .all("bonus", "saving-throws")
            .filter(|it| it.node.get("statId").is_some())
            .map(|it| (1 - self.value(it.node)).max(0));
        let bonuses = self.bonus(&subject)
            + self.bonus("saving-throws")
            + aura.sum::<i32>()
            + small(custom(Custom::SaveBonus))
            + small(custom(Custom::SaveMagic));
        custom(Custom::Save)
            .int()
            .unwrap_or(self.modifier(ability) + self.proficiency * halves / 2 + bonuses)
            .clamp(-99, 99)
    }

    /// The bonus of a skill, or of initiative.
    pub fn check(&self, name: &str, ability: Ability) -> i32 {
        let (subject, of_ability) = (id_of(name), format!("{}-ability-checks", ability.title().to_lowercase()));
        let has = |kind| [&subject, &of_ability, "ability-checks"].iter().any(|subject| self.has(kind, subject));
        let training = match () {
            () if has("expertise") => 2 * self.proficiency,
            () if has("proficiency") => self.proficiency,
            () if has("half-proficiency-round-up") => (self.proficiency + 1) / 2,
            () if has("half-proficiency") => self.proficiency / 2,
            () => 0,
        };
        (self.modifier(ability)
            + training
            + self.bonus(&subject)
            + self.bonus(&of_ability)
            + self.bonus("ability-checks"))
        .clamp(-99, 99)
    }

    /// The terms of the best of armor, natural armor and Unarmored Defense.
    pub fn armor_class(&self) -> Vec<Term> {
        let term = |source: &str, value| Term { source: source.to_owned(), value };
        if let Some(ac) = self.custom(Custom::Ac, None).int() {
            return vec![term("Set by hand", ac)];
        }
        let worn = list(self.root.get("inventory"))
            .filter(|item| item.get("equipped").is_true())
            .map(|item| item.get("definition"));
        let (shields, armors): (Vec<_>, Vec<_>) =
            worn.filter(|it| it.get("armorClass").is_some() && weight(*it) > 0).partition(|it| weight(*it) == SHIELD);
        let piece = |it: Node<'_>| term(&crate::words::tidy(&it.get("name").text()), small(it.get("armorClass")));
        let dexterity = |most: i32| term("Dexterity", self.modifier(Ability::Dex).min(most));
        let set = |subject| self.all("set", subject).map(|it| self.value(it.node)).max();

        let mut ways = Vec::new();
        for armor in &armors {
            let dexterity = match weight(*armor) {
                HEAVY => None,
                MEDIUM => Some(dexterity(
                    set("ac-max-dex-armored-modifier").or(set("ac-max-dex-modifier")).unwrap_or(2).max(2),
                )),
                _ => Some(dexterity(i32::MAX)),
            };
            let style = term("Armored bonus", self.bonus("armored-armor-class"));
            ways.push([piece(*armor), style].into_iter().chain(dexterity).collect::<Vec<_>>());
        }
        // Bracers of Defense need a free arm.
        let unarmored = self
            .all("bonus", "unarmored-armor-class")
            .filter(|it| armors.is_empty() && (it.origin != "item" || shields.is_empty()));
        let unarmored = term("Unarmored bonus", unarmored.map(|it| self.value(it.node)).sum());
        if armors.is_empty() {
            ways.push(vec![term("Unarmored", 10), dexterity(i32::MAX), unarmored.clone()]);
        }
        for way in
            self.all("set", "unarmored-armor-class").filter(|it| armors.is_empty() || it.origin == "race").take(16)
        {
            let beside = |kind, subject| {
                self.all(kind, subject).find(|it| it.node.get("componentId").0 == way.node.get("componentId").0)
            };
            let is_a_monks = way.origin == "class" && ability(way.node.get("statId")) == Some(Ability::Wis);
            let most = beside("set", "ac-max-dex-modifier").map_or(i32::MAX, |it| self.value(it.node));
            let dexterity = beside("ignore", "unarmored-dex-ac-bonus").is_none().then(|| dexterity(most));
            if !is_a_monks || shields.is_empty() {
                ways.push(
                    [term("Unarmored", 10 + self.value(way.node)), unarmored.clone()]
                        .into_iter()
                        .chain(dexterity)
                        .collect(),
                );
            }
        }
        ways.extend(set("minimum-base-armor").map(|base| vec![term("Natural armor", base)]));

        let best = ways.into_iter().max_by_key(|terms| terms.iter().map(|term| term.value).sum::<i32>());
        let by_hand = self.custom(Custom::BaseArmor, None).int().map(|base| vec![term("Set by hand", base)]);
        let mut terms = by_hand.or(best).unwrap_or_default();
        terms.extend(shields.into_iter().map(piece).max_by_key(|shield| shield.value));
        let two_weapons =
            if self.custom(Custom::OffHand, None).is_true() { self.bonus("dual-wield-armor-class") } else { 0 };
        terms.push(term("Items and features", self.bonus("armor-class") + two_weapons));
        terms.push(term(
            "Added by hand",
            small(self.custom(Custom::AcMagic, None)) + small(self.custom(Custom::AcBonus, None)),
        ));
        terms.retain(|term| term.value != 0);
        terms
    }
}

const MEDIUM: i32 = 2;
const HEAVY: i32 = 3;
const SHIELD: i32 = 4;

/// An armor's `armorTypeId`, which older exports give only in words. 0 if it is no armor.
fn weight(item: Node<'_>) -> i32 {
    let named =
        (1..).zip(["Light Armor", "Medium Armor", "Heavy Armor", "Shield"]).find(|(_, name)| item.get("type").is(name));
    item.get("armorTypeId").int().or(named.map(|(id, _)| id)).unwrap_or(0)
}
