//! The C interface: enough for the Nav2 plugin, and no more. No panic crosses it.

mod types;

use std::cell::Cell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use lawnpath::{Grid, Options, ParameterKind, PlanKind, PlanarPose, make_route};
pub use types::{Answer, Corner, Costmap, Kind, Parameter, Pose, Request, Setting, Status};

type Outcome = Result<(Vec<Pose>, String), (Status, String)>;

/// The name, description and default of each option.
static TEXTS: LazyLock<Vec<[CString; 3]>> = LazyLock::new(|| {
    let texts = |one: &lawnpath::Parameter| {
        [one.name, &one.description.replace('`', ""), &defaults().get(one.name).unwrap_or_default()].map(c_string)
    };
    Options::PARAMETERS.iter().map(texts).collect()
});

/// A planner's poses are only a means to the route, and its plan is always a transit.
fn defaults() -> Options {
    let mut options = Options::default();
    (options.move_waypoints, options.plan_kind) = (true, Some(PlanKind::Transit));
    options
}

/// Writes the option with this number to `parameter`. It returns false, and writes nothing, past the last.
#[unsafe(no_mangle)]
pub extern "C" fn lawnpath_parameter(number: usize, parameter: Option<&mut Parameter>) -> bool {
    let (Some(one), Some(parameter)) = (Options::PARAMETERS.get(number), parameter) else { return false };
    let [name, description, default_value] = TEXTS[number].each_ref().map(|text| text.as_ptr());
    let kind = match one.kind {
        _ if one.may_be_unset => Kind::Text,
        ParameterKind::Switch => Kind::Switch,
        ParameterKind::Integer => Kind::Integer,
        ParameterKind::Number => Kind::Number,
        _ => Kind::Text,
    };
    *parameter = Parameter { name, description, kind, default_value };
    true
}

/// Checks settings together. The answer is never null.
///
/// # Safety
/// `settings` must be null, or point to `count` settings whose strings end in a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lawnpath_check(settings: *const Setting, count: usize) -> *mut Answer {
    // SAFETY: the caller's promise.
    answer(|| unsafe { options(array(settings, count)?) }.map(|_| (Vec::new(), String::new())))
}

/// Makes a route of a plan. The answer is never null. Several threads may call this at once.
///
/// # Safety
/// Each pointer must be null, or valid for as many items as the request says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lawnpath_route(request: Option<&Request>) -> *mut Answer {
    // SAFETY: the caller's promise.
    answer(|| unsafe { route(request.ok_or_else(|| invalid("the request is null"))?) })
}

/// Frees an answer. Null is ignored.
///
/// # Safety
/// It must be unchanged since this library gave it, and not be used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lawnpath_answer_free(answer: *mut Answer) {
    if !answer.is_null() {
        // SAFETY: these are the three allocations that `answer` made.
        unsafe {
            let Answer { message, poses, pose_count, .. } = *Box::from_raw(answer);
            drop((CString::from_raw(message), Box::from_raw(std::ptr::slice_from_raw_parts_mut(poses, pose_count))));
        }
    }
}

fn answer(work: impl FnOnce() -> Outcome) -> *mut Answer {
    let panicked = |_| Err((Status::Internal, "lawnpath has panicked; its standard error says where".to_owned()));
    let (status, (poses, message)) = match catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(panicked) {
        Ok(route) => (Status::Ok, route),
        Err((status, message)) => (status, (Vec::new(), message)),
    };
    let (pose_count, poses) = (poses.len(), Box::into_raw(poses.into_boxed_slice()).cast());
    Box::into_raw(Box::new(Answer { status, message: c_string(&message).into_raw(), poses, pose_count }))
}

/// # Safety
/// As for [`lawnpath_route`].
unsafe fn route(request: &Request) -> Outcome {
    let map = &request.costmap;
    let (rows, cols) = (map.height as usize, map.width as usize);
    // SAFETY: the caller's promise.
    let (mut options, costs, corners, poses) = unsafe {
        let options = options(array(request.settings, request.setting_count)?)?;
        (
            options,
            array(map.costs, rows * cols)?,
            array(map.footprint, map.corner_count)?,
            array(request.plan, request.pose_count)?,
        )
    };
    if options.footprint.is_empty() && !map.is_round {
        options.footprint = format!("{:?}", corners.iter().map(|corner| [corner.x, corner.y]).collect::<Vec<_>>());
    }
    #[expect(clippy::cast_possible_truncation, reason = "a map's resolution has 32 bits in its message too")]
    let grid = Grid::from_nav2_costs(rows, cols, costs)
        .and_then(|grid| grid.placed(map.resolution as f32, (map.origin.x, map.origin.y), map.origin.yaw))
        .map_err(invalid)?;

    let plan: Vec<_> = poses.iter().map(|pose| (pose.x, pose.y)).collect();
    let headings: Vec<_> = poses.iter().map(|pose| pose.yaw).collect();
    let was_cancelled = Cell::new(false);
    let is_cancelled = || {
        // SAFETY: the caller gave the two together.
        was_cancelled
            .set(was_cancelled.get() || request.is_cancelled.is_some_and(|ask| unsafe { ask(request.context) }));
        was_cancelled.get()
    };
    let mut asked = lawnpath::Request::new(&plan, &options);
    (asked.headings, asked.interrupted) = (&headings, &is_cancelled);
    (asked.start_heading, asked.is_live) = (Some(request.start_yaw), true);
    let outcome = make_route(&grid, &asked);
    if was_cancelled.get() {
        return Err((Status::Cancelled, "the request was cancelled".to_owned()));
    }
    let route = outcome.map_err(|error| (refusal(&error, plan.len()), error.to_string()))?;
    Ok((route.dense_poses().into_iter().map(|PlanarPose { x, y, yaw }| Pose { x, y, yaw }).collect(), route.message()))
}

fn refusal(error: &lawnpath::Error, poses: usize) -> Status {
    match (error.status(), error.index()) {
        (lawnpath::Status::OffMap, Some(0)) => Status::StartOffMap,
        (lawnpath::Status::OffMap, Some(pose)) if pose + 1 == poses => Status::GoalOffMap,
        (lawnpath::Status::Blocked, _) if error.is_out_of_time() => Status::TimedOut,
        (lawnpath::Status::InvalidOptions | lawnpath::Status::InvalidMap, _) => Status::InvalidInput,
        _ => Status::NoValidPath,
    }
}

/// # Safety
/// Each string must be null, or end in a NUL.
unsafe fn options(settings: &[Setting]) -> Result<Options, (Status, String)> {
    // SAFETY: the caller's promise.
    let text = |text: *const c_char| (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy());
    let mut options = defaults();
    for setting in settings {
        let (name, value) = text(setting.name).zip(text(setting.value)).ok_or_else(|| invalid("a setting is null"))?;
        options.set(&name, &value).map_err(invalid)?;
    }
    options.validate().map(|()| options).map_err(invalid)
}

/// # Safety
/// `first` must be null, or valid for `count` items until the call from C returns.
unsafe fn array<'a, T>(first: *const T, count: usize) -> Result<&'a [T], (Status, String)> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(invalid("an array that is not empty is null")),
        // SAFETY: the caller's promise.
        _ => Ok(unsafe { std::slice::from_raw_parts(first, count) }),
    }
}

fn invalid(cause: impl std::fmt::Display) -> (Status, String) {
    (Status::InvalidInput, cause.to_string())
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

#[test]
fn a_panic_becomes_an_answer() {
    let answer = answer(|| panic!("on purpose"));
    // SAFETY: it has just been made, and is freed once.
    unsafe {
        assert!(matches!((*answer).status, Status::Internal));
        lawnpath_answer_free(answer);
    }
}
