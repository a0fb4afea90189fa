//! The types of a finished plan. The modules that make a plan, order it and work out its result all
//! build on them.

mod basis;
mod change;
mod operation;
mod outcome;
mod recorded_dependencies;

use std::cell::OnceCell;

use index_vec::IndexVec;
use planground_lang::{Diagnostic, OriginId, Value, budget::Budget};

pub(crate) use basis::{Basis, ChangeDetail, PlannedChange, PlannedChanges};
pub use change::{
    Action, ActionReason, Cause, Change, ChangeId, Guess, ModuleCall, OutputChange, Resource,
    ResourceId,
};
pub use operation::{Operation, OperationId, OperationKind};
pub use outcome::{ApplyErrorId, ApplyOutcome, Ending, FailurePoint, OperationFailure};
pub(crate) use recorded_dependencies::RecordedDependencies;

use crate::{
    Address, Configuration, Graph, Proposal, ProviderAddress,
    config::{PerDeclaration, contents::ResourceBlock},
    eval::Origin,
};

pub struct Plan {
    /// Every block, and every resource that only the state still has, in address order.
    pub resources: IndexVec<ResourceId, Resource>,
    /// Every instance in address order, whether it changes or not. A deposed object follows its
    /// instance.
    pub changes: IndexVec<ChangeId, Change>,
    /// These are in the order of their changes. The two operations of a replacement are in the
    /// order in which they run.
    pub operations: IndexVec<OperationId, Operation>,
    /// Terraform's order of the operations.
    pub graph: Graph,
    pub outputs: Vec<OutputChange>,
    pub proposals: Vec<Proposal>,
    pub modules: Vec<ModuleCall>,
    pub warnings: Vec<Diagnostic>,
    pub(crate) basis: Basis,
    pub(crate) resource_of_declaration: PerDeclaration<Option<ResourceId>>,
    /// Pairs of a dependency and its dependent that only an imported log suggests.
    pub(crate) inferred_dependencies: Vec<(ResourceId, ResourceId)>,

    // These are worked out on first use, since many callers never need them.
    recorded_dependencies: OnceCell<RecordedDependencies>,
    pub(crate) uses: OnceCell<Graph>,
    pub(crate) outcome: OnceCell<ApplyOutcome>,
}

impl Plan {
    /// A plan that has no resources, changes or operations yet.
    pub(crate) fn new(basis: Basis, outputs: Vec<OutputChange>, proposals: Vec<Proposal>) -> Plan {
        let configuration = &basis.configuration;
        let modules = configuration.modules.iter().filter_map(|module| {
            let call = configuration.call_of(module)?;
            Some(ModuleCall {
                path: module.path.clone(),
                header: call.header,
                span: call.span,
            })
        });

        Plan {
            resources: IndexVec::new(),
            changes: IndexVec::new(),
            operations: IndexVec::new(),
            graph: Graph::new(),
            outputs,
            proposals,
            modules: modules.collect(),
            warnings: Vec::new(),
            basis,
            resource_of_declaration: IndexVec::new(),
            inferred_dependencies: Vec::new(),
            recorded_dependencies: OnceCell::new(),
            uses: OnceCell::new(),
            outcome: OnceCell::new(),
        }
    }

    pub fn configuration(&self) -> &Configuration {
        &self.basis.configuration
    }

    /// A copy of what planning left of the budget, for further work on this plan to go on from.
    pub fn budget(&self) -> Budget {
        self.basis.remaining_budget.clone()
    }

    /// Whether an apply would do anything, if only to move or import an object or to change an
    /// output.
    pub fn has_changes(&self) -> bool {
        self.changes.iter().any(Change::has_effect)
            || self
                .outputs
                .iter()
                .any(|output| output.action != Action::NoOp)
    }

    /// Finds the change of an instance. If the instance has only deposed objects, this gives the
    /// first of those.
    pub fn find(&self, address: &Address) -> Option<ChangeId> {
        let id = ChangeId::new(
            self.changes
                .raw
                .partition_point(|change| change.address < *address),
        );
        (self.changes.get(id)?.address == *address).then_some(id)
    }

    /// Whether an instance's block has an argument or a nested block at a path such as
    /// `node.0.spot`, whatever its value.
    pub fn writes_argument(&self, change: ChangeId, path: &str) -> bool {
        let names: Vec<&str> = path
            .split('.')
            .filter(|step| step.parse::<u64>().is_err())
            .collect();
        self.block_of(change)
            .is_some_and(|block| block.body.has_path(&names))
    }

    /// The arguments that the configuration gives an instance, as an object. They are not affected
    /// by `ignore_changes`.
    pub fn configured_arguments(&self, change: ChangeId) -> Option<&Value> {
        let detail = &self.basis.details[change];
        detail
            .arguments_before_ignoring
            .as_deref()
            .or(detail.arguments.as_ref())
    }

    /// The arguments of a provider's block, as an object. It is empty if there is no such block, as
    /// in an imported plan.
    pub fn provider_arguments(&self, provider: &ProviderAddress) -> Value {
        let configured = self.basis.provider_blocks.get(provider).cloned();
        configured.unwrap_or_else(|| Value::object([]))
    }

    /// The change that one of a value's origins stands for.
    pub fn origin(&self, origin: OriginId) -> Option<ChangeId> {
        let planned = Origin::from(origin).instance()?;
        self.basis.change_ids.get(planned).copied()
    }

    /// The block of a change, if the configuration still has it.
    pub(crate) fn block_of(&self, change: ChangeId) -> Option<&ResourceBlock> {
        self.configuration()
            .resource_block(self.basis.details[change].declaration?)
    }

    pub(crate) fn recorded_dependencies(&self) -> &RecordedDependencies {
        self.recorded_dependencies
            .get_or_init(|| RecordedDependencies::of(&self.basis))
    }
}
