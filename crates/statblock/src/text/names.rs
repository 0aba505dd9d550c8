//! Tells names and headings from running text, where no markup does.

use crate::Section;
use crate::prose::attack;
use crate::words::is_small_word;

/// Words that open sentences and never names.
const OPENERS: [&str; 36] = [
    "a",
    "after",
    "an",
    "and",
    "any",
    "as",
    "at",
    "but",
    "each",
    "for",
    "he",
    "her",
    "his",
    "however",
    "if",
    "in",
    "it",
    "its",
    "on",
    "once",
    "one",
    "only",
    "or",
    "otherwise",
    "she",
    "that",
    "the",
    "their",
    "then",
    "these",
    "they",
    "this",
    "until",
    "when",
    "while",
    "you",
];

/// Whether these words are a label inside an entry, such as `Hit` or `At will`.
pub(crate) fn is_inner_label(name: &str) -> bool {
    pattern!(
        r"^(?:(?:on a )?hit|miss|hit or miss|(?:first |second |subsequent )?failures?(?: or success| by.*)?|success|trigger|response|effect"
        r"|at ?will|cantrips\b.*|cantrip \(.*|constant|rituals?|\d+e? ?/ ?(?:day|week|month|year|rest|long|short).*|\d(?:st|nd|rd|th)\b.*|damage|reach|range|dc|ft|to hit|save"
        r"|(?:<ability> )?(?:saving )?throw|<ability> save|legendary action uses|uses"
        r"|(?:(?:melee|ranged|or|weapon|spell) )+(?:attack)?(?: ?roll)?|attack roll|roll|melee|ranged|weapon)$"
    )
    .is_match(&name.to_ascii_lowercase())
}

/// Whether a line is one part of an entry that is set out as a list.
pub(crate) fn is_part(line: &str) -> bool {
    pattern!(
        r"^(?i-u:attack(?: bonus| roll| type)?|type|to hit|reach|range|targets?|area|(?:on (?:a )?)?(?:hit|miss|fail(?:ure)?|success)"
        r"|damage|save(?: dc)?|saving throw|dc|effect|recharge|uses|usage|duration|description) ?:"
    )
    .is_match(line)
}

/// The words of a name, without its number or its brackets.
fn name_words(name: &str) -> Vec<&str> {
    let name = name.split(['(', '[']).next().unwrap_or_default();
    let name = pattern!(r"^(?:\d+(?:-\d+)?[.:)] |Action \d: )").find(name).map_or(name, |number| &name[number.end()..]);
    name.split(' ').filter(|word| !word.is_empty()).take(9).collect()
}

fn opens_sentence(words: &[&str]) -> bool {
    words.first().is_none_or(|first| OPENERS.iter().any(|opener| opener.eq_ignore_ascii_case(first)))
}

/// Whether this is a few words set as a title: `Keen Hearing and Smell (1/Day)`.
pub(crate) fn is_title(name: &str) -> bool {
    let words = name_words(name);
    let capital = |word: &&str| word.trim_start_matches(['"', '\'']).starts_with(char::is_uppercase);
    let fits = |word: &&str| capital(word) || is_small_word(word) || matches!(*word, "&" | "-" | "+1" | "+2" | "+3");
    // In text that is all capitals, only the first word tells a sentence from a name.
    let sentence = opens_sentence(&words) && (words.len() < 2 || !name.contains(char::is_lowercase));
    let ends_well = words.last().is_some_and(|last| !is_small_word(last) && !last.ends_with([',', ';', '.', ':']));
    words.len() <= 7
        && words.first().is_some_and(|first| capital(first) || first.starts_with('+'))
        && words.iter().all(fits)
        && ends_well
        && !sentence
}

/// Whether these words could be a name that was typed without care for capitals.
pub(crate) fn is_loose_name(name: &str, most_words: usize) -> bool {
    let words = name_words(name);
    let wordlike = |word: &&str| word.chars().all(|c| c.is_alphabetic() || "'-/&,+123".contains(c));
    let lettered = words.iter().any(|word| word.starts_with(char::is_alphabetic));
    words.len() <= most_words && lettered && !opens_sentence(&words) && words.iter().all(wordlike)
}

/// Cuts a line after its first stop, colon or dash that is outside brackets.
pub(crate) fn cut(line: &str) -> Option<(&str, &str)> {
    // These end a name even with no stop.
    let evident = pattern!(r"^(?:Multiattack|[^.:(]{1,40} \((?:Recharge|\d/Day)[^()]*\)) [A-Z]");
    if let Some(found) = evident.find(line) {
        return Some((&line[..found.end() - 2], &line[found.end() - 1..]));
    }
    let mut depth = 0;
    let numbered = pattern!(r"^(?:\d+(?:-\d+)?[.:] |Action \d: )").find(line).map_or(0, |number| number.end());
    let (at, mark) = line.char_indices().skip(numbered).take(120).find(|&(at, c)| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        let is_stop = c == '.' && !ends_in_honorific(&line[..at]);
        depth == 0 && (is_stop || matches!(c, ':' | '!' | '—') || line[at..].starts_with(" - "))
    })?;
    let name = &line[..at + usize::from(mark == '!')];
    Some((name.trim_end(), line[at + mark.len_utf8()..].trim_start_matches([' ', '.', '-'])))
}

/// Whether the stop after these words is an abbreviation's, as in `Sword of St. Bride`.
fn ends_in_honorific(words: &str) -> bool {
    matches!(words.rsplit(' ').next(), Some("St" | "Mr" | "Mrs" | "Dr" | "Mt"))
}

/// A paragraph that opens with a title, as that title and the rest.
pub(crate) fn split(line: &str) -> Option<(&str, &str)> {
    cut(line).filter(|(name, _)| is_title(name) && !is_inner_label(name))
}

/// A line that has a few words and then an attack, whatever stands between them.
pub(crate) fn split_at_attack(line: &str) -> Option<(&str, &str)> {
    let lower = line[..line.floor_char_boundary(160)].to_ascii_lowercase();
    let lead = || {
        pattern!(r"(?:melee|ranged)(?: or ranged)? ?(?:weapon|spell|attack|:)").find(&lower).map(|lead| lead.start())
    };
    let bonus = attack::first_bonus(&lower).map(|bonus| bonus.start);
    let at = bonus.into_iter().chain(lead()).min()?;
    let name = line[..at].trim_end_matches([' ', '.', ':', ',', '-', '—', '(']);
    let stops = cut(name).is_some();
    let balanced = name.matches('(').count() == name.matches(')').count();
    let rest = line[name.len()..].trim_start_matches([' ', '.', ':', ',', '—']).trim_start_matches("- ");
    (balanced && !stops && (is_title(name) || is_loose_name(name, 4)) && !is_inner_label(name)).then_some((name, rest))
}

/// The section that a line is the heading of.
pub(crate) fn section(line: &str) -> Option<Section> {
    if line.len() > 64 {
        return None;
    }
    // Small capitals come out of a PDF as "A CTIONS", and a heading may wear an emoji.
    let is_ornament = |c: &char| matches!(c, ' ' | ':' | '-' | '=' | '~') || !(c.is_ascii() || c.is_alphabetic());
    let letters = line.split('(').next()?.chars().filter(|c| !is_ornament(c));
    let heading = letters.collect::<String>().to_ascii_lowercase();
    Some(match heading.strip_suffix('s').unwrap_or(&heading) {
        "trait" | "specialtrait" | "feature" | "specialabilitie" | "abilitie" | "specialfeature" => Section::Trait,
        "action" | "specialaction" | "standardaction" => Section::Action,
        "attack" if heading.ends_with('s') => Section::Action,
        "bonusaction" => Section::BonusAction,
        "reaction" => Section::Reaction,
        "legendaryaction" | "villainaction" => Section::Legendary,
        "mythicaction" => Section::Mythic,
        "lairaction" => Section::Lair,
        other if other.starts_with("actionsfor") => Section::Action,
        _ => return None,
    })
}

/// Whether a heading opens text that belongs to the block above it, though it holds no rules to play.
pub(crate) fn is_note_heading(line: &str) -> bool {
    pattern!(r"^(?:variant\b|tactics|description|regional effects|lore|notes?\b|combat|treasure|loot|equipment|about)")
        .is_match(&line.to_ascii_lowercase())
}

/// Whether a line gives a size and a type: `Medium humanoid (orc), chaotic evil`.
pub(crate) fn is_kind(line: &str) -> bool {
    let sized =
        pattern!(r"^(?:(?:legendary|elite|[lnc][gne]|n) )?(?:tiny|small|medium|large|huge|gargantuan|titanic)\b");
    let lower = line[..line.floor_char_boundary(200)].to_ascii_lowercase();
    let typed = pattern!(
        r"\b(?:aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze|plant|undead|swarm|creature|object)s?(?: ?[,(/]|$| \d)"
    );
    let aligned = pattern!(r"\b(?:unaligned|alignment|neutral|(?:lawful|chaotic) (?:good|evil))\b");
    line.len() < 140 && sized.is_match(&lower) && (typed.is_match(&lower) || aligned.is_match(&lower))
}

/// Splits `Orc, Medium humanoid, chaotic evil` into a name and a kind.
pub(crate) fn split_kind(line: &str) -> Option<(&str, &str)> {
    let lower = line[..line.floor_char_boundary(200)].to_ascii_lowercase();
    let sizes = pattern!(r"(?:tiny|small|medium|large|huge|gargantuan) ").find_iter(&lower);
    let at = sizes.map(|size| size.start()).find(|&at| at > 0 && is_kind(&line[at..]))?;
    Some((line[..at].trim_end_matches([' ', ',', '-', '—', ':', '(', '.']), &line[at..]))
}
