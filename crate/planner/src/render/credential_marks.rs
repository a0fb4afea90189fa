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
    /// `terraform_data` passes a sensitive input on without its mark, so the copies have to be
    /// recognised by their text.
    sensitive_texts: FxHashSet<Rc<str>>,
}

impl CredentialMarker {
    pub fn new(plan: &Plan) -> CredentialMarker {
        let mut marker = CredentialMarker {
            sensitive_texts: FxHashSet::default(),
        };
        for change in &plan.changes {
            if &*change.address.resource.kind == "terraform_data" {
                for object in change.before.iter().chain(&change.after) {
                    marker.collect_sensitive_texts(object);
                }
            }
        }
        marker
    }

    /// The object with its credentials marked as sensitive. Their names say which they are, in
    /// place of a real provider's schema.
    pub fn mark(&self, resource: &ResourceName, object: &Value) -> Value {
        if resource.has_schema() {
            let has_sensitive_input = object.get("input").is_some_and(Value::contains_sensitive);
            self.mark_parts(
                object,
                &|name| name == "output" && has_sensitive_input,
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
