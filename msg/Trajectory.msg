# The route on `waypoints_dense`, timed. No poses means stop. There are none unless `max_speed` is set.

std_msgs/Header header  # The plan's.
TimedPose[] poses       # A turn on the spot is a run of poses at one position.
