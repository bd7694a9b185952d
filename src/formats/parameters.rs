//! A parameter file: flat, or as the node reads it.

use std::path::Path;

use super::text::{no_parameter, numbers, quoted, switch};
use super::yaml_tree::Tree;
use super::{FileError, GardenOptions, parse_file, yaml};
use crate::request::{Dock, Options};
use crate::setting::{AUTO, ParameterKind, Table};

const MOST_BYTES: usize = 1 << 20;
const SHAPE: &str = "a parameter a line, such as turning_radius: 0.3";
const NODE: &str = "shortcut";
const SECTION: &str = "ros__parameters";
/// These mean something only to the node.
const NODE_KEYS: [&str; 5] =
    ["robot_frame", "costmap_service", "use_sim_time", "qos_overrides", "start_type_description_service"];
const OTHER_KEYS: [&str; 6] = ["resolution", "margin", "datum", "projection", "metres", "dock"];

type Entries = [(String, Tree)];

/// What a parameter file says. What it does not name has its default.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Parameters {
    /// The robot and its rules.
    pub options: Options,
    /// How a polygon garden becomes cells.
    pub garden: GardenOptions,
    /// A dock, in place of the garden's own.
    pub dock: Option<Dock>,
}

/// Reads a YAML file of parameters. It is flat, or a parameter file of the node, whose own keys are passed over.
///
/// # Errors
/// If the file cannot be read, a key is unknown or given twice, or a value is out of range.
pub fn read_parameters(path: impl AsRef<Path>) -> Result<Parameters, FileError> {
    parse_file(path.as_ref(), parse)
}

fn parse(text: &str) -> Result<Parameters, String> {
    if text.len() > MOST_BYTES {
        return Err("the file is over the limit of 1 MiB for parameters".to_owned());
    }
    let documents = yaml::parse::<Tree>(text, SHAPE)?;
    if documents.count > 1 {
        return Err(format!("this holds {} documents, parted by ---; keep one", documents.count));
    }
    // A save that failed must not pass for a robot with no body.
    let Tree::Map(top) = documents.first.ok_or("the file holds no parameters")? else {
        return Err(format!("expected YAML with {SHAPE}"));
    };
    let mut parameters = Parameters::default();
    for entries in sections(&top)? {
        for (number, (name, value)) in entries.iter().enumerate() {
            if entries[..number].iter().any(|earlier| earlier.0 == *name) {
                return Err(format!("{} is given twice", quoted(name)));
            }
            if !NODE_KEYS.contains(&name.split('.').next().unwrap_or(name)) {
                parameters.set(name, &value.to_string())?;
            }
        }
    }
    parameters.options.check_ranges()?;
    parameters.garden.validate().map(|()| parameters)
}

/// The lists of parameters that apply. A later one wins.
fn sections(top: &Entries) -> Result<Vec<&Entries>, String> {
    let mut all = Vec::new();
    match (find_sections(top, "", &mut all), &all[..]) {
        (_, []) => return Ok(vec![top]),
        (Some(stray), _) => return Err(format!("{} is outside {SECTION}. Check its indentation", quoted(stray))),
        _ => {}
    }
    let last_word = |node: &str| node.rsplit('/').next().unwrap_or_default().to_owned();
    let is_wildcard = |node: &str| matches!(&*last_word(node), "" | "*" | "**");
    let mut nodes: Vec<_> = all.iter().map(|section| section.0.clone()).filter(|node| !is_wildcard(node)).collect();
    // A node may have been renamed, but then it must be the only one.
    if nodes.len() > 1 || nodes.len() < all.len() {
        nodes.retain(|node| last_word(node) == NODE);
    }
    if let [one, other, ..] = nodes.iter().filter(|node| !node.contains('*')).collect::<Vec<_>>()[..] {
        return Err(format!("this has parameters for both {} and {}; keep one", quoted(one), quoted(other)));
    }
    all.retain(|section| is_wildcard(&section.0) || nodes.contains(&section.0));
    if all.is_empty() {
        return Err(format!("this has parameters for several nodes, and none is called {NODE}"));
    }
    Ok(all.into_iter().map(|section| section.1).collect())
}

/// Adds each section with the full name of its node. It gives a key that is in no section, if there is one.
fn find_sections<'a>(entries: &'a Entries, node: &str, found: &mut Vec<(String, &'a Entries)>) -> Option<&'a str> {
    let strays = entries.iter().filter_map(|(key, value)| match value {
        Tree::Map(inner) if key == SECTION => {
            found.push((node.to_owned(), inner));
            None
        }
        Tree::Nothing if key == SECTION => {
            found.push((node.to_owned(), &[]));
            None
        }
        Tree::Map(inner) => find_sections(inner, &format!("{node}/{}", key.trim_matches('/')), found),
        _ => Some(key.as_str()),
    });
    strays.reduce(|first, _| first)
}

impl Parameters {
    /// Sets an option, a garden's setting or `dock` from text. `auto` gives it its default.
    ///
    /// # Errors
    /// The cause, if there is no such parameter or the text is not of its type.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), String> {
        let (garden, usual) = (&mut self.garden, GardenOptions::default());
        let wrong = |wanted: &str| format!("{name} must be {wanted}, not {}", quoted(text));
        let given = (text != AUTO).then_some(text);
        let number = || given.map(str::parse).transpose().map_err(|_| wrong("a number of metres"));
        match name {
            "resolution" => garden.resolution = number()?.unwrap_or(usual.resolution),
            "margin" => garden.margin = number()?,
            "projection" => garden.projection = given.map(str::parse).transpose().map_err(|_| wrong("enu or utm"))?,
            "metres" => garden.metres = given.map_or(Some(false), switch).ok_or_else(|| wrong("true or false"))?,
            "datum" => {
                let datum = given.map(|text| numbers(text).ok_or_else(|| wrong("a latitude and a longitude")));
                garden.datum = datum.transpose()?.map(<(f64, f64)>::from);
            }
            "dock" => {
                let pose =
                    given.filter(|text| !text.is_empty()).map(|text| numbers(text).ok_or_else(|| wrong("x,y,yaw")));
                let dock = |[x, y, yaw]: [f64; 3]| Dock { position: (x, y), heading: Some(yaw), path: Vec::new() };
                self.dock = pose.transpose()?.map(dock);
            }
            _ => {
                let parameter = Options::PARAMETERS.iter().find(|one| one.name == name).ok_or_else(|| unknown(name))?;
                let as_switch = switch(text).filter(|_| parameter.kind == ParameterKind::Switch);
                let text = as_switch.map(|is_on| is_on.to_string()).or(given.map(str::to_owned));
                let text = text.or_else(|| Options::default().get(name)).unwrap_or_default();
                self.options.set(name, &text).map_err(|error| error.to_string())?;
            }
        }
        Ok(())
    }
}

fn unknown(name: &str) -> String {
    no_parameter(name, Options::PARAMETERS.iter().map(|parameter| parameter.name).chain(OTHER_KEYS).chain(NODE_KEYS))
}
