//! Adds the links of rollouts, and the links between single instances that replace Terraform's
//! links between whole resources.

use index_vec::{IndexVec, index_vec};

use super::Restarts;
use super::builder::{Builder, Rule};
use super::changes::Changes;
use super::roles::{Roles, Timing};
use super::sharing::Sharing;
use super::steps::Steps;
use super::uses::{Flow, UseGraph};
use crate::{
    ApplyNode, Before, Dependencies, InstanceId, NodeId, OperationId, Reason, RolloutId, StepId,
    UseNodeId, Work,
};

/// The [`ApplyNode::Healthy`] of each operation that has one.
pub(super) type HealthyNodes = IndexVec<OperationId, Option<NodeId>>;

/// For each instance that has deposed objects, the join that their destroys wait for.
type DeposedJoins = IndexVec<InstanceId, Option<NodeId>>;

/// Everything that the links follow from.
pub(super) struct InstanceLinks<'a> {
    pub work: &'a Work,
    pub dependencies: Dependencies,
    pub changes: &'a Changes,
    pub restarts: &'a Restarts,
    pub steps: &'a Steps,
    pub sharing: &'a Sharing,
    pub roles: &'a Roles,
    /// What the new objects use, according to the configuration.
    pub configured_uses: &'a UseGraph,
    /// That, and also what the old objects use, according to the state.
    pub all_uses: &'a UseGraph,
}

/// The nodes through which one destroy takes part in the order. It has both if the mode of its step
/// decides when it runs.
#[derive(Clone, Copy, Default)]
struct Destroy {
    /// If the destroy may come first, the related creates and updates wait for this node.
    early: Option<NodeId>,
    /// If the destroy may come last, this node waits for the related creates and updates.
    late: Option<NodeId>,
}

impl InstanceLinks<'_> {
    pub fn add_to(&self, builder: &mut Builder) -> HealthyNodes {
        let healthy_nodes = self.link_steps(builder);
        self.link_shared_dependencies(builder);
        let destroys = self.add_destroys(builder);
        let deposed_joins = self.link_replacements(builder, &destroys, &healthy_nodes);
        self.link_uses(builder, &destroys, &deposed_joins);
        healthy_nodes
    }

    /// Whether these links replace Terraform's edges to and from an instance.
    pub fn replace_terraforms(&self, node: impl Into<UseNodeId>) -> bool {
        self.dependencies == Dependencies::Instance || self.roles.of(node).rolls
    }

    /// Makes steps open in order, and puts each operation between the opening and the closing of
    /// its step.
    fn link_steps(&self, builder: &mut Builder) -> HealthyNodes {
        let mut healthy_nodes: HealthyNodes = index_vec![None; self.work.operations.len()];
        for (id, step) in self.steps.list.iter_enumerated() {
            let (open, close) = (self.steps.open_node(id), self.steps.close_node(id));
            if id > self.steps.first_of_rollout(id) {
                builder.link(self.steps.open_node(id - 1), open, Reason::Rollout);
            }

            for &operation in &step.operations {
                builder.link(open, operation, Reason::Rollout);
                if self.restarts.needs_warm_up(self.work.operations[operation]) {
                    let healthy = builder.add(ApplyNode::Healthy(operation));
                    healthy_nodes[operation] = Some(healthy);
                    builder.link(operation, healthy, Reason::Health);
                    builder.link(healthy, close, Reason::Health);
                } else {
                    builder.link(operation, close, Reason::Rollout);
                }
            }
        }
        healthy_nodes
    }

    /// Makes the first step of each rollout wait for the changes to its shared dependencies.
    fn link_shared_dependencies(&self, builder: &mut Builder) {
        let gates = &self.sharing.gates;
        if gates.is_empty() {
            return;
        }

        let leading_operation = |node: UseNodeId| {
            let change = self.changes.of(node);
            let operation = change.write_or_read().or(change.delete)?;
            self.roles.of(node).leads.then(|| operation.into())
        };
        let only_gather = Rule {
            uses: self.all_uses,
            flow: Flow::ToDependents,
            earlier: &leading_operation,
            later: &|_| None,
            reason: |_| Reason::Join,
        };
        let gate_nodes: Vec<UseNodeId> = gates.iter().map(|gate| gate.node).collect();
        let gathered = builder.connect_and_gather(only_gather, &gate_nodes);

        let mut waits: Vec<(RolloutId, NodeId)> = gates
            .iter()
            .zip(gathered)
            .filter_map(|(gate, node)| Some((gate.rollout, node?)))
            .collect();
        waits.sort_unstable();
        waits.dedup();
        for (rollout, node) in waits {
            let first_step = self.steps.schedules[rollout].steps.start;
            let open = self.steps.open_node(first_step);
            builder.link(node, open, Reason::SharedDependency);
        }
    }

    fn add_destroys(&self, builder: &mut Builder) -> IndexVec<InstanceId, Destroy> {
        let may_go_first = |node: UseNodeId| {
            let timing = self.roles.of(node).timing;
            timing.is_some_and(|timing| timing != Timing::Last)
        };
        let uses_early_destroy = self
            .all_uses
            .reachable_from(Flow::ToDependents, &may_go_first);

        let destroy_of = |instance: InstanceId| {
            let change = self.changes.of(instance);
            let (Some(delete), Some(timing)) = (change.delete, self.roles.of(instance).timing)
            else {
                return Destroy::default();
            };
            match timing {
                Timing::First => Destroy {
                    early: Some(delete.into()),
                    late: None,
                },
                Timing::ByModeOf(step) => self.add_conditional_destroy(builder, delete, step),
                // An object that is only removed cannot go last if something that it uses goes
                // first, because that would be a cycle.
                Timing::Last
                    if !change.is_replacement()
                        && uses_early_destroy[UseNodeId::from(instance)] =>
                {
                    Destroy::default()
                }
                Timing::Last => Destroy {
                    early: None,
                    late: Some(delete.into()),
                },
            }
        };
        self.work.instances.indices().map(destroy_of).collect()
    }

    /// Adds a node for each mode of the step. When the step opens, the scheduler switches off the
    /// one that does not apply.
    fn add_conditional_destroy(
        &self,
        builder: &mut Builder,
        delete: OperationId,
        step: StepId,
    ) -> Destroy {
        let early = builder.add(ApplyNode::IfUnavailable(delete));
        let late = builder.add(ApplyNode::IfSurge(delete));

        builder.link(self.steps.open_node(step), early, Reason::Rollout);
        builder.link(self.steps.open_node(step), late, Reason::Rollout);
        builder.link(delete, early, Reason::Join);
        builder.link(late, delete, Reason::Join);

        Destroy {
            early: Some(early),
            late: Some(late),
        }
    }

    /// Orders the destroy of each old object against the create or update of its own instance.
    fn link_replacements(
        &self,
        builder: &mut Builder,
        destroys: &IndexVec<InstanceId, Destroy>,
        healthy_nodes: &HealthyNodes,
    ) -> DeposedJoins {
        let instances = &self.work.instances;
        let mut deposed_joins: DeposedJoins = index_vec![None; instances.len()];

        // A deposed object is listed right after the current object that succeeded it.
        let mut current = InstanceId::new(0);
        for (id, instance) in instances.iter_enumerated() {
            let destroy = destroys[id];
            let has_successor = instance.before == Before::Deposed
                && instances[current].resource == instance.resource;
            if !has_successor {
                current = id;
            }

            if current != id
                && let Some(late) = destroy.late
            {
                let join =
                    deposed_joins[current].get_or_insert_with(|| builder.add(ApplyNode::Join));
                builder.link(*join, late, Reason::Join);
            }

            let write = self.changes.of(current).write;
            let Some(write) = write.filter(|_| self.replace_terraforms(id)) else {
                continue;
            };
            if let Some(early) = destroy.early {
                builder.link(early, write, Reason::Replacement);
            }
            if let Some(late) = destroy.late {
                let successor = healthy_nodes[write].unwrap_or(write.into());
                builder.link(successor, late, Reason::CreateFirst);
            }
        }
        deposed_joins
    }

    /// Orders the operations of instances that use each other.
    fn link_uses(
        &self,
        builder: &mut Builder,
        destroys: &IndexVec<InstanceId, Destroy>,
        deposed_joins: &DeposedJoins,
    ) {
        let change = |node: UseNodeId| self.changes.of(node);
        let write_or_read = |node| change(node).write_or_read().map(NodeId::from);
        let write = |node| change(node).write.map(NodeId::from);
        let delete = |node| change(node).delete.map(NodeId::from);
        let early_destroy = |node: UseNodeId| node.entry_in(destroys)?.early;
        let late_destroy = |node: UseNodeId| node.entry_in(destroys)?.late;
        let deposed_destroys = |node: UseNodeId| node.entry_in(deposed_joins)?;

        let unshared_write = |node| write(node).filter(|_| !self.sharing.is_shared(node));
        let shared_write = |node| write(node).filter(|_| self.sharing.is_shared(node));
        let early_destroy_outside_rollouts =
            |node| early_destroy(node).filter(|_| !self.roles.of(node).rolls);

        let rules = [
            // A create, update or read waits for those of its dependencies.
            Rule {
                uses: self.configured_uses,
                flow: Flow::ToDependents,
                earlier: &write_or_read,
                later: &write_or_read,
                reason: Reason::Uses,
            },
            // A destroy waits for the destroys of its dependents.
            Rule {
                uses: self.all_uses,
                flow: Flow::ToDependencies,
                earlier: &delete,
                later: &delete,
                reason: Reason::DestroyOrder,
            },
            // A create or update waits for the early destroys of its dependencies.
            Rule {
                uses: self.all_uses,
                flow: Flow::ToDependents,
                earlier: &early_destroy,
                later: &write,
                reason: Reason::DestroyFirst,
            },
            // It also waits for the early destroys of its dependents.
            Rule {
                uses: self.all_uses,
                flow: Flow::ToDependencies,
                earlier: &early_destroy,
                later: &unshared_write,
                reason: Reason::DestroyFirst,
            },
            // But a shared dependency changes before a rollout, so it cannot wait for the rollout's
            // destroys.
            Rule {
                uses: self.all_uses,
                flow: Flow::ToDependencies,
                earlier: &early_destroy_outside_rollouts,
                later: &shared_write,
                reason: Reason::DestroyFirst,
            },
            // A late destroy waits until the dependents have moved over to the new object.
            Rule {
                uses: self.all_uses,
                flow: Flow::ToDependencies,
                earlier: &write,
                later: &late_destroy,
                reason: Reason::MovedOver,
            },
            // So does the destroy of a deposed object, whose dependents are those of its successor.
            Rule {
                uses: self.all_uses,
                flow: Flow::ToDependencies,
                earlier: &write,
                later: &deposed_destroys,
                reason: Reason::MovedOver,
            },
            // A late destroy also waits for the creates and updates of its dependencies.
            Rule {
                uses: self.all_uses,
                flow: Flow::ToDependents,
                earlier: &write,
                later: &late_destroy,
                reason: Reason::MovedOver,
            },
        ];
        for rule in rules {
            self.connect_where_terraforms_are_replaced(builder, rule);
        }
    }

    /// Adds those links of a rule that have, at one end or both, an instance whose Terraform edges
    /// are replaced. Terraform's edges already order all other pairs.
    fn connect_where_terraforms_are_replaced(&self, builder: &mut Builder, rule: Rule<'_>) {
        let is_replaced = |node: UseNodeId| self.replace_terraforms(node);
        builder.connect(Rule {
            earlier: &|node| (rule.earlier)(node).filter(|_| is_replaced(node)),
            ..rule
        });
        builder.connect(Rule {
            earlier: &|node| (rule.earlier)(node).filter(|_| !is_replaced(node)),
            later: &|node| (rule.later)(node).filter(|_| is_replaced(node)),
            ..rule
        });
    }
}
