"""The rule for cell routes, written as plainly as it is stated, and seeded cases for it."""

from random import Random


def cell_line(a, b):
    dr, dc = b[0] - a[0], b[1] - a[1]
    n = max(abs(dr), abs(dc), 1)
    return [(a[0] + (2 * k * dr + n) // (2 * n), a[1] + (2 * k * dc + n) // (2 * n)) for k in range(n + 1)]


def is_allowed(rows, route, i, j):
    return j == i + 1 or all(rows[row][col] == "." for row, col in cell_line(route[i], route[j]))


def kept(rows, route):
    indices = [0]
    while (i := indices[-1]) < len(route) - 1:
        indices.append(next(j for j in range(len(route) - 1, i, -1) if is_allowed(rows, route, i, j)))
    return indices


def lawn(random, height, width):
    return [
        "".join("#" if row + col and random.random() < 0.2 else "." for col in range(width)) for row in range(height)
    ]


def wander(random, rows, steps):
    """A walk from the first cell, with loops, revisits and pauses."""
    route, heading = [(0, 0)], (1, 1)
    for _ in range(steps):
        row, col = route[-1][0] + heading[0], route[-1][1] + heading[1]
        can_go = 0 <= row < len(rows) and 0 <= col < len(rows[0]) and rows[row][col] == "."
        if can_go:
            route.append((row, col))
        if not can_go or random.random() < 0.3:
            heading = (random.randint(-1, 1), random.randint(-1, 1))
    return route


OPEN_LAWN = ["." * 60] * 60
# Each leg is tested against millions of cells, and max_deviation makes thousands of legs.
ENDLESS = {"clearance": 1000, "max_deviation": 1, "strategy": "fewest", "time_budget": 0}


def endless_work():
    """A route on the open lawn that keeps the node busy for hours with the parameters `ENDLESS`."""
    cells = wander(Random(1), OPEN_LAWN, 20_000) + [(30, 30), (59, 0), (0, 59)] * 2000 + [(30, 30)]
    return [(col + 0.5, row + 0.5) for row, col in cells]
