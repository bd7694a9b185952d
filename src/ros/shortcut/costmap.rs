//! Asks Nav2 for its costmap as it is now. The published one can be seconds older than the planner's.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::FutureExt;
use r2r::nav2_msgs::srv::GetCostmap;
use r2r::{Client, QosProfile};

use crate::error::{Error, Status};
use crate::ros::convert;
use crate::state::Map;

#[derive(Clone)]
pub struct CostmapService {
    pub name: String,
    /// Or why ROS would not take the name.
    client: Arc<Result<Client<GetCostmap::Service>, String>>,
}

impl CostmapService {
    pub fn new(ros: &mut r2r::Node, name: &str) -> Self {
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
