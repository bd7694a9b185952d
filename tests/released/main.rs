//! What release 0.1.0 printed and accepted. Its outputs and files here are frozen: add to them, but never edit them.
//!
//! A JSON key may be added, but none may go or change. `null` stands for a number that differs from run to run.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

fn holds(now: &Value, released: &Value) -> bool {
    match (now, released) {
        (Value::Object(now), Value::Object(released)) => {
            released.iter().all(|(key, value)| now.get(key).is_some_and(|now| holds(now, value)))
        }
        (Value::Array(now), Value::Array(released)) => {
            now.len() == released.len() && now.iter().zip(released).all(|(now, released)| holds(now, released))
        }
        (Value::Number(_), Value::Null) => true,
        _ => now == released,
    }
}

#[test]
fn every_command_prints_what_it_printed() {
    let programs = Path::new(env!("CARGO_BIN_EXE_lawnpath")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    for line in include_str!("commands.jsonl").lines() {
        let released: Value = serde_json::from_str(line).unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", released["command"].as_str().unwrap()]).env("PATH", &path);
        let output = shell.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/files")).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        let printed = if released["printed"].is_object() { serde_json::from_str(&text).unwrap() } else { json!(text) };
        let now = json!({"command": released["command"], "status": output.status.code(), "printed": printed});
        assert!(holds(&now, &released), "it was\n{released}\nand is now\n{now}");
    }
}

#[test]
fn an_added_key_passes_and_a_lost_or_changed_one_fails() {
    let released = json!({"kept": [0, 2], "time": null});
    assert!(holds(&json!({"kept": [0, 2], "time": 0.5, "more": 1}), &released));
    for now in [json!({"kept": [0, 2]}), json!({"kept": [0, 1], "time": 0.5}), json!({"kept": [0, 2, 3], "time": 0.5})]
    {
        assert!(!holds(&now, &released), "{now}");
    }
}

#[test]
fn options_keep_their_serde_names_and_defaults() {
    let released = json!({
        "clearance": 0.0, "min_clearance": 0.0, "blocked_threshold": 99, "allow_unknown": false, "cost_tolerance": 10,
        "max_deviation": 0.0, "strategy": "farthest", "dense_spacing": 0.0, "time_budget": 0.0,
    });
    assert!(holds(&json!(lawnpath::Options::default()), &released));
    assert_eq!(serde_json::from_value::<lawnpath::Options>(released).unwrap(), lawnpath::Options::default());
}
