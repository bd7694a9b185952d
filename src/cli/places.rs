//! Places on the command line: pairs, and the names that a polygon garden has.

use crate::formats::text::quoted;

const NOT_A_PAIR: &str = "expected two numbers joined by a comma, such as 3,4";

#[derive(Clone)]
pub enum Place {
    Pair((f64, f64)),
    Name(String),
}

impl Place {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        pair(text).map(Self::Pair).or_else(|fault| {
            text.contains(char::is_alphabetic).then(|| Self::Name(text.trim().to_owned())).ok_or(fault)
        })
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

pub fn pair(text: &str) -> Result<(f64, f64), &'static str> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    text.split_once(',').and_then(|(first, second)| number(first).zip(number(second))).ok_or(NOT_A_PAIR)
}
