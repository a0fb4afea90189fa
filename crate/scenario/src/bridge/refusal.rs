//! Why the simulator would not start or finish, in words.

use planground_lang::Diagnostic;
use planground_planner::Plan;
use planground_sim::{InstanceId, Obstacle, OperationId, Refusal, Stopped, Work};

use super::Rollout;
use crate::{action_name, format_duration};

/// The most names in one sentence.
const LISTED: usize = 8;

pub(super) struct Names<'a> {
    pub plan: &'a Plan,
    pub work: &'a Work,
}

impl Names<'_> {
    fn instance(&self, instance: InstanceId) -> String {
        self.plan.changes[instance as usize].address.to_string()
    }

    fn operation(&self, operation: OperationId) -> String {
        let operation = self.work.operations[operation as usize];
        format!(
            "the {} of {}",
            action_name(operation.action),
            self.instance(operation.instance)
        )
    }

    fn related(&self, error: Diagnostic, instance: InstanceId) -> Diagnostic {
        match self.plan.resources[self.plan.changes[instance as usize].resource.0 as usize].header {
            Some(header) => error.related(
                header,
                format!("{} is declared here.", self.instance(instance)),
            ),
            None => error,
        }
    }

    fn instance_of(&self, operation: OperationId) -> InstanceId {
        self.work.operations[operation as usize].instance
    }

    pub fn refusal(&self, refusal: &Refusal, rollouts: &[Rollout]) -> Diagnostic {
        let rollout = refusal.rollout.map(|rollout| &rollouts[rollout as usize]);
        let (detail, hint, culprit) = self.obstacle(&refusal.obstacle, rollouts);
        let summary = match (&refusal.obstacle, rollout) {
            (Obstacle::SelectedTwice { .. }, _) => "Instance in two rollouts".to_owned(),
            (_, Some(rollout)) => format!("The rollout of {} could get stuck", rollout.target),
            (_, None) => "Cycle between instances".to_owned(),
        };
        let span = rollout.and_then(|rollout| rollout.block.header);
        let mut error = Diagnostic::error(summary, detail).hint(hint).at(span);
        if let Obstacle::SelectedTwice { other, .. } = refusal.obstacle {
            error.related.extend(
                rollouts[other as usize]
                    .block
                    .header
                    .map(|span| (span, "The other rollout.".to_owned())),
            );
        }
        culprit
            .into_iter()
            .fold(error, |error, instance| self.related(error, instance))
    }

    /// What is in the way, what to change, and the instance to look at.
    fn obstacle(
        &self,
        obstacle: &Obstacle,
        rollouts: &[Rollout],
    ) -> (String, String, Option<InstanceId>) {
        let name = |instance: &InstanceId| self.instance(*instance);
        let (detail, hint, culprit) = match obstacle {
            Obstacle::SelectedTwice { instance, other } => (
                format!(
                    "{} is also selected by {}.",
                    name(instance),
                    rollouts[*other as usize].block.title()
                ),
                "Remove one of the two. A variant's rollout replaces the configuration's only if it has the same address.",
                Some(*instance),
            ),
            Obstacle::RestartNeedsUnavailable { instance } => (
                format!(
                    "The update of {} restarts it, and no member may be unavailable.",
                    name(instance)
                ),
                "Set max_unavailable to at least 1.",
                Some(*instance),
            ),
            Obstacle::AlreadyDown { down, blocked } => (
                format!(
                    "Members that are down already ({}) use up every unavailable place, so {} never has its turn.",
                    listed(down.iter().map(name), ", "),
                    name(blocked)
                ),
                "Repair them first, or raise max_unavailable above their number.",
                down.first().copied(),
            ),
            Obstacle::SharedDependencyDestroysFirst { dependency } => (
                format!(
                    "Several members use {}, which is destroyed before it is created again, so they would all have to go at once.",
                    name(dependency)
                ),
                "Give it create_before_destroy = true.",
                Some(*dependency),
            ),
            Obstacle::DependencyDestroysFirst {
                dependency,
                dependent,
            } => (
                format!(
                    "{} may be created before its old object goes, while {}, which both objects need, may be destroyed first.",
                    name(dependent),
                    name(dependency)
                ),
                "Give the dependency create_before_destroy = true, or roll without max_surge.",
                Some(*dependency),
            ),
            Obstacle::WaitsForLaterStep {
                waiting,
                through,
                needs,
                creates_first,
            } => {
                let between = through
                    .map(|through| format!("{}, which waits for ", self.operation(through)))
                    .unwrap_or_default();
                let (waiting_name, needed) = (self.operation(*waiting), self.operation(*needs));
                let hint = match creates_first {
                    true => {
                        "Roll with max_unavailable alone and without create_before_destroy, allow a place for every member, or give each member a dependent of its own, such as an attachment."
                    }
                    false => {
                        "Allow a place for every member, or remove the dependency between the members."
                    }
                };
                let detail = format!(
                    "A step stays open until {waiting_name} has run. That waits for {between}{needed}, whose step cannot open until a place is free."
                );
                (
                    detail,
                    hint,
                    Some(self.instance_of(through.unwrap_or(*waiting))),
                )
            }
            Obstacle::Cycle { operations } => (
                format!(
                    "These wait for each other in a loop: {}.",
                    listed(
                        operations.iter().rev().map(|it| self.operation(*it)),
                        " waits for "
                    )
                ),
                "Remove one of the dependencies between them, or make create_before_destroy the same on all of them.",
                operations
                    .first()
                    .map(|operation| self.instance_of(*operation)),
            ),
        };
        (detail, hint.to_owned(), culprit)
    }

    pub fn stopped(&self, stopped: Stopped) -> Diagnostic {
        let (summary, operation, detail, hint) = match stopped {
            Stopped::TooManyAttempts {
                operation,
                at,
                attempts,
            } => (
                "Too many attempts",
                operation,
                format!(
                    "After {attempts} attempts in all, at {}, {} was still being retried.",
                    format_duration(at),
                    self.operation(operation)
                ),
                "Give its retry block fewer attempts or a longer delay, set a timeout, or raise the rate limit.",
            ),
            Stopped::TooLong { operation } => (
                "The simulation does not end",
                operation,
                format!(
                    "The run would last more than ten years, with {} unfinished.",
                    self.operation(operation)
                ),
                "Shorten its time, or cap its retries with max_delay.",
            ),
        };
        let change = &self.plan.changes[self.instance_of(operation) as usize];
        let span = self.plan.resources[change.resource.0 as usize].header;
        let mut error = Diagnostic::error(summary, detail).hint(hint).at(span);
        error.is_exhaustion = matches!(stopped, Stopped::TooManyAttempts { .. });
        error
    }
}

fn listed(names: impl ExactSizeIterator<Item = String>, separator: &str) -> String {
    let more = names.len().saturating_sub(LISTED);
    let list = names.take(LISTED).collect::<Vec<_>>().join(separator);
    if more == 0 {
        list
    } else {
        format!("{list} and {more} more")
    }
}
