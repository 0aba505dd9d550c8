//! All that a fight is played by and does not change: its settings, its abilities and everyone's figures.
//!
//! Both lists only grow, so a number in one means the same for as long as the table lasts.

use std::sync::Arc;

use buckler_rules::d20::{Affinities, Condition, Edition, MonsterDamage, Portent, RollsCountAs, RuleSet, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::modifiers::{Listening, bits_of};
use super::{Known, Profile};
use crate::language::{
    AttackStep, Definition, Does, Drain, Kind, Lasting, Modifier, Refill, Step, Trigger, Verb, Whom, Window, Zone,
};
use crate::library::Library;
use crate::packs::NotFound;
use crate::sparse::is_default;

/// The one condition that has levels, and so is no [`Condition`].
const EXHAUSTION: &str = "exhaustion";

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub monster_damage: MonsterDamage,
    pub massive_damage: bool,
    /// Off: players are never told a DC or a margin.
    pub show_dc: bool,
    pub portent: Portent,
    pub rolls_count_as: RollsCountAs,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            monster_damage: MonsterDamage::default(),
            massive_damage: false,
            show_dc: true,
            portent: Portent::default(),
            rolls_count_as: RollsCountAs::default(),
        }
    }
}

/// A place in [`Rulebook::kept`]. The first holds an ability that does nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AbilityId(pub u32);

/// A place in the rulebook's profiles. The first is no one's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ProfileId(pub u32);

/// An ability itself (part 0), or the nth effect that is written in it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Origin {
    pub ability: AbilityId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub part: u8,
}

impl From<AbilityId> for Origin {
    fn from(ability: AbilityId) -> Self {
        Self { ability, part: 0 }
    }
}

/// A definition, as a table keeps it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Kept {
    pub definition: Definition,
    #[serde(default, skip_serializing_if = "is_default")]
    pub provenance: Provenance,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Provenance {
    /// One creature's own, which no name finds.
    #[default]
    Own,
    BuiltIn(Edition),
    /// It takes the place of a built-in one of its name.
    Homebrew,
}

/// The modifiers and triggers of one [`Origin`].
#[derive(Debug, Default)]
pub(super) struct Rules {
    /// Each with the bits of its selectors.
    pub modifiers: Vec<(u32, Modifier)>,
    pub triggers: Vec<Trigger>,
    pub listening: Listening,
    pub lasting: Option<Arc<Lasting>>,
}

#[derive(Debug)]
struct Entry {
    kept: Arc<Kept>,
    id: String,
    scales: bool,
    only_attack: Option<AttackStep>,
    nature: (bool, Source),
    /// Its last part is the mark that its user is given.
    marks_its_user: bool,
    parts: Vec<Rules>,
}

/// A profile, with what follows from it.
#[derive(Debug, Default)]
pub(super) struct Figures {
    pub profile: Arc<Profile>,
    /// `None` if all damage is taken as it comes.
    pub affinities: Option<Affinities>,
    /// Its abilities that have modifiers or triggers.
    pub passives: Vec<(AbilityId, Listening)>,
    pub listening: Listening,
    pub refills_each_turn: bool,
}

#[derive(Debug, Clone)]
pub struct Rulebook {
    pub rules: RuleSet,
    pub settings: Settings,
    /// Where a name that is not kept yet is looked for, before the packs. A table stores none of it but what it keeps.
    pub library: Library,
    edition: Edition,
    entries: Vec<Arc<Entry>>,
    profiles: Vec<Arc<Figures>>,
    conditions: [(AbilityId, Listening); Condition::ALL.len()],
    exhaustion: AbilityId,
}

impl Default for Rulebook {
    /// With no ability at all, not even the conditions.
    fn default() -> Self {
        let mut blank = Self {
            rules: RuleSet::default(),
            settings: Settings::default(),
            library: Library::default(),
            edition: Edition::default(),
            entries: Vec::new(),
            profiles: vec![Arc::default()],
            conditions: Default::default(),
            exhaustion: AbilityId::default(),
        };
        blank.push(Arc::default());
        blank
    }
}

impl Rulebook {
    pub fn new(edition: Edition, rules: RuleSet, settings: Settings) -> Self {
        Self::with_library(edition, rules, settings, Library::default())
    }

    pub fn with_library(edition: Edition, rules: RuleSet, settings: Settings, library: Library) -> Self {
        let mut rulebook = Self { edition, rules, settings, library, ..Self::default() };
        rulebook.keep_conditions();
        rulebook
    }

    #[inline]
    pub fn edition(&self) -> Edition {
        self.edition
    }

    /// Goes by the definitions that are kept for this edition. [`Self::keep_conditions`] adds those that are lacking.
    pub fn set_edition(&mut self, edition: Edition) {
        self.edition = edition;
        (0..self.entries.len() as u32).for_each(|place| self.note_condition(AbilityId(place)));
    }

    pub fn keep_conditions(&mut self) {
        for name in Condition::ALL.iter().map(|condition| condition.name()).chain([EXHAUSTION]) {
            self.look_up(name).expect("a test finds every condition in the packs");
        }
    }

    fn note_condition(&mut self, ability: AbilityId) {
        let entry = self.entry(ability);
        if entry.kept.definition.kind() == Kind::Condition && self.find(&entry.id) == Some(ability) {
            match Condition::ALL.iter().find(|condition| condition.name() == entry.id) {
                Some(condition) => self.conditions[*condition as usize] = (ability, entry.parts[0].listening),
                None if entry.id == EXHAUSTION => self.exhaustion = ability,
                None => {}
            }
        }
    }

    /// The kept ability that a name means at this table.
    pub fn find(&self, name: &str) -> Option<AbilityId> {
        let latest = |provenance| {
            let is_it =
                |entry: &Arc<Entry>| entry.kept.provenance == provenance && entry.kept.definition.is_called(name);
            self.entries.iter().rposition(is_it).map(|place| AbilityId(place as u32))
        };
        latest(Provenance::Homebrew).or_else(|| latest(Provenance::BuiltIn(self.edition)))
    }

    /// The ability that a name means, which is kept from now on.
    pub fn look_up(&mut self, name: &str) -> Result<AbilityId, NotFound> {
        if let Some(kept) = self.find(name) {
            return Ok(kept);
        }
        let homebrew = self.kept().filter(|kept| kept.provenance == Provenance::Homebrew);
        let library = self.library.clone();
        let found = library
            .find(self.edition, name)
            .map_err(|missing| missing.or_among(homebrew.map(|kept| &*kept.definition.name)))?;
        let provenance = if library.holds(found) { Provenance::Homebrew } else { Provenance::BuiltIn(self.edition) };
        Ok(self
            .find(&found.name)
            .unwrap_or_else(|| self.push(Arc::new(Kept { definition: found.clone(), provenance }))))
    }

    /// Keeps a definition of one creature's own, once.
    pub fn keep(&mut self, definition: Definition) -> AbilityId {
        let kept = Kept { definition, provenance: Provenance::Own };
        let place = self.entries.iter().position(|entry| *entry.kept == kept);
        place.map_or_else(|| self.push(Arc::new(kept)), |place| AbilityId(place as u32))
    }

    /// The homebrew that its names now mean.
    pub fn homebrew(&self) -> impl Iterator<Item = &Definition> {
        let places = (0..self.entries.len() as u32).map(AbilityId);
        let homebrew = places.filter(|ability| self.kept_as(*ability).provenance == Provenance::Homebrew);
        homebrew.filter(|it| self.find(&self.definition(*it).name) == Some(*it)).map(|it| self.definition(it))
    }

    /// Makes a definition what its name means from now on.
    pub fn define(&mut self, definition: Definition) -> AbilityId {
        let kept = Kept { definition, provenance: Provenance::Homebrew };
        let same = self.find(&kept.definition.name).filter(|known| *self.entry(*known).kept == kept);
        same.unwrap_or_else(|| self.push(Arc::new(kept)))
    }

    pub fn push(&mut self, kept: Arc<Kept>) -> AbilityId {
        let definition = &kept.definition;
        let rules = |modifiers: &[Modifier], triggers: &[Trigger], lasting| {
            let triggers = Trigger::with_sequels(triggers);
            let listening = Listening::of(modifiers, &triggers);
            Rules {
                listening,
                modifiers: modifiers.iter().map(|it| (bits_of(it), it.clone())).collect(),
                triggers,
                lasting,
            }
        };
        let effects = definition.lastings().into_iter().map(|it| {
            let zone = definition.zone.iter().filter(|zone| Arc::ptr_eq(&zone.inside, it));
            let triggers: Vec<_> = it.triggers.iter().cloned().chain(zone.flat_map(Zone::triggers)).collect();
            let modifiers: Vec<_> =
                it.modifiers.iter().cloned().chain(it.lowers.iter().flat_map(Drain::modifiers)).collect();
            rules(&modifiers, &triggers, Some(Arc::clone(it)))
        });
        let marks_its_user = definition.marks_its_user();
        let mark = marks_its_user.then(|| {
            let takes_its_zone =
                definition.zone.as_ref().map(|_| Trigger::on(Window::Ended, vec![Does::Do(Verb::Dismiss).into()]));
            rules(&[], takes_its_zone.as_slice(), Some(Arc::default()))
        });
        let own = rules(&definition.modifiers, &definition.triggers, None);
        let parts = std::iter::once(own).chain(effects).chain(mark).collect();
        let ability = AbilityId(self.entries.len() as u32);
        self.entries.push(Arc::new(Entry {
            id: definition.id(),
            scales: definition.scales(),
            only_attack: only_attack(definition).cloned(),
            nature: (
                definition.spell.is_some(),
                if definition.is_magical() { Source::Magical } else { Source::Mundane },
            ),
            marks_its_user,
            parts,
            kept,
        }));
        self.note_condition(ability);
        ability
    }

    pub fn push_profile(&mut self, profile: Arc<Profile>) -> ProfileId {
        let listening = |known: &Known| (known.ability, self.rules_of(known.ability.into()).listening);
        let passives: Vec<_> = profile.abilities.iter().map(listening).filter(|(_, it)| !it.is_deaf()).collect();
        let affinities = Affinities::default()
            .resisting(profile.resistances.iter().copied())
            .immune_to(profile.immunities.iter().copied())
            .vulnerable_to(profile.vulnerabilities.iter().copied());
        self.profiles.push(Arc::new(Figures {
            affinities: Some(affinities).filter(|affinities| !is_default(affinities)),
            listening: passives.iter().map(|(_, it)| *it).fold(Listening::default(), Listening::and),
            refills_each_turn: profile
                .pools
                .iter()
                .any(|pool| matches!(pool.refill, Refill::EachTurn | Refill::Recharge(_))),
            passives,
            profile,
        }));
        ProfileId(self.profiles.len() as u32 - 1)
    }

    /// Every definition, in the order of their numbers.
    pub fn kept(&self) -> impl ExactSizeIterator<Item = &Arc<Kept>> + Clone {
        self.entries.iter().map(|entry| &entry.kept)
    }

    // A number that is out of range, as an edited export may hold, means the first entry.

    #[cold]
    fn blank(&self) -> &Arc<Entry> {
        &self.entries[0]
    }

    #[inline]
    fn entry(&self, ability: AbilityId) -> &Entry {
        self.entries.get(ability.0 as usize).unwrap_or_else(|| self.blank())
    }

    #[inline]
    pub(super) fn figures(&self, profile: ProfileId) -> &Figures {
        self.profiles.get(profile.0 as usize).unwrap_or(&self.profiles[0])
    }

    #[inline]
    pub(super) fn rules_of(&self, origin: Origin) -> &Rules {
        self.entry(origin.ability).parts.get(usize::from(origin.part)).unwrap_or_else(|| &self.blank().parts[0])
    }

    #[inline]
    pub fn profile(&self, profile: ProfileId) -> &Profile {
        &self.figures(profile).profile
    }

    #[inline]
    pub fn definition(&self, ability: AbilityId) -> &Definition {
        &self.entry(ability).kept.definition
    }

    pub fn kept_as(&self, ability: AbilityId) -> &Arc<Kept> {
        &self.entry(ability).kept
    }

    #[inline]
    pub fn id(&self, ability: AbilityId) -> &str {
        &self.entry(ability).id
    }

    /// Whether it is a spell, and whether it is magical.
    #[inline]
    pub(super) fn nature(&self, ability: AbilityId) -> (bool, Source) {
        self.entry(ability).nature
    }

    /// Its attack, if using it comes to nothing else.
    #[inline]
    pub(super) fn only_attack(&self, ability: AbilityId) -> Option<&AttackStep> {
        self.entry(ability).only_attack.as_ref()
    }

    /// Whether anything in it grows with the slot.
    pub fn scales(&self, ability: AbilityId) -> bool {
        self.entry(ability).scales
    }

    /// The effect that shows on its user how long it has left, if it needs one.
    #[inline]
    pub(super) fn users_mark(&self, ability: AbilityId) -> Option<Origin> {
        let entry = self.entry(ability);
        entry.marks_its_user.then(|| Origin { ability, part: entry.parts.len() as u8 - 1 })
    }

    pub fn lasting(&self, origin: Origin) -> Option<&Lasting> {
        self.rules_of(origin).lasting.as_deref()
    }

    pub fn trigger(&self, origin: Origin, place: u8) -> Option<&Trigger> {
        self.rules_of(origin).triggers.get(usize::from(place))
    }

    /// The name of an effect, or else of its ability.
    pub fn name(&self, origin: Origin) -> &str {
        self.lasting(origin)
            .and_then(|lasting| lasting.name.as_deref())
            .unwrap_or(&self.definition(origin.ability).name)
    }

    /// The origin of an effect that is written in this ability.
    pub fn origin_of(&self, ability: AbilityId, lasting: &Arc<Lasting>) -> Origin {
        let is_it = |rules: &Rules| rules.lasting.as_ref().is_some_and(|own| Arc::ptr_eq(own, lasting));
        Origin { ability, part: self.entry(ability).parts.iter().position(is_it).unwrap_or(0) as u8 }
    }

    #[inline]
    pub fn condition(&self, condition: Condition) -> AbilityId {
        self.conditions[condition as usize].0
    }

    #[inline]
    pub(super) fn listening_in(&self, condition: Condition) -> Listening {
        self.conditions[condition as usize].1
    }

    #[inline]
    pub fn exhaustion(&self) -> AbilityId {
        self.exhaustion
    }

    /// The condition that an ability defines.
    pub fn as_condition(&self, ability: AbilityId) -> Option<Condition> {
        Condition::ALL.iter().copied().find(|condition| self.condition(*condition) == ability)
    }

    /// The ability of this name that a profile has.
    pub fn known(&self, profile: ProfileId, name: &str) -> Option<Known> {
        self.profile(profile).abilities.iter().find(|known| self.definition(known.ability).is_called(name)).copied()
    }
}

/// It is not cast, held or kept up, and its targets are not sifted. They answer an attack at its own window.
fn only_attack(definition: &Definition) -> Option<&AttackStep> {
    let Definition { spell: None, concentration: false, rounds: None, zone: None, again: None, .. } = definition else {
        return None;
    };
    let [step @ Step { to: Whom::Target, .. }] = &definition.then[..] else { return None };
    step.attack().filter(|_| step.only_if.is_empty() && definition.affects.is_empty())
}
