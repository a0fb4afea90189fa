//! The order of destroys, among themselves and against creates and updates. It follows remembered
//! dependencies.

mod layer;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    builder::{Builder, Vertex},
    steps::Steps,
};
use crate::{
    Action, Address, Change, EdgeKind, ModulePath, Reason,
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

/// Orders each operation in one of the `dependents` roles against the operations of what it depends
/// on.
struct Rule {
    dependents: &'static [Role],
    dependencies: &'static [Role],
    dependent_first: bool,
    kind: EdgeKind,
}

const DESTROYS: &[Role] = &[Role::EarlyDestroy, Role::LateDestroy];

const RULES: [Rule; 5] = [
    Rule {
        dependents: DESTROYS,
        dependencies: DESTROYS,
        dependent_first: true,
        kind: EdgeKind::DestroyOrder,
    },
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
    by_resource: FxHashMap<&'a Address, Vec<Vertex>>,
    /// Modules whose operations are in several instances. Each instance is ordered apart from the
    /// others.
    repeated: FxHashSet<&'a ModulePath>,
}

impl<'a> Destroys<'a> {
    /// Without `create_before_destroy`, every destroy is early.
    pub fn new(steps: &'a Steps<'a>, create_before_destroy: bool) -> Destroys<'a> {
        let (plan, remembered) = (steps.plan, steps.plan.remembered());
        let (mut roles, mut sets, mut lists) = (
            Vec::new(),
            Vec::new(),
            vec![Vec::new(); plan.resources.len()],
        );
        for node in steps.all() {
            let change = steps.change(node);
            let is_late = create_before_destroy
                && change.create_before_destroy
                && change.action != Action::Forget;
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
        for (address, list) in by_resource
            .iter()
            .filter(|(address, _)| !address.module.is_root())
        {
            for node in [list[0], list[list.len() - 1]] {
                let instance = &steps.change(node).address.module;
                if *first_instance.entry(&address.module).or_insert(instance) != instance {
                    repeated.insert(&address.module);
                }
            }
        }
        Destroys {
            steps,
            ancestry: &remembered.ancestry,
            roles,
            sets,
            by_resource,
            repeated,
        }
    }

    fn change(&self, step: Vertex) -> &'a Change {
        self.steps.change(step)
    }

    fn block(&self, step: Vertex) -> &'a Address {
        &self.steps.resource(step).address
    }

    /// Adds every edge, except those from the dependencies of the destroys that are `left_out`.
    pub fn add(&self, builder: &mut Builder, left_out: &FxHashSet<Vertex>) {
        self.add_replacements(builder);
        for rule in &RULES {
            let is_dependent = |node: &Vertex| {
                rule.dependents.contains(&self.roles[*node as usize]) && !left_out.contains(node)
            };
            let dependents: Vec<(Vertex, SetId)> = (0..self.roles.len() as Vertex)
                .filter(is_dependent)
                .filter_map(|node| Some((node, self.sets[node as usize]?)))
                .collect();
            if !dependents.is_empty()
                && self
                    .roles
                    .iter()
                    .any(|role| rule.dependencies.contains(role))
            {
                layer::add(self, rule, builder, &dependents);
            }
        }
    }

    /// Between the old objects of an instance and its new one.
    fn add_replacements(&self, builder: &mut Builder) {
        let destroys = (0..self.roles.len() as Vertex)
            .filter(|node| self.roles[*node as usize] != Role::Apply);
        for destroy in destroys {
            let change = self.change(destroy);
            let current = if change.deposed.is_some() {
                self.steps
                    .plan
                    .find(&change.address)
                    .map(|id| &self.steps.plan.changes[id.0 as usize])
            } else {
                Some(change)
            };
            if let Some(apply) = current.and_then(|current| current.apply) {
                self.link(builder, destroy, apply.0, EdgeKind::Replace);
            }
        }
    }

    /// Orders a destroy before another operation, or after it where `create_before_destroy` says
    /// so.
    pub fn link(&self, builder: &mut Builder, destroy: Vertex, other: Vertex, kind: EdgeKind) {
        match (self.roles[destroy as usize], self.roles[other as usize]) {
            (Role::LateDestroy, Role::Apply) => builder.edge(
                other,
                destroy,
                Reason {
                    kind: EdgeKind::CreateBeforeDestroy,
                    span: None,
                },
            ),
            (_, Role::Apply) => builder.edge(destroy, other, Reason { kind, span: None }),
            _ => builder.edge(
                destroy,
                other,
                Reason {
                    kind: EdgeKind::DestroyOrder,
                    span: None,
                },
            ),
        }
    }

    /// Every operation of what a destroy's object depends on, one by one.
    pub fn dependencies(&self, destroy: Vertex) -> Vec<Vertex> {
        let resources = self.sets[destroy as usize]
            .map(|set| self.ancestry.resources(set, |_| true))
            .unwrap_or_default();
        let is_linked = |other: &Vertex| {
            self.block(*other).module != self.block(destroy).module
                || self.change(*other).address.module == self.change(destroy).address.module
        };
        let mut found: Vec<Vertex> = resources
            .into_iter()
            .filter_map(|address| self.by_resource.get(address))
            .flatten()
            .copied()
            .filter(is_linked)
            .collect();
        found.sort();
        found.dedup();
        found
    }
}
