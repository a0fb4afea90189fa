//! The graphs in which only whole blocks depend on each other: that of the resources, and the order
//! of a refresh.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    builder::{Builder, Vertex},
    creates::is_passed_on,
    stored_only::StoredOnly,
};
use crate::{
    EdgeKind, Graph, Plan, Reason,
    config::{DeclarationId, PerDeclaration, links::Strength},
};

pub(super) fn resource_graph(plan: &Plan) -> Graph {
    let mut builder = Builder::new(plan.resources.len());
    let vertices: PerDeclaration<Option<Vertex>> = plan
        .resource_of_declaration
        .iter()
        .map(|resource| resource.map(Vertex::from))
        .collect();
    add_references(plan, &mut builder, |declaration| {
        vertices[declaration].as_slice()
    });

    for &(dependency, dependent) in &plan.inferred_dependencies {
        builder.add_edge(dependency, dependent, Reason::of(EdgeKind::Inferred));
    }

    let mut stored_only = StoredOnly::new(plan);
    let mut seen = FxHashSet::default();
    for (change, detail) in plan.changes.iter().zip(&plan.basis.details) {
        if let Some(comparison) = stored_only.comparison(detail, detail.declaration)
            && seen.insert((comparison, change.resource))
        {
            for &dependency in stored_only.resources(comparison) {
                if dependency != change.resource {
                    builder.add_edge(dependency, change.resource, Reason::of(EdgeKind::Stored));
                }
            }
        }
    }
    builder.finish()
}

pub(super) fn refresh_graph(plan: &Plan) -> Graph {
    let mut instances: FxHashMap<DeclarationId, Vec<Vertex>> = FxHashMap::default();
    for (id, detail) in plan.basis.details.iter_enumerated() {
        if let Some(declaration) = detail.declaration {
            instances.entry(declaration).or_default().push(id.into());
        }
    }

    let mut builder = Builder::new(plan.changes.len());
    add_references(plan, &mut builder, |declaration| {
        instances.get(&declaration).map_or(&[], Vec::as_slice)
    });
    builder.finish()
}

/// Makes all the vertices of each declaration wait for all those of the declarations that it refers
/// to.
fn add_references<'a>(
    plan: &Plan,
    builder: &mut Builder,
    vertices_of: impl Fn(DeclarationId) -> &'a [Vertex],
) {
    let configuration = plan.configuration();
    let mut exits: PerDeclaration<Option<Vertex>> = configuration.per_declaration(None);
    for &declaration in &configuration.order {
        let vertices = vertices_of(declaration);

        // Reversing gives the order of the source, so that the first reference explains an edge.
        let mut awaited: Vec<(Vertex, Reason)> = configuration
            .dependencies(declaration, Strength::OrdersApply)
            .filter(|link| !vertices.is_empty() || is_passed_on(configuration, declaration, link))
            .filter_map(|link| Some((exits[link.dependency]?, link.reason)))
            .collect();
        awaited.reverse();

        let entry = builder.after(awaited);
        if let Some(entry) = entry {
            for &vertex in vertices {
                builder.add_edge(entry, vertex, Reason::JOIN);
            }
        }
        exits[declaration] = builder.after_all(vertices.iter().copied()).or(entry);
    }
}
