# The simulated mower. shortcut.launch.py loads this only with sim:=true, and your params_file wins over it.

/**/shortcut:
  ros__parameters:
    # 0.67 x 0.42 m, with the axle 0.12 m from the rear.
    footprint: "[[0.55, 0.21], [0.55, -0.21], [-0.12, -0.21], [-0.12, 0.21]]"
    turning_radius: 0.3
    max_speed: 0.5
    max_acceleration: 0.5
    max_yaw_rate: 1.0
    # To go round the toy.
    max_detour: 1.5
    # The same in every seeded garden.
    dock: "1.0, 1.2, 3.14159"

/**/lawn_sim:
  ros__parameters:
    # Drop a toy on a stripe.
    surprise: true

/**/grid_planner:
  ros__parameters:
    # Do the job, and do not wait for a goal.
    tour: true
