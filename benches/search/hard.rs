//! Requests that could take far longer than their easy twins.

use lawnpath::{Options, thin};

use crate::support::inspector::Inspector;
use crate::support::lawn::with;
use crate::support::{data, garden};
use crate::timing::{best_of_few, race};

/// The recorded mowing plan, at a clearance that it has nowhere.
pub fn wide() {
    let Some((grid, plan)) = data::recorded("openmower_map.json", "coverage.csv") else { return };
    let [narrow, wide] = [0.2, 2.0].map(|metres| with(|options| options.clearance = Some(metres)));
    let waypoints = |options: &Options| thin(&grid, &plan, options).unwrap().kept.len();
    let checker = crate::support::checker::Checker::new(&grid, &plan, &narrow);
    assert!(thin(&grid, &plan, &narrow).unwrap().kept.windows(2).all(|leg| checker.allows(leg[0], leg[1])));
    let [narrow, wide] = race([&mut || waypoints(&narrow), &mut || waypoints(&wide)]);
    println!("| coverage.csv at `clearance` 0.2 m, ms | at 2 m | ratio |\n|---|---|---|");
    println!("| {:.1} | {:.1} | {:.1} |", narrow * 1e3, wide * 1e3, wide / narrow);
}

/// Each refusal's time over that of a success on the same plan.
pub fn refusal() {
    println!("| cause | refusals | median time over the success's | greatest | slowest, ms |\n|---|---|---|---|---|");
    for (cause, times) in [("a narrow gate", at_gates()), ("Nav2's plans for a smaller robot", too_large())] {
        let mut ratios: Vec<_> = times.iter().map(|[success, refusal]| refusal / success).collect();
        ratios.sort_by(f64::total_cmp);
        let slowest = 1e3 * times.iter().map(|times| times[1]).fold(0.0, f64::max);
        if let Some((median, greatest)) = ratios.get(ratios.len() / 2).zip(ratios.last()) {
            println!("| {cause} | {} | {median:.1} | {greatest:.1} | {slowest:.0} |", ratios.len());
        }
    }
}

/// Seeded paths, and the same with a fence across whose gate is 0.3 m wide. The body is 0.42 m wide.
fn at_gates() -> Vec<[f64; 2]> {
    let (options, mut times) = (garden::mower(0.1, 0.4), Vec::new());
    for seed in 0..10 {
        let (open, plan) = garden::transit(seed, 3, (1.0, 1.4), 0.3);
        Inspector::new(&open, &plan, &options).assert_sound(&thin(&open, &plan, &options).unwrap(), seed);
        let (mut gated, cells) = (open.clone(), plan.iter().map(|&pose| open.cell_at(pose).unwrap()));
        let col = open.cell_at(plan[plan.len() / 2]).unwrap().1;
        let gate: Vec<_> = cells.filter(|cell| cell.1 == col).map(|cell| cell.0).collect();
        for row in (0..open.rows()).filter(|&row| gate.iter().all(|&passed| row.abs_diff(passed) > 2)) {
            gated.patch((row, col), 1, 1, &[100]).unwrap();
        }
        let is_refused = |grid| usize::from(thin(grid, &plan, &options).is_err());
        if is_refused(&gated) == 1 {
            times.push(race([&mut || is_refused(&open), &mut || is_refused(&gated)]));
        }
    }
    times
}

/// The plans that are refused for the mower, and not for a body a fifth of its size.
fn too_large() -> Vec<[f64; 2]> {
    let bodies = ["[[0.11, 0.04], [0.11, -0.04], [-0.02, -0.04], [-0.02, 0.04]]", garden::BODY];
    let robots = bodies.map(|body| with(|options| (options.footprint, options.turning_radius) = (body.into(), 0.5)));
    let mut times = Vec::new();
    for (grid, plans) in data::entries("nav2").unwrap_or_default().iter().map(|folder| data::nav2_plans(folder)) {
        let is_refused = |plan: &[_], options| thin(&grid, plan, options).is_err();
        for plan in plans.iter().filter(|plan| robots.each_ref().map(|robot| is_refused(plan, robot)) == [false, true])
        {
            times.push(robots.each_ref().map(|robot| best_of_few(|| is_refused(plan, robot).into())));
        }
    }
    times
}
