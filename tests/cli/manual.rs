//! The manual's examples.

use crate::Desk;

const GARDENS: &str = include_str!("../../docs/gardens.md");

fn first_block<'a>(page: &'a str, language: &str) -> &'a str {
    page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap()
}

#[test]
fn two_commands_take_a_garden_to_a_picture() {
    let desk = Desk::new();
    desk.write("map.json", first_block(GARDENS, "json"));
    let ran = desk.run(&format!("set -e; {}", first_block(GARDENS, "sh")));
    assert!(ran.status == 0 && ran.stdout.contains("sharp turn") && ran.stderr.is_empty(), "{ran:?}");
    assert!(image::open(desk.0.join("route.png")).is_ok());
}

/// In a `console` block, each line that starts with `$` must print the lines that follow it.
#[test]
fn every_console_example_prints_what_it_shows() {
    for page in [include_str!("../../README.md"), include_str!("../../docs/command-line.md"), GARDENS] {
        let desk = Desk::new();
        desk.write("map.json", first_block(GARDENS, "json"));
        let blocks = page.split("```console").skip(1).map(|block| block.split("```").next().unwrap());
        let examples: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
        assert!(!examples.is_empty());
        for example in examples {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let printed = desk.run(&format!("({command}) 2>&1")).stdout;
            assert_eq!(printed.trim_end(), shown.trim_end(), "{command}");
        }
    }
}
