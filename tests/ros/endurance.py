"""A season's traffic for the shortcut node, on loopback. It ends by itself, and fails on a wrong answer.

scripts/with-ros python3 tests/ros/endurance.py [--plans 100000] [--goals 10000] [--side 400] [--seed 1]
"""

import argparse
import contextlib
import math
import os
import random
import sys
import tempfile
import time
from pathlib import Path as FilePath

sys.path.append(str(FilePath(__file__).parents[2] / "scripts/lib"))

import oracle
from action_msgs.msg import GoalStatus
from client import Robot, grid, patch, path, points
from lawnpath.msg import ShortcutReport as Report
from overload import overload
from processes import node_command, own_domain, running
from rclpy.action import ActionClient

try:
    from nav2_msgs.action import SmoothPath
except ImportError:
    SmoothPath = None

# Routes stay in this corner of the map, so that the oracle is quick however large the map is.
CORNER = 40
BURST = 100


class Season:
    def __init__(self, robot, side, generator):
        self.robot, self.side, self.random = robot, side, generator
        self.action = SmoothPath and ActionClient(robot.node, SmoothPath, "shortcut/smooth_path")
        self.rows, self.frame = [], ""

    def new_map(self):
        """Its frame is new too, so a plan is answered only once the node has this very map."""
        self.rows, self.frame = oracle.lawn(self.random, CORNER, CORNER), f"map_{self.random.getrandbits(32)}"
        whole = [row.ljust(self.side, ".") for row in self.rows] + ["." * self.side] * (self.side - CORNER)
        self.robot.maps.publish(grid(whole, frame=self.frame))
        self.settle([(0, 0)])

    def settle(self, cells):
        """Sends a plan until it is answered, as a planner would."""
        for _ in range(30):
            plan = self.plan(cells)
            self.robot.plans.publish(plan)
            with contextlib.suppress(AssertionError):
                self.robot.until(lambda plan=plan: self.is_answered(plan), 2)
                return
        raise AssertionError("the node has stopped answering")

    def is_answered(self, plan):
        reports = self.robot.reports
        return reports and reports[-1].header.stamp == plan.header.stamp and reports[-1].status == Report.OK

    def plan(self, cells):
        return path([(col + 0.5, row + 0.5) for row, col in cells], self.frame)

    def route(self):
        return oracle.wander(self.random, self.rows, 60)

    def patches(self):
        """The last one blocks the standing route, so its withdrawal shows that all have been applied."""
        self.robot.ask(probe := self.plan([(CORNER, 0), (CORNER, 1)]))
        for _ in range(10):
            row = self.random.randrange(1, CORNER)
            self.rows[row] = oracle.lawn(self.random, 2, CORNER)[1]
            self.robot.patches.publish(patch(0, row, [100 * (symbol == "#") for symbol in self.rows[row]]))
        self.robot.patches.publish(patch(1, CORNER, [100]))
        self.robot.patches.publish(patch(1, CORNER, [0]))
        self.robot.outcome(probe, Report.BLOCKED)

    def bad_map(self):
        self.robot.ask(probe := self.plan([(0, 0)]))
        if self.random.random() < 0.5:
            self.robot.patches.publish(patch(self.side, 0, [0]))
        else:
            self.robot.maps.publish(grid(["."], resolution=math.nan))
        self.robot.outcome(probe, Report.INVALID_MAP)
        self.new_map()

    def burst(self):
        strategy, route = self.random.choice(["farthest", "fewest"]), self.route()
        self.robot.set_parameters(strategy=strategy, clearance=self.random.choice([0, 0.3, -1]))
        plans = [self.plan(self.route()) for _ in range(4)]
        plans += [path([]), path([(math.nan, 0)]), path([(1e15, 0)], self.frame), path([(0, 0)], "nowhere")]
        for _ in range(BURST - 1):
            plan = self.random.choice(plans)
            plan.header.stamp = path([]).header.stamp
            self.robot.plans.publish(plan)
        self.robot.set_parameters(strategy="farthest", clearance=0)
        report, waypoints = self.robot.ask(last := self.plan(route))
        assert list(report.kept) == oracle.kept(self.rows, route)
        assert points(waypoints) == [points(last)[index] for index in report.kept]
        stamps = [heard.header.stamp.sec for heard in self.robot.waypoints]
        assert stamps == sorted(stamps), "an older answer followed a newer one"
        del self.robot.waypoints[:-1], self.robot.reports[:-1]

    def goal(self):
        route, is_cancelled = self.route(), self.random.random() < 0.1
        self.robot.until(self.action.server_is_ready)
        handle = self.robot.finish(self.action.send_goal_async(SmoothPath.Goal(path=(plan := self.plan(route)))))
        if is_cancelled:
            self.robot.finish(handle.cancel_goal_async())
        response = self.robot.finish(handle.get_result_async())
        if not (is_cancelled and response.status == GoalStatus.STATUS_CANCELED):
            assert response.status == GoalStatus.STATUS_SUCCEEDED
            assert {points(plan)[index] for index in oracle.kept(self.rows, route)} <= set(points(response.result.path))


def resident_megabytes(process):
    return int(FilePath(f"/proc/{process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def processor_seconds(process):
    tasks = FilePath(f"/proc/{process.pid}/task").glob("*/schedstat")
    return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9


def kill_a_busy_client(robot, output):
    """Another process floods the node with plans and goals, and dies with some of them unanswered."""
    with running([sys.executable, __file__, "--flood"], output) as flood:
        robot.until(lambda: robot.reports[-1].header.frame_id == "flood")
        flood.kill()
    robot.spin_for(0.5)
    robot.waypoints.clear()


def flood():
    with Robot() as robot:
        action = SmoothPath and ActionClient(robot.node, SmoothPath, "shortcut/smooth_path")
        for _ in range(3000):
            if action:
                action.send_goal_async(SmoothPath.Goal(path=path([(0.5, 0.5)], "")))
            robot.plans.publish(path([(0.5, 0.5)], "flood"))
            robot.spin_for(0.01)


def endure(log, plans, goals, side, seed, rest=0):
    """Runs the node twice, killing it in between. Each time, a busy client is killed too."""
    generator, bursts = random.Random(seed), math.ceil(plans / BURST / 2)
    figures = {"plans": 0, "goals": 0, "restarts": -1, "megabytes": []}
    command = node_command("shortcut_node", "-p", "clearance:=0", "-p", "plan_kind:=transit")
    for is_last_life in (False, True):
        with log.open("ab") as output, running(command, output) as node, Robot() as robot:
            figures["restarts"] += 1
            figures["megabytes"].append(memory := [])
            season = Season(robot, side, generator)
            season.new_map()
            for burst in range(bursts):
                if burst == bursts // 2:
                    kill_a_busy_client(robot, output)
                generator.choices([season.patches, season.new_map, season.bad_map], [8, 1, 1])[0]()
                season.burst()
                figures["plans"] += BURST
                while SmoothPath and figures["goals"] < goals * figures["plans"] / (2 * bursts * BURST):
                    season.goal()
                    figures["goals"] += 1
                memory.append(resident_megabytes(node))
            if is_last_life and rest:
                time.sleep(10)
                before = processor_seconds(node)
                time.sleep(rest)
                figures["idle_percent"] = 100 * (processor_seconds(node) - before) / rest
            assert node.poll() is None and "panicked" not in log.read_text()
            node.kill()
            if season.action:
                season.action.destroy()
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("plans", 100_000), ("goals", 10_000), ("side", 400), ("seed", 1)):
        parser.add_argument(f"--{name}", type=int, default=default)
    with own_domain(), tempfile.NamedTemporaryFile() as log:
        arguments = vars(parser.parse_args())
        load = overload(FilePath(log.name), side=4000, poses=100_000, seconds=10)
        print(
            "overloaded: withdrawn in {withdrawal:.2f} s, cancelled in {cancel:.2f} s, {megabytes:.0f} MB".format(
                **load
            )
        )
        assert max(load["withdrawal"], load["cancel"]) < 1 and load["megabytes"] < 500
        figures = endure(FilePath(log.name), **arguments, rest=20)

    print(f"{figures['plans']} plans, {figures['goals']} goals, then {figures['idle_percent']:.2f}% of a core at rest")
    for memory in figures["megabytes"]:
        fifths = [max(memory[len(memory) * n // 5 : len(memory) * (n + 1) // 5 + 1]) for n in range(5)]
        print("peak resident MB in each fifth of the node's life:", *(f"{peak:.1f}" for peak in fifths))
        assert fifths[-1] <= 1.1 * max(fifths[:3]), "memory is growing"
    assert figures["idle_percent"] < 1


if __name__ == "__main__":
    flood() if sys.argv[1:] == ["--flood"] else main()
