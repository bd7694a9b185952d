//! The flags that say how a polygon garden becomes cells.

use clap::Args;

use crate::formats::text::numbers;
use crate::formats::{GardenOptions, Projection, geodesy};

#[derive(Args)]
#[command(next_help_heading = "Polygon gardens and GeoJSON")]
pub struct GardenFlags {
    /// The side of a cell [default: 0.05]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    pub resolution: Option<f64>,
    /// Grow the lawns by this much. Outlines recorded by driving can take half the body's width [default: one cell]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    pub margin: Option<f64>,
    /// The place of x 0, y 0 [default: the dock, or else the first corner]
    #[arg(long, value_name = "LAT,LON", value_parser = datum, allow_hyphen_values = true)]
    pub datum: Option<(f64, f64)>,
    /// How degrees become metres: true east and north, or offsets in the datum's UTM zone [default: utm for
    /// OpenMower's files, else enu]
    #[arg(long, value_name = "enu|utm")]
    #[expect(clippy::doc_markdown, reason = "this comment is the help, which is plain text")]
    pub projection: Option<Projection>,
    /// Positions are in metres, not degrees
    #[arg(long, alias = "meters", conflicts_with = "datum")]
    pub metres: bool,
}

impl GardenFlags {
    /// These over a file's. A datum and metres rule each other out, so a flag for one also undoes the other.
    pub fn over(&self, file: &GardenOptions) -> GardenOptions {
        GardenOptions {
            resolution: self.resolution.unwrap_or(file.resolution),
            margin: self.margin.or(file.margin),
            datum: self.datum.or(file.datum.filter(|_| !self.metres)),
            projection: self.projection.or(file.projection),
            metres: self.metres || file.metres && self.datum.is_none(),
        }
    }
}

pub fn datum(text: &str) -> Result<(f64, f64), &'static str> {
    let datum = numbers::<2>(text).map(Into::into).filter(|&datum| geodesy::is_on_earth(datum));
    datum.ok_or("expected a latitude from -90 to 90 and a longitude from -180 to 180, such as 48.1,11.6")
}
