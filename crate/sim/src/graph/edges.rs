//! The links of instance dependencies and of rollouts.

use super::builder::{Builder, Pick, Rule};
use super::changes::Changes;
use super::network::{Flow, Network};
use super::roles::{Roles, Timing};
use super::sharing::Sharing;
use super::steps::Steps;
use super::{Layout, has_readiness};
use crate::{Before, Dependencies, InstanceId, Node, NodeId, Reason, StepId, Work};

/// Everything that the links follow from.
pub(super) struct Edges<'a> {
    pub work: &'a Work,
    pub dependencies: Dependencies,
    pub changes: &'a Changes,
    pub restarts: &'a [bool],
    pub steps: &'a Steps,
    pub sharing: &'a Sharing,
    pub roles: &'a Roles,
    pub layout: Layout,
    /// What the new objects use.
    pub configured: &'a Network,
    /// That, and what the old objects use.
    pub stored: &'a Network,
}

/// The nodes through which one destroy takes part in the order.
#[derive(Clone, Copy, Default)]
struct Destroy {
    /// What creates and updates wait for, if it may come first.
    early: Option<NodeId>,
    /// What waits for creates and updates, if it may come last.
    late: Option<NodeId>,
}

impl Edges<'_> {
    /// Whether instance edges replace Terraform's to and from this instance.
    pub fn narrows(&self, node: NodeId) -> bool {
        self.dependencies == Dependencies::Instance || self.roles.of(node).rolls
    }

    /// Returns the [`Node::Healthy`] of each operation that has one.
    pub fn link(&self, graph: &mut Builder) -> Vec<Option<NodeId>> {
        let healthy = self.link_steps(graph);
        self.link_shared_dependencies(graph);
        let destroys = self.add_destroys(graph);
        let leftovers = self.link_replacements(graph, &destroys, &healthy);
        self.link_instances(graph, &destroys, &leftovers);
        healthy
    }

    fn link_steps(&self, graph: &mut Builder) -> Vec<Option<NodeId>> {
        let mut healthy = vec![None; self.work.operations.len()];
        for (id, step) in (0 as StepId..).zip(&self.steps.list) {
            let (open, close) = (self.layout.open(id), self.layout.close(id));
            if id > self.steps.schedule(id).steps.start {
                graph.link(self.layout.open(id - 1), open, Reason::Rollout);
            }
            for &operation in &step.operations {
                graph.link(open, operation, Reason::Rollout);
                if has_readiness(self.work.operations[operation as usize], self.restarts) {
                    let node = graph.add(Node::Healthy(operation));
                    healthy[operation as usize] = Some(node);
                    graph.link(operation, node, Reason::Health);
                    graph.link(node, close, Reason::Health);
                } else {
                    graph.link(operation, close, Reason::Rollout);
                }
            }
        }
        healthy
    }

    fn link_shared_dependencies(&self, graph: &mut Builder) {
        if self.sharing.gates.is_empty() {
            return;
        }
        let leading = |node| {
            let change = self.changes.of(node);
            change
                .apply()
                .or(change.delete)
                .filter(|_| self.roles.of(node).leads)
        };
        let rule = Rule {
            network: self.stored,
            flow: Flow::ToDependents,
            earlier: &leading,
            later: &|_| None,
            reason: |_| Reason::Join,
        };
        let asked: Vec<NodeId> = self.sharing.gates.iter().map(|&(_, node)| node).collect();
        let gathered = graph.connect_and_gather(rule, &asked);
        let mut gates: Vec<(u32, NodeId)> = self
            .sharing
            .gates
            .iter()
            .zip(gathered)
            .filter_map(|(gate, node)| Some((gate.0, node?)))
            .collect();
        gates.sort_unstable();
        gates.dedup();
        for (rollout, node) in gates {
            let first = self.steps.schedules[rollout as usize].steps.start;
            graph.link(node, self.layout.open(first), Reason::SharedDependency);
        }
    }

    fn add_destroys(&self, graph: &mut Builder) -> Vec<Destroy> {
        let may_go_first = |node| {
            self.roles
                .of(node)
                .timing
                .is_some_and(|timing| timing != Timing::Last)
        };
        let holds_up_a_destroy = self.stored.beyond(Flow::ToDependents, &may_go_first);
        let destroy = |instance: InstanceId| {
            let change = self.changes.of(instance);
            match (change.delete, self.roles.of(instance).timing) {
                (Some(delete), Some(Timing::First)) => Destroy {
                    early: Some(delete),
                    late: None,
                },
                (Some(delete), Some(Timing::ByPlace(step))) => {
                    let (early, late) = (
                        graph.add(Node::IfUnavailable(delete)),
                        graph.add(Node::IfSurge(delete)),
                    );
                    graph.link(self.layout.open(step), early, Reason::Rollout);
                    graph.link(self.layout.open(step), late, Reason::Rollout);
                    graph.link(delete, early, Reason::Join);
                    graph.link(late, delete, Reason::Join);
                    Destroy {
                        early: Some(early),
                        late: Some(late),
                    }
                }
                // A leftover cannot go last when something that it uses goes first.
                _ if !change.is_replacement() && holds_up_a_destroy[instance as usize] => {
                    Destroy::default()
                }
                (late, _) => Destroy { early: None, late },
            }
        };
        (0..self.work.instances.len() as InstanceId)
            .map(destroy)
            .collect()
    }

    /// Returns, for each instance with deposed objects, the join that their destroys wait for.
    fn link_replacements(
        &self,
        graph: &mut Builder,
        destroys: &[Destroy],
        healthy: &[Option<NodeId>],
    ) -> Vec<Option<NodeId>> {
        let instances = &self.work.instances;
        let mut leftovers = vec![None; instances.len()];
        let mut current = 0;
        for (id, (instance, destroy)) in instances.iter().zip(destroys).enumerate() {
            // A deposed object was succeeded by the current one of its instance.
            if instance.before != Before::Deposed
                || instances[current].resource != instance.resource
            {
                current = id;
            }
            if let Some(late) = destroy.late.filter(|_| current != id) {
                let moved_over = *leftovers[current].get_or_insert_with(|| graph.add(Node::Join));
                graph.link(moved_over, late, Reason::Join);
            }
            let write = self.changes.of(current as InstanceId).write;
            let Some(write) = write.filter(|_| self.narrows(id as InstanceId)) else {
                continue;
            };
            if let Some(early) = destroy.early {
                graph.link(early, write, Reason::Replacement);
            }
            if let Some(late) = destroy.late {
                graph.link(
                    healthy[write as usize].unwrap_or(write),
                    late,
                    Reason::CreateFirst,
                );
            }
        }
        leftovers
    }

    fn link_instances(
        &self,
        graph: &mut Builder,
        destroys: &[Destroy],
        leftovers: &[Option<NodeId>],
    ) {
        use Flow::{ToDependencies, ToDependents};
        let apply = |node| self.changes.of(node).apply();
        let write = |node| self.changes.of(node).write;
        let delete = |node| self.changes.of(node).delete;
        let early = |node: NodeId| destroys.get(node as usize)?.early;
        let late = |node: NodeId| destroys.get(node as usize)?.late;
        // A shared dependency does not wait for the destroys of a rollout.
        let own_write = |node| write(node).filter(|_| !self.sharing.is_shared(node));
        let shared_write = |node| write(node).filter(|_| self.sharing.is_shared(node));
        let early_outside = |node| early(node).filter(|_| !self.roles.of(node).rolls);

        let mut connect =
            |network, flow, earlier: Pick<'_>, later: Pick<'_>, reason: fn(u32) -> Reason| {
                let rule = Rule {
                    network,
                    flow,
                    earlier,
                    later,
                    reason,
                };
                graph.connect(Rule {
                    earlier: &|node| earlier(node).filter(|_| self.narrows(node)),
                    ..rule
                });
                graph.connect(Rule {
                    earlier: &|node| earlier(node).filter(|_| !self.narrows(node)),
                    later: &|node| later(node).filter(|_| self.narrows(node)),
                    ..rule
                });
            };
        connect(self.configured, ToDependents, &apply, &apply, Reason::Uses);
        connect(
            self.stored,
            ToDependencies,
            &delete,
            &delete,
            Reason::DestroyOrder,
        );
        connect(
            self.stored,
            ToDependents,
            &early,
            &write,
            Reason::DestroyFirst,
        );
        connect(
            self.stored,
            ToDependencies,
            &early,
            &own_write,
            Reason::DestroyFirst,
        );
        connect(
            self.stored,
            ToDependencies,
            &early_outside,
            &shared_write,
            Reason::DestroyFirst,
        );
        connect(
            self.stored,
            ToDependencies,
            &write,
            &late,
            Reason::MovedOver,
        );
        connect(
            self.stored,
            ToDependencies,
            &write,
            &|node| *leftovers.get(node as usize)?,
            Reason::MovedOver,
        );
        connect(self.stored, ToDependents, &write, &late, Reason::MovedOver);
    }
}
