//! Works out what each configured value becomes once the secrets are replaced.
//!
//! A state has whatever the configuration made of a secret, such as its hash or a script that
//! contains it. For the run to stay the same, the state must have what the configuration makes of
//! the stand-in instead. That value is the *counterpart* of the original. Planning with both and
//! comparing the arguments gives these pairs, without any knowledge of the functions in between.

use std::rc::Rc;

use planground_lang::{Type, Value};
use planground_planner::Plan;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::run_record::RunRecord;

#[derive(Default, PartialEq)]
pub(crate) struct Counterparts {
    pairs: FxHashMap<Original, Rc<str>>,
}

/// A string or a number somewhere within an argument or an output.
#[derive(PartialEq, Eq, Hash)]
struct Original {
    argument: Rc<str>,
    /// The value in its [`canonical`] form.
    text: Rc<str>,
}

impl Counterparts {
    /// Pairs the values that both runs have. A value that one of them lacks, or does not know until
    /// the apply, is left out.
    pub fn between(original: &RunRecord, replaced: &RunRecord) -> Counterparts {
        let mut counterparts = Counterparts::default();
        for (original, replaced) in original.lanes.iter().zip(&replaced.lanes) {
            if let (Some(original), Some(replaced)) = (&original.planned, &replaced.planned) {
                counterparts.add_plans(&original.plan, &replaced.plan);
            }
        }
        counterparts
    }

    /// The counterpart of a text within the argument or output of this name.
    pub fn of(&self, argument: &Rc<str>, text: &Rc<str>) -> Option<&Rc<str>> {
        self.pairs.get(&Original::new(argument, text))
    }

    /// The counterpart of each canonical text, whichever argument it is in. If a text has several,
    /// one that differs from it wins, because the text may have been derived from a secret.
    pub fn by_text(&self) -> FxHashMap<Rc<str>, Rc<str>> {
        let mut pairs: Vec<(Rc<str>, Rc<str>)> = self
            .pairs
            .iter()
            .map(|(original, counterpart)| (original.text.clone(), counterpart.clone()))
            .collect();

        // Of the pairs with the same text, the last one stays in the map.
        pairs.sort_by_cached_key(|(text, counterpart)| {
            (*text != canonical(counterpart), counterpart.clone())
        });
        pairs.into_iter().collect()
    }

    /// Replaces each counterpart that is a secret with that secret's stand-in.
    pub fn substitute(&mut self, stand_ins: &FxHashMap<Rc<str>, Rc<str>>) {
        for counterpart in self.pairs.values_mut() {
            if let Some(stand_in) = stand_ins.get(counterpart) {
                *counterpart = stand_in.clone();
            }
        }
    }

    /// Adds the newer pairs, overwriting older ones. Returns whether that changed anything.
    pub fn update(&mut self, newer: Counterparts) -> bool {
        let mut has_changed = false;
        for (original, counterpart) in newer.pairs {
            let older = self.pairs.insert(original, counterpart.clone());
            has_changed |= older != Some(counterpart);
        }
        has_changed
    }

    fn add_plans(&mut self, original: &Plan, replaced: &Plan) {
        for (id, change) in original.changes.iter_enumerated() {
            let old_arguments = original.configured_arguments(id).and_then(Value::entries);
            let new_arguments = replaced
                .find(&change.address)
                .and_then(|id| replaced.configured_arguments(id));

            for (name, old) in old_arguments.unwrap_or_default() {
                if let Some(new) = new_arguments.and_then(|arguments| arguments.get(name)) {
                    self.add_values(name, old, new);
                }
            }
        }

        for (original, replaced) in original.outputs.iter().zip(&replaced.outputs) {
            if let (Some(old), Some(new)) = (&original.after, &replaced.after) {
                self.add_values(&original.name, old, new);
            }
        }
    }

    fn add_values(&mut self, argument: &Rc<str>, old: &Value, new: &Value) {
        if let Some(entries) = old.entries() {
            for (key, old) in entries {
                if let Some(new) = new.get(key) {
                    self.add_values(argument, old, new);
                }
            }
        } else if let (Some(old_elements), Some(new_elements)) = (old.elements(), new.elements()) {
            if old.is_set() {
                self.add_sets(argument, old_elements, new_elements);
            } else {
                for (old, new) in old_elements.iter().zip(new_elements) {
                    self.add_values(argument, old, new);
                }
            }
        } else if let (Some(old), Some(new)) = (text_of(old), text_of(new)) {
            let original = Original::new(argument, &old);
            self.pairs.entry(original).or_insert(new);
        }
    }

    /// A set is sorted, so a stand-in may have another position than its secret. The elements that
    /// both sets have are paired with themselves, and only the others are paired in order.
    fn add_sets(&mut self, argument: &Rc<str>, old: &[Value], new: &[Value]) {
        let as_json = |elements: &[Value]| -> FxHashSet<String> {
            elements.iter().map(Value::to_json).collect()
        };
        let common = &as_json(old) & &as_json(new);
        let is_common = |element: &&Value| common.contains(&element.to_json());

        let (unchanged, only_old): (Vec<&Value>, Vec<&Value>) = old.iter().partition(is_common);
        for element in unchanged {
            self.add_values(argument, element, element);
        }

        let only_new = new.iter().filter(|element| !is_common(element));
        for (old, new) in only_old.into_iter().zip(only_new) {
            self.add_values(argument, old, new);
        }
    }
}

impl Original {
    fn new(argument: &Rc<str>, text: &Rc<str>) -> Original {
        Original {
            argument: argument.clone(),
            text: canonical(text),
        }
    }
}

/// A string, or a number as a provider that expects a string would store it.
pub(crate) fn text_of(value: &Value) -> Option<Rc<str>> {
    value.convert(&Type::String).ok()?.as_rc_str().cloned()
}

/// The form in which texts are compared. Providers store a JSON document with their own spacing and
/// their own order of keys, so those must not matter.
pub(crate) fn canonical(text: &Rc<str>) -> Rc<str> {
    if text.trim_start().starts_with(['{', '['])
        && let Ok(document) = serde_json::from_str::<serde_json::Value>(text)
    {
        return document.to_string().into();
    }
    text.clone()
}
