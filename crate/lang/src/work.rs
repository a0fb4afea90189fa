//! The steps that the running evaluation may still take.
//!
//! Whatever takes time in proportion to its input counts here itself, as sorting, converting and
//! comparing types do, so no function that uses it can forget to. Outside an evaluation, nothing
//! runs out.

use std::cell::Cell;

use crate::limits::ELEMENT_SIZE;

/// The parts of a step. One is the work of going through a byte of text.
const TICKS: u64 = ELEMENT_SIZE;
/// The steps that writing the reason for a failure takes.
pub(crate) const MESSAGE: u64 = 8;
const UNLIMITED: i64 = i64::MAX;

thread_local! {
    /// In ticks. Negative once there has been too much work.
    static LEFT: Cell<i64> = const { Cell::new(UNLIMITED) };
}

#[inline]
pub(crate) fn spend(steps: u64) {
    spend_ticks(steps.saturating_mul(TICKS));
}

#[inline]
pub(crate) fn spend_ticks(ticks: u64) {
    LEFT.set(LEFT.get().saturating_sub_unsigned(ticks));
}

#[inline]
pub(crate) fn is_used_up() -> bool {
    LEFT.get() < 0
}

/// Counts steps beforehand, for work that can give up. Nobody reads the reason: the evaluation ends
/// with its own.
pub(crate) fn allow(steps: u64) -> Result<(), &'static str> {
    spend(steps);
    if is_used_up() {
        Err("a limit was reached")
    } else {
        Ok(())
    }
}

/// Allows so many steps, or fewer if the work around it has fewer left. Also gives how many remain,
/// unless it ran out.
pub(crate) fn within<T>(steps: u64, work: impl FnOnce() -> T) -> (T, Option<u64>) {
    let outer = LEFT.get();
    let allowed = outer.min((steps * TICKS) as i64);
    let (result, left) = with_left(allowed, || (work(), LEFT.get()));
    let used = allowed.abs_diff(left);
    // An outermost count has nothing to pass on.
    if outer < UNLIMITED / 2 {
        spend_ticks(used);
    }
    (result, (left >= 0).then(|| steps - used / TICKS))
}

/// For work that has limits of its own, as the planner's has.
pub(crate) fn uncounted<T>(work: impl FnOnce() -> T) -> T {
    with_left(UNLIMITED, work)
}

fn with_left<T>(ticks: i64, work: impl FnOnce() -> T) -> T {
    let outer = LEFT.replace(ticks);
    let result = work();
    LEFT.set(outer);
    result
}

#[test]
fn inner_work_counts_for_the_work_around_it() {
    assert_eq!(
        within(10, || within(100, || spend(4)).1),
        (Some(96), Some(6))
    );
    assert_eq!(within(10, || within(100, || spend(11)).1), (None, None));
    assert_eq!(within(10, || within(2, || spend(3)).1), (None, Some(7)));
    assert_eq!(within(10, || uncounted(|| allow(1000))), (Ok(()), Some(10)));
    assert_eq!(within(10, || spend(u64::MAX)).1, None);
    assert!(!is_used_up());
}
