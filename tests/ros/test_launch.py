"""The launch files, under the real `ros2` command."""

import shutil

import pytest
from client import ARCH, LATCHED, OPEN, VOLATILE, grid, patch, path
from lawnpath.msg import ShortcutReport as Report
from map_msgs.msg import OccupancyGridUpdate
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python

pytestmark = pytest.mark.skipif(not shutil.which("ros2"), reason="the ros2 command is not installed")


def parameters(client, node, *names):
    return list(
        map(parameter_value_to_python, client.call(GetParameters, f"{node}/get_parameters", names=names).values)
    )


def test_by_default_a_mower_sets_off_along_a_route(run, client):
    run("ros2", "launch", "lawnpath", "shortcut.launch.py", "rviz:=false", "turning_radius:=0.4", "time_scale:=0.1")
    reports = client.listen(Report, "shortcut/report")
    client.until(lambda: reports and reports[-1].kept)
    waypoints = client.answers(Path, "waypoints")
    client.until(lambda: waypoints)
    assert 2 <= len(waypoints[-1].poses) == len(reports[-1].kept) < reports[-1].input_poses / 2
    assert parameters(client, "shortcut", "turning_radius", "dock") == [0.4, "1.0, 1.2, 3.14159"]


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
    plans = client.publisher(Path, plan_topic)
    assert parameters(client, "east/shortcut", "footprint", "min_clearance", "max_speed", "dock") == [
        "",
        0.0,
        "auto",
        "",
    ]
    plans.publish(path(ARCH))
    client.until(lambda: reports and reports[-1].kept)
    patches.publish(patch(2, 2, [100]))
    client.until(lambda: reports[-1].status == Report.BLOCKED)
    nodes = client.node.get_node_names_and_namespaces
    assert client.until(lambda: {name for name, space in nodes() if space == "/east"}) == {"shortcut"}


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
