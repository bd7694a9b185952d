//! Polygon gardens.

use glam::DVec2;
use lawnpath::{Connectivity, GardenOptions, Grid, Options, Planner, read_map, read_map_with};
use serde_json::{Value, json};

use crate::Desk;
use crate::support::random::Random;

type Ring = Vec<(f64, f64)>;

pub fn rectangle(left: f64, bottom: f64, right: f64, top: f64) -> Ring {
    vec![(left, bottom), (right, bottom), (right, top), (left, top)]
}

pub fn open_mower(areas: &[(&str, Ring)]) -> String {
    let area = |(number, (kind, ring)): (usize, &(&str, Ring))| {
        let outline: Vec<_> = ring.iter().map(|(x, y)| json!({"x": x, "y": y})).collect();
        json!({"properties": {"type": kind, "name": format!("{kind} {number}")}, "outline": outline})
    };
    let areas: Vec<_> = areas.iter().enumerate().map(area).collect();
    json!({"areas": areas, "docking_stations": [{"position": {"x": 0.02, "y": 2}}]}).to_string()
}

/// Two lawns, and a path 0.3 m wide between them.
fn two_lawns() -> String {
    let path = rectangle(3.5, 3.0, 6.5, 3.3);
    open_mower(&[("mow", rectangle(0.0, 0.0, 4.0, 4.0)), ("mow", rectangle(6.0, 0.0, 10.0, 4.0)), ("nav", path)])
}

fn cells(desk: &Desk, areas: &[(&str, Ring)], resolution: f64, margin: f64) -> Grid {
    let mut options = GardenOptions::default();
    (options.resolution, options.margin) = (resolution, Some(margin));
    read_map_with(desk.write("map.json", open_mower(areas)), &options).unwrap().grid
}

pub fn is_free(grid: &Grid, place: (f64, f64)) -> bool {
    grid.cell_at(place).and_then(|cell| grid.value(cell)) == Some(0)
}

/// The distance to a ring: positive where it winds round the point, by the sum of the angles.
fn depth(ring: &Ring, point: (f64, f64)) -> f64 {
    let corners: Vec<_> = ring.iter().chain(&ring[..1]).map(|&at| DVec2::from(at) - DVec2::from(point)).collect();
    let to_side = |ends: &[DVec2]| {
        let along = ends[1] - ends[0];
        (ends[0] + along * (-ends[0].dot(along) / along.length_squared()).clamp(0.0, 1.0)).length()
    };
    let winding: f64 = corners.windows(2).map(|ends| ends[0].angle_to(ends[1])).sum();
    corners.windows(2).map(to_side).fold(f64::MAX, f64::min) * if winding.abs() > 1.0 { 1.0 } else { -1.0 }
}

#[test]
fn cells_are_free_within_the_margin_of_a_lawn_and_outside_keep_outs() {
    let desk = Desk::new();
    for seed in 0..150 {
        let mut random = Random::new(seed);
        let mut ring =
            || (0..3 + random.below(5)).map(|_| (random.fraction() * 4.0, random.fraction() * 4.0)).collect();
        let [lawn, mut path, bed]: [Ring; 3] = [(); 3].map(|()| ring());
        path[0] = lawn[0];
        let margin = random.pick(&[0.0, 0.04, 0.1, 0.35]);
        let grid =
            cells(&desk, &[("mow", lawn.clone()), ("obstacle", bed.clone()), ("nav", path.clone())], 0.1, margin);
        for cell in (0..grid.rows() * grid.cols()).map(|index| (index / grid.cols(), index % grid.cols())) {
            let centre = grid.centre(cell);
            let (on_lawn, in_bed) = (depth(&lawn, centre).max(depth(&path, centre)) + margin, depth(&bed, centre));
            if on_lawn < -1e-3 || in_bed > margin.min(0.1) + 1e-3 {
                assert_eq!(grid.value(cell), Some(100), "seed {seed}");
            } else if on_lawn > 1e-3 && in_bed < -0.072 {
                assert_eq!(grid.value(cell), Some(0), "seed {seed}");
            }
        }
    }
}

/// Points all over a cell, its edges too.
fn points_of(grid: &Grid, cell: (usize, usize)) -> impl Iterator<Item = (f64, f64)> {
    let ((x, y), step) = (grid.centre(cell), grid.resolution() / 10.0);
    (0..121).map(move |n| (x + f64::from(n % 11 - 5) * step, y + f64::from(n / 11 - 5) * step))
}

#[test]
fn a_body_gets_the_cells_that_are_wholly_on_the_lawn_as_drawn() {
    let desk = Desk::new();
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let mut ring =
            || (0..3 + random.below(5)).map(|_| (random.fraction() * 3.0, random.fraction() * 3.0)).collect();
        let [lawn, mut path, bed]: [Ring; 3] = [(); 3].map(|()| ring());
        path[0] = lawn[0];
        let mut options = GardenOptions::default();
        (options.resolution, options.margin) = (random.pick(&[0.05, 0.2]), random.pick(&[None, None, Some(0.25)]));
        let text = open_mower(&[("mow", lawn.clone()), ("obstacle", bed.clone()), ("nav", path.clone())]);
        let grid = read_map_with(desk.write("map.json", text), &options).unwrap().grid;
        let reach = options.margin.unwrap_or(0.01);
        for cell in (0..grid.rows() * grid.cols()).map(|index| (index / grid.cols(), index % grid.cols())) {
            let outside = |point| -depth(&lawn, point).max(depth(&path, point));
            let is_within = |reach: f64, bite: f64| {
                points_of(&grid, cell).all(|point| outside(point) <= reach && depth(&bed, point) <= bite)
            };
            if grid.under_body().value(cell) == Some(0) {
                assert!(is_within(reach + 3e-4, 0.01), "seed {seed}: {cell:?} is free");
            } else {
                // A thin shape can hide between the points.
                let step = grid.resolution() / 10.0;
                assert!(!is_within(reach - 0.01 - step, -step), "seed {seed}: {cell:?} is occupied");
            }
        }
    }
}

#[test]
fn a_body_loses_no_ground_at_a_seam_or_an_edge_that_runs_between_cells() {
    let desk = Desk::new();
    let areas = [
        ("mow", vec![(0.0, 0.0), (1.013, 0.0), (2.71, 2.0), (0.0, 2.0)]),
        ("mow", vec![(1.013, 0.0), (4.0, 0.0), (4.0, 2.0), (2.71, 2.0)]),
        ("obstacle", rectangle(3.0, 0.5, 3.5, 1.0)),
    ];
    let grid = read_map(desk.write("map.json", open_mower(&areas))).unwrap().grid;
    assert_eq!(grid.under_body().values().iter().filter(|&&value| value == 0).count(), 80 * 40 - 10 * 10);
}

/// Floods the free cells, and slips between corners too.
pub fn is_joined(grid: &Grid, start: (f64, f64), goal: (f64, f64)) -> bool {
    let [start, goal] = [start, goal].map(|place| grid.cell_at(place).unwrap());
    assert_eq!([start, goal].map(|cell| grid.value(cell)), [Some(0); 2]);
    let around = |&(row, col): &(usize, usize)| {
        let near = (0..9).map(move |n| (row + n / 3 - 1, col + n % 3 - 1));
        near.filter(|&cell| grid.value(cell) == Some(0))
    };
    pathfinding::prelude::bfs_reach(start, around).any(|cell| cell == goal)
}

#[test]
fn a_margin_joins_only_areas_that_touch() {
    let desk = Desk::new();
    for seed in 0..200 {
        let mut random = Random::new(seed);
        let (along, shift) = (DVec2::from_angle(random.fraction() * 6.3), random.fraction());
        let place = |point: (f64, f64)| (along.rotate(point.into()) + shift).into();
        let turned = |ring: Ring| ring.into_iter().map(place).collect::<Ring>();
        let (gap, margin) = (random.pick(&[0.0, 0.09, 0.12, 0.2, 0.45]), random.pick(&[0.1, 0.25, 0.6]));
        let areas = [("mow", turned(rectangle(-2.0, 0.0, 0.0, 2.0))), ("mow", turned(rectangle(gap, 0.5, 2.0, 3.0)))];
        let grid = cells(&desk, &areas, 0.1, margin);
        for grid in [&grid, grid.under_body()].into_iter().take(if margin > 0.1 || gap > 0.1 { 2 } else { 1 }) {
            assert_eq!(is_joined(grid, place((-1.0, 1.0)), place((1.0, 1.0))), gap < 0.1, "seed {seed}");
        }
    }
}

#[test]
fn a_path_through_a_fence_keeps_its_margin_and_opens_nothing_else() {
    let (left, right) = (rectangle(0.0, 0.0, 2.0, 4.0), rectangle(2.2, 0.0, 4.0, 4.0));
    let grid =
        cells(&Desk::new(), &[("mow", left), ("mow", right), ("nav", rectangle(1.0, 3.0, 3.0, 3.2))], 0.05, 0.25);
    for grid in [&grid, grid.under_body()] {
        let is_open = |y: f64| [2.075, 2.125].iter().all(|&x| is_free(grid, (x, y)));
        let open: Vec<_> = (-10..90).filter(|&row| is_open(f64::from(row) * 0.05 + 0.025)).collect();
        assert_eq!(open, (55..69).collect::<Vec<_>>());
    }
}

#[test]
fn a_plan_that_runs_off_the_lawn_is_blocked_at_the_edge() {
    let desk = Desk::new();
    desk.write("map.json", open_mower(&[("mow", rectangle(0.0, 0.0, 4.0, 4.0))]));
    desk.write("route", "1,1\n4.9,1\n");
    let refusal = desk.json("lawnpath shortcut --map map.json --route route");
    assert!(refusal["status"] == "blocked" && refusal["message"].as_str().unwrap().contains("(x 4.075,"), "{refusal}");
}

#[test]
fn a_thick_keep_out_shrinks_by_one_cell_at_most() {
    let desk = Desk::new();
    let areas = [("mow", rectangle(0.0, 0.0, 3.0, 3.0)), ("obstacle", rectangle(1.0, 1.0, 2.0, 2.0))];
    for (margin, side) in [(0.0, 10), (0.1, 8), (0.5, 8)] {
        let grid = cells(&desk, &areas, 0.1, margin);
        let places = (0..900).map(|n| (f64::from(n % 30) * 0.1 + 0.05, f64::from(n / 30) * 0.1 + 0.05));
        assert_eq!(places.filter(|&place| !is_free(&grid, place)).count(), side * side, "margin {margin}");
    }
}

#[test]
fn no_fence_is_lost_however_thin_or_in_however_many_parts() {
    let desk = Desk::new();
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let along = DVec2::from_angle(random.fraction() * 6.3);
        let centre = DVec2::new(random.fraction(), random.fraction()) * 0.1;
        let mut part = |from: f64, to: f64| {
            let width = random.pick(&[0.0, 0.001, 0.05, 0.12, 0.21, 0.3, 0.6]);
            let corners = rectangle(from, 0.0, to, width).into_iter();
            ("obstacle", corners.map(|corner| (centre + along.rotate(corner.into())).into()).collect())
        };
        // It ends 0.3 m beyond the farthest that the grown lawn reaches.
        let areas = [("mow", rectangle(-1.5, -1.5, 1.5, 1.5)), part(-2.8, 0.0), part(0.0, 2.8)];
        let grid = cells(&desk, &areas, 0.1, random.pick(&[0.0, 0.1, 0.3]));

        let [start, goal] = [1.2, -1.2].map(|side| (along.perp() * side).into());
        assert!(!is_joined(&grid, start, goal) && !is_joined(grid.under_body(), start, goal), "seed {seed}");
    }
}

#[test]
fn a_post_smaller_than_a_cell_stays() {
    let areas = [("mow", rectangle(0.0, 0.0, 2.0, 2.0)), ("obstacle", rectangle(1.01, 1.01, 1.02, 1.02))];
    assert!(!is_free(&cells(&Desk::new(), &areas, 0.1, 0.3), (1.015, 1.015)));
}

#[test]
fn a_ring_holds_what_it_winds_round_twice() {
    let ring = [(0, 0), (6, 0), (6, 6), (1, 6), (1, 1), (3, 1), (3, 3), (0, 3)].map(|(x, y)| (x.into(), y.into()));
    let grid = cells(&Desk::new(), &[("mow", ring.to_vec())], 0.05, 0.05);
    assert!(is_free(&grid, (2.0, 2.0)) && !is_free(&grid, (0.5, 5.0)));
}

pub fn feature(properties: &Value, kind: &str, coordinates: &Value) -> Value {
    json!({"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": coordinates}})
}

#[test]
fn geojson_has_lawns_holes_keep_outs_and_a_dock() {
    let desk = Desk::new();
    let features = [
        feature(&json!(null), "Polygon", &json!([rectangle(0.0, 0.0, 9.0, 4.0), rectangle(1.0, 1.0, 2.0, 2.0)])),
        feature(&json!({"name": "exclusion"}), "MultiPolygon", &json!([[rectangle(3.0, 1.0, 4.0, 2.0)]])),
        feature(
            &json!({"type": "Obstacle"}),
            "Polygon",
            &json!([rectangle(5.0, 0.0, 8.0, 3.0), rectangle(6.0, 1.0, 7.0, 2.0)]),
        ),
        feature(&json!({"type": "pond"}), "Polygon", &json!([rectangle(9.0, 0.0, 10.0, 4.0)])),
        feature(&json!({"type": "docking_station"}), "LineString", &json!([[0.5, 3], [1, 3]])),
    ];
    let file = desk.write("map.geojson", json!({"type": "FeatureCollection", "features": features}).to_string());
    let mut options = GardenOptions::default();
    options.metres = true;
    let map = read_map_with(&file, &options).unwrap();
    let row: String = (0..11).map(|x| if is_free(&map.grid, (f64::from(x) + 0.5, 1.5)) { '.' } else { '#' }).collect();
    assert_eq!((&*row, map.dock, map.datum), (".#.#.#.#.##", Some((0.5, 3.0)), None));
    assert!(map.warnings.len() == 1 && map.warnings[0].contains("area 3: taken as a keep-out"), "{map:?}");
    assert!(read_map(file).unwrap_err().to_string().contains("--metres"));
}

#[test]
fn degrees_are_placed_on_the_ellipsoid_and_come_back() {
    let desk = Desk::new();
    let square = json!({"type": "Polygon", "coordinates": [rectangle(-58.0, -35.0, -57.9996, -34.9996)]});
    assert_eq!(read_map(desk.write("map.geojson", square.to_string())).unwrap().datum, Some((-35.0, -58.0)));
    let line = json!([[-58.0, -35.0], [-57.9996, -34.9996]]);
    desk.write("route", feature(&json!({}), "LineString", &line).to_string());
    let command = "lawnpath shortcut --map map.geojson --route route --datum -35,-58";
    let far: (f64, f64) = serde_json::from_value(desk.json(command)["waypoints"][1].clone()).unwrap();
    assert!(DVec2::from(far).distance(DVec2::new(36.515, 44.376)) < 0.002, "{far:?}");

    let written: Value = serde_json::from_str(&desk.run(&format!("{command} --format geojson")).stdout).unwrap();
    let far: (f64, f64) = serde_json::from_value(written["geometry"]["coordinates"][1].clone()).unwrap();
    assert!(DVec2::from(far).distance(DVec2::new(-57.9996, -34.9996)) < 1e-11, "{written}");
    desk.run(&command.replace("--datum -35,-58", "--metres")).assert_fails(2, "leave out --metres");
    desk.run("lawnpath plan --map lawn.yaml --from 1,0 --to 1,0 --format geojson").assert_fails(0, "no datum");
}

#[test]
fn the_advice_of_a_refusal_works() {
    let desk = Desk::new();
    desk.write("map.json", two_lawns());
    let plan = "lawnpath plan --map map.json --from dock --to 'mow 1' --clearance 0.21";
    desk.run(plan).assert_fails(1, "--tight-ends");
    let refusal = desk.json(&format!("{plan} --tight-ends --picture gap.svg"));
    let (x, width) = (refusal["passage"]["place"][0].as_f64().unwrap(), refusal["passage"]["width"].as_f64().unwrap());
    assert!((4.0..6.0).contains(&x) && (width - 0.4).abs() < 1e-6, "{refusal}");
    assert!(std::fs::read_to_string(desk.0.join("gap.svg")).unwrap().contains("\n0.40 m wide\n"));

    let advice = refusal["message"].as_str().unwrap().split("try ").nth(1).unwrap();
    let route = desk.json(&format!("{plan} --tight-ends {advice}"))["route"].clone();
    let route: Vec<(f64, f64)> = serde_json::from_value(route).unwrap();
    assert!(DVec2::from(route[0]).distance(DVec2::new(0.02, 2.0)) < 0.04);
    assert!(DVec2::from(route[route.len() - 1]).distance(DVec2::new(8.0, 2.0)) < 0.2);
    desk.run(&plan.replace("mow 1", "pond")).assert_fails(2, "dock, lawn0 or \"mow 0\"");
    assert_eq!(desk.json("lawnpath dispatch --map map.json --from dock dock --to lawn0 lawn1")["status"], "ok");
}

#[test]
fn a_bad_garden_is_refused_with_the_cause() {
    let desk = Desk::new();
    let square = |side| ("mow", rectangle(0.0, 0.0, side, side));
    let zigzag = (0..2000).map(|n| (f64::from(n % 2) * 100.0, f64::from(n) * 0.01)).collect();
    let cases = [
        (open_mower(&[]), "no lawn"),
        (open_mower(&[("pond", rectangle(0.0, 0.0, 1.0, 1.0))]), "no lawn; area 0 (\"pond 0\"): taken as a keep-out"),
        (open_mower(&[square(1e4)]), "larger --resolution"),
        (open_mower(&[square(1e300)]), "not a position"),
        (open_mower(&[("mow", vec![(0.0, 0.0); 200_001])]), "200000 corners"),
        (open_mower(&[("mow", zigzag)]), "outlines run through"),
        (open_mower(&vec![square(1.0); 5000]), "too many of the garden's areas"),
        (open_mower(&vec![square(800.0); 20]), "areas and their margins"),
        (two_lawns().replace("3.3", "\"wide\""), "\"wide\" is not a number"),
        (two_lawns().replace("outline", "edge"), "an outline of x and y"),
        (two_lawns()[..99].to_owned(), "ends too soon"),
        (r#"{"type": "Polygon", "coordinates": [[[1]]]}"#.to_owned(), "two numbers"),
        ("[[0, 1]]".to_owned(), "expected a garden"),
    ];
    for (text, cause) in cases {
        let error = read_map(desk.write("map.json", text)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    desk.write("map.json", two_lawns());
    for (flag, cause) in
        [("--margin -1", "margin must"), ("--resolution nan", "resolution must"), ("--datum 91,0", "latitude")]
    {
        desk.run(&format!("lawnpath plan --map map.json --from 1,1 --to 2,2 {flag}")).assert_fails(2, cause);
    }
}

#[test]
fn mangled_gardens_load_or_are_refused() {
    let (desk, mut random, mut options) = (Desk::new(), Random::new(1), GardenOptions::default());
    options.resolution = 1.0;
    let rings = json!([rectangle(0.0, 0.0, 1e-4, 1e-4), rectangle(2e-5, 2e-5, 5e-5, 5e-5)]);
    let areas = [("mow", rectangle(0.0, 0.0, 9.0, 9.0)), ("obstacle", rectangle(2.0, 2.0, 5.0, 5.0))];
    for clean in [open_mower(&areas), feature(&json!({"type": "operation"}), "Polygon", &rings).to_string()] {
        let read = |_| read_map_with(desk.write("map.json", random.mangled(clean.as_bytes())), &options).ok();
        let loaded = (0..400).filter_map(read).count();
        assert!((4..400).contains(&loaded), "{loaded}");
    }
}

#[test]
#[ignore = "needs LAWNPATH_DATA"]
fn a_recorded_garden_takes_its_coverage_route_and_needs_a_margin_for_its_paths() {
    let Some(files) = crate::support::data::entries("gardens") else { return };
    let (desk, folder) = (Desk::new(), files[0].parent().unwrap());
    let (map, route) = (folder.join("openmower_map.json"), folder.join("coverage.csv"));
    let command =
        format!("lawnpath shortcut --map '{}' --route '{}' --max-deviation 0.02", map.display(), route.display());
    assert_eq!(desk.json(&command)["status"], "ok");

    let (mut garden, mut options) = (GardenOptions::default(), Options::default());
    options.clearance = Some(0.21);
    for (margin, is_open) in [(None, false), (Some(0.25), true)] {
        garden.margin = margin;
        let grid = read_map_with(&map, &garden).unwrap().grid;
        let [start, goal] = [(-1.0, 1.0), (-19.0, -2.0)].map(|place| grid.cell_at(place).unwrap());
        let planner = Planner::new(&grid, &options, Connectivity::Eight).unwrap();
        assert_eq!(planner.connects(start, goal), is_open);
        assert_eq!(planner.narrowest_passage(start, &[goal]).is_none(), is_open);
    }
}
