//! The order of the work under one variant.
#![allow(clippy::todo, unused)]

use std::ops::Range;
use std::sync::Arc;

use crate::{InstanceId, NodeId, OperationId, Places, Refusal, StepId, Variant, Work};

/// The effective order of a plan's operations, with the steps of its rollouts.
#[derive(Debug)]
pub struct Graph {}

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

/// Why one node waits for another. A number is the `reason` of a [`crate::Use`], except in `Terraform`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// One of [`Work::order`], with its `reason`.
    Terraform(u32),
    /// A create, update, read or refresh waits for that of a dependency.
    Uses(u32),
    /// A destroy waits for the destroy of a dependent.
    DestroyOrder(u32),
    /// A create or update waits for the destroy of a dependency or a dependent.
    DestroyFirst(u32),
    /// An object that is destroyed last waits for the create or update of a dependent or a dependency.
    MovedOver(u32),
    /// The create of a replacement waits for its destroy.
    Replacement,
    /// The destroy of a replacement waits for its create.
    CreateFirst,
    /// Something waits for an object to be healthy.
    Health,
    /// An operation waits for its step to open, a step for its operations, or a step for an earlier one.
    Rollout,
    /// The first step waits for a dependency that several members share.
    SharedDependency,
    /// Nothing changes until every object has been refreshed.
    Refresh,
}

/// A changed member of a rollout, with the dependents that use it alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// An index into [`Variant::rollouts`].
    pub rollout: u32,
    pub member: Range<InstanceId>,
    pub operations: Vec<OperationId>,
}

impl Graph {
    /// Orders the work, or refuses a variant that could get stuck.
    pub fn new(work: Arc<Work>, variant: Variant) -> Result<Self, Refusal> {
        todo!()
    }
    pub fn work(&self) -> &Work {
        todo!()
    }
    pub fn variant(&self) -> &Variant {
        todo!()
    }
    /// Operations come first, under their own ids.
    pub fn nodes(&self) -> &[Node] {
        todo!()
    }
    /// The effective edges.
    pub fn links(&self) -> &[Link] {
        todo!()
    }
    /// The steps of all rollouts, each rollout's in the order in which they open.
    pub fn steps(&self) -> &[Step] {
        todo!()
    }
    pub fn step_of(&self, operation: OperationId) -> Option<StepId> {
        todo!()
    }
    /// A rollout's places, after rounding.
    pub fn places(&self, rollout: u32) -> Places {
        todo!()
    }
}
