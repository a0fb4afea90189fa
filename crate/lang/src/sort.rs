//! Stable sorting that is cheap to download.
//!
//! Each use of the standard library's sorts adds about 5 kB of code. In wasm, these all share one instead.

use std::cmp::Ordering;

use crate::{Value, limits};

/// The order of `str::cmp`. Names are short and often shared, so a call of `memcmp` would be most of the cost.
#[inline]
pub fn compare_names(a: &str, b: &str) -> Ordering {
    if std::ptr::eq(a, b) { Ordering::Equal } else { a.bytes().cmp(b.bytes()) }
}

/// The work of sorting `count` items that come in `runs` ordered stretches, in steps of evaluation.
pub(crate) fn steps(count: usize, runs: usize) -> u64 {
    count as u64 * u64::from((runs / limits::FREE_SORT).checked_ilog2().unwrap_or(0))
}

pub(crate) fn steps_for_elements(collection: &Value) -> u64 {
    steps(collection.children().len(), collection.children().len())
}

/// The work of sorting the keys of a new map, which are often in order already.
pub(crate) fn steps_for_keys<'a>(keys: impl ExactSizeIterator<Item = &'a Value>) -> u64 {
    let steps = steps(keys.len(), keys.len());
    if steps == 0 || keys.is_sorted_by_key(Value::as_rc_str) { 0 } else { steps }
}

pub fn ascending<T: Ord>(items: &mut [T]) {
    by(items, T::cmp);
}

pub fn by_key<T, Key: Ord>(items: &mut [T], mut key: impl FnMut(&T) -> Key) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

pub fn by<T>(items: &mut [T], mut compare: impl FnMut(&T, &T) -> Ordering) {
    if cfg!(target_family = "wasm") {
        let order = order(items.len(), &mut |a, b| compare(&items[a], &items[b]));
        rearrange(order, &mut |a, b| items.swap(a, b));
    } else {
        items.sort_by(compare);
    }
}

/// For each position, where its item is now. Empty if they are in order already.
#[inline(never)]
fn order(length: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..length).all(|index| compare(index - 1, index).is_le()) {
        return Vec::new();
    }
    let mut order: Vec<usize> = (0..length).collect();
    order.sort_by(|a, b| compare(*a, *b));
    order
}

#[inline(never)]
fn rearrange(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut position = start;
        while order[position] != start {
            let source = std::mem::replace(&mut order[position], position);
            swap(position, source);
            position = source;
        }
        order[position] = position;
    }
}

#[test]
fn the_shared_sort_agrees_with_the_standard_one() {
    for length in 0..200 {
        let mut items: Vec<(usize, usize)> =
            (0..length).map(|index| (index * 7919 % (length / 3 + 1), index)).collect();
        let mut expected = items.clone();
        expected.sort_by_key(|item| item.0);
        rearrange(order(length, &mut |a, b| items[a].0.cmp(&items[b].0)), &mut |a, b| items.swap(a, b));
        assert_eq!(items, expected);
    }
}
