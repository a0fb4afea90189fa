//! Expressions as the `configuration` of a JSON plan has them: either a constant value, or what
//! they refer to.

use std::collections::BTreeMap;

use planground_lang::{Evaluator, Expression, Reference, Step};
use serde::Serialize;

use super::masks::hidden_if;
use crate::{
    KnownSecrets,
    config::{contents::ProviderBody, expr::resource_name_steps},
    serialize::{JsonValue, Members},
};

#[derive(Serialize)]
pub(super) struct ExpressionJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    constant_value: Option<JsonValue>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    references: Vec<String>,
}

impl ExpressionJson {
    pub fn is_empty(&self) -> bool {
        self.constant_value.is_none() && self.references.is_empty()
    }
}

pub(super) type BodyJson<'a> = Members<'a, BodyMember<'a>>;

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum BodyMember<'a> {
    Argument(ExpressionJson),
    SingleBlock(BodyJson<'a>),
    Blocks(Vec<BodyJson<'a>>),
}

pub(super) struct ExpressionWriter<'a> {
    pub evaluator: Evaluator,
    pub secrets: &'a KnownSecrets,
}

impl ExpressionWriter<'_> {
    /// A constant is hidden if a known secret is written in it.
    pub fn expression(&self, syntax: &Expression) -> ExpressionJson {
        self.expression_hidden_if(false, syntax)
    }

    pub fn expression_hidden_if(&self, is_secret: bool, syntax: &Expression) -> ExpressionJson {
        let is_constant = syntax.references().is_empty() && syntax.called_functions().is_empty();
        let constant = is_constant
            .then(|| self.evaluator.constant(syntax).ok())
            .flatten();

        ExpressionJson {
            constant_value: constant.map(|value| {
                hidden_if(
                    is_secret || self.secrets.has_any_within(syntax.span()),
                    &value,
                )
            }),
            references: syntax.references().iter().flat_map(with_prefixes).collect(),
        }
    }

    /// The arguments and nested blocks of a body. Like Terraform, this leaves out `dynamic` blocks.
    pub fn body<'b>(&self, body: &'b ProviderBody) -> BodyJson<'b> {
        let arguments = body.arguments.iter().map(|argument| {
            // No plan holds the value of a write-only argument.
            let json = self.expression_hidden_if(argument.is_write_only(), &argument.value.syntax);
            (&*argument.name, BodyMember::Argument(json))
        });

        let mut blocks_by_type: BTreeMap<&str, Vec<BodyJson<'_>>> = BTreeMap::new();
        for nested in body
            .blocks
            .iter()
            .filter(|nested| nested.for_each.is_none())
        {
            blocks_by_type
                .entry(&nested.name)
                .or_default()
                .push(self.body(&nested.body));
        }

        // A schema says which blocks are single. Without one, only `timeouts` is known to be.
        let blocks = blocks_by_type
            .into_iter()
            .map(|(name, mut blocks)| match name {
                "timeouts" => (name, BodyMember::SingleBlock(blocks.swap_remove(0))),
                _ => (name, BodyMember::Blocks(blocks)),
            });
        arguments.chain(blocks).collect()
    }
}

/// A reference, and then each shorter one down to the object that it names: `a.b[0].id`, `a.b[0]`
/// and `a.b`.
fn with_prefixes(reference: &Reference) -> Vec<String> {
    let shortest = match (&*reference.root, &reference.steps[..]) {
        ("self", _) => 0,
        ("module", [_, Step::Index(_), _, ..]) => 2,
        _ => resource_name_steps(reference).min(reference.steps.len()),
    };

    let prefix = |length: usize| Reference {
        steps: reference.steps[..length].to_vec(),
        ..reference.clone()
    };
    (shortest..=reference.steps.len())
        .rev()
        .map(|length| prefix(length).to_string())
        .collect()
}
