//! A run on the server. It goes in short steps on one thread, so that it never delays a table, and it stops when its
//! page stops asking.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::response::Response;
use futures_util::stream;
use maud::Markup;
use tokio::sync::Semaphore;

use super::{Question, answer::Answer};
use crate::sim::{Advice, Plan, Replay, Report, Runner, Setup, Tally, Tuning, Variant, Which};
use crate::web::pages::runs;
use crate::web::{App, Result, WebError};

/// An answer is shown at each of these, and sooner if the fights are slow.
const STAGES: [u64; 2] = [10_000, 100_000];
const ENOUGH_FOR_ADVICE: u64 = 2_000;
const PATIENCE: Duration = Duration::from_millis(250);
/// For the first, which someone is waiting for.
const FIRST_PATIENCE: Duration = Duration::from_millis(120);

/// Every page's runs take turns here.
static WORKER: Semaphore = Semaphore::const_new(1);

struct Job {
    setup: Setup,
    /// The fight as it is, and then any that it is compared with.
    plans: Vec<Plan>,
    tallies: Vec<Tally>,
    compare: Option<Variant>,
    max_wipe: f64,
    /// What is still to be worked out between the first answer and the finer ones. The last is next.
    asides: Vec<Aside>,
    tuning: Option<Tuning>,
    advice: Advice,
}

enum Aside {
    Tune(String),
    Range,
    Causes,
}

struct StopOnDrop(Arc<Runner>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// Starts a run of better and better answers.
pub async fn start(
    app: App,
    question: Question,
    setup: impl FnOnce(&App, &Question) -> Result<Setup> + Send + 'static,
) -> Result<Response> {
    let job = app.blocking(move |app| Job::new(setup(app, &question)?, question)).await?;
    // Every edit meets the same dice, so that what changes in the answer is the edit's doing.
    let runner = StopOnDrop(Arc::new(Runner::new(app.defaults.seed.unwrap_or(1), 1)));
    let answers = stream::unfold((job, app, runner), |(mut job, app, runner)| async move {
        let turn = (!job.is_done()).then(|| WORKER.acquire())?.await.ok()?;
        let shared = Arc::clone(&runner.0);
        let step = app.blocking(move |_| {
            let _turn = turn;
            Ok((job.step(&shared), job))
        });
        let (markup, job) = step.await.ok()?;
        Some((markup, (job, app, runner)))
    });
    Ok(runs::start(answers))
}

pub fn unplayable(why: impl std::fmt::Display) -> WebError {
    WebError::invalid("bad_fight", why)
}

impl Job {
    fn new(setup: Setup, question: Question) -> Result<Self> {
        let max_wipe = question.max_wipe();
        if max_wipe <= 0.0 || max_wipe >= 1.0 {
            return Err(unplayable("the limit on a wipe is a chance between 0% and 100%, such as 5"));
        }
        let compare = question.compare.map(|typed| typed.parse::<Variant>()).transpose().map_err(unplayable)?;
        let other = compare.iter().map(|variant| Plan::new(&variant.of(&setup)));
        let plans: Vec<_> =
            std::iter::once(Plan::new(&setup)).chain(other).collect::<Result<_, _>>().map_err(unplayable)?;
        let tallies = plans.iter().map(Tally::new).collect();
        let asides = [Aside::Causes, Aside::Range].into_iter().chain(question.tune.map(Aside::Tune)).collect();
        Ok(Self { setup, plans, tallies, compare, max_wipe, asides, tuning: None, advice: Advice::default() })
    }

    fn is_done(&self) -> bool {
        self.asides.is_empty() && self.tallies[0].fights >= STAGES[1]
    }

    fn step(&mut self, runner: &Runner) -> Markup {
        let (setup, plan, tally) = (&self.setup, &self.plans[0], &self.tallies[0]);
        // Slow fights get as few of the others as they have had themselves.
        match self.asides.pop_if(|_| tally.fights >= ENOUGH_FOR_ADVICE) {
            // A monster that has since left the fight has no tuning.
            Some(Aside::Tune(monster)) => {
                self.tuning = Tuning::search(setup, &monster, self.max_wipe, STAGES[0], runner).ok()
            }
            // The fight has been found playable, and no assumption changes that.
            Some(Aside::Range) => _ = self.advice.find_range(setup, plan, &Report::new(plan, tally), runner),
            Some(Aside::Causes) => {
                self.advice.find_causes(setup, plan, &Report::new(plan, tally), self.max_wipe, runner)
            }
            None => self.play(runner),
        }
        let report = |place: usize| Report::new(&self.plans[place], &self.tallies[place]);
        let replay = |which| Replay::new(&self.plans[0], runner.seed, &self.tallies[0], which);
        let own = report(0);
        self.advice.range.iter_mut().for_each(|range| range.refine(&own));
        let answer = Answer {
            report: own,
            advice: &self.advice,
            compared: self.compare.as_ref().map(|variant| (variant, report(1))),
            tuning: self.tuning.as_ref(),
            replays: self.is_done().then(|| [Which::Typical, Which::Worst].map(replay)),
            warning: self.setup.rulebook.rules.warning(),
        };
        answer.draw()
    }

    fn play(&mut self, runner: &Runner) {
        let (began, first) = (Instant::now(), self.tallies[0].fights);
        let stage = if first < STAGES[0] { STAGES[0] } else { STAGES[1] };
        let (mut done, patience) = (first, if first == 0 { FIRST_PATIENCE } else { PATIENCE });
        while done < stage && began.elapsed() < patience && (done == first || !runner.is_stopped()) {
            let until = stage.min(done + 10 + (done - first) / 4);
            self.tallies
                .iter_mut()
                .zip(&self.plans)
                .for_each(|(tally, plan)| tally.add(&runner.run(plan, done..until)));
            done = until;
        }
    }
}
