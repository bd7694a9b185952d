"""Starts the shortcut node and, unless sim:=false, a simulated lawn for it to work on."""

import atexit
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import yaml
from ament_index_python.packages import get_package_prefix
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import Action, LaunchContext, LaunchDescription

HERE = Path(__file__).parent
# Pixels of rviz's window that the map may fill.
VIEW = (940, 700)

ARGUMENTS = {
    "sim": ("true", "Start the simulated lawn and its planner. On a robot, use false"),
    "rviz": ("auto", "Start rviz: true, false, or auto for a simulation where rviz2 and a display exist"),
    "map": ("", "A map file for the simulated lawn, in place of a seeded garden"),
    "margin": ("", "Metres by which the lawns of a polygon garden are grown. By default 0.05"),
    "seed": ("1", "Which garden, and the mower's slip and noise"),
    "map_topic": ("map", "The OccupancyGrid topic. Patches are read from this name plus _updates"),
    "plan_topic": ("plan", "The Path topic"),
    "waypoints_topic": ("waypoints", "Where to publish the waypoints"),
    "turning_radius": ("", "Metres. By default as the file says, or else the simulated mower's"),
    "footprint": ("", "The body's corners, as Nav2 writes them. By default as for turning_radius"),
    "dock": ("", "The docked robot's x,y,yaw on the map. By default as for turning_radius"),
    "costmap_service": ("", "A nav2_msgs/GetCostmap service for the action. By default, as the parameter file says"),
    "params_file": ("", "The nodes' parameters. They win over the simulated mower's"),
    "namespace": ("", "A namespace for everything, tf included"),
    "use_sim_time": ("", "Take the time from /clock: true or false. By default, as the parameter file says"),
    "time_scale": ("", "Simulated seconds for each real one. By default, as the parameter file says"),
    "record": ("", "A folder in which the simulation keeps its record and a picture"),
}


def can_show_rviz() -> bool:
    return bool(shutil.which("rviz2") and (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")))


def rviz_config(map_file: str) -> str:
    """The configuration, with its view moved to frame a map file if there is one."""
    usual = HERE / "lawnpath.rviz"
    command = [f"{get_package_prefix('lawnpath')}/lib/lawnpath/lawn_sim", "--view", os.path.expanduser(map_file)]
    view = subprocess.run(command, capture_output=True, text=True, check=False).stdout.split() if map_file else []
    if not view:
        return str(usual)
    x, y, width, height = map(float, view)
    config = yaml.safe_load(usual.read_text())
    config["Visualization Manager"]["Views"]["Current"].update(X=x, Y=y, Scale=min(VIEW[0] / width, VIEW[1] / height))
    with tempfile.NamedTemporaryFile("w", prefix="lawnpath_", suffix=".rviz", delete=False) as file:
        yaml.safe_dump(config, file)
    atexit.register(os.remove, file.name)
    return file.name


def nodes(context: LaunchContext) -> list[Action]:
    given = {name: LaunchConfiguration(name).perform(context) for name in ARGUMENTS}

    def is_true(name: str) -> bool:
        return bool(IfCondition(LaunchConfiguration(name)).evaluate(context))

    files = [str(HERE / "simulation.yaml")] if is_true("sim") else []
    if params_file := os.path.expanduser(given["params_file"]):
        # launch_ros would only warn, and the robot would run with no body.
        if not os.path.isfile(params_file):
            raise FileNotFoundError(f"params_file {params_file} does not exist")
        files.append(params_file)

    clock = {"use_sim_time": is_true("use_sim_time")} if given["use_sim_time"] else {}
    remappings = [
        ("map", given["map_topic"]),
        ("map_updates", given["map_topic"] + "_updates"),
        ("plan", given["plan_topic"]),
        ("waypoints", given["waypoints_topic"]),
    ]
    if given["namespace"]:
        # As in Nav2, each robot has a transform tree of its own.
        remappings += [("/tf", "tf"), ("/tf_static", "tf_static")]
    placement = {"namespace": given["namespace"] or None, "remappings": remappings}

    route: dict[str, object] = {"turning_radius": float(given["turning_radius"])} if given["turning_radius"] else {}
    # Otherwise a footprint would be read as a list of lists, which no parameter can be.
    texts = ("footprint", "dock", "costmap_service")
    route |= {name: ParameterValue(given[name], value_type=str) for name in texts if given[name]}
    if is_true("sim") and given["map"]:
        # The seeded gardens' dock is not on this map.
        route.setdefault("dock", ParameterValue("", value_type=str))

    def ours(executable: str, name: str, **settings: object) -> Node:
        overrides = {**clock, **settings}
        return Node(
            package="lawnpath",
            executable=executable,
            name=name,
            parameters=[*files, overrides] if overrides else files,
            output="screen",
            on_exit=Shutdown(reason=f"{name} has ended"),
            **placement,
        )

    started = [ours("shortcut_node", "shortcut", **route)]
    if is_true("sim"):
        lawn: dict[str, object] = {name: os.path.expanduser(given[name]) for name in ("map", "record") if given[name]}
        lawn |= {name: float(given[name]) for name in ("time_scale", "margin") if given[name]}
        started += [ours("lawn_sim", "lawn_sim", seed=int(given["seed"]), **lawn), ours("grid_planner", "grid_planner")]
    if (is_true("sim") and can_show_rviz()) if given["rviz"] == "auto" else is_true("rviz"):
        config = ["-d", rviz_config(given["map"])]
        parameters = [clock] if clock else []
        started.append(Node(package="rviz2", executable="rviz2", arguments=config, parameters=parameters, **placement))
    return started


def generate_launch_description() -> LaunchDescription:
    declared = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in ARGUMENTS.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=nodes)])
