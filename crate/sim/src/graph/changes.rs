//! Looks up the operations of an instance.

use index_vec::{IndexVec, index_vec};

use crate::{Action, InstanceId, OperationId, UseNodeId, Work};

/// The operations of one instance.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Change {
    /// Its create or its update.
    pub write: Option<OperationId>,
    pub read: Option<OperationId>,
    pub delete: Option<OperationId>,
    pub refresh: Option<OperationId>,
}

impl Change {
    /// The operation that gives the instance its new value.
    pub fn write_or_read(self) -> Option<OperationId> {
        self.write.or(self.read)
    }

    pub fn is_replacement(self) -> bool {
        self.write.is_some() && self.delete.is_some()
    }

    /// The operations that the plan lists, which are all but the refresh.
    pub fn planned(self) -> impl Iterator<Item = OperationId> {
        self.delete.into_iter().chain(self.write_or_read())
    }

    pub fn is_no_op(self) -> bool {
        self.planned().next().is_none()
    }
}

#[derive(Debug)]
pub(super) struct Changes(IndexVec<InstanceId, Change>);

impl Changes {
    pub fn new(work: &Work) -> Self {
        let mut changes = Self(index_vec![Change::default(); work.instances.len()]);
        for (id, operation) in work.operations.iter_enumerated() {
            let change = &mut changes.0[operation.instance];
            match operation.action {
                Action::Create | Action::Update => change.write = Some(id),
                Action::Read => change.read = Some(id),
                Action::Delete => change.delete = Some(id),
                Action::Refresh => change.refresh = Some(id),
            }
        }
        changes
    }

    /// The operations of an instance. A join has none.
    pub fn of(&self, node: impl Into<UseNodeId>) -> Change {
        node.into().entry_in(&self.0).unwrap_or_default()
    }
}
