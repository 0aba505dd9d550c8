//! The cards that say how far the answer can be trusted, what decides it, and how a day wears the party down.

use maud::{Markup, html};

use crate::odds::percent;
use crate::sim::{Danger, Range, Stage};

pub fn range(range: &Range) -> Markup {
    html! {
        div #range .card.stack.tight {
            h2.label { "If it is played otherwise" }
            table {
                thead { tr { td {} @for (name, _) in range.by_tactics[0].1.headlines() { th.number { (name) } } } }
                tbody {
                    @for (case, chances) in range.rows() {
                        tr { th scope="row" { (case) } @for (_, chance) in chances.headlines() { td.number title=(chance.interval()) { (chance.percent()) } } }
                    }
                }
            }
        }
    }
}

pub fn danger(danger: &Danger) -> Markup {
    html! {
        div #danger .card.stack.tight {
            h2.label { "What decides it" }
            ul { @for sentence in danger.sentences() { li { (sentence) } } }
        }
    }
}

pub fn day(stages: &[Stage]) -> Markup {
    html! {
        div #day .card.stack.tight {
            @for (place, Stage { title, reached, report, left }) in stages.iter().enumerate() {
                h2.label { (title) }
                @if *reached == 0.0 {
                    p { "No day gets this far." }
                } @else {
                    p { @for (name, chance) in report.chances.headlines() { (name) " " b { (chance.percent()) } ". " } }
                    p.small.dim { @if place > 0 { (percent(*reached)) " of days reach it. " } (report.by_the_book()) " Afterwards, on average:" }
                    ul.small { @for left in left { li { b { (left.who) } " is left with " (left.listed()) } } }
                }
            }
        }
    }
}
