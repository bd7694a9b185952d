//! From a request to a route.

use crate::error::{Error, Status};
use crate::geometry::Stroke;
use crate::map::Grid;
use crate::request::{Budget, Options, Plan, Request, Span, SpanKind};
use crate::route::Route;
use crate::rule::{Checker, check_steps};
use crate::smooth::smooth;
use crate::thin::{lines_through, thin_span};
use crate::turns::{dock_strokes, glean, hold, join, with_turns_on_the_spot};

/// Cells within which a transit is held, where it runs into something. That is enough to lose a staircase.
const BLOCKED_TRANSIT_TOLERANCE: f64 = 4.0;

/// Makes a route of a plan of `(x, y)` positions in the map's frame, at any spacing.
///
/// This is [`make_route`] for a plan with no headings and no via points. A plan of one pose gives that pose. The
/// [crate's documentation](crate) has an example.
///
/// # Errors
/// As [`make_route`].
pub fn thin(grid: &Grid, plan: &[(f64, f64)], options: &Options) -> Result<Route, Error> {
    make_route(grid, &Request::new(plan, options))
}

/// Makes a route of a plan, with its headings and via points.
///
/// # Errors
/// If an option is out of range, the plan is empty or past a limit, a pose is off the map or not finite, a via point
/// is missed, or the plan is blocked.
pub fn make_route(grid: &Grid, request: &Request) -> Result<Route, Error> {
    let plan = Plan::new(grid, request)?;
    check_steps(&plan, 0.0)?;
    let (checker, budget) = (Checker::new(&plan), Budget::new(&plan));
    checker.refuse_if_hopeless()?;

    let draft = draft(&checker, &budget);
    let strokes = join(&checker, &budget, &draft).and_then(|joined| finished(&checker, &budget, joined));
    let strokes = strokes.or_else(|refusal| unjoined(&checker, &draft).ok_or(refusal));
    let strokes = strokes.map_err(|refusal| if budget.cut_short() { refusal.out_of_time() } else { refusal })?;
    Route::new(&checker, &strokes, if budget.cut_short() { Status::TimedOut } else { Status::Ok })
}

/// Out of the dock, through each span, and into the dock.
fn draft(checker: &Checker, budget: &Budget) -> Vec<Stroke> {
    let plan = checker.plan;
    let ([mut strokes, way_in], [first, last]) = (dock_strokes(plan), plan.between_docks());
    let spans =
        plan.spans.list.iter().map(|&span| Span { first: span.first.max(first), last: span.last.min(last), ..span });
    strokes.extend(spans.filter(|span| span.first < span.last).flat_map(|span| propose(checker, budget, span)));
    strokes.extend(way_in);
    strokes
}

fn propose(checker: &Checker, budget: &Budget, span @ Span { first, last, kind }: Span) -> Vec<Stroke> {
    let (plan, rules) = (checker.plan, &checker.plan.rules);
    match kind {
        _ if rules.keeps_poses => thin_span(checker, budget, span),
        SpanKind::Mowing => hold(plan, first, last, rules.stripe_tolerance),
        SpanKind::Transit => smooth(checker, budget, first, last).unwrap_or_else(|| in_parts(checker, budget, span)),
    }
}

/// A transit that runs into something. It is held near each such place, for `join` to find a way round.
fn in_parts(checker: &Checker, budget: &Budget, span: Span) -> Vec<Stroke> {
    let (plan, mut strokes, mut done) = (checker.plan, Vec::new(), span.first);
    let tolerance = plan.rules.max_deviation.unwrap_or(f64::MAX).min(BLOCKED_TRANSIT_TOLERANCE);
    for [first, last] in plan.unobstructed(span) {
        if let Some(smoothed) = smooth(checker, budget, first, last) {
            strokes.extend(hold(plan, done, first, tolerance).into_iter().chain(smoothed));
            done = last;
        }
    }
    strokes.extend(hold(plan, done, span.last, tolerance));
    strokes
}

/// The route with its turns gleaned if that passes the proof, and else as it is.
fn finished(checker: &Checker, budget: &Budget, joined: Vec<Stroke>) -> Result<Vec<Stroke>, Error> {
    if let Some(gleaned) = glean(checker, budget, &joined).filter(|gleaned| checker.prove(gleaned, None).is_ok()) {
        return Ok(gleaned);
    }
    checker.prove_found(&joined).map_err(|fault| checker.refusal(joined.get(fault.stroke), fault))?;
    Ok(joined)
}

/// The draft, or else the plan's own steps, with a turn on the spot at each corner, if that keeps every rule. It is all that
/// is left when the time has run out.
fn unjoined(checker: &Checker, draft: &[Stroke]) -> Option<Vec<Stroke>> {
    let (plan, poses) = (checker.plan, (0..=checker.plan.goal()).collect::<Vec<_>>());
    let sharp = |draft: &[Stroke]| {
        let mut strokes = with_turns_on_the_spot(plan, draft, true);
        strokes.retain(|stroke| stroke.curve.moves());
        checker.prove(&strokes, None).is_ok().then_some(strokes)
    };
    sharp(draft).or_else(|| sharp(&lines_through(plan, &poses)).filter(|_| plan.between_docks() == [0, plan.goal()]))
}
