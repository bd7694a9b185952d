"""What the node answers to a map and a plan."""

import json
import math
import os
import random
from pathlib import Path as FilePath

import oracle
import pytest
from client import ARCH, CELL_LINE, LATCHED, OPEN, VOLATILE, grid, path, points, set_yaw, transform, yaw_of
from geometry_msgs.msg import PoseArray
from lawnpath.msg import Route
from lawnpath.msg import ShortcutReport as Report
from nav_msgs.msg import OccupancyGrid, Path
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray


def thin(robot, rows, cells, resolution=1.0, origin=(0.0, 0.0), yaw=0.0, offsets=((0.5, 0.5),)):
    """The node's kept indices. The frame is new each time, so that only the new map can answer the plan."""
    on_grid = [((col + dx) * resolution, (row + dy) * resolution) for row, col in cells for dx, dy in offsets]
    cos, sin = math.cos(yaw), math.sin(yaw)
    plan = path([(origin[0] + x * cos - y * sin, origin[1] + x * sin + y * cos) for x, y in on_grid])
    plan.header.frame_id = f"map_{plan.header.stamp.sec}"
    robot.maps.publish(grid(rows, resolution, origin, yaw, plan.header.frame_id))
    report, waypoints = robot.ask(plan)
    assert points(waypoints) == [points(plan)[index] for index in report.kept]
    return list(report.kept)


def test_worked_examples(robot):
    route = [(3, 0), (2, 0), (1, 0), (0, 0), (0, 1), (0, 2), (0, 3), (1, 4)]
    assert thin(robot, [".....", ".##..", ".##..", "....."], route) == [0, 3, 6, 7]
    assert thin(robot, ["...", ".#.", "..."], [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0)]) == [0, 6]


@pytest.mark.parametrize("offsets", [[(0.5, 0.5)], [(0.0, 0.0)], [(0.1, 0.2), (0.9, 0.5), (0.4, 0.8)]])
def test_seeded_routes_agree_with_the_oracle_at_any_origin(robot, offsets):
    placements = [(1.0, (0.0, 0.0), 0.0), (0.05, (-7.3, 2.1), 2.4), (0.1, (512345.6, 5412345.7), -0.7)]
    for seed in range(45):
        generator = random.Random(seed)
        rows = oracle.lawn(generator, 14, 19)
        cells = oracle.wander(generator, rows, 120)
        expected = oracle.kept(rows, [cell for cell in cells for _ in offsets])
        assert thin(robot, rows, cells, *placements[seed % 3], offsets) == expected, seed


def test_headers_headings_figures_and_dense_output(robot):
    dense = robot.listen(Path, "waypoints_dense")
    robot.maps.publish(grid([".....", ".###.", "....."]))
    plan = path([(0.5, 1.5), (0.5, 2.5), (1.5, 2.5), (2.5, 2.5), (3.5, 2.5), (4.5, 2.5), (4.5, 1.5)], frame="")
    set_yaw(plan.poses[-1].pose.orientation, 1.0)
    report, waypoints = robot.ask(plan)
    assert list(report.kept) == [0, 3, 6]
    assert [yaw_of(pose) for pose in waypoints.poses] == pytest.approx([math.atan(0.5), -math.atan(0.5), 1.0])
    assert (report.input_poses, report.fault_index, report.tight_legs, report.message) == (7, -1, 0, "")
    assert (report.input_length, report.length, report.max_deviation) == pytest.approx((6, 2 * 5**0.5, 2 / 5**0.5))

    robot.until(lambda: dense and dense[-1].poses)
    # Each leg clips a corner of the bed, where one pose gives way to two that are outside it.
    assert len(dense[-1].poses) == 9 and points(dense[-1])[::4] == points(waypoints)
    assert not any(1 <= x < 4 and 1 <= y < 2 for x, y in points(dense[-1]))
    for part in (report, waypoints, dense[-1], *waypoints.poses, *dense[-1].poses):
        assert (part.header.frame_id, part.header.stamp) == ("map", plan.header.stamp)


def test_a_late_subscriber_gets_the_answer_to_a_one_pose_plan(robot):
    robot.maps.publish(grid(OPEN))
    robot.ask(path([(1.25, 1.75)]))
    late = [robot.listen(Path, topic) for topic in ("waypoints", "waypoints_dense")]
    robot.until(lambda: all(late))
    assert [points(heard[-1]) for heard in late] == [[(1.25, 1.75)], [(1.25, 1.75)] * 3]


def test_each_bad_input_gives_no_waypoints_and_its_cause_and_the_next_plan_is_answered(robot):
    short, unscaled, huge = grid(OPEN), grid(OPEN, resolution=0.0), OccupancyGrid()
    short.data = short.data[:-1]
    huge.info.width, huge.info.height, huge.info.resolution = 65536, 65536, 1.0
    cases = [
        (None, path([]), Report.EMPTY_PLAN, -1, "empty"),
        (None, path([(0.5, 0.5), (math.nan, 0.5)]), Report.INVALID_PLAN, 1, "not finite"),
        (None, path([(0.5, 0.5), (1e15, 0.5)]), Report.OFF_MAP, 1, "1e15"),
        (None, path(ARCH, frame="odom"), Report.NO_TRANSFORM, -1, '"odom" to the map\'s frame "map"'),
        (grid([".....", ".....", "..#.."]), path(ARCH), Report.BLOCKED, 4, "(x 2.5, y 2.5)"),
        (short, path(ARCH), Report.INVALID_MAP, -1, "data length is 14"),
        (unscaled, path(ARCH), Report.INVALID_MAP, -1, "resolution"),
        (huge, path(ARCH), Report.INVALID_MAP, -1, "65536 x 65536"),
    ]
    robot.stand()
    for bad_map, plan, status, index, cause in cases:
        if bad_map:
            robot.maps.publish(bad_map)
        report, waypoints = robot.ask(plan, status)
        assert (waypoints.poses, report.fault_index) == ([], index)
        assert cause in report.message
        robot.stand()


@pytest.mark.parametrize("qos", [LATCHED, VOLATILE], ids=["latched", "volatile"])
def test_a_plan_waits_for_its_map_and_is_answered_once(start, connect, qos):
    start(**CELL_LINE)
    robot, plan = connect(map_qos=qos, plan_qos=qos), path(ARCH)
    robot.plans.publish(plan)
    assert robot.until(lambda: robot.reports)[0].status == Report.NO_MAP
    robot.maps.publish(grid(OPEN))
    robot.outcome(plan)
    robot.spin_for(0.5)
    assert (len(robot.waypoints), len(robot.reports)) == (1, 2)


@pytest.mark.parametrize(
    ("second", "robot_x", "cause"),
    [(0, None, ""), (9, None, "its stamp is"), (9, 0.5, ""), (0, 2.5, "not at its start")],
)
def test_a_plan_from_before_the_node_started_is_answered_only_if_it_may_still_be_wanted(
    start, client, second, robot_x, cause
):
    plan = path(ARCH)
    plan.header.stamp.sec = second
    client.node.create_publisher(OccupancyGrid, "map", LATCHED).publish(grid(OPEN))
    client.node.create_publisher(Path, "plan", LATCHED).publish(plan)
    waypoints, reports = client.listen(Path, "waypoints"), client.listen(Report, "shortcut/report")
    if robot_x:
        client.node.create_publisher(TFMessage, "/tf_static", LATCHED).publish(
            transform("map", "base_link", robot_x, 0.5)
        )
    start(**CELL_LINE)
    report = client.until(lambda: reports)[0]
    assert (report.status, list(report.kept)) == ((Report.INVALID_PLAN, []) if cause else (Report.OK, [0, 8]))
    assert cause in report.message
    client.spin_for(0.3)
    assert any(heard.poses for heard in waypoints) == (not cause)


@pytest.mark.parametrize("qos", [LATCHED, VOLATILE], ids=["latched", "volatile"])
def test_a_burst_ends_with_the_last_answer_and_nothing_after_it(start, connect, qos):
    start(**CELL_LINE)
    robot = connect(plan_qos=qos)
    robot.stand()
    plans = [path(ARCH[n % 4 :]) for n in range(500)]
    for plan in plans:
        robot.plans.publish(plan)
    robot.outcome(plans[-1])
    robot.spin_for(0.5)
    answered = [waypoints.header.stamp.sec for waypoints in robot.waypoints]
    assert answered == sorted(set(answered)) and answered[-1] == plans[-1].header.stamp.sec


def test_markers_show_tight_legs_and_the_place_of_a_refusal(start, connect):
    start(clearance=0.7)
    robot = connect()
    arrays = robot.listen(MarkerArray, "shortcut/markers")

    def marker(name):
        return robot.until(lambda: arrays and [one for one in arrays[-1].markers if one.ns == name])[0]

    robot.maps.publish(grid([".....", "...#.", "....."]))
    assert robot.ask(path([(0.5, 0.5), (2.5, 0.5)]))[0].tight_legs == 1
    assert [point.x for point in marker("tight_legs").points] == [0.5, 2.5]
    robot.ask(path([(0.5, 1.5), (4.5, 1.5)]), Report.BLOCKED)
    assert (marker("refusal").pose.position.x, marker("refusal").pose.position.y) == (3.5, 1.5)
    # rviz clears every namespace only for this.
    assert all((array.markers[0].action, array.markers[0].ns) == (Marker.DELETEALL, "") for array in arrays)


def test_a_newer_plan_does_not_wait_for_an_older_one(robot):
    robot.set_parameters(**oracle.ENDLESS)
    robot.maps.publish(grid(oracle.OPEN_LAWN))
    robot.ask(path([(0.5, 0.5)]))
    robot.plans.publish(slow := path(oracle.endless_work()))
    robot.spin_for(1)
    robot.ask(path([(1.5, 1.5)]))
    assert slow.header.stamp not in [waypoints.header.stamp for waypoints in robot.waypoints]


def test_a_rounded_route_through_a_via_point_is_the_same_on_every_topic_in_the_plans_frame(start, connect):
    start(turning_radius=0.5, plan_kind="transit", footprint='"[[0.3, 0.1], [0.3, -0.1], [-0.1, 0.0]]"')
    robot = connect()
    routes, dense = robot.listen(Route, "shortcut/route"), robot.listen(Path, "waypoints_dense")
    arrays = robot.listen(MarkerArray, "shortcut/markers")
    robot.node.create_publisher(TFMessage, "/tf_static", LATCHED).publish(
        transform("map", "odom", 9.0, 0.0, math.pi / 2)
    )
    robot.maps.publish(grid(["." * 100] * 100, 0.1))
    via, corners = robot.publisher(PoseArray, "via_points"), [(1, 1), (5, 6), (9, 1)]
    via.publish(PoseArray(poses=[one.pose for one in path([(0, 9), (5, 6.2)]).poses]))
    robot.spin_for(0.5)
    report, waypoints = robot.ask(plan := path(corners, frame="odom"))
    robot.until(
        lambda: routes and dense and arrays and routes[-1].pieces and dense[-1].poses and len(arrays[-1].markers) > 2
    )

    route = routes[-1]
    assert (route.header, route.sharp_turns) == (plan.header, 0) and "skipped via point 0" in report.message
    assert {(1, 1), (5, 6), (9, 1)} <= set(points(waypoints)) <= set(points(dense[-1]))
    assert {(piece.start.x, piece.start.y) for piece in route.pieces} <= set(points(waypoints))
    assert route.pieces[0].start.yaw == pytest.approx(yaw_of(waypoints.poses[0])) == pytest.approx(0.9, abs=0.05)
    assert route.turning == pytest.approx(sum(abs(piece.turn) for piece in route.pieces))
    assert route.least_clearance == pytest.approx(1.0, abs=1e-3)
    assert {"transit", "turn", "direction", "via_points", "body"} <= {marker.ns for marker in arrays[-1].markers}

    via.publish(PoseArray())
    robot.spin_for(0.3)
    assert len(robot.ask(path(corners, frame="odom"))[0].kept) == 2


@pytest.mark.skipif("LAWNPATH_DATA" not in os.environ, reason="LAWNPATH_DATA is not set")
def test_a_real_plan_on_its_costmap_is_answered(start, client):
    folder = FilePath(os.environ["LAWNPATH_DATA"]) / "nav2/nav2_depot"
    poses = json.loads((folder / "navfn.json").read_text())["routes"][0]["poses"]
    # The simulation is the one node that reads map files.
    start("-r", "shortcut/trajectory:=unheard", executable="lawn_sim", map=folder / "costmap.yaml")
    start(clearance=0.1)
    reports = client.listen(Report, "shortcut/report")
    client.until(lambda: client.node.count_publishers("map"))
    plans = client.publisher(Path, "plan")
    client.spin_for(0.5)
    plans.publish(path([pose[:2] for pose in poses]))
    report = client.until(lambda: reports and reports[-1].kept and reports[-1])
    assert (report.status, report.kept[0], report.kept[-1]) == (Report.OK, 0, len(poses) - 1)
    assert len(report.kept) < len(poses) / 10 and report.length < report.input_length
