//! The shared screen: what every player may know, read from across a room.

use maud::{Markup, html};

use super::board::{Board, bar, pips, stance};
use super::incoming;
use crate::games::stonetop::{Side, Stonetop};
use crate::table::SeatView;
use crate::web::pages::{Draft, history};

pub fn draw(view: &SeatView<Stonetop>, table_name: &str) -> Markup {
    let draft = Draft::default();
    let board = Board::of_seat(&view.table, &draft);
    html! {
        main.tv {
            h1 { (table_name) }
            div.stage {
                section.stack {
                    @for who in &board.friends {
                        div.stack.tight {
                            div.row {
                                b.hero.grow { (who.figure.name) }
                                @if who.figure.readiness > 0 { (pips(who.figure.readiness)) }
                                span { (who.hp) "/" (who.max_hp) }
                            }
                            (bar(who))
                            div.row.wrap.marks { @if who.figure.readiness > 0 { span.tag { (stance(who)) } } (board.tags(&who.figure)) }
                        }
                    }
                    @for foe in board.cast.iter().filter(|who| who.side == Side::Monster) {
                        div.row.wrap { span { (foe.name) } (board.tags(foe)) }
                    }
                }
                section.stack {
                    @for prompt in &view.table.prompts {
                        @let (title, line) = incoming::question(&board, prompt);
                        div.card.on.stack.tight id={ "prompt-" (prompt.id) } {
                            h2 { (title) }
                            @if let Some(attack) = prompt.incoming() {
                                small.dim { (incoming::particulars(attack)) }
                                p.sum { (board.sum(&attack.outlook, true)) }
                                @for spent in &attack.spends {
                                    p.gold { "✓ " (board.name(&spent.hero)) ": " (spent.option.label()) @if !spent.note.is_empty() { " “" (spent.note) "”" } }
                                }
                                @if !attack.waiting_for.is_empty() { small.dim { "Waiting for " (board.names(&attack.waiting_for)) } }
                            } @else { p.dim { (line) } }
                        }
                    }
                    (history::seen(&view.log[..view.log.len().min(if view.table.prompts.is_empty() { 7 } else { 3 })]))
                }
            }
        }
    }
}
