//! Charts of chances, as SVG. A page that shows them loads `chart.css`.
//!
//! Positions are percentages and there is no `viewBox`, so a chart fills any width while its text keeps its size.

use maud::{Markup, html};

use crate::odds::percent;

/// The labels that fit under a chart on a phone.
const MOST_LABELS: usize = 7;

#[derive(Default)]
pub struct Bar {
    pub label: String,
    /// From 0 to 1.
    pub chance: f64,
    /// A second chance to compare it with, drawn as a tick.
    pub beside: Option<f64>,
    /// Drawn in the colour of danger.
    pub alarming: bool,
}

/// `BarChart { title: "Rounds", axis: "round", bars, ..BarChart::default() }.render()`
#[derive(Default)]
pub struct BarChart<'a> {
    pub title: &'a str,
    /// What the labels count.
    pub axis: &'a str,
    pub bars: Vec<Bar>,
    /// What the ticks stand for.
    pub beside: Option<&'a str>,
    /// What the alarming bars mean.
    pub alarming: Option<&'a str>,
    /// The scale runs to 100%, and not just past the tallest bar.
    pub whole: bool,
}

impl BarChart<'_> {
    pub fn render(&self) -> Markup {
        let tallest = self.bars.iter().map(|bar| bar.chance.max(bar.beside.unwrap_or(0.0))).fold(0.0, f64::max);
        let scales = [0.01, 0.02, 0.04, 0.06, 0.1, 0.16, 0.2, 0.3, 0.4, 0.6, 0.8];
        let top = scales.into_iter().find(|top| *top >= tallest && !self.whole).unwrap_or(1.0);
        let (slot, y) = (1.0 / self.bars.len().max(1) as f64, |chance: f64| share(1.0 - chance / top));
        let widest = self.bars.iter().map(|bar| bar.label.chars().count()).max().unwrap_or(1);
        let every = self.bars.len().div_ceil((MOST_LABELS * 5 / (widest + 1)).clamp(1, 12)).max(1);
        let alarming = self.alarming.filter(|_| self.bars.iter().any(|bar| bar.alarming));
        html! {
            figure.chart {
                figcaption {
                    b { (self.title) }
                    @if let Some(name) = alarming { small.key { i.alarming {} (name) } }
                    @if let Some(name) = self.beside { small.key { i.tick {} (name) } }
                }
                svg.plot width="100%" height="170" aria-hidden="true" {
                    @for level in [0.0, top / 2.0, top] {
                        line.rule x1="0" x2="100%" y1=(y(level)) y2=(y(level)) {}
                        text.level x="-6" y=(y(level)) { (percent(level)) }
                    }
                    @for (place, bar) in self.bars.iter().enumerate() {
                        @let x = |within: f64| share((place as f64 + within) * slot);
                        g {
                            title { (bar.label) ": " (percent(bar.chance)) }
                            rect.column.alarming[bar.alarming] x=(x(0.1)) y=(y(bar.chance)) width=(share(0.8 * slot)) height=(share(bar.chance / top)) {}
                            @if let Some(beside) = bar.beside.filter(|beside| *beside > 0.0) {
                                line.tick x1=(x(0.1)) x2=(x(0.9)) y1=(y(beside)) y2=(y(beside)) {}
                            }
                            @if place % every == 0 { text x=(x(0.5)) y="100%" dy="14" { (bar.label) } }
                        }
                    }
                    text x="50%" y="100%" dy="32" { (self.axis) }
                }
                (self.figures())
            }
        }
    }

    /// The same as a table, for screen readers and for anyone who wants the numbers.
    fn figures(&self) -> Markup {
        html! {
            details {
                summary.small.dim { "The figures" }
                table {
                    thead { tr { th { (self.axis) } th.number { "chance" } @if let Some(name) = self.beside { th.number { (name) } } } }
                    tbody {
                        @for bar in &self.bars {
                            tr {
                                td { (bar.label) }
                                td.number { (percent(bar.chance)) }
                                @if let Some(beside) = bar.beside { td.number { (percent(beside)) } }
                            }
                        }
                    }
                }
            }
        }
    }
}

pub struct HeatMap<'a> {
    pub title: &'a str,
    /// What each axis counts, and its labels.
    pub rows: (&'a str, Vec<String>),
    pub columns: (&'a str, Vec<String>),
    /// Row by row: the heat from 0 to 1, and a figure of up to three characters.
    pub cells: Vec<(f64, String)>,
    /// The row and column to outline.
    pub chosen: (usize, usize),
}

impl HeatMap<'_> {
    pub fn render(&self) -> Markup {
        let ((row_axis, rows), (column_axis, columns)) = (&self.rows, &self.columns);
        let x = |column: usize, within: f64| share((column as f64 + within) / columns.len() as f64);
        let y = |row: usize, within: f64| share((row as f64 + within) / rows.len() as f64);
        html! {
            figure.chart {
                figcaption { b { (self.title) } small.key { (row_axis) " down, " (column_axis) " across" } }
                svg.plot.heat width="100%" height=(rows.len() * 25) role="group" aria-label=(self.title) {
                    @for (row, label) in rows.iter().enumerate() { text.level x="-6" y=(y(row, 0.5)) aria-hidden="true" { (label) } }
                    @for (column, label) in columns.iter().enumerate() { text x=(x(column, 0.5)) y="-11" aria-hidden="true" { (label) } }
                    @for (place, (heat, figure)) in self.cells.iter().enumerate() {
                        @let (row, column) = (place / columns.len(), place % columns.len());
                        g role="img" {
                            title { (row_axis) " " (rows[row]) ", " (column_axis) " " (columns[column]) ": " (figure) }
                            rect.cell x=(x(column, 0.0)) y=(y(row, 0.0)) width=(x(1, 0.0)) height=(y(1, 0.0)) fill-opacity=(format!("{:.2}", heat.clamp(0.0, 1.0))) {}
                            text.figure x=(x(column, 0.5)) y=(y(row, 0.5)) { (figure) }
                        }
                    }
                    rect.chosen x=(x(self.chosen.1, 0.0)) y=(y(self.chosen.0, 0.0)) width=(x(1, 0.0)) height=(y(1, 0.0)) {}
                }
            }
        }
    }
}

fn share(of_whole: f64) -> String {
    format!("{:.2}%", of_whole * 100.0)
}
