//! A garden in `GeoJSON`, as the mowers' apps and map editors write it.

use std::f64::consts::TAU;

use geojson::{GeometryValue, PolygonType, Position};
use glam::DVec2;

use super::nesting::{Outline, any};
use super::work::Work;
use super::{Area, AreaKind, Garden, GardenOptions, UNKNOWN_KIND, UNUSED, dock_at_end_of, label};
use crate::formats::features::{self, Feature, pair};
use crate::formats::geodesy::{Frame, Projection};
use crate::geometry::{Polygon, angle_of, direction};
use crate::limits;
use crate::request::Dock;

const LAWNS: [&str; 5] = ["operation", "mow", "workarea", "perimeter", "lawn"];
const NAVIGATION: [&str; 2] = ["navigation", "nav"];
const KEEP_OUTS: [&str; 2] = ["exclusion", "obstacle"];
/// Sides of the polygon that is drawn round a circle.
const CIRCLE_SIDES: u8 = 24;

pub fn parse(text: &str, options: &GardenOptions) -> Result<Garden, String> {
    let features = features::parse(text, limits::GARDEN_CORNERS)?;
    let docks = || features.iter().filter(|feature| feature.is_dock() && feature.is_active);
    let find_dock = |frame| docks().find_map(|feature| dock(feature, frame).transpose()).transpose();
    let corner = features.iter().flat_map(polygons).flatten().flatten().next().map(pair).transpose()?;
    let own_datum = find_dock(Frame::Metres)?.map(|dock| dock.position).or(corner);
    let datum =
        options.datum.or(own_datum.map(|(longitude, latitude)| (latitude, longitude))).filter(|_| !options.metres);
    let projection = options.projection.unwrap_or_else(|| own_projection(&features));
    let frame = Frame::new(datum, projection);

    let mut garden = Garden { dock: find_dock(frame)?, datum, projection, ..Garden::default() };
    let (mut unused, mut strange, mut without_area, mut untyped) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (number, feature) in features.iter().enumerate().filter(|feature| !feature.1.is_dock()) {
        let name = label(number, &feature.name);
        let shapes = shapes(feature, frame).map_err(|cause| format!("{name}: {cause}"))?;
        let is_ground = feature.is(&LAWNS) || feature.is(&NAVIGATION);
        if shapes.is_empty() {
            without_area.extend(is_ground.then_some(name));
        } else if !feature.is_active || feature.is(&["draft"]) {
            unused.push(name);
        } else if feature.is(&KEEP_OUTS) {
            garden.keep_outs.extend(shapes);
        } else if is_ground || feature.kind.is_empty() {
            let kind = if feature.is(&NAVIGATION) { AreaKind::Navigation } else { AreaKind::Lawn };
            for rings in shapes {
                untyped.extend((!is_ground).then(|| (garden.areas.len(), name.clone())));
                garden.areas.push(Area { kind, name: feature.name.clone(), rings });
            }
        } else {
            strange.push(name);
            garden.keep_outs.extend(shapes);
        }
    }
    let inner = take_out_inner(&mut garden, untyped)?;
    garden.warn(&strange, UNKNOWN_KIND);
    garden.warn(&inner, "taken as a keep-out, since it has no type and lies inside another area. Give it a type");
    garden.warn(&unused, UNUSED);
    garden.warn(&without_area, "left out, since it is not a polygon");
    Ok(garden)
}

/// UTM for what `OpenMower`'s app and openmower-gui write. `MowgliNext` has the types of the latter but not its
/// projection, and it alone gives the dock a heading.
fn own_projection(features: &[Feature]) -> Projection {
    let has_kind = |kinds: &[&str]| features.iter().any(|feature| kinds.contains(&&*feature.kind));
    let is_mowgli = features.iter().any(|feature| feature.kind == "dock" && feature.number("heading").is_some());
    if has_kind(&["mow", "nav", "workarea"]) && !is_mowgli { Projection::Utm } else { Projection::Enu }
}

/// Makes a keep-out of each `untyped` area that lies inside another and not in a hole of it. Gives their labels.
fn take_out_inner(garden: &mut Garden, untyped: Vec<(usize, String)>) -> Result<Vec<String>, String> {
    let outlines: Vec<Vec<_>> = garden.areas.iter().map(|area| area.rings.iter().map(Outline::new).collect()).collect();
    let (mut is_inner, mut labels, mut work) = (vec![false; outlines.len()], Vec::new(), Work::default());
    for (number, label) in untyped {
        let own = &outlines[number][0];
        is_inner[number] = any(&outlines, |rings| {
            Ok(own.is_inside(&rings[0], &mut work)? && !any(&rings[1..], |hole| own.fits_in(hole, &mut work))?)
        })?;
        labels.extend(is_inner[number].then_some(label));
    }
    let mut is_inner = is_inner.into_iter();
    garden.keep_outs.extend(garden.areas.extract_if(.., |_| is_inner.next() == Some(true)).map(|area| area.rings));
    Ok(labels)
}

fn polygons(feature: &Feature) -> &[PolygonType] {
    match &feature.geometry {
        _ if feature.is_dock() => &[],
        GeometryValue::Polygon { coordinates } => std::slice::from_ref(coordinates),
        GeometryValue::MultiPolygon { coordinates } => coordinates,
        _ => &[],
    }
}

fn points(positions: &[Position], frame: Frame) -> Result<Vec<DVec2>, String> {
    positions.iter().map(|position| Ok(frame.to_map(pair(position)?)?.into())).collect()
}

/// Each is an outline, and then its holes. A keep-out may also be a line, such as a fence, or a point, such as a tree.
fn shapes(feature: &Feature, frame: Frame) -> Result<Vec<Vec<Polygon>>, String> {
    let fence = |line: &Vec<Position>| {
        let line = points(line, frame)?;
        let back = line.iter().rev().filter(|_| line.first() != line.last());
        Ok(vec![Polygon(line.iter().chain(back).copied().collect())])
    };
    let post = |centre: &Position| {
        let (centre, step) = (DVec2::from(frame.to_map(pair(centre)?)?), TAU / f64::from(CIRCLE_SIDES));
        let reach = feature.number("radius").unwrap_or_default() / direction(step / 2.0).x;
        Ok(vec![Polygon((0..CIRCLE_SIDES).map(|side| centre + direction(step * f64::from(side)) * reach).collect())])
    };
    match (&feature.geometry, feature.is(&KEEP_OUTS)) {
        (GeometryValue::LineString { coordinates }, true) => [coordinates].into_iter().map(fence).collect(),
        (GeometryValue::MultiLineString { coordinates }, true) => coordinates.iter().map(fence).collect(),
        (GeometryValue::Point { coordinates }, true) => [coordinates].into_iter().map(post).collect(),
        (GeometryValue::MultiPoint { coordinates }, true) => coordinates.iter().map(post).collect(),
        _ => {
            let polygons = polygons(feature).iter().filter(|rings| !rings.is_empty());
            polygons.map(|rings| rings.iter().map(|ring| points(ring, frame).map(Polygon)).collect()).collect()
        }
    }
}

fn dock(feature: &Feature, frame: Frame) -> Result<Option<Dock>, String> {
    let positions = match &feature.geometry {
        GeometryValue::Point { coordinates } => std::slice::from_ref(coordinates),
        GeometryValue::LineString { coordinates } => coordinates,
        GeometryValue::MultiLineString { coordinates } => coordinates.first().map_or(&[][..], Vec::as_slice),
        GeometryValue::Polygon { coordinates } => {
            coordinates.first().and_then(|ring| ring.get(..1)).unwrap_or_default()
        }
        _ => &[],
    };
    let line = points(positions, frame)?;
    if feature.is(&["dockpoints"]) {
        return Ok(dock_at_end_of(line.into_iter().map(Into::into).collect()));
    }
    // OpenMowerNext's line starts at the dock and points out of it, at the robot.
    let way_in = line.get(1).map(|&outside| line[0] - outside).filter(|&way| way != DVec2::ZERO);
    let heading = feature.number("heading").or(way_in.map(angle_of));
    Ok(line.first().map(|&position| Dock { position: position.into(), heading, path: Vec::new() }))
}
