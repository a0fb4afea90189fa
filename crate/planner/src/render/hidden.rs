//! What a printed plan hides besides the values that are marked as sensitive.

use std::rc::Rc;

use planground_lang::Value;
use rustc_hash::FxHashSet;

use crate::builtin::Builtin;
use crate::{Plan, ResourceName, is_credential_attribute, is_credential_name};

/// A shorter text may equal a sensitive one by chance, and hiding it would then tell what the
/// sensitive one is.
const SHORTEST_COPY: usize = 8;

pub(super) struct Hidden {
    /// `terraform_data` passes its input on without the mark, so copies are known by their text.
    sensitive_texts: FxHashSet<Rc<str>>,
}

impl Hidden {
    pub fn in_plan(plan: &Plan) -> Hidden {
        let mut sensitive_texts = FxHashSet::default();
        let stored = plan
            .changes
            .iter()
            .filter(|change| &*change.address.resource.kind == "terraform_data");
        let objects = stored.flat_map(|change| change.before.iter().chain(&change.after));

        let mut pending: Vec<(&Value, bool)> = objects.map(|object| (object, false)).collect();
        while let Some((value, is_marked)) = pending.pop() {
            let is_marked = is_marked || value.is_sensitive();
            if is_marked || value.contains_sensitive() {
                sensitive_texts.extend(
                    value
                        .as_rc_str()
                        .filter(|text| text.len() >= SHORTEST_COPY)
                        .cloned(),
                );
                let entries = value
                    .entries()
                    .unwrap_or_default()
                    .iter()
                    .map(|(_, entry)| entry);
                pending.extend(
                    entries
                        .chain(value.elements().unwrap_or_default())
                        .map(|child| (child, is_marked)),
                );
            }
        }
        Hidden { sensitive_texts }
    }

    /// The object with its credentials marked. Names tell which they are, as a real provider's
    /// schema would.
    pub fn mark(&self, resource: &ResourceName, object: &Value) -> Value {
        if Builtin::of(resource).is_none() {
            return self.mark_entries(
                object,
                &|name| is_credential_attribute(&resource.kind, name),
                &is_credential_name,
            );
        }
        let has_sensitive_input = object.get("input").is_some_and(Value::contains_sensitive);
        self.mark_entries(
            object,
            &|name| name == "output" && has_sensitive_input,
            &|_| false,
        )
    }

    fn mark_entries(
        &self,
        value: &Value,
        here: &dyn Fn(&str) -> bool,
        deeper: &dyn Fn(&str) -> bool,
    ) -> Value {
        let mut names = value
            .entries()
            .unwrap_or_default()
            .iter()
            .map(|(name, _)| name);
        value.map_children(&mut |child| {
            let tells_something = child.is_known() && !child.is_null() && child.as_bool().is_none();
            let is_named = names
                .next()
                .is_some_and(|name| tells_something && here(name));
            let is_copy = child
                .as_rc_str()
                .is_some_and(|text| self.sensitive_texts.contains(text));
            if is_named || is_copy {
                child.clone().sensitive()
            } else {
                self.mark_entries(child, deeper, deeper)
            }
        })
    }
}
