"""A standing route, under a changing map and changing transforms."""

import math

from client import ARCH, LATCHED, OPEN, grid, patch, path, points, transform
from lawnpath.msg import ShortcutReport as Report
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
