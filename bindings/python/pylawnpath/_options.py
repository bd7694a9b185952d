"""The options as keywords. The library's table decides what they are; the classes here are for type checkers."""

import json
from collections.abc import Collection, Mapping
from typing import Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from . import _core


class ObstacleOptions(TypedDict, total=False):
    clearance: float
    blocked_threshold: int
    occupied_threshold: int
    allow_unknown: bool


class Options(ObstacleOptions, total=False):
    min_clearance: float
    cost_tolerance: int
    max_deviation: float
    strategy: Literal["farthest", "fewest"]
    dense_spacing: float
    time_budget: float
    move_waypoints: bool
    turning_radius: float
    footprint: str | ArrayLike
    min_turning_radius: float
    reversing: bool
    keep_start_heading: bool
    keep_goal_heading: bool


NAMES = [name for name, _, _ in _core.parameters()]


def as_text(function: str, options: Mapping[str, object], known: Collection[str]) -> dict[str, str]:
    """None stands for the default."""
    for name in options.keys() - known:
        raise TypeError(f"{function}() has no option {name!r}; its options are {', '.join(known)}")
    return {name: _text(value) for name, value in options.items() if value is not None}


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(np.asarray(value).tolist())


def described() -> str:
    return "".join(f"\n        {name} ({default or 'empty'}): {text}" for name, default, text in _core.parameters())
