//! The operations of each instance.

use crate::{Action, NodeId, OperationId, Work};

/// The operations of one instance. A join has none.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Change {
    /// Its create or update.
    pub write: Option<OperationId>,
    pub read: Option<OperationId>,
    pub delete: Option<OperationId>,
    pub refresh: Option<OperationId>,
}

impl Change {
    /// The operation that gives the instance its new value.
    pub fn apply(self) -> Option<OperationId> {
        self.write.or(self.read)
    }

    pub fn is_replacement(self) -> bool {
        self.write.is_some() && self.delete.is_some()
    }

    /// Everything but the refresh.
    pub fn planned(self) -> impl Iterator<Item = OperationId> {
        self.delete.into_iter().chain(self.apply())
    }
}

#[derive(Debug)]
pub(super) struct Changes(Vec<Change>);

impl Changes {
    pub fn new(work: &Work) -> Self {
        let mut changes = vec![Change::default(); work.instances.len()];
        for (id, operation) in (0..).zip(&work.operations) {
            let change = &mut changes[operation.instance as usize];
            *match operation.action {
                Action::Create | Action::Update => &mut change.write,
                Action::Read => &mut change.read,
                Action::Delete => &mut change.delete,
                Action::Refresh => &mut change.refresh,
            } = Some(id);
        }
        Self(changes)
    }

    pub fn of(&self, node: NodeId) -> Change {
        self.0.get(node as usize).copied().unwrap_or_default()
    }
}
