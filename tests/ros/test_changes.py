"""A standing route, under a changing map and changing transforms."""

import math
import signal

import pytest
from client import ARCH, CELL_LINE, LATCHED, OPEN, VOLATILE, Client, grid, patch, path, points, transform
from diagnostic_msgs.msg import DiagnosticArray
from lawnpath.msg import ShortcutReport as Report
from nav_msgs.msg import OccupancyGrid, Path
from tf2_msgs.msg import TFMessage


def test_patches_thin_the_plan_again_and_then_withdraw_it_for_good(robot):
    plan = robot.stand()
    robot.patches.publish(patch(2, 0, [100]))
    assert list(robot.outcome(plan, count=3)[0].kept) == [0, 7, 8]
    robot.patches.publish(patch(2, 2, [100]))
    robot.patches.publish(patch(2, 2, [0]))
    robot.outcome(plan, Report.BLOCKED)
    robot.maps.publish(grid(OPEN))
    robot.spin_for(0.5)
    assert robot.waypoints[-1].poses == []
    robot.stand()


def test_every_patch_of_a_burst_is_applied_and_the_maps_second_copy_undoes_none(robot):
    robot.maps.publish(grid(["#" * 300]))
    robot.ask(path([(0.5, 0.5)]))
    for x in range(300):
        robot.patches.publish(patch(x, 0, [0]))
    robot.spin_for(0.5)
    assert list(robot.ask(path([(x + 0.5, 0.5) for x in range(300)]))[0].kept) == [0, 299]


def test_a_patch_that_does_not_fit_is_reported_until_the_next_map(robot):
    plan = robot.stand()
    robot.patches.publish(patch(4, 0, [0, 0]))
    assert "does not fit" in robot.outcome(plan, Report.INVALID_MAP)[0].message
    robot.ask(path(ARCH), Report.INVALID_MAP)
    robot.stand()


def test_a_plan_in_odom_goes_through_static_and_moving_transforms(robot):
    robot.maps.publish(grid(OPEN))
    robot.node.create_publisher(TFMessage, "/tf_static", LATCHED).publish(transform("map", "dock", yaw=math.pi / 2))
    moving = robot.publisher(TFMessage, "/tf")
    robot.spin_for(0.5)
    plan = path([(y - 10, -x) for x, y in ARCH], frame="odom")
    robot.ask(plan, Report.NO_TRANSFORM)

    moving.publish(transform("dock", "odom", x=10.0))
    _, waypoints = robot.outcome(plan)
    assert (waypoints.header.frame_id, points(waypoints)) == ("odom", [(-9.5, -0.5), (-9.5, -4.5)])
    moving.publish(transform("dock", "odom", x=12.0))
    robot.outcome(plan, Report.OFF_MAP)


def stamped(message, second):
    message.header.stamp.sec = second
    return message


@pytest.mark.parametrize("bed_is_patched", [False, True])
def test_what_piles_up_while_the_node_is_paused_takes_effect_in_the_order_of_its_stamps(start, connect, bed_is_patched):
    node, robot = start(**CELL_LINE), connect()
    for first in range(10, 50, 10):
        robot.maps.publish(stamped(grid(OPEN), first))
        plan = path(ARCH)
        robot.ask(plan)
        node.send_signal(signal.SIGSTOP)
        if bed_is_patched:
            for later in range(1, 5):
                robot.maps.publish(stamped(grid(OPEN), first + later))
            robot.patches.publish(stamped(patch(2, 2, [100]), first + 5))
        else:
            for later in (1, 2):
                robot.patches.publish(stamped(patch(2, 2, [0]), first + later))
            robot.maps.publish(stamped(grid([*OPEN[:2], "..#.."]), first + 3))
        robot.spin_for(0.1)
        node.send_signal(signal.SIGCONT)
        robot.outcome(plan, Report.BLOCKED)
        robot.spin_for(0.2)
        robot.ask(path(ARCH), Report.BLOCKED)
        robot.spin_for(0.2)
        assert robot.waypoints[-1].poses == []


@pytest.mark.parametrize("old_is_found_late", [False, True])
def test_a_restarted_node_does_not_revive_a_plan_that_another_cancelled(start, stack, client, old_is_found_late):
    old, cancel, operator = path(ARCH), path([]), stack.enter_context(Client())
    client.node.create_publisher(OccupancyGrid, "map", LATCHED).publish(grid(OPEN))
    operator.node.create_publisher(Path, "plan", LATCHED).publish(cancel)
    reports = client.listen(Report, "shortcut/report")
    if old_is_found_late:
        node = start()
        client.until(lambda: reports)
        client.spin_for(2.5)
        node.send_signal(signal.SIGSTOP)
    stack.enter_context(Client()).node.create_publisher(Path, "plan", LATCHED).publish(old)
    node.send_signal(signal.SIGCONT) if old_is_found_late else start()
    client.until(lambda: reports)
    client.spin_for(1.5)
    assert (reports[-1].status, reports[-1].header.stamp) == (Report.EMPTY_PLAN, cancel.header.stamp)


def test_once_tf_has_base_link_a_person_behind_the_robot_leaves_the_route_alone(start, connect):
    start()
    robot = connect()
    heard, moving = robot.listen(DiagnosticArray, "/diagnostics", VOLATILE), robot.publisher(TFMessage, "/tf")
    robot.maps.publish(grid(["." * 20] * 3))
    robot.ask(plan := path([(x + 0.5, 1.5) for x in range(20)]))
    assert "stale" not in robot.until(lambda: heard)[-1].status[0].message

    def stays_until(condition):
        robot.until(lambda: moving.publish(transform("map", "base_link", 10.5, 1.5)) or condition())

    def figure(name):
        return {pair.key: pair.value for pair in heard[-1].status[0].values}[name]

    stays_until(lambda: figure("distance_left")[:3] in ("9.0", "8.9"))
    robot.patches.publish(patch(3, 1, [100]))
    stays_until(lambda: figure("patches") == "1")
    assert len(robot.waypoints) == 1
    # Without the transform, all of the route counts again.
    robot.outcome(plan, Report.BLOCKED)
    robot.until(lambda: "missing or stale" in heard[-1].status[0].message)
