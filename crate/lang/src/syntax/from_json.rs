//! Reads the values in `.tf.json` and `.tfvars.json` files as expressions.

use std::rc::Rc;

use super::expression::Syntax;
use super::{Expression, Form, Node, Reference, Text};
use crate::{Diagnostic, Json, JsonKind, Sources, Span, Value};

impl Expression {
    /// Reads a value in a `.tf.json` file, where every string is a template.
    ///
    /// For arguments such as `depends_on` and `type`, Terraform reads a string as native syntax
    /// instead. `as_reference`, `as_traversal` and `TypeConstraint::parse` do the same, while
    /// `references` always lists those of the template.
    pub fn from_json(sources: &Sources, json: &Json) -> Result<Expression, Diagnostic> {
        let mut references = Vec::new();
        let root = lower(&sources.text(json.span.file), json, &mut references)?;
        Ok(Expression::new(root, references, Syntax::Json))
    }

    /// Reads a value in a variable file, where strings are plain text. Unlike a plain value, the
    /// result keeps the position of each of its parts.
    pub fn from_json_data(json: &Json) -> Expression {
        Expression::new(lower_data(json), Vec::new(), Syntax::Native)
    }
}

fn lower_data(json: &Json) -> Node {
    match &json.kind {
        JsonKind::Array(elements) => {
            Node::tuple(elements.iter().map(lower_data).collect(), json.span)
        }
        JsonKind::Object(members) => {
            let items = members.iter().flat_map(|member| {
                let key = Node::leaf(
                    Form::Literal(Value::string(member.key.clone())),
                    member.key_span,
                );
                [key, lower_data(&member.value)]
            });
            Node::object(items.collect(), json.span)
        }
        _ => Node::leaf(Form::Literal(json.to_value()), json.span),
    }
}

fn lower(file: &str, json: &Json, references: &mut Vec<Reference>) -> Result<Node, Diagnostic> {
    let mut children = Vec::new();
    match &json.kind {
        JsonKind::String(text) => lower_string(file, text, json.span, references),
        JsonKind::Array(elements) => {
            for element in elements {
                children.push(lower(file, element, references)?);
            }
            Ok(Node::tuple(children, json.span))
        }
        JsonKind::Object(members) => {
            for member in members {
                children.push(lower_string(
                    file,
                    &member.key,
                    member.key_span,
                    references,
                )?);
                children.push(lower(file, &member.value, references)?);
            }
            Ok(Node::object(children, json.span))
        }
        _ => Ok(Node::leaf(Form::Literal(json.to_value()), json.span)),
    }
}

fn lower_string(
    file: &str,
    text: &Rc<str>,
    span: Span,
    references: &mut Vec<Reference>,
) -> Result<Node, Diagnostic> {
    if !text.contains("${") && !text.contains("%{") {
        return Ok(Node::leaf(Form::Literal(Value::string(text.clone())), span));
    }

    // Errors can point inside the string only if JSON escapes have not changed its offsets.
    let start = span.start as usize + 1;
    let is_verbatim = file.get(start..start + text.len()) == Some(text);
    let template = if is_verbatim {
        Text::in_file(span.file, start, text)
    } else {
        Text::computed(text, span)
    };

    let template = template.parse_template()?;
    Ok(Node {
        span,
        ..template.copy(template.root(), references)
    })
}
