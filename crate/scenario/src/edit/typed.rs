//! Reads what a user typed into a variable's field. The variable's declared type decides what the
//! text means, so that a version such as `1.10` or an account such as `012345678901` is never taken
//! for a number and rounded.

use std::ops::Range;

use planground_lang::{Expression, Type, quote};
use planground_planner::RootVariable;

use super::document::{EditError, parse_value, range_in_value};

/// The HCL to write for typed text. A variable that is not declared takes any type.
pub fn expression(typed: &str, variable: Option<&RootVariable>) -> Result<String, EditError> {
    let typed = typed.trim();
    if typed == "null" {
        return Ok(typed.to_owned());
    }

    let declared = variable.map_or(&Type::Dynamic, |variable| &variable.declared_type);
    let written = match declared {
        Type::String => Some(as_string(typed)),
        Type::Number => is_number(typed).then(|| typed.to_owned()),
        Type::Bool => is_bool(typed).then(|| typed.to_owned()),
        Type::List(_) | Type::Set(_) | Type::Tuple(_) if typed.starts_with('{') => None,
        Type::Map(_) | Type::Object(_) if typed.starts_with('[') => None,
        Type::Dynamic if !typed.starts_with(['[', '{']) => Some(as_untyped(typed, variable)),
        _ => as_collection(typed, declared),
    };

    let name = variable.map_or("The variable", |variable| &variable.name);
    written.ok_or_else(|| wrong_type(name, declared))
}

/// The text itself, unless it is one quoted string already, which is how the field shows a string.
fn as_string(typed: &str) -> String {
    let is_quoted = typed.starts_with('"')
        && parse_whole(typed).is_some_and(|value| value.as_string().is_some());
    if is_quoted {
        typed.to_owned()
    } else {
        quote(typed)
    }
}

/// Without a declared type, the default's type is the best guide. If there is no default
/// either, the text stays unquoted only if that loses none of its digits.
fn as_untyped(typed: &str, variable: Option<&RootVariable>) -> String {
    let default = variable.and_then(|variable| variable.default.as_ref()?.as_literal());
    let stays_bare = match default.map(|default| default.ty()) {
        Some(Type::String) => false,
        Some(Type::Number) if is_number(typed) => true,
        _ => is_bool(typed) || is_exact_number(typed),
    };

    if stays_bare {
        typed.to_owned()
    } else {
        as_string(typed)
    }
}

/// HCL for a list or an object, with quotes around each bare number that stands where the type has
/// a string.
fn as_collection(typed: &str, declared: &Type) -> Option<String> {
    let value = parse_whole(typed)?;
    let is_scalar = is_number(typed) || is_bool(typed) || value.as_string().is_some();
    if is_scalar || !value.references().is_empty() {
        return None;
    }

    let mut bare_strings = Vec::new();
    find_bare_strings(typed, &value, declared, &mut bare_strings);

    let mut written = typed.to_owned();
    for range in bare_strings.into_iter().rev() {
        written.replace_range(range.clone(), &quote(&typed[range]));
    }
    Some(written)
}

/// Collects, in the order of the text, the numbers that are meant as strings.
fn find_bare_strings(
    typed: &str,
    value: &Expression,
    wanted: &Type,
    found: &mut Vec<Range<usize>>,
) {
    for (index, element) in value.as_list().unwrap_or_default().iter().enumerate() {
        let element_type = match wanted {
            Type::List(element) | Type::Set(element) => Some(&**element),
            Type::Tuple(elements) => elements.get(index),
            _ => None,
        };
        let element_type = element_type.unwrap_or(&Type::Dynamic);
        find_bare_strings(typed, element, element_type, found);
    }

    for (key, entry) in value.as_object().unwrap_or_default() {
        let entry_type = match wanted {
            Type::Map(element) => Some(&**element),
            Type::Object(attributes) => attributes
                .iter()
                .find(|(name, _)| Some(&**name) == key.as_string())
                .map(|(_, attribute)| attribute),
            _ => None,
        };
        find_bare_strings(typed, &key, &Type::String, found);
        find_bare_strings(typed, &entry, entry_type.unwrap_or(&Type::Dynamic), found);
    }

    let range = range_in_value(value);
    let text = &typed[range.clone()];
    let is_meant_as_string = match wanted {
        Type::String => is_number(text),
        Type::Dynamic => is_number(text) && !is_exact_number(text),
        _ => false,
    };
    if is_meant_as_string {
        found.push(range);
    }
}

/// The text as one expression, with nothing after it, not even a comment.
fn parse_whole(typed: &str) -> Option<Expression> {
    let parsed = parse_value(typed)?;
    (parsed.length == typed.len()).then_some(parsed.expression)
}

fn is_bool(text: &str) -> bool {
    matches!(text, "true" | "false")
}

fn is_number(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let is_digit = |character: char| character.is_ascii_digit();
    digits.starts_with(is_digit) && digits.ends_with(is_digit) && digits.parse::<f64>().is_ok()
}

/// Whether the text is a number that prints exactly as it was typed.
fn is_exact_number(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let printed = || Some(parse_whole(digits)?.as_literal()?.to_string());
    is_number(text) && printed().as_deref() == Some(digits)
}

fn wrong_type(name: &str, declared: &Type) -> EditError {
    let advice = match declared {
        Type::Number => "Type a number, such as 3 or 0.5.",
        Type::Bool => "Type true or false.",
        Type::List(_) | Type::Set(_) | Type::Tuple(_) => {
            "Type its elements in brackets, such as [\"a\", \"b\"]."
        }
        Type::Map(_) | Type::Object(_) => "Type its entries in braces, such as { name = \"a\" }.",
        Type::String | Type::Dynamic => {
            return format!(
                "The text for {name} is not a complete HCL value. If it is a string, put it in \
                 quotes."
            );
        }
    };
    format!("{name} has the type {declared}. {advice}")
}
