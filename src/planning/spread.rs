//! Spreads robots over a grid of zones, one to each.

use super::dispatch::check_fleet;
use super::transport::{matching, places};
use crate::error::{Error, Status};

/// One robot's move between `(row, col)` zones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// A zone with a robot to spare.
    pub from: (usize, usize),
    /// A zone with none.
    pub to: (usize, usize),
}

impl Move {
    /// The number of single side-steps.
    #[must_use]
    pub fn steps(&self) -> usize {
        self.from.0.abs_diff(self.to.0) + self.from.1.abs_diff(self.to.1)
    }
}

/// Given the robots in each zone, the moves that leave one in every zone with the fewest side-steps in all.
///
/// ```
/// let moves = lawnpath::spread(&[vec![1, 1, 0], vec![1, 1, 1], vec![1, 2, 1]])?;
/// assert_eq!(moves.iter().map(lawnpath::Move::steps).sum::<usize>(), 3);
/// # Ok::<(), lawnpath::Error>(())
/// ```
///
/// # Errors
/// [`Status::InvalidPlan`] unless the rows are equally long and there are as many robots as zones, 1 to 2,000.
pub fn spread(counts: &[Vec<usize>]) -> Result<Vec<Move>, Error> {
    let invalid = |message| Err(Error::new(Status::InvalidPlan, message));
    let cols = counts.first().map_or(0, Vec::len);
    if let Some(row) = counts.iter().position(|row| row.len() != cols) {
        return invalid(format!("row {row} has {} zones, but row 0 has {cols}", counts[row].len()));
    }
    let zones = counts.len() * cols;
    check_fleet(zones)?;
    let robots = counts.iter().flatten().fold(0_usize, |sum, &count| sum.saturating_add(count));
    if robots != zones || zones == 0 {
        return invalid(format!("there are {robots} robots for {zones} zones; give as many robots as zones"));
    }

    // By the triangle inequality, moving a zone's only robot to make room for another never saves a step.
    let each_zone = || (0..zones).map(|zone| ((zone / cols, zone % cols), counts[zone / cols][zone % cols]));
    let spare: Vec<_> =
        each_zone().flat_map(|(zone, count)| std::iter::repeat_n(zone, count.saturating_sub(1))).collect();
    let empty: Vec<_> = each_zone().filter(|&(_, count)| count == 0).map(|(zone, _)| zone).collect();
    let ((crowds, robots_at), (_, zones_at)) = (places(&spare), places(&empty));
    let steps = |crowd: usize, zone: usize| Move { from: crowds[crowd], to: empty[zone] }.steps() as i64;
    let mut pairs = matching(&robots_at, &zones_at, steps);
    pairs.sort_unstable();
    Ok(pairs.into_iter().map(|(robot, zone)| Move { from: spare[robot], to: empty[zone] }).collect())
}
