//! Marks the secrets that a printed plan must hide although Terraform's language does not call them
//! sensitive.

use std::rc::Rc;

use planground_lang::Value;
use rustc_hash::FxHashSet;

use crate::{
    Plan, ResourceName, diff::attribute_names, is_credential_attribute, is_credential_name,
    state::paths::parts,
};

/// A shorter text may equal a sensitive one by chance, and hiding it would then give the sensitive
/// one away.
const SHORTEST_COPY: usize = 8;

pub(super) struct CredentialMarker {
    /// A built-in type passes a sensitive input on without its mark, so the copies have to be
    /// recognised by their text.
    sensitive_texts: FxHashSet<Rc<str>>,
}

impl CredentialMarker {
    pub fn new(plan: &Plan) -> CredentialMarker {
        let mut marker = CredentialMarker {
            sensitive_texts: FxHashSet::default(),
        };
        for change in &plan.changes {
            let built_in = change.address.resource.built_in_type();
            if built_in.is_some_and(|known| known.unmarked_copy().is_some()) {
                for object in change.before.iter().chain(&change.after) {
                    marker.collect_sensitive_texts(object);
                }
            }
        }
        marker
    }

    /// The object with its credentials marked as sensitive. Their names say which they are, which
    /// adds to what a schema has marked already.
    pub fn mark(&self, resource: &ResourceName, object: &Value) -> Value {
        if let Some(built_in) = resource.built_in_type() {
            let sensitive_copy = built_in.unmarked_copy().filter(|(original, _)| {
                object.get(original).is_some_and(Value::contains_sensitive)
            });
            self.mark_parts(
                object,
                &|name| sensitive_copy.is_some_and(|(_, copy)| name == copy),
                &|_| false,
            )
        } else {
            self.mark_parts(
                object,
                &|name| is_credential_attribute(&resource.kind, name),
                &is_credential_name,
            )
        }
    }

    /// The first test is for the value's own attributes, and the second for those at any greater
    /// depth.
    fn mark_parts(
        &self,
        value: &Value,
        is_secret_name: &dyn Fn(&str) -> bool,
        is_secret_nested_name: &dyn Fn(&str) -> bool,
    ) -> Value {
        let mut names = attribute_names(value);
        value.map_children(&mut |child| {
            let could_be_secret = child.is_known() && !child.is_null() && child.as_bool().is_none();
            let has_secret_name = names
                .next()
                .is_some_and(|name| could_be_secret && is_secret_name(name));
            let is_copy = child
                .as_rc_str()
                .is_some_and(|text| self.sensitive_texts.contains(text));

            if has_secret_name || is_copy {
                child.clone().sensitive()
            } else {
                self.mark_parts(child, is_secret_nested_name, is_secret_nested_name)
            }
        })
    }

    fn collect_sensitive_texts(&mut self, object: &Value) {
        let mut unvisited = vec![(object, false)];
        while let Some((value, is_inside_sensitive)) = unvisited.pop() {
            let is_sensitive = is_inside_sensitive || value.is_sensitive();
            if !is_sensitive && !value.contains_sensitive() {
                continue;
            }

            if let Some(text) = value.as_rc_str()
                && text.len() >= SHORTEST_COPY
            {
                self.sensitive_texts.insert(text.clone());
            }
            unvisited.extend(parts(value).map(|(_, part)| (part, is_sensitive)));
        }
    }
}
