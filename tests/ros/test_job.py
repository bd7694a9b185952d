"""A mower's job through the node: mowing, docks and timing."""

import itertools
import math

import pytest
from client import BODY, LATCHED, VOLATILE, along, grid, path, points, transform
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from lawnpath.msg import Route, Trajectory
from lawnpath.msg import ShortcutReport as Report
from map_msgs.msg import OccupancyGridUpdate
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

STRIPES = along([(2 + 6 * end, 2.05 + 0.5 * n) for n in range(8) for end in (n % 2, 1 - n % 2)])


@pytest.fixture
def mower(start, connect):
    start(footprint=f"'{BODY}'", turning_radius=0.25, max_speed=0.5, time_budget=0)
    robot = connect()
    robot.trajectories = robot.answers(Trajectory, "shortcut/trajectory")
    robot.maps.publish(grid(["." * 100] * 100, 0.1))
    return robot


def trajectory(mower, plan):
    mower.ask(plan)
    return mower.until(lambda: [one for one in mower.trajectories if one.header == plan.header and one.poses])[-1].poses


def test_mowing_needs_no_parameter_of_its_own_and_is_no_warning(mower, log):
    heard, arrays = (
        mower.listen(DiagnosticArray, "/diagnostics", VOLATILE),
        mower.listen(MarkerArray, "shortcut/markers"),
    )
    poses = trajectory(mower, path(STRIPES))
    assert all(min(math.dist((5, 2.05 + 0.5 * n), (one.pose.x, one.pose.y)) for one in poses) < 0.06 for n in range(8))
    assert all(one.blade for one in poses[:-1]) and "m² uncut" in mower.reports[-1].message

    mower.until(lambda: heard and "uncut" in heard[-1].status[0].message)
    assert heard[-1].status[0].level == DiagnosticStatus.OK and "WARN" not in log.read_text()
    mower.until(lambda: arrays and {"stripe", "turn", "direction"} <= {marker.ns for marker in arrays[-1].markers})


@pytest.mark.parametrize("max_detour", [0, 1])
def test_a_toy_on_a_stripe_is_passed_with_max_detour_and_stops_the_mower_without(mower, max_detour):
    routes, arrays = mower.answers(Route, "shortcut/route"), mower.listen(MarkerArray, "shortcut/markers")
    mower.set_parameters(max_detour=max_detour)
    trajectory(mower, plan := path(STRIPES))
    mower.patches.publish(OccupancyGridUpdate(x=49, y=39, width=3, height=3, data=[100] * 9))
    if max_detour:
        before, after = mower.until(lambda: routes and routes[0] != routes[-1] and (routes[0], routes[-1]))
        for old, new in zip(before.pieces[:5], after.pieces[:5], strict=True):
            assert (new.start.x, new.start.y, new.length) == pytest.approx((old.start.x, old.start.y, old.length))
        assert len(after.pieces) > len(before.pieces)
        mower.until(lambda: arrays and {"detour", "uncut"} <= {marker.ns for marker in arrays[-1].markers})
    else:
        mower.outcome(plan, Report.BLOCKED)
        mower.until(lambda: not mower.trajectories[-1].poses)


def test_the_trajectory_backs_out_of_the_dock_within_the_limits_and_is_in_the_plans_frame(mower):
    mower.set_parameters(dock=f"2,5,{math.pi}")
    mower.node.create_publisher(TFMessage, "/tf_static", LATCHED).publish(transform("map", "odom", 1.0, 2.0))
    poses = trajectory(mower, path(along([(1, 3), (6, 6)]), frame="odom"))
    assert [(one.pose.x, one.pose.y) for one in (poses[0], poses[-1])] == [pytest.approx((1, 3)), pytest.approx((6, 6))]
    assert points(mower.waypoints[-1])[-1] == (6, 6) and not any(one.blade for one in poses)
    assert (poses[0].speed, poses[-1].speed) == (0, 0) and poses[1].speed < 0 and poses[1].pose.y == pytest.approx(3)
    assert max(one.speed for one in poses) == pytest.approx(0.5)
    for first, second in itertools.pairwise(poses):
        assert abs(second.speed - first.speed) <= 0.5 * (second.time - first.time) + 1e-9
