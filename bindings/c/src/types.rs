//! What crosses the interface.

use std::ffi::{c_char, c_void};

/// The type of a parameter.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum Kind {
    /// `true` or `false`.
    Switch,
    /// A whole number.
    Integer,
    /// A finite number.
    Number,
    /// Text, or a value that may also be `auto`.
    Text,
}

/// One parameter. Its strings last as long as the library is loaded.
#[repr(C)]
pub struct Parameter {
    /// Its name.
    pub name: *const c_char,
    /// What it means.
    pub description: *const c_char,
    /// What it holds.
    pub kind: Kind,
    /// Its default, as text.
    pub default_value: *const c_char,
    /// Whether it is the wrapped planner's. It is then passed on if that planner has it, and never declared.
    pub is_planners: bool,
}

/// A value for an option, as text such as `0.2` or `true`.
#[repr(C)]
pub struct Setting {
    /// The option's name.
    pub name: *const c_char,
    /// Its value.
    pub value: *const c_char,
}

/// A position in metres, and a yaw in radians.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Pose {
    /// Along the map's rows.
    pub x: f64,
    /// Along its columns.
    pub y: f64,
    /// From the x axis, towards the y axis.
    pub yaw: f64,
}

/// A corner of the body, in metres from its turning centre.
#[repr(C)]
pub struct Corner {
    /// Forward.
    pub x: f64,
    /// To the left.
    pub y: f64,
}

/// A Nav2 costmap.
#[repr(C)]
pub struct Costmap {
    /// `width * height` of Nav2's own costs, 0 to 255, row by row.
    pub costs: *const u8,
    /// In cells.
    pub width: u32,
    /// In cells.
    pub height: u32,
    /// The side of a cell, in metres.
    pub resolution: f64,
    /// The outer corner of the first cell.
    pub origin: Pose,
}

/// The costmap's footprint. It is used unless the settings give a body.
#[repr(C)]
pub struct Body {
    /// Its outline.
    pub corners: *const Corner,
    /// How many corners it has.
    pub corner_count: usize,
    /// Whether they only stand for a radius.
    pub is_round: bool,
}

/// A plan to make a route of. It stays the caller's, and is read only during the call. An array of none may be null.
#[repr(C)]
pub struct Request {
    /// The map that the plan was made on.
    pub costmap: Costmap,
    /// The robot's body.
    pub body: Body,
    /// The plan's poses.
    pub plan: *const Pose,
    /// How many there are.
    pub pose_count: usize,
    /// The pose that the planner was asked to start from. Its plan may start a cell away, and with no yaw.
    pub start: Pose,
    /// The options that differ from their defaults.
    pub settings: *const Setting,
    /// How many there are.
    pub setting_count: usize,
    /// Null, or asked now and then on the caller's thread. It must not throw.
    pub is_cancelled: Option<unsafe extern "C" fn(context: *mut c_void) -> bool>,
    /// Passed to `is_cancelled`.
    pub context: *mut c_void,
}

/// How a call ended. The refusals are those that Nav2 has exceptions for.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum Status {
    /// There is a route, or the settings are sound.
    Ok,
    /// `is_cancelled` said so.
    Cancelled,
    /// The time budget ran out before any route was found.
    TimedOut,
    /// The plan starts off the map.
    StartOffMap,
    /// The plan ends off the map.
    GoalOffMap,
    /// The plan is empty, malformed or blocked.
    NoValidPath,
    /// A setting or the map is malformed.
    InvalidInput,
    /// A fault in lawnpath itself.
    Internal,
}

/// It belongs to the caller, who frees it and all that it points to with one call of `lawnpath_answer_free`.
#[repr(C)]
pub struct Answer {
    /// How the call ended.
    pub status: Status,
    /// The cause of a refusal, or a warning, or empty. It is never null.
    pub message: *mut c_char,
    /// The route as dense poses.
    pub poses: *mut Pose,
    /// Three or more for a route, and otherwise none.
    pub pose_count: usize,
}
