//! One pose of a JSON or YAML list, flattened to a row of fields as it is read. No tree of the file is built, since
//! that would take many times the file's size.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::formats::text::{number, quoted, shortened};

/// Fields beyond these are skipped.
const MOST_FIELDS: usize = 256;
const LONGEST_TEXT: usize = 200;
/// The keys under which a pose's parts are looked for.
const PARTS: [&str; 9] =
    ["pose", "position", "pos", "point", "translation", "orientation", "quaternion", "rotation", "header"];

pub enum Field {
    Number(f64),
    Text(String),
    /// Anything else, in words.
    Other(&'static str),
}

impl Field {
    pub fn number(&self) -> Result<f64, String> {
        match self {
            Self::Number(value) => Ok(*value),
            Self::Text(text) => number(text).ok_or_else(|| format!("{} is not a number", quoted(text))),
            Self::Other(what) => Err(format!("{what} is not a number")),
        }
    }

    pub fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }
}

/// The fields of a list have no names. Those of an object have their paths, such as `.pose.position.x`.
#[derive(Default)]
pub struct Row {
    pub names: Vec<String>,
    pub fields: Vec<Field>,
}

impl Row {
    pub fn reader(&mut self) -> Reader<'_> {
        self.names.clear();
        self.fields.clear();
        Reader { row: self, path: None }
    }

    pub fn is_bare(&self) -> bool {
        self.names.iter().all(String::is_empty)
    }

    pub fn frame(&self) -> Option<&str> {
        Some(self.fields[self.names.iter().position(|name| name.ends_with(".frame_id"))?].text())
    }
}

pub struct Reader<'a> {
    row: &'a mut Row,
    /// `None` for the pose itself.
    path: Option<String>,
}

impl Reader<'_> {
    #[expect(clippy::unnecessary_wraps, reason = "every caller returns it as it is")]
    fn add<E>(self, field: Field) -> Result<(), E> {
        if self.row.fields.len() < MOST_FIELDS {
            self.row.names.push(self.path.unwrap_or_default());
            self.row.fields.push(field);
        }
        Ok(())
    }

    fn is_under(&self, keys: &[&str]) -> bool {
        let key = self.path.as_deref().and_then(|path| path.rsplit('.').next());
        key.is_none_or(|key| keys.iter().any(|known| known.eq_ignore_ascii_case(key.trim())))
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        source.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a pose")
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.add(Field::Number(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.add(Field::Number(value as f64))
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.add(Field::Number(value as f64))
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.add(Field::Text(shortened(text, LONGEST_TEXT)))
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.add(Field::Other(if value { "true" } else { "false" }))
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.add(Field::Other("null"))
    }

    fn visit_none<E>(self) -> Result<(), E> {
        self.add(Field::Other("null"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Some(path) = &self.path else {
            while items.next_element_seed(Reader { row: self.row, path: Some(String::new()) })?.is_some() {}
            return Ok(());
        };
        // A quaternion as a list is left alone, since its w may be first or last.
        let is_position = self.is_under(&PARTS[..5]);
        for axis in ["x", "y"].into_iter().filter(|_| is_position) {
            if items.next_element_seed(Reader { row: self.row, path: Some(format!("{path}.{axis}")) })?.is_none() {
                return Ok(());
            }
        }
        IgnoredAny.visit_seq(items)?;
        self.add(Field::Other("a list"))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        if !self.is_under(&PARTS) {
            IgnoredAny.visit_map(entries)?;
            return self.add(Field::Other("an object"));
        }
        while let Some(key) = entries.next_key::<String>()? {
            let path = format!("{}.{}", self.path.as_deref().unwrap_or_default(), shortened(&key, LONGEST_TEXT));
            entries.next_value_seed(Reader { row: self.row, path: Some(path) })?;
        }
        Ok(())
    }
}
