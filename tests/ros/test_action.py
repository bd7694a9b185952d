"""Nav2's SmoothPath action, through rclpy's action client."""

import math

import oracle
import pytest
from action_msgs.msg import GoalStatus
from action_msgs.srv import CancelGoal
from client import ARCH, LATCHED, OPEN, VOLATILE, along, grid, path, points
from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import OccupancyGrid
from rclpy.action import ActionClient
from unique_identifier_msgs.msg import UUID

SmoothPath = pytest.importorskip("nav2_msgs.action").SmoothPath
GetCostmap = pytest.importorskip("nav2_msgs.srv").GetCostmap


@pytest.fixture
def open_action(stack):
    def open_action(robot):
        action = ActionClient(robot.node, SmoothPath, "shortcut/smooth_path")
        stack.callback(action.destroy)
        robot.until(action.server_is_ready)
        return action

    return open_action


@pytest.fixture
def action(robot, open_action):
    return open_action(robot)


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


def test_by_default_a_detour_to_a_via_pose_is_kept_and_a_planners_staircase_is_not(start, connect, open_action):
    start()
    action = open_action(robot := connect())
    robot.maps.publish(grid(["." * 100] * 100, 0.1))
    robot.ask(path([(1, 1)]))
    by_the_via = points(smooth(robot, action, path(along([(1, 1), (5, 5), (9, 1)]))).result.path)
    assert min(math.dist(point, (5, 5)) for point in by_the_via) < 1e-9
    direct = points(smooth(robot, action, path(along([(1, 1), (4, 4), (9, 4)]))).result.path)
    assert all(y - 1 == pytest.approx((x - 1) * 3 / 8) for x, y in direct)


def test_a_robot_that_replans_keeps_its_route_while_that_is_still_good(robot, action):
    robot.set_parameters(turning_radius=0.5)
    robot.maps.publish(grid(["." * 100] * 30, 0.1))
    robot.ask(path([(1, 1)]))
    smooth(robot, action, path(along([(1, 1), (9, 1)])))
    again = points(smooth(robot, action, path([(6, 1.05), (9, 1)])).result.path)
    assert again[0] == pytest.approx((6, 1), abs=0.03) and all(y == pytest.approx(1) for _, y in again)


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
    robot.set_parameters(**oracle.ENDLESS)
    robot.maps.publish(grid(oracle.OPEN_LAWN))
    robot.ask(path([(0.5, 0.5)]))
    handle = send(robot, action, path(oracle.endless_work()), seconds=3600)
    robot.set_parameters(clearance=0)
    robot.ask(path(ARCH))

    assert len(robot.finish(handle.cancel_goal_async()).goals_canceling) == 1
    assert robot.finish(handle.cancel_goal_async()).return_code == CancelGoal.Response.ERROR_GOAL_TERMINATED
    assert robot.finish(handle.get_result_async()).status == GoalStatus.STATUS_CANCELED
    assert robot.finish(handle.cancel_goal_async()).goals_canceling == []


def test_an_unknown_goal_has_no_result(robot):
    name = "shortcut/smooth_path/_action/get_result"
    response = robot.call(SmoothPath.Impl.GetResultService, name, goal_id=UUID(uuid=[7] * 16))
    assert response.status == GoalStatus.STATUS_UNKNOWN


def test_with_costmap_service_each_goal_gets_the_current_map_or_fails(robot, action):
    costs = [0] * 15

    def current(_, response):
        response.map.header.frame_id, response.map.data = "map", costs
        response.map.metadata.size_x, response.map.metadata.size_y, response.map.metadata.resolution = 5, 3, 1.0
        return response

    robot.stand()
    robot.set_parameters(costmap_service="get_costmap")
    silent = smooth(robot, action, path(ARCH), nanoseconds=200_000_000)
    assert silent.status == GoalStatus.STATUS_ABORTED and "did not answer" in silent.result.error_msg

    robot.node.create_service(GetCostmap, "get_costmap", current)
    robot.until(lambda: smooth(robot, action, path(ARCH)).status == GoalStatus.STATUS_SUCCEEDED)
    for cost, goes_round in ((254, True), (253, True), (255, True), (20, False)):
        costs[2] = cost
        assert ((2.5, 0.5) not in points(smooth(robot, action, path(ARCH), seconds=9).result.path)) == goes_round


def test_unless_it_is_named_the_service_beside_the_costmaps_topic_is_asked_once_it_exists(start, client, open_action):
    def walled(_, response):
        response.map.header.frame_id, response.map.data = "map", [0, 0, 254, 0, 0] * 3
        response.map.metadata.size_x, response.map.metadata.size_y, response.map.metadata.resolution = 5, 3, 1.0
        return response

    def status():
        return smooth(client, action, path(ARCH)).status

    client.node.create_publisher(OccupancyGrid, "global/costmap", LATCHED).publish(grid(OPEN))
    start("-r", "map:=global/costmap")
    action = open_action(client)
    client.spin_for(0.5)
    client.until(lambda: status() == GoalStatus.STATUS_SUCCEEDED)
    client.node.create_service(GetCostmap, "global/get_costmap", walled)
    client.until(lambda: "(x 2.5, y 2.5)" in smooth(client, action, path(ARCH)).result.error_msg)
    client.set_parameters(costmap_service="")
    assert status() == GoalStatus.STATUS_SUCCEEDED


def test_goals_past_the_bound_are_rejected_and_diagnostics_warn(robot, action):
    heard = robot.listen(DiagnosticArray, "/diagnostics", VOLATILE)
    robot.set_parameters(**oracle.ENDLESS)
    robot.maps.publish(grid(oracle.OPEN_LAWN))
    robot.ask(path([(0.5, 0.5)]))
    endless = send(robot, action, path(oracle.endless_work()))
    handles = [robot.finish(action.send_goal_async(SmoothPath.Goal(path=path([(0.5, 0.5)])))) for _ in range(35)]
    assert [handle.accepted for handle in handles] == [True] * 31 + [False] * 4
    robot.until(lambda: heard and "too many goals" in heard[-1].status[0].message)
    robot.finish(endless.cancel_goal_async())
    assert robot.finish(handles[30].get_result_async()).status == GoalStatus.STATUS_SUCCEEDED
