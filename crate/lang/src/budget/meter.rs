//! Counts the work of the expression that is being evaluated.
//!
//! Sorting, converting and comparing happen deep within values, in code such as `PartialEq` that
//! cannot be handed a [`Budget`](super::Budget). So they report to this thread-local meter, and the
//! budget pays the total afterwards. Outside an evaluation, the meter never runs out.

use std::cell::Cell;

use super::Work;

/// The reason that work gives when it stops early. No user sees it, because the evaluation then
/// ends with an error of its own.
pub(crate) const STOPPED: &str = "a limit was reached";

const UNLIMITED: i64 = i64::MAX;

thread_local! {
    /// The work that is still allowed. It is negative once there has been too much.
    static LEFT: Cell<i64> = const { Cell::new(UNLIMITED) };
}

/// Counts work that cannot stop halfway. The evaluation notices an excess afterwards.
#[inline]
pub(crate) fn spend(work: Work) {
    LEFT.set(LEFT.get().saturating_sub_unsigned(work.0));
}

/// Counts work before it is done, and fails if it should not be started.
#[inline]
pub(crate) fn try_spend(work: Work) -> Result<(), &'static str> {
    spend(work);
    if is_used_up() { Err(STOPPED) } else { Ok(()) }
}

#[inline]
pub(crate) fn is_used_up() -> bool {
    LEFT.get() < 0
}

/// Runs `action` with a limit on its work, and also returns the work that it used. That counts
/// towards any enclosing limit too.
///
/// Work that was refused has not been done, so an excess counts as only just over the limit.
pub(crate) fn within<T>(limit: Work, action: impl FnOnce() -> T) -> (T, Work) {
    let allowed = LEFT.get().min(limit.0.try_into().unwrap_or(UNLIMITED));
    let (result, left) = with_left(allowed, || (action(), LEFT.get()));

    let used = Work(allowed.abs_diff(left.max(-1)));
    spend(used);
    (result, used)
}

/// Runs something whose work is paid for in another way.
pub(crate) fn uncounted<T>(action: impl FnOnce() -> T) -> T {
    with_left(UNLIMITED, action)
}

fn with_left<T>(left: i64, action: impl FnOnce() -> T) -> T {
    let outer = LEFT.replace(left);
    let result = action();
    LEFT.set(outer);
    result
}

#[test]
fn inner_work_counts_for_the_work_around_it() {
    let steps = Work::steps;
    let nested = |inner_limit, spent| {
        within(steps(10), || {
            within(steps(inner_limit), || spend(steps(spent)))
        })
        .1
    };

    assert_eq!(nested(100, 4), steps(4));
    assert!(nested(100, 11) > steps(10));
    assert!(nested(100, u64::MAX) > steps(10));
    assert!((steps(2)..steps(3)).contains(&nested(2, 9)));
    assert_eq!(
        within(steps(10), || uncounted(|| try_spend(steps(1000)))),
        (Ok(()), Work::NONE)
    );
    assert!(!is_used_up());
}
