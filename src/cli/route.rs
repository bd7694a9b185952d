//! `lawnpath route`.

use anyhow::Result;

use super::site::Site;
use super::{Ending, advice, arguments, shortcut};
use crate::error::{Error, Status};
use crate::planning::{Job, JobPlan};
use crate::request::Request;

pub fn run(arguments: &arguments::Route) -> Result<Ending> {
    let (trip, flags) = (&arguments.trip, &arguments.making);
    let site = Site::load(&arguments.map, &flags.garden, flags.options.read()?)?;
    let (start, goals) = (site.places(std::slice::from_ref(&trip.from))?[0], site.places(&trip.to)?);
    let job = Job { connectivity: trip.connectivity, search: trip.search, ..Job::new(start, &goals) };
    shortcut::answer(&site, flags, arguments.mow.as_deref(), |request: &Request| {
        if arguments.mow.is_some() && request.plan.is_empty() {
            return (JobPlan::default(), Err(Error::new(Status::EmptyPlan, "the plan to mow is empty")));
        }
        match job.route(&site.map.grid, request) {
            Ok((plan, route)) => (plan, Ok(route)),
            Err(error) if error.status() == Status::Unreachable => {
                let ends = [request.via_points, &request.plan[..request.plan.len().min(1)], &goals].concat();
                (JobPlan::default(), Err(error.and(advice::on_margin(&site, start, &ends))))
            }
            // The refusal names a pose of the plan, so the picture shows that plan.
            Err(error) => (job.plan(&site.map.grid, request).unwrap_or_default(), Err(error)),
        }
    })
}
