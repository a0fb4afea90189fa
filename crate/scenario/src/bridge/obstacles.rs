//! Puts into words why the simulator would not start a run, or gave up on one.

use index_vec::IndexVec;
use planground_lang::Diagnostic;
use planground_planner::Plan;
use planground_sim::{InstanceId, Obstacle, OperationId, Refusal, RolloutId, Stopped, Work};

use super::Rollout;
use crate::instances::Instances;
use crate::{action_name, format_duration};

/// The most names in one sentence.
const MAX_LISTED: usize = 8;

/// Knows the addresses behind the simulator's numbers.
pub(super) struct Wording<'a> {
    pub plan: &'a Plan,
    pub work: &'a Work,
}

/// What is in the way of a run.
struct Explanation {
    detail: String,
    hint: &'static str,
    /// The instance whose block the user should look at.
    culprit: Option<InstanceId>,
}

impl Wording<'_> {
    /// The error for a variant whose operations could not all finish, in whatever order they ran.
    pub fn refusal(
        &self,
        refusal: &Refusal,
        rollouts: &IndexVec<RolloutId, Rollout>,
    ) -> Diagnostic {
        let rollout = refusal.rollout.map(|rollout| &rollouts[rollout]);
        let summary = match (&refusal.obstacle, rollout) {
            (Obstacle::SelectedTwice { .. }, _) => "Instance in two rollouts".to_owned(),
            (_, Some(rollout)) => format!("The rollout of {} could get stuck", rollout.target),
            (_, None) => "Cycle between instances".to_owned(),
        };

        let explanation = self.explain(&refusal.obstacle, rollouts);
        let mut error = Diagnostic::error(summary, explanation.detail)
            .hint(explanation.hint)
            .at(rollout.and_then(|rollout| rollout.block.header.span));

        if let Obstacle::SelectedTwice { other, .. } = refusal.obstacle
            && let Some(span) = rollouts[other].block.header.span
        {
            error = error.related(span, "The other rollout is here.");
        }
        if let Some(culprit) = explanation.culprit
            && let Some(span) = self.plan.resource_of(culprit).header
        {
            error = error.related(span, format!("{} is declared here.", self.address(culprit)));
        }
        error
    }

    fn explain(&self, obstacle: &Obstacle, rollouts: &IndexVec<RolloutId, Rollout>) -> Explanation {
        match *obstacle {
            Obstacle::SelectedTwice { instance, other } => Explanation {
                detail: format!(
                    "{} is also selected by {}, and an instance can be in only one rollout.",
                    self.address(instance),
                    rollouts[other].block.header.title()
                ),
                hint: "Remove one of the two. A variant's rollout replaces one in the \
                       configuration only if both have the same address.",
                culprit: Some(instance),
            },
            Obstacle::RestartNeedsUnavailable { instance } => Explanation {
                detail: format!(
                    "The update of {} restarts it, but the rollout allows no member to be down.",
                    self.address(instance)
                ),
                hint: "Set max_unavailable to at least 1.",
                culprit: Some(instance),
            },
            Obstacle::AlreadyDown { ref down, blocked } => Explanation {
                detail: format!(
                    "As many members as max_unavailable allows are down already ({}), so the \
                     rollout can never take down {}.",
                    listed(down.iter().map(|member| self.address(*member)), ", "),
                    self.address(blocked)
                ),
                hint: "Repair those members first, or raise max_unavailable above their number.",
                culprit: down.first().copied(),
            },
            Obstacle::SharedDependencyDestroysFirst { dependency } => Explanation {
                detail: format!(
                    "Several members use {}, which is destroyed before it is created again, so \
                     they would all have to be down at once.",
                    self.address(dependency)
                ),
                hint: "Give it create_before_destroy = true.",
                culprit: Some(dependency),
            },
            Obstacle::DependencyDestroysFirst {
                dependency,
                dependent,
            } => Explanation {
                detail: format!(
                    "The new object of {} may be created while its old object still exists. Both \
                     need {}, but that may be destroyed before it is created again.",
                    self.address(dependent),
                    self.address(dependency)
                ),
                hint: "Give the dependency create_before_destroy = true, or remove max_surge from \
                       the rollout.",
                culprit: Some(dependency),
            },
            Obstacle::WaitsForLaterStep {
                waiting,
                through,
                needs,
                creates_first,
            } => Explanation {
                detail: self.waits_for_later_member(waiting, through, needs),
                hint: if creates_first {
                    "Use max_unavailable without max_surge or create_before_destroy, let the \
                     rollout change all members at once, or give each member a dependent of its \
                     own, such as an attachment."
                } else {
                    "Let the rollout change all members at once, or remove the dependency between \
                     the members."
                },
                culprit: Some(self.instance_of(through.unwrap_or(waiting))),
            },
            Obstacle::Cycle { ref operations } => {
                let names = operations.iter().rev().map(|id| self.operation(*id));
                Explanation {
                    detail: format!(
                        "These operations wait for each other in a loop: {}.",
                        listed(names, " waits for ")
                    ),
                    hint: "Remove one of the dependencies between them, or make \
                           create_before_destroy the same on all of them.",
                    culprit: operations.first().map(|id| self.instance_of(*id)),
                }
            }
        }
    }

    fn waits_for_later_member(
        &self,
        waiting: OperationId,
        through: Option<OperationId>,
        needs: OperationId,
    ) -> String {
        let between = through
            .map(|through| format!("{}, which waits for ", self.operation(through)))
            .unwrap_or_default();

        format!(
            "The rollout cannot finish with a member until {} has run. That waits for \
             {between}{}, which belongs to a member whose turn cannot come until the rollout \
             moves on.",
            self.operation(waiting),
            self.operation(needs)
        )
    }

    /// The error for a run that went past one of the simulator's limits.
    pub fn stopped(&self, stopped: Stopped) -> Diagnostic {
        let (error, operation) = match stopped {
            Stopped::TooManyAttempts {
                operation,
                at,
                attempts,
            } => {
                let detail = format!(
                    "The simulation stopped at {}, after {attempts} attempts in all, while {} was \
                     still being retried.",
                    format_duration(at),
                    self.operation(operation)
                );
                let hint = "Give its retry block fewer attempts or a longer delay, set a timeout, \
                            or raise the rate limit.";
                let error = Diagnostic::exhaustion("Too many attempts", detail).hint(hint);
                (error, operation)
            }
            Stopped::TooLong { operation } => {
                let detail = format!(
                    "After ten years of simulated time, {} would still not have finished.",
                    self.operation(operation)
                );
                let hint = "Shorten its time, or limit the waits between its retries with \
                            max_delay.";
                let error = Diagnostic::error("The simulation does not end", detail).hint(hint);
                (error, operation)
            }
        };
        error.at(self.plan.resource_of(self.instance_of(operation)).header)
    }

    fn address(&self, instance: InstanceId) -> String {
        self.plan.address_of(instance).to_string()
    }

    /// An operation's name in a sentence, such as "the create of acme_vm.web".
    fn operation(&self, operation: OperationId) -> String {
        let operation = self.work.operations[operation];
        let address = self.address(operation.instance);
        format!("the {} of {address}", action_name(operation.action))
    }

    fn instance_of(&self, operation: OperationId) -> InstanceId {
        self.work.operations[operation].instance
    }
}

fn listed(names: impl ExactSizeIterator<Item = String>, separator: &str) -> String {
    let left_out = names.len().saturating_sub(MAX_LISTED);
    let list = names.take(MAX_LISTED).collect::<Vec<_>>().join(separator);

    match left_out {
        0 => list,
        _ => format!("{list} and {left_out} more"),
    }
}
