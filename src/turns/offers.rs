//! The ways to one station, cheapest first. Each is looked into only as far as it takes to show that another is better.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::words::Word;

/// What is known of a way. Once it has a word, each stage costs more to reach, and can only raise its price.
#[derive(Clone, Copy)]
pub enum Stage {
    /// Only a guess, from how far it leads. No word has been made yet.
    Unworded { is_sharp: bool },
    /// Its form, and the grass that it leaves.
    Weighed(Word),
    /// The share of its wanted gap that the probe found the body to have.
    Probed(Word, f64),
    /// The checker allows it.
    Judged(Word),
}

#[derive(Clone, Copy)]
pub struct Offer {
    pub price: f64,
    /// The node that it leaves.
    pub source: usize,
    pub stage: Stage,
}

#[derive(Default)]
pub struct Offers {
    list: Vec<Offer>,
    /// The price of each that is waiting, and its number. Of equal prices the earlier comes first.
    queue: BinaryHeap<Reverse<(i64, usize)>>,
    /// No dearer one is wanted.
    pub bound: f64,
}

impl Offers {
    /// Prices are rounded to this, so that rounding never gives equal corners different turns.
    pub const SAME_PRICE: f64 = 1e-6;

    pub fn restart(&mut self, bound: f64) {
        self.bound = bound;
        self.list.clear();
        self.queue.clear();
    }

    #[inline]
    pub fn add(&mut self, offer: Offer) {
        if offer.price < self.bound {
            self.queue.push(Reverse(((offer.price / Self::SAME_PRICE) as i64, self.list.len())));
            self.list.push(offer);
        }
    }

    pub fn take_cheapest(&mut self) -> Option<Offer> {
        self.queue.pop().map(|Reverse((_, number))| self.list[number])
    }
}
