//! Groups operations by the limits that apply to them.
//!
//! The groups form a tree. Each branch adds one limit to those of its parent, the widest limits
//! nearest the root, and an operation sits in the branch that has exactly its limits. When a limit
//! is full, the queue can therefore set whole branches aside.

use std::cmp::Reverse;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::ids::define_ids;
use crate::lists::Lists;
use crate::{IdRange, Limit, LimitId, OperationId};

define_ids! {
    /// A branch of a [`LimitTree`], or its root.
    pub(crate) struct BranchId;
}

#[derive(Debug)]
pub(crate) struct LimitTree {
    /// The root has no parent and no limit, so its entry is `None`.
    branches: IndexVec<BranchId, Option<Branch>>,
    branch_of: IndexVec<OperationId, BranchId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Branch {
    pub id: BranchId,
    pub parent: BranchId,
    pub limit: LimitId,
}

impl LimitTree {
    /// The root holds the operations to which no limit applies.
    pub const ROOT: BranchId = BranchId::from_raw_unchecked(0);

    pub fn new(operation_count: usize, limits: &IndexVec<LimitId, Limit>) -> Self {
        let mut widest_first: Vec<LimitId> = limits.indices().collect();
        widest_first.sort_by_key(|&limit| Reverse(limits[limit].operations.len()));
        let selections = widest_first.iter().flat_map(|&limit| {
            let operations = limits[limit].operations.iter();
            operations.map(move |&operation| (operation, limit))
        });
        let limits_of = Lists::new(operation_count, selections);

        let mut branches: IndexVec<BranchId, Option<Branch>> = index_vec![None];
        let mut children = FxHashMap::default();
        let mut branch_of = IndexVec::with_capacity(operation_count);
        for operation in IdRange::<OperationId>::below(operation_count).iter() {
            let mut parent = Self::ROOT;
            for &limit in &limits_of[operation] {
                // A limit that lists an operation twice still gives it only one slot.
                if branches[parent].is_some_and(|branch| branch.limit == limit) {
                    continue;
                }
                parent = *children.entry((parent, limit)).or_insert_with(|| {
                    let id = branches.next_idx();
                    branches.push(Some(Branch { id, parent, limit }))
                });
            }
            branch_of.push(parent);
        }

        Self {
            branches,
            branch_of,
        }
    }

    pub fn ids(&self) -> IdRange<BranchId> {
        IdRange::below(self.branches.len())
    }

    /// A branch's parent and limit. The root has neither.
    pub fn branch(&self, id: BranchId) -> Option<Branch> {
        self.branches[id]
    }

    pub fn branch_of(&self, operation: OperationId) -> BranchId {
        self.branch_of[operation]
    }

    /// A branch and its ancestors, without the root.
    pub fn path_to_root(&self, id: BranchId) -> impl Iterator<Item = Branch> {
        std::iter::successors(self.branch(id), |branch| self.branch(branch.parent))
    }

    /// The limits that apply to an operation, the narrowest first.
    pub fn limits_of(&self, operation: OperationId) -> impl Iterator<Item = LimitId> {
        self.path_to_root(self.branch_of(operation))
            .map(|branch| branch.limit)
    }
}
