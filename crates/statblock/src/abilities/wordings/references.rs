//! Entries that stand for other actions or for spells, whose figures the entry has already, and limits on their use.

use crate::abilities::reader::Reader;
use crate::abilities::text::Text;

pub(super) fn clause(reader: &mut Reader, text: &mut Text) -> Option<()> {
    if text.skip(wording!(r"(?:@|the [a-z]+|it) can't take this action again until the start of its next turn")) {
        reader.out.once_a_round = true;
        return Some(());
    }
    let entry = reader.entry;
    let has_a_rule = pattern!(r"\d+d\d|advantage|damage|\b(?:hp|ac|<condition>)\b|dc \d+ <ability>").is_match(text.0);
    let is_a_list = entry.spellcasting.is_some()
        && pattern!(r"spell|\bcasts?\b|^at will|^\d+/(?:day|rest)|^cantrips|^\d+[a-z]{2}.level|components")
            .is_match(text.0);
    let is_a_routine = !entry.routines.is_empty()
        && (entry.is_multiattack() || wording!(r"(?:can )?(?:makes?|uses?|attacks?)\b").is_match(text.0));
    let is_a_heading =
        reader.monster.entries.iter().take(256).any(|other| other.option_of.as_ref() == Some(&entry.name))
            && text.0.contains("following");
    // A list of spells may name Spare the Dying, or a Multiattack its Frightful Presence, but neither has dice.
    if has_a_rule && !pattern!(r"^[-a-z0-9/() ]{1,30}:").is_match(text.0)
        || !(is_a_list || is_a_routine || is_a_heading)
    {
        return None;
    }
    text.0 = "";
    reader.sentence.is_story = true;
    Some(())
}
