//! The id types. Each one indexes its own list, so the compiler rejects an id that is used with the
//! wrong list.

use std::fmt;

use index_vec::{Idx, IndexSlice};

macro_rules! define_ids {
    ($($(#[$attribute:meta])* $visibility:vis struct $name:ident;)*) => {$(
        index_vec::define_index_type! {
            $(#[$attribute])*
            $visibility struct $name = u32;
            // The limits on the size of a plan keep every list far below 2^32 entries.
            DISABLE_MAX_INDEX_CHECK = cfg!(not(debug_assertions));
        }
    )*};
}
pub(crate) use define_ids;

define_ids! {
    /// An index into [`crate::Work::instances`].
    pub struct InstanceId;
    /// An index into [`crate::Work::operations`].
    pub struct OperationId;
    /// The resource block that an instance belongs to. The simulator only compares these.
    #[derive(Default)]
    pub struct ResourceId;
    /// A node of [`crate::Work::order`]. The operations come first, and the rest are joins.
    pub struct OrderNodeId;
    /// A node of [`crate::Work::uses`]. The instances come first, and the rest are joins.
    pub struct UseNodeId;
    /// The caller's own number for why an edge exists. The simulator only hands it back.
    pub struct ReasonId;

    /// An index into [`crate::Variant::rollouts`].
    pub struct RolloutId;
    /// An index into [`crate::Graph::steps`].
    pub struct StepId;
    /// An index into [`crate::Graph::nodes`]. The operations come first.
    pub struct NodeId;
    /// An index into [`crate::Graph::links`].
    pub struct LinkId;

    /// An index into [`crate::Settings::limits`].
    pub struct LimitId;
    /// An index into [`crate::Settings::behaviours`].
    #[derive(Default)]
    pub struct BehaviourId;
    /// An index into [`crate::Settings::buckets`].
    pub struct BucketId;
    /// An index into [`crate::Settings::capacities`].
    pub struct CapacityId;
    /// An index into [`crate::Settings::quotas`].
    pub struct QuotaId;
    /// An index into [`crate::Settings::services`].
    pub struct ServiceId;

    /// One distinct value of `conflicts_on`. The caller numbers these from zero.
    pub struct ConflictKey;
    /// One distinct value of `locks_on`. The caller numbers these from zero.
    pub struct LockKey;
    /// One distinct value of `unique`. The caller numbers these from zero.
    pub struct NameKey;
    /// One distinct value of `unique` together with `unique_unless_same`. The caller numbers these
    /// from zero.
    pub struct ContentsKey;

    /// An index into [`crate::Trace::events`].
    pub struct EventId;
}

impl From<OperationId> for NodeId {
    #[inline]
    fn from(operation: OperationId) -> Self {
        Self::from_foreign(operation)
    }
}

impl From<OperationId> for OrderNodeId {
    fn from(operation: OperationId) -> Self {
        Self::from_foreign(operation)
    }
}

impl From<InstanceId> for UseNodeId {
    #[inline]
    fn from(instance: InstanceId) -> Self {
        Self::from_foreign(instance)
    }
}

impl UseNodeId {
    /// This node's entry in a table that has one for each instance. A join has none.
    pub(crate) fn entry_in<T: Copy>(self, table: &IndexSlice<InstanceId, [T]>) -> Option<T> {
        table.get(InstanceId::from_foreign(self)).copied()
    }
}

/// Consecutive ids, from `start` up to but not including `end`. Rust's own `Range` can only be
/// iterated over built-in number types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct IdRange<Id> {
    pub start: Id,
    pub end: Id,
}

impl<Id: Idx> IdRange<Id> {
    pub fn new(start: Id, end: Id) -> Self {
        Self { start, end }
    }

    /// The ids from `first` up to and including `last`.
    pub fn inclusive(first: Id, last: Id) -> Self {
        Self::new(first, Id::from_usize(last.index() + 1))
    }

    /// The ids of a list with `length` entries.
    pub fn below(length: usize) -> Self {
        Self::new(Id::from_usize(0), Id::from_usize(length))
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Id> + ExactSizeIterator + Clone {
        (self.start.index()..self.end.index()).map(Id::from_usize)
    }

    pub fn len(self) -> usize {
        self.iter().len()
    }

    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    pub fn contains(self, id: Id) -> bool {
        self.start <= id && id < self.end
    }
}

impl<Id: fmt::Debug> fmt::Debug for IdRange<Id> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}..{:?}", self.start, self.end)
    }
}

/// The length that a table needs in order to have an entry for each of these ids.
pub(crate) fn table_length<Id: Idx>(ids: impl Iterator<Item = Id>) -> usize {
    ids.max().map_or(0, |highest| highest.index() + 1)
}
