//! The flags that say what a route file's numbers are.

use clap::Args;

use crate::formats::route::{Axes, Layout};

#[derive(Args)]
pub struct RouteFlags {
    /// The names of the route's columns, such as x,y,yaw or lat,lon; _ for one to ignore
    #[arg(long, value_name = "NAMES", value_parser = columns)]
    pub columns: Option<Layout>,
    /// The frame that the map is in. A route that names another is refused
    #[arg(long, value_name = "FRAME", default_value = "map")]
    pub map_frame: String,
}

fn columns(text: &str) -> Result<Layout, String> {
    Layout::find(&text.split(',').collect::<Vec<_>>(), Axes::Xy)?
        .ok_or_else(|| "expected names that hold x,y or row,col or lat,lon, such as x,y,yaw or _,x,y".to_owned())
}
