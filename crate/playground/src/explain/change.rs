//! Why the plan does what it does to an instance, back to the first cause.

use planground_lang::Value;
use planground_planner::{Action, ActionReason, Cause, Change, ChangeId, Mode};
use rustc_hash::FxHashSet;

use super::context::PlannedLane;
use super::sentence::{code, count, excerpt, list, say};
use super::unknown::made_wholly_unknown_by;
use crate::wire::Sentence;

/// If a chain of causes is long, only this many instances are explained at each end of it.
const CHAIN_ENDS: usize = 3;

impl PlannedLane<'_> {
    /// Says what happens to the instance and why, then the same for the instance that caused that,
    /// and so on.
    pub(super) fn why_changed(&self, id: ChangeId) -> Vec<Sentence> {
        let chain = self.chain_of_causes(id);

        let mut sentences = Vec::new();
        for (depth, &link) in chain.iter().enumerate() {
            let is_near_an_end = depth < CHAIN_ENDS || chain.len() - depth <= CHAIN_ENDS;
            if is_near_an_end {
                let is_first_cause = depth > 0 && depth + 1 == chain.len();
                let template = if is_first_cause {
                    "The first cause is that {} {}."
                } else {
                    "{} {}."
                };
                let what_happens = self.what_happens_to(self.change(link));
                sentences.push(say!(template, self.instance(link), what_happens));
                sentences.extend(self.notes_on_main_cause(self.change(link)));
            } else if depth == CHAIN_ENDS {
                let left_out = count(chain.len() - 2 * CHAIN_ENDS, "more instance");
                sentences.push(say!("The chain of causes goes on through {}.", left_out));
            }
        }

        sentences.extend(self.notes_on_change(self.change(id)));
        sentences
    }

    /// The instance itself, then the one whose change causes its change, and so on.
    fn chain_of_causes(&self, id: ChangeId) -> Vec<ChangeId> {
        let mut seen = FxHashSet::from_iter([id]);
        let cause_of = |id: &ChangeId| {
            let source = main_cause(self.change(*id))?.source?;
            seen.insert(source).then_some(source)
        };
        std::iter::successors(Some(id), cause_of).collect()
    }

    /// A predicate such as `is replaced, because …`.
    fn what_happens_to(&self, change: &Change) -> Sentence {
        let because = |verb: &str| say!("{}, because {}", verb, self.reason_for(change));
        match change.action {
            Action::NoOp if change.address.resource.mode == Mode::Data => {
                say!("is read during the plan, so it takes no time in the apply")
            }
            Action::NoOp => say!("already matches its configuration, so nothing is done to it"),
            Action::Create => say!("is created, because no object exists at this address yet"),
            Action::Forget => say!("is removed from the state, and its object is not destroyed"),
            Action::Read => because("is not read until the apply"),
            Action::Update => because("is updated in place"),
            Action::DeleteThenCreate | Action::CreateThenDelete => because("is replaced"),
            Action::Delete => because("is destroyed"),
        }
    }

    /// The clause that follows `because`.
    fn reason_for(&self, change: &Change) -> Sentence {
        use ActionReason::*;

        if change.deposed.is_some() {
            return say!("it is an old object that an earlier replacement left behind");
        }

        let cause = main_cause(change);
        let source = self.source(cause.and_then(|cause| cause.span));
        let other = match cause.and_then(|cause| cause.source) {
            Some(other) => self.instance(other),
            None => say!("something"),
        };

        match change.reason {
            Some(Tainted) => say!("its object is marked as tainted in the state"),
            Some(ByRequest) => say!("the `replace` option asks for it"),
            Some(ByTriggers) => {
                let template = "its `replace_triggered_by`{} names {}, which changes";
                say!(template, source, other)
            }
            Some(NoResourceConfig) => say!("its block is no longer in the configuration"),
            Some(NoMoveTarget) => say!("it was moved to an address that is not configured"),
            Some(NoModule) => {
                let module = code(&change.address.module);
                say!("{} is no longer in the configuration", module)
            }
            Some(WrongRepetition) => say!(
                "its block gained or lost `count` or `for_each`, which changed the addresses of \
                 its instances"
            ),
            Some(CountIndex) => say!("its index is too high for the new `count`"),
            Some(EachKey) => say!("its key is no longer in `for_each`"),
            Some(EnabledFalse) => say!("`enabled` is false"),
            Some(CheckNested) => say!("it is in a `check` block, which runs last"),
            Some(DependencyPending) => {
                let template = "it depends on {}{}, which has changes pending";
                say!(template, other, source)
            }
            _ => match cause {
                Some(cause) => self.changed_argument(change, cause),
                None if change.action == Action::Delete => say!("this is a destroy plan"),
                None => say!("its configuration changed"),
            },
        }
    }

    /// A clause such as `image changes from "v1" to "v2"`.
    fn changed_argument(&self, change: &Change, cause: &Cause) -> Sentence {
        let name = cause.argument.as_deref().unwrap_or("an argument");
        let argument = say!("{}{}", code(name), self.source(cause.span));

        // The value inherits the object's sensitivity, so that a secret is never quoted.
        let quoted_from = |object: &Option<Value>| {
            let object = object.as_ref()?;
            let value = object.get(name)?.clone().inherit(object);
            (!value.is_null()).then(|| excerpt(&value.to_string()))
        };
        let clause = match (quoted_from(&change.before), quoted_from(&change.after)) {
            _ if cause.unknown => say!("{} is not known until the apply", argument),
            (Some(old), Some(new)) if old != new => {
                say!("{} changes from {} to {}", argument, old, new)
            }
            (None, Some(new)) => say!("{} is now set to {}", argument, new),
            (Some(_), None) => say!("{} is no longer set", argument),
            _ => say!("{} changes", argument),
        };

        if change.action.is_replacement() {
            say!("{}, and a change to it forces replacement", clause).guessed_if(cause.guessed)
        } else {
            clause
        }
    }

    /// Says where the deciding value comes from, and whether its effect is a guess.
    fn notes_on_main_cause(&self, change: &Change) -> Vec<Sentence> {
        let mut notes = Vec::new();
        let Some(cause) = main_cause(change) else {
            return notes;
        };

        if let (Some(source), Some(_)) = (cause.source, &cause.argument) {
            let template = if cause.unknown && change.before.is_some() {
                "The value comes from {}. It may turn out the same, but the plan must assume that \
                 it differs."
            } else {
                "The value comes from {}."
            };
            let attribute = self.attribute(source, cause.source_attribute.as_deref());
            notes.push(say!(template, attribute));
        }
        notes.extend(cause.lost_in.as_deref().map(made_wholly_unknown_by));

        if cause.guessed
            && let Some(argument) = &cause.argument
        {
            let effect = if cause.forces_replacement {
                "forces replacement"
            } else {
                "can be made in place"
            };
            let note = say!(
                "There is no schema for {}, so it is only a guess that a change to {} {}. To \
                 settle that, set `forces_replacement` in a `simulate` block.",
                code(&change.address.resource.kind),
                code(argument),
                effect,
            );
            notes.push(note.guessed_if(true));
        }
        notes
    }

    /// Says what else happens to the instance.
    fn notes_on_change(&self, change: &Change) -> Vec<Sentence> {
        let mut notes = Vec::new();

        let main_argument = main_cause(change).and_then(|cause| cause.argument.as_ref());
        let others: Vec<_> = (change.causes.iter())
            .filter_map(|cause| cause.argument.as_ref())
            .filter(|argument| Some(*argument) != main_argument)
            .collect();
        if !others.is_empty() && change.before.is_some() && change.action != Action::Read {
            let arguments = list(&others, |argument| code(argument));
            notes.push(say!("The plan also changes {}.", arguments));
        }

        if change.action == Action::CreateThenDelete {
            let resource = &self.plan.resources[change.resource];
            notes.push(match resource.inherited_from {
                Some(dependent) => say!(
                    "The new object is created before the old one is destroyed. This resource \
                     inherits `create_before_destroy` from {}, which depends on it.",
                    self.resource(dependent)
                ),
                None => say!(
                    "Because of `create_before_destroy`, the new object is created before the old \
                     one is destroyed."
                ),
            });
        }

        if let Some(old_address) = &change.moved_from {
            let template = "Its object moves here from {}, which changes only the state.";
            notes.push(say!(template, code(old_address)));
        }
        if let Some(id) = &change.importing {
            let template = "An `import` block imports the existing object {}.";
            notes.push(say!(template, excerpt(id)));
        }
        notes
    }
}

/// The cause that decides the action. If several do, the plainest one is certain and involves no
/// other instance.
fn main_cause(change: &Change) -> Option<&Cause> {
    change.causes.iter().min_by_key(|cause| {
        let involves_another = cause.source.is_some();
        (!cause.forces_replacement, cause.guessed, involves_another)
    })
}
