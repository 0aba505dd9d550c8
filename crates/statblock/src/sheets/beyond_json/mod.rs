//! D&D Beyond's JSON, which stores choices and modifiers and no totals.

mod attacks;
mod character;

use buckler_fifth::language::id_of;
use buckler_rules::d20::{Ability, Edition};

use self::character::{Character, ability, class_features, is_in_use, level, list, small};
use crate::draft::{SKILLS, affinities};
use crate::formats::node::{Node, join};
use crate::prose::conditions;
use crate::text::markup::plain;
use crate::words::tidy;
use crate::{Details, Error, Hero, HeroFeature, HeroSpell, PerAbility, Section, Term, Usage};

pub(crate) fn is_hero(record: Node<'_>) -> bool {
    record.get("baseHitPoints").is_some() && record.get("stats").is_some()
}

pub(crate) fn hero(root: Node<'_>) -> Result<Hero, Error> {
    let character = Character::new(root);
    let subjects = |kind| {
        let of_kind = character
            .modifiers
            .iter()
            .filter(|it| it.node.get("type").is(kind) && !it.node.get("restriction").is_some());
        join(of_kind.map(|it| it.node.get("subType").text().replace('-', " ")), "; ")
    };
    let skills =
        SKILLS.iter().map(|(skill, ability)| (skill.to_lowercase(), character.check(skill, *ability), *ability));
    let class = |class: &Node<'_>| (tidy(&class.get("definition.name").text()), level(*class) as u8);
    let subclasses = character.classes.iter().map(|class| tidy(&class.get("subclassDefinition.name").text()));
    let is_2024 = |class: &Node<'_>| class_features(*class).any(|it| it.get("name").text().starts_with("Core "));
    let masteries = character.modifiers.iter().filter(|it| it.node.get("type").is("weapon-mastery"));
    let weapon = |name: String| Some(tidy(name.split_once('(')?.1.trim_end_matches(')')));

    let ac_terms = character.armor_class();
    let mut hero = Hero {
        name: tidy(&root.get("name").text()),
        ac: ac_terms.iter().map(|term| term.value).sum::<i32>().clamp(0, 199),
        ac_terms,
        hp: character.hit_points().try_into().ok().filter(|hp| (1..=1_000_000).contains(hp)).ok_or(Error::HitPoints)?,
        initiative: character.check("initiative", Ability::Dex),
        scores: character.scores,
        saves: PerAbility::from_fn(|ability| character.save(ability)),
        passive_perception: (10 + character.check("perception", Ability::Wis) + character.bonus("passive-perception"))
            .clamp(0, 199),
        resistances: affinities(&subjects("resistance")).0,
        immunities: affinities(&subjects("immunity")).0,
        vulnerabilities: affinities(&subjects("vulnerability")).0,
        attacks: attacks::attacks(&character),
        details: Details {
            edition: Some(if character.classes.iter().any(is_2024) { Edition::E2024 } else { Edition::E2014 }),
            classes: character.classes.iter().map(class).collect(),
            subclasses: subclasses.filter(|name| !name.is_empty()).collect(),
            species: tidy(&root.any(&["race.fullName", "race.baseName"]).text()),
            skills: skills
                .filter(|(_, bonus, ability)| *bonus != character.modifier(*ability))
                .map(|(skill, bonus, _)| (skill, bonus))
                .collect(),
            condition_immunities: conditions::named(&subjects("immunity")),
            masteries: masteries.filter_map(|it| weapon(it.node.get("friendlySubtypeName").text())).collect(),
            features: features(&character),
            spells: spells(&character),
            unread: Vec::new(),
        },
        ..Hero::default()
    };
    if character.classes.is_empty() {
        hero.details.unread.push("Class and level are blank: taken as level 1".to_owned());
    }
    read_casting(&character, &mut hero);
    super::finish(&mut hero);
    Ok(hero)
}

fn read_casting(character: &Character<'_>, hero: &mut Hero) {
    let casts = |class: &Node<'_>| {
        ["definition", "subclassDefinition"].iter().any(|key| class.get(key).get("canCastSpells").is_true())
    };
    let casters: Vec<_> = character.classes.iter().copied().filter(casts).collect();
    hero.slots = super::slots(hero);

    let of_classes = casters.iter().filter_map(|class| {
        let casting =
            ability(class.any(&["definition.spellCastingAbilityId", "subclassDefinition.spellCastingAbilityId"]))?;
        Some((casting, id_of(&class.get("definition.name").text())))
    });
    let granted = character.root.get("spells").fields().flat_map(|(_, spells)| list(spells));
    let innate = granted.filter_map(|spell| Some((ability(spell.get("spellCastingAbilityId"))?, String::new())));
    let best = |(casting, _): &(Ability, String)| character.modifier(*casting);
    let Some((casting, class)) = of_classes.max_by_key(best).or_else(|| innate.max_by_key(best)) else { return };
    let bonus =
        |subject: &str| (character.bonus(subject) + character.bonus(&format!("{class}-{subject}"))).clamp(0, 99);
    let terms = [
        ("Base", 8),
        ("Proficiency", character.proficiency),
        (casting.title(), character.modifier(casting)),
        ("Items", bonus("spell-save-dc")),
    ];
    hero.spell_dc_terms = terms
        .iter()
        .filter(|(_, value)| *value != 0)
        .map(|(source, value)| Term { source: (*source).to_owned(), value: *value })
        .collect();
    hero.spell_dc = Some(terms.iter().map(|(_, value)| value).sum());
    hero.spell_attack = Some(character.proficiency + character.modifier(casting) + bonus("spell-attacks"));
}

fn section(activation: Node<'_>) -> Section {
    match activation.get("activationType").int() {
        Some(1) => Section::Action,
        Some(3) => Section::BonusAction,
        Some(4) => Section::Reaction,
        _ => Section::Trait,
    }
}

/// A `limitedUse`: a number, to which an ability's modifier or the proficiency bonus is added, or which it multiplies.
fn usage(character: &Character<'_>, limit: Node<'_>) -> Option<Usage> {
    let with = |most: i32, more: Option<i32>, operator| {
        more.map_or(most, |more| if limit.get(operator).int() == Some(2) { most * more } else { most + more })
    };
    let by_ability = ability(limit.get("statModifierUsesId")).map(|ability| character.modifier(ability));
    let most = with(limit.get("maxUses").int().unwrap_or(0).clamp(0, 255), by_ability, "operator")
        .max(by_ability.is_some().into());
    let most = with(
        most,
        limit.get("useProficiencyBonus").is_true().then_some(character.proficiency),
        "proficiencyBonusOperator",
    );
    let most = u8::try_from(most).ok().filter(|most| *most > 0)?;
    let reset = limit.get("resetType");
    Some(if reset.int() == Some(1) || reset.is("Short Rest") { Usage::PerRest(most) } else { Usage::PerDay(most) })
}

fn features(character: &Character<'_>) -> Vec<HeroFeature> {
    let root = character.root;
    let feature = |it: Node<'_>| {
        // A snippet is shorter, but may have `{{…}}` where its figures belong.
        let text = Some(it.get("snippet").text()).filter(|text| !text.is_empty() && !text.contains("{{"));
        let text = text.unwrap_or_else(|| it.get("description").text());
        let text = plain(&pattern!(r"\{\{.*?\}\}").replace_all(&text[..text.floor_char_boundary(600)], "…"));
        let name = pattern!(r"^\d+: ").replace(&it.get("name").text(), "").into_owned();
        HeroFeature {
            name,
            usage: usage(character, it.get("limitedUse")),
            section: section(it.get("activation")),
            text,
            part_of: None,
        }
    };
    let definitions = |key| list(root.get(key)).map(|it| it.get("definition"));
    let of_classes = character
        .classes
        .iter()
        .flat_map(|class| class_features(*class))
        .filter(|it| character.has_reached(it.get("id")));
    let of_species = definitions("race.racialTraits").filter(|it| small(it.get("requiredLevel")) <= character.level);
    let is_false = |feat: &Node<'_>| list(feat.get("categories")).any(|tag| tag.get("tagName").is("__DISGUISE_FEAT"));
    let owners: Vec<_> =
        of_classes.chain(of_species).chain(definitions("feats").filter(|feat| !is_false(feat))).take(500).collect();
    let mut found: Vec<_> =
        owners.iter().filter(|it| !it.get("hideInSheet").is_true()).map(|it| feature(*it)).collect();

    let under = |key| root.get(key).fields().flat_map(|(_, parts)| list(parts)).take(500);
    let options = under("options").map(|option| (option, option.get("definition")));
    let givers: Vec<_> =
        owners.iter().copied().chain(options.clone().map(|(_, it)| it)).map(|it| (it.get("id").text(), it)).collect();
    for (part, it) in options.chain(under("actions").map(|action| (action, action))) {
        let id = part.get("componentId").text();
        // What nothing gives is left over from a false feat, or belongs to a later level.
        if let Some((_, giver)) = givers.iter().find(|(own, _)| *own == id) {
            found.push(HeroFeature { part_of: Some(feature(*giver).name), ..feature(it) });
        }
    }
    found.extend(list(root.get("customActions")).map(feature));
    let is_magic = |item: &Node<'_>| {
        is_in_use(*item)
            && item.get("definition.magic").is_true()
            && (item.get("equipped").is_true() || item.get("isAttuned").is_true())
    };
    let items = list(root.get("inventory")).filter(is_magic);
    found.extend(items.map(|item| HeroFeature {
        usage: usage(character, item.get("limitedUse")),
        ..feature(item.get("definition"))
    }));
    found
}

fn spells(character: &Character<'_>) -> Vec<HeroSpell> {
    let spell = |entry: Node<'_>| {
        let it = entry.get("definition");
        HeroSpell {
            name: it.get("name").text(),
            level: small(it.get("level")).clamp(0, 9) as u8,
            section: section(it.get("activation")).max(Section::Action),
            concentration: it.get("concentration").is_true(),
            attack: it.get("requiresAttackRoll").is_true(),
            save: ability(it.get("saveDcAbilityId")).filter(|_| it.get("requiresSavingThrow").is_true()),
            ..HeroSpell::default()
        }
    };
    let mut found = Vec::new();
    for book in list(character.root.get("classSpells")).take(13) {
        let is_ready = |entry: Node<'_>| entry.get("prepared").is_true() || entry.get("alwaysPrepared").is_true();
        // A class that knows its spells marks none.
        let prepares = list(book.get("spells"))
            .any(|entry| entry.get("prepared").is_true() && small(entry.get("definition.level")) > 0);
        let ready = |(entry, spell): (_, HeroSpell)| HeroSpell {
            unprepared: prepares && spell.level > 0 && !is_ready(entry),
            ..spell
        };
        found.extend(list(book.get("spells")).map(|entry| (entry, spell(entry))).map(ready));
    }
    // An item's spells spend its charges, which are its pool.
    for origin in ["race", "class", "background", "feat"] {
        for entry in list(character.root.get("spells").get(origin))
            .filter(|it| origin != "class" || character.has_reached(it.get("componentId")))
        {
            let mut spell = spell(entry);
            if spell.level > 0 && !entry.get("usesSpellSlot").is_true() {
                spell.per_day = usage(character, entry.get("limitedUse"))
                    .map(|(Usage::PerDay(most) | Usage::PerRest(most) | Usage::Recharge(most))| most);
                spell.at_will = spell.per_day.is_none();
            }
            found.push(spell);
        }
    }
    found
}
