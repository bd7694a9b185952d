//! What the search does when no word reaches any further: it adds more stations.

use super::{AT_PIN, Node, PATIENCE, Search};
use crate::turns::price::UNCUT;
use crate::turns::stations::{Role, Station};
use crate::turns::track::Distance;
use crate::turns::way_round::way_round;

impl Search<'_> {
    pub(super) fn has_stalled(&self, next: usize) -> bool {
        let Some(missed) = self.nodes[..next].get(self.frontier + 1) else { return false };
        let station = &self.nodes[next].station;
        station.at - missed.station.at > PATIENCE * self.site.scale
            || station.role == Role::Goal && missed.station.role != Role::Goal
    }

    /// Adds the stations just beyond the frontier that are seldom needed, and would slow every search.
    pub(super) fn add_stations(&mut self) {
        let stall = self.nodes[self.frontier].station.at;
        let near = stall..stall + PATIENCE * self.site.scale;
        let stations = self.site.slip_roads(near.clone()).chain(self.site.round_transit_flaws(near));
        // One beside a pin would lead past it.
        let stations = stations.filter(|station| self.barriers.iter().all(|pin| (pin - station.at).abs() > AT_PIN));
        self.nodes.extend(stations.map(|station| Node::new(self.site, station, self.grass.before(station.at))));
        self.nodes[self.frontier + 1..].sort_by(|a, b| a.station.at.total_cmp(&b.station.at));
    }

    /// Adds stations that lead from near the frontier to the track further on. Returns where they join it.
    pub(super) fn add_way_round(&mut self) -> Distance {
        let (plan, scale, frontier) = (self.site.checker.plan, self.site.scale, &self.nodes[self.frontier]);
        let (stall, place, tufts) = (frontier.station.at, frontier.station.place, frontier.tufts);
        // A transit that does not fit is the planner's to mend.
        if !(plan.mows_at(place as usize) || plan.rules.max_detour.is_some()) {
            return stall;
        }
        let has_room = |node: &&Node| node.way.is_some() && node.station.at <= stall - 2.0 * scale;
        let from =
            self.nodes[..self.frontier].iter().rev().take(64).find(has_room).unwrap_or(frontier).station.pose.point;
        let barrier = self.barriers.iter().copied().find(|&at| at > stall + AT_PIN).unwrap_or(f64::MAX);
        let is_well_inside = |node: &&Node| match node.station.role {
            Role::On(sound) => node.station.at - self.site.track.sound[sound].from >= scale,
            role => role == Role::Goal || role == Role::Aside && node.station.at > stall + 2.0 * scale,
        };
        let ahead = self.nodes[self.frontier + 1..].iter().take_while(|node| node.station.at <= barrier);
        let goals: Vec<_> = ahead.filter(is_well_inside).take(256).collect();
        let priced: Vec<_> =
            goals.iter().map(|goal| (goal.station.pose.point, UNCUT * self.grass.worth(tufts..goal.tufts))).collect();
        let Some((poses, goal)) = way_round(self.site.checker, from, &priced, scale) else { return stall };
        let joins = goals[goal].station.at;
        let nodes = poses
            .into_iter()
            .map(|pose| Node::new(self.site, Station { pose, at: stall, place, role: Role::Aside }, tufts));
        let next = self.frontier + 1;
        self.nodes.splice(next..next, nodes);
        joins + 3.0 * scale
    }
}
