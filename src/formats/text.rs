//! Words and numbers from users' files.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, Visitor};

/// A number with a decimal point or comma. A comma that was the delimiter never gets this far.
pub fn number(field: &str) -> Option<f64> {
    field.parse().ok().or_else(|| field.trim().replace(',', ".").replace('\u{2212}', "-").parse().ok())
}

/// Finite numbers that are parted by commas, perhaps in brackets.
pub fn numbers<const N: usize>(text: &str) -> Option<[f64; N]> {
    let number = |word: &str| word.trim().parse().ok().filter(|number: &f64| number.is_finite());
    text.trim_matches(['[', ']']).split(',').map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// Says that a name is not known, and which of the known ones it may be a slip for.
pub fn no_parameter<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let likeness = |known: &&str| strsim::normalized_damerau_levenshtein(known, &name.to_lowercase());
    let nearest = known.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|known| likeness(known) > 0.6);
    let hint = nearest.map_or(String::new(), |known| format!(". Did you mean {known}?"));
    format!("there is no parameter {}{hint}", quoted(name))
}

/// A word for on or off, as YAML and spreadsheets write them.
pub fn switch(field: &str) -> Option<bool> {
    match &*field.trim().to_lowercase() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// The start of a user's text, in quotes, for a message.
pub fn quoted(text: &str) -> String {
    format!("{:?}", shortened(text, 60))
}

pub fn shortened(text: &str, symbols: usize) -> String {
    text.char_indices().nth(symbols).map_or_else(|| text.to_owned(), |(end, _)| format!("{}...", &text[..end]))
}

/// One line that cannot steer a terminal: control codes, and those that reorder text, are spelled out.
pub fn printable(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for symbol in text.chars() {
        if symbol.is_control() || matches!(symbol, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            line.extend(symbol.escape_default());
        } else {
            line.push(symbol);
        }
    }
    line
}

/// A number in JSON, which may be in quotes.
#[derive(Clone, Copy)]
pub struct Number(pub f64);

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_any(Self(0.0))
    }
}

impl Visitor<'_> for Number {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_f64<E>(self, value: f64) -> Result<Self, E> {
        Ok(Self(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Self, E> {
        Ok(Self(value as f64))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Self, E> {
        Ok(Self(value as f64))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        number(text).map(Self).ok_or_else(|| E::custom(format_args!("{} is not a number", quoted(text))))
    }
}

/// `shape` says what the file should hold, for when it is JSON of another shape.
pub fn json_fault(error: &serde_json::Error, shape: &str) -> String {
    let (place, text) = (format!("line {}, column {}", error.line(), error.column()), error.to_string());
    let cause = text.rsplit_once(" at line ").map_or(&*text, |parts| parts.0);
    match error.classify() {
        serde_json::error::Category::Eof => format!("{place}: the JSON ends too soon. Was the file cut short?"),
        serde_json::error::Category::Data if cause.ends_with("is not a number") => format!("{place}: {cause}"),
        serde_json::error::Category::Data => format!("{place}: expected {shape}"),
        _ => format!("{place}: not valid JSON: {cause}"),
    }
}
