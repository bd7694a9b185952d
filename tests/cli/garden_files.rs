//! Gardens as each mower's software writes them.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec2;
use lawnpath::{Dock, GardenOptions, MapFile, Projection, read_map, read_map_with};
use serde_json::{Value, json};

use crate::Desk;
use crate::gardens::{feature, is_free, is_joined, open_mower, rectangle};

fn collection(features: &[Value]) -> String {
    json!({"type": "FeatureCollection", "features": features}).to_string()
}

/// A polygon from `left` to `right`, and from y 1 to y 2.
fn strip(properties: &Value, left: f64, right: f64) -> Value {
    feature(properties, "Polygon", &json!([rectangle(left, 1.0, right, 2.0)]))
}

fn lawn(properties: &Value) -> Value {
    feature(properties, "Polygon", &json!([rectangle(0.0, 0.0, 6.0, 4.0)]))
}

fn read(text: &str) -> MapFile {
    let mut options = GardenOptions::default();
    options.metres = true;
    read_map_with(Desk::new().write("map.json", text), &options).unwrap()
}

/// What is at y 1.5, for each metre from x 0 to x 10. A plan and a body must see the same.
fn row(map: &MapFile) -> String {
    let [plan, body] = [&map.grid, map.grid.under_body()].map(|grid| {
        (0..10).map(|x| if is_free(grid, (f64::from(x) + 0.5, 1.5)) { '.' } else { '#' }).collect::<String>()
    });
    assert_eq!(plan, body);
    plan
}

fn position(value: &Value) -> DVec2 {
    DVec2::from_array(serde_json::from_value(value.clone()).unwrap())
}

#[test]
fn the_kind_may_be_in_feature_type() {
    let mut features = vec![
        lawn(&json!({"feature_type": "workarea", "type": "Feature"})),
        strip(&json!({"feature_type": "obstacle"}), 2.0, 3.0),
        strip(&json!({"feature_type": "navigation"}), 6.0, 8.0),
        feature(&json!({"feature_type": "dock"}), "Point", &json!([1, 3])),
    ];
    let map = read(&collection(&features));
    assert_eq!((&*row(&map), map.dock, map.projection), ("..#.....##", Some((1.0, 3.0)), Projection::Utm));
    assert!(map.warnings.is_empty());
    features[3]["properties"]["heading"] = json!(0.5);
    let map = read(&collection(&features));
    assert_eq!((map.station.unwrap().heading, map.projection), (Some(0.5), Projection::Enu));
}

#[test]
fn a_polygon_in_doubt_is_a_keep_out() {
    let map = read(&collection(&[
        strip(&json!({"name": "roses"}), 0.0, 1.0),
        lawn(&json!({"name": "front"})),
        lawn(&json!({"name": "a copy"})),
        strip(&json!({"type": "pond"}), 3.0, 4.0),
        strip(&json!({"name": "side"}), 5.0, 8.0),
    ]));
    assert_eq!(row(&map), "#..#....##");
    assert!(map.warnings[0].starts_with("area 3: taken as a keep-out, since its type is not known"), "{map:?}");
    assert!(map.warnings[1].starts_with("area 0 (\"roses\"): taken as a keep-out, since it has no type"), "{map:?}");

    let map = read(&open_mower(&[("mow", rectangle(0.0, 0.0, 6.0, 4.0)), ("pond", rectangle(1.0, 1.0, 2.0, 2.0))]));
    assert!(row(&map) == ".#....####" && map.warnings[0].contains("keep-out"), "{map:?}");
}

#[test]
fn drafts_and_inactive_areas_are_left_out() {
    let map = read(&collection(&[
        lawn(&json!({"type": "mow", "active": true})),
        strip(&json!({"type": "nav", "active": false}), 6.0, 7.0),
        strip(&json!({"type": "draft"}), 7.0, 8.0),
        strip(&json!({"type": "obstacle", "active": "False"}), 1.0, 2.0),
    ]));
    assert!(row(&map) == "......####" && map.warnings[0].starts_with("area 1 and 2 more: left out"), "{map:?}");

    let text = open_mower(&[("mow", rectangle(0.0, 0.0, 6.0, 4.0)), ("mow", rectangle(6.0, 0.0, 8.0, 4.0))]);
    let mut file: Value = serde_json::from_str(&text).unwrap();
    file["areas"][1].as_object_mut().unwrap().remove("properties");
    let map = read(&file.to_string());
    assert!(row(&map) == "......####" && map.warnings[0].starts_with("area 1: left out"), "{map:?}");
}

#[test]
fn a_keep_out_may_be_a_line_or_a_point() {
    let obstacle = json!({"type": "obstacle"});
    let map = read(&collection(&[
        lawn(&json!({})),
        feature(&obstacle, "Point", &json!([0.52, 1.52])),
        feature(&json!({"type": "obstacle", "radius": 0.6}), "Point", &json!([2, 1.5])),
        feature(&obstacle, "LineString", &json!([[5, -1], [4, 1.5], [5, 5]])),
    ]));
    assert_eq!(row(&map), "###...####");
    assert!(!is_joined(&map.grid, (3.5, 1.5), (5.5, 1.5)));
}

#[test]
fn an_area_in_a_hole_is_ground_unless_it_surrounds_the_hole() {
    let rings = json!([rectangle(0.0, 0.0, 9.0, 4.0), rectangle(1.0, 1.0, 2.0, 2.0), rectangle(3.0, 0.5, 8.0, 3.5)]);
    let (holed, path) = (feature(&json!({"type": "operation"}), "Polygon", &rings), json!({"type": "navigation"}));
    let cases = [
        (strip(&path, 1.0, 2.0), "...#####.#", true),
        (strip(&path, 2.5, 5.0), ".#...###.#", true),
        (strip(&json!({}), 5.0, 7.0), ".#.##..#.#", false),
        (strip(&json!({"type": "operation"}), 2.5, 5.0), ".#.#####.#", false),
        (feature(&path, "Polygon", &json!([rectangle(-1.0, -1.0, 10.0, 5.0)])), ".#.#####..", false),
    ];
    for (number, (area, expected, is_reached)) in cases.into_iter().enumerate() {
        let map = read(&collection(&[holed.clone(), area]));
        assert_eq!(row(&map), expected);
        if let Some(&inside) = [(1.5, 1.5), (4.5, 1.5), (5.5, 1.5)].get(number) {
            assert_eq!(is_joined(map.grid.under_body(), (0.5, 0.5), inside), is_reached);
        }
    }
}

#[test]
fn a_dock_has_its_heading() {
    let mut file: Value = serde_json::from_str(&open_mower(&[("mow", rectangle(0.0, 0.0, 6.0, 4.0))])).unwrap();
    file["docking_stations"][0]["heading"] = json!(3);
    assert_eq!(read(&file.to_string()).station, Some(Dock { position: (0.02, 2.0), heading: Some(3.0), path: vec![] }));

    let facing_north = feature(&json!({"type": "docking_station"}), "LineString", &json!([[1, 1], [1, 1.5]]));
    let dock = read(&collection(&[lawn(&json!({})), facing_north])).station;
    assert_eq!(dock, Some(Dock { position: (1.0, 1.0), heading: Some(-FRAC_PI_2), path: vec![] }));
}

#[test]
fn a_docks_path_is_ground_for_a_mower() {
    let path = [(5.0, 3.0), (9.0, 3.0), (9.0, 1.5), (8.0, 1.5)];
    let points = |ring: &[(f64, f64)]| json!(ring.iter().map(|at| json!({"X": at.0, "Y": at.1})).collect::<Vec<_>>());
    let (perimeter, bed) = (points(&rectangle(0.0, 0.0, 6.0, 4.0)), points(&rectangle(1.0, 1.0, 2.0, 2.0)));
    let sunray = json!({"perimeter": perimeter, "exclusions": [bed], "dockpoints": points(&path)});
    let cassandra = collection(&[
        lawn(&json!({"name": "perimeter"})),
        strip(&json!({"name": "exclusion"}), 1.0, 2.0),
        feature(&json!({"name": "dockpoints"}), "LineString", &json!(path)),
    ]);
    for text in [cassandra, json!([{"perimeter": []}, sunray, null]).to_string(), sunray.to_string()] {
        let map = read(&text);
        assert_eq!(map.station, Some(Dock { position: (8.0, 1.5), heading: Some(PI), path: path.to_vec() }));
        let across = [2.4, 2.68, 3.32, 3.6].map(|y| is_free(map.grid.under_body(), (7.0, y)));
        assert_eq!((across, &row(&map)[..7], map.warnings.len()), ([false, true, true, false], ".#....#", 0));
        assert!(is_joined(map.grid.under_body(), (0.5, 0.5), (8.0, 1.5)));
    }
}

#[test]
fn backups_are_read_in_both_spellings() {
    let ring = |left, right| json!({"Points": rectangle(left, 1.0, right, 2.0).iter().map(|at| json!({"X": at.0, "Y": at.1})).collect::<Vec<_>>()});
    let gui = json!({
        "WorkingArea": [{"Name": "back", "Area": ring(0.0, 4.0), "Obstacles": [ring(1.0, 2.0)]}],
        "NavigationAreas": [{"Name": "", "Area": ring(4.0, 7.0), "Obstacles": null}],
        "DockX": 0, "DockY": 1.5, "DockHeading": 2,
    })
    .to_string();
    let mowgli = gui.replace("gArea", "g_area").replace("nAreas", "n_areas").replace("Dock", "dock_").to_lowercase();
    for (text, projection) in [(gui, Projection::Utm), (mowgli, Projection::Enu)] {
        let map = read(&text);
        assert_eq!((&*row(&map), map.projection), (".#.....###", projection));
        assert_eq!(map.station, Some(Dock { position: (0.0, 1.5), heading: Some(2.0), path: vec![] }));

        let desk = Desk::new();
        desk.write("map.json", text);
        let places = "dock, lawn0 or \"back\" (lawn), lawn1 (navigation area)";
        desk.run("lawnpath plan --map map.json --from dock --to front").assert_fails(2, places);
    }
}

#[test]
fn a_long_thin_lawn_has_a_free_place() {
    let desk = Desk::new();
    let verge = vec![(0.0, 0.0), (64.0, 0.0), (64.0, 64.0), (63.4, 64.0), (63.4, 0.6), (0.0, 0.6)];
    desk.write("map.json", open_mower(&[("mow", verge)]));
    let place = position(&desk.json("lawnpath plan --map map.json --from lawn0 --to lawn0")["route"][0]);
    assert!((place.x - 63.7).abs() < 0.05, "{place}");
}

#[test]
fn a_kind_of_file_that_is_not_read_is_named_with_a_way_out() {
    let desk = Desk::new();
    let cases: [(&[u8], _); 3] = [
        (b"<?xml version=\"1.0\"?>\n<kml></kml>", "KML, GML or GPX, which is not read. GDAL converts it: ogr2ogr"),
        (b"#ROSBAG V2.0\n\x45\0\0\0\xff", "OpenMower's map.bag"),
        (b"PK\x03\x04\x14\0", "KMZ"),
    ];
    for (content, cause) in cases {
        let error = read_map(desk.write("garden", content)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

/// The places are PROJ's, for 40 m east and 30 m south of the datum on the grid of its UTM zone.
#[test]
fn open_mowers_metres_are_offsets_in_utm() {
    let desk = Desk::new();
    desk.write("map.json", open_mower(&[("mow", rectangle(-1.0, -31.0, 41.0, 1.0))]));
    desk.write("route", "0,0\n40,-30");
    let cases = [
        ("52.2,-1.5", (-1.499_424_011, 52.199_722_933)),
        ("-33.9,151.2", (151.200_426_741, -33.900_276_758)),
        ("60.4,5.3", (5.300_754_943, 60.399_751_350)),
        ("78.2,15.6", (15.601_738_580, 78.199_727_523)),
        ("0.0001,35.99999", (36.000_348_974, -0.000_171_045)),
    ];
    for (datum, expected) in cases {
        let command = format!("lawnpath shortcut --map map.json --resolution 0.5 --datum {datum} --route");
        let written = desk.run(&format!("{command} route --format geojson | tee route.geojson")).stdout;
        let end = position(&serde_json::from_str::<Value>(&written).unwrap()["geometry"]["coordinates"][1]);
        assert!(end.distance(expected.into()) < 2e-9, "{datum}: {end}");
        let back = position(&desk.json(&format!("{command} route.geojson"))["waypoints"][1]);
        assert!(back.distance(DVec2::new(40.0, -30.0)) < 1e-6, "{datum}: {back}");
    }
}

#[test]
fn a_garden_in_degrees_has_its_own_programs_projection() {
    let desk = Desk::new();
    let (corner, dock) = (rectangle(-1.5, 52.2, -1.4999, 52.2001), json!([-1.499_424_011, 52.199_722_933]));
    let dock = feature(&json!({"type": "docking_station"}), "Point", &dock);
    for (kind, asked, is_utm) in
        [("mow", None, true), ("mow", Some(Projection::Enu), false), ("operation", None, false)]
    {
        let text = collection(&[feature(&json!({"type": kind}), "Polygon", &json!([corner])), dock.clone()]);
        let mut options = GardenOptions::default();
        (options.datum, options.projection) = (Some((52.2, -1.5)), asked);
        let dock = read_map_with(desk.write("map.json", text), &options).unwrap().dock.unwrap();
        let off = DVec2::from(dock).distance(DVec2::new(40.0, -30.0));
        assert!(if is_utm { off < 1e-3 } else { (1.0..1.1).contains(&off) }, "{kind}: {off}");
    }
}

#[test]
fn a_route_in_degrees_that_names_no_projection_was_written_in_enu() {
    let desk = Desk::new();
    desk.write("map.json", open_mower(&[("mow", rectangle(-1.0, -1.0, 41.0, 50.0))]));
    let line = json!([[-58.0, -35.0], [-57.9996, -34.9996]]);
    desk.write("route", feature(&json!({"status": "ok", "units": "degrees"}), "LineString", &line).to_string());
    let command = "lawnpath shortcut --map map.json --resolution 0.5 --route route";
    let end = position(&desk.json(&format!("{command} --datum -35,-58"))["waypoints"][1]);
    assert!(end.distance(DVec2::new(36.515, 44.376)) < 0.002, "{end}");
    desk.run(command).assert_fails(2, "Give --datum");
}

#[test]
fn degrees_are_not_taken_for_metres() {
    let desk = Desk::new();
    let square = json!({"type": "Polygon", "coordinates": [rectangle(-58.0, -35.0, -57.9996, -34.9996)]});
    desk.write("map.geojson", square.to_string());
    for route in ["X,Y\n-58,-35\n-57.9996,-34.9996", "-35,-58\n-34.9996,-57.9996"] {
        desk.write("route", route);
        let answer = desk.json("lawnpath shortcut --map map.geojson --resolution 0.5 --route route");
        assert!(position(&answer["waypoints"][1]).distance(DVec2::new(36.515, 44.376)) < 0.002, "{answer}");
        assert!(answer["warnings"][0].as_str().unwrap().contains("are taken as l"), "{answer}");
    }
    desk.write("route", "1,0.5\n1.001,0.5");
    desk.run("lawnpath shortcut --map lawn.yaml --route route").assert_fails(2, "seem to be degrees");
    assert_eq!(desk.json("lawnpath shortcut --map lawn.yaml --route route --metres")["status"], "ok");
}

#[test]
fn a_readers_warning_reaches_the_json() {
    let desk = Desk::new();
    desk.write("map.json", open_mower(&[("mow", rectangle(0.0, 0.0, 2.0, 2.0)), ("draft", Vec::new())]));
    desk.write("route", "1,1");
    let warning = "map.json: area 1 (\"draft 1\"): left out, as a draft or not active";
    for command in ["plan --from 1,1 --to 1,1", "shortcut --route route", "dispatch --from 1,1 --to 1,1"] {
        let answer = desk.json(&format!("lawnpath {command} --map map.json"));
        assert_eq!((&answer["warnings"], &answer["message"]), (&json!([warning]), &json!(warning)), "{command}");
    }
    let answer = desk.json("echo '1,1,' | lawnpath dispatch --counts -");
    assert!(answer["warnings"][0].as_str().unwrap().contains("blank cells"), "{answer}");
}
