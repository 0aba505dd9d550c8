//! The numbers that Foundry works out and never stores: modifiers, proficiency, AC and saves.

use std::cell::Cell;

use buckler_dice::Expr;
use buckler_fifth::language::id_of;
use buckler_rules::d20::Ability;

use crate::formats::node::{Node, join};
use crate::{Challenge, PerAbility, Term};

/// Foundry's key for each of [`SKILLS`](crate::draft::SKILLS), in that order.
pub(super) const SKILL_KEYS: [&str; 18] = [
    "acr", "ani", "arc", "ath", "dec", "his", "ins", "itm", "inv", "med", "nat", "prc", "prf", "per", "rel", "slt",
    "ste", "sur",
];

/// One change that an active effect makes.
struct Change<'a> {
    source: String,
    key: String,
    mode: Mode,
    value: Node<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Add,
    Downgrade,
    Upgrade,
    Override,
}

impl Mode {
    pub fn of(change: Node<'_>) -> Self {
        let is = |number, word| change.get("mode").int() == Some(number) || change.get("type").is(word);
        let modes = [(2, "add", Self::Add), (3, "downgrade", Self::Downgrade), (4, "upgrade", Self::Upgrade)];
        modes.into_iter().find(|(number, word, _)| is(*number, word)).map_or(Self::Override, |(.., mode)| mode)
    }

    pub fn apply(self, old: i32, value: i32) -> i32 {
        match self {
            Self::Add => old.saturating_add(value),
            Self::Downgrade => old.min(value),
            Self::Upgrade => old.max(value),
            Self::Override => value,
        }
    }
}

pub(super) struct Actor<'a> {
    pub root: Node<'a>,
    pub system: Node<'a>,
    pub scores: PerAbility,
    pub level: i32,
    pub proficiency: i32,
    changes: Vec<Change<'a>>,
    /// Set when a formula refers to something that is not known, and so counts for nothing.
    pub met_unknown: Cell<bool>,
}

/// An actor's or an item's data, which Foundry called `data` before version 10.
pub(super) fn system(document: Node<'_>) -> Node<'_> {
    document.any(&["system", "data"])
}

impl<'a> Actor<'a> {
    pub fn new(root: Node<'a>) -> Self {
        let mut actor = Self {
            root,
            system: system(root),
            scores: PerAbility::default(),
            level: 0,
            proficiency: 2,
            changes: changes(root),
            met_unknown: Cell::new(false),
        };
        actor.level = actor
            .items("class")
            .filter_map(|class| system(class).get("levels").int())
            .map(|levels| levels.clamp(0, 30))
            .take(20)
            .sum();
        let rating = actor.system.get("details.cr").text().parse().ok();
        actor.proficiency = rating.map_or(2 + (actor.level - 1).max(0) / 4, Challenge::proficiency);
        actor.scores = PerAbility::from_fn(|ability| {
            let key = format!("abilities.{ability}.value");
            let changed = |score: i32, change: &Change<'_>| {
                change.value.int().map_or(score, |value| change.mode.apply(score, value))
            };
            actor.changes_to(&key).fold(actor.system.get(&key).int().unwrap_or(10), changed).clamp(0, 99)
        });
        actor
    }

    pub fn items(&self, kind: &'static str) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.root.get("items").items().filter(move |item| item.get("type").is(kind))
    }

    fn changes_to(&self, key: &str) -> impl Iterator<Item = &Change<'a>> {
        self.changes.iter().filter(move |change| change.key.eq_ignore_ascii_case(key))
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        let key = format!("flags.dnd5e.{flag}");
        self.root.get(&key).is_true() || self.changes_to(&key).next().is_some()
    }

    pub fn modifier(&self, ability: Ability) -> i32 {
        Ability::modifier(self.scores[ability])
    }

    pub fn casting_ability(&self) -> Option<Ability> {
        let casters = self.items("class").chain(self.items("subclass")).map(|class| system(class).get("spellcasting"));
        let of_class = casters
            .filter(|casting| !casting.get("progression").is("none"))
            .find_map(|casting| casting.get("ability").text().parse().ok());
        of_class.or_else(|| self.system.get("attributes.spellcasting").text().parse().ok())
    }

    /// The DC that goes with an ability.
    pub fn dc(&self, ability: Option<Ability>) -> i32 {
        8 + self.proficiency + ability.map_or(0, |ability| self.modifier(ability))
    }

    /// A formula with its references filled in. `@mod` is `modifier`.
    pub fn formula(&self, formula: &str, modifier: i32) -> Option<Expr> {
        let mut known = true;
        let filled = pattern!(r"@(scale\.[a-z-]+\.[A-Za-z0-9_.-]*[A-Za-z0-9]|[A-Za-z0-9_.]+)").replace_all(
            formula,
            |found: &regex::Captures<'_>| {
                if let Some(scaled) = found[1].strip_prefix("scale.").and_then(|path| self.scale(path)) {
                    return scaled;
                }
                let value = if &found[1] == "mod" { Some(modifier) } else { self.reference(&found[1]) };
                known &= value.is_some();
                format!("({})", value.unwrap_or(0))
            },
        );
        self.met_unknown.set(self.met_unknown.get() || !known);
        filled.trim_start_matches([' ', '+']).parse().ok().filter(|_| known)
    }

    /// A class's number or dice at its level, such as `monk.die`.
    fn scale(&self, path: &str) -> Option<String> {
        let (owner, name) = path.split_once('.')?;
        let is_called = |identifier: Node<'_>, title: Node<'_>, name| id_of(&identifier.or(title).text()) == name;
        let mut owners = self.items("class").chain(self.items("subclass")).chain(self.items("race"));
        let owner = system(owners.find(|it| is_called(system(*it).get("identifier"), it.get("name"), owner))?);
        let name = name.split('.').next()?;
        let step =
            advancement(owner).find(|step| is_called(step.get("configuration.identifier"), step.get("title"), name))?;
        let level = owner.get("levels").int().unwrap_or(self.level);
        let reached = step.get("configuration.scale").fields().filter_map(|(from, it)| Some((from.parse().ok()?, it)));
        let (_, now) = reached.filter(|(from, _): &(i32, _)| *from <= level).max_by_key(|(from, _)| *from)?;
        let dice = now
            .any(&["faces", "die"])
            .int()
            .map(|sides| format!("{}d{sides}", now.any(&["number", "n"]).int().unwrap_or(1)));
        dice.or_else(|| Some(now.get("value").int()?.to_string()))
    }

    /// What a list such as `traits.weaponProf.value` holds, with what effects add to it.
    pub fn listed(&self, key: &str) -> Vec<String> {
        self.system.get(key).items().chain(self.changes_to(key).map(|change| change.value)).map(Node::text).collect()
    }

    /// The formulas stored at a key, and those that effects add to it.
    pub fn formulas(&self, key: &str) -> String {
        join(self.listed(key).iter().take(32).map(|it| it.trim_start_matches(['+', ' ']).to_owned()), " + ")
    }

    /// A formula's value, if it has no dice. An empty one is 0.
    pub fn number(&self, formula: Node<'_>) -> i32 {
        let value = self.formula(&formula.text(), 0).filter(|value| !value.has_dice());
        value.map_or(0, |value| value.average().clamp(-999, 999) as i32)
    }

    pub fn reference(&self, path: &str) -> Option<i32> {
        let casting = || self.casting_ability().map_or(0, |ability| self.modifier(ability));
        Some(match path.split('.').collect::<Vec<_>>()[..] {
            ["prof"] | ["attributes", "prof"] => self.proficiency,
            ["details", "level"] => self.level,
            ["abilities", ability, "mod"] => self.modifier(ability.parse().ok()?),
            ["abilities", ability, "dc"] => self.dc(Some(ability.parse().ok()?)),
            ["abilities", ability, "attack"] => self.dc(Some(ability.parse().ok()?)) - 8,
            ["attributes", "spell", "dc"] | ["attributes", "spelldc"] => self.dc(self.casting_ability()),
            ["attributes", "spell", "mod"] | ["attributes", "spellmod"] => casting(),
            ["attributes", "spell", "attack"] => casting() + self.proficiency,
            ["skills", skill, "passive"] => 10 + self.trained(SKILL_KEYS.iter().position(|key| *key == skill)?),
            ["classes", class, "levels"] => self
                .items("class")
                .find(|item| item.get("name").is(class))
                .and_then(|class| system(class).get("levels").int())?,
            _ => self.system.get(path).int()?,
        })
    }

    /// The bonuses stored at a key, and those that effects add to it.
    pub fn bonuses(&self, key: &str) -> Vec<Term> {
        let own = Term { source: "Bonus".to_owned(), value: self.number(self.system.get(key)) };
        let added =
            self.changes_to(key).map(|change| Term { source: change.source.clone(), value: self.number(change.value) });
        [own].into_iter().chain(added).filter(|term| term.value != 0).take(32).collect()
    }

    pub fn bonus(&self, key: &str) -> i32 {
        total(&self.bonuses(key))
    }

    pub fn save(&self, ability: Ability) -> i32 {
        let trained = self.system.get(&format!("abilities.{ability}.proficient")).is_true();
        let bonuses = self.bonus(&format!("abilities.{ability}.bonuses.save")) + self.bonus("bonuses.abilities.save");
        self.modifier(ability) + if trained { self.proficiency } else { 0 } + bonuses
    }

    /// A skill's bonus from ability and proficiency alone.
    fn trained(&self, skill: usize) -> i32 {
        let data = self.system.get("skills").get(SKILL_KEYS[skill]);
        let ability = data.get("ability").text().parse().unwrap_or(crate::draft::SKILLS[skill].1);
        let halves = data.get("value").text().parse::<f32>().map_or(0, |times| (times.clamp(0.0, 2.0) * 2.0) as i32);
        self.modifier(ability) + self.proficiency * halves / 2
    }

    pub fn skill(&self, skill: usize) -> i32 {
        self.trained(skill) + self.bonus(&format!("skills.{}.bonuses.check", SKILL_KEYS[skill]))
    }

    pub fn passive_perception(&self) -> i32 {
        let perception = SKILL_KEYS.iter().position(|key| *key == "prc").unwrap_or_default();
        10 + self.skill(perception) + self.bonus("skills.prc.bonuses.passive")
    }

    pub fn initiative(&self) -> i32 {
        let ability = self.system.get("attributes.init.ability").text().parse().unwrap_or(Ability::Dex);
        let is_2024 = self.root.get("items").items().any(|item| system(item).get("source.rules").text() == "2024");
        let alert = match self.has_flag("initiativeAlert") {
            true if is_2024 => self.proficiency,
            true => 5,
            false => 0,
        };
        self.modifier(ability) + self.bonus("attributes.init.bonus") + alert
    }

    /// The terms of its armor class.
    pub fn armor_class(&self) -> Vec<Term> {
        let term = |source: &str, value| Term { source: source.to_owned(), value };
        let ability = |ability: Ability| term(ability.title(), self.modifier(ability));
        let ac = self.system.get("attributes.ac");
        // Weapons carry an armor value too, which means nothing.
        let worn = |kinds: &'static [&str]| {
            let is_worn = |item: Node<'_>| {
                item.get("equipped").is_true()
                    && kinds.iter().any(|kind| item.any(&["type.value", "armor.type"]).is(kind))
            };
            self.items("equipment").find(|item| is_worn(system(*item)))
        };
        let piece = |item: Node<'_>| {
            let armor = system(item).get("armor");
            term(&item.get("name").text(), self.number(armor.get("value")) + self.number(armor.get("magicalBonus")))
        };

        let armor = worn(&["light", "medium", "heavy"]);
        let calculation = self
            .changes_to("attributes.ac.calc")
            .last()
            .filter(|_| armor.is_none())
            .map_or(ac.get("calc"), |change| change.value);
        let flat = ac.any(&["flat", "value"]).int();
        let custom = self.formula(&ac.get("formula").text(), 0).map(|sum| sum.average().clamp(0, 99) as i32);
        let mut terms = match (calculation.text().to_lowercase().as_str(), flat, armor) {
            ("flat" | "", Some(flat), _) => return vec![term("Set by hand", flat)],
            ("natural", Some(flat), _) => vec![term("Natural armor", flat)],
            ("custom", ..) if custom.is_some() => vec![term("Own formula", custom.unwrap_or(10))],
            ("mage", ..) => vec![term("Mage Armor", 13), ability(Ability::Dex)],
            ("draconic", ..) => vec![term("Draconic Resilience", 13), ability(Ability::Dex)],
            ("unarmoredmonk", ..) => vec![term("Unarmored", 10), ability(Ability::Dex), ability(Ability::Wis)],
            ("unarmoredbarb", ..) => vec![term("Unarmored", 10), ability(Ability::Dex), ability(Ability::Con)],
            ("unarmoredbard", ..) => vec![term("Unarmored", 10), ability(Ability::Dex), ability(Ability::Cha)],
            (.., Some(armor)) if system(armor).any(&["type.value", "armor.type"]).is("heavy") => vec![piece(armor)],
            (.., Some(armor)) => {
                let most = system(armor).get("armor.dex").int().unwrap_or(i32::MAX);
                vec![piece(armor), term(Ability::Dex.title(), self.modifier(Ability::Dex).min(most))]
            }
            (.., None) => vec![term("Unarmored", 10), ability(Ability::Dex)],
        };
        terms.extend(worn(&["shield"]).map(piece));
        terms.extend(self.bonuses("attributes.ac.bonus"));
        terms
    }

    /// Resistances (`dr`), immunities (`di`, `ci`) or vulnerabilities (`dv`), as a book would list them.
    pub fn defenses(&self, key: &str) -> String {
        let list = self.system.get("traits").get(key);
        let words = self.listed(&format!("traits.{key}.value")).into_iter();
        let bypasses = list.get("bypasses");
        let is_bypassed =
            |word: &String| bypasses.is_some() && word.parse().is_ok_and(buckler_rules::d20::DamageType::is_physical);
        let (weapons, others): (Vec<_>, Vec<_>) = words.partition(is_bypassed);
        let unless = [("sil", " that aren't silvered"), ("ada", " that aren't adamantine")]
            .into_iter()
            .find(|(key, _)| bypasses.holds(key));
        let weapons = (!weapons.is_empty()).then(|| {
            format!("{} from nonmagical attacks{}", weapons.join(", "), unless.map_or("", |(_, words)| words))
        });
        join([others.join(", "), weapons.unwrap_or_default(), list.get("custom").text()], "; ")
    }
}

/// The steps by which a class grows: a list, or since version 5.2 of the system a table.
pub(super) fn advancement(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let steps = class.get("advancement");
    steps.items().chain(steps.fields().map(|(_, step)| step))
}

/// Whether an item's magic works: it is not stowed, and is attuned if it must be.
pub(super) fn is_in_use(item: Node<'_>) -> bool {
    let (it, attunement) = (system(item), system(item).get("attunement"));
    let lacks_attunement = attunement.is("required") && !it.get("attuned").is_true() || attunement.int() == Some(1);
    it.get("equipped").0.as_bool() != Some(false) && !lacks_attunement
}

pub(super) fn total(terms: &[Term]) -> i32 {
    terms.iter().map(|term| term.value).sum()
}

/// The changes of the effects that are in force: the actor's own, and those that its items transfer to it.
fn changes(actor: Node<'_>) -> Vec<Change<'_>> {
    let transferred =
        actor.get("items").items().filter(|item| is_in_use(*item)).flat_map(|item| item.get("effects").items());
    let transferred =
        transferred.filter(|effect| effect.get("transfer").is_true() && !effect.get("type").is("enchantment"));
    let name = |effect: Node<'_>| effect.any(&["name", "label"]).text();
    let mut effects: Vec<_> = transferred.take(256).collect();
    // Older versions copy an item's effects to the actor.
    let own: Vec<_> = actor
        .get("effects")
        .items()
        .take(256)
        .filter(|own| effects.iter().all(|effect| name(*effect) != name(*own)))
        .collect();
    effects.extend(own);

    let changes = effects.into_iter().filter(|effect| !effect.get("disabled").is_true()).flat_map(|effect| {
        effect.any(&["changes", "system.changes"]).items().map(move |change| Change {
            source: name(effect),
            key: change.get("key").text().trim_start_matches("system.").trim_start_matches("data.").to_owned(),
            mode: Mode::of(change),
            value: change.get("value"),
        })
    });
    changes.take(1024).collect()
}
