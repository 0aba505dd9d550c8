//! The command line. A subcommand is one file, with an `Args` and a `run`, and one line in each list below.

mod abilities;
mod audit;
mod backup;
mod bestiary;
mod check;
mod completions;
mod convert;
mod d20;
mod data;
mod defense;
mod desktop;
mod export;
mod failure;
mod fight_file;
mod globals;
mod handout;
mod import;
mod input;
mod man;
mod odds;
mod opened;
mod output;
mod recover;
mod restore;
mod roll;
mod saving_attack;
mod serve;
mod simulate;
mod stonetop;
mod stop;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use failure::Failure;
use globals::Globals;

/// A live table for tabletop games in which the players roll all the dice
#[derive(Parser)]
#[command(name = "buckler", version, max_term_width = 100, after_help = examples(&[
    "buckler",
    "buckler ambush.toml",
    "buckler roll 2d6+3",
    "buckler defense --ac 17 --attack +5",
    "buckler convert orc",
]))]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    globals: Globals,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Args),
    Roll(roll::Args),
    Defense(defense::Args),
    SavingAttack(saving_attack::Args),
    Check(check::Args),
    Convert(convert::Args),
    Bestiary(bestiary::Args),
    Abilities(abilities::Args),
    Handout(handout::Args),
    Odds(odds::Args),
    Stonetop(stonetop::Args),
    Simulate(simulate::Args),
    Audit(audit::Args),
    Export(export::Args),
    Import(import::Args),
    Backup(backup::Args),
    Restore(restore::Args),
    Recover(recover::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    fn run(self, globals: &Globals) -> Result<(), Failure> {
        match self {
            Self::Serve(args) => serve::run(args, globals),
            Self::Roll(args) => roll::run(args, globals),
            Self::Defense(args) => defense::run(args, globals),
            Self::SavingAttack(args) => saving_attack::run(args, globals),
            Self::Check(args) => check::run(args, globals),
            Self::Convert(args) => convert::run(args, globals),
            Self::Handout(args) => handout::run(args, globals),
            Self::Bestiary(args) => bestiary::run(args, globals),
            Self::Abilities(args) => abilities::run(args, globals),
            Self::Odds(args) => odds::run(args, globals),
            Self::Stonetop(args) => stonetop::run(args, globals),
            Self::Simulate(args) => simulate::run(args, globals),
            Self::Audit(args) => audit::run(args, globals),
            Self::Export(args) => export::run(args, globals),
            Self::Import(args) => import::run(args, globals),
            Self::Backup(args) => backup::run(args, globals),
            Self::Restore(args) => restore::run(args, globals),
            Self::Recover(args) => recover::run(args, globals),
            Self::Completions(args) => completions::run(args, globals),
            Self::Man(args) => man::run(args, globals),
        }
    }
}

pub fn main() -> ExitCode {
    let typed: Vec<_> = std::env::args_os().collect();
    let words = serve_by_default(typed.clone());
    let is_implied = words != typed;
    let mut cli = Cli::from_arg_matches(&grammar().get_matches_from(words)).unwrap_or_else(|error| error.exit());
    let mut is_on_a_desktop = false;
    match &mut cli.command {
        Command::Serve(args) if is_implied && !cli.globals.json => is_on_a_desktop = args.take_as_double_click(),
        // What it writes is the backup, and not its message.
        Command::Backup(args) if args.to.is_none() => args.to = cli.globals.output.take(),
        _ => {}
    }
    match output::send_to(cli.globals.output.as_deref(), || cli.command.run(&cli.globals)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            failure.report();
            if is_on_a_desktop {
                desktop::keep_in_sight(&failure);
            }
            ExitCode::FAILURE
        }
    }
}

/// `buckler` alone, or with only flags or files, means `buckler serve`.
fn serve_by_default(mut words: Vec<OsString>) -> Vec<OsString> {
    let grammar = Cli::command();
    let says_what_to_do = |word: &OsString| {
        ["-h", "--help", "help", "-V", "--version"].iter().any(|flag| word == flag)
            || grammar.find_subcommand(word).is_some()
    };
    // Any other word is more likely a misspelt subcommand.
    let is_a_file = |path: &Path| path.is_file() || path.extension().is_some() || path.components().count() > 1;
    let serves = match words.get(1) {
        Some(first) if !first.to_string_lossy().starts_with('-') => {
            !says_what_to_do(first) && is_a_file(first.as_ref())
        }
        _ => !words.iter().skip(1).any(says_what_to_do),
    };
    if serves {
        words.insert(words.len().min(1), "serve".into());
    }
    words
}

fn grammar() -> clap::Command {
    allow_minus(Cli::command())
}

/// Lets every value be a negative number, and every value named `EXPR` start with a minus, as `-1d4` does.
fn allow_minus(command: clap::Command) -> clap::Command {
    command.mut_subcommands(allow_minus).mut_args(|arg| {
        if arg.get_value_names().is_some_and(|names| names == ["EXPR"]) {
            arg.allow_hyphen_values(true)
        } else {
            let takes_values = arg.get_action().takes_values();
            arg.allow_negative_numbers(takes_values)
        }
    })
}

/// The end of a `--help`: `#[command(after_help = examples(&["buckler roll d20"]))]`.
fn examples(lines: &[&str]) -> String {
    let heading = anstyle::Style::new().bold().underline();
    format!("{heading}Examples:{heading:#}\n  {}", lines.join("\n  "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grammar_is_consistent() {
        grammar().debug_assert();
    }

    #[test]
    fn flags_or_files_alone_mean_serve() {
        let read = |line: &str| serve_by_default(line.split(' ').map(OsString::from).collect()).join(" ".as_ref());
        assert_eq!(read("buckler"), "buckler serve");
        assert_eq!(read("buckler --port 0"), "buckler serve --port 0");
        assert_eq!(read("buckler ambush.toml --fresh"), "buckler serve ambush.toml --fresh");
        assert_eq!(read("buckler fights/ambush"), "buckler serve fights/ambush");
        for line in ["buckler --json backup", "buckler --help", "buckler bakcup"] {
            assert_eq!(read(line), line);
        }
    }

    #[test]
    fn every_help_has_examples() {
        fn check(command: &clap::Command) {
            let after = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(after.contains("buckler"), "`{}` has no examples", command.get_name());
            command.get_subcommands().for_each(check);
        }
        check(&grammar());
    }
}
