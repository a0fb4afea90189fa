//! The order of destroys, among themselves and against creates and updates. It follows remembered dependencies.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    EdgeKind, Reason,
    builder::{Builder, Node},
    steps::Steps,
};
use crate::{
    Action, Address, Change, ModulePath,
    state::ancestry::{Ancestry, SetId},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A create, update or read.
    Apply,
    /// A destroy that comes before the applies around it.
    EarlyDestroy,
    /// With `create_before_destroy`, a destroy that comes after them.
    LateDestroy,
}

/// Orders each operation in one of the `dependents` roles against the operations of what it depends on.
struct Rule {
    dependents: &'static [Role],
    dependencies: &'static [Role],
    dependent_first: bool,
    kind: EdgeKind,
}

const DESTROYS: &[Role] = &[Role::EarlyDestroy, Role::LateDestroy];

const RULES: [Rule; 5] = [
    Rule { dependents: DESTROYS, dependencies: DESTROYS, dependent_first: true, kind: EdgeKind::DestroyOrder },
    Rule {
        dependents: &[Role::EarlyDestroy],
        dependencies: &[Role::Apply],
        dependent_first: true,
        kind: EdgeKind::DependentDestroyed,
    },
    Rule {
        dependents: &[Role::LateDestroy],
        dependencies: &[Role::Apply],
        dependent_first: false,
        kind: EdgeKind::CreateBeforeDestroy,
    },
    Rule {
        dependents: &[Role::Apply],
        dependencies: &[Role::EarlyDestroy],
        dependent_first: false,
        kind: EdgeKind::DependencyDestroyed,
    },
    Rule {
        dependents: &[Role::Apply],
        dependencies: &[Role::LateDestroy],
        dependent_first: true,
        kind: EdgeKind::CreateBeforeDestroy,
    },
];

pub(super) struct Destroys<'a> {
    steps: &'a Steps<'a>,
    ancestry: &'a Ancestry,
    /// By step.
    roles: Vec<Role>,
    sets: Vec<Option<SetId>>,
    /// The operations of each resource, by its address without keys.
    by_resource: FxHashMap<&'a Address, Vec<Node>>,
    /// Modules whose operations are in several instances. Each instance is ordered apart from the others.
    repeated: FxHashSet<&'a ModulePath>,
}

impl<'a> Destroys<'a> {
    /// Without `create_before_destroy`, every destroy is early.
    pub fn new(steps: &'a Steps<'a>, create_before_destroy: bool) -> Destroys<'a> {
        let (plan, remembered) = (steps.plan, steps.plan.remembered());
        let (mut roles, mut sets, mut lists) = (Vec::new(), Vec::new(), vec![Vec::new(); plan.resources.len()]);
        for node in steps.all() {
            let change = steps.change(node);
            let is_late = create_before_destroy && change.create_before_destroy && change.action != Action::Forget;
            roles.push(match steps.removes(node) {
                true if is_late => Role::LateDestroy,
                true => Role::EarlyDestroy,
                false => Role::Apply,
            });
            sets.push(remembered.of_change(steps.detail(node)));
            lists[change.resource.0 as usize].push(node);
        }
        let (mut first_instance, mut repeated) = (FxHashMap::default(), FxHashSet::default());
        let by_resource: FxHashMap<_, _> = plan
            .resources
            .iter()
            .map(|resource| &resource.address)
            .zip(lists)
            .filter(|(_, list)| !list.is_empty())
            .collect();
        for (address, list) in by_resource.iter().filter(|(address, _)| !address.module.is_root()) {
            for node in [list[0], list[list.len() - 1]] {
                let instance = &steps.change(node).address.module;
                if *first_instance.entry(&address.module).or_insert(instance) != instance {
                    repeated.insert(&address.module);
                }
            }
        }
        Destroys { steps, ancestry: &remembered.ancestry, roles, sets, by_resource, repeated }
    }

    fn change(&self, step: Node) -> &'a Change {
        self.steps.change(step)
    }

    fn block(&self, step: Node) -> &'a Address {
        &self.steps.resource(step).address
    }

    /// Adds every edge, except those from the dependencies of the destroys that are `left_out`.
    pub fn add(&self, builder: &mut Builder, left_out: &FxHashSet<Node>) {
        self.add_replacements(builder);
        for rule in &RULES {
            let is_dependent =
                |node: &Node| rule.dependents.contains(&self.roles[*node as usize]) && !left_out.contains(node);
            let dependents: Vec<(Node, SetId)> = (0..self.roles.len() as Node)
                .filter(is_dependent)
                .filter_map(|node| Some((node, self.sets[node as usize]?)))
                .collect();
            if !dependents.is_empty() && self.roles.iter().any(|role| rule.dependencies.contains(role)) {
                Layer { destroys: self, rule, builder, whole: Vec::new() }.add(&dependents);
            }
        }
    }

    /// Between the old objects of an instance and its new one.
    fn add_replacements(&self, builder: &mut Builder) {
        let destroys = (0..self.roles.len() as Node).filter(|node| self.roles[*node as usize] != Role::Apply);
        for destroy in destroys {
            let change = self.change(destroy);
            let current = if change.deposed.is_some() {
                self.steps.plan.find(&change.address).map(|id| &self.steps.plan.changes[id.0 as usize])
            } else {
                Some(change)
            };
            if let Some(apply) = current.and_then(|current| current.apply) {
                self.link(builder, destroy, apply.0, EdgeKind::Replace);
            }
        }
    }

    /// Orders a destroy before another operation, or after it where `create_before_destroy` says so.
    pub fn link(&self, builder: &mut Builder, destroy: Node, other: Node, kind: EdgeKind) {
        match (self.roles[destroy as usize], self.roles[other as usize]) {
            (Role::LateDestroy, Role::Apply) => {
                builder.edge(other, destroy, Reason { kind: EdgeKind::CreateBeforeDestroy, span: None })
            }
            (_, Role::Apply) => builder.edge(destroy, other, Reason { kind, span: None }),
            _ => builder.edge(destroy, other, Reason { kind: EdgeKind::DestroyOrder, span: None }),
        }
    }

    /// Every operation of what a destroy's object depends on, one by one.
    pub fn dependencies(&self, destroy: Node) -> Vec<Node> {
        let resources =
            self.sets[destroy as usize].map(|set| self.ancestry.resources(set, |_| true)).unwrap_or_default();
        let is_linked = |other: &Node| {
            self.block(*other).module != self.block(destroy).module
                || self.change(*other).address.module == self.change(destroy).address.module
        };
        let mut found: Vec<Node> = resources
            .into_iter()
            .filter_map(|address| self.by_resource.get(address))
            .flatten()
            .copied()
            .filter(is_linked)
            .collect();
        planground_lang::sort::ascending(&mut found);
        found.dedup();
        found
    }
}

/// The joins for one rule. They mirror the shared dependency sets, so that a chain costs n edges and not n².
struct Layer<'a, 'b> {
    destroys: &'b Destroys<'a>,
    rule: &'b Rule,
    builder: &'b mut Builder,
    /// By set: the node that stands for the operations of all its resources.
    whole: Vec<Option<Node>>,
}

impl<'a> Layer<'a, '_> {
    fn add(mut self, dependents: &[(Node, SetId)]) {
        let destroys = self.destroys;
        let reached = destroys.ancestry.reachable(dependents.iter().map(|(_, set)| *set));
        let mut groups = FxHashMap::default();
        for (set, is_reached) in destroys.ancestry.sets.iter().zip(reached) {
            let own = set
                .resource
                .as_ref()
                .filter(|_| is_reached)
                .and_then(|address| *groups.entry(address).or_insert_with(|| self.group(address, None)));
            let parts: Vec<Node> = set
                .parts
                .iter()
                .filter(|_| is_reached)
                .filter_map(|part| self.whole[*part as usize])
                .chain(own)
                .collect();
            let node = self.gather(&parts);
            self.whole.push(node);
        }
        let mut apart: Vec<(&ModulePath, Vec<(Node, SetId)>)> = Vec::new();
        let mut positions = FxHashMap::default();
        for &(node, set) in dependents {
            let module = &destroys.block(node).module;
            if destroys.repeated.contains(module) {
                let position = *positions.entry(module).or_insert_with(|| {
                    apart.push((module, Vec::new()));
                    apart.len() - 1
                });
                apart[position].1.push((node, set));
            } else {
                self.link(node, self.whole[set as usize]);
            }
        }
        if !apart.is_empty() {
            let mut first_sets = FxHashMap::default();
            for (id, set) in (0..).zip(&destroys.ancestry.sets) {
                set.resource.iter().for_each(|address| _ = first_sets.entry(&address.module).or_insert(id));
            }
            for (module, dependents) in apart {
                self.add_apart(module, first_sets.get(module).copied().unwrap_or(SetId::MAX), &dependents, &groups);
            }
        }
    }

    /// Within a repeated module, a dependency in the same module counts only in the same instance.
    fn add_apart(
        &mut self,
        module: &ModulePath,
        first_set: SetId,
        dependents: &[(Node, SetId)],
        groups: &FxHashMap<&'a Address, Option<Node>>,
    ) {
        let destroys = self.destroys;
        let ancestry = destroys.ancestry;
        let mut candidates: FxHashSet<SetId> = FxHashSet::default();
        let mut stack: Vec<SetId> = dependents.iter().map(|(_, set)| *set).collect();
        while let Some(id) = stack.pop() {
            if id >= first_set && self.whole[id as usize].is_some() && candidates.insert(id) {
                stack.extend(&ancestry.set(id).parts);
            }
        }
        let mut inside: Vec<SetId> = candidates.into_iter().collect();
        planground_lang::sort::ascending(&mut inside);
        let mut nodes: FxHashMap<SetId, Option<Node>> = FxHashMap::default();
        inside.retain(|id| {
            let set = ancestry.set(*id);
            let reaches = set.resource.as_ref().is_some_and(|address| address.module == *module)
                || set.parts.iter().any(|part| nodes.contains_key(part));
            reaches && nodes.insert(*id, None).is_none()
        });
        let mut dependents = dependents.to_vec();
        planground_lang::sort::by_key(&mut dependents, |(node, _)| &destroys.change(*node).address.module);
        for instance in
            dependents.chunk_by(|a, b| destroys.change(a.0).address.module == destroys.change(b.0).address.module)
        {
            let path = &destroys.change(instance[0].0).address.module;
            for id in &inside {
                let set = ancestry.set(*id);
                let own = set.resource.as_ref().and_then(|address| {
                    if address.module == *module { self.group(address, Some(path)) } else { groups[address] }
                });
                let parts: Vec<Node> = set
                    .parts
                    .iter()
                    .filter_map(|part| *nodes.get(part).unwrap_or(&self.whole[*part as usize]))
                    .chain(own)
                    .collect();
                nodes.insert(*id, self.gather(&parts));
            }
            instance
                .iter()
                .for_each(|(node, set)| self.link(*node, *nodes.get(set).unwrap_or(&self.whole[*set as usize])));
        }
    }

    /// The node for the operations of a resource that the rule is about.
    fn group(&mut self, resource: &Address, within: Option<&ModulePath>) -> Option<Node> {
        let destroys = self.destroys;
        let mut all = destroys.by_resource.get(resource)?.as_slice();
        if let Some(path) = within {
            let module = |node: &Node| &destroys.change(*node).address.module;
            all =
                &all[all.partition_point(|node| module(node) < path)..all.partition_point(|node| module(node) <= path)];
        }
        let chosen: Vec<Node> = all
            .iter()
            .copied()
            .filter(|node| self.rule.dependencies.contains(&destroys.roles[*node as usize]))
            .collect();
        self.gather(&chosen)
    }

    fn gather(&mut self, nodes: &[Node]) -> Option<Node> {
        if self.rule.dependent_first {
            self.builder.before_all(nodes)
        } else {
            self.builder.after_all(nodes.iter().copied())
        }
    }

    fn link(&mut self, dependent: Node, dependencies: Option<Node>) {
        let reason = Reason { kind: self.rule.kind, span: None };
        match dependencies {
            Some(others) if self.rule.dependent_first => self.builder.edge(dependent, others, reason),
            Some(others) => self.builder.edge(others, dependent, reason),
            None => {}
        }
    }
}
