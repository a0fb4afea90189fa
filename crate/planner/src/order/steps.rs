//! What takes a place in the order.

use super::{OperationKind, builder::Node};
use crate::{Action, Change, ChangeId, Dialect, Plan, Resource, planning::Detail};

/// The operations, and then the forgets. Terraform orders a forget as a destroy, though it calls no provider.
pub(super) struct Steps<'a> {
    pub plan: &'a Plan,
    forgets: Vec<ChangeId>,
}

impl<'a> Steps<'a> {
    pub fn new(plan: &'a Plan) -> Steps<'a> {
        let is_ordered = plan.basis.configuration.dialect == Dialect::Terraform;
        let forgets = (0..).zip(&plan.changes).filter(|(_, change)| is_ordered && change.action == Action::Forget);
        Steps { plan, forgets: forgets.map(|(id, _)| ChangeId(id)).collect() }
    }

    pub fn all(&self) -> std::ops::Range<Node> {
        0..(self.plan.operations.len() + self.forgets.len()) as Node
    }

    pub fn change_id(&self, step: Node) -> ChangeId {
        let operations = &self.plan.operations;
        operations
            .get(step as usize)
            .map_or_else(|| self.forgets[step as usize - operations.len()], |found| found.change)
    }

    pub fn change(&self, step: Node) -> &'a Change {
        &self.plan.changes[self.change_id(step).0 as usize]
    }

    pub fn detail(&self, step: Node) -> &'a Detail {
        &self.plan.basis.details[self.change_id(step).0 as usize]
    }

    pub fn resource(&self, step: Node) -> &'a Resource {
        &self.plan.resources[self.change(step).resource.0 as usize]
    }

    pub fn removes(&self, step: Node) -> bool {
        self.plan.operations.get(step as usize).is_none_or(|operation| operation.kind == OperationKind::Delete)
    }

    pub fn name(&self, step: Node) -> String {
        let change = self.change(step);
        match change.action {
            Action::Forget => format!("{} (forget)", change.address),
            _ if self.removes(step) => format!("{} (destroy)", change.address),
            _ => change.address.to_string(),
        }
    }
}
