//! The reasons for which a variant cannot run.

use crate::{InstanceId, OperationId, RolloutId};

/// A variant that is not started, because it could get stuck.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    /// The rollout that is involved, if one is.
    pub rollout: Option<RolloutId>,
    pub obstacle: Obstacle,
}

/// What is in the way. Each case says what the user can change.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// The rollout `other` selects the instance too. Remove one of the two rollouts.
    SelectedTwice {
        instance: InstanceId,
        other: RolloutId,
    },
    /// An update restarts the instance, but no member may be unavailable. Set `max_unavailable`.
    RestartNeedsUnavailable { instance: InstanceId },
    /// Members that are already down use up `max_unavailable` before `blocked` has had its turn.
    /// Repair them first, or raise `max_unavailable` above their number.
    AlreadyDown {
        down: Vec<InstanceId>,
        blocked: InstanceId,
    },
    /// Several members use `dependency`, whose replacement destroys the old object first. Give it
    /// `create_before_destroy`.
    SharedDependencyDestroysFirst { dependency: InstanceId },
    /// `dependent` may surge and so create first, while `dependency` may destroy first. Give the
    /// dependency `create_before_destroy`, or roll without surge.
    DependencyDestroysFirst {
        dependency: InstanceId,
        dependent: InstanceId,
    },
    /// `waiting` keeps its step open until `needs` has run, but the step of `needs` cannot open
    /// until another step has closed.
    ///
    /// It helps to let all steps be open at once, or to give each member a dependent of its own.
    WaitsForLaterStep {
        waiting: OperationId,
        /// The operation outside both steps that ties them together, if there is one.
        through: Option<OperationId>,
        needs: OperationId,
        /// If this is true, it also helps to roll without `max_surge` and `create_before_destroy`.
        creates_first: bool,
    },
    /// These operations wait for each other in a cycle. Each waits for the one before it, and the
    /// first waits for the last.
    Cycle { operations: Vec<OperationId> },
}
