"""Checks a route from anywhere."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from numpy.typing import ArrayLike

from . import _core, _options
from ._grid import Grid
from ._request import native, request
from ._route import Route

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Finding(NamedTuple):
    """One place at which a route breaks a rule.

    Attributes:
        violation: Such as "blocked", "too_near", "contact" or "too_sharp".
        index: The pose at which the faulty motion starts, or the number of the piece.
        place: The (x, y) of the obstacle, or else of the place on the route.
        message: The same, as a sentence.
    """

    violation: str
    index: int  # type: ignore[assignment]
    place: tuple[float, float]
    message: str


def check(grid: Grid, route: Route | ArrayLike, **options: Unpack[_options.Options]) -> list[Finding]:
    """The places at which a route is not clear for a robot. An empty list means that it is clear.

    Args:
        grid: The map.
        route: A `Route`, whose pieces are checked, or rows of x, y or of x, y, yaw.
        **options: The robot and its margins, or `params`, as `thin` has them.

    Raises:
        Refused: If the route is empty, off the map or not finite.
    """
    poses, pieces = (route.waypoints, route.pieces) if isinstance(route, Route) else (route, [])
    found = _core.check(native(grid), request("check", grid, poses, options), [piece[:4] for piece in pieces])
    return [Finding(*finding) for finding in found]
