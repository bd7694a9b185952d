"""Makes a drivable route of a grid planner's plan.

>>> import pylawnpath
>>> grid = pylawnpath.Grid([[0, 0, 0], [0, 0, 0]], resolution=1.0)
>>> pylawnpath.thin(grid, [(0.5, 0.5), (1.5, 0.5), (2.5, 1.5)]).kept
array([0, 2])

Positions are x, y in metres. Other threads keep running while a map is read, or a plan or a route is made, and
Ctrl-C ends the call.
"""

from ._check import Finding, check
from ._errors import FileError, Refused
from ._grid import Dock, Grid, read_map
from ._route import Piece, Route, plan, route, thin

__all__ = [
    "Dock",
    "FileError",
    "Finding",
    "Grid",
    "Piece",
    "Refused",
    "Route",
    "check",
    "plan",
    "read_map",
    "route",
    "thin",
]
