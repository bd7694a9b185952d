"""An rclpy client of the installed nodes, and the messages that it sends."""

import array
import itertools
import math
import time

import rclpy
from geometry_msgs.msg import PoseStamped, TransformStamped
from lawnpath.msg import ShortcutReport
from map_msgs.msg import OccupancyGridUpdate
from nav_msgs.msg import OccupancyGrid, Path
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
from tf2_msgs.msg import TFMessage

VOLATILE = QoSProfile(depth=1000)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
LATCHED_QUEUE = QoSProfile(depth=1000, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# The rule that is exact and easy to work out by hand. Tests that are not about the defaults start the node with it.
CELL_LINE = {"clearance": 0, "plan_kind": "transit"}
BODY = "[[0.55, 0.21], [0.55, -0.21], [-0.12, -0.21], [-0.12, 0.21]]"
# Only a failing test waits this long.
PATIENCE = 30
CALL_AGAIN_AFTER = 5

OPEN = ["....."] * 3
ARCH = [(0.5, 0.5), (0.5, 1.5), (0.5, 2.5), (1.5, 2.5), (2.5, 2.5), (3.5, 2.5), (4.5, 2.5), (4.5, 1.5), (4.5, 0.5)]

# Every plan has a stamp of its own, by which its answers are known.
stamps = itertools.count(1)


def set_yaw(quaternion, yaw):
    quaternion.z, quaternion.w = math.sin(yaw / 2), math.cos(yaw / 2)


def yaw_of(pose):
    return 2 * math.atan2(pose.pose.orientation.z, pose.pose.orientation.w)


def grid(rows, resolution=1.0, origin=(0.0, 0.0), yaw=0.0, frame="map"):
    message = OccupancyGrid()
    message.header.frame_id = frame
    message.info.height, message.info.width, message.info.resolution = len(rows), len(rows[0]), resolution
    message.info.origin.position.x, message.info.origin.position.y = origin
    set_yaw(message.info.origin.orientation, yaw)
    message.data = array.array("b", "".join(rows).encode().translate(bytes.maketrans(b".#?", b"\x00\x64\xff")))
    return message


def patch(x, y, values):
    return OccupancyGridUpdate(x=x, y=y, width=len(values), height=1, data=values)


def path(points, frame="map"):
    message = Path()
    message.header.frame_id, message.header.stamp.sec = frame, next(stamps)
    for x, y in points:
        pose = PoseStamped()
        pose.pose.position.x, pose.pose.position.y = float(x), float(y)
        message.poses.append(pose)
    return message


def along(corners, stride=0.1):
    """The corners, with points between them."""
    parts = [(a, b, round(math.dist(a, b) / stride)) for a, b in itertools.pairwise(corners)]
    steps = [(a, b, part / count) for a, b, count in parts for part in range(count)]
    return [(a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share) for a, b, share in steps] + [corners[-1]]


def transform(parent, child, x=0.0, y=0.0, yaw=0.0):
    link = TransformStamped(child_frame_id=child)
    link.header.frame_id, link.transform.translation.x, link.transform.translation.y = parent, x, y
    set_yaw(link.transform.rotation, yaw)
    return TFMessage(transforms=[link])


def points(message):
    return [(pose.pose.position.x, pose.pose.position.y) for pose in message.poses]


class Client:
    def __init__(self, namespace=""):
        self.context = rclpy.Context()
        rclpy.init(context=self.context, signal_handler_options=SignalHandlerOptions.NO)
        self.node = rclpy.create_node("client", namespace=namespace, context=self.context, enable_rosout=False)
        self.executor = SingleThreadedExecutor(context=self.context)
        self.executor.add_node(self.node)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.executor.shutdown()
        self.node.destroy_node()
        self.context.shutdown()

    def until(self, condition, patience=PATIENCE):
        deadline = time.monotonic() + patience
        while not (result := condition()):
            assert time.monotonic() < deadline, "the wait timed out"
            self.executor.spin_once(timeout_sec=0.02)
        return result

    def spin_for(self, seconds):
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end, seconds + PATIENCE)

    def listen(self, kind, topic, qos=LATCHED_QUEUE):
        heard = []
        self.node.create_subscription(kind, topic, heard.append, qos)
        return heard

    def answers(self, kind, topic):
        """Like `listen`, without the empty message with which the node starts. Only that one has no stamp."""
        heard = []
        self.node.create_subscription(
            kind, topic, lambda one: one.header.stamp.sec and heard.append(one), LATCHED_QUEUE
        )
        return heard

    def publisher(self, kind, topic, qos=VOLATILE, subscribers=1):
        publisher = self.node.create_publisher(kind, topic, qos)
        self.until(lambda: publisher.get_subscription_count() >= subscribers)
        return publisher

    def finish(self, future):
        self.until(future.done)
        return future.result()

    def call(self, kind, name, **fields):
        service = self.node.create_client(kind, name)
        self.until(service.service_is_ready)
        # DDS loses a call that is made before the server has discovered the client, so an unanswered one is made again.
        calls, started = [], time.monotonic()

        def answered():
            if time.monotonic() - started >= CALL_AGAIN_AFTER * len(calls):
                calls.append(service.call_async(kind.Request(**fields)))
            return next((call for call in calls if call.done()), None)

        response = self.until(answered).result()
        self.node.destroy_client(service)
        return response

    def set_parameters(self, **values):
        parameters = [Parameter(name, value=value).to_parameter_msg() for name, value in values.items()]
        return self.call(SetParameters, "shortcut/set_parameters", parameters=parameters).results


class Robot(Client):
    """Plays the map server, the planner and the controller."""

    def __init__(self, namespace="", map_qos=LATCHED, plan_qos=VOLATILE):
        super().__init__(namespace)
        self.waypoints = self.answers(Path, "waypoints")
        self.reports = self.listen(ShortcutReport, "shortcut/report")
        self.maps = self.publisher(OccupancyGrid, "map", map_qos, 2 if map_qos is LATCHED else 1)
        self.patches = self.publisher(OccupancyGridUpdate, "map_updates")
        self.plans = self.publisher(Path, "plan", plan_qos, 2 if plan_qos is LATCHED else 1)
        self.until(lambda: self.node.count_publishers("waypoints") and self.node.count_publishers("shortcut/report"))
        # The node may discover our endpoints a moment after we have discovered its own.
        self.spin_for(0.2)

    def outcome(self, plan, status=ShortcutReport.OK, count=None):
        """Waits until the latest word on a plan has this status, and returns the report and the waypoints."""

        def latest():
            if not (self.reports and self.waypoints):
                return None
            report, waypoints = self.reports[-1], self.waypoints[-1]
            is_ours = report.header.stamp == waypoints.header.stamp == plan.header.stamp
            is_settled = report.status == status and len(report.kept) == len(waypoints.poses)
            return is_ours and is_settled and count in (None, len(report.kept)) and (report, waypoints)

        return self.until(latest)

    def ask(self, plan, status=ShortcutReport.OK):
        self.plans.publish(plan)
        return self.outcome(plan, status)

    def stand(self):
        """Has the arch answered on the open lawn, and returns that plan."""
        self.maps.publish(grid(OPEN))
        plan = path(ARCH)
        assert list(self.ask(plan)[0].kept) == [0, 8]
        return plan
