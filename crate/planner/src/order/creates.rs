//! The order of creates, updates and reads: that of the configuration's references.

use rustc_hash::FxHashMap;

use super::builder::{Builder, Vertex};
use crate::{
    Action, Change, ChangeId, Dialect, EdgeKind, Key, Plan, Reason,
    config::{
        NodeId,
        expr::Symbol,
        links::{Link, Strength, referent},
        model::{Condition, Item, ResourceBlock},
    },
    eval::FrameId,
};

/// Where each declaration stands in the graph, if anything comes before or with it.
pub(super) struct Stations {
    /// By node: after everything that the declaration waits for.
    pub entries: Vec<Option<Vertex>>,
    /// By node: also after its own operations.
    pub exits: Vec<Option<Vertex>>,
    /// The unchanged instances that have conditions to check.
    pub checked: Vec<(ChangeId, Vertex)>,
}

/// An instance that takes part in the apply: it has an operation, or conditions to check.
#[derive(Clone, Copy)]
struct Member<'a> {
    change: &'a Change,
    frame: Option<FrameId>,
    node: Vertex,
}

struct Orderer<'a> {
    plan: &'a Plan,
    builder: &'a mut Builder,
    stations: Stations,
    /// By node, in address order.
    members: FxHashMap<NodeId, Vec<Member<'a>>>,
    /// The instances of a resource by key, or in OpenTofu also by module instance. Built on first
    /// use.
    groups: FxHashMap<NodeId, FxHashMap<(Option<FrameId>, Key), Vertex>>,
    /// By node, in OpenTofu only.
    in_use: Vec<bool>,
}

pub(super) fn add(plan: &Plan, builder: &mut Builder) -> Stations {
    let configuration = &*plan.basis.configuration;
    let mut members: FxHashMap<NodeId, Vec<Member<'_>>> = FxHashMap::default();
    let mut checked = Vec::new();
    for ((id, change), detail) in (0..)
        .map(ChangeId)
        .zip(&plan.changes)
        .zip(&plan.basis.details)
    {
        let Some(node) = detail.node else { continue };
        let own = if let Some(operation) = change.apply {
            operation.0
        } else if change.action == Action::NoOp
            && configuration
                .block(node)
                .is_some_and(ResourceBlock::has_conditions)
        {
            let own = builder.join();
            checked.push((id, own));
            own
        } else {
            continue;
        };
        members.entry(node).or_default().push(Member {
            change,
            frame: detail.frame,
            node: own,
        });
    }
    let nodes = configuration.links.node_count();
    let stations = Stations {
        entries: vec![None; nodes],
        exits: vec![None; nodes],
        checked,
    };
    let mut orderer = Orderer {
        plan,
        builder,
        stations,
        members,
        groups: FxHashMap::default(),
        in_use: Vec::new(),
    };
    if !orderer.members.is_empty() {
        if configuration.dialect == Dialect::OpenTofu {
            orderer.find_in_use();
        }
        configuration
            .order
            .iter()
            .for_each(|node| orderer.place(*node));
        orderer.order_checks();
    }
    orderer.stations
}

impl Orderer<'_> {
    fn place(&mut self, node: NodeId) {
        let configuration = &*self.plan.basis.configuration;
        let mut links: Vec<(NodeId, &Link)> =
            configuration.dependencies(node, Strength::Orders).collect();
        links.reverse();
        let members = self.members.get(&node).cloned().unwrap_or_default();
        let entry = self.after_links(node, &links, None);
        // In Terraform an instance waits for whatever its block does. In OpenTofu it follows the
        // references itself.
        let is_apart = configuration.dialect == Dialect::OpenTofu;
        for group in members.chunk_by(|a, b| !is_apart || a.frame == b.frame) {
            if let Some(start) = if is_apart {
                self.after_links(node, &links, group[0].frame)
            } else {
                entry
            } {
                group
                    .iter()
                    .for_each(|member| self.builder.edge(start, member.node, Reason::JOIN));
            }
        }
        if let Some(block) = configuration.block(node).filter(|_| members.len() > 1) {
            self.order_siblings(node, block, &members);
        }
        let own = members.iter().map(|member| member.node);
        self.stations.entries[node.index()] = entry;
        self.stations.exits[node.index()] = self
            .builder
            .after_all(own.chain(entry.filter(|_| is_apart || members.is_empty())));
    }

    /// With `within`, references to resources of the same module stay in that instance of it.
    fn after_links(
        &mut self,
        node: NodeId,
        links: &[(NodeId, &Link)],
        within: Option<FrameId>,
    ) -> Option<Vertex> {
        let declarations = &self.plan.basis.configuration.links;
        let (site, item) = declarations[node];
        let mut waits = Vec::with_capacity(links.len());
        for (other, link) in links {
            if item != Item::End || self.in_use.get(other.index()) != Some(&false) {
                let within = within.filter(|_| declarations[*other].0 == site);
                waits.extend(
                    self.referred(*other, &link.key, within)
                        .map(|earlier| (earlier, link.reason)),
                );
            }
        }
        self.builder.after(waits)
    }

    /// OpenTofu drops every declaration that no operation needs, so the end of a module does not
    /// wait for it.
    fn find_in_use(&mut self) {
        let configuration = &*self.plan.basis.configuration;
        self.in_use = vec![false; configuration.links.node_count()];
        let mut is_named = self.in_use.clone();
        for &node in configuration.order.iter().rev() {
            let (site, item) = configuration.links[node];
            let is_used = match item {
                Item::End | Item::Check(_) => true,
                Item::Output(_) => {
                    site == 0
                        || is_named[node.index()]
                        || is_named[configuration.site_of(node).node(Item::End).index()]
                }
                _ => is_named[node.index()] || self.members.contains_key(&node),
            };
            self.in_use[node.index()] = is_used;
            if is_used && item != Item::End {
                configuration
                    .dependencies(node, Strength::Orders)
                    .for_each(|(other, _)| is_named[other.index()] = true);
            }
        }
    }

    /// What a reference waits for. A literal key narrows it only if that instance takes part.
    fn referred(&mut self, node: NodeId, key: &Key, within: Option<FrameId>) -> Option<Vertex> {
        let (Some(members), true) = (
            self.members.get(&node),
            *key != Key::None || within.is_some(),
        ) else {
            return self.stations.exits[node.index()];
        };
        let is_apart = self.plan.basis.configuration.dialect == Dialect::OpenTofu;
        let groups = self.groups.entry(node).or_insert_with(|| {
            let mut lists: FxHashMap<(Option<FrameId>, Key), Vec<Vertex>> = FxHashMap::default();
            let mut order = Vec::new();
            for Member {
                change,
                frame,
                node,
            } in members
            {
                let key = &change.address.key;
                let by_frame = [(*frame, key.clone()), (*frame, Key::None)]
                    .into_iter()
                    .filter(|_| is_apart);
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
                .filter_map(|group| {
                    Some((
                        group.clone(),
                        self.builder.after_all(lists.remove(&group)?)?,
                    ))
                })
                .collect()
        });
        let key = if groups.contains_key(&(None, key.clone())) {
            key.clone()
        } else {
            Key::None
        };
        match (within, &key) {
            (None, Key::None) => self.stations.exits[node.index()],
            (_, Key::None) => {
                let own = groups.get(&(within, key)).copied();
                self.builder
                    .after_all(own.into_iter().chain(self.stations.entries[node.index()]))
            }
            _ => groups.get(&(within, key)).copied(),
        }
    }

    /// `depends_on`, a provisioner or a postcondition may name the block's own instances.
    fn order_siblings(&mut self, node: NodeId, block: &ResourceBlock, members: &[Member<'_>]) {
        let mut references = own_references(self.plan, node, block);
        if references.is_empty() {
            return;
        }
        references.sort_by(|a, b| a.0.cmp(&b.0));
        references.dedup_by(|a, b| a.0 == b.0);
        let naming = |key: &Key| {
            references
                .binary_search_by(|(other, _)| other.cmp(key))
                .ok()
        };
        // A key that takes no part stands for all of them.
        let mut is_whole = vec![true; references.len()];
        members
            .iter()
            .filter_map(|member| naming(&member.change.address.key))
            .for_each(|at| is_whole[at] = references[at].0 == Key::None);
        let whole = is_whole.iter().position(|is_whole| *is_whole);
        for group in members.chunk_by(|a, b| a.frame == b.frame) {
            let awaited = group
                .iter()
                .filter_map(|member| Some((member, naming(&member.change.address.key).or(whole)?)));
            // Siblings that are awaited wait for each other, and two are enough to show that loop.
            for (earlier, reference) in awaited.take(2) {
                let others = group.iter().filter(|later| later.node != earlier.node);
                others.for_each(|later| {
                    self.builder
                        .edge(earlier.node, later.node, references[reference].1)
                });
            }
        }
    }

    /// The data source of a `check` block is read after every other operation.
    fn order_checks(&mut self) {
        let Plan {
            operations, basis, ..
        } = self.plan;
        let is_checking = |index: &Vertex| {
            let node = basis.details[operations[*index as usize].change.0 as usize].node;
            node.and_then(|node| basis.configuration.block(node))
                .is_some_and(|block| block.in_check)
        };
        if basis
            .configuration
            .sites
            .iter()
            .any(|site| !site.module.checks.is_empty())
        {
            let (reads, others): (Vec<Vertex>, Vec<Vertex>) =
                (0..operations.len() as Vertex).partition(is_checking);
            if let Some(done) = self.builder.after_all(others) {
                reads.iter().for_each(|read| {
                    self.builder.edge(
                        done,
                        *read,
                        Reason {
                            kind: EdgeKind::Check,
                            span: None,
                        },
                    )
                });
            }
        }
    }
}

/// The keys by which a block names its own instances.
pub(super) fn own_references(
    plan: &Plan,
    node: NodeId,
    block: &ResourceBlock,
) -> Vec<(Key, Reason)> {
    let configuration = &*plan.basis.configuration;
    let Item::Resource(index) = configuration.links[node].1 else {
        return Vec::new();
    };
    let conditions = block.conditions().flat_map(Condition::exprs);
    let others = block
        .provisioners
        .iter()
        .chain(conditions)
        .map(|expr| (expr, EdgeKind::Reference));
    let exprs = block
        .depends_on
        .iter()
        .map(|expr| (expr, EdgeKind::DependsOn))
        .chain(others);
    let mut found = Vec::new();
    for (expr, kind) in exprs {
        for (symbol, reference) in expr
            .references()
            .filter(|(symbol, _)| *symbol == Symbol::Resource(index))
        {
            let key = referent(
                &configuration.sites,
                configuration.site_of(node),
                symbol,
                reference,
            )
            .map(|(_, key)| key);
            found.push((
                key.unwrap_or_default(),
                Reason {
                    kind,
                    span: Some(reference.span),
                },
            ));
        }
    }
    found
}
