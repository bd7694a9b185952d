"""Parameters, as `ros2 param` and parameter files reach them."""

import math

import pytest
import yaml
from client import ARCH, BODY, VOLATILE, path
from lawnpath.msg import ShortcutReport as Report
from rcl_interfaces.msg import ParameterEvent
from rcl_interfaces.srv import DescribeParameters, GetParameters, ListParameters, SetParametersAtomically
from rclpy.parameter import Parameter, parameter_value_to_python

UNSET = [
    "robot_radius",
    "tracking_error",
    "clearance",
    "occupied_threshold",
    "plan_kind",
    "cut_width",
    "reversing",
    "keep_start_heading",
    "keep_goal_heading",
    "dock_at_goal",
    "max_speed",
    "max_reverse_speed",
    "time_budget",
    "robot_frame",
    "costmap_service",
]
DEFAULTS = {
    "min_clearance": 0.0,
    "blocked_threshold": 99,
    "allow_unknown": False,
    "cost_tolerance": 10,
    "max_deviation": 0.0,
    "strategy": "farthest",
    "dense_spacing": 0.0,
    "move_waypoints": False,
    "turning_radius": 0.0,
    "footprint": "",
    "min_turning_radius": 0.0,
    "allow_reverse": False,
    "stripe_tolerance": 0.02,
    "max_detour": 0.0,
    "dock_approach": 0.8,
    "max_acceleration": 0.5,
    "max_yaw_rate": 1.0,
    "dock": "",
    "use_sim_time": False,
} | dict.fromkeys(UNSET, "auto")


def values(client, node="shortcut"):
    response = client.call(GetParameters, f"{node}/get_parameters", names=list(DEFAULTS))
    return dict(zip(DEFAULTS, map(parameter_value_to_python, response.values), strict=True))


def test_parameters_are_listed_and_described_with_their_defaults(start, client):
    start()
    assert set(client.call(ListParameters, "shortcut/list_parameters").result.names) == set(DEFAULTS)
    assert repr(values(client)) == repr(DEFAULTS)
    described = client.call(DescribeParameters, "shortcut/describe_parameters", names=list(DEFAULTS)).descriptors
    assert all(one.description for one in described)
    assert (described[0].floating_point_range[0].from_value, described[1].integer_range[0].to_value) == (0.0, 100)
    assert [one.name for one in described if one.dynamic_typing] == UNSET


def test_what_is_set_can_be_unset_again(start, client):
    start(clearance="auto")
    given = {"clearance": 0.2, "occupied_threshold": 65, "reversing": True, "plan_kind": "mowing", "robot_frame": ""}
    assert all(result.successful for result in client.set_parameters(**given))
    assert repr(values(client)) == repr(DEFAULTS | given)
    assert all(result.successful for result in client.set_parameters(**dict.fromkeys(given, "auto")))
    assert values(client) == DEFAULTS


def test_a_dump_of_the_parameters_loads_again(start, client, log, tmp_path):
    start(max_speed=0.4, dock="1,2,-0.5", footprint=f"'{BODY}'")
    dumped = values(client)
    (tmp_path / "dump.yaml").write_text(yaml.safe_dump({"/copy": {"ros__parameters": dumped}}))
    start("-r", "__node:=copy", "--params-file", str(tmp_path / "dump.yaml"))
    assert repr(values(client, "copy")) == repr(dumped) != repr(DEFAULTS) and "ignoring" not in log.read_text()
    assert all(result.successful for result in client.set_parameters(**dumped))


def test_a_change_applies_from_the_next_plan(robot):
    events = robot.listen(ParameterEvent, "/parameter_events", VOLATILE)
    robot.stand()
    answers = len(robot.waypoints)
    assert robot.set_parameters(max_deviation=0.1)[0].successful
    robot.until(lambda: any(event.node == "/shortcut" for event in events))
    assert len(robot.waypoints) == answers
    assert list(robot.ask(path(ARCH))[0].kept) == [0, 2, 6, 8]

    robot.set_parameters(time_budget=1e-12)
    assert len(robot.ask(path(ARCH), Report.TIMED_OUT)[1].poses) == len(ARCH)


def test_a_bad_value_is_refused_with_its_reason(start, client):
    start()
    cases = [
        ("clearance", -1.0, "0 or more"),
        ("clearance", math.nan, "finite"),
        ("clearance", "wide", "number"),
        ("clearance", [1.0], "number"),
        ("min_clearance", "auto", "number"),
        ("dock", "1,2", "x,y,yaw"),
        ("blocked_threshold", 300, "1 to 100"),
        ("cost_tolerance", 1.5, "whole"),
        ("allow_unknown", 1, "true or false"),
        ("strategy", "quick", "fewest"),
        ("footprint", "[[1, 0], [0, 1]]", "three corners"),
        ("max_speed", 0.0, "or auto"),
        ("clearence", 1.0, "Did you mean clearance"),
    ]
    for name, value, reason in cases:
        (result,) = client.set_parameters(**{name: value})
        assert not result.successful and reason in result.reason and name in result.reason
    pair = [Parameter(name, value=value).to_parameter_msg() for name, value in (("clearance", 1), ("strategy", "x"))]
    assert not client.call(
        SetParametersAtomically, "shortcut/set_parameters_atomically", parameters=pair
    ).result.successful
    assert values(client) == DEFAULTS
    for name in ("clearance", "turning_radius"):
        client.set_parameters(**{name: 0.2})
        assert f"at most {name}" in client.set_parameters(**{f"min_{name}": 0.3})[0].reason


def test_whole_numbers_are_lengths_and_both_clearances_can_be_lowered_at_once(start, client, log):
    start(clearance=1, min_clearance=1, clearence=2)
    assert repr(values(client)["clearance"]) == "1.0"
    assert all(result.successful for result in client.set_parameters(clearance=0, min_clearance=0))
    # As `ros2 param load` sends them: with the parameters of the file's other nodes.
    client.set_parameters(clearance=1, min_clearance=1)
    results = client.set_parameters(clearance=0, inflate=False, min_clearance=0)
    assert [result.successful for result in results] == [True, False, True]
    assert "Did you mean clearance" in log.read_text() and "clearance=1.0" in log.read_text()


@pytest.mark.parametrize("section", ["/**", "/**/shortcut", "shortcut", "/east/shortcut"])
def test_every_way_of_naming_the_node_in_a_file_works(start, client, tmp_path, section):
    file = tmp_path / "parameters.yaml"
    file.write_text(f"{section}:\n  ros__parameters:\n    clearance: 0.25\n")
    start("-r", "__ns:=/east", "--params-file", str(file))
    assert values(client, "/east/shortcut")["clearance"] == 0.25


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("shortcut:\n  ros__parameters:\n    clearance: -1\n", "clearance must be 0 or more"),
        ("shortcut:\n  clearance: 1\n", "ros__parameters"),
        ("shortcut: [\n", "parameters.yaml"),
        (None, "parameters.yaml"),
    ],
)
def test_a_bad_file_is_a_one_line_error(start, log, tmp_path, text, cause):
    file = tmp_path / "parameters.yaml"
    if text:
        file.write_text(text)
    assert start("--params-file", str(file)).wait(30) == 1
    (line,) = log.read_text().splitlines()
    assert cause in line


@pytest.mark.parametrize("from_launch", [[], ["-p", "use_sim_time:=false"]])
def test_a_file_with_nothing_for_the_node_gets_a_warning(start, client, log, tmp_path, from_launch):
    file = tmp_path / "parameters.yaml"
    file.write_text("shortcut_node:\n  ros__parameters:\n    clearance: 0.25\n")
    start("--params-file", str(file), *from_launch)
    assert values(client) == DEFAULTS
    assert "none of the parameters given is for /shortcut" in log.read_text()
