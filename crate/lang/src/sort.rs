//! Sorts, comparisons and searches that count towards the limit on evaluation work.

use std::cmp::Ordering;

use crate::work;

/// The order of `str::cmp`. Names are short and often shared, so a call of `memcmp` would be most
/// of the cost.
#[inline]
pub fn compare_names(a: &str, b: &str) -> Ordering {
    const SHORT: usize = 32;
    match a.len().min(b.len()) {
        _ if std::ptr::eq(a, b) => Ordering::Equal,
        ..=SHORT => a.bytes().cmp(b.bytes()),
        _ => compare_long(a, b),
    }
}

#[inline(never)]
fn compare_long(a: &str, b: &str) -> Ordering {
    work::spend_ticks(ticks_to_compare(a).min(ticks_to_compare(b)));
    a.cmp(b)
}

pub(crate) fn ticks_to_compare(text: &str) -> u64 {
    text.len() as u64 / 32
}

/// Counts by what each item costs to compare. Which comparisons a sort makes differs between
/// builds, and steps must not.
pub(crate) fn counted<T>(
    items: &mut [T],
    ticks: impl Fn(&T) -> u64,
    compare: impl FnMut(&T, &T) -> Ordering,
) {
    work::spend_ticks(items.iter().map(ticks).sum::<u64>() * doublings(items.len()));
    work::uncounted(|| items.sort_by(compare));
}

/// Sorts by a text, and counts the work.
pub(crate) fn by_text<T>(items: &mut [T], text: impl Fn(&T) -> &str) {
    work::spend_ticks(12 * items.len() as u64 * doublings_past_caches(items.len()));
    counted(
        items,
        |item| 2 + ticks_to_compare(text(item)),
        |a, b| compare_names(text(a), text(b)),
    );
}

/// Counts a binary search among so many names.
#[inline]
pub(crate) fn spend_on_search(count: usize) {
    work::spend_ticks(4 * doublings(count) + 32 * doublings_past_caches(count));
}

/// Jumping about in a collection gets dearer once it has outgrown the processor's caches.
#[inline]
fn doublings_past_caches(count: usize) -> u64 {
    const CACHED: usize = 8192;
    doublings(count / CACHED)
}

#[inline]
fn doublings(count: usize) -> u64 {
    count.max(1).ilog2().into()
}

#[test]
fn steps_do_not_depend_on_the_comparisons_that_a_sort_makes() {
    let steps_left = |stride: usize| {
        let mut texts: Vec<String> = (0..31)
            .map(|index| format!("{:0500}", index * stride % 31))
            .collect();
        work::within(10_000, || by_text(&mut texts, |text| text)).1
    };
    assert!(steps_left(1).is_some_and(|left| left < 10_000));
    assert_eq!(steps_left(1), steps_left(12));
}
