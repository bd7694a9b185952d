//! Places on the command line: pairs, and the names that a polygon garden has.

use crate::formats::text::{numbers, quoted};

const NOT_A_PAIR: &str = "expected two numbers joined by a comma, such as 3,4";

#[derive(Clone)]
pub enum Place {
    Pair((f64, f64)),
    Name(String),
}

impl Place {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let name = || text.contains(char::is_alphabetic).then(|| Self::Name(text.trim().to_owned()));
        numbers(text).map(|pair: [f64; 2]| Self::Pair(pair.into())).or_else(name).ok_or(NOT_A_PAIR)
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Pair((first, second)) => write!(f, "{first},{second}"),
            Self::Name(name) => f.write_str(&quoted(name)),
        }
    }
}
