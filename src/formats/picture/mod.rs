//! An SVG picture of routes on a map.

mod view;

use glam::DVec2;

use crate::Grid;
use view::View;

type Position = (f64, f64);

const MARGIN: f64 = 24.0;
const LINE_HEIGHT: f64 = 18.0;
const NARROWEST: f64 = 600.0;

const PLAN: &str = r##"stroke="#d9730d" stroke-width="1.5""##;
const LEGS: &str = r##"stroke="#1259b8" stroke-width="2.5""##;
const WITHDRAWN: &str = r##"stroke="#8a93a0" stroke-width="1.5" stroke-dasharray="4 5""##;
const TRACK: &str = r##"stroke="#58b368" stroke-width="8" stroke-opacity="0.55""##;

/// What to draw. Positions are in the map's frame.
#[derive(Default)]
pub struct Picture {
    pub caption: Vec<String>,
    /// Whether rows count upwards, as on a robot's map, and not downwards, as in a text grid.
    pub y_up: bool,
    pub whole_map: bool,
    pub plans: Vec<Vec<Position>>,
    pub waypoints: Vec<Vec<Position>>,
    pub withdrawn: Vec<Vec<Position>>,
    pub track: Vec<Position>,
    /// Places with a name, which is shown in place of the waypoints' numbers.
    pub labels: Vec<(Position, String)>,
    pub faults: Vec<Position>,
}

impl Picture {
    pub fn to_svg(&self, grid: &Grid) -> String {
        let routes = self.plans.iter().chain(&self.waypoints).flatten();
        let shown = routes.chain(&self.faults).chain(self.labels.iter().map(|label| &label.0));
        let view = View::around(grid, self.y_up, shown.copied().filter(|_| !self.whole_map));
        let map = view.size();
        let width = (map.x.max(NARROWEST) + 2.0 * MARGIN).ceil();
        let caption: Vec<_> = self.caption.iter().flat_map(|line| wrap(line, (width / 8.5) as usize)).collect();
        let top = MARGIN + LINE_HEIGHT * (caption.len() as f64 + 0.7);
        let height = (top + map.y + 2.0 * MARGIN).ceil();

        let mut parts = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}""#
            ),
            r#" font-family="DejaVu Sans, sans-serif" font-size="13" stroke-linecap="round" stroke-linejoin="round">"#
                .into(),
            r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
        ];
        let baseline = |line: usize| DVec2::new(MARGIN, MARGIN + LINE_HEIGHT * line as f64);
        parts.extend(caption.iter().enumerate().map(|(line, words)| text(baseline(line), words, "")));
        parts.push(format!(r#"<g transform="translate({MARGIN} {top})">"#));
        parts.push(format!(
            r#"<image width="{:.1}" height="{:.1}" preserveAspectRatio="none" href="{}"/>"#,
            map.x,
            map.y,
            view.backdrop()
        ));
        parts.extend(self.routes(&view));
        parts.extend(self.marks(&view));
        parts.extend(self.legend(&view));
        parts.push("</g></svg>\n".into());
        parts.join("\n")
    }

    fn routes(&self, view: &View) -> Vec<String> {
        let draw = |route: &Vec<Position>, style| polyline(route.iter().filter_map(|&at| view.pixel(at)), style);
        let mut parts = vec![draw(&self.track, TRACK)];
        parts.extend(self.withdrawn.iter().map(|waypoints| draw(waypoints, WITHDRAWN)));
        parts.extend(self.plans.iter().map(|plan| draw(plan, PLAN)));
        parts.extend(self.waypoints.iter().map(|waypoints| draw(waypoints, LEGS)));
        parts
    }

    fn marks(&self, view: &View) -> Vec<String> {
        let mut parts = Vec::new();
        let mut dots: Vec<_> = self.waypoints.iter().flatten().filter_map(|&at| view.pixel(at)).collect();
        dots.dedup_by(|a, b| a.distance(*b) < 2.0);
        parts.extend(dots.iter().map(|&at| circle(at, 3.5, r##"fill="#1259b8" stroke="white""##)));

        let faults = self.faults.iter().filter_map(|&at| view.pixel(at));
        parts.extend(faults.map(|at| circle(at, 13.0, r##"fill="none" stroke="#e01020" stroke-width="3.5""##)));

        let numbers = self.waypoints.iter().filter(|_| self.labels.is_empty()).flatten().enumerate();
        let numbers = numbers.map(|(number, &at)| (at, number.to_string()));
        let mut labelled: Vec<DVec2> = Vec::new();
        for (position, label) in self.labels.iter().cloned().chain(numbers) {
            // A label that would cover another is left out.
            let is_clear = |at: &DVec2| labelled.iter().all(|other| other.distance(*at) > 20.0);
            let Some(at) = view.pixel(position).filter(is_clear) else { continue };
            labelled.push(at);
            parts.push(circle(at, 5.0, r##"fill="white" stroke="#1259b8" stroke-width="2.5""##));
            let halo = r#"text-anchor="middle" stroke="white" stroke-width="3" paint-order="stroke""#;
            parts.push(text(at - DVec2::new(0.0, 10.0), &label, halo));
        }
        parts
    }

    fn legend(&self, view: &View) -> Vec<String> {
        let magnitude = 10_f64.powf((140.0 / view.pixels_a_metre()).log10().floor());
        let fits = |metres: &f64| metres * view.pixels_a_metre() <= 140.0;
        let metres = [5.0, 2.0].map(|digit| digit * magnitude).into_iter().find(fits).unwrap_or(magnitude);
        let scale = (
            true,
            format!("{} m", metres as f32),
            metres * view.pixels_a_metre(),
            r#"stroke="black" stroke-width="3" stroke-linecap="butt""#,
        );
        let keys = [
            scale,
            (!self.plans.is_empty(), "plan".into(), 24.0, PLAN),
            (!self.waypoints.is_empty(), "legs".into(), 24.0, LEGS),
            (!self.withdrawn.is_empty(), "withdrawn".into(), 24.0, WITHDRAWN),
            (!self.track.is_empty(), "track driven".into(), 24.0, TRACK),
        ];
        let mut at = DVec2::new(0.0, view.size().y + MARGIN);
        let mut parts = Vec::new();
        for (_, name, length, style) in keys.into_iter().filter(|key| key.0) {
            parts.push(polyline([at, at + DVec2::X * length].into_iter(), style));
            parts.push(text(at + DVec2::new(length + 8.0, 4.0), &name, ""));
            at.x += length + 8.0 * name.len() as f64 + 32.0;
        }
        parts
    }
}

fn polyline(pixels: impl Iterator<Item = DVec2>, style: &str) -> String {
    let mut pixels: Vec<_> = pixels.collect();
    pixels.dedup_by(|a, b| a.distance(*b) < 1.0);
    let points: Vec<_> = pixels.iter().map(|at| format!("{:.1},{:.1}", at.x, at.y)).collect();
    format!(r#"<polyline fill="none" {style} points="{}"/>"#, points.join(" "))
}

fn circle(at: DVec2, radius: f64, style: &str) -> String {
    format!(r#"<circle cx="{:.1}" cy="{:.1}" r="{radius}" {style}/>"#, at.x, at.y)
}

fn text(at: DVec2, words: &str, style: &str) -> String {
    let escaped = words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    // XML has no way to write these at all.
    let escaped = escaped.replace(|symbol: char| symbol.is_control() || matches!(symbol, '\u{fffe}' | '\u{ffff}'), " ");
    format!(r#"<text x="{:.1}" y="{:.1}" {style}>{escaped}</text>"#, at.x, at.y)
}

fn wrap(line: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in line.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < width) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}
