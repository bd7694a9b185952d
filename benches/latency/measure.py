"""Times a 400-pose plan from `plan` to `waypoints`, through the node and through one that only echoes it.

Messages are sent and received as bytes, so that Python's conversions do not swamp the difference.
"""

import array
import contextlib
import statistics
import sys
import tempfile
import time
from collections.abc import Callable

import rclpy
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid, Path
from processes import node_command, own_domain, running
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.serialization import deserialize_message, serialize_message

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
SIDE = 220
ROUNDS = 1000


def lawn() -> OccupancyGrid:
    """One large bed in the middle."""
    grid = OccupancyGrid()
    grid.header.frame_id, grid.info.width, grid.info.height, grid.info.resolution = "map", SIDE, SIDE, 0.1
    grid.data = array.array("b", [100 * (20 < min(x, y) <= max(x, y) < 200) for y in range(SIDE) for x in range(SIDE)])
    return grid


def round_the_bed() -> Path:
    plan = Path()
    plan.header.frame_id = "map"
    for step in range(400):
        pose = PoseStamped(header=plan.header)
        pose.pose.position.x, pose.pose.position.y = 1.05 + 0.1 * min(step, 200), 1.05 + 0.1 * max(step - 200, 0)
        plan.poses.append(pose)
    return plan


def contender(node: Node, executor: SingleThreadedExecutor, namespace: str, poses: int) -> Callable[[], float]:
    """Returns a function that sends the plan, checks the answer, and gives the seconds that it took."""
    heard: list[tuple[float, bytes]] = []
    node.create_subscription(
        Path, f"{namespace}/waypoints", lambda raw: heard.append((time.perf_counter(), raw)), LATCHED, raw=True
    )
    publisher, plan = node.create_publisher(Path, f"{namespace}/plan", 1), serialize_message(round_the_bed())

    def round_trip() -> float:
        heard.clear()
        sent = time.perf_counter()
        publisher.publish(plan)
        while not heard:
            assert time.perf_counter() < sent + 5, f"{namespace} did not answer"
            executor.spin_once(timeout_sec=1)
        assert len(deserialize_message(heard[0][1], Path).poses) == poses
        time.sleep(0.005)
        return heard[0][0] - sent

    return round_trip


def main() -> None:
    with contextlib.ExitStack() as stack:
        stack.enter_context(own_domain())
        log = stack.enter_context(tempfile.TemporaryFile())
        stack.enter_context(running(node_command("shortcut_node", "-r", "__ns:=/ours", "-p", "clearance:=0.3"), log))
        stack.enter_context(running([sys.argv[1], "--ros-args", "-r", "__ns:=/echo"], log))
        rclpy.init()
        node, executor = rclpy.create_node("stopwatch"), SingleThreadedExecutor()
        executor.add_node(node)
        node.create_publisher(OccupancyGrid, "ours/map", LATCHED).publish(lawn())
        contenders = [contender(node, executor, "ours", 3), contender(node, executor, "echo", 400)]
        # This also takes the empty path with which the node starts.
        for _ in range(300):
            executor.spin_once(timeout_sec=0.01)
        rounds = [[round_trip() for round_trip in contenders] for _ in range(ROUNDS)]
    ours, echo = (statistics.median(times) * 1e6 for times in zip(*rounds, strict=True))
    print(f"median of {ROUNDS}: shortcut {ours:.0f} µs, echo {echo:.0f} µs, ratio {ours / echo:.2f}")


if __name__ == "__main__":
    main()
