//! On the recorded gardens of `LAWNPATH_DATA`.

use std::collections::HashSet;
use std::f64::consts::TAU;
use std::path::PathBuf;
use std::time::Duration;

use glam::DVec2;
use lawnpath::{GardenOptions, Grid, MapFile, Options, PlanKind, Request, thin};

use crate::mown::{Cut, in_order, linked, small_mower, stripes};
use crate::reach::Reach;
use crate::{gear, timed, timed_request};

fn file(name: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("LAWNPATH_DATA").or_else(|| {
        println!("LAWNPATH_DATA is not set");
        None
    });
    Some(PathBuf::from(folder?).join("gardens").join(name))
}

fn garden(name: &str, margin: Option<f64>) -> Option<MapFile> {
    let mut options = GardenOptions::default();
    options.margin = margin;
    Some(lawnpath::read_map_with(file(name)?, &options).expect("the garden can be read"))
}

fn rows(name: &str) -> Option<Vec<Vec<f64>>> {
    let text = std::fs::read_to_string(file(name)?).expect("the file can be read");
    Some(
        text.lines()
            .skip(1)
            .map(|line| line.split(',').map(|number| number.parse().expect("a number")).collect())
            .collect(),
    )
}

/// Whether no solid cell is within some metres of a place.
fn has_room(grid: &Grid, (x, y): (f64, f64), room: f64) -> bool {
    let reach = (room / grid.resolution()) as isize + 1;
    let is_near = |cell: (usize, usize)| {
        let gap = (DVec2::from(grid.centre(cell)) - DVec2::new(x, y)).abs() - grid.resolution() / 2.0;
        grid.value(cell) != Some(0) && gap.max(DVec2::ZERO).length() < room
    };
    grid.cell_at((x, y)).is_some_and(|(row, col)| {
        let around = (-reach..=reach).flat_map(|rows| (-reach..=reach).map(move |cols| (rows, cols)));
        !around.into_iter().any(|(rows, cols)| is_near((row.wrapping_add_signed(rows), col.wrapping_add_signed(cols))))
    })
}

pub fn coverage() {
    const SWATH: f64 = 0.16;

    let Some((map, rows)) = garden("openmower_map.json", Some(0.25)).zip(rows("coverage.csv")) else { return };
    let plan: Vec<_> = rows.iter().map(|row| (row[0], row[1])).collect();
    let planned = Cut::along(&plan, SWATH, 0.02);
    let key = |(x, y): (f64, f64)| (x.to_bits(), y.to_bits());
    let rim = (0..12).map(|part| DVec2::from_angle(f64::from(part) * TAU / 12.0) * SWATH / 2.0);
    let has_width =
        |&at: &(f64, f64)| rim.clone().any(|by| has_room(map.grid.under_body(), (DVec2::from(at) + by).into(), 0.2));
    let with_room: HashSet<_> = planned.positions().filter(has_width).map(key).collect();
    let points = || plan.iter().copied().map(DVec2::from);
    let bounds = [points().fold(DVec2::MAX, DVec2::min) - 1.0, points().fold(DVec2::MIN, DVec2::max) + 1.0];
    let body = [DVec2::new(-0.1, -0.2), DVec2::new(0.45, 0.2)];
    let mut middles = points().zip(points().skip(1)).map(|(start, end)| start.midpoint(end));
    let open = middles.find(|&at| has_room(map.grid.under_body(), at.into(), 1.0)).expect("the lawn has a middle");
    let forwards = Reach::new(map.grid.under_body(), bounds, body, 0.3, open);
    println!(
        "| coverage.csv | sharp turns | uncut, where there is room for the body's width | uncut, of what it can reach forwards | length over the plan's | uncut_area, and as measured | driving, over the raw plan's | time |"
    );
    let driving = |mut options: Options| {
        options.max_speed = Some(0.5);
        thin(&map.grid, &plan, &options).expect("it is accepted").duration().expect("it is timed")
    };
    // With no body, the raw plan is driven as it is. It turns on the spot, and never slows for an edge.
    let mut raw = Options::default();
    raw.clearance = Some(0.0);
    for allow_reverse in [false, true] {
        let (route, took) = timed(&map.grid, &plan, &small_mower(allow_reverse), 7);
        let route = route.expect("it is accepted");
        let cut = Cut::by(&route.pieces, SWATH + 0.02, 0.02);
        let percent = |(missed, all): (f64, f64)| 100.0 * missed / all;
        println!(
            "| {} | {} | {:.2}% | {:.2}% | {:.3} | {:.2} m², {:.2} m² | {:.3} | {took:.0?} |",
            gear(allow_reverse),
            route.sharp_turns,
            percent(planned.missed_by(&cut, |at| with_room.contains(&key(at)))),
            percent(planned.missed_by(&cut, |at| forwards.holds(at, SWATH + 0.02))),
            route.length / route.input_length,
            route.uncut_area,
            planned.missed_by(&Cut::by(&route.pieces, SWATH, 0.02), |_| true).0,
            driving(small_mower(allow_reverse)) / driving(raw.clone())
        );
    }
}

/// The farthest place on a stripe at which the 0.67 x 0.42 m body has room. It is given by one end, its yaw and its length.
fn far_end(grid: &Grid, (end, yaw, length): (DVec2, f64, f64)) -> DVec2 {
    let heading = DVec2::from_angle(yaw);
    let body = (0..=14).flat_map(|x| (0..=9).map(move |y| DVec2::new(f64::from(x) / 14.0, f64::from(y) / 9.0)));
    let body = body.map(|share| heading.rotate(share * DVec2::new(0.67, 0.42) - DVec2::new(0.12, 0.21)));
    let fits = |&at: &DVec2| body.clone().all(|point| has_room(grid.under_body(), (at + point).into(), 0.03));
    let mut places = (1..=100).rev().map(|part| end + heading * length * f64::from(part) / 100.0);
    places.find(fits).unwrap_or(end + heading * length)
}

/// Each pair of stripes is a plan of its own, which is driven from the first stripe's heading to the second's.
pub fn stripe_ends() {
    let maps = ["openmower_map.json", "mowgli_isabey.json", "mowgli_area1.json"].map(|name| garden(name, None));
    let (Some(rows), [Some(first), Some(isabey), Some(area1)]) = (rows("stripe_ends.csv"), maps) else { return };
    println!("| {} stripe ends | turns with no sharp piece | refused | time a plan |", rows.len());
    for allow_reverse in [false, true] {
        let mut options = small_mower(allow_reverse);
        options.footprint = "[[0.55, 0.21], [0.55, -0.21], [-0.12, -0.21], [-0.12, 0.21]]".into();
        (options.plan_kind, options.reversing) = (Some(PlanKind::Mowing), Some(false));
        (options.keep_start_heading, options.keep_goal_heading) = (Some(true), Some(true));
        let (mut smooth, mut refused, mut time) = (0, 0, Duration::ZERO);
        for row in &rows {
            let [lawn, x0, y0, yaw0, x1, y1, yaw1, length0, length1] = row[..] else {
                panic!("{row:?} is not a stripe end")
            };
            let (end, start) = (DVec2::new(x0, y0), DVec2::new(x1, y1));
            let (map, headings) = ([&first, &first, &first, &isabey, &area1][lawn as usize], [yaw0, yaw0, yaw1, yaw1]);
            let outer = [(end, yaw0, -length0), (start, yaw1, length1)].map(|stripe| far_end(&map.grid, stripe));
            let plan = [outer[0], end, start, outer[1]].map(Into::into);
            let mut request = Request::new(&plan, &options);
            request.headings = &headings;
            let (route, took) = timed_request(&map.grid, &request, 1);
            let turns = |route: &lawnpath::Route| route.turning > 3.0 && route.sharp_turns == 0;
            (smooth, refused, time) =
                (smooth + u32::from(route.as_ref().is_ok_and(turns)), refused + u32::from(route.is_err()), time + took);
        }
        let share = 100.0 * f64::from(smooth) / rows.len() as f64;
        println!("| {} | {share:.1}% | {refused} | {:.2?} |", gear(allow_reverse), time / rows.len() as u32);
    }
}

/// Stripes 0.8 m apart, which end where a car-like machine is 0.7 m from an edge.
pub fn field() {
    const SWATH: f64 = 0.8;

    let Some(MapFile { grid, .. }) = garden("f2c_ee_field_130.geojson", None) else { return };
    let (corner, size) =
        (DVec2::from(grid.centre((0, 0))), DVec2::new(grid.cols() as f64, grid.rows() as f64) * grid.resolution());
    let bounds = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|at| corner + at * size);
    let on_the_field = |row: Vec<[DVec2; 2]>| {
        let places = row.iter().flat_map(|&[start, end]| {
            (0..(start.distance(end) * 4.0) as u32).map(move |part| start.move_towards(end, f64::from(part) / 4.0))
        });
        let places: Vec<_> = places.filter(|&at| has_room(&grid, at.into(), 0.7)).collect();
        places
            .chunk_by(|a, b| a.distance(*b) < 0.3)
            .filter(|run| run.len() > 1)
            .map(|run| [run[0], run[run.len() - 1]])
            .collect()
    };
    let rows = stripes(&[bounds.to_vec()], DVec2::from_angle(0.3), SWATH).into_iter().map(on_the_field).collect();
    let plan: Vec<_> =
        linked(&grid, in_order(rows, corner).into_iter().map(Vec::from), 0.7).into_iter().map(Into::into).collect();
    let (route, took) = timed(&grid, &plan, &crate::seeded::car_like(), 1);
    let route = route.expect("it is accepted");
    println!("| plan | uncut_area | skipped | length over the plan's | time |");
    let (metres, ratio) = (route.input_length, route.length / route.input_length);
    println!("| {metres:.0} m | {:.0} m² | {} | {ratio:.3} | {took:.1?} |", route.uncut_area, route.skipped.len());
}
