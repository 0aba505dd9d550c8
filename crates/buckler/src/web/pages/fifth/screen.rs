//! The shared screen: the order, whose roll it is, and what just happened.

use maud::{Markup, html};

use super::fight::FightView;
use super::{order, words};
use crate::games::fifth::{Fifth, Waiting};
use crate::table::SeatView;
use crate::web::pages::{Draft, history};

/// Prompts and lines of the log together, so that nothing has to scroll.
const ROWS: usize = 7;

/// No one can scroll a TV, so a long order goes into columns, and the stylesheet sizes its rows to fit.
fn order_layout(turns: usize) -> String {
    let columns: usize = match turns {
        ..=9 => 1,
        10..=28 => 2,
        29..=66 => 3,
        _ => 5,
    };
    format!("--columns:{columns};--rows:{}", turns.div_ceil(columns).max(1))
}

pub fn page(view: &SeatView<Fifth>, table_name: &str) -> Markup {
    let draft = Draft::default();
    let fight = &FightView::of_seat(&view.table, &draft, "");
    let mut rolls: Vec<(&Waiting, usize)> = Vec::new();
    for roll in &view.table.waiting {
        match rolls.iter_mut().find(|(first, _)| first.who == roll.who) {
            Some((_, more)) => *more += 1,
            None => rolls.push((roll, 0)),
        }
    }
    let lines = ROWS.saturating_sub(rolls.len()).min(view.log.len());
    html! {
        main.tv.fifth style={ (order_layout(fight.turns().count())) ";--rolls:" (rolls.len().max(1)) } {
            div.row { h1.grow.clipped { (table_name) } @if fight.play.round > 0 { h2.gold { "Round " (fight.play.round) } } }
            div.both {
                (order::list(fight))
                div.stack.news {
                    @for (roll, more) in rolls {
                        div.card.on id={ "roll-" (roll.prompt) } data-announce {
                            p.row {
                                b.hero.clipped { (fight.name(&roll.who)) } span.nowrap { " · " (words::kind(fight, roll.kind)) }
                                @if more > 0 { " " span.tag.nowrap { (more) " more" } }
                            }
                            p.clipped { small.dim { (roll.title) } }
                        }
                    }
                    (history::seen(&view.log[..lines]))
                }
            }
        }
    }
}
