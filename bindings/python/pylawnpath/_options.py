"""The options as keywords. The library's table decides what they are; the classes here are for type checkers."""

import json
from collections.abc import Collection, Mapping
from os import PathLike
from typing import Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from . import _core

Unset = Literal["auto"] | None


class PlanOptions(TypedDict, total=False):
    params: str | PathLike[str] | None
    footprint: str | ArrayLike
    robot_radius: float | Unset
    tracking_error: float | Unset
    dock_approach: float
    clearance: float | Unset
    blocked_threshold: int
    occupied_threshold: int | Unset
    allow_unknown: bool


class Options(PlanOptions, total=False):
    turning_radius: float
    min_turning_radius: float
    allow_reverse: bool
    min_clearance: float
    cost_tolerance: int
    plan_kind: Literal["transit", "mowing"] | Unset
    stripe_tolerance: float
    cut_width: float | Unset
    max_detour: float
    max_deviation: float
    reversing: bool | Unset
    keep_start_heading: bool | Unset
    keep_goal_heading: bool | Unset
    dock_at_goal: bool | Unset
    max_speed: float | Unset
    max_reverse_speed: float | Unset
    max_acceleration: float
    max_yaw_rate: float
    move_waypoints: bool
    strategy: Literal["farthest", "fewest"]
    dense_spacing: float
    time_budget: float | Unset


NAMES = ["params", *(name for name, _, _ in _core.parameters())]


def as_text(function: str, options: Mapping[str, object], known: Collection[str]) -> dict[str, str]:
    """None stands for the parameter file's value, or else the default."""
    for name in options.keys() - known:
        raise TypeError(f"{function}() has no option {name!r}; its options are {', '.join(known)}")
    return {name: _text(value) for name, value in options.items() if value is not None and name != "params"}


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(np.asarray(value).tolist())


def described() -> str:
    return "".join(f"\n        {name} ({default or 'empty'}): {text}" for name, default, text in _core.parameters())
