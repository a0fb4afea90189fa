//! The order of creates, updates and reads: that of the configuration's references.

use rustc_hash::FxHashMap;

use super::{
    EdgeKind, Reason,
    builder::{Builder, Node},
};
use crate::{
    Action, Change, Dialect, Key, Plan,
    config::{
        NodeId,
        expr::Symbol,
        links::{Link, Strength, referent},
        model::{Item, ResourceBlock},
    },
    walk::FrameId,
};

/// Where each declaration stands in the graph, if anything comes before or with it.
pub(super) struct Stations {
    /// By node: after everything that the declaration waits for.
    pub entries: Vec<Option<Node>>,
    /// By node: also after its own operations.
    pub exits: Vec<Option<Node>>,
}

/// An instance that takes part in the apply: it has an operation, or conditions to check.
#[derive(Clone, Copy)]
struct Member<'a> {
    change: &'a Change,
    frame: Option<FrameId>,
    node: Node,
}

struct Orderer<'a> {
    plan: &'a Plan,
    builder: &'a mut Builder,
    stations: Stations,
    /// By node, in address order.
    members: FxHashMap<NodeId, Vec<Member<'a>>>,
    /// The instances of a resource by key, or in OpenTofu also by module instance. Built on first use.
    groups: FxHashMap<NodeId, FxHashMap<(Option<FrameId>, Key), Node>>,
}

pub(super) fn add(plan: &Plan, builder: &mut Builder) -> Stations {
    let configuration = &*plan.basis.configuration;
    let mut members: FxHashMap<NodeId, Vec<Member<'_>>> = FxHashMap::default();
    for (change, detail) in plan.changes.iter().zip(&plan.basis.details) {
        let Some(node) = detail.node else { continue };
        let is_checked =
            || change.action == Action::NoOp && configuration.block(node).is_some_and(ResourceBlock::has_conditions);
        if let Some(own) = change.apply.map(|operation| operation.0).or_else(|| is_checked().then(|| builder.join())) {
            members.entry(node).or_default().push(Member { change, frame: detail.frame, node: own });
        }
    }
    let nodes = configuration.links.node_count();
    let stations = Stations { entries: vec![None; nodes], exits: vec![None; nodes] };
    let mut orderer = Orderer { plan, builder, stations, members, groups: FxHashMap::default() };
    if !orderer.members.is_empty() {
        configuration.order.iter().for_each(|node| orderer.place(*node));
        orderer.order_checks();
    }
    orderer.stations
}

impl Orderer<'_> {
    fn place(&mut self, node: NodeId) {
        let configuration = &*self.plan.basis.configuration;
        let mut links: Vec<(NodeId, &Link)> = configuration.dependencies(node, Strength::Orders).collect();
        links.reverse();
        let members = self.members.get(&node).cloned().unwrap_or_default();
        let is_apart = configuration.dialect == Dialect::OpenTofu && !members.is_empty();
        let site = configuration.links[node].0;
        let (own, shared): (Vec<_>, Vec<_>) = links.into_iter().partition(|(other, link)| {
            is_apart
                && configuration.links[*other].0 == site
                && self.members.contains_key(other)
                && link.reason.kind != EdgeKind::Repetition
        });
        let waits: Vec<_> = shared
            .iter()
            .filter_map(|(other, link)| Some((self.referred(*other, &link.key, None)?, link.reason)))
            .collect();
        let entry = self.builder.after(waits);
        for group in members.chunk_by(|a, b| !is_apart || a.frame == b.frame) {
            let waits: Vec<_> = own
                .iter()
                .filter_map(|(other, link)| Some((self.referred(*other, &link.key, group[0].frame)?, link.reason)))
                .collect();
            if let Some(start) = self.builder.after(entry.map(|entry| (entry, Reason::JOIN)).into_iter().chain(waits)) {
                group.iter().for_each(|member| self.builder.edge(start, member.node, Reason::JOIN));
            }
        }
        if let Some(block) = configuration.block(node).filter(|_| members.len() > 1) {
            self.order_siblings(node, block, &members);
        }
        self.stations.entries[node.index()] = entry;
        self.stations.exits[node.index()] = self.builder.after_all(members.iter().map(|member| member.node)).or(entry);
    }

    /// What a reference waits for. A literal key narrows it only if that instance takes part.
    fn referred(&mut self, node: NodeId, key: &Key, within: Option<FrameId>) -> Option<Node> {
        let (Some(members), true) = (self.members.get(&node), *key != Key::None || within.is_some()) else {
            return self.stations.exits[node.index()];
        };
        let is_apart = self.plan.basis.configuration.dialect == Dialect::OpenTofu;
        let groups = self.groups.entry(node).or_insert_with(|| {
            let mut lists: FxHashMap<(Option<FrameId>, Key), Vec<Node>> = FxHashMap::default();
            let mut order = Vec::new();
            for Member { change, frame, node } in members {
                let key = &change.address.key;
                let by_frame = [(*frame, key.clone()), (*frame, Key::None)].into_iter().filter(|_| is_apart);
                for group in by_frame.chain([(None, key.clone())]) {
                    lists
                        .entry(group.clone())
                        .or_insert_with(|| {
                            order.push(group);
                            Vec::new()
                        })
                        .push(*node);
                }
            }
            order
                .into_iter()
                .filter_map(|group| Some((group.clone(), self.builder.after_all(lists.remove(&group)?)?)))
                .collect()
        });
        let key = if groups.contains_key(&(None, key.clone())) { key.clone() } else { Key::None };
        match (within, &key) {
            (None, Key::None) => self.stations.exits[node.index()],
            _ => groups.get(&(within, key)).copied().or(self.stations.entries[node.index()]),
        }
    }

    /// `depends_on`, a provisioner or a postcondition may name the block's own instances.
    fn order_siblings(&mut self, node: NodeId, block: &ResourceBlock, members: &[Member<'_>]) {
        for (key, reason) in own_references(self.plan, node, block) {
            let is_narrowed = key != Key::None && members.iter().any(|member| member.change.address.key == key);
            for group in members.chunk_by(|a, b| a.frame == b.frame) {
                // Waiting for all of one's siblings is a loop, which two of them are enough to show.
                let awaited = group.iter().filter(|member| !is_narrowed || member.change.address.key == key).take(2);
                for earlier in awaited {
                    let others = group.iter().filter(|later| later.node != earlier.node);
                    others.for_each(|later| self.builder.edge(earlier.node, later.node, reason));
                }
            }
        }
    }

    /// The data source of a `check` block is read after every other operation.
    fn order_checks(&mut self) {
        let Plan { operations, basis, .. } = self.plan;
        let is_checking = |index: &Node| {
            let node = basis.details[operations[*index as usize].change.0 as usize].node;
            node.and_then(|node| basis.configuration.block(node)).is_some_and(|block| block.in_check)
        };
        if basis.configuration.sites.iter().any(|site| !site.module.checks.is_empty()) {
            let (reads, others): (Vec<Node>, Vec<Node>) = (0..operations.len() as Node).partition(is_checking);
            if let Some(done) = self.builder.after_all(others) {
                reads
                    .iter()
                    .for_each(|read| self.builder.edge(done, *read, Reason { kind: EdgeKind::Check, span: None }));
            }
        }
    }
}

/// The keys by which a block names its own instances.
pub(super) fn own_references(plan: &Plan, node: NodeId, block: &ResourceBlock) -> Vec<(Key, Reason)> {
    let configuration = &*plan.basis.configuration;
    let Item::Resource(index) = configuration.links[node].1 else { return Vec::new() };
    let conditions = block.conditions().flat_map(|condition| [&condition.test, &condition.message]);
    let others = block.provisioners.iter().chain(conditions).map(|expr| (expr, EdgeKind::Reference));
    let exprs = block.depends_on.iter().map(|expr| (expr, EdgeKind::DependsOn)).chain(others);
    let mut found = Vec::new();
    for (expr, kind) in exprs {
        for (symbol, reference) in expr.references().filter(|(symbol, _)| *symbol == Symbol::Resource(index)) {
            let key =
                referent(&configuration.sites, configuration.site_of(node), symbol, reference).map(|(_, key)| key);
            found.push((key.unwrap_or_default(), Reason { kind, span: Some(reference.span) }));
        }
    }
    found
}
