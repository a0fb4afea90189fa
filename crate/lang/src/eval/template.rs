//! Writing the parts of a template after each other.

use super::Run;
use crate::budget::price;
use crate::syntax::Node;
use crate::value::{Flags, Notes};
use crate::{Diagnostic, Span, Type, Value};

impl Run<'_> {
    pub(super) fn template(&mut self, node: &Node) -> Value {
        let failures = self.failures;
        let parts: Vec<Value> = node
            .children
            .iter()
            .map(|part| self.interpolated(part))
            .collect();
        let text = self.concatenate(&parts, node.span);
        if self.failures > failures {
            text.retyped(Type::String)
        } else {
            text
        }
    }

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

    fn interpolated(&mut self, node: &Node) -> Value {
        let value = self.evaluate(node);
        if !value.is_known() {
            return value;
        }
        value
            .convert(&Type::String)
            .ok()
            .filter(|text| !text.is_null())
            .unwrap_or_else(|| {
                self.fail(node.span, || {
                    let detail = format!(
                        "Only a string, number or bool can be part of a string, not {}.",
                        value.describe()
                    );
                    Diagnostic::error("Invalid template interpolation value", detail).hint(
                        match value.is_null() {
                            true => "Say what to write for null, as in coalesce(…, \"none\").",
                            false => {
                                "Pick one part of it, or make text of it with join or jsonencode."
                            }
                        },
                    )
                })
            })
    }

    /// An unknown part makes the whole unknown, except for the text before it.
    fn concatenate(&mut self, parts: &[Value], span: Span) -> Value {
        let known = || parts.iter().map_while(Value::as_str);
        let length = known().fold(0usize, |length, text| length.saturating_add(text.len()));
        if !self.allow_text(length, span) || !self.spend(price::TEXT_BYTE * length, span) {
            return Value::unknown(Type::String);
        }
        let mut text = String::with_capacity(length);
        text.extend(known());
        if parts.iter().all(Value::is_known) {
            return Value::string(text).noted(&Notes::within(parts));
        }
        let unknown = Value::unknown_from(Type::String, parts)
            .not_null()
            .starting_with(&text);
        unknown.noted(&Notes::within(parts).only(Flags::SECRECY))
    }
}
