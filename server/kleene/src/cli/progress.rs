//! A progress bar on standard error, if that is a terminal and the run is a long one.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(500);

/// The bar is cleared when this is dropped.
pub(super) struct Progress(Option<(ProgressBar, Instant)>);

impl Progress {
    pub(super) fn new(steps: usize) -> Progress {
        Progress(std::io::stderr().is_terminal().then(|| {
            let style =
                ProgressStyle::with_template("Checking {wide_bar} {percent}%").expect("the template is a constant");
            let bar = ProgressBar::with_draw_target(Some(steps as u64), ProgressDrawTarget::hidden());
            (bar.with_style(style).with_finish(ProgressFinish::AndClear), Instant::now())
        }))
    }

    pub(super) fn step(&self) {
        let Some((bar, started)) = &self.0 else { return };
        if bar.is_hidden() && started.elapsed() > PATIENCE {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.inc(1);
    }
}
