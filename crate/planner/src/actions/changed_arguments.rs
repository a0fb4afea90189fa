//! Finds the arguments of an instance that differ from its stored object, and whether each forces a
//! replacement.

use std::rc::Rc;

use planground_lang::Value;
use planground_provider::{ChangedPart, PathStep, Update};

use super::{Planner, resources::Instance};
use crate::{
    Cause, Difference, DifferingPart, Guess, Key, KnownPart, Verdict,
    diff::{self, portable::with_portable_attribute},
    eval::Uses,
    state::Object,
};

const UPDATE_IN_PLACE: Verdict = Verdict {
    replaces: false,
    guessed: false,
    deciding_part: None,
};

/// An instance's new arguments beside its stored object.
#[derive(Clone, Copy)]
pub(super) struct Comparison<'a> {
    pub instance: &'a Instance<'a>,
    pub uses: &'a Uses,
    pub stored: &'a Object,
    pub arguments: &'a Value,
}

impl Planner<'_> {
    /// A cause for each argument that has changed. Comparing by a known type also gives the object
    /// as it would be after an update.
    pub(super) fn compare(&self, comparison: Comparison<'_>) -> (Vec<Cause>, Option<Value>) {
        let Some(Update { object, parts }) = self.update_by_type(comparison) else {
            return (self.causes_without_schema(comparison), None);
        };

        let by_argument = parts.chunk_by(|a, b| a.argument == b.argument);
        let causes = by_argument.map(|parts| self.cause_with_schema(comparison, parts));
        (causes.collect(), Some(object))
    }

    /// The paths and line endings of the machine that wrote the state are no change.
    fn update_by_type(&self, comparison: Comparison<'_>) -> Option<Update> {
        let Comparison {
            instance,
            stored,
            arguments,
            ..
        } = comparison;
        let mut update = instance.update_by_type(stored, arguments, None)?;

        let mut names: Vec<Rc<str>> = update.parts.iter().map(|it| it.argument.clone()).collect();
        names.dedup();
        let mut best = None;
        for name in names {
            let current = best.as_ref().unwrap_or(stored);
            let Some(portable) = self.with_portable_attribute(instance, current, &name) else {
                continue;
            };
            let other = instance.update_by_type(&portable, arguments, None)?;
            if other.parts.len() < update.parts.len() {
                (update, best) = (other, Some(portable));
            }
        }
        Some(update)
    }

    fn with_portable_attribute(
        &self,
        instance: &Instance<'_>,
        stored: &Object,
        name: &str,
    ) -> Option<Object> {
        let sources = &self.configuration.sources;
        with_portable_attribute(stored, name, sources, instance.block.header)
    }

    /// `parts` are those of one argument, and there is at least one.
    fn cause_with_schema(&self, comparison: Comparison<'_>, parts: &[ChangedPart]) -> Cause {
        let name = &parts[0].argument;
        let known_type = comparison.instance.block.known_type.as_ref();
        let Some(release) = known_type.and_then(|known| known.release()) else {
            let verdict = Verdict {
                replaces: parts[0].replaces == Some(true),
                ..UPDATE_IN_PLACE
            };
            return self.cause_from(comparison, name, verdict);
        };

        let known: Vec<KnownPart> = parts.iter().map(known_part).collect();
        let verdict = self.verdict(comparison, name, &known);
        let mut cause = self.cause_from(comparison, name, verdict);
        if let Some(KnownPart {
            part, is_assumed, ..
        }) = verdict.deciding_part.map(|it| &known[it])
        {
            cause.path = part.path.as_slice().into();
            cause.span = comparison
                .instance
                .block
                .body
                .span_at(name, &part.path)
                .or(cause.span);
            cause.decided_by = Some(release.clone());
            cause.guess = cause.guess.or(is_assumed.then_some(Guess::OldValue));
        }
        cause
    }

    fn causes_without_schema(&self, comparison: Comparison<'_>) -> Vec<Cause> {
        let Comparison {
            instance,
            stored,
            arguments,
            ..
        } = comparison;
        let has_changed = |name: &str| {
            diff::differs(stored, name, arguments)
                && self
                    .with_portable_attribute(instance, stored, name)
                    .is_none_or(|portable| diff::differs(&portable, name, arguments))
        };

        let mut causes = Vec::new();
        for name in diff::argument_names(stored, arguments) {
            let verdict = if has_changed(&name) {
                self.verdict(comparison, &name, &[])
            } else if diff::sensitivity_differs(stored, &name, arguments) {
                UPDATE_IN_PLACE
            } else {
                continue;
            };
            causes.push(self.cause_from(comparison, &name, verdict));
        }
        causes
    }

    fn cause_from(&self, comparison: Comparison<'_>, name: &Rc<str>, verdict: Verdict) -> Cause {
        let Comparison {
            instance,
            uses,
            arguments,
            ..
        } = comparison;
        let cause = self.cause(instance, uses, name, arguments.get(name));
        Cause {
            forces_replacement: verdict.replaces,
            guess: verdict.guessed.then_some(Guess::Effect).or(cause.guess),
            ..cause
        }
    }

    /// Asks whether the change of one argument forces a replacement.
    fn verdict(&self, comparison: Comparison<'_>, name: &str, known: &[KnownPart]) -> Verdict {
        let Comparison {
            instance,
            stored,
            arguments,
            ..
        } = comparison;
        let null = Value::null();
        let difference = Difference {
            before: stored.attributes.get(name).unwrap_or(&null),
            after: arguments.get(name).unwrap_or(&null),
            known,
            is_real: stored.is_real(),
        };

        let answer = instance.ask_provider(arguments, |subject| {
            self.providers
                .forces_replacement(subject, name, &difference)
        });
        answer.unwrap_or(UPDATE_IN_PLACE)
    }
}

fn known_part(changed: &ChangedPart) -> KnownPart {
    let key = |step: &PathStep| match step {
        PathStep::Name(name) => Key::Name(name.clone()),
        PathStep::Index(index) => Key::Index(*index as _),
    };
    KnownPart {
        part: DifferingPart {
            path: changed.path.iter().map(key).collect(),
            is_unknown: changed.is_unknown,
        },
        replaces: changed.replaces,
        is_assumed: changed.is_assumed,
    }
}
