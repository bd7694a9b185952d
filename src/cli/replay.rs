//! `lawnpath replay`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::logbook::Logbook;
use super::site::{self, Site};
use super::{Ending, arguments, print};
use crate::formats::bag::{Bag, Found, Message};
use crate::formats::picture::Picture;
use crate::map::Grid;
use crate::request::{Dock, Options};
use crate::route::{Drawing, count};
use crate::state::{Answer, Arrival, Event, PlanMessage, Publication, State, Task, ViaPoints};

struct Replay<'a> {
    state: State,
    options: Arc<Options>,
    dock: Option<Dock>,
    via_points: Arc<ViaPoints>,
    /// The bag's time stands in for the wall clock, so that the speed of this computer changes nothing.
    now: Option<Arrival>,
    logbook: Logbook<'a>,
    is_route_standing: bool,
    skipped: usize,
    /// The last plan and the map of its time, if a picture is wanted.
    last: Option<(Answer, Arc<Grid>)>,
    wants_picture: bool,
}

pub fn run(arguments: &arguments::Replay) -> Result<Ending> {
    let parameters = arguments.options.read()?;
    let options = &parameters.options;
    let bag = Bag::open(&arguments.bag, &arguments.map_topic, &arguments.plan_topic, &arguments.via_topic)?;
    let picture_file = arguments.output.picture.as_deref();
    site::check_output(picture_file, bag.files.iter().map(AsRef::as_ref))?;

    // It shows only on a terminal.
    let bar = ProgressBar::new(bag.bytes());
    bar.set_style(ProgressStyle::with_template("{wide_bar} {bytes} of {total_bytes}, {eta} left")?);
    let bar = bar.with_finish(indicatif::ProgressFinish::AndClear);
    bag.check_topics(|bytes| bar.inc(bytes))?;
    bar.reset();

    let mut replay = Replay {
        state: State::default(),
        options: Arc::new(options.clone()),
        dock: parameters.dock.clone(),
        via_points: Arc::default(),
        now: None,
        logbook: Logbook::new(arguments, &bar)?,
        is_route_standing: false,
        skipped: 0,
        last: None,
        wants_picture: picture_file.is_some(),
    };
    bag.read(|found| {
        match found {
            Found::Message(time, message) => return replay.take(time, message),
            Found::Progress(bytes) => bar.inc(bytes),
            Found::Warning(warning) => replay.logbook.warn(warning),
        }
        Ok(())
    })?;
    bar.finish_and_clear();
    if replay.skipped > 0 {
        replay.logbook.warn(format!("skipped {} of tf or via points", count(replay.skipped, "malformed message")));
    }
    let ending = replay.logbook.finish()?;
    if let Some((answer, grid)) = replay.last {
        let summary = format!("the last plan: {}", answer.report(Some(&grid)).summary());
        let picture = picture(&answer, &grid);
        Site::of_bag(&arguments.bag, Arc::unwrap_or_clone(grid), options).draw(picture_file, &summary, picture)?;
    } else if replay.wants_picture {
        print::message("warning: no picture is drawn, since no plan had a map");
    }
    Ok(ending)
}

impl Replay<'_> {
    fn take(&mut self, time: Duration, message: Message) -> Result<()> {
        // Messages may be stored a little out of order, but a clock does not go back.
        let arrival = self.now.map_or_else(
            || Arrival::live(Instant::now(), time),
            |then| Arrival::live(then.real + time.saturating_sub(then.ros), time.max(then.ros)),
        );
        self.now = Some(arrival);
        match message {
            Message::Plan(plan) => return self.take_plan(plan, arrival),
            Message::ViaPoints(via_points) => self.via_points = Arc::new(via_points),
            Message::Skipped => self.skipped += 1,
            Message::Other(event) => {
                for publication in self.state.settle(event, arrival) {
                    let is_route = answer_of(publication).outcome.is_ok();
                    self.logbook.withdrawn += usize::from(self.is_route_standing && !is_route);
                    self.is_route_standing = is_route;
                }
            }
        }
        Ok(())
    }

    fn take_plan(&mut self, plan: PlanMessage, arrival: Arrival) -> Result<()> {
        let task = Task {
            plan: Arc::new(plan),
            options: self.options.clone(),
            via_points: self.via_points.clone(),
            dock: self.dock.clone(),
            ..Task::default()
        };
        let mut answers = self.state.settle(Event::Plan(task.clone()), arrival).into_iter().map(answer_of);
        let published = answers.rfind(|answer| Arc::ptr_eq(&answer.task.plan, &task.plan));
        self.is_route_standing = published.as_ref().map_or(self.is_route_standing, |answer| answer.outcome.is_ok());
        // The node drops a plan that a newer one has overtaken. It still gets its row.
        let answer = published.unwrap_or_else(|| self.state.world().errand(task).run(&|| false));
        let grid = self.state.world().maps.get().ok().map(|map| &map.grid);
        self.logbook.add(&answer, grid.map(AsRef::as_ref))?;
        if let Some(grid) = grid.filter(|_| self.wants_picture) {
            self.last = Some((answer, Arc::clone(grid)));
        }
        Ok(())
    }
}

fn answer_of(publication: Publication) -> Answer {
    let (Publication::Everything(answer) | Publication::ReportOnly(answer)) = publication;
    answer
}

fn picture(answer: &Answer, grid: &Grid) -> Picture {
    let plan = answer.task.plan.positions.iter().map(|&at| answer.to_map.transform_point3(at).truncate().into());
    Picture {
        plans: vec![plan.collect()],
        routes: Vec::from_iter(answer.route().map(|route| Drawing::new(route, grid, &answer.task.options))),
        faults: Vec::from_iter(answer.outcome.as_ref().err().and_then(crate::error::Error::place)),
        ..Picture::default()
    }
}
