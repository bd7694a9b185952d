//! Outlines as people give them to Nav2.

use std::f64::consts::TAU;

use lawnpath::{Options, Status, thin};

use crate::support::field::{field, inspected, plan_through};
use crate::support::inspector::Inspector;
use crate::support::lawn::with;

fn ring(corners: u32, radius: f64) -> String {
    let angles = (0..corners).map(|corner| TAU * f64::from(corner) / f64::from(corners));
    format!("{:?}", angles.map(|angle| [radius * angle.cos(), radius * angle.sin()]).collect::<Vec<_>>())
}

fn shaped(footprint: &str) -> Options {
    with(|options| options.footprint = footprint.into())
}

#[test]
fn an_outline_of_many_corners_passes_the_gates_that_its_circle_passes() {
    let (gate, plan) = (field(&[(100, 0, 2, 94), (100, 106, 2, 94)]), plan_through(&[(3.0, 5.0), (7.0, 5.0)]));
    for corners in [65, 360, 1024] {
        assert!(inspected(&gate, &plan, &[], &shaped(&ring(corners, 0.28)), 0).is_ok(), "{corners}");
        assert_eq!(thin(&gate, &plan, &shaped(&ring(corners, 0.31))).unwrap_err().status(), Status::Blocked);
    }
}

#[test]
fn corners_in_a_crossed_order_stand_for_their_hull() {
    let hull = shaped("[[0.5, 0.2], [0.5, -0.2], [-0.1, -0.2], [-0.1, 0.2]]");
    let (grid, plan) = (field(&[(0, 60, 110, 140)]), plan_through(&[(1.0, 2.75), (5.75, 2.75), (5.75, 8.0)]));
    let length = thin(&grid, &plan, &hull).unwrap().length;
    for crossed in
        ["[[0.5, 0.2], [-0.1, -0.2], [0.5, -0.2], [-0.1, 0.2]]", "[[0.5, 0.2], [0.5, -0.2], [-0.1, 0.2], [-0.1, -0.2]]"]
    {
        let route = thin(&grid, &plan, &shaped(crossed)).unwrap();
        Inspector::new(&grid, &plan, &hull).assert_sound(&route, 0);
        assert!((route.length - length).abs() < 1e-6, "{crossed}");
    }
}

#[test]
fn a_body_that_is_wider_than_the_map_is_refused_for_its_units() {
    let options = crate::support::lawn::with(|options| options.robot_radius = Some(20.0));
    let refusal = lawnpath::thin(&crate::support::field::field(&[]), &[(1.0, 1.0), (2.0, 1.0)], &options).unwrap_err();
    assert!(refusal.to_string().contains("units"), "{refusal}");
}

#[test]
fn a_footprint_wins_over_a_radius() {
    let mut options = shaped(&ring(8, 0.2));
    options.robot_radius = Some(2.0);
    let gate = field(&[(100, 0, 2, 94), (100, 106, 2, 94)]);
    assert!(inspected(&gate, &plan_through(&[(3.0, 5.0), (7.0, 5.0)]), &[], &options, 0).is_ok());
}

#[test]
fn a_bad_footprint_is_refused_with_its_cause() {
    let outcome = |footprint: &str| thin(&field(&[]), &[(5.0, 5.0)], &shaped(footprint));
    for sound in ["", " [ ] ", "[[1,0],[0,1],[0,-1],[1,0]]", "[ [1, 0] , [0, 1],\n[0, -1], ]"] {
        assert!(outcome(sound).is_ok(), "{sound}");
    }
    let cases = [
        ("0.3", "list of [x, y]"),
        ("[[1,0],[0,nan],[0,-1]]", "list of [x, y]"),
        ("[[1,0,0],[0,1,0],[0,-1,0]]", "list of [x, y]"),
        ("[[1,0],[0,1]]", "an area"),
        ("[[0,0],[1,0],[2,0]]", "an area"),
        (&ring(1025, 1.0), "1024 corners"),
        ("[[51,0],[0,1],[0,-1]]", "1000 cells"),
    ];
    for (footprint, cause) in cases {
        assert!(outcome(footprint).unwrap_err().to_string().contains(cause), "{footprint}");
    }
}
