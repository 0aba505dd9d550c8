mod card;
mod damage;
mod defend;

use super::{Failure, Globals, examples};

/// Roll Stonetop's Defend, work out its damage, or print its monsters as cards
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler stonetop defend --con +1 --shield",
    "buckler stonetop damage d6+1 --halve --armor 1",
    "buckler stonetop card monsters.txt",
]))]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Defend(defend::Args),
    Damage(damage::Args),
    Card(card::Args),
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    match args.command {
        Command::Defend(args) => defend::run(args, globals),
        Command::Damage(args) => damage::run(args, globals),
        Command::Card(args) => card::run(args, globals),
    }
}
