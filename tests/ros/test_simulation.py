"""The simulated lawn, its guard, and the demo."""

import json
import os
import re
import signal
import sys
from pathlib import Path as FilePath
from xml.etree import ElementTree

import pytest
import yaml
from client import LATCHED, OPEN, VOLATILE, Client, grid, points, set_yaw, yaw_of
from geometry_msgs.msg import PointStamped, PoseStamped
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from processes import installed
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

DEMO = str(FilePath(__file__).parents[2] / "scripts/lib/demo.py")
PARAMETERS = installed("share/lawnpath/launch/simulation.yaml")


def test_a_clicked_goal_is_reached_round_a_clicked_bed(start, client, tmp_path):
    start("--params-file", PARAMETERS)
    start(executable="lawn_sim", time_scale=8, record=tmp_path)
    start(executable="grid_planner", tour="false")
    odometry, maps = client.listen(Odometry, "odom", VOLATILE), client.listen(OccupancyGrid, "map")
    waypoints, transforms = client.answers(Path, "waypoints"), client.listen(TFMessage, "/tf", VOLATILE)
    dense = client.answers(Path, "waypoints_dense")
    goals, clicks = client.publisher(PoseStamped, "goal_pose"), client.publisher(PointStamped, "clicked_point")
    client.until(lambda: odometry and maps and transforms)

    goal, click = PoseStamped(), PointStamped()
    goal.pose.position.x, goal.pose.position.y = 11.0, 3.0
    set_yaw(goal.pose.orientation, -1.0)
    goals.publish(goal)
    assert points(client.until(lambda: waypoints)[0])[-1] == pytest.approx((11, 3))
    # On the lawn, where there is room to go round it.
    ahead = min(points(client.until(lambda: dense)[0]), key=lambda point: abs(point[0] - 8.5))
    click.point.x, click.point.y = ahead
    clicks.publish(click)

    client.until((tmp_path / "record.json").exists, 90)
    record = json.loads((tmp_path / "record.json").read_text())
    assert (record["goals_reached"], record["contacts"]) == (1, 0) and "new obstacle" in record["trips"][0]
    assert maps[-1].data[int(ahead[1] / 0.05) * maps[-1].info.width + int(ahead[0] / 0.05)] == 100
    client.until(lambda: yaw_of(odometry[-1].pose) == pytest.approx(-1, abs=0.1))


def test_the_map_is_raw_unless_inflation_is_asked_for(start, client):
    for namespace, inflate in (("raw", "false"), ("inflated", "true")):
        start("-r", f"__ns:=/{namespace}", executable="lawn_sim", inflate=inflate)
    raw, inflated = client.listen(OccupancyGrid, "raw/map"), client.listen(OccupancyGrid, "inflated/map")
    client.until(lambda: raw and inflated)
    assert (set(raw[0].data), set(inflated[0].data)) == ({0, 100}, {0, 99, 100})
    assert (raw[0].info.width, raw[0].info.height) == (260, 150)


@pytest.mark.parametrize("topic", ["map", "odom", "odometry/filtered"])
def test_beside_a_real_robot_the_simulation_publishes_nothing(start, stack, client, log, topic):
    if topic == "map":
        client.node.create_publisher(OccupancyGrid, topic, LATCHED).publish(grid(OPEN, resolution=5.0))
    else:
        stack.enter_context(Client("sensors")).node.create_publisher(Odometry, f"/{topic}", VOLATILE)
    maps = client.listen(OccupancyGrid, "map")
    others = [client.listen(*both, VOLATILE) for both in ((Odometry, "odom"), (Path, "plan"), (TFMessage, "/tf"))]
    nodes = [start(executable=executable) for executable in ("lawn_sim", "grid_planner")]
    client.until(lambda: all(node.poll() is not None for node in nodes))
    assert [node.returncode for node in nodes] == [1, 1]
    assert log.read_text().count("sim:=false") == 2
    assert all(heard.info.resolution == 5 for heard in maps) and others == [[], [], []]


def test_the_demo_mows_round_the_toy_docks_and_draws_both_runs(run, log, tmp_path):
    assert run(sys.executable, DEMO, "--picture", tmp_path / "lawn.svg").wait(300) == 0
    assert re.findall(r"trip \d, (\w+)", log.read_text()) == ["transit", "mowing", "transit"]
    assert "new obstacle" in log.read_text()
    ours, raw = map(int, re.search(r"sharp turns +(\d+) +(\d+)", log.read_text()).groups())
    assert ours * 10 < raw and float(re.search(r"from the dock +(\S+)", log.read_text())[1]) < 0.05
    captions = "".join(ElementTree.parse(tmp_path / "lawn.svg").getroot().itertext())
    assert "With lawnpath: 0 contacts" in captions and f"{raw} sharp turns" in captions


def test_a_contact_fails_the_demo(run, log, tmp_path):
    flags = ["--footprint", "", "--time-scale", "100", "--picture", tmp_path / "lawn.svg"]
    assert run(sys.executable, DEMO, *flags).wait(300) == 1
    assert "touched something" in log.read_text()


def descendants(process_id):
    children = " ".join(file.read_text() for file in FilePath(f"/proc/{process_id}/task").glob("*/children"))
    return [found for child in map(int, children.split()) for found in (child, *descendants(child))]


def test_a_killed_node_fails_the_demo(run, client, log, tmp_path):
    demo = run(sys.executable, DEMO, "--picture", tmp_path / "lawn.svg")
    client.until(lambda: "trip 1" in log.read_text(), 120)
    (node,) = [one for one in descendants(demo.pid) if FilePath(f"/proc/{one}/comm").read_text() == "shortcut_node\n"]
    os.kill(node, signal.SIGKILL)
    assert demo.wait(60) == 1
    assert "ended early" in log.read_text()


def test_rviz_gets_nothing_that_needs_a_transform_and_no_path_of_the_route(start, client):
    start(executable="lawn_sim")
    heard = [client.listen(MarkerArray, topic) for topic in ("mower", "lawn")]
    client.until(lambda: all(heard))
    assert {marker.header.frame_id for arrays in heard for marker in arrays[-1].markers} == {"map"}
    config = yaml.safe_load(FilePath(installed("share/lawnpath/launch/lawnpath.rviz")).read_text())
    paths = [one["Topic"] for one in config["Visualization Manager"]["Displays"] if one["Class"].endswith("/Path")]
    assert {(one["Value"], one["Durability Policy"]) for one in paths} == {
        ("plan", "Volatile"),
        ("plan", "Transient Local"),
    }
