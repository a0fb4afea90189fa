//! What each configured value becomes once the secrets are replaced.
//!
//! A state holds what the configuration made of a secret: a hash of it, or a script that has it
//! inside. For the run to stay the same, the state must hold what the configuration makes of the
//! stand-in instead. Planning both and laying the arguments side by side gives these pairs, without
//! any knowledge of the functions in between.

use std::rc::Rc;

use planground_lang::{Type, Value};
use planground_planner::{ChangeId, Plan};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::trial::Trial;

/// Stands where a resource type would, for the outputs of a root module.
pub(super) const OUTPUT: &str = "output";

#[derive(Clone, Default, PartialEq)]
pub(super) struct Counterparts {
    /// By the name of an argument or an output, and a text within it.
    pairs: FxHashMap<(Rc<str>, Rc<str>), Rc<str>>,
}

impl Counterparts {
    /// Pairs what the two trials have in common. What one of them lacks, or does not know yet, is
    /// left out.
    pub fn between(original: &Trial, replaced: &Trial) -> Counterparts {
        let mut counterparts = Counterparts::default();
        for (original, replaced) in original.lanes.iter().zip(&replaced.lanes) {
            if let (Some(original), Some(replaced)) = (&original.planned, &replaced.planned) {
                counterparts.add_plans(&original.plan, &replaced.plan);
            }
        }
        counterparts
    }

    fn add_plans(&mut self, original: &Plan, replaced: &Plan) {
        for (id, change) in (0..).map(ChangeId).zip(&original.changes) {
            let theirs = replaced
                .find(&change.address)
                .and_then(|id| replaced.configured_arguments(id));
            for (name, value) in original
                .configured_arguments(id)
                .and_then(Value::entries)
                .unwrap_or_default()
            {
                self.add(
                    name,
                    Some(value),
                    theirs.and_then(|arguments| arguments.get(name)),
                );
            }
        }
        for (ours, theirs) in original.outputs.iter().zip(&replaced.outputs) {
            self.add(&ours.name, ours.after.as_ref(), theirs.after.as_ref());
        }
    }

    fn add(&mut self, name: &Rc<str>, original: Option<&Value>, replaced: Option<&Value>) {
        let (Some(original), Some(replaced)) = (original, replaced) else {
            return;
        };

        if let Some(entries) = original.entries() {
            entries
                .iter()
                .for_each(|(key, value)| self.add(name, Some(value), replaced.get(key)));
        } else if let (Some(ours), Some(theirs)) = (original.elements(), replaced.elements()) {
            // A set is sorted by its elements, so a stand-in moves. Those that stay the same are
            // paired first.
            let texts =
                |all: &[Value]| -> FxHashSet<String> { all.iter().map(Value::to_json).collect() };
            let common = if original.is_set() {
                &texts(ours) & &texts(theirs)
            } else {
                FxHashSet::default()
            };
            let is_common =
                |element: &&Value| !common.is_empty() && common.contains(&element.to_json());

            ours.iter()
                .filter(is_common)
                .for_each(|element| self.add(name, Some(element), Some(element)));
            let others = ours.iter().filter(|element| !is_common(element));
            for (ours, theirs) in others.zip(theirs.iter().filter(|element| !is_common(element))) {
                self.add(name, Some(ours), Some(theirs));
            }
        } else if let (Some(ours), Some(theirs)) = (text_of(original), text_of(replaced)) {
            self.pairs
                .entry((name.clone(), canonical(&ours)))
                .or_insert(theirs);
        }
    }

    /// Makes the counterpart of each secret its stand-in.
    pub fn replace(&mut self, stand_ins: &FxHashMap<Rc<str>, Rc<str>>) {
        for counterpart in self.pairs.values_mut() {
            if let Some(stand_in) = stand_ins.get(counterpart) {
                *counterpart = stand_in.clone();
            }
        }
    }

    /// Takes the other's pairs in place of these, and keeps the rest. Says whether that changed
    /// anything.
    pub fn update(&mut self, newer: Counterparts) -> bool {
        let mut has_changed = false;
        for (key, counterpart) in newer.pairs {
            has_changed |= self.pairs.insert(key, counterpart.clone()) != Some(counterpart);
        }
        has_changed
    }

    pub fn of(&self, name: &Rc<str>, text: &Rc<str>) -> Option<&Rc<str>> {
        self.pairs.get(&(name.clone(), canonical(text)))
    }

    /// The counterpart of each text, whatever holds it. Of several, one that differs from the text
    /// wins.
    pub fn by_text(&self) -> FxHashMap<Rc<str>, Rc<str>> {
        let mut pairs: Vec<_> = self
            .pairs
            .iter()
            .map(|((_, text), counterpart)| (text, counterpart))
            .collect();
        pairs.sort_by_cached_key(|(text, counterpart)| {
            (**text != canonical(counterpart), *counterpart)
        });
        pairs
            .into_iter()
            .map(|(text, counterpart)| (text.clone(), counterpart.clone()))
            .collect()
    }
}

/// For each resource type that a trial plans, the names of the arguments that the configuration
/// sets.
pub(super) fn configured_names(trial: &Trial) -> FxHashMap<Rc<str>, FxHashSet<Rc<str>>> {
    let mut names: FxHashMap<Rc<str>, FxHashSet<Rc<str>>> = FxHashMap::default();
    names.entry(OUTPUT.into()).or_default();

    for plan in trial
        .lanes
        .iter()
        .filter_map(|lane| Some(&lane.planned.as_ref()?.plan))
    {
        for (id, change) in (0..).map(ChangeId).zip(&plan.changes) {
            if let Some(arguments) = plan.configured_arguments(id).and_then(Value::entries) {
                let of_type = names
                    .entry(change.address.resource.kind.clone())
                    .or_default();
                of_type.extend(arguments.iter().map(|(name, _)| name.clone()));
            }
        }
        names
            .entry(OUTPUT.into())
            .or_default()
            .extend(plan.outputs.iter().map(|output| output.name.clone()));
    }
    names
}

/// A string, or a number as a provider that wants a string would store it.
pub(super) fn text_of(value: &Value) -> Option<Rc<str>> {
    value.convert(&Type::String).ok()?.as_rc_str().cloned()
}

/// Providers store a JSON document with their own spacing and order of keys, so documents are
/// compared without those.
pub(super) fn canonical(text: &Rc<str>) -> Rc<str> {
    let document = text
        .trim_start()
        .starts_with(['{', '['])
        .then(|| serde_json::from_str::<serde_json::Value>(text));
    document
        .and_then(Result::ok)
        .map_or_else(|| text.clone(), |document| document.to_string().into())
}
