//! Graphs at the level of blocks: which depends on which, and the order of a refresh.

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{Builder, Vertex};
use crate::{
    Address, EdgeKind, Graph, Plan, Reason, ResourceId,
    config::{NodeId, links::Strength},
    plan::Detail,
    state::ancestry::SetId,
};

pub(super) const STORED: Reason = Reason {
    kind: EdgeKind::Stored,
    span: None,
};

/// Follows the configuration's references. `members` gives the graph's own nodes for a block.
fn configured<'a>(plan: &Plan, builder: &mut Builder, members: impl Fn(NodeId) -> &'a [Vertex]) {
    let configuration = &plan.basis.configuration;
    let mut exits: Vec<Option<Vertex>> = vec![None; configuration.links.node_count()];
    for &node in &configuration.order {
        let links = configuration.dependencies(node, Strength::Orders);
        let mut waits: Vec<_> = links
            .filter_map(|(other, link)| Some((exits[other.index()]?, link.reason)))
            .collect();
        waits.reverse();
        let entry = builder.after(waits);
        entry.into_iter().for_each(|entry| {
            members(node)
                .iter()
                .for_each(|member| builder.edge(entry, *member, Reason::JOIN))
        });
        exits[node.index()] = builder.after_all(members(node).iter().copied()).or(entry);
    }
}

pub(crate) fn resources(plan: &Plan) -> Graph {
    let mut builder = Builder::new(plan.resources.len());
    let own: Vec<Option<Vertex>> = plan
        .resource_of_node
        .iter()
        .map(|resource| resource.map(|id| id.0))
        .collect();
    configured(plan, &mut builder, |node| own[node.index()].as_slice());
    let mut stale = StoredOnly::new(plan);
    let mut seen = FxHashSet::default();
    for (change, detail) in plan.changes.iter().zip(&plan.basis.details) {
        let Some(key) = stale
            .key(detail, detail.node)
            .filter(|key| seen.insert((*key, change.resource)))
        else {
            continue;
        };
        let others = stale
            .resources(key)
            .iter()
            .filter(|other| **other != change.resource);
        others.for_each(|other| builder.edge(other.0, change.resource.0, STORED));
    }
    builder.finish()
}

pub(crate) fn refresh(plan: &Plan) -> Graph {
    let mut builder = Builder::new(plan.changes.len());
    let mut members: FxHashMap<NodeId, Vec<Vertex>> = FxHashMap::default();
    for (id, detail) in (0..).zip(&plan.basis.details) {
        detail
            .node
            .into_iter()
            .for_each(|node| members.entry(node).or_default().push(id));
    }
    configured(plan, &mut builder, |node| {
        members.get(&node).map_or(&[], Vec::as_slice)
    });
    builder.finish()
}

/// A stored set, and the configured one that it is compared with.
pub(super) type Comparison = (SetId, Option<SetId>);

/// Finds the dependencies that only the state knows.
pub(super) struct StoredOnly<'a> {
    plan: &'a Plan,
    /// The resources that have changes.
    present: FxHashMap<&'a Address, ResourceId>,
    known: FxHashMap<Comparison, Vec<ResourceId>>,
}

impl<'a> StoredOnly<'a> {
    pub fn new(plan: &'a Plan) -> StoredOnly<'a> {
        let changes = plan
            .changes
            .chunk_by(|a, b| a.resource == b.resource)
            .filter(|_| !plan.basis.existing.is_empty());
        let present = changes
            .map(|all| {
                (
                    &plan.resources[all[0].resource.0 as usize].address,
                    all[0].resource,
                )
            })
            .collect();
        StoredOnly {
            plan,
            present,
            known: FxHashMap::default(),
        }
    }

    /// What to compare for a change, unless the state has nothing to add to what `block` depends
    /// on.
    pub fn key(&self, detail: &Detail, block: Option<NodeId>) -> Option<Comparison> {
        let existing = detail.existing?;
        let remembered = self.plan.remembered();
        let (stored, configured) = (
            remembered.existing[existing as usize]?,
            block.and_then(|node| remembered.configured[node.index()]),
        );
        let fingerprint = |set: SetId| remembered.ancestry.set(set).fingerprint;
        (configured.map(fingerprint) != Some(fingerprint(stored))).then_some((stored, configured))
    }

    /// The nearest of them. What lies behind those follows from their own dependencies.
    pub fn resources(&mut self, (stored, configured): Comparison) -> &[ResourceId] {
        let (ancestry, present) = (&self.plan.remembered().ancestry, &self.present);
        self.known.entry((stored, configured)).or_insert_with(|| {
            let members = |set: SetId, deep: bool| {
                let resources =
                    ancestry.resources(set, |address| deep || !present.contains_key(address));
                resources
                    .into_iter()
                    .filter_map(|address| present.get(address).copied())
                    .collect::<FxHashSet<_>>()
            };
            let mut found: Vec<ResourceId> = members(stored, false).into_iter().collect();
            for deep in [false, true] {
                if let Some(known) = configured
                    .filter(|_| !found.is_empty())
                    .map(|set| members(set, deep))
                {
                    found.retain(|resource| !known.contains(resource));
                }
            }
            found.sort();
            found
        })
    }
}
