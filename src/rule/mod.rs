//! What is allowed, stated plainly. The searches, the final proof and the node's recheck all ask the one [`Checker`].
//!
//! To add a rule, write a file with a [`Rule`] in it, and add it to the list below.

mod berth;
mod body;
mod continuity;
mod cost;
mod hopeless;
mod leaving;
mod margin;
mod pose_costs;
mod refusal;
mod shape;
mod sight;
mod steps;
mod sweep;
mod turning;
mod unknown;
mod violation;

pub use berth::Berth;
pub use body::Body;
pub use continuity::End;
pub use cost::{Costs, NEAR};
pub use margin::NEIGHBOURHOOD;
pub use sight::Sight;
pub use steps::check_steps;
pub use sweep::sweep;
pub use violation::{Clue, Fault, Violation};

use crate::geometry::{Segment, Stroke};
use crate::map::CellLine;
use crate::request::{Budget, Plan};

/// Declares the checker, with a field for each rule. They are asked in this order, so the quickest go first.
macro_rules! checker {
    ($($name:ident: $rule:ty,)*) => {
        pub struct Checker<'a> {
            pub plan: &'a Plan<'a>,
            $(pub $name: $rule,)*
        }

        impl<'a> Checker<'a> {
            pub fn new(plan: &'a Plan<'a>) -> Self {
                Self { plan, $($name: Rule::new(plan),)* }
            }

            #[inline(always)]
            pub fn shortcut(&self, leg: &Shortcut) -> Verdict {
                $(self.$name.shortcut(leg)?;)*
                Ok(())
            }

            pub fn moved(&self, run: &Run) -> Verdict {
                $(self.$name.moved(run)?;)*
                Ok(())
            }

            fn whole(&self, strokes: &[Stroke], start: End) -> Verdict {
                $(self.$name.whole(strokes, start)?;)*
                Ok(())
            }
        }
    };
}

checker! {
    continuity: continuity::Continuity<'a>,
    turning: turning::Turning<'a>,
    cell_line: sight::ClearCellLine<'a>,
    costs: Costs<'a>,
    sight: Sight<'a>,
    margin: margin::Margin<'a>,
    unknown: unknown::Unknown<'a>,
    shape: shape::Shape<'a>,
    body: Body<'a>,
}

pub type Verdict = Result<(), Fault>;

/// One promise. It answers only the questions that concern it, and remembers none of them.
trait Rule<'a> {
    fn new(plan: &'a Plan<'a>) -> Self;

    /// A leg of a route that keeps the plan's poses.
    #[inline(always)]
    fn shortcut(&self, _: &Shortcut) -> Verdict {
        Ok(())
    }

    /// A part of a route that leaves them.
    fn moved(&self, _: &Run) -> Verdict {
        Ok(())
    }

    /// What only a whole route can show.
    fn whole(&self, _: &[Stroke], _start: End) -> Verdict {
        Ok(())
    }
}

/// The line between two poses of the plan, in place of the steps between them.
pub struct Shortcut<'a> {
    pub from: usize,
    pub to: usize,
    pub line: CellLine,
    /// The share of it that the robot has already driven.
    pub driven: f64,
    /// A large clearance can make one leg a long job, so a search may give up on it.
    pub budget: Option<&'a Budget<'a>>,
}

impl Shortcut<'_> {
    #[inline(always)]
    pub fn new(plan: &Plan, from: usize, to: usize) -> Self {
        Self { from, to, line: CellLine::new(plan.cells[from], plan.cells[to]), driven: 0.0, budget: None }
    }

    /// What is left to drive.
    fn rest(&self, plan: &Plan) -> Segment {
        let whole = plan.segment(self.from, self.to);
        if self.driven == 0.0 { whole } else { Segment { start: whole.start.lerp(whole.end, self.driven), ..whole } }
    }

    /// The steps of its cell line that are left to drive.
    fn steps_left(&self) -> std::ops::RangeInclusive<i32> {
        (self.driven * f64::from(self.line.steps)) as i32..=self.line.steps
    }
}

/// Strokes that together stand for the poses `from..=to`.
pub struct Run<'a> {
    pub strokes: &'a [Stroke],
    pub from: usize,
    pub to: usize,
    /// Whether the route has more for those poses, or had. What is true only on average cannot then be judged.
    pub is_partial: bool,
}

impl<'a> Run<'a> {
    /// Strokes that a search has, with none after them yet.
    pub fn of(strokes: &'a [Stroke], is_partial: bool) -> Self {
        let (from, to) = (strokes[0].plan_index, strokes[strokes.len() - 1].stretch[1]);
        Self { strokes, from, to: (if is_partial { to.ceil() } else { to } as usize).max(from), is_partial }
    }

    /// Judges each stroke by itself.
    fn each(&self, judge: impl Fn(&Stroke) -> Verdict) -> Verdict {
        self.strokes
            .iter()
            .enumerate()
            .try_for_each(|(number, stroke)| judge(stroke).map_err(|fault| fault.after(number)))
    }
}

impl Checker<'_> {
    /// Whether a finished route keeps every promise, or its rest from where the robot has got to. It is never cut short.
    pub fn prove(&self, strokes: &[Stroke], under_way: Option<End>) -> Verdict {
        self.whole(strokes, under_way.unwrap_or(self.plan.ends()[0]))?;
        self.parts(strokes, under_way.is_some()).try_for_each(|part| part.1)
    }

    /// The same for a route that a search has just found. If that keeps the plan's poses, only the rules have allowed each
    /// leg, and to ask them again would take as long as the search did.
    pub fn prove_found(&self, strokes: &[Stroke]) -> Verdict {
        debug_assert!(!self.plan.rules.keeps_poses || self.parts(strokes, false).all(|part| part.1.is_ok()));
        if self.plan.rules.keeps_poses { self.whole(strokes, self.plan.ends()[0]) } else { self.prove(strokes, None) }
    }

    /// The verdict on each run of some strokes, after their numbers. If `is_under_way`, they are the rest of a route.
    pub fn parts<'s>(
        &'s self,
        strokes: &'s [Stroke],
        is_under_way: bool,
    ) -> impl Iterator<Item = (std::ops::Range<usize>, Verdict)> + 's {
        let mut done = 0;
        strokes.chunk_by(|a, b| a.plan_index == b.plan_index).map(move |run| {
            let first = done;
            done += run.len();
            let to = strokes.get(done).map_or(self.plan.goal(), |next| next.plan_index);
            let run = Run { strokes: run, from: run[0].plan_index, to, is_partial: is_under_way && first == 0 };
            let verdict = if self.plan.rules.keeps_poses { self.leg(&run) } else { self.moved(&run) };
            (first..done, verdict.map_err(|fault| fault.after(first)))
        })
    }

    /// A step is the planner's decision, and [`check_steps`] has judged it.
    fn leg(&self, run: &Run) -> Verdict {
        if run.to <= run.from + 1 {
            return Ok(());
        }
        let (whole, start) = (self.plan.segment(run.from, run.to), run.strokes[0].curve.start.point);
        let driven = if run.is_partial { (whole.start.distance(start) / whole.length()).min(1.0) } else { 0.0 };
        self.shortcut(&Shortcut { driven, ..Shortcut::new(self.plan, run.from, run.to) })
    }
}
