//! Stable sorting that is cheap to download.
//!
//! Each use of the standard library's sorts adds about 5 kB of code. In wasm, these all share one instead.

use std::cmp::Ordering;

use crate::work;

/// The order of `str::cmp`. Names are short and often shared, so a call of `memcmp` would be most of the cost.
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

/// Counts by what each item costs to compare. Which comparisons a sort makes differs between builds, and steps must not.
pub(crate) fn counted<T>(items: &mut [T], ticks: impl Fn(&T) -> u64, compare: impl FnMut(&T, &T) -> Ordering) {
    work::spend_ticks(items.iter().map(ticks).sum::<u64>() * doublings(items.len()));
    work::uncounted(|| by(items, compare));
}

/// Sorts by a text, and counts the work.
pub(crate) fn by_text<T>(items: &mut [T], text: impl Fn(&T) -> &str) {
    const FEW: usize = 32;
    if items.len() <= FEW {
        return counted(items, |item| 2 + ticks_to_compare(text(item)), |a, b| compare_names(text(a), text(b)));
    }
    work::spend_ticks(12 * items.len() as u64 * doublings_past_caches(items.len()));
    let order = order_of_texts(items.len(), &|at| text(&items[at]).as_bytes());
    rearrange(order, &mut |a, b| items.swap(a, b));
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

/// As `order`. Texts lie all over the memory, so this reads a piece of each at a time, and sorts the pieces as numbers.
#[inline(never)]
fn order_of_texts<'a>(length: usize, text: &dyn Fn(usize) -> &'a [u8]) -> Vec<usize> {
    const PIECE: usize = 7;
    const MOST_SKIPPED: usize = 64;
    let mut pieces: Vec<(u64, usize)> = (0..length).map(|at| (0, at)).collect();
    let mut undecided = vec![(0..length, 0)];
    while let Some((range, offset)) = undecided.pop() {
        let (mut start, group) = (range.start, &mut pieces[range]);
        let first = &text(group[0].1)[offset..];
        let shared = group[1..].iter().fold(first.len().min(MOST_SKIPPED), |shared, (_, at)| {
            first[..shared].iter().zip(&text(*at)[offset..]).take_while(|(a, b)| a == b).count()
        });
        work::spend_ticks(group.len() as u64 * (16 + shared as u64 / 4));
        for (piece, at) in group.iter_mut() {
            let rest = &text(*at)[offset + shared..];
            // The last byte holds the length, so that a text comes before those that start with it.
            let mut bytes = [0; PIECE + 1];
            bytes.iter_mut().zip(rest).for_each(|(slot, byte)| *slot = *byte);
            bytes[PIECE] = rest.len().min(PIECE + 1) as u8;
            *piece = u64::from_be_bytes(bytes);
        }
        work::spend_ticks(2 * group.len() as u64 * doublings(group.len()));
        group.sort_by_key(|(piece, _)| *piece);
        for tied in group.chunk_by(|a, b| a.0 == b.0) {
            if tied.len() > 1 && usize::from(tied[0].0 as u8) > PIECE {
                undecided.push((start..start + tied.len(), offset + shared + PIECE));
            }
            start += tied.len();
        }
    }
    pieces.into_iter().map(|(_, at)| at).collect()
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

#[test]
fn texts_sort_as_with_the_standard_sort() {
    const PARTS: [&str; 7] = ["", "\0", "a", "seven..", "eight...", "é", "a start that is longer than a short name/"];
    for length in 0..300 {
        let part = |seed: u64| PARTS[crate::hash::mix(seed) as usize % (1 + length as usize % PARTS.len())];
        let text = |index: u64| (0..4).map(|at| part(length << 32 | index << 2 | at)).collect();
        let mut items: Vec<(String, u64)> = (0..length).map(|index| (text(index), index)).collect();
        let mut expected = items.clone();
        expected.sort();
        by_text(&mut items, |item| &item.0);
        assert_eq!(items, expected);
    }
}

#[test]
fn steps_do_not_depend_on_the_comparisons_that_a_sort_makes() {
    let steps_left = |stride: usize| {
        let mut texts: Vec<String> = (0..31).map(|index| format!("{:0500}", index * stride % 31)).collect();
        work::within(10_000, || by_text(&mut texts, |text| text)).1
    };
    assert!(steps_left(1).is_some_and(|left| left < 10_000));
    assert_eq!(steps_left(1), steps_left(12));
}
