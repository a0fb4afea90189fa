//! The nodes, links and steps that a graph is made of.
//!
//! A node *passes* at the moment when it lets the nodes that wait for it go on.

use crate::{IdRange, InstanceId, NodeId, OperationId, ReasonId, RolloutId, StepId, StepMode};

/// What a node of a [`crate::Graph`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ApplyNode {
    /// It passes when the operation completes.
    Operation(OperationId),
    /// It passes as soon as all that it waits for has passed.
    Join,
    /// It passes when the object of this create or restarting update is healthy.
    Healthy(OperationId),
    /// It passes when the step opens.
    Open(StepId),
    /// It passes when the step closes.
    Close(StepId),
    /// It gathers what this destroy has to wait for if its step surges, and otherwise has no
    /// effect.
    IfSurge(OperationId),
    /// It stands for this destroy if its step takes the member down, and otherwise has no effect.
    IfUnavailable(OperationId),
}

impl ApplyNode {
    /// Whether the node's links count when its step opens in this mode.
    pub(crate) fn applies_in(self, mode: StepMode) -> bool {
        match self {
            Self::IfSurge(_) => mode == StepMode::Surge,
            Self::IfUnavailable(_) => mode == StepMode::Unavailable,
            _ => true,
        }
    }

    pub(crate) fn depends_on_mode(self) -> bool {
        matches!(self, Self::IfSurge(_) | Self::IfUnavailable(_))
    }

    /// Whether the node only relays what it waits for, and never takes time itself.
    pub(crate) fn is_relay(self) -> bool {
        self == Self::Join || self.depends_on_mode()
    }
}

/// An edge of the graph: `later` waits for `earlier`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub earlier: NodeId,
    pub later: NodeId,
    pub reason: Reason,
}

/// Why one node waits for another. Except in `Terraform`, an id is the `reason` of a
/// [`crate::Use`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The link is the edge of [`crate::Work::order`] that has this `reason`.
    Terraform(ReasonId),
    /// A create, update or read waits for that of a dependency.
    Uses(ReasonId),
    /// A destroy waits for the destroy of a dependent.
    DestroyOrder(ReasonId),
    /// A create or update waits for the destroy of a dependency or a dependent.
    DestroyFirst(ReasonId),
    /// An object that is destroyed last waits for the create or update of a dependent or a
    /// dependency.
    MovedOver(ReasonId),
    /// The create of a replacement waits for its destroy.
    Replacement,
    /// The destroy of a replacement waits for its create.
    CreateFirst,
    /// Something waits for an object to become healthy.
    Health,
    /// An operation waits for its step to open, or a step waits for its operations or for an
    /// earlier step.
    Rollout,
    /// The first step waits for a dependency that several members share.
    SharedDependency,
    /// A refresh waits for that of a dependency, or another operation waits for all refreshes.
    Refresh,
    /// The link only gathers a group. Another link on the same path has the reason.
    Join,
}

/// The part of a rollout that changes one member, and the dependents that use only that member.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub rollout: RolloutId,
    pub member: IdRange<InstanceId>,
    /// The operations of one instance are next to each other.
    pub operations: Vec<OperationId>,
}
