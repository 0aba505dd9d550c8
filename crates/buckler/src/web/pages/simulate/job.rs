//! A run on the server. It goes in short steps on one thread, so that it never delays a table, and it stops when its
//! page stops listening.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use maud::Markup;
use tokio::sync::Semaphore;

use super::{Question, answer::Answer};
use crate::sim::{Plan, Replay, Report, Runner, Setup, Tally, Tuning, Variant, Which};
use crate::web::{App, Result, WebError};

/// An answer is shown at each of these, and sooner if the fights are slow.
const STAGES: [u64; 2] = [10_000, 100_000];
const PATIENCE: Duration = Duration::from_millis(250);
pub const MAX_WIPE: f64 = 0.05;

/// Every page's runs take turns here.
static WORKER: Semaphore = Semaphore::const_new(1);

struct Job {
    setup: Setup,
    /// The fight as it is, and then any that it is compared with.
    plans: Vec<Plan>,
    tallies: Vec<Tally>,
    compare: Option<Variant>,
    to_tune: Option<String>,
    tuning: Option<Tuning>,
}

struct StopOnDrop(Arc<Runner>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// Streams better and better answers, each as a JSON string of markup.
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
        let event = Event::default().json_data(markup.into_string()).ok()?;
        Some((Ok::<_, Infallible>(event), (job, app, runner)))
    });
    Ok(([("x-accel-buffering", "no")], Sse::new(answers)).into_response())
}

pub fn unplayable(why: impl std::fmt::Display) -> WebError {
    WebError::invalid("bad_fight", why)
}

impl Job {
    fn new(setup: Setup, question: Question) -> Result<Self> {
        let compare = question.compare.map(|typed| typed.parse::<Variant>()).transpose().map_err(unplayable)?;
        let other = compare.iter().map(|variant| Plan::new(&variant.of(&setup)));
        let plans: Vec<_> =
            std::iter::once(Plan::new(&setup)).chain(other).collect::<Result<_, _>>().map_err(unplayable)?;
        let tallies = plans.iter().map(Tally::new).collect();
        Ok(Self { setup, plans, tallies, compare, to_tune: question.tune, tuning: None })
    }

    fn is_done(&self) -> bool {
        self.to_tune.is_none() && self.tallies[0].fights >= STAGES[1]
    }

    fn step(&mut self, runner: &Runner) -> Markup {
        match self.to_tune.take_if(|_| self.tallies[0].fights > 0) {
            // A monster that has since left the fight has no tuning.
            Some(monster) => self.tuning = Tuning::search(&self.setup, &monster, MAX_WIPE, STAGES[0], runner).ok(),
            None => self.play(runner),
        }
        let report = |place: usize| Report::new(&self.plans[place], &self.tallies[place]);
        let replay = |which| Replay::new(&self.plans[0], runner.seed, &self.tallies[0], which);
        let answer = Answer {
            report: report(0),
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
        let mut done = first;
        while done < stage && began.elapsed() < PATIENCE && (done == first || !runner.is_stopped()) {
            let until = stage.min(done + 10 + (done - first) / 4);
            self.tallies
                .iter_mut()
                .zip(&self.plans)
                .for_each(|(tally, plan)| tally.add(&runner.run(plan, done..until)));
            done = until;
        }
    }
}
