//! The services behind `ros2 param`. r2r's own check no ranges, and all die when one reply fails.

use anyhow::Result;
use r2r::rcl_interfaces::msg::{
    FloatingPointRange, IntegerRange, ListParametersResult, Parameter, ParameterDescriptor, ParameterEvent,
    ParameterType, ParameterValue, SetParametersResult,
};
use r2r::rcl_interfaces::srv::{
    DescribeParameters, GetParameterTypes, GetParameters, ListParameters, SetParameters, SetParametersAtomically,
};
use r2r::{Publisher, QosProfile};
use serde_json::{Map, Value};

use super::parameters::Parameters;
use super::{Node, Requests, Settings, reply};
use crate::setting::ParameterKind;

const BOOL: u8 = ParameterType::PARAMETER_BOOL as u8;
const INTEGER: u8 = ParameterType::PARAMETER_INTEGER as u8;
const DOUBLE: u8 = ParameterType::PARAMETER_DOUBLE as u8;
const STRING: u8 = ParameterType::PARAMETER_STRING as u8;

pub struct ParameterServices {
    list: Requests<ListParameters::Service>,
    describe: Requests<DescribeParameters::Service>,
    types: Requests<GetParameterTypes::Service>,
    get: Requests<GetParameters::Service>,
    set: Requests<SetParameters::Service>,
    set_atomically: Requests<SetParametersAtomically::Service>,
    events: Publisher<ParameterEvent>,
}

impl ParameterServices {
    pub fn new<S: Settings>(node: &mut Node<S>) -> Result<Self> {
        Ok(Self {
            list: node.serve("~/list_parameters")?,
            describe: node.serve("~/describe_parameters")?,
            types: node.serve("~/get_parameter_types")?,
            get: node.serve("~/get_parameters")?,
            set: node.serve("~/set_parameters")?,
            set_atomically: node.serve("~/set_parameters_atomically")?,
            events: node.ros.create_publisher("/parameter_events", QosProfile::parameter_events())?,
        })
    }

    pub fn poll<S: Settings>(&mut self, node: &mut Node<S>) {
        self.answer_questions(&node.parameters);
        while let Some(request) = self.set.take() {
            let results = self.change_what_can_be(node, &request.message.parameters);
            reply(request, SetParameters::Response { results });
        }
        while let Some(request) = self.set_atomically.take() {
            let result = self.change(node, &request.message.parameters);
            warn_of_refusal(node, &result);
            reply(request, SetParametersAtomically::Response { result });
        }
    }

    fn answer_questions<S: Settings>(&mut self, parameters: &Parameters<S>) {
        let value = |name: &String| to_message(parameters.values().get(name));
        while let Some(request) = self.list.take() {
            let prefixes = &request.message.prefixes;
            let names = parameters.values().keys().filter(|name| prefixes.is_empty() || prefixes.contains(name));
            let result = ListParametersResult { names: names.cloned().collect(), prefixes: vec![] };
            reply(request, ListParameters::Response { result });
        }
        while let Some(request) = self.describe.take() {
            let descriptors = request.message.names.iter().map(|name| describe::<S>(name)).collect();
            reply(request, DescribeParameters::Response { descriptors });
        }
        while let Some(request) = self.types.take() {
            let types = request.message.names.iter().map(|name| value(name).type_).collect();
            reply(request, GetParameterTypes::Response { types });
        }
        while let Some(request) = self.get.take() {
            let values = request.message.names.iter().map(value).collect();
            reply(request, GetParameters::Response { values });
        }
    }

    /// One parameter can bound another, and `ros2 param load` sends them in any order, among other nodes' too. So
    /// what is refused is tried again, for as long as anything else gets through.
    fn change_what_can_be<S: Settings>(&self, node: &mut Node<S>, changes: &[Parameter]) -> Vec<SetParametersResult> {
        let mut results = vec![self.change(node, changes); changes.len()];
        let mut has_progressed = true;
        while std::mem::take(&mut has_progressed) {
            for (change, result) in changes.iter().zip(&mut results).filter(|pair| !pair.1.successful) {
                *result = self.change(node, std::slice::from_ref(change));
                has_progressed |= result.successful;
            }
        }
        for result in &results {
            warn_of_refusal(node, result);
        }
        results
    }

    fn change<S: Settings>(&self, node: &mut Node<S>, changes: &[Parameter]) -> SetParametersResult {
        let changes: Map<_, _> =
            changes.iter().map(|change| (change.name.clone(), from_message(&change.value))).collect();
        if let Err(reason) = node.parameters.change(&changes) {
            return SetParametersResult { successful: false, reason };
        }
        let values = node.parameters.values();
        let described: Vec<_> = changes.keys().map(|name| format!("{name}={}", values[name])).collect();
        node.log.throttled(false, format_args!("changed {}", described.join(" ")));

        let new_value = |name: &String| Parameter { name: name.clone(), value: to_message(values.get(name)) };
        let event = ParameterEvent {
            stamp: node.clock.stamp(),
            node: node.ros.fully_qualified_name().unwrap_or_default(),
            changed_parameters: changes.keys().map(new_value).collect(),
            ..ParameterEvent::default()
        };
        if let Err(error) = self.events.publish(&event) {
            node.log.throttled(true, format_args!("cannot announce the change: {error}"));
        }
        SetParametersResult { successful: true, reason: String::new() }
    }
}

fn warn_of_refusal<S>(node: &Node<S>, result: &SetParametersResult) {
    if !result.successful {
        node.log.throttled(true, format_args!("refused a parameter change: {}", result.reason));
    }
}

fn describe<S: Settings>(name: &str) -> ParameterDescriptor {
    let mut descriptor = ParameterDescriptor { name: name.to_owned(), read_only: !S::ARE_LIVE, ..Default::default() };
    let Ok(spec) = Parameters::<S>::spec(name) else { return descriptor };
    descriptor.description = spec.description.replace('`', "");
    descriptor.type_ = match spec.kind {
        ParameterKind::Switch => BOOL,
        ParameterKind::Integer => INTEGER,
        ParameterKind::Number => DOUBLE,
        ParameterKind::Text => STRING,
    };
    if spec.may_be_unset {
        descriptor.dynamic_typing = true;
        descriptor.additional_constraints = "The text auto leaves it unset".into();
    }
    match spec.range {
        Some((from_value, to_value)) if descriptor.type_ == DOUBLE => {
            descriptor.floating_point_range = vec![FloatingPointRange { from_value, to_value, step: 0.0 }];
        }
        Some((least, most)) => {
            descriptor.integer_range = vec![IntegerRange { from_value: least as i64, to_value: most as i64, step: 1 }];
        }
        None => {}
    }
    descriptor
}

fn to_message(value: Option<&Value>) -> ParameterValue {
    let unset = ParameterValue::default();
    match value {
        Some(&Value::Bool(bool_value)) => ParameterValue { type_: BOOL, bool_value, ..unset },
        Some(Value::String(text)) => ParameterValue { type_: STRING, string_value: text.clone(), ..unset },
        Some(Value::Number(number)) => match number.as_i64() {
            Some(integer_value) => ParameterValue { type_: INTEGER, integer_value, ..unset },
            None => ParameterValue { type_: DOUBLE, double_value: number.as_f64().unwrap_or_default(), ..unset },
        },
        _ => unset,
    }
}

fn from_message(value: &ParameterValue) -> Value {
    match value.type_ {
        BOOL => value.bool_value.into(),
        INTEGER => value.integer_value.into(),
        DOUBLE => value.double_value.into(),
        STRING => value.string_value.as_str().into(),
        _ => Value::Null,
    }
}
