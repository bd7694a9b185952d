//! Shows how far a slow search has got. A quick one shows nothing, and nor does any where there is no terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::error::Error;
use crate::map::Grid;
use crate::pipeline::make_route;
use crate::request::Request;
use crate::route::Route;

const QUICK: Duration = Duration::from_millis(500);

pub fn make_route_showing_progress(grid: &Grid, request: Request) -> Result<Route, Error> {
    let template = "{wide_bar} pose {pos} of {len}, {elapsed}";
    let style = ProgressStyle::with_template(template).expect("the template is well formed");
    let bar = ProgressBar::new(request.plan.len() as u64).with_style(style);
    let progress = |pose: usize| {
        if bar.elapsed() > QUICK {
            bar.set_position(pose as u64);
        }
    };
    let outcome = make_route(grid, &Request { progress: &progress, ..request });
    bar.finish_and_clear();
    outcome
}
