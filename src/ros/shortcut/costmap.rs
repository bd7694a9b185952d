//! Asks Nav2 for its costmap as it is now. The published one can be seconds older than the planner's.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use r2r::nav2_msgs::srv::GetCostmap;
use r2r::{Client, QosProfile};

use crate::error::{Error, Status};
use crate::ros::convert;
use crate::state::Map;

/// Which service is asked, by the parameter `costmap_service`.
#[derive(Default)]
pub struct CostmapChoice {
    named: Option<CostmapService>,
    /// The one beside the map's topic. It counts once the future has said that it exists.
    usual: Option<CostmapService>,
    search: Option<LocalBoxFuture<'static, r2r::Result<()>>>,
}

impl CostmapChoice {
    pub fn new(ros: &mut r2r::Node, map_topic: &str) -> r2r::Result<Self> {
        let Some(owner) = map_topic.strip_suffix("/costmap") else { return Ok(Self::default()) };
        let usual = CostmapService::new(ros, &format!("{owner}/get_costmap"));
        let Ok(client) = usual.client.as_ref() else { return Ok(Self::default()) };
        let search = Some(r2r::Node::is_available(client)?.boxed_local());
        Ok(Self { named: None, usual: Some(usual), search })
    }

    pub fn service(&mut self, ros: &mut r2r::Node, parameter: Option<&str>) -> Option<&CostmapService> {
        self.search.take_if(|search| search.now_or_never().is_some());
        let Some(name) = parameter else { return self.usual.as_ref().filter(|_| self.search.is_none()) };
        if self.named.as_ref().map_or("", |service| &service.name) != name {
            self.named = (!name.is_empty()).then(|| CostmapService::new(ros, name));
        }
        self.named.as_ref()
    }
}

#[derive(Clone)]
pub struct CostmapService {
    name: String,
    /// Or why ROS would not take the name.
    client: Arc<Result<Client<GetCostmap::Service>, String>>,
}

impl CostmapService {
    fn new(ros: &mut r2r::Node, name: &str) -> Self {
        let client = ros.create_client(name, QosProfile::services_default()).map_err(|error| error.to_string());
        Self { name: name.to_owned(), client: Arc::new(client) }
    }

    /// Waits for the map, which the node's own thread receives.
    pub fn fetch(&self, deadline: Instant, is_cancelled: impl Fn() -> bool) -> Result<Map, Error> {
        let failure = |cause: &str| {
            let message = format!("costmap_service {:?} {cause}. Check its name, and that Nav2 is active", self.name);
            Error::new(Status::NoMap, message)
        };
        let client = self.client.as_ref().as_ref().map_err(|error| failure(&format!("cannot be used: {error}")))?;
        let failed = |error: r2r::Error| failure(&format!("failed: {error}"));
        let mut response = Box::pin(client.request(&GetCostmap::Request::default()).map_err(failed)?);
        loop {
            match (&mut response).now_or_never() {
                Some(response) => return convert::costmap(response.map_err(failed)?.map),
                None if is_cancelled() || Instant::now() >= deadline => return Err(failure("did not answer in time")),
                None => std::thread::sleep(Duration::from_millis(1)),
            }
        }
    }
}
