//! Turns planned changes into a plan: sorts them by address, numbers their operations, and orders
//! those.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::{advice, resources::check_may_destroy};
use crate::{
    Address, Change, ChangeId, Mode, Operation, OperationId, OperationKind, Plan, Refusal,
    Resource, ResourceId,
    config::DeclarationId,
    eval::PlannedId,
    order::operations::Order,
    plan::{Basis, PlannedChanges},
    problems::Problems,
};

/// Fills a plan that has no changes yet.
pub(crate) fn assemble(
    mut plan: Plan,
    changes: PlannedChanges,
    mut problems: Problems,
) -> Result<Plan, Refusal> {
    plan.set_sorted_changes(changes);
    plan.list_resources();
    plan.number_operations(|_, _| true);

    let mut order = Order::of(&plan);
    if let Some(runs) = order.operations_that_run(&plan) {
        plan.keep_operations(&runs);
        order = Order::of(&plan);
    }

    // Only now is it known which objects a targeted destroy includes.
    if plan.basis.is_destroy {
        for (id, change) in plan.changes.iter_enumerated() {
            if change.deposed.is_none()
                && let Some(block) = plan.block_of(id)
            {
                problems.ok(check_may_destroy(block, &change.address, "destroy"));
            }
        }
    }
    if problems.has_errors() {
        return Err(problems.refuse());
    }

    plan.graph = match order.finish(&plan) {
        Ok(graph) => graph,
        Err(cycle) => {
            let hint = "The state remembers the old dependencies. Apply the new references first, \
                        and replace or remove in a second change.";
            return Err(problems.refuse_cycle(cycle, hint));
        }
    };
    problems.extend(advice::avoidable_destroys(&plan));
    plan.warnings = problems.into_sorted();
    Ok(plan)
}

impl Plan {
    /// Puts the changes in address order, which gives them their final ids.
    fn set_sorted_changes(&mut self, planned: PlannedChanges) {
        // Changes are large, so their ids are sorted instead.
        let mut order: IndexVec<ChangeId, PlannedId> = planned.indices().collect();
        order.sort_by_key(|id| {
            let change = &planned[*id].change;
            (&change.address, &change.deposed)
        });

        let mut change_ids: IndexVec<PlannedId, ChangeId> =
            index_vec![ChangeId::new(0); planned.len()];
        for (change_id, planned_id) in order.iter_enumerated() {
            change_ids[*planned_id] = change_id;
        }

        let mut unmoved: IndexVec<PlannedId, _> = planned.into_iter().map(Some).collect();
        self.changes.reserve(order.len());
        self.basis.details.reserve(order.len());
        for mut planned in order.into_iter().filter_map(|id| unmoved[id].take()) {
            for cause in &mut planned.change.causes {
                cause.source = cause.source.map(|source| source.finalized(&change_ids));
            }
            self.changes.push(planned.change);
            self.basis.details.push(planned.detail);
        }
        self.basis.change_ids = change_ids;
    }

    /// Lists every block and every resource that only the state has, and points each change at its
    /// resource.
    fn list_resources(&mut self) {
        let basis = &self.basis;
        let mut resources: Vec<(Resource, Option<DeclarationId>)> = basis
            .configuration
            .declarations
            .indices()
            .filter_map(|id| Some((declared_resource(basis, id)?, Some(id))))
            .collect();
        resources.extend(undeclared_resources(basis).map(|resource| (resource, None)));
        resources.sort_by(|(a, _), (b, _)| a.address.cmp(&b.address));

        let mut declared = basis.configuration.per_declaration(None);
        let mut undeclared: FxHashMap<Address, ResourceId> = FxHashMap::default();
        for (resource, declaration) in resources {
            let id = self.resources.next_idx();
            match declaration {
                Some(declaration) => declared[declaration] = Some(id),
                None => {
                    undeclared.insert(resource.address.clone(), id);
                }
            }
            self.resources.push(resource);
        }

        for (declaration, set_by) in basis.coverage.create_before_destroy_from.iter_enumerated() {
            if let (Some(id), Some(set_by)) = (declared[declaration], *set_by)
                && set_by != declaration
                && self.resources[id].create_before_destroy
            {
                self.resources[id].inherited_from = declared[set_by];
            }
        }

        for (change, detail) in self.changes.iter_mut().zip(&basis.details) {
            let of_block = detail
                .declaration
                .and_then(|declaration| declared[declaration]);
            change.resource =
                of_block.unwrap_or_else(|| undeclared[&change.address.without_keys()]);
        }
        self.resource_of_declaration = declared;
    }

    /// Lists the operations anew, with only those for which `runs` is true.
    fn number_operations(&mut self, runs: impl Fn(&Change, OperationKind) -> bool) {
        self.operations.clear();
        for (id, change) in self.changes.iter_mut_enumerated() {
            let mut apply = None;
            let mut delete = None;
            for &kind in change.action.operations() {
                if runs(change, kind) {
                    let operation = self.operations.push(Operation { change: id, kind });
                    match kind {
                        OperationKind::Delete => delete = Some(operation),
                        _ => apply = Some(operation),
                    }
                }
            }
            change.apply = apply;
            change.delete = delete;
        }
    }

    /// Drops the operations that do not run. As in Terraform, a destroy plan also drops their
    /// changes.
    fn keep_operations(&mut self, runs: &IndexVec<OperationId, bool>) {
        let is_kept = |operation: Option<OperationId>| operation.is_some_and(|id| runs[id]);

        if self.basis.is_destroy {
            let changes = std::mem::take(&mut self.changes);
            let details = std::mem::take(&mut self.basis.details);
            (self.changes, self.basis.details) = changes
                .into_iter()
                .zip(details)
                .filter(|(change, _)| is_kept(change.delete))
                .unzip();
            // These ids are now out of date, and nothing in a destroy plan has origins to look up.
            self.basis.change_ids.clear();
        }

        self.number_operations(|change, kind| match kind {
            OperationKind::Delete => is_kept(change.delete),
            _ => is_kept(change.apply),
        });
    }
}

/// The resource for a declaration, if it is a resource block.
fn declared_resource(basis: &Basis, declaration: DeclarationId) -> Option<Resource> {
    let configuration = &basis.configuration;
    let block = configuration.resource_block(declaration)?;

    Some(Resource {
        address: configuration.address_of(declaration)?,
        provider: configuration.provider_of(declaration)?.address.clone(),
        header: Some(block.header),
        span: Some(block.span),
        create_before_destroy: block.name.mode == Mode::Managed
            && basis.coverage.has_create_before_destroy(declaration),
        inherited_from: None,
    })
}

/// The resources that have changes but no block, in no particular order. Each is described by its
/// first object.
fn undeclared_resources(basis: &Basis) -> impl Iterator<Item = Resource> {
    let mut resources = FxHashMap::default();
    for detail in &basis.details {
        if let (None, Some(prior)) = (detail.declaration, detail.prior) {
            let object = &basis.prior_objects[prior].object;
            resources
                .entry(object.address.without_keys())
                .or_insert_with_key(|address| Resource {
                    address: address.clone(),
                    provider: object.provider.clone(),
                    header: None,
                    span: None,
                    create_before_destroy: object.create_before_destroy,
                    inherited_from: None,
                });
        }
    }
    resources.into_values()
}
