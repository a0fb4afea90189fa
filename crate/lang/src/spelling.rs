//! Finds the name that was probably meant.

const LONGEST: usize = 256;

/// The candidate that `name` is most likely a misspelling of, if any is close. Their order does not matter.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST {
        return None;
    }
    let mut best = ((name.len() / 3).clamp(1, 4), None);
    for candidate in candidates {
        if let Some(distance) = distance(name.as_bytes(), candidate.as_bytes(), best.0)
            && (distance < best.0 || best.1.is_none_or(|other| candidate < other))
        {
            best = (distance, Some(candidate));
        }
    }
    best.1
}

/// Insertions, deletions, substitutions and swaps of neighbours, ignoring case. `None` if there are more than `most`.
fn distance(a: &[u8], b: &[u8], most: usize) -> Option<usize> {
    if a.len().abs_diff(b.len()) > most {
        return None;
    }
    let shared = a.iter().zip(b).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
    match (&a[shared..], &b[shared..]) {
        ([], rest) | (rest, []) => Some(rest.len()),
        (a, b) => {
            let swapped = a.len().min(b.len()) > 1 && a[0] == b[1] && a[1] == b[0];
            let skips = [(1, 1), (1, 0), (0, 1), (2, 2)].into_iter().take(3 + usize::from(swapped));
            let left = most.checked_sub(1)?;
            Some(1 + skips.filter_map(|(in_a, in_b)| distance(&a[in_a..], &b[in_b..], left)).min()?)
        }
    }
}

#[test]
fn the_closest_wins_in_any_order() {
    assert_eq!(nearest("paralellism", ["parallel", "parallelism"]), Some("parallelism"));
    assert_eq!(nearest("Cuont", ["mount", "count"]), Some("count"));
    assert_eq!((nearest("web", ["web2", "web1"]), nearest("web", ["web1", "web2"])), (Some("web1"), Some("web1")));
    assert_eq!(nearest("web", ["db", "webster"]), None);
}
