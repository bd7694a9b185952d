"""The simulated lawn, its guard, and the demo."""

import math
import os
import signal
from pathlib import Path as FilePath
from xml.etree import ElementTree

import pytest
import yaml
from client import LATCHED, OPEN, VOLATILE, Client, grid, points
from geometry_msgs.msg import PointStamped, PoseStamped
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from processes import installed
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

DEMO = str(FilePath(__file__).parents[2] / "scripts/demo")
PARAMETERS = installed("share/lawnpath/launch/lawnpath.yaml")


def test_a_clicked_goal_is_reached_round_a_clicked_bed(start, client, tmp_path):
    lawn = tmp_path / "lawn.txt"
    lawn.write_text("\n".join(["." * 50] * 30))
    start("--params-file", PARAMETERS)
    start(executable="lawn_sim", map=lawn, time_scale=8, surprise="false")
    start(executable="grid_planner", tour="false")
    odometry, maps = client.listen(Odometry, "odom", VOLATILE), client.listen(OccupancyGrid, "map")
    waypoints, transforms = client.listen(Path, "waypoints"), client.listen(TFMessage, "/tf", VOLATILE)
    goals, clicks = client.publisher(PoseStamped, "goal_pose"), client.publisher(PointStamped, "clicked_point")
    client.until(lambda: odometry and maps and transforms)

    goal, click = PoseStamped(), PointStamped()
    goal.pose.position.x, goal.pose.position.y, click.point.x, click.point.y = 42.5, 2.5, 36.5, 2.5
    goals.publish(goal)
    assert points(client.until(lambda: waypoints)[0]) == [(2.5, 2.5), (42.5, 2.5)]
    clicks.publish(click)

    def distance(point):
        position = odometry[-1].pose.pose.position
        return math.dist((position.x, position.y), point)

    client.until(lambda: distance((42.5, 2.5)) < 0.05 and odometry[-1].twist.twist.linear.x == 0, 90)
    assert maps[-1].data[2 * 50 + 36] == 100 and len(waypoints[-1].poses) > 2
    track = [message.pose.pose.position for message in odometry]
    assert min(math.dist((at.x, at.y), (36.5, 2.5)) for at in track) > 0.8


def test_the_map_is_raw_unless_inflation_is_asked_for(start, client):
    for namespace, inflate in (("raw", "false"), ("inflated", "true")):
        start("-r", f"__ns:=/{namespace}", executable="lawn_sim", inflate=inflate)
    raw, inflated = client.listen(OccupancyGrid, "raw/map"), client.listen(OccupancyGrid, "inflated/map")
    client.until(lambda: raw and inflated)
    assert (set(raw[0].data), set(inflated[0].data)) == ({0, 100}, {0, 99, 100})
    assert (raw[0].info.width, raw[0].info.height) == (300, 200)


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
    assert (len(maps), others) == (int(topic == "map"), [[], [], []])


def test_the_demo_reaches_every_goal_and_draws_the_lawn(run, log, tmp_path):
    assert run(DEMO, "--picture", tmp_path / "lawn.svg").wait(300) == 0
    assert log.read_text().count(" poses to ") == 6 and "round a new bed" in log.read_text()
    assert "0 contacts" in "".join(ElementTree.parse(tmp_path / "lawn.svg").getroot().itertext())


def test_a_contact_fails_the_demo(run, log, tmp_path):
    file = tmp_path / "careless.yaml"
    file.write_text("/**:\n  ros__parameters:\n    use_sim_time: false\n")
    assert run(DEMO, "--params-file", file, "--picture", tmp_path / "lawn.svg").wait(300) == 1
    assert "touched a bed" in log.read_text()


def descendants(process_id):
    children = " ".join(file.read_text() for file in FilePath(f"/proc/{process_id}/task").glob("*/children"))
    return [found for child in map(int, children.split()) for found in (child, *descendants(child))]


def test_a_killed_node_fails_the_demo(run, client, log, tmp_path):
    demo = run(DEMO, "--trips", "100", "--picture", tmp_path / "lawn.svg")
    client.until(lambda: "trip 1" in log.read_text(), 120)
    (node,) = [one for one in descendants(demo.pid) if FilePath(f"/proc/{one}/comm").read_text() == "shortcut_node\n"]
    os.kill(node, signal.SIGKILL)
    assert demo.wait(60) == 1
    assert "ended early" in log.read_text()


def test_the_rectangular_mower_tours_on_arcs_and_touches_beds_if_its_body_is_ignored(run, log, tmp_path):
    flags = ["--turning-radius", "0.5", "--picture", tmp_path / "lawn.svg"]
    assert run(DEMO, *flags).wait(300) == 0
    assert log.read_text().count(", 0 turns") >= 4 and "arcs" in (tmp_path / "lawn.svg").read_text()
    file = tmp_path / "careless.yaml"
    file.write_text("/**:\n  ros__parameters:\n    use_sim_time: false\n")
    assert run(DEMO, *flags, "--footprint", "", "--params-file", file).wait(300) == 1
    assert "touched a bed" in log.read_text()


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
