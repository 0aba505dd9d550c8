//! Buckler's exact odds beside icepool and Eurydice, and its roller beside tyche.
//!
//! `cargo bench --manifest-path peers/Cargo.toml` needs Python 3, and installs icepool under `peers/target`.
//! Every figure is the best of several runs, in process and on one thread, and every answer is checked against ours.

mod questions;

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use buckler_dice::{Expr, Uniform};
use questions::QUESTIONS;

const ICEPOOL: &str = "icepool==2.1.3";

/// Seconds, and the figures that were found.
type Timed = (f64, Vec<f64>);

fn main() {
    let python = python_with_icepool();
    // Ours go first, so that the peak memory is theirs alone.
    let ours: Vec<Timed> = QUESTIONS.iter().map(|question| best(question.buckler)).collect();
    let memory = peak_memory();

    println!("| Question | Buckler | icepool | Eurydice | Times faster |\n|---|--:|--:|--:|--:|");
    for (question, (first_time, answer)) in QUESTIONS.iter().zip(ours) {
        let peers = [icepool(&python, question.icepool), best(|| eurydice(&(question.eurydice)()))];
        for (_, theirs) in &peers {
            let close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-9 * a.abs().max(1.0);
            assert!(theirs.len() == answer.len() && theirs.iter().zip(&answer).all(close), "{}", question.title);
        }
        let time = first_time.min(best(question.buckler).0);
        let [icepool, eurydice] = peers.map(|(seconds, _)| seconds);
        let times = [time, icepool, eurydice].map(milliseconds).join(" | ");
        println!("| {} | {times} | {:.0} |", question.title, icepool.min(eurydice) / time);
    }
    if let Some(memory) = memory {
        println!("\nBuckler's peak memory over all six: {memory}");
    }

    println!("\n| Parse and roll | Buckler | tyche | Times faster |\n|---|--:|--:|--:|");
    for text in ["1d20+5", "8d6", "4d6kh3"] {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut dice = Uniform::new(|| rng.u64(..));
        let ours = per_second(|| black_box(text).parse::<Expr>().unwrap().roll(&mut dice).unwrap().total());
        let mut roller = tyche::dice::roller::FastRand::with_seed(1);
        let theirs = per_second(|| {
            black_box(text).parse::<tyche::Expr>().unwrap().eval(&mut roller).unwrap().calc().unwrap().into()
        });
        println!("| `{text}` | {:.1} M/s | {:.1} M/s | {:.1} |", ours / 1e6, theirs / 1e6, ours / theirs);
    }
}

/// The quickest of at least three runs, and of as many as fit in a second.
fn best<T>(mut work: impl FnMut() -> T) -> (f64, T) {
    let (start, mut runs, mut quickest) = (Instant::now(), 0, f64::INFINITY);
    loop {
        let run = Instant::now();
        let answer = black_box(work());
        quickest = quickest.min(run.elapsed().as_secs_f64());
        runs += 1;
        if runs >= 3 && start.elapsed() > Duration::from_secs(1) {
            return (quickest, answer);
        }
    }
}

fn per_second(mut roll: impl FnMut() -> i64) -> f64 {
    const ROLLS: u32 = 10_000;
    f64::from(ROLLS) / best(|| (0..ROLLS).map(|_| roll()).sum::<i64>()).0
}

/// The mean of each output of a program.
fn eurydice(program: &str) -> Vec<f64> {
    let report = eurydice_engine::Engine::new().run_source(program);
    assert!(report.diagnostics.first_error().is_none(), "{:?}", report.diagnostics);
    let mean = |of: &eurydice_engine::Distribution| of.entries().map(|(at, chance)| f64::from(at[0]) * chance).sum();
    report.outputs.iter().map(|output| mean(&output.distribution)).collect()
}

/// icepool remembers what it has worked out, so each run gets a new process. The script times itself.
fn icepool(python: &Path, question: &str) -> Timed {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/with_icepool.py");
    let runs = (0..5).map(|_| {
        let printed = run(Command::new(python).arg(&script).arg(question));
        let mut numbers = printed.split_whitespace().map(|number| number.parse::<f64>().unwrap());
        (numbers.next().unwrap(), numbers.collect())
    });
    runs.min_by(|a: &Timed, b| a.0.total_cmp(&b.0)).unwrap()
}

fn python_with_icepool() -> PathBuf {
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("python");
    let (system, python) = if cfg!(windows) { ("python", "Scripts/python.exe") } else { ("python3", "bin/python") };
    let python = home.join(python);
    if !python.exists() {
        run(Command::new(system).args(["-m", "venv"]).arg(&home));
    }
    run(Command::new(&python).args(["-m", "pip", "install", "--quiet", ICEPOOL]));
    python
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("could not run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Only Linux tells.
fn peak_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")).map(|amount| amount.trim().to_owned())
}

/// To three significant figures.
fn milliseconds(seconds: f64) -> String {
    let milliseconds = seconds * 1e3;
    format!("{milliseconds:.*} ms", (2.0 - milliseconds.log10().floor()).max(0.0) as usize)
}
