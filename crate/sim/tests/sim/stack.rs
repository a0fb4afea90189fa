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
    groups: Vec<Group>,
}

struct Group {
    dependents: Vec<InstanceId>,
    dependencies: Vec<InstanceId>,
}

/// The reason of the uses that [`Stack::all_use`] adds.
pub const GROUP_REASON: ReasonId = ReasonId::from_raw_unchecked(1000);

impl Stack {
    /// Adds a resource that has one instance for each change.
    pub fn resource(&mut self, changes: &[Change]) -> Vec<InstanceId> {
        let last = self.work.instances.last();
        let resource = last.map_or(ResourceId::new(0), |last| last.resource + 1);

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
            let id = self.work.instances.push(Instance {
                hash: self.work.instances.len() as u64,
                resource,
                before,
                create_before_destroy: before == Before::Deposed,
            });
            for &action in actions {
                self.work.operations.push(Operation::new(id, action));
            }
            id
        };
        changes.iter().map(add).collect()
    }

    pub fn uses(&mut self, dependent: InstanceId, dependency: InstanceId) {
        self.work.uses.push(Use {
            dependency: dependency.into(),
            dependent: dependent.into(),
            reason: Some(ReasonId::new(self.work.uses.len())),
            state_only: false,
        });
    }

    /// Adds a dependency that only the state records.
    pub fn used(&mut self, dependent: InstanceId, dependency: InstanceId) {
        self.uses(dependent, dependency);
        self.work.uses.last_mut().unwrap().state_only = true;
    }

    pub fn each_uses_its_own(&mut self, dependents: &[InstanceId], dependencies: &[InstanceId]) {
        for (&dependent, &own) in dependents.iter().zip(dependencies.iter().cycle()) {
            self.uses(dependent, own);
        }
    }

    /// Makes each dependent use all the dependencies, through a join.
    pub fn all_use(&mut self, dependents: &[InstanceId], dependencies: &[InstanceId]) {
        self.groups.push(Group {
            dependents: dependents.to_vec(),
            dependencies: dependencies.to_vec(),
        });
    }

    pub fn create_before_destroy(&mut self, instances: &[InstanceId]) {
        for &instance in instances {
            self.work.instances[instance].create_before_destroy = true;
        }
    }

    pub fn work(self, refresh: bool) -> Work {
        let mut work = self.work;
        for (position, group) in self.groups.into_iter().enumerate() {
            let join = UseNodeId::new(work.instances.len() + position);
            let edge = |dependency, dependent, reason| Use {
                dependency,
                dependent,
                reason,
                state_only: false,
            };
            for dependency in group.dependencies {
                work.uses.push(edge(dependency.into(), join, None));
            }
            for dependent in group.dependents {
                work.uses
                    .push(edge(join, dependent.into(), Some(GROUP_REASON)));
            }
        }

        let (stored, configured) = (whole_resources(&work, true), whole_resources(&work, false));
        for &(dependent, dependency) in &stored {
            let dependent = work.instances[dependent];
            if dependent.create_before_destroy && dependent.before != Before::Deposed {
                work.instances[dependency].create_before_destroy = true;
            }
        }

        work.order = order(&work, &configured, &stored)
            .into_iter()
            .map(|(earlier, later)| edge(earlier.into(), later.into()))
            .collect();
        if refresh {
            let edges = configured
                .iter()
                .map(|&(dependent, dependency)| edge(dependency.into(), dependent.into()));
            work.add_refresh(edges.collect());
        }
        work
    }

    pub fn graph(self, variant: Variant) -> Result<Graph, Refusal> {
        Graph::new(Arc::new(self.work(false)), variant)
    }
}

fn edge<Node>(earlier: Node, later: Node) -> Edge<Node> {
    Edge {
        earlier,
        later,
        reason: Some(ReasonId::new(0)),
    }
}

/// Pairs of a dependent and something that it uses, however indirectly.
pub type Pairs = BTreeSet<(InstanceId, InstanceId)>;

/// Follows pairs of a dependent and a dependency as far as they lead, and leaves out the joins.
fn closure(work: &Work, direct: &BTreeSet<(UseNodeId, UseNodeId)>) -> Pairs {
    let first = UseNodeId::new(0);
    let mut pairs = Pairs::new();
    for dependent in work.instances.indices() {
        let mut reached = BTreeSet::new();
        let mut found = vec![UseNodeId::from(dependent)];
        while let Some(node) = found.pop() {
            let next = direct
                .range((node, first)..(node + 1, first))
                .map(|pair| pair.1);
            found.extend(next.filter(|&dependency| reached.insert(dependency)));
        }

        for dependency in work.instances.indices() {
            if dependency != dependent && reached.contains(&dependency.into()) {
                pairs.insert((dependent, dependency));
            }
        }
    }
    pairs
}

pub fn instance_pairs(work: &Work, with_state: bool) -> Pairs {
    let uses = work
        .uses
        .iter()
        .filter(|edge| with_state || !edge.state_only);
    closure(
        work,
        &uses.map(|edge| (edge.dependent, edge.dependency)).collect(),
    )
}

/// In Terraform, to use one instance of another resource is to use them all.
fn whole_resources(work: &Work, with_state: bool) -> Pairs {
    let resource = |instance: InstanceId| work.instances[instance].resource;
    let instances = instance_pairs(work, with_state);
    let resources: BTreeSet<_> = instances
        .iter()
        .map(|&(a, b)| (resource(a), resource(b)))
        .filter(|(a, b)| a != b)
        .collect();

    let mut direct = BTreeSet::new();
    for a in work.instances.indices() {
        for b in work.instances.indices() {
            if instances.contains(&(a, b)) || resources.contains(&(resource(a), resource(b))) {
                direct.insert((a.into(), b.into()));
            }
        }
    }
    closure(work, &direct)
}

/// Every pair of an operation and one that waits for it.
pub fn order(work: &Work, configured: &Pairs, stored: &Pairs) -> Vec<(OperationId, OperationId)> {
    use Action::*;
    let mut order = Vec::new();
    for (a, first) in work.operations.iter_enumerated() {
        for (b, second) in work.operations.iter_enumerated() {
            let (i, j) = (first.instance, second.instance);
            let related = i == j || stored.contains(&(i, j)) || stored.contains(&(j, i));
            let waits = match (first.action, second.action) {
                (Create | Update | Read, Create | Update | Read) => configured.contains(&(j, i)),
                (Delete, Delete) => stored.contains(&(i, j)),
                (Delete, Create | Update) => related && !work.instances[i].create_before_destroy,
                (Create | Update, Delete) => related && work.instances[j].create_before_destroy,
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
        members: instances
            .iter()
            .map(|&id| IdRange::inclusive(id, id))
            .collect(),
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
        format!("{sign}{:?}{when}", operation.instance)
    });
    words.collect::<Vec<_>>().join(" ")
}
