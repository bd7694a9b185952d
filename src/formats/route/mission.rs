//! `ArduPilot`'s `.waypoints` files. Each row is a `MAVLink` mission item: its number, whether it is current, its frame,
//! its command, four parameters, a latitude, a longitude, an altitude, and whether to go on.

use std::io::{self, Write};

use super::{Axes, MOST_POSES, RouteFile, value};
use crate::formats::table::{self, Row};

pub const OPENING: &str = "QGC WPL";
/// Items are numbered in 16 bits, and the first is home.
pub const MOST_ITEMS: usize = u16::MAX as usize - 1;

const WAYPOINT: u16 = 16;
const LOITER_FOR_A_TIME: u16 = 19;
const RETURN_HOME: u16 = 20;
const SPLINE_WAYPOINT: u16 = 82;
const JUMP: u16 = 177;
const CHANGE_SPEED: u16 = 178;
const SET_REVERSE: u16 = 194;
const JUMP_TO_TAG: u16 = 601;
/// The frames whose positions are in degrees.
const GLOBAL_FRAMES: [u16; 6] = [0, 3, 5, 6, 10, 11];

pub enum Item {
    /// A longitude and a latitude.
    Waypoint((f64, f64)),
    /// Whether the legs that follow are driven backwards.
    Reverse(bool),
}

pub fn parse(text: &str) -> Result<RouteFile, String> {
    let mut mission = Mission::default();
    for row in table::rows(text)?.filter(|row| !row.is_comment).skip(1).take(MOST_POSES) {
        mission.add(&row).map_err(|cause| format!("line {}: {cause}", row.line))?;
    }
    Ok(mission.finish())
}

#[derive(Default)]
struct Mission {
    home: Option<(f64, f64)>,
    /// Each place, with the speed at which it is left, and whether that is backwards.
    stops: Vec<((f64, f64), Option<f64>, bool)>,
    speed: Option<f64>,
    is_backwards: bool,
    skipped: Vec<u16>,
}

impl Mission {
    fn add(&mut self, row: &Row) -> Result<(), String> {
        let [number, _, frame, command, first, second, _, _, latitude, longitude, _, _] = &row.fields[..] else {
            return Err(format!("a mission's row has 12 fields, but this has {}", row.fields.len()));
        };
        let place = (value("the longitude", longitude)?, value("the latitude", latitude)?);
        // Zeros stand for wherever the mower is.
        let place = Some(place).filter(|&place| place != (0.0, 0.0));
        let mut next = None;
        match value("the command", command)? as u16 {
            _ if value("the item's number", number)? == 0.0 => self.home = place,
            WAYPOINT..=LOITER_FOR_A_TIME | SPLINE_WAYPOINT => {
                if !GLOBAL_FRAMES.contains(&(value("the frame", frame)? as u16)) {
                    return Err(format!("frame {frame} is not one of latitudes and longitudes"));
                }
                next = place;
            }
            RETURN_HOME => next = Some(self.home.ok_or("this returns home, but item 0 does not say where that is")?),
            JUMP | JUMP_TO_TAG => {
                return Err("a jump is not followed; write out the waypoints that it leads to".to_owned());
            }
            CHANGE_SPEED => self.speed = Some(value("the speed", second)?).filter(|&speed| speed > 0.0).or(self.speed),
            SET_REVERSE => self.is_backwards = value("the direction", first)? != 0.0,
            other => self.skipped.push(other),
        }
        // An item that goes nowhere changes how the last place is left.
        let last = self.stops.pop_if(|last| next.is_none_or(|next| next == last.0));
        self.stops.extend(next.or(last.map(|last| last.0)).map(|place| (place, self.speed, self.is_backwards)));
        Ok(())
    }

    fn finish(mut self) -> RouteFile {
        let mut route = RouteFile { axes: Axes::LonLat, ..RouteFile::default() };
        route.pairs = self.stops.iter().map(|stop| stop.0).collect();
        if self.speed.is_some() {
            route.speeds = self.stops.iter().map(|stop| stop.1.unwrap_or(f64::NAN)).collect();
        }
        if self.stops.iter().any(|stop| stop.2) {
            route.backwards = self.stops.iter().map(|stop| stop.2).collect();
        }
        self.skipped.sort_unstable();
        self.skipped.dedup();
        if !self.skipped.is_empty() {
            let commands = &self.skipped[..self.skipped.len().min(10)];
            route
                .warnings
                .push(format!("the mission's commands {commands:?} are left out, since they are no waypoints"));
        }
        route
    }
}

/// The autopilot replaces item 0 by its own home, so the first waypoint is written there too.
pub fn write(out: &mut dyn Write, items: &[Item]) -> io::Result<()> {
    writeln!(out, "{OPENING} 110")?;
    let home = items.iter().find(|item| matches!(item, Item::Waypoint(_)));
    home.into_iter().chain(items).enumerate().try_for_each(|(number, item)| {
        let (command, first, (longitude, latitude)) = match *item {
            Item::Waypoint(place) => (WAYPOINT, 0, place),
            Item::Reverse(is_backwards) => (SET_REVERSE, u8::from(is_backwards), (0.0, 0.0)),
        };
        // Home's altitude is above the sea, and the others' are above home.
        let (current, frame) = if number == 0 { (1, 0) } else { (0, 3) };
        writeln!(out, "{number}\t{current}\t{frame}\t{command}\t{first}\t0\t0\t0\t{latitude:.9}\t{longitude:.9}\t0\t1")
    })
}
