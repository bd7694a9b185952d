//! Bounds the work on pairs of areas. A small file can ask for any amount of it.

use crate::limits;

/// The steps taken so far.
#[derive(Default)]
pub struct Work(usize);

impl Work {
    pub fn add(&mut self, steps: usize) -> Result<(), String> {
        self.0 = self.0.saturating_add(steps);
        if self.0 > limits::PAIRING_STEPS {
            return Err("too many of the garden's areas lie in one place. Join them, or split the garden".to_owned());
        }
        Ok(())
    }
}
