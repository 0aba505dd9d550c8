//! `buckler stonetop`, run as a user would.

use assert_cmd::Command;

/// Whether it succeeded, what it printed, and what it warned of.
fn stonetop(args: &[&str], input: impl Into<Vec<u8>>) -> (bool, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_buckler"));
    let done = command.arg("stonetop").args(args).write_stdin(input).output().unwrap();
    let [out, err] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (done.status.success(), out, err)
}

fn says(line: &str) -> String {
    stonetop(&line.split(' ').collect::<Vec<_>>(), "").1
}

#[test]
fn defend_shows_its_sum_and_cues_the_gm_on_a_miss() {
    assert_eq!(says("defend --con +1 --shield --dice 5,4"), "Defend: 5 + 4 + 1 = 10, a 10+. Hold 4 Readiness.\n");
    assert!(says("defend --con -1 --reactive --dice 3,3").ends_with("Mark XP. GM: the threat follows through.\n"));
    assert!(says("defend --holding 3 --advantage --dice 1,4,4 --json").contains(r#""readiness":3"#));
}

#[test]
fn damage_is_halved_before_armor() {
    assert_eq!(
        says("damage d6+1 --halve --armor 1 --dice 4"),
        "1d6 (4) + 1: 5 → halved 3 → less 1 armor = 2. Lose 2 HP.\n"
    );
    let pack = ["damage", "bite d6 w/advantage (1 piercing)", "--attackers=3", "--armor=2", "--dice=2,5", "--json"];
    assert!(stonetop(&pack, "").1.contains(r#""hp_lost":6"#));
}

#[test]
fn damage_that_is_not_dice_is_refused_and_never_guessed_at() {
    for typed in ["d6+", "2d", "d6 d8", "sword", "d6*"] {
        let (succeeded, printed, _) = stonetop(&["damage", typed], "");
        assert!(!succeeded, "{typed}: {printed}");
    }
}

#[test]
fn a_bad_monster_is_named_and_the_others_still_get_their_cards() {
    let (succeeded, cards, warnings) = stonetop(&["card", "-"], &b"Na\xEFad\r\nhp: 8\r\n\r\nRat\r\nHP many\r\n"[..]);
    assert_eq!((succeeded, cards.as_str()), (false, "Naïad\nHP 8; Armor 0\n"));
    assert!(warnings.contains("line 5: Rat"), "{warnings}");
}
