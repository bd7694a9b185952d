# Parameters for shortcut.launch.py. Copy this file and pass yours as params_file:=...
# The "/**/" makes a section apply in any namespace.

/**/shortcut:
  ros__parameters:
    # These two fit the simulated mower, whose radius is 0.3 m, on a map that is not inflated.
    # Metres that shortcuts keep from blocked cells. The node's own default, 0, treats the robot as a point.
    clearance: 0.45
    # Refuse a plan that itself passes nearer than this to an occupied cell. At most clearance.
    min_clearance: 0.35

    # The rest are the node's defaults.
    # Cells of this value or more are blocked. 99 is Nav2's inscribed value.
    blocked_threshold: 99
    # Whether shortcuts may cross unknown cells.
    allow_unknown: false
    # How much costlier than the poses it replaces a shortcut may be. 100 ignores costs.
    cost_tolerance: 10
    # Metres that a shortcut may stray from the plan, or 0 for no limit. Set it to keep mowing stripes.
    max_deviation: 0.0
    # farthest, or fewest for the least possible waypoints.
    strategy: farthest
    # Metres between the poses of waypoints_dense, or 0 for one cell.
    dense_spacing: 0.0
    # Seconds after which a valid but less thinned route is published, or 0 for no limit.
    time_budget: 1.0

/**/lawn_sim:
  ros__parameters:
    # Publish the map as a Nav2 costmap would be, with the cells near a bed marked 99.
    # Set both clearances above to 0 with it, since the map then holds the margin.
    inflate: false
    # Drop a bed on the route during the second trip.
    surprise: true

/**/grid_planner:
  ros__parameters:
    # Tour the lawn until somebody gives a goal.
    tour: true
