//! Each command's output, exit status and pictures.

use serde_json::json;

use crate::Desk;

#[test]
fn plan_pipes_into_shortcut_in_every_format_on_both_kinds_of_map() {
    let desk = Desk::new();
    let trips = [
        ("lawn.txt", "0,0", "0,4", json!([[0, 0], [0, 4]])),
        ("lawn.yaml", "-0.9,-.6", "1.3,-1", json!([[-0.75, -0.75], [1.25, -0.75]])),
    ];
    for (map, from, to, expected) in trips {
        for format in ["text", "csv", "json"] {
            let thin = format!("lawnpath shortcut --map {map} --route -");
            let plan = format!("lawnpath plan --map {map} --from {from} --to {to} --format {format}");
            assert_eq!(desk.json(&format!("{plan} | {thin}"))["waypoints"], expected);
            assert_eq!(desk.json(&format!("{plan} | {thin} --format {format} | {thin}"))["waypoints"], expected);
            assert_eq!(desk.json(&format!("{} | {thin}", plan.replace("plan", "dispatch")))["waypoints"], expected);
        }
    }
}

#[test]
fn json_has_the_reports_fields() {
    let desk = Desk::new();
    let mut answer = desk.json("printf '0,0\\n0,1\\n0,2' | lawnpath shortcut --map lawn.txt --route - --dense");
    assert!(answer.as_object_mut().unwrap().remove("compute_time").unwrap().is_f64());
    let expected = json!({
        "status": "ok", "message": "", "warnings": [], "fault_index": -1, "input_poses": 3, "kept": [0, 2], "input_length": 2.0,
        "length": 2.0, "tight_legs": 0, "max_deviation": 0.0, "columns": ["row", "col"], "waypoints": [[0, 0], [0, 2]],
        "dense": [[0.5, 0.5], [1.5, 0.5], [2.5, 0.5]],
        "pieces": [{"start": [0.5, 0.5, 0.0], "length": 2.0, "turn": 0.0, "plan_index": 0, "kind": "transit"}],
        "sharp_turns": 0, "uncut_area": 0.0, "skipped": [], "duration": null,
        "least_clearance": 0.5, "turning": 0.0,
    });
    assert_eq!(answer, expected);
}

#[test]
fn refusals_exit_1_and_bad_usage_exits_2() {
    let desk = Desk::new();
    let thin = |route: &str| format!("printf '{route}' | lawnpath shortcut --map lawn.txt --route -");
    for (route, status, cause) in [
        ("1,0\\n1,1", "blocked", "row 1, col 1"),
        ("0,-1", "off_map", "pose 0"),
        ("", "empty_plan", "empty"),
        ("nan,0", "invalid_plan", "finite"),
    ] {
        desk.run(&thin(route)).assert_fails(1, cause);
        let answer = desk.json(&thin(route));
        assert_eq!((&answer["status"], &answer["waypoints"]), (&json!(status), &json!([])));
    }
    desk.run("lawnpath plan --map lawn.txt --from 0,0 --to 1,1 --to -1,0").assert_fails(1, "goal 1 is off the map");
    desk.run("lawnpath plan --map lawn.txt --from 0,0 --to 3,4 --clearance 0.6").assert_fails(1, "clearance");

    let crowd = format!("lawnpath dispatch --map lawn.txt --to 0,0 --from {}", "0,0 ".repeat(2001));
    for over_a_limit in [&crowd, "lawnpath plan --map lawn.txt --from 0,0 --to 0,1 --clearance 2000"] {
        desk.run(over_a_limit).assert_fails(1, "over the limit");
        assert_eq!(desk.json(over_a_limit)["status"], "invalid_plan");
    }

    desk.run(&(thin("0,0") + " --clearance -1")).assert_fails(2, "clearance must be");
    desk.run(&(thin("0,0") + " --min-clearance 1 --clearance 0.5")).assert_fails(2, "at most clearance");
    desk.run(&(thin("0,0") + " --picture out.gif")).assert_fails(2, ".svg or .png");
    desk.run(&(thin("0,0") + " --picture nowhere/out.svg")).assert_fails(2, "nowhere/out.svg");
    desk.run("lawnpath plan --map lawn.txt --from 0.5,0 --to 3,4").assert_fails(2, "whole");
    desk.run("lawnpath plan --map absent.txt --from 0,0 --to 3,4").assert_fails(2, "absent.txt");
    desk.run("lawnpath generate --rows 65536 --cols 65536 --seed 1").assert_fails(2, "too large");
    desk.run("lawnpath dispatch --from 0,0 --to 0,1").assert_fails(2, "--map");
}

#[test]
fn dispatch_names_the_jobs_that_it_leaves() {
    let desk = Desk::new();
    let command = "lawnpath dispatch --map lawn.txt --from 0,0 0,0 --to 3,4 --to 1,1 0,2 3,0";
    desk.run(command).assert_fails(1, "job 1 at 1,1 is on a blocked cell");
    let answer = desk.json(command);
    let left = [&answer["status"], &answer["total"], &answer["unreachable_jobs"], &answer["waiting_jobs"]];
    assert_eq!(json!(left), json!(["unreachable", 5.0, [1], [0]]));
    desk.run(&format!("{command} | lawnpath shortcut --map lawn.txt --route -")).assert_fails(2, "several robots");
}

#[test]
fn counts_are_read_as_json_or_csv() {
    let desk = Desk::new();
    for counts in [
        "[[1.0,3,0],[1,0,0],[1,0,3]]",
        "1,3,0\n1,0,0\n1,0,3\n",
        "\u{feff}sep=;\r\n1;3;0\r\n\r\n1;0;0\r\n1;0;3",
        "1 3 0\n1 0 0\n1 0 3",
        r#"[["1","3","0"],[1,0,0],[1,0,3]]"#,
    ] {
        desk.write("counts", counts);
        assert_eq!(desk.json("lawnpath dispatch --counts counts")["total"], 4);
    }
    for (counts, cause) in [
        ("1,2", "3 robots for 2 zones"),
        ("1,1\n\n1,x", "line 3"),
        ("[[1],[-1]]", "-1 is not a count"),
        ("2,,1\n1,1,1", "line 1: a cell is blank"),
        ("3,0,\n1,2,", "line 1: the blank cells at the end"),
        (r#"[["x"]]"#, "\"x\" is not a number"),
        ("{}", "rows of numbers"),
    ] {
        desk.write("counts", counts);
        desk.run("lawnpath dispatch --counts counts").assert_fails(2, cause);
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let ran = Desk::new().run("lawnpath generate --rows 2000 --cols 2000 --seed 1 | head -c 1");
    assert_eq!((&*ran.stdout, &*ran.stderr), (".", ""));
}

#[test]
fn pictures_keep_a_file_name_as_text_and_ring_the_fault() {
    let desk = Desk::new();
    desk.write("<a>&\u{1}.txt", "...\n.#.");
    for picture in ["out.svg", "out.PNG"] {
        let command =
            format!("printf '1,0\\n1,1' | lawnpath shortcut --map '<a>&\u{1}.txt' --route - --picture {picture}");
        desk.run(&command).assert_fails(1, "blocked");
    }
    let svg = std::fs::read_to_string(desk.0.join("out.svg")).unwrap();
    assert!(svg.contains("&lt;a&gt;&amp; .txt") && svg.contains(" m\n</text>"));
    let png = image::open(desk.0.join("out.PNG")).unwrap().into_rgb8();
    for (what, colour) in [("ring", [0xe0, 0x10, 0x20]), ("bed", [92, 70, 52])] {
        assert!(png.pixels().any(|pixel| pixel.0 == colour), "{what}");
    }
    desk.run("printf '0,0\\n1e300,inf' | lawnpath shortcut --map lawn.txt --route - --picture out.png")
        .assert_fails(1, "finite");
}

#[test]
fn every_help_has_an_example() {
    for command in ["", "route", "check", "shortcut", "plan", "dispatch", "replay", "generate"] {
        assert!(Desk::new().run(&format!("lawnpath {command} --help")).stdout.contains("Example"));
    }
}

#[test]
fn a_picture_never_overwrites_an_input() {
    let desk = Desk::new();
    image::GrayImage::from_pixel(5, 4, image::Luma([255])).save(desk.0.join("garden.png")).unwrap();
    desk.write("garden.yaml", crate::metadata("garden.png", ""));
    desk.write("plan.svg", "0,0\n1,0");
    desk.run("ln -s garden.png link.png; ln garden.png twin.png");
    let before = ["garden.png", "plan.svg"].map(|name| std::fs::read(desk.0.join(name)).unwrap());
    for command in ["shortcut --route plan.svg", "plan --from 0,0 --to 1,0", "dispatch --from 0,0 --to 1,0"] {
        for picture in ["garden.png", "./link.png", "twin.png"] {
            desk.run(&format!("lawnpath {command} --map garden.yaml --picture {picture}")).assert_fails(2, "overwrite");
        }
    }
    for route in ["plan.svg", "- < plan.svg"] {
        desk.run(&format!("lawnpath shortcut --map garden.yaml --picture plan.svg --route {route}"))
            .assert_fails(2, "overwrite");
    }
    assert_eq!(before, ["garden.png", "plan.svg"].map(|name| std::fs::read(desk.0.join(name)).unwrap()));
}

/// A second name for the old file shows whether it was written in place.
#[test]
fn a_picture_replaces_the_old_one_in_one_step() {
    let desk = Desk::new();
    desk.run(
        "echo old > out.svg; ln out.svg before; lawnpath plan --map lawn.txt --from 0,0 --to 0,1 --picture out.svg",
    );
    assert_eq!(desk.run("cat before; head -c 4 out.svg").stdout, "old\n<svg");
}
