//! The keys of a `map_server` YAML file.

use std::fmt;

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};

use super::text::{number, quoted, switch};
use super::yaml;

const MOST_BYTES: usize = 1 << 20;
const SHAPE: &str = "image, resolution, origin: [x, y, yaw], negate, occupied_thresh and free_thresh";

pub struct Metadata {
    pub image: String,
    pub resolution: f32,
    pub origin: (f64, f64),
    pub yaw: f64,
    pub negate: bool,
    pub occupied_thresh: f32,
    pub free_thresh: f32,
    pub mode: Mode,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Trinary,
    Scale,
    Raw,
}

impl Metadata {
    pub fn parse(text: &str, warnings: &mut Vec<String>) -> Result<Self, String> {
        if text.len() > MOST_BYTES {
            return Err("the file is over the limit of 1 MiB for a map's YAML".to_owned());
        }
        let documents = yaml::parse::<Entries>(text, SHAPE)?;
        if documents.count > 1 {
            return Err(format!("this holds {} maps, parted by ---; keep one", documents.count));
        }
        let entries = documents.first.unwrap_or_default();
        let (image, resolution) = (entries.text("image")?.to_owned(), entries.number("resolution")?);
        let (origin, yaw) = entries.origin(warnings)?;
        let negate = entries.text("negate")?;
        let is_on = switch(negate).or_else(|| negate.parse::<i32>().ok().map(|number| number != 0));
        let negate = is_on.ok_or_else(|| format!("negate {} is not 0 or 1", quoted(negate)))?;
        let mode = match entries.find("mode")?.and_then(<[_]>::first).map(|mode| mode.to_lowercase()).as_deref() {
            None | Some("trinary") => Mode::Trinary,
            Some("scale") => Mode::Scale,
            Some("raw") => Mode::Raw,
            Some(other) => return Err(format!("mode {} is not trinary, scale or raw", quoted(other))),
        };
        let (occupied, free) = (entries.number("occupied_thresh")?, entries.number("free_thresh")?);
        // Thresholds typed as percentages would make every wall free.
        if mode != Mode::Raw && !((..1.0).contains(&free) && (..=1.0).contains(&occupied)) {
            return Err(format!("free_thresh ({free}) must be under 1, and occupied_thresh ({occupied}) at most 1"));
        }
        Ok(Self { image, resolution, origin, yaw, negate, occupied_thresh: occupied, free_thresh: free, mode })
    }
}

/// Each key with its values, as text: numbers may be in quotes, and savers write a yaw of `-nan`.
#[derive(Default)]
struct Entries(Vec<(String, Vec<String>)>);

impl Entries {
    fn find(&self, key: &str) -> Result<Option<&[String]>, String> {
        let mut values = self.0.iter().filter(|entry| entry.0 == key).map(|entry| &*entry.1);
        let first = values.next();
        if values.any(|other| Some(other) != first) {
            return Err(format!("{key} is given twice, with different values; remove one"));
        }
        Ok(first)
    }

    fn text(&self, key: &str) -> Result<&str, String> {
        let value = self.find(key)?.and_then(<[_]>::first);
        value.map(String::as_str).ok_or_else(|| format!("{key} is missing. A map's YAML needs {SHAPE}"))
    }

    fn number(&self, key: &str) -> Result<f32, String> {
        let text = self.text(key)?;
        let value = text.parse().ok().or_else(|| Some(number(text)? as f32));
        value.ok_or_else(|| format!("{key} is {}, which is not a number", quoted(text)))
    }

    fn origin(&self, warnings: &mut Vec<String>) -> Result<((f64, f64), f64), String> {
        let Some(texts @ [_, _, _]) = self.find("origin")? else {
            return Err("origin must be three numbers, [x, y, yaw], with decimal points and not commas".to_owned());
        };
        let [x, y, yaw] = [0, 1, 2].map(|part| {
            let value = number(&texts[part].to_lowercase().replace(".nan", "nan"));
            value.ok_or_else(|| format!("origin holds {}, which is not a number", quoted(&texts[part])))
        });
        let mut yaw = yaw?;
        if yaw.is_nan() {
            warnings.push(format!("the origin's yaw is {}; taking it as 0", texts[2]));
            yaw = 0.0;
        }
        Ok(((x?, y?), yaw))
    }
}

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(SHAPE)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            let values = match &*key {
                "origin" => map.next_value()?,
                "image" | "resolution" | "negate" | "occupied_thresh" | "free_thresh" | "mode" => {
                    Vec::from_iter(map.next_value::<Option<String>>()?)
                }
                _ => map.next_value::<IgnoredAny>().map(|_| Vec::new())?,
            };
            self.0.push((key, values));
        }
        Ok(self)
    }
}
