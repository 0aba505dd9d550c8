//! A comparison with ordinary 5e, in words and charts.

use buckler_dice::{Distribution, Fraction};
use maud::{Markup, html};

use crate::odds::{Bins, Comparison};
use crate::web::pages::chart::{Bar, BarChart};

const MOST_BARS: usize = 64;

pub fn comparison(comparison: &Comparison) -> Markup {
    let same = comparison.is_same();
    let beside = (!same).then_some("ordinary 5e");
    let (ours, classic) = (&comparison.ours, &comparison.classic);
    let down = |((round, ours), classic): ((u16, &Fraction), &Fraction)| Bar {
        label: round.to_string(),
        chance: ours.to_f64(),
        beside: beside.map(|_| classic.to_f64()),
        alarming: true,
    };
    html! {
        div.card.stack.tight {
            p.dim { (comparison.question) }
            h2 role="status" { "Beside ordinary 5e: " span.good[same].warn[!same] { (comparison.verdict()) } }
            table {
                thead { tr { td {} th.number { (comparison.rules.title()) } th.number { "Ordinary 5e" } } }
                tbody {
                    @for [name, ours, classic] in comparison.rows() {
                        tr { th scope="row" { (name) } td.number { b { (ours) } } td.number { (classic) } }
                    }
                }
            }
            @for note in &comparison.notes { small.dim { (note) } }
        }
        div.halves {
            @if let Some(damage) = ours.damage() {
                @let bars = bars(damage, classic.damage().filter(|_| !same), comparison.hp.map(i64::from));
                (BarChart { title: "Damage in one round", axis: "damage", bars, beside, alarming: Some("enough to drop"), whole: false }.render())
            }
            @if !ours.down().is_empty() {
                @let bars = (1..).zip(ours.down()).zip(classic.down()).map(down).collect();
                (BarChart { title: "Down by round", axis: "round", bars, beside, alarming: None, whole: true }.render())
            }
        }
    }
}

/// Bars that are alarming from the total `alarm` up.
pub fn bars(distribution: &Distribution, beside: Option<&Distribution>, alarm: Option<i64>) -> Vec<Bar> {
    let bins = Bins::new(&[distribution, beside.unwrap_or(distribution)], MOST_BARS);
    let mut beside = beside.into_iter().flat_map(|beside| bins.fill(beside));
    let bars = bins.fill(distribution).into_iter().map(|bin| Bar {
        label: bin.label,
        chance: bin.chance,
        beside: beside.next().map(|bin| bin.chance),
        alarming: alarm.is_some_and(|alarm| bin.lowest >= alarm),
    });
    bars.collect()
}
