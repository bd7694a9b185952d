//! The manual's examples.

use crate::Desk;

/// In a `console` block, each line that starts with `$` must print the lines that follow it.
#[test]
fn every_console_example_prints_what_it_shows() {
    for page in [include_str!("../../README.md"), include_str!("../../docs/command-line.md")] {
        let desk = Desk::new();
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
