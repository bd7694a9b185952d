# Where the body is on the ground, and the way that it faces.

float64 x    # Metres.
float64 y    # Metres.
float64 yaw  # Radians.
