//! How the fight ends, in figures and charts.

use maud::{Markup, html};

use super::{advice, options::comparison_title};
use crate::odds::percent;
use crate::sim::{Advice, Chance, Replay, Report, Tuning, Variant};
use crate::web::pages::chart::{Bar, BarChart};

const MOST_BARS: usize = 24;

pub struct Answer<'a> {
    pub report: Report,
    pub advice: &'a Advice,
    pub compared: Option<(&'a Variant, Report)>,
    pub tuning: Option<&'a Tuning>,
    /// A typical fight and the worst. They come with the last answer.
    pub replays: Option<[Replay; 2]>,
    pub warning: Option<String>,
}

impl Answer<'_> {
    pub fn draw(&self) -> Markup {
        let report = &self.report;
        let rounds = format!("Rounds: {:.1} on average", report.chances.mean_rounds);
        let hp_left = format!("HP left: {} on average", percent(report.mean_hp_left));
        html! {
            (self.headlines())
            @if let Some(tuning) = self.tuning { (tuned(tuning)) }
            @if !report.stages.is_empty() { (advice::day(&report.stages)) }
            @if let Some(danger) = &self.advice.danger { (advice::danger(danger)) }
            @if let Some(range) = &self.advice.range { (advice::range(range)) }
            div #charts .halves {
                (BarChart { title: &rounds, axis: "round", bars: bars(report.round_bars(MOST_BARS), 0), ..BarChart::default() }.render())
                (BarChart { title: &hp_left, axis: "HP left", bars: bars(report.hp_bars(), 1), ..BarChart::default() }.render())
            }
            (combatants(report))
            div #small-print .card.stack.tight {
                @for (title, gaps) in [("Never used", &self.advice.unused), ("Not modelled", &report.not_modelled)] {
                    @if !gaps.is_empty() {
                        h2.label { (title) }
                        ul.small { @for gap in gaps { li { b { (gap.who) ": " } (gap.what.join(", ")) } } }
                    }
                }
                h2.label { "Assumed" }
                ul.small.dim { @for sentence in &report.assumptions { li { (sentence) } } }
            }
            @for (title, replay) in ["A typical fight", "The worst fight"].into_iter().zip(self.replays.iter().flatten()) {
                details.card.replay {
                    summary { (title) }
                    @for passage in &replay.log {
                        h3.label { (passage.heading) }
                        @for line in &passage.lines { p.small { (line) } }
                    }
                }
            }
        }
    }

    fn headlines(&self) -> Markup {
        let report = &self.report;
        let harmless = report.combatants.iter().filter(|row| row.down.is_some() && row.dealt == 0.0);
        let harmless: Vec<_> = harmless.map(|row| row.name.as_str()).collect();
        html! {
            div #headlines .card.stack.tight {
                p #summary { b { (self.advice.summary(report)) } }
                dl.chances {
                    @for (place, (name, chance)) in report.chances.headlines().into_iter().enumerate() {
                        div {
                            dt { (name) }
                            dd { b.serif.good[place == 0 && chance.chance >= 0.5].bad[place > 1 && chance.chance >= 0.05] { (chance.percent()) } small.dim { (chance.interval()) } }
                            @if let Some((_, other)) = &self.compared {
                                @let other = other.chances.headlines()[place].1;
                                dd.other title=(other.interval()) { (other.percent()) " " small.dim { (other.shift_from(chance)) } }
                            }
                        }
                    }
                }
                @if let Some((variant, _)) = &self.compared {
                    small { "Under each line: the same dice with " b { (comparison_title(variant)) } ", and the change in points." }
                }
                p.small { (report.by_the_book()) }
                div.row.progress {
                    small.dim.grow { (report.played()) ", with 95% intervals for the dice alone" }
                    @if self.replays.is_none() { button.quiet #stop type="button" { "Stop refining" } }
                }
                @if self.replays.is_some() {
                    p.unseen role="status" { "The party wins " (percent(report.chances.party_wins)) " of fights, and is wiped out in " (percent(report.chances.wipe)) "." }
                }
                @if !harmless.is_empty() {
                    p.note.small { "No damage came from " (harmless.join(", ")) ". A hero with no attack on their sheet only stands there." }
                }
                @for note in report.explanation.iter().chain(&self.warning) { p.note.small { (note) } }
            }
        }
    }
}

/// The first `alarming` of them are in the colour of danger.
fn bars(all: Vec<(String, f64)>, alarming: usize) -> Vec<Bar> {
    let bar = |(place, (label, chance))| Bar { label, chance, beside: None, alarming: place < alarming };
    all.into_iter().enumerate().map(bar).collect()
}

fn cell(chance: Option<Chance>) -> Markup {
    html! { td.number { @if let Some(chance) = chance { (chance.percent()) small.dim { (chance.interval()) } } } }
}

fn combatants(report: &Report) -> Markup {
    html! {
        div #combatants .card.stack.tight {
            h2.label { "Each one's risk, and average damage" }
            table {
                thead { tr { td {} th.number { "Drops" } th.number { "Dies" } th.number { "Deals" } th.number { "Takes" } } }
                tbody {
                    @for row in &report.combatants {
                        tr {
                            th scope="row" {
                                (row.label())
                                @if !row.assumed.is_empty() { small.dim.assumed { "assumed: " (row.assumed.join(", ")) } }
                            }
                            (cell(row.down))
                            (cell(row.dies))
                            td.number { (format!("{:.0}", row.dealt)) }
                            td.number { (format!("{:.0}", row.taken)) }
                        }
                    }
                }
            }
        }
    }
}

fn tuned(tuning: &Tuning) -> Markup {
    html! {
        div #tuning .card.stack.tight {
            p { b { (tuning.verdict()) } }
            table {
                thead { tr { th { (tuning.monster) } th.number { "Wipe" } th.number { "Someone dies" } } }
                tbody {
                    @for trial in &tuning.trials {
                        tr { th scope="row" { "×" (trial.count) } (cell(Some(trial.wipe))) (cell(Some(trial.anyone_dies))) }
                    }
                }
            }
        }
    }
}
