//! A finished plan.

mod change;

use planground_lang::{Diagnostic, Value};

pub use change::{Action, ActionReason, Cause, Change, ChangeId, OutputChange, Resource, ResourceId};

use crate::{Address, CycleStep, Graph, Operation, OperationId, Proposal, State};

/// Why there is no plan.
#[derive(Clone, Debug, Default)]
pub struct Refusal {
    /// At least one error, and any warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The loop, if one of the errors is a cycle.
    pub cycle: Vec<CycleStep>,
}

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
    pub warnings: Vec<Diagnostic>,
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
pub struct Outcome {
    /// In the order of the operations. The number is an index into `errors`.
    pub dooms: Vec<(OperationId, Doom, usize)>,
    /// The apply fails if there is any, even one that dooms no operation.
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    values: Vec<Option<Value>>,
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
    pub fn find(&self, address: &Address) -> Option<ChangeId> {
        let index = self.changes.partition_point(|change| change.address < *address);
        (self.changes.get(index)?.address == *address).then_some(ChangeId(index as u32))
    }

    /// Which instance uses which, over `changes`: narrowed by where values came from, and whole within a module
    /// instance otherwise. It is acyclic without its [`crate::EdgeKind::Stored`] edges. Built on first use.
    pub fn uses(&self) -> &Graph {
        todo!()
    }

    /// Terraform's order of reading every existing object, over `changes`.
    pub fn refresh_graph(&self) -> Graph {
        todo!()
    }

    /// Final values and failing conditions. Worked out on first use.
    pub fn outcome(&self) -> &Outcome {
        todo!()
    }

    /// The state after an apply in which the operations ended so.
    pub fn state_after(&self, _ending: &dyn Fn(OperationId) -> Ending) -> State {
        todo!()
    }

    /// The state after an apply with no faults, or the errors that even such an apply meets.
    pub fn applied(&self) -> Result<State, Vec<Diagnostic>> {
        todo!()
    }

    /// Terraform's JSON plan format.
    pub fn to_json(&self) -> String {
        todo!()
    }

    /// The plan as Terraform prints it, with the cause of each replacement.
    pub fn to_text(&self) -> PlanText {
        todo!()
    }
}

pub struct PlanText {
    pub text: String,
    /// The lines, counted from 0, that each change takes.
    pub sections: Vec<(ChangeId, std::ops::Range<u32>)>,
}
