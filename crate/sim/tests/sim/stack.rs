//! Builds small plans, with an order like Terraform's worked out the slow and obvious way.

use std::collections::BTreeSet;
use std::sync::Arc;

use planground_sim::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Keep,
    Create,
    Update,
    Replace,
    Tainted,
    Delete,
    Deposed,
    Read,
}

#[derive(Default)]
pub struct Stack {
    work: Work,
    groups: Vec<(Vec<InstanceId>, Vec<InstanceId>)>,
}

impl Stack {
    pub fn resource(&mut self, changes: &[Change]) -> Vec<InstanceId> {
        let resource = self
            .work
            .instances
            .last()
            .map_or(0, |last| last.resource + 1);
        let add = |change: &Change| {
            let (before, actions): (_, &[Action]) = match change {
                Change::Keep => (Before::Healthy, &[]),
                Change::Create => (Before::Absent, &[Action::Create]),
                Change::Update => (Before::Healthy, &[Action::Update]),
                Change::Replace => (Before::Healthy, &[Action::Delete, Action::Create]),
                Change::Tainted => (Before::Tainted, &[Action::Delete, Action::Create]),
                Change::Delete => (Before::Healthy, &[Action::Delete]),
                Change::Deposed => (Before::Deposed, &[Action::Delete]),
                Change::Read => (Before::Absent, &[Action::Read]),
            };
            let (id, create_before_destroy) =
                (self.work.instances.len() as u32, before == Before::Deposed);
            self.work.instances.push(Instance {
                hash: u64::from(id),
                resource,
                before,
                create_before_destroy,
            });
            self.work
                .operations
                .extend(actions.iter().map(|&action| Operation::new(id, action)));
            id
        };
        changes.iter().map(add).collect()
    }

    pub fn uses(&mut self, dependent: InstanceId, dependency: InstanceId) {
        self.work.uses.push(Use {
            dependency,
            dependent,
            reason: self.work.uses.len() as u32,
            state_only: false,
        });
    }

    /// A dependency that only the state knows.
    pub fn used(&mut self, dependent: InstanceId, dependency: InstanceId) {
        self.work.uses.push(Use {
            dependency,
            dependent,
            reason: self.work.uses.len() as u32,
            state_only: true,
        });
    }

    pub fn each_uses_its_own(&mut self, dependents: &[InstanceId], dependencies: &[InstanceId]) {
        dependents
            .iter()
            .zip(dependencies.iter().cycle())
            .for_each(|(&dependent, &own)| self.uses(dependent, own));
    }

    /// Through a join.
    pub fn all_use(&mut self, dependents: &[InstanceId], dependencies: &[InstanceId]) {
        self.groups
            .push((dependents.to_vec(), dependencies.to_vec()));
    }

    pub fn create_before_destroy(&mut self, instances: &[InstanceId]) {
        instances
            .iter()
            .for_each(|&id| self.work.instances[id as usize].create_before_destroy = true);
    }

    pub fn work(self, refresh: bool) -> Work {
        let mut work = self.work;
        for (join, (dependents, dependencies)) in (work.instances.len() as u32..).zip(self.groups) {
            let gathering = dependencies
                .iter()
                .map(|&dependency| (dependency, join, JOIN));
            for (dependency, dependent, reason) in
                gathering.chain(dependents.iter().map(|&id| (join, id, 1000)))
            {
                work.uses.push(Use {
                    dependency,
                    dependent,
                    reason,
                    state_only: false,
                });
            }
        }
        let (stored, configured) = (whole_resources(&work, true), whole_resources(&work, false));
        for &(dependent, dependency) in &stored {
            let dependent = work.instances[dependent as usize];
            if dependent.create_before_destroy && dependent.before != Before::Deposed {
                work.instances[dependency as usize].create_before_destroy = true;
            }
        }
        let edge = |&(earlier, later): &(u32, u32)| Edge {
            earlier,
            later,
            reason: 0,
        };
        work.order = order(&work, &configured, &stored)
            .iter()
            .map(edge)
            .collect();
        if refresh {
            work.add_refresh(
                configured
                    .iter()
                    .map(|&(dependent, dependency)| edge(&(dependency, dependent)))
                    .collect(),
            );
        }
        work
    }

    pub fn graph(self, variant: Variant) -> Result<Graph, Refusal> {
        Graph::new(Arc::new(self.work(false)), variant)
    }
}

/// Pairs of a dependent and something that it uses, however indirectly.
pub type Pairs = BTreeSet<(InstanceId, InstanceId)>;

fn closure(instances: u32, direct: &Pairs) -> Pairs {
    let mut pairs = Pairs::new();
    for dependent in 0..instances {
        let mut found = vec![dependent];
        while let Some(node) = found.pop() {
            let next = direct.range((node, 0)..(node + 1, 0)).map(|pair| pair.1);
            found.extend(next.filter(|&dependency| pairs.insert((dependent, dependency))));
        }
    }
    pairs.retain(|&(dependent, dependency)| dependency < instances && dependent != dependency);
    pairs
}

pub fn instance_pairs(work: &Work, with_state: bool) -> Pairs {
    let uses = work
        .uses
        .iter()
        .filter(|edge| with_state || !edge.state_only);
    closure(
        work.instances.len() as u32,
        &uses.map(|edge| (edge.dependent, edge.dependency)).collect(),
    )
}

/// As Terraform sees it: using one instance of another resource is using them all.
fn whole_resources(work: &Work, with_state: bool) -> Pairs {
    let (count, resource) = (work.instances.len() as u32, |id: u32| {
        work.instances[id as usize].resource
    });
    let mut direct = instance_pairs(work, with_state);
    let resources: Pairs = direct
        .iter()
        .map(|&(a, b)| (resource(a), resource(b)))
        .filter(|(a, b)| a != b)
        .collect();
    let all = (0..count).flat_map(|a| (0..count).map(move |b| (a, b)));
    direct.extend(all.filter(|&(a, b)| resources.contains(&(resource(a), resource(b)))));
    closure(count, &direct)
}

/// Every pair of an operation and one that waits for it.
pub fn order(work: &Work, configured: &Pairs, stored: &Pairs) -> Vec<(OperationId, OperationId)> {
    use Action::*;
    let mut order = Vec::new();
    for (a, first) in (0..).zip(&work.operations) {
        for (b, second) in (0..).zip(&work.operations) {
            let (i, j) = (first.instance, second.instance);
            let related = i == j || stored.contains(&(i, j)) || stored.contains(&(j, i));
            let waits = match (first.action, second.action) {
                (Create | Update | Read, Create | Update | Read) => configured.contains(&(j, i)),
                (Delete, Delete) => stored.contains(&(i, j)),
                (Delete, Create | Update) => {
                    related && !work.instances[i as usize].create_before_destroy
                }
                (Create | Update, Delete) => {
                    related && work.instances[j as usize].create_before_destroy
                }
                _ => false,
            };
            order.extend(waits.then_some((a, b)));
        }
    }
    order
}

/// A rollout with one member for each instance.
pub fn rolling(instances: &[InstanceId], unavailable: u32, surge: u32) -> Rollout {
    Rollout {
        members: instances.iter().map(|&id| id..id + 1).collect(),
        max_unavailable: Some(Amount::Count(unavailable)),
        max_surge: Some(Amount::Count(surge)),
        ..Rollout::default()
    }
}

/// Runs with a second for each operation, unless `adjust` says otherwise.
pub fn try_run(graph: Graph, adjust: impl FnOnce(&mut Settings)) -> Result<Run, Stopped> {
    let mut settings = Settings::new(graph.work().operations.len());
    adjust(&mut settings);
    Arc::new(Simulation::new(Arc::new(graph), settings)).run(1)
}

pub fn run(graph: Graph, adjust: impl FnOnce(&mut Settings)) -> Run {
    try_run(graph, adjust).unwrap()
}

/// So many creates that do not depend on each other.
pub fn creates(count: usize) -> Graph {
    let mut stack = Stack::default();
    stack.resource(&vec![Change::Create; count]);
    Graph::new(Arc::new(stack.work), Variant::default()).unwrap()
}

/// The second at which each operation started, as in `-0@0 +0@1 ~1@2 +2 skipped`.
pub fn starts(run: &Run) -> String {
    let operations = run
        .simulation()
        .graph()
        .work()
        .operations
        .iter()
        .zip(&run.trace().started);
    let words = operations.map(|(operation, &started)| {
        let sign = match operation.action {
            Action::Create => "+",
            Action::Update => "~",
            Action::Delete => "-",
            Action::Read | Action::Refresh => "?",
        };
        let when = if started == NEVER {
            " skipped".to_owned()
        } else {
            format!("@{}", started as f64 / 1000.0)
        };
        format!("{sign}{}{when}", operation.instance)
    });
    words.collect::<Vec<_>>().join(" ")
}
