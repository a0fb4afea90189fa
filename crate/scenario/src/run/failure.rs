//! Explains why an operation failed, which setting made it fail, and what the user can try.

use std::rc::Rc;

use planground_lang::{Diagnostic, Span};
use planground_planner::Action;
use planground_sim::{Failure, NEVER, Operation, OperationId, OperationResult};

use crate::bridge::{attribute, distinct, is_blank, object_of, seconds_in};
use crate::file::SimulateBlock;
use crate::imported::Recording;
use crate::instances::Instances;
use crate::words::duration;
use crate::{
    Applied, AppliedBlock, Attributes, Block, Patience, Ran, Rules, Setting, action_name,
    format_duration,
};

impl Ran {
    /// Every failure in the order in which it happened, followed by the errors of the apply that
    /// belong to no operation.
    pub fn errors(&self) -> Vec<Diagnostic> {
        let trace = self.run.trace();
        let mut failed: Vec<OperationId> = trace
            .result
            .iter_enumerated()
            .filter(|(_, result)| matches!(result, OperationResult::Failed(_)))
            .map(|(operation, _)| operation)
            .collect();
        failed.sort_by_key(|operation| trace.ended[*operation]);

        let of_operations = failed.into_iter().filter_map(|id| self.failure(id));
        let others = self.prepared.planned.errors_without_operation().cloned();
        distinct(of_operations.chain(others).collect())
    }

    /// A warning if a create succeeded only by taking over another instance's object.
    pub(super) fn adoption_warning(&self) -> Option<Diagnostic> {
        let trace = self.run.trace();
        let succeeded = |id: &&OperationId| trace.result[**id] == OperationResult::Completed;
        let mut adoptions = trace.adoptions.iter().filter(succeeded);
        let first = self.described(*adoptions.next()?);

        let plan = &self.prepared.planned.plan;
        let instance = first.operation.instance;
        let mut detail = format!(
            "The create of {} succeeds, but an object{} exists already, and the cloud makes no \
             second one. Terraform takes them for two objects, so destroying either removes both.",
            plan.address_of(instance),
            first.with_attributes(first.rules.setting(|block| &block.unique))
        );
        match adoptions.count() {
            0 => {}
            1 => detail += " The same goes for one more create.",
            more => detail += &format!(" The same goes for {more} more creates."),
        }

        let hint = "If the resource was only renamed, add a moved block. Otherwise give one of \
                    the two another value.";
        let warning = Diagnostic::warning("One object is managed twice", detail).hint(hint);
        Some(warning.at(plan.resource_of(instance).header))
    }

    fn described(&self, id: OperationId) -> Described<'_> {
        let operation = self.run.simulation().graph().work().operations[id];
        Described {
            ran: self,
            id,
            operation,
            rules: self.prepared.rules(operation.instance),
        }
    }

    /// The error of an operation, or `None` if it did not fail.
    pub fn failure(&self, id: OperationId) -> Option<Diagnostic> {
        let OperationResult::Failed(failure) = self.run.trace().result[id] else {
            return None;
        };

        let failed = self.described(id);
        let explanation = match failure {
            Failure::Condition(_) => return failed.failing_condition(),
            Failure::Throttled => failed.throttled(),
            Failure::Conflict => failed.conflict(),
            Failure::Timeout => failed.timeout(),
            Failure::Quota => failed.quota(),
            Failure::NameTaken => failed.name_taken(),
            Failure::InUse => failed.in_use(),
            Failure::Injected => failed.injected(),
        };
        Some(failed.error(explanation))
    }
}

/// An operation that went wrong.
struct Described<'a> {
    ran: &'a Ran,
    id: OperationId,
    operation: Operation,
    rules: &'a Rules,
}

struct Explanation<'a> {
    summary: &'static str,
    /// It completes the sentence "Could not create X: …".
    reason: String,
    hint: Option<&'static str>,
    cause: Option<Cause<'a>>,
}

/// The setting or nested block that made an operation fail.
struct Cause<'a> {
    /// The `simulate` block that it is in.
    block: &'a SimulateBlock,
    /// It has no position if it is in a profile.
    span: Option<Span>,
}

impl<'a, Type> From<Applied<'a, Type>> for Cause<'a> {
    fn from(applied: Applied<'a, Type>) -> Self {
        Cause {
            block: applied.block,
            span: applied.setting.span(),
        }
    }
}

impl<'a, Inner: Block> From<AppliedBlock<'a, Inner>> for Cause<'a> {
    fn from(applied: AppliedBlock<'a, Inner>) -> Self {
        Cause {
            block: applied.outer,
            span: applied.nested.header().span,
        }
    }
}

impl Described<'_> {
    fn error(&self, explanation: Explanation<'_>) -> Diagnostic {
        let plan = &self.ran.prepared.planned.plan;
        let detail = format!(
            "Could not {} {}: {}.",
            action_name(self.operation.action),
            plan.address_of(self.operation.instance),
            explanation.reason
        );

        let mut error = Diagnostic::error(explanation.summary, detail)
            .at(plan.resource_of(self.operation.instance).header);
        if let Some(hint) = explanation.hint {
            error = error.hint(hint);
        }

        let Some(cause) = explanation.cause else {
            return error;
        };
        match cause.span {
            Some(span) => error.related(span, "This setting makes the simulated cloud do that."),
            None => {
                let source = cause.block.source.value.as_ref();
                let source = source.map(|source| format!(" (source: {source})"));
                error.hint(format!(
                    "This comes from {}{}. You can override it with a simulate block of your own.",
                    cause.block.header.describe(),
                    source.unwrap_or_default()
                ))
            }
        }
    }

    /// The planner has already worded the error of a precondition or a postcondition.
    fn failing_condition(&self) -> Option<Diagnostic> {
        let outcome = self.ran.prepared.planned.plan.outcome();
        let failure = outcome.failure(planground_planner::OperationId::from_raw(self.id.raw()))?;
        Some(outcome.errors[failure.error].clone())
    }

    fn throttled(&self) -> Explanation<'_> {
        let rate_limit = self.rules.rate_limit(self.operation.action);
        let answer = rate_limit
            .as_ref()
            .map_or("", |applied| &applied.nested.error.value);

        Explanation {
            summary: "Throttled",
            reason: format!("the cloud answered {answer}, and {}", self.why_no_retry()),
            hint: Some(if self.had_company() {
                "Lower the parallelism, add a limit, or retry for longer."
            } else {
                "Even one operation at a time is too fast for this limit. Retry for longer, or \
                 split the change into smaller applies."
            }),
            cause: rate_limit.map(Cause::from),
        }
    }

    fn conflict(&self) -> Explanation<'_> {
        let conflicts_on = self.rules.conflicts_on(self.operation.action);
        let block = conflicts_on.map(|applied| applied.block);
        let why_no_retry = match block {
            Some(block) if !block.conflict_retry.value => "that is not retried",
            _ => self.why_no_retry(),
        };

        Explanation {
            summary: "Conflict",
            reason: format!(
                "another operation{} was in progress ({}), and {why_no_retry}",
                self.with_attributes(conflicts_on),
                block.map_or("", |block| &block.conflict_error.value)
            ),
            hint: Some(
                "Make the operations take turns, with depends_on or with -parallelism=1. A limit \
                 block whose per is the same attribute would slow down nothing else.",
            ),
            cause: conflicts_on.map(Cause::from),
        }
    }

    fn timeout(&self) -> Explanation<'_> {
        let (run, id) = (&self.ran.run, self.id);
        let waited = format_duration(run.trace().ended[id] - run.trace().started[id]);
        let state = match run.trace().accepted[id] {
            NEVER => "still waiting for its turn",
            _ => "not finished",
        };

        if let Some(argument) = self.rules.timeout_argument(self.operation.action)
            && let Some(name) = &argument.setting.value
            && let Some(object) = object_of(&self.ran.prepared.planned.plan, self.operation)
            && let Some(allowed) = seconds_in(object, name)
            && Some(allowed) == run.simulation().settings().operations[id].timeout
        {
            return Explanation {
                summary: "Timeout",
                reason: format!(
                    "it was {state} after {waited}, which is all that its {name} argument allows"
                ),
                hint: Some("Give that argument more seconds."),
                cause: Some(argument.into()),
            };
        }

        // A timeout from the resource's own `timeouts` block has no setting behind it.
        let setting = match run.simulation().settings().operations[id].timeout {
            Some(_) => None,
            None => self.rules.timeout(self.operation.action),
        };

        Explanation {
            summary: "Timeout",
            reason: format!("it was {state} after {waited}"),
            hint: Some(if self.was_held_up() {
                "Run fewer operations at once, or allow more time in the resource's timeouts \
                 block."
            } else {
                "Allow more time in the resource's timeouts block."
            }),
            cause: setting.map(Cause::from),
        }
    }

    fn quota(&self) -> Explanation<'_> {
        let size = self.rules.value(|block| &block.quota).unwrap_or_default();

        Explanation {
            summary: "Quota exceeded",
            reason: format!("the quota of {size} is used up"),
            hint: Some(
                "A replacement that creates the new object first needs room for both objects. A \
                 rollout with a small max_surge needs less room.",
            ),
            cause: self.rules.setting(|block| &block.quota).map(Cause::from),
        }
    }

    fn name_taken(&self) -> Explanation<'_> {
        let unique = self.rules.setting(|block| &block.unique);

        let is_kept = unique.is_some_and(|applied| applied.block.unique_after_destroy.value);
        let state = if is_kept {
            "exists, or was destroyed and still has its name reserved"
        } else {
            "exists"
        };

        Explanation {
            summary: "Already exists",
            reason: format!(
                "an object{} {state}{}",
                self.with_attributes(unique),
                self.answer(unique.map(|applied| &applied.block.unique_error))
            ),
            hint: Some(if is_kept {
                "If the resource was only renamed, add a moved block. Otherwise give the new \
                 object another name, for example with a name prefix."
            } else if self.action_of_change() == Action::CreateThenDelete {
                "With create_before_destroy, the old and the new object need different names. Use \
                 a name prefix, or change the name as well."
            } else {
                "If the resource was only renamed, add a moved block. Otherwise give the new \
                 object another value, or destroy the old one in an earlier apply."
            }),
            cause: unique.map(Cause::from),
        }
    }

    fn in_use(&self) -> Explanation<'_> {
        let plan = &self.ran.prepared.planned.plan;
        let holder = match self
            .ran
            .user_at(self.id, self.ran.run.trace().ended[self.id])
        {
            Some(holder) => plan.address_of(holder).to_string(),
            None => "another object".to_owned(),
        };
        let setting = self.rules.setting(|block| &block.locked_while_used);

        Explanation {
            summary: "Object in use",
            reason: format!(
                "{holder} still uses it{}",
                self.answer(setting.map(|applied| &applied.block.in_use_error))
            ),
            hint: Some(match self.action_of_change() {
                Action::DeleteThenCreate if self.keeps_its_name() => {
                    "Give it create_before_destroy = true, so that whatever uses it moves to the \
                     new object first. That object then needs another name."
                }
                Action::DeleteThenCreate => {
                    "Give it create_before_destroy = true, so that whatever uses it moves to the \
                     new object first."
                }
                _ => "Move its users to another object in one apply, and remove it in the next.",
            }),
            cause: setting.map(Cause::from),
        }
    }

    fn injected(&self) -> Explanation<'_> {
        let recording = self.ran.prepared.planned.recording.as_ref();
        let logged = recording.and_then(|recording| recording.time(self.id));
        let fails_again = logged.is_some_and(|time| time.fails_again)
            && Recording::holds_under(self.rules, self.operation.action);

        if self.ran.prepared.replays || fails_again {
            let hint = "To see the apply without this failure, remove \"fails_again\" from the \
                        imported plan, or give the operation a time in a simulate block.";
            Explanation {
                summary: "Real failure",
                reason: "it failed in the real run".into(),
                hint: (!self.ran.prepared.replays).then_some(hint),
                cause: None,
            }
        } else {
            Explanation {
                summary: "Simulated failure",
                reason: "the scenario makes it fail".into(),
                hint: None,
                cause: self.rules.fail().map(Cause::from),
            }
        }
    }

    fn action_of_change(&self) -> Action {
        self.ran.prepared.operation(self.id).0.action
    }

    /// Whether the new object has the unique name of the old one.
    fn keeps_its_name(&self) -> bool {
        let objects = &self.ran.run.simulation().settings().objects;
        let own = objects.get(self.operation.instance);
        own.is_some_and(|own| own.old_name.is_some() && own.old_name == own.new_name)
    }

    /// Whether operations ran side by side at all, so that a lower parallelism could help.
    fn had_company(&self) -> bool {
        self.ran.run.figures().peak_in_flight > 1
    }

    /// Whether other operations can have made this one wait or slow down.
    fn was_held_up(&self) -> bool {
        let trace = self.ran.run.trace();
        let shares_capacity = self.rules.value(|block| &block.capacity).is_some();
        self.had_company() && (shares_capacity || trace.accepted[self.id] > trace.started[self.id])
    }

    /// The cloud's error in brackets if it is known, and for how long the provider kept trying.
    fn answer(&self, error: Option<&Setting<Option<Rc<str>>>>) -> String {
        let mut answer = String::new();
        if let Some(error) = error.and_then(|setting| setting.value.as_ref()) {
            answer = format!(" ({error})");
        }

        let patience = self.rules.patience(self.operation.action);
        if patience.is_some_and(|setting| setting.value != Patience::None) {
            let trace = self.ran.run.trace();
            let waited = duration(trace.ended[self.id] - trace.started[self.id]);
            answer += &format!(", and the provider gave up after {waited}");
        }
        answer
    }

    fn why_no_retry(&self) -> &'static str {
        match self.rules.retry() {
            Some(_) => "its retries ran out",
            None => "it is not retried",
        }
    }

    /// The object's values of a setting's attributes, as in ` with name = "web"`. It is empty if
    /// the setting names no attribute.
    fn with_attributes(&self, applied: Option<Applied<'_, Attributes>>) -> String {
        let names = applied.and_then(|applied| applied.setting.value.names());
        let object = object_of(&self.ran.prepared.planned.plan, self.operation);

        let mut parts = Vec::new();
        for name in names.unwrap_or_default() {
            if let Some(value) = object.and_then(|object| attribute(object, name))
                && (parts.is_empty() || !is_blank(&value))
            {
                parts.push(format!("{name} = {value}"));
            }
        }
        match &parts[..] {
            [] => String::new(),
            [only] => format!(" with {only}"),
            [others @ .., last] => format!(" with {} and {last}", others.join(", ")),
        }
    }
}
