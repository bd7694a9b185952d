//! The words that lead to one station, with their prices. The checker has not seen them yet.

use super::words::Word;

#[derive(Clone, Copy)]
pub struct Offer {
    pub price: f64,
    /// The node that it leaves.
    pub source: usize,
    pub word: Word,
    /// The share of its wanted gap that the probe found the body to have. The price counts on that.
    pub gap_share: f64,
}

#[derive(Default)]
pub struct Offers {
    list: Vec<Offer>,
    /// No dearer one is wanted.
    pub bound: f64,
    /// How much dearer than the best an offer may be.
    slack: f64,
}

impl Offers {
    pub fn restart(&mut self, bound: f64, slack: f64) {
        (self.bound, self.slack) = (bound, slack);
        self.list.clear();
    }

    pub fn add(&mut self, offer: Offer) {
        if offer.price < self.bound {
            self.list.push(offer);
            self.bound = self.bound.min(offer.price + self.slack);
        }
    }

    /// The best of them. `judge` gives one's real price, which is no lower, if it is allowed at all.
    pub fn best(&mut self, judge: impl Fn(&Offer) -> Option<f64>) -> Option<Offer> {
        self.list.retain(|offer| offer.price < self.bound);
        self.list.sort_by(|a, b| a.price.total_cmp(&b.price));
        let (mut best, mut bound) = (None, self.bound);
        for offer in &self.list {
            if offer.price >= bound {
                break;
            }
            if let Some(price) = judge(offer).filter(|&price| price < bound) {
                (best, bound) = (Some(Offer { price, ..*offer }), price);
            }
        }
        best
    }
}
