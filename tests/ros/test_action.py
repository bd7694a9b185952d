"""Nav2's SmoothPath action, through rclpy's action client."""

import math

import oracle
import pytest
from action_msgs.msg import GoalStatus
from client import ARCH, OPEN, grid, path, points
from rclpy.action import ActionClient
from unique_identifier_msgs.msg import UUID

SmoothPath = pytest.importorskip("nav2_msgs.action").SmoothPath


@pytest.fixture
def action(robot):
    action = ActionClient(robot.node, SmoothPath, "shortcut/smooth_path")
    robot.until(action.server_is_ready)
    yield action
    action.destroy()


def send(robot, action, plan, seconds=0, nanoseconds=0, **fields):
    goal = SmoothPath.Goal(path=plan, **fields)
    goal.max_smoothing_duration.sec, goal.max_smoothing_duration.nanosec = seconds, nanoseconds
    handle = robot.finish(action.send_goal_async(goal))
    assert handle.accepted
    return handle


def smooth(robot, action, plan, **fields):
    return robot.finish(send(robot, action, plan, **fields).get_result_async())


def test_it_returns_the_dense_path_and_leaves_the_topics_alone(robot, action):
    standing, plan = robot.stand(), path(ARCH[::-1])
    response = smooth(robot, action, plan)
    assert (response.status, response.result.was_completed) == (GoalStatus.STATUS_SUCCEEDED, True)
    assert points(response.result.path) == [(x + 0.5, 0.5) for x in range(4, -1, -1)]
    assert response.result.path.header == plan.header
    robot.spin_for(0.3)
    assert {heard.header.stamp.sec for heard in robot.waypoints + robot.reports} == {standing.header.stamp.sec}


def test_the_smoother_id_names_a_strategy(robot, action):
    rows = [".....", ".##..", ".##..", "....."]
    robot.maps.publish(grid(rows))
    cells = [(3, 0), (2, 0), (1, 0), (0, 0), (0, 1), (0, 2), (0, 3), (0, 4), (1, 4), (2, 4), (3, 4), (3, 3), (2, 3)]
    plan = path([(col + 0.5, row + 0.5) for row, col in cells[1:]])
    robot.set_parameters(dense_spacing=100)
    for strategy, other in (("farthest", "fewest"), ("fewest", "farthest")):
        robot.set_parameters(strategy=strategy)
        plan.header.stamp.sec += 1000
        expected = points(robot.ask(plan)[1])
        assert points(smooth(robot, action, plan).result.path) == expected
        assert points(smooth(robot, action, plan, smoother_id=other).result.path) != expected


def test_past_its_time_it_returns_a_valid_path_as_not_completed(robot, action):
    robot.stand()
    response = smooth(robot, action, path(ARCH), nanoseconds=1)
    assert (response.status, response.result.was_completed) == (GoalStatus.STATUS_SUCCEEDED, False)
    assert points(response.result.path) == ARCH


def test_refusals_have_nav2s_codes(robot, action):
    def code(plan, **fields):
        response = smooth(robot, action, plan, **fields)
        assert (response.status, response.result.path.poses) == (GoalStatus.STATUS_ABORTED, [])
        if not hasattr(response.result, "error_code"):
            pytest.skip("this distribution's SmoothPath has no error codes")
        assert response.result.error_msg
        return response.result.error_code

    assert code(path(ARCH)) == 504
    robot.maps.publish(grid([*OPEN[:2], "..#.."]))
    robot.ask(path(ARCH[:2]))
    assert [code(path(ARCH), check_for_collisions=checks) for checks in (False, True)] == [503, 503]
    assert [code(path(route)) for route in ([], [(math.nan, 0)], [(99, 0)])] == [505] * 3
    assert code(path(ARCH), smoother_id="simple_smoother") == 501


def test_a_long_goal_is_acknowledged_at_once_does_not_hold_up_plans_and_can_be_cancelled(robot, action):
    robot.set_parameters(clearance=1000, strategy="fewest", time_budget=0)
    robot.maps.publish(grid(oracle.OPEN_LAWN))
    robot.ask(path([(0.5, 0.5)]))
    handle = send(robot, action, path(oracle.endless_work()), seconds=3600)
    robot.set_parameters(clearance=0)
    robot.ask(path(ARCH))

    assert len(robot.finish(handle.cancel_goal_async()).goals_canceling) == 1
    assert robot.finish(handle.get_result_async()).status == GoalStatus.STATUS_CANCELED
    assert robot.finish(handle.cancel_goal_async()).goals_canceling == []


def test_an_unknown_goal_has_no_result(robot):
    name = "shortcut/smooth_path/_action/get_result"
    response = robot.call(SmoothPath.Impl.GetResultService, name, goal_id=UUID(uuid=[7] * 16))
    assert response.status == GoalStatus.STATUS_UNKNOWN
