//! The standard library's sorts and searches, with their work counted.

use std::cmp::Ordering;
use std::rc::Rc;

use crate::budget::{Work, meter, price};

/// Texts of up to this many bytes take about the same time to compare.
const SHORT_TEXT_BYTES: usize = 32;

/// Compares like `str::cmp`. Names are mostly short and often shared, so calling `memcmp` would be
/// most of the cost.
#[inline]
pub fn compare_names(a: &str, b: &str) -> Ordering {
    if std::ptr::eq(a, b) {
        Ordering::Equal
    } else if a.len().min(b.len()) <= SHORT_TEXT_BYTES {
        a.bytes().cmp(b.bytes())
    } else {
        compare_long_texts(a, b)
    }
}

#[inline(never)]
fn compare_long_texts(a: &str, b: &str) -> Ordering {
    meter::spend(price::SHARED_BYTE * a.len().min(b.len()));
    a.cmp(b)
}

/// The work of comparing this text with another.
pub(crate) fn comparison_work(text: &str) -> Work {
    price::COMPARISON + price::SHARED_BYTE * text.len().saturating_sub(SHORT_TEXT_BYTES)
}

/// Sorts the items, given the work of one comparison for each.
///
/// The sort pays an estimate, rather than for each comparison that it makes. Those differ between
/// builds of the standard library, and an input must be accepted or refused alike everywhere.
pub(crate) fn sort_by<T>(
    items: &mut [T],
    comparison_work: impl Fn(&T) -> Work,
    compare: impl FnMut(&T, &T) -> Ordering,
) {
    let one_pass: Work = items.iter().map(comparison_work).sum();
    meter::spend(one_pass * halvings(items.len()) + cache_misses(items.len()) * items.len());
    meter::uncounted(|| items.sort_by(compare));
}

pub(crate) fn sort_by_text<T>(items: &mut [T], text: impl Fn(&T) -> &str) {
    sort_by(
        items,
        |item| comparison_work(text(item)),
        |a, b| compare_names(text(a), text(b)),
    );
}

/// Finds an entry by its name, among entries that are sorted by name.
#[inline]
pub(crate) fn find_entry<'a, T>(entries: &'a [(Rc<str>, T)], name: &str) -> Option<&'a T> {
    meter::spend(price::COMPARISON * halvings(entries.len()) + cache_misses(entries.len()));
    let index = entries.binary_search_by(|(other, _)| compare_names(other, name));
    index.ok().map(|index| &entries[index].1)
}

/// The extra work of finding one item's position in a collection that has outgrown the processor's
/// caches.
#[inline]
fn cache_misses(count: usize) -> Work {
    const ITEMS_IN_CACHE: usize = 8192;
    price::STEP * halvings(count / ITEMS_IN_CACHE)
}

#[inline]
fn halvings(count: usize) -> u64 {
    count.max(1).ilog2().into()
}

#[test]
fn work_does_not_depend_on_the_comparisons_that_a_sort_makes() {
    let work_to_sort = |stride: usize| {
        let mut texts: Vec<String> = (0..31)
            .map(|index| format!("{:0500}", index * stride % 31))
            .collect();
        meter::within(Work::steps(10_000), || {
            sort_by_text(&mut texts, |text| text)
        })
        .1
    };

    assert!(work_to_sort(1) > Work::NONE);
    assert_eq!(work_to_sort(1), work_to_sort(12));
}
