//! Why a variant cannot run.

use crate::{InstanceId, OperationId};

/// A variant that is not started, because it could get stuck.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    /// An index into [`crate::Variant::rollouts`], unless no rollout is involved.
    pub rollout: Option<u32>,
    pub obstacle: Obstacle,
}

/// What is in the way. Each case says what to change.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// The instance is also selected by the rollout `other`. Remove one of the two.
    SelectedTwice { instance: InstanceId, other: u32 },
    /// An update restarts the instance, and there is no unavailable place. Set `max_unavailable`.
    RestartNeedsUnavailable { instance: InstanceId },
    /// Members that are already down use up every unavailable place before `blocked` has had its
    /// turn. Repair them first, or raise `max_unavailable` above their number.
    AlreadyDown {
        down: Vec<InstanceId>,
        blocked: InstanceId,
    },
    /// Several members use `dependency`, which is replaced by destroying first. Give it
    /// `create_before_destroy`.
    SharedDependencyDestroysFirst { dependency: InstanceId },
    /// `dependent` may create first in a surge place, while `dependency` may destroy first. Give
    /// the dependency `create_before_destroy`, or roll without surge.
    DependencyDestroysFirst {
        dependency: InstanceId,
        dependent: InstanceId,
    },
    /// `waiting` keeps its step open until `needs` has run, whose step cannot open until a place is
    /// free. `through` is the operation outside both steps that ties them together, if there is
    /// one.
    ///
    /// If `creates_first`, rolling with `max_unavailable` alone and without `create_before_destroy`
    /// helps. So does a place for every step, or one dependent for each member.
    WaitsForLaterStep {
        waiting: OperationId,
        through: Option<OperationId>,
        needs: OperationId,
        creates_first: bool,
    },
    /// Operations that wait for each other in a loop: each for the one before it, and the first for
    /// the last.
    Cycle { operations: Vec<OperationId> },
}
