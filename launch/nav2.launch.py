"""Starts the shortcut node beside a running Nav2, on its global costmap.

It takes the arguments of shortcut.launch.py. Nav2 calls the node once its behaviour tree is nav2_tree.xml.
"""

from pathlib import Path

from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource

from launch import LaunchDescription

HERE = Path(__file__).parent


def generate_launch_description() -> LaunchDescription:
    shortcut = PythonLaunchDescriptionSource(str(HERE / "shortcut.launch.py"))
    return LaunchDescription(
        [
            DeclareLaunchArgument("map_topic", default_value="global_costmap/costmap", description="Nav2's costmap"),
            DeclareLaunchArgument("params_file", default_value=str(HERE / "nav2.yaml"), description="The parameters"),
            IncludeLaunchDescription(shortcut, launch_arguments={"sim": "false"}.items()),
        ]
    )
