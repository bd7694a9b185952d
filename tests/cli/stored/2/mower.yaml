# The simulated mower with a body. shortcut.launch.py adds these to params_file when turning_radius is given.

/**/shortcut:
  ros__parameters:
    # 0.67 x 0.42 m, with the axle 0.12 m from the rear.
    footprint: "[[0.55, 0.21], [0.55, -0.21], [-0.12, -0.21], [-0.12, 0.21]]"
    # Its planner gives every pose a heading, and the first plan backs out of the dock.
    reversing: true
    keep_start_heading: true
    robot_frame: base_link

/**/lawn_sim:
  ros__parameters:
    rectangular: true

/**/grid_planner:
  ros__parameters:
    rectangular: true
