//! The calls to providers that carry out the changes.

use crate::ChangeId;

/// An index into [`crate::Plan::operations`], and into the nodes of [`crate::Plan::graph`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OperationId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OperationKind {
    Create,
    Update,
    Delete,
    Read,
}

impl OperationKind {
    pub fn name(self) -> &'static str {
        match self {
            OperationKind::Create => "create",
            OperationKind::Update => "update",
            OperationKind::Delete => "delete",
            OperationKind::Read => "read",
        }
    }
}

/// One call to a provider.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub change: ChangeId,
    pub kind: OperationKind,
}
