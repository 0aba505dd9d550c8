//! Buckler: a live table for tabletop games in which the players roll all the dice.

mod cli;
mod document;
mod dropped;
mod fight;
mod games;
mod handouts;
#[cfg(test)]
mod nights;
mod odds;
mod sim;
mod store;
mod table;
mod web;

fn main() -> std::process::ExitCode {
    cli::main()
}
