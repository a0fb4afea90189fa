//! Checks the version constraints of module calls and providers. The usual libraries follow Cargo's or npm's
//! rules, which give `~>` and prereleases other meanings.

use std::cmp::Ordering;

/// The longer operators come first, so that `>=` is not read as `>`.
const OPERATORS: [&str; 7] = [">=", "<=", "!=", "~>", ">", "<", "="];

/// No real list of constraints has more bounds than this leaves room for.
const MAX_CANDIDATES: usize = 16;

/// Whether a version meets every constraint in a list such as `>= 1.2, < 2`. `None` if either
/// cannot be read.
pub(super) fn allows(constraints: &str, version: &str) -> Option<bool> {
    let version = Version::parse(version)?;
    let mut is_allowed = true;
    for constraint in constraints.split(',').map(str::trim) {
        let operator = OPERATORS
            .into_iter()
            .find(|operator| constraint.starts_with(operator))
            .unwrap_or_default();
        is_allowed &= version.meets(
            operator,
            &Version::parse(constraint[operator.len()..].trim())?,
        );
    }
    Some(is_allowed)
}

/// Whether the constraints allow any release with the same major number as a version. `None` if
/// either cannot be read.
pub(in crate::config) fn allows_major_of(constraints: &str, version: &str) -> Option<bool> {
    let major = *Version::parse(version)?.numbers.first()?;

    // If any such release is allowed, then so is one at or just after a bound, or at either end.
    let mut candidates = vec![format!("{major}.0.0"), format!("{major}.999999.0")];
    for constraint in constraints.split(',') {
        let bound = Version::parse(constraint.trim_matches(|c: char| "<>=!~ ".contains(c)))?;
        let number = |position: usize| bound.numbers.get(position).copied().unwrap_or(0);
        if number(0) == major {
            let patches = [number(2), number(2).saturating_add(1)];
            candidates.extend(patches.map(|patch| format!("{major}.{}.{patch}", number(1))));
        }
    }
    let mut candidates = candidates.iter().take(MAX_CANDIDATES);
    Some(candidates.any(|candidate| allows(constraints, candidate) == Some(true)))
}

struct Version<'a> {
    /// The major, minor and patch numbers, or as many of them as were written.
    numbers: Vec<u64>,
    prerelease: Option<&'a str>,
}

impl<'a> Version<'a> {
    fn parse(text: &'a str) -> Option<Version<'a>> {
        let text = text.strip_prefix('v').unwrap_or(text);
        let text = text
            .split_once('+')
            .map_or(text, |(version, _build)| version);
        let (numbers, rest) = text.split_at(
            text.find(|c: char| !c.is_ascii_digit() && c != '.')
                .unwrap_or(text.len()),
        );

        let prerelease = (!rest.is_empty()).then(|| rest.strip_prefix('-').unwrap_or(rest));
        if rest.contains(|c: char| !c.is_ascii_alphanumeric() && !".-~".contains(c)) {
            return None;
        }
        let numbers = numbers
            .split('.')
            .map(|number| number.parse().ok())
            .collect::<Option<_>>()?;
        Some(Version {
            numbers,
            prerelease,
        })
    }

    /// Compares the first `count` numbers. Those that are left out are zero.
    fn compare_numbers(&self, other: &Version<'_>, count: usize) -> Ordering {
        let padded = |version: &Version<'_>| -> Vec<u64> {
            (0..count)
                .map(|position| version.numbers.get(position).copied().unwrap_or(0))
                .collect()
        };
        padded(self).cmp(&padded(other))
    }

    fn meets(&self, operator: &str, bound: &Version<'_>) -> bool {
        let by_numbers = self.compare_numbers(bound, self.numbers.len().max(bound.numbers.len()));
        let order = by_numbers.then_with(|| match (self.prerelease, bound.prerelease) {
            (Some(own), Some(other)) => identifiers(own).cmp(identifiers(other)),
            (own, other) => other.is_some().cmp(&own.is_some()),
        });

        // A range takes in a prerelease only if its bound is a prerelease of the same release.
        let can_be_in_range =
            self.prerelease.is_none() || (bound.prerelease.is_some() && by_numbers.is_eq());
        match operator {
            "" | "=" => order.is_eq(),
            "!=" => order.is_ne(),
            _ if !can_be_in_range => false,
            ">" => order.is_gt(),
            ">=" => order.is_ge(),
            "<" => order.is_lt(),
            "<=" => order.is_le(),
            // With `~>`, only the last number that is written may rise.
            _ => {
                order.is_ge()
                    && self.prerelease.is_some() == bound.prerelease.is_some()
                    && self.compare_numbers(bound, bound.numbers.len() - 1).is_eq()
            }
        }
    }
}

/// The parts of a prerelease, in a form that puts numbers in their order and before words.
fn identifiers(prerelease: &str) -> impl Iterator<Item = Result<u64, &str>> {
    prerelease
        .split('.')
        .map(|part| part.parse().map_err(|_| part))
}

#[cfg(test)]
mod tests {
    use super::allows;

    fn assert_all(version: &str, expected: Option<bool>, constraints: &[&str]) {
        for constraint in constraints {
            assert_eq!(allows(constraint, version), expected, "{constraint}");
        }
    }

    /// The answers are those of Terraform 1.15.5.
    #[test]
    fn a_release_is_allowed_as_terraform_allows_it() {
        let allowing = [
            "1.2.3",
            "v1.2.3",
            "1.2.3.0",
            "= 1.2.3+x",
            "~> 0",
            "~> 1",
            "~> 1.1",
            "~> 1.2.0",
            ">1.2.3-beta",
        ];
        assert_all("1.2.3", Some(true), &allowing);
        assert_all(
            "1.2.3",
            Some(false),
            &["1.2", "~> 1.1.0", "~> 1.2.4", ">= 1, < 1.2.3", "!= 1.2.3"],
        );
        assert_all("1.2.3", None, &["", "junk", "=> 1", "^1.2"]);
    }

    #[test]
    fn a_prerelease_is_in_no_range_of_releases() {
        assert_all(
            "1.2.3-beta",
            Some(true),
            &["1.2.3-beta", ">= 1.2.3-alpha", "~> 1.2.3-alpha", "!= 1.0.0"],
        );
        assert_all("1.2.3-beta", Some(false), &[">= 1", ">= 1.2.2-alpha"]);
    }
}
