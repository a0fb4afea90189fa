//! Finds the name that was probably meant, for a "Did you mean" hint.

/// Comparing takes quadratic time, so a longer name gets no suggestion.
const LONGEST_NAME: usize = 256;

/// The candidate that `name` is most likely a misspelling of, if any is close. Their order does not
/// matter.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST_NAME {
        return None;
    }

    // An edit is an insertion, a deletion, a substitution or a swap of neighbours. Case does not
    // count.
    let name = name.to_ascii_lowercase();
    let most_edits = (name.len() / 3).clamp(1, 4);
    let of_similar_length = candidates
        .into_iter()
        .filter(|other| other.len().abs_diff(name.len()) <= most_edits);
    let with_edits = of_similar_length.map(|other| {
        (
            strsim::osa_distance(&name, &other.to_ascii_lowercase()),
            other,
        )
    });

    with_edits
        .filter(|(edits, _)| *edits <= most_edits)
        .min()
        .map(|(_, other)| other)
}

#[test]
fn the_closest_wins_in_any_order() {
    assert_eq!(
        nearest("paralellism", ["parallel", "parallelism"]),
        Some("parallelism")
    );
    assert_eq!(nearest("Cuont", ["mount", "count"]), Some("count"));
    assert_eq!(
        (
            nearest("web", ["web2", "web1"]),
            nearest("web", ["web1", "web2"])
        ),
        (Some("web1"), Some("web1"))
    );
    assert_eq!(nearest("web", ["db", "webster"]), None);
}
