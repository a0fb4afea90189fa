//! The one limit on how much work a plan may take.
//!
//! A short configuration can ask for an endless amount of work, and a link can come from anyone.
//! So the language, the planner and the scenario pay for what they do from a [`Budget`], at the
//! prices in [`price`]. Work is counted rather than timed, so that an input is accepted or refused
//! alike on every machine.

pub(crate) mod meter;
pub mod price;

use std::cell::Cell;
use std::iter::Sum;
use std::ops::{Add, Mul};

use crate::Diagnostic;

/// The steps in a full budget.
pub const FULL_BUDGET_STEPS: u64 = 20_000_000;

/// The steps that each instance of a resource or a module puts back into the budget.
pub const STEPS_PER_INSTANCE: u64 = 200;

/// The most steps that a single expression may take. This also bounds the memory that it can fill.
pub const EXPRESSION_STEPS: u64 = 10_000_000;

/// The steps of an expression that the price of its argument or declaration already covers.
pub const INCLUDED_STEPS: u64 = 32;

/// The work that a plan may still do.
///
/// Every instance puts some work back, but never more than fills the budget. So a plan of ordinary
/// instances passes whatever its size, while excessive work is refused just as quickly at the end
/// of a large plan as at the start of a small one.
#[derive(Clone, Debug)]
pub struct Budget {
    /// This is `None` once the budget is used up, which is final.
    left: Cell<Option<Work>>,
}

impl Default for Budget {
    /// Makes a full budget.
    fn default() -> Budget {
        Budget::of(Work::steps(FULL_BUDGET_STEPS))
    }
}

impl Budget {
    /// Makes a budget that has only this much left.
    pub fn of(left: Work) -> Budget {
        Budget {
            left: Cell::new(Some(left)),
        }
    }

    /// Pays for some work before it is done. The caller adds the location to the error.
    #[inline]
    pub fn spend(&self, work: Work, task: &Task) -> Result<(), Diagnostic> {
        if self.allows(work) {
            Ok(())
        } else {
            Err(task.refusal())
        }
    }

    /// Pays like [`Budget::spend`], for a caller that reports the error later or not at all.
    #[inline]
    pub fn allows(&self, work: Work) -> bool {
        self.left
            .update(|left| left?.0.checked_sub(work.0).map(Work));
        !self.is_used_up()
    }

    /// Puts work back for one instance. Call it just before the instance is evaluated.
    #[inline]
    pub fn add_instance(&self) {
        let refill = Work::steps(STEPS_PER_INSTANCE);
        let full = Work::steps(FULL_BUDGET_STEPS);
        self.left.update(|left| Some(full.min(left? + refill)));
    }

    /// Refuses at once if `count` instances that cost `each` are certain to use up the budget.
    /// Otherwise it pays nothing, since each instance pays when its turn comes.
    pub fn foresee(&self, count: usize, each: Work, task: &Task) -> Result<(), Diagnostic> {
        let shortfall = each.saturating_sub(Work::steps(STEPS_PER_INSTANCE)) * count;
        if shortfall <= self.left() {
            Ok(())
        } else {
            self.spend(shortfall, task)
        }
    }

    #[inline]
    pub fn is_used_up(&self) -> bool {
        self.left.get().is_none()
    }

    #[inline]
    pub fn left(&self) -> Work {
        self.left.get().unwrap_or(Work::NONE)
    }

    /// Runs the evaluation of one expression under the [`meter`], and pays for what it used.
    pub(crate) fn pay_for_expression<T>(&self, evaluate: impl FnOnce() -> T) -> T {
        let included = Work::steps(INCLUDED_STEPS);
        let limit = Work::steps(EXPRESSION_STEPS).min(self.left() + included);

        let (result, used) = meter::within(limit, evaluate);
        self.allows(used.saturating_sub(included));
        result
    }
}

/// What some work is for, as the error tells it to the user.
pub struct Task {
    /// Completes the sentence "planground reached its limit on work while …".
    pub doing: &'static str,
    /// Says in whole sentences how to ask for less.
    pub advice: &'static str,
}

impl Task {
    /// The error for running out of work during this task. It has no location yet.
    #[cold]
    pub fn refusal(&self) -> Diagnostic {
        let detail = format!("planground reached its limit on work while {}.", self.doing);
        Diagnostic::exhaustion("Too much work", detail).hint(self.advice)
    }
}

/// An amount of work: a [`price`] times a count. Arithmetic saturates, since counts come from the
/// input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Work(u64);

impl Work {
    pub const NONE: Work = Work(0);

    /// Work is stored in fractions of a step, because a byte costs far less than a step.
    const UNITS_PER_STEP: u64 = 128;

    pub const fn steps(count: u64) -> Work {
        Work(count.saturating_mul(Self::UNITS_PER_STEP))
    }

    const fn fraction_of_step(numerator: u64, denominator: u64) -> Work {
        Work(Self::UNITS_PER_STEP * numerator / denominator)
    }

    pub fn as_steps(self) -> f64 {
        self.0 as f64 / Self::UNITS_PER_STEP as f64
    }

    #[inline]
    fn saturating_sub(self, other: Work) -> Work {
        Work(self.0.saturating_sub(other.0))
    }
}

impl Add for Work {
    type Output = Work;

    #[inline]
    fn add(self, other: Work) -> Work {
        Work(self.0.saturating_add(other.0))
    }
}

impl Mul<u64> for Work {
    type Output = Work;

    #[inline]
    fn mul(self, count: u64) -> Work {
        Work(self.0.saturating_mul(count))
    }
}

impl Mul<usize> for Work {
    type Output = Work;

    #[inline]
    fn mul(self, count: usize) -> Work {
        self * count as u64
    }
}

impl Sum for Work {
    fn sum<I: Iterator<Item = Work>>(amounts: I) -> Work {
        amounts.fold(Work::NONE, Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TASK: Task = Task {
        doing: "testing",
        advice: "Test less.",
    };

    #[test]
    fn ordinary_instances_pass_in_any_number() {
        let (budget, each) = (Budget::default(), Work::steps(STEPS_PER_INSTANCE));
        assert!(budget.foresee(500_000, each, &TASK).is_ok());
        for _ in 0..500_000 {
            budget.add_instance();
            assert!(budget.allows(each));
        }
    }

    #[test]
    fn instances_cannot_save_up_more_than_a_full_budget() {
        let budget = Budget::default();
        budget.add_instance();
        assert!(budget.allows(Work::steps(FULL_BUDGET_STEPS)));
        assert!(!budget.allows(price::SHARED_BYTE));
    }

    #[test]
    fn a_budget_that_is_used_up_stays_so() {
        let budget = Budget::of(price::STEP);
        let error = budget.spend(price::ITEM * u64::MAX, &TASK).unwrap_err();
        assert!(error.is_exhaustion);
        assert_eq!(
            error.advice(),
            "planground reached its limit on work while testing. Test less."
        );

        budget.add_instance();
        assert!(!budget.allows(Work::NONE));
    }

    #[test]
    fn foreseeing_refuses_exactly_what_cannot_fit() {
        let budget = Budget::of(Work::steps(10));
        let each = Work::steps(STEPS_PER_INSTANCE + 1);
        assert!(budget.foresee(10, each, &TASK).is_ok());
        assert_eq!(budget.left(), Work::steps(10));
        assert!(budget.foresee(11, each, &TASK).is_err());
    }

    #[test]
    fn an_expression_pays_only_for_what_is_not_included() {
        let budget = Budget::of(Work::steps(10));
        budget.pay_for_expression(|| meter::spend(Work::steps(INCLUDED_STEPS + 3)));
        assert_eq!(budget.left(), Work::steps(7));
        budget.pay_for_expression(|| meter::spend(Work::steps(INCLUDED_STEPS + 8)));
        assert!(budget.is_used_up());
    }
}
