//! A simulation's answers, for people.

use super::{Compared, Simulated};
use crate::cli::odds::chart;
use crate::cli::output::{self, BOLD, DIM, paint, safe, say};
use crate::odds::percent;
use crate::sim::{Advice, Chance, Gap, Range, Replay, Report, Stage, Tuning, grouped};

const MOST_BARS: usize = 16;

pub fn simulated(Simulated { summary, report, advice, compared, replay }: &Simulated, seed: u64) {
    if let Some(replay) = replay {
        return tell(replay, seed);
    }
    say(paint(BOLD, summary));
    say(report.by_the_book());
    say(paint(DIM, format!("{}, seed {seed}. Each chance has its 95% interval in brackets.", report.played())));
    if compared.is_empty() {
        figures(report, advice);
    } else {
        comparison(report, compared);
    }
    report.explanation.iter().for_each(|explanation| say(format!("\n{}", paint(output::GOLD, explanation))));
    list("Assumed", report.assumptions.iter().cloned());
    list("Never used", advice.unused.iter().map(Gap::line));
    list("Not modelled", report.not_modelled.iter().map(Gap::line));
}

fn with_interval(chance: Chance) -> String {
    format!("{} ({})", chance.percent(), chance.interval())
}

fn figures(report: &Report, advice: &Advice) {
    say("");
    for (name, chance) in report.chances.headlines() {
        let figure = paint(BOLD, format!("{:>6}", chance.percent()));
        say(format!("{name:<14}{figure}  {}", paint(DIM, format!("({})", chance.interval()))));
    }
    advice.range.iter().for_each(range);
    advice.danger.iter().for_each(|danger| list("What decides it", danger.sentences().into_iter()));
    report.stages.iter().enumerate().for_each(stage);
    let mut table = output::table(["", "Drops", "Dies", "Deals", "Takes"]);
    for row in &report.combatants {
        let [down, dies] = [row.down, row.dies].map(|risk| risk.map(with_interval).unwrap_or_default());
        let assumed =
            if row.assumed.is_empty() { String::new() } else { format!("\nassumed: {}", row.assumed.join(",\n  ")) };
        table.add_row([
            safe(&row.label()) + &assumed,
            down,
            dies,
            format!("{:.1}", row.dealt),
            format!("{:.1}", row.taken),
        ]);
    }
    say(format!("\n{table}"));
    bars(&format!("Rounds: {:.1} on average", report.chances.mean_rounds), report.round_bars(MOST_BARS));
    bars(&format!("The heroes' HP left: {} on average", percent(report.mean_hp_left)), report.hp_bars());
}

fn range(range: &Range) {
    let names = range.by_tactics[0].1.headlines().map(|it| it.0);
    let mut table = output::table(["If"].into_iter().chain(names).collect::<Vec<_>>());
    for (case, chances) in range.rows() {
        table.add_row([case].into_iter().chain(chances.headlines().map(|it| it.1.percent())));
    }
    say(format!("\n{table}"));
}

fn stage((place, Stage { title, reached, report, left }): (usize, &Stage)) {
    say(format!("\n{}", paint(BOLD, format!("Fight {}: {}", place + 1, safe(title)))));
    if *reached == 0.0 {
        return say("No day gets this far.");
    }
    say(format!("{} of days reach it. {}", percent(*reached), report.by_the_book()));
    say(report.chances.headlines().map(|(name, chance)| format!("{name} {}.", chance.percent())).join(" "));
    left.iter().for_each(|left| say(safe(&format!("- {} is left with {}", left.who, left.listed()))));
}

fn bars(title: &str, bars: Vec<(String, f64)>) {
    let tallest = bars.iter().map(|bar| bar.1).fold(0.0, f64::max);
    chart::bars(title, tallest, bars.into_iter().map(|(label, chance)| (label, chance, percent(chance))).collect());
}

fn comparison(base: &Report, compared: &[Compared]) {
    let mut table = output::table(
        [""].into_iter().chain(base.chances.headlines().map(|it| it.0)).chain(["Rounds"]).collect::<Vec<_>>(),
    );
    let others = compared.iter().map(|other| (safe(&other.change), &other.report, true));
    for (name, report, is_other) in std::iter::once(("As it is".to_owned(), base, false)).chain(others) {
        let cells =
            report.chances.headlines().into_iter().zip(base.chances.headlines()).map(|((_, ours), (_, base))| {
                let shift = if is_other { format!(" {}", ours.shift_from(base)) } else { String::new() };
                format!("{}{shift}\n({})", ours.percent(), ours.interval())
            });
        table.add_row([name].into_iter().chain(cells).chain([format!("{:.2}", report.chances.mean_rounds)]));
    }
    say(table);
    say(paint(DIM, "Every row starts each fight from the same dice. Changes are in percentage points."));
}

pub fn tuning(tuning: &Tuning, seed: u64) {
    say(paint(BOLD, safe(&tuning.verdict())));
    let mut table = output::table([&safe(&tuning.monster), "Wipe", "Someone dies", "Fights"]);
    for trial in &tuning.trials {
        let count = format!("×{}", trial.count);
        table.add_row([count, with_interval(trial.wipe), with_interval(trial.anyone_dies), grouped(trial.fights)]);
    }
    say(table);
    say(paint(DIM, format!("Seed {seed}. Each chance has its 95% interval in brackets.")));
}

fn tell(replay: &Replay, seed: u64) {
    say(paint(DIM, format!("To see this fight again: --seed {seed} --replay {}", replay.number)));
    for passage in &replay.log {
        say(format!("\n{}", paint(BOLD, &passage.heading)));
        passage.lines.iter().for_each(|line| say(format!("  {}", safe(line))));
    }
}

fn list(title: &str, lines: impl ExactSizeIterator<Item = String>) {
    if lines.len() > 0 {
        say(format!("\n{}", paint(BOLD, title)));
        lines.for_each(|line| say(format!("- {}", safe(&line))));
    }
}
