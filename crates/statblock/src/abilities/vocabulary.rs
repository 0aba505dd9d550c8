//! The words that a loose wording may pass over. Any other word may be a rule, and so is shown to the GM.

use crate::{Entry, Monster};

/// Words with spaces between them. Numbers, and the names of a monster's entries and spells, are in every one.
pub(super) struct Vocabulary(&'static str);

const COMMON: &str = "@ a an and any both each either it its of one or that the their them these they this those to with \
    two three four five six seven eight nine ten once twice times can may is are has in on";

/// What [`super::aim`] accounts for.
pub(super) const TARGETS: Vocabulary = Vocabulary(
    "creature target object ally enemy hostile choice choose all every other more up than not isn't non within feet foot \
    area radius long wide high tall cone line sphere cube cylinder emanation aura originating from centered point \
    itself space destination left see sight hear able aware willing by grappling tiny small medium large huge gargantuan smaller \
    aberration beast celestial construct dragon elemental fey fiend giant humanoid monstrosity ooze plant undead demon \
    blinded charmed deafened frightened grappled incapacitated paralyzed poisoned prone restrained stunned unconscious \
    hp still alive living true form while underwater thrown have only swallowed at time currently affected breath \
    being worn carried whose enters for first during move when song starts babbling magical utterance light flash moan eye",
);

pub(super) const ROUTINES: Vocabulary = Vocabulary(
    "make use using attack attacking take melee ranged weapon other then also alternatively otherwise instead place \
    replace replaced substitute for which only be if available combination spellcasting cast level version x b plus \
    form humanoid hybrid like",
);

pub(super) const CASTING: Vocabulary = Vocabulary(
    "spell spellcaster spellcasting cast casting level version ability save dc hit attack innate innately following \
    prepared know requiring require need no only material verbal somatic component using use same as response trigger \
    at will per day without providing modifier st nd rd th normal time list from \
    strength dexterity constitution intelligence wisdom charisma \
    artificer bard cleric druid paladin ranger sorcerer warlock wizard psionic",
);

fn stems(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_alphabetic() && !matches!(c, '@' | '\''));
    words.map(|word| word.trim_end_matches("'s").trim_end_matches(['s', 'e'])).filter(|stem| !stem.is_empty())
}

impl Vocabulary {
    pub fn covers(&self, plain: &str, entry: &Entry, monster: &Monster) -> bool {
        let spells = entry.spellcasting.iter().flat_map(|casting| &casting.spells).map(|spell| &spell.name);
        let names = monster.entries.iter().take(64).map(|entry| &entry.name).chain([&monster.name]).chain(spells);
        let is_named = |stem: &str| names.clone().flat_map(|name| stems(name)).any(|it| it.eq_ignore_ascii_case(stem));
        stems(plain).all(|stem| stems(COMMON).chain(stems(self.0)).any(|known| known == stem) || is_named(stem))
    }
}
