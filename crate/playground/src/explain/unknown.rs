//! Why the plan shows some of an instance's values as known after apply.

use planground_lang::Value;
use planground_planner::{Action, ChangeId};

use super::context::PlannedLane;
use super::sentence::{code, list, say};
use crate::wire::Sentence;

impl PlannedLane<'_> {
    /// A sentence for each unknown argument, and one for all that the provider itself fills in.
    pub(super) fn why_unknown(&self, id: ChangeId) -> Vec<Sentence> {
        let change = self.change(id);
        let attributes = change.after.as_ref().and_then(Value::entries);

        let mut sentences = Vec::new();
        let mut set_by_provider = Vec::new();
        for (name, value) in attributes.unwrap_or_default().iter() {
            if value.is_wholly_known() {
                continue;
            }

            let cause = value.unknown_cause();
            let traced = cause.and_then(|cause| Some((self.plan.origin(cause.instance)?, cause)));
            match traced {
                None => sentences.push(say!("{} is computed during the apply.", code(name))),
                Some((origin, _)) if origin == id => set_by_provider.push(name),
                Some((origin, cause)) => {
                    let partly = if value.is_known() { "partly " } else { "" };
                    sentences.push(say!(
                        "{} is {}unknown because it comes from {}, which has no value until that \
                         instance is {}.",
                        code(name),
                        partly,
                        self.attribute(origin, Some(&cause.attribute)),
                        participle(self.change(origin).action),
                    ));
                    sentences.extend(cause.function.map(made_wholly_unknown_by));
                }
            }
        }

        if !set_by_provider.is_empty() {
            sentences.push(say!(
                "The provider sets {} when this instance is {}.",
                list(&set_by_provider, |name| code(name)),
                participle(change.action)
            ));
        }
        sentences
    }
}

pub(super) fn made_wholly_unknown_by(function: &str) -> Sentence {
    say!(
        "Only part of the argument of {} is unknown, but that makes its whole result unknown.",
        code(function)
    )
}

/// What has to happen to an instance before its attributes are known.
fn participle(action: Action) -> &'static str {
    match action {
        Action::Read => "read",
        Action::Update => "updated",
        Action::DeleteThenCreate | Action::CreateThenDelete => "created again",
        _ => "created",
    }
}
