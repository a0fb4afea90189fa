//! Matches the entries of `forces_replacement` and `updates_in_place` to the parts of an argument
//! that changed. An entry is the name of an argument, or a path into one, such as `node.0.spot`.
//!
//! A path may leave out a list's index, and then stands for every element. A map's key may itself
//! hold dots.

use planground_lang::Value;
use planground_planner::{DifferingPart, Key, value_parts};

/// What follows the argument's name in a path. It is empty for the whole argument.
pub(super) struct ArgumentPath(String);

impl ArgumentPath {
    /// Reads an entry of a list. It is `None` if the entry is about another argument.
    pub fn new(name: &str, argument: &str) -> Option<ArgumentPath> {
        let rest = if name == "*" {
            ""
        } else {
            after_step(name, argument)?
        };
        Some(ArgumentPath(rest.to_owned()))
    }

    pub fn is_whole(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the part lies at or below this path.
    pub fn covers(&self, part: &DifferingPart) -> bool {
        self.beyond(part) == Some("")
    }

    /// Whether this path covers the part, or leads further into a part that is not known yet.
    pub fn may_cover(&self, part: &DifferingPart) -> bool {
        self.beyond(part)
            .is_some_and(|rest| rest.is_empty() || part.is_unknown)
    }

    /// What is left of this path after following the part's keys. It is `None` if the two diverge.
    fn beyond(&self, part: &DifferingPart) -> Option<&str> {
        part.path.iter().try_fold(self.0.as_str(), after_key)
    }
}

/// Whether a path leads to anything but null in an object.
pub(crate) fn leads_to_a_value(value: &Value, path: &str) -> bool {
    if path.is_empty() || !value.is_known() {
        return !value.is_null();
    }

    value_parts(value)
        .any(|(key, part)| after_key(path, &key).is_some_and(|rest| leads_to_a_value(part, rest)))
}

/// What is left of a path after following one key. It is `None` if the path goes another way.
fn after_key<'a>(path: &'a str, key: &Key) -> Option<&'a str> {
    let names_an_index = || {
        path.split('.')
            .next()
            .is_some_and(|step| step.parse::<u64>().is_ok())
    };
    match key {
        _ if path.is_empty() => Some(path),
        Key::Name(name) => after_step(path, name),
        Key::Index(index) if names_an_index() => after_step(path, &index.to_string()),
        // The path leaves out the index, so it goes on into every element.
        _ => Some(path),
    }
}

/// What follows `step` and its dot, if the path starts with that step.
fn after_step<'a>(path: &'a str, step: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(step)?;
    if rest.is_empty() {
        Some(rest)
    } else {
        rest.strip_prefix('.')
    }
}
