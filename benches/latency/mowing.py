"""Times the node on long mowing plans: the first route, and a new one round each obstacle that appears on a stripe.

The times are the processor time of all the node's threads, so a busy computer changes them little.
"""

import array
import pathlib
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial

import rclpy
from geometry_msgs.msg import PoseStamped
from lawnpath.msg import ShortcutReport
from map_msgs.msg import OccupancyGridUpdate
from nav_msgs.msg import OccupancyGrid, Path
from processes import installed, node_command, own_domain, running
from rclpy.qos import DurabilityPolicy, QoSProfile

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# In metres. The headland lies between the stripes and the wall.
CELL, SPACING, HEADLAND, STRIDE = 0.05, 0.3, 0.8, 0.1
OBSTACLES = 9


def walled_lawn(stripes: int, length: int) -> OccupancyGrid:
    cols, rows = (round((side + 2 * HEADLAND) / CELL) for side in (length, (stripes - 1) * SPACING))
    grid = OccupancyGrid()
    grid.header.frame_id, grid.info.width, grid.info.height, grid.info.resolution = "map", cols, rows, CELL
    grid.data = array.array("b", [100] * cols + [100, *[0] * (cols - 2), 100] * (rows - 2) + [100] * cols)
    return grid


def mowing_plan(stripes: int, length: int) -> Path:
    plan = Path()
    for stripe in range(stripes):
        for step in range(round(length / STRIDE) + 1)[:: -1 if stripe % 2 else 1]:
            pose = PoseStamped()
            pose.pose.position.x, pose.pose.position.y = HEADLAND + step * STRIDE, HEADLAND + stripe * SPACING
            plan.poses.append(pose)
    return plan


def processor_seconds(process_id: int) -> float:
    threads = pathlib.Path(f"/proc/{process_id}/task").glob("*/schedstat")
    return sum(int(file.read_text().split()[0]) for file in threads) / 1e9


def measure(process_id: int, stripes: int, length: int) -> None:
    node = rclpy.create_node("stopwatch")
    reports: list[ShortcutReport] = []
    node.create_subscription(ShortcutReport, "shortcut/report", reports.append, 10)
    maps = node.create_publisher(OccupancyGrid, "map", LATCHED)
    plans, patches = (
        node.create_publisher(Path, "plan", 1),
        node.create_publisher(OccupancyGridUpdate, "map_updates", 1),
    )
    maps.publish(walled_lawn(stripes, length))

    def milliseconds(send: Callable[[], None]) -> float:
        # Time for discovery, and for the markers of the last route.
        time.sleep(2)
        reports.clear()
        before = processor_seconds(process_id)
        send()
        while not reports:
            rclpy.spin_once(node)
        assert reports[0].status == ShortcutReport.OK, reports[0].message
        return (processor_seconds(process_id) - before) * 1e3

    first, mends = milliseconds(partial(plans.publish, mowing_plan(stripes, length))), []
    for number in range(1, OBSTACLES + 1):
        x, y = length * (0.3 + 0.2 * (number % 3)), SPACING * (stripes * number // (OBSTACLES + 1))
        col, row = (round((at + HEADLAND) / CELL) - 2 for at in (x, y))
        toy = OccupancyGridUpdate(x=col, y=row, width=4, height=4, data=[100] * 16)
        mends.append(milliseconds(partial(patches.publish, toy)))
    median, most = statistics.median(mends), max(mends)
    print(f"{stripes * length} m: first route {first:.0f} ms, new obstacle {median:.0f} ms (at most {most:.0f} ms)")
    node.destroy_node()


def main() -> None:
    command = node_command("shortcut_node", "--params-file", installed("share/lawnpath/launch/simulation.yaml"))
    with own_domain(), tempfile.TemporaryFile() as log:
        rclpy.init()
        for stripes, length in ((42, 12), (125, 40)):
            with running([*command, "-p", "dock:=''"], log) as process:
                measure(process.pid, stripes, length)


if __name__ == "__main__":
    main()
