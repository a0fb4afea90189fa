//! What takes a place in the order.

use super::builder::Vertex;
use crate::{Action, Change, ChangeId, Dialect, OperationKind, Plan, Resource, plan::Detail};

/// The operations, and then the forgets. Terraform orders a forget as a destroy, though it calls no
/// provider.
pub(super) struct Steps<'a> {
    pub plan: &'a Plan,
    forgets: Vec<ChangeId>,
}

impl<'a> Steps<'a> {
    pub fn new(plan: &'a Plan) -> Steps<'a> {
        let is_ordered = plan.basis.configuration.dialect == Dialect::Terraform;
        let forgets = (0..)
            .zip(&plan.changes)
            .filter(|(_, change)| is_ordered && change.action == Action::Forget);
        Steps {
            plan,
            forgets: forgets.map(|(id, _)| ChangeId(id)).collect(),
        }
    }

    pub fn all(&self) -> std::ops::Range<Vertex> {
        0..(self.plan.operations.len() + self.forgets.len()) as Vertex
    }

    pub fn change_id(&self, step: Vertex) -> ChangeId {
        let operations = &self.plan.operations;
        operations.get(step as usize).map_or_else(
            || self.forgets[step as usize - operations.len()],
            |found| found.change,
        )
    }

    pub fn change(&self, step: Vertex) -> &'a Change {
        &self.plan.changes[self.change_id(step).0 as usize]
    }

    pub fn detail(&self, step: Vertex) -> &'a Detail {
        &self.plan.basis.details[self.change_id(step).0 as usize]
    }

    pub fn resource(&self, step: Vertex) -> &'a Resource {
        &self.plan.resources[self.change(step).resource.0 as usize]
    }

    pub fn removes(&self, step: Vertex) -> bool {
        self.plan
            .operations
            .get(step as usize)
            .is_none_or(|operation| operation.kind == OperationKind::Delete)
    }

    pub fn name(&self, step: Vertex) -> String {
        let change = self.change(step);
        match change.action {
            Action::Forget => format!("{} (forget)", change.address),
            _ if self.removes(step) => format!("{} (destroy)", change.address),
            _ => change.address.to_string(),
        }
    }
}
