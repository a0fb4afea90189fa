//! The joins for one rule. They mirror the shared dependency sets, so that a chain costs n edges
//! and not n².

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Destroys, Rule};
use crate::{
    Address, ModulePath, Reason,
    order::builder::{Builder, Vertex},
    state::ancestry::SetId,
};

/// Orders each of the `dependents` against the operations of the resources in its set.
pub(super) fn add(
    destroys: &Destroys<'_>,
    rule: &Rule,
    builder: &mut Builder,
    dependents: &[(Vertex, SetId)],
) {
    Layer {
        destroys,
        rule,
        builder,
        whole: Vec::new(),
    }
    .add(dependents);
}

struct Layer<'a, 'b> {
    destroys: &'b Destroys<'a>,
    rule: &'b Rule,
    builder: &'b mut Builder,
    /// By set: the node that stands for the operations of all its resources.
    whole: Vec<Option<Vertex>>,
}

impl<'a> Layer<'a, '_> {
    fn add(mut self, dependents: &[(Vertex, SetId)]) {
        let destroys = self.destroys;
        let reached = destroys
            .ancestry
            .reachable(dependents.iter().map(|(_, set)| *set));
        let mut groups = FxHashMap::default();
        for (set, is_reached) in destroys.ancestry.sets.iter().zip(reached) {
            let own = set
                .resource
                .as_ref()
                .filter(|_| is_reached)
                .and_then(|address| {
                    *groups
                        .entry(address)
                        .or_insert_with(|| self.group(address, None))
                });
            let parts: Vec<Vertex> = set
                .parts
                .iter()
                .filter(|_| is_reached)
                .filter_map(|part| self.whole[*part as usize])
                .chain(own)
                .collect();
            let node = self.gather(&parts);
            self.whole.push(node);
        }
        let mut apart: Vec<(&ModulePath, Vec<(Vertex, SetId)>)> = Vec::new();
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
                set.resource
                    .iter()
                    .for_each(|address| _ = first_sets.entry(&address.module).or_insert(id));
            }
            for (module, dependents) in apart {
                self.add_apart(
                    module,
                    first_sets.get(module).copied().unwrap_or(SetId::MAX),
                    &dependents,
                    &groups,
                );
            }
        }
    }

    /// Within a repeated module, a dependency in the same module counts only in the same instance.
    fn add_apart(
        &mut self,
        module: &ModulePath,
        first_set: SetId,
        dependents: &[(Vertex, SetId)],
        groups: &FxHashMap<&'a Address, Option<Vertex>>,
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
        inside.sort();
        let mut nodes: FxHashMap<SetId, Option<Vertex>> = FxHashMap::default();
        inside.retain(|id| {
            let set = ancestry.set(*id);
            let reaches = set
                .resource
                .as_ref()
                .is_some_and(|address| address.module == *module)
                || set.parts.iter().any(|part| nodes.contains_key(part));
            reaches && nodes.insert(*id, None).is_none()
        });
        let mut dependents = dependents.to_vec();
        dependents.sort_by_key(|(node, _)| &destroys.change(*node).address.module);
        for instance in dependents.chunk_by(|a, b| {
            destroys.change(a.0).address.module == destroys.change(b.0).address.module
        }) {
            let path = &destroys.change(instance[0].0).address.module;
            for id in &inside {
                let set = ancestry.set(*id);
                let own = set.resource.as_ref().and_then(|address| {
                    if address.module == *module {
                        self.group(address, Some(path))
                    } else {
                        groups[address]
                    }
                });
                let parts: Vec<Vertex> = set
                    .parts
                    .iter()
                    .filter_map(|part| *nodes.get(part).unwrap_or(&self.whole[*part as usize]))
                    .chain(own)
                    .collect();
                nodes.insert(*id, self.gather(&parts));
            }
            instance.iter().for_each(|(node, set)| {
                self.link(*node, *nodes.get(set).unwrap_or(&self.whole[*set as usize]))
            });
        }
    }

    /// The node for the operations of a resource that the rule is about.
    fn group(&mut self, resource: &Address, within: Option<&ModulePath>) -> Option<Vertex> {
        let destroys = self.destroys;
        let mut all = destroys.by_resource.get(resource)?.as_slice();
        if let Some(path) = within {
            let module = |node: &Vertex| &destroys.change(*node).address.module;
            all = &all[all.partition_point(|node| module(node) < path)
                ..all.partition_point(|node| module(node) <= path)];
        }
        let chosen: Vec<Vertex> = all
            .iter()
            .copied()
            .filter(|node| {
                self.rule
                    .dependencies
                    .contains(&destroys.roles[*node as usize])
            })
            .collect();
        self.gather(&chosen)
    }

    fn gather(&mut self, nodes: &[Vertex]) -> Option<Vertex> {
        if self.rule.dependent_first {
            self.builder.before_all(nodes)
        } else {
            self.builder.after_all(nodes.iter().copied())
        }
    }

    fn link(&mut self, dependent: Vertex, dependencies: Option<Vertex>) {
        let reason = Reason {
            kind: self.rule.kind,
            span: None,
        };
        match dependencies {
            Some(others) if self.rule.dependent_first => {
                self.builder.edge(dependent, others, reason)
            }
            Some(others) => self.builder.edge(others, dependent, reason),
            None => {}
        }
    }
}
