# A pose of a route, with when and how the robot passes it.

float64 time       # Seconds from the start of the trajectory.
PlanarPose pose
float64 speed      # Metres a second. Negative is backwards.
float64 curvature  # Radians of yaw for each metre, as it leaves. The yaw rate is this times `speed`. 0 on the spot.
bool blade         # Whether the blade is on as it leaves.
