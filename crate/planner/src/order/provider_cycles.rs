//! An exception to the order of destroys. Terraform does not order a destroy before an operation of
//! another provider if that would close a cycle. This happens when one provider is configured from
//! a resource of the other.

use rustc_hash::FxHashSet;

use super::{
    builder::{Builder, Vertex},
    destroys::Destroys,
    reach,
    tasks::Tasks,
};
use crate::{Reason, cycle};

#[derive(Default)]
pub(super) struct Exceptions {
    /// The destroys that the usual rules would put on a cycle. Those rules are not applied to their
    /// dependencies.
    pub destroys: FxHashSet<Vertex>,
    /// The pairs that are ordered all the same.
    pub kept_pairs: Vec<DestroyPair>,
}

/// A destroy, and a task of something that the destroyed object depends on.
#[derive(Clone, Copy)]
pub(super) struct DestroyPair {
    pub destroy: Vertex,
    pub dependency: Vertex,
}

/// `creates` has the order so far, without the edges for the dependencies of destroys.
pub(super) fn find_exceptions(
    tasks: &Tasks<'_>,
    creates: &Builder,
    removals: &[Vertex],
) -> Exceptions {
    let provider = |task| &tasks.resource(task).provider;
    if tasks
        .all()
        .iter()
        .all(|task| provider(task) == provider(tasks.all().start))
    {
        return Exceptions::default();
    }

    // Terraform decides this before `create_before_destroy` reverses any edges.
    let destroys = Destroys::new(tasks).ignoring_create_before_destroy();
    let order_except = |skipped: &FxHashSet<Vertex>| {
        let mut builder = creates.clone();
        destroys.add_edges(&mut builder, skipped);
        builder.to_graph()
    };

    let is_on_cycle = cycle::nodes_on_cycles(&order_except(&FxHashSet::default()));
    let on_cycles: Vec<Vertex> = removals
        .iter()
        .copied()
        .filter(|removal| is_on_cycle[removal.index()])
        .collect();
    if on_cycles.is_empty() {
        return Exceptions::default();
    }

    // The pairs within one provider are always kept.
    let pairs = on_cycles.iter().flat_map(|&destroy| {
        let dependencies = destroys.dependency_tasks(destroy).into_iter();
        dependencies.map(move |dependency| DestroyPair {
            destroy,
            dependency,
        })
    });
    let (mut kept_pairs, across_providers): (Vec<_>, Vec<_>) =
        pairs.partition(|pair| provider(pair.destroy) == provider(pair.dependency));

    let skipped = on_cycles.into_iter().collect();
    let mut graph = order_except(&skipped);
    for pair in &kept_pairs {
        graph.add_edge(pair.destroy.node(), pair.dependency.node(), Reason::JOIN);
    }

    // Each of the others is kept unless its dependency already comes before its destroy.
    for pairs in across_providers.chunk_by(|a, b| a.destroy == b.destroy) {
        let is_earlier = reach::at_or_before(&graph, vec![pairs[0].destroy]);
        for &pair in pairs.iter().filter(|pair| !is_earlier[pair.dependency]) {
            graph.add_edge(pair.destroy.node(), pair.dependency.node(), Reason::JOIN);
            kept_pairs.push(pair);
        }
    }
    Exceptions {
        destroys: skipped,
        kept_pairs,
    }
}
