//! What the tests and the benchmarks share.
#![allow(dead_code, reason = "each user takes a part")]

pub mod body;
pub mod cells;
pub mod checker;
pub mod crowded;
pub mod data;
pub mod field;
pub mod garden;
pub mod inspector;
pub mod lawn;
pub mod maze;
pub mod mown;
pub mod oracle;
pub mod patterns;
pub mod pieces;
pub mod random;
