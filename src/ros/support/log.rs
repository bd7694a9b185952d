//! Logging to the console and to `/rosout`, with repeats held back.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use r2r::rcl_interfaces::msg::Log as Entry;
use r2r::{LogSeverity, Node, Publisher, QosProfile};

use super::arguments::{is_logged, is_rosout_enabled};
use super::clock::system_time;

/// A line that differs from an earlier one only in its numbers waits this long.
const QUIET_PERIOD: Duration = Duration::from_secs(5);
const MOST_KINDS: usize = 256;

#[derive(Clone)]
pub struct Log(Arc<Mutex<Inner>>);

struct Inner {
    logger: String,
    rosout: Option<Publisher<Entry>>,
    /// For each kind of line: when it was last written, and how many like it have been held back since.
    recent: HashMap<String, (Instant, usize)>,
}

impl Log {
    pub(super) fn new(ros: &mut Node) -> Result<Self> {
        let qos = QosProfile::default().keep_last(1000).transient_local().lifespan(Duration::from_secs(10));
        // Up to Humble, rcl publishes each node's log itself.
        let rosout = (r2r::ROS_DISTRO != "humble" && is_rosout_enabled())
            .then(|| ros.create_publisher("/rosout", qos))
            .transpose()?;
        Ok(Self(Arc::new(Mutex::new(Inner { logger: ros.logger().to_owned(), rosout, recent: HashMap::new() }))))
    }

    pub fn info(&self, line: impl Display) {
        self.inner().write(false, line.to_string());
    }

    pub fn warn(&self, line: impl Display) {
        self.inner().write(true, line.to_string());
    }

    /// For lines that other nodes can cause at any rate.
    pub fn throttled(&self, is_warning: bool, line: impl Display) {
        let (line, now, mut inner) = (line.to_string(), Instant::now(), self.inner());
        let kind: String = line.chars().filter(|symbol| symbol.is_alphabetic()).collect();
        let held_back = match inner.recent.get_mut(&kind) {
            Some((written, held_back)) if now - *written < QUIET_PERIOD => return *held_back += 1,
            Some(&mut (_, held_back)) => held_back,
            None => 0,
        };
        if inner.recent.len() == MOST_KINDS {
            inner.recent.clear();
        }
        inner.recent.insert(kind, (now, 0));
        inner.write(is_warning, if held_back == 0 { line } else { format!("{line} (and {held_back} like it)") });
    }

    fn inner(&self) -> std::sync::MutexGuard<'_, Inner> {
        super::lock(&self.0)
    }
}

impl Inner {
    fn write(&self, is_warning: bool, line: String) {
        // r2r panics on a NUL.
        let msg = if line.contains('\0') { line.replace('\0', " ") } else { line };
        let (severity, level) =
            if is_warning { (LogSeverity::Warn, Entry::WARN as u8) } else { (LogSeverity::Info, Entry::INFO as u8) };
        r2r::log(&msg, &self.logger, file!(), line!(), severity);
        if let Some(rosout) = self.rosout.as_ref().filter(|_| is_logged(&self.logger, level)) {
            let stamp = r2r::Clock::to_builtin_time(&system_time());
            // The console has the line, and a failure to log has nowhere to be logged.
            let _ = rosout.publish(&Entry { stamp, level, name: self.logger.clone(), msg, ..Entry::default() });
        }
    }
}
