# One motion of the robot. A line has no turn, a turn on the spot has no length, and an arc has both.

PlanarPose start   # Where the piece before it ended.
float64 length     # Metres. Negative is backwards.
float64 turn       # The change of yaw, in radians. Left is positive.
uint32 plan_index  # The pose of the plan that its start stands for. It never falls.
