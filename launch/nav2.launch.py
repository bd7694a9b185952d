"""Starts the shortcut node beside a running Nav2, on its global costmap.

It takes the arguments of shortcut.launch.py too. Nav2 calls the node once its behaviour tree is nav2_tree.xml.
"""

from pathlib import Path

import yaml
from launch.actions import DeclareLaunchArgument, GroupAction, IncludeLaunchDescription, OpaqueFunction
from launch.launch_description_sources import PythonLaunchDescriptionSource

from launch import Action, LaunchContext, LaunchDescription

HERE = Path(__file__).parent

ARGUMENTS = {
    "map_topic": ("global_costmap/costmap", "Nav2's costmap"),
    "waypoints_topic": ("waypoints", "Where to publish the waypoints. Nav2's rviz panel uses this name too"),
    # Not params_file: ROS gives the arguments of one include to all later ones, and Nav2 uses that name.
    "lawnpath_params_file": (str(HERE / "nav2.yaml"), "The node's parameters"),
    "costmap_service": ("", "The service that gives the current costmap. By default Nav2's, or as the file says"),
}


def mentions(tree: object, name: str) -> bool:
    """Whether any section of a parameter file has this name in it."""
    return isinstance(tree, dict) and (name in tree or any(mentions(branch, name) for branch in tree.values()))


def node(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    file = given["lawnpath_params_file"]
    # A parameter file that says nothing of it must not bring back the published costmap, which is older.
    is_in_file = mentions(yaml.safe_load(Path(file).expanduser().read_text()), "costmap_service")
    service = given["costmap_service"] or ("" if is_in_file else "global_costmap/get_costmap")
    arguments = {"sim": "false", "params_file": file, "costmap_service": service}
    shortcut = PythonLaunchDescriptionSource(str(HERE / "shortcut.launch.py"))
    return [IncludeLaunchDescription(shortcut, launch_arguments=arguments.items())]


def generate_launch_description() -> LaunchDescription:
    declared = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in ARGUMENTS.items()
    ]
    # The group keeps what is set here from reaching a launch file that is included after this one.
    return LaunchDescription([GroupAction([*declared, OpaqueFunction(function=node)], scoped=True)])
