//! The latest transform between each frame and its parent. No history is kept, so a clock that jumps back
//! (a bag that loops, a simulator that restarts) needs no special care.

use std::collections::HashMap;

use glam::DAffine3;

use super::inputs::{Link, plain_frame};

#[derive(Default)]
pub struct Transforms(HashMap<String, (String, DAffine3)>);

impl Transforms {
    pub fn update(&mut self, link: &Link) {
        let child = plain_frame(&link.child);
        match link.transform {
            Some(transform) => self.0.insert(child.to_owned(), (plain_frame(&link.parent).to_owned(), transform)),
            // The previous one is known to be out of date, and using it would be a guess.
            None => self.0.remove(child),
        };
    }

    /// What takes positions in frame `from` to frame `to`.
    pub fn between(&self, from: &str, to: &str) -> Option<DAffine3> {
        let above_target: Vec<_> = self.ancestors(plain_frame(to)).collect();
        self.ancestors(plain_frame(from)).find_map(|(frame, from_source)| {
            let (_, from_target) = above_target.iter().find(|(other, _)| *other == frame)?;
            Some(from_target.inverse() * from_source)
        })
    }

    /// A frame and those above it, each with what takes the frame's positions there.
    fn ancestors<'a>(&'a self, frame: &'a str) -> impl Iterator<Item = (&'a str, DAffine3)> {
        let parent = |&(frame, so_far): &(&str, DAffine3)| {
            self.0.get(frame).map(|(parent, transform)| (parent.as_str(), *transform * so_far))
        };
        // A misconfigured tree can hold a loop.
        std::iter::successors(Some((frame, DAffine3::IDENTITY)), parent).take(self.0.len() + 1)
    }
}
