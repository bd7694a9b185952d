//! The commands and their flags.

#![expect(clippy::doc_markdown, reason = "these comments are the help, which is plain text")]

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use super::flags::{ObstacleFlags, OptionFlags};
use super::garden_flags::{GardenFlags, datum};
use super::places::Place;
use super::route_flags::RouteFlags;
use crate::formats::Projection;
use crate::planning::{Connectivity, Search};

const MAP: &str = "A map server's YAML file, a polygon garden in JSON or GeoJSON, a text grid or a Moving AI .map";
const ROUTE: &str = "CSV, JSON, YAML, GeoJSON, ArduPilot's .waypoints, lawnpath's own output or a Path from ros2 topic \
                     echo; - for standard input";
const DEGREES: &str = "Print lat,lon for x,y. It needs a datum";
const PAIRS: &str = "\
Pairs are row,col on text grids and Moving AI maps, and x,y in metres on other maps.
In a polygon garden, a place may also be dock, an area's name, or lawn0, lawn1 and so on.
Exit status: 0 done, 1 refused, unreachable or not clear, 2 bad usage or an unreadable file.";

/// Makes routes that a mower can drive: lines and arcs from the dock, over the lawn and home, proved clear for its body.
#[derive(Parser)]
#[command(name = "lawnpath", version, after_help = format!("\
Examples:
  lawnpath route --map map.json --params mower.yaml --from dock --to lawn0 --picture route.png
  lawnpath route --map map.json --params mower.yaml --from dock --mow stripes.csv --to dock --timed
  lawnpath check --map map.json --params mower.yaml --route recorded.csv

{PAIRS}"))]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Plan a way, or a whole mowing job, and make its route
    #[command(after_help = format!("\
Examples:
  lawnpath route --map map.json --params mower.yaml --from dock --to lawn0 --picture route.png
  lawnpath route --map map.json --params mower.yaml --from dock --mow stripes.csv --to dock --timed
  lawnpath route --map garden.yaml --robot-radius 0.3 --turning-radius 0.4 --from -1.5,2 --to 8,-3

{PAIRS}"))]
    Route(Route),
    /// Make a route of any planner's plan, as the node would: thin its transits, and join its stripes by turns
    #[command(after_help = format!("\
Examples:
  lawnpath shortcut --map garden.yaml --route plan.csv --picture route.png
  lawnpath shortcut --map map.json --params mower.yaml --route stripes.csv --allow-reverse --timed
  ros2 topic echo --once --full-length /plan | lawnpath shortcut --map garden.yaml --route -

{PAIRS}"))]
    Shortcut(Shortcut),
    /// Say whether a route from anywhere is clear for a robot, and where it is not
    #[command(after_help = format!("\
Examples:
  lawnpath check --map map.json --params mower.yaml --route recorded.csv --picture faults.png
  lawnpath check --map garden.yaml --robot-radius 0.3 --route route.json --format json

{PAIRS}"))]
    Check(Check),
    /// Find a plan over the cells, to the nearest goal that can be reached
    #[command(after_help = format!("\
Examples:
  lawnpath plan --map lawn.txt --from 10,10 --to 0,0 --to 19,29
  lawnpath plan --map garden.yaml --from -1.5,2 --to 8,-3 --clearance 0.3 --format json
  lawnpath plan --map map.json --params mower.yaml --from dock --to lawn1

{PAIRS}"))]
    Plan(Plan),
    /// Send robots to jobs, one each, for the least total distance
    #[command(after_help = format!("\
Examples:
  lawnpath dispatch --map lawn.txt --from 0,0 0,0 --to 19,29 5,12
  echo '[[1,1,0],[1,1,1],[1,2,1]]' | lawnpath dispatch --counts -

{PAIRS}"))]
    Dispatch(Dispatch),
    /// Show what the node would have made of each plan in a ROS 2 bag
    #[command(after_help = "\
Examples:
  lawnpath replay rosbag2_garden --clearance 0.3
  lawnpath replay run.mcap --map-topic /global_costmap/costmap --turning-radius 0.5 --format json

Exit status: 0 when the bag was read, even if plans were refused; 2 for bad usage or an unreadable bag.")]
    Replay(Replay),
    /// Print a text grid of random rectangular beds
    #[command(after_help = "Example:\n  lawnpath generate --rows 20 --cols 30 --seed 1 > lawn.txt")]
    Generate(Generate),
}

#[derive(Args)]
pub struct Route {
    #[arg(long, value_name = "FILE", help = MAP)]
    pub map: PathBuf,
    #[command(flatten)]
    pub trip: Trip,
    /// A coverage plan to mow on the way, in any form that shortcut's --route takes
    #[arg(long, value_name = "PLAN")]
    pub mow: Option<PathBuf>,
    #[command(flatten)]
    pub making: Making,
}

#[derive(Args)]
pub struct Shortcut {
    #[arg(long, value_name = "FILE", help = MAP)]
    pub map: PathBuf,
    #[arg(long, value_name = "FILE", help = ROUTE)]
    pub route: PathBuf,
    #[command(flatten)]
    pub making: Making,
}

#[derive(Args)]
pub struct Making {
    #[command(flatten)]
    pub reading: RouteFlags,
    /// Places that the route must pass, in order
    #[arg(long, value_name = "A,B", value_parser = Place::parse)]
    pub via: Vec<Place>,
    #[command(flatten)]
    pub poses: Poses,
    /// Print the dense poses as t,x,y,yaw,speed,curvature,blade. It needs --max-speed, or a plan with speeds
    #[arg(long)]
    pub timed: bool,
    #[arg(long, help = DEGREES)]
    pub degrees: bool,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub options: OptionFlags,
    #[command(flatten)]
    pub garden: GardenFlags,
}

#[derive(Args)]
pub struct Check {
    #[arg(long, value_name = "FILE", help = MAP)]
    pub map: PathBuf,
    #[arg(long, value_name = "FILE", help = ROUTE)]
    pub route: PathBuf,
    #[command(flatten)]
    pub reading: RouteFlags,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub options: OptionFlags,
    #[command(flatten)]
    pub garden: GardenFlags,
}

#[derive(Args)]
pub struct Replay {
    /// A rosbag2 folder, or an .mcap or .db3 file
    pub bag: PathBuf,
    /// The map's topic. Its patches are on the same name with _updates
    #[arg(long, value_name = "TOPIC", default_value = "/map")]
    pub map_topic: String,
    /// The plans' topic
    #[arg(long, value_name = "TOPIC", default_value = "/plan")]
    pub plan_topic: String,
    /// The via points' topic, if the bag has one
    #[arg(long, value_name = "TOPIC", default_value = "/via_points")]
    pub via_topic: String,
    /// The place of x 0, y 0, for --format geojson in degrees and not metres
    #[arg(long, value_name = "LAT,LON", value_parser = datum, allow_hyphen_values = true)]
    pub datum: Option<(f64, f64)>,
    /// How metres become degrees: utm for OpenMower
    #[arg(long, value_name = "enu|utm", default_value = "enu")]
    pub projection: Projection,
    #[command(flatten)]
    pub poses: Poses,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub options: OptionFlags,
}

#[derive(Args)]
pub struct Poses {
    /// Print the route resampled at --dense-spacing, as x,y
    #[arg(long)]
    pub dense: bool,
    /// Print the body's yaw too, in radians
    #[arg(long)]
    pub yaw: bool,
}

#[derive(Args)]
pub struct Trip {
    /// The start
    #[arg(long, value_name = "A,B", value_parser = Place::parse)]
    pub from: Place,
    /// A goal; give several for the nearest
    #[arg(long, value_name = "A,B", value_parser = Place::parse, required = true)]
    pub to: Vec<Place>,
    /// 8 allows diagonal steps that cut no corner; 4 only side steps
    #[arg(long, value_name = "8|4", value_parser = connectivity, default_value = "8")]
    pub connectivity: Connectivity,
    /// The shortest route, the one with the fewest steps, or any
    #[arg(long, value_name = "astar|bfs|dfs", value_parser = search, default_value = "astar")]
    pub search: Search,
    /// Let the start and the goal lie nearer to an edge than the clearance, as a dock does. route always does
    #[arg(long)]
    pub tight_ends: bool,
}

#[derive(Args)]
pub struct Plan {
    #[arg(long, value_name = "FILE", help = MAP)]
    pub map: PathBuf,
    #[command(flatten)]
    pub trip: Trip,
    #[arg(long, help = DEGREES)]
    pub degrees: bool,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub obstacles: ObstacleFlags,
    #[command(flatten)]
    pub garden: GardenFlags,
}

#[derive(Args)]
pub struct Dispatch {
    #[arg(long, value_name = "FILE", help = MAP, required_unless_present = "counts", requires_all = ["from", "to"])]
    pub map: Option<PathBuf>,
    /// The robots
    #[arg(long, value_name = "A,B", value_parser = Place::parse)]
    pub from: Vec<Place>,
    /// The jobs
    #[arg(long, value_name = "A,B", value_parser = Place::parse)]
    pub to: Vec<Place>,
    /// 8 allows diagonal steps that cut no corner; 4 only side steps
    #[arg(long, value_name = "8|4", value_parser = connectivity, default_value = "8")]
    pub connectivity: Connectivity,
    /// Instead, spread robots one to a zone, given a JSON or CSV grid of robots per zone; - for standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["map", "from", "to", "picture"])]
    pub counts: Option<PathBuf>,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub options: OptionFlags,
    #[command(flatten)]
    pub garden: GardenFlags,
}

#[derive(Args)]
pub struct Generate {
    /// The height in cells
    #[arg(long, value_name = "N")]
    pub rows: usize,
    /// The width in cells
    #[arg(long, value_name = "N")]
    pub cols: usize,
    /// The same seed always gives the same grid
    #[arg(long, value_name = "N")]
    pub seed: u64,
    /// The number of beds
    #[arg(long, value_name = "N", default_value_t = 8)]
    pub beds: usize,
}

#[derive(Args)]
pub struct Output {
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// Also draw it
    #[arg(long, value_name = "OUT.svg|OUT.png", value_parser = picture)]
    pub picture: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
    Geojson,
    Waypoints,
}

impl Arguments {
    /// Joins each pair to its flag first. Otherwise `-1.5,2` would pass for a flag, and a list of pairs that
    /// allowed it would swallow the flags that follow.
    pub fn from_words(given: impl IntoIterator<Item = OsString>) -> Self {
        let mut words = Vec::new();
        let mut open_flag = None;
        for word in given {
            let text = word.to_string_lossy();
            let is_flag = text.starts_with('-') && !text[1..].starts_with(|c: char| c.is_ascii_digit() || c == '.');
            if let Some(flag) = open_flag.filter(|_| !is_flag) {
                words.pop_if(|last| last == flag);
                words.push(OsString::from(format!("{flag}={text}")));
            } else {
                open_flag = ["--from", "--to", "--via"].into_iter().find(|flag| *flag == text);
                words.push(word);
            }
        }
        Self::parse_from(words)
    }
}

fn connectivity(text: &str) -> Result<Connectivity, &'static str> {
    match text {
        "8" => Ok(Connectivity::Eight),
        "4" => Ok(Connectivity::Four),
        _ => Err("expected 8 or 4"),
    }
}

fn search(text: &str) -> Result<Search, &'static str> {
    match text {
        "astar" => Ok(Search::AStar),
        "bfs" => Ok(Search::BreadthFirst),
        "dfs" => Ok(Search::DepthFirst),
        _ => Err("expected astar, bfs or dfs"),
    }
}

fn picture(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_known = ["svg", "png"].iter().any(|known| path.extension().is_some_and(|e| e.eq_ignore_ascii_case(known)));
    is_known.then_some(path).ok_or("the name must end in .svg or .png")
}
