//! What a report says beyond its own fights. Each part takes further runs, of a few thousand fights at most.

use serde::Serialize;

use super::{Census, Danger, Plan, Range, Report, Runner, Setup, Unplayable, range::summary, report::Gap};

#[derive(Debug, Default, Serialize)]
pub struct Advice {
    #[serde(flatten)]
    pub range: Option<Range>,
    pub danger: Option<Danger>,
    /// What could have been played, and never was.
    pub unused: Vec<Gap>,
}

impl Advice {
    pub const USUAL_MAX_WIPE: f64 = 0.05;

    /// Whatever the runner was stopped in the middle of is left out.
    pub fn find_range(&mut self, setup: &Setup, plan: &Plan, own: &Report, runner: &Runner) -> Result<(), Unplayable> {
        let range = Range::new(setup, plan, own, own.chances.fights, runner)?;
        self.range = Some(range).filter(|_| !runner.is_stopped());
        Ok(())
    }

    pub fn find_causes(&mut self, setup: &Setup, plan: &Plan, own: &Report, max_wipe: f64, runner: &Runner) {
        let census = Census::take(plan, own.chances.fights, runner);
        let danger = Danger::find((setup, plan), own, &census, max_wipe, runner);
        if !runner.is_stopped() {
            (self.danger, self.unused) = (danger, plan.unused(&census));
        }
    }

    pub fn summary(&self, report: &Report) -> String {
        summary(report, self.range.as_ref())
    }
}
