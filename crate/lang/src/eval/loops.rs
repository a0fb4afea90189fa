//! Evaluates `for` expressions.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::conditional::ConditionErrors;
use super::evaluation::{Evaluation, Messages, untyped_unknown};
use crate::budget::price;
use crate::syntax::{Loop, Node};
use crate::value::{Data, Flags, Kind, Notes};
use crate::{Diagnostic, Type, Value};

// The positions of a loop's children. Its condition, if it has one, comes last.
const COLLECTION: usize = 0;
const VALUE: usize = 1;
const KEY: usize = 2;

const CONDITION_ERRORS: ConditionErrors = ConditionErrors {
    null: "Condition is null",
    wrong_type: "Invalid 'for' condition",
};

/// The values of a loop's two variables in one iteration.
struct Variables {
    key: Value,
    value: Value,
}

impl Variables {
    fn unknown() -> Variables {
        Variables {
            key: untyped_unknown(),
            value: untyped_unknown(),
        }
    }
}

/// What a loop has produced so far.
#[derive(Default)]
struct Produced {
    values: Vec<Value>,
    /// The key of each value, if the loop builds an object.
    keys: Vec<Value>,
    /// The notes of the keys and conditions. Those decide the shape of the whole result.
    notes: Notes,
    /// Unknown keys and conditions, and the values that go with them. If there are any, the whole
    /// result is unknown.
    undecided: Vec<Value>,
}

impl Evaluation<'_> {
    pub(super) fn for_expression(&mut self, form: Loop, node: &Node, collection: Value) -> Value {
        // A condition that is wrong for every element is an error even if there are none.
        if form.filtered && collection.children().len() == 0 {
            self.with_variables(Variables::unknown(), |evaluation| {
                evaluation.loop_condition(node)
            });
        }
        if collection.kind().is_none() {
            return self.loop_without_elements(form, node, &collection);
        }

        let mut produced = Produced::default();
        let made_up = collection.notes.only(Flags::MADE_UP);
        for (index, element) in collection.children().enumerate() {
            let value = element.clone().with_notes(&made_up);
            let key = match collection.entries() {
                Some(entries) => Value::from(Data::String(entries[index].0.clone())),
                None if collection.is_set() => value.clone(),
                None => Value::int(index as i64),
            };

            self.iterate(form, node, Variables { key, value }, &mut produced);
            if self.is_aborted() {
                break;
            }
        }

        let mut result = if form.keyed {
            self.build_object(form, node, &produced.keys, produced.values)
        } else {
            Value::tuple(produced.values)
        };
        if !produced.undecided.is_empty() {
            result = Value::unknown_from(Type::Dynamic, produced.undecided.iter().chain([&result]));
        }
        result.with_notes(&produced.notes).inherit(&collection)
    }

    /// Evaluates a loop over something that is unknown, made up, or not a collection at all.
    fn loop_without_elements(&mut self, form: Loop, node: &Node, collection: &Value) -> Value {
        let span = node.children[COLLECTION].span;
        if collection.is_null() {
            return self.fail(span, || {
                Diagnostic::error(
                    "Iteration over null value",
                    "A for expression cannot iterate over null.",
                )
                .hint("Give it an empty collection instead: coalesce(…, []).")
            });
        }
        if collection.ty().is_primitive() && !collection.is_made_up() {
            return self.fail(span, || {
                let detail = format!(
                    "A for expression needs a list, set, map or object, not {}.",
                    collection.describe()
                );
                Diagnostic::error("Iteration over non-iterable value", detail)
            });
        }

        // The result also depends on everything that the body refers to. One iteration with unknown
        // variables finds out what that is.
        let mut produced = Produced::default();
        self.catching_errors(Messages::Discarded, |evaluation| {
            evaluation.iterate(form, node, Variables::unknown(), &mut produced);
            Value::null()
        });

        let inputs = std::iter::once(collection)
            .chain(&produced.undecided)
            .chain(&produced.keys)
            .chain(&produced.values);

        if collection.is_known() {
            let origins = Notes::within(inputs).only(Flags::ORIGINS);
            Value::made_up_from("list", [collection]).with_notes(&origins)
        } else {
            Value::unknown_from(Type::Dynamic, inputs).inherit(collection)
        }
    }

    fn iterate(&mut self, form: Loop, node: &Node, variables: Variables, produced: &mut Produced) {
        self.spend(price::OPERATION, node.span);
        self.with_variables(variables, |evaluation| {
            evaluation.loop_body(form, node, produced)
        });
    }

    fn with_variables<T>(
        &mut self,
        variables: Variables,
        evaluate: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer_count = self.locals.len();
        self.locals.extend([variables.key, variables.value]);
        let result = evaluate(self);
        self.locals.truncate(outer_count);
        result
    }

    fn loop_body(&mut self, form: Loop, node: &Node, produced: &mut Produced) {
        // The origins of a condition go only to the element that it lets through.
        let mut origins = Notes::default();
        if form.filtered {
            let condition = self.loop_condition(node);
            produced
                .notes
                .add(&condition.notes.only(Flags::SECRECY | Flags::MADE_UP));
            origins = condition.notes.only(Flags::ORIGINS);

            match condition.as_bool() {
                Some(true) => {}
                Some(false) => return,
                None => {
                    produced.undecided.push(condition);
                    for part in &node.children[VALUE..node.children.len() - 1] {
                        produced
                            .undecided
                            .push(self.attempt(part, Messages::Discarded).value);
                    }
                    return;
                }
            }
        }

        if form.keyed {
            let mut key = self.evaluate(&node.children[KEY]);
            if key.is_known() {
                key = self.convert_key(key, &node.children[KEY]);
            }
            produced.notes.add(&key.notes.only(Flags::SECRECY));

            if !key.is_known() {
                let value = self
                    .attempt(&node.children[VALUE], Messages::Discarded)
                    .value;
                produced.undecided.extend([key, value]);
                return;
            }
            produced.keys.push(key);
        }

        let value = self.evaluate(&node.children[VALUE]);
        produced.values.push(value.with_notes(&origins));
    }

    fn loop_condition(&mut self, node: &Node) -> Value {
        let condition = &node.children[node.children.len() - 1];
        let value = self.evaluate(condition);
        self.convert_condition(value, condition, &CONDITION_ERRORS)
    }

    /// Builds the result of `{ for … : key => value }`. With `...`, the values of each key are
    /// gathered in a tuple, and otherwise a repeated key is an error.
    fn build_object(
        &mut self,
        form: Loop,
        node: &Node,
        keys: &[Value],
        values: Vec<Value>,
    ) -> Value {
        let mut positions: FxHashMap<&str, usize> =
            FxHashMap::with_capacity_and_hasher(keys.len(), FxBuildHasher);
        let mut entries = Vec::with_capacity(keys.len());
        let mut groups: Vec<Vec<Value>> = Vec::new();

        for (key, value) in keys.iter().zip(values) {
            let Some(name) = key.as_str() else { continue };
            if !self.spend(price::OPERATION + price::TEXT_BYTE * name.len(), node.span) {
                return untyped_unknown();
            }

            let position = *positions.entry(name).or_insert(entries.len());
            let is_new_key = position == entries.len();
            if is_new_key {
                entries.push((key.clone(), value.clone()));
                groups.extend(form.grouped.then(|| vec![value]));
            } else if form.grouped {
                groups[position].push(value.with_notes(&key.notes.only(Flags::ORIGINS)));
            } else {
                self.fail(node.children[KEY].span, || duplicate_key(key));
            }
        }

        for ((_, value), group) in entries.iter_mut().zip(groups) {
            *value = Value::tuple(group);
        }
        Value::from_keyed_items(Kind::Mixed, entries)
    }
}

fn duplicate_key(key: &Value) -> Diagnostic {
    let detail = format!("Two elements give the key {}.", key.describe_briefly());
    Diagnostic::error("Duplicate object key", detail)
        .hint("Make the keys distinct, or put ... after the value to gather a list for each key.")
}
