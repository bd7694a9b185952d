"""Plans and routes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _options
from ._errors import Refused
from ._grid import Grid
from ._request import native, position, request

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Piece(NamedTuple):
    """One motion. A line has no turn, a turn on the spot has no length, and an arc has both.

    Attributes:
        start: The body's (x, y, yaw) as it begins.
        length: Metres driven. Negative is backwards.
        turn: The change of yaw, in radians. Left is positive.
        plan_index: The pose of the plan that its start stands for.
        kind: "transit", "stripe", "turn", "detour" or "dock".
    """

    start: tuple[float, float, float]
    length: float
    turn: float
    plan_index: int
    kind: str


@dataclass(frozen=True, eq=False)
class Route:
    """What `route` and `thin` give. The attributes are the keys of the command line's JSON, and `plan`.

    Attributes:
        status: "ok", or "timed_out" for a route that is valid but less finished.
        message: What a mowing route leaves uncut, and the warnings.
        warnings: A list of the warnings, with those of the map's file.
        waypoints: A row for each end of a piece, with arcs split into chords.
        dense: The route resampled at `dense_spacing`.
        columns: The names of the columns of those two: x and y, and yaw if it was asked for.
        kept: For each waypoint, the pose of the plan that it stands for.
        pieces: The route itself.
        plan: The plan that it was made of, as rows of x, y.
        mow_start: The pose of that plan which is the first of `mow`, or None.
        input_poses: How many poses the plan has.
        input_length: The length of the plan, in metres.
        length: The length of the route, in metres.
        tight_legs: How many legs pass nearer than `clearance` to a blocked cell.
        max_deviation: The farthest that the route is from the plan, or the plan from the route, in metres.
        sharp_turns: How many pieces turn on the spot, or tighter than `turning_radius`.
        least_clearance: The least distance to a blocked cell or the map's edge, in metres.
        turning: The sum of all turns, left and right alike, in radians.
        uncut_area: The square metres that the plan's blade cuts and the route's does not.
        skipped: The parts of a mowing plan that are left out, each as {"from": pose, "to": pose}.
        duration: The seconds that it takes to drive, or None if it is not timed.
        trajectory: Rows of t, x, y, yaw, speed, curvature, blade. It has none if the route is not timed.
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
    plan: NDArray[np.float64] = field(repr=False)
    mow_start: int | None
    input_poses: int
    input_length: float
    length: float
    tight_legs: int
    max_deviation: float
    sharp_turns: int
    least_clearance: float
    turning: float
    uncut_area: float
    skipped: list[dict[str, int]]
    duration: float | None
    trajectory: NDArray[np.float64] = field(repr=False)
    compute_time: float
    fault_index: int = -1


def thin(
    grid: Grid,
    route: ArrayLike,
    *,
    via: ArrayLike = (),
    blade: ArrayLike = (),
    speeds: ArrayLike = (),
    yaw: bool = False,
    **options: Unpack[_options.Options],
) -> Route:
    """Makes a route of a plan.

    Args:
        grid: The map.
        route: The plan, as rows of x, y or of x, y, yaw. The yaws are its headings.
        via: Rows of x, y that the route must pass, in order.
        blade: Whether the blade is on as each pose is left.
        speeds: The top speed as each pose is left, in m/s, or NaN for none.
        yaw: Whether `waypoints` and `dense` get a third column, the body's yaw.

    Raises:
        Refused: With the status, the pose at fault and the place.

    `params` is a parameter file. The other options win over it, and "auto" leaves one unset. Their defaults are:"""
    return _route_of(
        _core.make_route(native(grid), request("thin", grid, route, options, via, blade, speeds)), grid, yaw
    )


def route(
    grid: Grid,
    start: str | ArrayLike,
    goal: str | ArrayLike,
    *,
    mow: ArrayLike | None = None,
    via: ArrayLike = (),
    blade: ArrayLike = (),
    speeds: ArrayLike = (),
    yaw: bool = False,
    **options: Unpack[_options.Options],
) -> Route:
    """Plans a way, or a whole mowing job, and makes its route. The planner's clearance is worked out from the body.

    Args:
        grid: The map.
        start: An (x, y), or a name that `Grid.place` knows, such as "dock".
        goal: The same.
        mow: A plan to mow on the way, as rows of x, y or of x, y, yaw.
        via: Rows of x, y to pass, in order, before the mowing.
        blade: Whether the blade is on as each pose of `mow` is left.
        speeds: The top speed as each pose of `mow` is left, in m/s, or NaN for none.
        yaw: Whether `waypoints` and `dense` get a third column, the body's yaw.
        **options: `params` and the options, as `thin` has them.

    Raises:
        Refused: With the status "unreachable", or as `thin` does.
    """
    cells, asked = native(grid), request("route", grid, () if mow is None else mow, options, via, blade, speeds)
    if mow is not None and len(asked.plan) == 0:
        raise Refused("the plan to mow is empty", "empty_plan")
    ends = position(grid, asked, "start", start), position(grid, asked, "goal", goal)
    return _route_of(_core.route(cells, *ends, asked), grid, yaw)


def _route_of(fields: dict[str, Any], grid: Grid, yaw: bool) -> Route:
    columns = ["x", "y", "yaw"] if yaw else ["x", "y"]
    for name in ("waypoints", "dense"):
        fields[name] = np.ascontiguousarray(fields[name][:, : len(columns)])
    fields["kept"] = np.array(fields["kept"], dtype=np.intp)
    fields["pieces"] = [Piece(*piece) for piece in fields["pieces"]]
    fields["warnings"] = [*fields["warnings"], *grid.warnings]
    fields["skipped"] = [{"from": first, "to": last} for first, last in fields["skipped"]]
    fields["message"] = "; ".join(filter(None, [fields["message"], *grid.warnings]))
    return Route(columns=columns, **fields)


thin.__doc__ = (thin.__doc__ or "") + _options.described()


def plan(
    grid: Grid,
    start: str | ArrayLike,
    goal: str | ArrayLike,
    *,
    tight_ends: bool = False,
    **options: Unpack[_options.PlanOptions],
) -> NDArray[np.float64]:
    """The shortest plan over the centres of cells, as rows of x, y. It leaves and enters a dock by the dock's own way.

    Args:
        grid: The map.
        start: An (x, y), or a name that `Grid.place` knows.
        goal: The same.
        tight_ends: Whether those two may lie nearer to an edge than the clearance, as a dock does.
        **options: `params`, the body, `tracking_error`, `clearance`, the two thresholds, `allow_unknown` and
            `dock_approach`, as `thin` has them.

    Raises:
        Refused: With the status "unreachable". If a passage is too narrow, that is the place.
    """
    cells, asked = native(grid), request("plan", grid, (), options, known=_options.PlanOptions.__annotations__)
    return _core.plan(
        cells, position(grid, asked, "start", start), position(grid, asked, "goal", goal), tight_ends, asked
    )
