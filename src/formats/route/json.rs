//! A JSON list of pairs or of objects, bare or inside our own output.

use serde_json::Value;

use super::heading::{Heading, yaw_of};
use super::{Axes, RouteFile, SEVERAL_ROBOTS};

pub fn parse(text: &str, usual: Axes) -> Result<RouteFile, String> {
    let document: Value = serde_json::from_str(text).map_err(|error| format!("not valid JSON: {error}"))?;
    let holder = match document["assignments"].as_array().map(Vec::as_slice) {
        Some([only]) => only,
        Some([_, _, ..]) => return Err(SEVERAL_ROBOTS.to_owned()),
        _ => &document,
    };
    let poses =
        [holder, &holder["route"], &holder["waypoints"], &holder["poses"]].into_iter().find_map(Value::as_array);
    let poses =
        poses.ok_or("expected a list of pairs, or an object with one as \"route\", \"waypoints\" or \"poses\"")?;

    let names = document["columns"].as_array().into_iter().flatten().map(|name| name.as_str().unwrap_or_default());
    let names: Vec<_> = names.collect();
    let heading = if names.len() > 2 { Heading::find(&names) } else { Heading::Radians(2) };
    let layout = usual.find(&names)?.unwrap_or((usual, [0, 1]));
    let mut route = RouteFile::new(layout.0);
    for (index, pose) in poses.iter().enumerate() {
        let added = pair(pose, layout).and_then(|(axes, pair)| {
            if index > 0 && axes != route.axes {
                return Err("x,y and row,col are mixed".to_owned());
            }
            route.axes = axes;
            route.push(pair, yaw(pose, heading))
        });
        added.map_err(|cause| format!("pose {index}: {cause}"))?;
    }
    Ok(route)
}

fn yaw(pose: &Value, heading: Heading) -> f64 {
    let pose = pose.get("pose").unwrap_or(pose);
    match (pose, &pose["orientation"]) {
        (_, turn @ Value::Object(_)) => yaw_of(["x", "y", "z", "w"].map(|part| turn[part].as_f64().unwrap_or(0.0))),
        (Value::Object(fields), _) => {
            Heading::find(&fields.keys().collect::<Vec<_>>()).yaw(|column| fields.values().nth(column)?.as_f64())
        }
        _ => heading.yaw(|column| pose[column].as_f64()),
    }
}

fn pair(pose: &Value, (axes, columns): (Axes, [usize; 2])) -> Result<(Axes, (f64, f64)), String> {
    let (axes, values) = match pose.pointer("/pose/position").unwrap_or(pose) {
        // A third number is a yaw or a height.
        Value::Array(numbers) if matches!(numbers.len(), 2 | 3) => (axes, columns.map(|column| numbers.get(column))),
        Value::Object(fields) => {
            let named = axes.find(&fields.keys().collect::<Vec<_>>())?;
            let (axes, columns) = named.ok_or("its keys name neither x,y nor row,col")?;
            (axes, columns.map(|column| fields.values().nth(column)))
        }
        _ => return Err("expected a pair of numbers".to_owned()),
    };
    let [first, second] = values.map(|value| {
        let value = value.unwrap_or(&Value::Null);
        value.as_f64().ok_or_else(|| format!("{value} is not a number"))
    });
    Ok((axes, (first?, second?)))
}
