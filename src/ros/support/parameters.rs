//! A node's settings as named, checked values.

use std::fmt;

use anyhow::{Result, anyhow};
use serde_json::{Map, Value};

use super::Log;
use super::arguments::Given;
use crate::formats::text::no_parameter;
use crate::setting::{AUTO, Parameter, ParameterKind, Table, settings};

settings! {
    pub struct EveryNode {
        /// Take the time from /clock.
        use_sim_time: bool = false, "BOOL", None;
    }
}

const USE_SIM_TIME: &Parameter = &EveryNode::PARAMETERS[0];

/// A node's parameters, which are read and written by name as a [`Table`]'s are.
pub trait Settings: Default {
    const TABLES: &[&[Parameter]];
    /// Whether they may be changed while the node runs.
    const ARE_LIVE: bool;

    fn get(&self, name: &str) -> Option<String>;

    fn set(&mut self, name: &str, text: &str) -> Option<Result<(), String>>;

    fn check(&self) -> Result<(), String>;
}

/// A node whose parameters are one table reads them once.
impl<T: Table> Settings for T {
    const TABLES: &[&[Parameter]] = &[T::PARAMETERS];
    const ARE_LIVE: bool = false;

    fn get(&self, name: &str) -> Option<String> {
        self.read(name)
    }

    fn set(&mut self, name: &str, text: &str) -> Option<Result<(), String>> {
        self.write(name, text)
    }

    fn check(&self) -> Result<(), String> {
        self.check_ranges()
    }
}

impl Parameter {
    /// The value as this parameter's type, so that `clearance:=1` is 1.0.
    fn accept(&self, value: &Value) -> Result<Value, String> {
        match (self.kind, value, value.as_f64()) {
            _ if self.may_be_unset && value == AUTO => Ok(value.clone()),
            (ParameterKind::Number, _, Some(number)) => Ok(number.into()),
            (ParameterKind::Integer, _, Some(number)) if number.fract() == 0.0 => Ok((number as i64).into()),
            (ParameterKind::Switch, Value::Bool(_), _) | (ParameterKind::Text, Value::String(_), _) => {
                Ok(value.clone())
            }
            (ParameterKind::Text, ..) => Err(format!("{} must be text. Put it in quotes", self.name)),
            (_, Value::Null, _) => Err(self.refusal("a list, or a number that is not finite")),
            _ => Err(self.refusal(value)),
        }
    }

    fn value_of(&self, text: String) -> Value {
        let typed = serde_json::from_str(&text).ok().filter(|_| self.kind != ParameterKind::Text);
        typed.and_then(|value| self.accept(&value).ok()).unwrap_or(Value::String(text))
    }
}

pub struct Parameters<S> {
    settings: S,
    values: Map<String, Value>,
}

impl<S: Settings> Parameters<S> {
    pub fn new(given: Given, log: &Log) -> Result<Self> {
        let (defaults, specs) = (S::default(), S::TABLES.iter().copied().flatten());
        let default = |spec: &Parameter| Some((spec.name.to_owned(), spec.value_of(defaults.get(spec.name)?)));
        let mut values: Map<_, _> = specs.filter_map(default).collect();
        values.insert(USE_SIM_TIME.name.to_owned(), EveryNode::default().use_sim_time.into());
        let mut parameters = Self { settings: defaults, values };

        // An unknown name is not fatal, because a /** section may hold other nodes' parameters.
        let (known, unknown): (Map<_, _>, _) = given.ours.into_iter().partition(|(name, _)| Self::spec(name).is_ok());
        for why in unknown.keys().filter_map(|name| Self::spec(name).err()) {
            log.warn(format_args!("ignoring a setting: {why}"));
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
        specs().find(|spec| spec.name == name).ok_or_else(|| no_parameter(name, specs().map(|spec| spec.name)))
    }

    /// Makes all of the changes to a running node, or none.
    pub fn change(&mut self, changes: &Map<String, Value>) -> Result<(), String> {
        if S::ARE_LIVE { self.replace(changes) } else { Err("this node's parameters are read only".to_owned()) }
    }

    fn replace(&mut self, changes: &Map<String, Value>) -> Result<(), String> {
        let mut values = self.values.clone();
        for (name, value) in changes {
            let accepted = Self::spec(name)?.accept(value)?;
            values[name] = accepted;
        }
        let mut settings = S::default();
        for (name, value) in &values {
            settings.set(name, &value.as_str().map_or_else(|| value.to_string(), str::to_owned)).transpose()?;
        }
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
