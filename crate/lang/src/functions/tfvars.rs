//! The functions of Terraform's built-in provider, which write and read HCL.

use std::rc::Rc;

use super::call::text;
use super::signature::*;
use super::{Call, CallResult, Failure};
use crate::budget::price;
use crate::eval::NoReferences;
use crate::syntax::Text;
use crate::{Expression, Value, is_identifier, quote};

pub(super) const FUNCTIONS: &[Function] = &[
    function("provider::terraform::decode_tfvars", &[STRING], ANY, decode),
    function("provider::terraform::encode_expr", &[ANY], STRING, |call| {
        let mut out = String::new();
        write_value(&call[0], 0, &mut out);
        text(out)
    })
    .slow(),
    function("provider::terraform::encode_tfvars", &[ANY], STRING, encode).slow(),
];

/// Without a limit, one very long key would make every line beside it as long.
const WIDEST_PADDING: usize = 1000;

fn encode(call: &mut Call) -> CallResult {
    let (entries, mut out) = (call.entries(0)?, String::new());
    if let Some((name, _)) = entries.iter().find(|(name, _)| !is_identifier(name)) {
        return Err(Failure::argument(
            0,
            format!("{} cannot be the name of a variable", quote(name)),
        ));
    }
    write_entries(entries, 0, &mut out);
    text(out)
}

fn takes_several_lines(value: &Value) -> bool {
    value.entries().is_some_and(|entries| !entries.is_empty())
        || value.children().any(takes_several_lines)
}

/// Writes attributes as `terraform fmt` does, with the `=` lined up among neighbours that take one
/// line each.
fn write_entries(entries: &[(Rc<str>, Value)], indent: usize, out: &mut String) {
    let key = |name: &str| {
        if is_identifier(name) {
            name.to_owned()
        } else {
            quote(name)
        }
    };

    for neighbours in
        entries.chunk_by(|a, b| !takes_several_lines(&a.1) && !takes_several_lines(&b.1))
    {
        let width = neighbours
            .iter()
            .map(|(name, _)| key(name).chars().count())
            .max()
            .unwrap_or(0);
        for (name, value) in neighbours {
            let key = key(name);
            let padding = (width - key.chars().count()).min(WIDEST_PADDING);
            out.extend([&" ".repeat(indent), &key, &" ".repeat(padding), " = "]);
            write_value(value, indent, out);
            out.push('\n');
        }
    }
}

fn write_value(value: &Value, indent: usize, out: &mut String) {
    match (value.elements(), value.entries()) {
        (Some(elements), _) => {
            out.push('[');
            for (index, element) in elements.iter().enumerate() {
                // A line that closes one object and opens the next is indented like their contents.
                if index > 0
                    && out.ends_with('}')
                    && takes_several_lines(&elements[index - 1])
                    && takes_several_lines(element)
                {
                    out.insert_str(out.len() - 1, "  ");
                }
                out.push_str(if index > 0 { ", " } else { "" });
                write_value(element, indent, out);
            }
            out.push(']');
        }
        (_, Some(entries)) if !entries.is_empty() => {
            out.push_str("{\n");
            write_entries(entries, indent + 2, out);
            out.extend([&" ".repeat(indent), "}"]);
        }
        _ => out.push_str(&value.to_string()),
    }
}

fn decode(call: &mut Call) -> CallResult {
    call.spend(price::SETUP + price::STEP * call.text(0).len())?;
    let (body, errors) = Text::computed(call.text(0), call.node.span).parse_body();
    let invalid = |why: &str| Failure::argument(0, why.trim_end_matches('.'));
    if let Some(error) = errors.first() {
        return Err(invalid(&error.detail));
    }

    let expressions = || body.attributes.iter().map(|attribute| &attribute.value);
    let is_constant = |expression: &Expression| {
        expression.references().is_empty() && expression.called_functions().is_empty()
    };
    if !body.blocks.is_empty() || !expressions().all(is_constant) {
        return Err(invalid(
            "it can hold only values, with no blocks, references or function calls",
        ));
    }

    let values = expressions().map(|expression| {
        call.evaluation
            .render(expression, &NoReferences, call.node.span)
    });
    let values: Vec<Value> = values
        .collect::<Result<_, _>>()
        .map_err(|error| invalid(&error.detail))?;
    Ok(Value::object(
        body.attributes
            .iter()
            .map(|attribute| attribute.name.clone())
            .zip(values),
    ))
}
