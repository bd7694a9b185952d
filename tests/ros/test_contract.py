"""The topics that the manual lists, and what users have stored with earlier releases."""

from pathlib import Path

import pytest
from lawnpath.msg import Piece, PlanarPose, Route
from lawnpath.msg import ShortcutReport as Report
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python
from rclpy.serialization import deserialize_message

MESSAGES = Path(__file__).parent / "stored"
PARAMETER_FILES = Path(__file__).parents[1] / "cli/stored"
NODES = ("shortcut_node", "lawn_sim", "grid_planner")
LATCHED, VOLATILE = "RELIABLE TRANSIENT_LOCAL", "RELIABLE VOLATILE"

PUBLISHED = {
    ("shortcut", "/waypoints", "nav_msgs/msg/Path", LATCHED),
    ("shortcut", "/waypoints_dense", "nav_msgs/msg/Path", LATCHED),
    ("shortcut", "/shortcut/route", "lawnpath/msg/Route", LATCHED),
    ("shortcut", "/shortcut/trajectory", "lawnpath/msg/Trajectory", LATCHED),
    ("shortcut", "/shortcut/report", "lawnpath/msg/ShortcutReport", LATCHED),
    ("shortcut", "/shortcut/markers", "visualization_msgs/msg/MarkerArray", LATCHED),
    ("shortcut", "/diagnostics", "diagnostic_msgs/msg/DiagnosticArray", VOLATILE),
    ("lawn_sim", "/map", "nav_msgs/msg/OccupancyGrid", LATCHED),
    ("lawn_sim", "/lawn_outline", "nav_msgs/msg/Path", LATCHED),
    ("lawn_sim", "/resting", "geometry_msgs/msg/PoseStamped", LATCHED),
    ("lawn_sim", "/odom", "nav_msgs/msg/Odometry", VOLATILE),
    *(("lawn_sim", topic, "visualization_msgs/msg/MarkerArray", LATCHED) for topic in ("/mower", "/lawn")),
    ("grid_planner", "/plan", "nav_msgs/msg/Path", LATCHED),
}
SUBSCRIBED = {
    *(("shortcut", "/map", "nav_msgs/msg/OccupancyGrid", qos) for qos in (LATCHED, VOLATILE)),
    *(("shortcut", "/plan", "nav_msgs/msg/Path", qos) for qos in (LATCHED, VOLATILE)),
    *(("shortcut", "/via_points", "geometry_msgs/msg/PoseArray", qos) for qos in (LATCHED, VOLATILE)),
    ("shortcut", "/map_updates", "map_msgs/msg/OccupancyGridUpdate", VOLATILE),
    ("shortcut", "/tf", "tf2_msgs/msg/TFMessage", VOLATILE),
    ("shortcut", "/tf_static", "tf2_msgs/msg/TFMessage", LATCHED),
    ("lawn_sim", "/clicked_point", "geometry_msgs/msg/PointStamped", VOLATILE),
    ("grid_planner", "/goal_pose", "geometry_msgs/msg/PoseStamped", VOLATILE),
}


def test_the_topics_have_their_documented_types_and_qos(start, client):
    for executable in NODES:
        start(executable=executable)

    def missing(documented, look_up):
        found = [(topic, one) for _, topic, *_ in documented for one in look_up(topic)]
        return documented - {
            (one.node_name, topic, one.topic_type, f"{qos.reliability.name} {qos.durability.name}")
            for topic, one in found
            for qos in [one.qos_profile]
        }

    client.until(lambda: not missing(PUBLISHED, client.node.get_publishers_info_by_topic))
    client.until(lambda: not missing(SUBSCRIBED, client.node.get_subscriptions_info_by_topic))


@pytest.mark.parametrize("version", ["1", "2"])
def test_stored_parameter_files_load_whole(start, client, log, version):
    files = [PARAMETER_FILES / version / "lawnpath.yaml", *(PARAMETER_FILES / version).glob("mower.yaml")]
    for executable in NODES:
        start(*(word for file in files for word in ("--params-file", str(file))), executable=executable)
    start("-r", "__ns:=/nav2", "--params-file", str(PARAMETER_FILES / version / "nav2.yaml"))
    for node, clearances in (("shortcut", [0.45, 0.35]), ("nav2/shortcut", [0.1, 0.0])):
        values = client.call(GetParameters, f"{node}/get_parameters", names=["clearance", "min_clearance"]).values
        assert list(map(parameter_value_to_python, values)) == clearances
    client.until(lambda: log.read_text().count("settings:") == 4)
    assert "there is no parameter" not in log.read_text()


def test_stored_messages_read_back():
    """The report is the same in both format versions. The route came with the second."""
    report = Report(status=7, message="blocked", fault_index=4, input_poses=9, kept=[0, 8], tight_legs=2)
    report.input_length, report.length, report.max_deviation, report.compute_time = 8.0, 4.0, 2.0, 0.25
    piece = Piece(start=PlanarPose(x=1.0, y=2.0, yaw=0.5), length=-3.0, turn=0.25, plan_index=7)
    route = Route(pieces=[piece, piece], sharp_turns=1, least_clearance=0.125, turning=0.5)
    for expected in (report, route):
        expected.header.frame_id, expected.header.stamp.sec = "map", 12
        stored = bytes.fromhex((MESSAGES / f"{type(expected).__name__}.hex").read_text())
        assert deserialize_message(stored, type(expected)) == expected
