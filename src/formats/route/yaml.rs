//! Routes in YAML, such as what `ros2 topic echo` prints. They are rewritten as JSON, and read as that.

use serde::de::{Deserialize, Deserializer, Error, IgnoredAny};

use super::{Form, Hints, RouteFile, json};
use crate::formats::yaml;

/// Whether a line near the top begins a list of poses. A table's title may look like a key, but not like that.
pub fn is_yaml(text: &str) -> bool {
    text.lines().take(1000).map(str::trim).filter(|line| !line.starts_with('#')).any(|line| {
        let flow = line.split_once(": [").map(|parts| parts.1.trim_start().chars().next());
        let is_item = line.strip_prefix("- ").is_some_and(|item| item.contains([':', '[', '-']));
        is_item || line == "-" || line.starts_with("[[") || matches!(flow, Some(None | Some('[' | '{' | ']')))
    })
}

pub fn parse(text: &str, hints: Hints) -> Result<RouteFile, String> {
    if let Some(line) = text.lines().position(|line| matches!(line.trim(), "- '...'" | "- ...")) {
        return Err(format!("line {}: ros2 topic echo truncated the plan; run it with --full-length", line + 1));
    }
    let is_message = text.lines().any(|line| line.starts_with("poses:"));
    // Echo may print notices before the message. Their lines are kept, blank, so that line numbers hold.
    let is_notice = |line: &&str| is_message && !line.starts_with("header:") && !line.starts_with("poses:");
    let notices = text.lines().take_while(is_notice).count();
    let message = "\n".repeat(notices) + text.splitn(notices + 1, '\n').last().unwrap_or_default();

    // An error that has passed through the rewriting has lost its line, so a plain pass finds that again.
    let with_line = |fault| yaml::parse::<IgnoredAny>(&message, json::SHAPE).err().unwrap_or(fault);
    let documents = yaml::parse::<Json>(&message, json::SHAPE).map_err(with_line)?;
    if documents.count > 1 {
        return Err(format!("this holds {} plans; run ros2 topic echo with --once", documents.count));
    }
    let route = json::parse(&documents.first.unwrap_or_default().0, hints)?;
    Ok(if is_message { RouteFile { form: Form::Metric, ..route } } else { route })
}

#[derive(Default)]
struct Json(String);

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        serde_json::to_string(&serde_transcode::Transcoder::new(source)).map(Self).map_err(Error::custom)
    }
}
