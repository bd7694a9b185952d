//! A node's settings as named, checked values.

use std::fmt;

use anyhow::{Result, anyhow};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::Log;
use super::arguments::Given;
use crate::setting::{Parameter, Table, settings};

settings! {
    pub struct EveryNode {
        /// Take the time from /clock.
        use_sim_time: bool = false, "BOOL", None;
    }
}

const USE_SIM_TIME: &Parameter = &EveryNode::PARAMETERS[0];

/// A struct whose fields are a node's parameters.
pub trait Settings: Default + Serialize + DeserializeOwned {
    const TABLES: &[&[Parameter]];
    /// Whether they may be changed while the node runs.
    const ARE_LIVE: bool;

    /// Checks whatever the types and ranges do not.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }
}

impl Parameter {
    /// The value as the type of `current`, so that `clearance:=1` is 1.0.
    fn accept(&self, current: &Value, value: &Value) -> Result<Value, String> {
        let name = self.name;
        let converted = match (current, value.as_f64()) {
            (Value::Number(_), Some(number)) if current.is_f64() => number.into(),
            (Value::Number(_), Some(number)) if number.fract() == 0.0 => (number as i64).into(),
            (Value::Bool(_), _) if value.is_boolean() => value.clone(),
            (Value::String(_), _) if value.is_string() => value.clone(),
            _ => {
                let kind = match current {
                    Value::Bool(_) => "true or false",
                    Value::String(_) => "text",
                    _ if current.is_f64() => "a finite number",
                    _ => "a whole number",
                };
                return Err(format!(
                    "{name} must be {kind}{}",
                    if value.is_null() { String::new() } else { format!(", not {value}") }
                ));
            }
        };
        match (self.range, value.as_f64()) {
            (Some((least, f64::MAX)), Some(number)) if number < least => {
                Err(format!("{name} must be {least} or more, not {value}"))
            }
            (Some((least, most)), Some(number)) if !(least..=most).contains(&number) => {
                Err(format!("{name} must be {least} to {most}, not {value}"))
            }
            _ => Ok(converted),
        }
    }
}

pub struct Parameters<S> {
    settings: S,
    values: Map<String, Value>,
}

impl<S: Settings> Parameters<S> {
    pub fn new(given: Given, log: &Log) -> Result<Self> {
        let mut values: Map<_, _> = serde_json::from_value(serde_json::to_value(S::default())?)?;
        values.insert(USE_SIM_TIME.name.to_owned(), EveryNode::default().use_sim_time.into());
        let mut parameters = Self { settings: S::default(), values };

        // An unknown name is not fatal, because a /** section may hold other nodes' parameters.
        let (known, unknown): (Map<_, _>, _) = given.ours.into_iter().partition(|(name, _)| Self::spec(name).is_ok());
        for why in unknown.keys().filter_map(|name| Self::spec(name).err()) {
            log.warn(format_args!("{why}; ignoring it"));
        }
        // A launch file gives every node `use_sim_time`, so that is no sign that a file was meant for this one.
        if given.has_others && known.keys().all(|name| name == USE_SIM_TIME.name) {
            log.warn(format_args!("none of the parameters given is for {}; using the defaults", given.node));
        }
        parameters.replace(&known).map_err(|why| anyhow!(why))?;
        Ok(parameters)
    }

    pub fn settings(&self) -> &S {
        &self.settings
    }

    pub fn use_sim_time(&self) -> bool {
        self.values[USE_SIM_TIME.name] == true
    }

    pub fn values(&self) -> &Map<String, Value> {
        &self.values
    }

    pub fn spec(name: &str) -> Result<&'static Parameter, String> {
        let specs = || S::TABLES.iter().copied().flatten().chain([USE_SIM_TIME]);
        specs().find(|spec| spec.name == name).ok_or_else(|| {
            let similar = specs().map(|spec| (strsim::damerau_levenshtein(name, spec.name), spec.name)).min();
            let hint =
                similar.filter(|&(edits, _)| edits <= 3).map(|(_, similar)| format!(" (did you mean {similar}?)"));
            format!("there is no parameter {name:?}{}", hint.unwrap_or_default())
        })
    }

    /// Makes all of the changes to a running node, or none.
    pub fn change(&mut self, changes: &Map<String, Value>) -> Result<(), String> {
        if S::ARE_LIVE { self.replace(changes) } else { Err("this node's parameters are read only".to_owned()) }
    }

    fn replace(&mut self, changes: &Map<String, Value>) -> Result<(), String> {
        let mut values = self.values.clone();
        for (name, value) in changes {
            let accepted = Self::spec(name)?.accept(&values[name], value)?;
            values[name] = accepted;
        }
        let names = || {
            changes
                .iter()
                .filter(|change| change.1.is_string())
                .map(|change| change.0.as_str())
                .collect::<Vec<_>>()
                .join(", ")
        };
        let settings = S::deserialize(&values).map_err(|error| format!("{}: {error}", names()))?;
        settings.check()?;
        *self = Self { settings, values };
        Ok(())
    }
}

impl<S> fmt::Display for Parameters<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs: Vec<_> = self.values.iter().map(|(name, value)| format!("{name}={value}")).collect();
        f.write_str(&pairs.join(" "))
    }
}
