mod print;
mod watch;

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::json;

use super::{Failure, Globals, data::Data, examples, fight_file, input, output};
use crate::fight::Fight;
use crate::games::fifth::Tactics;
use crate::sim::{Advice, Party, Plan, Replay, Report, Rest, Runner, Setup, Tuning, Unplayable, Variant, Which};
use crate::table::MAX_COMBATANTS;

const MOST_FIGHTS: u64 = 10_000_000_000;

/// Play a fight many times, and see how often the party wins, drops and dies
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler simulate tonight.toml",
    "buckler simulate --party 5 --monster troll:2",
    "buckler simulate gate.toml hall.toml lair.toml --rest short --tactics likely",
    "buckler simulate tonight.toml --compare ua --compare massive-damage",
    "buckler simulate tonight.toml --tune orc",
    "buckler simulate tonight.toml --replay worst",
]))]
pub struct Args {
    /// A fight file, or - for standard input. Several are one day, for the first one's party
    #[arg(required_unless_present_any = ["party", "monster"])]
    fight: Vec<PathBuf>,
    /// What the party has between a day's fights [default: the file's, or none]
    #[arg(long)]
    rest: Option<Rest>,
    /// An example party of level 1, 5 or 9, in place of the file's heroes
    #[arg(long, value_name = "LEVEL", value_parser = party)]
    party: Option<&'static Party>,
    /// Add a monster, by name or by its stat block's file. orc:6 adds six
    #[arg(long, value_name = "NAME")]
    monster: Vec<String>,
    /// How many fights to play
    #[arg(long, value_name = "N", default_value = "100,000", value_parser = fights)]
    fights: u64,
    /// The answer is the same on any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Whom both sides attack [default: the file's, or focus]
    #[arg(long)]
    tactics: Option<Tactics>,
    /// Whom the party attacks
    #[arg(long, value_name = "TACTICS", hide_possible_values = true)]
    party_tactics: Option<Tactics>,
    /// Whom the monsters attack
    #[arg(long, value_name = "TACTICS", hide_possible_values = true)]
    monster_tactics: Option<Tactics>,
    /// How many foes every area catches [default: the file's, or by its size]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_COMBATANTS as i64))]
    area_targets: Option<u16>,
    /// Play the same dice under another rule set or setting: ua, massive-damage, average-damage, monsters-random…
    #[arg(long, value_name = "CHANGE", group = "question")]
    compare: Vec<Variant>,
    /// Find how many of this monster keep the chance of a wipe under --max-wipe
    #[arg(long, value_name = "MONSTER", group = "question")]
    tune: Option<String>,
    /// The chance of a wipe that is too much, for the advice and --tune [default: 5%]
    #[arg(long, value_name = "PERCENT", value_parser = chance)]
    max_wipe: Option<f64>,
    /// Tell one fight blow by blow: typical, worst, or its number
    #[arg(long, value_name = "WHICH", group = "question")]
    replay: Option<Which>,
    #[command(flatten)]
    data: Data,
}

/// An answer, and what it takes to get it again.
#[derive(Serialize)]
struct Answer<T> {
    #[serde(flatten)]
    answer: T,
    seed: u64,
    interrupted: bool,
    /// With those of the advice, and of any comparison.
    fights_played: u64,
}

#[derive(Serialize)]
struct Simulated {
    summary: String,
    #[serde(flatten)]
    report: Report,
    #[serde(flatten)]
    advice: Advice,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    compared: Vec<Compared>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replay: Option<Replay>,
}

#[derive(Serialize)]
struct Compared {
    change: String,
    #[serde(flatten)]
    report: Report,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    if globals.dice.is_some() {
        return Err(Failure::new("a simulation rolls its own dice").help("use --seed to get the same ones again"));
    }
    let setup = args.setup(globals)?;
    let plan = Plan::new(&setup).map_err(|why| args.explain(why))?;
    setup.rulebook.rules.warning().into_iter().for_each(output::warn);
    // A seed of our own is short enough to type, and for any reader of JSON to keep whole.
    let seed = globals.seed.map_or_else(|| globals.seed_or_random().map(|seed| seed % 1_000_000_000), Ok)?;
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let runner = watch::until_interrupted(Runner::new(seed, args.threads.map_or_else(cores, usize::from)));

    let max_wipe = args.max_wipe.unwrap_or(Advice::USUAL_MAX_WIPE);
    if let Some(monster) = &args.tune {
        let search = || Tuning::search(&setup, monster, max_wipe, args.fights, &runner);
        let tuning = watch::with_progress(&runner, None, search).map_err(|why| args.explain(why))?;
        return answer(tuning, &runner, globals, print::tuning);
    }
    let others = args.compare.iter().map(|variant| Plan::new(&variant.of(&setup)));
    let plans = std::iter::once(Ok(plan)).chain(others).collect::<Result<Vec<_>, _>>()?;
    let total = args.fights * plans.len() as u64;
    let tallies = watch::with_progress(&runner, Some(total), || runner.run_each(&plans, args.fights));
    let report = |place: usize| Report::new(&plans[place], &tallies[place]);
    let compared =
        |(place, variant): (usize, &Variant)| Compared { change: variant.to_string(), report: report(place) };
    let (own, mut advice) = (report(0), Advice::default());
    if args.replay.is_none() || globals.json {
        watch::with_progress(&runner, None, || {
            advice.find_range(&setup, &plans[0], &own, &runner)?;
            advice.find_causes(&setup, &plans[0], &own, max_wipe, &runner);
            Ok::<_, Unplayable>(())
        })?;
    }
    let simulated = Simulated {
        summary: advice.summary(&own),
        report: own,
        advice,
        compared: (1..).zip(&args.compare).map(compared).collect(),
        replay: args.replay.map(|which| Replay::new(&plans[0], seed, &tallies[0], which)),
    };
    answer(simulated, &runner, globals, print::simulated)
}

fn answer<T: Serialize>(answer: T, runner: &Runner, globals: &Globals, print: fn(&T, u64)) -> Result<(), Failure> {
    if runner.is_stopped() {
        output::warn("interrupted: this is what had been gathered");
    }
    if globals.json {
        return output::json(&Answer {
            answer,
            seed: runner.seed,
            interrupted: runner.is_stopped(),
            fights_played: runner.played(),
        });
    }
    print(&answer, runner.seed);
    Ok(())
}

impl Args {
    fn setup(&self, globals: &Globals) -> Result<Setup, Failure> {
        let library = self.data.library();
        let read_day = |text: &str, path: &Path| {
            let Fight { opening, .. } = fight_file::read_text(text, path, library.as_ref(), globals)?;
            let day = Setup::of(&opening).and_then(|first| Ok((first, Setup::later_in(&opening)?)));
            day.map_err(|why| Failure::new(why).in_file(input::name(path)))
        };
        let read = |text: &str, path: &Path| read_day(text, path).map(|(first, _)| first);
        let (mut setup, mut later) = match self.fight.first() {
            Some(path) => read_day(&input::read_text(path)?, path)?,
            None => read_day("", Path::new(""))?,
        };
        let edition = setup.rulebook.edition();
        if let Some(party) = self.party {
            setup
                .take_heroes_from(read(&format!("edition = {edition}\n{}", party.text), Path::new("--party"))?)
                .map_err(|why| self.explain(why))?;
        }
        if !self.monster.is_empty() {
            let monsters: Vec<_> = self.monster.iter().map(|typed| listing(typed)).collect();
            let text = json!({ "edition": edition, "monsters": monsters }).to_string();
            setup.add(read(&text, Path::new("--monster"))?).map_err(|why| self.explain(why))?;
        }
        if setup.cast.len() > MAX_COMBATANTS {
            return Err(Failure::new(format!(
                "that makes {} combatants, and the limit is {MAX_COMBATANTS}",
                setup.cast.len()
            )));
        }
        if let [first, others @ ..] = &self.fight[..] {
            let title = |path: &Path| input::name(path).to_string();
            for path in others {
                let (fight, its_later) = read_day(&input::read_text(path)?, path)?;
                later.extend(std::iter::once((title(path), fight)).chain(its_later));
            }
            setup.go_on_to(title(first), later)?;
        }
        setup.rest = self.rest.unwrap_or(setup.rest);
        let assumed = &mut setup.simulation;
        if let Some(targets) = self.area_targets {
            (assumed.area_targets, assumed.party_area_targets, assumed.monster_area_targets) =
                (Some(targets.into()), None, None);
        }
        assumed.party_tactics = self.party_tactics.or(self.tactics).unwrap_or(assumed.party_tactics);
        assumed.monster_tactics = self.monster_tactics.or(self.tactics).unwrap_or(assumed.monster_tactics);
        Ok(setup)
    }

    fn explain(&self, why: Unplayable) -> Failure {
        let failure = match why {
            Unplayable::InFight(file, why) => return Failure::new(why).in_file(file),
            Unplayable::NoHeroes => Failure::new(why).help("list them under [[heroes]], or pass --party 1, 5 or 9"),
            Unplayable::NoMonsters => Failure::new(why).help("list them under [[monsters]], or pass --monster orc:3"),
            _ => Failure::new(why),
        };
        self.fight.iter().take(1).fold(failure, |failure, path| failure.in_file(input::name(path)))
    }
}

fn listing(typed: &str) -> serde_json::Value {
    let counted = typed.rsplit_once(':').and_then(|(name, count)| Some((name, count.trim().parse::<u32>().ok()?)));
    let (name, count) = counted.unwrap_or((typed, 1));
    json!({ "from": name.trim(), "count": count })
}

fn party(typed: &str) -> Result<&'static Party, &'static str> {
    Party::of_level(typed).ok_or("the example parties are of level 1, 5 and 9")
}

fn fights(typed: &str) -> Result<u64, &'static str> {
    let number = typed.trim().replace([',', '_'], "").parse().ok().filter(|number| (1..=MOST_FIGHTS).contains(number));
    number.ok_or("give a whole number from 1 to 10,000,000,000")
}

/// `5%`, `5` and `0.05` are the same.
fn chance(typed: &str) -> Result<f64, &'static str> {
    let digits = typed.trim().trim_end_matches('%');
    let share = |number: f64| if typed.contains('%') || number >= 1.0 { number / 100.0 } else { number };
    let chance = digits.trim().parse().ok().map(share).filter(|chance| *chance > 0.0 && *chance < 1.0);
    chance.ok_or("give a chance between 0% and 100%, such as 5%")
}
