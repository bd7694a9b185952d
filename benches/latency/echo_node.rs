//! The least that an r2r node can do: publish each `plan` on `waypoints` as it came.

use std::time::Duration;

use futures::{FutureExt, StreamExt};
use r2r::nav_msgs::msg::Path;
use r2r::{Context, Node, QosProfile};

fn main() -> r2r::Result<()> {
    let mut node = Node::create(Context::create()?, "echo", "")?;
    let mut plans = node.subscribe::<Path>("plan", QosProfile::default())?;
    let waypoints = node.create_publisher("waypoints", QosProfile::default().keep_last(1).transient_local())?;
    loop {
        node.spin_once(Duration::from_millis(100));
        while let Some(Some(plan)) = plans.next().now_or_never() {
            waypoints.publish(&plan)?;
        }
    }
}
