//! YAML as savers write it.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy};

/// The first document that holds anything, and how many do.
pub struct Documents<T> {
    pub first: Option<T>,
    pub count: usize,
}

/// `shape` says what the file should hold.
pub fn parse<T: DeserializeOwned>(text: &str, shape: &str) -> Result<Documents<T>, String> {
    // OpenCV begins its files with a directive that is not YAML's.
    let text = if text.starts_with("%YAML:") { Cow::from(format!("#{text}")) } else { text.into() };
    let options = serde_saphyr::options! {
        with_snippet: false,
        // Otherwise the key y is true.
        strict_booleans: true,
        duplicate_keys: DuplicateKeyPolicy::PassThrough,
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
        // Room for a plan at the limit of poses.
        budget: serde_saphyr::budget! {
            max_documents: 100_000_000,
            max_events: 100_000_000,
            max_nodes: 100_000_000,
            max_total_scalar_bytes: super::MOST_BYTES as usize,
        },
    };
    serde_saphyr::from_str_multiple_with_options::<Option<T>, _>(&text, options).map_err(|error| {
        let line = error.location().map_or(String::new(), |place| format!("line {}: ", place.line()));
        format!("{line}expected YAML with {shape}. Check the indentation, the brackets and the quotes")
    })
}

impl<T> Default for Documents<T> {
    fn default() -> Self {
        Self { first: None, count: 0 }
    }
}

impl<T> Extend<Option<T>> for Documents<T> {
    fn extend<I: IntoIterator<Item = Option<T>>>(&mut self, documents: I) {
        for document in documents.into_iter().flatten() {
            self.first.get_or_insert(document);
            self.count += 1;
        }
    }
}
