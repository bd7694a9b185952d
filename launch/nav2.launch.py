"""Starts the shortcut node beside a running Nav2, on its global costmap.

It takes the arguments of shortcut.launch.py too. Nav2 calls the node once its behaviour tree is nav2_tree.xml.
"""

from pathlib import Path

import yaml
from launch.actions import DeclareLaunchArgument, GroupAction, IncludeLaunchDescription, LogInfo, OpaqueFunction
from launch.launch_description_sources import PythonLaunchDescriptionSource

from launch import Action, LaunchContext, LaunchDescription

HERE = Path(__file__).parent

ARGUMENTS = {
    "map_topic": ("global_costmap/costmap", "Nav2's costmap"),
    "waypoints_topic": ("waypoints", "Where to publish the waypoints. Nav2's rviz panel uses this name too"),
    "lawnpath_params_file": ("", "The node's parameters. By default params_file if it has any, or else nav2.yaml"),
    "params_file": ("", "The same, unless it has nothing for the node, as Nav2's own file has not"),
    "costmap_service": ("", "The service that gives the current costmap. By default Nav2's, or as the file says"),
}


def sections(tree: object, name: str = "") -> list[tuple[str, dict[str, object]]]:
    """The sections of a parameter file, each with the last part of its node's name."""
    branches = tree.items() if isinstance(tree, dict) else []
    return [
        found
        for key, branch in branches
        for found in ([(name, branch)] if key == "ros__parameters" else sections(branch, str(key).split("/")[-1]))
    ]


def our_parameters(file: str, may_be_nav2s: bool = False) -> dict[str, object] | None:
    """What a file sets for the node, or None if it has no section that could be the node's."""
    every = sections(yaml.safe_load(Path(file).expanduser().read_text()))
    named = {name for name, _ in every} - {"**", "*"}
    # A wildcard in a file that names only other nodes is meant for them.
    if may_be_nav2s and named and "shortcut" not in named:
        return None
    ours = [section for name, section in every if name in ("shortcut", "**", "*")]
    merged = {name: value for section in ours for name, value in section.items() if name != "use_sim_time"}
    return merged or None


def node(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    file, inherited, notes = given["lawnpath_params_file"], given["params_file"], []
    if not file and inherited and our_parameters(inherited, may_be_nav2s=True) is None:
        notes.append(LogInfo(msg=f"{inherited} has no section for the shortcut node, so it uses nav2.yaml"))
        inherited = ""
    file = file or inherited or str(HERE / "nav2.yaml")
    # A parameter file that says nothing of it must not bring back the published costmap, which is older.
    usual = "" if "costmap_service" in (our_parameters(file) or {}) else "global_costmap/get_costmap"
    arguments = {"sim": "false", "params_file": file, "costmap_service": given["costmap_service"] or usual}
    shortcut = PythonLaunchDescriptionSource(str(HERE / "shortcut.launch.py"))
    return [*notes, IncludeLaunchDescription(shortcut, launch_arguments=arguments.items())]


def generate_launch_description() -> LaunchDescription:
    declared = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in ARGUMENTS.items()
    ]
    # The group keeps what is set here from reaching a launch file that is included after this one.
    return LaunchDescription([GroupAction([*declared, OpaqueFunction(function=node)], scoped=True)])
