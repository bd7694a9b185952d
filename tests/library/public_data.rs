//! Real maps and plans. Without `LAWNPATH_DATA`, `scripts/test` leaves these out.

use lawnpath::{Connectivity, Options, Planner, Request, Search, make_route, shortcut, thin};

use crate::support::checker::Checker;
use crate::support::inspector::Inspector;
use crate::support::lawn::{plain, with};
use crate::support::random::each_seed;
use crate::support::{data, oracle};

#[test]
#[ignore = "needs LAWNPATH_DATA"]
fn moving_ai_routes_have_the_published_lengths_and_thin_as_the_oracle_does() {
    for map in data::moving_ai_maps().unwrap() {
        let grid = data::load(&map);
        let planner = Planner::new(&grid, &Options::default(), Connectivity::Eight).unwrap();
        for (start, goal, published) in data::scenarios(&map, 20) {
            let route = planner.route(start, &[goal], Search::AStar).unwrap();
            // Some files give only two decimals.
            assert!((route.length - published).abs() < 0.011, "{}: {} for {published}", map.display(), route.length);
            if route.cells.len() < 1500 {
                assert_eq!(shortcut(&grid, &route.cells).unwrap(), oracle::shortcut(&grid, &route.cells));
            }
        }
    }
}

#[test]
#[ignore = "needs LAWNPATH_DATA"]
fn nav2_plans_are_answered_within_the_guarantee_with_few_waypoints() {
    // Mean waypoints from an independent brute force in which a costly pose excuses cells at any distance, at clearance 0 and 0.1.
    let expected = [
        ("ipa_campus", [19.5, 14.6]),
        ("kbkn_courtyard", [7.6, 9.1]),
        ("nav2_100by100", [6.8, 6.9]),
        ("nav2_depot", [4.2, 4.3]),
        ("nav2_tb3_sandbox", [4.7, 9.5]),
        ("nav2_warehouse", [13.1, 13.4]),
        ("turtlebot_willow", [12.3, 13.6]),
        ("village_park", [5.2, 5.3]),
    ];
    let folders = data::entries("nav2").unwrap();
    for (name, means) in expected {
        let (grid, plans) = data::nav2_plans(folders.iter().find(|folder| folder.ends_with(name)).unwrap());
        assert_eq!(plans.len(), 30);
        for (clearance, expected) in [0.0, 0.1].into_iter().zip(means) {
            let options = plain(|options| options.clearance = Some(clearance));
            let mut waypoints = 0;
            for plan in &plans {
                let (kept, checker) = (thin(&grid, plan, &options).unwrap().kept, Checker::new(&grid, plan, &options));
                assert!(kept.windows(2).all(|leg| checker.allows(leg[0], leg[1])), "{name}");
                waypoints += kept.len();
            }
            let mean = waypoints as f64 / 30.0;
            println!("{name} at {clearance}: {mean:.2} waypoints, against {expected}");
            assert!(mean <= expected * 1.1);
        }
    }
}

#[test]
#[ignore = "needs LAWNPATH_DATA"]
fn every_saved_map_loads() {
    let files = data::entries("rosmaps").unwrap().into_iter().flat_map(|folder| data::listing(&folder));
    let maps: Vec<_> = files.filter(|file| file.extension().unwrap() == "yaml").collect();
    assert!(maps.len() >= 15);
    for map in maps {
        let (name, loaded) = (data::name(&map), lawnpath::read_map(&map).unwrap());
        assert!(loaded.grid.values().iter().any(|&value| value != loaded.grid.values()[0]), "{name}");
        println!("{name}: {:?}", loaded.warnings);
        assert!(name != "depot" || loaded.warnings[0].contains("free_thresh"));
    }
}

#[test]
#[ignore = "needs LAWNPATH_DATA"]
fn nav2_plans_are_transits_that_need_no_options() {
    let maps: Vec<_> = data::entries("nav2").unwrap().iter().map(|folder| data::nav2_plans_with_yaws(folder)).collect();
    let cases: Vec<_> = maps.iter().flat_map(|(grid, plans)| plans.iter().map(move |plan| (grid, plan))).collect();
    each_seed(240, |number| {
        let (grid, (plan, yaws)) = cases[number as usize];
        for options in [Options::default(), with(|options| options.allow_unknown = true)] {
            let mut request = Request::new(plan, &options);
            request.headings = yaws;
            let route = make_route(grid, &request).unwrap_or_else(|error| panic!("plan {number}: {error}"));
            assert!(!route.is_mowing() && route.pieces.iter().all(|piece| piece.length >= 0.0), "plan {number}");
            Inspector::new(grid, plan, &options).assert_sound(&route, number);
        }
    });
}
