//! Sets the `shortcut` node's `max_deviation` for a striped plan, and puts it back afterwards. A change
//! applies from the next plan, so each is confirmed before that plan is published.

use std::cell::Cell;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use r2r::rcl_interfaces::msg::{Parameter, ParameterType, ParameterValue};
use r2r::rcl_interfaces::srv::{GetParameters, SetParameters};
use r2r::{Client, Node, QosProfile};

use crate::sim::STRIPE_DEVIATION;

const PARAMETER: &str = "max_deviation";

pub struct StripeMode {
    get: Client<GetParameters::Service>,
    set: Client<SetParameters::Service>,
    /// The user's own value, while ours is in force.
    usual: Cell<Option<f64>>,
}

impl StripeMode {
    pub fn new(ros: &mut Node) -> Result<Rc<Self>> {
        let get = ros.create_client("shortcut/get_parameters", QosProfile::services_default())?;
        let set = ros.create_client("shortcut/set_parameters", QosProfile::services_default())?;
        Ok(Rc::new(Self { get, set, usual: Cell::new(None) }))
    }

    pub fn switch(self: Rc<Self>, is_striped: bool) -> LocalBoxFuture<'static, Result<()>> {
        let switch = async move {
            if is_striped {
                if self.usual.get().is_none() {
                    let response = self.get.request(&GetParameters::Request { names: vec![PARAMETER.into()] })?.await?;
                    self.usual.set(Some(response.values.first().context("it gave no value")?.double_value));
                }
                self.set(STRIPE_DEVIATION).await?;
            } else if let Some(usual) = self.usual.get() {
                self.set(usual).await?;
                self.usual.set(None);
            }
            Ok(())
        };
        switch.boxed_local()
    }

    async fn set(&self, double_value: f64) -> Result<()> {
        let value = ParameterValue { type_: ParameterType::PARAMETER_DOUBLE as u8, double_value, ..Default::default() };
        let request = SetParameters::Request { parameters: vec![Parameter { name: PARAMETER.into(), value }] };
        ensure!(self.set.request(&request)?.await?.results.iter().all(|result| result.successful), "it refused");
        Ok(())
    }
}
