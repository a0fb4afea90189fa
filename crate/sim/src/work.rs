//! The first layer of input: what a plan asks for.
//!
//! When n things wait for m others, the graphs here lead them through one *join* node, which takes
//! n + m edges instead of n × m.

use index_vec::IndexVec;

use crate::{InstanceId, OperationId, OrderNodeId, ReasonId, ResourceId, UseNodeId};

/// The instances and operations of one plan, with the graphs that order them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Work {
    /// Every instance in address order, including those that do not change. A deposed object has an
    /// entry of its own, right after its instance.
    pub instances: IndexVec<InstanceId, Instance>,
    /// The operations, in any order. An instance has at most one delete, and at most one create,
    /// update or read.
    pub operations: IndexVec<OperationId, Operation>,
    /// The order in which Terraform runs the operations.
    pub order: Vec<Edge<OrderNodeId>>,
    /// Which instance uses which.
    pub uses: Vec<Use>,
    /// The order in which Terraform refreshes the instances.
    pub refresh_order: Vec<Edge<UseNodeId>>,
}

impl Work {
    /// Appends an [`Action::Refresh`] for every object that exists. The other operations keep their
    /// ids.
    pub fn add_refresh(&mut self, order: Vec<Edge<UseNodeId>>) {
        self.refresh_order = order;

        let planned = self.operations.len();
        for (id, instance) in self.instances.iter_enumerated() {
            if instance.before != Before::Absent {
                self.operations.push(Operation::new(id, Action::Refresh));
            }
        }

        // Joins are numbered after the operations, so they have to make room for the new ones.
        let added = self.operations.len() - planned;
        for edge in &mut self.order {
            for node in [&mut edge.earlier, &mut edge.later] {
                if node.index() >= planned {
                    *node += added;
                }
            }
        }
    }

    /// The operation that a node of [`Work::order`] stands for. A join stands for none.
    pub(crate) fn operation_at(&self, node: OrderNodeId) -> Option<OperationId> {
        (node.index() < self.operations.len()).then(|| OperationId::from_foreign(node))
    }

    /// The instance that a node of [`Work::uses`] stands for. A join stands for none.
    pub(crate) fn instance_at(&self, node: UseNodeId) -> Option<InstanceId> {
        (node.index() < self.instances.len()).then(|| InstanceId::from_foreign(node))
    }
}

/// A resource instance, a data source instance or a deposed object.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Instance {
    /// A stable hash of the address. The instance's random numbers are computed from it.
    pub hash: u64,
    pub resource: ResourceId,
    pub before: Before,
    /// Whether its destroy comes after the related creates and updates. The setting may be
    /// inherited from a dependent, and it is always true for a deposed object.
    pub create_before_destroy: bool,
}

/// What exists of an instance before the run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Before {
    /// Nothing exists yet. Data sources are always absent, because they are not objects.
    #[default]
    Absent,
    Healthy,
    /// The object exists but is never healthy, so a rollout counts its member as already down.
    Tainted,
    /// The object is left over from a replacement that created first. It is healthy until it is
    /// destroyed.
    Deposed,
}

/// One call to a provider. A replacement is two operations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Operation {
    pub instance: InstanceId,
    pub action: Action,
    /// A condition that is known to fail once the run reaches the operation.
    pub failing: Option<Condition>,
}

impl Operation {
    /// An operation whose conditions hold.
    pub fn new(instance: InstanceId, action: Action) -> Self {
        Self {
            instance,
            action,
            failing: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Create,
    Update,
    Delete,
    /// The read of a data source during the apply.
    Read,
    /// The read of an existing object before anything changes. See [`Work::add_refresh`].
    Refresh,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// The operation fails at once, with no effect.
    Precondition,
    /// The operation has its whole effect, and then fails.
    Postcondition,
    /// The operation is skipped, because it waits for something that is not an operation and that
    /// fails, such as an output's precondition.
    Blocked,
}

/// `later` waits for `earlier`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge<Node> {
    pub earlier: Node,
    pub later: Node,
    /// This comes back in [`crate::Reason::Terraform`]. An edge that only gathers a group at a join
    /// has no reason, and comes back as [`crate::Reason::Join`].
    pub reason: Option<ReasonId>,
}

/// `dependent` uses `dependency`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Use {
    pub dependency: UseNodeId,
    pub dependent: UseNodeId,
    /// This comes back in the [`crate::Reason`] of each link that follows from this use. A use that
    /// only gathers a group at a join has no reason.
    pub reason: Option<ReasonId>,
    /// Whether only the state records this use. If so, it binds the old object but not the new one.
    pub state_only: bool,
}
