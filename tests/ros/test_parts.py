"""Which parts CMake builds on each distribution."""

import os
import subprocess
from pathlib import Path

import pytest

PARTS = Path(__file__).parents[2] / "cmake/parts.cmake"


@pytest.mark.parametrize(
    ("distribution", "has_nav2", "built", "left_out"),
    [
        ("humble", True, "nodes;action;plugin", []),
        ("jazzy", True, "nodes;action;plugin", []),
        ("jazzy", False, "nodes", ["SmoothPath action", "planner plugin"]),
        ("kilted", True, "command;plugin", ["nodes"]),
        ("kilted", False, "command", ["nodes", "planner plugin"]),
        ("lyrical", True, "nodes;action", ["planner plugin"]),
    ],
)
def test_each_distribution_builds_what_it_can_and_names_the_rest(distribution, has_nav2, built, left_out):
    command = ["cmake", f"-Dnav2_core_FOUND={has_nav2}", f"-Dnav2_msgs_FOUND={has_nav2}", "-P", PARTS]
    environment = {**os.environ, "ROS_DISTRO": distribution}
    said = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert said.stdout == f"-- Parts to build: {built}\n"
    for part, notice in zip(left_out, said.stderr.splitlines(), strict=True):
        assert f"building without the {part}" in notice
