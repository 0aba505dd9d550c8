pub mod chart;
mod creatures;
mod defense;
mod dice;
mod report;
mod saving_attack;
mod stonetop;

pub use self::creatures::rulebook_of;
use super::{Failure, Globals, examples};

/// Work out exact odds, beside those of ordinary 5e
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler odds dice 4d6kh3",
    "buckler odds defense --ac 17 --hp 28 --monster orc --attacks 3 --rounds 4",
    "buckler odds saving-attack --dc 15 --spell fireball --monster troll",
    "buckler odds stonetop --con +1 --shield",
]))]
pub struct Args {
    #[command(subcommand)]
    question: Question,
}

#[derive(clap::Subcommand)]
enum Question {
    Dice(dice::Args),
    Defense(Box<defense::Args>),
    SavingAttack(Box<saving_attack::Args>),
    Stonetop(stonetop::Args),
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    match args.question {
        Question::Dice(args) => dice::run(args, globals),
        Question::Defense(args) => defense::run(*args, globals),
        Question::SavingAttack(args) => saving_attack::run(*args, globals),
        Question::Stonetop(args) => stonetop::run(args, globals),
    }
}
