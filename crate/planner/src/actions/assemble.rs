//! Puts planned changes in address order, numbers their operations and orders them.

use rustc_hash::FxHashMap;

use super::advice;
use crate::{
    Action, Address, Change, ChangeId, ModuleCall, Operation, OperationId, OperationKind,
    OutputChange, Plan, Proposal, Refusal, Resource, ResourceId,
    config::NodeId,
    order::operations::Order,
    plan::{Basis, Detail},
    problems::Problems,
};

/// `changes` are in the order of planning, and so are the sources of their causes.
pub(crate) fn assemble(
    basis: Basis,
    changes: Vec<(Change, Detail)>,
    outputs: Vec<OutputChange>,
    proposals: Vec<Proposal>,
    mut problems: Problems,
) -> Result<Plan, Refusal> {
    let configuration = basis.configuration.clone();
    let call = |site: &crate::config::tree::Site| {
        configuration.call_of(site).map(|call| ModuleCall {
            path: site.path.clone(),
            header: call.header,
            span: call.span,
        })
    };
    let mut plan = Plan::new(
        basis,
        outputs,
        proposals,
        configuration.sites.iter().filter_map(call).collect(),
    );
    plan.sort_in(changes);
    plan.list_resources();
    plan.number_operations(|_, _| true);
    let mut order = Order::of(&plan);
    if let Some(runs) = order.covered(&plan) {
        plan.narrow(&runs);
        order = Order::of(&plan);
    }
    for change in plan
        .changes
        .iter()
        .zip(&plan.basis.details)
        .filter(|(change, _)| plan.basis.destroy && change.deposed.is_none())
    {
        if let Some(block) = change.1.node.and_then(|node| configuration.block(node)) {
            problems.take(super::resources::check_may_destroy(
                block,
                &change.0.address,
                "destroy",
            ));
        }
    }
    if problems.has_errors() {
        return Err(problems.refuse());
    }
    plan.graph = match order.finish(&plan) {
        Ok(graph) => graph,
        Err(cycle) => {
            let hint = "The state remembers the old dependencies. Apply the new references first, and replace or remove in a second change.";
            return Err(problems.refuse_cycle(cycle, hint));
        }
    };
    problems.extend(advice::avoidable_destroys(&plan));
    plan.warnings = problems.into_sorted();
    Ok(plan)
}

impl Plan {
    fn sort_in(&mut self, changes: Vec<(Change, Detail)>) {
        let mut order: Vec<u32> = (0..changes.len() as u32).collect();
        let sort_key = |origin: &u32| {
            (
                &changes[*origin as usize].0.address,
                &changes[*origin as usize].0.deposed,
            )
        };
        order.sort_by(|a, b| sort_key(a).cmp(&sort_key(b)));
        let mut ids = vec![None; changes.len()];
        (0..)
            .zip(&order)
            .for_each(|(id, origin)| ids[*origin as usize] = Some(ChangeId(id)));
        let mut changes: Vec<_> = changes.into_iter().map(Some).collect();
        (self.changes, self.basis.details) = order
            .iter()
            .filter_map(|origin| changes[*origin as usize].take())
            .unzip();
        for cause in self
            .changes
            .iter_mut()
            .flat_map(|change| &mut change.causes)
        {
            cause.source = cause.source.and_then(|origin| ids[origin.0 as usize]);
        }
        self.basis.planning_order = ids;
    }

    /// Every block, then every resource that only the state knows, in address order together.
    fn list_resources(&mut self) {
        let Basis {
            configuration,
            details,
            existing,
            coverage,
            ..
        } = &self.basis;
        let mut found: Vec<(Resource, Option<NodeId>)> = Vec::new();
        for node in configuration.links.node_indices() {
            let Some(((block, address), provider)) = configuration
                .block(node)
                .zip(configuration.address_of(node))
                .zip(configuration.provider_of(node))
            else {
                continue;
            };
            let create_before_destroy = coverage.creates_first[node.index()].is_some()
                && block.name.mode == crate::Mode::Managed;
            let (header, span, provider) = (
                Some(block.header),
                Some(block.span),
                provider.address.clone(),
            );
            found.push((
                Resource {
                    address,
                    provider,
                    header,
                    span,
                    create_before_destroy,
                    inherited_from: None,
                },
                Some(node),
            ));
        }
        let mut unconfigured: FxHashMap<Address, ResourceId> = FxHashMap::default();
        for object in details
            .iter()
            .filter(|detail| detail.node.is_none())
            .filter_map(|detail| Some(&existing[detail.existing? as usize].object))
        {
            let address = object.address.without_keys();
            if unconfigured
                .insert(address.clone(), ResourceId(0))
                .is_none()
            {
                let (provider, create_before_destroy) =
                    (object.provider.clone(), object.create_before_destroy);
                found.push((
                    Resource {
                        address,
                        provider,
                        header: None,
                        span: None,
                        create_before_destroy,
                        inherited_from: None,
                    },
                    None,
                ));
            }
        }
        found.sort_by(|a, b| a.0.address.cmp(&b.0.address));
        let mut by_node = vec![None; configuration.links.node_count()];
        for (id, (resource, node)) in (0..).map(ResourceId).zip(&found) {
            match node {
                Some(node) => by_node[node.index()] = Some(id),
                None => drop(unconfigured.insert(resource.address.clone(), id)),
            }
        }
        for (resource, node) in &mut found {
            let origin = node.and_then(|node| {
                coverage.creates_first[node.index()].filter(|origin| *origin != node)
            });
            resource.inherited_from = origin
                .and_then(|origin| by_node[origin.index()])
                .filter(|_| resource.create_before_destroy);
        }
        for (change, detail) in self.changes.iter_mut().zip(details) {
            let configured = detail.node.and_then(|node| by_node[node.index()]);
            change.resource =
                configured.unwrap_or_else(|| unconfigured[&change.address.without_keys()]);
        }
        self.resources = found.into_iter().map(|(resource, _)| resource).collect();
        self.resource_of_node = by_node;
    }

    fn number_operations(&mut self, runs: impl Fn(&Change, OperationKind) -> bool) {
        use OperationKind::{Create, Delete, Read, Update};
        self.operations.clear();
        for (id, change) in (0..).map(ChangeId).zip(&mut self.changes) {
            let kinds: &[OperationKind] = match change.action {
                Action::NoOp | Action::Forget => &[],
                Action::Create => &[Create],
                Action::Read => &[Read],
                Action::Update => &[Update],
                Action::Delete => &[Delete],
                Action::DeleteThenCreate => &[Delete, Create],
                Action::CreateThenDelete => &[Create, Delete],
            };
            let (mut apply, mut delete) = (None, None);
            for &kind in kinds.iter().filter(|kind| runs(change, **kind)) {
                *(if kind == Delete {
                    &mut delete
                } else {
                    &mut apply
                }) = Some(OperationId(self.operations.len() as u32));
                self.operations.push(Operation { change: id, kind });
            }
            (change.apply, change.delete) = (apply, delete);
        }
    }

    /// Keeps only the operations that run. A destroy plan also forgets the changes, as Terraform's
    /// does.
    fn narrow(&mut self, runs: &[bool]) {
        let is_run =
            |operation: Option<OperationId>| operation.is_some_and(|id| runs[id.0 as usize]);
        if self.basis.destroy {
            let all = std::mem::take(&mut self.changes)
                .into_iter()
                .zip(std::mem::take(&mut self.basis.details));
            (self.changes, self.basis.details) =
                all.filter(|(change, _)| is_run(change.delete)).unzip();
            self.basis.planning_order.clear();
        }
        self.number_operations(|change, kind| {
            is_run(if kind == OperationKind::Delete {
                change.delete
            } else {
                change.apply
            })
        });
    }
}
