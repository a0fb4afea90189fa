//! Terraform's order of a plan's operations.

use petgraph::{
    graph::NodeIndex,
    visit::{Dfs, Reversed},
};
use rustc_hash::FxHashSet;

use super::{
    CycleStep, EdgeKind, Graph, OperationKind, Reason,
    builder::{Builder, Node},
    creates::{self, Stations},
    destroys::Destroys,
};
use crate::{Plan, ProviderAddress, cycle};

/// The order before it is checked for loops.
pub(crate) struct Order {
    builder: Builder,
    stations: Stations,
}

fn provider_of(plan: &Plan, operation: Node) -> &ProviderAddress {
    &plan.resources[plan.changes[plan.operations[operation as usize].change.0 as usize].resource.0 as usize].provider
}

/// Whether each node is one of `starts`, or comes before one. With `forwards`, after one.
fn reach(graph: &Graph, starts: impl Iterator<Item = Node>, forwards: bool) -> Vec<bool> {
    let mut search = Dfs::empty(graph);
    search.stack.extend(starts.map(|node| NodeIndex::new(node as usize)));
    let mut reached = vec![false; graph.node_count()];
    while let Some(node) = if forwards { search.next(graph) } else { search.next(Reversed(graph)) } {
        reached[node.index()] = true;
    }
    reached
}

impl Order {
    pub fn of(plan: &Plan) -> Order {
        let mut builder = Builder::new(plan.operations.len());
        let stations = creates::add(plan, &mut builder);
        let deletes = (0..).zip(&plan.operations).filter(|(_, operation)| operation.kind == OperationKind::Delete);
        let deletes: Vec<Node> = deletes.map(|(node, _)| node).collect();
        if deletes.is_empty() {
            return Order { builder, stations };
        }
        let configuration = &plan.basis.configuration;
        if configuration.sites.iter().any(|site| !site.module.providers.is_empty()) {
            for &delete in &deletes {
                let block =
                    configuration.stored_provider(provider_of(plan, delete)).and_then(|provider| provider.block);
                if let Some(configured) = block.and_then(|block| stations.exits[block.index()]) {
                    builder.edge(configured, delete, Reason { kind: EdgeKind::Provider, span: None });
                }
            }
        }
        let (tangled, kept) = untangle_providers(plan, &builder, &deletes);
        let destroys = Destroys::new(plan, true);
        destroys.add(&mut builder, &tangled);
        kept.into_iter()
            .for_each(|(delete, other)| destroys.link(&mut builder, delete, other, EdgeKind::DependentDestroyed));
        Order { builder, stations }
    }

    /// Which operations run, if targets or exclusions leave any out.
    pub fn covered(&self, plan: &Plan) -> Option<Vec<bool>> {
        let coverage = Some(&plan.basis.coverage).filter(|coverage| coverage.is_partial())?;
        let is_named =
            |node: &Node| coverage.names(&plan.changes[plan.operations[*node as usize].change.0 as usize].address);
        let named = (0..plan.operations.len() as Node).filter(is_named);
        let blocks = plan
            .basis
            .configuration
            .links
            .node_indices()
            .filter(|node| coverage.is_targeted() && coverage.names_block(*node));
        let starts = named.chain(blocks.filter_map(|node| self.stations.entries[node.index()]));
        let reached = reach(&self.builder.graph(), starts, !coverage.is_targeted());
        let runs: Vec<bool> =
            reached[..plan.operations.len()].iter().map(|reached| *reached == coverage.is_targeted()).collect();
        runs.contains(&false).then_some(runs)
    }

    pub fn finish(self, plan: &Plan) -> Result<Graph, Vec<CycleStep>> {
        let graph = self.builder.graph();
        if cycle::sorted(&graph).is_some() {
            return Ok(self.builder.finish());
        }
        let name = |node: NodeIndex| {
            let operation = plan.operations.get(node.index())?;
            let suffix = if operation.kind == OperationKind::Delete { " (destroy)" } else { "" };
            Some(format!("{}{suffix}", plan.changes[operation.change.0 as usize].address))
        };
        let mut steps: Vec<CycleStep> = Vec::new();
        for edge in cycle::find(&graph, |node| node.index() < plan.operations.len()) {
            let edge = &graph.raw_edges()[edge.index()];
            steps.extend(name(edge.target()).map(|name| CycleStep {
                name,
                reason: Reason::JOIN,
                explanation: String::new(),
            }));
            let Some(step) = steps.last_mut() else { continue };
            if step.reason == Reason::JOIN {
                step.reason = edge.weight;
            }
            if let Some(earlier) = name(edge.source()) {
                step.explanation = step.reason.kind.explain(&earlier);
                let header = plan.resources
                    [plan.changes[plan.operations[edge.source().index()].change.0 as usize].resource.0 as usize]
                    .header;
                step.reason.span = step.reason.span.or(header);
            }
        }
        Err(steps)
    }
}

/// A destroy is not ordered before another provider's operation where that would close a loop, as it does when a
/// provider is configured from a resource. Gives the destroys on such loops, and the pairs that remain of them.
fn untangle_providers(plan: &Plan, creates: &Builder, deletes: &[Node]) -> (FxHashSet<Node>, Vec<(Node, Node)>) {
    let mut providers = (0..plan.operations.len() as Node).map(|operation| provider_of(plan, operation));
    if providers.all(|provider| provider == provider_of(plan, 0)) {
        return Default::default();
    }
    // Terraform decides this before create_before_destroy turns edges round.
    let destroys = Destroys::new(plan, false);
    let mut trial = creates.clone();
    destroys.add(&mut trial, &FxHashSet::default());
    let looping = cycle::tangled(&trial.graph());
    let tangled: Vec<Node> = deletes.iter().copied().filter(|delete| looping[*delete as usize]).collect();
    let left_out = tangled.iter().copied().collect();
    if tangled.is_empty() {
        return Default::default();
    }
    let mut trial = creates.clone();
    destroys.add(&mut trial, &left_out);
    let pairs =
        tangled.iter().flat_map(|delete| destroys.dependencies(*delete).into_iter().map(|other| (*delete, other)));
    let (mut kept, across): (Vec<_>, Vec<_>) =
        pairs.partition(|(delete, other)| provider_of(plan, *delete) == provider_of(plan, *other));
    kept.iter().for_each(|(delete, other)| trial.edge(*delete, *other, Reason::JOIN));
    let mut graph = trial.graph();
    for pairs in across.chunk_by(|a, b| a.0 == b.0) {
        let earlier = reach(&graph, [pairs[0].0].into_iter(), false);
        for &(delete, other) in pairs.iter().filter(|(_, other)| !earlier[*other as usize]) {
            graph.add_edge(NodeIndex::new(delete as usize), NodeIndex::new(other as usize), Reason::JOIN);
            kept.push((delete, other));
        }
    }
    (left_out, kept)
}
