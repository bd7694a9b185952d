//! Parameter files.

use std::fmt::Write;

use lawnpath::{Parameters, read_parameters};

use crate::{Desk, EXAMPLE};

const FLAT: &str = "footprint: [[0.45, 0.2], [0.45, -0.2], [-0.1, 0]]\nturning_radius: 0.3\nallow_reverse: true\n\
                    margin: 0.25\ndock: 1,2,0.5\n";

fn read(text: impl AsRef<[u8]>) -> Result<Parameters, String> {
    read_parameters(Desk::new().write("mower.yaml", text)).map_err(|error| error.to_string())
}

fn section(node: &str, lines: &str) -> String {
    lines.lines().fold(format!("{node}:\n  ros__parameters:\n"), |mut text, line| {
        writeln!(text, "    {line}").unwrap();
        text
    })
}

#[test]
fn every_spelling_gives_the_flat_files_result() {
    let flat = read(FLAT).unwrap();
    assert_eq!((flat.options.turning_radius, flat.options.allow_reverse, flat.garden.margin), (0.3, true, Some(0.25)));
    assert_eq!(flat.dock.clone().map(|dock| (dock.position, dock.heading)), Some(((1.0, 2.0), Some(0.5))));
    let own =
        "robot_frame: base_link\ncostmap_service: ''\nuse_sim_time: true\nqos_overrides./plan.subscription.depth: 1";
    for same in [
        format!("\u{feff}# Mine\n---\n{FLAT}").replace('\n', "\r\n"),
        FLAT.replace("[[", "\"[[").replace("]]", "]]\"").replace("true", "True").replace("1,2,0.5", "[1, 2, 0.5]"),
        format!("{FLAT}clearance: auto\nmax_speed:\n"),
        section("/**", FLAT),
        section("renamed", &format!("{FLAT}{own}")),
        section("/**/shortcut", FLAT) + &section("/**/lawn_sim", "surprise: true"),
        section("/**", "turning_radius: 1.0") + &section("/mower/shortcut", FLAT),
    ] {
        assert_eq!(read(&same), Ok(flat.clone()), "{same}");
    }
}

#[test]
fn a_mistake_is_named() {
    for (text, cause) in [
        ("turning_raduis: 0.3", "Did you mean turning_radius?"),
        (&section("/**", "max-speed: 1"), "Did you mean max_speed?"),
        ("margin: 0.1\nmargin: 0.2", "given twice"),
        ("turning_radius: 0,3", "turning_radius"),
        ("turning_radius: -1", "turning_radius"),
        ("margin: 25 cm", "margin must be a number"),
        ("dock: 1,2", "x,y,yaw"),
        ("datum: [100, 0]", "latitude"),
        ("", "no parameters"),
        ("- 0.3", "a parameter a line"),
        ("margin: 0.1\n  max_speed: 1", "line 2"),
        (&(section("/**", "margin: 0.1") + "max_speed: 1"), "indentation"),
        (&(section("/a/shortcut", "") + &section("/b/shortcut", "")), "keep one"),
        (&(section("amcl", "") + &section("planner", "")), "none is called shortcut"),
        (&"#".repeat(2 << 20), "limit"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.contains("mower.yaml") && error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn flags_win_over_the_file() {
    let desk = Desk::with_example();
    desk.write("wide.yaml", "margin: 0.5\nmax_speed: 0.1\nturning_radius: 0.3\n");
    let command = "printf -- '-0.3,1\\n-0.3,4\\n' | lawnpath shortcut --map garden.json --params wide.yaml --route -";
    let duration = |flags: &str| desk.json(&format!("{command} {flags}"))["duration"].as_f64();
    assert!((duration("").unwrap() - 30.2).abs() < 1e-6 && (duration("--max-speed 1").unwrap() - 5.0).abs() < 1e-6);
    assert_eq!(duration("--max-speed auto"), None);
    desk.run(&format!("{command} --margin 0.1")).assert_fails(1, "blocked");
    desk.run(&format!("{command} --min-turning-radius 0.5")).assert_fails(2, "at most turning_radius");
    desk.run(&command.replace("wide", "absent")).assert_fails(2, "absent.yaml");
}

#[test]
fn stored_parameter_files_open() {
    for (file, clearance) in [("1/lawnpath", 0.45), ("1/nav2", 0.1), ("2/lawnpath", 0.45), ("2/nav2", 0.1)] {
        let path = format!("{}/tests/cli/stored/{file}.yaml", env!("CARGO_MANIFEST_DIR"));
        assert_eq!(read_parameters(path).unwrap().options.clearance, Some(clearance), "{file}");
    }
}

#[test]
fn mangled_files_load_or_are_refused() {
    let (file, mut random) =
        (std::fs::read(format!("{EXAMPLE}/mower.yaml")).unwrap(), crate::support::random::Random::new(1));
    let refusals: Vec<_> = (0..200).filter_map(|_| read(random.mangled(&file)).err()).collect();
    assert!(!refusals.is_empty() && refusals.iter().all(|refusal| refusal.contains("mower.yaml")));
}
