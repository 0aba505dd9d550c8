//! Known answers for the wordings of entries, kept in the text files beside this one.

use buckler_rules::d20::Conditions;
use buckler_statblock::{Damage, Entry, Monster, Until, read};

fn monster(entries: &str) -> Monster {
    let block = format!(
        "Test Beast\nLarge monstrosity, unaligned\nArmor Class 14\nHit Points 60 (8d10 + 16)\n\
         STR 18 DEX 12 CON 14 INT 6 WIS 12 CHA 8\nChallenge 5\nActions\n{entries}"
    );
    read(block.as_bytes()).unwrap().monsters.remove(0)
}

fn damage(parts: &[Damage]) -> String {
    parts.iter().map(|part| format!("{} {}", part.dice, part.kind)).collect::<Vec<_>>().join(", ")
}

fn spaced(words: impl IntoIterator<Item = String>) -> String {
    words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn when(condition: bool, word: &str) -> String {
    if condition { word.to_owned() } else { String::new() }
}

fn imposed(conditions: Conditions, until: Option<Until>) -> impl Iterator<Item = String> {
    conditions.iter().map(|condition| condition.to_string()).chain(until.map(|until| until.to_string()))
}

/// What was read, as the files write it.
fn summary(monster: &Monster, entry: &Entry) -> String {
    let attack = entry.attack.iter().map(|attack| {
        let range = attack.range.map(|range| {
            format!("range {}{}", range.normal, range.long.map_or(String::new(), |long| format!("/{long}")))
        });
        let aim = spaced([
            format!("{:+}", attack.bonus),
            when(attack.spell, "spell"),
            attack.reach.map_or(when(attack.melee, "melee"), |reach| format!("reach {reach}")),
            range.unwrap_or(when(attack.ranged, "ranged")),
            attack.crit_on.map_or(String::new(), |face| format!("crit {face}")),
        ]);
        let others = attack.alternatives.iter().map(|other| format!("| {} {}", damage(&other.damage), other.when));
        let conditions = imposed(attack.conditions, attack.until);
        let escape = attack.escape_dc.map(|dc| format!("escape {dc}"));
        spaced([aim + ":", damage(&attack.damage)].into_iter().chain(others).chain(conditions).chain(escape))
    });
    let save = entry.save.iter().map(|save| {
        let aim = spaced([
            format!("DC {} {}", save.dc, save.ability),
            save.area.map_or(String::new(), |area| area.to_string()),
        ]);
        let conditions = imposed(save.conditions, save.until);
        spaced(
            [aim + ":", damage(&save.damage), when(save.half, "half")]
                .into_iter()
                .chain(conditions)
                .chain([when(save.repeats, "repeats")]),
        )
    });
    let routines = entry.routines.iter().map(|routine| {
        routine.iter().map(|step| format!("{} {}", step.action, step.count)).collect::<Vec<_>>().join(", ")
    });
    let routines = Some(routines.collect::<Vec<_>>().join(" | ")).filter(|routines| !routines.is_empty());
    let unread = monster.unread.iter().map(|unread| format!("unread {:?}", unread.doubt));
    let healing = entry.healing.iter().map(|dice| format!("heals {dice}"));
    attack.chain(save).chain(healing).chain(routines).chain(unread).collect::<Vec<_>>().join("; ")
}

fn check(cases: &str, block: impl Fn(&str) -> String) {
    let lines: Vec<_> = cases.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let wrong = lines.chunks(2).filter_map(|case| {
        let monster = monster(&block(case[0]));
        let (found, wanted) = (summary(&monster, &monster.entries[0]), case[1][1..].trim());
        (found != wanted).then(|| format!("{}\n  wanted: {wanted}\n   found: {found}\n", case[0]))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "\n{wrong}");
}

#[test]
fn attacks_and_saves_are_read_however_they_are_worded() {
    check(include_str!("wordings.txt"), |text| format!("Strike. {text}"));
}

#[test]
fn the_branches_of_a_multiattack_are_not_added_up() {
    check(include_str!("multiattacks.txt"), |text| {
        format!(
            "Multiattack. {text}
Bite. Melee Weapon Attack: +7 to hit, reach 5 ft., one target. Hit: 9 (1d10 + 4) piercing damage.
Claws. Melee Weapon Attack: +7 to hit, reach 5 ft., one target. Hit: 7 (1d6 + 4) slashing damage.
Tail Spike. Ranged Weapon Attack: +4 to hit, range 60 ft., one target. Hit: 5 (1d8 + 1) piercing damage.
Dread Howl. Each creature within 30 feet must succeed on a DC 13 Wisdom saving throw or be frightened."
        )
    });
}
