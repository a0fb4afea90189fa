//! Finds the parts of a changed argument that differ, since only some of them may force a
//! replacement.

use std::collections::BTreeSet;

use planground_lang::Value;

use planground_provider::is_equivalent;

use super::could_be_stored_as;
use crate::{
    Key,
    state::paths::{part, parts},
};

/// The stored and the configured value of an argument that has changed.
pub struct Difference<'a> {
    pub before: &'a Value,
    /// This may be unknown, in whole or in part.
    pub after: &'a Value,
    /// The parts that have changed according to the type's schema. There are none without one.
    pub known: &'a [KnownPart],
    /// Whether a real provider stored `before`, and so may have added defaults to it.
    pub(crate) is_real: bool,
}

/// A part of an argument that differs, and that has no smaller parts to compare.
pub struct DifferingPart {
    /// The keys that lead to the part from the argument.
    pub path: Vec<Key>,
    /// If the new value is not known yet, anything inside this part may differ.
    pub is_unknown: bool,
}

/// A part that has changed, with what the provider is known to do about that.
pub struct KnownPart {
    pub part: DifferingPart,
    pub replaces: Option<bool>,
    /// Whether it only may have changed, because the old value is one that the cloud chose.
    pub is_assumed: bool,
}

impl Difference<'_> {
    /// The parts that differ, of which there is at least one. Lists are compared position by
    /// position.
    pub fn parts(&self) -> Vec<DifferingPart> {
        let mut differing = Vec::new();
        self.compare(self.before, self.after, &mut Vec::new(), &mut differing);
        if differing.is_empty() {
            differing.push(DifferingPart {
                path: Vec::new(),
                is_unknown: false,
            });
        }
        differing
    }

    fn compare(
        &self,
        old: &Value,
        new: &Value,
        path: &mut Vec<Key>,
        differing: &mut Vec<DifferingPart>,
    ) {
        // In a real object, an entry that is not configured may be a default. But an element that
        // has been removed is always a change.
        let is_same = if self.is_real && !self.is_in_removed_element(path) {
            new.is_wholly_known() && could_be_stored_as(new, old)
        } else {
            is_equivalent(old, new)
        };
        if is_same {
            return;
        }

        let keys: BTreeSet<Key> = parts(old).chain(parts(new)).map(|(key, _)| key).collect();
        if keys.is_empty() || !new.is_known() {
            differing.push(DifferingPart {
                path: path.clone(),
                is_unknown: !new.is_known(),
            });
            return;
        }

        let null = Value::null();
        for key in keys {
            let old_part = part(old, &key).unwrap_or(&null);
            let new_part = part(new, &key).unwrap_or(&null);
            path.push(key);
            self.compare(old_part, new_part, path, differing);
            path.pop();
        }
    }

    /// Whether the path leads through an element that the new value no longer has.
    fn is_in_removed_element(&self, path: &[Key]) -> bool {
        let first_missing = path
            .iter()
            .try_fold(self.after, |value, key| part(value, key).ok_or(key));
        matches!(first_missing, Err(Key::Index(_)))
    }
}
