//! Multiattack, and other entries that say which actions to take: `makes two claw attacks or uses Hurl Flame twice`.

use crate::words::{count, sentences, without_brackets};
use crate::{Entry, Routine, Section, Step};

/// More than any GM would read through.
const MOST_ROUTINES: usize = 16;

/// The routines that `entry` allows, among the monster's `entries`. The branches of an "or" are never added up.
pub(crate) fn read(entry: &Entry, entries: &[Entry]) -> Vec<Routine> {
    let menu = Menu::new(entry, entries);
    let lower = entry.text.to_ascii_lowercase();
    let lower = averaged(&without_brackets(&lower));
    let mut plans: Vec<Plan> = Vec::new();
    for sentence in sentences(&lower).take(8) {
        let opens_branch = pattern!(r"^(?:alternatively|or|otherwise|in [a-z ]+ form)\b").is_match(sentence);
        let conditional = pattern!(r"^(?:if|when|while)\b[^,]*,").find(sentence);
        let sentence = &sentence[conditional.map_or(0, |clause| clause.end())..];
        let (main, swap) = split_swap(sentence);

        let branches = if pattern!(r"\b(?:can't|cannot|can not)\b|\buntil\b.*\bmakes\b").is_match(main) {
            Vec::new()
        } else {
            menu.branches(main)
        };
        let branches = if main.contains("with a different") { paired(branches) } else { branches };
        if plans.is_empty() || opens_branch {
            plans.extend(branches);
        } else if !branches.is_empty() {
            let longer = product(&plans, &branches);
            if conditional.is_some() { plans.extend(longer) } else { plans = longer }
        }
        if let Some(swap) = swap {
            let more = menu.swapped(&mut plans, swap);
            plans.extend(more);
        }
        plans.truncate(MOST_ROUTINES);
    }

    let mut routines: Vec<Routine> = Vec::new();
    for plan in plans.iter().filter(|plan| !plan.is_empty()) {
        let step = |&(action, count): &(usize, u8)| Step { action: menu.actions[action].entry.name.clone(), count };
        let routine = plan.iter().map(step).collect();
        if !routines.contains(&routine) {
            routines.push(routine);
        }
    }
    routines
}

/// Actions by their place in the [`Menu`], each with its count.
type Plan = Vec<(usize, u8)>;

/// Each of `firsts` followed by each of `seconds`.
fn product(firsts: &[Plan], seconds: &[Plan]) -> Vec<Plan> {
    let joined = firsts.iter().flat_map(|first| seconds.iter().map(move |second| [&first[..], second].concat()));
    joined.take(MOST_ROUTINES).collect()
}

/// "Two attacks, each with a different weapon" is each pair of them.
fn paired(plans: Vec<Plan>) -> Vec<Plan> {
    let twice = |plan: &Plan| if let [(action, 2)] = plan[..] { Some(action) } else { None };
    let Some(actions) = plans.iter().map(twice).collect::<Option<Vec<_>>>().filter(|it| it.len() > 1) else {
        return plans;
    };
    let with_later =
        |(at, &first): (usize, &usize)| actions[at + 1..].iter().map(move |&next| vec![(first, 1), (next, 1)]);
    actions.iter().enumerate().flat_map(with_later).collect()
}

/// The words for what is given up, and for what is taken instead.
#[derive(Clone, Copy)]
struct Swap<'a> {
    old: &'a str,
    new: &'a str,
    /// "Only one of which can be a bite": the other attacks are not bites.
    limits: bool,
}

fn split_swap(sentence: &str) -> (&str, Option<Swap<'_>>) {
    if let Some(found) = pattern!(r"\bonly one of (?:which|them)\b").find(sentence) {
        return (&sentence[..found.start()], Some(Swap { old: "", new: &sentence[found.end()..], limits: true }));
    }
    if let Some(found) = pattern!(
        r"(?:\b(?:it|he|she|they) )?(?:can |may )?(?:be )?(?:replaced?|substitute|swap)\b(.*?)\b(?:with|by|for) (.*)"
    )
    .captures(sentence)
        && let (Some(old), Some(new)) = (found.get(1), found.get(2))
    {
        let main = &sentence[..found.get_match().start()];
        let main = main.rsplit_once(',').map_or(main, |(main, _)| main);
        // "Substitute its howl for one attack" names the new one first.
        let is_reversed = sentence[..old.start()].ends_with("substitute") && sentence[..new.start()].ends_with("for ");
        let (old, new) = if is_reversed { (new, old) } else { (old, new) };
        return (main, Some(Swap { old: old.as_str(), new: new.as_str(), limits: false }));
    }
    match pattern!(r"\bin (?:place|lieu) of\b|\binstead of\b").find(sentence) {
        Some(found) => {
            ("", Some(Swap { old: &sentence[found.end()..], new: &sentence[..found.start()], limits: false }))
        }
        None => (sentence, None),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Count(u8),
    /// A count that follows its action: "twice".
    Times(u8),
    Action(usize),
    Attacks,
    Melee,
    Ranged,
    /// "One of each" of the actions named before.
    Each,
    Or,
    And,
    Verb,
}

/// Some number of uses of any one of a few actions.
#[derive(Default)]
struct Group {
    count: Option<u8>,
    choices: Vec<usize>,
    says_attacks: bool,
    melee: bool,
    ranged: bool,
}

struct Action<'a> {
    entry: &'a Entry,
    words: Vec<String>,
}

/// What a monster can do, and the names that its Multiattack may call those things by.
struct Menu<'a> {
    actions: Vec<Action<'a>>,
    entries: &'a [Entry],
}

impl<'a> Menu<'a> {
    fn new(own: &Entry, entries: &'a [Entry]) -> Self {
        let offered = |entry: &&Entry| {
            let acts = matches!(entry.section, Section::Action | Section::BonusAction) || entry.attack.is_some();
            acts && !entry.is_multiattack() && !std::ptr::eq(*entry, own) && !entry.name.is_empty()
        };
        let action = |entry: &'a Entry| {
            let name = entry.name.split('(').next().unwrap_or_default().to_ascii_lowercase();
            Action { entry, words: words(&name).map(singular).collect() }
        };
        Self { actions: entries.iter().filter(offered).take(64).map(action).collect(), entries }
    }

    /// The action whose name starts `words`, and the length of that name. Failing that, one word of a name will do.
    fn action_at(&self, words: &[String]) -> Option<(usize, usize)> {
        let all = || self.actions.iter().enumerate();
        let whole = all().filter(|(_, action)| !action.words.is_empty() && words.starts_with(&action.words));
        let longest = whole.min_by_key(|(_, action)| usize::MAX - action.words.len());
        let word = &words[0];
        let telling =
            word.len() > 2 && !["attack", "weapon", "melee", "ranged", "the", "form", "and"].contains(&word.as_str());
        let part = || {
            all().find(|(_, action)| {
                telling
                    && action.words.contains(word)
                    && (action.entry.attack.is_some() || action.words.last() == Some(word))
            })
        };
        longest.map(|(index, action)| (index, action.words.len())).or_else(|| Some((part()?.0, 1)))
    }

    fn tokens(&self, text: &str) -> Vec<Token> {
        let plain: Vec<_> = words(text).take(120).collect();
        let stems: Vec<_> = plain.iter().copied().map(singular).collect();
        let (mut tokens, mut at) = (Vec::new(), 0);
        while let Some(&word) = plain.get(at) {
            let next = plain.get(at + 1).copied().unwrap_or_default();
            let number = count(word)
                .or(count(word.trim_matches('x')))
                .filter(|_| !["feet", "ft", "foot", "target"].contains(&next));
            let mut length = 1;
            tokens.extend(match word {
                "or" => Some(Token::Or),
                "and" | "then" | "plus" => Some(Token::And),
                "make" | "makes" | "use" | "uses" | "cast" | "casts" => Some(Token::Verb),
                "once" => Some(Token::Times(1)),
                "twice" => Some(Token::Times(2)),
                "thrice" => Some(Token::Times(3)),
                "each" if plain[..at].ends_with(&["one", "of"]) => Some(Token::Each),
                "many" => self.counted(text).map(Token::Count),
                "a" | "an"
                    if stems[at..].iter().take(4).any(|stem| stem == "attack")
                        && tokens.last() == Some(&Token::Verb) =>
                {
                    Some(Token::Count(1))
                }
                _ if next == "times" => number.map(Token::Times),
                _ if number.is_some() => number.map(Token::Count),
                _ => match (self.action_at(&stems[at..]), word) {
                    (Some((action, words)), _) => {
                        length = words;
                        Some(Token::Action(action))
                    }
                    (None, "attack" | "attacks") => Some(Token::Attacks),
                    (None, "melee") => Some(Token::Melee),
                    (None, "ranged") => Some(Token::Ranged),
                    (None, _) => None,
                },
            });
            at += length;
        }
        tokens
    }

    /// "As many attacks as it has heads": looks for "has five heads" in the other entries.
    fn counted(&self, text: &str) -> Option<u8> {
        let noun = pattern!(r"as (?:it|he|she) (?:currently )?has ([a-z]+)").captures(text)?.get(1)?.as_str();
        self.entries.iter().find_map(|entry| {
            let lower = entry.text.to_ascii_lowercase();
            let words: Vec<_> = words(&lower).collect();
            words
                .windows(3)
                .find(|three| three[0] == "has" && three[2] == noun && count(three[1]).is_some())
                .and_then(|three| count(three[1]))
        })
    }

    /// The plans of one sentence.
    fn branches(&self, sentence: &str) -> Vec<Plan> {
        // The subject may share a word with an action, as a flying sword does.
        let verb = pattern!(r"\b(?:makes?|uses?|attacks|can)\b").find(sentence).map(|verb| verb.start());
        let start = if pattern!(r"^(?:\d|one|two|three|four)").is_match(sentence) { Some(0) } else { verb };
        let Some(start) = start else { return Vec::new() };
        let sentence =
            pattern!(r"\b(?:if|against|without|provided|while|until|which|each(?: one)? with a different)\b[^,]*")
                .replace_all(&sentence[start..], "");
        let tokens = self.tokens(&plainer(&sentence));

        let mut branches = vec![vec![Group::default()]];
        for (at, &token) in tokens.iter().enumerate() {
            let next = tokens.get(at + 1).copied();
            if token == Token::Or && matches!(next, Some(Token::Count(_) | Token::Verb)) {
                branches.push(vec![Group::default()]);
                continue;
            }
            if token == Token::Each {
                let named = branches.iter().flatten().flat_map(|group| &group.choices);
                let one_each = named.map(|&action| Group { choices: vec![action], ..Group::default() }).collect();
                branches.push(one_each);
                continue;
            }
            let Some(groups) = branches.last_mut() else { continue };
            let Some(group) = groups.last_mut() else { continue };
            match token {
                // "Three attacks: one with its bite and two …" gives a total first.
                Token::Count(count) if group.choices.is_empty() => {
                    *group = Group { count: Some(count), ..Group::default() }
                }
                Token::Count(count) => groups.push(Group { count: Some(count), ..Group::default() }),
                Token::Times(count) => group.count = Some(count),
                Token::Action(action) if !group.choices.contains(&action) => group.choices.push(action),
                Token::Attacks => group.says_attacks = true,
                Token::Melee => group.melee = true,
                Token::Ranged => group.ranged = true,
                Token::And if sentence.contains("combination") && matches!(next, Some(Token::Action(_))) => {}
                Token::Verb if group.choices.is_empty() => {}
                Token::And | Token::Verb => groups.push(Group::default()),
                Token::Action(_) | Token::Each | Token::Or => {}
            }
        }
        let plans = |groups: Vec<Group>| {
            let options = groups.iter().map(|group| self.options(group)).filter(|options| !options.is_empty());
            options.reduce(|plans, options| product(&plans, &options)).unwrap_or_default()
        };
        branches.into_iter().flat_map(plans).collect()
    }

    fn options(&self, group: &Group) -> Vec<Plan> {
        let fits = |index: &usize| {
            let entry = self.actions[*index].entry;
            let any = group.melee == group.ranged;
            let at_will = entry.usage.is_none() && entry.section == Section::Action;
            at_will
                && entry
                    .attack
                    .as_ref()
                    .is_some_and(|attack| any || if group.melee { attack.melee } else { attack.ranged })
        };
        let unnamed = group.choices.is_empty() && group.count.is_some() && group.says_attacks;
        let choices = if unnamed { (0..self.actions.len()).filter(fits).collect() } else { group.choices.clone() };
        choices.into_iter().map(|action| vec![(action, group.count.unwrap_or(1).max(1))]).collect()
    }

    /// The further plans that a swap allows.
    fn swapped(&self, plans: &mut Vec<Plan>, swap: Swap<'_>) -> Vec<Plan> {
        let read = |text| {
            let tokens = self.tokens(text);
            let count =
                tokens.iter().find_map(|token| if let Token::Count(count) = token { Some(*count) } else { None });
            let actions =
                tokens.iter().filter_map(|token| if let Token::Action(action) = token { Some(*action) } else { None });
            (count.unwrap_or(1).max(1), actions.collect::<Vec<_>>())
        };
        let ((given, olds), (taken, news)) = (read(swap.old), read(swap.new));
        if swap.limits {
            plans.retain(|plan| !plan.iter().any(|(action, _)| news.contains(action)));
        }
        let mut more = Vec::new();
        for (plan, &new) in plans.iter().flat_map(|plan| news.iter().map(move |new| (plan, new))) {
            let swappable = |&(action, count): &(usize, u8)| {
                let meant = olds.contains(&action) || (olds.is_empty() && self.actions[action].entry.attack.is_some());
                meant && count >= given && action != new
            };
            for at in (0..plan.len()).filter(|&at| swappable(&plan[at])) {
                let mut plan = plan.clone();
                plan[at].1 -= given;
                plan.retain(|&(_, count)| count > 0);
                plan.push((new, taken));
                more.push(plan);
            }
        }
        more
    }
}

/// Leaves out the words that only look like counts and actions, and spells out the "or" that a list's commas stand for.
fn plainer(sentence: &str) -> String {
    let aside =
        pattern!(r"\bone of (?:its|his|her|their) weapons|, one of $|(spellcasting) to cast [^,.]*?( and .*|[,.]|$)");
    let sentence = aside.replace_all(sentence, "$1$2");
    let is_choice = sentence.contains(", or ") && !sentence.contains(':') && !sentence.contains(" and ");
    if is_choice {
        pattern!(r", (one|two|three|four|five|\d)\b").replace_all(&sentence, " or $1").into_owned()
    } else {
        sentence.into_owned()
    }
}

fn words(lower: &str) -> impl Iterator<Item = &str> {
    lower.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty())
}

/// Makes `claws` meet `Claw`, and `hoof` meet `Hooves`.
fn singular(word: &str) -> String {
    match word.strip_suffix("ves") {
        Some(stem) if !stem.ends_with('i') => format!("{stem}f"),
        _ => word.trim_end_matches('s').trim_end_matches('e').replace("mele", "melee"),
    }
}

/// Puts the usual value for each count such as `1d4 + 1`.
fn averaged(lower: &str) -> String {
    let average =
        |dice: &regex::Captures<'_>| dice[0].parse::<buckler_dice::Expr>().map_or(1, |dice| dice.average()).to_string();
    pattern!(r"\b\d+d\d+(?: ?[-+] ?\d+)?").replace_all(lower, average).into_owned()
}
