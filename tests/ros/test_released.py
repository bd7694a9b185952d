"""What release 0.1.0 offered over ROS. More may be added, but nothing here may go or change."""

import ast
from pathlib import Path

import pytest
from lawnpath.msg import ShortcutReport as Report
from processes import installed
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python
from rclpy.serialization import deserialize_message

FILES = Path(__file__).parents[1] / "released/files"
LATCHED, VOLATILE = "RELIABLE TRANSIENT_LOCAL", "RELIABLE VOLATILE"

PUBLISHED = {
    ("shortcut", "/waypoints", "nav_msgs/msg/Path", LATCHED),
    ("shortcut", "/waypoints_dense", "nav_msgs/msg/Path", LATCHED),
    ("shortcut", "/shortcut/report", "lawnpath/msg/ShortcutReport", LATCHED),
    ("shortcut", "/shortcut/markers", "visualization_msgs/msg/MarkerArray", LATCHED),
    ("shortcut", "/diagnostics", "diagnostic_msgs/msg/DiagnosticArray", VOLATILE),
    ("lawn_sim", "/map", "nav_msgs/msg/OccupancyGrid", LATCHED),
    ("lawn_sim", "/odom", "nav_msgs/msg/Odometry", VOLATILE),
    ("lawn_sim", "/mower", "visualization_msgs/msg/MarkerArray", LATCHED),
    ("grid_planner", "/plan", "nav_msgs/msg/Path", LATCHED),
}
SUBSCRIBED = {
    *(("shortcut", "/map", "nav_msgs/msg/OccupancyGrid", qos) for qos in (LATCHED, VOLATILE)),
    *(("shortcut", "/plan", "nav_msgs/msg/Path", qos) for qos in (LATCHED, VOLATILE)),
    ("shortcut", "/map_updates", "map_msgs/msg/OccupancyGridUpdate", VOLATILE),
    ("shortcut", "/tf", "tf2_msgs/msg/TFMessage", VOLATILE),
    ("shortcut", "/tf_static", "tf2_msgs/msg/TFMessage", LATCHED),
    ("lawn_sim", "/clicked_point", "geometry_msgs/msg/PointStamped", VOLATILE),
    ("grid_planner", "/goal_pose", "geometry_msgs/msg/PoseStamped", VOLATILE),
}
LAUNCH_ARGUMENTS = {
    "shortcut.launch.py": {
        "sim": "'true'",
        "rviz": "'auto'",
        "map": "''",
        "seed": "'1'",
        "map_topic": "'map'",
        "plan_topic": "'plan'",
        "params_file": "str(HERE / 'lawnpath.yaml')",
        "namespace": "''",
        "use_sim_time": "''",
        "time_scale": "''",
        "record": "''",
    },
    "nav2.launch.py": {"map_topic": "'global_costmap/costmap'", "params_file": None},
}


def test_the_topics_keep_their_types_and_qos(start, client):
    for executable in ("shortcut_node", "lawn_sim", "grid_planner"):
        start(executable=executable)

    def missing(released, look_up):
        found = [(topic, one) for _, topic, *_ in released for one in look_up(topic)]
        return released - {
            (one.node_name, topic, one.topic_type, f"{qos.reliability.name} {qos.durability.name}")
            for topic, one in found
            for qos in [one.qos_profile]
        }

    client.until(lambda: not missing(PUBLISHED, client.node.get_publishers_info_by_topic))
    client.until(lambda: not missing(SUBSCRIBED, client.node.get_subscriptions_info_by_topic))


@pytest.mark.parametrize(("file", "clearances"), [("lawnpath.yaml", [0.45, 0.35]), ("nav2.yaml", [0.1, 0.0])])
def test_its_parameter_files_load_whole(start, client, log, file, clearances):
    for executable in ("shortcut_node", "lawn_sim", "grid_planner"):
        start("--params-file", str(FILES / file), executable=executable)
    values = client.call(GetParameters, "shortcut/get_parameters", names=["clearance", "min_clearance"]).values
    assert list(map(parameter_value_to_python, values)) == clearances
    client.until(lambda: log.read_text().count("settings:") == 3)
    assert "ignoring it" not in log.read_text()


@pytest.mark.parametrize("file", LAUNCH_ARGUMENTS)
def test_the_launch_arguments_keep_their_defaults(file):
    """The file is read and not run, so that this needs no `launch` package."""
    statements = ast.parse(Path(installed(f"share/lawnpath/launch/{file}")).read_text()).body
    (table,) = [one.value for one in statements if isinstance(one, ast.Assign) and one.targets[0].id == "ARGUMENTS"]
    defaults = {name.value: ast.unparse(row.elts[0]) for name, row in zip(table.keys, table.values, strict=True)}
    for name, default in LAUNCH_ARGUMENTS[file].items():
        assert name in defaults and default in (None, defaults[name])


def test_the_report_keeps_its_definition_and_a_recorded_one_reads_back():
    def fields(file):
        return [words for line in Path(file).read_text().splitlines() if (words := line.split("#")[0].split())]

    assert fields(installed("share/lawnpath/msg/ShortcutReport.msg")) == fields(FILES / "ShortcutReport.msg")
    expected = Report(status=7, message="blocked", fault_index=4, input_poses=9, kept=[0, 8], tight_legs=2)
    expected.header.frame_id, expected.header.stamp.sec = "map", 12
    expected.input_length, expected.length, expected.max_deviation, expected.compute_time = 8.0, 4.0, 2.0, 0.25
    assert deserialize_message(bytes.fromhex((FILES / "ShortcutReport.hex").read_text()), Report) == expected
