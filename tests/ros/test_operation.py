"""The node as a process on a robot: logs, diagnostics, namespaces and signals."""

import signal

import pytest
from client import ARCH, CELL_LINE, OPEN, VOLATILE, grid, path
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from endurance import endure
from lawnpath.msg import Route, Trajectory
from lawnpath.msg import ShortcutReport as Report
from nav_msgs.msg import Path
from overload import overload
from rcl_interfaces.msg import Log
from rosgraph_msgs.msg import Clock

OTHER_PATHS = [(Path, "waypoints_dense"), (Route, "shortcut/route"), (Trajectory, "shortcut/trajectory")]


def is_a_route(message):
    return bool(message.pieces if isinstance(message, Route) else message.poses)


def diagnosis(client, heard, **wanted):
    def matching():
        figures = {pair.key: pair.value for pair in heard[-1].status[0].values} if heard else {}
        return wanted.items() <= figures.items() and heard[-1]

    return client.until(matching)


def test_it_names_the_topic_that_it_waits_on(start, client):
    entries = client.listen(Log, "/rosout")
    start("-r", "__ns:=/east", "-r", "map:=costmap/costmap")
    waiting = client.until(lambda: [entry for entry in entries if "waiting" in entry.msg])[0]
    assert (waiting.name, waiting.msg) == ("east.shortcut", "waiting for a map on /east/costmap/costmap")


def test_repeated_warnings_are_throttled(robot):
    entries = robot.listen(Log, "/rosout")
    robot.stand()
    for far in range(100, 200):
        robot.ask(path([(far, 0)]), Report.OFF_MAP)
    robot.ask(path([]), Report.EMPTY_PLAN)
    robot.until(lambda: any("cancelled" in entry.msg for entry in entries))
    assert 1 <= sum("off the map" in entry.msg for entry in entries) < 20


def test_diagnostics_follow_the_work_on_simulated_time(start, connect):
    start(use_sim_time="true", **CELL_LINE)
    robot = connect()
    heard, clock = robot.listen(DiagnosticArray, "/diagnostics", VOLATILE), robot.publisher(Clock, "/clock")

    def set_time(seconds):
        tick = Clock()
        tick.clock.sec = seconds
        robot.until(lambda: clock.publish(tick) or (heard and heard[-1].header.stamp.sec == seconds))

    set_time(100)
    assert diagnosis(robot, heard, map_age="none").status[0].level == DiagnosticStatus.WARN
    robot.stand()
    set_time(107)
    status = diagnosis(robot, heard, map_age="7.000000", last_status="OK", maps="1", plans="1", routes="1").status[0]
    assert (status.name, status.level) == ("shortcut: route", DiagnosticStatus.OK)
    robot.maps.publish(grid(OPEN, resolution=0.0))
    assert diagnosis(robot, heard, last_status="INVALID_MAP").status[0].level == DiagnosticStatus.ERROR


def test_two_mowers_do_not_hear_each_other(start, connect):
    for namespace in ("/east", "/west"):
        start("-r", f"__ns:={namespace}", **CELL_LINE)
    east, west = connect(namespace="east"), connect(namespace="west")
    plan = east.stand()
    west.maps.publish(grid([".....", ".....", "..#.."]))
    west.ask(path(ARCH), Report.BLOCKED)
    assert west.set_parameters(max_deviation=0.1)[0].successful
    east.spin_for(0.3)
    assert [waypoints.header.stamp for waypoints in east.waypoints] == [plan.header.stamp]
    east.stand()


@pytest.mark.parametrize("executable", ["shortcut_node", "lawn_sim", "grid_planner"])
def test_a_signal_is_a_clean_exit(start, client, log, executable):
    process = start(executable=executable)
    client.until(lambda: "settings:" in log.read_text())
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 0


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_clean_exit_withdraws_the_route_first(start, connect, ending):
    process, robot = start(max_speed=1, **CELL_LINE), connect()
    others = [robot.listen(kind, topic) for kind, topic in OTHER_PATHS]
    plan = robot.stand()
    robot.until(lambda: all(heard and is_a_route(heard[-1]) for heard in others))
    process.send_signal(ending)
    robot.outcome(plan, Report.EMPTY_PLAN)
    robot.until(lambda: not any(is_a_route(heard[-1]) for heard in others))
    assert process.wait(30) == 0


def test_a_node_that_starts_ends_the_route_that_a_killed_one_left(start, connect):
    process, robot = start(max_speed=1, **CELL_LINE), connect()
    controllers = [robot.listen(kind, topic, VOLATILE) for kind, topic in [(Path, "waypoints"), *OTHER_PATHS]]
    robot.spin_for(0.5)
    robot.stand()
    robot.until(lambda: all(heard and is_a_route(heard[-1]) for heard in controllers))
    process.kill()
    start()
    robot.until(lambda: not any(is_a_route(heard[-1]) for heard in controllers))


@pytest.mark.parametrize(
    ("flags", "levels"), [(["--log-level", "warn"], {Log.WARN}), (["--disable-rosout-logs"], set())]
)
def test_rosout_obeys_the_logging_flags(start, connect, log, flags, levels):
    start(*flags, **CELL_LINE)
    robot = connect()
    entries = robot.listen(Log, "/rosout")
    robot.stand()
    robot.ask(path([(99, 0)]), Report.OFF_MAP)
    robot.until(lambda: "off the map" in log.read_text() and (entries or not levels))
    robot.spin_for(0.5)
    assert {entry.level for entry in entries} == levels


def test_a_flood_of_large_messages_ends_with_the_route_withdrawn(stack, log):
    assert overload(log, side=2500, poses=100_000, seconds=3)["megabytes"] < 400


def test_a_short_season(stack, log):
    figures = endure(log, plans=1500, goals=100, side=60, seed=1)
    assert figures["plans"] >= 1500 and figures["restarts"] == 1
