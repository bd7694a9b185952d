"""The launch files, under the real `ros2` command."""

import shutil
import subprocess

import pytest
import yaml
from client import ARCH, LATCHED, OPEN, VOLATILE, grid, patch, path
from lawnpath.msg import ShortcutReport as Report
from map_msgs.msg import OccupancyGridUpdate
from nav_msgs.msg import OccupancyGrid, Odometry, Path

pytestmark = pytest.mark.skipif(not shutil.which("ros2"), reason="the ros2 command is not installed")


def ros2(*arguments):
    return subprocess.run(["ros2", *arguments], capture_output=True, text=True, timeout=60, check=True).stdout


def test_by_default_a_mower_tours_the_lawn_along_thinned_routes(run, client):
    run("ros2", "launch", "lawnpath", "shortcut.launch.py")
    reports = client.listen(Report, "shortcut/report")
    client.until(lambda: reports and reports[-1].kept)
    # A daemon would outlive the test.
    echoed = next(
        yaml.safe_load_all(
            ros2(
                "topic",
                "echo",
                "--no-daemon",
                "--once",
                "/waypoints",
                "nav_msgs/msg/Path",
                "--qos-durability",
                "transient_local",
                "--qos-reliability",
                "reliable",
            )
        )
    )
    assert 2 <= len(echoed["poses"]) == len(reports[-1].kept) < reports[-1].input_poses / 10
    assert "0.45" in ros2("param", "get", "--no-daemon", "--spin-time", "3", "/shortcut", "clearance")


@pytest.mark.parametrize(
    ("arguments", "map_topic", "plan_topic"),
    [
        (["shortcut.launch.py", "sim:=false", "map_topic:=grid", "plan_topic:=route"], "east/grid", "east/route"),
        (["nav2.launch.py"], "east/global_costmap/costmap", "east/plan"),
    ],
)
def test_on_a_robot_only_the_node_starts_on_the_topics_given(run, client, arguments, map_topic, plan_topic):
    run("ros2", "launch", "lawnpath", *arguments, "namespace:=east")
    reports = client.listen(Report, "east/shortcut/report")
    client.publisher(OccupancyGrid, map_topic, LATCHED).publish(grid(OPEN))
    patches = client.publisher(OccupancyGridUpdate, f"{map_topic}_updates")
    client.publisher(Path, plan_topic, LATCHED).publish(path(ARCH))
    client.until(lambda: reports and list(reports[-1].kept) == [0, 8])
    patches.publish(patch(2, 2, [100]))
    client.until(lambda: reports[-1].status == Report.BLOCKED)
    assert {name for name, space in client.node.get_node_names_and_namespaces() if space == "/east"} == {"shortcut"}


def test_a_saved_map_and_simulated_time(run, client, tmp_path):
    (tmp_path / "lawn.txt").write_text("\n".join(["." * 12] * 9))
    run(
        "ros2",
        "launch",
        "lawnpath",
        "shortcut.launch.py",
        f"map:={tmp_path}/lawn.txt",
        "use_sim_time:=true",
        "rviz:=false",
    )
    maps, odometry = client.listen(OccupancyGrid, "map"), client.listen(Odometry, "odom", VOLATILE)
    client.until(lambda: maps and odometry and odometry[-1].twist.twist.linear.x > 0)
    assert maps[0].info.width == 12 and odometry[-1].header.stamp.sec < 1000
