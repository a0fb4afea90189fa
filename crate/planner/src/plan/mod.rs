//! What a finished plan holds. The modules that make a plan, order it and apply it all build on
//! these types.

mod basis;
mod change;
mod operation;

use std::cell::OnceCell;

use planground_lang::{Diagnostic, Value};

pub(crate) use basis::{Basis, Detail, Remembered};
pub use change::{
    Action, ActionReason, Cause, Change, ChangeId, ModuleCall, OutputChange, Resource, ResourceId,
};
pub use operation::{Operation, OperationId, OperationKind};

use crate::{Address, Configuration, Graph, Proposal};

pub struct Plan {
    pub resources: Vec<Resource>,
    /// In address order, unchanged instances included. A deposed object follows its instance.
    pub changes: Vec<Change>,
    /// In the order of their changes. The two of a replacement are in the order in which they run.
    pub operations: Vec<Operation>,
    /// Terraform's order of the operations.
    pub graph: Graph,
    pub outputs: Vec<OutputChange>,
    pub proposals: Vec<Proposal>,
    pub modules: Vec<ModuleCall>,
    pub warnings: Vec<Diagnostic>,
    pub(crate) basis: Basis,
    pub(crate) resource_of_node: Vec<Option<ResourceId>>,
    remembered: OnceCell<Remembered>,
    pub(crate) uses: OnceCell<Graph>,
    pub(crate) outcome: OnceCell<Outcome>,
}

/// How an operation is bound to go wrong, whatever the cloud does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doom {
    /// A precondition or an argument fails: the operation fails at once and has no effect.
    Before,
    /// A postcondition fails: the operation does its work, and then fails.
    After,
    /// Something that it waits for fails, such as a variable's validation: it never starts.
    Blocked,
}

/// What the apply works out once every value is known.
#[derive(Default)]
pub struct Outcome {
    /// In the order of the operations. The number is an index into `errors`.
    pub dooms: Vec<(OperationId, Doom, usize)>,
    /// The apply fails if there is any, even one that dooms no operation.
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    pub(crate) values: Vec<Option<Value>>,
    /// Each root output that could be evaluated, with its node.
    pub(crate) outputs: Vec<(crate::config::NodeId, std::rc::Rc<str>, Value)>,
}

impl Outcome {
    /// The object after its create, update or read, or as it stays.
    pub fn value(&self, change: ChangeId) -> Option<&Value> {
        self.values[change.0 as usize].as_ref()
    }
}

/// How an operation ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Completed,
    /// It changed nothing, unless its doom was [`Doom::After`].
    Failed,
    /// A create that timed out leaves a tainted object.
    TimedOut,
    Skipped,
}

impl Plan {
    /// A plan with no changes yet.
    pub(crate) fn new(
        basis: Basis,
        outputs: Vec<OutputChange>,
        proposals: Vec<Proposal>,
        modules: Vec<ModuleCall>,
    ) -> Plan {
        Plan {
            resources: Vec::new(),
            changes: Vec::new(),
            operations: Vec::new(),
            graph: Graph::new(),
            outputs,
            proposals,
            modules,
            warnings: Vec::new(),
            basis,
            resource_of_node: Vec::new(),
            remembered: OnceCell::new(),
            uses: OnceCell::new(),
            outcome: OnceCell::new(),
        }
    }

    pub fn configuration(&self) -> &Configuration {
        &self.basis.configuration
    }

    /// Whether an apply would do anything, if only to move or import an object or to change an
    /// output.
    pub fn has_changes(&self) -> bool {
        !self.changes.iter().all(Change::leaves_all_as_it_is)
            || self
                .outputs
                .iter()
                .any(|output| output.action != Action::NoOp)
    }

    /// Whether an instance's block has an argument or a nested block at a path such as
    /// `node.0.spot`, whatever its value.
    pub fn writes_argument(&self, change: ChangeId, path: &str) -> bool {
        let block = self.basis.details[change.0 as usize]
            .node
            .and_then(|node| self.configuration().block(node));
        let names: Vec<&str> = path
            .split('.')
            .filter(|step| step.parse::<u64>().is_err())
            .collect();
        block.is_some_and(|block| block.template.has(&names))
    }

    pub fn find(&self, address: &Address) -> Option<ChangeId> {
        let index = self
            .changes
            .partition_point(|change| change.address < *address);
        (self.changes.get(index)?.address == *address).then_some(ChangeId(index as u32))
    }

    /// The arguments that the configuration gives an instance, as an object. Nothing stored is
    /// mixed in.
    pub fn configured_arguments(&self, change: ChangeId) -> Option<&Value> {
        let detail = &self.basis.details[change.0 as usize];
        detail
            .before_ignoring
            .as_deref()
            .or(detail.arguments.as_ref())
    }

    /// The change that a number in a value's origins or causes stands for.
    pub fn origin(&self, number: u32) -> Option<ChangeId> {
        *self.basis.planning_order.get(number as usize)?
    }

    pub(crate) fn remembered(&self) -> &Remembered {
        self.remembered.get_or_init(|| Remembered::of(&self.basis))
    }
}

pub struct PlanText {
    pub text: String,
    /// The lines, counted from 0, that each change takes.
    pub sections: Vec<(ChangeId, std::ops::Range<u32>)>,
}
