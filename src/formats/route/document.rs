//! Finds the list of poses in a JSON or YAML document, in one pass and in memory that the poses bound.

use std::fmt;

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::list::Poses;
use super::pose::Row;

/// The keys that may hold the list. The first that does wins.
pub const LISTS: [&str; 6] = ["route", "waypoints", "poses", "path", "points", "data"];

#[derive(Default)]
pub struct Document {
    pub poses: Option<Poses>,
    /// Which of [`LISTS`] held them.
    pub key: Option<usize>,
    pub columns: Vec<String>,
    pub frame: Option<String>,
    /// Its `type`.
    pub kind: String,
    /// How many robots' routes our own `dispatch` wrote in it.
    pub robots: usize,
}

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_any(Self::default())
    }
}

/// A value that is neither a list nor an object holds no poses.
macro_rules! holds_nothing {
    ($($method:ident($($type:ty)?)),*) => {$(
        fn $method<E>(self $(, _: $type)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for Document {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of poses")
    }

    holds_nothing!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));
    holds_nothing!(visit_unit(), visit_none());

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        let (mut poses, mut row) = (Poses::default(), Row::default());
        while items.next_element_seed(row.reader())?.is_some() {
            if !poses.add(&row) {
                IgnoredAny.visit_seq(items)?;
                break;
            }
        }
        Ok(Self { poses: Some(poses), ..self })
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        let mut row = Row::default();
        while let Some(key) = entries.next_key::<String>()? {
            let key = key.trim().to_lowercase();
            let list = LISTS.iter().position(|&name| name == key);
            if list.is_some_and(|list| self.key.is_none_or(|best| list <= best)) {
                let inner: Self = entries.next_value()?;
                if inner.poses.is_some() {
                    (self.poses, self.key, self.frame) = (inner.poses, list, inner.frame.or(self.frame));
                }
            } else if key == "assignments" {
                let Assignments(first, robots) = entries.next_value()?;
                (self.poses, self.robots) = (first.or(self.poses), robots);
            } else {
                entries.next_value_seed(row.reader())?;
                let mut texts = row.fields.iter().map(|field| field.text().to_owned());
                match &*key {
                    "columns" => self.columns = texts.collect(),
                    "type" => self.kind = texts.next().unwrap_or_default(),
                    "frame_id" => self.frame = texts.next(),
                    "header" => self.frame = row.frame().map(str::to_owned),
                    _ => {}
                }
            }
        }
        Ok(self)
    }
}

/// The first robot's poses, and the number of robots.
struct Assignments(Option<Poses>, usize);

impl<'de> Deserialize<'de> for Assignments {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_seq(Self(None, 0))
    }
}

impl<'de> Visitor<'de> for Assignments {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of assignments")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(assignment) = items.next_element::<Document>()? {
            self = Self(self.0.or(assignment.poses), self.1 + 1);
        }
        Ok(self)
    }
}
