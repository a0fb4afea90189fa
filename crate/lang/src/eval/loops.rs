//! `for` expressions.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Run;
use super::run::anything;
use crate::budget::price;
use crate::syntax::{Loop, Node};
use crate::value::{Data, Flags, Kind, Notes};
use crate::{Diagnostic, Type, Value};

/// What a loop has produced so far.
#[derive(Default)]
struct Results {
    values: Vec<Value>,
    keys: Vec<Value>,
    /// The marks of the keys and conditions, which decide the shape of the whole.
    notes: Notes,
    /// Keys and conditions that are unknown.
    undecided: Vec<Value>,
}

impl Run<'_> {
    pub(super) fn for_expression(&mut self, form: Loop, node: &Node, collection: Value) -> Value {
        if form.filtered && collection.children().len() == 0 {
            self.check_filter(node);
        }
        if collection.kind().is_none() {
            return self.loop_without_elements(form, node, &collection);
        }
        let (mut results, made_up) = (Results::default(), collection.notes.only(Flags::MADE_UP));
        for (at, element) in collection.children().enumerate() {
            let element = element.clone().noted(&made_up);
            let key = match collection.entries() {
                Some(entries) => Value::from(Data::String(entries[at].0.clone())),
                None if collection.is_set() => element.clone(),
                None => Value::int(at as i64),
            };
            self.turn(form, node, [key, element], &mut results);
            if self.is_aborted() {
                break;
            }
        }
        let Results {
            values,
            keys,
            notes,
            undecided,
        } = results;
        let known = if form.keyed {
            self.gather(form, node, &keys, values)
        } else {
            Value::tuple(values)
        };
        let result = match undecided.is_empty() {
            true => known,
            false => Value::unknown_from(Type::Dynamic, undecided.iter().chain([&known])),
        };
        result.noted(&notes).inherit(&collection)
    }

    /// The result of a loop over something unknown or made up comes from all that its body refers
    /// to, too.
    fn loop_without_elements(&mut self, form: Loop, node: &Node, collection: &Value) -> Value {
        let span = node.children[0].span;
        if collection.is_null() {
            let error =
                || Diagnostic::error("Iteration over null value", "A for cannot go through null.");
            return self.fail(span, || {
                error().hint("Give it an empty collection instead: coalesce(…, []).")
            });
        }
        if collection.ty().is_primitive() && !collection.is_made_up() {
            let detail = || {
                format!(
                    "A for needs a list, set, map or object, not {}.",
                    collection.describe()
                )
            };
            return self.fail(span, || {
                Diagnostic::error("Iteration over non-iterable value", detail())
            });
        }
        let (mut results, element) = (Results::default(), anything());
        self.isolated(true, |run| {
            run.turn(form, node, [element.clone(), element.clone()], &mut results);
            element
        });
        let inputs = std::iter::once(collection)
            .chain(&results.undecided)
            .chain(&results.keys)
            .chain(&results.values);
        match collection.is_known() {
            true => Value::made_up_from("list", [collection])
                .noted(&Notes::within(inputs).only(Flags::ORIGINS)),
            false => Value::unknown_from(Type::Dynamic, inputs).inherit(collection),
        }
    }

    /// A condition that is wrong for any element is an error even if there is none.
    fn check_filter(&mut self, node: &Node) {
        self.locals.extend([anything(), anything()]);
        self.filter(node);
        self.locals.truncate(self.locals.len() - 2);
    }

    fn filter(&mut self, node: &Node) -> Value {
        let condition = &node.children[node.children.len() - 1];
        let value = self.evaluate(condition);
        self.condition(
            value,
            condition,
            ["Condition is null", "Invalid 'for' condition"],
        )
    }

    fn turn(&mut self, form: Loop, node: &Node, bindings: [Value; 2], results: &mut Results) {
        self.spend(price::OPERATION, node.span);
        self.locals.extend(bindings);
        self.produce(form, node, results);
        self.locals.truncate(self.locals.len() - 2);
    }

    fn produce(&mut self, form: Loop, node: &Node, results: &mut Results) {
        // What chose or named an element is an origin of that element alone.
        let mut origins = Notes::default();
        if form.filtered {
            let condition = self.filter(node);
            results
                .notes
                .add(&condition.notes.only(Flags::SECRECY | Flags::MADE_UP));
            origins = condition.notes.only(Flags::ORIGINS);
            match condition.as_bool() {
                Some(true) => {}
                Some(false) => return,
                None => {
                    let parts = &node.children[1..node.children.len() - 1];
                    results.undecided.push(condition);
                    return results
                        .undecided
                        .extend(parts.iter().map(|part| self.attempt(part, false).value));
                }
            }
        }
        if form.keyed {
            let key = self.evaluate(&node.children[2]);
            let key = if key.is_known() {
                self.key(key, &node.children[2])
            } else {
                key
            };
            results.notes.add(&key.notes.only(Flags::SECRECY));
            if !key.is_known() {
                return results
                    .undecided
                    .extend([key, self.attempt(&node.children[1], false).value]);
            }
            results.keys.push(key);
        }
        results
            .values
            .push(self.evaluate(&node.children[1]).noted(&origins));
    }

    fn gather(&mut self, form: Loop, node: &Node, keys: &[Value], values: Vec<Value>) -> Value {
        let mut positions: FxHashMap<&str, usize> =
            FxHashMap::with_capacity_and_hasher(keys.len(), FxBuildHasher);
        let (mut entries, mut groups) = (Vec::with_capacity(keys.len()), Vec::<Vec<Value>>::new());
        for (key, value) in keys.iter().zip(values) {
            let Some(name) = key.as_str() else { continue };
            if !self.spend(price::OPERATION + price::TEXT_BYTE * key.size(), node.span) {
                return anything();
            }
            let position = *positions.entry(name).or_insert(entries.len());
            if position == entries.len() {
                entries.push((key.clone(), value.clone()));
                groups.extend(form.grouped.then(|| vec![value]));
            } else if form.grouped {
                groups[position].push(value.noted(&key.notes.only(Flags::ORIGINS)));
            } else {
                self.fail(node.children[2].span, || {
                    Diagnostic::error("Duplicate object key", format!("Two elements give the key {}.", key.brief()))
                        .hint("Make the keys distinct, or put ... after the value to gather a list for each key.")
                });
            }
        }
        for (entry, group) in entries.iter_mut().zip(groups) {
            entry.1 = Value::tuple(group);
        }
        Value::keyed(Kind::Mixed, entries)
    }
}
