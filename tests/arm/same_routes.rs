//! What `scripts/test-arm` runs on each processor. `cases` prints cases, and `routes` reads and answers them.
//!
//! The cases are made once and handed over, because their generators use the platform's trigonometry.

#[path = "../support/mod.rs"]
mod support;

mod answers;
mod cases;

use std::io::{BufWriter, Write, stdin, stdout};

fn main() {
    let mut output = BufWriter::new(stdout().lock());
    match std::env::args().nth(1).as_deref() {
        Some("cases") => {
            cases::all().for_each(|case| writeln!(output, "{}", serde_json::to_string(&case).unwrap()).unwrap());
        }
        Some("routes") => {
            answers::print(stdin().lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()), &mut output);
        }
        _ => panic!("give `cases` or `routes`"),
    }
    output.flush().unwrap();
}
