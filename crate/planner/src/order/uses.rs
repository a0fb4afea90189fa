//! Which instance uses which. A value narrows to where it came from; any other dependency stays
//! whole, within its module instance.

use planground_lang::Origins;
use rustc_hash::FxHashMap;

use super::{
    builder::{Builder, Vertex},
    creates::own_references,
    overview::{STORED, StoredOnly},
};
use crate::{
    Address, EdgeKind, Graph, Key, ModulePath, Plan, Reason, ResourceId,
    config::{
        NodeId,
        links::{Link, Strength},
        model::{Item, Repetition},
    },
    eval::{FrameId, GATE},
};

/// What of a declaration, in one module instance, a join stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Extent {
    /// Its instances, or else everything that it refers to.
    Whole,
    /// Only what it waits for without taking a value from it.
    Gate,
}

struct Linker<'a> {
    plan: &'a Plan,
    builder: Builder,
    declarations: FxHashMap<(FrameId, NodeId, Extent), Vertex>,
    unions: FxHashMap<usize, Vertex>,
    /// Joins that have no edges yet. Working through these lists takes the place of recursion.
    open_declarations: Vec<(FrameId, NodeId, Extent, Vertex)>,
    open_unions: Vec<(&'a [Origins], Vertex)>,
}

pub(crate) fn build(plan: &Plan) -> Graph {
    let mut linker = Linker {
        plan,
        builder: Builder::new(plan.changes.len()),
        declarations: FxHashMap::default(),
        unions: FxHashMap::default(),
        open_declarations: Vec::new(),
        open_unions: Vec::new(),
    };
    let configuration = &plan.basis.configuration;
    let sibling = |node| {
        own_references(plan, node, configuration.block(node)?)
            .into_iter()
            .find(|(key, _)| *key != Key::None)
    };
    let awaited_siblings: Vec<Option<(Key, Reason)>> =
        configuration.links.node_indices().map(sibling).collect();
    for (id, detail) in (0..).zip(&plan.basis.details) {
        let Some((frame, node)) = detail.frame.zip(detail.node) else {
            continue;
        };
        detail
            .uses
            .0
            .iter()
            .for_each(|(origins, reason)| linker.link_origins(origins, id, *reason));
        let gate = linker.declaration(frame, node, Extent::Gate);
        linker.builder.edge(gate, id, Reason::JOIN);
        if let Some((key, reason)) = &awaited_siblings[node.index()] {
            let siblings =
                Some(linker.instances(frame, node, key)).filter(|siblings| !siblings.contains(&id));
            siblings
                .into_iter()
                .flatten()
                .for_each(|sibling| linker.builder.edge(sibling, id, *reason));
        }
    }
    loop {
        if let Some((parts, join)) = linker.open_unions.pop() {
            parts
                .iter()
                .for_each(|part| linker.link_origins(part, join, Reason::JOIN));
        } else if let Some((frame, node, extent, join)) = linker.open_declarations.pop() {
            linker.fill(frame, node, extent, join);
        } else {
            break;
        }
    }
    add_stored(plan, &mut linker.builder);
    linker.builder.finish()
}

impl<'a> Linker<'a> {
    fn link_origins(&mut self, origins: &'a Origins, later: Vertex, reason: Reason) {
        let basis = &self.plan.basis;
        let earlier = match origins {
            Origins::None => None,
            Origins::One(origin) if origin & GATE == 0 => {
                self.plan.origin(*origin).map(|change| change.0)
            }
            Origins::One(gate) => {
                basis
                    .layout
                    .gates
                    .get((gate & !GATE) as usize)
                    .map(|&(frame, item)| {
                        let node = basis.configuration.sites
                            [basis.layout.frame(frame).site as usize]
                            .node(item);
                        self.declaration(frame, node, Extent::Gate)
                    })
            }
            Origins::Union(parts) => Some(*self.unions.entry(parts.id()).or_insert_with(|| {
                let join = self.builder.join();
                self.open_unions.push((parts, join));
                join
            })),
        };
        earlier
            .into_iter()
            .for_each(|earlier| self.builder.edge(earlier, later, reason));
    }

    fn declaration(&mut self, frame: FrameId, node: NodeId, extent: Extent) -> Vertex {
        *self
            .declarations
            .entry((frame, node, extent))
            .or_insert_with(|| {
                let join = self.builder.join();
                self.open_declarations.push((frame, node, extent, join));
                join
            })
    }

    /// The changes of a resource in one module instance, or those with one key.
    fn instances(&self, frame: FrameId, node: NodeId, key: &Key) -> std::ops::Range<Vertex> {
        let Plan { changes, basis, .. } = self.plan;
        let Some(block) = basis.configuration.block(node) else {
            return 0..0;
        };
        let first = Address {
            module: basis.layout.frame(frame).path.clone(),
            resource: block.name.clone(),
            key: key.clone(),
        };
        let start = changes.partition_point(|change| change.address < first);
        let is_member = |address: &Address| {
            address.module == first.module
                && address.resource == first.resource
                && (*key == Key::None || address.key == *key)
        };
        start as Vertex
            ..(start + changes[start..].partition_point(|change| is_member(&change.address)))
                as Vertex
    }

    fn fill(&mut self, frame: FrameId, node: NodeId, extent: Extent, join: Vertex) {
        let basis = &self.plan.basis;
        let configuration = &*basis.configuration;
        if extent == Extent::Whole {
            let instances = self.instances(frame, node, &Key::None);
            instances
                .clone()
                .for_each(|instance| self.builder.edge(instance, join, Reason::JOIN));
            if instances
                .clone()
                .any(|instance| basis.details[instance as usize].frame.is_some())
            {
                return;
            }
        }
        let (site, item) = (configuration.site_of(node), configuration.links[node].1);
        let repetition = match item {
            Item::Start => configuration.call_of(site).map(|call| &call.repetition),
            _ => configuration.block(node).map(|block| &block.repetition),
        };
        let by_value = match item {
            Item::Output(index) => Some(site.module.outputs[index as usize].value.span()),
            Item::Variable(index) => configuration
                .call_of(site)
                .zip(site.inputs.get(index as usize).copied().flatten())
                .map(|(call, at)| call.arguments[at as usize].value.span()),
            _ => None,
        };
        let is_value = |link: &Link| match link.reason.kind {
            EdgeKind::Repetition => matches!(repetition, Some(Repetition::ForEach(_))),
            EdgeKind::Reference | EdgeKind::Trigger => {
                matches!(item, Item::Resource(_))
                    || by_value
                        .zip(link.reason.span)
                        .is_some_and(|(outer, inner)| outer.contains(inner))
            }
            _ => false,
        };
        let is_narrow = extent == Extent::Gate || item == Item::Start;
        for (other, link) in configuration
            .dependencies(node, Strength::Orders)
            .filter(|(_, link)| !is_narrow || !is_value(link))
        {
            self.link_whole(frame, other, link, join);
        }
        if let Some((origins, expr)) = basis
            .layout
            .frame(frame)
            .origins
            .as_ref()
            .zip(repetition.and_then(Repetition::expr))
            .filter(|_| item == Item::Start)
        {
            self.link_origins(
                origins,
                join,
                Reason {
                    kind: EdgeKind::Repetition,
                    span: Some(expr.span()),
                },
            );
        }
    }

    fn link_whole(&mut self, from: FrameId, node: NodeId, link: &Link, later: Vertex) {
        let basis = &self.plan.basis;
        let (site, _) = basis.configuration.links[node];
        let frames = match (
            basis.layout.enclosing(from, site),
            basis.configuration.sites[site as usize].parent,
        ) {
            (Some(frame), _) => frame..frame + 1,
            (None, Some((caller, call))) => {
                basis.layout.enclosing(from, caller).map_or(0..0, |frame| {
                    basis.layout.frame(frame).children[call as usize].clone()
                })
            }
            (None, None) => 0..0,
        };
        // Order passes through a module that has no instances.
        if frames.is_empty() {
            let start = basis.configuration.sites[site as usize].node(Item::Start);
            let outside = basis
                .configuration
                .dependencies(start, Strength::Orders)
                .map(|(other, _)| other);
            for other in outside.filter(|other| {
                basis
                    .layout
                    .enclosing(from, basis.configuration.links[*other].0)
                    .is_some()
            }) {
                self.link_whole(
                    from,
                    other,
                    &Link {
                        key: Key::None,
                        ..link.clone()
                    },
                    later,
                );
            }
        }
        for frame in frames {
            let named = if link.key == Key::None {
                0..0
            } else {
                self.instances(frame, node, &link.key)
            };
            named
                .clone()
                .for_each(|instance| self.builder.edge(instance, later, link.reason));
            if named.is_empty() {
                let whole = self.declaration(frame, node, Extent::Whole);
                self.builder.edge(whole, later, link.reason);
            }
        }
    }
}

fn add_stored(plan: &Plan, builder: &mut Builder) {
    let mut stale = StoredOnly::new(plan);
    let mut by_resource = vec![Vec::new(); plan.resources.len()];
    (0..)
        .zip(&plan.changes)
        .for_each(|(id, change)| by_resource[change.resource.0 as usize].push(id));
    let mut groups: FxHashMap<(ResourceId, ModulePath), Option<Vertex>> = FxHashMap::default();
    let mut joins = FxHashMap::default();
    for (id, (change, detail)) in (0..).zip(plan.changes.iter().zip(&plan.basis.details)) {
        let Some(key) = stale.key(detail, detail.frame.and(detail.node)) else {
            continue;
        };
        let module = &change.address.module;
        let join = *joins
            .entry((key, module, change.resource))
            .or_insert_with(|| {
                let mut group = |resource: ResourceId| {
                    let theirs = plan.resources[resource.0 as usize].address.module.steps();
                    let shared = module
                        .steps()
                        .iter()
                        .zip(theirs)
                        .take_while(|(own, other)| own.name == other.name)
                        .count();
                    let prefix: ModulePath = module.steps()[..shared].iter().cloned().collect();
                    *groups.entry((resource, prefix)).or_insert_with(|| {
                        let all: &[Vertex] = &by_resource[resource.0 as usize];
                        let side = |other: &Vertex| {
                            plan.changes[*other as usize].address.module.steps()[..shared]
                                .cmp(&module.steps()[..shared])
                        };
                        let within = all.partition_point(|other| side(other).is_lt())
                            ..all.partition_point(|other| side(other).is_le());
                        builder.after_all(all[within].iter().copied())
                    })
                };
                let others = stale
                    .resources(key)
                    .iter()
                    .filter(|other| **other != change.resource);
                let parts: Vec<Vertex> = others.filter_map(|other| group(*other)).collect();
                builder.after_all(parts)
            });
        join.into_iter()
            .for_each(|join| builder.edge(join, id, STORED));
    }
}
