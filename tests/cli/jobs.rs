//! `lawnpath route`, docks, timed output and `lawnpath check`, in the manual's example garden.

use glam::DVec2;
use serde_json::{Value, json};

use crate::Desk;

const MOWER: &str = "--map garden.json --params mower.yaml";
const DOCK: [f64; 3] = [0.8, 0.5, -std::f64::consts::FRAC_PI_2];

fn rows(value: &Value) -> Vec<Vec<f64>> {
    serde_json::from_value(value.clone()).unwrap()
}

fn kinds(route: &Value) -> Vec<&str> {
    route["pieces"].as_array().unwrap().iter().map(|piece| piece["kind"].as_str().unwrap()).collect()
}

/// The route's first or last piece must be a straight `length` at the dock's heading.
fn assert_docks(route: &Value, length: f64, [x, y, yaw]: [f64; 3]) {
    let (pieces, waypoints) = (route["pieces"].as_array().unwrap(), rows(&route["waypoints"]));
    let (piece, end) =
        if length < 0.0 { (pieces.first(), waypoints.first()) } else { (pieces.last(), waypoints.last()) };
    let (piece, end) = (piece.unwrap_or_else(|| panic!("{route}")), end.unwrap());
    let is_near = |value: &Value, wanted: f64| (value.as_f64().unwrap() - wanted).abs() < 1e-3;
    assert!(piece["kind"] == "dock" && piece["turn"] == 0.0, "{route}");
    assert!(is_near(&piece["length"], length) && is_near(&piece["start"][2], yaw), "{route}");
    assert!(DVec2::from_slice(end).distance(DVec2::new(x, y)) < 1e-3, "{route}");
}

#[test]
fn a_route_backs_out_of_the_dock_and_drives_straight_in() {
    let desk = Desk::with_example();
    for (trip, length) in [("--from dock --to back", -0.8), ("--from 3.3,0.6 --to dock", 0.8)] {
        assert_docks(&desk.json(&format!("lawnpath route {MOWER} {trip}")), length, DOCK);
        for format in ["text", "csv", "json"] {
            let plan = format!("lawnpath plan {MOWER} {trip} --format {format}");
            assert_docks(&desk.json(&format!("{plan} | lawnpath shortcut {MOWER} --route -")), length, DOCK);
        }
    }
    let elsewhere = format!("lawnpath route {MOWER} --dock 11,2,0 --dock-approach 1.5 --from front --to dock");
    assert_docks(&desk.json(&elsewhere), 1.5, [11.0, 2.0, 0.0]);
}

#[test]
fn a_plan_has_the_docks_way_with_its_headings() {
    let desk = Desk::with_example();
    let plan = desk.json("lawnpath plan --map garden.json --from 3.3,0.6 --to dock");
    let [.., mouth, dock] = &plan["route"].as_array().unwrap()[..] else { panic!("{plan}") };
    let [mouth, dock] =
        [mouth, dock].map(|pose| glam::DVec3::from_array(serde_json::from_value(pose.clone()).unwrap()));
    assert!(dock.abs_diff_eq(DOCK.into(), 1e-4) && mouth.abs_diff_eq(dock.with_y(1.3), 1e-4), "{plan}");
    assert_eq!(desk.json("lawnpath plan --map garden.json --from front --to back")["columns"], json!(["x", "y"]));
    desk.run("lawnpath plan --map garden.json --dock 0.3,2,0 --from back --to dock").assert_fails(1, "dock's heading");
}

#[test]
fn a_whole_job_is_timed_and_mows_only_its_plan() {
    let desk = Desk::with_example();
    let command = format!("lawnpath route {MOWER} --from dock --mow stripes.csv --to dock");
    let job = desk.json(&format!("{command} --picture job.svg"));
    assert_docks(&job, -0.8, DOCK);
    assert_docks(&job, 0.8, DOCK);
    assert!(kinds(&job).iter().filter(|&&kind| kind == "stripe").count() >= 16 && job["skipped"] == json!([]), "{job}");
    assert!(job["uncut_area"].as_f64().unwrap() < 1.0, "{job}");

    let trajectory = rows(&job["trajectory"]);
    assert_eq!(json!(trajectory.last().unwrap()[0]), job["duration"]);
    assert!(trajectory.iter().all(|row| (-0.25..=0.5).contains(&row[4]) && (row[6] == 0.0 || row[1] > 6.0)));
    assert!(trajectory.iter().filter(|row| row[1] > 8.0).all(|row| row[6] > 0.0));
    let table = desk.run(&format!("{command} --timed --format csv")).stdout;
    assert!(table.starts_with("t,x,y,yaw,speed,curvature,blade\n") && table.lines().count() == trajectory.len() + 1);

    let picture = std::fs::read_to_string(desk.0.join("job.svg")).unwrap();
    for key in ["stripe", "turn", "transit", "backwards", "uncut grass", "keep-out", "outside", "(navigation area)"] {
        assert!(picture.contains(&format!("{key}\n</text>")), "{key}");
    }
}

#[test]
fn what_the_body_cannot_mow_is_listed_and_drawn() {
    let desk = Desk::with_example();
    desk.write(
        "slot.json",
        crate::gardens::open_mower(&[
            ("mow", crate::gardens::rectangle(0.0, 0.0, 4.0, 3.0)),
            ("mow", crate::gardens::rectangle(3.0, 1.35, 6.0, 1.65)),
        ]),
    );
    desk.write("slot.csv", "0.6,1.2\n3.3,1.2\n3.3,1.5\n5.8,1.5\n0.6,1.5\n0.6,1.8\n3.3,1.8\n");
    let route = desk.json("lawnpath shortcut --map slot.json --params mower.yaml --route slot.csv --picture slot.svg");
    assert!(route["status"] == "ok" && route["skipped"][0]["from"].is_u64(), "{route}");
    assert!(route["uncut_area"].as_f64().unwrap() > 0.4 && route["warnings"][0].is_string(), "{route}");
    assert!(std::fs::read_to_string(desk.0.join("slot.svg")).unwrap().contains("\nskipped\n</text>"));
}

#[test]
fn a_plans_own_blade_and_speeds_reach_the_timed_output() {
    let desk = Desk::with_example();
    desk.write("own.csv", "x,y,blade,speed\n7,2,1,0.2\n8.5,2,0,0.4\n10,2,1,0.3\n11.5,2,1,0.3\n");
    for command in ["shortcut --route own.csv", "route --from front --to 11.5,2 --mow own.csv"] {
        let trajectory = rows(&desk.json(&format!("lawnpath {command} {MOWER}"))["trajectory"]);
        for (x, speed, blade) in [(8.0, 0.2, 1.0), (9.3, 0.4, 0.0), (10.7, 0.3, 1.0)] {
            let row = trajectory.iter().find(|row| row[1] >= x).unwrap();
            assert!((row[4] - speed).abs() < 1e-9 && (row[6] - blade).abs() < 1e-9, "{command}: {row:?}");
        }
    }
    desk.run("lawnpath shortcut --map garden.json --route stripes.csv --timed").assert_fails(2, "--max-speed");
}

#[test]
fn degrees_are_printed_and_read_back() {
    let desk = Desk::with_example();
    let (place, trip) = ("--map garden.json --datum 48,11 --max-speed 1", "--from 7,1 --to 11,3");
    let ran = desk.run(&format!("lawnpath route {place} {trip} --degrees --timed --format csv | tee route.csv"));
    assert!(ran.stdout.starts_with("t,lat,lon,yaw,speed,curvature,blade\n0.0,48.0000"), "{ran:?}");
    let back = rows(&desk.json(&format!("lawnpath shortcut {place} --route route.csv"))["waypoints"]);
    assert!(DVec2::from_slice(back.last().unwrap()).distance(DVec2::new(11.0, 3.0)) < 1e-4, "{back:?}");
    desk.run(&format!("lawnpath route --map garden.json {trip} --degrees")).assert_fails(2, "--datum");
}

#[test]
fn a_job_that_cannot_be_done_says_why() {
    let desk = Desk::with_example();
    let route = format!("lawnpath route {MOWER} --from front");
    let names = r#"dock, lawn0 or "front" (lawn), lawn1 or "back" (lawn), lawn2 or "path" (navigation area)"#;
    desk.run(&format!("{route} --to side")).assert_fails(2, names);
    desk.run(&format!("{route} --to 2.3,2.5")).assert_fails(1, "keep-out");
    desk.run(&format!("{route} --to back --footprint '' --robot-radius 0.55")).assert_fails(1, "narrowest passage");
    desk.run(&format!("true | {route} --to back --mow -")).assert_fails(1, "empty");

    desk.write("bed.csv", "0.5,2.2\n3.5,2.2\n3.5,2.5\n0.5,2.5\n0.5,2.8\n3.5,2.8\n");
    let ran = desk.run(&format!("{route} --to back --mow bed.csv --max-deviation 0.02"));
    assert!(ran.status == 1 && ran.stderr.contains("blocked") && !ran.stderr.contains("aise max_dev"), "{ran:?}");
    let refusal = desk.json(&format!("{route} --to back --mow bed.csv"));
    assert_eq!(refusal["fault_index"], refusal["mow_start"].as_u64().unwrap() + 1);
    assert!(refusal["message"].as_str().unwrap().ends_with("pose 1 of the plan to mow"), "{refusal}");
    assert!(kinds(&desk.json(&format!("{route} --to back --mow bed.csv --max-detour 1.5"))).contains(&"detour"));
}

#[test]
fn check_passes_our_own_routes_and_places_a_fault() {
    let desk = Desk::with_example();
    let (job, check) = ("--from dock --mow stripes.csv --to dock", format!("lawnpath check {MOWER} --route -"));
    for form in ["--format json", "--dense --yaw", "--timed --format csv"] {
        let ran = desk.run(&format!("lawnpath route {MOWER} {job} {form} | {check}"));
        assert!(ran.status == 0 && ran.stdout.starts_with("# clear"), "{form}: {ran:?}");
    }
    assert_eq!(desk.json(&format!("echo 2.3,2.5 | {check}"))["clear"], false);
    // The centre passes the bed, but the body does not.
    let grazing = "printf '0.5,1.7\\n3.4,1.7\\n'";
    assert_eq!(desk.run(&format!("{grazing} | lawnpath check --map garden.json --route -")).status, 0);
    let answer = desk.json(&format!("{grazing} | {check}"));
    let finding = &answer["findings"][0];
    let (x, y): (f64, f64) = serde_json::from_value(finding["place"].clone()).unwrap();
    assert!(answer["clear"] == false && finding["violation"] == "contact" && finding["index"] == 0, "{answer}");
    assert!((1.75..2.85).contains(&x) && (1.75..1.95).contains(&y), "{answer}");
    let table = desk.run(&format!("{grazing} | {check} --format csv --picture faults.png"));
    assert!(table.status == 1 && table.stdout.starts_with("violation,index,x,y,message\ncontact,0,"), "{table:?}");
}
