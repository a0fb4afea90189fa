//! What a graph is made of.

use std::ops::Range;

use crate::{InstanceId, NodeId, OperationId, Place, StepId};

/// What a node of a [`Graph`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    Operation(OperationId),
    /// Passes once everything before it has.
    Join,
    /// Passes when the object of this create or restarting update is healthy.
    Healthy(OperationId),
    Open(StepId),
    Close(StepId),
    /// Collects what this destroy waits for only if its step gets a surge place.
    IfSurge(OperationId),
    /// Stands for this destroy only if its step gets an unavailable place.
    IfUnavailable(OperationId),
}

/// `later` waits for `earlier`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub earlier: NodeId,
    pub later: NodeId,
    pub reason: Reason,
}

/// Why one node waits for another. A number is the `reason` of a [`crate::Use`], except in
/// `Terraform`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// One of [`Work::order`], with its `reason`.
    Terraform(u32),
    /// A create, update or read waits for that of a dependency.
    Uses(u32),
    /// A destroy waits for the destroy of a dependent.
    DestroyOrder(u32),
    /// A create or update waits for the destroy of a dependency or a dependent.
    DestroyFirst(u32),
    /// An object that is destroyed last waits for the create or update of a dependent or a
    /// dependency.
    MovedOver(u32),
    /// The create of a replacement waits for its destroy.
    Replacement,
    /// The destroy of a replacement waits for its create.
    CreateFirst,
    /// Something waits for an object to be healthy.
    Health,
    /// An operation waits for its step to open, a step for its operations, or a step for an earlier
    /// one.
    Rollout,
    /// The first step waits for a dependency that several members share.
    SharedDependency,
    /// A refresh waits for that of a dependency, and everything else for all of them.
    Refresh,
    /// It only gathers a group. The reason is on another link of the same path.
    Join,
}

/// A changed member of a rollout, with the dependents that use it alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// An index into [`Variant::rollouts`].
    pub rollout: u32,
    pub member: Range<InstanceId>,
    pub operations: Vec<OperationId>,
}

impl Node {
    /// Whether its links count when its step has this place.
    pub(crate) fn applies_in(self, place: Place) -> bool {
        !matches!(
            (self, place),
            (Self::IfSurge(_), Place::Unavailable) | (Self::IfUnavailable(_), Place::Surge)
        )
    }

    pub(crate) fn depends_on_place(self) -> bool {
        matches!(self, Self::IfSurge(_) | Self::IfUnavailable(_))
    }
}
