"""Floods the shortcut node with large maps and plans, and measures how soon it still stops the robot."""

import threading
import time
from pathlib import Path as FilePath

from client import Robot, grid, path
from lawnpath.msg import ShortcutReport as Report
from processes import node_command, running
from rclpy.serialization import serialize_message

RESOLUTION = 0.05
# Cells between the stripes and the edge of the map.
MARGIN = 50


def stripes(side, poses):
    length = side - 2 * MARGIN
    cells = [(n % length if n // length % 2 == 0 else length - 1 - n % length, n // length) for n in range(poses)]
    return [((MARGIN + x + 0.5) * RESOLUTION, (MARGIN + y + 0.5) * RESOLUTION) for x, y in cells]


def restamped(serialized, second):
    """Building such a message takes Python longer than the time between two, so only its stamp is replaced."""
    return serialized[:4] + second.to_bytes(4, "little") + serialized[8:]


def overload(log, side, poses, seconds):
    """Sends both at 10 Hz throughout. After `seconds` a bed appears on the route; after as long again, a cancel."""
    lawn, plan = grid(["." * side] * side, RESOLUTION), serialize_message(path(stripes(side, poses)))
    clear = serialize_message(lawn)
    lawn.data[MARGIN * side + side // 2] = 100
    with_bed, figures = serialize_message(lawn), {}
    given = ("clearance:=2", "min_clearance:=2", "max_deviation:=0.025", "plan_kind:=transit")
    settings = [word for one in given for word in ("-p", one)]
    with log.open("ab") as output, running(node_command("shortcut_node", *settings), output) as node, Robot() as robot:
        sending, first_sent = {}, {}

        def send():
            for second in range(1, 1000):
                started = time.monotonic()
                if not (now := dict(sending)):
                    return
                for publisher, message in now.items():
                    first_sent.setdefault(id(message), time.monotonic())
                    publisher.publish(restamped(message, second))
                time.sleep(max(0, started + 0.1 - time.monotonic()))

        def reaction(publisher, message, status):
            sending.update({robot.maps: clear, robot.plans: plan})
            if not sender.is_alive():
                sender.start()
            robot.until(lambda: robot.reports and robot.reports[-1].kept)
            robot.spin_for(seconds)
            robot.reports.clear()
            sending[publisher] = message
            robot.until(lambda: any(report.status == status for report in robot.reports))
            return time.monotonic() - first_sent[id(message)]

        sender = threading.Thread(target=send)
        try:
            figures["withdrawal"] = reaction(robot.maps, with_bed, Report.BLOCKED)
            figures["cancel"] = reaction(robot.plans, serialize_message(path([])), Report.EMPTY_PLAN)
        finally:
            sending.clear()
            sender.join()
        robot.spin_for(0.5)
        assert robot.waypoints[-1].poses == []
        status = FilePath(f"/proc/{node.pid}/status").read_text()
        figures["megabytes"] = int(status.split("VmHWM:")[1].split()[0]) / 1000
    return figures
