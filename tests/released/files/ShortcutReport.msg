# What became of a plan. One report goes with each answer on `waypoints`.

uint8 OK=0
uint8 TIMED_OUT=1     # The route is valid, but less thinned than it could be.
uint8 EMPTY_PLAN=2
uint8 NO_MAP=3
uint8 INVALID_MAP=4
uint8 INVALID_PLAN=5
uint8 OFF_MAP=6
uint8 BLOCKED=7
uint8 NO_TRANSFORM=8

std_msgs/Header header  # The plan's.
uint8 status
string message          # For a person: the cause, the place and what to try.
int32 fault_index       # The pose at fault, or -1.

uint32 input_poses
uint32[] kept           # The waypoints, as indices into the plan.
float64 input_length    # Metres.
float64 length          # Metres.
uint32 tight_legs       # Legs that pass nearer than `clearance` to a blocked cell.
float64 max_deviation   # Metres from a leg to the farthest pose that it replaces.
float64 compute_time    # Seconds.
