//! A block that is built on another, and says only what differs.

use buckler_rules::d20::{Ability, Edition};

use super::{Draft, Field};
use crate::{Doubt, Entry, Error, Monster, bestiary};

impl Draft {
    /// Inherits from a built-in monster, which is looked for in `edition` first.
    pub fn inherit_built_in(
        &mut self,
        name: &str,
        edition: Option<Edition>,
        keeps: impl Fn(&Entry) -> bool,
    ) -> Result<(), Error> {
        let mut editions = edition.into_iter().chain(Edition::ALL.iter().copied());
        let Some(base) = editions.find_map(|edition| bestiary::monster(edition, name).ok()) else {
            let stands_alone = self.get(Field::Ac).is_some() && self.get(Field::Hp).is_some();
            self.doubt(name, Doubt::Missing);
            return if stands_alone { Ok(()) } else { Err(Error::UnknownBase(name.to_owned())) };
        };
        if let Some(wanted) = edition.filter(|&wanted| wanted != base.edition) {
            self.doubt(&format!("The {wanted} {name}"), Doubt::Missing);
        }
        self.inherit(base, keeps);
        Ok(())
    }

    /// Fills the gaps from `base`, and takes the entries that `keeps` allows, unless one of its own has the name.
    pub fn inherit(&mut self, base: &Monster, keeps: impl Fn(&Entry) -> bool) {
        for (own, inherited) in [(&mut self.name, &base.name), (&mut self.kind, &base.kind)] {
            if own.is_empty() {
                own.clone_from(inherited);
            }
        }
        self.edition = self.edition.or(Some(base.edition));
        self.inherit_header(base);

        let is_replaced =
            |entry: &Entry| self.entries.iter().any(|own| own.section == entry.section && own.is_called(&entry.name));
        let kept: Vec<_> = base.entries.iter().filter(|entry| keeps(entry) && !is_replaced(entry)).cloned().collect();
        // An entry with text is read again, and raises its own doubts.
        let is_kept = |place: &str| kept.iter().any(|entry| entry.text.is_empty() && entry.name == place);
        self.unread.extend(base.unread.iter().filter(|unread| is_kept(&unread.place)).cloned());
        self.entries.splice(..0, kept);
        self.entries.sort_by_key(|entry| entry.section);
    }

    fn inherit_header(&mut self, base: &Monster) {
        // What follows from a score follows this block's.
        let mut changed = base.clone();
        for (index, &ability) in Ability::ALL.iter().enumerate() {
            changed.set_score(ability, *self.scores[index].get_or_insert(base.scores[ability]));
            self.saves[index].get_or_insert(changed.saves[ability]);
        }
        let skills: Vec<_> = changed.skills.iter().map(|(skill, bonus)| format!("{skill} {bonus:+}")).collect();
        let figures = [
            (Field::Ac, format!("{} {}", base.ac, base.ac_note)),
            (Field::Hp, format!("{} {}", base.hp, base.hp_note)),
            (Field::Speed, base.speed.clone()),
            (Field::Initiative, changed.initiative.to_string()),
            (Field::Skills, skills.join(", ")),
            (Field::Challenge, base.challenge.map(String::from).unwrap_or_default()),
        ];
        let details =
            changed.details.into_iter().filter_map(|(label, text)| Some((crate::text::label(&label)?.0, text)));
        for (field, text) in figures.into_iter().chain(details) {
            if self.get(field).is_none() {
                self.field(field, text);
            }
        }
    }
}
