//! The things that Terraform's order is about: the operations, and the objects that are forgotten.
//!
//! Forgetting an object calls no provider, so it is no operation. But Terraform orders it like a
//! destroy, and other operations can wait for each other through it.

use super::builder::Vertex;
use crate::{
    Action, Change, ChangeId, Dialect, Operation, OperationId, OperationKind, Plan, Resource,
    ids::IdRange, plan::ChangeDetail,
};

/// A task is identified by its vertex. The operations come first, and then the forgets.
pub(super) struct Tasks<'a> {
    pub plan: &'a Plan,
    forgets: Vec<ChangeId>,
}

impl<'a> Tasks<'a> {
    pub fn new(plan: &'a Plan) -> Tasks<'a> {
        let forgets = match plan.configuration().dialect {
            Dialect::Terraform => plan
                .changes
                .indices()
                .filter(|id| plan.changes[*id].action == Action::Forget)
                .collect(),
            Dialect::OpenTofu => Vec::new(),
        };
        Tasks { plan, forgets }
    }

    pub fn all(&self) -> IdRange<Vertex> {
        IdRange::of_positions(0..self.plan.operations.len() + self.forgets.len())
    }

    pub fn forget_count(&self) -> usize {
        self.forgets.len()
    }

    pub fn change(&self, task: Vertex) -> &'a Change {
        &self.plan.changes[self.change_id(task)]
    }

    pub fn detail(&self, task: Vertex) -> &'a ChangeDetail {
        &self.plan.basis.details[self.change_id(task)]
    }

    pub fn resource(&self, task: Vertex) -> &'a Resource {
        &self.plan.resources[self.change(task).resource]
    }

    /// Whether the task destroys or forgets an object.
    pub fn is_removal(&self, task: Vertex) -> bool {
        self.operation(task)
            .is_none_or(|operation| operation.kind == OperationKind::Delete)
    }

    /// How the error for a cycle names a task.
    pub fn name(&self, task: Vertex) -> String {
        let change = self.change(task);
        match change.action {
            Action::Forget => format!("{} (forget)", change.address),
            _ if self.is_removal(task) => format!("{} (destroy)", change.address),
            _ => change.address.to_string(),
        }
    }

    fn operation(&self, task: Vertex) -> Option<&'a Operation> {
        self.plan.operations.get(OperationId::from_raw(task.raw()))
    }

    fn change_id(&self, task: Vertex) -> ChangeId {
        match self.operation(task) {
            Some(operation) => operation.change,
            None => self.forgets[task.index() - self.plan.operations.len()],
        }
    }
}
