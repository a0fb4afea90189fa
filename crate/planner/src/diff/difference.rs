//! Which parts of a changed argument differ.

use std::collections::BTreeSet;

use planground_lang::Value;

use super::{could_be_stored_as, is_equivalent};
use crate::{Key, state::marks::part};

/// The stored and the configured value of an argument that has changed.
pub struct Difference<'a> {
    pub before: &'a Value,
    /// It may be unknown, in whole or in part.
    pub after: &'a Value,
    /// A real provider stored `before`, and may have added defaults to it.
    pub(crate) is_real: bool,
}

/// A place within an argument where the values differ, and that has no parts to compare.
pub struct DifferingPart {
    /// The keys that lead there from the argument.
    pub path: Vec<Key>,
    /// The new value is not known yet, so anything below this place may differ.
    pub is_unknown: bool,
}

impl Difference<'_> {
    /// At least one. Lists are compared position by position.
    pub fn parts(&self) -> Vec<DifferingPart> {
        let mut found = Vec::new();
        self.collect(
            Some(self.before),
            Some(self.after),
            &mut Vec::new(),
            &mut found,
        );
        if found.is_empty() {
            found.push(DifferingPart {
                path: Vec::new(),
                is_unknown: false,
            });
        }
        found
    }

    /// A value is `None` where its container lacks the key.
    fn collect(
        &self,
        before: Option<&Value>,
        after: Option<&Value>,
        path: &mut Vec<Key>,
        found: &mut Vec<DifferingPart>,
    ) {
        let null = Value::null();
        let (old, new) = (before.unwrap_or(&null), after.unwrap_or(&null));
        // In a real object, an entry that is not configured may be a default. An element that is
        // gone is a change.
        let is_same = match self.is_real && !self.is_gone(path) {
            true => new.is_wholly_known() && could_be_stored_as(new, old),
            false => is_equivalent(old, new),
        };
        if is_same {
            return;
        }

        let keys: BTreeSet<Key> = keys_of(old).chain(keys_of(new)).collect();
        if keys.is_empty() || !new.is_known() {
            return found.push(DifferingPart {
                path: path.clone(),
                is_unknown: !new.is_known(),
            });
        }
        for key in keys {
            path.push(key.clone());
            self.collect(part(old, &key), part(new, &key), path, found);
            path.pop();
        }
    }

    /// Whether the path leads through an element that the new value no longer has.
    fn is_gone(&self, path: &[Key]) -> bool {
        let first_missing = path
            .iter()
            .try_fold(self.after, |value, key| part(value, key).ok_or(key));
        matches!(first_missing, Err(Key::Index(_)))
    }
}

fn keys_of(value: &Value) -> impl Iterator<Item = Key> {
    let names = value
        .entries()
        .unwrap_or_default()
        .iter()
        .map(|(name, _)| Key::Name(name.clone()));
    names.chain(
        (0..)
            .map(Key::Index)
            .take(value.elements().unwrap_or_default().len()),
    )
}
