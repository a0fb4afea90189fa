//! Evaluates object constructors and splats.

use super::evaluation::{Evaluation, untyped_unknown};
use crate::budget::price;
use crate::syntax::Node;
use crate::value::{Flags, Kind};
use crate::{Diagnostic, Type, Value};

impl Evaluation<'_> {
    pub(super) fn object(&mut self, node: &Node) -> Value {
        let mut items = Vec::with_capacity(node.children.len() / 2);
        for item in node.children.chunks(2) {
            let key = self.evaluate(&item[0]);
            items.push((self.convert_key(key, &item[0]), self.evaluate(&item[1])));
        }

        if items.iter().all(|(key, _)| key.is_known()) {
            return Value::from_keyed_items(Kind::Mixed, items);
        }

        let keys = items.iter().map(|(key, _)| key);
        let values = items.iter().map(|(_, value)| value);
        Value::unknown_from(Type::Dynamic, keys.clone().chain(values)).with_secrecy_of(keys)
    }

    /// Converts a key to a string. The result is unknown if the key is, or if it fails.
    pub(super) fn convert_key(&mut self, key: Value, node: &Node) -> Value {
        match key.convert(&Type::String) {
            Ok(name) if !name.is_null() => name,
            _ => self.fail(node.span, || {
                let detail = format!(
                    "The key of an object must be a string, not {}.",
                    key.describe()
                );
                Diagnostic::error("Invalid object key", detail)
            }),
        }
    }

    pub(super) fn ambiguous_key(&mut self, node: &Node) -> Value {
        let sources = self.evaluator.sources();
        self.fail(node.span, || {
            let key = sources.snippet(node.span);
            let detail = "This key could be a reference, or a name with dots in it.";
            Diagnostic::error("Ambiguous attribute key", detail).hint(format!(
                "Write ({key}) for its value, or \"{key}\" for the name."
            ))
        })
    }

    /// Evaluates `source[*].…`.
    pub(super) fn splat(&mut self, node: &Node, source: Value) -> Value {
        if let Some(elements) = source.elements() {
            return self
                .splat_elements(node, &source, elements)
                .inherit(&source);
        }

        let ty = source.ty();
        if source.is_null() && ty.is_sequence() {
            self.fail(node.span, || {
                let detail = "This list is null, so it has no elements to go through.";
                Diagnostic::error("Splat of null value", detail)
            })
        } else if source.is_null() {
            Value::tuple(Vec::new()).inherit(&source)
        } else if source.is_known() && ty.is_dynamic() && source.rest().is_none() {
            self.splat_made_up(node, source)
        } else if !source.is_known() && ty.is_sequence() {
            self.splat_unknown_sequence(node, &source, &ty)
        } else {
            self.splat_single_value(node, &source)
        }
    }

    /// A list or a set gives a list, and a tuple gives a tuple.
    fn splat_elements(&mut self, node: &Node, source: &Value, elements: &[Value]) -> Value {
        let made_up = source.notes.only(Flags::MADE_UP);
        let results: Vec<Value> = elements
            .iter()
            .map(|element| self.splat_body(node, element.clone().with_notes(&made_up)))
            .collect();

        if source.kind() == Some(&Kind::Mixed) {
            Value::tuple(results)
        } else if results.is_empty() {
            Value::list_of(self.splat_body_type(node, &source.ty()), results)
        } else {
            Value::list(results)
        }
    }

    /// A made-up value could stand for a list of any length, so the result is made up too.
    fn splat_made_up(&mut self, node: &Node, source: Value) -> Value {
        let result = self.splat_body(node, source);
        if result.is_known() {
            Value::made_up_from("list", [&result])
        } else {
            result
        }
    }

    fn splat_unknown_sequence(&mut self, node: &Node, source: &Value, ty: &Type) -> Value {
        if let Type::Tuple(types) = ty {
            let types = types
                .iter()
                .map(|ty| self.splat_body(node, Value::unknown(ty.clone())).ty());
            return source.retyped(Type::Tuple(types.collect())).not_null();
        }

        let list = Type::list(self.splat_body_type(node, ty));
        source.retyped(list).not_null().bounded(source.bounds())
    }

    /// Any other value counts as a tuple of one element. If it may turn out null, the tuple may be
    /// empty instead, so the result is unknown.
    fn splat_single_value(&mut self, node: &Node, source: &Value) -> Value {
        let mut result = Value::tuple(vec![self.splat_body(node, source.clone())]);
        if !source.is_never_null() {
            result = Value::unknown_from(Type::Dynamic, [source, &result]);
        }
        result.with_notes(&source.notes.only(Flags::SECRECY))
    }

    /// Applies what follows the `[*]` to one element.
    fn splat_body(&mut self, node: &Node, element: Value) -> Value {
        self.spend(price::STEP, node.span);
        self.locals.push(element);
        let result = self.evaluate(&node.children[1]);
        self.locals.pop();
        result
    }

    fn splat_body_type(&mut self, node: &Node, collection: &Type) -> Type {
        let element = collection.element().cloned();
        self.splat_body(node, element.map_or_else(untyped_unknown, Value::unknown))
            .ty()
    }
}
