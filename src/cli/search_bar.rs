//! Shows how far a slow search has got. A quick one shows nothing, and nor does any where there is no terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::request::Request;

const QUICK: Duration = Duration::from_millis(500);

/// Runs `work` on the request, with a bar.
pub fn showing_progress<T>(request: Request, work: impl FnOnce(&Request) -> T) -> T {
    let template = "{wide_bar} pose {pos}, {elapsed}";
    let style = ProgressStyle::with_template(template).expect("the template is well formed");
    let bar = ProgressBar::new(request.plan.len() as u64).with_style(style);
    let progress = |pose: usize| {
        if bar.elapsed() > QUICK {
            bar.set_position(pose as u64);
        }
    };
    let outcome = work(&Request { progress: &progress, ..request });
    bar.finish_and_clear();
    outcome
}
