//! The simulator beside a loop that is hard-wired to one fight: `cargo bench -p buckler --bench simulate`.
//!
//! The simulator is timed from outside, as the built program, so its times include starting and reading the file.
//! Its rate counts every fight that it says it played, with the few thousand that its advice takes.

use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

#[rustfmt::skip]
mod hard_wired;

const FIGHTS: u64 = 1_000_000;
const TRIES: usize = 3;
const REFERENCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/four-against-six-orcs.toml");

fn main() -> ExitCode {
    // The baseline is a program that takes a number of fights, so this one becomes it when given one.
    if std::env::args().nth(1).is_some_and(|word| word.parse::<u64>().is_ok()) {
        hard_wired::main();
        return ExitCode::SUCCESS;
    }
    let mut baseline = Command::new(std::env::current_exe().unwrap());
    baseline.arg(FIGHTS.to_string());
    let mut contenders = [
        ("The hard-wired loop", baseline),
        ("Buckler, one thread", simulate(&[REFERENCE], FIGHTS, 1)),
        ("Buckler, two threads", simulate(&[REFERENCE], FIGHTS, 2)),
        (
            "Level 9 party against a dragon, one thread",
            simulate(&["--party=9", "--monster=young red dragon"], FIGHTS / 5, 1),
        ),
    ];
    // They take turns, so that a busy moment weighs on all alike.
    let mut best = [0.0; 4];
    for _ in 0..TRIES {
        contenders.iter_mut().zip(&mut best).for_each(|((_, command), best)| *best = rate(command).max(*best));
    }
    for ((name, _), rate) in contenders.iter().zip(best) {
        println!("{name:<44}{rate:>10.0} fights a second");
    }
    let (share, gain) = (best[1] / best[0], best[2] / best[1]);
    println!("One thread reaches {share:.2} of the loop's rate (0.2 is needed, and a third is the aim)");
    println!("Two threads are {gain:.2} times as fast as one (at least 1.6 is wanted)");

    let most = std::env::var("MOST_FIGHTS").ok().and_then(|most| most.parse().ok()).unwrap_or(10_000_000);
    for fights in [1_000, most] {
        let peak = peak_kilobytes(&mut simulate(&[REFERENCE], fights, 2));
        println!(
            "Peak memory over {fights} fights: {}",
            peak.map_or("not known here".into(), |peak| format!("{peak} kB"))
        );
    }
    if share >= 0.2 && gain >= 1.6 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn simulate(fight: &[&str], fights: u64, threads: usize) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_buckler"));
    command.args(["simulate", "--json", "--seed=1"]).args(fight);
    command.args([format!("--fights={fights}"), format!("--threads={threads}")]);
    command
}

/// Fights a second. The hard-wired loop prints only its wins, and plays as many as it is told to.
fn rate(command: &mut Command) -> f64 {
    let began = Instant::now();
    let output = command.output().unwrap();
    let seconds = began.elapsed().as_secs_f64();
    assert!(output.status.success());
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let fights = if report.is_number() { FIGHTS } else { report["fights_played"].as_u64().unwrap() };
    fights as f64 / seconds
}

/// The last high-water mark that Linux showed before the program ended.
fn peak_kilobytes(command: &mut Command) -> Option<u64> {
    let (mut child, mut peak) = (command.stdout(Stdio::null()).spawn().unwrap(), None);
    for looks in 0.. {
        if child.try_wait().unwrap().is_some() {
            break;
        }
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let mark = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
        peak = mark.or(peak);
        std::thread::sleep(Duration::from_micros(if looks < 1000 { 50 } else { 20_000 }));
    }
    assert!(child.wait().unwrap().success());
    peak
}
