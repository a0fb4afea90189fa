//! Orders destroys, among themselves and against creates and updates. This follows the dependencies
//! that are recorded for each object, and not the references in the configuration.

mod rule_edges;

use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    builder::{Builder, PerVertex, Vertex},
    tasks::Tasks,
};
use crate::{
    Action, Address, EdgeKind, ModulePath, Reason, ResourceId,
    state::dependency_sets::{DependencySetId, DependencySets},
};

/// The part that a task plays in the rules.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A create, update or read.
    Apply,
    /// A destroy that comes before the related applies.
    EarlyDestroy,
    /// A destroy with `create_before_destroy`, which comes after them.
    LateDestroy,
}

/// Orders each task in one of the `dependents` roles against the tasks, in one of the
/// `dependencies` roles, of what it depends on.
struct Rule {
    dependents: &'static [Role],
    dependencies: &'static [Role],
    is_dependent_first: bool,
    kind: EdgeKind,
}

const DESTROYS: &[Role] = &[Role::EarlyDestroy, Role::LateDestroy];

const RULES: [Rule; 5] = [
    // An object is destroyed before what it depends on is destroyed.
    Rule {
        dependents: DESTROYS,
        dependencies: DESTROYS,
        is_dependent_first: true,
        kind: EdgeKind::DestroyOrder,
    },
    // An object is destroyed before what it depends on is created or updated.
    Rule {
        dependents: &[Role::EarlyDestroy],
        dependencies: &[Role::Apply],
        is_dependent_first: true,
        kind: EdgeKind::DependentDestroyed,
    },
    // `create_before_destroy` reverses that.
    Rule {
        dependents: &[Role::LateDestroy],
        dependencies: &[Role::Apply],
        is_dependent_first: false,
        kind: EdgeKind::CreateBeforeDestroy,
    },
    // An object is created or updated after the old objects of its dependencies are destroyed.
    Rule {
        dependents: &[Role::Apply],
        dependencies: &[Role::EarlyDestroy],
        is_dependent_first: false,
        kind: EdgeKind::DependencyDestroyed,
    },
    // `create_before_destroy` reverses that too.
    Rule {
        dependents: &[Role::Apply],
        dependencies: &[Role::LateDestroy],
        is_dependent_first: true,
        kind: EdgeKind::CreateBeforeDestroy,
    },
];

/// A task, and the resources that its object depends on.
#[derive(Clone, Copy)]
struct Dependent {
    task: Vertex,
    dependencies: DependencySetId,
}

pub(super) struct Destroys<'a> {
    tasks: &'a Tasks<'a>,
    sets: &'a DependencySets,
    roles: PerVertex<Role>,
    dependencies: PerVertex<Option<DependencySetId>>,
    /// The tasks of each resource in address order, by the resource's address without keys.
    tasks_of_resource: FxHashMap<&'a Address, Vec<Vertex>>,
    /// The modules that have tasks in more than one instance. Each of those instances is ordered
    /// separately.
    repeated_modules: FxHashSet<&'a ModulePath>,
}

impl<'a> Destroys<'a> {
    pub fn new(tasks: &'a Tasks<'a>) -> Destroys<'a> {
        let plan = tasks.plan;
        let recorded = plan.recorded_dependencies();

        let mut by_resource: IndexVec<ResourceId, Vec<Vertex>> =
            index_vec![Vec::new(); plan.resources.len()];
        for task in tasks.all() {
            by_resource[tasks.change(task).resource].push(task);
        }
        let addresses = plan.resources.iter().map(|resource| &resource.address);
        let tasks_of_resource = addresses
            .zip(by_resource)
            .filter(|(_, tasks)| !tasks.is_empty())
            .collect();

        Destroys {
            tasks,
            sets: &recorded.sets,
            roles: tasks
                .all()
                .iter()
                .map(|task| role_of(tasks, task))
                .collect(),
            dependencies: tasks
                .all()
                .iter()
                .map(|task| recorded.of_change(tasks.detail(task)))
                .collect(),
            repeated_modules: repeated_modules(tasks, &tasks_of_resource),
            tasks_of_resource,
        }
    }

    /// Treats every destroy as an early one.
    pub fn ignoring_create_before_destroy(mut self) -> Destroys<'a> {
        for role in &mut self.roles {
            if *role == Role::LateDestroy {
                *role = Role::EarlyDestroy;
            }
        }
        self
    }

    /// Adds every edge, except those that follow from the dependencies of the `skipped` destroys.
    pub fn add_edges(&self, builder: &mut Builder, skipped: &FxHashSet<Vertex>) {
        self.add_replacements(builder);

        for rule in &RULES {
            let dependents: Vec<Dependent> = self
                .tasks
                .all()
                .iter()
                .filter(|task| {
                    rule.dependents.contains(&self.roles[*task]) && !skipped.contains(task)
                })
                .filter_map(|task| {
                    Some(Dependent {
                        task,
                        dependencies: self.dependencies[task]?,
                    })
                })
                .collect();
            let has_dependencies = self
                .roles
                .iter()
                .any(|role| rule.dependencies.contains(role));

            if has_dependencies && !dependents.is_empty() {
                rule_edges::add(self, rule, builder, &dependents);
            }
        }
    }

    /// Orders a destroy before another task, or after it if `create_before_destroy` says so. `kind`
    /// is the reason if the other task is an apply that has to wait.
    pub fn add_pair(&self, builder: &mut Builder, destroy: Vertex, other: Vertex, kind: EdgeKind) {
        match (self.roles[destroy], self.roles[other]) {
            (Role::LateDestroy, Role::Apply) => {
                builder.add_edge(other, destroy, Reason::of(EdgeKind::CreateBeforeDestroy))
            }
            (_, Role::Apply) => builder.add_edge(destroy, other, Reason::of(kind)),
            _ => builder.add_edge(destroy, other, Reason::of(EdgeKind::DestroyOrder)),
        }
    }

    /// Lists, one by one, the tasks of everything that a destroyed object depends on.
    pub fn dependency_tasks(&self, destroy: Vertex) -> Vec<Vertex> {
        let Some(set) = self.dependencies[destroy] else {
            return Vec::new();
        };

        // A dependency in the same module counts only in the same instance of it.
        let is_related = |other: &Vertex| {
            self.module(*other) != self.module(destroy)
                || self.module_instance(*other) == self.module_instance(destroy)
        };
        let mut related: Vec<Vertex> = self
            .sets
            .resources(set)
            .into_iter()
            .filter_map(|address| self.tasks_of_resource.get(address))
            .flatten()
            .copied()
            .filter(is_related)
            .collect();
        related.sort();
        related.dedup();
        related
    }

    /// Orders the destroys of an instance's old objects against its create or update.
    fn add_replacements(&self, builder: &mut Builder) {
        let plan = self.tasks.plan;
        for (destroy, role) in self.roles.iter_enumerated() {
            if *role == Role::Apply {
                continue;
            }

            // A deposed object has a change of its own, apart from that of its instance.
            let change = self.tasks.change(destroy);
            let apply = match change.deposed {
                Some(_) => plan
                    .find(&change.address)
                    .and_then(|id| plan.changes[id].apply),
                None => change.apply,
            };
            if let Some(apply) = apply {
                self.add_pair(builder, destroy, apply.into(), EdgeKind::Replace);
            }
        }
    }

    fn module(&self, task: Vertex) -> &'a ModulePath {
        &self.tasks.resource(task).address.module
    }

    fn module_instance(&self, task: Vertex) -> &'a ModulePath {
        &self.tasks.change(task).address.module
    }
}

fn role_of(tasks: &Tasks<'_>, task: Vertex) -> Role {
    let change = tasks.change(task);
    if !tasks.is_removal(task) {
        Role::Apply
    } else if change.create_before_destroy && change.action != Action::Forget {
        Role::LateDestroy
    } else {
        Role::EarlyDestroy
    }
}

fn repeated_modules<'a>(
    tasks: &Tasks<'a>,
    tasks_of_resource: &FxHashMap<&'a Address, Vec<Vertex>>,
) -> FxHashSet<&'a ModulePath> {
    let mut first_instances = FxHashMap::default();
    let mut repeated = FxHashSet::default();
    for (&address, own_tasks) in tasks_of_resource {
        if address.module.is_root() {
            continue;
        }

        // The tasks are in address order, so the first and the last show whether there are several
        // module instances.
        for &task in own_tasks.first().into_iter().chain(own_tasks.last()) {
            let instance = &tasks.change(task).address.module;
            if *first_instances.entry(&address.module).or_insert(instance) != instance {
                repeated.insert(&address.module);
            }
        }
    }
    repeated
}
