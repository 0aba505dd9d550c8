//! The bonuses of the skills that a build trains.

use std::collections::BTreeMap;

use buckler_rules::d20::Ability;

use super::figures::Hero;
use crate::language::same_name;

/// In alphabetical order, each with its ability.
pub const SKILLS: [(&str, Ability); 18] = [
    ("acrobatics", Ability::Dex),
    ("animal handling", Ability::Wis),
    ("arcana", Ability::Int),
    ("athletics", Ability::Str),
    ("deception", Ability::Cha),
    ("history", Ability::Int),
    ("insight", Ability::Wis),
    ("intimidation", Ability::Cha),
    ("investigation", Ability::Int),
    ("medicine", Ability::Wis),
    ("nature", Ability::Int),
    ("perception", Ability::Wis),
    ("performance", Ability::Cha),
    ("persuasion", Ability::Cha),
    ("religion", Ability::Int),
    ("sleight of hand", Ability::Dex),
    ("stealth", Ability::Dex),
    ("survival", Ability::Wis),
];

impl Hero<'_> {
    /// Those that come to just their ability's modifier are left out.
    pub(super) fn skills(&self) -> BTreeMap<String, i32> {
        let build = &self.sheet.build;
        let given = self.sources.iter().flat_map(|(source, _)| &source.skills);
        let training = |skill: &str, ability| {
            let is_it = |name: &String| same_name(name, skill);
            if build.expertise.iter().any(is_it) {
                2 * self.proficiency()
            } else if build.proficiencies.iter().chain(given.clone()).any(is_it) {
                self.proficiency()
            } else {
                let helps = self
                    .figures
                    .iter()
                    .filter(|(it, _)| it.of_abilities.is_empty() || it.of_abilities.contains(&ability));
                helps.filter_map(|(it, _)| Some(it.skills_add?.of(self.proficiency()))).max().unwrap_or(0)
            }
        };
        let all = SKILLS
            .iter()
            .map(|&(skill, ability)| (skill, ability, training(skill, ability) + self.sum(|it| it.all_skills)));
        all.filter(|(.., more)| *more != 0)
            .map(|(skill, ability, more)| (skill.to_owned(), self.modifier(ability) + more))
            .collect()
    }
}
