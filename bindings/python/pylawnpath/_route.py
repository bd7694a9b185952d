"""Plans and routes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _options
from ._errors import Refused
from ._grid import Grid

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Piece(NamedTuple):
    """One motion. A line has no turn, a turn on the spot has no length, and an arc has both.

    Attributes:
        start: The body's (x, y, yaw) as it begins.
        length: Metres driven. Negative is backwards.
        turn: The change of yaw, in radians. Left is positive.
        plan_index: The pose of the plan that its start stands for.
    """

    start: tuple[float, float, float]
    length: float
    turn: float
    plan_index: int


@dataclass(frozen=True, eq=False)
class Route:
    """What `thin` gives. The attributes are the keys of the command line's JSON.

    Attributes:
        status: "ok", or "timed_out" for a route that is valid but less finished.
        message: Warnings, or nothing.
        warnings: A list of them, with those of the map's file.
        waypoints: A row for each end of a piece, with arcs split into chords.
        dense: The route resampled at `dense_spacing`.
        columns: The names of the columns of those two: x and y, and yaw if it was asked for.
        kept: For each waypoint, the pose of the plan that it stands for.
        pieces: The route itself.
        input_poses: How many poses the plan has.
        input_length: The length of the plan, in metres.
        length: The length of the route, in metres.
        tight_legs: How many legs pass nearer than `clearance` to a blocked cell.
        max_deviation: The greatest distance from the route to a pose that it replaces, in metres.
        sharp_turns: How many pieces turn on the spot, or tighter than `turning_radius`.
        least_clearance: The least distance to a blocked cell or the map's edge, in metres.
        turning: The sum of all turns, left and right alike, in radians.
        compute_time: Seconds.
        fault_index: Always -1, since a refusal is raised.
    """

    status: str
    message: str
    warnings: list[str]
    waypoints: NDArray[np.float64]
    dense: NDArray[np.float64] = field(repr=False)
    columns: list[str]
    kept: NDArray[np.intp]
    pieces: list[Piece] = field(repr=False)
    input_poses: int
    input_length: float
    length: float
    tight_legs: int
    max_deviation: float
    sharp_turns: int
    least_clearance: float
    turning: float
    compute_time: float
    fault_index: int = -1


def thin(
    grid: Grid, route: ArrayLike, *, via: ArrayLike = (), yaw: bool = False, **options: Unpack[_options.Options]
) -> Route:
    """Makes a route of a plan.

    Args:
        grid: The map.
        route: The plan, as rows of x, y or of x, y, yaw. The yaws are its headings.
        via: Rows of x, y that the route must pass, in order.
        yaw: Whether `waypoints` and `dense` get a third column, the body's yaw.

    Raises:
        Refused: With the status, the pose at fault and the place.

    Options, with their defaults:"""
    poses, via_points = _rows("route", route), _rows("via", via)
    headings = poses[:, 2] if poses.shape[1] == 3 else np.empty(0)
    texts = _options.as_text("thin", options, _options.NAMES)
    fields = _core.make_route(_native(grid), poses[:, :2], headings, via_points[:, :2], texts)
    columns = ["x", "y", "yaw"] if yaw else ["x", "y"]
    for name in ("waypoints", "dense"):
        fields[name] = np.ascontiguousarray(fields[name][:, : len(columns)])
    fields["kept"] = np.array(fields["kept"], dtype=np.intp)
    fields["pieces"] = [Piece(*piece) for piece in fields["pieces"]]
    fields["warnings"] = [*fields.get("warnings", []), *grid.warnings]
    fields["message"] = "; ".join(filter(None, [fields["message"], *grid.warnings]))
    return Route(columns=columns, **fields)


thin.__doc__ = (thin.__doc__ or "") + _options.described()


def plan(
    grid: Grid,
    start: ArrayLike,
    goal: ArrayLike,
    *,
    tight_ends: bool = False,
    **options: Unpack[_options.ObstacleOptions],
) -> NDArray[np.float64]:
    """The shortest plan over the centres of cells, as rows of x, y.

    Args:
        grid: The map.
        start: An (x, y).
        goal: An (x, y).
        tight_ends: Whether those two may lie nearer to an edge than the clearance, as a dock does.
        **options: `clearance`, `blocked_threshold`, `occupied_threshold` and `allow_unknown`, as `thin` has them.

    Raises:
        Refused: With the status "unreachable". If a passage is too narrow, that is the place.
    """
    (x0, y0), (x1, y1) = (_rows(name, [np.asarray(end)])[0, :2] for name, end in (("start", start), ("goal", goal)))
    texts = _options.as_text("plan", options, _options.ObstacleOptions.__annotations__)
    return _core.plan(_native(grid), (x0, y0), (x1, y1), tight_ends, texts)


def _native(grid: Grid) -> _core.Grid:
    if not isinstance(grid, Grid):
        raise TypeError(f"grid must come from read_map or Grid(values, resolution), not be a {type(grid).__name__}")
    return grid._native


def _rows(name: str, rows: ArrayLike) -> NDArray[np.float64]:
    array = np.array(rows, dtype=np.float64)
    if array.size == 0 and len(array) == 0:
        return np.empty((0, 2))
    if array.ndim != 2 or array.shape[1] not in (2, 3):
        raise Refused(
            f"{name} must hold x, y or x, y, yaw for each pose, but its shape is {array.shape}", "invalid_plan"
        )
    return array
