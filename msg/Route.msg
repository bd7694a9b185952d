# The route on `waypoints`, as the motions that drive it. No pieces means stop.

std_msgs/Header header   # The plan's.
Piece[] pieces
uint32 sharp_turns       # Turns on the spot, and arcs tighter than `turning_radius`.
float64 least_clearance  # Metres from the route to the nearest blocked cell.
float64 turning          # The sum of the turns, left and right alike, in radians.
