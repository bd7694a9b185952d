//! Public maps and plans, from the folder that `LAWNPATH_DATA` names.

use std::path::{Path, PathBuf};

use lawnpath::Grid;

use super::checker::Point;
use super::oracle::Cell;

/// What a subfolder holds, in order, or `None` if there is no data folder.
pub fn entries(subfolder: &str) -> Option<Vec<PathBuf>> {
    let Some(folder) = std::env::var_os("LAWNPATH_DATA") else {
        eprintln!("LAWNPATH_DATA is not set: leaving out {subfolder}");
        return None;
    };
    Some(listing(&Path::new(&folder).join(subfolder)))
}

pub fn listing(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

pub fn name(path: &Path) -> String {
    path.file_stem().unwrap().to_string_lossy().into_owned()
}

pub fn load(map: &Path) -> Grid {
    lawnpath::read_map(map).unwrap().grid
}

pub fn moving_ai_maps() -> Option<Vec<PathBuf>> {
    Some(entries("movingai")?.into_iter().filter(|path| path.extension().unwrap() == "map").collect())
}

/// Evenly spaced scenarios of a Moving AI map: the start, the goal and the published optimal length.
pub fn scenarios(map: &Path, count: usize) -> Vec<(Cell, Cell, f64)> {
    let text = std::fs::read_to_string(map.with_extension("map.scen")).unwrap();
    let rows: Vec<Vec<_>> = text.lines().skip(1).map(|line| line.split_whitespace().collect()).collect();
    let rows: Vec<_> = rows.iter().filter_map(|row| row.last_chunk::<5>()).collect();
    let scenario = |[x0, y0, x1, y1, length]: &[&str; 5]| {
        let cell = |x: &str, y: &str| (y.parse().unwrap(), x.parse().unwrap());
        (cell(x0, y0), cell(x1, y1), length.parse().unwrap())
    };
    (0..count).map(|n| scenario(rows[(2 * n + 1) * rows.len() / (2 * count)])).collect()
}

/// The costmap in a folder, and the plans that Nav2's planners made on it.
pub fn nav2_plans(folder: &Path) -> (Grid, Vec<Vec<(f64, f64)>>) {
    let (grid, plans) = nav2_plans_with_yaws(folder);
    (grid, plans.into_iter().map(|plan| plan.0).collect())
}

type PlanWithYaws = (Vec<Point>, Vec<f64>);

pub fn nav2_plans_with_yaws(folder: &Path) -> (Grid, Vec<PlanWithYaws>) {
    #[derive(serde::Deserialize)]
    struct File {
        routes: Vec<Route>,
    }
    #[derive(serde::Deserialize)]
    struct Route {
        poses: Vec<(f64, f64, f64)>,
    }
    let routes = ["navfn.json", "smac_2d.json", "theta_star.json"].into_iter().flat_map(|planner| {
        serde_json::from_slice::<File>(&std::fs::read(folder.join(planner)).unwrap()).unwrap().routes
    });
    let plans = routes.map(|route| route.poses.iter().map(|&(x, y, yaw)| ((x, y), yaw)).unzip()).collect();
    (load(&folder.join("costmap.yaml")), plans)
}

/// A recorded garden, and a plan along a slanting path in it.
pub fn recorded(map: &str, plan: &str) -> Option<(Grid, Vec<(f64, f64)>)> {
    let file = entries("gardens")?.into_iter().find(|file| file.ends_with(plan))?;
    let pair = |line: &str| line.split_once(',').map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap()));
    let plan = std::fs::read_to_string(&file).unwrap().lines().skip(1).filter_map(pair).collect();
    let mut options = lawnpath::GardenOptions::default();
    _ = options.margin.insert(0.25);
    Some((lawnpath::read_map_with(file.with_file_name(map), &options).unwrap().grid, plan))
}
