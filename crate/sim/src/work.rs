//! The first layer of input: what a plan asks for.

use crate::{InstanceId, NodeId};

/// The instances and operations of one plan, with the two graphs that order them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Work {
    /// Every instance in address order, unchanged ones included. A deposed object is an entry of
    /// its own, right after its instance.
    pub instances: Vec<Instance>,
    /// In any order. An instance has at most one delete and one create, update or read.
    pub operations: Vec<Operation>,
    /// Terraform's order. Nodes below `operations.len()` are operations, and any higher number is a
    /// join.
    pub order: Vec<Edge>,
    /// Which instance uses which. Nodes below `instances.len()` are instances, and any higher
    /// number is a join.
    pub uses: Vec<Use>,
    /// Terraform's order of refreshes. Its nodes are numbered as those of `uses`.
    pub refresh_order: Vec<Edge>,
}

/// The `reason` of an edge that only gathers a group at a join. It comes back as
/// [`crate::Reason::Join`].
pub const JOIN: u32 = u32::MAX;

impl Work {
    /// Appends an [`Action::Refresh`] for every object that exists. Operations keep their ids, and
    /// joins move up.
    pub fn add_refresh(&mut self, order: Vec<Edge>) {
        self.refresh_order = order;
        let planned = self.operations.len() as u32;
        let existing = (0..)
            .zip(&self.instances)
            .filter(|(_, instance)| instance.before != Before::Absent);
        self.operations
            .extend(existing.map(|(instance, _)| Operation::new(instance, Action::Refresh)));
        let added = self.operations.len() as u32 - planned;
        for node in self
            .order
            .iter_mut()
            .flat_map(|edge| [&mut edge.earlier, &mut edge.later])
        {
            if *node >= planned {
                *node += added;
            }
        }
    }
}

/// A resource instance, a data source instance or a deposed object.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Instance {
    /// A stable hash of the address, from which chance is drawn.
    pub hash: u64,
    /// The same small number for all instances of one resource block.
    pub resource: u32,
    pub before: Before,
    /// Whether its destroy comes after the creates and updates around it, inherited or not. True
    /// when deposed.
    pub create_before_destroy: bool,
}

/// What exists of an instance before the run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Before {
    /// Nothing yet. Data sources are always absent: they are not objects.
    #[default]
    Absent,
    Healthy,
    /// It exists and is never healthy, so it is already down for a rollout.
    Tainted,
    /// Left over from a replacement that created first. It is healthy until it is destroyed.
    Deposed,
}

/// One call to a provider. A replacement is two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Operation {
    pub instance: InstanceId,
    pub action: Action,
    /// A condition that is known to fail once the operation is reached.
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
    /// A data source that is read during the apply.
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
    /// Something that it waits for fails outside any operation, so it is skipped.
    Blocked,
}

/// `later` waits for `earlier`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub earlier: NodeId,
    pub later: NodeId,
    /// The caller's own number, handed back in [`crate::Reason::Terraform`].
    pub reason: u32,
}

/// `dependent` uses `dependency`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Use {
    pub dependency: NodeId,
    pub dependent: NodeId,
    /// The caller's own number, handed back in the [`crate::Reason`] of each edge that follows from
    /// this one.
    pub reason: u32,
    /// Known only from state, so it binds the old object and not the new one.
    pub state_only: bool,
}
