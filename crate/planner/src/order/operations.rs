//! Terraform's order of a plan's operations.

use petgraph::{
    graph::NodeIndex,
    visit::{Dfs, Reversed},
};
use rustc_hash::FxHashSet;

use super::{
    builder::{Builder, Vertex},
    creates::{self, Stations},
    destroys::Destroys,
    steps::Steps,
};
use crate::{Address, ChangeId, CycleStep, Dialect, EdgeKind, Graph, Key, Plan, Reason, cycle};

/// The order before it is checked for loops.
pub(crate) struct Order {
    builder: Builder,
    stations: Stations,
}

/// Whether each node is one of `starts`, or comes before one. With `forwards`, after one.
fn reach(graph: &Graph, starts: impl Iterator<Item = Vertex>, forwards: bool) -> Vec<bool> {
    let mut search = Dfs::empty(graph);
    search
        .stack
        .extend(starts.map(|node| NodeIndex::new(node as usize)));
    let mut reached = vec![false; graph.node_count()];
    while let Some(node) = if forwards {
        search.next(graph)
    } else {
        search.next(Reversed(graph))
    } {
        reached[node.index()] = true;
    }
    reached
}

impl Order {
    pub fn of(plan: &Plan) -> Order {
        let mut builder = Builder::new(plan.operations.len());
        let steps = Steps::new(plan);
        // The forgets become the first joins.
        steps
            .all()
            .skip(plan.operations.len())
            .for_each(|_| _ = builder.join());
        let stations = creates::add(plan, &mut builder);
        let deletes: Vec<Vertex> = steps.all().filter(|step| steps.removes(*step)).collect();
        if deletes.is_empty() {
            return Order { builder, stations };
        }
        let configuration = &plan.basis.configuration;
        if configuration
            .sites
            .iter()
            .any(|site| !site.module.providers.is_empty())
        {
            for &delete in &deletes {
                let block = configuration
                    .stored_provider(&steps.resource(delete).provider)
                    .and_then(|provider| provider.block);
                if let Some(configured) = block.and_then(|block| stations.exits[block.index()]) {
                    builder.edge(
                        configured,
                        delete,
                        Reason {
                            kind: EdgeKind::Provider,
                            span: None,
                        },
                    );
                }
            }
        }
        let (tangled, kept) = untangle_providers(&steps, &builder, &deletes);
        let destroys = Destroys::new(&steps, true);
        destroys.add(&mut builder, &tangled);
        kept.into_iter().for_each(|(delete, other)| {
            destroys.link(&mut builder, delete, other, EdgeKind::DependentDestroyed)
        });
        Order { builder, stations }
    }

    /// Which operations run, if targets or exclusions leave any out.
    pub fn covered(&self, plan: &Plan) -> Option<Vec<bool>> {
        let coverage = Some(&plan.basis.coverage).filter(|coverage| coverage.is_partial())?;
        let steps = Steps::new(plan);
        let named = steps
            .all()
            .filter(|step| coverage.names(&steps.change(*step).address));
        let mut starts: Vec<Vertex> = named.collect();
        let configuration = &plan.basis.configuration;
        // Terraform's apply reaches back from a targeted block, and OpenTofu's only from instances
        // with work to do.
        match configuration.dialect {
            _ if !coverage.is_targeted() => {}
            _ if plan.basis.destroy => starts.extend(dependents_of_targeted_data(&steps)),
            Dialect::Terraform => {
                let blocks = configuration
                    .links
                    .node_indices()
                    .filter(|node| coverage.names_block(*node));
                starts.extend(blocks.filter_map(|node| self.stations.entries[node.index()]));
            }
            Dialect::OpenTofu => {
                let is_named = |id: &ChangeId| coverage.names(&plan.changes[id.0 as usize].address);
                starts.extend(
                    self.stations
                        .checked
                        .iter()
                        .filter(|(id, _)| is_named(id))
                        .map(|(_, node)| node),
                );
            }
        }
        let reached = reach(
            &self.builder.graph(),
            starts.into_iter(),
            !coverage.is_targeted(),
        );
        let runs: Vec<bool> = reached[..plan.operations.len()]
            .iter()
            .map(|reached| *reached == coverage.is_targeted())
            .collect();
        runs.contains(&false).then_some(runs)
    }

    pub fn finish(self, plan: &Plan) -> Result<Graph, Vec<CycleStep>> {
        let graph = self.builder.graph();
        if cycle::sorted(&graph).is_some() {
            return Ok(self.builder.finish());
        }
        let steps = Steps::new(plan);
        let step_at = |node: NodeIndex| {
            Some(node.index() as Vertex).filter(|node| steps.all().contains(node))
        };
        let mut path: Vec<CycleStep> = Vec::new();
        for edge in cycle::find(&graph, |node| step_at(node).is_some()) {
            let edge = &graph.raw_edges()[edge.index()];
            let waiting = |step| CycleStep {
                name: steps.name(step),
                reason: Reason::JOIN,
                explanation: String::new(),
            };
            path.extend(step_at(edge.target()).map(waiting));
            let Some(last) = path.last_mut() else {
                continue;
            };
            if last.reason == Reason::JOIN {
                last.reason = edge.weight;
            }
            if let Some(earlier) = step_at(edge.source()) {
                last.explanation = last.reason.kind.explain(&steps.name(earlier));
                last.reason.span = last.reason.span.or(steps.resource(earlier).header);
            }
        }
        Err(path)
    }
}

/// A targeted data source has nothing to destroy, but what depended on it goes all the same.
fn dependents_of_targeted_data(steps: &Steps<'_>) -> Vec<Vertex> {
    let (basis, remembered) = (&steps.plan.basis, steps.plan.remembered());
    let readings = basis.readings.iter().map(|reading| &reading.object.address);
    let targeted: Vec<&Address> = readings
        .filter(|address| basis.coverage.names(address))
        .collect();
    let blocks: FxHashSet<Address> = targeted
        .iter()
        .map(|address| address.without_keys())
        .collect();
    let places: FxHashSet<Address> = targeted
        .into_iter()
        .map(|address| Address {
            key: Key::None,
            ..address.clone()
        })
        .collect();
    let holds = remembered.ancestry.holding(&blocks);
    let depends = |step: &Vertex| {
        let Some(set) = remembered
            .of_change(steps.detail(*step))
            .filter(|set| holds[*set as usize])
        else {
            return false;
        };
        // One in the same module counts only in the same instance of it.
        let (module, instance) = (
            &steps.resource(*step).address.module,
            &steps.change(*step).address.module,
        );
        let counts = |block: &Address| match block.module == *module {
            true => places.contains(&Address {
                module: instance.clone(),
                ..block.clone()
            }),
            false => blocks.contains(block),
        };
        module == instance
            || remembered
                .ancestry
                .resources(set, |_| true)
                .into_iter()
                .any(counts)
    };
    steps.all().filter(depends).collect()
}

/// A destroy is not ordered before another provider's operation where that would close a loop, as
/// it does when a provider is configured from a resource. Gives the destroys on such loops, and the
/// pairs that remain of them.
fn untangle_providers(
    steps: &Steps<'_>,
    creates: &Builder,
    deletes: &[Vertex],
) -> (FxHashSet<Vertex>, Vec<(Vertex, Vertex)>) {
    if steps
        .all()
        .all(|step| steps.resource(step).provider == steps.resource(0).provider)
    {
        return Default::default();
    }
    // Terraform decides this before create_before_destroy turns edges round.
    let destroys = Destroys::new(steps, false);
    let mut trial = creates.clone();
    destroys.add(&mut trial, &FxHashSet::default());
    let looping = cycle::tangled(&trial.graph());
    let tangled: Vec<Vertex> = deletes
        .iter()
        .copied()
        .filter(|delete| looping[*delete as usize])
        .collect();
    let left_out = tangled.iter().copied().collect();
    if tangled.is_empty() {
        return Default::default();
    }
    let mut trial = creates.clone();
    destroys.add(&mut trial, &left_out);
    let pairs = tangled.iter().flat_map(|delete| {
        destroys
            .dependencies(*delete)
            .into_iter()
            .map(|other| (*delete, other))
    });
    let (mut kept, across): (Vec<_>, Vec<_>) = pairs.partition(|(delete, other)| {
        steps.resource(*delete).provider == steps.resource(*other).provider
    });
    kept.iter()
        .for_each(|(delete, other)| trial.edge(*delete, *other, Reason::JOIN));
    let mut graph = trial.graph();
    for pairs in across.chunk_by(|a, b| a.0 == b.0) {
        let earlier = reach(&graph, [pairs[0].0].into_iter(), false);
        for &(delete, other) in pairs.iter().filter(|(_, other)| !earlier[*other as usize]) {
            graph.add_edge(
                NodeIndex::new(delete as usize),
                NodeIndex::new(other as usize),
                Reason::JOIN,
            );
            kept.push((delete, other));
        }
    }
    (left_out, kept)
}
