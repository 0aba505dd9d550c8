//! An item's attack, damage and save: in its own fields up to version 3 of the system, and in activities since.

use buckler_dice::Expr;
use buckler_rules::d20::{Ability, DamageType};

use super::PLACE;
use super::actor::{Actor, system};
use crate::formats::node::{Node, bracketed, join};
use crate::{Alternative, Attack, Damage, Range, Save, Section};

#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub actor: &'a Actor<'a>,
    pub root: Node<'a>,
    pub system: Node<'a>,
}

impl<'a> Item<'a> {
    pub fn new(actor: &'a Actor<'a>, root: Node<'a>) -> Self {
        Self { actor, root, system: system(root) }
    }

    fn activities(self) -> Vec<Node<'a>> {
        let mut activities: Vec<_> =
            self.system.get("activities").fields().map(|(_, activity)| activity).take(64).collect();
        activities.sort_by_key(|activity| (activity.get("sort").int().unwrap_or(0), activity.get(PLACE).0.as_u64()));
        activities
    }

    /// The activity with this id, or else the first of one of these kinds.
    pub fn activity(self, id: Option<&str>, kinds: &[&str]) -> Node<'a> {
        let by_id = id.map_or(Node::NONE, |id| self.system.get("activities").get(id));
        let activities = self.activities();
        let by_kind = kinds.iter().find_map(|kind| activities.iter().find(|activity| activity.get("type").is(kind)));
        by_id.or(by_kind.copied().unwrap_or(Node::NONE))
    }

    pub fn activation(self) -> Node<'a> {
        let activations = self.activities().into_iter().map(|activity| activity.get("activation"));
        activations
            .into_iter()
            .find(|activation| activation.get("type").is_some())
            .unwrap_or(self.system.get("activation"))
    }

    pub fn section(self) -> Section {
        let by_name = crate::text::names::section(&self.root.get("name").text());
        by_name.unwrap_or(match self.activation().get("type").text().to_lowercase().as_str() {
            _ if self.system.get("properties").holds("trait") => Section::Trait,
            "action" => Section::Action,
            "bonus" => Section::BonusAction,
            "legendary" => Section::Legendary,
            "mythic" => Section::Mythic,
            "lair" => Section::Lair,
            kind if kind.starts_with("reaction") => Section::Reaction,
            _ if self.root.get("type").is("weapon") => Section::Action,
            _ => Section::Trait,
        })
    }

    /// Its name, with its recharge, uses and cost as a book would give them.
    pub fn title(self) -> String {
        let name = self.root.get("name").text();
        let uses = self.system.get("uses");
        let recovery = uses.get("recovery").items().next().unwrap_or(Node::NONE);
        let period = recovery.get("period").or(uses.get("per")).text().to_lowercase();
        let resistances = self
            .actor
            .system
            .get("resources.legres.max")
            .int()
            .filter(|_| name.to_lowercase().starts_with("legendary resistance"));
        let usage = match (
            period.as_str(),
            self.actor.number(uses.get("max")),
            self.system.get("recharge.value").int().or(resistances.map(|_| 0)),
        ) {
            (.., Some(face @ 1..)) => format!("Recharge {face}"),
            (.., Some(_)) if resistances > Some(0) => format!("{}/Day", resistances.unwrap_or_default()),
            ("recharge", ..) => format!("Recharge {}", recovery.get("formula").int().unwrap_or(6)),
            ("day" | "lr" | "dawn" | "dusk", most @ 1.., _) => format!("{most}/Day"),
            ("sr", most @ 1.., _) => format!("{most}/Short Rest"),
            _ => String::new(),
        };
        let cost = self
            .activation()
            .any(&["cost", "value"])
            .int()
            .filter(|&cost| cost > 1 && self.section() == Section::Legendary);
        let remarks = join([usage, cost.map_or(String::new(), |cost| format!("Costs {cost} Actions"))], ", ");
        if pattern!(r"\((?i:rech|\d|cost)").is_match(&name) { name } else { join([name, bracketed(remarks)], " ") }
    }

    pub fn has(self, property: &str) -> bool {
        let properties = self.system.get("properties");
        properties.holds(property) || properties.get(property).is_true()
    }

    /// Whether an attack is ranged, and whether it is a spell's. `None` if there is none.
    fn manner(self, activity: Node<'_>) -> Option<(bool, bool)> {
        if activity.get("type").is("attack") {
            let (way, kind) = (activity.get("attack.type.value"), self.system.get("type.value").text());
            let only_far = kind == "natural"
                && self.system.get("range.value").int() > Some(15)
                && !self.system.get("range.reach").is_some();
            let ranged = if way.is_some() { way.is("ranged") } else { kind.ends_with('R') || only_far };
            return Some((ranged, activity.get("attack.type.classification").is("spell")));
        }
        let kind = self.system.get("actionType").text().to_lowercase();
        ["mwak", "rwak", "msak", "rsak"]
            .contains(&kind.as_str())
            .then(|| (kind.starts_with('r'), kind.ends_with("sak")))
    }

    /// The modifier that `@mod` stands for.
    pub fn modifier(self, activity: Node<'_>) -> i32 {
        // A save whose DC is a formula goes by the ability that it is made with.
        let saved_with = activity.get("save.ability").items().next().unwrap_or(Node::NONE);
        let chosen = activity
            .any(&["attack.ability", "save.dc.calculation", "check.ability"])
            .or(saved_with)
            .or(self.system.get("ability"));
        let (strength, dexterity) = (self.actor.modifier(Ability::Str), self.actor.modifier(Ability::Dex));
        let casting = self.actor.casting_ability().map_or(0, |ability| self.actor.modifier(ability));
        let either = self.has("fin") || (activity.is_some() && self.system.get("type.value").is("natural"));
        match (chosen.text().parse(), self.manner(activity)) {
            (Ok(ability), _) => self.actor.modifier(ability),
            _ if chosen.is("none") => 0,
            _ if chosen.is("spellcasting") => casting,
            (_, Some((_, true))) => casting,
            _ if either => strength.max(dexterity),
            (_, Some((true, _))) if !self.has("thr") || self.system.get("type.value").text().ends_with('R') => {
                dexterity
            }
            _ => strength,
        }
    }

    /// A hero's `proficient: null` is looked up among their proficiencies.
    fn is_proficient(self) -> bool {
        let (stated, kind) = (self.system.get("proficient"), self.system.get("type.value").text());
        let category = ["simple", "martial"].into_iter().find(|category| kind.starts_with(category));
        let Some(category) = category.filter(|_| !stated.is_some() && self.actor.root.get("type").is("character"))
        else {
            return !stated.is_some() || stated.is_true();
        };
        let known = self.actor.listed("traits.weaponProf.value");
        known.iter().any(|known| *known == category[..3] || self.system.get("type.baseItem").is(known))
    }

    pub fn attack(self, id: Option<&str>) -> Option<Attack> {
        let activity = self.activity(id, &["attack"]);
        let (ranged, spell) = self.manner(activity)?;
        let roll = activity.get("attack").or(self.system.get("attack"));
        let own = self.actor.number(roll.get("bonus").or(self.system.get("attackBonus")));
        let magic = self.actor.number(self.system.get("magicalBonus"));
        let untrained = !self.is_proficient();
        let general = self.actor.bonus(&format!(
            "bonuses.{}{}ak.attack",
            if ranged { 'r' } else { 'm' },
            if spell { 's' } else { 'w' }
        ));
        let worked_out = self.modifier(activity) + if untrained { 0 } else { self.actor.proficiency } + magic + general;

        let feet = |key: &str| {
            self.system
                .get("range")
                .get(key)
                .or(activity.get("range").get(key))
                .int()
                .and_then(|feet| u32::try_from(feet).ok())
                .filter(|&feet| feet > 0)
        };
        let thrown = self.has("thr") || (feet("long").is_some() && !ranged);
        let reach = feet("reach").or(feet("value").filter(|_| !thrown)).unwrap_or(if self.has("rch") { 10 } else { 5 });
        let mut attack = Attack {
            bonus: own + if roll.get("flat").is_true() { 0 } else { worked_out },
            melee: !ranged,
            ranged: ranged || thrown,
            spell,
            magical: spell || magic > 0 || self.has("mgc"),
            reach: (!ranged).then_some(reach),
            range: feet("value").filter(|_| ranged || thrown).map(|normal| Range { normal, long: feet("long") }),
            crit_on: roll
                .get("critical.threshold")
                .or(self.system.get("critical.threshold"))
                .int()
                .and_then(|face| face.try_into().ok())
                .filter(|face| (2..20).contains(face)),
            damage: self.damage(activity),
            ..Attack::default()
        };
        let versatile = self.system.get("damage.versatile");
        let two_handed = if versatile.0.is_object() {
            self.base(versatile, activity)
        } else {
            self.rolled(&versatile.text(), activity)
        };
        if let (Some(dice), Some(usual)) = (two_handed, attack.damage.first()) {
            let damage =
                [Damage::new(dice, usual.kind)].into_iter().chain(attack.damage[1..].iter().cloned()).collect();
            attack.alternatives.push(Alternative { when: "if used with two hands".to_owned(), damage });
        }
        Some(attack)
    }

    /// A formula as plain dice and one modifier.
    pub fn rolled(self, formula: &str, activity: Node<'_>) -> Option<Expr> {
        let sum = self.actor.formula(&pattern!(r"\[[^\]]*\]").replace_all(formula, ""), self.modifier(activity))?;
        let dice = sum.dice_only();
        match sum.average() - dice.average() {
            flat if !sum.has_dice() => Some(Expr::constant(flat.max(0))),
            0 => Some(dice),
            flat => format!("{dice}{flat:+}").parse().ok(),
        }
    }

    /// A weapon's own dice, to which Foundry adds the modifier and any magic.
    fn base(self, part: Node<'_>, activity: Node<'_>) -> Option<Expr> {
        let formula = Some(formula_of(part)).filter(|formula| !formula.is_empty())?;
        let is_spell =
            activity.get("attack.type.classification").is("spell") && self.system.get("type.value").is("natural");
        let adds = pattern!(r"d\d").is_match(&formula) && !formula.contains("@mod") && !is_spell;
        self.rolled(
            &join(
                [formula, if adds { "@mod".to_owned() } else { String::new() }, self.system.get("magicalBonus").text()],
                " + ",
            ),
            activity,
        )
    }

    pub fn damage(self, activity: Node<'_>) -> Vec<Damage> {
        let kind = |types: Node<'_>| {
            types.items().next().map_or(DamageType::Untyped, |kind| kind.text().parse().unwrap_or_default())
        };
        let base = self.system.get("damage.base");
        let includes =
            activity.get("type").is("attack") && activity.get("damage.includeBase").0.as_bool() != Some(false);
        let base = includes.then(|| Some(Damage::new(self.base(base, activity)?, kind(base.get("types"))))).flatten();
        let parts = if activity.is_some() {
            activity.any(&["damage.parts", "healing"])
        } else {
            self.system.get("damage.parts")
        };
        let parts =
            parts.items().take(12).enumerate().filter_map(|(index, part)| match part.0.as_array().map(Vec::as_slice) {
                Some([formula, types, ..]) => {
                    let magic = if index == 0 { self.system.get("magicalBonus").text() } else { String::new() };
                    Some(Damage::new(
                        self.rolled(&join([Node::of(formula).text(), magic], " + "), activity)?,
                        kind(Node::of(types)),
                    ))
                }
                _ => Some(Damage::new(self.rolled(&formula_of(part), activity)?, kind(part.get("types")))),
            });
        base.into_iter().chain(parts).collect()
    }

    /// The DC of an activity's save or check.
    pub fn dc(self, roll: Node<'_>, activity: Node<'_>) -> Option<i32> {
        let by = roll.get("dc.calculation").or(roll.get("scaling"));
        match by.text().parse() {
            Ok(ability) => Some(self.actor.dc(Some(ability))),
            _ if by.is("spellcasting") || by.is("spell") => Some(self.actor.dc(self.actor.casting_ability())),
            _ => {
                let dc = self.rolled(&roll.get("dc.formula").or(roll.get("dc")).text(), activity)?;
                dc.average().try_into().ok().filter(|&dc| dc > 0)
            }
        }
    }

    pub fn save(self, id: Option<&str>) -> Option<Save> {
        let activity = self.activity(id, &["save"]);
        let roll = activity.get("save").or(self.system.get("save"));
        let mut save = Save::new(roll.get("ability").items().next()?.text().parse().ok()?, self.dc(roll, activity)?);
        if activity.is_some() || self.manner(activity).is_none() {
            save.damage = self.damage(activity);
            save.half = !save.damage.is_empty() && activity.get("damage.onSave").is("half");
        }
        Some(save)
    }
}

fn formula_of(part: Node<'_>) -> String {
    if part.get("custom.enabled").is_true() {
        return part.get("custom.formula").text();
    }
    let dice = part
        .get("denomination")
        .int()
        .filter(|&sides| sides > 0)
        .map(|sides| format!("{}d{sides}", part.get("number").int().unwrap_or(1)));
    join([dice.unwrap_or_default(), part.get("bonus").text().trim_start_matches('+').to_owned()], " + ")
}
