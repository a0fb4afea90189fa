//! Evaluates string templates, by writing their parts one after another.

use super::Evaluation;
use crate::budget::price;
use crate::syntax::Node;
use crate::value::Notes;
use crate::{Diagnostic, Span, Type, Value};

impl Evaluation<'_> {
    pub(super) fn template(&mut self, node: &Node) -> Value {
        let earlier_failures = self.failures;
        let parts: Vec<Value> = node
            .children
            .iter()
            .map(|part| self.interpolated(part))
            .collect();

        let text = self.concatenate(&parts, node.span);
        if self.failures > earlier_failures {
            text.retyped(Type::String)
        } else {
            text
        }
    }

    /// Evaluates a `%{ for }` directive, whose only child is a loop that gives the pieces.
    pub(super) fn join(&mut self, node: &Node) -> Value {
        let parts = self.evaluate(&node.children[0]);
        match parts.elements() {
            Some(elements) => self
                .concatenate(elements, node.span)
                .retyped(Type::String)
                .inherit(&parts),
            None => parts.convert(&Type::String).unwrap_or(parts),
        }
    }

    /// Evaluates one part of a template, and converts it to a string if it is known.
    fn interpolated(&mut self, node: &Node) -> Value {
        let value = self.evaluate(node);
        if !value.is_known() {
            return value;
        }

        match value.convert(&Type::String) {
            Ok(text) if !text.is_null() => text,
            _ => self.fail(node.span, || invalid_interpolation(&value)),
        }
    }

    /// Joins the parts. If one is unknown then so is the result, but it is known to start with the
    /// text before that part.
    fn concatenate(&mut self, parts: &[Value], span: Span) -> Value {
        let known = || parts.iter().map_while(Value::as_str);
        let length = known().fold(0usize, |length, text| length.saturating_add(text.len()));
        if !self.check_text_length(length, span) || !self.spend(price::TEXT_BYTE * length, span) {
            return Value::unknown(Type::String);
        }

        let mut text = String::with_capacity(length);
        text.extend(known());
        if parts.iter().all(Value::is_known) {
            return Value::string(text).with_notes(&Notes::within(parts));
        }

        Value::unknown_from(Type::String, parts)
            .not_null()
            .starting_with(&text)
            .with_secrecy_of(parts)
    }
}

fn invalid_interpolation(value: &Value) -> Diagnostic {
    let detail = format!(
        "Only a string, number or bool can be part of a string, not {}.",
        value.describe()
    );
    let hint = if value.is_null() {
        "Say what to write for null, as in coalesce(…, \"none\")."
    } else {
        "Pick one part of it, or make text of it with join or jsonencode."
    };
    Diagnostic::error("Invalid template interpolation value", detail).hint(hint)
}
