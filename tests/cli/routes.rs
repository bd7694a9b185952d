//! Route files as people and programs write them.

use serde_json::json;

use crate::Desk;
use crate::support::random::Random;

const METRIC: &str = "lawnpath shortcut --map lawn.yaml --route route";
const ECHO: &str = "\
header:
  stamp: {sec: 1, nanosec: 0}
  frame_id: map
poses:
- pose:
    position: {x: -0.75, y: -0.5, z: 0.0}
- pose:
    position:
      x: -0.25
      y: -0.75
---
";

#[test]
fn every_spelling_gives_the_clean_files_result() {
    let desk = Desk::new();
    let utf16: Vec<u8> = "\u{feff}-0.75,-0.5\r\n-0.25,-0.75".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spellings = [
        "-0.75,-0.5\n-0.25,-0.75\n",
        "\u{feff}x,y\r\n\r\n-0.75,-0.5\r\n-0.25,-0.75\r\n,\r\n",
        "x,y\r-0.75,-0.5\r-0.25,-0.75",
        "Y\tX\n-0.5\t-0.75\n-0.75\t-0.25",
        "sep=;\nx;y\n-0,75;-0,5\n-0,25;-0,75",
        "sep=|\nx|y\n-0,75|-0,5\n-0,25|-0,75",
        "\"sep=,\"\nx,y,note\n-0.75,-0.5,a;b\n-0.25,-0.75,c;d",
        "name,x,y\nsum,-0.75,-0.5\nmean,-0.25,-0.75",
        "[-0.75 -0.5]\n[-0.25 -0.75]",
        "path:\n  points: [[-0.75, -0.5], [-0.25, -0.75]]",
        "name: front\ntags: [a, b]\nspare: []\ngoals:\n- {x: -0.75, y: -0.5}\n- {x: -0.25, y: -0.75}",
        "{\"x\": -0.75, \"y\": -0.5, \"tasks\": [{}]}\n{\"x\": -0.25, \"y\": -0.75}\n",
        r#"{"type": "FeatureCollection", "features": [{"type": "Feature", "properties": {}}, {"type": "Feature",
            "properties": {}, "geometry": {"type": "LineString", "coordinates": [[[-0.75, -0.5], [-0.25, -0.75]]]}}]}"#,
        "Front lawn, second try\n\nname,\"y (m)\",\"x (m)\"\n\"a, b\",-0.5,-0.75\nc,-0.75,-0.25",
        "# y x\n-5.0e-01 -7.5e-01\n  -0.75   -0.25",
        "(-0.75, -0.5)\n# a note\n(-0.25, -0.75)",
        "t,pose.position.x,pose.position.y,pose.orientation.x\n0,-0.75,-0.5,0\n1,-0.25,-0.75,0",
        "# columns: y (m), x (m), yaw\n-0.5,-0.75,1\n-0.75,-0.25,1",
        "# x and y are in metres\n-0.75,-0.5\n#0,0\n-0.25,-0.75",
        "[[-0.75, -0.5], [-0.25, -0.75, 1.57]]",
        r#"[{"Y": -0.5, "X": -0.75}, {"x": -0.25, "y": -0.75}]"#,
        r#"{"columns": ["y", "x"], "route": [[-0.5, -0.75], [-0.75, -0.25]]}"#,
        "x,y,note\n-0.75,-0.5,\"by the gate,\nsay \"\"hi\"\"\"\n-0.25,-0.75,",
        "x,y,yaw\n[m],[m],[deg]\n-0.75,-0.5,0\n-0.25,-0.75,0",
        "route: front lawn\nx,y\n-0.75,-0.5\n-0.25,-0.75",
        "# timestamp tx ty tz qx qy qz qw\n1 -0.75 -0.5 0 0 0 0 1\n2 -0.25 -0.75 0 0 0 0 1",
        r#"[{"x": -0.75, "y": -0.5, "pos": [0, 0]}, {"x": 0, "y": 0, "pose": {"position": [-0.25, -0.75]}}]"#,
        r#"[["-0.75", "-0.5"], {"x": "-0.25", "y": "-0.75", "row": 1, "col": 1}]"#,
        r#"{"route": [[-0.5, -0.75], [-0.75, -0.25]], "poses": [[]], "columns": ["y", "x"]}"#,
        "{\"x\": -0.75, \"y\": -0.5}\n{\"x\": -0.25, \"y\": -0.75}\n",
        "[-0.75, -0.5, 0]\n[-0.25, -0.75, 0]\n",
        "- [-0.75, -0.5]\n- [-0.25, -0.75]",
        "waypoints:\n  - point: {x: -0.75, y: -0.5}\n  - position: [-0.25, -0.75, 0]",
        "poses:\n- position: {x: -0.75, y: -0.5}\n- position: {x: -0.25, y: -0.75}\n---\n",
        r#"{"type": "LineString", "coordinates": [[-0.75, -0.5], [-0.25, -0.75]]}"#,
        ECHO,
        &format!("WARNING: topic [/plan] does not appear to be published yet\n{ECHO}"),
    ];
    for spelling in spellings.iter().map(|text| text.as_bytes()).chain([&*utf16]) {
        desk.write("route", spelling);
        let waypoints = &desk.json(METRIC)["waypoints"];
        assert_eq!(*waypoints, json!([[-0.75, -0.5], [-0.25, -0.75]]), "{}", String::from_utf8_lossy(spelling));
    }
}

/// On the equator, 1e-5 degrees are 1.1132 m to the east, or 1.1057 m to the north.
#[test]
fn a_route_may_be_in_degrees() {
    let desk = Desk::new();
    let spellings = [
        "Latitude,Longitude,heading\n-0.000005,30,90\n-0.000005,30.00001,90",
        "lng;lat\ndeg;deg\n30;-0,000005\n30,00001;-0,000005",
        "waypoints:\n- {latitude: -5.0e-06, longitude: 30.0, yaw: 0.0}\n- {latitude: -5.0e-06, longitude: 30.00001, yaw: 0.0}",
        "QGC WPL 110\n0\t1\t0\t16\t0\t0\t0\t0\t5\t5\t0\t1\n1\t0\t3\t16\t0\t0\t0\t0\t-0.000005\t30\t0\t1\n\
         2\t0\t3\t183\t9\t1900\t0\t0\t0\t0\t0\t1\n3\t0\t3\t16\t0\t0\t0\t0\t-0.000005\t30.00001\t0\t1\n",
    ];
    for spelling in spellings {
        desk.write("route", spelling);
        let answer = desk.json(&format!("{METRIC} --datum 0,30 --yaw"));
        let poses: Vec<[f64; 3]> = serde_json::from_value(answer["waypoints"].clone()).unwrap();
        let rounded: Vec<_> = poses.concat().iter().map(|number| (number * 1e3).round() as i32).collect();
        assert_eq!(rounded, [0, -553, 0, 1113, -553, 0], "{spelling}");
        assert_eq!(answer["message"].as_str().unwrap().contains("commands [183]"), spelling.starts_with("QGC"));
    }
}

#[test]
fn a_mission_is_written_with_its_backward_legs_and_read_back() {
    let desk = Desk::new();
    desk.write("route", "x,y,yaw\n0,-0.75,0\n1.1132,-0.75,0\n0.5566,-0.75,0");
    let command = format!("{METRIC} --reversing --datum 0,30");
    let written = desk.run(&format!("{command} --format waypoints")).stdout;
    let rows = [
        "QGC WPL 110",
        "0 1 0 16 0 0 0 0 -0.000006783 30.000000000 0 1",
        "1 0 3 16 0 0 0 0 -0.000006783 30.000000000 0 1",
        "2 0 3 16 0 0 0 0 -0.000006783 30.000010000 0 1",
        "3 0 3 194 1 0 0 0 0.000000000 0.000000000 0 1",
        "4 0 3 16 0 0 0 0 -0.000006783 30.000005000 0 1",
        "5 0 3 194 0 0 0 0 0.000000000 0.000000000 0 1",
    ];
    assert_eq!(written.replace('\t', " ").lines().collect::<Vec<_>>(), rows);
    desk.write("route", &written);
    assert_eq!(desk.run(&format!("{command} --format waypoints")).stdout, written);
    desk.run("lawnpath plan --map lawn.yaml --from 1,0 --to 1,0 --format waypoints").assert_fails(2, "--datum");
}

#[test]
fn headings_are_read_in_every_spelling() {
    let desk = Desk::new();
    let turned = ECHO.replace("      y: -0.75\n", "      y: -0.75\n    orientation: {x: 0, y: 0, z: 1, w: 1}\n");
    let spellings = [
        "x,y,yaw\n-0.75,-0.5,\n-0.25,-0.75,1.5707963267948966",
        "Heading (deg);x;y\n0;-0,75;-0,5\n90;-0,25;-0,75",
        "x y qz qw\n-0.75 -0.5 0 1\n-0.25 -0.75 0.5 0.5",
        "[[-0.75, -0.5], [-0.25, -0.75, 1.5707963267948966]]",
        r#"[{"x": -0.25, "y": -0.75, "theta": 1.5707963267948966}]"#,
        r#"[{"pose": {"position": {"x": -0.25, "y": -0.75}, "orientation": {"z": 1, "w": 1}}}]"#,
        &turned,
    ];
    for spelling in spellings {
        desk.write("route", spelling);
        for format in ["text", "csv", "json"] {
            let again = format!("{METRIC} --yaw --format {format} | lawnpath shortcut --map lawn.yaml --route - --yaw");
            let goal = desk.json(&again)["waypoints"].as_array().unwrap().last().cloned();
            assert_eq!(goal, Some(json!([-0.25, -0.75, std::f64::consts::FRAC_PI_2])), "{format}: {spelling}");
        }
    }
}

#[test]
fn named_columns_win_over_the_maps_own() {
    let desk = Desk::new();
    for route in ["col,row\n4,0", "x,y\n4,0", "x,y\n4.9,0.2", "0,4"] {
        desk.write("route", route);
        assert_eq!(
            desk.json("lawnpath shortcut --map lawn.txt --route route")["waypoints"],
            json!([[0, 4]]),
            "{route}"
        );
    }
    desk.write("route", "Row,Column\n0,4");
    assert_eq!(desk.json(METRIC)["waypoints"], json!([[1.25, -0.75]]));
}

#[test]
fn columns_can_be_named_by_a_flag() {
    let desk = Desk::new();
    for route in ["7,-0.5,-0.75,1.5", "t,north,east,angle\n7,-0.5,-0.75,1.5", "[[7, -0.5, -0.75, 1.5]]"] {
        desk.write("route", route);
        desk.run(METRIC).assert_fails(2, "--columns");
        assert_eq!(desk.json(&format!("{METRIC} --columns _,y,x,yaw --yaw"))["waypoints"], json!([[-0.75, -0.5, 1.5]]));
    }
    desk.run(&format!("{METRIC} --columns a,b")).assert_fails(2, "x,y or row,col");
}

#[test]
fn another_frame_is_refused_unless_it_is_the_maps() {
    let desk = Desk::new();
    let json = r#"{"header": {"frame_id": "odom"}, "poses": [[-0.75, -0.5]]}"#;
    for route in [json, r#"{"header": {"frame_id": "odom"}, "x": -0.75, "y": -0.5}"#, &ECHO.replace("map", "odom")] {
        desk.write("route", route);
        desk.run(METRIC).assert_fails(2, "in frame \"odom\"");
        assert_eq!(desk.json(&format!("{METRIC} --map-frame /odom"))["waypoints"][0], json!([-0.75, -0.5]));
    }
}

#[test]
fn a_plan_over_the_limit_is_refused_in_little_memory() {
    let desk = Desk::new();
    desk.write("route", format!("[{}[0,0]]", "[0,0],".repeat(3_000_000)));
    desk.run(&format!("ulimit -v 200000; {METRIC}")).assert_fails(1, "over the limit");
}

#[test]
fn what_is_ambiguous_gets_the_file_the_line_and_the_cause() {
    let desk = Desk::new();
    let cases = [
        ("0,0,0\n1,0,0", "route: line 1: 3 fields are ambiguous"),
        ("x,y\n\n\n0,5,1,5", "line 4: 4 fields"),
        ("a,b\n0,0", "line 1: \"a,b\" is neither"),
        ("lat,lon\n0,0", "Give --datum"),
        ("x (mm),y (mm)\n0,0", "line 1"),
        ("0,O\n0,0", "line 1"),
        ("x,y\n0,O\n0,0", "line 2"),
        ("0,0\n0,\n0,0", "line 2: y is \"\""),
        ("0,0\n#N/A,0\n0,0", "line 2: x is \"#N/A\""),
        ("x;y\n#DIV/0!;0\n0;0", "line 2"),
        ("# the mower writes y before x\n0,0", "line 1: this comment seems to name the columns"),
        ("x,y,name\n0,0,\"gate\n1,0,pond", "line 2: a quote is not closed"),
        ("name,x,y\n#2 bed,0,0", "line 2: this could be a pose or a comment"),
        ("x,y,x\n0,0,0", "more than once"),
        ("row,col\n0.5,0", "line 2: (0.5, 0.0) is not a whole row and col"),
        ("x,y,name\n0,0,\"gate\n1,0,pond\"", "line 2: a quote is not closed"),
        ("x,y\n0,0\n(1.5),0", "line 3: x is \"(1.5)\", which is not a number. Brackets may mean"),
        ("x;y\n0;0\n#NV;#NV", "line 3: x is \"#NV\""),
        ("name,x,y\na,0,0\nb,1,0\nTotal,1,0", "line 4: the row \"Total\""),
        ("nom;x;y\na;1;0\nb;0;0,5\nMoyenne;0,5;0,25", "line 4: the row \"Moyenne\""),
        ("x;y\n0;0\n#ЗНАЧ!;1", "line 3: x is \"#ЗНАЧ!\""),
        (r#"{"beds": [[0, 0]], "goals": [[1, 0]]}"#, "\"beds\" and \"goals\" both hold lists"),
        ("QGC WPL 110\n1 0 3 177 1 5 0 0 0 0 0 1", "line 2: a jump is not followed"),
        ("QGC WPL 110\n1 0 1 16 0 0 0 0 2 3 0 1", "line 2: frame 1 is not"),
        ("QGC WPL 110\n1 0 3 16 0 0 0 0 2", "line 2: a mission's row has 12 fields"),
        ("goals:\n- x: 0\n\ty: 0", "line 2: expected YAML"),
        (r#"{"type": "feature", "properties": {}, "geometry": {"coordinates": [[0, 0]]}}"#, "expected GeoJSON"),
        ("0,1\n0.5,0.5\n1.0,0.5", "the header that pandas writes"),
        ("x,y\nmm,mm\n0,0", "line 2: \"mm,mm\" is neither a pose nor units in metres"),
        ("// the lawn\n[[0, 0]]", "JSON does not allow"),
        ("```\n0,0\n```", "Markdown"),
        ("time stamp x y z\n9 0 0 0", "the header has 5 words"),
        ("0,0,0,0", "--columns x,y,yaw,_"),
        ("[0, 0, 1, 1]", "pose 0: 4 fields are ambiguous"),
        (r#"{"name": "lawn"}"#, "expected a list of pairs"),
        ("- [0, 0]\n- [0, 0", "expected YAML"),
        (&format!(r#"[{{"x": "{}", "y": 0}}]"#, "e".repeat(9000)), "eee...\", which is not a number"),
        ("[[0, 0], [0]]", "pose 1"),
        ("[[0, 0],\n[0,", "line 2"),
        (&ECHO.replace("---", "- '...'"), "line 11: ros2 topic echo truncated the plan; run it with --full-length"),
        (&ECHO.repeat(2), "--once"),
    ];
    for (route, cause) in cases {
        desk.write("route", route);
        desk.run(METRIC).assert_fails(2, cause);
    }
}

#[test]
fn mangled_files_get_an_answer_or_a_message() {
    let (desk, mut random) = (Desk::new(), Random::new(1));
    let counts = "lawnpath dispatch --counts route";
    let degrees = "lawnpath shortcut --map lawn.yaml --route route --datum 1,1 --format waypoints";
    let samples = [
        ("x;y\n0;0\n\"0,5\";1\n", METRIC),
        (r#"{"route":[[0,0],{"x":1,"y":0}]}"#, METRIC),
        (ECHO, METRIC),
        ("waypoints:\n- [0, 0]\n- point: {x: 1, y: 0}", METRIC),
        ("{\"x\":0,\"y\":0}\n[1,0,2]", METRIC),
        (r#"{"type":"LineString","coordinates":[[0,0],[1,0]]}"#, METRIC),
        ("QGC WPL 110\n0 1 0 16 0 0 0 0 1 1 0 1\n1 0 3 194 1 0 0 0 0 0 0 1\n2 0 3 20 0 0 0 0 0 0 0 1", degrees),
        ("1,2\n0,1\n", counts),
    ];
    for (sample, command) in samples {
        for _ in 0..100 {
            desk.write("route", random.mangled(sample.as_bytes()));
            let ran = desk.run(command);
            assert!(ran.status == 0 || (ran.status <= 2 && !ran.stderr.is_empty()), "{ran:?}");
        }
    }
}
