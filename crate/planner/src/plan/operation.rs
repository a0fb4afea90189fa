//! The calls to providers that carry out the changes.

use index_vec::define_index_type;

use crate::ChangeId;

define_index_type! {
    /// An index into [`crate::Plan::operations`]. The operation's node in [`crate::Plan::graph`]
    /// has the same number.
    pub struct OperationId = u32;
}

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
