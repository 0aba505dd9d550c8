//! The GM's own abilities, which come before the built-in ones.

use std::sync::Arc;

use buckler_rules::d20::Edition;

use crate::language::Definition;
use crate::packs::{self, NotFound};

#[derive(Debug, Clone, Default)]
pub struct Library(Arc<[Definition]>);

impl FromIterator<Definition> for Library {
    fn from_iter<I: IntoIterator<Item = Definition>>(definitions: I) -> Self {
        Self(definitions.into_iter().collect())
    }
}

impl Library {
    pub fn definitions(&self) -> &[Definition] {
        &self.0
    }

    /// The GM's ability of this name. One of the other edition serves too, but hides no built-in one.
    pub fn own(&self, edition: Edition, name: &str) -> Option<&Definition> {
        let called = self.0.iter().filter(|definition| definition.is_called(name));
        let of = |wanted| called.clone().rfind(|definition| definition.edition == wanted);
        let of_another = || called.clone().next().filter(|_| packs::find(edition, name).is_err());
        of(Some(edition)).or_else(|| of(None)).or_else(of_another)
    }

    /// The ability that a name means: the GM's, or else a built-in one.
    pub fn find(&self, edition: Edition, name: &str) -> Result<&Definition, NotFound> {
        if let Some(own) = self.own(edition, name) {
            return Ok(own);
        }
        let names = self.0.iter().map(|definition| definition.name.as_str());
        let built_in = packs::find(edition, name).map_err(|missing| missing.or_among(names))?;
        Ok(self.own(edition, &built_in.name).unwrap_or(built_in))
    }

    /// The GM's abilities that serve in an edition.
    pub fn in_edition(&self, edition: Edition) -> impl Iterator<Item = &Definition> {
        let serves = move |it: &&Definition| self.own(edition, &it.name).is_some_and(|own| std::ptr::eq(own, *it));
        self.0.iter().filter(serves)
    }

    /// Whether this is one of the GM's, and not a built-in one that reads the same.
    pub fn holds(&self, definition: &Definition) -> bool {
        self.0.as_ptr_range().contains(&std::ptr::from_ref(definition))
    }

    /// As [`packs::search`], with the GM's first, and without the built-in ones that they hide.
    pub fn search(&self, edition: Edition, query: &str) -> Vec<&Definition> {
        let is_wanted = |it: &&Definition| it.aliases.iter().chain([&it.name]).any(|name| packs::matches(name, query));
        let mut found: Vec<_> = self.in_edition(edition).filter(is_wanted).collect();
        found.extend(packs::search(edition, query).into_iter().filter(|it| self.own(edition, &it.name).is_none()));
        found.sort_by_key(|definition| !definition.is_called(query));
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(edition: Option<Edition>, name: &str) -> Definition {
        Definition { edition, ..Definition::named(name) }
    }

    #[test]
    fn an_ability_of_one_edition_serves_in_both_but_hides_a_built_in_one_only_in_its_own() {
        let library: Library =
            [of(Some(Edition::E2014), "Fireball"), of(Some(Edition::E2014), "Zap")].into_iter().collect();
        let is_own = |edition, name| library.holds(library.find(edition, name).unwrap());
        assert!(is_own(Edition::E2014, "fireball") && !is_own(Edition::E2024, "fireball"));
        assert!(is_own(Edition::E2014, "zap") && is_own(Edition::E2024, "zap"));
        assert_eq!(library.find(Edition::E2024, "zapp").unwrap_err().nearest.as_deref(), Some("Zap"));
    }

    #[test]
    fn a_search_lists_a_hidden_built_in_ability_once_as_the_gms() {
        let library: Library = [of(None, "Fireball")].into_iter().collect();
        let found = library.search(Edition::E2014, "fireball");
        let found: Vec<_> = found.into_iter().map(|it| (it.name.as_str(), library.holds(it))).collect();
        assert_eq!(
            found,
            [
                ("Fireball", true),
                ("Delayed Blast Fireball", false),
                ("Necklace of Fireballs", false),
                ("Staff of Fire: Fireball", false),
                ("Wand of Fireballs", false)
            ]
        );
    }
}
