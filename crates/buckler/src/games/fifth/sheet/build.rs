//! The keys that build a hero, and the note of which figures were stated.

use buckler_fifth::hero::Classes;
use buckler_fifth::language::id_of;
use buckler_rules::d20::{Ability, Edition};

use super::{Listing, OptionalKey};
use crate::games::fifth::{Sheet, limits};
use crate::table::Refusal;

/// The most entries in one of a build's lists.
const MOST: usize = 40;

impl Listing {
    /// Works out again what follows from the build of `sheet`, which is `before` with this listing's other keys on it.
    pub(super) fn build_on(&self, sheet: &mut Sheet, before: &Sheet, edition: Edition) -> Result<(), Refusal> {
        self.write_build(sheet)?;
        sheet.build.check(edition).map_err(|fault| Refusal::invalid(fault.to_string()))?;
        let stated = &mut sheet.worked_out.stated;
        if before.build.is_empty() && *before != Sheet::blank() {
            stated.extend(Self::typed_on(before).stated());
        }
        for key in self.unset.iter().flatten() {
            stated.retain(|figure| !key.covers(figure));
        }
        stated.extend(self.stated());
        // A page sends back every attack. One that it changed is stated from then on.
        let is_untouched = |name: &String| sheet.attacks.iter().any(|it| Some(it) == before.action(name));
        sheet.worked_out.attacks = before.worked_out.attacks.iter().filter(|it| is_untouched(it)).cloned().collect();
        sheet.work_out(edition);
        Ok(())
    }

    fn write_build(&self, sheet: &mut Sheet) -> Result<(), Refusal> {
        let build = &mut sheet.build;
        if let Some(Classes(classes)) = &self.classes {
            limits::at_most("classes", classes.len(), MOST)?;
            let tidied = |(name, level): &(String, u8)| Ok((id_of(&limits::name("classes", name)?), *level));
            build.classes = Classes(classes.iter().map(tidied).collect::<Result<_, Refusal>>()?);
        }
        for (key, given, kept) in [
            ("subclasses", &self.subclasses, &mut build.subclasses),
            ("weapons", &self.weapons, &mut build.weapons),
            ("masteries", &self.masteries, &mut build.masteries),
            ("proficiencies", &self.proficiencies, &mut build.proficiencies),
            ("expertise", &self.expertise, &mut build.expertise),
        ] {
            let Some(names) = given else { continue };
            limits::at_most(key, names.len(), MOST)?;
            *kept = names.iter().map(|name| limits::name(key, name)).collect::<Result<_, _>>()?;
        }
        for (key, given, kept) in
            [("species", &self.species, &mut build.species), ("armor", &self.armor, &mut build.armor)]
        {
            let Some(name) = given else { continue };
            let is_none = name.trim().is_empty() || name.eq_ignore_ascii_case("none");
            *kept = if is_none { String::new() } else { limits::name(key, name)? };
        }
        build.shield = self.shield.unwrap_or(build.shield);
        Ok(())
    }

    /// The keys that it gives, of those that a build would work out.
    fn stated(&self) -> Vec<String> {
        macro_rules! given {
            ($($key:ident),+) => { [$(self.$key.is_some().then_some(stringify!($key))),+] };
        }
        let keys = given!(ac, hp, level, initiative, passive_perception, spell_dc, attacks_per_turn, slots, pact_slots);
        let saves = self.saves.iter().flatten().map(|(ability, _)| format!("saves.{ability}"));
        keys.into_iter().flatten().map(String::from).chain(saves).collect()
    }

    /// What must have been typed on a sheet that had no build.
    fn typed_on(sheet: &Sheet) -> Self {
        let saves = Ability::ALL.iter().map(|ability| (*ability, sheet.save(*ability)));
        Self {
            ac: Some(sheet.ac),
            hp: Some(0),
            initiative: Some(sheet.initiative).filter(|bonus| *bonus != 0),
            saves: Some(saves.filter(|(_, bonus)| *bonus != 0).collect()),
            passive_perception: sheet.passive_perception,
            spell_dc: sheet.spell_dc,
            attacks_per_turn: Some(sheet.attacks_per_turn).filter(|count| *count > 1),
            slots: Some(sheet.slots.clone()).filter(|slots| !slots.is_empty()),
            pact_slots: sheet.pact_slots,
            ..Self::default()
        }
    }
}

impl OptionalKey {
    /// Those that a build works out.
    pub const WORKED_OUT: [Self; 11] = [
        Self::Ac,
        Self::Hp,
        Self::Level,
        Self::Initiative,
        Self::Saves,
        Self::PassivePerception,
        Self::SpellDc,
        Self::SpellAttack,
        Self::AttacksPerTurn,
        Self::Slots,
        Self::PactSlots,
    ];

    /// Whether it is the key of a figure such as `hp` or `saves.con`.
    fn covers(self, figure: &str) -> bool {
        serde_json::json!(self).as_str() == figure.split('.').next()
    }
}
