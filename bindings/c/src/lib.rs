//! The C interface: enough for the Nav2 plugin, and no more. No panic crosses it.

mod inflation;
mod planner;
mod settings;
#[cfg(test)]
mod tests;
mod types;

use std::cell::Cell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use lawnpath::{Grid, PlanarPose};
pub use planner::Memory;
use settings::{Footprint, Listed, Settings};
pub use types::{Answer, Body, Corner, Costmap, Kind, Parameter, Pose, Request, Setting, Status};

type Refusal = (Status, String);
type Outcome = Result<(Vec<Pose>, String), Refusal>;

/// Each parameter, with its name, description and default as C has them.
static LISTED: LazyLock<Vec<(Listed, [CString; 3])>> = LazyLock::new(|| {
    let with_texts = |one: Listed| {
        let texts = [one.name, &one.description, one.default.as_deref().unwrap_or_default()].map(c_string);
        (one, texts)
    };
    settings::list().into_iter().map(with_texts).collect()
});

/// Writes the parameter with this number to `parameter`. It returns false, and writes nothing, past the last.
#[unsafe(no_mangle)]
pub extern "C" fn lawnpath_parameter(number: usize, parameter: Option<&mut Parameter>) -> bool {
    let (Some((one, texts)), Some(parameter)) = (LISTED.get(number), parameter) else { return false };
    let [name, description, default_value] = texts.each_ref().map(|text| text.as_ptr());
    *parameter = Parameter { name, description, kind: one.kind, default_value, is_planners: one.default.is_none() };
    true
}

/// Checks settings together, and with the costmap's body. The answer is never null.
///
/// # Safety
/// `settings` must be null, or point to `count` settings whose strings end in a NUL. The same holds for the corners.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lawnpath_check(settings: *const Setting, count: usize, body: Body) -> *mut Answer {
    // SAFETY: the caller's promise.
    answer(|| unsafe { resolved(array(settings, count)?, &body) }.map(|_| (Vec::new(), String::new())))
}

/// Makes an empty memory, which the caller frees with `lawnpath_memory_free`.
#[unsafe(no_mangle)]
pub extern "C" fn lawnpath_memory_new() -> Box<Memory> {
    Box::default()
}

/// Frees a memory. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn lawnpath_memory_free(memory: Option<Box<Memory>>) {
    drop(memory);
}

/// Makes a route of a plan, or keeps to one that is in `memory`, which may be null. The answer is never null. Several
/// threads may call this at once, each with a memory of its own.
///
/// # Safety
/// Each pointer must be null, or valid for as many items as the request says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lawnpath_route(request: Option<&Request>, memory: Option<&mut Memory>) -> *mut Answer {
    answer(|| {
        let request = request.ok_or_else(|| invalid("the request is null"))?;
        // SAFETY: the caller's promise.
        unsafe { route(request, memory.unwrap_or(&mut Memory::default())) }
    })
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
unsafe fn route(request: &Request, memory: &mut Memory) -> Outcome {
    let map = &request.costmap;
    let (rows, cols) = (map.height as usize, map.width as usize);
    // SAFETY: the caller's promise.
    let (settings, costs, plan) = unsafe {
        let settings = resolved(array(request.settings, request.setting_count)?, &request.body)?;
        (settings, array(map.costs, rows * cols)?, array(request.plan, request.pose_count)?)
    };
    #[expect(clippy::cast_possible_truncation, reason = "a map's resolution has 32 bits in its message too")]
    let grid = Grid::from_nav2_costs(rows, cols, costs)
        .and_then(|grid| grid.placed(map.resolution as f32, (map.origin.x, map.origin.y), map.origin.yaw))
        .map_err(invalid)?;

    let was_cancelled = Cell::new(false);
    let is_cancelled = || {
        // SAFETY: the caller gave the two together.
        was_cancelled
            .set(was_cancelled.get() || request.is_cancelled.is_some_and(|ask| unsafe { ask(request.context) }));
        was_cancelled.get()
    };
    let outcome = memory.route(&grid, &settings, request.start, plan, &is_cancelled);
    if was_cancelled.get() {
        return Err((Status::Cancelled, "the request was cancelled".to_owned()));
    }
    let route = outcome.map_err(|error| (refusal(&error, plan), error.to_string()))?;
    Ok((route.dense_poses().into_iter().map(|PlanarPose { x, y, yaw }| Pose { x, y, yaw }).collect(), route.message()))
}

fn refusal(error: &lawnpath::Error, plan: &[Pose]) -> Status {
    let is_at_goal = error.place() == plan.last().map(|goal| (goal.x, goal.y));
    match (error.status(), error.index()) {
        (lawnpath::Status::OffMap, Some(0)) => Status::StartOffMap,
        (lawnpath::Status::OffMap, _) if is_at_goal => Status::GoalOffMap,
        (lawnpath::Status::Blocked, _) if error.is_out_of_time() => Status::TimedOut,
        (lawnpath::Status::InvalidOptions | lawnpath::Status::InvalidMap, _) => Status::InvalidInput,
        _ => Status::NoValidPath,
    }
}

/// # Safety
/// Each string must be null, or end in a NUL. The body must have as many corners as it says.
unsafe fn resolved(settings: &[Setting], body: &Body) -> Result<Settings, Refusal> {
    // SAFETY: the caller's promise.
    let text = |text: *const c_char| (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_str().ok())?;
    let values: Option<Vec<_>> = settings.iter().map(|one| text(one.name).zip(text(one.value))).collect();
    let values = values.ok_or_else(|| invalid("a setting is null, or is not UTF-8"))?;
    // SAFETY: the caller's promise.
    let corners = unsafe { array(body.corners, body.corner_count) }?;
    Settings::new(&values, Footprint { corners, is_round: body.is_round }).map_err(invalid)
}

/// # Safety
/// `first` must be null, or valid for `count` items until the call from C returns.
unsafe fn array<'a, T>(first: *const T, count: usize) -> Result<&'a [T], Refusal> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(invalid("an array that is not empty is null")),
        // SAFETY: the caller's promise.
        _ => Ok(unsafe { std::slice::from_raw_parts(first, count) }),
    }
}

fn invalid(cause: impl std::fmt::Display) -> Refusal {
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
