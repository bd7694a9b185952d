//! The manual's examples.

use crate::Desk;

const GARDENS: &str = include_str!("../../docs/gardens.md");
const COMMANDS: &str = include_str!("../../docs/command-line.md");

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

fn desk() -> Desk {
    let desk = Desk::with_example();
    desk.write("map.json", blocks(GARDENS, "json")[0]);
    desk
}

#[test]
fn every_script_takes_a_garden_to_a_picture_without_a_warning() {
    for page in [include_str!("../../docs/start.md"), include_str!("../../docs/mowing.md"), GARDENS, COMMANDS] {
        let desk = desk();
        // The Python tests write bags, and replay them.
        for script in blocks(page, "sh").into_iter().filter(|script| !script.contains("replay")) {
            let ran = desk.run(&format!("set -e; {script}"));
            assert!(ran.status == 0 && ran.stderr.is_empty(), "{script}: {ran:?}");
        }
        assert!(image::open(desk.0.join("route.png")).is_ok());
    }
}

#[test]
fn the_flat_parameter_file_describes_a_mower() {
    let desk = desk();
    desk.write("flat.yaml", blocks(include_str!("../../docs/files.md"), "yaml")[0]);
    assert!(desk.json("lawnpath route --map map.json --params flat.yaml --from dock --to back")["duration"].is_f64());
}

/// In a `console` block, each line that starts with `$` must print the lines that follow it.
#[test]
fn every_console_example_prints_what_it_shows() {
    for page in [include_str!("../../README.md"), COMMANDS, GARDENS] {
        let desk = desk();
        let examples: Vec<_> = blocks(page, "console").into_iter().flat_map(|block| block[2..].split("\n$ ")).collect();
        assert!(!examples.is_empty());
        for example in examples {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let printed = desk.run(&format!("({command}) 2>&1")).stdout;
            assert_eq!(printed.trim_end(), shown.trim_end(), "{command}");
        }
    }
}
