//! Expressions as the `configuration` of a JSON plan has them: a constant value, or what they refer to.

use std::collections::BTreeMap;

use planground_lang::{Evaluator, Expression, Reference, Step, json::quote};

use super::document::{Document, joined};
use super::json_values::hidden_if;
use crate::config::{expr::resource_steps, model::Template};

/// `is_secret` hides a constant.
pub(super) fn expression(evaluator: &Evaluator, syntax: &Expression, is_secret: bool) -> String {
    let mut entry = Document::default();
    if syntax.references().is_empty() && syntax.called_functions().is_empty() {
        let constant = evaluator.constant(syntax).ok();
        entry.raw_if("constant_value", constant.map(|value| hidden_if(is_secret, &value).to_json()));
    }

    let references = syntax.references().iter().flat_map(with_prefixes);
    entry.filled("references", joined(references.map(|reference| quote(&reference)))).finish()
}

/// The arguments and nested blocks of a body. Like Terraform, this leaves out `dynamic` blocks.
pub(super) fn body(evaluator: &Evaluator, template: &Template, is_secret: &dyn Fn(&str) -> bool) -> String {
    let mut members = Document::default();
    for argument in &template.arguments {
        // A switch is no credential, whatever its name.
        let syntax = &argument.value.syntax;
        let is_switch = syntax.as_literal().is_some_and(|value| value.as_bool().is_some());
        members.raw(&argument.name, expression(evaluator, syntax, !is_switch && is_secret(&argument.name)));
    }

    let mut blocks: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for nested in template.blocks.iter().filter(|nested| nested.for_each.is_none()) {
        let is_secret_inside = |name: &str| is_secret(&nested.name) || is_secret(name);
        blocks.entry(&nested.name).or_default().push(body(evaluator, &nested.template, &is_secret_inside));
    }
    for (name, bodies) in blocks {
        // A schema says which blocks are single. Without one, only this block is known to be.
        members.raw(name, if name == "timeouts" { bodies[0].clone() } else { joined(bodies.iter()) });
    }
    members.finish()
}

/// A reference, and then each shorter one down to the object that it names: `a.b[0].id`, `a.b[0]` and `a.b`.
fn with_prefixes(reference: &Reference) -> Vec<String> {
    let shortest = match (&*reference.root, &reference.steps[..]) {
        ("self", _) => 0,
        ("module", [_, Step::Index(_), _, ..]) => 2,
        _ => resource_steps(reference).min(reference.steps.len()),
    };
    let prefix =
        |length: usize| Reference { steps: reference.steps[..length].to_vec(), ..reference.clone() }.to_string();
    (shortest..=reference.steps.len()).rev().map(prefix).collect()
}
