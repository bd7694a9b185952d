"""Writes bags with the rosbags package."""

import numpy as np
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

STORE = get_typestore(Stores.ROS2_JAZZY)
UPDATE = "std_msgs/Header header\nint32 x\nint32 y\nuint32 width\nuint32 height\nint8[] data"
STORE.register(get_types_from_msg(UPDATE, "map_msgs/msg/OccupancyGridUpdate"))


def new(kind, *fields):
    package, name = kind.split("/")
    return STORE.types[f"{package}/msg/{name}"](*fields)


def time(seconds):
    return new("builtin_interfaces/Time", int(seconds), round(seconds % 1 * 1e9))


def header(seconds, frame="map"):
    return new("std_msgs/Header", time(seconds), frame)


def turn(yaw):
    return new("geometry_msgs/Quaternion", 0, 0, np.sin(yaw / 2), np.cos(yaw / 2))


def pose(x, y, yaw=0):
    return new("geometry_msgs/Pose", new("geometry_msgs/Point", x, y, 0), turn(yaw))


def grid(seconds, values):
    values = np.array(values, np.int8)
    info = new("nav_msgs/MapMetaData", time(0), 1.0, values.shape[1], values.shape[0], pose(0, 0))
    return seconds, "/map", new("nav_msgs/OccupancyGrid", header(seconds), info, values.ravel())


def patch(seconds, x, y, value):
    message = new("map_msgs/OccupancyGridUpdate", header(seconds), x, y, 1, 1, np.array([value], np.int8))
    return seconds, "/map_updates", message


def path(seconds, poses, frame="map"):
    poses = [new("geometry_msgs/PoseStamped", header(seconds, frame), pose(*one)) for one in poses]
    return seconds, "/plan", new("nav_msgs/Path", header(seconds, frame), poses)


def via_points(seconds, places):
    return seconds, "/via_points", new("geometry_msgs/PoseArray", header(seconds), [pose(*one) for one in places])


def transform(seconds, child, x, topic="/tf"):
    shift = new("geometry_msgs/Transform", new("geometry_msgs/Vector3", x, 0, 0), turn(0))
    link = new("geometry_msgs/TransformStamped", header(seconds), child, shift)
    return seconds, topic, new("tf2_msgs/TFMessage", [link])


def write(folder, messages, storage="MCAP", compression=None, little_endian=True, change=bytes):
    """Takes each message with its time and topic. `change` may alter its bytes."""
    writer, topics = Writer(folder, version=9, storage_plugin=StoragePlugin[storage]), {}
    if compression:
        writer.set_compression(CompressionMode[compression], CompressionFormat.ZSTD)
    with writer:
        for seconds, topic, message in messages:
            if topic not in topics:
                topics[topic] = writer.add_connection(topic, message.__msgtype__, typestore=STORE)
            data = STORE.serialize_cdr(message, message.__msgtype__, little_endian=little_endian)
            writer.write(topics[topic], round(seconds * 1e9), change(data))
    return folder
