//! The progress bar, and Ctrl-C.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::sim::Runner;

/// A run that is over sooner shows no bar.
const TICK: Duration = Duration::from_millis(250);

/// The first Ctrl-C stops the runner, and a second the program.
pub fn until_interrupted(runner: Runner) -> Arc<Runner> {
    let runner = Arc::new(runner);
    let interrupted = Arc::clone(&runner);
    // Where no handler can be set, Ctrl-C simply ends the program.
    let _ =
        ctrlc::set_handler(move || if interrupted.is_stopped() { std::process::exit(130) } else { interrupted.stop() });
    runner
}

/// Shows how far `work` has come, on standard error if that is a terminal.
pub fn with_progress<T>(runner: &Runner, total: Option<u64>, work: impl FnOnce() -> T) -> T {
    let (working, done) = mpsc::channel::<()>();
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{wide_bar} {human_pos} fights, {eta} to go. Ctrl-C shows them "),
        None => (ProgressBar::no_length(), "{spinner} {human_pos} fights. Ctrl-C shows what is known "),
    };
    bar.set_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while done.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
                bar.set_position(runner.played());
            }
            bar.finish_and_clear();
        });
        let _working = working;
        work()
    })
}
