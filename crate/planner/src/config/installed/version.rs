//! Checks the version constraints of module calls. The usual libraries follow Cargo's or npm's
//! rules, which give `~>` and prereleases other meanings.

use std::cmp::Ordering;

/// The longer operators come first, so that `>=` is not read as `>`.
const OPERATORS: [&str; 7] = [">=", "<=", "!=", "~>", ">", "<", "="];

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
