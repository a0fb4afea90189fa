//! Why the plan does what it does to an instance, back to the first cause.

use planground_lang::Value;
use planground_planner::{Action, ActionReason, Cause, Change, ChangeId, Mode};
use rustc_hash::FxHashSet;

use super::scene::Scene;
use super::sentence::{code, count, excerpt, list, say};
use crate::wire::Sentence;

/// Of a longer chain of causes, this many links are told at each end.
const CHAIN_ENDS: usize = 3;

impl Scene<'_> {
    /// What happens to the instance, then to the one behind that, and so on.
    pub(super) fn why_changed(&self, id: ChangeId) -> Vec<Sentence> {
        let mut seen = FxHashSet::from_iter([id]);
        let behind = |id: &ChangeId| {
            main_cause(self.change(*id))?
                .source
                .filter(|source| seen.insert(*source))
        };
        let chain: Vec<ChangeId> = std::iter::successors(Some(id), behind).collect();
        let mut sentences = Vec::new();
        for (depth, &link) in chain.iter().enumerate() {
            let is_first_cause = depth > 0 && depth + 1 == chain.len();
            if depth < CHAIN_ENDS || chain.len() - depth <= CHAIN_ENDS {
                let opening = if is_first_cause {
                    "The first cause: "
                } else {
                    ""
                };
                sentences.push(say!(
                    "{}{} {}.",
                    opening,
                    self.instance(link),
                    self.fate(self.change(link))
                ));
                sentences.extend(self.notes_on_cause(link));
            } else if depth == CHAIN_ENDS {
                let skipped = count(chain.len() - 2 * CHAIN_ENDS, "more instance");
                sentences.push(say!("The chain goes on through {}.", skipped));
            }
        }
        sentences.extend(self.notes_on_change(self.change(id)));
        sentences
    }

    /// `is replaced because …`
    fn fate(&self, change: &Change) -> Sentence {
        let verb = match change.action {
            Action::NoOp if change.address.resource.mode == Mode::Data => {
                return say!("is read while planning, which takes no time on the clock");
            }
            Action::NoOp => {
                return say!("already matches its configuration, so nothing is done to it");
            }
            Action::Create => {
                return say!("is created, because no object exists at this address yet");
            }
            Action::Forget => return say!("leaves the state, and its object is not destroyed"),
            Action::Read => "is not read until the apply",
            Action::Update => "is updated in place",
            Action::DeleteThenCreate | Action::CreateThenDelete => "is replaced",
            Action::Delete => "is destroyed",
        };
        say!("{}, because {}", verb, self.ground(change))
    }

    fn ground(&self, change: &Change) -> Sentence {
        let cause = main_cause(change);
        let source = cause
            .and_then(|cause| cause.source)
            .map(|source| self.instance(source));
        let at = self.at(cause.and_then(|cause| cause.span));
        match (change.reason, source) {
            _ if change.deposed.is_some() => {
                say!("it is an old object that an earlier replacement left behind")
            }
            (Some(ActionReason::Tainted), _) => {
                say!("its object is tainted: its create did not end well")
            }
            (Some(ActionReason::ByRequest), _) => say!("the `replace` option asks for it"),
            (Some(ActionReason::ByTriggers), source) => {
                say!(
                    "`replace_triggered_by`{} names {}, which changes",
                    at,
                    source.unwrap_or("something".into())
                )
            }
            (Some(ActionReason::NoResourceConfig), _) => {
                say!("its block is no longer in the configuration")
            }
            (Some(ActionReason::NoMoveTarget), _) => {
                say!("it was moved to an address that is not configured")
            }
            (Some(ActionReason::NoModule), _) => {
                say!("{} is no longer there", code(&change.address.module))
            }
            (Some(ActionReason::WrongRepetition), _) => {
                say!(
                    "its block gained or lost `count` or `for_each`, which changed the addresses of its instances"
                )
            }
            (Some(ActionReason::CountIndex), _) => say!("its index is beyond the new `count`"),
            (Some(ActionReason::EachKey), _) => say!("its key is no longer in `for_each`"),
            (Some(ActionReason::EnabledFalse), _) => say!("`enabled` is false"),
            (Some(ActionReason::CheckNested), _) => {
                say!("it is in a `check` block, which runs last")
            }
            (Some(ActionReason::DependencyPending), source) => {
                say!(
                    "it depends on {}{}, which has changes pending",
                    source.unwrap_or("something".into()),
                    at
                )
            }
            _ => match cause {
                Some(cause) => self.difference(change, cause),
                None if change.action == Action::Delete => {
                    say!("this plan destroys what it selects")
                }
                None => say!("its configuration changed"),
            },
        }
    }

    fn difference(&self, change: &Change, cause: &Cause) -> Sentence {
        let name = cause.argument.as_deref().unwrap_or("an argument");
        let argument = say!("{}{}", code(name), self.at(cause.span));
        let value = |object: &Option<Value>| {
            let object = object.as_ref()?;
            Some(object.get(name)?.clone().inherit(object)).filter(|value| !value.is_null())
        };
        let quoted = |value: Value| excerpt(&value.to_string());
        let difference = match (value(&change.before), value(&change.after)) {
            _ if cause.unknown => say!("{} is not known until the apply", argument),
            (Some(old), Some(new)) if quoted(old.clone()) != quoted(new.clone()) => {
                say!(
                    "{} changes from {} to {}",
                    argument,
                    quoted(old),
                    quoted(new)
                )
            }
            (None, Some(new)) => say!("{} is now set to {}", argument, quoted(new)),
            (Some(_), None) => say!("{} is no longer set", argument),
            _ => say!("{} changes", argument),
        };
        if change.action.is_replacement() {
            say!("{}, and a change to it forces replacement", difference).guessed(cause.guessed)
        } else {
            difference
        }
    }

    fn notes_on_cause(&self, id: ChangeId) -> Vec<Sentence> {
        let change = self.change(id);
        let Some(cause) = main_cause(change) else {
            return Vec::new();
        };
        let mut notes = Vec::new();
        if let (Some(source), Some(_)) = (cause.source, &cause.argument) {
            let origin = self.attribute(source, cause.source_attribute.as_deref());
            notes.push(if cause.unknown && change.before.is_some() {
                say!(
                    "The value comes from {}. It may turn out the same, but the plan must assume that it differs.",
                    origin
                )
            } else {
                say!("The value comes from {}.", origin)
            });
        }
        notes.extend(cause.lost_in.as_deref().map(lost_in));
        if let (true, Some(argument)) = (cause.guessed, &cause.argument) {
            let note = say!(
                "That a change to {} {} is a guess, since there is no schema for {}. Set `forces_replacement` in a `simulate` block to settle it.",
                code(argument),
                if cause.forces_replacement {
                    "forces replacement"
                } else {
                    "can be made in place"
                },
                code(&change.address.resource.kind),
            );
            notes.push(note.guessed(true));
        }
        notes
    }

    fn notes_on_change(&self, change: &Change) -> Vec<Sentence> {
        let mut notes = Vec::new();
        let main = main_cause(change).and_then(|cause| cause.argument.as_ref());
        let others = change
            .causes
            .iter()
            .filter_map(|cause| cause.argument.as_ref())
            .filter(|name| Some(*name) != main);
        let others: Vec<_> = others.collect();
        if !others.is_empty() && change.before.is_some() && change.action != Action::Read {
            notes.push(say!("Also changing: {}.", list(&others, |name| code(name))));
        }
        if change.action == Action::CreateThenDelete {
            notes.push(match self.plan.resources[change.resource.0 as usize].inherited_from {
                Some(dependent) => say!(
                    "The new object is created before the old one is destroyed. `create_before_destroy` spread to it from {}, which depends on it.",
                    self.resource(dependent)
                ),
                None => say!("`create_before_destroy` makes the new object come before the old one is destroyed."),
            });
        }
        if let Some(old) = &change.moved_from {
            notes.push(say!(
                "Its object moves here from {}, which changes only the state.",
                code(old)
            ));
        }
        if let Some(id) = &change.importing {
            notes.push(say!("An `import` block adopts the object {}.", excerpt(id)));
        }
        notes
    }

    /// Each argument that the plan shows as known after apply, with what it waits for.
    pub(super) fn why_unknown(&self, id: ChangeId) -> Vec<Sentence> {
        let change = self.change(id);
        let entries = change
            .after
            .as_ref()
            .and_then(Value::entries)
            .unwrap_or_default();
        let (mut sentences, mut computed) = (Vec::new(), Vec::new());
        for (name, value) in entries.iter().filter(|(_, value)| !value.is_wholly_known()) {
            let cause = value
                .unknown_cause()
                .and_then(|cause| Some((self.plan.origin(cause.instance)?, cause)));
            let Some((source, cause)) = cause else {
                sentences.push(say!("{} is computed during the apply.", code(name)));
                continue;
            };
            if source == id {
                computed.push(name);
                continue;
            }
            sentences.push(say!(
                "{} is {} because it comes from {}, which has no value until that instance is {}.",
                code(name),
                if value.is_known() {
                    "partly unknown"
                } else {
                    "unknown"
                },
                self.attribute(source, Some(&cause.attribute)),
                filled_in_when(self.change(source).action),
            ));
            sentences.extend(cause.function.map(lost_in));
        }
        if !computed.is_empty() {
            let when = filled_in_when(change.action);
            sentences.push(say!(
                "The provider fills in {} when it is {}.",
                list(&computed, |name| code(name)),
                when
            ));
        }
        sentences
    }

    fn attribute(&self, owner: ChangeId, name: Option<&str>) -> Sentence {
        match name.filter(|name| !name.is_empty()) {
            Some(name) => say!("{} of {}", code(name), self.instance(owner)),
            None => self.instance(owner),
        }
    }
}

/// The cause that decides the action. One that is certain and needs no other instance is the
/// plainest.
fn main_cause(change: &Change) -> Option<&Cause> {
    change.causes.iter().min_by_key(|cause| {
        (
            !cause.forces_replacement,
            cause.guessed,
            cause.source.is_some(),
        )
    })
}

fn lost_in(function: &str) -> Sentence {
    say!(
        "{} was given a value that is only partly unknown, and its result is wholly unknown.",
        code(function)
    )
}

fn filled_in_when(action: Action) -> &'static str {
    match action {
        Action::Read => "read",
        Action::Update => "updated",
        Action::DeleteThenCreate | Action::CreateThenDelete => "created again",
        _ => "created",
    }
}
