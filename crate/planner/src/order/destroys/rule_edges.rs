//! Adds the edges for one rule about destroys.
//!
//! Each dependency set gets a join that stands for the tasks of all its resources. The joins share
//! their parts as the sets do, so that a chain of n resources needs n edges and not n².

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Dependent, Destroys, Rule};
use crate::{
    Address, ModulePath, Reason,
    order::builder::{Builder, Vertex},
    state::dependency_sets::{DependencySetId, PerSet},
};

/// Orders each of the dependents against the tasks of the resources that it depends on.
pub(super) fn add(
    destroys: &Destroys<'_>,
    rule: &Rule,
    builder: &mut Builder,
    dependents: &[Dependent],
) {
    let mut edges = RuleEdges {
        destroys,
        rule,
        builder,
        set_joins: PerSet::new(),
        resource_joins: FxHashMap::default(),
    };
    edges.join_sets(dependents);

    // The modules are kept in a list, so that the joins are not numbered in the order of a hash
    // map.
    let mut in_repeated_modules: Vec<(&ModulePath, Vec<Dependent>)> = Vec::new();
    let mut positions = FxHashMap::default();
    for &dependent in dependents {
        let module = destroys.module(dependent.task);
        if destroys.repeated_modules.contains(module) {
            let position = *positions.entry(module).or_insert_with(|| {
                in_repeated_modules.push((module, Vec::new()));
                in_repeated_modules.len() - 1
            });
            in_repeated_modules[position].1.push(dependent);
        } else {
            edges.link(dependent.task, edges.set_joins[dependent.dependencies]);
        }
    }
    if in_repeated_modules.is_empty() {
        return;
    }

    let mut first_sets = FxHashMap::default();
    for (id, set) in destroys.sets.sets.iter_enumerated() {
        if let Some(resource) = &set.resource {
            first_sets.entry(&resource.module).or_insert(id);
        }
    }
    for (module, dependents) in in_repeated_modules {
        let own_sets = match first_sets.get(module) {
            Some(first_set) => edges.sets_reaching(module, *first_set, &dependents),
            None => Vec::new(),
        };
        edges.link_per_module_instance(module, &own_sets, dependents);
    }
}

struct RuleEdges<'a, 'b> {
    destroys: &'b Destroys<'a>,
    rule: &'b Rule,
    builder: &'b mut Builder,
    /// The join for each set, across all module instances. A set has none if the rule is about none
    /// of its tasks.
    set_joins: PerSet<Option<Vertex>>,
    /// The same for each single resource.
    resource_joins: FxHashMap<&'a Address, Option<Vertex>>,
}

impl RuleEdges<'_, '_> {
    /// Adds the joins for the dependents' sets, and for all the parts of those.
    fn join_sets(&mut self, dependents: &[Dependent]) {
        let sets = self.destroys.sets;
        let is_needed = sets.reachable(dependents.iter().map(|dependent| dependent.dependencies));

        for (id, set) in sets.sets.iter_enumerated() {
            if !is_needed[id] {
                self.set_joins.push(None);
                continue;
            }

            let mut parts: Vec<Vertex> = set
                .parts
                .iter()
                .filter_map(|part| self.set_joins[*part])
                .collect();
            if let Some(resource) = &set.resource {
                let join = match self.resource_joins.get(resource) {
                    Some(known) => *known,
                    None => {
                        let join = self.join_resource(resource, None);
                        self.resource_joins.insert(resource, join);
                        join
                    }
                };
                parts.extend(join);
            }

            let join = self.join(&parts);
            self.set_joins.push(join);
        }
    }

    /// Those of the dependents' sets, and of their parts, that contain a resource of `module`. They
    /// come in order, so each is after its parts. No set before `first_set` has such a resource.
    fn sets_reaching(
        &self,
        module: &ModulePath,
        first_set: DependencySetId,
        dependents: &[Dependent],
    ) -> Vec<DependencySetId> {
        let sets = &self.destroys.sets.sets;

        let mut seen = FxHashSet::default();
        let mut unvisited: Vec<DependencySetId> = dependents
            .iter()
            .map(|dependent| dependent.dependencies)
            .collect();
        while let Some(id) = unvisited.pop() {
            if id >= first_set && self.set_joins[id].is_some() && seen.insert(id) {
                unvisited.extend(&sets[id].parts);
            }
        }
        let mut candidates = Vec::from_iter(seen);
        candidates.sort();

        let mut reaching: Vec<DependencySetId> = Vec::new();
        for id in candidates {
            let set = &sets[id];
            let has_own_resource = set
                .resource
                .as_ref()
                .is_some_and(|resource| resource.module == *module);
            if has_own_resource
                || set
                    .parts
                    .iter()
                    .any(|part| reaching.binary_search(part).is_ok())
            {
                reaching.push(id);
            }
        }
        reaching
    }

    /// In a repeated module, a dependency in the same module counts only in the same instance of
    /// it. So the sets that contain such a dependency get new joins for each module instance.
    fn link_per_module_instance(
        &mut self,
        module: &ModulePath,
        own_sets: &[DependencySetId],
        mut dependents: Vec<Dependent>,
    ) {
        let destroys = self.destroys;
        let instance_of = |dependent: &Dependent| destroys.module_instance(dependent.task);
        dependents.sort_by_key(instance_of);

        let mut own_joins: FxHashMap<DependencySetId, Option<Vertex>> = FxHashMap::default();
        for group in dependents.chunk_by(|a, b| instance_of(a) == instance_of(b)) {
            for &id in own_sets {
                let set = &destroys.sets.sets[id];
                let mut parts: Vec<Vertex> = set
                    .parts
                    .iter()
                    .filter_map(|part| *own_joins.get(part).unwrap_or(&self.set_joins[*part]))
                    .collect();
                parts.extend(match &set.resource {
                    Some(resource) if resource.module == *module => {
                        self.join_resource(resource, Some(instance_of(&group[0])))
                    }
                    Some(resource) => self.resource_joins[resource],
                    None => None,
                });
                own_joins.insert(id, self.join(&parts));
            }

            for Dependent { task, dependencies } in group {
                let join = own_joins
                    .get(dependencies)
                    .unwrap_or(&self.set_joins[*dependencies]);
                self.link(*task, *join);
            }
        }
    }

    /// A join for those tasks of a resource that the rule is about, in one module instance or in
    /// all.
    fn join_resource(&mut self, resource: &Address, within: Option<&ModulePath>) -> Option<Vertex> {
        let destroys = self.destroys;
        let mut tasks = destroys.tasks_of_resource.get(resource)?.as_slice();
        if let Some(instance) = within {
            tasks = &tasks[instance.nearby(tasks, |task| destroys.module_instance(*task))];
        }

        let has_role = |task: &Vertex| self.rule.dependencies.contains(&destroys.roles[*task]);
        let chosen: Vec<Vertex> = tasks.iter().copied().filter(has_role).collect();
        self.join(&chosen)
    }

    /// A vertex on the side of the dependencies that faces their dependents.
    fn join(&mut self, dependencies: &[Vertex]) -> Option<Vertex> {
        if self.rule.is_dependent_first {
            self.builder.before_all(dependencies)
        } else {
            self.builder.after_all(dependencies.iter().copied())
        }
    }

    fn link(&mut self, dependent: Vertex, dependencies: Option<Vertex>) {
        let reason = Reason::of(self.rule.kind);
        match dependencies {
            Some(join) if self.rule.is_dependent_first => {
                self.builder.add_edge(dependent, join, reason)
            }
            Some(join) => self.builder.add_edge(join, dependent, reason),
            None => {}
        }
    }
}
