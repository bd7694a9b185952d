//! Requests that could take far longer than their easy twins.

use lawnpath::{Options, thin};

use crate::support::inspector::Inspector;
use crate::support::lawn::with;
use crate::support::{data, garden};
use crate::timing::race;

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

/// Seeded paths, and the same with a fence across whose gate is 0.3 m wide. The body is 0.42 m wide.
pub fn refusal() {
    let (options, mut ratios) = (garden::mower(0.1, 0.4), Vec::new());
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
            let [success, refusal] = race([&mut || is_refused(&open), &mut || is_refused(&gated)]);
            ratios.push(refusal / success);
        }
    }
    ratios.sort_by(f64::total_cmp);
    println!("| refusals | median time over the success's | greatest |\n|---|---|---|");
    println!("| {} | {:.1} | {:.1} |", ratios.len(), ratios[ratios.len() / 2], ratios[ratios.len() - 1]);
}
