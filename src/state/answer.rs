//! What the node says about a plan.

use std::sync::Arc;
use std::time::Duration;

use glam::{DQuat, DVec3};

use super::inputs::{Header, Plan};
use crate::report::Report;
use crate::{Error, Thinned};

pub type Pose = (DVec3, DQuat);

#[derive(Clone, Debug)]
pub struct Answer {
    pub plan: Arc<Plan>,
    pub header: Header,
    pub outcome: Result<Thinned, Error>,
    pub took: Duration,
}

impl Answer {
    pub fn report(&self) -> Report {
        Report::new(self.plan.positions.len(), &self.outcome, self.took)
    }

    /// None for a refusal.
    pub fn waypoints(&self) -> Vec<Pose> {
        self.facing_ahead(&self.kept_positions())
    }

    /// None for a refusal.
    pub fn dense(&self) -> Vec<Pose> {
        self.outcome.as_ref().map_or(vec![], |thinned| self.facing_ahead(&thinned.resample(&self.kept_positions())))
    }

    fn kept_positions(&self) -> Vec<DVec3> {
        self.outcome.iter().flat_map(|thinned| &thinned.kept).map(|&pose| self.plan.positions[pose]).collect()
    }

    /// Each pose faces the next. One that has nowhere to go faces as the next does, and the last as the goal.
    fn facing_ahead(&self, positions: &[DVec3]) -> Vec<Pose> {
        let mut poses: Vec<_> = positions.iter().map(|&position| (position, self.plan.goal_orientation)).collect();
        for pose in (1..poses.len()).rev() {
            let step = (positions[pose] - positions[pose - 1]).truncate();
            poses[pose - 1].1 =
                if step.length() > 0.0 { DQuat::from_rotation_z(step.to_angle()) } else { poses[pose].1 };
        }
        poses
    }
}
