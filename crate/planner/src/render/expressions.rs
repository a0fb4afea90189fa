//! Expressions as the `configuration` of a JSON plan has them: a constant value, or what they refer
//! to.

use std::collections::BTreeMap;

use planground_lang::{Evaluator, Expression, Reference, Step, json::quote};

use super::json_values::hidden_if;
use crate::config::{expr::resource_steps, model::Template};
use crate::{
    KnownSecrets,
    json_document::{Document, joined},
};

pub(super) struct Expressions<'a> {
    pub evaluator: Evaluator,
    pub secrets: &'a KnownSecrets,
}

impl Expressions<'_> {
    /// A constant is hidden if `is_secret`, or if a known secret is written in it.
    pub fn expression(&self, syntax: &Expression, is_secret: bool) -> String {
        let mut entry = Document::default();
        if syntax.references().is_empty() && syntax.called_functions().is_empty() {
            let is_secret = is_secret || self.secrets.has_any_within(syntax.span());
            let constant = self.evaluator.constant(syntax).ok();
            entry.raw_if(
                "constant_value",
                constant.map(|value| hidden_if(is_secret, &value).to_json()),
            );
        }

        let references = syntax.references().iter().flat_map(with_prefixes);
        entry
            .filled(
                "references",
                joined(references.map(|reference| quote(&reference))),
            )
            .finish()
    }

    /// The arguments and nested blocks of a body. Like Terraform, this leaves out `dynamic` blocks.
    pub fn body(&self, template: &Template) -> String {
        let mut members = Document::default();
        for argument in &template.arguments {
            // No plan holds the value of a write-only argument.
            members.raw(
                &argument.name,
                self.expression(&argument.value.syntax, argument.name.ends_with("_wo")),
            );
        }

        let mut blocks: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for nested in template
            .blocks
            .iter()
            .filter(|nested| nested.for_each.is_none())
        {
            blocks
                .entry(&nested.name)
                .or_default()
                .push(self.body(&nested.template));
        }
        for (name, bodies) in blocks {
            // A schema says which blocks are single. Without one, only this block is known to be.
            members.raw(
                name,
                if name == "timeouts" {
                    bodies[0].clone()
                } else {
                    joined(bodies.iter())
                },
            );
        }
        members.finish()
    }
}

/// A reference, and then each shorter one down to the object that it names: `a.b[0].id`, `a.b[0]`
/// and `a.b`.
fn with_prefixes(reference: &Reference) -> Vec<String> {
    let shortest = match (&*reference.root, &reference.steps[..]) {
        ("self", _) => 0,
        ("module", [_, Step::Index(_), _, ..]) => 2,
        _ => resource_steps(reference).min(reference.steps.len()),
    };
    let prefix = |length: usize| {
        Reference {
            steps: reference.steps[..length].to_vec(),
            ..reference.clone()
        }
        .to_string()
    };
    (shortest..=reference.steps.len())
        .rev()
        .map(prefix)
        .collect()
}
