//! Why an operation failed, in words.

use planground_lang::Diagnostic;
use planground_sim::{Failure, InstanceId, NEVER, OperationId, OperationResult};

use crate::bridge::{attribute, distinct, object_of};
use crate::{Applied, Given, Ran, action_name, format_duration};

impl Ran {
    /// Why an operation failed, with the setting behind it and what to try. `None` if it did not.
    pub fn failure(&self, operation: OperationId) -> Option<Diagnostic> {
        let OperationResult::Failed(failure) = self.run.trace().outcome[operation as usize] else {
            return None;
        };
        let plan = &self.prepared.planned.plan;
        if let Failure::Condition(_) = failure {
            let outcome = plan.outcome();
            let doom = outcome
                .dooms
                .binary_search_by_key(&operation, |(doomed, ..)| doomed.0)
                .ok()?;
            return Some(outcome.errors[outcome.dooms[doom].2].clone());
        }
        let (change, action) = self.prepared.operation(operation);
        let (summary, reason, hint, applied) = self.explain(operation, failure);
        let detail = format!(
            "Could not {} {}: {reason}.",
            action_name(action),
            change.address
        );
        let mut error = Diagnostic::error(summary, detail)
            .at(plan.resources[change.resource.0 as usize].header);
        error.hints.extend(hint.map(str::to_owned));
        Some(match applied {
            Some((_, Some(span))) => error.related(span, "Simulated by this setting."),
            Some((block, None)) => error.hint(format!(
                "This comes from {block}. A simulate block of your own overrides it."
            )),
            None => error,
        })
    }

    fn explain(
        &self,
        operation: OperationId,
        failure: Failure,
    ) -> (&'static str, String, Option<&'static str>, Option<Source>) {
        let (plan, trace) = (&self.prepared.planned.plan, self.run.trace());
        let work = self.run.simulation().graph().work().operations[operation as usize];
        let rules = self.prepared.rules(work.instance);
        let source = |applied: Applied<'_>| (applied.block.describe(), applied.setting.span);
        let setting = |name| rules.setting(name).map(source);
        let nested = |name| {
            rules
                .nested(name, work.action)
                .map(|(block, inner)| (block.describe(), inner.header))
        };
        let same = |name| match rules.setting(name).map(|applied| &applied.setting.value) {
            Some(Given::Names(names)) => {
                let value = object_of(plan, work).and_then(|object| attribute(object, &names[0]));
                format!(
                    " with {} = {}",
                    names[0],
                    value.map(|value| value.to_string()).unwrap_or_default()
                )
            }
            _ => String::new(),
        };
        let retries = if rules.nested("retry", work.action).is_some() {
            "its retries ran out"
        } else {
            "it is not retried"
        };
        match failure {
            Failure::Throttled => {
                let answer = rules
                    .nested("rate_limit", work.action)
                    .and_then(|(_, limit)| limit.text("error"));
                let reason = format!(
                    "the answer was {}, and {retries}",
                    answer.unwrap_or_default()
                );
                (
                    "Throttled",
                    reason,
                    Some("Lower the parallelism, add a limit, or retry for longer."),
                    nested("rate_limit"),
                )
            }
            Failure::Conflict => {
                let reason = format!(
                    "another operation{} was in progress (409 Conflict), and {retries}",
                    same("conflicts_on")
                );
                let hint =
                    "A limit with parallelism = 1, per the same attribute, avoids the conflict.";
                ("Conflict", reason, Some(hint), setting("conflicts_on"))
            }
            Failure::Timeout => {
                let index = operation as usize;
                let state = if trace.accepted[index] == NEVER {
                    "still waiting for its turn"
                } else {
                    "not finished"
                };
                let reason = format!(
                    "it was {state} after {}",
                    format_duration(trace.ended[index] - trace.started[index])
                );
                let is_own = self.run.simulation().settings().operations[index]
                    .timeout
                    .is_some();
                let hint = "Run fewer operations at once, or allow more time in the resource's timeouts block.";
                (
                    "Timeout",
                    reason,
                    Some(hint),
                    rules.timeout(work.action).filter(|_| !is_own).map(source),
                )
            }
            Failure::Quota => {
                let quota = rules
                    .setting("quota")
                    .map(|applied| applied.setting.value.to_string())
                    .unwrap_or_default();
                let hint = "A replacement that creates first needs room for both objects. A rollout with a small max_surge needs less.";
                (
                    "Quota exceeded",
                    format!("the quota of {quota} is used up"),
                    Some(hint),
                    setting("quota"),
                )
            }
            Failure::NameTaken => {
                let hint = "Give the new object another value, or destroy the old one first.";
                (
                    "Already exists",
                    format!("an object{} exists", same("unique")),
                    Some(hint),
                    setting("unique"),
                )
            }
            Failure::InUse => {
                let hint =
                    "With create_before_destroy, what uses it moves to the new object first.";
                (
                    "Object in use",
                    format!(
                        "{} still holds its id",
                        self.holder(operation, work.instance)
                    ),
                    Some(hint),
                    setting("locked_while_used"),
                )
            }
            Failure::Injected if self.prepared.replays => (
                "Real failure",
                "it failed in the real run".into(),
                None,
                None,
            ),
            Failure::Injected | Failure::Condition(_) => (
                "Simulated failure",
                "the scenario makes it fail".into(),
                None,
                nested("fail"),
            ),
        }
    }

    /// One of the objects that had the id of `held` when its destroy failed.
    fn holder(&self, destroy: OperationId, held: InstanceId) -> String {
        let (changes, trace) = (&self.prepared.planned.plan.changes, self.run.trace());
        let is_done = |id: usize| {
            trace.outcome[id] == OperationResult::Completed
                && trace.ended[id] <= trace.ended[destroy as usize]
        };
        let holdings = &self.run.simulation().settings().holdings;
        let of_held = holdings[holdings.partition_point(|it| it.held < held)..]
            .iter()
            .take_while(|it| it.held == held);
        let mut holders = of_held.filter_map(|holding| {
            let change = &changes[holding.holder as usize];
            let has_let_go = change
                .delete
                .or(change.apply)
                .is_some_and(|operation| is_done(operation.0 as usize));
            (holding.after || !has_let_go).then_some(&change.address)
        });
        holders
            .next()
            .map_or_else(|| "another object".to_owned(), ToString::to_string)
    }

    /// Each failure in the order in which it happened, then the apply's errors that belong to no
    /// operation.
    pub fn errors(&self) -> Vec<Diagnostic> {
        let trace = self.run.trace();
        let outcomes = (0..).zip(&trace.outcome);
        let mut failed: Vec<OperationId> = outcomes
            .filter(|(_, it)| matches!(it, OperationResult::Failed(_)))
            .map(|(id, _)| id)
            .collect();
        failed.sort_by_key(|operation| trace.ended[*operation as usize]);
        let mut errors: Vec<Diagnostic> = failed
            .into_iter()
            .filter_map(|operation| self.failure(operation))
            .collect();
        errors.extend(self.prepared.planned.standing_errors().cloned());
        distinct(errors)
    }
}

/// The block that a setting is in, in words, and the setting's place.
type Source = (String, Option<planground_lang::Span>);
