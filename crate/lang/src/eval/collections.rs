//! Object constructors and splats.

use super::Run;
use super::run::anything;
use crate::budget::price;
use crate::syntax::Node;
use crate::value::{Flags, Kind, Notes};
use crate::{Diagnostic, Type, Value};

impl Run<'_> {
    pub(super) fn ambiguous_key(&mut self, node: &Node) -> Value {
        let sources = self.evaluator.sources().clone();
        self.fail(node.span, || {
            let key = sources.snippet(node.span);
            Diagnostic::error(
                "Ambiguous attribute key",
                "This key could be a reference, or a name with dots in it.",
            )
            .hint(format!(
                "Write ({key}) for its value, or \"{key}\" for the name."
            ))
        })
    }

    /// The key as a string. Unknown if it is, or if it cannot be a key.
    pub(super) fn key(&mut self, key: Value, node: &Node) -> Value {
        key.convert(&Type::String)
            .ok()
            .filter(|key| !key.is_null())
            .unwrap_or_else(|| {
                let detail = || {
                    format!(
                        "The key of an object must be a string, not {}.",
                        key.describe()
                    )
                };
                self.fail(node.span, || {
                    Diagnostic::error("Invalid object key", detail())
                })
            })
    }

    pub(super) fn object(&mut self, node: &Node) -> Value {
        let items = node.children.chunks(2).map(|item| {
            let key = self.evaluate(&item[0]);
            (self.key(key, &item[0]), self.evaluate(&item[1]))
        });
        let items: Vec<(Value, Value)> = items.collect();
        if items.iter().all(|(key, _)| key.is_known()) {
            return Value::keyed(Kind::Mixed, items);
        }
        let keys = items.iter().map(|(key, _)| key);
        let unknown = Value::unknown_from(
            Type::Dynamic,
            keys.clone().chain(items.iter().map(|(_, value)| value)),
        );
        unknown.noted(&Notes::within(keys).only(Flags::SECRECY))
    }

    pub(super) fn splat(&mut self, node: &Node, source: Value) -> Value {
        if let Some(elements) = source.elements() {
            let provenance = source.notes.only(Flags::MADE_UP);
            let results = elements
                .iter()
                .map(|element| self.each(node, element.clone().noted(&provenance)));
            let results: Vec<Value> = results.collect();
            let result = match source.kind().is_some_and(|kind| *kind != Kind::Mixed) {
                true if results.is_empty() => {
                    Value::list_of(self.type_of_each(node, &source.ty()), results)
                }
                true => Value::list(results),
                false => Value::tuple(results),
            };
            return result.inherit(&source);
        }
        let ty = source.ty();
        match (source.is_null(), source.is_known()) {
            (true, _) if ty.is_sequence() => self.fail(node.span, || {
                Diagnostic::error(
                    "Splat of null value",
                    "This list is null, so it has no elements to go through.",
                )
            }),
            (true, _) => Value::tuple(Vec::new()).inherit(&source),
            (_, true) if ty.is_dynamic() && source.rest().is_none() => {
                let each = self.each(node, source.clone());
                if each.is_known() {
                    Value::made_up_from("list", [&each])
                } else {
                    each
                }
            }
            (_, false) if ty.is_sequence() => self.splat_unknown(node, &source, &ty),
            _ => {
                let only = Value::tuple(vec![self.each(node, source.clone())]);
                let known = if source.is_never_null() {
                    only
                } else {
                    Value::unknown_from(Type::Dynamic, [&source, &only])
                };
                known.noted(&source.notes.only(Flags::SECRECY))
            }
        }
    }

    fn splat_unknown(&mut self, node: &Node, source: &Value, ty: &Type) -> Value {
        match ty {
            Type::Tuple(types) => {
                let types = types
                    .iter()
                    .map(|ty| self.each(node, Value::unknown(ty.clone())).ty());
                source.retyped(Type::Tuple(types.collect())).not_null()
            }
            _ => source
                .retyped(Type::list(self.type_of_each(node, ty)))
                .not_null()
                .bounded(source.bounds()),
        }
    }

    fn type_of_each(&mut self, node: &Node, collection: &Type) -> Type {
        self.each(
            node,
            collection
                .element()
                .cloned()
                .map_or_else(anything, Value::unknown),
        )
        .ty()
    }

    fn each(&mut self, splat: &Node, element: Value) -> Value {
        self.spend(price::STEP, splat.span);
        self.locals.push(element);
        let result = self.evaluate(&splat.children[1]);
        self.locals.pop();
        result
    }
}
