//! Files that users stored with earlier releases. `stored/1` and `stored/2` hold what each wrote: never edit them.

use glam::DVec2;

use crate::Desk;

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/stored");

#[test]
fn stored_routes_open_whole() {
    let desk = Desk::new();
    let (cells, metres) = (("lawn.txt", [(0.0, 0.0), (11.0, 19.0)]), ("lawn.yaml", [(-0.875, 2.125), (3.875, 4.875)]));
    let rows = |file: &str| std::fs::read_to_string(format!("{STORED}/{file}")).unwrap().lines().count() - 1;
    let kinds: [(_, _, &[&str]); 6] = [
        (cells, 20, &["1/plan.text", "1/plan.csv", "1/plan.json", "2/plan.json"]),
        (cells, 4, &["1/dispatch.json", "2/dispatch.json"]),
        (metres, 4, &["1/waypoints.text", "1/waypoints.csv", "1/waypoints.json"]),
        (metres, 20, &["1/metres.text", "1/metres.csv", "1/metres.json"]),
        (metres, rows("2/dense.csv"), &["2/dense.csv"]),
        (
            metres,
            rows("2/route.csv"),
            &["2/route.text", "2/route.csv", "2/route.json", "2/route.geojson", "2/degrees.geojson --datum 48,11"],
        ),
    ];
    for ((map, ends), poses, files) in kinds {
        for file in files {
            let route =
                desk.json(&format!("cd '{STORED}'; lawnpath shortcut --map {map} --clearance 0 --route {file}"));
            assert!(route["status"] == "ok" && route["input_poses"] == poses, "{file}: {route}");
            let waypoints: Vec<(f64, f64)> = serde_json::from_value(route["waypoints"].clone()).unwrap();
            for (found, end) in [waypoints[0], waypoints[waypoints.len() - 1]].into_iter().zip(ends) {
                assert!(DVec2::from(found).distance(end.into()) < 1e-6, "{file}: {route}");
            }
        }
    }
}
