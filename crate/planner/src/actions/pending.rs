//! Which resources have a change to come, and so which data sources must wait for the apply.
//! Numbers are origins.

use std::ops::Range;

use planground_lang::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Action, Change, Configuration, EdgeKind, Mode,
    config::{
        NodeId,
        links::Strength,
        model::{Item, ResourceBlock},
        tree::SiteId,
    },
    effort::Effort,
    eval::FrameId,
    plan::Detail,
};

/// Changing instances of up to two different modules, which is enough to find one outside any given
/// module.
type Witnesses = [Option<(SiteId, u32)>; 2];

pub(super) struct Pending<'a> {
    configuration: &'a Configuration,
    /// By node: a changing instance, in any module instance.
    anywhere: Vec<Option<u32>>,
    in_frame: FxHashMap<(NodeId, FrameId), u32>,
    /// By node: in it, or in anything that it depends on.
    upstream: Vec<Witnesses>,
    effort: Effort,
    /// The declared instances of each block in the order of their keys, and where the surplus ones
    /// after them end.
    pub planned: FxHashMap<(NodeId, FrameId), (Range<u32>, u32)>,
}

impl<'a> Pending<'a> {
    pub fn new(configuration: &'a Configuration) -> Self {
        let nodes = configuration.links.node_count();
        Pending {
            configuration,
            anywhere: vec![None; nodes],
            in_frame: FxHashMap::default(),
            upstream: vec![[None; 2]; nodes],
            effort: Effort::default(),
            planned: FxHashMap::default(),
        }
    }

    /// Takes note of the changes from `first` on.
    pub fn note(
        &mut self,
        node: NodeId,
        frame: Option<FrameId>,
        first: u32,
        changes: &[(Change, Detail)],
    ) {
        let is_pending = |(change, _): &(Change, Detail)| {
            change.action != Action::NoOp && change.address.resource.mode == Mode::Managed
        };
        if let Some(offset) = changes[first as usize..].iter().position(is_pending) {
            let origin = first + offset as u32;
            self.anywhere[node.index()].get_or_insert(origin);
            self.in_frame
                .extend(frame.map(|frame| ((node, frame), origin)));
        }
    }

    /// Call it for each node in order, once that is planned.
    pub fn pass_on(&mut self, node: NodeId) {
        let inherited = self
            .dependencies(node)
            .flat_map(|other| self.upstream[other.index()]);
        let mut all = [self.own(node)].into_iter().chain(inherited).flatten();
        let first = all.next();
        let second = first.and_then(|(site, _)| all.find(|other| other.0 != site));
        drop(all);
        self.upstream[node.index()] = [first, second];
    }

    /// A change that a data block waits for, in one module instance. One in the same module counts
    /// only in the same instance of it.
    pub fn awaited(
        &self,
        node: NodeId,
        block: &ResourceBlock,
        frame: FrameId,
    ) -> Result<Option<u32>, Diagnostic> {
        let spend = |nodes| {
            self.effort
                .spend(nodes, "dependencies of data sources")
                .map_err(|error| error.at(block.header))
        };
        let (direct, mut deep) = self.starting_points(node, block);
        spend(direct.len() + deep.len())?;
        let site = self.configuration.links[node].0;
        let witnesses = direct.iter().rev().map(|other| self.own(*other));
        let mut witnesses = witnesses
            .chain(
                deep.iter()
                    .rev()
                    .flat_map(|other| self.upstream[other.index()]),
            )
            .flatten();
        let nearby = |other: &NodeId| self.in_frame.get(&(*other, frame)).copied();
        let mut found = witnesses
            .find(|other| other.0 != site)
            .map(|(_, origin)| origin)
            .or_else(|| direct.iter().rev().find_map(nearby));
        let mut seen = FxHashSet::default();
        while let (None, Some(other)) = (found, deep.pop()) {
            if self.upstream[other.index()][0].is_some() && seen.insert(other) {
                let before = deep.len();
                found = nearby(&other);
                deep.extend(self.dependencies(other).filter(|_| found.is_none()));
                spend(deep.len() - before)?;
            }
        }
        Ok(found)
    }

    /// A resource counts if the block names it: those come first. Everything upstream counts behind
    /// the second: the `depends_on` of a module, a `depends_on` that names no resource, and
    /// whatever a block with conditions names.
    fn starting_points(&self, node: NodeId, block: &ResourceBlock) -> (Vec<NodeId>, Vec<NodeId>) {
        let (configuration, mut direct, mut deep) = (self.configuration, Vec::new(), Vec::new());
        for (other, link) in configuration.dependencies(node, Strength::Orders) {
            let is_resource = configuration.block(other).is_some();
            if block.has_conditions() || (!is_resource && link.reason.kind == EdgeKind::DependsOn) {
                deep.push(other);
            } else if is_resource {
                direct.push(other);
            }
        }
        for site in configuration
            .site_of(node)
            .and_callers(&configuration.sites)
        {
            let links = configuration.dependencies(site.node(Item::Start), Strength::Orders);
            deep.extend(
                links
                    .filter(|(_, link)| link.reason.kind == EdgeKind::DependsOn)
                    .map(|(other, _)| other),
            );
        }
        (direct, deep)
    }

    fn own(&self, node: NodeId) -> Option<(SiteId, u32)> {
        self.anywhere[node.index()].map(|origin| (self.configuration.links[node].0, origin))
    }

    fn dependencies(&self, node: NodeId) -> impl Iterator<Item = NodeId> + use<'a> {
        self.configuration
            .dependencies(node, Strength::Remembered)
            .map(|(other, _)| other)
    }
}
